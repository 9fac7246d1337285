"""The keys of a level file, with their types and limits. The readers and the JSON Schema both follow from these."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Required, TypedDict

from msgspec import Meta

from match3np._core.cells import COLOR_NAMES, MAX_CELLS, MAX_COLORS, MAX_SIDE
from match3np._level.effects.effect import (
    DIRECTIONS,
    MAX_DRAWN_SIDE,
    MAX_EFFECTS_OF_A_TRIGGER,
    MAX_OPTIONS,
    MOVES,
    OBSTACLE_TRIGGERS,
)
from match3np._level.layout import MAX_SCATTERED
from match3np._level.obstacles.kind import MAX_LAYERS, MAX_POINTS, TRAITS, Hit, Obstacle, Place
from match3np._level.obstacles.looks import MAX_LABEL, SHAPE_NAMES
from match3np._level.rule_flags import MAX_FISH_COUNT, PRESETS, RULE_FLAGS, RuleFlags
from match3np._level.specials.special import GROUP_SHAPES

FORMAT = 3
MAX_MOVES = 100_000
MAX_NAME = 300
MAX_WEIGHT = 1_000_000_000
MAX_AMOUNT = 1_000_000_000
MAX_SCORE = 2**62  # no move can score as much again, so a score never overflows
MAX_MULTIPLIER = 100
MAX_DECLARATIONS = 256
MAX_PERIOD = 1_000  # moves between makings or timed drops
MAX_CELL_TEXT = 500
MAX_FIRST_PIECES = 63  # of one spawner
MAX_PATHS = 128

if TYPE_CHECKING:  # a type checker takes no Literal that is made from a table
    ColorName = str
    Figure = str
    Move = str
    Direction = str
    GroupShape = str
    PlaceName = str
    HitName = str
    Preset = str
else:
    ColorName = Literal[COLOR_NAMES]
    Move = Literal[MOVES]
    Direction = Literal[DIRECTIONS]
    GroupShape = Literal[(*GROUP_SHAPES, "none")]
    Preset = Literal[tuple(PRESETS)]
    Figure = Literal[SHAPE_NAMES]
    PlaceName = Literal[tuple(map(str, Place))]
    HitName = Literal[tuple(hit.name.lower() for hit in Hit)]

Color = ColorName | Annotated[int, Meta(ge=1, le=MAX_COLORS)]
TypedColors = Annotated[int, Meta(ge=1, le=MAX_COLORS)] | list[Color] | dict[str, Annotated[float, Meta(ge=0)]]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Index = Annotated[int, Meta(ge=0, le=MAX_SIDE - 1)]
RowCol = Annotated[list[Index], Meta(min_length=2, max_length=2)]
CellText = Annotated[str, Meta(max_length=MAX_CELL_TEXT)]
TypedGrid = str | list[str | list[str | int]]
Count = Annotated[int, Meta(ge=0, le=MAX_CELLS)]
Period = Annotated[int, Meta(ge=1, le=MAX_PERIOD)]
Points = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
Score = Annotated[int, Meta(ge=0, le=MAX_SCORE)]
Amount = Annotated[int, Meta(ge=1, le=MAX_SCORE)] | Literal["all"]


class HitsKeys(TypedDict):
    """Counts the layers that are taken, and not the obstacles removed."""

    hits: Amount


Goals = dict[str, Amount | HitsKeys]


class ScoringKeys(TypedDict, total=False):
    """Points for a tile, for making a special, for a layer of some obstacles, and for a move left on a win."""

    points: Points
    multiplier: Annotated[int, Meta(ge=0, le=MAX_MULTIPLIER)]
    striped: Points
    wrapped: Points
    color_bomb: Points
    fish: Points
    jelly: Points
    locks: Points
    crates: Points
    chocolate: Points
    swirls: Points
    ingredients: Points
    stone: Points
    move_left: Points


class MakingKeys(TypedDict, total=False):
    """After a move it puts `count` of `what` on the nearest plain tiles."""

    what: CellText | Annotated[list[CellText], Meta(min_length=1, max_length=MAX_OPTIONS)]
    count: Annotated[int, Meta(ge=1, le=MAX_CELLS)]
    every: Period
    unless_hit: bool
    shared: bool
    reach: Count
    bare: bool
    joins: CellText


Names = CellText | Annotated[list[CellText], Meta(max_length=MAX_DECLARATIONS)]
TypedSet = (
    CellText | Annotated[int, Meta(ge=1, le=MAX_COLORS)] | Annotated[list[CellText], Meta(max_length=MAX_DECLARATIONS)]
)
TypedShape = (
    Annotated[int, Meta(ge=1, le=2 * MAX_SIDE - 1)]
    | CellText
    | Annotated[list[CellText], Meta(max_length=MAX_DRAWN_SIDE)]
)
TypedChoice = (
    CellText
    | Annotated[list[CellText], Meta(max_length=MAX_OPTIONS)]
    | dict[str, Annotated[float, Meta(ge=0, le=MAX_WEIGHT)]]
)


class AimKeys(TypedDict, total=False):
    """It picks cells in the place of its own."""

    pick: Annotated[int, Meta(ge=1, le=MAX_CELLS)] | Literal["all"]
    of: TypedSet
    within: Count
    prefer: CellText | Annotated[list[TypedSet], Meta(max_length=MAX_OPTIONS)]


class EffectKeys(TypedDict, total=False):
    """When it goes off, on which cells, and what it does there."""

    every: Period
    unless_hit: bool
    when: Goals
    unless_joined: CellText
    unless_blocked: bool
    while_needed: bool
    at: AimKeys
    becomes: TypedChoice
    blast: TypedShape
    strength: Annotated[int, Meta(ge=1, le=MAX_LAYERS)] | Literal["all"]
    width: Annotated[int, Meta(ge=1, le=MAX_SIDE - 1)]
    length: Annotated[int, Meta(ge=1, le=MAX_SIDE)]
    again: bool
    converts: CellText
    fire: CellText
    remove: bool | Names
    fish: Annotated[int, Meta(ge=0, le=MAX_FISH_COUNT)]
    hits: CellText
    put: TypedChoice
    area: TypedShape
    at_most: Annotated[int, Meta(ge=1, le=MAX_CELLS)]
    recolor: CellText | Annotated[int, Meta(ge=1, le=MAX_COLORS)]
    move: Move
    stopped_by: Names
    destroys: Names


Effects = EffectKeys | Annotated[list[EffectKeys], Meta(max_length=MAX_EFFECTS_OF_A_TRIGGER)]


class WeightKeys(TypedDict):
    """The level's colors that have at least this weight."""

    at_least: Annotated[float, Meta(ge=0, le=MAX_WEIGHT)]


class LookKeys(TypedDict, total=False):
    """How it is drawn."""

    shape: Figure
    color: CellText
    label: Annotated[str, Meta(max_length=MAX_LABEL)]


Maker = GroupShape | Annotated[int, Meta(ge=4, le=MAX_SIDE)]


class SpecialKeys(TypedDict, total=False):
    """A kind of special."""

    like: CellText
    made_by: Maker | Annotated[list[Maker], Meta(max_length=MAX_SIDE)]
    colorless: bool
    turns: bool
    on_made: Literal["fire"] | Effects
    on_fired: Effects
    points: Points
    look: LookKeys


def _table(name: str, about: str, types: dict[str, Any], meanings: dict[str, str]) -> Any:
    described = {key: Annotated[types[key], Meta(description=meaning)] for key, meaning in meanings.items()}
    table: Any = TypedDict(name, described, total=False)  # type: ignore[misc]
    table.__doc__ = about
    return table


# The traits that are typed otherwise than an Obstacle holds them.
_TYPED_TRAITS = {
    "like": CellText,
    "place": PlaceName,
    "hit_by": HitName | Annotated[list[HitName], Meta(max_length=len(Hit))],
    "color": Color,
    "size": Annotated[list[Side], Meta(min_length=2, max_length=2)],
    "makes": MakingKeys,
    **dict.fromkeys(map(str, OBSTACLE_TRIGGERS), Effects),
    "colors": Literal["all"] | Annotated[list[Color], Meta(max_length=MAX_COLORS)] | WeightKeys,
    "shrinks": Direction,
    "counts_as": CellText,
    "opens_at": Goals,
    "look": LookKeys,
}
Traits = _table(
    "Traits",
    "A kind of obstacle.",
    Obstacle.__annotations__ | _TYPED_TRAITS,
    {"like": "Another kind, whose traits this one starts from"} | {name: each.meaning for name, each in TRAITS.items()},
)
RuleKeys = _table(
    "RuleKeys",
    "A preset, and the rule flags that differ from it.",
    RuleFlags.__annotations__ | {"preset": Preset},
    {"preset": "The rules to start from"} | {name: each.meaning for name, each in RULE_FLAGS.items()},
)


class TimingKeys(TypedDict, total=False):
    """A drop that comes by count or by time, and beyond that by a chance."""

    at_least: Count
    every: Period
    at_most: Count
    per_move: Annotated[int, Meta(ge=1, le=MAX_CELLS)]
    chance: Annotated[float, Meta(ge=0, le=1)]


class SpawnerKeys(TypedDict, total=False):
    """Changes the default spawners, or adds more."""

    columns: list[Index]
    cells: list[RowCol]
    colors: TypedColors
    drops: dict[str, Annotated[float, Meta(ge=0, le=1)] | TimingKeys]
    caps: dict[str, Count]
    first: (
        Annotated[str, Meta(max_length=MAX_FIRST_PIECES * MAX_CELL_TEXT)]
        | Annotated[list[CellText | Annotated[int, Meta(ge=1, le=MAX_COLORS)]], Meta(max_length=MAX_FIRST_PIECES)]
    )
    drops_wait: bool
    enabled: bool


PortalKeys = TypedDict("PortalKeys", {"from": RowCol, "to": RowCol})


def _means(meaning: str) -> Meta:
    return Meta(description=meaning)


class LevelKeys(TypedDict, total=False):
    """A match3np level."""

    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    name: Annotated[Annotated[str, Meta(max_length=MAX_NAME)] | int, _means("The name, which may be empty")]
    use: Annotated[str, _means('A game file, a bundled game, or "" for none')]
    moves: Required[Annotated[int, Meta(ge=1, le=MAX_MOVES), _means("The move limit")]]
    colors: Annotated[TypedColors, _means("A count, a list of names, or a table of weights")]
    rules: Annotated[Preset | RuleKeys, _means("A preset, or a table of one and the rule flags that differ")]  # type: ignore[valid-type]
    rows: Side
    cols: Side
    board: Annotated[TypedGrid, _means("Each cell is parts joined by +, such as ?+grass:2")]
    jelly: Annotated[TypedGrid, _means("The layers of jelly in each cell, if there is any")]
    gravity: Annotated[TypedGrid, _means("down, up, left, right, or a grid of v ^ < >")]
    exits: Annotated[list[RowCol], _means("The cells by which ingredients leave, if not those where falls end")]
    conveyors: Annotated[list[list[RowCol]], _means("Loops of cells")]
    paths: Annotated[list[list[RowCol]], _means("Lines of cells, for the effects that wait until one is clear")]
    boosters: Annotated[list[CellText], Meta(max_length=MAX_SCATTERED), _means("Specials to start with")]
    scatter: Annotated[dict[str, Count], _means("How many of each cell start in place of random plain tiles")]
    stars: Annotated[list[Score], Meta(min_length=3, max_length=3), _means("The scores for one, two and three stars")]
    portals: Annotated[list[PortalKeys], _means("Each portal's `from` and `to` cells")]
    obstacles: Annotated[dict[str, Traits], _means("The traits of each kind that is not the catalog's")]  # type: ignore[valid-type]
    specials: Annotated[dict[str, SpecialKeys], _means("The specials that are not the presets', and changes to those")]
    pairs: Annotated[dict[str, Effects], _means('What two specials do when they are swapped, as "tnt+tnt"')]
    goals: Annotated[Goals, _means('Each goal\'s amount, "all", or table of `hits`')]
    scoring: Annotated[ScoringKeys, _means("The entries that differ from the default scoring")]
    spawners: Annotated[list[SpawnerKeys], _means("The changes and additions to the default spawners")]
    meta: Annotated[dict[str, Any], _means("The studio's own values, kept as they are")]


def meaning_of(key: str) -> str:
    return LevelKeys.__annotations__[key].__metadata__[-1].description


LEVEL_KEYS = tuple(LevelKeys.__annotations__)
DEFAULTS: dict[str, Any] = {"colors": 5, "rules": "classic"}
GRID_KEYS = ("board", "jelly", "gravity")
CELL_KEYS = ("rows", "cols", "board", "jelly")  # together they say what each cell holds
DECLARING_KEYS = ("obstacles", "specials", "pairs")
SHARED_KEYS = (*DECLARING_KEYS, "rules", "scoring")  # those that a level takes from its game file
SCHEMA_KEY = "$schema"  # tells an editor where the schema is, and means nothing to the level
