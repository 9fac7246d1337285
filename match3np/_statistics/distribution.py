"""How often each whole number came up."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.arguments import real_number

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


def count(observations: NDArray[Any]) -> Distribution:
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
