import json
import re

import pytest

import match3np as m3
from match3np._io.origins import Origin
from match3np._io.rewriting import rewrite_level
from tests.cli.running import run
from tests.io.games.samples import GARDEN, SECOND_COLOR, asset, candy, garden, record, saga, sugar, targets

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
        rewrite_level(m3.read_level(source).replace(**keys), Origin(source), tmp_path / "8.txt")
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
    rewrite_level(
        m3.read_level(source).replace(moves=8, colors=6, goals={"green": 40, "score": 450}), Origin(source), copy
    )
    changes = {"limit: 12": "limit: 8", "colorLimit: 4": "colorLimit: 6", "star1: 200": "star1: 450"}
    assert copy.read_bytes() == save(replaced(text, changes))
    assert (copy.parent / "Targets/TargetLevel12.asset").read_bytes() == save(
        replaced(goals, {"count: 9": "count: 40"})
    )
    assert (copy.parent / kinds.name).read_bytes() == kinds.read_bytes()
    with pytest.raises(m3.LevelError, match="which is another level's"):
        rewrite_level(m3.read_level(source), Origin(source), tmp_path / "Level7.asset")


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
    (CANDY, {"board": "? ? ? box / ? ? ? ?"}, "the cell 'box' at (0, 3)"),
    (saga(), {"moves": 3}, "Candy Crush Saga file can only be read"),
]


@pytest.mark.parametrize(("text", "keys", "message"), CANNOT_HOLD, ids=[case[2] for case in CANNOT_HOLD])
def test_what_a_kit_cannot_hold_is_refused_by_name(saved, text, keys, message):
    source = saved(text, "7.txt")
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        rewrite_level(m3.read_level(source).replace(**keys), Origin(source))
    assert source.read_text() == text


def test_a_copy_is_refused_where_another_projects_kinds_would_change_its_goals(saved, tmp_path):
    kinds = [{"name": "Stars"}, {"name": "CollectItems"}]
    saved(asset(targets=kinds), "TargetEditorScriptable.asset")
    saved(targets((1, 9, SECOND_COLOR), (0, 1)), "Targets/TargetLevel7.asset")
    source, copy = saved(sugar(), "Level_7.asset"), tmp_path / "out/Level_7.asset"
    saved(asset(targets=kinds[:1] * 2), "out/TargetEditorScriptable.asset")
    with pytest.raises(m3.LevelError, match="it would be another level"):
        rewrite_level(m3.read_level(source), Origin(source), copy)
    saved(asset(targets=[*kinds, {"name": "Stars"}]), "out/TargetEditorScriptable.asset")
    rewrite_level(m3.read_level(source), Origin(source), copy)
    assert m3.read_level(copy) == m3.read_level(source)


# Its ingredients are dealt and dropped at a chance that follows from the move limit.
ORCHARD = garden(2, "2/2", rows=["10 10 10 10 10 10"] * 6).replace("900/1500/2400", "10/20/30")


def test_a_level_from_which_the_kit_derives_drops_can_be_saved_again_and_again(saved):
    source = saved(ORCHARD, "7.txt")
    opened = m3.read_level(source)
    for moves in (9, 40, 18):
        rewrite_level(opened.replace(moves=moves), Origin(source), was=m3.read_level(source))
        assert source.read_text() == replaced(ORCHARD, {"0/18": f"0/{moves}"})


def test_import_notes_are_no_change(saved):
    source = saved(GARDEN, "7.txt")
    rewrite_level(
        m3.read_level(source).replace(moves=7, meta={"import_notes": ["of an older release"]}), Origin(source)
    )
    assert source.read_text() == replaced(GARDEN, {"0/18": "0/7"})


@pytest.mark.parametrize("name", ["7.txt", "7.toml"])
def test_the_figures_of_tune_are_those_of_the_file_as_it_is_written(saved, tmp_path, name):
    source, copy = saved(ORCHARD, "kit/7.txt"), tmp_path / name
    tuning = m3.tune(source, 0.3, tolerance=0.2, n_games=500, rng=1, path=copy)
    assert tuning.level == m3.read_level(copy)
    assert tuning.level.spawners != m3.read_level(source).spawners
    for trial in tuning.trials.itertuples():
        level = m3.read_level(saved(replaced(ORCHARD, {"0/18": f"0/{trial.value}"}), "7.trial"))
        assert trial.win_rate == m3.simulate(level, n_games=trial.n_games, rng=1).win_rate


def test_the_figures_of_retune_and_suggest_are_those_of_the_file_as_it_is_written(saved, tmp_path):
    source, quick = saved(ORCHARD, "kit/7.txt"), {"tolerance": 0.15, "n_games": 300, "rng": 1}
    done = m3.retune(source, 0.2, moves=(3, 12), **quick)
    done.write(tmp_path / "retuned")
    assert done.levels == [m3.read_level(tmp_path / "retuned/7.txt")] != [m3.read_level(source)]
    advice = m3.suggest(source, 0.02, pin="colors", path=tmp_path / "7.txt", **quick | {"tolerance": 0.08})
    assert advice.level == m3.read_level(tmp_path / "7.txt") != m3.read_level(source)


def test_a_setting_that_the_kit_has_no_place_for_is_refused_before_any_game(saved):
    source = saved(CANDY, "7.json")
    with pytest.raises(ValueError, match=r"cannot hold a change of colors\.blue"):
        m3.tune(source, 0.5, setting="colors.blue", n_games=10**12, path=source)


@pytest.mark.parametrize("command", ["tune", "suggest", "retune", "check"])
def test_the_json_has_the_import_notes(saved, capsys, command):
    source = saved(ORCHARD, "7.txt")
    flags = [] if command == "check" else ["--target", 0.5, "--tolerance", 0.5, "--games", 50]
    summary = json.loads(run(capsys, command, source, *flags, "--json").out)
    notes = (summary["levels"][0] if command == "check" else summary)["import_notes"]
    assert notes == list(m3.read_level(source).meta["import_notes"]) != []


def test_tune_writes_the_kits_format(saved, tmp_path, capsys):
    source, copy = saved(CANDY, "7.json"), saved(CANDY, "out/7.json")
    flags = "--target", 0.5, "--tolerance", 0.2, "--games", 500, "--seed", 1, "--workers", 1
    assert run(capsys, "tune", source, *flags, "-o", copy).status == 0
    moves = m3.read_level(copy).moves
    assert moves != 20
    assert copy.read_text() == replaced(CANDY, {": 20,": f": {moves},"})


def test_kits_take_a_changed_board(saved):
    source = saved(GARDEN, "7.txt")
    rewrite_level(m3.read_level(source).with_cells({(0, 1): "solid", (1, 1): "?", (1, 2): "#"}), Origin(source))
    assert source.read_text() == replaced(GARDEN, {"00 10 10": "00 14 10", "23 14": "20 00"})
    source = saved(CANDY, "7.json")
    level = m3.read_level(source).with_cells({(0, 0): "3+honey", (0, 1): "#", (0, 2): "marshmallow", (0, 3): "."})
    rewrite_level(level, Origin(source))
    assert m3.read_level(source) == level
    tiles = json.loads(source.read_text())["tiles"]
    assert (tiles[0], tiles[3]) == (record("CandyTile", type="BlueCandy", elementType="Honey"), None)
