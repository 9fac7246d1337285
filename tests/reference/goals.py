"""Rule 30, and what goals need (rule 19)."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tests.reference.board import SIDES, step
from tests.reference.kinds import Kind
from tests.reference.routes import followed
from tests.reference.tiles import COLOR_NAMES, cells_where, color_name, color_number, is_primed

MAX_SCORE = 2**62


class Goal(NamedTuple):
    name: str
    amount: int | str
    kind: Kind | None = None
    counts_hits: bool = False

    def order(self, specials):
        """Colors, score, obstacles, specials."""
        if self.kind:
            return 1, self.kind.order
        return 2 * (self.name in specials), [*COLOR_NAMES, "score", *specials].index(self.name)


def read_goal(name, amount, kinds):
    if (name := color_name(name)) in (*COLOR_NAMES, "score", *kinds.specials):
        return Goal(name, amount)
    kind, counts_hits = kinds.of_goal(name), isinstance(amount, dict)
    return Goal(kind.goal_name, amount["hits"] if counts_hits else amount, kind, counts_hits)


def add_score(state, points):
    state.done["score"] = min(state.done["score"] + points, MAX_SCORE)


def count_losses(state, kind, n_removed, n_hits, n_lost):
    """Returns the points."""
    for name in (kind.goal_name, *([state.level.kinds[kind.counts_as].goal_name] if kind.counts_as else ())):
        state.note("counts_as", name != kind.goal_name)
        state.hits[name] += n_hits
        state.done[name] += n_hits if name == "jelly" else n_removed
    return n_lost * kind.points


def tiles_named(state, name):
    """The cells with a color, or a kind of special."""
    if name in COLOR_NAMES:
        color = color_number(name)
        return cells_where(state.board, lambda tile: tile.color == color)
    return cells_where(state.board, lambda tile: tile.special and state.level.specials.of(tile.special).name == name)


def still_to_do(state, kind):
    """The cells that have the kind or, for paint, lack it."""
    return state.level.paintable - state.cells_with([kind]) if kind.paints else state.cells_with([kind])


def turns_into(kind, level, seen=()):
    """The kinds that a game can make of this one."""
    is_hit = kind.hit_by or kind.name in level.hit_by_effects
    is_removed = kind.name in level.removed_by_effects or kind.place == "mark" or (is_hit and not kind.lasting)
    goes_off = {"on_hit": is_hit or is_removed, "on_removed": is_removed}
    effects = [effect for effect in kind.effects if goes_off.get(effect.trigger, True)]
    texts = [text for each in effects for text in each.texts("becomes", *["put"] * (each.trigger == "on_removed"))]
    stages = {level.kinds[part.name] for text in texts for part in level.read(text).parts}
    return stages.union(*(turns_into(stage, level, {*seen, *stages}) for stage in stages.difference(seen)))


@lru_cache(maxsize=64)
def sources(goal, level):
    family = [goal.kind, *(kind for kind in level.kinds.values() if kind.counts_as == goal.kind.name)]
    earlier = {
        other
        for kind in (family if goal.amount == "all" else ())
        for other in list(level.kinds.values())
        if kind in turns_into(other, level) and other not in turns_into(kind, level)
    }
    return earlier.union(family) - {goal.kind}


def source_cells(state, goal):
    return state.cells_with(sources(goal, state.level)) if goal.kind else set()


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


def obstructions(state, path):
    cells = {cell for cell in path[:-1] if any(each.kind.holds for each in state.at(cell, "cover"))}
    cells |= {cell for cell in path[:-1] if any(not each.kind.exits for each in state.at(cell, "piece"))}
    return cells.union(*(pair for pair in pairwise(path) if pair in state.walls))


def needed_cells(state):
    needed = set()
    for goal in unmet(state):
        cells = {*_needed_by(state, goal), *source_cells(state, goal)}
        kinds = [goal.kind, *sources(goal, state.level)] if goal.kind else []
        if cells and any(kind.buried for kind in kinds):
            cells = state.floored()
        elif any("unless_blocked" in effect for kind in kinds for effect in kind.effects):
            cells = {cell for path in state.level.paths if path[-1] in cells for cell in obstructions(state, path)}
        needed |= cells
    return needed & state.cells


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
