"""Boards as text, in the tokens of a level file, with color for terminals."""

import os
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from match3np._board.contents import Contents
from match3np._core.cells import HOLE, Blocker, Special
from match3np._render.text import printable  # noqa: F401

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
BLOCKER_TOKENS: dict[int, str] = {
    Blocker.CRATE: "X",
    Blocker.STONE: "S",
    Blocker.CHOCOLATE: "C",
    Blocker.SWIRL: "@",
    Blocker.INGREDIENT: "I",
}

# Numbers in the 256-color palette. Cells bring their own background, so they read on light and dark terminals.
_TILE_INKS = (203, 83, 75, 226, 141, 208, 51, 218)
_OTHER_INKS = {"X": 180, "S": 250, "C": 173, "I": 210, ".": 243, "?": 250}
_WHITE = 231
_JELLY_GROUNDS = (235, 53, 89, 90)
_MARKED_GROUND = 239


def cell_tokens(position: Contents, dealt: NDArray[np.bool_] | None = None) -> list[list[str]]:
    """Each cell's token. `dealt` marks the cells that still await a color."""
    rows, cols = position.board.shape
    awaiting = np.zeros((rows, cols), bool) if dealt is None else dealt
    planes = (position.board, position.specials, position.blockers, position.crate_layers, awaiting)
    tokens = [[_piece_token(*cell) for cell in row] for row in np.stack(planes, axis=-1).tolist()]
    for row, col in np.argwhere(position.locks):
        tokens[row][col] += "L"
    return tokens


def _piece_token(color: int, special: int, blocker: int, crate_layers: int, awaiting: int) -> str:
    if color == HOLE:
        return "#"
    if blocker:
        return BLOCKER_TOKENS[blocker] + (str(crate_layers) if blocker == Blocker.CRATE else "")
    if special == Special.COLOR_BOMB:
        return "*"
    tile = str(color) if color else "?" if awaiting else ""
    return tile + SPECIAL_TOKENS[special] or "."


def position_text(
    position: Contents,
    *,
    dealt: NDArray[np.bool_] | None = None,
    color: bool = False,
    highlight: NDArray[np.bool_] | None = None,
) -> str:
    """The board in aligned tokens, with the jelly beside it if there is any. Highlighted cells get brackets."""
    tokens = cell_tokens(position, dealt)
    width = max((len(token) for row in tokens for token in row), default=1)
    lines = []
    for row, row_tokens in enumerate(tokens):
        cells = [token.ljust(width) for token in row_tokens]
        marks = [False] * len(cells) if highlight is None else highlight[row].tolist()
        if color or highlight is not None:
            cells = [f"[{cell}]" if marked else f" {cell} " for cell, marked in zip(cells, marks, strict=True)]
        if color:
            cells = list(map(_painted, cells, position.board[row].tolist(), position.jelly[row].tolist(), marks))
        lines.append(("" if color or highlight is not None else " ").join(cells))
    if position.jelly.any():
        lines = [line + _jelly_row(position, row) for row, line in enumerate(lines)]
    return "\n".join(line.rstrip() for line in lines)


def _painted(cell: str, color: int, jelly: int, marked: bool) -> str:
    if color == HOLE:
        return f"\x1b[2m{cell}\x1b[0m"
    ink = _TILE_INKS[(color - 1) % len(_TILE_INKS)] if color else _OTHER_INKS.get(cell[1], _WHITE)
    ground = _MARKED_GROUND if marked else _JELLY_GROUNDS[jelly]
    return f"\x1b[1;38;5;{ink};48;5;{ground}m{cell}\x1b[0m"


def _jelly_row(position: Contents, row: int) -> str:
    label = "jelly" if row == 0 else ""
    return f"    {label:5}  " + " ".join(str(layers) if layers else "." for layers in position.jelly[row])


def wants_color(stream: TextIO | None) -> bool:
    """Whether to send color codes: only to a terminal, and never when NO_COLOR is set."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        return stream is not None and stream.isatty()
    except (AttributeError, ValueError):  # not a real stream, or a closed one
        return False
