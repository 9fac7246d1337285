"""The key `gravity`: one direction, or a grid of arrows (rule 47)."""

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import ARROWS
from match3np._level.checks.diagnostic import Errors, Refusal
from match3np._level.flow import cells_of
from match3np._level.grids import Grid, grid_text, read_cells
from match3np._level.values import choice

DIRECTIONS = ("right", "down", "left", "up")  # in the order of `cells.STEPS`
_DOWN = DIRECTIONS.index("down")
_KEY = ("gravity",)


def is_one_word(value: object) -> bool:
    return isinstance(value, str) and value.strip().isalpha() and bool(value.strip().strip("vV"))


def read_gravity(value: str | Grid, holes: NDArray[np.bool_]) -> tuple[str, NDArray[np.int8] | None]:
    """The key in its simplest form, and each cell's direction. Where all point down, both are empty."""
    if isinstance(value, str):
        ways = np.full(holes.shape, DIRECTIONS.index(choice(value, DIRECTIONS, _KEY, "direction")), np.int8)
    else:
        errors = Errors()
        ways = np.array(read_cells(value, _read_arrow, _KEY, errors, "v"), np.int8)
        errors.refuse_if_any()
        if lacking := cells_of((ways < 0) & ~holes):
            raise Refusal("needs one of v ^ < >, since the board has no hole here", _KEY, cell=lacking[0])
    used = np.unique(ways[~holes])
    if len(used) <= 1:
        way = int(used[0]) if len(used) else _DOWN
        return ("", None) if way == _DOWN else (DIRECTIONS[way], np.full(holes.shape, way, np.int8))
    text = grid_text([["#" if way < 0 else ARROWS[way] for way in row] for row in ways])
    ways[ways < 0] = _DOWN
    return text, ways


def _read_arrow(typed: str) -> int:
    if typed.lower() not in (*ARROWS, "#", "."):
        raise ValueError(f"unknown cell {typed[:20]!r}; gravity is v, ^, < or >, and # on a hole")
    return ARROWS.find(typed.lower())
