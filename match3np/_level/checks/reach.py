"""Where pieces can ever go on a board, supposing that all but what is permanent gets cleared away."""

import functools
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise

from match3np._core.cells import HOLE, STEPS, Cell
from match3np._level import flow
from match3np._level.layout import Layout

Ways = dict[Cell, list[Cell]]
"""For each cell that is no hole and has no permanent piece, the cells that a piece can go to from there."""


@functools.lru_cache(maxsize=4)  # several checks of one level ask
def ways_down(layout: Layout) -> Ways:
    """The falls, portals and slides of rule 31."""
    ways: Ways = {cell: [] for cell in flow.cells_of((layout.start.board != HOLE) & ~flow.permanent_pieces(layout))}
    for cell, target in (*_open_falls(layout).items(), *flow.slides(layout)):
        ways[cell].append(target)
    return ways


def ways_unaided(layout: Layout) -> Ways:
    """Those, and the steps of conveyors."""
    ways = ways_down(layout)
    steps = (step for loop in layout.conveyors for step in pairwise((*loop, loop[0])))
    return ways | {cell: [*ways[cell], target] for cell, target in steps}


def neighbors(cell: Cell, walls: set[tuple[Cell, int]]) -> Iterator[Cell]:
    """The places next to a cell, which need not be on the board."""
    return ((cell[0] + down, cell[1] + right) for side, (down, right) in enumerate(STEPS) if (cell, side) not in walls)


def ways_with_swaps(layout: Layout) -> Ways:
    """Those, and swaps in all four directions."""
    ways, walls = ways_unaided(layout), flow.permanent_walls(layout)
    return {cell: [*targets, *filter(ways.__contains__, neighbors(cell, walls))] for cell, targets in ways.items()}


_open_falls = functools.lru_cache(maxsize=4)(flow.open_falls)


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
