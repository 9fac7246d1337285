"""Do the intervals cover at their stated rate? Against exact sums, drawn counts, and games whose odds are known."""

import numpy as np
import pytest
from scipy import stats

import match3np as m3
from match3np._core.statistics import clopper_pearson, half_width, plan_stages, tango, wilson
from tests.studies.levels import SMALL, THIRD


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def test_no_wins_in_100_games_is_about_0_to_4_percent():
    results = m3.simulate(SMALL.replace(goals={"red": 10**6}), n_games=100, rng=0)
    assert results.win_rate_ci() == (0, pytest.approx(0.037, abs=1e-4))
    assert results.win_rate_ci(0.99)[1] > 0.06


@pytest.mark.parametrize(("wins", "n"), [(0, 1), (1, 1), (3, 10), (999, 1000), (400_000, 1_000_000)])
def test_intervals_of_a_rate_agree_with_scipy(wins, n):
    test = stats.binomtest(wins, n)
    assert wilson(wins, n, 0.05) == pytest.approx(tuple(test.proportion_ci(0.95, "wilson")))
    assert clopper_pearson(wins, n, 0.01) == pytest.approx(tuple(test.proportion_ci(0.99, "exact")))


@pytest.mark.parametrize(("gain", "loss"), [(0.001, 0), (0.01, 0), (0.015, 0), (0.01, 0.01), (0.1, 0.02), (0.2, 0.2)])
def test_the_paired_interval_covers_with_few_or_many_discordant_games(gain, loss):
    n, counts = 200, np.arange(65)
    chances = stats.binom.pmf(counts, n, gain)[:, None] * stats.binom.pmf(
        counts, n - counts[:, None], loss / (1 - gain)
    )
    likely = np.argwhere(chances > 1e-5).tolist()
    coverage = sum(chances[g, s] for g, s in likely if covers(tango(g, s, n, 0.05), gain - loss))
    assert coverage > 0.94
    assert gain < 0.1 or coverage < 0.96


def test_the_paired_interval_has_width_without_discordant_games():
    assert tango(0, 0, 100, 0.05) == pytest.approx((-0.037, 0.037), abs=1e-4)
    assert tango(100, 0, 100, 0.05) == pytest.approx((0.926, 1), abs=1e-3)


@pytest.mark.parametrize("rate", [0.002, 0.03, 0.2, 0.5, 0.97])
def test_stopping_at_a_precision_covers_at_every_rate(rate):
    """An exact sum over all paths: `alive[w]` is the chance of having w wins and not having stopped."""
    alive, played, missed = np.ones(1), 0, 0
    for stage in plan_stages(None, 0.03, 0.95):
        more = stage.n_games - played
        alive, played = np.convolve(alive, stats.binom.pmf(np.arange(more + 1), more, rate)), stage.n_games
        for wins in np.flatnonzero(alive > 1e-15).tolist():
            if stage.is_met_by(interval := stage.rate_interval(wins)):
                missed += alive[wins] * (not covers(interval, rate))
                alive[wins] = 0
    assert missed <= 0.05
    assert alive.sum() < 1e-9


@pytest.mark.parametrize("precision", [0.5, 0.2, 0.03, 0.001])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.9999])
def test_the_last_look_is_narrow_enough_in_the_worst_case(precision, confidence):
    stages = plan_stages(None, precision, confidence)
    assert half_width(stages[-1].rate_interval(stages[-1].n_games // 2)) <= precision
    assert sum(stage.share for stage in stages) <= 1 + 1e-12
    last = plan_stages(None, precision, confidence, paired=True)[-1]
    assert half_width(tango(last.n_games // 2, (last.n_games + 1) // 2, last.n_games, last.alpha())) <= precision


@pytest.mark.parametrize(("arguments", "most"), [({"n_games": 300}, 0.86), ({"precision": 0.05}, 0.95)])
def test_simulated_intervals_cover_a_known_win_rate(arguments, most):
    runs = [m3.simulate(THIRD, "random", rng=seed, confidence=0.8, workers=1, **arguments) for seed in range(400)]
    assert 0.75 < np.mean([covers(results.win_rate_ci(), 1 / 3) for results in runs]) < most


@pytest.mark.parametrize("arguments", [{"n_games": 300}, {"precision": 0.15}])
def test_equally_hard_levels_raise_false_alarms_within_the_stated_rate(arguments):
    equivalent = THIRD.replace(goals={"green": 3})
    runs = [
        m3.compare(THIRD, equivalent, bot="random", rng=seed, confidence=0.9, workers=1, **arguments)
        for seed in range(200)
    ]
    assert np.mean([not covers(comparison.difference_ci(), 0) for comparison in runs]) < 0.14


def test_a_level_on_other_seeds_raises_false_alarms_within_the_stated_rate_despite_the_looks():
    stages = plan_stages(None, 0.1, 0.9, paired=True)
    shape = (400, stages[-1].n_games)
    first, second = (
        m3.simulate(THIRD, "random", n_games=shape[0] * shape[1], rng=seed).games["won"].to_numpy().reshape(shape)
        for seed in (7, 8)
    )
    gains, losses = (second & ~first).cumsum(axis=1), (first & ~second).cumsum(axis=1)

    def alarm(trial, alpha):
        counts = [
            (gains[trial, stage.n_games - 1], losses[trial, stage.n_games - 1], stage.n_games) for stage in stages
        ]
        return any(not covers(tango(*count, alpha), 0) for count in counts)

    assert np.mean([alarm(trial, stages[0].alpha()) for trial in range(400)]) <= 0.1
    assert np.mean([alarm(trial, 0.1) for trial in range(400)]) > 0.25  # what peeking would do


def test_precision_stops_at_the_same_game_for_any_workers_and_sooner_at_extreme_rates():
    results = m3.simulate(SMALL, precision=0.01, rng=0, workers=1)
    assert half_width(results.win_rate_ci()) <= 0.01
    assert results.n_games == len(results.games) < 11_000
    assert results == m3.simulate(SMALL, precision=0.01, rng=0, workers=3)
    assert results.games.equals(m3.simulate(SMALL, n_games=results.n_games, rng=0).games)
    assert m3.simulate(SMALL.replace(moves=1), precision=0.01, rng=0).n_games < 1500


def test_a_limit_on_games_that_comes_first_draws_a_warning():
    with pytest.warns(m3.Match3Warning, match="limit of 100 games came first"):
        assert m3.simulate(SMALL, n_games=100, precision=0.001, rng=0).n_games == 100
