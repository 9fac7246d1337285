"""Everything on a board at one moment."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """What every cell holds, as read-only planes of shape (rows, cols)."""

    board: NDArray[np.int8]
    """Colors from 1. A hole is -1; 0 is an empty cell or a piece without a color."""
    specials: NDArray[np.int8]
    """`Special` codes."""
    blockers: NDArray[np.int8]
    """`Blocker` codes."""
    crate_layers: NDArray[np.int8]
    locks: NDArray[np.bool_]
    jelly: NDArray[np.int8]
    """Layers of jelly under each cell."""

    def __post_init__(self) -> None:
        for plane in self._planes():
            plane.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and all(map(np.array_equal, self._planes(), other._planes()))

    def __repr__(self) -> str:
        from match3np._basics.text import position_text  # which imports this module

        return position_text(self)

    def _repr_svg_(self) -> str:
        from match3np._basics.svg import position_svg

        return position_svg(self)

    def _planes(self) -> list[NDArray[np.generic]]:
        return [getattr(self, field.name) for field in fields(self)]
