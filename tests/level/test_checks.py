"""What loading and `check` find, also about obstacles that are in no catalog."""

import re
import warnings

import pytest

import match3np as m3
from match3np._level.checks.warnings import lesser_problems

GEM = {"gem": {"falls": True, "exits": True, "hit_by": []}}
ROOM = " / ? ? ? ? / ? ? ? ? / ? ? ? ?"


def level(board, goals=None, urn=None, **keys):
    return m3.Level(board=board, goals=goals, obstacles=GEM | {"urn": urn or {}}, **keys)


UNREACHABLE = [
    (("urn urn", {"urn": 3}), {}, "the level has only 2"),
    (("urn:3 urn", {"urn": {"hits": 5}}), {}, "urn = { hits = 5 } cannot be reached: the level has only 4 layers"),
    (("urn ?", {"urn": 3}), {"scatter": {"urn": 1}}, "the level has only 2"),
    (("cupboard cupboard / cupboard cupboard", {"cupboard": 2}), {}, "the level has only 1"),
    (("urn urn", {"box": 3}, {"on_removed": {"becomes": "box"}}), {}, "the level has only 2"),
    (("? ?", {"box": 1}, {"makes": {"what": "box"}}), {}, "the level has none"),
    (
        ("? urn", {"urn": "all"}, {"lasting": True}),
        {},
        "cell (0, 1): the goal urn = all cannot be reached: urn is lasting",
    ),
    (("chest ?", {"chest": 1}), {}, "nothing damages chest"),
    (("? ?", {"carpet": "all"}), {}, "no cell starts with it"),
    (("carpet ? S", {"carpet": 2}), {}, "only 1 more cells can have it"),
    (("gem+fence.bottom / ?", {"gem": "all"}), {}, "this gem has no way out"),
    (("gem / mailbox / ?", {"gem": 1}), {}, "the gem pieces, such as the one at (0, 0), have no way out"),
    (("? ?", {"fish": 1}), {"rules": {"any_special": True}}, "no fish special is made, placed or dropped"),
    (("? ?", {}), {"spawners": [{"drops": {"gem": 1}}]}, "could feed gem to an exit without end"),
]


@pytest.mark.parametrize(("arguments", "keys", "message"), UNREACHABLE, ids=[case[2] for case in UNREACHABLE])
def test_a_goal_beyond_reach_is_refused(arguments, keys, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        level(*arguments, **keys)


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (("mailbox ?", {"mailbox": {"hits": 500}}), {}),
        (("urn ?", {"box": 50}, {"makes": {"what": "box"}}), {}),
        (("urn ?", {"chocolate": 50}, {"makes": {"joins": "chocolate"}}), {}),
        (("urn ?", {"urn": 50}, {"on_removed": {"becomes": "urn"}}), {}),
        (("urn ?", {"urn": "all"}, {"lasting": True, "on_hit": {"becomes": "?"}}), {}),
        (("urn ?", {"urn": 1}, {"hit_by": [], "opens_at": {"red": 5}}), {}),
        (("urn S", {"stone": 1}, {"on_hit": {"hits": "stone"}}), {}),
        (("gift ?", {"box": 1, "pink": 1}), {}),
        (("chest ?", {"chest": "all"}), {"spawners": [{"drops": {"key": {"every": 2}}}]}),
        (("? ?", {"gem": 2}), {"scatter": {"gem": 2}}),
        (("gem / S / ?", {"gem": 1}), {"conveyors": [[[0, 0], [2, 0]]]}),
        (("gem+bricks.bottom / ?", {"gem": 1}), {}),
        (("? ?", {"pink": 9}), {"spawners": [{"drops": {"8": 0.1}}]}),
        (("f ?", {"fish": 1}), {"rules": {"any_special": True}}),
        (("X1 ?", {"score": 5}), {"scoring": {"points": 0, "crate": 5}}),
    ],
    ids=str,
)
def test_what_might_be_won_loads(arguments, keys):
    assert level(*arguments, **keys).goals == arguments[1]


FOUND = [
    (
        ("urn ? ? ?", {"urn": 1}, {"hit_by": ["blast"]}),
        {},
        "error",
        "the level has no blasts, so nothing damages the urn at (0, 0)",
    ),
    (("urn ? ? ?", {"urn": 1}, {"color": "pink"}), {}, "error", "no pink tile ever appears"),
    (("urn ? ? ?", {}, {"hit_by": ["match"]}), {}, "warning", "no match passes through its cell"),
    (
        ("mailbox+grass ? ? ?", {"grass": "all"}),
        {"rules": "royal"},
        "error",
        "mailbox stays for ever, and shields the grass",
    ),
    (
        ("urn+fence.right+fence.bottom ? ? ?", {"urn": {"hits": 9}}, {"lasting": True}),
        {},
        "error",
        "lie next to the urn",
    ),
    (("chest:3 key key ?", {"chest": "all"}), {}, "error", "this chest has 3 layers, and key can take only 2"),
    (("key ? ? ?",), {}, "warning", "key hits chest, but the level has no chest"),
    (("urn ? ? ?", {}, {"opens_at": {"box": 1}}), {}, "warning", "urn never opens at box = 1: the level has none"),
    (("urn ? ? ?", {}, {"hit_by": [], "countdown": 4}), {}, "warning", "ends the game after move 4"),
    (("urn ? ? ?", {}, {"lasting": True, "on_removed": {"fish": 1}}), {}, "warning", "on_removed is never set off"),
    (("urn ? ? ?", {}, {"hit_by": [], "on_hit": {"fish": 1}}), {}, "warning", "on_hit is never set off"),
    (("urn ? ? ?", {}, {"hit_by": ["match", "blast"]}), {}, "warning", "no match passes through a piece"),
    (("urn ? ? ?", {}, {"place": "floor", "color": 1}), {}, "warning", "the color of urn changes nothing"),
    (("gem+fence.bottom ? ? ?",), {}, "warning", "this gem has no way out: only swaps"),
    (("fence.bottom ? ? ?",), {}, "warning", "nothing fills these cells once they are empty: (1, 0), (2, 0), (3, 0)"),
    (("? ? ? ?",), {"scatter": {"box": 17}}, "warning", "the board starts with 16"),
    (("? ? ? ?",), {"spawners": [{"drops": {"gem": {"at_least": 9}}}]}, "warning", "give the drop per_move"),
    (("? ? ? ?",), {"spawners": [{"colors": 3}], "rules": {"refill": False}}, "warning", "refill is off"),
]


@pytest.mark.parametrize(("arguments", "keys", "severity", "message"), FOUND, ids=[case[3] for case in FOUND])
def test_lesser_problems(arguments, keys, severity, message):
    loaded = level(arguments[0] + ROOM, *arguments[1:], **keys)
    found = lesser_problems(loaded._layout, loaded.to_dict())
    assert [one.severity for one in found if message in one.message] == [severity]


def test_walls_and_honey_break_a_fixed_match():
    with warnings.catch_warnings(action="error"):
        m3.Level(board="1 1+fence.left 1 / 2 2+honey 2")
    with pytest.warns(m3.Match3Warning, match="already form a match"):
        m3.Level(board="1 1+fence.top 1+chain")


def test_a_board_that_fills_at_the_start_warns():
    with pytest.warns(m3.Match3Warning, match=r"cell \(0, 0\): empty cells fill.*write \? for a random tile"):
        m3.Level(board=[[0] * 4] * 4)
    with warnings.catch_warnings(action="error"):
        m3.Level(board="? ? ? ? / X1 box ?L ?L / . . . . / . . . .")
        m3.Level(board=[[0] * 4] * 4, rules={"refill": False})


@pytest.mark.parametrize("separator", "\t,;")
def test_a_pasted_grid_keeps_its_blank_edges(separator):
    pasted = "___\n_1_2_\n_3__\n___\n".replace("_", separator)
    assert m3.Level(jelly=pasted).jelly == ". . . .\n. 1 2 .\n. 3 . .\n. . . ."
    with pytest.raises(m3.LevelError, match=r"board, cell \(0, 0\): is blank"):
        m3.Level(board=pasted)
    with pytest.raises(m3.LevelError, match=r"board, cell \(1, 0\): is blank"):
        m3.Level(board="?_?\n_\n?_?".replace("_", separator))


def test_a_known_size_tells_indent_from_blank_cells():
    assert m3.Level(board="??/??", jelly="\t1\t2\n\t3\t1").jelly == "1 2\n3 1"
    assert m3.Level(board="???/???", jelly="1,2,\n3,1,").jelly == "1 2 .\n3 1 ."


MANY_FAULTS = '''\
moves = 0
colours = 4
board = """
?    ?      vas   urn
?    Q      urn.top ?
2h   ?      ?     ?
"""
[obstacles.urn]
layer = 3
exits = "yes"
[goals]
gras = 3
urn = 7
vase = 1
locks = 2
'''


def test_all_problems_are_told_at_once_and_none_that_another_causes(saved):
    found = m3.check(saved(MANY_FAULTS))
    assert list(found.line) == [1, 2, 4, 5, 6, 9, 10, 12, 15]
    assert list(found.cell.dropna()) == [(0, 2), (1, 1), (2, 0)]
    assert set(found.severity) == {"error"}


def test_a_refused_level_gets_its_warnings_too(saved):
    found = m3.check(saved('moves = 5\nboard = "?S?/???"\ngoals.pink = 1'))
    assert list(zip(found.severity, found.line, strict=True)) == [("warning", 2), ("error", 3)]


def test_endless_errors_are_cut_short(saved):
    assert len(m3.check(saved("moves = 5\n[goals]\n" + "".join(f"x{n} = 1\n" for n in range(80))))) == 50


def test_check_takes_levels_files_and_folders(saved):
    saved('rules = "saga"', "levels/house.toml")
    saved('moves = 5\nuse = "house.toml"', "levels/1.toml")
    bad = saved("moves = 0", "levels/2.toml")
    found = m3.check([bad.parent, m3.Level(name="cramped", rows=2, cols=2), "classic"])
    assert found[["level", "key"]].values.tolist() == [[str(bad), "moves"], ["cramped", "board"]]
    assert list(m3.check("classic").columns) == ["level", "severity", "line", "key", "cell", "message"]
