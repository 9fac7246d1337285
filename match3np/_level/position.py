"""Everything on a board at one moment."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import Cell
from match3np._core.showing import Pictured
from match3np._level.contents import Part
from match3np._level.obstacles.kind import SIDES, Obstacle, Place
from match3np._level.specials.special import Specials

_PLACES = tuple(Place)


class Sheet(NamedTuple):
    """Where one kind lies at one height. All cells of a large object hold its layers."""

    kind: Obstacle
    tier: int  # 1 for the upper of two floors or covers; for a wall, its place in SIDES
    layers: NDArray[np.int8]
    countdowns: NDArray[np.int8] | None = None
    taken: NDArray[np.int8] | None = None  # a bit for each of its `colors` that a game has taken

    def part_at(self, cell: Cell) -> Part:
        countdown = 0 if self.countdowns is None else int(self.countdowns[cell])
        side = SIDES[self.tier] if self.kind.place == Place.WALL else ""
        return Part(self.kind.name, int(self.layers[cell]), countdown, side)

    def corners(self) -> Iterator[Cell]:
        """The top left cell of each object, in reading order."""
        unclaimed, (height, width) = self.layers > 0, self.kind.size
        for row, col in np.argwhere(unclaimed).tolist():
            if unclaimed[row, col]:
                unclaimed[row : row + height, col : col + width] = False
                yield row, col


def height_of(kind: Obstacle, tier: int) -> tuple[int, int]:
    """Sorts sheets from the bottom up."""
    return _PLACES.index(kind.place), tier if kind.takes_room else -1 - kind.buried


def tiers_of(parts: Iterable[Part], kinds: Mapping[str, Obstacle]) -> Iterator[tuple[Part, int]]:
    """The sheet of its kind on which each of a cell's parts lies."""
    taken: list[Place] = []
    for part in parts:
        kind = kinds[part.name]
        yield part, SIDES.index(part.side) if part.side else taken.count(kind.place) * kind.takes_room
        taken += [kind.place] * kind.takes_room


def sheets_of(
    cells: Mapping[Cell, tuple[Part, ...]], kinds: Mapping[str, Obstacle], shape: tuple[int, ...]
) -> tuple[Sheet, ...]:
    """From each cell's parts, bottom first."""
    sheets: dict[tuple[str, int], Sheet] = {}
    alike: dict[tuple[Part, ...], list[Cell]] = defaultdict(list)
    for cell, parts in cells.items():
        alike[parts].append(cell)
    for parts, places in alike.items():
        for part, tier in tiers_of(parts, kinds):
            if (sheet := sheets.get((part.name, tier))) is None:
                kind = kinds[part.name]
                countdowns = np.zeros(shape, np.int8) if kind.countdown else None
                sheet = sheets[part.name, tier] = Sheet(kind, tier, np.zeros(shape, np.int8), countdowns)
            for cell in places:
                sheet.layers[cell] = part.layers
                if sheet.countdowns is not None:
                    sheet.countdowns[cell] = part.countdown
    return tuple(sorted(sheets.values(), key=lambda sheet: (height_of(sheet.kind, sheet.tier), sheet.kind.name)))


@dataclass(frozen=True, eq=False, repr=False)
class Position(Pictured):
    """What every cell holds, as read-only planes of shape (rows, cols)."""

    board: NDArray[np.int8]
    """Colors from 1. A hole is -1; 0 is an empty cell or a piece without a color."""
    specials: NDArray[np.int8]
    """`Special` codes, and higher ones for the specials that a level declares."""
    # Every obstacle, from the bottom up. A sheet may be blank.
    _sheets: tuple[Sheet, ...] = field(default=(), init=False)
    _specials: Specials | None = field(default=None, init=False)  # what the codes stand for

    def __post_init__(self) -> None:
        self.board.flags.writeable = self.specials.flags.writeable = False

    @classmethod
    def _of(
        cls, board: NDArray[np.int8], codes: NDArray[np.int8], sheets: tuple[Sheet, ...], specials: Specials | None
    ) -> Self:
        position = cls(board, codes)
        vars(position).update(_sheets=sheets, _specials=specials)
        return position

    @property
    def obstacles(self) -> dict[str, NDArray[np.int8]]:
        """The layers of each kind of obstacle in each cell, by name. A cell's walls of one kind add up."""
        planes: dict[str, Any] = {}
        for sheet in self._sheets:
            planes[sheet.kind.name] = planes.get(sheet.kind.name, 0) + sheet.layers
        return planes

    @property
    def countdowns(self) -> NDArray[np.int8]:
        """The moves until each cell's first countdown ends, or 0 where it has none."""
        soonest = np.zeros_like(self.board)
        for left in (sheet.countdowns for sheet in self._sheets if sheet.countdowns is not None):
            soonest = np.where((soonest == 0) | ((left > 0) & (left < soonest)), left, soonest)
        return soonest

    @property
    def _has_piece(self) -> NDArray[np.bool_]:
        return (self.board > 0) | (self.specials > 0) | (self._layers(lambda kind: kind.place == Place.PIECE) > 0)

    @property
    def _grid_layers(self) -> NDArray[np.int8]:
        """Those of the kind that is written in a grid of its own."""
        return self._layers(lambda kind: kind.is_in_grid)

    def _layers_of(self, name: str) -> NDArray[np.int8]:
        return self._layers(lambda kind: kind.name == name)

    def _layers(self, is_wanted: Callable[[Obstacle], bool]) -> NDArray[np.int8]:
        return sum((sheet.layers for sheet in self._sheets if is_wanted(sheet.kind)), np.zeros_like(self.board))

    def _parts(self) -> dict[Cell, list[Part]]:
        """The obstacles of each cell that has any, bottom first."""
        cells: dict[Cell, list[Part]] = {}
        for sheet in self._sheets:
            for row, col in np.argwhere(sheet.layers).tolist():
                cells.setdefault((row, col), []).append(sheet.part_at((row, col)))
        return cells

    def __repr__(self) -> str:
        return str(self)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position)
            and np.array_equal(self.board, other.board)
            and np.array_equal(self.specials, other.specials)
            and self._parts() == other._parts()
        )
