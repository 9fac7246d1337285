import re

import pytest

import match3np as m3
from match3np._io.lookup import as_level, level_files
from match3np._level.layout import Scoring
from match3np._level.rule_flags import RuleFlags
from tests.conftest import FIXTURES

CLEAN = '''\
format = 3
name = "Café"
moves = 25
colors = 4
rules = { preset = "saga", slide = false }
board = """
#  ?  ?
?  2h X2
"""

[goals]
crates = "all"
'''


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_stored_files_of_format_1_open_whole(suffix, full_level):
    level = m3.read_level(FIXTURES / f"level-format-1.{suffix}")
    layout = level._layout
    assert level == full_level
    assert len(level.to_dict()) == 11
    assert (level.name, level.moves, level.shape) == ("Every key", 25, (5, 6))
    assert level.board.split("\n")[2].split() == ["?", "X2", "?L", "8w", "@L", "?"]
    assert layout.start.obstacles["jelly"].sum() == 12
    assert layout.weights == (2, 1, 1.5, 0, 0, 1, 0, 0)
    assert layout.flags == RuleFlags(True, True, True, True, True, True, False, True, 5, False, True)
    assert layout.scoring == Scoring(20, 2, (60, 120, 200, 40))
    assert len(layout.goals) == 12
    assert [goal[:2] for goal in layout.goals[:3]] == [("red", 20), ("score", 5000), ("jelly", None)]
    assert [spawner.cell for spawner in layout.spawners] == [(0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (3, 3)]
    assert [drop.chance for drop in layout.spawners[0].chance_drops] == [0.1, 0.05, 0.01, 0.02, 0.03, 0.04]
    assert layout.spawners[0].chance_drops[1].cap == 3
    assert (layout.portals, layout.exits) == ((((2, 0), (3, 5)),), ((4, 3), (4, 4)))


@pytest.mark.parametrize("suffix", ["toml", "JSON"])
@pytest.mark.parametrize("name", ["", 'a "b"\\ \n\x7f é\U0001f36c = """', "MODE 3", "a,]\nSIZE 4", "TRUE"])
def test_round_trip(tmp_path, full_level, suffix, name):
    for level in (full_level, m3.Level(exits=[], spawners=[{}, {"drops": {}}]), m3.Level(jelly="1/2")):
        m3.write_level(level.replace(name=name), tmp_path / f"copy.{suffix}")
        assert m3.read_level(tmp_path / f"copy.{suffix}") == level.replace(name=name)


def test_a_written_file_is_what_a_designer_would_type(saved):
    path = saved(CLEAN)
    m3.write_level(m3.read_level(path), path)
    assert path.read_text(encoding="utf-8") == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n").rstrip(),
        "\nLevel 3: the café\n" + CLEAN,
        CLEAN.upper().replace("CAFÉ", "Café").replace("FALSE", "false"),
        CLEAN.replace("25", "25.0"),
        CLEAN.replace("all", "\uff41\uff4c\uff4c").replace("?", "\uff1f"),
        'Title\n{"Name": "Café", "moves": 25, "colors": 4, "rules": {"preset": "saga", "slide": false},\n'
        '"board": "#?? / ? 2h x2", "goals": {"crates": "All",}, "jelly": null,}',
    ],
    ids=range(10),
)
@pytest.mark.filterwarnings("ignore:.*skipped as a title")
def test_files_as_people_save_them(saved, content):
    assert m3.read_level(saved(content, "other.toml")) == m3.read_level(saved(CLEAN))


def test_a_level_without_a_name_takes_its_files(saved):
    assert m3.read_level(saved("moves = 3", "7 up.toml")).name == "7 up"


BAD_FILES = [
    ("", "the file is empty"),
    (b"\x89PNG\0\0", "not a text file"),
    ('moves = "5"', "not '5'; write it without quotes"),
    ("rows = 5", "moves is missing"),
    ("moves 5\nrows = 5", "line 1: not valid TOML"),
    ("moves = 5\nmoves = 6", "line 2: not valid TOML: a key is given twice, in 'moves = 6'"),
    ("moves = 5\n[goals]\nred = 1\nred = 2\nblue = 1\n", "line 4: not valid TOML: a key is given twice, in 'red"),
    ("moves = 5\n[goals]\nred = 1\n[goals]\nblue = 1\n", "line 4: not valid TOML: a key is given twice, in '["),
    ("moves = 5\n\n[gaols]  # ours\nred = 1", "line 3, gaols: unknown key"),
    ("moves = 5\n[[spawners]]\n[goals]\nred = 1\n[[spawners]]\ncolors = 99", "line 6, spawners[1].colors"),
    ("moves = 5\nMoves = 6", "given twice"),
    ("moves = 5\n\n# colors = 1\nColours = 6", "line 4, Colours: unknown key"),
    ("moves = 5\n[goals]\nred = 3\nrows = 5", "line 4, goals.rows: unknown goal 'rows'; the key rows belongs above"),
    ("moves = 5\ngoals.red = 3\ngoals.pink = 3", "line 3, goals.pink"),
    ("moves = 5\n[goals]\nred = 3\n8 = 3", "line 4, goals.pink"),
    (CLEAN.replace("?  2h", "\n?  2q"), "line 9, board, cell (1, 1): unknown cell '2q'"),
    (CLEAN.replace("X2", ""), "line 8, board, row 1"),
    ("moves = 5\nboard = [\n '??',\n '?q',\n]", "line 4, board, cell (1, 1)"),
    (
        "moves = 5\n[[spawners]]\ncolors = 3\n[[spawners]]\n[spawners.caps]\nswirl = -1",
        "line 6, spawners[1].caps.swirl",
    ),
    ("moves = 5\nportals = [\n{from = [0, 0], to = [3, 3]},\n{from = [5, 1], to = [0, 1]}]", "line 4, portals[1]"),
    ('{"moves": 5,\n"board": [\n["?"],\n["q"]]}', "line 4, board, cell (1, 0)"),
    ('{"moves": 5,\n"moves": 6}', "line 2: duplicate key: 'moves'"),
    ('{"moves": 5,\n"colors": {"red": NaN}}', "line 2, colors.red: must be a number"),
    ('{"moves": 5\n"rows": 6}', "line 2: not valid JSON"),
    ('[{"moves": 5}]', "one table of keys"),
    ("moves = " + "9" * 5000, "a number has far too many digits"),
    ("moves = 5\n#" + "-" * 1_000_000, "larger than the limit of 1,000,000 bytes"),
    ("moves = " + "[" * 400_000, "nested too deeply"),
    ('{"a":' * 100_000, "nested too deeply"),
    ("[" * 100_000, "nested too deeply"),
    ("a." * 400_000 + "a = 1", "nested too deeply"),
    ("moves = 5\n" + "a." * 400_000 + "a", "nested too deeply"),
]


@pytest.mark.parametrize(("content", "message"), BAD_FILES, ids=[message for _, message in BAD_FILES])
def test_errors_name_the_file_the_line_and_the_cause(saved, content, message):
    with pytest.raises(m3.LevelError, match=f"level.toml.*{re.escape(message)}"):
        m3.read_level(saved(content))


def test_a_missing_file_and_a_wrong_ending(tmp_path):
    with pytest.raises(m3.LevelError, match=r"absent\.toml: cannot be read: No such file"):
        m3.read_level(tmp_path / "absent.toml")
    with pytest.raises(ValueError, match=r"must end in \.toml or \.json"):
        m3.write_level(m3.Level(), tmp_path / "level.yaml")
    assert not list(tmp_path.iterdir())


def test_a_file_comes_before_a_bundled_name(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert as_level("First Steps") == as_level("01-first-steps") == m3.example_level()
    saved("moves = 3", "classic")
    assert as_level("classic").moves == 3
    with pytest.raises(m3.LevelError, match="did you mean 'classic'"):
        as_level("clasic")
    with pytest.raises(m3.LevelError, match="a folder of levels"):
        as_level("pack")


def test_a_folder_lists_its_levels_in_natural_order(saved, tmp_path):
    for name in ("10.txt", "2.JSON", "1.toml", "._1.toml", "1.txt.meta", "old/3.toml"):
        saved("", name)
    assert [file.name for file in level_files(tmp_path)] == ["1.toml", "2.JSON", "10.txt"]
