"""Finding the value of one setting at which the win rate crosses a target."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

Span = tuple[float, float]


@dataclass(frozen=True)
class Dial:
    """The values that a setting may take."""

    start: float
    low: float
    high: float
    whole: bool
    slope: int  # 1 if more is easier, -1 if it is harder, 0 if it may be either

    def rounded(self, value: float) -> float:
        """The nearest value that is fit for a level file."""
        return min(max(round(value) if self.whole else float(f"{value:.3g}"), self.low), self.high)

    def ladder(self, factor: float) -> Iterator[float]:
        """From the start toward one bound, by that factor at a time."""
        value, previous = self.rounded(self.start), None
        while value != previous:
            yield value
            least_step = math.copysign(self.whole, factor - 1)  # so that a count gets to 0, and away from it
            value, previous = self.rounded(value + max(value * (factor - 1), least_step, key=abs)), value


def find_crossing(dial: Dial, rate: Callable[[float], float], target: float, noise: float) -> Span | None:
    """Two values whose rates lie on either side of the target, as near each other as is worth while.

    Of several crossings it takes the one nearest the start. `rate` is asked for a value many times.
    """
    too_hard = rate(dial.rounded(dial.start)) < target
    factors = (2, 0.5) if not dial.slope else (2,) if too_hard == (dial.slope > 0) else (0.5,)
    steps = chain.from_iterable(zip_longest(*(pairwise(dial.ladder(factor)) for factor in factors)))
    for near, far in filter(None, steps):
        if (rate(far) < target) != too_hard:
            return _narrowed(dial, rate, target, noise, (near, far) if too_hard else (far, near))
    return None


def _narrowed(dial: Dial, rate: Callable[[float], float], target: float, noise: float, span: Span) -> Span:
    hard, easy = span
    while (middle := dial.rounded((hard + easy) / 2)) not in (hard, easy) and rate(easy) - rate(hard) > noise:
        hard, easy = (middle, easy) if rate(middle) < target else (hard, middle)
    return hard, easy
