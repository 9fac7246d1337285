"""What a cell can hold, and what a goal can count."""

from typing import NamedTuple

from match3np._core.cells import Special


class Part(NamedTuple):
    """One obstacle in a cell."""

    name: str
    layers: int
    countdown: int = 0
    side: str = ""  # of a wall


class Tile(NamedTuple):
    color: int = 0  # from 1; 0 is left to chance
    special: int = Special.NONE  # its code
    is_colorless: bool = False
    either_stripe: bool = False  # "striped": its direction is drawn
    name: str = ""  # of a declared special, as a cell has it


class Filling(NamedTuple):
    """A cell that is put on the board during a game (rule 42). With no tile and no piece, it keeps the tile there."""

    tile: Tile | None = None
    parts: tuple[Part, ...] = ()  # bottom first


class Goal(NamedTuple):
    """Rule 30. The count of an effect is written in the same way."""

    name: str  # its key: a color, "score", a special, or an obstacle's `goal_name`
    amount: int | None  # None asks for all
    kind: str = ""  # the name of the obstacle that it is about
    counts_hits: bool = False  # layers taken, and not obstacles removed
