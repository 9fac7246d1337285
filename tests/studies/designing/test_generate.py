import json
import warnings
from itertools import combinations

import numpy as np
import pytest

import match3np as m3
from tests.cli.running import run
from tests.studies.levels import SMALL

QUICK = {"bot": "random", "n_games": 1500, "rng": 1}


def planes(level):
    return m3.Game(level, rng=0).position.obstacles


@pytest.mark.parametrize("name", ["sweetheart", "tea-time", "allotments", "sushi-bar"])
def test_levels_are_in_the_style_sound_new_and_at_the_target(name):
    model = m3.example_level(name)
    levels = m3.generate(model, 0.4, n=2, **QUICK)
    assert len(levels) == 2
    assert m3.check(levels).empty
    for level in levels:
        assert (level.rules, level.goals.keys(), level.conveyors) == (model.rules, model.goals.keys(), model.conveyors)
        assert m3.simulate(level, "random", n_games=3000, rng=9).win_rate == pytest.approx(0.4, abs=0.07)
        assert planes(level).keys() == planes(model).keys()
        for kind, plane in planes(level).items():
            assert 0.5 <= np.count_nonzero(plane) / np.count_nonzero(planes(model)[kind]) <= 1.6
            assert kind in ("bricks", "fence") or (plane == plane[:, ::-1]).all()
    for pair in combinations([model, *levels], 2):
        one, other = (np.char.add(level.board.split(), (level.jelly or level.board).split()) for level in pair)
        assert (one != other).mean() >= 0.15


def test_models_from_which_nothing_can_be_made():
    with pytest.raises(ValueError, match="no model has goals"):
        m3.generate("classic", 0.5)
    with pytest.raises(ValueError, match="no new level like these could be brought to a win rate of 50%"):
        m3.generate(SMALL.replace(goals={"red": 9000}), 0.5, n=1, moves=(5, 5), bot="random", n_games=16, rng=0)


def test_it_tells_which_models_gave_nothing(tmp_path, capsys):
    for name, level in {"far": SMALL.replace(goals={"red": 9000}), "aimless": m3.Level()}.items():
        m3.write_level(level.replace(name=name), tmp_path / f"{name}.toml")
    noted = m3.example_level("sweetheart").replace(meta={"import_notes": ["fish swim straight"]})
    m3.write_level(noted, tmp_path / "noted.toml")
    with warnings.catch_warnings(action="always"):
        done = run(capsys, "generate", tmp_path, "--target", "40%", "-n", 2, "--games", 500, "--seed", 1, "--json")
    summary = json.loads(done.out)
    assert (done.status, summary["unused_models"]) == (0, ["aimless", "far"])
    assert "like 'aimless': it has no goals" in done.err and "like 'far': no sketch of it" in done.err
    assert summary["import_notes"] == summary["levels"][0]["meta"]["import_notes"] == ["fish swim straight"]


def test_the_command_adds_to_a_folder(tmp_path, capsys):
    (tmp_path / "generated-1.toml").write_text("moves = 3")
    flags = ["--bot", "random", "--games", 1500, "--seed", 1]
    assert run(capsys, "generate", "sweetheart", "--target", "40%", "-n", 1, "-o", tmp_path, *flags).status == 0
    assert (tmp_path / "generated-1.toml").read_text() == "moves = 3"
    (level,) = m3.generate("sweetheart", 0.4, n=1, **QUICK)
    assert m3.read_level(tmp_path / "generated-2.toml") == level.replace(name="Generated 2")


@pytest.mark.parametrize("game_file", ["house.toml", "match3np.toml"])
def test_drafts_keep_their_game_file(tmp_path, capsys, game_file):
    (tmp_path / game_file).write_text('rules = "saga"\n[obstacles.urn]\nlayers = 2\n')
    board = "? ? ? ? ? ? ? / " * 5 + "urn ? urn ? urn ? urn / urn urn ? ? ? urn urn"
    use = f'use = "{game_file}"\n' * (game_file == "house.toml")
    (tmp_path / "1.toml").write_text(f'{use}moves = 20\nboard = "{board}"\ngoals = {{ urn = "all" }}')
    flags = ["--target", "50%", "-n", 1, "--games", 300, "--tolerance", "15%", "--seed", 0]
    assert run(capsys, "generate", tmp_path / "1.toml", *flags, "-o", tmp_path / "drafts").status == 0
    draft = tmp_path / "drafts" / "generated-1.toml"
    assert ('use = "../house.toml"' in draft.read_text()) == bool(use)
    (tmp_path / game_file).write_text('rules = "royal"\n[obstacles.urn]\nlayers = 2\nfalls = true\n')
    assert (m3.read_level(draft).rules, m3.read_level(draft).obstacles["urn"]["falls"]) == ("royal", True)
