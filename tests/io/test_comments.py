"""A rewritten file keeps each comment with what it is about."""

import random
import re

import pytest

import match3np as m3
from match3np._io.origins import Origin
from match3np._io.rewriting import rewrite_level

BLANK = """\
# Lagoon
moves = 20
rows = 3  # a small screen
cols = 4  # even
goals = { red = 30 }

# Two hits each
[obstacles.urn]
layers = 2
"""
LISTED = """\
moves = 9
board = [  # an arch
    "# ? ? #",  # top
    # the waist
    "? ? ? ?",
    "? ? ? ?",  # bottom
]
"""
SECTIONS = """\
moves = 9

# What to collect
[goals]  # two of them
red = 5  # easy
# The hard one
blue = 9
# green = 3 was too much

# Two hits each
[obstacles.urn]
layers = 2

# The end
"""


def rewritten(path, **change):
    level = m3.read_level(path).replace(**change)
    rewrite_level(level, Origin(path))
    assert m3.read_level(path) == level
    return path.read_text()


def test_a_first_board_goes_with_the_size_and_not_below_a_sections_comment(saved):
    path = saved(BLANK)
    expected = BLANK.replace("}\n", '}\nboard = """\n? ? ? ?\n? ? ? ?\n# ? ? #\n"""\n')
    assert rewritten(path, board="? ? ? ? / ? ? ? ? / # ? ? #") == expected
    taller = expected.replace("rows = 3", "rows = 4").replace("# ? ? #\n", "# ? ? #\n? ? ? ?\n")
    assert rewritten(path, board="? ? ? ? / ? ? ? ? / # ? ? # / ? ? ? ?") == taller


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        ("# ? ? / ? ? ? / ? ? ?", LISTED.replace(' #"', '"').replace("? ? ? ?", "? ? ?")),
        ("? ? ? / ? ? ? / ? ? ?", LISTED.replace("# ? ? #", "? ? ?").replace("? ? ? ?", "? ? ?")),
        ("# ? ? # / ? ? ? ? / ? ? ? ? / ? ? ? #", LISTED.replace("bottom\n", 'bottom\n    "? ? ? #"\n')),
        ("# ? ? # / ? ? ? ?", LISTED.replace('    "? ? ? ?",  # bottom\n]', ']\n# "? ? ? ?"  # bottom')),
    ],
    ids=["narrower", "plain", "taller", "lower"],
)
def test_a_resized_list_of_rows_keeps_each_rows_comment(saved, board, expected):
    def without_commas(text):
        return re.sub(r'"[, ]*', '"', text)

    assert without_commas(rewritten(saved(LISTED), board=board)) == without_commas(expected)


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ({"goals": {"red": 5, "blue": 9, "urn": 1}, "scatter": {"urn": 1}}, "much\n", "much\nurn = 1\n"),
        ({"goals": {"blue": 9}}, "red =", "# red ="),
        ({"goals": {"red": 5}}, "blue = 9\n", ""),
    ],
)
def test_goals_come_and_go_between_their_comments(saved, change, old, new):
    assert rewritten(saved(SECTIONS), **change).replace("scatter = { urn = 1 }\n", "") == SECTIONS.replace(old, new)


def test_a_section_that_goes_leaves_the_next_ones_comment(saved):
    expected = SECTIONS.replace("[goals]", "# [goals]").replace("red =", "# red =").replace("blue = 9\n", "")
    assert rewritten(saved(SECTIONS), goals=None) == expected


def test_the_name_of_a_copy_goes_above_a_sections_comment(saved, tmp_path):
    path = saved(BLANK, "lagoon.toml")
    rewrite_level(m3.read_level(path), Origin(path), tmp_path / "copy.toml")
    assert (tmp_path / "copy.toml").read_text() == BLANK.replace("}\n", '}\nname = "lagoon"\n')


def test_signs_in_text_and_lists_of_sections_are_no_obstacle(saved):
    text = "moves = 9\nname = 'a # [b'\n\n[meta]\n\"x = ]\".y = '''\n[z] # no\n''' # yes\n"
    text += "\n# first\n[[spawners]]\ncolumns = [0]\n[spawners.drops]\nswirl = 0.1 # few\n"
    text += "\n# second\n[[spawners]]\ncolumns = [1]\n[spawners.drops]\nswirl = 0.2 # many"
    assert rewritten(saved(text), moves=8) == text.replace("9", "8")


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
@pytest.mark.parametrize("text", [BLANK, LISTED, SECTIONS], ids=["blank", "listed", "sections"])
def test_no_series_of_edits_loses_a_comment_or_the_file_that_is_used(saved, text):
    saved("[obstacles.pot]\n", "house.toml")
    path, rng = saved(f'use = "house.toml"  # shared\n{text}'), random.Random(0)
    comments = re.findall(r"# [A-Za-z].*", path.read_text())
    for _ in range(30):
        rows, cols, cells = rng.randint(3, 5), rng.randint(3, 5), rng.choice([["?"], ["?+jelly"], ["pot", "?+grass"]])
        board = [["?"] * cols] * (rows - 1) + [rng.choices(cells, k=cols)]
        goals = dict.fromkeys(rng.sample(["red", "green", "blue"], rng.randint(0, 3)), rng.randint(1, 9))
        found = rewritten(path, board=board, jelly=None, goals=goals, colors=rng.randint(5, 6))
        assert [found.count(comment) for comment in comments] == [1] * len(comments)
        assert found.startswith("use")
