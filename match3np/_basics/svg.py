"""Boards as SVG.

Every picture lies on a dark card of its own, so it looks the same on light and dark pages. It has no style sheet or
script, and its ids are hashes of what they name, so any number of pictures can share a page.
"""

import hashlib
import textwrap
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

from match3np._basics.cells import HOLE
from match3np._basics.position import Position
from match3np._basics.svg_art import sprite
from match3np._basics.text import piece_tokens, printable

Cell = tuple[int, int]
Panel = tuple[Position, str, NDArray[np.bool_] | None]

CELL = 100  # units; the center of cell (row, col) is at (col * CELL, row * CELL)
CARD = "#1b1f3b"
ROOT_STYLE = (
    'stroke-linejoin="round" stroke-linecap="round" font-family="system-ui,Segoe UI,Helvetica,Arial,sans-serif"'
)
_PAGE_PIXELS = 880
_CAPTION_PIXELS = 13
_CAPTION_LINES = 4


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


def _board(
    sprites: Sprites, position: Position, dealt: NDArray[np.bool_] | None, highlight: NDArray[np.bool_] | None
) -> str:
    parts = [floor(position.board)]
    parts += [
        sprites.place(f"jelly{position.jelly[row, col]}", [(row, col)]) for row, col in np.argwhere(position.jelly)
    ]
    lit = np.zeros(position.board.shape, bool) if highlight is None else highlight
    parts.append(sprites.place("glow", np.argwhere(lit).tolist()))
    plain: list[str] = []
    marked: list[str] = []
    for row, tokens in enumerate(piece_tokens(position, dealt)):
        for col, token in enumerate(tokens):
            if token not in "#.":
                layer = marked if lit[row, col] else plain
                layer.append(sprites.place(token, [(row, col)]))
                layer.append(sprites.place("lock", [(row, col)] if position.locks[row, col] else []))
    return "".join([*parts, f'<g opacity="{0.66 if lit.any() else 1}">', *plain, "</g>", *marked])


def _numbers(rows: int, cols: int) -> str:
    """Row and column numbers, for typing moves."""
    places = [(col * CELL, -76, col) for col in range(cols)] + [(-88, row * CELL + 9, row) for row in range(rows)]
    texts = "".join(f'<text x="{x}" y="{y}">{number}</text>' for x, y, number in places)
    return f'<g font-size="25" fill="#8f98cc" text-anchor="middle">{texts}</g>'


def _wrapped(caption: str, pixels: float) -> list[str]:
    letters = max(8, int(pixels / (_CAPTION_PIXELS * 0.56)))
    lines = [part for line in caption.splitlines() for part in textwrap.wrap(printable(line), letters)]
    return (
        lines if len(lines) <= _CAPTION_LINES else [*lines[: _CAPTION_LINES - 1], lines[_CAPTION_LINES - 1][:-1] + "…"]
    )


def _caption(lines: list[str], x: float, y: float) -> str:
    return "".join(
        f'<text x="{x:g}" y="{y + 18 * i + 13:g}" font-size="{_CAPTION_PIXELS}" text-anchor="middle" '
        f'fill="{"#b4bbe3" if i else "#f1f3ff"}">{escape(line)}</text>'
        for i, line in enumerate(lines)
    )


def _placed(board: str, x: float, y: float, cell_pixels: float) -> str:
    """A board, with its top left corner at a pixel."""
    half = cell_pixels / 2
    return f'<g transform="translate({x + half:g} {y + half:g})scale({cell_pixels / CELL:g})">{board}</g>'


def _card(sprites: Sprites, body: str, width: float, height: float, description: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}" {ROOT_STYLE} '
        f'role="img" aria-label="{escape(printable(description))}">{sprites.definitions()}'
        f'<rect width="{width:g}" height="{height:g}" rx="14" fill="{CARD}"/>{body}</svg>'
    )


def position_svg(
    position: Position,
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
    board = _board(sprites, position, dealt, None) + fixtures(sprites, exits, portals, spawners) + _numbers(rows, cols)
    bottom = margin + rows * pixels + 16
    body = _placed(board, (width - cols * pixels) / 2, margin, pixels) + _caption(lines, width / 2, bottom)
    return _card(sprites, body, width, bottom + 18 * len(lines) + 10, caption or f"A {rows}x{cols} match-3 board")


def turn_svg(panels: Sequence[Panel], *, note: str = "") -> str:
    """Boards side by side, in as many rows as they need, each with a caption and perhaps cells to highlight."""
    rows, cols = np.max([position.board.shape for position, _, _ in panels] or [(1, 1)], axis=0).tolist()
    pixels = max(min(40 if len(panels) == 1 else 30, (720 if len(panels) == 1 else 198) // max(rows, cols, 1)), 6)
    pixels = max(pixels, min(16, 400 // max(rows, cols, 1)))
    gap = 18
    step = max(cols * pixels, 120 if any(caption for _, caption, _ in panels) else 0) + gap
    n_lines = -(-len(panels) // max(1, (_PAGE_PIXELS + gap) // step))
    across = -(-len(panels) // n_lines) if panels else 1
    width = max(across * step + gap, 260 if note else 0)
    sprites, body, top = Sprites(), [], gap
    for first in range(0, len(panels), across):
        line = panels[first : first + across]
        captions = [_wrapped(caption, step - 6) for _, caption, _ in line]
        for i, (position, _, highlight) in enumerate(line):
            middle = width / 2 + (i - (across - 1) / 2) * step
            left = middle - position.board.shape[1] * pixels / 2
            body.append(_placed(_board(sprites, position, None, highlight), left, top, pixels))
            body.append(_caption(captions[i], middle, top + rows * pixels + 9))
        top += rows * pixels + 18 * max(map(len, captions)) + gap
    notes = _wrapped(note, width - 20)
    body.append(_caption(notes, width / 2, top - 4))
    return _card(sprites, "".join(body), width, top + 20 * len(notes), f"{len(panels)} match-3 boards")
