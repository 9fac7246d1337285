"""The results of compiled play with the random bot, against the reference's games from the same seed."""

import numpy as np
import pytest

import match3np as m3
from match3np._core.cells import END_REASONS
from match3np._engine.features import DROPS
from match3np._engine.packing.level import pack
from match3np._play.chunks import play_chunk
from match3np._play.game import replay_game
from match3np._play.runs.job import Job
from tests.engine.chunks import COLUMNS, compare_chunk, compare_counts
from tests.level_generator import any_level
from tests.reference.game import Game


@pytest.mark.parametrize("seed", range(10_000, 10_060))
def test_a_chunk_holds_the_reference_s_games(seed):
    compare_chunk(any_level(seed), seed, range(seed % 7, seed % 7 + 3), extra_moves=seed % 3 * 4)


def test_extra_moves_go_on_through_chocolate_and_shuffles():
    keys = {"board": "? ? ? ?\n? ? ? ?\n? ? ? ?\n? ? ? ?\nC ? ? ?", "moves": 3, "goals": {"red": 6}}
    games = compare_chunk(keys, 3, range(60), extra_moves=6)
    assert {"won", "out_of_moves"} <= {game.end_reason for game in games}
    assert any(game.n_shuffles for game in games)


def test_cells_cleared_more_often_than_a_small_counter_holds():
    games = compare_chunk({"rows": 4, "cols": 4, "colors": 3, "moves": 300}, 0, range(3))
    assert max(game.n_cleared for game in games) > 16 * 128


def test_a_spawner_with_drops_gives_more_than_65536_pieces():
    spawners = [{"columns": [5], "drops": {"ingredient": 0.998}}]
    [game] = compare_chunk({"rows": 1, "cols": 12, "colors": 3, "moves": 400, "spawners": spawners}, 0, range(1))
    assert game.state.n_spawned[0, 5] > 66_000


def test_a_default_spawner_gives_more_than_65536_tiles():
    """The reference would take long. The test above covers spawners with drops, and a cap of 0 makes this one."""
    plain = m3.Level(colors=3, moves=50_000)
    equivalent = plain.replace(spawners=[{"drops": {"swirl": 0.5}, "caps": {"swirl": 0}}])
    assert pack(equivalent._layout).features & ~pack(plain._layout).features & DROPS
    one, other = (play_chunk(level, m3.bots.random(), 0, 0, 1).cleared_counts for level in (plain, equivalent))
    assert one.sum(axis=0).min() > 66_000
    assert np.array_equal(one, other)


@pytest.mark.parametrize("bot", [m3.bots.greedy(), m3.bots.human(), m3.bots.lookahead(budget=64)], ids=str)
def test_the_moves_that_a_bot_imagines_leave_no_trace_in_its_game(bot):
    for seed in range(20_000, 20_012):
        keys = any_level(seed)
        level, game = m3.Level(**keys), Game(keys, seed)
        for turn in replay_game(Job(level, bot, seed), 0).turns:
            game.play(turn.move)
        chunk = play_chunk(level, bot, seed, 0, 1)
        assert (END_REASONS[chunk.rows["end_reason"][0]], chunk.rows["score"][0]) == (game.end_reason, game.score)
        compare_counts(chunk, [game])


def test_simulate_reports_the_reference_s_games():
    keys = {"rules": "saga", "moves": 8, "goals": {"red": 12}}
    results = m3.simulate(m3.Level(**keys), bot="random", n_games=30, rng=11, workers=2)
    games = [Game(keys, 11, number).play_out() for number in range(30)]
    for name in COLUMNS:
        assert results.games[name].tolist() == [getattr(game, name) for game in games]
    assert results.win_rate == pytest.approx(np.mean([game.end_reason == "won" for game in games]))
    assert [turn.move for turn in results.replay(17).turns] == [turn.move for turn in games[17].turns]


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_a_game_that_was_cut_off_leaves_nothing_to_the_games_after_it(bot):
    spawners = [{"columns": [0, 1, 2], "colors": {"red": 10**9, "green": 1}}, {"columns": [3, 4, 5, 6, 7, 8]}]
    level, bot = m3.Level(rows=4, cols=9, colors=5, moves=2, spawners=spawners), getattr(m3.bots, bot)()
    together = play_chunk(level, bot, 0, 0, 24).rows
    assert {END_REASONS[code] for code in together["end_reason"]} == {"completed", "endless"}
    alone = [play_chunk(level, bot, 0, game, 1).rows for game in range(24)]
    np.testing.assert_equal(together, {name: np.concatenate([rows[name] for rows in alone]) for name in together})
