"""A level with every default worked out: what the engine and the pictures read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, Cell
from match3np._level.contents import Filling, Goal
from match3np._level.effects.effect import Effect
from match3np._level.obstacles.kind import Obstacle, Place
from match3np._level.position import Position
from match3np._level.rule_flags import RuleFlags
from match3np._level.specials.special import Specials

MAX_DROPS = 16  # at one spawner, and timed ones in a whole level
MAX_SCATTERED = 64


@dataclass(frozen=True)
class Scoring:
    """Rule 11. The points for an obstacle are among its traits."""

    points: int = 10
    multiplier: int = 1
    bonuses: tuple[int, ...] = (0, 0, 0, 0)  # by PRESET_SPECIALS
    move_left: int = 0


class ChanceDrop(NamedTuple):
    """Rule 32."""

    filling: Filling
    chance: float
    cap: int | None = None


class TimedDrop(NamedTuple):
    """Rule 49. Equal ones at several spawners are one drop."""

    filling: Filling
    at_least: int = 0
    every: int = 0
    at_most: int | None = None
    per_move: int | None = None


@dataclass(frozen=True)
class Spawner:
    """Rule 32."""

    cell: Cell
    weights: tuple[float, ...]  # by COLOR_NAMES
    chance_drops: tuple[ChanceDrop, ...] = ()  # in the order of rule 32
    timed_drops: tuple[TimedDrop, ...] = ()  # the same
    first: tuple[Filling, ...] = ()  # its first pieces
    drops_wait: bool = True  # until those have come. Else each is a new tile like any other


@dataclass(frozen=True, eq=False)
class Layout:
    """All that decides how a level plays."""

    start: Position  # cells that await the deal have color 0
    dealt: NDArray[np.bool_]  # the cells that the deal gives a color
    moves: int
    weights: tuple[float, ...]  # by COLOR_NAMES, 0 for a color that is not in play
    flags: RuleFlags
    specials: Specials
    scoring: Scoring
    goals: tuple[Goal, ...]  # colors, score, obstacles in their order, specials
    spawners: tuple[Spawner, ...]  # in reading order, default ones too; none without refill
    portals: tuple[tuple[Cell, Cell], ...]  # each entrance, and the cell that it leads to
    exits: tuple[Cell, ...]  # default ones too
    # Every kind that is on the board, or that a drop, goal or other kind names, in the order of rule 34.
    obstacles: Mapping[str, Obstacle] = field(default_factory=dict)
    gravity: NDArray[np.int8] | None = None  # each cell's place in `cells.STEPS`; None if all point down
    conveyors: tuple[tuple[Cell, ...], ...] = ()
    paths: tuple[tuple[Cell, ...], ...] = ()
    scattered: tuple[Filling, ...] = ()  # rule 50: `scatter`, and then `boosters`
    stars: tuple[int, ...] = ()

    @property
    def empty_cells(self) -> NDArray[np.bool_]:
        """Those that only the opening fall can fill."""
        return (self.start.board != HOLE) & ~(self.start._has_piece | self.dealt)

    @property
    def arrivals(self) -> set[Filling]:
        """All that the spawners and `scatter` put on the board."""
        fillings = {*self.scattered, *(filling for spawner in self.spawners for filling in spawner.first)}
        fillings |= {drop.filling for spawner in self.spawners for drop in spawner.chance_drops}
        return fillings | {drop.filling for spawner in self.spawners for drop in spawner.timed_drops}

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """Those of its obstacles, specials and pairs."""
        return (*(effect for kind in self.obstacles.values() for effect in kind.effects), *self.specials.effects)

    @cached_property
    def hit_by_effects(self) -> frozenset[str]:
        return frozenset(effect.hits for effect in self.effects if effect.hits)

    @cached_property
    def removed_by_effects(self) -> frozenset[str]:
        return frozenset(name for effect in self.effects for name in (*effect.remove, *effect.destroys))

    @cached_property
    def moved_by_effects(self) -> frozenset[str]:
        """The pieces of one cell that move themselves, or that an effect picks by name and moves."""
        picked = {name for effect in self.effects if effect.move and effect.at for name in effect.at.of}
        return frozenset(
            name
            for name, kind in self.obstacles.items()
            if kind.place == Place.PIECE and not kind.is_large
            if name in picked or any(effect.move and not effect.at for effect in kind.effects)
        )
