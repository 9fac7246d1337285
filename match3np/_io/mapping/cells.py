"""A cell from what its layers mean, and the codes that give a wanted cell."""

import functools
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, cast

from match3np._core.cells import Special
from match3np._io.mapping.legends import TO_FILL_IN, WILDCARD, Code, Legend
from match3np._level.cell_notation import Kinds, TypedCell, read_cell, tile_text
from match3np._level.contents import Tile
from match3np._level.diagnostics import Refusal
from match3np._level.effects.effect import DIRECTIONS
from match3np._level.obstacles.kind import Place

LISTED = "listed"  # the code of a cell in a list whose entries have no other
SPAWNER, EXIT, PORTAL_IN, PORTAL_OUT, PASSABLE, GRAVITY = (
    "spawner",
    "exit",
    "portal_in",
    "portal_out",
    "passable",
    "gravity",
)
_ROUTE = re.compile(
    rf"{SPAWNER}(:\w+)?|{EXIT}|({PORTAL_IN}|{PORTAL_OUT})(:\w+)?|{PASSABLE}|{GRAVITY}:({'|'.join(DIRECTIONS)})"
)
_MOST_TRIED = 4096  # combinations of codes for one cell

CodePlace = tuple[int, str]  # a plane's number, and a field of its records
CellCodes = Mapping[CodePlace, str | None]  # of one cell; None where a list does not have it


class CellMeaning(NamedTuple):
    """All that some codes say of a cell."""

    cell: TypedCell = TypedCell(None, ())
    routes: frozenset[str] = frozenset()

    @property
    def is_hole(self) -> bool:
        return self.cell.no_piece == "#"

    def same_as(self, other: "CellMeaning") -> bool:
        return self._essence == other._essence

    @property
    def _essence(self) -> object:
        return self.cell.tile, sorted(self.cell.parts), self.cell.no_piece, self.routes


@functools.lru_cache(maxsize=4096)
def meaning_in(text: str, kinds: Kinds) -> CellMeaning:
    """Of a legend's entry. Raises ValueError."""
    words = [word.strip() for word in text.split("+")] if text else []
    routes = {word for word in words if _ROUTE.fullmatch(word.lower()) and word.lower().partition(":")[0] not in kinds}
    rest = "+".join(word for word in words if word not in routes)
    return CellMeaning(read_cell(rest, kinds) if rest else CellMeaning().cell, frozenset(map(str.lower, routes)))


def require_cells(legend: Legend, kinds: Kinds) -> None:
    for code, text in legend.meanings.items():
        try:
            meaning_in("" if text == TO_FILL_IN else text, kinds)
        except ValueError as error:
            raise Refusal(str(error), (*legend.key, ",".join(code))) from None


@functools.lru_cache(maxsize=4096)
def joined(texts: tuple[str, ...], kinds: Kinds) -> CellMeaning:
    """A hole empties the other layers. `?` and `.` give way to any piece, and a color and a special are one tile."""
    meanings = [meaning_in(text, kinds) for text in texts]
    routes, cells = frozenset().union(*(one.routes for one in meanings)), [one.cell for one in meanings]
    if any(one.is_hole for one in meanings):
        kept = {route for route in routes if PASSABLE in routes and route.startswith((PASSABLE, SPAWNER))}
        return CellMeaning(read_cell("#", kinds), frozenset(kept))
    tiles = [cell.tile for cell in cells if cell.tile]
    words = [cell._replace(tile=None, no_piece="").text(kinds) for cell in cells if cell.parts]
    pieces = [tile_text(tile) for tile in _merged(tiles)]
    if not (pieces or any(kinds[part.name].place == Place.PIECE for cell in cells for part in cell.parts)):
        pieces = ["." if any(cell.no_piece for cell in cells) else "?"]
    return CellMeaning(read_cell("+".join([*pieces, *words]), kinds), routes)


def _merged(tiles: list[Tile]) -> list[Tile]:
    """Those that are more than a random tile, as one where they can be."""
    marked = [tile for tile in tiles if tile != Tile()]
    colors, specials = ({getattr(tile, name) for tile in marked} - {0} for name in ("color", "special"))
    if len(tiles) < 2 or not marked or len(colors) > 1 or len(specials) > 1:
        return marked
    tile = max(marked, key=lambda tile: tile.special)
    return [
        tile
        if tile.special == Special.COLOR_BOMB or (tile.name and tile.is_colorless)
        else tile._replace(color=max(colors, default=0), is_colorless=False)
    ]


@dataclass(frozen=True, eq=False)
class BoundLayer:
    """A legend, and where a file has the parts of its codes."""

    legend: Legend
    places: tuple[CodePlace, ...]
    is_list: bool
    is_fixed: bool
    unlisted: str = ""

    def text(self, codes: CellCodes) -> str:
        code = tuple(codes[place] for place in self.places)
        return self.unlisted if None in code else self.legend[cast(Code, code)]


def codes_for(
    wanted: CellMeaning, rank: int, codes: CellCodes, layers: Sequence[BoundLayer], kinds: Kinds
) -> CellCodes | None:
    """The codes that give the cell, with the fewest changes to `codes`. `rank` is its place in a large obstacle."""
    best, least = None, (math.inf, math.inf)
    options = [_options(layer, wanted, rank, codes, kinds) for layer in layers]
    for chosen in islice(itertools.product(*options), _MOST_TRIED):
        tried = {**codes, **{place: part for option in chosen for place, part in option.items()}}
        with suppress(ValueError):
            texts = tuple(layer.text(tried) for layer in layers)
            # A game may put a tile under a piece if a layer still asks for one.
            n_hidden = 0 if wanted.cell.tile else sum(meaning_in(text, kinds).cell.tile is not None for text in texts)
            cost = n_hidden, sum(tried[place] != codes[place] for place in codes)
            if cost < least and joined(texts, kinds).same_as(wanted):
                best, least = tried, cost
    return best


def _options(layer: BoundLayer, wanted: CellMeaning, rank: int, codes: CellCodes, kinds: Kinds) -> list[CellCodes]:
    """The changes after which a layer says nothing against the wanted cell: one for each thing that it could say."""
    if layer.is_fixed:
        return [{}]
    options: dict[str, list[CellCodes]] = defaultdict(list)
    if _is_within(meaning_in(own := layer.text(codes), kinds), wanted) and not _is_large(own, kinds):
        options[own].append({})
    if layer.is_list and _is_within(meaning_in(layer.unlisted, kinds), wanted):
        options[layer.unlisted].append(dict.fromkeys(layer.places))
    for text in dict.fromkeys(layer.legend.meanings.values()):
        if text == TO_FILL_IN or not _is_within(meaning_in(text, kinds), wanted):
            continue
        alike = layer.legend.codes_for(text)
        if alike[1:] and _is_large(text, kinds):
            alike = [alike[min(rank, len(alike) - 1)]]
        changes: list[CellCodes] = [
            {place: part for place, part in zip(layer.places, code, strict=True) if part != WILDCARD or len(code) == 1}
            for code in alike
        ]
        options[text] += sorted(changes, key=lambda change: sum(codes[at] != part for at, part in change.items()))
    # Where layers share a record, another layer may need the second.
    return [option for same in options.values() for option in same[: 1 + (len(layer.places) > 1)]] or [{}]


def _is_large(text: str, kinds: Kinds) -> bool:
    return any(kinds[part.name].is_large for part in meaning_in(text, kinds).cell.parts)


def _is_within(part: CellMeaning, whole: CellMeaning) -> bool:
    tile, own = part.cell.tile or Tile(), whole.cell.tile or Tile()
    return (
        part.routes <= whole.routes
        and set(part.cell.parts) <= set(whole.cell.parts)
        and (whole.is_hole or not part.is_hole)
        and tile.color in (0, own.color)
        and tile.special in (Special.NONE, own.special)
    )
