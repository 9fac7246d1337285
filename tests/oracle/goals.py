"""Rule 30, and what goals need (rule 19)."""

from typing import NamedTuple

from tests.oracle.board import SIDES, step
from tests.oracle.kinds import Kind
from tests.oracle.routes import followed
from tests.oracle.tiles import COLOR_NAMES, SPECIAL_NAMES, SPECIALS, cells_where, color_name, color_number, is_primed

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


def progress_of(state, goal):
    done = (state.hits if goal.counts_hits else state.done)[goal.name]
    if goal.amount != "all":
        return done, goal.amount
    if goal.kind.paints:
        return done, done + len(still_to_do(state, goal.kind))
    by_layers = goal.counts_hits or goal.name == "jelly"
    return done, done + sum(thing.layers if by_layers else 1 for thing in state.lying[goal.kind])


def is_met(state, goal):
    done, amount = progress_of(state, goal)
    return done >= amount


def progress(state):
    """(done, amount) by each goal's name."""
    return {name: progress_of(state, goal) for name, goal in state.level.goals.items()}


def unmet(state):
    return [goal for goal in state.level.goals.values() if not is_met(state, goal)]


def needed_cells(state):
    return {cell for goal in unmet(state) for cell in _needed_by(state, goal)}


def _needed_by(state, goal):
    routes = state.level.routes
    if not goal.kind:
        return [
            cell for cell in tiles_named(state, goal.name) if goal.name in COLOR_NAMES or not is_primed(state[cell])
        ]
    cells = still_to_do(state, goal.kind)
    if goal.kind.exits and routes.all_down:
        return [(below, col) for row, col in cells for below in range(row + 1, state.level.rows)]
    if goal.kind.exits:
        return [later for cell in cells for later in followed(routes.ahead, cell)]
    if goal.kind.place == "wall":
        return [*cells, *(step(cell, SIDES[wall.side]) for wall, [cell] in state.lying[goal.kind].items())]
    return cells


def unfinished_cells(state):
    """For a heat map: the cells of the obstacles that an unmet goal still asks for."""
    return {cell for goal in unmet(state) if goal.kind for cell in still_to_do(state, goal.kind)}


def opened_kinds(state):
    """Rule 45: those whose count is reached."""
    return [kind for kind, counts in state.level.openings.items() if all(is_met(state, count) for count in counts)]
