"""Problems that let a level load, but that its designer will want to know of."""

from collections.abc import Iterator
from math import inf
from typing import Any

import numpy as np

from match3np._core.cells import COLOR_NAMES, HOLE
from match3np._level.checks.errors import feeds_without_bound, shortage, unreachable
from match3np._level.checks.supply import (
    can_be_destroyed,
    can_be_hit,
    can_vanish,
    cast_of,
    droppers,
    ever_placed,
    is_removed_by_effect,
    most_points,
    sources,
    starting_count,
    starting_instances,
    supply,
    supply_of,
    trapped,
    working_spawners,
)
from match3np._level.checks.touch import cells_in_matches, untouchable_instances, walls_on
from match3np._level.diagnostics import Diagnostic, Key, error, listed
from match3np._level.effects.effect import (
    COLOR,
    FOR_BARE_MAKING,
    FOR_MAKING,
    OWN,
    SET_WORDS,
    Condition,
    Effect,
    Trigger,
)
from match3np._level.flow import (
    Ways,
    cells_of,
    distances,
    distances_to,
    open_falls,
    sealed_cells,
    ways_down,
    ways_unaided,
)
from match3np._level.goals import goal_text
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import Hit, Obstacle, Place

_MANY_EMPTY_CELLS = 6  # from which on the tiles that fill them often match


def loading_warnings(layout: Layout) -> list[Diagnostic]:
    """What gives the player matches for free. Loading warns of these."""
    return [*_fixed_matches(layout), *_empty_start(layout)]


def lesser_problems(layout: Layout, keys: dict[str, Any]) -> list[Diagnostic]:
    """What only `check` tells. A goal that turns out to be beyond reach is an error."""
    ways = ways_unaided(layout)
    return [
        *_short_colors(layout),
        *_short_score(layout),
        *untouchable_instances(layout),
        *_goals_met_at_once(layout),
        *_unfilled_cells(layout, ways),
        *_stranded_instances(layout, ways),
        *idle_traits(layout),
        *idle_arrivals(layout, keys),
    ]


def _fixed_matches(layout: Layout) -> Iterator[Diagnostic]:
    """Rule 9."""
    board, sheets = layout.start.board, layout.start._sheets
    if np.count_nonzero(board > 0) < 3:
        return
    hidden = {cell for sheet in sheets if sheet.kind.hides for cell in cells_of(sheet.layers)}
    colors = {cell: int(board[cell]) for cell in cells_of(board > 0) if cell not in hidden}
    if matched := cells_in_matches(colors, walls_on(sheets), square=layout.flags.square):
        message = f"fixed tiles already form a match, which will clear in the first move: {listed(matched)}"
        yield Diagnostic(message, ("board",), matched[0])


def _empty_start(layout: Layout) -> Iterator[Diagnostic]:
    """The deal avoids matches, but the opening fall does not."""
    start, is_empty = layout.start, layout.empty_cells
    if np.count_nonzero(is_empty) < _MANY_EMPTY_CELLS or layout.flags.avoid_runs is True:
        return
    fixed = (
        sheet
        for sheet in start._sheets
        if sheet.kind.holds or (sheet.kind.place == Place.PIECE and not sheet.kind.falls)
    )
    barred = {cell for sheet in fixed for cell in cells_of(sheet.layers)}
    passable: Ways = {cell: [] for cell in cells_of(start.board != HOLE) if cell not in barred}
    for cell, target in open_falls(layout).items():
        if cell in passable and target in passable:
            passable[cell].append(target)
    filled = sorted(
        cell for cell in distances(passable, [spawner.cell for spawner in layout.spawners]) if is_empty[cell]
    )
    if len(filled) >= _MANY_EMPTY_CELLS:
        cause = "empty cells fill before the first move, with tiles that may match at once and make the level easier"
        yield Diagnostic(f"{cause}; write ? for a random tile, or # for a hole", ("board",), filled[0])


def _short_colors(layout: Layout) -> Iterator[Diagnostic]:
    for goal in layout.goals:
        if goal.name in COLOR_NAMES and goal.amount and 0 < (most := supply(layout, goal.name)) < goal.amount:
            cause = f"no spawner gives {goal.name}, and the board's tiles count for {most} at most"
            yield Diagnostic(unreachable(goal, cause), ("goals", goal.name), severity="error")


def _short_score(layout: Layout) -> Iterator[Diagnostic]:
    for goal in layout.goals:
        if goal.name == "score" and goal.amount and 0 < (most := most_points(layout)) < goal.amount:
            cause = f"no new tiles enter, and those on the board cannot give more than {most:,} points"
            yield Diagnostic(unreachable(goal, cause), ("goals", goal.name), severity="error")


def _goals_met_at_once(layout: Layout) -> Iterator[Diagnostic]:
    for goal in layout.goals:
        names = (layout.obstacles[name].goal_name for name in (goal.kind, *sources(layout, goal)))
        if goal.amount is None and not any(starting_count(layout, name) for name in names):
            message = f"the board starts with no {goal.name}, so this goal is met before the first move"
            yield Diagnostic(message, ("goals", goal.name))


def _unfilled_cells(layout: Layout, ways: Ways) -> Iterator[Diagnostic]:
    filled = distances(ways, [spawner.cell for spawner in layout.spawners])
    unfilled = [cell for cell in ways if cell not in filled and not sealed_cells(layout)[cell]]
    if unfilled and layout.flags.refill:
        remedy = "a spawner or a portal" if layout.flags.slide else "a spawner, a portal or slide = true"
        message = f"nothing fills these cells once they are empty: {listed(unfilled)}; add {remedy}"
        yield Diagnostic(message, ("board",), unfilled[0])


def _stranded_instances(layout: Layout, ways: Ways) -> Iterator[Diagnostic]:
    draining = distances_to(ways, layout.exits)
    for kind in (kind for kind in layout.obstacles.values() if kind.exits):
        stuck = trapped(layout, kind)
        for cell, _ in starting_instances(layout, kind.name):
            if cell not in draining:
                cause = "no fall or swap brings" if cell in stuck else "only swaps could bring"
                yield Diagnostic(f"this {kind.name} has no way out: {cause} it to an exit", ("board",), cell)
        if stranded := [spawner.cell for spawner in droppers(layout, kind.name) if spawner.cell not in draining]:
            message = f"{kind.goal_name} that enter at {listed(stranded)} have no way out: they cannot fall to an exit"
            yield Diagnostic(message, ("spawners",), stranded[0])


def idle_traits(layout: Layout) -> Iterator[Diagnostic]:
    for kind in sorted(cast_of(layout).kinds.values(), key=lambda kind: kind.name):
        for trait, message in _idle_in(layout, kind):
            yield Diagnostic(message, *_where(layout, kind, trait))
        yield from _too_few_hits(layout, kind)


def _where(layout: Layout, kind: Obstacle, trait: str) -> tuple[Key, Any]:
    """The first of the kind on the board, since a kind from the catalog has no line of its own."""
    cells = [cell for cell, _ in starting_instances(layout, kind.name)]
    return (("board",), cells[0]) if cells else (("obstacles", kind.name, trait), None)


def _idle_in(layout: Layout, kind: Obstacle) -> Iterator[tuple[str, str]]:
    name = kind.name
    if kind.color and not (
        kind.hit_by & (Hit.MATCH | Hit.BESIDE) or kind.charges or any(map(_uses_color, kind.effects))
    ):
        yield "color", f"the color of {name} changes nothing, since its hit_by has neither match nor beside"
    if kind.place == Place.PIECE and kind.hit_by & (Hit.MATCH | Hit.BESIDE) == Hit.MATCH:
        yield "hit_by", f"no match passes through a piece, so none hits {name}; a match next to it is called beside"
    if kind.on_hit and not can_be_hit(layout, kind):
        yield "on_hit", f"nothing hits {name}, so its on_hit is never set off"
    if kind.on_removed and not can_be_destroyed(layout, kind):
        yield "on_removed", f"{name} never loses its last layer, so its on_removed is never set off"
    if kind.charges and not supply(layout, COLOR_NAMES[kind.color - 1]):
        yield "charges", f"no {COLOR_NAMES[kind.color - 1]} tile ever appears, so {name} is never charged"
    for effect in kind.effects:
        yield from ((effect.trigger, f"{name} {cause}") for cause in _idle_effect(layout, kind, effect))
    ticking = [part.countdown for _, part in starting_instances(layout, name)]
    if 0 < min(ticking, default=0) < layout.moves and not (kind.exits or can_vanish(layout, kind)):
        yield "countdown", f"nothing removes {name}, so its countdown ends the game after move {min(ticking)}"


def _uses_color(effect: Effect) -> bool:
    return effect.recolor == OWN or COLOR in effect.shapes


def _idle_effect(layout: Layout, kind: Obstacle, effect: Effect) -> Iterator[str]:
    present = cast_of(layout).kinds
    if effect.hits and effect.hits not in present:
        yield f"hits {effect.hits}, but the level has no {effect.hits}"
    if (count := effect.when) and count.amount and (most := supply_of(layout, count)) < count.amount:
        verb = "opens" if count == kind.opens_at else "goes off"
        yield f"never {verb} at {goal_text(count)}: {shortage(layout, count, most)}"
    if effect.trigger == Trigger.MOVE and effect.every > layout.moves:
        yield f"goes off every {effect.every} moves, and the level has {layout.moves}"
    if effect.at and effect.at.of and not any(_can_be_picked(layout, name) for name in effect.at.of):
        yield f"picks from {' and '.join(effect.at.of)}, but the level has none"
    ends = {path[-1] for path in layout.paths}
    stuck = [cell for cell, _ in starting_instances(layout, kind.name) if cell not in ends and not kind.moves]
    if effect.condition == Condition.UNBLOCKED and stuck:
        yield f"waits for a clear path, but none of the level's paths ends at {listed(stuck)}"
    is_in_own_cell = effect.put and not (effect.at or effect.area or effect.becomes or effect.remove)
    if is_in_own_cell and kind.place == Place.PIECE and effect.trigger in (Trigger.MOVE, Trigger.COUNT):
        places = {layout.obstacles[part.name].place for filling in effect.fillings for part in filling.parts}
        if places.isdisjoint((Place.FLOOR, Place.COVER)):
            yield "puts on its own cell, where there is no room; give it at or area, or use becomes"


def _can_be_picked(layout: Layout, name: str) -> bool:
    if name in COLOR_NAMES or name in layout.specials.kinds:
        return bool(supply(layout, name))
    return name in (*SET_WORDS, FOR_MAKING, FOR_BARE_MAKING, *cast_of(layout).kinds)


def _too_few_hits(layout: Layout, kind: Obstacle) -> Iterator[Diagnostic]:
    """A kind that only effects damage, as keys do a chest, needs as many of them as it has layers."""
    if kind.hit_by or kind.exits or kind.lasting or kind.place == Place.MARK or is_removed_by_effect(layout, kind):
        return
    present = cast_of(layout).kinds.values()
    sources = [(other, effect.trigger) for other in present for effect in other.effects if effect.hits == kind.name]
    most = sum(
        inf
        if trigger == Trigger.MOVE or (trigger == Trigger.HIT and other.lasting)
        else ever_placed(layout, other.name, trigger == Trigger.HIT)
        for other, trigger in sources
    )
    if any(effect.hits == kind.name for effect in layout.specials.effects):
        return
    stuck = [(cell, part) for cell, part in starting_instances(layout, kind.name) if part.layers > most]
    if not (sources and stuck) or any(effect.becomes and effect.trigger != Trigger.REMOVED for effect in kind.effects):
        return
    (cell, part), names = stuck[0], " and ".join(dict.fromkeys(other.name for other, _ in sources))
    cause = f"this {kind.name} has {part.layers} layers, and {names} can take only {most}"
    goal = next((goal for goal in layout.goals if goal.kind == kind.name), None)
    if goal and (goal.amount is None or (not goal.counts_hits and goal.amount > supply_of(layout, goal) - len(stuck))):
        yield error(unreachable(goal, cause), ("board",), cell)
    else:
        yield Diagnostic(cause, ("board",), cell)


def idle_arrivals(layout: Layout, keys: dict[str, Any]) -> Iterator[Diagnostic]:
    if keys.get("spawners") and not layout.flags.refill:
        yield Diagnostic("refill is off, so no spawner gives anything", ("spawners",))
    start = layout.start
    if (n_tiles := np.count_nonzero((layout.dealt | (start.board > 0)) & (start.specials == 0))) < len(
        layout.scattered
    ):
        message = f"{len(layout.scattered)} cells are to be put on plain tiles, and the board starts with {n_tiles}"
        yield Diagnostic(message, ("scatter" if keys.get("scatter") else "boosters",))
    for spawner in working_spawners(layout):
        for drop in spawner.timed_drops:
            kind = not drop.per_move and feeds_without_bound(layout, drop.filling)
            if kind and drop.at_least > distances_to(ways_down(layout), layout.exits).get(spawner.cell, inf):
                message = f"this spawner might feed {kind.goal_name} to an exit without end; give the drop per_move"
                yield Diagnostic(message, ("spawners",), spawner.cell)
                return
