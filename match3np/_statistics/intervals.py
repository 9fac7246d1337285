"""Confidence intervals. `alpha` is the chance of missing the truth that an interval may spend."""

import math
from statistics import NormalDist

Interval = tuple[float, float]


def z_value(alpha: float) -> float:
    """How many standard errors a two-sided interval reaches to each side."""
    return -NormalDist().inv_cdf(alpha / 2)


def t_value(alpha: float, freedom: int) -> float:
    """The same where the standard error is itself estimated, with that many degrees of freedom."""
    from scipy.special import stdtrit

    return float(-stdtrit(freedom, alpha / 2))


def wilson(wins: int, n: int, alpha: float) -> Interval:
    """Wilson's score interval for a rate."""
    from scipy.stats import binomtest

    # Tested against its own rate, the p-value that comes with it costs nothing.
    low, high = binomtest(wins, n, wins / n).proportion_ci(1 - alpha, "wilson")
    return float(low), float(high)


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
