"""Problems that let a level load, but that its designer will want to know of."""

from collections.abc import Iterator

from match3np._core.cells import COLOR_NAMES
from match3np._level.checks.diagnostic import Diagnostic, listed
from match3np._level.checks.errors import unreachable
from match3np._level.checks.reach import Ways, distances, distances_to, ways_unaided
from match3np._level.checks.supply import (
    droppers,
    most_points,
    starting_count,
    supply,
    things,
    trapped,
)
from match3np._level.checks.touch import cells_in_matches, untouchable_things, walls_on
from match3np._level.flow import cells_of
from match3np._level.layout import Layout


def fixed_matches(layout: Layout) -> list[Diagnostic]:
    """A finding if the fixed tiles hold a match (rule 9). Loading warns of this one."""
    board, sheets = layout.start.board, layout.start._sheets
    hidden = {cell for sheet in sheets if sheet.kind.hides for cell in cells_of(sheet.layers)}
    colors = {cell: int(board[cell]) for cell in cells_of(board > 0) if cell not in hidden}
    walls = walls_on(sheets) if colors else set()
    if not (matched := cells_in_matches(colors, walls, square=layout.switches.square)):
        return []
    message = f"fixed tiles already form a match, which will clear in the first move: {listed(matched)}"
    return [Diagnostic(message, ("board",), matched[0])]


def lesser_problems(layout: Layout) -> list[Diagnostic]:
    """All other findings. A goal that turns out to be beyond reach is an error."""
    ways = ways_unaided(layout)
    return [
        *_short_colors(layout),
        *_short_score(layout),
        *untouchable_things(layout),
        *_goals_met_at_once(layout),
        *_unfilled_cells(layout, ways),
        *_stranded_things(layout, ways),
    ]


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


def _stranded_things(layout: Layout, ways: Ways) -> Iterator[Diagnostic]:
    draining = distances_to(ways, layout.exits)
    for kind in (kind for kind in layout.obstacles.values() if kind.exits):
        stuck = trapped(layout, kind)
        for cell, _ in things(layout, kind.name):
            if cell not in draining:
                cause = "no fall or swap brings" if cell in stuck else "only swaps could bring"
                yield Diagnostic(f"this {kind.name} has no way out: {cause} it to an exit", ("board",), cell)
        if stranded := [spawner.cell for spawner in droppers(layout, kind.name) if spawner.cell not in draining]:
            message = f"{kind.goal_name} that enter at {listed(stranded)} have no way out: they cannot fall to an exit"
            yield Diagnostic(message, ("spawners",), stranded[0])
