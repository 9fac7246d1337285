"""What the cells of a `board` and a `jelly` grid mean."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import EMPTY, HOLE, Blocker, Special
from match3np._level.checks.diagnostic import shown
from match3np._level.position import Position

SPECIAL_NAME_OF = {
    Special.STRIPED_ROW: "striped",
    Special.STRIPED_COLUMN: "striped",
    Special.WRAPPED: "wrapped",
    Special.COLOR_BOMB: "color_bomb",
    Special.FISH: "fish",
}

_SPECIALS = {
    "h": Special.STRIPED_ROW,
    "v": Special.STRIPED_COLUMN,
    "w": Special.WRAPPED,
    "f": Special.FISH,
    "*": Special.COLOR_BOMB,
}
_BLOCKERS = {"S": Blocker.STONE, "C": Blocker.CHOCOLATE, "@": Blocker.SWIRL, "I": Blocker.INGREDIENT}
_ARRAY_CODES = {str(EMPTY): ".", str(HOLE): "#"}
_TOKEN = re.compile(r"([1-8?][hvwf]?|[hvwf*@I])L?|X[1-5]|[.#SC]")
_HINTS = (
    (r"X.*L|[.#SC]L", "only a tile, swirl or ingredient can be locked"),
    (r"X.*", "a crate is X1 to X5"),
    (r"\d+", "colors go from 1 to 8"),
    (r"[1-8?]L[hvwf]", "L comes last"),
    (r"[1-8?]\*L?", "a color bomb is * alone"),
    (r"[1-8?].+", "after a tile comes h or v (striped), w (wrapped) or f (fish), and then L (locked)"),
    (r".*", "a cell is one of ? 1-8 . # * X1-X5 S C @ I h v w f"),
)


class Piece(NamedTuple):
    """What one cell of a board starts with."""

    token: str
    color: int = EMPTY
    dealt: bool = False
    special: Special = Special.NONE
    blocker: Blocker = Blocker.NONE
    layers: int = 0
    locked: bool = False


def read_piece(typed: str) -> Piece:
    """The piece that a token stands for, in either letter case."""
    token = "".join(letter.lower() if letter in "HVWF" else letter for letter in typed[:60].upper())
    token = _ARRAY_CODES.get(token, token)
    if not _TOKEN.fullmatch(token):
        hint = next(hint for pattern, hint in _HINTS if re.fullmatch(pattern, token, re.DOTALL))
        raise ValueError(f"unknown cell {shown(typed)}; {hint}")
    if token[0] == "X":
        return Piece(token, blocker=Blocker.CRATE, layers=int(token[1]))
    body = token.removesuffix("L")
    return Piece(
        token,
        color=HOLE if body == "#" else int(body[0]) if body[0].isdigit() else EMPTY,
        dealt=body[0] == "?",
        special=_SPECIALS.get(body[-1], Special.NONE),
        blocker=_BLOCKERS.get(body, Blocker.NONE),
        locked=body != token,
    )


def read_jelly(typed: str) -> int:
    """Layers of jelly. Holes may be marked, so that the grid looks like its board."""
    if typed in (".", "#", "0"):
        return 0
    if typed not in ("1", "2", "3"):
        raise ValueError(f"unknown cell {shown(typed)}; jelly is . for none, or 1 to 3 layers")
    return int(typed)


def starting_position(
    pieces: list[list[Piece]], jelly: list[list[int]], *, colorless: bool
) -> tuple[Position, NDArray[np.bool_]]:
    """The planes of a board, and the cells that the deal gives a color."""

    def plane(field: str) -> NDArray[np.int8]:
        return np.array([[getattr(piece, field) for piece in row] for row in pieces], np.int8)

    board, specials, dealt = plane("color"), plane("special"), plane("dealt") != 0
    if colorless:
        board[specials != 0] = EMPTY
        dealt[specials != 0] = False
    dealt.flags.writeable = False
    locks = plane("locked") != 0
    return Position(board, specials, plane("blocker"), plane("layers"), locks, np.array(jelly, np.int8)), dealt
