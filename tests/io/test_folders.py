import os
import sys

import pytest

import match3np as m3
from match3np._io.lookup import read_folder
from match3np._io.origins import Origin


def test_what_cannot_be_read_is_left_out_and_listed(saved, tmp_path):
    saved("moves = 3", "10.toml")
    saved("moves = 4", "2.toml")
    saved("moves = -1", "3.toml")
    saved('{"bot": "random", "seed": 1, "levels": []}', "sweep.json")
    folder = read_folder(Origin(tmp_path))
    assert [(file.name, level.moves) for file, level in folder.levels.items()] == [("2.toml", 4), ("10.toml", 3)]
    with pytest.warns(m3.Match3Warning) as caught:
        folder.warn()
    assert [str(warning.message)[:43] for warning in caught] == [
        "3.toml: left out: line 1, moves: must be a ",
        "sweep.json: left out: this looks like anoth",
    ]


def test_a_folder_without_a_readable_level_is_an_error(saved, tmp_path):
    saved("moves = -1")
    with pytest.raises(m3.LevelError, match=r"holds a level that can be read; level\.toml: line 1, moves"):
        read_folder(Origin(tmp_path))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_in_latin_1(saved, tmp_path):
    saved("moves = 3", os.fsdecode(b"caf\xe9.toml"))
    assert [each.name for each in read_folder(Origin(tmp_path)).levels] == ["caf\\xe9.toml"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"tiles": [[0, 1], [1, 1]], "targetScore": 40, "moves": 9}'),
        ("a.json", '{"limitType": "Moves", "availableColors": ["ColorBlock2"], "tiles": [{"$type": "a.BlockTile"}]}'),
        ("a.tmx", '<?xml version="1.0"?>\n<map width="3"></map>'),
        ("a.txt", "<map>\n</map>"),
        ("a.csv", "?,?,?\n?,#,?\n"),
        ("a.xlsx", b"PK\x03\x04\x14\x00\x00\x00\x08\x00"),
    ],
)
def test_another_format_is_named_as_such(saved, name, content):
    with pytest.raises(m3.LevelError, match=r"this looks like .* formats that are read are our own TOML and JSON"):
        m3.read_level(saved(content, name))
