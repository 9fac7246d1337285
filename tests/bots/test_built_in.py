from itertools import pairwise

import numpy as np
import pytest

import match3np as m3
from match3np._bots.bot import as_bot, bot_from_dict, bot_to_dict
from match3np._bots.scratch import Stop, Stopped
from match3np._engine.random import N_STREAMS
from match3np._play.chunks import play_chunk

SAGA = m3.Level(rows=8, cols=8, colors=5, moves=15, rules="saga", goals={"red": 45, "blue": 45})
ENDURANCE = m3.Level(rows=8, cols=8, colors=6, moves=20, rules="saga")
BOTS = ["random", "greedy", "human", "human(skill=1, open_moves=2)", "lookahead(48)", "planner", "planner:0.5"]


def first_moves(level, bot, n_games=40):
    level = level.replace(moves=1)
    results = m3.simulate(level, bot, n_games=n_games, rng=0)
    return [results.replay(game).turns[0].move for game in range(n_games)]


@pytest.mark.parametrize("bot", BOTS)
def test_a_replay_is_the_game_that_was_counted(bot):
    results = m3.simulate(SAGA, bot, n_games=6, rng=3)
    for row in results.games.itertuples():
        game = results.replay(row.game)
        assert (game.score, game.moves_used, game.n_waves, game.won) == (
            row.score,
            row.moves_used,
            row.n_waves,
            row.won,
        )


@pytest.mark.parametrize("bot", BOTS)
def test_no_bot_sees_the_move_limit(bot):
    short, long = (m3.simulate(ENDURANCE.replace(moves=moves), bot, n_games=3, rng=1) for moves in (4, 9))
    for game in range(3):
        assert [turn.move for turn in short.replay(game).turns] == [turn.move for turn in long.replay(game).turns[:4]]


@pytest.mark.parametrize("bot", BOTS[1:])
def test_no_bot_sees_the_coming_tiles(bot):
    """On a fixed board, a bot that saw its refills would pick the moves that happen to cascade in each game."""
    board = m3.random_boards(1, shape=(6, 6), n_colors=4, rng=5)[0]
    level = m3.Level(board=board, colors=4, moves=1, rules="saga")
    n_games = 400
    moves = first_moves(level, bot, n_games)
    own = [m3.Game(level, rng=0, number=game).play(move).score for game, move in enumerate(moves)]
    # The same choices, each on the tiles of another game.
    others = [m3.Game(level, rng=0, number=game).play(move).score for game, move in enumerate(moves[1:] + moves[:1])]
    gains = np.subtract(own, others)
    assert gains.mean() <= 3.5 * gains.std() / np.sqrt(n_games)


def test_a_branch_keeps_nothing_of_the_real_future():
    game = m3.Game(SAGA, rng=0)
    game.play(game.legal_moves()[0])
    real, branch = game._state, game._branched(0, 0)._state
    assert real["queues"]["present"].any()
    assert not branch["queues"]["present"].any()
    assert len({*real["streams"], *branch["streams"]}) == 2 * N_STREAMS


def test_win_rate_rises_from_random_through_skill_to_search():
    bots = ["random", *(m3.bots.human(skill) for skill in (0, 0.25, 0.5, 0.75, 1))]
    intervals = [m3.simulate(SAGA, bot, n_games=20_000, rng=0).win_rate_ci() for bot in bots]
    intervals.append(m3.simulate(SAGA, "lookahead", n_games=400, rng=0).win_rate_ci())
    assert all(weaker[1] < stronger[0] for weaker, stronger in pairwise(intervals))


TWO_MATCHES = """
1 1 3 1 4
3 4 5 3 5
4 5 3 4 3
2 2 4 2 5
"""
UPPER, LOWER = m3.Move(0, 2, 0, 3), m3.Move(3, 2, 3, 3)


@pytest.mark.parametrize(
    ("keys", "best"),
    [
        ({"goals": {"red": 9}}, UPPER),
        ({"goals": {"green": 9}}, LOWER),
        ({"goals": {"jelly": "all"}, "jelly": "11.../...../...../....."}, UPPER),
        ({"goals": {"jelly": "all"}, "jelly": "...../...../...../11..."}, LOWER),
    ],
)
def test_greedy_plays_for_the_goals(keys, best):
    level = m3.Level(board=TWO_MATCHES, **keys)
    assert set(first_moves(level, "greedy")) == {best}
    assert m3.Game(level, rng=0).hint() == best


def test_greedy_settles_ties_at_random():
    assert {UPPER, LOWER} <= set(first_moves(m3.Level(board=TWO_MATCHES), "greedy"))


def test_greedy_makes_a_special_before_a_plain_match_of_the_same_worth():
    level = m3.Level(board="1 1 2 1 5\n3 4 1 3 4\n5 3 4 5 3\n2 2 5 2 4", rules="saga", goals={"green": 9, "red": 9})
    assert set(first_moves(level, "greedy")) == {(0, 2, 1, 2)}


def test_greedy_fires_a_special():
    level = m3.Level(board=TWO_MATCHES.replace("2 2 4", "2h 2 4"), rules="saga")
    assert set(first_moves(level, "greedy")) == {LOWER}


def test_personas_seek_and_avoid():
    def mean_cleared(**weights):
        bot = m3.bots.human(1, goals=0, specials=0, pairs=0, low_rows=0, **weights)
        return m3.simulate(ENDURANCE, bot, n_games=300, rng=0).games.n_cleared.mean()

    def mean_open_moves(weight):
        bot = m3.bots.human(1, open_moves=weight)
        results = m3.simulate(ENDURANCE.replace(moves=6), bot, n_games=40, rng=0)
        games = [m3.Game(ENDURANCE, rng=0, number=number) for number in range(40)]
        for game in games:
            for turn in results.replay(game.number).turns:
                game.play(turn.move)
        return np.mean([len(game.legal_moves()) for game in games])

    assert mean_cleared(score=5) > 1.3 * mean_cleared(score=-5)
    assert mean_open_moves(20) > 1.5 * mean_open_moves(-20)
    level = m3.Level(board=TWO_MATCHES)
    assert set(first_moves(level, m3.bots.human(1, low_rows=5))) == {LOWER}
    assert set(first_moves(level, m3.bots.human(1, low_rows=-5))) == {UPPER}


@pytest.mark.parametrize(
    ("text", "bot"),
    [
        (" Greedy ", m3.bots.greedy()),
        ("human:0.7", m3.bots.human(0.7)),
        ("human(skill=1, pairs=-2)", m3.bots.human(1, pairs=-2)),
        ("human:0.2,goals=3", m3.bots.human(0.2, goals=3)),
        ("planner:0.6", m3.bots.planner(0.6)),
        ("lookahead:500", m3.bots.lookahead(500)),
    ],
)
def test_bots_as_text_and_as_data(text, bot):
    assert as_bot(text) == as_bot(str(bot)) == bot_from_dict(bot_to_dict(bot)) == bot


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("greedy:3", "has no settings"),
        ("human:7", "in the bot 'human:7', skill is 7.0, but must be from 0 to 1"),
        ("human:nan", "finite"),
        ("human:0,5", "needs its own name"),
        ("human(skil=1)", "did you mean 'skill'"),
        ("human:good", "must be a number"),
        ("lookahead:1", "budget is 1"),
    ],
)
def test_bad_bots_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        as_bot(text)


@pytest.mark.parametrize("bot", BOTS)
def test_a_stopped_chunk_gives_up(bot):
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        play_chunk(ENDURANCE, as_bot(bot), 0, 0, 1000, stop=stop)
