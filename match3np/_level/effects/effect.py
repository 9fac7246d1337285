"""An effect: when it goes off, on which cells, and what it does there (rules 41 and 52 to 57)."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from match3np._core.cells import Cell
from match3np._level.contents import Filling, Goal, Tile

MAX_EFFECTS_OF_A_TRIGGER = 8
MAX_OPTIONS = 32  # cells in one list or table
MAX_DRAWN_SIDE = 15
DIRECTIONS = ("right", "down", "left", "up")  # in the order of `cells.STEPS`
AHEAD, UPSTREAM, DOWNSTREAM = "ahead", "upstream", "downstream"
MOVES = (*DIRECTIONS, AHEAD, UPSTREAM, DOWNSTREAM)
NEEDED, OWN, PARTNER = "needed", "own", "partner"
RENEWED = "renewed"  # in the place of a cell to put: the piece that the board started with there
NEAREST_CELL, BEST_CELL = "nearest", "best"
EVERY = 0  # "all", as a `pick` or a `strength`

# The ways in which each shape of lines leaves its start. A "line" follows the stripe of its special.
RAYS = {"row": ("right", "left"), "column": ("down", "up"), "cross": DIRECTIONS} | {way: (way,) for way in DIRECTIONS}
LINE, COLOR, BOARD = "line", "color", "board"
PLUS = ((-1, 0), (0, -1), (0, 0), (0, 1), (1, 0))
SHAPE_WORDS = (*RAYS, "plus", BOARD, COLOR, LINE, AHEAD)
BlastShape: TypeAlias = int | str | tuple[Cell, ...]  # the side of a square, a word, or steps from the center

SET_WORDS = ("plain", "tile", "obstacle", NEEDED, "any")
FOR_MAKING, FOR_BARE_MAKING = "free cell", "bare free cell"  # those of rule 43, which no level can name
CellSet: TypeAlias = tuple[str, ...]  # all cells that any of these words, colors, specials and kinds stands for


class Trigger(StrEnum):
    """The key that holds the effects."""

    HIT = "on_hit"
    REMOVED = "on_removed"
    COUNT = "on_count"
    MOVE = "on_move"
    REST = "on_rest"
    MAKING = "makes"
    MADE = "on_made"
    FIRED = "on_fired"
    PAIRED = "pairs"


OBSTACLE_TRIGGERS = (Trigger.HIT, Trigger.REMOVED, Trigger.COUNT, Trigger.MOVE, Trigger.REST)


class Condition(StrEnum):
    """What must hold of an obstacle for an effect to go off."""

    NONE = ""
    UNJOINED = "unless_joined"
    UNBLOCKED = "unless_blocked"
    WANTED = "while_needed"
    UNCOVERED = "uncovered"
    CHARGED = "charged"


class Aim(NamedTuple):
    """The key `at`."""

    pick: int = 1
    of: CellSet = ()
    within: int | None = None  # steps
    prefer: tuple[CellSet, ...] = ()
    order: str = ""  # NEAREST_CELL or BEST_CELL, among the cells that `prefer` leaves


class CellChoice(NamedTuple):
    """Cells to put on the board: one after another or, with weights, by chance."""

    options: tuple[Filling | str, ...]  # NEEDED, RENEWED and PARTNER stand for a cell
    weights: tuple[float, ...] = ()

    @property
    def fillings(self) -> tuple[Filling, ...]:
        return tuple(option for option in self.options if isinstance(option, Filling))


@dataclass(frozen=True)
class Effect:
    trigger: Trigger
    # When
    every: int = 1
    unless_hit: bool = False
    when: Goal | None = None
    condition: Condition = Condition.NONE
    joined: str = ""  # the kind of `unless_joined`
    is_shared: bool = False  # rule 43
    # Where
    at: Aim | None = None
    area: BlastShape | None = None
    # Strikes, which are part of a wave
    blast: BlastShape | None = None
    strength: int = 1
    width: int = 1
    length: int = 0  # of rays, past their start; 0 is no limit
    again: bool = False
    converts: Tile | str | None = None  # a special, or PARTNER
    fire: Tile | str | None = None  # the same
    remove: tuple[str, ...] = ()
    hits: str = ""
    fish: int = 0
    # Changes, which come after its removals
    becomes: CellChoice | None = None
    put: CellChoice | None = None
    at_most: int = 0
    recolor: str = ""
    move: str = ""
    stopped_by: tuple[str, ...] = ()
    destroys: tuple[str, ...] = ()

    @property
    def strikes_cells(self) -> bool:
        return bool(self.blast or self.fire or self.remove)

    @property
    def changes_cells(self) -> bool:
        return bool(self.put or self.recolor or self.move)

    @property
    def has_blasts(self) -> bool:
        return bool(self.blast or self.fire or self.fish)

    @property
    def options(self) -> tuple[Filling | str, ...]:
        return tuple(option for choice in (self.becomes, self.put) if choice for option in choice.options)

    @property
    def fillings(self) -> tuple[Filling, ...]:
        """All that it can put on the board, but for what is "needed" or renewed."""
        return tuple(option for option in self.options if isinstance(option, Filling))

    @property
    def shapes(self) -> tuple[BlastShape | None, BlastShape | None]:
        return self.blast, self.area

    def along(self, line: str) -> "Effect":
        """With a "row" or a "column" in the place of the shape "line"."""
        blast, area = (line if shape == LINE else shape for shape in self.shapes)
        return replace(self, blast=blast, area=area) if LINE in self.shapes else self

    def with_partner(self, exact: Tile, either: Tile) -> "Effect":
        """A partner that fires keeps its stripe, and tiles that turn into it get either."""
        if PARTNER not in (self.fire, self.converts, *self.options):
            return self
        becomes, put = (
            choice and choice._replace(options=tuple(Filling(either) if o == PARTNER else o for o in choice.options))
            for choice in (self.becomes, self.put)
        )
        fire, converts = exact if self.fire == PARTNER else self.fire, self.converts
        return replace(self, fire=fire, converts=either if converts == PARTNER else converts, becomes=becomes, put=put)
