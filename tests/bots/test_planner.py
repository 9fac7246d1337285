import numpy as np
import pytest

import match3np as m3
from benchmarks import fit_planner
from match3np._level.flow import exit_distances
from tests.bots.test_built_in import SAGA, first_moves
from tests.modern_generator import modern_level

UPPER, LOWER = m3.Move(0, 2, 0, 3), m3.Move(3, 2, 3, 3)


def win_rate(level, bot, n_games=200):
    return m3.simulate(level, bot, n_games, rng=0).win_rate


@pytest.mark.parametrize("amount", [3, 30])
def test_it_foresees_a_cascade(amount):
    """The lower move matches green, and two red tiles then fall beside a third."""
    level = m3.Level(board="3 3 5 3 4\n5 4 4 5 5\n4 1 1 4 3\n2 2 1 2 5", goals={"red": amount})
    assert set(first_moves(level, "planner")) == {LOWER} < set(first_moves(level, "greedy"))


def test_it_stops_a_countdown_that_would_end_the_game():
    level = m3.Level(board="1 1 3 1 4\n3 4 5 3 5\n4 5 3 4 3\n2+fuse:1 2 4 2 5", goals={"red": 30})
    assert set(first_moves(level, "planner")) == {LOWER}


def test_distances_to_an_exit_follow_falls_and_swaps():
    level = m3.Level(board="? ? ?\n? ? ?\n? ? #\n? ? ?", rules={"slide": False}, exits=[[3, 1]])
    assert exit_distances(level._layout, 63)[:, :2].tolist() == [[7, 3], [6, 2], [5, 1], [4, 0]]


def test_it_steers_an_ingredient_toward_the_exit():
    board = "1 1 I 1 4\n3 4 5 3 5\n4 5 3 4 3\n2 2 4 2 5\n5 3 5 3 4"
    toward, away = (m3.Level(board=board, goals={"ingredients": 1}, exits=[[4, col]]) for col in (4, 0))
    assert set(first_moves(toward, "planner")) == {UPPER}
    assert UPPER not in first_moves(away, "planner")


def test_it_makes_blasts_for_an_obstacle_that_it_has_never_met():
    obstacles = {"vault": {"hit_by": ["blast"]}}
    board = "\n".join(["? ? ? ? ? ? ? # #"] * 4 + ["? ? ? ? ? ? ? # vault"] * 3)
    level = m3.Level(board=board, rules="saga", moves=35, obstacles=obstacles, goals={"vault": "all"})
    assert win_rate(level, "planner") > win_rate(level, "greedy") + 0.2


@pytest.mark.parametrize("folder", ["pack", "modern"])
def test_it_is_clearly_better_than_greedy_on_hard_bundled_levels(folder):
    for name in m3.example_levels(folder)[15::2]:
        assert win_rate(name, "planner") > win_rate(name, "greedy") + 0.15, name


def test_its_win_rate_rises_smoothly_with_its_skill():
    rates = [win_rate(SAGA, m3.bots.planner(skill), 1500) for skill in np.linspace(0, 1, 6)]
    assert rates[0] < win_rate(SAGA, "human:0.2", 1500) and rates[-1] > win_rate(SAGA, "human:1", 1500)
    assert 0 < min(np.diff(rates)) <= max(np.diff(rates)) < 0.3
    assert rates[-1] == pytest.approx(win_rate(SAGA, "planner:0.99", 1500), abs=0.05)


def test_calibrate_recovers_its_skill():
    levels = {str(n): SAGA.replace(moves=6, goals={"red": 12 + 4 * n}) for n in range(4)}
    plays = m3.sweep(levels, bot="planner:0.7", n_games=1000, rng=5).rename(columns={"n_games": "attempts"})
    fit = m3.calibrate(plays[["level", "attempts", "n_wins"]], levels, bot="planner", n_games=300, rng=0)
    low, high = fit.skill_ci(0.99)
    assert fit.bot == m3.bots.planner(fit.skill) and 0.4 < low < 0.7 < high < 0.95


def test_fitting_climbs_toward_the_weights_that_need_the_fewest_moves(monkeypatch):
    signs = np.sign(fit_planner.START)
    best = signs * np.random.default_rng(1).uniform(200, 400, len(signs))
    monkeypatch.setattr(
        fit_planner, "moves_needed", lambda _, weights, seed: np.exp(((weights / best - 1) ** 2).sum() / 20)
    )
    weights, rng = 300.0 * signs, np.random.default_rng(0)
    for _ in range(10):
        weights += fit_planner.one_round([None] * 20, weights, rng)[0]
    assert weights == pytest.approx(best, rel=0.05)


def test_the_fitted_weights_beat_even_ones_on_the_fitting_levels():
    fitted, levels = np.array(fit_planner.START), fit_planner.fitting_levels()[::3]
    ours, even = (
        [fit_planner.moves_needed(level, each, 0) for level in levels] for each in (fitted, 256 * np.sign(fitted))
    )
    assert np.mean(ours) < 0.95 * np.mean(even)


@pytest.mark.filterwarnings("ignore")
def test_on_generated_obstacles_its_moves_are_legal_and_owe_nothing_to_earlier_games():
    n_moves = 0
    for seed in range(40):
        try:
            results = m3.simulate(m3.Level(**modern_level(seed)), "planner", 5, rng=seed)
        except m3.LevelError:  # it cannot be dealt
            continue
        row, game = results.games.iloc[4], results.replay(4)
        assert (game.score, game.moves_used) == (row.score, row.moves_used), seed
        n_moves += game.moves_used
    assert n_moves > 100
