"""Where a piece goes from each cell, and where it can ever get (rules 31 and 47). Checks, fish and bots go by this."""

import functools
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, STEPS, Cell
from match3np._level.effects.effect import Trigger
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import Place

_DOWN = STEPS.index((1, 0))
_FALL, _SLIDE, _SWAP = 1, 3, 4  # how much each way to the next cell adds to the distance to an exit
_NO_WAY = -1  # that of a hole

Way = tuple[Cell, Cell]  # from and to


class _Slope(NamedTuple):
    """What follows from a board's holes and gravity alone."""

    ahead: Mapping[Cell, Cell]
    heads: tuple[Cell, ...]
    feet: tuple[Cell, ...]


def cells_of(plane: NDArray[np.generic]) -> list[Cell]:
    """The cells that are set, in reading order."""
    rows, cols = plane.nonzero()
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def directions(layout: Layout) -> list[list[int]]:
    """Each cell's gravity, as a place in STEPS."""
    return (np.full(layout.dealt.shape, _DOWN) if layout.gravity is None else layout.gravity).tolist()


def lasts_for_ever(layout: Layout, name: str) -> bool:
    """Whether no game can take an obstacle of this kind from its cell or pass through it, but for a conveyor."""
    kind = layout.obstacles[name]
    if kind.moves or kind.passable or name in layout.removed_by_effects | layout.moved_by_effects:
        return False
    if any(effect.becomes and effect.trigger != Trigger.REMOVED for effect in kind.effects):
        return False
    return kind.lasting or not (kind.hit_by or name in layout.hit_by_effects)


def sealed_cells(layout: Layout) -> NDArray[np.bool_]:
    """Those into which no piece comes from elsewhere."""
    return layout.start._layers(lambda kind: kind.renews) > 0


def permanent_pieces(layout: Layout) -> NDArray[np.bool_]:
    """Stones, and all like them."""
    cells = np.zeros(layout.dealt.shape, bool)
    for sheet in layout.start._sheets:
        if sheet.kind.place == Place.PIECE and lasts_for_ever(layout, sheet.kind.name):
            cells |= sheet.layers > 0
    for loop in layout.conveyors:
        cells[tuple(zip(*loop, strict=True))] = False
    return cells


def permanent_walls(layout: Layout) -> set[tuple[Cell, int]]:
    """Each as a cell and a place in STEPS, from both its sides."""
    walls = set()
    for sheet in layout.start._sheets:
        if sheet.kind.place == Place.WALL and lasts_for_ever(layout, sheet.kind.name):
            (down, right), back = STEPS[sheet.tier], (sheet.tier + 2) % 4
            for row, col in cells_of(sheet.layers):
                walls |= {((row, col), sheet.tier), ((row + down, col + right), back)}
    return walls


def cells_ahead(layout: Layout, *, past_holes: bool) -> Mapping[Cell, Cell]:
    """Where gravity alone leads, whatever stands there."""
    return _slope_of(layout, past_holes).ahead


def heads(layout: Layout) -> tuple[Cell, ...]:
    """The cells that no other falls into, which have the default spawners (rule 47)."""
    return _slope_of(layout, True).heads


def feet(layout: Layout) -> tuple[Cell, ...]:
    """The cells that fall into no other."""
    return _slope_of(layout, True).feet


def _slope_of(layout: Layout, past_holes: bool) -> _Slope:
    holes, gravity = layout.start.board == HOLE, b"" if layout.gravity is None else layout.gravity.tobytes()
    return _slope(holes.tobytes(), gravity, holes.shape[1], past_holes)


@functools.lru_cache(maxsize=64)  # most edits of a level keep its holes and gravity
def _slope(holes: bytes, gravity: bytes, n_cols: int, past_holes: bool) -> _Slope:
    plane = np.where(np.frombuffer(holes, bool), _NO_WAY, np.frombuffer(gravity, np.int8) if gravity else _DOWN)
    plane = plane.reshape(-1, n_cols)
    ahead, ways, n_rows, cells = {}, plane.tolist(), len(plane), cells_of(plane != _NO_WAY)
    for row, col in cells:
        down, right = STEPS[ways[row][col]]
        to_row, to_col = row + down, col + right
        while 0 <= to_row < n_rows and 0 <= to_col < n_cols:
            if ways[to_row][to_col] not in (_NO_WAY, (ways[row][col] + 2) % 4):
                ahead[row, col] = to_row, to_col
            if ways[to_row][to_col] != _NO_WAY or not past_holes:
                break
            to_row, to_col = to_row + down, to_col + right
    targets = set(ahead.values())
    return _Slope(
        ahead, tuple(cell for cell in cells if cell not in targets), tuple(cell for cell in cells if cell not in ahead)
    )


def falls(layout: Layout, *, past_holes: bool = False) -> dict[Cell, Cell]:
    """The same with portals. What stands in the way, walls too, is left to the caller."""
    outlets = {outlet for _, outlet in layout.portals}
    ahead = cells_ahead(layout, past_holes=past_holes or not layout.flags.holes_stop)
    if not outlets:
        return dict(ahead)
    return {cell: target for cell, target in ahead.items() if target not in outlets} | dict(layout.portals)


def _followed(ahead: Mapping[Cell, Cell], start: Cell) -> list[Cell]:
    """The cells that follow one. Falls may form a loop where a permanent piece bars it."""
    way, cell = {start: None}, start
    while (cell := ahead.get(cell, start)) not in way:
        way[cell] = None
    return list(way)[1:]


def downstream(layout: Layout) -> dict[Cell, list[Cell]]:
    """For each cell, those that a piece from there falls through on its way to an exit, once they are clear."""
    exits = set(layout.exits)
    ahead = {cell: target for cell, target in falls(layout).items() if cell not in exits}
    return {cell: _followed(ahead, cell) for cell in ahead}


def depths(layout: Layout) -> NDArray[np.int64]:
    """The most falls that lead to each cell, one after another and past holes. On a plain board that is its row."""
    ahead, found = falls(layout, past_holes=True), np.zeros(layout.dealt.shape, np.int64)
    for head in ahead.keys() - ahead.values():
        for depth, cell in enumerate(_followed(ahead, head), 1):
            found[cell] = max(found[cell], depth)
    return found


def open_falls(layout: Layout) -> dict[Cell, Cell]:
    """The falls that nothing bars for ever."""
    barred, walls = set(cells_of(permanent_pieces(layout))), permanent_walls(layout)
    if not barred and not walls:
        return falls(layout)
    ways, entrances = directions(layout), dict(layout.portals)

    def is_walled(cell: Cell, target: Cell) -> bool:
        way = ways[cell[0]][cell[1]]
        return cell not in entrances and ((cell, way) in walls or (target, (way + 2) % 4) in walls)

    return {
        cell: target
        for cell, target in falls(layout).items()
        if cell not in barred and target not in barred and not (walls and is_walled(cell, target))
    }


def slides(layout: Layout) -> list[Way]:
    """The slides that nothing bars for ever, and that close no loop."""
    if not layout.flags.slide:
        return []
    cells = cells_of((layout.start.board != HOLE) & ~permanent_pieces(layout))
    is_open, ways, walls = set(cells), directions(layout), permanent_walls(layout)
    found = []
    for row, col in cells:
        way = ways[row][col]
        for side in ((way + 1) % 4, (way + 3) % 4):
            (ahead_row, ahead_col), (side_row, side_col) = STEPS[way], STEPS[side]
            target = row + ahead_row + side_row, col + ahead_col + side_col
            by_ahead = {((row, col), way), ((row + ahead_row, col + ahead_col), side)}
            by_side = {((row, col), side), ((row + side_row, col + side_col), way)}
            if target in is_open and not (walls & by_ahead and walls & by_side):
                found.append(((row, col), target))
    return _without_loops(found, layout, cells) if layout.portals or layout.gravity is not None else found


def _without_loops(candidates: list[Way], layout: Layout, cells: list[Cell]) -> list[Way]:
    """The slides that go farthest against the flow are the first to give way, and equal ones do so together."""
    number, depth = {cell: place for place, cell in enumerate(cells)}, depths(layout).tolist()

    def climb(slide: Way) -> int:
        (row, col), (to_row, to_col) = slide
        return max(depth[row][col] - depth[to_row][to_col], -1)

    def joined(reaches: NDArray[np.bool_], ways: Iterable[Way]) -> NDArray[np.bool_]:
        """Row i tells which cells can be reached from cell i."""
        reaches = reaches.copy()
        for start, end in ((number[cell], number[target]) for cell, target in ways):
            if not reaches[start, end]:
                reaches[reaches[:, start].copy()] |= reaches[end]
        return reaches

    kept, reaches = [], joined(np.eye(len(cells), dtype=bool), open_falls(layout).items())
    for equals in (list(group) for _, group in groupby(sorted(candidates, key=climb), climb)):
        with_all = joined(reaches, equals)
        fitting = [(cell, target) for cell, target in equals if not with_all[number[target], number[cell]]]
        reaches = with_all if fitting == equals else joined(reaches, fitting)
        kept += fitting
    return kept


Ways = dict[Cell, list[Cell]]
"""The cells that a piece can go to from each, once all but what is permanent is cleared away."""


@functools.lru_cache(maxsize=4)  # several checks of one level ask
def ways_down(layout: Layout) -> Ways:
    """The falls, portals and slides of rule 31."""
    ways: Ways = {cell: [] for cell in cells_of((layout.start.board != HOLE) & ~permanent_pieces(layout))}
    for cell, target in (*_open_falls(layout).items(), *slides(layout)):
        ways[cell].append(target)
    return ways


def conveyor_steps(layout: Layout) -> list[tuple[Cell, Cell]]:
    return [step for loop in layout.conveyors for step in pairwise((*loop, loop[0]))]


def ways_unaided(layout: Layout) -> Ways:
    """Those, and the steps of conveyors."""
    ways = ways_down(layout)
    return ways | {cell: [*ways[cell], target] for cell, target in conveyor_steps(layout)}


def open_neighbors(cell: Cell, walls: set[tuple[Cell, int]]) -> Iterator[Cell]:
    """The places next to a cell, which need not be on the board."""
    return ((cell[0] + down, cell[1] + right) for side, (down, right) in enumerate(STEPS) if (cell, side) not in walls)


def ways_with_swaps(layout: Layout) -> Ways:
    """Those, and swaps in all four directions."""
    ways, walls = ways_unaided(layout), permanent_walls(layout)
    return {cell: [*targets, *filter(ways.__contains__, open_neighbors(cell, walls))] for cell, targets in ways.items()}


_open_falls = functools.lru_cache(maxsize=4)(open_falls)


@functools.lru_cache(maxsize=4)
def _cells_with_way_out(layout: Layout, swaps: bool) -> set[Cell]:
    return set(distances_to(ways_with_swaps(layout) if swaps else ways_unaided(layout), layout.exits))


def has_way_out(layout: Layout, start: Cell, *, swaps: bool) -> bool:
    """Whether a piece in this cell might reach an exit. Most simply fall to one, which is quicker to see."""
    falls, exits, cell = _open_falls(layout), set(layout.exits), start
    for _ in falls:
        if cell in exits or cell not in falls:
            break
        cell = falls[cell]
    return cell in exits or start in _cells_with_way_out(layout, swaps)


def distances(ways: Ways, sources: Iterable[Cell]) -> dict[Cell, int]:
    """The fewest steps from any source to each cell that can be reached."""
    steps = {cell: 0 for cell in sources if cell in ways}
    queue = deque(steps)
    while queue:
        cell = queue.popleft()
        for target in ways[cell]:
            if target not in steps:
                steps[target] = steps[cell] + 1
                queue.append(target)
    return steps


def distances_to(ways: Ways, ends: Iterable[Cell]) -> dict[Cell, int]:
    """The fewest steps to any of the ends, from each cell that leads to one."""
    backward: Ways = {cell: [] for cell in ways}
    for cell, targets in ways.items():
        for target in targets:
            backward[target].append(cell)
    return distances(backward, ends)


def exit_distances(layout: Layout, farthest: int) -> NDArray[np.int64]:
    """How hard it is to bring a piece from each cell to an exit."""
    is_open = set(cells_of((layout.start.board != HOLE) & ~permanent_pieces(layout)))
    ways = [((row, col), (row + down, col + right), _SWAP) for row, col in is_open for down, right in STEPS]
    ways += [(cell, target, _SLIDE) for cell, target in slides(layout)]
    ways += [(cell, target, _FALL) for cell, target in open_falls(layout).items()]
    ways += [(cell, target, _FALL) for cell, target in conveyor_steps(layout)]
    distances = np.full(layout.dealt.shape, farthest)
    for cell in layout.exits:
        distances[cell] = 0
    if ways := [way for way in ways if is_open.issuperset(way[:2])]:
        sources, targets, lengths = (np.array(part).T for part in zip(*ways, strict=True))
        for _ in range(farthest):
            np.minimum.at(distances, tuple(sources), distances[tuple(targets)] + lengths)
    return distances
