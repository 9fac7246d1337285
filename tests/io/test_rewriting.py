"""A changed level in a copy of its own file: only what differs changes."""

import os

import pytest

import match3np as m3
from match3np._io.origins import Origin
from match3np._io.rewriting import Saver, rewrite_level

NOTED = '''\
# my notes
Moves   = 10  # keep
colors = 5 # all five
rules = { preset = "saga", slide = false }
board = """
? ? ? ?
? S ? ?
? ? ? #
"""

[goals]  # hard
red = 12 # boss
'''
PASTED = "moves = 9\nboard = '''\n?\t?\tx2\t?\n?\t?\t?\t?\n?\t?\t?\t?\n'''\n"
IN_JSON = '{\n\t"moves":  9,\n\t"board": ["? ? ?", ["?", "S", 2], "???"],\n\t"goals": {"red": 5, "blue": 3,}\n}'


@pytest.mark.parametrize(
    ("text", "change", "old", "new"),
    [
        (NOTED, {"moves": 25}, "= 10 ", "= 25 "),
        (NOTED, {"goals": {"red": 7}}, "12", "7"),
        (NOTED, {"goals": {"red": 12, "blue": 3}}, "boss\n", "boss\nblue = 3\n"),
        (NOTED, {"colors": {"red": 2, "green": 1, "blue": 1}}, "= 5", "= { red = 2, green = 1, blue = 1 }"),
        (NOTED, {"board": "? ? ? ? / ? ? ? ? / ? ? ? #"}, "S", "?"),
        (
            NOTED,
            {"board": "? ? ? ? / ? X2 ? ? / ? ? ? #"},
            "? ? ? ?\n? S ? ?\n? ? ? #",
            "?  ?  ?  ?\n?  X2 ?  ?\n?  ?  ?  #",
        ),
        (NOTED, {"scoring": {"points": 5}}, "boss\n", "boss\n\n[scoring]\npoints = 5\n"),
        (NOTED, {"rules": "saga"}, '{ preset = "saga", slide = false }', '"saga"'),
        (PASTED, {"board": "? ? X2 ? / ? ?L ? ? / ? ? ? ?"}, "x2\t?\n?\t?", "x2\t?\n?\t?L"),
        ('moves = 9\nboard = "? ? ? / ? S ? / ? ? ?"', {"board": "? ? ? / ? ? ? / S ? ?"}, "S ? / ?", "? ? / S"),
        ("Level 3\nmoves = 9\ngoals.red = 4\n", {"moves": 3}, "9", "3"),
        ("moves = 9\n[colors]\n1 = 2 # most\n2 = 1\n3 = 1\n", {"colors": {1: 3, 2: 1, 3: 1}}, "= 2", "= 3"),
        ("moves = 9\n[[spawners]]\ndrops.swirl = 0.1 # few\n", {"spawners": [{"drops": {"swirl": 0.2}}]}, "0.1", "0.2"),
        (IN_JSON, {"moves": 12}, "9", "12"),
        (IN_JSON, {"board": "? S ? / ? S 2 / ? ? ?"}, '"? ? ?"', '"? S ?"'),
        (IN_JSON, {"goals": {"blue": 3}}, '"red": 5, ', ""),
        (IN_JSON, {"colors": 4}, "3,}\n", '3,},\n\t"colors": 4\n'),
    ],
    ids=range(17),
)
@pytest.mark.filterwarnings("ignore:.*skipped as a title")
def test_only_what_differs_changes(saved, text, change, old, new):
    path = saved(text)
    level = m3.read_level(path).replace(**change)
    rewrite_level(level, Origin(path))
    assert path.read_text() == text.replace(old, new)
    assert m3.read_level(path) == level


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ends", [["\r\n"] * 4, ["\r"] * 4, ["\n", "\r\n", "\n", ""]])
def test_all_other_bytes_stay(saved, encoding, ends):
    lines = ["# Уровень один", "moves = 10", 'name = "Лес"', "goals.red = 12"]
    text = "".join(line + end for line, end in zip(lines, ends, strict=True))
    path = saved(text.encode(encoding))
    rewrite_level(m3.read_level(path).replace(moves=7), Origin(path))
    assert path.read_bytes() == text.replace("10", "7").encode(encoding)


def test_a_copy_keeps_the_name_that_the_file_gave(saved, tmp_path):
    path = saved(NOTED)
    level = m3.read_level(path).replace(moves=3)
    for name in ("copy.toml", "copy.json"):
        rewrite_level(level, Origin(path), tmp_path / name)
        assert m3.read_level(tmp_path / name) == level
    assert "# boss" in (tmp_path / "copy.toml").read_text()
    assert path.read_text() == NOTED


def test_an_edit_made_meanwhile_stays(saved):
    path = saved(NOTED)
    level = m3.read_level(path)
    save = Saver(Origin(path), level, path).save
    saved(NOTED.replace("keep", "keep this"))
    save(level.replace(moves=11))
    assert "11  # keep this" in path.read_text()
    saved(NOTED.replace("12", "13"))
    with pytest.raises(m3.LevelError, match="was edited after it was read"):
        save(level.replace(moves=11))
    assert path.read_text() == NOTED.replace("12", "13")


def test_a_save_where_chmod_is_refused(saved, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(1, "Operation not permitted")

    path = saved(NOTED)
    monkeypatch.setattr(os, "chmod", refuse)
    m3.write_level(m3.Level(moves=4), path)
    assert m3.read_level(path).moves == 4


HOUSE = "[obstacles.urn]\nlayers = 2\nfalls = true\n\n[obstacles.pot]\n"
USING = 'use = "house.toml"\nmoves = 9\nboard = """\n? ? ?\n? urn pot\n? ? ?\n"""\ngoals.urn = { hits = 2 }  # both\n'


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ({"goals": {"urn": {"hits": 1}}}, "= 2", "= 1"),
        ({"board": "? ? ? / ? urn:3 pot / ? ? ?"}, " urn ", " urn:3 "),
        (
            {"obstacles": {"urn": {"layers": 3, "falls": True}, "pot": {}}},
            "both\n",
            "both\n\n[obstacles.urn]\nlayers = 3\nfalls = true\n",
        ),
    ],
)
def test_a_level_that_uses_another_file(saved, change, old, new):
    house, path = saved(HOUSE, "house.toml"), saved(USING)
    rewrite_level(m3.read_level(path).replace(**change), Origin(path))
    assert (path.read_text(), house.read_text()) == (USING.replace(old, new), HOUSE)


def test_a_copy_elsewhere_finds_the_file_that_it_uses(saved):
    saved(HOUSE, "house.toml")
    path, copy = saved(USING), saved("", "out/level.toml")
    rewrite_level(m3.read_level(path), Origin(path), copy)
    assert copy.read_text() == USING.replace("house", "../house")


def test_an_edit_beyond_the_move_limit_raises_the_format_to_todays(saved):
    path = saved('format = 1\nmoves = 9\nboard = "? ? ? / ? ? ? / ? ? ?"\n')
    rewrite_level(m3.read_level(path).with_cells({(2, 2): "box"}), Origin(path))
    assert path.read_text() == 'format = 3\nmoves = 9\nboard = "? ? ? / ? ? ? / ? ? box"\n'


def test_jelly_that_is_typed_in_the_board(saved):
    path = saved('moves = 9\nboard = "? ? ? / ? ?+jelly ? / ? ? ?"\n[goals]\nred = 1 # few\n')
    level = m3.read_level(path).replace(jelly="... / .2. / ...")
    rewrite_level(level, Origin(path))
    assert (m3.read_level(path), path.read_text().endswith("[goals]\nred = 1 # few\n")) == (level, True)
