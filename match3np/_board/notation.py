"""A cell's contents as the text that a level file has for it: `?+grass:2`, `3+fuse:9`, `X2`, `?L`."""

from collections.abc import Container, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from match3np._board.built_in import CRATE, JELLY, LOCK
from match3np._board.contents import Contents
from match3np._board.obstacle import Filling, Obstacle, Part, Place, Tile
from match3np._core.cells import HOLE, Special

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


def tile_text(tile: Tile) -> str:
    if tile.alternates:
        return "striped"
    has_color = not tile.is_colorless and tile.special != Special.COLOR_BOMB
    return (str(tile.color or "?") if has_color else "") + SPECIAL_TOKENS[tile.special]


def _part_text(part: Part, kind: Obstacle, with_number: bool) -> str:
    if kind.token and kind.place == Place.PIECE:
        return f"{kind.token}{part.layers}" if kind.name == CRATE.name else kind.token
    number, usual = (part.countdown, kind.countdown) if kind.countdown else (part.layers, kind.layers)
    return kind.name + (f".{part.side}" if part.side else "") + (f":{number}" if with_number or number != usual else "")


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
    takes_lock = tile is not None and not tile.alternates
    for part in parts:
        kind = kinds[part.name]
        if kind.place == Place.PIECE:
            piece, takes_lock = _part_text(part, kind, part in numbered), bool(kind.token) and kind.falls
        elif kind.name == LOCK.name and takes_lock:
            piece += LOCK.token
        else:
            others.append(_part_text(part, kind, part in numbered))
            takes_lock &= kind.place != Place.COVER
    return "+".join([piece, *others] if piece else others)


def filling_text(filling: Filling, kinds: Mapping[str, Obstacle]) -> str:
    return cell_text(filling.tile, filling.parts, kinds, no_piece="")


def cell_texts(
    contents: Contents, dealt: NDArray[np.bool_] | None = None, *, with_jelly: bool = False
) -> list[list[str]]:
    """Each cell's text. `dealt` marks the cells that await a color. Jelly usually has a grid of its own."""
    kinds, parts = {sheet.kind.name: sheet.kind for sheet in contents._sheets}, contents._parts()
    awaiting = np.zeros(contents.board.shape, bool) if dealt is None else dealt

    def text(row: int, col: int, color: int, special: int, awaits: int) -> str:
        if color == HOLE:
            return "#"
        tile = Tile(color, Special(special), not (color or awaits)) if color or special or awaits else None
        return cell_text(tile, [p for p in parts.get((row, col), ()) if with_jelly or p.name != JELLY.name], kinds)

    rows = np.stack((contents.board, contents.specials, awaiting), axis=-1).tolist()
    return [[text(row, col, *cell) for col, cell in enumerate(cells)] for row, cells in enumerate(rows)]
