"""Random choices from a game's streams."""

from typing import Any

import numpy as np

from match3np._core.cells import MAX_COLORS
from match3np._engine.random import N_STREAMS, advance, below, stream_key
from match3np._engine.state import State
from match3np._jit.bitboards.operations import cell_at, count, count_bits, lowest_bit, nth_index
from match3np._jit.decorators import inline, unrolled
from match3np._jit.vectors import Bitboard


@unrolled
def seed_streams(state: State, root: np.uint64, game: int) -> None:
    for stream in range(N_STREAMS):
        state.streams[stream] = stream_key(root, game, stream)


@inline
def roll(state: State, stream: int, n: int) -> int:
    """The stream's next number, from 0 to n - 1."""
    state.streams[stream] = advance(state.streams[stream])
    return below(state.streams[stream], n)


@inline
def random_cell(state: State, stream: int, cells: Bitboard) -> Bitboard:
    return cell_at(nth_index(cells, roll(state, stream, count(cells))))


@inline
def random_bit(state: State, stream: int, bits: int) -> int:
    """The number of one of the bits that are set."""
    for _ in range(roll(state, stream, count_bits(bits))):
        bits &= bits - 1
    return lowest_bit(bits)


@unrolled
def pick_color(state: State, stream: int, weights: Any, refused: int) -> int:
    """A color by its weight, but none whose bit is set in `refused`; -1 if that leaves none."""
    total = 0
    for color in range(MAX_COLORS):
        total += weights[color] * (~refused >> color & 1)
    if total == 0:
        return -1
    remainder, picked = roll(state, stream, total), 0
    for color in range(MAX_COLORS - 1):
        remainder -= weights[color] * (~refused >> color & 1)
        picked += remainder >= 0
    return picked
