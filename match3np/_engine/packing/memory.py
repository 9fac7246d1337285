"""Bitboards and structs, as NumPy holds them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import MAX_SIDE, Cell
from match3np._core.errors import LevelError

Memory = NDArray[np.uint8]

EVERYWHERE = np.full(MAX_SIDE, 0xFFFF, np.uint16)
_ROW_BITS = 1 << np.arange(MAX_SIDE, dtype=np.uint16)


def bitboard(mask: NDArray[Any]) -> NDArray[np.uint16]:
    """A mask of shape (..., rows, cols) as bitboards of shape (..., 16)."""
    columns = np.zeros((*mask.shape[:-2], MAX_SIDE), np.uint16)
    columns[..., : mask.shape[-1]] = _ROW_BITS[: mask.shape[-2]] @ (mask != 0)
    return columns


def bitboard_of(cells: Iterable[Cell]) -> list[int]:
    columns = [0] * MAX_SIDE
    for row, col in cells:
        columns[col] |= 1 << row
    return columns


def bit_planes(values: NDArray[Any], n_bits: int) -> NDArray[np.uint16]:
    """A bitboard for each bit of the numbers in a plane."""
    return bitboard(values >> np.arange(n_bits)[:, None, None] & 1)


def masks(bitboards: NDArray[np.uint16], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """The reverse of `bitboard`."""
    return bitboards[..., None, : shape[1]] & _ROW_BITS[: shape[0], None] != 0


def numbers_of_bits(bits: NDArray[np.bool_]) -> NDArray[np.int8]:
    """The numbers whose bits lie along the first axis."""
    values = bits[0].astype(np.int8)
    for bit in range(1, len(bits)):
        values += bits[bit].view(np.int8) * np.uint8(1 << bit).view(np.int8)
    return values


def cell_index(cell: Cell) -> int:
    return MAX_SIDE * cell[1] + cell[0]


def fill(record: Any, **fields: Any) -> None:
    for name, value in fields.items():
        record[name] = value


def require_within(n_needed: int, limit: int, what: str) -> None:
    if n_needed > limit:
        raise LevelError(f"the level has more than {limit:,} {what}, which is the limit")
