"""TOML as people mistype it gets a message that says how to mend it."""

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
        ("drops.swirl = 20%", "write a share as a number from 0 to 1"),
        ("rules.slide = yes", "a switch is true or false"),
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
