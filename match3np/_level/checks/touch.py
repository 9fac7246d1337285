"""Which obstacles a match can ever damage, in a level that has no blasts."""

from collections.abc import Iterable, Iterator

from match3np._core.cells import COLOR_NAMES, HOLE, STEPS, Cell
from match3np._level import flow
from match3np._level.checks import supply
from match3np._level.checks.errors import unreachable
from match3np._level.contents import Part
from match3np._level.diagnostics import Diagnostic, listed
from match3np._level.effects.effect import Effect, Trigger
from match3np._level.flow import distances, open_neighbors, ways_unaided
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import SIDES, Hit, Obstacle, Place
from match3np._level.position import Sheet

Walls = set[tuple[Cell, int]]  # each as a cell and a place in STEPS, from both its sides

_LINES = (((0, 0), (0, 1), (0, 2)), ((0, 0), (1, 0), (2, 0)))
_SQUARE = ((0, 0), (0, 1), (1, 0), (1, 1))
_ON_ITS_CELL = Hit.MATCH | Hit.CLEAR
_NEXT_TO_IT = Hit.BESIDE | Hit.CLEAR_BESIDE


def _across(cell: Cell, side: int) -> Cell:
    return cell[0] + STEPS[side][0], cell[1] + STEPS[side][1]


def walls_on(sheets: Iterable[Sheet]) -> Walls:
    walls = [
        (cell, sheet.tier) for sheet in sheets if sheet.kind.place == Place.WALL for cell in flow.cells_of(sheet.layers)
    ]
    return {*walls, *((_across(cell, side), (side + 2) % 4) for cell, side in walls)}


def cells_in_matches(colors: dict[Cell, int], walls: Walls, *, square: bool) -> list[Cell]:
    matched: set[Cell] = set()
    for shape in (*_LINES, _SQUARE) if square else _LINES:
        for (row, col), color in colors.items():
            if colors.get((row + shape[1][0], col + shape[1][1])) != color:
                continue
            cells = [(row + down, col + right) for down, right in shape]
            is_walled = walls and any(
                (cell, side) in walls and _across(cell, side) in cells for cell in cells for side in (0, 1)
            )
            if not is_walled and all(colors.get(cell) == color for cell in cells):
                matched.update(cells)
    return sorted(matched)


def _has_blasts(layout: Layout) -> bool:
    effects = (effect for kind in supply.cast_of(layout).kinds.values() for effect in kind.effects)
    return bool(supply.possible_specials(layout)) or any(effect.has_blasts for effect in effects)


def _can_fill(effect: Effect) -> bool:
    return bool(effect.options or effect.move) and effect.trigger != Trigger.MAKING


def _matchable_cells(layout: Layout) -> set[Cell]:
    """Where a match can ever lie."""
    start, ways = layout.start, ways_unaided(layout)
    occupied = flow.cells_of(layout.dealt | start._has_piece)
    fillable = distances(ways, occupied + [spawner.cell for spawner in layout.spawners])
    if layout.flags.chain or layout.flags.swap_into_empty or any(_can_fill(effect) for effect in layout.effects):
        return set(ways)
    return set(cells_in_matches(dict.fromkeys(fillable, 1), flow.permanent_walls(layout), square=False))


def _buried(layout: Layout, kind: Obstacle) -> dict[Cell, str]:
    """The cells in which something that stays for ever shields this kind, and what that is."""
    buried, lowest = dict[Cell, str](), set[Cell]()
    riding = {cell for loop in layout.conveyors for cell in loop}
    for sheet in layout.start._sheets:
        cells = flow.cells_of(sheet.layers)
        if sheet.kind.name == kind.name:
            lowest.update(cells)
        elif sheet.kind.shields and not sheet.kind.paints and flow.lasts_for_ever(layout, sheet.kind.name):
            buried |= {cell: sheet.kind.name for cell in cells if cell in lowest and cell not in riding}
    return buried


def untouchable_instances(layout: Layout) -> Iterator[Diagnostic]:
    """Obstacles that stay in place where nothing can damage them. That is an error if a goal needs them."""
    has_blasts, walls = _has_blasts(layout), flow.permanent_walls(layout)
    matchable = set(flow.cells_of(layout.start.board != HOLE)) if has_blasts else _matchable_cells(layout)
    riding = {cell for loop in layout.conveyors for cell in loop}
    for kind in layout.obstacles.values():
        if not kind.hit_by or kind.exits or kind.place == Place.MARK or supply.is_target(layout, kind):
            continue
        hits, why_not = _possible_hits(layout, kind, has_blasts)
        buried = {} if kind.moves or kind.place == Place.WALL else _buried(layout, kind)
        stuck: dict[str, list[tuple[Cell, Part]]] = {}
        for corner, part in supply.starting_instances(layout, kind.name):
            cells = list(kind.cells_from(corner))
            cause = ""
            if not hits:
                cause = f"{why_not}, so nothing damages"
            elif all(cell in buried for cell in cells):
                cause = f"{buried[corner]} stays for ever, and shields"
            elif not (
                kind.moves
                or kind.shrinks
                or kind.name in layout.moved_by_effects
                or corner in riding
                or Hit.BLAST in hits
                or matchable & _touching(cells, part, hits, walls)
            ):
                cause = f"no match can ever lie {'on' if hits & _ON_ITS_CELL else 'next to'}"
            if cause:
                stuck.setdefault(cause, []).append((corner, part))
        yield from _told(layout, kind, stuck)


def _possible_hits(layout: Layout, kind: Obstacle, has_blasts: bool) -> tuple[Hit, str]:
    """The ways of its `hit_by` that can come about in this level, and why the others cannot."""
    hits, causes = kind.hit_by, []
    lacks_color = kind.color and not supply.supply(layout, COLOR_NAMES[kind.color - 1])
    lacking = [COLOR_NAMES[color - 1] for color in kind.colors if not supply.supply(layout, COLOR_NAMES[color - 1])]
    for impossible, cause in (
        (
            Hit.BESIDE if len(kind.colors) - len(lacking) < kind.layers and lacking else Hit(0),
            f"no {' or '.join(lacking)} tile ever appears",
        ),
        (Hit(0) if has_blasts else Hit.BLAST, "the level has no blasts"),
        (Hit.MATCH | Hit.BESIDE if lacks_color else Hit(0), f"no {COLOR_NAMES[kind.color - 1]} tile ever appears"),
        (Hit.MATCH if kind.place == Place.PIECE or kind.hides else Hit(0), "no match passes through its cell"),
    ):
        if hits & impossible:
            hits &= ~impossible
            causes.append(cause)
    return hits, " and ".join(causes)


def _touching(cells: list[Cell], part: Part, hits: Hit, walls: Walls) -> set[Cell]:
    """The cells in which a match would damage the obstacle."""
    if part.side:
        return {cells[0], _across(cells[0], SIDES.index(part.side))}
    beside = {other for cell in cells for other in open_neighbors(cell, walls)} if hits & _NEXT_TO_IT else set()
    return beside | set(cells if hits & _ON_ITS_CELL else ())


def _told(layout: Layout, kind: Obstacle, stuck: dict[str, list[tuple[Cell, Part]]]) -> Iterator[Diagnostic]:
    goal = next((goal for goal in layout.goals if goal.kind == kind.name), None)
    parts = [part for found in stuck.values() for _, part in found]
    is_fatal = False
    if goal and parts:
        lost = sum(part.layers if goal.counts_hits else 1 for part in parts)
        none_else = kind.lasting and len(parts) == len(
            supply.starting_instances(layout, kind.name)
        ) == supply.ever_placed(layout, kind.name, False)
        is_fatal = goal.amount is None or none_else or goal.amount > supply.supply_of(layout, goal) - lost
    key = (kind.name,) if kind.is_in_grid else ("board",)
    for cause, found in stuck.items():
        cells = sorted({cell for cell, _ in found})
        message = f"{cause} the {kind.goal_name} at {listed(cells)}"
        yield (
            Diagnostic(unreachable(goal, message), key, cells[0], severity="error")
            if goal and is_fatal
            else Diagnostic(message, key, cells[0])
        )
