"""One cell as a level file has it, written and read: `?+grass:2`, `3+fuse:9`, `X2`, `?L`.

A fault is a ValueError, since only the caller knows where the text stands.
"""

import difflib
import functools
import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, EMPTY, HOLE, Cell, Special
from match3np._level.contents import Filling, Part, Tile
from match3np._level.diagnostics import shown
from match3np._level.keys import MAX_CELL_TEXT
from match3np._level.obstacles.catalog import SHORTHANDS
from match3np._level.obstacles.kind import MAX_COUNTDOWN, SIDES, Obstacle, Place
from match3np._level.position import Position, height_of
from match3np._level.specials.special import STRIPES, SpecialKind, Specials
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
    if tile.name:
        return f"{tile.color}+{tile.name}" if tile.color else tile.name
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
    takes_lock = tile is not None and not (tile.either_stripe or tile.name)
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
        [text((row, col), tile) for col, tile in enumerate(tiles)]
        for row, tiles in enumerate(tiles_of(position, dealt))
    ]


def tiles_of(position: Position, dealt: NDArray[np.bool_] | None = None) -> list[list[Tile | None]]:
    """Each cell's tile. `dealt` marks the cells that await a color."""
    awaiting = np.zeros(position.board.shape, bool) if dealt is None else dealt
    rows = zip(position.board.tolist(), position.specials.tolist(), awaiting.tolist(), strict=True)
    return [[_tile(*cell, position._specials) for cell in zip(*row, strict=True)] for row in rows]


@functools.lru_cache(maxsize=4096)
def _tile(color: int, code: int, awaits: bool, specials: Specials | None) -> Tile | None:
    if not (color > 0 or code or awaits):
        return None
    return specials.tile(color, code, not (color or awaits)) if specials else Tile(color, code, not (color or awaits))


class Kinds(dict[str, Obstacle]):
    """Every kind that a level can name. It is never changed once made, so what is read with it can be cached."""

    def __init__(self, obstacles: Mapping[str, Obstacle], specials: Specials) -> None:
        super().__init__(obstacles)
        self.specials = specials

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)


TOKEN = re.compile(r"([1-8?][hvwf]?|[hvwf*@ISC]|X[1-7])L?|[.#]", re.IGNORECASE | re.ASCII)

_TILE_TOKEN = re.compile(r"[1-8?][hvwf]?|[hvwf*]", re.IGNORECASE | re.ASCII)
_SPECIALS = {token: special for special, token in SPECIAL_TOKENS.items()}
_NAME_OF_TOKEN = {shorthand.token[0]: name for name, shorthand in SHORTHANDS.items() if shorthand.token}
ROOM = {Place.FLOOR: 2, Place.PIECE: 1, Place.MARK: 2, Place.COVER: 2, Place.WALL: len(SIDES)}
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
        elif tile := tile_named(word, kinds):
            pieces.append(tile)
        else:
            parts.append(part := _read_part(word, kinds, typed))
            # A token needs no number to say that it has the one layer of its kind.
            if ":" in word and not (
                part.name in SHORTHANDS and part == kinds[part.name].as_part() == Part(part.name, 1)
            ):
                numbered.add(part)
    pieces = _with_color(pieces)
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


def tile_named(word: str, kinds: Kinds) -> Tile | None:
    """By its token, its color or the name of its special."""
    if _TILE_TOKEN.fullmatch(word):
        color, special = int(word[0]) if word[0].isdigit() else 0, _SPECIALS.get(word[-1].lower(), Special.NONE)
        return Tile(color, special, is_colorless=not color and word[0] != "?")
    name, _, stripe = plain_name(word).partition(".")
    if not (kind := kinds.specials.kinds.get(name)):
        return Tile(COLOR_NAMES.index(name) + 1) if name in COLOR_NAMES and not stripe else None
    if stripe and (stripe not in STRIPES or len(kind.codes) < len(STRIPES)):
        raise ValueError(f"unknown cell {shown(word)}; a special whose blast is a line takes .h or .v, and no other")
    return kind.tile(kind.codes[STRIPES.index(stripe)] if stripe else None)


def _with_color(pieces: list[Tile | str]) -> list[Tile | str]:
    """A color and a declared special are one tile."""
    match sorted((piece for piece in pieces if isinstance(piece, Tile)), key=lambda tile: tile.special):
        case [plain, special] if special.name and not plain.special and len(pieces) == 2:
            return [special if special.is_colorless else special._replace(color=plain.color)]
    return pieces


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
    what, most = ("a countdown", MAX_COUNTDOWN) if kind.countdown else ("layers", kind.most_layers)
    if not found[3].isdecimal() or not 1 <= (number := int(found[3])) <= most:
        raise ValueError(f"{kind.name} can have {what} from 1 to {most}, not {shown(found[3])}")
    return Part(kind.name, kind.layers, number, side) if kind.countdown else Part(kind.name, number, side=side)


def _unknown(word: str, kinds: Kinds) -> str:
    if len(word) > 1 and word[0].isalpha() and not re.fullmatch(r"X\d*L?", word.upper()):
        return unknown_kind(word, kinds, kinds.specials.kinds)
    hint = next(hint for pattern, hint in _HINTS if re.fullmatch(pattern, word, re.DOTALL | re.IGNORECASE))
    return f"unknown cell {shown(word)}; {hint}"


def unknown_kind(typed: str, kinds: Collection[str], specials: Collection[str] = ()) -> str:
    """The message for a name that neither the level nor the catalog has."""
    near = difflib.get_close_matches(plain_name(typed[:60]), [*kinds, *specials, *COLOR_NAMES], cutoff=0.7)
    if near:
        return f"unknown obstacle {shown(typed)}; did you mean {' or '.join(map(repr, near))}?"
    return f"unknown obstacle {shown(typed)}; declare it under [obstacles], or use one of {', '.join(kinds)}"


def _require_room(typed: str, pieces: list[Tile | str], parts: list[Part], kinds: Kinds) -> None:
    """Rule 34."""
    present = [kinds[part.name] for part in parts]
    places = Counter(kind.place for kind in present if kind.takes_room or kind.paints)
    places[Place.PIECE] += len(pieces)
    if "#" in pieces and len(pieces) + len(parts) > 1:
        raise ValueError(f"{shown(typed)}: a hole holds nothing")
    for place, count in places.items():
        if count > ROOM[place]:
            raise ValueError(f"{shown(typed)} has {count} {place}s, and a cell holds {ROOM[place]} at most")
    for what, count in Counter(f"a wall on its {part.side}" if part.side else part.name for part in parts).items():
        if count > 1:
            raise ValueError(f"{shown(typed)} has {what} twice")
    piece = next((kind for kind in present if kind.place == Place.PIECE), None)
    for mark in (kind for kind in present if kind.place == Place.MARK):
        if "." in pieces or (piece and not (piece.falls and mark.shields)):
            raise ValueError(
                f"{shown(typed)} has a mark, which only a tile can carry, or if it shields, a piece that falls"
            )
    for tile in (piece for piece in pieces if isinstance(piece, Tile) and piece.special):
        if (special := special_of(tile, kinds)).fires_when_made:
            raise ValueError(f"{special.name} fires when it is made, so it never lies on the board")


def special_of(tile: Tile, kinds: Kinds) -> SpecialKind:
    return next(kind for kind in kinds.specials.kinds.values() if tile.special in kind.codes)


def read_filling(typed: str, kinds: Kinds, size: tuple[int, int] | None = (1, 1)) -> Filling:
    """A cell that is put on the board during a game (rule 42). A large obstacle needs its own `size`, or None."""
    cell = read_cell(typed, kinds)
    if cell.no_piece:
        raise ValueError(f"{shown(typed)} cannot be put on the board, since it is empty or a hole")
    present = [kinds[part.name] for part in cell.parts]
    for kind in present:
        if kind.place == Place.WALL or kind.renews or not kind.takes_room:
            what = "is paint" if kind.paints else "is a wall" if kind.place == Place.WALL else "belongs to its cell"
            raise ValueError(f"{kind.name} {what}, so only the board can place it")
        if kind.is_large and (size not in (None, kind.size) or cell.tile or len(present) > 1):
            raise ValueError(
                f"{kind.name} is large, so only the board, scatter or one of its size can place it, by itself"
            )
    if sum(kind.place == Place.FLOOR for kind in present) > 1:
        raise ValueError(f"{shown(typed)} has two floors, and a cell that is put on the board has one at most")
    return Filling(cell.tile, cell.parts)
