"""Checks users' arrays once, at the boundary, and cuts stacks into blocks."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._core.cells import HOLE

Boards = NDArray[np.int8]
Mask = NDArray[np.bool_]

MAX_ARRAY_COLORS = 127
# Enough cells to hide the cost of a NumPy call, and few enough to stay in the processor's cache.
BLOCK_CELLS = 1 << 16


def as_stack(boards: ArrayLike) -> tuple[Boards, tuple[int, ...]]:
    """The boards as a C-ordered, writeable int8 array of shape (n, H, W), and the leading shape they came in.

    Kernels then see one array type only. The result may share the input's memory: copy it before any change.
    """
    if isinstance(boards, str | bytes):
        raise TypeError("boards must be an array of integers, not text; parse_board reads a board from text")
    array = as_integers("boards", boards)
    if array.ndim < 2 or 0 in array.shape[-2:]:
        raise ValueError(f"boards must have shape (..., rows, cols) with at least one cell each, not {array.shape}")
    _check_values(array)
    stack = np.ascontiguousarray(array, dtype=np.int8).reshape(-1, *array.shape[-2:])
    return (stack if stack.flags.writeable else stack.copy()), array.shape[:-2]


def as_integers(name: str, values: ArrayLike) -> NDArray[np.integer]:
    """The values as an array of any integer type. Floats are refused even when whole, and so are bools."""
    if np.ma.is_masked(values):
        raise TypeError(f"{name} must not have masked values; fill them first")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be rectangular, but its rows differ in length") from None
    if array.dtype.kind in "iu":
        return array
    if array.size == 0 and not isinstance(values, np.ndarray):
        return array.astype(np.int8)  # NumPy makes floats of an empty list
    if array.dtype == object and all(type(value) is int for value in array.flat):
        return _from_python_integers(name, array)
    found = type(values).__name__ if array.ndim == 0 else array.dtype.name
    raise TypeError(f"{name} must hold integers, not {found}")


def _from_python_integers(name: str, array: NDArray[np.generic]) -> NDArray[np.int64]:
    try:
        return array.astype(np.int64)
    except OverflowError:
        raise ValueError(f"{name} holds an integer that does not fit 64 bits") from None


def _check_values(array: NDArray[np.integer]) -> None:
    if array.size == 0 or (array.min() >= HOLE and (array.dtype == np.int8 or array.max() <= MAX_ARRAY_COLORS)):
        return
    index = first_place((array < HOLE) | (array > MAX_ARRAY_COLORS))
    raise ValueError(
        f"boards{list(index)} is {array[index]}, but a cell is an int8: "
        f"-1 for a hole, 0 for an empty cell, or a color from 1 to {MAX_ARRAY_COLORS}"
    )


def first_place(mask: Mask) -> tuple[int, ...]:
    """Where the first True stands."""
    return tuple(int(i) for i in np.unravel_index(mask.argmax(), mask.shape))


def board_name(number: int, leading: tuple[int, ...]) -> str:
    """How a message names one board of a flattened stack."""
    return f"board {[int(i) for i in np.unravel_index(number, leading)]}" if leading else "the board"


def unstack(stack: NDArray, leading: tuple[int, ...]) -> NDArray:
    """A result with one entry for each board, in the leading shape that the boards came in."""
    return stack.reshape(leading + stack.shape[1:])


def blocks(stack: Boards, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices of whole boards, of about so many cells each. Ctrl-C is heard between them."""
    n, rows, cols = stack.shape
    step = max(1, cells // (rows * cols))
    return (slice(start, min(start + step, n)) for start in range(0, n, step))
