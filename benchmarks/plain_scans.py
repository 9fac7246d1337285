"""`find_matches` and `legal_move_mask` as plain compiled loops, in the manner of the baseline."""

import numpy as np
from numba import njit

from benchmarks.plain_loops import in_run


@njit(cache=True)
def find_matches(boards):
    """One branch for each three cells, which on random boards is faster than the two of the baseline."""
    n, height, width = boards.shape
    marked = np.zeros(boards.shape, np.bool_)
    for i in range(n):
        g, m = boards[i], marked[i]
        for r in range(height):
            for c in range(width - 2):
                if (g[r, c] > 0) & (g[r, c] == g[r, c + 1]) & (g[r, c] == g[r, c + 2]):
                    m[r, c] = m[r, c + 1] = m[r, c + 2] = True
        for r in range(height - 2):
            for c in range(width):
                if (g[r, c] > 0) & (g[r, c] == g[r + 1, c]) & (g[r, c] == g[r + 2, c]):
                    m[r, c] = m[r + 1, c] = m[r + 2, c] = True
    return marked


@njit(cache=True)
def legal_move_mask(boards):
    n, height, width = boards.shape
    legal = np.zeros((n, height, width, 2), np.bool_)
    for i in range(n):
        g = boards[i].copy()
        for r in range(height):
            for c in range(width):
                for d in range(2):
                    r2, c2 = r + d, c + 1 - d
                    if r2 < height and c2 < width and 0 < g[r, c] != g[r2, c2] > 0:
                        g[r, c], g[r2, c2] = g[r2, c2], g[r, c]
                        legal[i, r, c, d] = in_run(g, r, c) or in_run(g, r2, c2)
                        g[r, c], g[r2, c2] = g[r2, c2], g[r, c]
    return legal
