"""Rule 30, and what goals need (rule 19)."""

from functools import lru_cache
from typing import NamedTuple

from tests.reference.board import SIDES, step
from tests.reference.kinds import Kind, singular
from tests.reference.routes import followed
from tests.reference.tiles import COLOR_NAMES, SPECIAL_NAMES, SPECIALS, cells_where, color_name, color_number, is_primed

MAX_SCORE = 2**62


class Goal(NamedTuple):
    name: str
    amount: int | str
    kind: Kind | None = None
    counts_hits: bool = False

    def order(self):
        """Colors, score, obstacles, specials."""
        if self.kind:
            return 1, self.kind.order
        return 2 * (self.name in SPECIALS), [*COLOR_NAMES, "score", *SPECIALS].index(self.name)


def read_goal(name, amount, kinds):
    if (name := color_name(name)) in (*COLOR_NAMES, "score", *SPECIALS):
        return Goal(name, amount)
    kind, counts_hits = kinds.of_goal(name), isinstance(amount, dict)
    return Goal(kind.goal_name, amount["hits"] if counts_hits else amount, kind, counts_hits)


def add_score(state, points):
    state.done["score"] = min(state.done["score"] + points, MAX_SCORE)


def tiles_named(state, name):
    """The cells with a color, or a kind of special."""
    if name in COLOR_NAMES:
        color = color_number(name)
        return cells_where(state.board, lambda tile: tile.color == color)
    return cells_where(state.board, lambda tile: SPECIAL_NAMES.get(tile.special) == name)


def still_to_do(state, kind):
    """The cells that have the kind or, for paint, lack it."""
    return state.level.paintable - state.cells_with([kind]) if kind.paints else state.cells_with([kind])


def turns_into(kind, level, seen=()):
    """The kinds that a game can make of this one."""
    effects = [effect for other in level.kinds.values() for effect in (other.on_hit, other.on_removed)]
    is_hit = kind.hit_by or any(singular(effect.get("hits")) == kind.name for effect in effects)
    is_removed = kind.opens_at or kind.place == "mark" or (is_hit and not kind.lasting)
    texts = [(is_hit or is_removed) and kind.on_hit.get("becomes"), is_removed and kind.on_removed.get("becomes")]
    stages = {level.kinds[part.name] for text in texts if text and text != "needed" for part in level.read(text).parts}
    return stages.union(*(turns_into(stage, level, {*seen, *stages}) for stage in stages.difference(seen)))


@lru_cache(maxsize=64)
def sources(kind, level):
    return [
        other
        for other in list(level.kinds.values())
        if kind in turns_into(other, level) and other not in turns_into(kind, level)
    ]


def source_cells(state, goal):
    return state.cells_with(sources(goal.kind, state.level)) if goal.amount == "all" else set()


def progress_of(state, goal):
    done = (state.hits if goal.counts_hits else state.done)[goal.name]
    if goal.amount != "all":
        return done, goal.amount
    if goal.kind.paints:
        return done, done + len(still_to_do(state, goal.kind))
    by_layers = goal.counts_hits or goal.name == "jelly"
    left = sum(instance.layers if by_layers else 1 for instance in state.lying[goal.kind])
    state.note("all waits for a source", not left and source_cells(state, goal))
    return done, done + left + len(source_cells(state, goal))


def is_met(state, goal):
    done, amount = progress_of(state, goal)
    return done >= amount


def progress(state):
    """(done, amount) by each goal's name."""
    return {name: progress_of(state, goal) for name, goal in state.level.goals.items()}


def unmet(state):
    return [goal for goal in state.level.goals.values() if not is_met(state, goal)]


def needed_cells(state):
    return {cell for goal in unmet(state) for cell in (*_needed_by(state, goal), *source_cells(state, goal))}


def _needed_by(state, goal):
    routes = state.level.routes
    if not goal.kind:
        return [
            cell for cell in tiles_named(state, goal.name) if goal.name in COLOR_NAMES or not is_primed(state[cell])
        ]
    cells = still_to_do(state, goal.kind)
    if goal.kind.exits:
        return [later for cell in cells for later in followed(routes.to_exits, cell) if later != cell]
    if goal.kind.place == "wall":
        return [*cells, *(step(cell, SIDES[wall.side]) for wall, [cell] in state.lying[goal.kind].items())]
    return cells


def unfinished_cells(state):
    """For a heat map: the cells of the obstacles that an unmet goal still asks for."""
    return {
        cell for goal in unmet(state) if goal.kind for cell in still_to_do(state, goal.kind) | source_cells(state, goal)
    }


def opened_kinds(state):
    """Rule 45: those whose count is reached."""
    return [kind for kind, counts in state.level.openings.items() if all(is_met(state, count) for count in counts)]
