"""How many games to play, and what stopping there does to an interval.

Under `precision` a study looks at its interval after 1/64, 1/32, ... and all of the games that the worst case needs.
Each stage may spend a fixed share of the chance of error, and the shares add up to 1. So all the stages' intervals
hold at once at the stated confidence, and with them the one at which the study stops.
"""

import math
from dataclasses import dataclass

from match3np._core.arguments import real_number, whole_number
from match3np._statistics.intervals import Interval, clopper_pearson, half_width, wilson, z_value

DEFAULT_GAMES = 10_000
MAX_GAMES = 10**12
MIN_PRECISION = 1e-5
_EARLY_STAGES = 6


@dataclass(frozen=True)
class Stage:
    """A number of games at which a study may stop, and the terms of its intervals there."""

    n_games: int
    confidence: float
    precision: float | None = None
    share: float = 1.0  # of the chance of error

    def alpha(self, confidence: float | None = None) -> float:
        """The chance of error that an interval may spend here."""
        return (1 - (self.confidence if confidence is None else as_confidence(confidence))) * self.share

    def rate_interval(self, count: int, confidence: float | None = None, *, among: int | None = None) -> Interval:
        """The interval of the rate of something that happened in `count` of the games, or `among` some of them."""
        method = wilson if self.precision is None else clopper_pearson
        return method(count, among or self.n_games, self.alpha(confidence))

    def is_met_by(self, interval: Interval) -> bool:
        """Whether the interval is as narrow as was asked."""
        return self.precision is None or half_width(interval) <= self.precision

    def suffices(self, count: int) -> bool:
        """Whether the rate of something that happened in `count` of the games is known as well as was asked."""
        return self.precision is None or self.is_met_by(self.rate_interval(count))


def as_confidence(confidence: float) -> float:
    """A checked `confidence`."""
    return real_number("confidence", confidence, 0.5, 0.999_999_999)


def plan_stages(
    n_games: int | None, precision: float | None, confidence: float, *, paired: bool = False
) -> list[Stage]:
    """The stages for a study's arguments: of a win rate or, if `paired`, of the difference of two."""
    confidence = as_confidence(confidence)
    limit = None if n_games is None else whole_number("n_games", n_games, 1, MAX_GAMES)
    if precision is None:
        return [Stage(limit or DEFAULT_GAMES, confidence)]
    precision = real_number("precision", precision, MIN_PRECISION, 0.5)
    # A win rate mostly needs nearly the worst case's games, so its last stage gets most. A difference seldom does.
    last_share, worst_deviation = (1 / (_EARLY_STAGES + 1), 1.0) if paired else (0.76, 0.5)
    worst_case = (z_value((1 - confidence) * last_share) * worst_deviation / precision) ** 2 + 2 / precision
    last = min(math.ceil(worst_case), limit or MAX_GAMES)
    early = [last >> halvings for halvings in range(_EARLY_STAGES, 0, -1) if last >> halvings]
    stages = [Stage(n, confidence, precision, (1 - last_share) / _EARLY_STAGES) for n in early]
    return [*stages, Stage(last, confidence, precision, last_share)]
