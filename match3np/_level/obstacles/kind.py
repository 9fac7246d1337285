"""A kind of obstacle, as a mix of traits (rules 34 to 46), and the traits that make no sense together."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from enum import IntFlag, StrEnum
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from match3np._core.cells import Cell, Special
from match3np._level.obstacles.catalog import NO_SHORTHAND, Shorthand

MAX_KINDS = 40
MAX_LAYERS = 7
MAX_LARGE_LAYERS = 63
MAX_COUNTDOWN = 127
MAX_POINTS = 1_000_000
MAX_MADE_CELLS = 32  # in one generator's list

SIDES = ("right", "bottom", "left", "top")  # in the order of `cells.STEPS`
NEEDED = "needed"


class Place(StrEnum):
    """Where in a cell an obstacle is, from the bottom up."""

    FLOOR = "floor"
    PIECE = "piece"
    MARK = "mark"
    COVER = "cover"
    WALL = "wall"


class Hit(IntFlag):
    """The ways in which a wave can reach an obstacle."""

    MATCH = 1
    BESIDE = 2
    BLAST = 4
    CLEAR = 8
    CLEAR_BESIDE = 16


class Part(NamedTuple):
    """One obstacle in a cell."""

    name: str
    layers: int
    countdown: int = 0
    side: str = ""  # of a wall


class Tile(NamedTuple):
    color: int = 0  # from 1; 0 is left to chance
    special: Special = Special.NONE
    is_colorless: bool = False
    either_stripe: bool = False  # "striped": its direction is drawn


class Filling(NamedTuple):
    """A cell that is put on the board during a game (rule 42). With no tile and no piece, it keeps the tile there."""

    tile: Tile | None = None
    parts: tuple[Part, ...] = ()  # bottom first


class Goal(NamedTuple):
    """Rule 30. `opens_at` is written in the same way."""

    name: str  # its key: a color, "score", a special, or an obstacle's `goal_name`
    amount: int | None  # None asks for all
    kind: str = ""  # the name of the obstacle that it is about
    counts_hits: bool = False  # layers taken, and not obstacles removed


@dataclass(frozen=True)
class Effect:
    """Rule 41."""

    becomes: Filling | Literal["needed"] | None = None
    blast: Literal["row", "column", "board"] | int | None = None  # a number is a square's side, and odd
    fish: int = 0
    hits: str = ""


@dataclass(frozen=True)
class Making:
    """Rule 43."""

    what: tuple[Filling, ...] = ()
    count: int = 1
    every: int = 1
    unless_hit: bool = False
    shared: bool = False
    reach: int = 0  # in steps; 0 is any distance
    bare: bool = False
    joins: str = ""  # the kind whose shared making it takes part in. Then nothing else is set


@dataclass(frozen=True)
class Look:
    """What is left empty follows from the name."""

    shape: str = ""
    color: str = ""
    label: str = ""


class Trait(NamedTuple):
    """All that is known of a trait outside the engine. Its key, schema, refusals, legend and plane follow from this."""

    meaning: str  # for the manual and the schema
    phrase: str = ""  # for the legend of a kind that has it. `{}` stands for its value
    places: tuple[Place, ...] = tuple(Place)
    not_with: tuple[str, ...] = ()
    usual: str = ""  # its default in words, where that is not one value
    has_plane: bool = True  # in observations


def trait(default: Any, meaning: str, **record: Any) -> Any:
    return field(default=default, metadata={Trait: Trait(meaning, **record)})


_PIECE, _IN_CELL = (Place.PIECE,), tuple(place for place in Place if place != Place.WALL)


@dataclass(frozen=True)
class Obstacle:
    name: str
    place: Place = trait(
        Place.PIECE,
        "A `piece` fills a cell. A `floor` lies under the piece, and a `cover` over it. A `mark` rides on a tile, and "
        "moves and goes with it. A `wall` stands on one side of a cell, and only blasts cross it",
        has_plane=False,
    )
    layers: Annotated[int, Meta(ge=1, le=MAX_LARGE_LAYERS)] = trait(1, "Hits to remove it", has_plane=False)
    hit_by: Hit = trait(
        Hit.BESIDE | Hit.BLAST,
        "A list of: `match`, through its cell; `beside`, a match next to it; `clear`, the tile in its cell is cleared; "
        "`clear_beside`, a tile next to it is cleared in any way; `blast`",
        usual="Piece: `beside`, `blast`. Floor: `clear`, `blast`. Cover, mark: `match`, `blast`. Wall: none",
        has_plane=False,
    )
    color: int = trait(0, "Only matches of this color count as `match` or `beside`", usual="Any")  # from 1
    lasting: bool = trait(False, "Hits count and set off `on_hit`, but take no layer", phrase="is never used up")
    falls: bool = trait(
        False,
        "A piece falls. A mark falls with its tile, and with `falls = false` it `holds` that in place",
        phrase="falls",
        places=_PIECE,
    )
    swaps: bool = trait(
        False,
        "A piece can be swapped. For a cover or a mark: the piece under it can be",
        places=(Place.PIECE, Place.MARK, Place.COVER),
        usual="Whether it falls",
    )
    exits: bool = trait(False, "A piece that falls leaves by an exit", phrase="leaves by an exit", places=_PIECE)
    stops_lines: bool = trait(False, "A row or column blast ends at it", phrase="stops row and column blasts")
    unravels: bool = trait(
        False,
        "When a hit takes a piece's last layer, all of its kind that are joined to it go too",
        phrase="takes all that are joined to it when it goes",
        places=_PIECE,
        not_with=("size", "lasting"),
    )
    size: tuple[int, int] = trait(
        (1, 1),
        "Rows and columns of one obstacle. It stays in place, and each of its cells that is hit takes a layer",
        places=(Place.PIECE, Place.FLOOR),
        not_with=("falls", "swaps"),
    )
    holds: bool = trait(
        False,
        "It keeps its piece from falling",
        phrase="holds its piece",
        places=(Place.MARK, Place.COVER),
        usual="true for a cover",
    )
    hides: bool = trait(
        False,
        "The tile under it does not match",
        phrase="keeps its tile from matching",
        places=(Place.COVER,),
        not_with=("swaps",),
    )
    shields: bool = trait(
        True,
        "A hit goes no further down, whether or not it damages this",
        places=_IN_CELL,
        usual="true, but for a mark",
    )
    paints: bool = trait(
        False,
        'A floor is never removed, and spreads. Its `"all"` is every cell that can have it',
        phrase="spreads with matches and blasts",
        places=(Place.FLOOR,),
        not_with=(
            *("layers", "size", "hit_by", "color", "lasting", "stops_lines"),
            *("countdown", "makes", "on_hit", "on_removed", "opens_at"),
        ),
        has_plane=False,
    )
    countdown: Annotated[int, Meta(ge=0, le=MAX_COUNTDOWN)] = trait(
        0,
        "Goes down after each move. At 0 the game is lost, as `timer`",
        phrase="loses the game when it has counted down",
        places=_IN_CELL,
        usual="None",
        has_plane=False,
    )
    makes: Making | None = trait(None, "A table of what it puts on the board after a move", places=_IN_CELL)
    on_hit: Effect | None = trait(None, "A table of the effects that each hit sets off")
    on_removed: Effect | None = trait(None, "A table of the effects that its last hit sets off")
    opens_at: Goal | None = trait(None, "It is removed when one count is reached, written as a goal is: `{ key = 3 }`")
    as_needed: bool = trait(
        True, 'An effect that becomes `"needed"` may give one, if a goal asks for it', has_plane=False
    )
    points: Annotated[int, Meta(ge=0, le=MAX_POINTS)] = trait(0, "For each layer", has_plane=False)
    look: Look = trait(
        Look(),
        'Its `shape`; its `color`, as a name or as `"#3fa7d6"`; and a `label` of up to 3 characters',
        usual="From its name",
        has_plane=False,
    )
    shorthand: Shorthand = NO_SHORTHAND

    def has(self, name: str) -> bool:
        """Whether that trait is on: not false, none or empty, and for layers and size, more than one."""
        value = getattr(self, name)
        return bool(value) and not (name in ("layers", "size") and value == getattr(Obstacle, name))

    def number_of(self, name: str) -> int:
        """The trait's value if that is a number, and else whether it is on."""
        return int(value if isinstance(value := getattr(self, name), int) else self.has(name))

    @property
    def goal_name(self) -> str:
        return self.shorthand.plural or self.name

    @property
    def is_in_grid(self) -> bool:
        """Whether its layers are written in a grid of their own. That can hold only a plain floor."""
        is_plain_floor = self.place == Place.FLOOR and not (self.paints or self.is_large or self.countdown)
        return self.shorthand.has_grid and is_plain_floor

    @property
    def is_large(self) -> bool:
        return self.has("size")

    @property
    def moves(self) -> bool:
        """Whether it can leave its cell by a fall or a swap."""
        return self.place == Place.MARK or (self.place == Place.PIECE and (self.falls or self.swaps))

    @property
    def effects(self) -> tuple[Effect, ...]:
        return tuple(effect for effect in (self.on_hit, self.on_removed) if effect)

    @property
    def fillings(self) -> tuple[Filling, ...]:
        """All that it can put on the board, but for what is "needed"."""
        become = tuple(effect.becomes for effect in self.effects if isinstance(effect.becomes, Filling))
        return (*(self.makes.what if self.makes else ()), *become)

    def cells_from(self, corner: Cell) -> tuple[Cell, ...]:
        """The cells of one of this kind, from its top left one."""
        return tuple((corner[0] + down, corner[1] + right) for down, right in itertools.product(*map(range, self.size)))

    def as_part(self) -> Part:
        """One of this kind, as its name alone gives it."""
        return Part(self.name, self.layers, self.countdown)


TRAITS: dict[str, Trait] = {each.name: each.metadata[Trait] for each in fields(Obstacle) if each.metadata}


def conflicts(kind: Obstacle) -> Iterator[tuple[str, str]]:
    """Each trait that is at fault, and why. The engine relies on never meeting one."""
    has = {name: kind.has(name) for name in TRAITS}
    has["swaps"] = kind.swaps and not (kind.falls and (kind.is_large or kind.place != Place.PIECE))  # told once
    for name, trait in ((name, trait) for name, trait in TRAITS.items() if has[name]):
        if kind.place not in trait.places and len(trait.places) == len(Place) - 1:
            yield name, f"{name} makes no sense for a {kind.place}"
        elif kind.place not in trait.places:
            yield name, f"{name} is for a {' or a '.join(trait.places)}, and the place of {kind.name} is {kind.place}"
        yield from ((other, f"{name} and {other} make no sense together") for other in trait.not_with if has[other])
    if kind.exits and not kind.falls:
        yield "exits", "exits needs falls = true"
    if kind.layers > MAX_LAYERS and not kind.is_large:
        yield "layers", f"layers go up to {MAX_LAYERS} without a size, not {kind.layers}"
    if kind.place == Place.WALL:
        yield from _of_wall(kind)
    elif Hit.CLEAR in kind.hit_by and kind.place == Place.PIECE:
        yield "hit_by", "hit_by has clear, but the cell of a piece has no tile to clear"
    elif Hit.CLEAR in kind.hit_by and kind.place != Place.FLOOR and kind.shields:
        yield "hit_by", f"hit_by has clear, but a {kind.place} that shields keeps its tile from being cleared"
    for name in ("on_hit", "on_removed"):
        if (effect := getattr(kind, name)) and isinstance(side := effect.blast, int) and side % 2 == 0:
            yield name, f"the side of a square blast must be odd, so that it has a center, and {side} is not"


def _of_wall(kind: Obstacle) -> Iterator[tuple[str, str]]:
    for hit in kind.hit_by & (Hit.MATCH | Hit.CLEAR):
        yield (
            "hit_by",
            f"hit_by has {str(hit.name).lower()}, but a wall stands between cells; use beside or clear_beside",
        )
    for trait in ("on_hit", "on_removed"):
        if (effect := getattr(kind, trait)) and effect.becomes:
            yield trait, "becomes makes no sense for a wall, which has no cell"
