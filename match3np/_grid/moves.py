"""Legal moves and swaps (rule 8)."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._core.cells import EMPTY, HOLE
from match3np._core.errors import IllegalMoveError
from match3np._grid.boards import Boards, Mask, as_integers, as_stack, blocks, board_name, unstack
from match3np._grid.shifts import DOWN, RIGHT, FlatBlock


def legal_move_mask(boards: ArrayLike) -> Mask:
    """Which swaps make a match, as bools of shape (..., H, W, 2).

    `[..., row, col, 0]` is the swap of that cell with its right neighbor, and `[..., row, col, 1]` with its lower one.
    """
    stack, leading = as_stack(boards)
    legal = np.empty((*stack.shape, 2), np.bool_)
    for part in blocks(stack):
        to_right, to_below = _legal_swaps(stack[part])
        # Writing a cell's two bools as one 16-bit number is several times faster than two strided copies.
        both = legal[part].reshape(-1).view("<u2")
        np.multiply(to_below.view(np.uint8), np.uint16(256), out=both)
        both |= to_right.view(np.uint8)
    return unstack(legal, leading)


def has_move(boards: ArrayLike) -> Mask:
    """Whether each board has a legal move: bools of the stack's leading shape, or one bool for one board."""
    stack, leading = as_stack(boards)
    return unstack(stack_has_move(stack), leading)[()]


def stack_has_move(stack: Boards) -> Mask:
    """`has_move` for a stack that is already checked."""
    found = np.empty(len(stack), np.bool_)
    for part in blocks(stack):
        to_right, to_below = _legal_swaps(stack[part])
        found[part] = (to_right | to_below).reshape(-1, stack[0].size).any(axis=1)
    return found


def _legal_swaps(boards: Boards) -> tuple[Mask, Mask]:
    block = FlatBlock(boards)
    same = cache(block.same)

    def lands_in_run(down: int, right: int) -> Mask:
        """The tiles that would complete a run one step away: ahead of that cell, or across it."""
        across = {k: same(down + k * right, right + k * down) for k in (-2, -1, 1, 2)}
        ahead = same(2 * down, 2 * right) & same(3 * down, 3 * right)
        return ahead | (across[-1] & (across[-2] | across[1])) | (across[1] & across[2])

    def swaps(down: int, right: int) -> Mask:
        can_trade = block.tiles & block.shifted(block.tiles, down, right) & ~same(down, right)
        return can_trade & (lands_in_run(down, right) | block.rolled(lands_in_run(-down, -right), down, right))

    return swaps(*RIGHT), swaps(*DOWN)


def swap(boards: ArrayLike, move: ArrayLike) -> Boards:
    """Copies of the boards in which two neighboring tiles have traded places, whether or not that makes a match.

    `move` is (row, col, to_row, to_col) for all boards, or an array of shape (..., 4) with one for each. Raises
    `IllegalMoveError` for cells that are off the board or not next to each other, and for holes and empty cells.
    """
    stack, leading = as_stack(boards)
    moves = _as_moves(move, leading, stack.shape[1:])
    numbers = np.arange(len(stack))
    start, end = (numbers, moves[:, 0], moves[:, 1]), (numbers, moves[:, 2], moves[:, 3])
    for value, what in ((HOLE, "a hole"), (EMPTY, "an empty cell")):
        _refuse(moves, (stack[start] == value) | (stack[end] == value), leading, f"{what} has no tile to swap")
    swapped = stack.copy()
    swapped[start], swapped[end] = stack[end], stack[start]
    return unstack(swapped, leading)


def _as_moves(move: ArrayLike, leading: tuple[int, ...], shape: tuple[int, ...]) -> NDArray[np.int64]:
    """One row of four for each board, with both cells on the board and next to each other."""
    given = as_integers("move", move)
    if given.shape not in ((4,), (*leading, 4)):
        each = f", or shape {(*leading, 4)} with one for each board" if leading else ""
        raise ValueError(f"move must be (row, col, to_row, to_col){each}, but has shape {given.shape}")
    moves, owners = given.reshape(-1, 4), given.shape[:-1]
    off_board = np.logical_or.reduce((moves < 0) | (moves >= shape * 2), axis=1)
    _refuse(moves, off_board, owners, f"rows run from 0 to {shape[0] - 1}, and columns from 0 to {shape[1] - 1}")
    moves = moves.astype(np.int64)
    _refuse(moves, abs(moves[:, :2] - moves[:, 2:]).sum(axis=1) != 1, owners, "the two cells must share a side")
    return np.broadcast_to(moves.reshape(given.shape), (*leading, 4)).reshape(-1, 4)


def _refuse(moves: NDArray[np.integer], bad: Mask, leading: tuple[int, ...], reason: str) -> None:
    if bad.any():
        number = int(bad.argmax())
        raise IllegalMoveError(
            f"cannot swap {tuple(moves[number].tolist())} on {board_name(number, leading)}: {reason}"
        )
