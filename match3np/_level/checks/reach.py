"""Where pieces can ever go on a board, supposing that all but the stones get cleared away."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, Blocker, Cell
from match3np._level.layout import Layout

Ways = dict[Cell, list[Cell]]
"""For each cell that is neither a hole nor a stone, the cells that a piece can go to from there."""

SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))


def cells_of(plane: NDArray[np.generic]) -> list[Cell]:
    """The cells that are set, in reading order."""
    return [(row, col) for row, col in np.argwhere(plane).tolist()]


def ways_down(layout: Layout) -> Ways:
    """The falls, portals and slides of rule 31."""
    on_board = layout.start.board != HOLE
    ways: Ways = {cell: [] for cell in cells_of(on_board & (layout.start.blockers != Blocker.STONE))}
    portals = dict(layout.portals)
    outlets = set(portals.values())
    for (row, col), targets in ways.items():
        below = next(((lower, col) for lower in range(row + 1, len(on_board)) if on_board[lower, col]), None)
        steps = [portals.get((row, col), None if below in outlets else below)]
        if layout.switches.slide:
            steps += [(row + 1, col - 1), (row + 1, col + 1)]
        targets.extend(step for step in steps if step is not None and step in ways)
    return ways


def with_swaps(ways: Ways) -> Ways:
    """Those ways, and swaps in all four directions."""
    return {
        (row, col): targets + [cell for down, right in SIDES if (cell := (row + down, col + right)) in ways]
        for (row, col), targets in ways.items()
    }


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
