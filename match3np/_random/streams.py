"""The random streams of docs/rules.md, for compiled code."""

from typing import Any

import numpy as np

from match3np._bitboard.draws import DRAW_BITS, LANE_STRIDE, mix32
from match3np._jit.decorators import inline

TILES, DROPS, DEAL, REDRAWS, SHUFFLES, RULES, BOT, EXTRAS = range(8)
N_STREAMS = 8

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix64(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def stream_key(root: np.uint64, game: int, stream: int) -> np.uint64:
    return mix64(mix64(root + np.uint64(game + 1) * GOLDEN) + np.uint64(stream + 1) * GOLDEN)


@inline
def draw(key: np.uint64, lane: int, k: int) -> int:
    """The k-th number of a lane, below 2**DRAW_BITS."""
    start = mix32(np.int64(key) + lane * LANE_STRIDE)
    step = mix32(np.int64(key >> np.uint64(32)) ^ start) | 1
    return mix32(start + k * step) >> (32 - DRAW_BITS)


@inline
def advance(key: np.uint64) -> np.uint64:
    """The key of a stream's next number."""
    return key + GOLDEN


@inline
def below(key: np.uint64, n: int) -> Any:
    """The number from 0 to n - 1 that a key stands for. Advance the key first."""
    return np.int64(((mix64(key) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))
