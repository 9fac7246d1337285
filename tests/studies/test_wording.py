"""Answers stay true at the edges: one game, every game won, none won, no goals, data that settles nothing."""

import os
import re

import pandas as pd
import pytest

import match3np as m3
from match3np._studies.results.printout import rate_cells
from match3np._views.report.insights import answer, insights
from tests.studies.levels import SMALL, THIRD

SURE, HOPELESS = m3.Level(goals={"score": 10}), m3.Level(moves=2, goals={"red": 400})


def test_a_level_without_goals_is_compared_by_score():
    comparison = m3.compare(SURE, m3.Level(), n_games=50, rng=0)
    assert [comparison.summary()[key] for key in ("difference", "difference_ci")] == [None, [None, None]]
    assert str(comparison).startswith("The variant scores higher") and "points" not in str(comparison)
    assert m3.plot.comparison(comparison).get_xlabel() == "Mean score"


def test_one_game_claims_no_spread():
    results = m3.simulate(SMALL, n_games=1, rng=0)
    assert "8 in 10" not in str(results)
    assert answer(results).startswith("One game is too few")
    assert "no interval for 1 game" in str(m3.compare(SMALL, variant_bot="greedy", n_games=1, rng=0))


def test_figures_that_never_vary_are_told_so():
    text = str(m3.simulate(SURE, n_games=50, rng=0))
    assert re.search("Moves left on a win +always 29\n", text) and "Move limit" not in text
    assert "Move limit" in str(m3.simulate(THIRD, n_games=50, rng=0, extra_moves=2))


def test_a_rate_has_the_decimals_of_its_interval():
    row = {"win_rate": 0.72213, "win_rate_low": 0.72163, "win_rate_high": 0.72263}
    assert rate_cells(row) == ["72.21%", "72.16% to 72.26%"]


@pytest.mark.parametrize(
    ("level", "ending"), [(HOPELESS, "No game is won within 7 moves."), (SURE, "leaves the win rate at 100.0%.")]
)
def test_extra_moves_that_do_not_help_are_not_said_to(level, ending):
    results = m3.simulate(level, n_games=20, rng=0, extra_moves=5)
    assert insights(results, [results])[-1].answer.endswith(ending)


def test_a_fit_that_settles_nothing_says_so():
    levels = {f"Level {moves}": SMALL.replace(moves=moves) for moves in (6, 10, 14)}
    plays = pd.DataFrame({"level": list(levels), "attempts": 100, "wins": [70, 60, 50]})
    text = str(m3.calibrate(plays, levels, n_games=100, rng=0))
    assert text.startswith("These plays leave the skill open") and "do not rely on its forecasts" in text


def test_goals_are_named_as_in_reports():
    level = m3.Level(rules="saga", goals={"score": 900, "color_bomb": 1})
    text = str(m3.simulate(level, n_games=5, rng=0))
    assert "900 points" in text and "1 color bomb" in text


def test_the_bar_leaves_room_for_the_echo_of_ctrl_c(monkeypatch, capfd):
    monkeypatch.setattr("match3np._play.runs.runner.DELAY_SECONDS", 0)
    monkeypatch.setattr("os.get_terminal_size", lambda _: os.terminal_size((70, 20)))
    m3.simulate(SMALL, n_games=500, rng=0, progress=True)
    assert max(map(len, capfd.readouterr().err.split("\r"))) == 67
