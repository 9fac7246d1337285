"""Agents that were trained in an environment, in studies and on the command line."""

import gymnasium as gym
import numpy as np
import pytest

import match3np as m3
from match3np.env import Match3Env, Match3VectorEnv
from tests.cli.running import run

SMALL = m3.Level(moves=15, goals={"red": 20})
LARGE = m3.Level(rows=8, cols=7, moves=10, goals={"red": 20, "blue": 5})


def last_legal(observation, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def test_no_part_of_an_observation_is_an_image_or_tied_to_the_move_limit():
    space = Match3Env(SMALL).observation_space
    assert space["planes"].high.max() < 255
    assert space.contains(Match3Env(SMALL.replace(moves=16)).reset(seed=0)[0])
    assert all(len(part.shape) for part in space.values())


@pytest.mark.parametrize("env", [Match3Env([SMALL, LARGE]), Match3VectorEnv([SMALL, LARGE], 2)])
def test_an_agent_sees_what_its_environment_showed(env):
    seen = []
    bot = env.as_bot(lambda observation, masks: seen.append((observation, masks)) or last_legal(observation, masks))
    assert m3.simulate(SMALL, bot, 30, rng=3).games.equals(m3.simulate(SMALL, last_legal, 30, rng=3).games)
    shown, info = Match3Env([SMALL, LARGE]).reset(seed=3, options={"level": 0})
    for name, values in seen[0][0].items():
        np.testing.assert_array_equal(values[0], shown[name], strict=True)
    np.testing.assert_array_equal(seen[0][1][0], info["action_mask"])
    assert m3.tune(SMALL, 0.5, bot=bot, n_games=50, rng=0).level.moves


def test_a_level_that_is_too_large_is_refused():
    with pytest.raises(ValueError, match="8x7 cells and 2 goals, and the agent's environment has room for 6x6 and 1"):
        m3.simulate(LARGE, Match3Env(SMALL).as_bot(last_legal), 1)


def test_same_step_mode_gives_what_gymnasiums_own_does():
    level = SMALL.replace(moves=3, goals={"red": 4})
    ours = gym.make_vec("match3np/Match3-v0", 3, level=level, autoreset_mode="SameStep")
    theirs = gym.vector.SyncVectorEnv([lambda: Match3Env(level)] * 3, autoreset_mode="SameStep")
    theirs.reset(seed=0)
    info, n_ended = ours.reset(seed=0)[1], 0
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    for _ in range(10):
        assert info["action_mask"].any(axis=1).all()
        actions = last_legal(None, info["action_mask"])
        (*step, info), (*other, their_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(step, other)
        assert info.keys() == their_info.keys()
        for slot in np.flatnonzero(step[2]):
            n_ended += 1
            np.testing.assert_equal(info["final_obs"][slot], their_info["final_obs"][slot])
            assert all(info["final_info"][key][slot] == their_info["final_info"][key][slot] for key in ("won", "score"))
    assert n_ended > 8


AGENT = """
from match3np.env import Match3Env
agent = Match3Env("pack").as_bot(lambda observation, masks: masks.argmax(axis=1))
"""


def test_a_flag_names_an_agent_in_a_file_and_a_game_file_cannot(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(AGENT)
    done = run(capsys, "simulate", "first-steps", "--bot", "mine.py:agent", "--games", 20)
    assert (done.status, "20 games by the agent bot" in done.out) == (0, True)
    assert "did you mean 'agent'" in run(capsys, "simulate", "--bot", "mine.py:agnet").err
    assert "yours.py cannot be loaded" in run(capsys, "simulate", "--bot", "yours.py:agent").err
    (tmp_path / "match3np.toml").write_text('bot = "mine.py:agent"')
    (tmp_path / "level.toml").write_text("moves = 3")
    assert "there is no bot 'mine.py'" in run(capsys, "simulate", "level.toml").err
