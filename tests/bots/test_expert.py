import pickle

import numpy as np
import pytest

import match3np as m3
from match3np._bots import practice
from match3np._bots.bot import bot_from_dict, bot_to_dict, for_variants_of
from tests.modern_generator import modern_level

WELL = "\n".join(["? ? ? ? ? ? # ?+grass:2"] * 2 + ["? ? ? ? ? ? # #"] * 4 + ["X2 X2 ? ? ? ? # #"])
LEVEL = m3.Level(board=WELL, rules="saga", moves=22, goals={"grass": "all"})
QUICK = m3.bots.expert(80)


@pytest.fixture
def lessons(monkeypatch, tmp_path):
    """The games of each practice, from empty caches."""
    m3.simulate(LEVEL, "expert:0", 1)  # compiles, into the usual cache
    monkeypatch.setenv("MATCH3NP_CACHE_DIR", str(tmp_path))
    forget()
    taken, real = [], practice._practice
    monkeypatch.setattr(practice, "_practice", lambda *given: taken.append(given[3]) or real(*given))
    return taken


def forget():
    practice._slot_for.cache_clear()
    practice._evaluator_slot.cache_clear()


def test_practice_makes_it_stronger_than_its_search_and_that_than_the_planner():
    planner, fresh, expert = (m3.simulate(LEVEL, bot, 400, rng=0).win_rate for bot in ("planner", "expert:0", "expert"))
    assert planner < fresh + 0.03 < expert - 0.1


def test_its_names():
    assert m3.simulate(LEVEL, "expert:80", 1).bot == QUICK
    assert (str(m3.bots.expert()), str(QUICK)) == ("expert", "expert(practice=80)")
    with pytest.raises(ValueError, match="practice"):
        m3.bots.expert(-1)


def test_it_practices_once_and_plays_alike_from_memory_disk_or_nothing(lessons, monkeypatch, tmp_path):
    first = m3.simulate(LEVEL, QUICK, 200, rng=0, workers=2)
    forget()
    assert m3.simulate(LEVEL, QUICK, 200, rng=0, workers=1) == first
    assert lessons == [80]
    forget()
    monkeypatch.setenv("MATCH3NP_CACHE_DIR", str(tmp_path / "another"))
    assert m3.simulate(LEVEL, QUICK, 200, rng=0, workers=1) == first
    assert lessons == [80, 80]


def test_what_it_learns_holds_at_every_move_limit(lessons):
    longer = m3.simulate(LEVEL.replace(moves=30), QUICK, 100, rng=0)
    forget()
    practice.cache.cache_folder().rename(practice.cache.cache_folder().with_name("gone"))
    assert m3.simulate(LEVEL, QUICK, 100, rng=0, extra_moves=8).win_rate_by_moves().win_rate.iloc[-1] == longer.win_rate


def test_variants_go_on_from_the_original(lessons):
    m3.sweep(LEVEL, {"moves": [15, 20], "obstacles.crate.hit_by": [["blast"], ["beside"]]}, bot=QUICK, n_games=5, rng=0)
    assert lessons == [80, 10, 10]
    del lessons[:]
    m3.tune(LEVEL.replace(goals={"red": 40}), 0.5, setting="goals.red", bot=QUICK, n_games=60, rng=0, tolerance=0.3)
    assert lessons.count(80) <= 2 < len(lessons)


def test_a_variants_bot_is_stored_whole():
    bot = for_variants_of(LEVEL, QUICK)
    assert bot_from_dict(bot_to_dict(bot)) == pickle.loads(pickle.dumps(bot)) == bot != QUICK


def test_it_does_not_see_the_tiles_to_come():
    board = "1 2 1 3 4 / 2 1 3 4 3 / 3 4 4 2 1 / 4 3 2 4 2 / 1 1 3 1 2"
    levels = [m3.Level(board=board, goals={"red": 30}, spawners=[{"first": first}]) for first in ("1 1 2", "2 3 1")]
    moves = [
        [m3.simulate(each, "expert:0", 1, rng=seed).replay(0).turns[0].move for seed in range(20)] for each in levels
    ]
    assert moves[0] == moves[1]


def test_without_goals_it_plays_for_score():
    scores = [m3.simulate("classic", bot, 100, rng=0).score.mean for bot in ("greedy", "expert")]
    assert scores[1] > 1.1 * scores[0]


def test_a_policy_can_ask_it():
    follower = m3.simulate(LEVEL, lambda observation, _: QUICK.choose(observation), 20, rng=0)
    assert np.array_equal(follower.games.score, m3.simulate(LEVEL, QUICK, 20, rng=0).games.score)


@pytest.mark.filterwarnings("ignore")
def test_on_generated_levels_its_games_replay():
    n_moves = 0
    for seed in range(15):
        try:
            results = m3.simulate(m3.Level(**modern_level(seed)), "expert:20", 2, rng=seed)
        except m3.LevelError:
            continue
        row, game = results.games.iloc[1], results.replay(1)
        assert (game.score, game.moves_used) == (row.score, row.moves_used), seed
        n_moves += game.moves_used
    assert n_moves > 30
