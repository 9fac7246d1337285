"""Laying tiles so that there is no run and a legal move.

Games draw the order of the cells (rules 9 and 10). Here it is reading order, in which three colors fill any board.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._arrays.boards import MAX_ARRAY_COLORS, Boards, Mask, as_stack, blocks, board_name, unstack
from match3np._arrays.falling import even_color
from match3np._arrays.matches import stack_has_move
from match3np._core.arguments import whole_number
from match3np._core.cells import EMPTY, MAX_SIDE
from match3np._engine.random import (
    DEAL,
    REDRAWS,
    SHUFFLES,
    Rng,
    advance,
    as_seed,
    below,
    color_bounds,
    nth_draw,
    seed_root,
    stream_key,
)
from match3np._jit.decorators import inline, kernel

_TRIES = 1_000
_MAX_CELLS = 1 << 36

_BoardNumbers = NDArray[np.int64]
_StreamKeys = NDArray[np.uint64]


def random_boards(n: int, shape: tuple[int, int] = (6, 6), n_colors: int = 5, *, rng: Rng = None) -> Boards:
    """Deal n full boards, as an int8 array of shape (n, rows, cols). Each has no run and at least one legal move.

    `rng` is a seed, or anything else that `numpy.random.default_rng` takes. Raises ValueError if the size or the
    colors allow no such board.
    """
    rows, cols = _as_shape(shape)
    n = whole_number("n", n, 0, _MAX_CELLS // (rows * cols))
    n_colors = whole_number("n_colors", n_colors, 2, MAX_ARRAY_COLORS)
    root = seed_root(as_seed(rng))
    shares = np.diff([0, 0, *color_bounds([1] * n_colors)]).astype(np.int64)  # by color, from 0
    tries = max(_TRIES, n_colors**2)  # a swap makes a run about once in n_colors squared
    boards = np.zeros((n, rows, cols), np.int8)

    def deal(block: Boards, games: _BoardNumbers, keys: _StreamKeys, attempt: int) -> Mask:
        return _deal(block, shares, root, games, keys, attempt)

    if _lay_until_playable(boards, deal, root, REDRAWS, tries) is not None:
        raise ValueError(
            f"{tries:,} tries dealt no {rows}x{cols} board of {n_colors} colors with no run and a legal move; "
            f"use {'more' if n_colors < 4 else 'fewer'} colors"
        )
    return boards


def shuffle(boards: ArrayLike, *, rng: Rng = None) -> Boards:
    """Copies of the boards with the same tiles on the same cells, in an order that has no run and a legal move.

    Holes and empty cells stay where they are. Raises ValueError, naming the board, if 1,000 tries find no such order.
    """
    stack, leading = as_stack(boards)
    shuffled = stack.copy()

    def lay_again(block: Boards, games: _BoardNumbers, keys: _StreamKeys, _attempt: int) -> Mask:
        return _lay_from_stock(block, stack[games], keys)

    failed = _lay_until_playable(shuffled, lay_again, seed_root(as_seed(rng)), SHUFFLES, _TRIES)
    if failed is not None:
        raise ValueError(
            f"cannot shuffle {board_name(failed, leading)}: "
            f"{_TRIES:,} tries found no order of its tiles with no run and a legal move"
        )
    return unstack(shuffled, leading)


def _as_shape(shape: tuple[int, int]) -> tuple[int, int]:
    try:
        rows, cols = shape
    except (TypeError, ValueError):
        raise TypeError(f"shape is {shape!r}, but must be (rows, cols)") from None
    rows = whole_number("shape's number of rows", rows, 1, _MAX_CELLS)
    cols = whole_number("shape's number of cols", cols, 1, _MAX_CELLS // rows)
    if max(rows, cols) < 3 or rows * cols < 4:
        raise ValueError(f"a {rows}x{cols} board has no room for a legal move; the smallest are 2x3 and 1x4")
    return rows, cols


def _lay_until_playable(
    boards: Boards,
    lay: Callable[[Boards, _BoardNumbers, _StreamKeys, int], Mask],
    root: np.uint64,
    stream: int,
    tries: int,
) -> int | None:
    """Lay each board again, in place, until it is whole and has a legal move. Returns the first that never does."""
    for part in blocks(boards):
        games = np.arange(part.start, part.stop, dtype=np.int64)
        keys = _stream_keys(root, games, stream)
        for attempt in range(tries):
            block = boards[games]
            playable = lay(block, games, keys, attempt)
            playable[playable] = stack_has_move(block[playable])
            boards[games[playable]] = block[playable]
            games, keys = games[~playable], keys[~playable]
            if not len(games):
                break
        else:
            return int(games[0])
    return None


@kernel
def _stream_keys(root: np.uint64, games: _BoardNumbers, stream: int) -> _StreamKeys:
    keys = np.empty(len(games), np.uint64)
    for i in range(len(games)):
        keys[i] = stream_key(root, games[i], stream)
    return keys


@kernel
def _deal(
    block: Boards, shares: _BoardNumbers, root: np.uint64, games: _BoardNumbers, redraws: _StreamKeys, attempt: int
) -> Mask:
    """One try at each board. Returns which were filled to the end."""
    n, rows, cols = block.shape
    whole = np.empty(n, np.bool_)
    for i in range(n):
        key = stream_key(root, games[i], DEAL)
        row, color = 0, 1
        while row < rows and color != EMPTY:
            for col in range(cols):
                color = even_color(nth_draw(key, col, max(MAX_SIDE, rows) * attempt + row), len(shares) - 1)
                in_row, in_column = _completing_colors(block, i, row, col)
                if color in (in_row, in_column):
                    color, redraws[i] = _pick_safe(shares, redraws[i], color, in_row, in_column)
                    if color == EMPTY:
                        break
                block[i, row, col] = color
            row += 1
        whole[i] = color != EMPTY
    return whole


@kernel
def _lay_from_stock(block: Boards, originals: Boards, keys: _StreamKeys) -> Mask:
    """One try at each board. Returns which were filled to the end."""
    n, rows, cols = block.shape
    whole = np.empty(n, np.bool_)
    counts = np.empty(MAX_ARRAY_COLORS + 1, np.int64)
    for i in range(n):
        stock = counts[: _count_tiles(originals[i], counts) + 1]
        color = 1
        for cell in range(rows * cols):
            row, col = divmod(cell, cols)
            if originals[i, row, col] > EMPTY:
                in_row, in_column = _completing_colors(block, i, row, col)
                color, keys[i] = _pick_safe(stock, keys[i], EMPTY, in_row, in_column)
                if color == EMPTY:
                    break
                block[i, row, col] = color
                stock[color] -= 1
        whole[i] = color != EMPTY
    return whole


@inline
def _count_tiles(board: Boards, counts: _BoardNumbers) -> int:
    """Count the tiles by color, and return the highest color."""
    counts[:] = 0
    highest = 0
    for cell in board.flat:
        if cell > EMPTY:
            counts[cell] += 1
            highest = max(highest, int(cell))
    return highest


@inline
def _completing_colors(block: Boards, i: int, row: int, col: int) -> tuple[int, int]:
    """The colors that would end a run at a cell, from its left and from above. No color is a value below 1."""
    in_row = in_column = EMPTY
    if col > 1 and block[i, row, col - 1] == block[i, row, col - 2]:
        in_row = block[i, row, col - 1]
    if row > 1 and block[i, row - 1, col] == block[i, row - 2, col]:
        in_column = block[i, row - 1, col]
    return in_row, in_column


@inline
def _pick_safe(
    amounts: _BoardNumbers, key: np.uint64, refused: int, in_row: int, in_column: int
) -> tuple[int, np.uint64]:
    """Pick by the amounts until a color completes no run. Returns it, or EMPTY for none, and the stream's key."""
    refused_before = EMPTY
    while True:  # at most three times, as only two colors can be refused
        total = 0
        for color in range(1, len(amounts)):
            total += amounts[color] * (color not in (refused, refused_before))
        if total == 0:
            return EMPTY, key
        key = advance(key)
        left, color = below(key, total), 0
        while left >= 0:
            color += 1
            left -= amounts[color] * (color not in (refused, refused_before))
        if color not in (in_row, in_column):
            return color, key
        refused, refused_before = color, refused
