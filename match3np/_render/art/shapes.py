"""The shapes that a `look` can name."""

from collections.abc import Callable
from typing import NamedTuple

from match3np._board.obstacle import Place
from match3np._render.art import figures, surfaces


class Shape(NamedTuple):
    draw: Callable[[str], str]
    paint: str  # its own, for a kind that names none
    made_for: Place


_PAINTS = {
    Place.PIECE: {
        figures.box: "#d9a066",
        figures.vase: "#35b8b0",
        figures.mailbox: "#e04a4a",
        figures.cupboard: "#b9743c",
        figures.key: "#ffc53d",
        figures.chest: "#a85a30",
        figures.fountain: "#3fa9f5",
        figures.fuse: "#e8402f",
        figures.crate: "#e6b06a",
        figures.stone: "#79819a",
        figures.chocolate: "#774529",
        figures.swirl: "#d5daf0",
        figures.ingredient: "#e8294d",
        figures.barrel: "#b5773f",
        figures.cake: "#fdeef5",
        figures.egg: "#f7ecd4",
        figures.gem: "#6fe0e8",
        figures.balloon: "#ff7aa8",
        figures.gear: "#a9b2cc",
        figures.shell: "#ffb9a3",
        figures.mushroom: "#e0523f",
        figures.bell: "#f5b93a",
        figures.safe: "#8f9bb8",
        figures.nest: "#a8703c",
        figures.gift: "#d95fb0",
        figures.block: "#9aa3c2",
        figures.disc: "#c9a15a",
        figures.hexagon: "#7fb5a0",
        figures.shield: "#8b9be0",
    },
    Place.FLOOR: {
        surfaces.jelly: "#b46bb8",
        surfaces.grass: "#4c9a3c",
        surfaces.carpet: "#b8324e",
        surfaces.water: "#2f86c9",
        surfaces.sand: "#c9a866",
        surfaces.tiles: "#7f8fa8",
    },
    Place.COVER: {
        surfaces.lock: "#cdd4ea",
        surfaces.honey: "#f59e14",
        surfaces.chain: "#c3cbe0",
        surfaces.ice: "#a8e4ff",
        surfaces.bubble: "#ffb3e2",
        surfaces.net: "#ead9b0",
    },
    Place.WALL: {surfaces.fence: "#f0d9a8", surfaces.bricks: "#c4573c", surfaces.bar: "#b9c1dc"},
}

PLAQUES = ("block", "disc", "hexagon", "shield")  # these are blank, with room for a label
SHAPES = {
    draw.__name__: Shape(draw, paint, place) for place, paints in _PAINTS.items() for draw, paint in paints.items()
}
