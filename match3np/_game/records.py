"""What a game tells of each move and wave."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._level.position import Position
from match3np._packing.actions import Move
from match3np._render.png import Pictured
from match3np._render.svg import turn_svg
from match3np._render.terminal import position_text, wants_color

_MOST_WAVES_SHOWN = 12


class GoalProgress(NamedTuple):
    """How far along a goal is. For a goal of "all", `amount` is what is done plus what is still on the board."""

    name: str
    done: int
    amount: int

    @property
    def met(self) -> bool:
        return self.done >= self.amount

    def __str__(self) -> str:
        return f"{self.name} {self.done:,}/{self.amount:,}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Wave(Pictured):
    """One round of clearing and falling. Its planes have the board's shape, and tell of the board before the fall."""

    before: Position
    """The board as the wave found it: in a move's first wave, after the swap."""
    after: Position
    """The board after the fall."""
    matched: NDArray[np.bool_]
    hit: NDArray[np.bool_]
    """The cells that were matched, blasted or damaged."""
    blasted: NDArray[np.bool_]
    damaged: NDArray[np.bool_]
    """The cells in which an obstacle was harmed."""
    obstacles_hit: dict[str, NDArray[np.bool_]]
    """For each kind of obstacle that the wave harmed or took layers from, those things. For paint, the new cells."""
    obstacles_removed: dict[str, NDArray[np.bool_]]
    """The same for those that lost their last layer."""
    cleared: NDArray[np.bool_]
    """The pieces that were removed or replaced."""
    fired: NDArray[np.int8]
    """The `Special` codes of what fired."""
    made: NDArray[np.int8]
    """The `Special` codes of what was made."""
    origin: NDArray[np.int8]
    """Shape (rows, cols, 2): the cell in `before` from which each piece in `after` came. -1 if it is new or none."""
    collected: NDArray[np.bool_]
    """The exits by which ingredients left."""
    n_collected: int
    n_cleared: int
    """The number of tiles cleared."""
    score: int
    goals: tuple[GoalProgress, ...]
    """The goals after this wave."""
    by_conveyor: bool
    """Whether it came after the conveyors' step."""

    def __repr__(self) -> str:
        return f"<Wave: {self.n_cleared} tiles, {self.score:,} points>"

    def _repr_svg_(self) -> str:
        return turn_svg([(self.before, f"Hit: +{self.score:,}", self.hit), (self.after, "After the fall", None)])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Turn(Pictured):
    """One move and all that came of it."""

    move: Move
    before: Position
    """The board before the swap."""
    waves: tuple[Wave, ...]
    conveyed: Wave | None
    """The conveyors' step and the fall after it, in which nothing is hit. It comes before the waves `by_conveyor`."""
    after: Position
    """The board for the next move: after countdowns, makers and any shuffle."""
    placed: tuple[tuple[int, int], ...]
    """The cells on which makers put something."""
    chocolate: tuple[int, int] | None
    """The cell that chocolate spread to."""
    shuffled: bool
    goals: tuple[GoalProgress, ...]
    """The goals after this move."""
    end_reason: str | None
    """Why this move ended the game, if it did."""
    _score: int

    @property
    def score(self) -> int:
        """The points that this move scored."""
        return self._score

    @property
    def n_cleared(self) -> int:
        """The number of tiles that this move cleared."""
        return sum(wave.n_cleared for wave in self.waves)

    def __repr__(self) -> str:
        return f"<Turn: {self._summary()}>"

    def __str__(self) -> str:
        return f"{self._summary()}\n{position_text(self.after, color=wants_color(sys.stdout))}"

    def _summary(self) -> str:
        source, target = tuple(self.move[:2]), tuple(self.move[2:])
        parts = [f"tap {source}" if source == target else f"swap {source} to {target}"]
        parts += [f"{len(self.waves)} wave{'s' * (len(self.waves) != 1)}", f"{self.n_cleared:,} tiles"]
        parts += [f"{self.score:,} points", *["shuffled"] * self.shuffled]
        return ", ".join(parts + ([self.end_reason.replace("_", " ")] if self.end_reason else []))

    def _repr_svg_(self) -> str:
        moved = np.zeros(self.before.board.shape, bool)
        moved[self.move[:2]] = moved[self.move[2:]] = True
        shown = self.waves[:_MOST_WAVES_SHOWN]
        waves = [(wave.before, f"Wave {n}: +{wave.score:,}", wave.hit) for n, wave in enumerate(shown, 1)]
        last = "After" if len(shown) == len(self.waves) else f"After {len(self.waves):,} waves"
        return turn_svg([(self.before, "Move", moved), *waves, (self.after, last, None)])
