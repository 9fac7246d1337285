"""What a user forbids a study to change."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np

from match3np._core.arguments import nearest
from match3np._core.cells import Cell
from match3np._level.diagnostics import shown
from match3np._level.level import Level
from match3np._level.values import plain_name

_TOPICS = ("board", "holes", "colors", "drops", "goals", "moves")


class Pins(NamedTuple):
    cells: frozenset[Cell] = frozenset()
    topics: frozenset[str] = frozenset()

    def allow(self, topic: str, cells: Sequence[Cell] = ()) -> bool:
        """Whether a change of this kind or key may be made, in these cells."""
        return not ((cells and "board" in self.topics) or topic in self.topics or self.cells.intersection(cells))


NO_PINS = Pins()


def as_pins(pin: object, levels: Sequence[Level]) -> Pins:
    """From cells and names, one of those, or a mask of the board. Each must be of one of the levels."""
    rows, cols = max(level.rows for level in levels), max(level.cols for level in levels)
    if isinstance(pin, np.ndarray) and pin.dtype == bool:
        if pin.shape != (rows, cols):
            raise ValueError(f"pin is a mask of shape {pin.shape}, but the board has shape {(rows, cols)}")
        pin = np.argwhere(pin).tolist()
    pins = [] if pin is None else [pin] if isinstance(pin, str) or _is_cell(pin) else pin
    if not isinstance(pins, Iterable):
        raise TypeError(f"pin is {shown(pin)}, but must be a list of cells and names, such as [(3, 4), 'colors']")
    names = {topic: topic for topic in _TOPICS}
    kinds = (kind for level in levels for kind in level._kinds.values())
    names |= {name: kind.name for kind in kinds for name in (kind.goal_name, kind.name)}
    cells, topics = set(), set()
    for each in pins:
        if isinstance(each, str):
            if plain_name(each) not in names:
                raise ValueError(f"there is nothing called {shown(each)} to pin{nearest(each, names)}")
            topics.add(names[plain_name(each)])
        elif _is_cell(each) and 0 <= each[0] < rows and 0 <= each[1] < cols:
            cells.add((int(each[0]), int(each[1])))
        else:
            size = f"rows 0 to {rows - 1} and columns 0 to {cols - 1}"
            raise ValueError(f"the pin {shown(each)} is neither a name nor a cell of the board, which has {size}")
    return Pins(frozenset(cells), frozenset(topics))


def _is_cell(value: object) -> bool:
    return (
        isinstance(value, tuple | list | np.ndarray) and len(value) == 2 and all(isinstance(n, Integral) for n in value)
    )
