"""Shifted comparisons on a block of boards.

A slice such as `boards[:, :, 1:]` makes NumPy loop over rows of a few cells each. So a block is taken as one flat
line of cells, in which every neighbor is a fixed distance away, and a mask hides what a shift brings over an edge.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import EMPTY
from match3np._grid.boards import BLOCK_CELLS, Boards, Mask

RIGHT, DOWN, LEFT, UP = SIDES = (0, 1), (1, 0), (0, -1), (-1, 0)


class FlatBlock:
    """Some boards end to end. Its planes are flat arrays with one entry for each cell."""

    def __init__(self, block: Boards) -> None:
        _, self._rows, self._cols = block.shape
        self.cells = block.reshape(-1)
        self.tiles = self.cells > EMPTY

    def rolled(self, plane: NDArray, down: int, right: int) -> NDArray:
        """Each cell gets the plane's value at that offset from it. Past an edge, that is some other cell's."""
        distance = down * self._cols + right
        return np.concatenate((plane[distance:], plane[:distance]))

    def shifted(self, plane: Mask, down: int, right: int) -> Mask:
        """Where the cell at that offset is on the board and in the plane."""
        return self._on_board(self.rolled(plane, down, right), down, right)

    def same(self, down: int, right: int) -> Mask:
        """Where the cell at that offset is on the board and holds the same value."""
        return self._on_board(self.cells == self.rolled(self.cells, down, right), down, right)

    def _on_board(self, plane: Mask, down: int, right: int) -> Mask:
        edge_mask = _kept_edge_mask if self._rows * self._cols <= BLOCK_CELLS else _edge_mask
        plane &= edge_mask(self._rows, self._cols, down, right)[: len(plane)]
        return plane


def _edge_mask(rows: int, cols: int, down: int, right: int) -> Mask:
    """The cells of a full block from which that offset stays on the board."""
    board = np.zeros((rows, cols), np.bool_)
    board[max(0, -down) : max(0, rows - down), max(0, -right) : max(0, cols - right)] = True
    return np.tile(board.reshape(-1), max(1, BLOCK_CELLS // board.size))


_kept_edge_mask = lru_cache(maxsize=96)(_edge_mask)  # the offsets of four board shapes: 6 MB at most
