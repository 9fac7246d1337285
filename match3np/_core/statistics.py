"""Distributions, confidence intervals, and when to stop playing.

`alpha` is the chance of missing the truth that an interval may spend.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.arguments import real_number, whole_number

_DENSE_BELOW = 1 << 16  # counting in a table beats sorting while the table is small
_EXACT_DIGITS = 5
_POWERS_OF_TEN = 10 ** np.arange(19, dtype=np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Distribution:
    """How often each whole number came up.

    So that its size does not grow with the games, a value of 100,000 or more is rounded down to five digits.
    `total` and `mean` are exact all the same. The figures of an empty distribution are NaN.
    """

    values: NDArray[np.int64]
    """The values that came up, rising."""
    counts: NDArray[np.int64]
    """How often each did."""
    total: int
    """The sum of all observations."""

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.counts.flags.writeable = False

    @property
    def n(self) -> int:
        """The number of observations."""
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        """The mean."""
        return self.total / self.n if len(self.values) else math.nan

    @property
    def median(self) -> float:
        """The same as `quantile(0.5)`."""
        return self.quantile(0.5)

    def quantile(self, q: float) -> float:
        """The lowest value that the share `q` of the observations do not exceed. 0 gives the least, 1 the greatest."""
        rank = math.ceil(round(real_number("q", q, 0, 1) * self.n, 6))
        return int(self.values[np.searchsorted(self.counts.cumsum(), rank)]) if len(self.values) else math.nan

    def _to_dict(self) -> dict[str, Any]:
        return {"values": self.values.tolist(), "counts": self.counts.tolist(), "total": self.total}

    @classmethod
    def _from_dict(cls, stored: dict[str, Any]) -> "Distribution":
        return cls(np.array(stored["values"], np.int64), np.array(stored["counts"], np.int64), stored["total"])

    def __add__(self, other: "Distribution") -> "Distribution":
        if not len(self.values) or not len(other.values):
            return self if len(self.values) else other
        values, counts = np.concatenate([self.values, other.values]), np.concatenate([self.counts, other.counts])
        order = values.argsort(kind="stable")
        return _from_sorted(values[order], counts[order], self.total + other.total)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._to_dict() == other._to_dict()

    def __repr__(self) -> str:
        return f"<Distribution of {self.n:,}: mean {self.mean:,.2f}, from {self.quantile(0):,} to {self.quantile(1):,}>"


def distribution_of(observations: NDArray[Any]) -> Distribution:
    """The distribution of whole numbers that are not negative."""
    if observations.max(initial=0) < _DENSE_BELOW:
        return from_table(np.bincount(observations))
    values, counts = np.unique(observations.astype(np.int64, copy=False), return_counts=True)
    # In two halves, since scores reach 2^62.
    total = (int((values >> 32) @ counts) << 32) + int((values & 0xFFFFFFFF) @ counts)
    digits = np.searchsorted(_POWERS_OF_TEN, values, side="right")
    return _from_sorted(values - values % _POWERS_OF_TEN[np.maximum(digits - _EXACT_DIGITS, 0)], counts, total)


def from_table(table: NDArray[Any]) -> Distribution:
    """The distribution in which `i` came up `table[i]` times."""
    values = np.flatnonzero(table != 0).astype(np.int64, copy=False)
    counts = table[values].astype(np.int64, copy=False)
    return Distribution(values, counts, int(values @ counts))


def _from_sorted(values: NDArray[np.int64], counts: NDArray[np.int64], total: int) -> Distribution:
    starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
    return Distribution(values[starts], np.add.reduceat(counts, starts), total)


Floats = NDArray[np.float64]
Interval = tuple[float, float]


def z_value(alpha: float) -> float:
    """How many standard errors a two-sided interval reaches to each side."""
    return -NormalDist().inv_cdf(alpha / 2)


def t_value(alpha: float, freedom: int) -> float:
    """The same where the standard error is itself estimated, with that many degrees of freedom."""
    from scipy.special import stdtrit

    return float(-stdtrit(freedom, alpha / 2))


def wilson(wins: float, n: float, alpha: float) -> Interval:
    """Wilson's score interval for a rate. SciPy's would add a third to the time of a short command."""
    z = z_value(alpha)
    middle, reach = wins + z * z / 2, z * math.sqrt(wins * (n - wins) / n + z * z / 4)
    return (middle - reach) / (n + z * z) if wins else 0.0, (middle + reach) / (n + z * z) if wins < n else 1.0


def clopper_pearson(wins: int, n: int, alpha: float) -> Interval:
    """The exact interval for a rate: it covers at its stated rate or more, whatever the rate is."""
    from scipy.special import betaincinv

    low = float(betaincinv(wins, n - wins + 1, alpha / 2)) if wins else 0.0
    high = 1 - float(betaincinv(n - wins, wins + 1, alpha / 2)) if wins < n else 1.0
    return low, high


def tango(gains: int, losses: int, n: int, alpha: float) -> Interval:
    """Tango's score interval for the difference of two rates in `n` pairs, of which `gains + losses` disagree."""
    z = z_value(alpha)
    return 0.0 - _tango_high(losses, gains, n, z), _tango_high(gains, losses, n, z)


def _tango_high(gains: int, losses: int, n: int, z: float) -> float:
    from scipy.optimize import bisect

    # Only the side counts: where no pair disagrees, the estimate is a root too.
    def side(difference: float) -> int:
        reach = z * math.sqrt(n * _paired_variance(gains, losses, n, difference))
        return 1 if n * difference - (gains - losses) > reach else -1

    return 1.0 if gains == n else float(bisect(side, (gains - losses) / n, 1, xtol=1e-17))


def _paired_variance(gains: int, losses: int, n: int, difference: float) -> float:
    """The variance of one pair, at the likeliest chance of a loss given that `difference` is the truth."""
    linear = (2 * n - gains + losses) * difference - gains - losses
    constant = -losses * difference * (1 - difference)
    loss = (math.sqrt(max(linear**2 - 8 * n * constant, 0)) - linear) / (4 * n)
    return max(2 * loss + difference * (1 - difference), 0)


def half_width(interval: Interval) -> float:
    """What `precision` bounds."""
    return (interval[1] - interval[0]) / 2


DEFAULT_GAMES = 10_000
GAMES_AMONG_MANY = 2_000  # the default for each of a study's many levels, drafts, skills or moves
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
