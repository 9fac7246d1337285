"""From the grids `board`, `jelly` and `gravity` to the position that a level starts from."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import ARROWS, EMPTY, HOLE, Cell, Special
from match3np._level.cell_notation import Kinds, cell_texts, read_cell, special_of
from match3np._level.contents import Part, Tile
from match3np._level.diagnostics import Errors, Refusal, shown
from match3np._level.effects.effect import DIRECTIONS
from match3np._level.flow import cells_of
from match3np._level.grids import Grid, grid_text, read_cells, read_grid
from match3np._level.keys import GRID_KEYS, LevelKeys
from match3np._level.obstacles.catalog import JELLY
from match3np._level.obstacles.kind import MAX_LAYERS, Place
from match3np._level.position import Position, Sheet, sheets_of
from match3np._level.values import choice, read_field

_DOWN = DIRECTIONS.index("down")
_GRAVITY = ("gravity",)


def is_one_word(value: object) -> bool:
    return isinstance(value, str) and value.strip().isalpha() and bool(value.strip().strip("vV"))


def read_gravity(value: str | Grid, holes: NDArray[np.bool_]) -> tuple[str, NDArray[np.int8] | None]:
    """The key in its simplest form, and each cell's direction. Where all point down, both are empty."""
    if isinstance(value, str):
        ways = np.full(holes.shape, DIRECTIONS.index(choice(value, DIRECTIONS, _GRAVITY, "direction")), np.int8)
    else:
        errors = Errors()
        ways = np.array(read_cells(value, _read_arrow, _GRAVITY, errors, "v"), np.int8)
        errors.refuse_if_any()
        if lacking := cells_of((ways < 0) & ~holes):
            raise Refusal("needs one of v ^ < >, since the board has no hole here", _GRAVITY, cell=lacking[0])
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


DEFAULT_SIDE = 6


class Start(NamedTuple):
    """What the grids say."""

    keys: dict[str, Any]  # in their simplest form
    position: Position
    dealt: NDArray[np.bool_]
    gravity: NDArray[np.int8] | None


class _Square(NamedTuple):
    """A cell of the board. Its text leaves out the jelly that the grid `jelly` can hold."""

    text: str
    planes: bytes  # color, special, and whether it is dealt
    jelly: int
    parts: tuple[Part, ...]  # without that jelly
    numbered: frozenset[Part]


def read_start(keys: Mapping[str, Any], kinds: Kinds, errors: Errors, *, colorless: bool = True) -> Start:
    """Without `colorless`, every special keeps its color.

    A grid of the wrong shape is refused. What is wrong with its cells is added to `errors`.
    """
    grids = _read_grids(keys, kinds)
    if JELLY in grids and not kinds[JELLY].is_in_grid:
        raise Refusal("holds only a plain floor, which this level's jelly is not; name it in the board", (JELLY,))
    rows, cols = shape = _shape(keys, grids)
    board = grids.get("board") or [["?"] * cols] * rows
    squares = read_cells(board, lambda text: _square(text, kinds, colorless), ("board",), errors, "?")
    jelly = (
        read_cells(grids["jelly"], _read_jelly, ("jelly",), errors, ".")
        if "jelly" in grids
        else [[0] * cols for _ in range(rows)]
    )
    planes = np.frombuffer(b"".join([square.planes for row in squares for square in row]), np.int8)
    planes = planes.reshape(-1, 3).T.reshape(3, *shape).copy()
    sheets = sheets_of(_parts(squares, jelly, kinds, errors), kinds, shape)
    _cut_large_objects(sheets, squares, errors)
    dealt = planes[2] != 0
    dealt.flags.writeable = False
    simplest, gravity = _grid_keys(squares, jelly), None
    if "gravity" in keys:
        with errors:
            simplest["gravity"], gravity = read_gravity(grids.get("gravity", keys["gravity"]), planes[0] == HOLE)
    return Start(simplest, Position._of(planes[0], planes[1], sheets, kinds.specials), dealt, gravity)


def _read_grids(keys: Mapping[str, Any], kinds: Kinds) -> dict[str, Grid]:
    grids, errors = dict[str, Grid](), Errors()
    for key in GRID_KEYS:
        if key in keys and not (key == "gravity" and is_one_word(keys[key])):
            with errors:
                shape = _shape(keys, grids) if grids or ("rows" in keys and "cols" in keys) else None
                grids[key] = read_grid(keys[key], (key,), kinds, blank="." if key == "jelly" else "", shape=shape)
    errors.refuse_if_any()
    return grids


def _shape(keys: Mapping[str, Any], grids: dict[str, Grid]) -> tuple[int, int]:
    """The size on which `rows`, `cols` and the grids all agree."""
    sides = {side: read_field(keys[side], LevelKeys, (side,)) for side in ("rows", "cols") if side in keys}
    for key, grid in grids.items():
        for side, length in (("rows", len(grid)), ("cols", len(grid[0]))):
            if sides.setdefault(side, length) != length:
                other = f"{side} = {sides[side]}" if side in keys else f"the {next(iter(grids))} has {sides[side]}"
                raise Refusal(f"has {length} {side}, but {other}", (key,))
    return sides.get("rows", DEFAULT_SIDE), sides.get("cols", DEFAULT_SIDE)


@functools.lru_cache(maxsize=4096)
def _square(text: str, kinds: Kinds, colorless: bool) -> _Square:
    cell = read_cell(text, kinds)
    tile, parts = cell.tile, cell.parts
    if tile and tile.either_stripe and not tile.name:
        raise ValueError("on the board, a striped tile is ?h or ?v")
    if tile and tile.either_stripe:
        tile = kinds.specials.tile(tile.color, tile.special, tile.is_colorless)
    if not (tile or cell.no_piece or any(kinds[part.name].place == Place.PIECE for part in parts)):
        tile = Tile()
    lowest = next((part for part in parts if kinds[part.name].takes_room), None)
    jelly = lowest.layers if lowest and kinds[lowest.name].is_in_grid else 0
    parts = tuple(part for part in parts if not (jelly and part == lowest))
    if tile is None:
        planes = HOLE if cell.no_piece == "#" else EMPTY, 0, False
    elif tile.is_colorless or (colorless and tile.special and special_of(tile, kinds).colorless):
        planes = EMPTY, tile.special, False
    else:
        planes = tile.color, tile.special, not tile.color
    return _Square(
        cell._replace(tile=tile, parts=parts).text(kinds),
        np.array(planes, np.int8).tobytes(),
        jelly,
        parts,
        cell.numbered,
    )


def _read_jelly(typed: str) -> int:
    """Layers of jelly. Holes may be marked, so that the grid looks like its board."""
    if typed in (".", "#", "0"):
        return 0
    if typed not in map(str, range(1, MAX_LAYERS + 1)):
        raise ValueError(f"unknown cell {shown(typed)}; jelly is . for none, or 1 to {MAX_LAYERS} layers")
    return int(typed)


def _parts(
    squares: list[list[_Square]], jelly: list[list[int]], kinds: Kinds, errors: Errors
) -> dict[Cell, tuple[Part, ...]]:
    """Each cell's obstacles. Jelly that the board names is entered in `jelly`."""
    cells = {}
    for row, line in enumerate(squares):
        for col, square in enumerate(line):
            if jelly[row][col] and (square.jelly or square.parts):
                present = (kinds[part.name] for part in square.parts)
                floors = [
                    kind.name for kind in present if kind.place == Place.FLOOR and (kind.takes_room or kind.paints)
                ]
                if square.jelly or JELLY in floors:
                    errors.add("the board has jelly in this cell already", ("jelly",), (row, col))
                elif len(floors) > 1:
                    errors.add(
                        f"a cell holds 2 floors at most, and this has {' and '.join(floors)}", ("jelly",), (row, col)
                    )
            if layers := jelly[row][col] or square.jelly:
                jelly[row][col], cells[row, col] = layers, (Part(JELLY, layers), *square.parts)
            elif square.parts:
                cells[row, col] = square.parts
    return cells


def _cut_large_objects(sheets: tuple[Sheet, ...], squares: list[list[_Square]], errors: Errors) -> None:
    """Rule 38. A number in any cell of an object holds for all of it."""
    large = [sheet for sheet in sheets if sheet.kind.is_large]
    for sheet in large:
        is_uneven = any(other.kind is sheet.kind and other.tier != sheet.tier for other in large)
        with errors:
            _cut(sheet, squares, "; all its cells need the same number of floors below it" if is_uneven else "")


def _cut(sheet: Sheet, squares: list[list[_Square]], hint: str) -> None:
    name, (height, width), unclaimed = sheet.kind.name, sheet.kind.size, set(cells_of(sheet.layers))
    for top, left in sheet.corners():
        cells = sheet.kind.cells_from((top, left))
        if lacking := [cell for cell in cells if cell not in unclaimed]:
            message = f"{name} has the size {height}x{width}, but the one that starts here lacks the cell {lacking[0]}"
            raise Refusal(message + hint, ("board",), cell=(top, left))
        unclaimed -= set(cells)
        typed = {part for row, col in cells for part in squares[row][col].numbered if part.name == name}
        if len(typed) > 1:
            raise Refusal(f"the cells of this {name} give it different numbers", ("board",), cell=(top, left))
        for part in typed:
            plane, number = (
                (sheet.layers, part.layers) if sheet.countdowns is None else (sheet.countdowns, part.countdown)
            )
            plane[top : top + height, left : left + width] = number


def _grid_keys(squares: list[list[_Square]], jelly: list[list[int]]) -> dict[str, Any]:
    keys: dict[str, Any] = {"rows": len(squares), "cols": len(squares[0])}
    texts = [[square.text for square in row] for row in squares]
    if any(row.count("?") < len(row) for row in texts):
        keys = {"board": grid_text(texts)}
    if any(map(any, jelly)):
        keys["jelly"] = grid_text([[str(layers or ".") for layers in row] for row in jelly])
    return keys


def position_line(position: Position) -> str:
    """A position in the cell notation, on one line. A primed tile is what it was there."""
    return " / ".join(map(" ".join, cell_texts(position, with_jelly=True))).replace("!", "")


def read_position(grids: Mapping[str, Any], kinds: Kinds) -> Position:
    """From a `board`, and perhaps a `jelly`, in which no tile is left to chance."""
    errors = Errors()
    start = read_start(grids, kinds, errors, colorless=False)
    errors.refuse_if_any()
    for cell in cells_of(start.dealt & (start.position.specials == Special.NONE)):
        raise Refusal("needs its tile's color, or . if it has no piece", ("board",), cell=cell)
    return start.position
