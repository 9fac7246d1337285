"""Boards as text, in the tokens of a level file, with color for terminals."""

import os
import re
import sys
from collections import defaultdict
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import ARROWS, HOLE
from match3np._level.cell_notation import TOKEN, cell_texts
from match3np._level.obstacles.catalog import SHORTHANDS
from match3np._level.obstacles.kind import SIDES
from match3np._level.position import Position
from match3np._views.pictures.scene import Fixtures, belt_steps, way_between
from match3np._views.pictures.styles import initials

LINE_WIDTH = 110

# Numbers in the 256-color palette. Cells bring their own background, so they read on light and dark terminals.
_TILE_INKS = (203, 83, 75, 226, 141, 208, 51, 218)
_OTHER_INKS = {"X": 180, "S": 250, "C": 173, "I": 210, ".": 243, "?": 250}
_WHITE = 231
_JELLY_GROUNDS = (235, 53, 89, 90, 126, 127, 163, 164)
_MARKED_GROUND = 239


def position_text(
    position: Position,
    *,
    dealt: NDArray[np.bool_] | None = None,
    color: bool = False,
    highlight: NDArray[np.bool_] | None = None,
) -> str:
    """The board in aligned tokens, with the jelly beside it if there is any. Highlighted cells get brackets.

    Where the lines would be too long, names are cut short, and a last line spells them out.
    """
    tokens, key, jelly = cell_texts(position, dealt), "", position._grid_layers
    names = list(dict.fromkeys(sheet.kind.name for sheet in position._sheets if sheet.kind.name not in SHORTHANDS))
    widths = _widths(tokens)
    if not names:
        widths = [max(widths, default=1)] * len(widths)
    elif sum(widths) + 2 * len(widths) > LINE_WIDTH:
        tokens, key = _shortened(tokens, names)
        widths = _widths(tokens)
    lines = []
    for row, row_tokens in enumerate(tokens):
        cells = list(map(str.ljust, row_tokens, widths))
        marks = [False] * len(cells) if highlight is None else highlight[row].tolist()
        if color or highlight is not None:
            cells = [f"[{cell}]" if marked else f" {cell} " for cell, marked in zip(cells, marks, strict=True)]
        if color:
            cells = list(map(_painted, cells, position.board[row].tolist(), jelly[row].tolist(), marks))
        lines.append(("" if color or highlight is not None else " ").join(cells))
    if jelly.any():
        lines = [line + _jelly_row(jelly, row) for row, line in enumerate(lines)]
    return "\n".join(line.rstrip() for line in [*lines, key] if line)


def _widths(tokens: list[list[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*tokens, strict=True)]


def _shortened(tokens: list[list[str]], names: list[str]) -> tuple[list[list[str]], str]:
    shorts: dict[str, str] = {}
    for name in names:
        unused = (short for short in initials(name) if short not in shorts.values())
        shorts[name] = next(short for short in unused if not TOKEN.fullmatch(short))
    shorts |= {side: side[0] for side in SIDES}
    rows = [[re.sub(r"\w+", lambda word: shorts.get(word[0], word[0]), token) for token in row] for row in tokens]
    return rows, ", ".join(f"{shorts[name]} = {name}" for name in names)


def routes_text(board: NDArray[np.int8], fixtures: Fixtures) -> list[str]:
    """Grids of arrows for gravity and for conveyors, where a level has them. A conveyor jumps at a `*`."""
    grids: dict[str, dict[tuple[int, ...], str]] = defaultdict(dict)
    if (gravity := fixtures.get("gravity")) is not None:
        grids["gravity"] = {cell: ARROWS[way] for cell, way in np.ndenumerate(gravity)}
    for _, cell, to, _ in belt_steps(fixtures):
        grids["conveyors"][cell] = "*" if (way := way_between(cell, to)) is None else ARROWS[way]
    return [
        f"{name if row == 0 else '':9}  "
        + " ".join("#" if color == HOLE else grid.get((row, col), ".") for col, color in enumerate(colors))
        for name, grid in grids.items()
        for row, colors in enumerate(board.tolist())
    ]


def _painted(cell: str, color: int, jelly: int, marked: bool) -> str:
    if color == HOLE:
        return f"\x1b[2m{cell}\x1b[0m"
    ink = _TILE_INKS[(color - 1) % len(_TILE_INKS)] if color else _OTHER_INKS.get(cell[1], _WHITE)
    ground = _MARKED_GROUND if marked else _JELLY_GROUNDS[jelly]
    return f"\x1b[1;38;5;{ink};48;5;{ground}m{cell}\x1b[0m"


def _jelly_row(jelly: NDArray[np.int8], row: int) -> str:
    label = "jelly" if row == 0 else ""
    return f"    {label:5}  " + " ".join(str(layers) if layers else "." for layers in jelly[row])


def wants_color(stream: TextIO | None) -> bool:
    """Whether to send color codes: only to a terminal, and never when NO_COLOR is set."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        is_terminal = stream is not None and stream.isatty()
    except (AttributeError, ValueError):  # not a real stream, or a closed one
        return False
    if is_terminal and sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # its classic console shows the codes until it is told to obey them
    return is_terminal
