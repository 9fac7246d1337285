"""Checks on what is given to an environment's methods."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._core.arguments import nearest, whole_number
from match3np._core.errors import warn
from match3np._grid.boards import as_integers
from match3np._packing.actions import MOVE_STEPS, action_of


def known_options(options: Mapping[str, Any] | None, *names: str) -> Mapping[str, Any]:
    """Other options draw a warning and no error, since a wrapper may have a use for them."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"options is {options!r}, but must be a mapping such as {{'level': 0}}")
    for name in options or ():
        if name not in names:
            warn(f"reset has no option {name!r}, so it is ignored{nearest(name, names)}")
    return options or {}


def one_each(name: str, value: Any, n: int) -> list[Any] | None:
    """A list with a value for each environment, or None for what is no list."""
    if not isinstance(value, list | tuple | range) and np.ndim(value) == 0:
        return None
    if len(value) != n:
        raise ValueError(f"{name} is a list of {len(value)}, but there are {n} environments")
    return list(value)


def as_seeds(seed: Any, n: int) -> list[int | None]:
    if seed is None:
        return [None] * n
    if (seeds := one_each("seed", seed, n)) is not None:
        return [None if one is None else whole_number("seed", one) for one in seeds]
    first = whole_number("seed", seed)
    return list(range(first, first + n))


def integers(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer]:
    array = as_integers(name, values)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array.reshape(-1)


def action_for(move: tuple[int, int, int, int], rows: int, cols: int) -> int:
    row, col, to_row, to_col = integers("move", move, (4,)).tolist()
    if not (0 <= row < rows and 0 <= col < cols and (to_row - row, to_col - col) in MOVE_STEPS):
        raise ValueError(f"move is {move!r}, but must go from a cell of the board to itself or a neighbor")
    return action_of((row, col, to_row, to_col), cols)
