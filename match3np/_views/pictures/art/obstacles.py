"""An obstacle's sprite: its shape as its place wants it, with badges for all that the shape does not tell.

Each place has a corner of its own for badges, so that all obstacles in a cell can be read.
"""

from functools import lru_cache
from typing import NamedTuple

from match3np._level.obstacles.kind import Obstacle, Place
from match3np._views.pictures.art import surfaces
from match3np._views.pictures.art.brush import (
    CELL,
    INK,
    circle,
    dark,
    faded,
    label,
    line,
    pale,
    scaled,
    solid,
    square,
    turned,
)
from match3np._views.pictures.art.shapes import PLAQUES, SHAPES
from match3np._views.pictures.art.tiles import plain_tile
from match3np._views.pictures.styles import Style

# By place and tier: where the first badge ends, and which way the row of them grows.
_BADGE_ROWS = {
    (Place.FLOOR, 0): (-48, 22, 1),
    (Place.FLOOR, 1): (48, -2, -1),
    (Place.PIECE, 0): (48, 30, -1),
    (Place.MARK, 0): (50, -26, -1),
    (Place.MARK, 1): (50, 24, -1),
    (Place.COVER, 0): (-49, -32, 1),
    (Place.COVER, 1): (-49, -2, 1),
}
_BADGE_ROOM = 94


class Sprite(NamedTuple):
    body: str
    badges: str  # a floor's are drawn over the piece


class _Badge(NamedTuple):
    art: str
    width: int = 36


@lru_cache(maxsize=4096)
def obstacle_art(
    kind: Obstacle, style: Style, layers: int = 1, countdown: int | None = None, tier: int = 0, taken: int = 0
) -> Sprite:
    """One obstacle, drawn from its top left cell. `taken` has a bit for each of its colors that it has lost."""
    badges = _badges(kind, style, layers, countdown, taken)
    if kind.place == Place.WALL:
        x, y = ((45, 0), (0, 45), (-45, 0), (0, -45))[tier]
        row = scaled(_row(badges, -sum(badge.width for badge in badges) / 2, 0, 1), 0.68) if badges else ""
        return Sprite(scaled(turned(_wall(style), 90 * (tier % 2 == 0)), 1, x, y), row and scaled(row, 1, x, y))
    if kind.place == Place.MARK:
        badges.insert(0, _Badge(solid(circle(25), INK, "#fff", 3) + scaled(figure(style), 0.54), 52))
    x, y, way = _BADGE_ROWS[kind.place, tier]
    if kind.is_large:
        down, across = ((side - 1) * CELL for side in kind.size)
        return Sprite(
            _large(kind, style, layers),
            scaled(_row(badges, 0, 0, way, kind.size[1] * 0.8), 1.2, x + across * (way < 0), y + down),
        )
    if kind.marker or kind.buried:  # in a corner, so that no floor or piece hides it
        return Sprite("", faded(scaled(figure(style), 0.42, *((28, -28) if kind.buried else (-28, -28))), 0.9))
    body = _body(kind, style, layers)
    if kind.place == Place.FLOOR and tier:  # the upper half only, so that the floor under it shows
        body = _band(body, -50, 50)
    return Sprite(body, _row(badges, x, y, way))


def icon(kind: Obstacle, style: Style) -> str:
    """The kind in one cell, for a key or a goal."""
    bodies = {
        Place.WALL: _wall(style),
        Place.MARK: figure(style),
        Place.FLOOR: figure(style) * (kind.marker or kind.buried),
    }
    badges = _badges(kind, style, 1, None)
    return (bodies.get(kind.place) or _body(kind, style, 1, pips=False)) + scaled(_row(badges, 0, 0, -1), 1.2, 50, 28)


def _body(kind: Obstacle, style: Style, layers: int, *, pips: bool = True) -> str:
    if kind.place == Place.FLOOR:
        dots = "".join(f"M{-36 + 11 * i} 42h.1" for i in range(layers))
        counted = line(dots, INK, 11) + line(dots, "#fff", 7) if pips and not kind.paints else ""
        return _ground(style._replace(paint=_floor_paint(style.paint, layers))) + counted
    if kind.place == Place.COVER:
        return (faded(solid(square(45, 11), style.paint), 0.14) if kind.hides else "") + _veil(style)
    if kind.place == Place.PIECE:
        return figure(style._replace(paint=dark(style.paint, 0.06 * (min(layers, 5) - 1))))
    return ""  # a mark is all badges


def _floor_paint(paint: str, layers: int) -> str:
    return dark(paint, 0.35) if layers == 1 else pale(paint, (0, 0.45, 0.55, 0.62, 0.68, 0.74)[min(layers, 7) - 2])


def figure(style: Style) -> str:
    """Any shape as an obstacle that stands by itself."""
    draw, _, made_for = SHAPES[style.shape]
    if made_for == Place.PIECE:
        has_label = style.shape in PLAQUES and style.label
        return draw(style.paint) + (label(style.label, 33 - 3 * len(style.label), INK, y=-4) if has_label else "")
    backing = solid(square(47, 10), dark(style.paint, 0.45), INK)
    rows = (-28, 0, 28) if made_for == Place.WALL else (0,)
    return scaled(backing + "".join(scaled(draw(style.paint), 0.94, 0, y) for y in rows), 0.84)


def _in_corners(style: Style) -> str:
    small = figure(style._replace(paint=pale(style.paint, 0.3)))
    return "".join(scaled(small, 0.3, x, y) for x in (-33, 33) for y in (-33, 33))


def _ground(style: Style) -> str:
    draw, _, made_for = SHAPES[style.shape]
    if made_for == Place.FLOOR:
        return draw(style.paint)
    return surfaces.slab(style.paint) + (draw(pale(style.paint)) if made_for == Place.COVER else _in_corners(style))


def _veil(style: Style) -> str:
    draw, _, made_for = SHAPES[style.shape]
    if made_for == Place.COVER:
        return draw(style.paint)
    if made_for == Place.FLOOR:  # its rim only, so that the tile shows
        return "".join(_band(draw(style.paint), top, 24) for top in (-50, 26)) + surfaces.frame(style.paint)
    return surfaces.frame(style.paint) + _in_corners(style)


def _band(art: str, top: int, height: int) -> str:
    return f'<svg x="-50" y="{top}" width="100" height="{height}" viewBox="-50 {top} 100 {height}">{art}</svg>'


def _wall(style: Style) -> str:
    draw, _, made_for = SHAPES[style.shape]
    if made_for == Place.WALL:
        return draw(style.paint)
    return surfaces.bar(style.paint) + "".join(scaled(figure(style), 0.32, x) for x in (-30, 30))


def _large(kind: Obstacle, style: Style, layers: int) -> str:
    """A plate over all its cells, so that it reads as one obstacle."""
    rows, cols = kind.size
    plate = f'<rect x="-45" y="-45" width="{cols * CELL - 10}" height="{rows * CELL - 10}" rx="14" stroke-width="6" '
    if kind.place == Place.FLOOR:
        ground = _ground(style._replace(paint=_floor_paint(style.paint, min(layers, 2))))
        cells = "".join(scaled(ground, 0.92, col * CELL, row * CELL) for row in range(rows) for col in range(cols))
        return f'{plate}fill="{dark(style.paint, 0.2)}"/>{cells}{plate}fill="none" stroke="{pale(style.paint, 0.7)}"/>'
    body = scaled(figure(style), min(rows, cols) * 0.97, (cols - 1) * CELL / 2, (rows - 1) * CELL / 2)
    return f'{plate}fill="{dark(style.paint, 0.62)}" stroke="{dark(style.paint, 0.25)}"/>{body}'


def _badges(kind: Obstacle, style: Style, layers: int, countdown: int | None, taken: int = 0) -> list[_Badge]:
    colors = [color for place, color in enumerate(kind.colors) if not taken >> place & 1] or [kind.color] * bool(
        kind.color
    )
    has_pips = kind.place == Place.FLOOR and not kind.is_large
    has_tag = style.label and not (kind.place == Place.PIECE and style.shape in PLAQUES)
    return [
        *(
            [_pill(countdown, "#d81e3f" if countdown <= 3 else INK, "#fff", "#ff8095", 18)]
            if countdown is not None
            else []
        ),
        *(
            [_pill(layers, "#fff3dc", "#3a2410", INK, 18)]
            if layers > 1 and not has_pips and layers != len(colors)
            else []
        ),
        *([_pill(style.label, INK, "#fff", pale(style.paint), 5)] if has_tag else []),
        *(_Badge(solid(circle(17), "#fff", INK, 3) + scaled(plain_tile(color), 0.36)) for color in colors),
    ]


def _pill(text: object, ground: str, ink: str, edge: str, radius: int) -> _Badge:
    width = max(35, 12 + sum(16 if sign.isascii() else 24 for sign in str(text)))
    box = f'<rect x="{-width / 2:g}" y="-17" width="{width}" height="34" rx="{radius}" fill="{ground}" '
    return _Badge(f'{box}stroke="{edge}" stroke-width="3"/>{label(text, 25, ink)}', width + 1)


def tag(text: str) -> str:
    """A label in the corner of a piece."""
    return _row([_pill(text, INK, "#fff", "#fff", 5)], *_BADGE_ROWS[Place.PIECE, 0])


def _row(badges: list[_Badge], x: float, y: float, way: int, n_cells: float = 1) -> str:
    shrink = min(1, _BADGE_ROOM * max(n_cells, 1) / (sum(badge.width for badge in badges) or 1))
    arts = []
    for art, width in badges:
        arts.append(scaled(art, round(shrink, 2), round(x + way * shrink * width / 2), y))
        x += way * shrink * width
    return "".join(arts)
