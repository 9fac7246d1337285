"""The board's keys, `use`, and which format a level needs."""

import json
import pickle
import re
from pathlib import Path

import pytest

import match3np as m3
from match3np._level.contents import Filling, Goal, Part, Tile
from match3np._level.effects.effect import CellChoice, Effect, Trigger
from match3np._level.keys import LEVEL_KEYS
from match3np._level.layout import ChanceDrop, TimedDrop

FIXTURES = Path(__file__).parents[1] / "fixtures"
URN = Filling(parts=(Part("urn", 2),))


@pytest.fixture(scope="module")
def stored():
    return m3.read_level(FIXTURES / "level-format-2.toml")


def test_the_stored_file_of_format_2_opens_whole(stored):
    layout, kinds = stored._layout, stored._layout.obstacles
    assert stored.board.split("\n")[4].split() == ["X3", "?L", "?+carpet", "?", "?", "?", "chest"]
    assert (layout.start.obstacles["urn"][2, :2].tolist(), layout.start.countdowns[1, 1]) == ([2, 3], 9)
    assert (layout.flags.tap, layout.flags.holes_stop, layout.flags.avoid_runs) == (True, True, "behind")
    assert (kinds["crate"].points, layout.scoring.move_left, stored.stars) == (20, 100, (1000, 5000, 9000))
    assert kinds["gate"].opens_at == Goal("urn", 3, "urn", counts_hits=True)
    assert kinds["drum"].effects == (
        Effect(Trigger.HIT, blast="row", fish=1),
        Effect(Trigger.REMOVED, becomes=CellChoice(("needed",)), blast=3, hits="chest"),
    )
    assert (kinds["moss"].makes.reach, kinds["old_moss"].makes.joins, kinds["acorn"].exits) == (2, "moss", True)
    assert layout.goals[1:3] == (Goal("crates", 2, "crate", True), Goal("cupboard", None, "cupboard", True))
    assert layout.spawners[0].timed_drops == (TimedDrop(URN, at_least=1, every=4, at_most=3, per_move=1),)
    assert layout.spawners[0].chance_drops == (
        ChanceDrop(Filling(Tile(special=m3.Special.STRIPED_ROW)), 0.01),
        ChanceDrop(Filling(parts=(Part("vase", 2),)), 0.05, cap=2),
    )
    scattered = [filling.parts[0].name if filling.parts else filling.tile.special.name for filling in layout.scattered]
    assert scattered == ["chain", "chain", "ingredient", "STRIPED_ROW", "COLOR_BOMB"]
    assert (layout.gravity[5, 3:].tolist(), layout.conveyors) == ([1, 0, 0, 1], (((1, 2), (1, 3), (0, 1)),))
    assert stored.meta == {"episode": 4, "tags": ("hard", "new"), "made": "2026-03-01"}


def test_a_level_holds_everything_by_value(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copies = [
        pickle.loads(pickle.dumps(stored)),
        m3.Level(**json.loads(json.dumps(stored.to_dict(), sort_keys=True))),
        m3.Level(**{key: getattr(stored, key) for key in LEVEL_KEYS if key not in ("format", "use")}),
        stored.replace(moves=1).replace(moves=30),
    ]
    for name in ("copy.toml", "copy.json"):
        m3.write_level(stored, name)
        copies.append(m3.read_level(name))
    assert {stored, *copies} == {stored}


def test_own_keys_win_over_the_used_file(saved):
    house = 'rules = "royal"\nscoring = { points = 5, fish = 9 }\nobstacles = { urn.layers = 2, pot.falls = true }'
    saved(house, "shared/house.toml")
    own = 'rules.tap = false\nscoring.points = 10\nobstacles = { urn.like = "urn", urn.points = 1, pot.layers = 3 }'
    level = m3.read_level(saved(f'moves = 5\nuse = "../shared/house.toml"\n{own}', "levels/1.toml"))
    assert (level.rules, level.scoring) == ({"preset": "royal", "tap": False}, {"fish": 9})
    assert level.obstacles == {"pot": {"layers": 3}, "urn": {"layers": 2, "points": 1}}


def test_in_python_use_starts_from_the_working_folder(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved('\ufeffrules = "saga"\r\n', "house.toml")
    assert m3.Level(use="house.toml") == m3.Level().replace(use="house.toml", rules=None) == m3.Level(rules="saga")
    assert m3.Level(use="house.toml", rules="classic").rules == "classic"


@pytest.mark.parametrize(
    ("house", "message"),
    [
        (None, "house.toml: there is no such file"),
        ('use = "house.toml"', "cannot use another"),
        ("# to do", "has none of obstacles"),
        ("moves = 3", "this is a level"),
        ("rules = ", "house.toml, line 1: not valid TOML"),
        ("[obstacles.urn]\nexits = true", "house.toml, obstacles.urn.exits: exits needs falls"),
    ],
)
def test_a_fault_of_the_used_file_names_it(saved, house, message):
    if house:
        saved(house, "house.toml")
    with pytest.raises(m3.LevelError, match=f"line 2, use: .*{message}"):
        m3.read_level(saved('moves = 5\nuse = "house.toml"'))


@pytest.mark.parametrize(
    ("gravity", "spawners", "exits"),
    [
        ("up", [(0, 2), (1, 0), (1, 1)], [(0, 1), (0, 2), (1, 0)]),
        ("left", [(0, 2), (1, 1)], [(0, 1), (1, 0)]),
        ("v<</>>#", [(0, 2)], [(1, 1)]),
    ],
)
def test_default_spawners_and_exits_follow_gravity(gravity, spawners, exits):
    layout = m3.Level(board="mailbox ? ? / ? ? #", gravity=gravity)._layout
    assert ([spawner.cell for spawner in layout.spawners], list(layout.exits)) == (spawners, exits)


def test_gravity_takes_its_simplest_form():
    assert m3.Level(gravity="^^/^#", board="??/?#").gravity == "up"
    assert m3.Level(gravity="vv/vv") == m3.Level(rows=2, cols=2, gravity="Down") == m3.Level(rows=2, cols=2)


def test_drops_are_in_the_order_of_the_rules_and_a_cap_counts_their_like():
    entry = {"drops": {"vase:3": 0.1, "2": 0.1, "?w": 0.1, "I": 0.1}, "caps": {"vase": 4}}
    level = m3.Level(rules="saga", spawners=[entry])
    assert list(level.spawners[0]["drops"]) == ["ingredient", "wrapped", "2", "vase:3"]
    assert [drop.cap for drop in level._layout.spawners[0].chance_drops] == [None, None, None, 4]


def test_with_cells_changes_only_those():
    level = m3.Level(board="X2 box+grass ? ?", jelly="1 1 1 1", goals={"red": 5})
    edited = level.with_cells({(0, 0): "vase", (0, 1): 3, (0, 2): "#", (0, 3): "jelly:3"})
    assert edited == level.replace(board="vase 3 # ?", jelly="1 1 . 3")
    assert m3.Level().with_cells({(5, 5): "?"}) == m3.Level()
    with pytest.raises(m3.LevelError, match=r"\(-1, 0\) is not a cell of the board"):
        level.with_cells({(-1, 0): "?"})
    with pytest.raises(m3.LevelError, match=r"cell \(0, 1\): unknown obstacle 'vas'"):
        level.with_cells({(0, 1): "vas"})


def test_every_level_is_written_in_todays_format(tmp_path):
    m3.write_level(m3.Level(), tmp_path / "plain.toml")
    assert "format = 3" in (tmp_path / "plain.toml").read_text("utf-8")


REFUSED = [
    ({"gravity": "dawn"}, "did you mean 'down'"),
    ({"gravity": "v x"}, "cell (0, 1): unknown cell 'x'"),
    ({"gravity": "v #"}, "since the board has no hole here"),
    ({"gravity": "vv", "board": "???"}, "gravity: has 2 cols, but the board has 3"),
    ({"gravity": ">v/^<"}, "gravity, cell (0, 0): falls form a cycle"),
    ({"gravity": "left", "spawners": [{"columns": [0]}]}, "no spawner with this gravity"),
    ({"conveyors": [[[0, 0]]]}, "at least 2 cells"),
    ({"conveyors": [[[0, 0], [0, 1]], [[1, 1], [0, 1]]]}, "conveyors[1][1], cell (0, 1): is on a conveyor already"),
    ({"conveyors": [[[0, 0], [0, 1]]], "board": "?#"}, "is a hole"),
    ({"boosters": ["bomb"], "rules": "saga"}, "boosters[0]: unknown value 'bomb'"),
    ({"boosters": ["striped"]}, "no striped special"),
    ({"scatter": {"box": 40, "vase": 40}}, "put 80 cells, and the limit is 64"),
    ({"stars": [3, 2, 1]}, "must rise"),
    ({"meta": {"a": [float("nan")]}}, "meta.a[0]: must be text"),
    ({"rules": {"fish_count": 9}}, "from 1 to 8"),
    ({"goals": {"red": {"hits": 3}}}, "only an obstacle takes hits"),
    ({"spawners": [{"drops": {"box": {"at_most": 1}}}]}, "needs at_least or every"),
    ({"spawners": [{"drops": {"box": {"at_least": 2, "at_most": 1}}}]}, "is more than at_most"),
    ({"spawners": [{"drops": {"box": {"every": 2}}, "caps": {"box": 1}}]}, "give this one at_most"),
    ({"spawners": [{"drops": {f"fuse:{n}": 0.01 for n in range(1, 18)}}]}, "17 drops, and the limit is 16"),
    ({"spawners": [{"drops": {"@": 0.1, "swirl": 0.1}}]}, "given twice"),
]


@pytest.mark.parametrize(("keys", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refused(keys, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.Level(**keys)
