"""TOML as people mistype it gets a message that says how to fix it."""

import pytest

import match3np as m3


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("rules = saga", 'put text in quotes, "like this"'),
        ("colors = [red, blue, green]", 'put text in quotes, "like this"'),
        ("goals = { jelly = all }", 'put text in quotes, "like this"'),
        ("name = \u201cHi\u201d", 'use straight quotes, "like this"'),
        ("goals.score = 1,000", "write the number without separators"),
        ("drops.swirl = 20%", "write a percentage as a number from 0 to 1"),
        ("rules.slide = yes", "write true or false, in lower case"),
        ("rules = { slide = False }", "write true or false, in lower case"),
        ("```toml", "take out the Markdown fence"),
        ("rows\u00a0= 5", "type the line again"),
        ("colors = 5,", "leave out the comma at the end of the line"),
        ('board = """\n? ? ?\n? ? ?', 'in \'board = """\''),
        ("colors: 5", "write = between a key and its value"),
        ('board = "', 'between triple quotes: """'),
        ("moves = 4", "in 'moves = 4'"),
        ('name = "a = b', "in 'name = \"a = b'"),
    ],
)
def test_the_message_ends_with_the_cure_if_there_is_one(tmp_path, line, ending):
    (tmp_path / "level.toml").write_text(f"moves = 5\n{line}\n", encoding="utf-8")
    with pytest.raises(m3.LevelError, match="line 2: not valid TOML") as refused:
        m3.read_level(tmp_path / "level.toml")
    assert str(refused.value).endswith(ending)


@pytest.mark.parametrize(
    "call", [lambda results: m3.write_report("a.html", results), m3.simulate, m3.read_results, m3.read_level]
)
def test_an_answer_in_the_wrong_place_is_named_by_its_type(call):
    with pytest.raises(TypeError, match=r"^[^\n]* Results$"):
        call(m3.simulate("classic", n_games=1, rng=0))


def test_ingredients_that_all_are_trapped():
    with pytest.raises(m3.LevelError, match=r"reached: the ingredients, such as the one at \(0, 1\), have no way out"):
        m3.Level(board="? I ? ? / S S S S / ? ? ? ?", goals={"ingredients": 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("colours: 4\nmoves = 5", "line 1: 'colours: 4' could be a title or a setting; write colors ="),
        ("\n4 colors\nmoves = 5", "line 2: '4 colors' could be a title"),
        ("colors4\nmoves = 5", "write colors ="),
        ("rule saga\nmoves = 5", "write rules ="),
        ("preset: saga\nmoves = 5", "write rules ="),
        ("moves = 5\ngoals.score = 10.000", "line 2, goals.score: 10.000 could be 10 or 10000"),
        ('{"moves": 5, "goals": {"score": 1.500}}', "1.500 could be 1.5 or 1500"),
        ("[goals]\nred = 5\nmoves = 10", "line 3, goals.moves: the key moves belongs above"),
        ("[[spawners]]\ncolumns = [1]\nmoves = 10", "line 3, spawners[0].moves: the key moves belongs above"),
        ('moves = 5\nboard = """\n?\t?\t\t?\n?\t?\t\t?\n"""', "line 3, board, cell (0, 2): is blank"),
        ('moves = 5\njelly = """\n\t1\t1\n\t\t1\t1\n"""', "line 4, jelly, cell (1, 0): is blank"),
    ],
)
def test_what_could_be_misread_is_refused(saved, text, message):
    with pytest.raises(m3.LevelError) as refused:
        m3.read_level(saved(text))
    assert message in str(refused.value)


@pytest.mark.parametrize("title", ["=== Level 1 ===", "Level 12", "Colorful Caves", "Royal Garden", "goal red 25"])
def test_a_title_is_skipped_with_a_warning(saved, title):
    with pytest.warns(m3.Match3Warning, match=f"line 1: '{title}' is skipped as a title"):
        assert m3.read_level(saved(f"{title}\nmoves = 5")) == m3.Level(name="level", moves=5)


def test_three_decimals_are_plain_where_thousands_make_no_sense(saved):
    level = m3.read_level(saved("moves = 5.0\nrows = 5.000\ncolors = { red = 1.500, green = 1.000, blue = 1 }"))
    assert (level.moves, level.rows, level.colors) == (5, 5, {"red": 1.5, "green": 1, "blue": 1})


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark(saved, encoding):
    assert m3.read_level(saved('moves = 5\nname = "Caf\u00e9"'.encode(encoding))).name == "Caf\u00e9"


@pytest.mark.parametrize("text", ["\t\t1\t2\n\t\t3\t4\n\t\t", "1\t2\t/\t3\t4", "\t1 2\n3 4"])
def test_tabs_that_stand_for_no_cell(text):
    assert m3.parse_board(text).tolist() == [[1, 2], [3, 4]]
    assert m3.Level(board=text).board == "1 2\n3 4"


def test_a_blank_between_tabs_in_a_bare_board():
    with pytest.raises(ValueError, match=r"cell \(0, 1\) is blank"):
        m3.parse_board("1\t\t2\n\t3\t4")
    with pytest.raises(ValueError, match=r"cell \(1, 0\) is blank"):
        m3.parse_board("1\t2\n\t\n3\t4")


def test_a_stack_in_place_of_a_board():
    with pytest.raises(m3.LevelError, match=r"a stack of shape \(1, 6, 6\)"):
        m3.Level(board=m3.random_boards(1, rng=0))


def test_a_table_over_several_lines(saved):
    path = saved('moves = 5\nrules = {\n  preset = "saga",  # as ever\n  slide = false,\n}')
    assert m3.read_level(path).rules == {"preset": "saga", "slide": False}
