"""A win rate that a level is meant to have, and how near is near enough."""

import math
from typing import NamedTuple

from match3np._core.arguments import real_number

TOO_HARD, TOO_EASY = "too hard", "too easy"
_SAFE_PART = 0.7  # of the tolerance: a search that stopped at its very edge would often fail on fresh games


class Target(NamedTuple):
    win_rate: float
    tolerance: float

    @classmethod
    def of(cls, win_rate: float, tolerance: float | None = None) -> "Target":
        """The usual tolerance is five points, but less near the ends, so that 0% never passes for 3%."""
        if not 0 < real_number("target", win_rate) < 1:
            raise ValueError(f"target is {win_rate}, but must be a win rate between 0 and 1, such as 0.4 for 40%")
        usual = min(0.05, win_rate / 2, (1 - win_rate) / 2)
        return cls(float(win_rate), usual if tolerance is None else real_number("tolerance", tolerance, 0, 1))

    @property
    def aim(self) -> float:
        """How near a search tries to come."""
        return _SAFE_PART * self.tolerance

    def miss(self, rate: float) -> float:
        """Infinite for NaN, which is the rate of a draft that cannot be played."""
        return math.inf if math.isnan(rate) else abs(rate - self.win_rate)

    def is_reached_by(self, rate: float) -> bool:
        """The one meaning of "reached"."""
        return self.miss(rate) <= self.tolerance + 1e-9

    def side_of(self, low: float, high: float) -> str:
        """TOO_HARD or TOO_EASY if all win rates from low to high are, and else no text."""
        nearest = min(max(self.win_rate, low), high)
        return "" if self.is_reached_by(nearest) else TOO_HARD if nearest < self.win_rate else TOO_EASY

    def error(self, n_games: int) -> float:
        """The standard error of a win rate near the target."""
        return math.sqrt(self.win_rate * (1 - self.win_rate) / max(n_games, 1))

    def __str__(self) -> str:
        return f"{100 * self.win_rate:.10g}%"
