"""Boards as SVG.

Every picture lies on a dark card of its own, so it looks the same on light and dark pages. It has no style sheet or
script, and its ids are hashes of what they name, so any number of pictures can share a page.
"""

import hashlib
import math
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._board.contents import Contents
from match3np._core.cells import HOLE
from match3np._render.sprites import sprite
from match3np._render.terminal import cell_tokens, printable

Cell = tuple[int, int]

CELL = 100  # units; the center of cell (row, col) is at (col * CELL, row * CELL)
CARD = "#1b1f3b"
_ROOT_STYLE = (
    'stroke-linejoin="round" stroke-linecap="round" font-family="system-ui,Segoe UI,Helvetica,Arial,sans-serif"'
)
_PAGE_PIXELS = 750
_GAP = 18
_LINE_PIXELS = 18
_CAPTION_PIXELS = 13
_CAPTION_LINES = 6
_DESCRIPTION_LETTERS = 300


class Panel(NamedTuple):
    """One of the boards in a picture."""

    position: Contents
    caption: str = ""
    highlight: NDArray[np.bool_] | None = None
    dealt: NDArray[np.bool_] | None = None
    fixtures: Mapping[str, Any] | None = None  # exits, portals and spawners


class Sprites:
    """Places sprites, and remembers which ones the picture must define."""

    def __init__(self) -> None:
        self.ids: dict[str, str] = {}

    def id_of(self, name: str) -> str:
        if name not in self.ids:
            self.ids[name] = "m3" + hashlib.sha256(sprite(name).encode()).hexdigest()[:8]
        return self.ids[name]

    def place(self, name: str, cells: Iterable[Sequence[int]]) -> str:
        return "".join(f'<use xlink:href="#{self.id_of(name)}" x="{c * CELL}" y="{r * CELL}"/>' for r, c in cells)

    def definitions(self) -> str:
        return "<defs>" + "".join(f'<g id="{id_}">{sprite(name)}</g>' for name, id_ in self.ids.items()) + "</defs>"


def floor(board: NDArray[np.int8]) -> str:
    """The checkered ground, with a rim that follows the holes."""
    present = board != HOLE
    edges = np.argwhere(np.diff(present, axis=1, prepend=False, append=False)).reshape(-1, 4).tolist()
    strips = "".join(_strip(row, start, stop) for row, start, _, stop in edges)
    checks = "".join(_strip(row, col, col + 1) for row, col in np.argwhere(present).tolist() if (row + col) % 2)
    return (
        f'<path d="{strips}" stroke="#4a5494" stroke-width="20"/>'
        f'<path d="{strips}" fill="#2b325e" stroke="#2b325e" stroke-width="10"/><path d="{checks}" fill="#333b6d"/>'
    )


def _strip(row: int, start: int, stop: int) -> str:
    width = (stop - start) * CELL
    return f"M{start * CELL - CELL // 2} {row * CELL - CELL // 2}h{width}v{CELL}h-{width}z"


def fixtures(
    sprites: Sprites,
    exits: Iterable[Cell] = (),
    portals: Iterable[tuple[Cell, Cell]] = (),
    spawners: Iterable[Cell] = (),
) -> str:
    """The marks where pieces enter, leave and jump."""
    ends = (
        sprites.place(f"entrance{number}", [entrance]) + sprites.place(f"outlet{number}", [outlet])
        for number, (entrance, outlet) in enumerate(portals)
    )
    return sprites.place("spawner", spawners) + sprites.place("exit", exits) + "".join(ends)


def _board(sprites: Sprites, panel: Panel) -> str:
    position, _, highlight, dealt, marks = panel
    parts = [floor(position.board)]
    parts += [
        sprites.place(f"jelly{position.jelly[row, col]}", [(row, col)]) for row, col in np.argwhere(position.jelly)
    ]
    lit = np.zeros(position.board.shape, bool) if highlight is None else highlight
    parts.append(sprites.place("glow", np.argwhere(lit).tolist()))
    plain: list[str] = []
    marked: list[str] = []
    for row, tokens in enumerate(cell_tokens(position, dealt)):
        for col, token in enumerate(tokens):
            if token not in ("#", "."):
                layer = marked if lit[row, col] else plain
                layer.append(sprites.place(token.removesuffix("L"), [(row, col)]))
                layer.append(sprites.place("lock", [(row, col)] if position.locks[row, col] else []))
    return "".join(
        [*parts, f'<g opacity="{0.66 if lit.any() else 1}">', *plain, "</g>", *marked, fixtures(sprites, **marks or {})]
    )


def _numbers(rows: int, cols: int) -> str:
    """Row and column numbers, for typing moves."""
    places = [(col * CELL, -76, col) for col in range(cols)] + [(-88, row * CELL + 9, row) for row in range(rows)]
    texts = "".join(f'<text x="{x}" y="{y}">{number}</text>' for x, y, number in places)
    return f'<g font-size="25" fill="#8f98cc" text-anchor="middle">{texts}</g>'


def _letter_width(text: str) -> float:
    """A generous guess at the mean, in font sizes: the font is the reader's, so it cannot be measured."""
    widths = [1.0 if unicodedata.east_asian_width(sign) in "WF" else 0.8 if sign.isupper() else 0.55 for sign in text]
    return sum(widths) / len(widths) if widths else 1.0


def _wrapped(caption: str, pixels: float) -> list[tuple[str, str]]:
    """Lines that fit the width, each with its ink: bright for the caption's first part, and soft after that."""
    letters = max(8, int(pixels / (_CAPTION_PIXELS * _letter_width(caption))))
    # A line that must be broken breaks best between its clauses.
    parts = (part for line in caption.splitlines() for part in (line.split("; ") if len(line) > letters else [line]))
    lines = [
        (line, "#b4bbe3" if number else "#f1f3ff")
        for number, part in enumerate(parts)
        for line in textwrap.wrap(printable(part), letters, max_lines=_CAPTION_LINES, placeholder="…")
    ]
    return lines[:_CAPTION_LINES]


def _caption(lines: list[tuple[str, str]], x: float, y: float) -> str:
    return "".join(
        f'<text x="{x:g}" y="{y + _LINE_PIXELS * i + _CAPTION_PIXELS:g}" font-size="{_CAPTION_PIXELS}" '
        f'text-anchor="middle" fill="{ink}">{escape(line)}</text>'
        for i, (line, ink) in enumerate(lines)
    )


def _placed(board: str, x: float, y: float, cell_pixels: float) -> str:
    """A board, with its top left corner at a pixel."""
    half = cell_pixels / 2
    return f'<g transform="translate({x + half:g} {y + half:g})scale({cell_pixels / CELL:g})">{board}</g>'


def _card(sprites: Sprites, body: str, width: float, height: float, description: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}" {_ROOT_STYLE} '
        'style="max-width:100%;height:auto" '
        f'role="img" aria-label="{escape(printable(description[:_DESCRIPTION_LETTERS]))}">{sprites.definitions()}'
        f'<rect width="{width:g}" height="{height:g}" rx="14" fill="{CARD}"/>{body}</svg>'
    )


def position_svg(
    position: Contents,
    *,
    dealt: NDArray[np.bool_] | None = None,
    exits: Iterable[Cell] = (),
    portals: Iterable[tuple[Cell, Cell]] = (),
    spawners: Iterable[Cell] = (),
    caption: str = "",
) -> str:
    """One board of a level, with numbered rows and columns. `caption` may have several lines."""
    rows, cols = position.board.shape
    pixels, margin = 42 if max(rows, cols) <= 10 else 34, 28
    width = max(cols * pixels + 2 * margin, 260 if caption else 0)
    lines = _wrapped(caption, width - 20)
    sprites = Sprites()
    marks = {"exits": exits, "portals": portals, "spawners": spawners}
    board = _board(sprites, Panel(position, dealt=dealt, fixtures=marks)) + _numbers(rows, cols)
    bottom = margin + rows * pixels + 16
    body = _placed(board, (width - cols * pixels) / 2, margin, pixels) + _caption(lines, width / 2, bottom)
    return _card(
        sprites, body, width, bottom + _LINE_PIXELS * len(lines) + 10, caption or f"A {rows}x{cols} match-3 board"
    )


def turn_svg(panels: Sequence[tuple[Any, ...]], *, note: str = "") -> str:
    """Boards side by side, in as many rows as they need. Each panel is the first few fields of a `Panel`."""
    shown = [Panel(*panel) for panel in panels]
    rows, cols = np.max([panel.position.board.shape for panel in shown] or [(1, 1)], axis=0).tolist()
    pixels = _cell_pixels(max(rows, cols), len(shown))
    step = max(cols * pixels, 120 if any(panel.caption for panel in shown) else 0) + _GAP
    n_lines = math.ceil(len(shown) / max(1, _PAGE_PIXELS // step))
    across = math.ceil(len(shown) / n_lines) if shown else 1
    width = max(across * step + _GAP, 260 if note else 0)
    sprites, body, top = Sprites(), [], _GAP
    for first in range(0, len(shown), across):
        line = shown[first : first + across]
        captions = [_wrapped(panel.caption, step - 6) for panel in line]
        bottom = top + pixels * max(len(panel.position.board) for panel in line)
        for i, panel in enumerate(line):
            middle = width / 2 + (i - (across - 1) / 2) * step
            height, breadth = (side * pixels for side in panel.position.board.shape)
            body.append(_placed(_board(sprites, panel), middle - breadth / 2, bottom - height, pixels))
            body.append(_caption(captions[i], middle, bottom + 8))
        top = bottom + _LINE_PIXELS * max(map(len, captions)) + _GAP
    notes = _wrapped(note, width - 20)
    body.append(_caption(notes, width / 2, top - 4))
    description = "; ".join(panel.caption for panel in shown if panel.caption) or "Match-3 boards"
    return _card(sprites, "".join(body), width, top + 22 * len(notes), description)


def _cell_pixels(side: int, n_boards: int) -> int:
    """One board is drawn large, and many three or four to a row, unless their tiles would be too small to read."""
    if n_boards == 1:
        return max(6, min(40, 720 // side))
    room = 168 if side <= 6 else 340 if n_boards == 2 else 228
    return max(6, min(42 if side <= 6 else 30, room // side), min(18, 340 // side))
