"""A kind of obstacle, as a mix of traits (rules 34 to 46), and the traits that make no sense together."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from enum import IntFlag, StrEnum
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from match3np._core.cells import Cell
from match3np._level.contents import Filling, Goal, Part
from match3np._level.effects.effect import (
    FOR_BARE_MAKING,
    FOR_MAKING,
    NEAREST_CELL,
    OBSTACLE_TRIGGERS,
    RENEWED,
    Aim,
    CellChoice,
    Condition,
    Effect,
    Trigger,
)
from match3np._level.obstacles.catalog import NO_SHORTHAND, Shorthand

MAX_KINDS = 40
MAX_LAYERS = 7
MAX_LARGE_LAYERS = 63
MAX_COUNTDOWN = 127
MAX_POINTS = 1_000_000

SIDES = ("right", "bottom", "left", "top")  # in the order of `cells.STEPS`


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

    def as_effect(self) -> Effect:
        at = Aim(self.count, (FOR_BARE_MAKING if self.bare else FOR_MAKING,), self.reach or None, order=NEAREST_CELL)
        return Effect(
            Trigger.MAKING, self.every, self.unless_hit, is_shared=self.shared, at=at, put=CellChoice(self.what)
        )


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


_ACTIVE = ("countdown", "makes", "opens_at", *OBSTACLE_TRIGGERS)
_OF_HITS = ("layers", "size", "hit_by", "color", "lasting", "stops_lines")
_PIECE, _IN_CELL = (Place.PIECE,), tuple(place for place in Place if place != Place.WALL)


@dataclass(frozen=True)
class Obstacle:
    name: str
    place: Place = trait(
        Place.PIECE,
        "A `piece` fills a cell. A `floor` lies under the piece, and a `cover` over it. A `mark` rides on a tile, and "
        "moves and goes with it. One that shields can ride on any piece that falls. "
        "A `wall` stands on one side of a cell, and only blasts cross it",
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
        not_with=(*_OF_HITS, *_ACTIVE, "marker", "buried", "counts_as"),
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
    on_hit: tuple[Effect, ...] = trait((), "The [effects](effects.md) that go off in each wave that damages it")
    on_removed: tuple[Effect, ...] = trait((), "Those that its last hit sets off")
    on_count: tuple[Effect, ...] = trait((), "Those that go off once their count is reached", has_plane=False)
    on_move: tuple[Effect, ...] = trait((), "Those that go off after each move")
    on_rest: tuple[Effect, ...] = trait(
        (), "Those that go off whenever the board is at rest and they can do something", has_plane=False
    )
    opens_at: Goal | None = trait(None, "It is removed when one count is reached, written as a goal is: `{ key = 3 }`")
    passable: bool = trait(
        False,
        "Other pieces fall through its cell",
        phrase="lets pieces fall through it",
        places=_PIECE,
        not_with=("falls", "size"),
    )
    once: bool = trait(
        False,
        "Its cells count as one: a match or a blast takes one layer, however many of them it reaches",
        phrase="loses one layer to each match or blast",
        places=_PIECE,
        has_plane=False,
    )
    colors: tuple[int, ...] = trait(
        (),
        "A layer for each of these, which only a match of that color beside it takes, or a blast if `hit_by` has that. "
        '`"all"` is the colors of the level, and `{ at_least = 25 }` those of such a weight',
        places=_PIECE,
        not_with=("color", "lasting", "unravels", "countdown"),
        usual="None",
        has_plane=False,
    )
    shrinks: str = trait(
        "",
        "A direction. A line of them is one bar, and a hit on any takes the cell at the other end",
        phrase="is a bar that shrinks {}ward",
        places=_PIECE,
        not_with=("size", "falls", "swaps", "unravels", "colors", "once"),
        usual="None",
        has_plane=False,
    )
    charges: bool = trait(
        False,
        "Each tile of its `color` that is cleared anywhere takes a layer from the one that has the fewest",
        phrase="is charged by each tile of its color that is cleared",
        places=_PIECE,
        not_with=("size", "falls", "swaps", "hit_by", "lasting", "colors"),
        has_plane=False,
    )
    renews: bool = trait(
        False,
        "A cover into which nothing falls. When the board is at rest, the piece that it started with comes back",
        phrase="brings its piece back",
        places=(Place.COVER,),
        not_with=(*_OF_HITS, *_ACTIVE, "swaps", "hides"),
        has_plane=False,
    )
    marker: bool = trait(
        False,
        "A floor that only marks its cell for effects. It takes no room, and no hit reaches it",
        phrase="marks its cell",
        places=(Place.FLOOR,),
        not_with=(*_OF_HITS, "countdown", "makes", "on_hit", "buried"),
        has_plane=False,
    )
    buried: bool = trait(
        False,
        "A floor that no bot sees. It takes no room, and is found when no other floor lies over it",
        phrase="is hidden until no floor lies over it",
        places=(Place.FLOOR,),
        not_with=(*_OF_HITS, *_ACTIVE),
        has_plane=False,
    )
    anywhere: bool = trait(
        False,
        "In each game, all of a buried kind move as one shape to a drawn place",
        phrase="lies elsewhere in each game",
        places=(Place.FLOOR,),
        has_plane=False,
    )
    counts_as: str = trait(
        "",
        "Another kind, toward whose goal this one counts too",
        phrase="counts as {}",
        usual="None",
        has_plane=False,
    )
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
        is_plain_floor = self.place == Place.FLOOR and self.takes_room and not (self.is_large or self.countdown)
        return self.shorthand.has_grid and is_plain_floor

    @property
    def is_large(self) -> bool:
        return self.has("size")

    @property
    def moves(self) -> bool:
        """Whether it can leave its cell by a fall or a swap."""
        return self.place == Place.MARK or (self.place == Place.PIECE and (self.falls or self.swaps))

    @property
    def takes_room(self) -> bool:
        """Whether it counts toward what a cell can hold. Those that do not lie under all else."""
        return not (self.paints or self.marker or self.buried)

    @property
    def most_layers(self) -> int:
        if self.colors or not self.takes_room:
            return len(self.colors) or 1
        return MAX_LARGE_LAYERS if self.is_large or self.charges else MAX_LAYERS

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """All of them, with those that its other traits stand for, by trigger."""
        itself = (self.name,)
        implied = {
            Effect(Trigger.COUNT, when=self.opens_at, remove=itself): self.opens_at,
            Effect(Trigger.REST, condition=Condition.UNCOVERED, remove=itself): self.buried,
            Effect(Trigger.REST, condition=Condition.CHARGED, remove=itself): self.charges,
            Effect(Trigger.REST, put=CellChoice((RENEWED,))): self.renews,
        }
        effects = [effect for trigger in OBSTACLE_TRIGGERS for effect in getattr(self, trigger)]
        effects += [effect for effect, holds in implied.items() if holds]
        effects += [self.makes.as_effect()] if self.makes and not self.makes.joins else []
        return tuple(sorted(effects, key=lambda effect: list(Trigger).index(effect.trigger)))

    @property
    def fillings(self) -> tuple[Filling, ...]:
        return tuple(filling for effect in self.effects for filling in effect.fillings)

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
    for name, needs, holds in (
        ("charges", "a color", kind.color),
        ("anywhere", "buried = true", kind.buried),
        ("renews", "holds = true", kind.holds),
        ("once", "shields = true", kind.shields),
        ("colors", "shields = true, and beside in hit_by", kind.shields and Hit.BESIDE in kind.hit_by),
    ):
        if has[name] and not holds:
            yield name, f"{name} needs {needs}"
    if kind.colors and kind.hit_by & ~(Hit.BESIDE | Hit.BLAST):
        yield "hit_by", "with colors, hit_by takes only beside and blast"
    if kind.layers > kind.most_layers and kind.takes_room:
        limit = "with these colors" if kind.colors else "without a size"
        yield "layers", f"layers go up to {kind.most_layers} {limit}, not {kind.layers}"
    if kind.place == Place.WALL:
        for hit in (str(hit.name).lower() for hit in kind.hit_by & (Hit.MATCH | Hit.CLEAR)):
            yield "hit_by", f"hit_by has {hit}, but a wall stands between cells; use beside or clear_beside"
    elif Hit.CLEAR in kind.hit_by and kind.place == Place.PIECE:
        yield "hit_by", "hit_by has clear, but the cell of a piece has no tile to clear"
    elif Hit.CLEAR in kind.hit_by and kind.place != Place.FLOOR and kind.shields:
        yield "hit_by", f"hit_by has clear, but a {kind.place} that shields keeps its tile from being cleared"
