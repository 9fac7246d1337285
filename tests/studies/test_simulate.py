import math
import pickle
import threading
import tracemalloc

import numpy as np
import pytest

import match3np as m3
from match3np._core.statistics import plan_stages
from match3np._play.runs import runner
from tests.studies.levels import SMALL, THIRD, first_legal


@pytest.fixture(scope="module")
def results():
    return m3.simulate(SMALL, n_games=3000, rng=1, extra_moves=4)


def test_games_come_in_order_with_the_promised_columns(results):
    games = results.games
    promised = ["game", "won", "end_reason", "moves_used", "score", "n_cleared", "n_waves", "n_shuffles"]
    assert list(games.columns[:8]) == promised
    assert games["game"].tolist() == list(range(3000))
    assert (games["won"] == (games["end_reason"] == "won")).all()


def test_every_figure_agrees_with_the_rows(results):
    games = results.games
    won, lost = games[games["won"]], games[~games["won"]]
    assert 0.1 < results.win_rate == len(won) / 3000 < 0.9
    assert results.expected_attempts == pytest.approx(3000 / len(won))
    assert results.end_reasons == games["end_reason"].value_counts().to_dict()
    assert results.near_miss_rate == (lost[["progress_red", "progress_blue"]].min(axis=1) > 0.8999).sum() / 3000 > 0
    assert results.cascade_depth.mean == games["n_waves"].sum() / games["moves_used"].sum()
    assert results.cascade_depth.quantile(1) == games["longest_cascade"].max()
    assert results.cleared_map.sum() == pytest.approx(games["n_cleared"].mean())
    assert results.lost_percent.mean == pytest.approx(100 * lost["progress"].mean() - 0.5, abs=0.5)
    spreads = [results.score, results.moves_used, results.shuffles, results.moves_left]
    columns = [games["score"], games["moves_used"], games["n_shuffles"], 10 - won["moves_used"]]
    for spread, column in zip(spreads, columns, strict=True):
        assert spread.mean == pytest.approx(column.mean())
        for q in (0, 0.1, 0.5, 0.95, 1):
            assert spread.quantile(q) == np.quantile(column, q, method="inverted_cdf")
    for goal in results.goals.itertuples():
        assert goal.met_rate == (games[f"progress_{goal.goal}"] == 1).mean()
        assert goal.progress == pytest.approx(games[f"progress_{goal.goal}"].mean(), abs=1e-5)
        assert goal.lost_progress == pytest.approx(lost[f"progress_{goal.goal}"].mean(), abs=1e-5)


@pytest.mark.parametrize("share", [0.05, 0.9])
def test_best_runs_are_the_quickest_wins_and_then_the_nearest_losses(results, share):
    games, n = results.games, round(3000 * share)
    best = games.sort_values(["won", "progress", "moves_used"], ascending=[False, False, True]).head(n)
    found = results.best_runs(share)
    assert found.win_rate == best["won"].mean()
    assert found.moves_left == pytest.approx((10 - best["moves_used"])[best["won"]].sum() / n)
    assert found.progress == pytest.approx(best["progress"].mean(), abs=0.01)
    assert found.score == pytest.approx(games["score"].nlargest(n).mean())


def test_one_run_gives_the_win_rate_at_every_move_limit(results):
    curve = results.win_rate_by_moves().set_index("moves")["win_rate"]
    assert curve.index.tolist() == list(range(1, 15))
    for moves in (4, 10, 14):
        assert curve[moves] == m3.simulate(SMALL.replace(moves=moves), n_games=3000, rng=1).win_rate


@pytest.mark.parametrize(("workers", "chunk"), [(1, 10_000), (3, 97), (8, 700)])
def test_results_do_not_depend_on_workers_or_chunks(results, monkeypatch, workers, chunk):
    monkeypatch.setattr(runner, "FIRST_CHUNK", chunk)
    monkeypatch.setattr(runner, "MAX_CHUNK", chunk)
    assert m3.simulate(SMALL, n_games=3000, rng=1, extra_moves=4, workers=workers) == results
    assert m3.simulate(SMALL, n_games=3000, rng=2, extra_moves=4, workers=workers) != results


def test_seeds_7_and_8_have_no_game_in_common():
    def fingerprints(seed):
        games = m3.simulate(m3.Level(moves=100, goals={"red": 10**4, "blue": 10**4}), n_games=300, rng=seed).games
        return set(games[["score", "n_cleared", "n_waves", "progress_red", "progress_blue"]].itertuples(index=False))

    assert not fingerprints(7) & fingerprints(8)


def test_stuck_games_are_counted():
    stuck = m3.simulate(THIRD.replace(moves=9, goals={"score": 10**6}), n_games=777, rng=0)
    assert stuck.end_reasons["no_moves"] == sum(stuck.end_reasons.values()) == len(stuck.games) == 777


def test_a_drawn_seed_gives_the_same_games_again():
    first = m3.simulate(SMALL, n_games=50, rng=np.random.default_rng(3))
    assert m3.simulate(SMALL, n_games=50, rng=first.seed) == first
    assert m3.simulate(SMALL, n_games=50).seed != m3.simulate(SMALL, n_games=50).seed


@pytest.mark.parametrize("bot", ["random", "greedy", first_legal])
def test_a_replay_ends_as_its_row_says(bot, monkeypatch):
    monkeypatch.setattr(runner, "POLICY_CHUNK", 16)
    results = m3.simulate(SMALL, bot, 40, rng=5)
    for row in results.games.iloc[[0, 15, 16, 17, 39]].itertuples():
        game = results.replay(row.game)
        assert (game.score, game.moves_used, game.end_reason) == (row.score, row.moves_used, row.end_reason)
    with pytest.raises(ValueError, match="from 0 to 39"):
        results.replay(40)


def test_a_summary_only_run_has_the_same_figures_and_replays(results):
    brief = m3.simulate(SMALL, n_games=3000, rng=1, extra_moves=4, keep_games=False)
    assert brief.summary() == results.summary()
    assert brief.replay(17).score == results.games["score"][17]
    with pytest.raises(ValueError, match="keep_games=True"):
        _ = brief.games
    with pytest.raises(ValueError, match="keep_games=True"):
        m3.simulate(SMALL, first_legal, 5, keep_games=False).replay(0)


def test_a_policy_sees_the_same_batches_in_the_calling_thread_for_any_workers():
    def play(workers):
        generator, threads = np.random.default_rng(0), set()

        def noisy(observation, masks):
            threads.add(threading.current_thread())
            return (generator.random(masks.shape) * masks).argmax(axis=1)

        results = m3.simulate(SMALL, noisy, 2500, rng=0, workers=workers)
        assert threads == {threading.current_thread()}
        return results

    results = play(1)
    assert results == play(4)
    assert results.win_rate_by_moves()["moves"].tolist() == [10]
    with pytest.raises(ValueError, match="ignores the move limit"):
        m3.simulate(SMALL, first_legal, 5, extra_moves=1)


def test_editing_the_frame_leaves_the_results_alone(results):
    games = results.games
    games["score"] = 0
    assert results.games["score"].mean() == results.score.mean
    alone = m3.simulate(SMALL, n_games=5).games
    alone.loc[0, "score"] = -1
    assert alone["score"].min() == -1
    assert pickle.loads(pickle.dumps(results)) == results


def test_a_level_without_goals_is_played_for_score():
    results = m3.simulate("classic", n_games=100, rng=0)
    assert (results.win_rate, results.end_reasons["completed"], results.near_miss_rate) == (0, 100, 0)
    assert "no goals" in str(results) and "nan" not in str(results)
    assert results.goals.empty and math.isnan(results.moves_left.mean)


@pytest.mark.parametrize(("goal", "phrase"), [(10**6, "no game was won"), (1, "100.0%")])
def test_all_lost_and_all_won_read_well(goal, phrase):
    results = m3.simulate(SMALL.replace(goals={"score": goal}), n_games=100, rng=0)
    assert phrase in str(results) and "nan" not in str(results) and " inf" not in str(results)


def test_a_name_stays_text():
    results = m3.simulate(SMALL.replace(name="<script>\x1b[2J"), n_games=5, rng=0)
    assert "<script>" not in results._repr_html_() and "&lt;script&gt;" in results._repr_html_()
    assert "\x1b" not in str(results)


def test_huge_scores_add_up_exactly():
    level = SMALL.replace(scoring={"points": 999_983, "multiplier": 100})
    results = m3.simulate(level, n_games=500, rng=0)
    assert results.score.total == sum(results.games["score"].tolist())
    assert results.score.quantile(1) == pytest.approx(results.games["score"].max(), rel=1e-4)


def _peak_bytes(n_games, keep_games):
    tracemalloc.start()
    try:
        results = m3.simulate(SMALL.replace(moves=1), n_games=n_games, rng=0, workers=1, keep_games=keep_games)
        assert not keep_games or len(results.games) == n_games
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("keep_games", "most_a_game"), [(True, 70), (False, 0.5)])
def test_memory_for_each_further_game(monkeypatch, keep_games, most_a_game):
    monkeypatch.setattr(runner, "MAX_CHUNK", 2000)
    _peak_bytes(10, keep_games)  # loads pandas and the kernel
    assert (_peak_bytes(1_100_000, keep_games) - _peak_bytes(100_000, keep_games)) / 10**6 < most_a_game


def test_the_bar_goes_to_stderr_only_when_wanted(monkeypatch, capsys):
    monkeypatch.setattr("match3np._play.runs.runner.DELAY_SECONDS", 0)
    m3.simulate(SMALL, n_games=500, rng=0)
    assert capsys.readouterr() == ("", "")
    m3.simulate(SMALL, n_games=500, rng=0, progress=True)
    out, err = capsys.readouterr()
    assert not out and "/500" in err


@pytest.mark.parametrize(
    ("arguments", "kind", "phrase"),
    [
        ({"n_games": 0}, ValueError, "n_games is 0"),
        ({"n_games": 2.5}, TypeError, "n_games is 2.5"),
        ({"n_games": 10**12}, ValueError, "keep_games=False"),
        ({"workers": 0}, ValueError, "workers is 0"),
        ({"precision": 0}, ValueError, "precision is 0"),
        ({"precision": math.nan}, ValueError, "precision is nan"),
        ({"confidence": 95}, ValueError, "confidence is 95"),
        ({"extra_moves": -1}, ValueError, "extra_moves is -1"),
        ({"bot": "gready"}, ValueError, "greedy"),
        ({"client": "here"}, TypeError, "Client"),
    ],
)
def test_bad_arguments_are_named(arguments, kind, phrase):
    with pytest.raises(kind, match=phrase):
        m3.simulate(SMALL, **arguments)


@pytest.mark.filterwarnings("error")
def test_precision_does_not_stop_early_for_lack_of_goals():
    level = m3.Level(moves=1)
    most = plan_stages(None, 0.05, 0.95)[-1].n_games
    assert m3.simulate(level, precision=0.05).n_games == m3.sweep(level, precision=0.05)["n_games"][0] == most
    assert m3.compare(level, SMALL, precision=0.1).n_games == plan_stages(None, 0.1, 0.95, paired=True)[-1].n_games


def test_stray_tiles_of_a_goal_s_color_are_not_unfinished_work():
    level = m3.Level(board="? ? ? ? / ? ? ? ? / ? ? ? ? / X5 ? ? ?", moves=1, goals={"red": 99, "crates": "all"})
    assert m3.simulate(level, n_games=20, rng=0).unfinished_map.tolist() == [[0] * 4] * 3 + [[1, 0, 0, 0]]


@pytest.mark.parametrize(
    "study",
    [
        lambda level, **few: m3.simulate(level, **few),
        lambda level, **few: m3.compare(SMALL, level, **few),
        lambda level, **few: m3.sweep([SMALL, level], **few),
        lambda level, **few: m3.tune(level, 0.5, bounds=(20, 20), precision=0.5, **few),
    ],
)
def test_every_study_warns_of_a_few_cut_off_moves_that_win(study):
    spawners = [{"colors": {"red": 10**9, "green": 1, "blue": 1}}]
    level = m3.Level(name="Runaway", colors=3, spawners=spawners, goals={"red": 2000})
    with pytest.warns(m3.Match3Warning) as caught:
        study(level, n_games=2, rng=0)
    assert sum("moves of 'Runaway' would not end" in str(each.message) for each in caught) == 1


def test_a_tiny_study_starts_no_thread_and_gives_the_same_games(monkeypatch):
    monkeypatch.setattr(runner, "_moves_a_second", {})
    on_threads = m3.simulate(SMALL, n_games=20, rng=0)
    monkeypatch.setattr(runner, "_moves_a_second", {m3.bots.human(): 10**6})
    monkeypatch.delattr(runner.Threads, "submit")
    assert m3.simulate(SMALL, n_games=20, rng=0) == on_threads


def test_a_misspelled_or_missing_argument_is_named():
    with pytest.raises(TypeError, match=r"simulate\(\) got an unexpected keyword argument 'seed'"):
        m3.simulate(SMALL, seed=1)
    with pytest.raises(TypeError, match=r"calibrate\(\) got an unexpected keyword argument 'precision'"):
        m3.calibrate("plays.csv", SMALL, precision=0.1)
    with pytest.raises(TypeError, match=r"tune\(\) missing a required argument: 'target'"):
        m3.tune(SMALL)
