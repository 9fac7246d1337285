"""The methods "skill" and "map" of forecasting real win rates, and how far to trust a forecast.

The skill at which simulated win rates best match observed ones is a binomial fit with Williams's allowance for misfit:
a level counts as `1 / (1 / attempts + 1 / games + misfit)` attempts, where `misfit` is as great as the residuals call
for. Else the level with the most attempts would decide all.

The map starts from a level's ease: the log-odds that the bot wins within some multiple of the move limit. The players'
log-odds are a line in that. The multiple and the line are fitted.
"""

import math
from typing import NamedTuple

import numpy as np

from match3np._core.statistics import Floats, Interval, t_value
from match3np._level.level import Level
from match3np._studies.results.results import Results
from match3np._studies.simulate import MAX_EXTRA_MOVES

SIMULATED_SKILLS = np.linspace(0, 1, 9)
_SKILLS = np.arange(501) / 500
_SATURATED = 0.01  # a level that nearly all win, or lose, in the data and at every skill, tells nothing of the misfit


class SkillFit(NamedTuple):
    skill: float
    fitted: Floats  # each level's win rate at that skill
    held_out: Floats  # and at the skill that the other levels give
    excess: Floats  # for each of the skills, its deviance above the best
    freedom: int

    def interval(self, alpha: float) -> Interval:
        """The skills that fit nearly as well as the best."""
        inside = np.flatnonzero(self.excess <= t_value(alpha, self.freedom) ** 2)
        return float(_SKILLS[max(inside[0] - 1, 0)]), float(_SKILLS[min(inside[-1] + 1, len(_SKILLS) - 1)])


def fit_skill(attempts: Floats, observed: Floats, simulated_wins: Floats, n_games: int) -> SkillFit:
    """`observed` is each level's win rate, and `simulated_wins` has a row of levels for each of SIMULATED_SKILLS."""
    from scipy.interpolate import PchipInterpolator
    from scipy.optimize import brentq
    from scipy.special import expit, logit, rel_entr

    rates = expit(PchipInterpolator(SIMULATED_SKILLS, logit((simulated_wins + 0.5) / (n_games + 1)))(_SKILLS))
    unit_deviance = 2 * (rel_entr(observed, rates) + rel_entr(1 - observed, 1 - rates))
    all_rates = np.vstack([rates, observed])
    telling = (all_rates.max(axis=0) > _SATURATED) & (all_rates.min(axis=0) < 1 - _SATURATED)
    freedom = max(int(telling.sum()) - 1, 1)

    def deviances(misfit: float) -> Floats:
        return unit_deviance / (1 / attempts + 1 / n_games + misfit)

    def surplus(misfit: float) -> float:
        return deviances(misfit).sum(axis=1).min() - freedom

    by_level = deviances(brentq(surplus, 0, unit_deviance.sum(axis=1).min() + 1) if surplus(0) > 0 else 0)
    total = by_level.sum(axis=1)
    best, best_without = total.argmin(), (total[:, None] - by_level).argmin(axis=0)
    held_out = rates[best_without, np.arange(len(observed))]
    return SkillFit(float(_SKILLS[best]), rates[best], held_out, total - total[best], freedom)


MULTIPLES = np.geomspace(0.4, 4, 26)
_PLAYED_MULTIPLE = 5
_SOFTNESS = 0.12  # a game that needs this share more than the limit counts for about a quarter of a win
_TAIL = 4  # log-odds beyond this are drawn in, or one hopeless level would set the slope
_MISFIT = 0.1  # the variance of a level's log-odds about the line, however many attempts it has


class MapFit(NamedTuple):
    multiple: int  # its place in MULTIPLES
    intercept: float
    slope: float
    fitted: Floats  # each level's win rate
    held_out: Floats  # and by the map that the other levels give

    def win_rate(self, ease: Floats) -> float:
        return float(rates_of(self.intercept + self.slope * ease[self.multiple]))


def extra_moves_for(level: Level) -> int:
    """How far to play on, for `ease_of`."""
    return min((_PLAYED_MULTIPLE - 1) * level.moves, MAX_EXTRA_MOVES)


def ease_of(results: Results) -> Floats:
    """The level's ease at each of MULTIPLES. It still falls with the moves needed where the bot never wins."""
    from scipy.special import log_expit, logsumexp

    to_win, limit = results._totals.moves_to_win, results.level.moves
    # Games that are not won even then need more than was played, and the more, the slower their pace was.
    percent_done = max(results.lost_percent.mean, 0.5) if results.lost_percent.n else 100
    beyond = limit * math.hypot(_PLAYED_MULTIPLE, 100 / percent_done)
    needed, games = np.append(to_win.values, beyond), np.append(to_win.counts, results.n_games - to_win.n)
    margins = np.log((MULTIPLES[:, None] * limit + 0.5) / needed) / _SOFTNESS
    log_odds = logsumexp(log_expit(margins), axis=1, b=games) - logsumexp(log_expit(-margins), axis=1, b=games)
    return _TAIL * np.arcsinh(log_odds / _TAIL)


def log_odds_of(attempts: Floats, wins: Floats) -> tuple[Floats, Floats]:
    """With their weights in a fit."""
    won, lost = wins + 0.5, attempts - wins + 0.5
    return np.log(won / lost), 1 / (1 / won + 1 / lost + _MISFIT)


def fit_map(attempts: Floats, wins: Floats, ease: Floats) -> MapFit:
    """`ease` has a row of levels for each of MULTIPLES."""
    log_odds, weights = log_odds_of(attempts, wins)
    log_odds = np.broadcast_to(log_odds, ease.shape)
    terms = weights * np.array([np.ones_like(ease), ease, log_odds, ease**2, ease * log_odds, log_odds**2])
    sums = terms.sum(axis=2, keepdims=True)
    (multiple,), (intercept,), (slope,) = _best_lines(sums)
    multiples, intercepts, slopes = _best_lines(sums - terms)
    held_out = rates_of(intercepts + slopes * ease[multiples, np.arange(len(wins))])
    return MapFit(int(multiple), float(intercept), float(slope), rates_of(intercept + slope * ease[multiple]), held_out)


def _best_lines(sums: Floats) -> tuple[np.ndarray, Floats, Floats]:
    """Weighted least squares for each set of levels on the last axis: the best multiple, intercept and slope.

    Where the levels are too few to tell, a slight pull decides for a multiple and a slope of 1.
    """
    weight, x, y, xx, xy, yy = sums
    xx, xy, yy = xx - x * x / weight, xy - x * y / weight, yy - y * y / weight
    slopes = np.maximum((xy + 1) / (xx + 1), 0)
    costs = yy - 2 * slopes * xy + slopes**2 * xx + (slopes - 1) ** 2 + np.log(MULTIPLES[:, None]) ** 2
    best = costs.argmin(axis=0), np.arange(costs.shape[1])
    return best[0], ((y - slopes * x) / weight)[best], slopes[best]


def rates_of(log_odds: Floats) -> Floats:
    from scipy.special import expit

    return expit(log_odds)


def forecast_interval(
    rate: float, n_games: int, observed: Floats, held_out: Floats, freedom: int, alpha: float
) -> Interval:
    """Where a new level's real win rate should lie, by how far off the held-out levels were."""
    # As angles, rates near 0 or 1 are as noisy as those between.
    errors = _angle(observed) - _angle(held_out)
    variance = max(float((errors**2).sum()) / (freedom + 1), 1 / (4 * n_games))
    reach = t_value(alpha, freedom) * variance**0.5
    low, high = np.sin(np.clip(_angle(np.array(rate)) + np.array([-reach, reach]), 0, np.pi / 2)) ** 2
    return float(low), float(high)


def _angle(rates: Floats) -> Floats:
    return np.arcsin(np.sqrt(rates))
