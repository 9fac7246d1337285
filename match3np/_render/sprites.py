"""The artwork of everything that is not a tile, and the lookup of any sprite by its name.

A piece's name is its token in a level file. Pictures, the widget and the report all draw these same sprites.
"""

import re
from functools import cache

from match3np._render.tile_sprites import INK, color_bomb, label, mix, scaled, star, tile_art

_BLOCK_SCALE = 0.84  # leaves room for the jelly under a crate or chocolate to show


def _box(half: int, radius: int, style: str) -> str:
    return f'<rect x="-{half}" y="-{half}" width="{2 * half}" height="{2 * half}" rx="{radius}" {style}/>'


def _crate(layers: int) -> str:
    wood = mix("#e6b06a", "#8a4f24", (layers - 1) / 4)
    dark, light = mix(wood, "#2b1608", 0.55), mix(wood, "#ffffff", 0.2)
    braces = "M-33 33L33-33" + ("M-33-33L33 33" if layers > 1 else "")
    frame = "#aab4cc" if layers > 3 else light
    art = (
        _box(45, 8, f'fill="{mix(wood, dark, 0.3)}" stroke="{dark}" stroke-width="3"')
        + f'<path d="M-40-18h80M-40 0h80M-40 18h80" stroke="{dark}" stroke-width="2"/>'
        + f'<path d="{braces}" stroke="{dark}" stroke-width="16"/>'
        + f'<path d="{braces}" stroke="{wood}" stroke-width="12"/>'
        + _box(37, 2, f'fill="none" stroke="{dark}" stroke-width="15"')
        + _box(38, 2, f'fill="none" stroke="{frame}" stroke-width="11"')
        + f'<path d="M-38-38h0M38-38h0M-38 38h0M38 38h0" stroke="{dark}" stroke-width="5"/>'
    )
    badge = f'<circle r="19" fill="#fff3dc" stroke="{dark}" stroke-width="3"/>' + label(layers, 28, "#4a2a12")
    return scaled(art, _BLOCK_SCALE) + (badge if layers > 1 else "")


def _chocolate() -> str:
    square = (
        _box(20, 5, 'fill="#55301c"')
        + '<path d="M-18 17V-18H17z" fill="#96603c" stroke="#96603c" stroke-width="3"/>'
        + _box(13, 3, 'fill="#774529"')
    )
    return _box(47, 9, 'fill="#3a1f12"') + "".join(scaled(square, 1, x, y) for x in (-22, 22) for y in (-22, 22))


def _jelly(layers: int) -> str:
    fill = ("#74508f", "#b46bb8", "#f6c3ec")[layers - 1]
    pips = "".join(f"M{-36 + 10 * i} 42h0" for i in range(layers))
    return (
        _box(46, 14, f'fill="{fill}" stroke="{mix(fill, "#ffe3f7", 0.55)}" stroke-width="{2 + layers}"')
        + '<path d="M-39-22v-6q0-11 11-11h6" fill="none" stroke="#fff" stroke-width="4" opacity=".55"/>'
        + f'<path d="{pips}" stroke="{"#fff" if layers < 3 else "#8a2f7a"}" stroke-width="7"/>'
    )


def _portal(number: int, entrance: bool) -> str:
    """Both ends of a portal share a color and a letter. The entrance lies on a cell's floor, the other on its roof."""
    paint = ("#5ef2c8", "#ffb86b", "#c9a6ff", "#8fd0ff", "#ff9db8", "#e6f06a")[number % 6]
    letter = chr(ord("A") + number % 26) + (str(number // 26) if number >= 26 else "")
    fill, ink = (INK, paint) if entrance else (paint, INK)
    ring = f'<ellipse rx="42" ry="11" fill="{fill}" stroke="{paint}" stroke-width="4"/>'
    arrows = f'<path d="M-28-3l5 5 5-5M18-3l5 5 5-5" fill="none" stroke="{ink}" stroke-width="3"/>'
    return scaled(ring + arrows + label(letter, 19, ink), 1, y=47 if entrance else -47)


def _lock() -> str:
    """A cage, with the padlock in a corner so that the tile's shape still shows."""
    cage = "M-32-43h64q11 0 11 11v64q0 11-11 11h-64q-11 0-11-11v-64q0-11 11-11zM-15-43v86M15-43v86"
    shackle = "M-8 0v-7a8 8 0 0 1 16 0v7"
    padlock = (
        f'<path d="{shackle}" fill="none" stroke="{INK}" stroke-width="10"/>'
        f'<path d="{shackle}" fill="none" stroke="#eef1fb" stroke-width="4.5"/>'
        f'<rect x="-15" y="-3" width="30" height="24" rx="5" fill="#ffc53d" stroke="{INK}" stroke-width="3"/>'
        f'<path d="M0 6v6" stroke="{INK}" stroke-width="5"/>'
    )
    return (
        f'<path d="{cage}" fill="none" stroke="{INK}" stroke-width="9" opacity=".7"/>'
        f'<path d="{cage}" fill="none" stroke="#cdd4ea" stroke-width="5"/>' + scaled(padlock, 1.1, 29, 25)
    )


_FIXED = {
    "*": color_bomb(),
    "C": scaled(_chocolate(), _BLOCK_SCALE),
    "S": (
        '<path d="M-31-44H27L44-27V30L30 44H-29L-44 29V-30z" fill="#79819a" stroke="#474d66" stroke-width="5"/>'
        '<path d="M-30-41H26L41-26L26-20L18-29H-22L-30-19V20L-41 28V-29z" fill="#b2b9cc"/>'
        '<path d="M41-26V29L29 41H-28L-41 28L-30 20L-20 29H19L28 19L26-20z" fill="#5e657f"/>'
        '<path d="M4-29L-3-12L9-2L3 11M9-2l11 2M-22 12l9-3" fill="none" stroke="#474d66" stroke-width="3"/>'
    ),
    "@": (
        '<circle r="37" fill="#101120" stroke="#9aa1bd" stroke-width="3"/>'
        '<path d="M0 1a4 4 0 0 1 8 0a10 10 0 0 1-20 0a15.5 15.5 0 0 1 31 0a21 21 0 0 1-42 0a26 26 0 0 1 44-19" '
        'fill="none" stroke="#d5daf0" stroke-width="5"/>'
    ),
    "I": (
        '<circle r="42" fill="#fff4d9" stroke="#f0b840" stroke-width="4"/>'
        '<path d="M-14 4Q-8-16 5-26Q6-8 15 6" fill="none" stroke="#4c7a2a" stroke-width="4"/>'
        '<path d="M5-26Q18-34 28-20Q14-13 5-26z" fill="#54b948"/>'
        '<circle cx="-14" cy="11" r="14" fill="#c9183b"/><circle cx="14" cy="14" r="14" fill="#e8294d"/>'
        '<path d="M-21 8l3-3M7 11l3-3" stroke="#fff" stroke-width="4" opacity=".8"/>'
    ),
    "lock": _lock(),
    "exit": (
        f'<circle cy="51" r="15" fill="#3fd67c" stroke="{INK}" stroke-width="3"/>'
        '<path d="M0 43v15m-7-6l7 7 7-7" fill="none" stroke="#fff" stroke-width="4"/>'
    ),
    "spawner": (
        f'<path d="M-30-62h60l-9 18h-42z" fill="#aab4e6" stroke="{INK}" stroke-width="3"/>'
        f'<path d="M-7-56l7 6 7-6" fill="none" stroke="{INK}" stroke-width="3.5"/>'
    ),
    "glow": _box(47, 13, 'fill="#fff" fill-opacity=".3" stroke="#fff" stroke-width="5"'),
    "score": f'<path d="{star(8, 44, 34)}" fill="#ffc53d"/><circle r="27" fill="#fff0b8"/>' + label("+", 48, "#a86a00"),
}


@cache
def sprite(name: str) -> str:
    """The artwork of a piece's token, or of lock, exit, spawner, glow, score, jellyN, entranceN or outletN."""
    if name in _FIXED:
        return _FIXED[name]
    if numbered := re.fullmatch(r"(X|jelly|entrance|outlet)(\d+)", name):
        kind, number = numbered[1], int(numbered[2])
        return (
            _crate(number)
            if kind == "X"
            else _jelly(number)
            if kind == "jelly"
            else _portal(number, kind == "entrance")
        )
    color = name.rstrip("hvwf!")
    return tile_art(color, name[len(color) :])
