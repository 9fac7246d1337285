import html
import json
import re
import subprocess
import sys

import pytest

import match3np as m3
from tests.views.samples import AWKWARD_NAME, SMALL

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def no_plots(monkeypatch):
    """They take most of a report's time."""
    for page in ("level", "pack"):
        monkeypatch.setattr(f"match3np._views.report.{page}.plot_svg", lambda *_: "")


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
        f"the human(skill=0.5) bot wins {results.win_rate:.1%} of its games within 8 moves",
        "Why games are lost The goal of 12 red",
        f"give it {curve['moves'][(curve['win_rate'] - 0.5).abs().idxmin()]} moves in place of 8",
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
        (
            {"red": 10_000},
            ["Very hard: the human(skill=0.5) bot won none of 60 games", "The closest loss", "A typical loss"],
        ),
        (
            {"score": 1},
            ["Very easy: the human(skill=0.5) bot won all of 60 games", "no game was lost", "The narrowest win"],
        ),
    ],
)
def test_it_copes_without_goals_wins_or_losses(tmp_path, goals, phrases):
    text = words(report(tmp_path, m3.simulate(SMALL.replace(goals=goals), n_games=60, rng=0, keep_games=False)))
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_level_is_played_by_several_bots_and_the_same_seed_gives_the_same_file(tmp_path):
    page = report(tmp_path, SMALL, n_games=200, rng=5)
    for bot in ("random", "human:0.1", "human", "human:0.9", "expert"):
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
    assert f"runs from {high:.1%} at moves 12 down to {low:.1%} at moves 4" in text
    assert AWKWARD_NAME in text


def test_a_missed_goal_is_told_of_over_the_games_that_missed_it(tmp_path, no_plots):
    results = m3.simulate(SMALL.replace(goals={"red": 9, "blue": 9}), n_games=300, rng=0)
    games = results.games
    name = min(("red", "blue"), key=lambda name: (games[f"progress_{name}"] >= 1).mean())
    missed = games[f"progress_{name}"][games[f"progress_{name}"] < 1]
    assert len(missed) < (~games["won"]).sum()
    share = len(missed) / (~games["won"]).sum()
    sentence = f"9 {name}. {share:.0%} of the losses miss it, and those do {missed.mean():.0%} of it"
    assert sentence in words(report(tmp_path, results))


def test_it_has_the_limit_for_a_far_higher_win_rate_the_rescues_and_the_stars(tmp_path, no_plots):
    level = SMALL.replace(goals={"red": 12}, moves=6, stars=[10, 1_500, 1_000_000])
    text = words(report(tmp_path, level, bot="greedy", n_games=100, rng=0))
    results = m3.simulate(level, "greedy", 100, rng=0, extra_moves=200)
    assert f"{results.games['moves_to_win'].max()} moves 100.0%" in text
    assert results.games["moves_to_win"].max() > 2 * level.moves
    assert f"5 more moves would win {results.rescue_rate():.1%} of the losses" in text
    assert f"★ 10 100.0% ★★ 1,500 {results.star_rates[1]:.1%} ★★★ 1,000,000 0.0%" in text


def test_it_carries_the_advice_for_a_target(tmp_path, no_plots):
    level = SMALL.replace(board="? ? ? ? ?\n" * 4 + "X3 X3 X3 X3 X3", goals={"crates": "all"}, moves=12)
    advice = m3.suggest(level, 0.3, bot="random", rng=0)
    page = report(tmp_path, level, target=0.3, bot="random", n_games=50, rng=0)
    assert len(advice.edits)
    for edit in advice.edits.itertuples():
        assert f"{edit.edit} {100 * edit.effect:+.1f} points".lower() in words(page).lower()
    assert report(tmp_path, advice, n_games=50) == page


def test_a_level_that_is_meant_to_be_hard_is_no_spike(tmp_path, no_plots):
    levels = {name: SMALL.replace(moves=moves) for name, moves in zip("ABCD", (14, 3, 14, 7), strict=True)}
    table = m3.sweep(levels, n_games=200, rng=0)
    assert table["spike"][1]
    curve = {"B": 0.02, "D": 0.95}
    for subject, options in ((table, {}), (levels, {"n_games": 200, "rng": 0})):
        assert "1 spike in difficulty: D." in words(report(tmp_path, subject, curve=curve, **options))


def test_what_cannot_be_reported_is_refused_and_nothing_is_written(tmp_path):
    results = m3.simulate(SMALL, n_games=5, rng=0)
    with pytest.raises(ValueError, match="played already, so bot cannot be set"):
        report(tmp_path, results, bot="greedy")
    with pytest.raises(ValueError, match="curve for one on many"):
        report(tmp_path, results, curve=[0.5])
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


def test_games_from_a_position_are_said_to_be(tmp_path, no_plots):
    game = m3.Game(SMALL, rng=0)
    game.play(game.hint())
    assert "from the position after 1 move, the human" in words(report(tmp_path, m3.simulate(game, n_games=30, rng=0)))


def test_the_limit_for_a_target_is_the_one_that_tune_gives(tmp_path, no_plots):
    for target in (0.37, 0.6):
        moves = m3.tune(SMALL, target, bot="random", rng=2).value
        text = words(report(tmp_path, SMALL, target=target, bot="random", n_games=60, rng=2))
        assert f"give it {moves} moves in place of 8" in text.partition("Win rate")[0]


def test_a_level_takes_its_target_from_its_place_on_the_games_curve(tmp_path, no_plots):
    (tmp_path / "match3np.toml").write_text("curve = [0.3, 0.8]")
    for name in "12":
        m3.write_level(SMALL, tmp_path / f"{name}.toml")
    assert 'value="80"' in report(tmp_path, tmp_path / "2.toml", bot="random", n_games=50, rng=0)


def test_a_countdown_that_loses_the_games_is_named_first_and_gets_an_edit(tmp_path, no_plots):
    level = SMALL.replace(moves=30, obstacles={"wick": {"like": "fuse", "countdown": 2}}).with_cells({(0, 0): "wick"})
    text = words(report(tmp_path, level, bot="random", n_games=200, rng=0)).partition("Win rate")[0]
    assert "Why games are lost The countdown of the wick." in text
    assert "no move limit will do" in text
    assert "take away the wick" in text


def test_each_level_that_is_off_target_is_marked_and_has_the_change_of_retune(tmp_path, no_plots):
    levels = {name: SMALL.replace(moves=20, goals={"red": red}) for name, red in {"A": 12, "B": 40, "C": 300}.items()}
    curve, options = {"A": 0.5, "B": 0.5, "C": 0.05}, {"n_games": 400, "rng": 0}
    page = report(tmp_path, levels, curve=curve, bot=["random", "greedy"], **options)
    assert "0 of 3 levels are on target for the random bot, 2 too hard and 1 too easy." in words(page)
    marks = re.findall('data-marks="(too \\w+)?', page)
    assert marks == ["too easy", "", "too hard", "", "too hard", ""]
    for row in m3.retune(levels, curve, bot="random", **options).table.itertuples():
        assert row.changes in words(page)


def test_a_wall_is_named_and_each_point_leads_to_its_level(tmp_path):
    limits = dict(zip(range(101, 181, 2), [14] * 10 + [3] * 4 + [14] * 26, strict=True))
    levels = {f"Level_{number}": SMALL.replace(moves=moves) for number, moves in limits.items()}
    table = m3.sweep(levels, n_games=200, rng=0)
    assert table["level"][table["wall"]].tolist() == ["Level_121", "Level_123", "Level_125", "Level_127"]
    page = report(tmp_path, table)
    assert "1 wall in difficulty: Level_121 to Level_127." in words(page)
    assert re.search(r'<a href="#row-10"[^>]*><circle[^>]*><title>Level_121: [\d.]+%, wall</title>', page)
    ticks = [int(label.get_text()) for label in m3.plot.difficulty_curve(table).get_xticklabels()]
    assert ticks[1:] and set(ticks) <= limits.keys()
