"""How each kind of obstacle is drawn, so that no two in a picture look alike, even without color."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from match3np._board.obstacle import Obstacle, Place
from match3np._core.cells import COLOR_NAMES
from match3np._render.art.shapes import SHAPES
from match3np._render.art.tiles import TILE_COLORS, tile_color
from match3np._render.text import printable

MAX_LABEL = 3  # characters
PAINTS = dict(zip(COLOR_NAMES, TILE_COLORS, strict=True)) | {
    "brown": "#a86a3c",
    "gray": "#9aa1b8",
    "white": "#f4f4f8",
    "black": "#44465c",
    "gold": "#f0b830",
}

# For a name that suggests no shape. Their paints are duller than any tile's.
_PLAIN_SHAPES = {
    Place.FLOOR: ("tiles", "sand", "water"),
    Place.PIECE: ("block", "disc", "hexagon", "shield"),
    Place.MARK: ("disc", "hexagon", "shield"),
    Place.COVER: ("net", "bubble", "ice"),
    Place.WALL: ("bar", "bricks"),
}
_PLAIN_PAINTS = ("#c98f6b", "#7fb5a0", "#a595d6", "#c9b45a", "#6fa8c9", "#c98fb0", "#9cb56b", "#b0a79a")


class Style(NamedTuple):
    """A kind's `Look`, with nothing left open."""

    shape: str
    paint: str
    label: str


def styles_of(kinds: Iterable[Obstacle]) -> dict[Obstacle, Style]:
    """A style for each kind. Those that would differ only in paint are labeled with their initials."""
    return _styles(tuple(dict.fromkeys(kinds)))


@lru_cache(maxsize=64)
def _styles(kinds: tuple[Obstacle, ...]) -> dict[Obstacle, Style]:
    # Several levels may each have their own kind of one name, and those are not told apart.
    own = {kind: _own_style(kind) for kind in kinds}
    named = {(kind.name, style): kind for kind, style in own.items()}
    alike = Counter((style.shape, style.label, kind.color) for (_, style), kind in named.items())
    taken = {style.label for style in own.values()}
    labels = {}
    for (name, style), kind in named.items():
        is_vague = not (kind.look.shape or style.label or _shape_in(name))
        is_original = name == style.shape and not style.label
        if is_vague or (alike[style.shape, style.label, kind.color] > 1 and not is_original):
            labels[name, style] = next(label for label in initials(name) if label not in taken)
            taken.add(labels[name, style])
    return {kind: style._replace(label=labels.get((kind.name, style), style.label)) for kind, style in own.items()}


def _own_style(kind: Obstacle) -> Style:
    look, dice = kind.look, zlib.crc32(kind.name.encode())
    shape, plain = look.shape or _shape_in(kind.name), _PLAIN_SHAPES[kind.place]
    usual = SHAPES[shape].paint if shape else _PLAIN_PAINTS[dice // 12 % len(_PLAIN_PAINTS)]
    paint = PAINTS.get(look.color, look.color) or (tile_color(kind.color) if kind.color else usual)
    return Style(shape or plain[dice % len(plain)], paint, printable(look.label))


def _shape_in(name: str) -> str:
    return next((word for word in reversed(re.findall("[a-z]+", name)) if word in SHAPES), "")


def initials(name: str) -> Iterator[str]:
    """Short forms of a name, the most telling first. There is no end of them."""
    first, *others = re.findall(r"[^\W\d_]+|\d+", name) or ["x"]
    if others:
        yield (first[0] + "".join(word if word.isdigit() else word[0] for word in others))[:MAX_LABEL].upper()
    yield first[:2].capitalize()
    yield first[:MAX_LABEL].capitalize()
    yield from (f"{first[0].upper()}{number}" for number in count(2))
