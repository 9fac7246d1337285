"""The one action space of bots and environments: (row * cols + col) * 5 + direction."""

from typing import NamedTuple

from match3np._core.cells import MAX_CELLS, MAX_SIDE, STEPS
from match3np._engine.packed_level import PackedLevel
from match3np._engine.state import N_DIRECTIONS
from match3np._jit.decorators import inline

MOVE_STEPS = (*STEPS, (0, 0))


class Move(NamedTuple):
    """A swap of two cells. A tap names one cell twice."""

    row: int
    col: int
    to_row: int
    to_col: int


def move_of(action: int, cols: int) -> Move:
    cell, direction = divmod(int(action), N_DIRECTIONS)
    row, col = divmod(cell, cols)
    return Move(row, col, row + MOVE_STEPS[direction][0], col + MOVE_STEPS[direction][1])


def action_of(move: tuple[int, int, int, int], cols: int) -> int:
    row, col, to_row, to_col = move
    return (row * cols + col) * N_DIRECTIONS + MOVE_STEPS.index((to_row - row, to_col - col))


@inline
def action_at_width(code: int, n_cols: int) -> int:
    index = code % MAX_CELLS
    return (index % MAX_SIDE * n_cols + index // MAX_SIDE) * N_DIRECTIONS + code // MAX_CELLS


@inline
def action_for_code(code: int, level: PackedLevel) -> int:
    return action_at_width(code, level.n_cols)


@inline
def code_for_action(action: int, level: PackedLevel) -> int:
    """A swap upward or to the left is not turned round, since a pair's blast depends on its direction."""
    cell = action // N_DIRECTIONS
    return action % N_DIRECTIONS * MAX_CELLS + cell % level.n_cols * MAX_SIDE + cell // level.n_cols
