"""A level with every default worked out: what the engine and the pictures read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from match3np._basics.cells import COLOR_NAMES
from match3np._basics.position import Position

Cell = tuple[int, int]

SPECIAL_NAMES = ("striped", "wrapped", "color_bomb", "fish")
REMOVABLE_NAMES = ("jelly", "locks", "crates", "chocolate", "swirls", "ingredients")
GOAL_NAMES = (*COLOR_NAMES, "score", *REMOVABLE_NAMES, *SPECIAL_NAMES)
DROP_NAMES = ("ingredient", "swirl", *SPECIAL_NAMES)


@dataclass(frozen=True)
class Switches:
    """Rule 13. The defaults are the classic preset."""

    refill: bool = True
    chain: bool = False
    striped: bool = False
    wrapped: bool = False
    color_bomb: bool = False
    square: bool = False
    colorless: bool = False
    tap: bool = False
    wrapped_size: int = 3
    wrapped_twice: bool = True
    slide: bool = False


@dataclass(frozen=True)
class Scoring:
    """Rule 11."""

    points: int = 10
    multiplier: int = 1
    bonuses: tuple[int, ...] = (0, 0, 0, 0)  # by SPECIAL_NAMES


@dataclass(frozen=True)
class Spawner:
    """Rule 32."""

    cell: Cell
    weights: tuple[float, ...]  # by COLOR_NAMES
    chances: tuple[float, ...] = (0.0,) * len(DROP_NAMES)  # by DROP_NAMES
    caps: tuple[int | None, ...] = (None,) * len(DROP_NAMES)


@dataclass(frozen=True)
class Goal:
    """Rule 30."""

    name: str  # one of GOAL_NAMES
    amount: int | None  # None asks for all


@dataclass(frozen=True, eq=False)
class Layout:
    """All that decides how a level plays."""

    start: Position  # cells that await the deal have color 0
    dealt: NDArray[np.bool_]  # the cells that the deal gives a color
    moves: int
    weights: tuple[float, ...]  # by COLOR_NAMES, 0 for a color that is not in play
    switches: Switches
    scoring: Scoring
    goals: tuple[Goal, ...]
    spawners: tuple[Spawner, ...]  # in reading order, default ones too; none without refill
    portals: tuple[tuple[Cell, Cell], ...]  # each entrance, and the cell that it leads to
    exits: tuple[Cell, ...]  # default ones too
