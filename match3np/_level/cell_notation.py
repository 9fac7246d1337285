"""One cell as a level file has it, written and read: `?+grass:2`, `3+fuse:9`, `X2`, `?L`.

A fault is a ValueError, since only the caller knows where the text stands.
"""

import difflib
import functools
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, EMPTY, HOLE, Cell, Special
from match3np._level.diagnostics import shown
from match3np._level.keys import MAX_CELL_TEXT
from match3np._level.obstacles.catalog import SHORTHANDS
from match3np._level.obstacles.kind import (
    MAX_COUNTDOWN,
    MAX_LARGE_LAYERS,
    MAX_LAYERS,
    SIDES,
    Filling,
    Obstacle,
    Part,
    Place,
    Tile,
)
from match3np._level.position import Position, height_of
from match3np._level.values import plain_name

# No level starts with a primed tile, so files have no token for one; these appear only in the middle of a move.
SPECIAL_TOKENS: dict[int, str] = {
    Special.NONE: "",
    Special.STRIPED_ROW: "h",
    Special.STRIPED_COLUMN: "v",
    Special.WRAPPED: "w",
    Special.FISH: "f",
    Special.COLOR_BOMB: "*",
    Special.PRIMED: "w!",
    Special.PRIMED_WIDE: "w!!",
}
_LOCKED = "L"  # it ends the token of a piece


def tile_text(tile: Tile) -> str:
    if tile.either_stripe:
        return "striped"
    has_color = not tile.is_colorless and tile.special != Special.COLOR_BOMB
    return (str(tile.color or "?") if has_color else "") + SPECIAL_TOKENS[tile.special]


def _part_text(part: Part, kind: Obstacle, with_number: bool) -> str:
    """By its token, where that says the same."""
    number, usual = (part.countdown, kind.countdown) if kind.countdown else (part.layers, kind.layers)
    is_numbered, token = with_number or number != usual, kind.shorthand.token
    place = Place.COVER if token == _LOCKED else Place.PIECE
    is_plain = kind.place == place and not (kind.countdown or kind.is_large)
    if token and is_plain and (is_numbered or usual == 1 if "{layers}" in token else not is_numbered):
        return token.format(layers=number)
    return kind.name + (f".{part.side}" if part.side else "") + (f":{number}" if is_numbered else "")


def cell_text(
    tile: Tile | None,
    parts: Iterable[Part],
    kinds: Mapping[str, Obstacle],
    *,
    no_piece: str = ".",
    numbered: Container[Part] = (),
) -> str:
    """The piece, and then the other `parts`, bottom first. Those that are `numbered` show even a usual number."""
    piece, others = tile_text(tile) if tile else no_piece, list[str]()
    takes_lock = tile is not None and not tile.either_stripe
    for part in parts:
        kind = kinds[part.name]
        text = _part_text(part, kind, part in numbered)
        if kind.place == Place.PIECE:
            piece, takes_lock = text, text == kind.shorthand.token and kind.falls
        elif text == _LOCKED and takes_lock:
            piece += text
        else:
            others.append(kind.name if text == _LOCKED else text)
            takes_lock &= kind.place != Place.COVER
    return "+".join([piece, *others] if piece else others)


def tile_texts(position: Position, dealt: NDArray[np.bool_] | None = None) -> list[list[str]]:
    """The token of each cell's tile, or "" where there is none. `dealt` marks the cells that await a color."""
    return [[tile_text(tile) if tile else "" for tile in row] for row in _tiles(position, dealt)]


def cell_texts(
    position: Position, dealt: NDArray[np.bool_] | None = None, *, with_jelly: bool = False
) -> list[list[str]]:
    """Each cell's text, with every countdown and all layers past one. Jelly is usually left to a grid of its own."""
    kinds, parts = {sheet.kind.name: sheet.kind for sheet in position._sheets}, position._parts()

    def text(cell: Cell, tile: Tile | None) -> str:
        shown = [part for part in parts.get(cell, ()) if with_jelly or not kinds[part.name].is_in_grid]
        numbered = [part for part in shown if part.countdown or part.layers > 1]
        return cell_text(tile, shown, kinds, no_piece="#" if position.board[cell] == HOLE else ".", numbered=numbered)

    return [
        [text((row, col), tile) for col, tile in enumerate(tiles)] for row, tiles in enumerate(_tiles(position, dealt))
    ]


def _tiles(position: Position, dealt: NDArray[np.bool_] | None) -> list[list[Tile | None]]:
    awaiting = np.zeros(position.board.shape, bool) if dealt is None else dealt
    rows = zip(position.board.tolist(), position.specials.tolist(), awaiting.tolist(), strict=True)
    return [list(map(_tile, *row)) for row in rows]


@cache
def _tile(color: int, special: int, awaits: bool) -> Tile | None:
    return Tile(color, Special(special), not (color or awaits)) if color > 0 or special or awaits else None


class Kinds(dict[str, Obstacle]):
    """Every kind that a level can name. It is never changed once made, so what is read with it can be cached."""

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)


SPECIAL_NAME_OF = {
    Special.STRIPED_ROW: "striped",
    Special.STRIPED_COLUMN: "striped",
    Special.WRAPPED: "wrapped",
    Special.COLOR_BOMB: "color_bomb",
    Special.FISH: "fish",
}
NAMED_TILES = {
    "striped": Tile(special=Special.STRIPED_ROW, either_stripe=True),
    "wrapped": Tile(special=Special.WRAPPED),
    "color_bomb": Tile(special=Special.COLOR_BOMB, is_colorless=True),
    "fish": Tile(special=Special.FISH),
} | {name: Tile(color) for color, name in enumerate(COLOR_NAMES, 1)}
TOKEN = re.compile(r"([1-8?][hvwf]?|[hvwf*@ISC]|X[1-7])L?|[.#]", re.IGNORECASE | re.ASCII)

_SPECIALS = {token: Special(special) for special, token in SPECIAL_TOKENS.items()}
_NAME_OF_TOKEN = {shorthand.token[0]: name for name, shorthand in SHORTHANDS.items() if shorthand.token}
ROOM = {Place.FLOOR: 2, Place.PIECE: 1, Place.MARK: 1, Place.COVER: 2, Place.WALL: len(SIDES)}
_ARRAY_CODES = {str(EMPTY): ".", str(HOLE): "#"}
_NAMED_PART = re.compile(r"([^.:]+)(?:\.([^.:]*))?(?::([^.:]*))?(?:\.([^.:]*))?")
_HINTS = (
    (r"[.#]L", "only a piece can be locked with L; write .+lock"),
    (r"X\d*L?", "a crate is X1 to X7"),
    (r"\d+", "colors go from 1 to 8"),
    (r"[1-8?]L[hvwf]", "L comes last"),
    (r"[1-8?]\*L?", "a color bomb is * alone"),
    (r"[1-8?].{1,2}", "after a tile comes h or v (striped), w (wrapped) or f (fish), and then L (locked)"),
    (r"[1-8?]\w+", "join the parts of a cell with +"),
    (r".*", "a cell is one of ? 1-8 . # * X1-X7 S C @ I h v w f, or an obstacle's name"),
)


class TypedCell(NamedTuple):
    """A cell as it was typed."""

    tile: Tile | None
    parts: tuple[Part, ...]  # bottom first
    numbered: frozenset[Part] = frozenset()  # these keep their number when their kind's changes
    no_piece: str = ""  # "." or "#", if that was typed

    def text(self, kinds: Kinds) -> str:
        return cell_text(self.tile, self.parts, kinds, no_piece=self.no_piece, numbered=self.numbered)


@functools.lru_cache(maxsize=4096)
def read_cell(typed: str, kinds: Kinds) -> TypedCell:
    """The parts that `+` joins, in either letter case."""
    if len(typed) > MAX_CELL_TEXT:
        raise ValueError(f"a cell has {len(typed):,} characters, and the limit is {MAX_CELL_TEXT}")
    pieces: list[Tile | str] = []
    parts: list[Part] = []
    numbered = set()
    for word in (word for part in typed.split("+") for word in _spelled_out(part.strip())):
        if word in (".", "#"):
            pieces.append(word)
        elif tile := _read_tile(word) if TOKEN.fullmatch(word) else NAMED_TILES.get(plain_name(word)):
            pieces.append(tile)
        else:
            parts.append(part := _read_part(word, kinds, typed))
            # A token needs no number to say that it has the one layer of its kind.
            if ":" in word and not (
                part.name in SHORTHANDS and part == kinds[part.name].as_part() == Part(part.name, 1)
            ):
                numbered.add(part)
    _require_room(typed, pieces, parts, kinds)
    parts.sort(key=lambda part: height_of(kinds[part.name], SIDES.index(part.side) if part.side else 0))
    piece = pieces[0] if pieces else ""
    tile, no_piece = (None, piece) if isinstance(piece, str) else (piece, "")
    return TypedCell(tile, tuple(parts), frozenset(numbered), no_piece)


def _spelled_out(word: str) -> list[str]:
    """The word, with the tokens of obstacles as their names: "X2L" is "crate:2" and "lock"."""
    if not TOKEN.fullmatch(word := _ARRAY_CODES.get(word, word)):
        return [word]
    body = word.upper().removesuffix("L")
    piece = _NAME_OF_TOKEN[body[0]] + (body[1:] and f":{body[1:]}") if body[0] in _NAME_OF_TOKEN else body
    return [piece, _NAME_OF_TOKEN["L"]] if len(body) < len(word) else [piece]


def _read_tile(token: str) -> Tile:
    color, special = int(token[0]) if token[0].isdigit() else 0, _SPECIALS.get(token[-1].lower(), Special.NONE)
    return Tile(color, special, is_colorless=not color and token[0] != "?")


def _read_part(word: str, kinds: Kinds, cell: str) -> Part:
    found = _NAMED_PART.fullmatch(word)
    if not found or (kind := kinds.get(plain_name(found[1]))) is None:
        if not word and "+" in cell:
            raise ValueError(f"{shown(cell)} lacks a part beside its +; write a cell without spaces")
        raise ValueError(_unknown(found[1] if found else word, kinds))
    side = plain_name(found[2] or found[4] or "")
    if kind.place == Place.WALL and (side not in SIDES or (found[2] and found[4])):
        raise ValueError(f"{kind.name} is a wall, and needs one side: .top, .bottom, .left or .right")
    if side and kind.place != Place.WALL:
        raise ValueError(f"{kind.name} is a {kind.place}, and only a wall has a side")
    if found[3] is None:
        return kind.as_part()._replace(side=side)
    what, most = ("a countdown", MAX_COUNTDOWN) if kind.countdown else ("layers", most_layers(kind))
    if not found[3].isdecimal() or not 1 <= (number := int(found[3])) <= most:
        raise ValueError(f"{kind.name} can have {what} from 1 to {most}, not {shown(found[3])}")
    return Part(kind.name, kind.layers, number, side) if kind.countdown else Part(kind.name, number, side=side)


def most_layers(kind: Obstacle) -> int:
    return 1 if kind.paints else MAX_LARGE_LAYERS if kind.is_large else MAX_LAYERS


def _unknown(word: str, kinds: Kinds) -> str:
    if len(word) > 1 and word[0].isalpha() and not re.fullmatch(r"X\d*L?", word.upper()):
        return unknown_kind(word, kinds)
    hint = next(hint for pattern, hint in _HINTS if re.fullmatch(pattern, word, re.DOTALL | re.IGNORECASE))
    return f"unknown cell {shown(word)}; {hint}"


def unknown_kind(typed: str, kinds: Kinds) -> str:
    """The message for a name that neither the level nor the catalog has."""
    near = difflib.get_close_matches(plain_name(typed[:60]), [*kinds, *NAMED_TILES], cutoff=0.7)
    if near:
        return f"unknown obstacle {shown(typed)}; did you mean {' or '.join(map(repr, near))}?"
    return f"unknown obstacle {shown(typed)}; declare it under [obstacles], or use one of {', '.join(kinds)}"


def _require_room(typed: str, pieces: list[Tile | str], parts: list[Part], kinds: Kinds) -> None:
    """Rule 34."""
    places = Counter(kinds[part.name].place for part in parts)
    has_tile = not places[Place.PIECE] and "." not in pieces
    places[Place.PIECE] += len(pieces)
    if "#" in pieces and places.total() > 1:
        raise ValueError(f"{shown(typed)}: a hole holds nothing")
    for place, count in places.items():
        if count > ROOM[place]:
            raise ValueError(f"{shown(typed)} has {count} {place}s, and a cell holds {ROOM[place]} at most")
    for what, count in Counter(f"a wall on its {part.side}" if part.side else part.name for part in parts).items():
        if count > 1:
            raise ValueError(f"{shown(typed)} has {what} twice")
    if places[Place.MARK] and not has_tile:
        raise ValueError(f"{shown(typed)} has a mark, which only a tile can carry")


def read_filling(typed: str, kinds: Kinds) -> Filling:
    """A cell that is put on the board during a game (rule 42)."""
    cell = read_cell(typed, kinds)
    if cell.no_piece:
        raise ValueError(f"{shown(typed)} cannot be put on the board, since it is empty or a hole")
    for kind in (kinds[part.name] for part in cell.parts):
        if kind.place == Place.WALL or kind.paints or kind.is_large:
            what = "paint" if kind.paints else "a wall" if kind.place == Place.WALL else "large"
            raise ValueError(f"{kind.name} is {what}, so only the board can place it")
    if sum(kinds[part.name].place == Place.FLOOR for part in cell.parts) > 1:
        raise ValueError(f"{shown(typed)} has two floors, and a cell that is put on the board has one at most")
    return Filling(cell.tile, cell.parts)
