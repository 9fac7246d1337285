"""Every form of a board gives the same level, and takes changes back."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import match3np as m3
from tests.cli.running import run
from tests.io.mapping.formats import ASSET, BOARD, FORMS
from tests.io.test_fuzz import SCRAPS, fuzzing, level_or_none

LEVEL = m3.Level(name="a", moves=20, board=BOARD)
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture
def mapped(saved):
    def write(mapping, name, text, game=""):
        saved(f"{game}\n[format]\n{mapping}", "match3np.toml")
        return saved(text, name)

    return write


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_a_form_is_read_and_written(mapped, form, save):
    mapping, name, text = FORMS[form]
    path = mapped(mapping, name, save(text))
    assert m3.read_level(path) == LEVEL
    m3.write_level(LEVEL.replace(moves=7), path)
    assert path.read_bytes() == save(re.sub(r"(moves\D+)20", r"\g<1>7", text))
    changed = LEVEL.with_cells({(1, 1): "box:2", (2, 3): "?", (3, 0): "box", (0, 4): "#"})
    m3.write_level(changed, path)
    assert m3.read_level(path) == changed
    if "lists" not in form and form not in ("records", "stacks"):  # whose entries come back in another layout
        m3.write_level(LEVEL, path)
        assert path.read_bytes() == save(text)


@pytest.mark.parametrize("form", FORMS)
def test_random_boards_come_back(mapped, form):
    path, rng = mapped(*FORMS[form]), random.Random(0)
    is_fixed = form.startswith(("tiled", "tmx"))
    for _ in range(12):
        rows, cols = 4 if is_fixed else rng.randint(3, 7), 5 if is_fixed or form == "loose" else rng.randint(3, 7)
        cells = ["?"] * 6 + rng.choice([[], ["#"], ["#", "box", "box:2"]])
        level = LEVEL.replace(board=[rng.choices(cells, k=cols) for _ in range(rows)])
        m3.write_level(level, path)
        assert m3.read_level(path) == level


@pytest.mark.parametrize("form", FORMS)
def test_init_drafts_a_form(saved, capsys, tmp_path, form):
    _, name, text = FORMS[form]
    path = saved(text, name)
    assert run(capsys, "init", tmp_path).status == 0
    with pytest.raises(m3.LevelError, match="has no meaning yet"):
        m3.read_level(path)
    draft = (tmp_path / "match3np.toml").read_text()
    saved(draft.replace('= "TODO"', '= ""'), "match3np.toml")
    level = m3.read_level(path)
    assert (level.moves, sorted(level.shape)) == (20, [4, 5])
    assert run(capsys, "init", tmp_path).status == 2


@pytest.mark.parametrize("form", FORMS)
@fuzzing
@given(data=st.data())
def test_a_damaged_file_or_mapping_gets_an_error(mapped, form, data):
    mapping, name, text = FORMS[form]
    words = [re.findall(r"\w+|\s+|.", each, re.DOTALL) for each in (mapping, text)]
    damaged = data.draw(st.sampled_from(words))
    for _ in range(data.draw(st.integers(1, 3))):
        scraps = st.sampled_from([*SCRAPS, "null", "[]", "{}", "99"]) | st.sampled_from(damaged)
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(scraps)
    path = mapped("".join(words[0]), name, "".join(words[1]))
    level = level_or_none(lambda: m3.read_level(path))
    assert level is None or m3.Level(**level.to_dict()) == level


def test_a_csv_grid_as_a_spreadsheet_saves_it(mapped):
    mapping, name, text = FORMS["csv"]
    path = mapped(
        mapping,
        name,
        "Level one;;;;\nBy;Q;;;\n;;;;\n"
        + text.replace("1,6", "1.0,6").replace(",", ";").replace("moves", "Moves")
        + ";;;;\n",
    )
    assert m3.read_level(path) == LEVEL


def test_unity_lists_fill_and_empty_as_unity_writes_them(mapped):
    mapping, name, text = FORMS["unity lists"]
    path = mapped(mapping, name, text)
    m3.write_level(LEVEL.replace(board="? ? ? ? ? / ? ? ? ? ? / ? ? ? ? ? / ? ? ? ? ?"), path)
    assert path.read_text().endswith("  holes: []\n  boxes: []\n  note: \n")
    m3.write_level(LEVEL, path)
    boxes = "  boxes:\n  - {x: 1, y: 2, hp: 1}\n  - {x: 3, y: 1, hp: 2}\n"
    assert path.read_text().endswith(f"  holes:\n  - {{x: 0, y: 3}}\n{boxes}  note: \n")


PLAIN = "moves = 9\nrows = 6\ncols = 6\n"
RED_AND_BLUE = 'legend = { 0 = "red", 1 = "green", 2 = "blue" }'
GOAL_FORMS = {
    "records": (
        f'goals = {{ path = "g", kind = "t", amount = "n", {RED_AND_BLUE} }}',
        {"g": [{"t": 0, "n": 5}, {"t": 2, "n": 7}]},
        {"g": [{"t": 2, "n": 8}, {"t": 1, "n": 3}]},
    ),
    "split": (
        'goals = { path = "g", split = ";", kind = 1, amount = 0 }',
        {"g": ["5;red", "7;blue"]},
        {"g": ["8;blue", "3;green"]},
    ),
    "pairs": (
        f'goals = {{ path = "g", kind = 1, amount = 0, {RED_AND_BLUE} }}',
        {"g": [[5, 0], [7, 2]]},
        {"g": [[8, 2], [3, 1]]},
    ),
    "table": ('goals = { path = "g" }', {"g": {"red": 5, "blue": 7}}, {"g": {"blue": 8, "green": 3}}),
    "side by side": (
        f'goals = {{ kind = "t", amount = "n", {RED_AND_BLUE} }}',
        {"t": [0, 2], "n": [5, 7]},
        {"t": [2, 1], "n": [8, 3]},
    ),
    "by position": (f'goals = {{ amount = "n", {RED_AND_BLUE} }}', {"n": [5, 0, 7]}, {"n": [0, 3, 8]}),
    "own places": (
        'goals = { red = "r", green = "g", blue = "b" }',
        {"r": 5, "g": 0, "b": "7"},
        {"r": 0, "g": 3, "b": "8"},
    ),
}


@pytest.mark.parametrize(("mapping", "before", "after"), GOAL_FORMS.values(), ids=GOAL_FORMS)
def test_goals(mapped, mapping, before, after):
    path = mapped(PLAIN + mapping, "a.json", json.dumps(before))
    level = m3.read_level(path)
    assert level.goals == {"red": 5, "blue": 7}
    m3.write_level(level.replace(goals={"blue": 8, "green": 3}), path)
    assert path.read_text() == json.dumps(after)


def test_colors_stars_and_other_numbers(mapped):
    mapping = """colors = { path = "gems", kind = "c", weight = "w" }
        stars = "stars"
        scatter = { "?+fuse" = "bombs" }
        obstacles = { fuse = { countdown = "timer" } }
        rules = { slide = "slides" }
        meta = { target = { path = "aim", default = 0.4 } }"""
    gems = "".join(f"  - c: {color}\n    w: {weight}\n" for color, weight in (("Red", 30), ("blue", 20), ("pink", 20)))
    text = ASSET + f"  gems:\n{gems}  stars: 10270000204e000030750000\n  bombs: 2\n  timer: 9\n  slides: 1\n"
    level = m3.read_level(path := mapped(PLAIN + mapping, "a.asset", text))
    assert (level.colors, level.stars) == ({"red": 30, "blue": 20, "pink": 20}, (10000, 20000, 30000))
    assert (level.scatter, level.rules["slide"], level.meta) == ({"?+fuse": 2}, True, {"target": 0.4})
    assert m3.Game(level, rng=0).position.countdowns.sum() == 18
    changes = {"stars": [1, 20000, 30000], "scatter": {}, "rules": {"slide": False}}
    m3.write_level(level.replace(colors={"red": 25, "blue": 20, "pink": 20, "cyan": 5}, **changes), path)
    for old, new in {
        "w: 30": "w: 25",
        "10270000": "01000000",
        "bombs: 2": "bombs: 0",
        "slides: 1": "slides: 0",
    }.items():
        text = text.replace(old, new)
    assert path.read_text() == text.replace("  stars", "  - c: cyan\n    w: 5\n  stars")


def test_routes_and_drops(mapped):
    mapping = """moves = 9
        goals = { ingredients = 1 }
        drops = [{ path = "drop", cell = "I", spawner = "fruit", percent = "chance", at_most = "most" }]
        [[format.layers]]
        path = "grid"
        [format.layers.legend]
        s = "spawner"
        f = "spawner:fruit"
        e = "exit"
        a = "portal_in:1"
        b = "portal_out:1"
        w = "#+passable"
        o = "?"
    """
    text = json.dumps({"grid": ["sfsb", "owoo", "oooo", "aeoo"], "drop": {"chance": 25, "most": 1}})
    level = m3.read_level(path := mapped(mapping, "a.json", text, "rules = { holes_stop = true }"))
    assert level.to_dict()["portals"] == [{"from": [3, 0], "to": [0, 3]}, {"from": [0, 1], "to": [2, 1]}]
    assert level.to_dict()["spawners"] == [
        {"enabled": False},
        {"cells": [[0, 0], [0, 2]], "enabled": True},
        {"cells": [[0, 1]], "drops": {"ingredient": 0.25}, "caps": {"ingredient": 1}, "enabled": True},
    ]
    assert level.exits == ((3, 1),)
    m3.write_level(level.replace(exits=[[3, 1], [3, 2]]), path)
    assert path.read_text() == text.replace("aeoo", "aeeo")


def test_a_color_and_a_special_from_two_layers_are_one_tile(mapped):
    layers = 'layers = [{ path = "c", legend = ["?", "1", "2"] }, { path = "s", legend = ["", "h", "*", "box"] }]'
    text = json.dumps({"c": ["1200", "0000", "0000"], "s": ["1213", "0000", "0000"]})
    level = m3.read_level(path := mapped(f"moves = 9\n{layers}", "a.json", text, 'rules = "saga"'))
    assert level.board.split()[:4] == ["1h", "*", "?h", "box"]
    m3.write_level(level.with_cells({(0, 3): "2h"}), path)
    assert path.read_text() == text.replace("1200", "1202").replace("1213", "1211")


def test_a_large_obstacle_keeps_the_code_of_its_corner(mapped):
    text = "1,2,0,0\n2,2,0,0\n0,0,0,0\n0,0,0,0\n"
    level = m3.read_level(path := mapped('moves = 9\nlegend = ["?", "cupboard", "cupboard"]', "a.csv", text))
    m3.write_level(level.replace(board="? cupboard cupboard ? / ? cupboard cupboard ? / ? ? ? ? / ? ? ? ?"), path)
    assert path.read_text() == "0,1,2,0\n0,2,2,0\n0,0,0,0\n0,0,0,0\n"


REFUSED = [
    ("nested", ("6", "7"), "a.json, line 24, grid[2][3], cell (2, 3): the code '7' is not in format.layers[0].legend"),
    ("bottom first", ("5,\n   1", "9,\n   1"), "grid[2][1], cell (1, 1): the code '9'"),
    ("flat", ('"moves"', '"turns"'), "a.json: the key moves is missing"),
    ("flat", ('"h": 4', '"h": 5'), "line 5, grid: has 20 cells, but 5 rows of 5 need 25"),
    ("flat", ('"h": 4', '"h": 40'), "h: must be a whole number from 1 to 16"),
    ("cell lists", ('"x": 3', '"x": 5'), "boxes[1].x: must be a whole number from 0 to 4"),
    ("csv", ("1,5,1,1,1", "1,5,1,1"), "line 3, grid[1]: has 4 cells, but others have 5"),
    ("csv", ("1,5,1,1,1", "1,5,,1,1"), "line 3, grid[1][2], cell (1, 2): the code '' is not"),
    ("tmx", ("1,1,1,6,1", "1,1,1,,1"), "cell (2, 3): the code ''"),
    ("tmx", ("<map", '<!DOCTYPE m [<!ENTITY a "a">]><map'), "an XML entity is not supported"),
    ("tiled base64", ("zlib", "zstd"), "the compression zstd is not supported"),
    ("string rows", ("1, 5, 1, 1, 1", "1, 5, , 1, 1, 1"), "has 6 cells"),
]


@pytest.mark.parametrize(("form", "change", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_refusals_name_the_file_the_path_and_the_cell(mapped, form, change, message):
    mapping, name, text = FORMS[form]
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.read_level(mapped(mapping, name, text.replace(*change)))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"board": BOARD.replace("box:2", "vase")}, "the cell 'vase' at (2, 3)"),
        ({"board": "? ? ? / ? ? ? / ? ? ?"}, "a board of 3x3"),
        ({"colors": 4}, "colors = "),
        ({"goals": {"box": 2}}, "goals.box = 2"),
        ({"rules": "saga"}, "a change to rules"),
        ({"obstacles": {"box": {"falls": True}}}, "a change to obstacles.box"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_by_name(mapped, keys, message):
    path = mapped(*FORMS["tmx"])
    with pytest.raises(m3.LevelError, match=re.escape(f"match3np.toml cannot hold {message}")):
        m3.write_level(LEVEL.replace(**keys), path)
    assert path.read_text() == FORMS["tmx"][2]


def test_a_list_of_all_cells_tells_the_size_and_keeps_its_entries(mapped):
    mapping = """moves = 9
        layers = [
            { path = "floor", row = 1, col = 0, field = 2, legend = ["", "grass"], unlisted = "#" },
            { path = "boxes", row = 1, col = 0, cell = "box" },
        ]"""
    floor = [[x, y, int(x == y == 0)] for x in (-1, 0, 1, 2) for y in (-1, 0, 1)][1:]
    level = m3.read_level(path := mapped(mapping, "a.json", json.dumps({"floor": floor, "boxes": [[2, 1]]})))
    assert " ".join(level.board.split()) == "# ? ? ? ? ?+grass ? ? ? ? ? box"
    m3.write_level(level.with_cells({(2, 0): "box"}), path)
    assert json.loads(path.read_text()) == {"floor": floor, "boxes": [[2, 1], [-1, 1]]}


def test_a_default_hides_no_typo_and_a_value_can_be_refused(mapped):
    mapping, name, text = FORMS["flat"]
    with pytest.raises(m3.LevelError, match="grids: is missing; did the game file mean 'grid'"):
        m3.read_level(mapped(mapping.replace('"grid"', '"grids"\ndefault = 1'), name, text))
    with pytest.raises(m3.LevelError, match="line 3, w: the narrow mode is not supported"):
        m3.read_level(mapped('refused = { w = { 5 = "narrow mode" } }\n' + mapping, name, text))


def test_a_new_record_gets_an_id_of_its_own_and_nothing_is_made_up(mapped):
    mapping = """goals = { path = "goals", kind = "of", amount = "n" }
        layers = [{ path = "props", row = "y", col = "x", field = "is", legend = { b = "box", v = "vase" } }]"""
    props = [{"uid": f"p{x}", "is": kind, "art": f"{kind}.png", "x": x, "y": 5} for x, kind in enumerate("bv")]
    goals = [{"of": color, "n": 5, "icon": f"{color}.png"} for color in ("red", "blue")]
    level = m3.read_level(path := mapped(PLAIN + mapping, "a.json", json.dumps({"goals": goals, "props": props})))
    m3.write_level(level.with_cells({(4, 0): "box", (4, 1): "box"}), path)
    added = json.loads(path.read_text())["props"][2:]
    assert [(each["uid"], each["art"]) for each in added] == [("p2", "b.png"), ("p3", "b.png")]
    with pytest.raises(m3.LevelError, match="does not tell what its icon would be"):
        m3.write_level(level.replace(goals={"red": 5, "blue": 5, "green": 5}), path)
