"""A level in the making, which need not be valid, and what a stroke of a brush does to it.

A brush is the name of an obstacle, the token of a tile, `#`, `.`, or ERASER. It changes only its own place in a cell.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import ARROWS, HOLE, Cell
from match3np._io.rewriting import Holder
from match3np._level.building import Home
from match3np._level.cell_notation import ROOM, TypedCell, read_cell
from match3np._level.checks.warnings import lesser_problems, loading_warnings
from match3np._level.contents import Part, Tile
from match3np._level.diagnostics import Diagnostic, Refusal
from match3np._level.editing import HOLE_PART, RANDOM_TILE, EditableBoard, Instance
from match3np._level.game_file import GameFile
from match3np._level.grids import grid_text
from match3np._level.keys import CELL_KEYS, DECLARING_KEYS
from match3np._level.level import Level, level_from_keys
from match3np._level.obstacles.kind import MAX_COUNTDOWN, SIDES, Obstacle, Place
from match3np._level.position import Position

_FIELD_KEYS = ("moves", "colors", "goals")


@dataclass(frozen=True)
class Painting:
    keys: Mapping[str, Any]  # all of a level's but those that the board stands for
    board: EditableBoard
    game: GameFile | None = None

    @classmethod
    def of(cls, level: Level) -> "Painting":
        keys = {key: value for key, value in level.to_dict().items() if key not in CELL_KEYS}
        return cls(keys, EditableBoard.of(level), level._game)

    def with_keys(self, **keys: Any) -> "Painting":
        return replace(self, keys={**self.keys, **keys})

    def as_held(self, in_file: Level, holder: Holder) -> "Painting":
        """With what its file derives, such as a kit's drops from the moves, as far as the file can hold the level."""
        try:
            held = (level := self.verdict[0]) and holder(level)
            held = held or holder(in_file._changed({key: self.keys.get(key) for key in _FIELD_KEYS}))
        except Refusal:
            return self
        if held is None:
            return self
        own = {key: self.keys[key] for key in ("name", "gravity", "rules", *DECLARING_KEYS) if key in self.keys}
        return replace(self, keys={**Painting.of(held).keys, **own})

    def resized(self, rows: int, cols: int) -> "Painting":
        """New cells get the gravity of the nearest old one."""
        draft = replace(self, board=self.board.resized(rows, cols))
        if (arrows := self._arrows()) is None:
            return draft
        grown = np.pad(arrows, ((0, rows), (0, cols)), "edge")
        return draft.with_keys(gravity=grid_text(grown[:rows, :cols].tolist()))

    def _arrows(self) -> NDArray[np.str_] | None:
        """The grid of gravity, if there is one. A hole that was filled gets the most common arrow."""
        if " " not in (gravity := self.keys.get("gravity", "")):
            return None
        arrows = np.array([row.split() for row in gravity.splitlines()])
        for cell in (cell for cell, arrow in np.ndenumerate(arrows) if arrow == "#" and cell in self.board.cells):
            arrows[cell] = "#" if cell in self.board.holes else max(ARROWS, key=gravity.count)
        return arrows

    @cached_property
    def verdict(self) -> tuple[Level | None, list[Diagnostic]]:
        """The level, unless one of the diagnostics is an error."""
        keys = {"board": grid_text(self.board.grid())}
        if (arrows := self._arrows()) is not None:
            keys["gravity"] = grid_text(arrows.tolist())
        try:
            level = level_from_keys({**self.keys, **keys, "use": ""}, Home(game=self.game))
        except Refusal as refusal:
            return None, refusal.diagnostics
        found = loading_warnings(level._layout) + lesser_problems(level._layout, level.to_dict())
        errors_first = sorted(found, key=lambda diagnostic: diagnostic.severity)
        return None if any(diagnostic.severity == "error" for diagnostic in found) else level, errors_first

    def picture(self) -> tuple[Position, NDArray[np.bool_]]:
        """What is on the board, and the cells that await a color."""
        if level := self.verdict[0]:
            return level._layout.start, level._layout.dealt
        board, specials, dealt = np.zeros((3, *self.board.shape), np.int8)
        for cell, (tile, _, _, no_piece) in self.board.cells.items():
            if tile:
                board[cell], specials[cell], dealt[cell] = (
                    tile.color,
                    tile.special,
                    not (tile.color or tile.is_colorless),
                )
            elif no_piece == "#":
                board[cell] = HOLE
        return Position._of(board, specials, self.board.sheets, self.board.kinds.specials), dealt != 0


ERASER = "-"
_OPPOSITE = dict(zip(SIDES, SIDES[2:] + SIDES[:2], strict=True))


class Dab(NamedTuple):
    """A cell that the brush touched, and the side of it that was nearest."""

    row: int
    col: int
    side: str


class Stroke(NamedTuple):
    brush: str
    dabs: Iterable[Dab]
    number: int | None = None  # the layers or the countdown, if not the kind's own
    mirrors_cols: bool = False
    mirrors_rows: bool = False


def most_number(kind: Obstacle) -> int:
    return MAX_COUNTDOWN if kind.countdown else kind.most_layers


def painted(draft: Painting, stroke: Stroke) -> Painting:
    """The stroke touches each cell once, so that an eraser takes one obstacle and large objects do not overlap."""
    board, kind = draft.board, draft.board.kinds.get(stroke.brush)
    is_wall, touched = kind is not None and kind.place == Place.WALL, set[tuple[Cell, str]]()
    for row, col, side in _mirrored(stroke, board.shape, kind.size if kind else (1, 1)):
        cells = kind.cells_from((row, col)) if kind else ((row, col),)
        spots = {(cell, side * is_wall) for cell in cells}
        if spots & touched or any(cell not in board.cells for cell in cells):
            continue
        touched |= spots
        if kind:
            board = _put(board, Instance(_part(kind, stroke.number, side * is_wall), cells))
        elif stroke.brush == ERASER:
            board = _erased(board, (row, col), side)
        else:
            board = _filled(board, (row, col), read_cell(stroke.brush, board.kinds))
    return replace(draft, board=board)


def _mirrored(stroke: Stroke, shape: tuple[int, int], size: tuple[int, int]) -> Iterator[Dab]:
    """The top left cells of the obstacles to put."""
    last_row, last_col = shape[0] - size[0], shape[1] - size[1]
    for row, col, side in stroke.dabs:
        dabs = [Dab(min(row, last_row), min(col, last_col), side)]
        if stroke.mirrors_cols:
            dabs += [Dab(r, last_col - c, _OPPOSITE[s] if s in ("left", "right") else s) for r, c, s in dabs]
        if stroke.mirrors_rows:
            dabs += [Dab(last_row - r, c, _OPPOSITE[s] if s in ("top", "bottom") else s) for r, c, s in dabs]
        yield from dabs


def _part(kind: Obstacle, number: int | None, side: str) -> Part:
    part = kind.as_part()._replace(side=side)
    if number is None:
        return part
    number = max(1, min(number, most_number(kind)))
    return part._replace(countdown=number) if kind.countdown else part._replace(layers=number)


def _at(board: EditableBoard, cell: Cell, *places: Place) -> list[Instance]:
    return [
        each for each in board.contents[cell] if each.part != HOLE_PART and board.kinds[each.part.name].place in places
    ]


def _without(board: EditableBoard, instances: list[Instance]) -> EditableBoard:
    return board.changed(dict.fromkeys(instances)) if instances else board


def _filled(board: EditableBoard, cell: Cell, piece: TypedCell) -> EditableBoard:
    """With a tile, nothing or a hole in the place of the cell's piece."""
    gone = Place if piece.no_piece == "#" else (Place.PIECE,) if piece.tile else (Place.PIECE, Place.MARK)
    return _without(board, _at(board, cell, *gone)).with_piece(cell, piece.tile, piece.no_piece)


def _put(board: EditableBoard, new: Instance) -> EditableBoard:
    """What leaves no room for it goes."""
    name, side, place = new.part.name, new.part.side, board.kinds[new.part.name].place
    for cell in new.cells:
        if place == Place.PIECE or cell in board.holes or (place == Place.MARK and not board.cells[cell].tile):
            board = _filled(board, cell, TypedCell(None, ()) if place == Place.PIECE else RANDOM_TILE)
        there = _at(board, cell, place)
        alike = [each for each in there if (each.part.side == side if side else each.part.name == name)]
        board = _without(board, alike + [each for each in there if each not in alike][ROOM[place] - 1 :])
    return board.changed({}, [new])


def _erased(board: EditableBoard, cell: Cell, side: str) -> EditableBoard:
    """Without the topmost obstacle, where a random tile counts as nothing. Of walls, the nearest goes first."""
    walls = sorted(_at(board, cell, Place.WALL), key=lambda wall: wall.part.side == side)
    if above := walls or _at(board, cell, Place.MARK, Place.COVER):
        return _without(board, above[-1:])
    if board.cells[cell].tile != Tile():
        return _filled(board, cell, RANDOM_TILE)
    return _without(board, _at(board, cell, Place.FLOOR)[-1:])
