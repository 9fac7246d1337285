import html
import json
import re
import subprocess
import sys

import pytest

import match3np as m3
from tests.views.samples import AWKWARD_NAME, SMALL

pytestmark = pytest.mark.filterwarnings("error")


def report(tmp_path, subject, **options):
    m3.write_report(subject, tmp_path / "report.html", **options)
    return (tmp_path / "report.html").read_text("utf-8")


def words(page):
    return " ".join(html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]+>", " ", page)).split())


def films(page):
    return [json.loads(text) for text in re.findall('(?s)<script type="application/json">(.*?)</script>', page)]


def test_it_leads_with_the_answer_and_replays_a_typical_win_and_a_near_miss(tmp_path):
    results = m3.simulate(SMALL.replace(goals={"red": 12, "blue": 1}), n_games=400, rng=0, extra_moves=9)
    page = report(tmp_path, results)
    curve = results.win_rate_by_moves()
    parts = [
        f"the random bot wins {results.win_rate:.1%} of its games within 8 moves",
        "What holds them back? The goal of 12 red",
        f"Half of the games are won within {curve['moves'][curve['win_rate'] >= 0.5].min()} moves",
        "Win rate at each move limit",
        "A typical win",
        "A near miss",
    ]
    assert [part for part in parts if part not in words(page)] == []
    assert sorted(parts, key=words(page).index) == parts
    win, miss = (results.games.iloc[int(film["about"].split()[1])] for film in films(page))
    assert (win["won"], 8 - win["moves_used"]) == (True, pytest.approx(results.moves_left.median, abs=1))
    assert (miss["won"], miss["progress"] >= 0.9) == (False, True)


@pytest.mark.parametrize(
    ("goals", "phrases"),
    [
        ({}, ["has no goals", "A typical game", "The best game"]),
        ({"red": 10_000}, ["Very hard: the random bot won none of 60 games", "The closest loss", "A typical loss"]),
        ({"score": 1}, ["Very easy: the random bot won all of 60 games", "no game was lost", "The narrowest win"]),
    ],
)
def test_it_copes_without_goals_wins_or_losses(tmp_path, goals, phrases):
    text = words(report(tmp_path, m3.simulate(SMALL.replace(goals=goals), n_games=60, rng=0, keep_games=False)))
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_level_is_played_by_several_bots_and_the_same_seed_gives_the_same_file(tmp_path):
    page = report(tmp_path, SMALL, n_games=200, rng=5)
    for bot in ("random", "human:0.1", "human", "human:0.9", "greedy"):
        results = m3.simulate(SMALL, bot, 200, rng=5)
        assert f"{results.bot} {results.win_rate:.1%}" in words(page)
    assert report(tmp_path, SMALL, n_games=200, rng=5) == page


def test_a_policy_whose_moves_were_not_kept_gets_no_replays(tmp_path):
    results = m3.simulate(SMALL, lambda _, masks: masks.argmax(axis=1), 20, rng=0, keep_games=False)
    page = report(tmp_path, results)
    assert "There are no replays" in words(page)
    assert "sweep the moves" in words(page)
    assert films(page) == []


def test_a_sweep_is_reported_as_it_is(tmp_path):
    table = m3.sweep(SMALL.replace(name=AWKWARD_NAME), {"moves": [4, 12]}, n_games=100, rng=0)
    low, high = table["win_rate"]
    text = words(report(tmp_path, table))
    assert f"runs from {high:.1%} (moves 12) down to {low:.1%} (moves 4)" in text
    assert AWKWARD_NAME in text


def test_what_cannot_be_reported_is_refused_and_nothing_is_written(tmp_path):
    results = m3.simulate(SMALL, n_games=5, rng=0)
    with pytest.raises(ValueError, match="played already, so bot cannot be set"):
        report(tmp_path, results, bot="greedy")
    with pytest.raises(TypeError, match="subject is of type int"):
        report(tmp_path, 3)
    with pytest.raises(ValueError, match=r"must end in \.html"):
        m3.write_report(results, tmp_path / "level.toml")
    assert list(tmp_path.iterdir()) == []


def test_the_views_need_no_import_of_their_own_and_load_nothing_early():
    script = """
import sys
import match3np as m3
m3.plot.win_rate, m3.bots.greedy, m3.draw([[1]])._repr_svg_()
assert not {"matplotlib", "jinja2", "anywidget", "gymnasium", "pandas"} & set(sys.modules)
m3.env.Match3Env
"""
    subprocess.run([sys.executable, "-c", script], check=True)
