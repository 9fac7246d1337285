"""Clearing, gravity and refill (rules 3, 5 and 6), by kernels that walk one column at a time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._arrays.boards import MAX_ARRAY_COLORS, Boards, as_stack, blocks, unstack
from match3np._core.arguments import whole_number
from match3np._core.cells import EMPTY, HOLE
from match3np._engine.random import TILES, Rng, as_seed, nth_draw, seed_root, stream_key
from match3np._jit.bitboards.draws import DRAW_BITS
from match3np._jit.decorators import inline, kernel


def clear(boards: ArrayLike, mask: ArrayLike) -> Boards:
    """Copies of the boards in which the tiles under the mask are gone. Holes stay holes.

    `mask` is bools of the boards' shape, as `find_matches` gives, or of one board's shape, for all of them.
    """
    stack, leading = as_stack(boards)
    cleared, cells = unstack(stack.copy(), leading), np.asarray(mask)
    if cells.dtype != np.bool_:
        raise TypeError(f"mask must hold bools, not {cells.dtype.name}")
    if cells.shape not in (cleared.shape, cleared.shape[-2:]):
        raise ValueError(f"mask has shape {cells.shape}, but the boards have {cleared.shape}")
    cleared *= ~cells | (cleared == HOLE)
    return cleared


def apply_gravity(boards: ArrayLike) -> Boards:
    """Copies of the boards in which tiles have dropped down their columns, in order and past holes."""
    stack, leading = as_stack(boards)
    fallen = stack.copy()
    for part in blocks(fallen):
        drop_tiles(fallen[part])
    return unstack(fallen, leading)


def refill(boards: ArrayLike, n_colors: int, *, rng: Rng = None) -> Boards:
    """Copies of the boards in which each empty cell has a random color from 1 to `n_colors`. Nothing falls.

    Board i of a stack gets the first tiles of game i, and each column fills from its lowest empty cell up. `rng` is a
    seed, or anything else that `numpy.random.default_rng` takes.
    """
    stack, leading = as_stack(boards)
    n_colors = whole_number("n_colors", n_colors, 1, MAX_ARRAY_COLORS)
    root = seed_root(as_seed(rng))
    filled = stack.copy()
    for part in blocks(filled):
        games = np.arange(part.start, part.stop, dtype=np.int64)
        spawn_tiles(filled[part], n_colors, root, games, np.zeros((len(games), stack.shape[2]), np.int64))
    return unstack(filled, leading)


@kernel
def drop_tiles(stack: Boards) -> None:
    """Gravity, in place."""
    for board in range(len(stack)):
        for col in range(stack.shape[2]):
            floor = stack.shape[1] - 1
            for row in range(stack.shape[1] - 1, -1, -1):
                tile = stack[board, row, col]
                if tile > EMPTY:
                    while stack[board, floor, col] == HOLE:  # ends at the tile's own cell, if not before
                        floor -= 1
                    stack[board, row, col] = EMPTY
                    stack[board, floor, col] = tile
                    floor -= 1


@kernel
def spawn_tiles(
    stack: Boards, n_colors: int, root: np.uint64, games: NDArray[np.int64], n_spawned: NDArray[np.int64]
) -> None:
    """Refill, in place. `n_spawned` counts each column's tiles so far, and is kept up to date."""
    for board in range(len(stack)):
        key = stream_key(root, games[board], TILES)
        for col in range(stack.shape[2]):
            for row in range(stack.shape[1] - 1, -1, -1):
                if stack[board, row, col] == EMPTY:
                    stack[board, row, col] = even_color(nth_draw(key, col, n_spawned[board, col]), n_colors)
                    n_spawned[board, col] += 1


@inline
def even_color(drawn: int, n_colors: int) -> int:
    """The first color whose bound is above a draw, when all weights are equal."""
    return 1 + (drawn * n_colors >> DRAW_BITS)
