"""Boards as SVG, with a key that names each sprite."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from html import escape
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from match3np._core.text import printable, text_width, wrapped
from match3np._level.obstacles.kind import Obstacle
from match3np._level.position import Position
from match3np._views.pictures.art import fixtures as art
from match3np._views.pictures.art.brush import CELL, faded, scaled
from match3np._views.pictures.art.fixtures import GLOW
from match3np._views.pictures.art.obstacles import icon
from match3np._views.pictures.art.specials import special_icon
from match3np._views.pictures.scene import Fixtures, Sprites, belts, ground, kinds_shown, scene_of, signs
from match3np._views.pictures.styles import Style, styles_of

_ICON_PIXELS, _TEXT_PIXELS, _KEY_LINE_PIXELS, _KEY_GAP = 24, 12, 29, 14
_LONGEST_NAME = 28
_FIXTURE_ENTRIES = {
    "conveyors": ("conveyor", scaled(art.belt(()), 0.9) + scaled(art.belt_arrow(0), 2, -96)),
    "paths": ("path", art.path((0, 2))),
    "gravity": ("gravity", scaled(art.gravity(art.DOWN), 3, y=-135)),
    "portals": ("portal", scaled(art.portal(0, art.DOWN, is_entrance=False), 1.2, y=56)),
    "spawners": ("spawner", scaled(art.spawner(art.DOWN), 1.6, y=85)),
    "exits": ("exit", scaled(art.exit_mark(art.DOWN), 2.4, y=-122)),
}


def key_entries(styles: Mapping[Obstacle, Style], levels: Iterable[Fixtures]) -> list[tuple[str, str]]:
    """A name and a sprite for each kind, and for each sort of fixture that one of the levels has."""
    entries = [(printable(kind.name), icon(kind, style)) for kind, style in styles.items()]
    for fixtures in levels:
        specials = fixtures.get("specials")
        entries += [(name, special_icon(specials, name)) for name in sorted(specials.declared)] if specials else []
        there = {name for name, value in fixtures.items() if isinstance(value, Sized) and len(value)}
        entries += [entry for name, entry in _FIXTURE_ENTRIES.items() if name in there]
    return list(dict.fromkeys(entries))


def key_svg(sprites: Sprites, entries: list[tuple[str, str]], width: float, top: float) -> tuple[str, int]:
    """The entries in centered lines, and their height in pixels."""
    lines: list[list[tuple[str, str, int]]] = []
    for name, sprite in entries:
        text = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        room = _ICON_PIXELS + 5 + round(_TEXT_PIXELS * text_width(text)) + _KEY_GAP
        if not lines or sum(entry[2] for entry in lines[-1]) + room > width - _KEY_GAP:
            lines.append([])
        lines[-1].append((text, sprite, room))
    parts = []
    for number, line in enumerate(lines):
        x, y = (width + _KEY_GAP - sum(entry[2] for entry in line)) / 2, top + (number + 0.5) * _KEY_LINE_PIXELS
        for text, sprite, room in line:
            use = f'<use xlink:href="#{sprites.id_of(sprite)}"/>'
            parts.append(scaled(use, _ICON_PIXELS / 100, x + _ICON_PIXELS / 2, y))
            parts.append(f'<text x="{x + _ICON_PIXELS + 5:g}" y="{y + 4:g}">{escape(text)}</text>')
            x += room
    return f'<g font-size="{_TEXT_PIXELS}" fill="#b4bbe3">{"".join(parts)}</g>', len(lines) * _KEY_LINE_PIXELS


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

    position: Position
    caption: str = ""
    highlight: NDArray[np.bool_] | None = None
    dealt: NDArray[np.bool_] | None = None
    fixtures: Fixtures | None = None


def _board(sprites: Sprites, panel: Panel, styles: Mapping[Obstacle, Style]) -> str:
    board, fixtures = panel.position.board, panel.fixtures or {}
    scene = scene_of(panel.position, styles, panel.dealt)
    lit = {} if panel.highlight is None else {(row, col): [GLOW] for row, col in np.argwhere(panel.highlight).tolist()}
    # A large object fills its cells, so there the glow lies on top.
    large = [sheet.layers for sheet in panel.position._sheets if sheet.kind.is_large]
    on_top = {cell: lit[cell] for cell in lit if any(layers[cell] for layers in large)}
    parts = [ground(board), *map(sprites.place, (belts(fixtures), scene.under))]
    parts.append(sprites.place({cell: lit[cell] for cell in lit if cell not in on_top}))
    for stacks in (scene.pieces, scene.over):
        plain = sprites.place({cell: stack for cell, stack in stacks.items() if cell not in lit})
        parts.append(faded(plain, 0.66) if lit else plain)
        parts.append(sprites.place({cell: stack for cell, stack in stacks.items() if cell in lit}))
    return "".join([*parts, sprites.place(on_top), sprites.place(signs(board, fixtures))])


def numbers(rows: int, cols: int) -> str:
    """Row and column numbers, by which moves and messages name cells."""
    places = [(col * CELL, -76, col) for col in range(cols)] + [(-88, row * CELL + 9, row) for row in range(rows)]
    texts = "".join(f'<text x="{x}" y="{y}">{number}</text>' for x, y, number in places)
    return f'<g font-size="25" fill="#8f98cc" text-anchor="middle">{texts}</g>'


def _wrapped(caption: str, pixels: float) -> list[tuple[str, str]]:
    """Lines that fit the width, each with its ink: bright for the caption's first part, and soft after that."""
    width = pixels / _CAPTION_PIXELS
    # A line that must be broken breaks best between its clauses.
    parts = (
        part for line in caption.splitlines() for part in (line.split("; ") if text_width(line) > width else [line])
    )
    lines = [
        (line, "#b4bbe3" if number else "#f1f3ff")
        for number, part in enumerate(parts)
        for line in wrapped(part, width, _CAPTION_LINES)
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
    position: Position,
    *,
    dealt: NDArray[np.bool_] | None = None,
    caption: str = "",
    highlight: NDArray[np.bool_] | None = None,
    **fixtures: Unpack[Fixtures],
) -> str:
    """One board of a level, with numbered rows and columns, and a key. `caption` may have several lines."""
    rows, cols = position.board.shape
    pixels, margin = 42 if max(rows, cols) <= 10 else 34, 28
    sprites, styles = Sprites(), styles_of(kinds_shown(position, fixtures))
    entries = key_entries(styles, [fixtures])
    width = max(cols * pixels + 2 * margin, 260 if caption or entries else 0)
    lines = _wrapped(caption, width - 20)
    board = _board(sprites, Panel(position, caption, highlight, dealt, fixtures), styles) + numbers(rows, cols)
    bottom = margin + rows * pixels + 16
    body = _placed(board, (width - cols * pixels) / 2, margin, pixels) + _caption(lines, width / 2, bottom)
    bottom += _LINE_PIXELS * len(lines) + 3
    key, height = key_svg(sprites, entries, width, bottom)
    return _card(sprites, body + key, width, bottom + height + 7, caption or f"A {rows}x{cols} match-3 board")


def turn_svg(panels: Sequence[tuple[Any, ...]], *, note: str = "") -> str:
    """Boards side by side, in as many rows as they need. Each panel is the first few fields of a `Panel`."""
    shown = [Panel(*panel) for panel in panels]
    rows, cols = np.max([panel.position.board.shape for panel in shown] or [(1, 1)], axis=0).tolist()
    pixels = _cell_pixels(max(rows, cols), len(shown))
    step = max(cols * pixels, 120 if any(panel.caption for panel in shown) else 0) + _GAP
    n_lines = math.ceil(len(shown) / max(1, _PAGE_PIXELS // step))
    across = math.ceil(len(shown) / n_lines) if shown else 1
    styles = styles_of(kind for panel in shown for kind in kinds_shown(panel.position, panel.fixtures or {}))
    entries = key_entries(styles, [panel.fixtures or {} for panel in shown])
    width = max(across * step + _GAP, 260 if note or entries else 0)
    sprites, body, top = Sprites(), [], _GAP
    for first in range(0, len(shown), across):
        line = shown[first : first + across]
        captions = [_wrapped(panel.caption, step - 6) for panel in line]
        bottom = top + pixels * max(len(panel.position.board) for panel in line)
        for i, panel in enumerate(line):
            middle = width / 2 + (i - (across - 1) / 2) * step
            height, breadth = (side * pixels for side in panel.position.board.shape)
            body.append(_placed(_board(sprites, panel, styles), middle - breadth / 2, bottom - height, pixels))
            body.append(_caption(captions[i], middle, bottom + 8))
        top = bottom + _LINE_PIXELS * max(map(len, captions)) + _GAP
    key, key_height = key_svg(sprites, entries, width, top - 6)
    top += key_height
    notes = _wrapped(note, width - 20)
    body.append(_caption(notes, width / 2, top - 4))
    description = "; ".join(panel.caption for panel in shown if panel.caption) or "Match-3 boards"
    return _card(sprites, "".join(body) + key, width, top + 22 * len(notes), description)


def _cell_pixels(side: int, n_boards: int) -> int:
    """One board is drawn large, and many three or four to a row, unless their tiles would be too small to read."""
    if n_boards == 1:
        return max(6, min(40, 720 // side))
    room = 168 if side <= 6 else 340 if n_boards == 2 else 228
    return max(6, min(42 if side <= 6 else 30, room // side), min(18, 340 // side))
