"""Whole cascades (rule 7), composed of the array functions, for boards past the engine's limits."""

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import MAX_WAVES
from match3np._grid.boards import BLOCK_CELLS, Boards, Mask, blocks
from match3np._grid.falling import drop_tiles, spawn_tiles
from match3np._grid.matches import mark_stack

# A block's last few long cascades cost as many NumPy calls as the whole block did, so blocks are large here.
_CASCADE_CELLS = 16 * BLOCK_CELLS


def cascade(
    stack: Boards, n_colors: int, refill: bool, chain: bool, root: np.uint64
) -> tuple[Boards, NDArray[np.int64], NDArray[np.int32], Mask]:
    """The boards at rest, the tiles cleared, the waves, and whether each came to rest within the wave limit.

    The arguments are already checked. Board i gets the tiles of game i; `n_colors` is read only with `refill`.
    """
    boards, settled = np.empty_like(stack), np.ones(len(stack), np.bool_)
    n_cleared, n_waves = np.zeros(len(stack), np.int64), np.zeros(len(stack), np.int32)
    for part in blocks(stack, _CASCADE_CELLS):
        active, games = stack[part].copy(), np.arange(part.start, part.stop, dtype=np.int64)
        n_spawned = np.zeros((len(games), stack.shape[2]), np.int64)
        for wave in range(MAX_WAVES + 1):
            drop_tiles(active)
            if refill:
                spawn_tiles(active, n_colors, root, games, n_spawned)
            marked = mark_stack(active, chain)
            n_marked = np.count_nonzero(marked, axis=(1, 2))
            going = (n_marked > 0) & (wave < MAX_WAVES)
            if not going.all():
                ended = games[~going]
                boards[ended], n_waves[ended], settled[ended] = active[~going], wave, n_marked[~going] == 0
                active, games, n_spawned, marked = active[going], games[going], n_spawned[going], marked[going]
            if not len(games):
                break
            n_cleared[games] += n_marked[going]
            active *= ~marked
    return boards, n_cleared, n_waves, settled
