"""Problems that let a level load, but that its designer will want to know of."""

from collections.abc import Iterator

from match3np._core.cells import COLOR_NAMES, Blocker, Cell
from match3np._level.checks.diagnostic import Diagnostic
from match3np._level.checks.errors import unreachable
from match3np._level.checks.reach import SIDES, Ways, cells_of, distances, distances_to, ways_down
from match3np._level.checks.supply import (
    allowed_specials,
    droppers,
    most_points,
    starting_amounts,
    starting_count,
    supply,
    trapped_ingredients,
)
from match3np._level.layout import Layout

_LINES = (((0, 0), (0, 1), (0, 2)), ((0, 0), (1, 0), (2, 0)))
_SQUARE = ((0, 0), (0, 1), (1, 0), (1, 1))
_MOST_LISTED = 8


def fixed_matches(layout: Layout) -> list[Diagnostic]:
    """A finding if the fixed tiles hold a match (rule 9). Loading warns of this one."""
    board = layout.start.board
    colors = {cell: int(board[cell]) for cell in cells_of(board > 0)}
    if not (matched := _cells_in_matches(colors, square=layout.switches.square)):
        return []
    message = f"fixed tiles already form a match, which will clear in the first move: {listed(matched)}"
    return [Diagnostic(message, ("board",), matched[0])]


def lesser_problems(layout: Layout) -> list[Diagnostic]:
    """All other findings. A goal that turns out to be beyond reach is an error."""
    ways = ways_down(layout)
    return [
        *_short_colors(layout),
        *_short_score(layout),
        *_untouchable_things(layout, ways),
        *_goals_met_at_once(layout),
        *_unfilled_cells(layout, ways),
        *_stranded_ingredients(layout, ways),
    ]


def _cells_in_matches(colors: dict[Cell, int], *, square: bool) -> list[Cell]:
    matched: set[Cell] = set()
    for shape in (*_LINES, _SQUARE) if square else _LINES:
        for (row, col), color in colors.items():
            cells = [(row + down, col + right) for down, right in shape]
            if all(colors.get(cell) == color for cell in cells):
                matched.update(cells)
    return sorted(matched)


def listed(cells: list[Cell]) -> str:
    """Cells for a message, cut short if there are many."""
    more = f" and {len(cells) - _MOST_LISTED} more" if len(cells) > _MOST_LISTED else ""
    return ", ".join(map(str, cells[:_MOST_LISTED])) + more


def _short_colors(layout: Layout) -> Iterator[Diagnostic]:
    for goal in layout.goals:
        if goal.name in COLOR_NAMES and goal.amount and (most := supply(layout, goal.name)) < goal.amount:
            cause = f"no spawner gives {goal.name}, and the board's tiles count for {most} at most"
            yield Diagnostic(unreachable(goal, cause), ("goals", goal.name), severity="error")


def _short_score(layout: Layout) -> Iterator[Diagnostic]:
    for goal in layout.goals:
        if goal.name == "score" and goal.amount and (most := most_points(layout)) < goal.amount:
            cause = f"no new tiles enter, and those on the board cannot give more than {most:,} points"
            yield Diagnostic(unreachable(goal, cause), ("goals", goal.name), severity="error")


def _untouchable_things(layout: Layout, ways: Ways) -> Iterator[Diagnostic]:
    """Without blasts, jelly and locks go only where a run can lie, and crates and chocolate only next to one."""
    start = layout.start
    if allowed_specials(layout) or layout.switches.chain:
        return
    occupied = cells_of(layout.dealt | (start.board > 0) | (start.blockers != Blocker.NONE))
    fillable = distances(ways, occupied + [spawner.cell for spawner in layout.spawners])
    under_run = set(_cells_in_matches(dict.fromkeys(fillable, 1), square=False))
    beside_run = {(row + down, col + right) for row, col in under_run for down, right in SIDES}
    for name, within_reach, where in (
        ("jelly", under_run, "on"),
        ("locks", under_run, "on"),
        ("crates", beside_run, "next to"),
        ("chocolate", beside_run, "next to"),
    ):
        amounts = starting_amounts(layout, name)
        stuck = [cell for cell in cells_of(amounts) if cell not in within_reach]
        if not stuck:
            continue
        cause = f"no match can ever lie {where} the {name} at {listed(stuck)}"
        removable = supply(layout, name) - sum(int(amounts[cell]) for cell in stuck)
        goal = next((goal for goal in layout.goals if goal.name == name), None)
        key = ("jelly",) if name == "jelly" else ("board",)
        if goal and (goal.amount is None or goal.amount > removable):
            yield Diagnostic(unreachable(goal, cause), key, stuck[0], severity="error")
        else:
            yield Diagnostic(cause, key, stuck[0])


def _goals_met_at_once(layout: Layout) -> Iterator[Diagnostic]:
    for goal in layout.goals:
        if goal.amount is None and not starting_count(layout, goal.name):
            message = f"the board starts with no {goal.name}, so this goal is met before the first move"
            yield Diagnostic(message, ("goals", goal.name))


def _unfilled_cells(layout: Layout, ways: Ways) -> Iterator[Diagnostic]:
    filled = distances(ways, [spawner.cell for spawner in layout.spawners])
    unfilled = [cell for cell in ways if cell not in filled]
    if unfilled and layout.switches.refill:
        remedy = "a spawner or a portal" if layout.switches.slide else "a spawner, a portal or slide = true"
        message = f"nothing fills these cells once they are empty: {listed(unfilled)}; add {remedy}"
        yield Diagnostic(message, ("board",), unfilled[0])


def _stranded_ingredients(layout: Layout, ways: Ways) -> Iterator[Diagnostic]:
    draining = distances_to(ways, layout.exits)
    trapped = trapped_ingredients(layout)
    for cell in cells_of(layout.start.blockers == Blocker.INGREDIENT):
        if cell not in draining:
            cause = (
                "no fall or swap brings it to an exit" if cell in trapped else "only swaps could bring it to an exit"
            )
            yield Diagnostic(f"this ingredient has no way out: {cause}", ("board",), cell)
    stranded = [spawner.cell for spawner in droppers(layout, "ingredient") if spawner.cell not in draining]
    if stranded:
        message = f"ingredients that enter at {listed(stranded)} have no way out: they cannot fall to an exit"
        yield Diagnostic(message, ("spawners",), stranded[0])
