import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from numpy.testing import assert_array_equal

import match3np as m3
from match3np._play.observations import PLANE_NAMES
from match3np.env import Match3Env
from tests.play.env.playing import MIXED, SHORT, episode, legal_actions


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "level", ["classic", SHORT, MIXED, m3.Level(moves=1)], ids=["classic", "short", "mixed", "one"]
)
def test_check_env(level):
    env = gymnasium.make("match3np/Match3-v0", level=level, render_mode="ansi").unwrapped
    assert isinstance(env, Match3Env)
    check_env(env)


@pytest.mark.parametrize("seed", range(5))
def test_an_episode_is_the_game_of_its_seed(seed):
    env = Match3Env(MIXED)
    for number, given in enumerate((seed, None)):
        game, rng = m3.Game(MIXED, rng=seed, number=number), np.random.default_rng(seed)
        observation, info = env.reset(seed=given)
        while not game.over:
            assert observation in env.observation_space
            planes = dict(zip(PLANE_NAMES, observation["planes"], strict=True))
            assert_array_equal(planes["green"], game.board == 2)
            assert_array_equal(planes["floor_layers"], game.obstacles.get("jelly", 0))
            assert observation["moves_left"] == game.moves_left
            assert sorted(map(env.to_move, np.flatnonzero(info["action_mask"]))) == game.legal_moves()
            assert_array_equal(env.action_masks(), info["action_mask"] == 1, strict=True)
            action = legal_actions(info["action_mask"], rng)
            observation, _, terminated, truncated, info = env.step(action)
            game.play(env.to_move(action))
            assert (terminated, truncated) == (game.over, False)
            assert (info["score"], info["won"], info["end_reason"]) == (game.score, game.won, game.end_reason)
        assert env.to_game().position == game.position


def test_rewards_add_up_to_what_they_measure():
    outcomes = set()
    for seed in range(12):
        totals = {}
        for name in (None, "progress", "score", "win"):
            env = Match3Env(SHORT, reward=name)
            totals[name] = sum(reward for _, reward, *_ in episode(env, seed))
        game = env.to_game()
        progress = min(1, game.goals[0].done / 8)
        expected = {None: progress, "progress": progress, "score": game.score, "win": int(game.won)}
        assert totals == pytest.approx(expected)
        outcomes.add(game.won)
    assert outcomes == {False, True}


def test_without_goals_the_reward_is_the_score():
    steps = list(episode(Match3Env(), seed=0))
    assert sum(reward for _, reward, *_ in steps) == steps[-1][-1]["score"] > 0


def test_a_live_game_always_has_a_legal_action():
    env, n_shuffles = Match3Env(m3.Level(rows=4, cols=4, colors=6)), 0
    for seed in range(5):
        for _, _, terminated, _, info in episode(env, seed):
            assert info["action_mask"].any() != terminated
        n_shuffles += env.to_game().n_shuffles
    assert n_shuffles > 5


def test_what_a_step_returned_never_changes():
    steps = [(step, copy.deepcopy(step)) for step in episode(Match3Env(MIXED), seed=0)]
    assert len(steps) > 1
    assert all(data_equivalence(kept, copied, exact=True) for kept, copied in steps)


def test_illegal_actions_change_nothing_and_a_streak_of_them_truncates():
    env = Match3Env(SHORT, illegal_reward=-0.5, illegal_limit=3)
    off_board = env.to_action((0, 0, -1, 0))
    first, info = env.reset(seed=0)
    for _ in range(2):
        observation, *outcome, info = env.step(off_board)
        assert data_equivalence(observation, first, exact=True)
        assert (*outcome, info["illegal"]) == (-0.5, False, False, True)
    assert not env.step(info["action_mask"].argmax())[-1]["illegal"]
    assert [env.step(off_board)[3] for _ in range(3)] == [False, False, True]
    assert env.to_game().moves_used == 1
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(off_board)
    assert not env.reset()[1]["illegal"]


def test_a_swap_can_be_played_from_either_cell():
    env = Match3Env(SHORT)
    env.reset(seed=0)
    row, col, to_row, to_col = move = env.to_game().hint()
    forward = env.step(env.to_action(move))
    env.reset(seed=0)
    assert data_equivalence(env.step(env.to_action((to_row, to_col, row, col))), forward, exact=True)


def test_a_generator_that_is_set_decides_the_next_games():
    env, boards = Match3Env(SHORT), []
    for seed in (1, 2):
        first = env.reset(seed=seed)[0]["planes"]
        env.np_random = np.random.default_rng(7)
        assert_array_equal(env.to_game().board == 1, first[0])
        boards.append([env.reset()[0]["planes"] for _ in range(2)])
    assert_array_equal(*boards)
    assert not np.array_equal(*boards[0])


def test_an_unknown_option_is_not_ignored_in_silence():
    with pytest.warns(m3.Match3Warning, match="no option 'levle'.*did you mean 'level'"):
        Match3Env().reset(options={"levle": 3})


def test_unseeded_environments_differ():
    assert not np.array_equal(Match3Env().reset()[0]["planes"], Match3Env().reset()[0]["planes"])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alone(duplicate):
    env = Match3Env(MIXED, reward="score")
    action = env.reset(seed=0)[1]["action_mask"].argmax()
    equivalents = [duplicate(env) for _ in range(8)]  # some land on memory that is aligned differently
    expected = env.step(action)
    assert all(data_equivalence(equivalent.step(action), expected, exact=True) for equivalent in equivalents)


def test_text_frames():
    env = Match3Env(SHORT, render_mode="ansi")
    env.reset(seed=0)
    assert "moves left 4, goals 0%\nscore 0" in env.render()
    assert [int(word) for word in env.render().split() if word.isdigit()][:35] == env.to_game().board.ravel().tolist()


def test_pictures_keep_their_size_and_follow_the_game():
    env = Match3Env(SHORT, render_mode="rgb_array")
    pictures = [env.render() for _ in episode(env, seed=1)]
    assert len({picture.tobytes() for picture in pictures}) == len(pictures) > 1
    assert {(picture.shape, picture.dtype.name) for picture in pictures} == {((*pictures[0].shape[:2], 3), "uint8")}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"reward": "scor"}, "did you mean 'score'"),
        ({"reward": "win"}, "no goals"),
        ({"render_mode": "rgb"}, "render_mode 'rgb'"),
        ({"illegal_limit": 0}, "illegal_limit"),
        ({"illegal_reward": float("nan")}, "illegal_reward"),
        ({"level": "no-such-level"}, "no-such-level"),
    ],
)
def test_bad_arguments(keys, cause):
    with pytest.raises(ValueError, match=cause):
        Match3Env(**keys)


@pytest.mark.parametrize("action", [-1, 180, 2**63, 1.0, True, None, [1, 2]])
def test_an_action_outside_the_space_is_an_error(action):
    env = Match3Env()
    env.reset(seed=0)
    with pytest.raises((ValueError, TypeError), match="action"):
        env.step(action)


@pytest.mark.parametrize("move", [(0, 0, 1, 1), (-1, 0, 0, 0), (0, 6, 0, 5), (0, 0, 1), 7])
def test_a_move_without_an_action_is_an_error(move):
    with pytest.raises(ValueError, match="move"):
        Match3Env().to_action(move)


@pytest.mark.parametrize("call", [lambda env: env.step(0), Match3Env.action_masks, Match3Env.render, Match3Env.to_game])
def test_reset_comes_first(call):
    with pytest.raises(gymnasium.error.ResetNeeded):
        call(Match3Env(render_mode="ansi"))
