"""The text of a cell."""

import re
from typing import NamedTuple

from tests.reference.tiles import (
    BY_CHANCE,
    COLOR_BOMB,
    COLOR_NAMES,
    FISH,
    HOLE,
    NO_TILE,
    PRIMED,
    PRIMED_WIDE,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    Tile,
    color_number,
)

# p and P, for primed tiles, are the reference's own.
SPECIAL_LETTERS = {"": 0, "h": STRIPED_ROW, "v": STRIPED_COLUMN, "w": WRAPPED, "f": FISH, "*": COLOR_BOMB}
SPECIAL_LETTERS |= {"p": PRIMED, "P": PRIMED_WIDE}
PIECE_LETTERS = {"S": "stone", "C": "chocolate", "@": "swirl", "I": "ingredient"}


class Part(NamedTuple):
    """One obstacle in a cell."""

    name: str
    layers: int
    countdown: int = 0
    side: str = ""


class Written(NamedTuple):
    tile: Tile | None  # None if the text names no tile, empty cell or hole
    parts: list
    either_stripe: bool  # it is "striped"


def tokens_of(text):
    return [line.split() for line in text.replace("/", "\n").splitlines() if line.strip()]


def read_cell(text, kinds):
    tile, parts, either_stripe = None, [], False
    for word in (word for token in text.split("+") for word in _spelled_out(token)):
        if word in (".", "#"):
            tile = NO_TILE if word == "." else HOLE
        elif (name := word.partition(".")[0]) in kinds.specials:
            special, stripe = kinds.specials[name], word.partition(".")[2]
            has_no_color = name == "color_bomb" or (special.colorless and special.codes[0] > PRIMED_WIDE)
            tile = Tile(0 if has_no_color else tile.color if tile else BY_CHANCE, special.codes[stripe == "v"])
            either_stripe = len(special.codes) == 2 and not stripe
        elif word in COLOR_NAMES:
            tile = Tile(color_number(word))
        elif found := re.fullmatch(r"([1-8?]?)([hvwf*]?)", word):
            tile = Tile(BY_CHANCE if found[1] == "?" else int(found[1] or 0), SPECIAL_LETTERS[found[2]])
        else:
            parts.append(_part(word, kinds))
    return Written(tile, parts, either_stripe)


def _spelled_out(token):
    if token.endswith("L"):
        return [*_spelled_out(token[:-1]), "lock"]
    return ["crate:" + token[1:] if token[0] == "X" else PIECE_LETTERS.get(token, token)]


def _part(word, kinds):
    kind = kinds[re.split("[.:]", word)[0]]
    number, side = re.search(r":(\d+)", word), re.search(r"\.([a-z]+)", word)
    layers, countdown = kind.layers, kind.countdown
    if number and countdown:
        countdown = int(number[1])
    elif number:
        layers = int(number[1])
    return Part(kind.name, layers, countdown, side[1] if side else "")
