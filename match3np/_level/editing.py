"""A board that can be changed, cell by cell or obstacle by obstacle. Levels, studies and the editor all edit this."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from match3np._core.cells import STEPS, Cell
from match3np._level.cell_notation import Kinds, TypedCell, read_cell
from match3np._level.contents import Part, Tile
from match3np._level.diagnostics import Refusal, shown
from match3np._level.grids import Grid
from match3np._level.obstacles.catalog import JELLY, STONE
from match3np._level.obstacles.kind import SIDES, Place
from match3np._level.position import Sheet, height_of, sheets_of
from match3np._level.values import cell_on

if TYPE_CHECKING:
    from match3np._level.level import Level

Point = tuple[int, int]  # in half cells, so that a wall lies between two cells

HOLE_PART = Part("#", 1)
RANDOM_TILE = TypedCell(Tile(), ())


class Instance(NamedTuple):
    """One obstacle on the board, or a hole."""

    part: Part
    cells: tuple[Cell, ...]

    @classmethod
    def hole(cls, cell: Cell) -> "Instance":
        return cls(HOLE_PART, (cell,))

    @property
    def points(self) -> frozenset[Point]:
        down, right = STEPS[SIDES.index(self.part.side)] if self.part.side else (0, 0)
        return frozenset((2 * row + down, 2 * col + right) for row, col in self.cells)

    def with_layers(self, layers: int) -> "Instance":
        return self._replace(part=self.part._replace(layers=layers))


@dataclass(frozen=True)
class EditableBoard:
    """It need not be that of a valid level."""

    cells: Mapping[Cell, TypedCell]  # in reading order, and with their jelly
    kinds: Kinds

    @classmethod
    def of(cls, level: "Level") -> "EditableBoard":
        cells, jelly = {}, level._layout.start._grid_layers.tolist()
        for row, line in enumerate(level.board.split("\n")):
            for col, text in enumerate(line.split()):
                typed = cells[row, col] = read_cell(text, level._kinds)
                if jelly[row][col] and all(part.name != JELLY for part in typed.parts):
                    cells[row, col] = typed._replace(parts=(Part(JELLY, jelly[row][col]), *typed.parts))
        return cls(cells, level._kinds)

    @cached_property
    def shape(self) -> tuple[int, int]:
        row, col = max(self.cells, default=(-1, -1))
        return row + 1, col + 1

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        return sheets_of({cell: typed.parts for cell, typed in self.cells.items()}, self.kinds, self.shape)

    @cached_property
    def holes(self) -> frozenset[Cell]:
        return frozenset(cell for cell, typed in self.cells.items() if typed.no_piece == HOLE_PART.name)

    @cached_property
    def instances(self) -> list[Instance]:
        """The holes, and then the obstacles from the bottom up."""
        found = list(map(Instance.hole, sorted(self.holes)))
        for sheet, corner in ((each, corner) for each in self.sheets for corner in each.corners()):
            cells = tuple(cell for cell in sheet.kind.cells_from(corner) if cell in self.cells)
            # A number in any cell of a large obstacle holds for all of it.
            numbered = (
                part for cell in cells[1:] for part in self.cells[cell].numbered if part.name == sheet.kind.name
            )
            found.append(Instance(next(numbered, sheet.part_at(corner)), cells))
        return found

    @cached_property
    def contents(self) -> dict[Cell, list[Instance]]:
        """The instances in each cell."""
        found: dict[Cell, list[Instance]] = {cell: [] for cell in self.cells}
        for instance in self.instances:
            for cell in instance.cells:
                found[cell].append(instance)
        return found

    @cached_property
    def by_kind(self) -> dict[str, list[Instance]]:
        """The obstacles, by name."""
        found = defaultdict(list)
        for instance in self.instances[len(self.holes) :]:
            found[instance.part.name].append(instance)
        return dict(found)

    def grid(self) -> Grid:
        """As a level's key `board`."""
        rows, cols = self.shape
        return [[_text(self.cells[row, col], self.kinds) for col in range(cols)] for row in range(rows)]

    def is_open(self, cell: Cell) -> bool:
        return cell in self.cells and cell not in self.holes

    def has_room(self, instance: Instance, shared_with: Container[str] = ()) -> bool:
        """Whether an obstacle can be added without taking the place of anything. It goes with `shared_with`."""
        if not all(map(self.is_open, instance.cells)):
            return False
        there = (part.name for cell in instance.cells for part in self.cells[cell].parts)
        present = (self.kinds[name] for name in there if name not in shared_with)
        places = {kind.place for kind in present if not (kind.marker or kind.buried)}
        place = self.kinds[instance.part.name].place
        if place == Place.WALL:
            return not any(other.points == instance.points for other in self.instances if other.part.side)
        if place in (Place.PIECE, Place.MARK):
            is_random = all(self.cells[cell].tile in (Tile(), None) for cell in instance.cells)
            return is_random and places <= {Place.FLOOR, Place.WALL}
        return place not in places and (place == Place.FLOOR or Place.PIECE not in places)

    def resized(self, rows: int, cols: int) -> "EditableBoard":
        """The top left corner stays, and new cells get a random tile."""
        cells = itertools.product(range(rows), range(cols))
        return replace(self, cells={cell: self.cells.get(cell, RANDOM_TILE) for cell in cells})

    def with_piece(self, cell: Cell, tile: Tile | None, no_piece: str = "") -> "EditableBoard":
        """With a tile, or with "." or "#", in a cell whose obstacles allow that."""
        return replace(self, cells={**self.cells, cell: self.cells[cell]._replace(tile=tile, no_piece=no_piece)})

    def changed(self, changes: Mapping[Instance, Instance | None], added: Iterable[Instance] = ()) -> "EditableBoard":
        """With some instances changed or, for None, taken away. Where a piece or a hole goes, a random tile comes."""
        cells = dict(self.cells)
        for old, new in (*changes.items(), *((None, instance) for instance in added)):
            for cell in old.cells if old else new.cells if new else ():
                cells[cell] = self._swapped(cells[cell], old.part if old else None, new.part if new else None)
        return replace(self, cells=cells)

    def _swapped(self, typed: TypedCell, old: Part | None, new: Part | None) -> TypedCell:
        if HOLE_PART in (old, new):
            return TypedCell(None, (), no_piece=HOLE_PART.name) if new else RANDOM_TILE
        parts = [new if old and (part.name, part.side) == (old.name, old.side) else part for part in typed.parts]
        kept = [part for part in (parts if old else [*parts, new]) if part]
        kept.sort(key=lambda part: height_of(self.kinds[part.name], 0))
        if any(part and self.kinds[part.name].place == Place.PIECE for part in (old, new)):
            typed = typed._replace(tile=None if new else Tile(), no_piece="")
        return typed._replace(parts=tuple(kept), numbered=typed.numbered & set(kept))

    def with_texts(self, texts: object) -> "EditableBoard":
        """A cell keeps its jelly, unless it becomes a hole or a stone, or its text names jelly."""
        if not isinstance(texts, Mapping):
            raise TypeError(f'cells must be a mapping such as {{(7, 3): "?"}}, not {shown(texts)}')
        cells = dict(self.cells)
        for given, text in texts.items():
            cell = cell_on(self.shape, given, ("board",))
            try:
                typed = read_cell(str(text), self.kinds)
            except ValueError as error:
                raise Refusal(str(error), ("board",), cell=cell) from None
            jelly = [part for part in cells[cell].parts if self.kinds[part.name].is_in_grid]
            loses_jelly = typed.no_piece == HOLE_PART.name or {JELLY, STONE} & {part.name for part in typed.parts}
            cells[cell] = typed if loses_jelly else typed._replace(parts=(*jelly, *typed.parts))
        return replace(self, cells=cells)


_text = functools.lru_cache(maxsize=1024)(TypedCell.text)
