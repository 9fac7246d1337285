"""Effects, specials and pairs as a level holds them, and those that it refuses."""

import re
import tomllib
from pathlib import Path

import pytest

import match3np as m3
from match3np._level.effects.effect import EVERY, Aim, Effect, Trigger
from tests.engine.side_by_side import compare_game

STORED = Path(__file__).parents[1] / "fixtures" / "level-format-3.toml"


def test_the_stored_file_of_format_3_opens_whole(tmp_path):
    level, typed = m3.read_level(STORED), tomllib.loads(STORED.read_text("utf-8"))
    keys, kinds = level.to_dict(), level._layout.obstacles
    assert [keys[name] for name in ("pairs", "paths", "boosters")] == [
        typed[name] for name in ("pairs", "paths", "boosters")
    ]
    assert (keys["specials"].keys(), keys["obstacles"].keys()) == (typed["specials"].keys(), typed["obstacles"].keys())
    assert kinds["gun"].on_removed == (Effect(Trigger.REMOVED, blast="cross", strength=EVERY),)
    [throwing] = kinds["hat"].on_hit
    assert (throwing.every, throwing.at, throwing.put.weights) == (3, Aim(2, ("plain",), 3), (3, 1))
    for name in ("copy.toml", "copy.json"):
        m3.write_level(level, tmp_path / name)
        assert m3.read_level(tmp_path / name) == level


@pytest.mark.parametrize("seed", range(3))
def test_the_stored_file_plays_as_the_reference_does(seed):
    keys = m3.read_level(STORED).to_dict()
    keys["specials"]["comet"]["on_fired"][0]["blast"] = ["x.x", ".x.", "x.x"]
    assert compare_game(keys, seed).moves_used


REFUSED = [
    ("obstacles.pot = { on_hit = { every = 2 } }", "the effect does nothing"),
    ("obstacles.pot = { on_removed = { every = 2, fish = 1 } }", "every is only for on_hit and on_move"),
    ("obstacles.pot = { on_count = { blast = 3 } }", "on_count needs a count"),
    ("obstacles.pot = { on_rest = { blast = 3 } }", "might never end"),
    ("obstacles.pot = { on_hit = { blast = 4 } }", "must be odd"),
    ("obstacles.pot = { on_hit = { blast = 'xx/xx' } }", "odd sides"),
    ("obstacles.pot = { on_hit = { blast = 'colum' } }", "did you mean 'column'"),
    ("obstacles.pot = { on_hit = { fish = 1, strength = 2 } }", "strength needs blast"),
    ("obstacles.pot = { on_hit = { put = 'box', at = { of = 'plane' } } }", "did you mean 'plain'"),
    ("obstacles.pot = { on_hit = { fire = 'partner' } }", "only a pair has"),
    ("obstacles.pot = { on_removed = { move = 'up' } }", "it is gone by then"),
    ("specials.tnt = { made_by = 'corner' }", "tnt does nothing"),
    ("specials.tnt = { on_fired = { fire = 'tnt' } }", "might never end"),
    ("specials.tnt = { like = 'tnt' }", "cannot be like itself"),
    ("specials.box = { like = 'fish' }", "box is an obstacle"),
    ("specials = { a = { like = 'fish' }, b = { like = 'fish' } }", "made by square too"),
    ("pairs = { 'fish+fsh' = { blast = 3 } }", "did you mean 'fish'"),
    ("pairs = { fish = { blast = 3 } }", "is no pair"),
]


@pytest.mark.parametrize(("line", "message"), REFUSED, ids=[line for line, _ in REFUSED])
def test_check_names_the_line_of_what_cannot_work(tmp_path, line, message):
    (path := tmp_path / "level.toml").write_text(f"moves = 9\nrules = 'saga'\n{line}\n")
    [finding] = m3.check(path).itertuples()
    assert (finding.severity, finding.line) == ("error", 3)
    assert re.search(message, finding.message)
