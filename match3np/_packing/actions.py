"""The one action space of bots and environments: (row * cols + col) * 5 + direction."""

from typing import NamedTuple

from match3np._bitboard.counting import nth_index
from match3np._bitboard.operations import cell_at
from match3np._core.cells import MAX_SIDE, STEPS
from match3np._engine.moves import Swap, swap_toward
from match3np._engine.state import DOWN, IN_PLACE, LEFT, N_DIRECTIONS, RIGHT, UP, Rules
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
def action_at(index: int, direction: int, rules: Rules) -> int:
    return (index % MAX_SIDE * rules.n_cols + index // MAX_SIDE) * N_DIRECTIONS + direction


@inline
def swap_for_action(action: int, rules: Rules) -> Swap:
    cell = action // N_DIRECTIONS
    return swap_toward(cell_at(cell % rules.n_cols * MAX_SIDE + cell // rules.n_cols), action % N_DIRECTIONS)


@inline
def action_for_swap(swap: Swap, rules: Rules) -> int:
    index = nth_index(swap.source, 0)
    step = nth_index(swap.target, 0) - index
    direction = RIGHT if step == MAX_SIDE else DOWN if step == 1 else LEFT if step == -MAX_SIDE else UP
    return action_at(index, direction if step else IN_PLACE, rules)
