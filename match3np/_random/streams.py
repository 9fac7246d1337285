"""The random streams of docs/rules.md, for compiled code."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from match3np._jit.decorators import inline

TILES, DROPS, DEAL, REDRAWS, SHUFFLES, RULES, BOT = range(7)
N_STREAMS = 7

DRAW_BITS = 24
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
LANE_STRIDE = 0x9E3779B9


@inline
def mix64(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def emit_mix32(builder: Any, x: Any) -> Any:
    """LLVM code for `mix32`, on one 32-bit number or a vector of them."""
    for shift, factor in ((16, 0x21F0AAAD), (15, 0x735A2D97)):
        x = builder.mul(builder.xor(x, builder.lshr(x, ir.Constant(x.type, shift))), ir.Constant(x.type, factor))
    return builder.xor(x, builder.lshr(x, ir.Constant(x.type, 15)))


@intrinsic
def _mix32(_: Any, x: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(emit_mix32(builder, builder.trunc(arguments[0], ir.IntType(32))), ir.IntType(64))

    return types.int64(types.int64), emit


@inline
def stream_key(root: np.uint64, game: int, stream: int) -> np.uint64:
    return mix64(mix64(root + np.uint64(game + 1) * GOLDEN) + np.uint64(stream + 1) * GOLDEN)


@inline
def draw(key: np.uint64, lane: int, k: int) -> int:
    """The k-th number of a lane, below 2**DRAW_BITS."""
    start = _mix32(np.int64(key) + lane * LANE_STRIDE)
    step = _mix32(np.int64(key >> np.uint64(32)) ^ start) | 1
    return _mix32(start + k * step) >> (32 - DRAW_BITS)


@inline
def advance(key: np.uint64) -> np.uint64:
    """The key of a stream's next number."""
    return key + GOLDEN


@inline
def below(key: np.uint64, n: int) -> Any:
    """The number from 0 to n - 1 that a key stands for. Advance the key first."""
    return np.int64(((mix64(key) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))
