import re

import pytest

import match3np as m3
from match3np._formats.rewriting import rewrite_level
from tests.cli.running import run
from tests.formats.games.samples import GARDEN, SECOND_COLOR, asset, candy, garden, record, saga, sugar, targets

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")

SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "titled": lambda text: ("Caf\u00e9 pack\n" + text).encode("cp1252"),
}
BLUE = record("CollectCandyGoal", candyType="Blue", amount=33)
CANDY = candy(goals=[BLUE], score2=200, score3=300)


def replaced(text, changes):
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_only_the_changed_numbers_differ(saved, tmp_path, save):
    cases = [
        (
            garden(1, "10/30", "2/2"),
            {"moves": 7, "colors": 4, "stars": [1000, 1500, 9000], "goals": {"green": 100, "score": 1000}},
            {"0/18": "0/7", "LIMIT 5": "LIMIT 4", "900/1500/2400": "1000/1500/9000", "10/30": "25/75"},
        ),
        (
            CANDY,
            {"moves": 125, "colors": 4, "stars": [100, 250, 300], "goals": {"blue": 4}},
            {": 20,": ": 125,", "Orange": "Red", '"Purple",\n  "Red"\n': '"Yellow"\n', ": 200": ": 250", ": 33": ": 4"},
        ),
    ]
    for text, keys, changes in cases:
        source = saved(save(text), "7.txt")
        rewrite_level(m3.read_level(source).replace(**keys), source, tmp_path / "8.txt")
        assert (tmp_path / "8.txt").read_bytes() == save(replaced(text, changes))
        assert source.read_bytes() == save(text)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_sweet_sugar_takes_its_other_files_along(saved, tmp_path, save):
    goals, text = targets((1, 9, SECOND_COLOR), (0, 1)), sugar(Name="Caf\u00e9").replace('"Caf\\xE9"', "Caf\u00e9")
    text = replaced(text, {"levelData:\n": "levelData:\n    Note: \u00e9\u00e9\n"})
    kinds = saved(asset(targets=[{"name": "Stars"}, {"name": "CollectItems"}]), "TargetEditorScriptable.asset")
    saved(save(goals), "Targets/TargetLevel7.asset")
    source, copy = saved(save(text), "Level_7.asset"), tmp_path / "out" / "Level_12.asset"
    copy.parent.mkdir()
    rewrite_level(m3.read_level(source).replace(moves=8, colors=6, goals={"green": 40, "score": 450}), source, copy)
    changes = {"limit: 12": "limit: 8", "colorLimit: 4": "colorLimit: 6", "star1: 200": "star1: 450"}
    assert copy.read_bytes() == save(replaced(text, changes))
    assert (copy.parent / "Targets/TargetLevel12.asset").read_bytes() == save(
        replaced(goals, {"count: 9": "count: 40"})
    )
    assert (copy.parent / kinds.name).read_bytes() == kinds.read_bytes()
    with pytest.raises(m3.LevelError, match="which is another level's"):
        rewrite_level(m3.read_level(source), source, tmp_path / "Level7.asset")


CANNOT_HOLD = [
    (GARDEN, {"colors": {"red": 2, "green": 1, "blue": 1}}, "Jelly Garden file cannot hold weights of colors"),
    (GARDEN, {"colors": ["red", "green", "purple"]}, "cannot hold colors = "),
    (GARDEN, {"colors": 7}, "cannot hold 7 colors"),
    (GARDEN, {"goals": {"jelly": 2, "score": 900}}, "cannot hold goals.jelly = 2"),
    (GARDEN, {"goals": {"score": 900}}, "the removal of goals.jelly"),
    (GARDEN, {"goals": {"jelly": "all", "score": 2000}}, "stars that do not rise"),
    (GARDEN, {"goals": {"jelly": "all", "score": 800}, "stars": [700, 1500, 2400]}, "differs from its star"),
    (GARDEN, {"rules": {"slide": False}}, "a change to rules"),
    (CANDY, {"goals": {"blue": 33, "red": 3}}, "Candy Match 3 Kit file cannot hold goals.red = 3"),
    (CANDY, {"board": "? ? ? # / ? ? ? ?"}, "a change to board"),
    (saga(), {"moves": 3}, "Candy Crush Saga file can only be read"),
]


@pytest.mark.parametrize(("text", "keys", "message"), CANNOT_HOLD, ids=[case[2] for case in CANNOT_HOLD])
def test_what_a_kit_cannot_hold_is_refused_by_name(saved, text, keys, message):
    source = saved(text, "7.txt")
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        rewrite_level(m3.read_level(source).replace(**keys), source)
    assert source.read_text() == text


def test_tune_writes_the_kits_format(saved, tmp_path, capsys):
    source, copy = saved(CANDY, "7.json"), saved(CANDY, "out/7.json")
    flags = "--target", 0.5, "--tolerance", 0.2, "--games", 500, "--seed", 1, "--workers", 1
    assert run(capsys, "tune", source, *flags, "-o", copy).status == 0
    moves = m3.read_level(copy).moves
    assert moves != 20
    assert copy.read_text() == replaced(CANDY, {": 20,": f": {moves},"})
