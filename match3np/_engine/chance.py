"""Random choices from a game's streams."""

from typing import Any

import numpy as np

from match3np._core.cells import MAX_CELLS, MAX_COLORS
from match3np._engine.random import EXTRAS, N_STREAMS, RULES, advance, below, stream_key
from match3np._engine.state import MAX_SCRIPTED, State
from match3np._jit.bitboards.operations import any_set, cell_at, count, count_bits, lowest_bit, nothing, nth_index
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.vectors import Bitboard, rarely


@unrolled
def seed_streams(state: State, root: np.uint64, game: int) -> None:
    for stream in range(N_STREAMS):
        state.streams[stream] = stream_key(root, game, stream)


@inline
def _draw(state: State, stream: int, n: int) -> int:
    state.streams[stream] = advance(state.streams[stream])
    return below(state.streams[stream], n)


@inline
def _is_scripted(state: State, stream: int) -> bool:
    return ((stream == RULES) | (stream == EXTRAS)) and rarely(state.script.is_on != 0)


@subroutine
def _scripted(state: State, n: int, cells: Bitboard) -> int:
    """The script's next choice among n numbers or, if there are any, among these cells. It keeps what is drawn."""
    script, place = state.script, min(state.script.n_made, MAX_SCRIPTED - 1)
    choice = script.choices[place] if script.n_made < MAX_SCRIPTED else -1
    if any_set(cells):
        if not (0 <= choice < MAX_CELLS and any_set(cells & cell_at(choice))):
            choice = nth_index(cells, _draw(state, RULES, n))
    elif not 0 <= choice < n:
        choice = _draw(state, RULES, n)
    script.choices[place], script.n_made = choice, script.n_made + 1
    while n > 1:
        n, script.n_bits = (n + 1) >> 1, script.n_bits + 1
    return choice


@inline
def roll(state: State, stream: int, n: int) -> int:
    """The stream's next number, from 0 to n - 1."""
    if _is_scripted(state, stream):
        return _scripted(state, n, nothing())
    return _draw(state, stream, n)


@inline
def random_cell(state: State, stream: int, cells: Bitboard) -> Bitboard:
    if _is_scripted(state, stream):
        return cell_at(_scripted(state, count(cells), cells))
    return cell_at(nth_index(cells, _draw(state, stream, count(cells))))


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
