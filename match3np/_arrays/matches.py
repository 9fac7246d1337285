"""Runs, the chain check and legal moves (rules 2 to 4, and 8), by shifted comparisons on a block of boards."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._arrays.boards import BLOCK_CELLS, Boards, Mask, as_integers, as_stack, blocks, board_name, unstack
from match3np._core.arguments import flag
from match3np._core.cells import EMPTY, HOLE
from match3np._core.errors import IllegalMoveError

RIGHT, DOWN, LEFT, UP = SHIFT_SIDES = (0, 1), (1, 0), (0, -1), (-1, 0)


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


def find_matches(boards: ArrayLike, *, chain: bool = False) -> Mask:
    """Mark every cell that is in a run of three or more tiles of one color.

    Takes boards of shape (..., H, W) and returns bools of that shape. With `chain`, bent threes that touch a marked
    cell are marked too.
    """
    stack, leading = as_stack(boards)
    return unstack(mark_stack(stack, flag("chain", chain)), leading)


def mark_stack(stack: Boards, chain: bool) -> Mask:
    """`find_matches` for a stack that is already checked."""
    marked = np.empty(stack.shape, np.bool_)
    for part in blocks(stack):
        block = FlatBlock(stack[part])
        runs = (_runs(block, *RIGHT) | _runs(block, *DOWN)) & block.tiles
        marked[part].reshape(-1)[:] = _with_bent_threes(block, runs) if chain else runs
    return marked


def _runs(block: FlatBlock, down: int, right: int) -> Mask:
    # Neither a pair nor a middle lies across an edge, so rolling them needs no further mask.
    pairs = block.same(down, right)
    middles = pairs & block.rolled(pairs, -down, -right)
    return middles | block.rolled(middles, down, right) | block.rolled(middles, -down, -right)


def _with_bent_threes(block: FlatBlock, marked: Mask) -> Mask:
    alike = [block.same(*side) & block.tiles for side in SHIFT_SIDES]
    while True:
        free = ~marked
        partners = [same & block.rolled(free, *side) for same, side in zip(alike, SHIFT_SIDES, strict=True)]
        a, b, c, d = partners
        has_two = (a & b) | (c & d) | ((a | b) & (c | d))
        bends = free & has_two & np.logical_or.reduce([block.shifted(marked, *side) for side in SHIFT_SIDES])
        if not bends.any():
            return marked
        marked |= bends
        for partner, (down, right) in zip(partners, SHIFT_SIDES, strict=True):
            marked |= block.rolled(bends & partner, -down, -right)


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
