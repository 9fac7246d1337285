from dataclasses import replace

import pytest
from matplotlib.figure import Figure

import match3np as m3
from match3np._play.runs import runner, workers
from match3np._play.runs.runner import Run
from tests.studies.levels import SMALL, first_legal

ONLY_RED = [{"colors": {"red": 10**9, "green": 1, "blue": 1}}]
RUNAWAY = m3.Level(name="Runaway", colors=3, spawners=ONLY_RED, goals={"green": 2000})
CAUSE = r"'Runaway' has no win rate: .* more than 1% .* endless cascade"

STUDIES = {
    "simulate": m3.simulate,
    "policy": lambda level, **few: m3.simulate(level, first_legal, **few),
    "position": lambda level, **few: m3.Game(level, rng=0).rank_moves(**few),
    "compare": lambda level, **few: m3.compare(SMALL, level, **few),
    "sweep": m3.sweep,
    "tune": lambda level, **few: m3.tune(level, 0.5, **few),
    "suggest": lambda level, **few: m3.suggest(level, 0.5, **few),
    "funnel": lambda level, **few: m3.funnel([level], **few),
}


@pytest.mark.parametrize("study", STUDIES)
def test_every_study_refuses_a_level_whose_games_do_not_end(study):
    with pytest.raises(m3.LevelError, match=CAUSE):
        STUDIES[study](RUNAWAY, n_games=10, rng=0)


def test_games_that_are_won_in_an_endless_cascade_count_too():
    with pytest.raises(m3.LevelError, match=CAUSE):
        m3.simulate(RUNAWAY.replace(goals={"red": 2000}), n_games=10, rng=0)


def test_a_sweep_goes_on_without_the_level_and_resumes_without_it(tmp_path):
    for _ in range(2):
        with pytest.warns(m3.Match3Warning, match=f"left out: .*{CAUSE}") as caught:
            table = m3.sweep([RUNAWAY, SMALL], n_games=10, rng=0, path=tmp_path)
        assert table["level"].tolist() == ["Small"] and len(caught) == 1


def test_retune_gives_the_cause_and_goes_on():
    runaway, small = m3.retune([RUNAWAY, SMALL], 0.5, n_games=20, rng=0, tolerance=0.4).table.to_dict("records")
    assert "endless cascade" in runaway["reason"] and not runaway["reached"] and small["after"] > 0


def test_such_a_run_stops_early(monkeypatch):
    sizes, add = [], Run.add
    monkeypatch.setattr(Run, "add", lambda run, *outcome: (sizes.append(outcome[0].n_games), add(run, *outcome)))
    monkeypatch.setattr(runner, "MAX_CHUNK", 8)
    monkeypatch.setattr(runner, "FIRST_CHUNK", 8)
    with pytest.raises(m3.LevelError, match=CAUSE):
        m3.sweep(RUNAWAY, n_games=1000, rng=0, workers=1)
    assert sum(sizes) < 100


@pytest.mark.parametrize(("n_endless", "n_games"), [(2, 2), (5, 500)])
def test_fewer_than_three_or_one_in_a_hundred_draw_a_warning_and_one_more_is_refused(monkeypatch, n_endless, n_games):
    play, level = runner.play_job, RUNAWAY.replace(spawners=None, moves=1)

    def first_games_run_away(job, games, *rest):
        return play(replace(job, level=RUNAWAY) if games.start < n_endless else job, games, *rest)

    monkeypatch.setattr(runner, "POLICY_CHUNK", 1)
    monkeypatch.setattr(runner, "play_job", first_games_run_away)
    with pytest.warns(m3.Match3Warning, match="moves of 'Runaway' would not end") as caught:
        assert m3.simulate(level, first_legal, n_games, rng=0).end_reasons["endless"] == n_endless
    assert [each.filename for each in caught] == [__file__]
    n_endless += 1
    with pytest.raises(m3.LevelError, match=CAUSE):
        m3.simulate(level, first_legal, max(n_games, n_endless), rng=0)


@pytest.fixture
def greedy_runs_away(monkeypatch):
    """With 6 moves, the greedy bot's games alone do not end."""
    play = runner.play_job

    def play_job(job, *rest):
        return play(replace(job, level=RUNAWAY) if (str(job.bot), job.level.moves) == ("greedy", 6) else job, *rest)

    for module in (runner, workers):
        monkeypatch.setattr(module, "play_job", play_job)


def test_the_report_of_a_level_goes_on_without_a_bot_that_is_only_set_beside_it(tmp_path, greedy_runs_away):
    m3.write_report(SMALL.replace(moves=6), tmp_path / "report.html", bot=["random", "greedy"], n_games=5, rng=0)
    assert "The greedy bot is left out, since" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("names", ["A", "AB"])
def test_plots_and_reports_take_a_grid_that_lacks_a_row(tmp_path, greedy_runs_away, names):
    with pytest.warns(m3.Match3Warning, match="endless cascade"):
        table = m3.sweep(dict.fromkeys(names, SMALL), {"moves": [6, 8]}, bot=["random", "greedy"], n_games=5, rng=0)
    assert len(table) == 3 * len(names)
    ax = m3.plot.sweep(table, "moves", ax=Figure().subplots())
    assert {len(line.get_xdata()) for line in ax.lines} == {1, 2}
    m3.write_report(table, tmp_path / "report.html")
    assert "with moves = 6: the level" in (tmp_path / "report.html").read_text("utf-8")
    assert [each["level"] for each in table.attrs["left_out"]] == list(names)
