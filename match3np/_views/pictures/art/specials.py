"""The specials that a level declares: a shape of their own, or that of the preset that they are most like."""

from functools import lru_cache

from match3np._core.text import printable
from match3np._level.cell_notation import SPECIAL_TOKENS, tile_text
from match3np._level.contents import Tile
from match3np._level.specials.special import SpecialKind, Specials
from match3np._views.pictures.art.brush import GOLD, INK, scaled, solid, star, turned
from match3np._views.pictures.art.obstacles import figure, tag
from match3np._views.pictures.art.shapes import SHAPES
from match3np._views.pictures.art.tiles import plain_tile, tile_art, tile_color
from match3np._views.pictures.styles import PAINTS, Style, initials


@lru_cache(maxsize=1024)
def special_art(specials: Specials, code: int, color: str) -> str:
    """The color is written as for `tile_art`."""
    face = specials.faces[code]
    kind, number = face.kind, int(color) if color.isdigit() else 0
    if kind.look.shape:
        paint = PAINTS.get(kind.look.color, kind.look.color) or (
            tile_color(number) if color else SHAPES[kind.look.shape].paint
        )
        glow = solid(star(12, 50, 41), GOLD if face.is_primed else "#fff", INK, 2)
        art = glow + scaled(figure(Style(kind.look.shape, paint, "")), 0.8)
        art += scaled(plain_tile(number), 0.36, -30, -30) if number else ""
        if len(kind.codes) > 1 and not face.is_primed:
            art += turned(solid("M-52 0l16-14v28zM52 0l-16-14v28z", "#fff", INK, 3), 90 * kind.codes.index(code))
    else:
        token = SPECIAL_TOKENS[face.family_code(code)]
        art = tile_art(token if token == "*" else color + token)
    label = printable(kind.look.label).strip() or (
        "" if kind.look.shape or kind.is_preset else _initials(specials, kind)
    )
    return art + tag(label) if label else art


def _initials(specials: Specials, kind: SpecialKind) -> str:
    labels: dict[str, str] = {}
    for name in specials.kinds:
        labels[name] = next(label for label in initials(name) if label not in labels.values())
    return labels[kind.name]


def tile_sprite(tile: Tile, specials: Specials | None) -> str:
    if specials and tile.special and specials.name_of(tile.special) in specials.declared:
        return special_art(specials, tile.special, "" if tile.is_colorless else str(tile.color or "?"))
    return tile_art(tile_text(tile))


def special_icon(specials: Specials, name: str) -> str:
    kind = specials.kinds[name]
    return special_art(specials, kind.codes[0], "" if kind.colorless else "0")
