import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_array_equal

import match3np as m3
from match3np._play.observations import PLANE_NAMES
from match3np.env import Match3Env, Match3VectorEnv
from tests.modern_generator import modern_level
from tests.play.env.playing import DECLARED, MIXED, SHORT, legal_actions

LEVELS = {"short": SHORT, "mixed": MIXED, "declared": DECLARED}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", [LEVELS, DECLARED, "pack"], ids=["set", "declared", "pack"])
def test_check_env(level):
    check_env(Match3Env(level), skip_render_check=True)


def test_every_level_has_the_same_planes():
    assert Match3Env([SHORT, MIXED]).observation_space["planes"].shape == (len(PLANE_NAMES), 5, 7)
    planes = Match3Env(DECLARED).reset(seed=0)[0]["planes"]
    bottom_row = dict(zip(PLANE_NAMES, planes[:, -1].tolist(), strict=True))
    found = [bottom_row[name] for name in ("piece_layers", "floor_layers", "countdown")]
    assert found == [[7, 0, 0, 0], [0, 2, 0, 0], [0, 0, 30, 0]]


@pytest.mark.parametrize("seed", range(20))
def test_the_planes_agree_with_the_position(seed):
    keys = modern_level(seed)
    with warnings.catch_warnings(action="ignore"):
        level = m3.Level(**keys)
    planes = dict(zip(PLANE_NAMES, Match3Env(level).reset(seed=0)[0]["planes"].astype(int), strict=True))
    position = m3.Game(level, rng=0).position
    unseen = {name for name, kind in level._kinds.items() if kind.buried or kind.marker}
    layers = sum(planes[name] for name in PLANE_NAMES if name.endswith("_layers") or name == "paint")
    assert_array_equal(layers, sum(map(position.obstacles.get, position.obstacles.keys() - unseen), 0 * layers))
    assert_array_equal(planes["countdown"], position.countdowns)
    for cell, parts in position._parts().items():
        kinds = [kind for part in parts if (kind := level._kinds[part.name]).takes_room and not part.side]
        found = planes["color"][cell], planes["falls"][cell]
        assert found == ((kinds[-1].color, kinds[-1].falls) if kinds else (0, 0))


def test_the_countdown_is_the_soonest_in_its_cell():
    obstacles = {"tick": {"place": "floor", "countdown": 9}}
    level = m3.Level(board="tick:4+fuse:6 tick:70+fuse:7 tick:9 ? / ? ? ? ? / ? ? ? ?", obstacles=obstacles)
    assert Match3Env(level).reset(seed=0)[0]["planes"][PLANE_NAMES.index("countdown"), 0].tolist() == [4, 7, 9, 0]


def test_a_crate_and_a_box_look_alike():
    crate, box = (Match3Env(m3.Level(board=f"? ? ? ? / ? ? ? ? / {cell} ? ? ?")) for cell in ("X2", "box:2"))
    assert_array_equal(crate.reset(seed=0)[0]["planes"], box.reset(seed=0)[0]["planes"])


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_plays_in_a_set_as_it_does_alone(name):
    mixed, alone, rng = Match3Env(LEVELS), Match3Env(LEVELS[name]), np.random.default_rng(0)
    (ours, info), (theirs, own_info) = mixed.reset(seed=4, options={"level": name}), alone.reset(seed=4)
    assert mixed.level == mixed.levels[info["level"]] == alone.level
    assert (ours["planes"].shape[1:], ours["goals"].shape) == ((7, 7), (4,))
    assert mixed.step(mixed.to_action((6, 6, 6, 5)))[-1]["illegal"]
    over = False
    while not over:
        n_planes, rows, cols = theirs["planes"].shape
        expected = np.zeros((26, 7, 7), int)
        expected[PLANE_NAMES.index("hole")] = 1
        expected[:, :rows, :cols] = theirs["planes"][:26]
        assert_array_equal(ours["planes"][:26], expected)
        assert_array_equal(ours["planes"][:n_planes, :rows, :cols], theirs["planes"])
        assert ours["goals"].tolist() == [*theirs["goals"].tolist(), 1, 1, 1][:4]
        moves = [alone.to_move(action) for action in np.flatnonzero(own_info["action_mask"])]
        assert [mixed.to_move(action) for action in np.flatnonzero(info["action_mask"])] == moves
        action = legal_actions(info["action_mask"], rng)
        ours, *outcome, info = mixed.step(action)
        theirs, *own_outcome, own_info = alone.step(alone.to_action(mixed.to_move(action)))
        assert outcome == own_outcome and ours["moves_left"] == theirs["moves_left"]
        over = outcome[1]
    assert mixed.to_game().position == alone.to_game().position


def test_levels_are_drawn_evenly_and_afresh_at_each_reset():
    envs = Match3VectorEnv(LEVELS, 900)
    first, second = envs.reset(seed=0)[1]["level"], envs.reset()[1]["level"]
    assert np.bincount(3 * first + second) == pytest.approx([100] * 9, abs=35)
    assert_array_equal(envs.reset(seed=0)[1]["level"], first)


def test_options_name_the_level_of_all_environments_or_of_each():
    envs = Match3VectorEnv(LEVELS, 3)
    assert envs.reset(options={"level": "mixed"})[1]["level"].tolist() == [1, 1, 1]
    assert envs.reset(options={"level": [2, "short", MIXED]})[1]["level"].tolist() == [2, 0, 1]
    only_last = {"level": 0, "reset_mask": np.array([False, False, True])}
    assert envs.reset(options=only_last)[1]["level"].tolist() == [2, 0, 0]
    for level, cause in [("shrot", "did you mean 'short'"), (3, "from 0 to 2"), ([0, 1], "list of 2")]:
        with pytest.raises(ValueError, match=cause):
            envs.reset(options={"level": level})


def test_pictures_of_a_set_have_one_size():
    envs = Match3VectorEnv(LEVELS, 3, render_mode="rgb_array")
    envs.reset(seed=0, options={"level": [0, 1, 2]})
    alone = Match3Env(DECLARED, render_mode="rgb_array")
    alone.reset(seed=2)
    frames, own = envs.render(), alone.render()
    assert len({frame.shape for frame in frames}) == 1
    assert_array_equal(frames[2][: own.shape[0], : own.shape[1]], own)


def test_a_set_needs_goals_everywhere_to_be_rewarded_by_them():
    with pytest.raises(ValueError, match="a level of the set has no goals"):
        Match3Env([SHORT, m3.Level()], reward="win")
