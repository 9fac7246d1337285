"""Counts, for each cell, the bitboards that hold it."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from match3np._bitboard.byte_rows import in_column
from match3np._bitboard.operations import nothing, rows, up_by
from match3np._core.cells import MAX_SIDE
from match3np._engine.state import MAX_CELLS
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard, rarely
from match3np._packing.bitboards import Memory

_NIBBLE_MAX = 15
_LOG_LENGTH = 17 * _NIBBLE_MAX  # the most that a byte can count


class Heat(Struct):
    """Bitboards are logged, which costs a wave one store, and counted in bulk."""

    log: Annotated[Row[Bitboard], _LOG_LENGTH]
    n_logged: int
    counts: Annotated[Row[int], MAX_CELLS]


heat_in = viewer(Heat)


@unrolled
def _add_up(heat: Heat, start: int, row: int) -> Bitboard:
    nibbles = nothing()
    for entry in range(_NIBBLE_MAX):
        nibbles += up_by(heat.log[start + entry], row) & rows(0x1111)
    return nibbles


@subroutine
def _count_log(heat: Heat) -> None:
    # Four rows at a time add up in the nibbles of a column, and then two in its bytes.
    for row in range(4):
        low = high = nothing()
        for start in range(0, _LOG_LENGTH, _NIBBLE_MAX):
            nibbles = _add_up(heat, start, row)
            low, high = low + (nibbles & rows(0x0F0F)), high + (up_by(nibbles, 4) & rows(0x0F0F))
        for col in range(MAX_SIDE):
            index = col * MAX_SIDE + row
            heat.counts[index] += in_column(low, col) & 255
            heat.counts[index + 4] += in_column(high, col) & 255
            heat.counts[index + 8] += in_column(low, col) >> 8
            heat.counts[index + 12] += in_column(high, col) >> 8
    heat.n_logged = 0


@inline
def add_heat(heat: Heat, cells: Bitboard) -> None:
    heat.log[heat.n_logged] = cells
    heat.n_logged += 1
    if rarely(heat.n_logged == _LOG_LENGTH):
        _count_log(heat)


def heat_counts(memory: Memory, index: int, shape: tuple[int, int]) -> NDArray[np.int64]:
    heat = Heat.records(memory)[index]
    logged = np.unpackbits(heat["log"][: heat["n_logged"]].view(np.uint8), axis=1, bitorder="little")
    counts = heat["counts"] + logged.sum(axis=0, dtype=np.int64)
    return np.array(counts.reshape(MAX_SIDE, MAX_SIDE).T[: shape[0], : shape[1]], order="C")
