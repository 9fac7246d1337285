"""A studio's folder as it stands, with a game file in it or above it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import match3np as m3
from tests.cli.running import run
from tests.io.games import samples
from tests.io.mapping.formats import GAME, studio_level

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
QUICK = {"n_games": 300, "rng": 1, "tolerance": 0.1}
QUICK_FLAGS = ("--games", 300, "--seed", 1, "--tolerance", 0.1)


@pytest.fixture
def studio(saved):
    saved(GAME, "game/match3np.toml")
    saved('{"name": "no level"}', "game/levels/package.json")
    for number, turns in enumerate((4, 30), 1):
        path = saved(studio_level(turns), f"game/levels/level_{number}.json")
    return path.parent


def test_the_game_file_is_found_above_the_level(studio, capsys):
    level = m3.read_level(studio / "level_1.json")
    assert (level.rules, level.moves, level.goals) == ("royal", 4, {"box": 4, "grass": 8})
    assert level.board.split("\n")[-1].split() == ["box", "box:2", "?", "?", "box:2", "box"]
    for subject in (studio / "level_1.json", level, level.replace(colors=4)):
        assert m3.simulate(subject, n_games=5).bot == m3.bots.human(0.8)
    assert m3.simulate(level, "random", n_games=5).bot.name == "random"
    assert list(m3.sweep(studio, n_games=5)["file"]) == ["level_1.json", "level_2.json"]
    done = run(capsys, "check", studio, "--curve", "none")
    assert (done.status, done.out.count("Game file: ")) == (0, 1)
    assert "match3np.toml" in (done := run(capsys, "simulate", studio / "level_1.json", "--games", 5, "--json")).err
    assert "0.8" in json.loads(done.out)["bot"]


@pytest.mark.parametrize("command", ["simulate", "check", "show", "replay", "sweep", "funnel"])
def test_use_names_another(saved, capsys, command):
    game, level = saved(GAME, "elsewhere/game.toml"), saved(studio_level(), "renamed.json")
    games = [] if command in ("show", "replay") else ["--games", 5]
    assert "match3np init" in run(capsys, command, level, *games).err
    done = run(capsys, command, level, "--use", game, *games)
    assert done.status == 0
    assert "game.toml" in done.out


def test_a_level_of_ours_gets_the_game_unless_it_uses_another_or_none(studio, saved):
    assert m3.read_level(saved('moves = 5\nboard = "urn ? ? / ? ? ? / ? ? ?"', "game/a.toml")).rules == "royal"
    assert m3.read_level(saved('moves = 5\nuse = ""', "game/b.toml")).rules == "classic"
    saved('rules = "saga"', "game/house.toml")
    level = m3.read_level(saved('moves = 5\nuse = "house.toml"', "game/c.toml"))
    assert (level.rules, m3.simulate(level, n_games=2).bot) == ("saga", m3.bots.human(0.8))
    for name in ("level_9.json", "d.toml"):
        m3.write_level(m3.example_level(), studio / name)
        assert m3.read_level(studio / name) == m3.example_level()


def test_a_tuned_copy_of_our_own_file_keeps_its_game(studio, saved, tmp_path):
    source = saved("moves = 30  # by hand\ngoals = { red = 30 }\n", "game/a.toml")
    tuning = m3.tune(source, 0.5, path=tmp_path / "a.toml", **QUICK)
    assert m3.read_level(tmp_path / "a.toml") == tuning.level
    assert 'use = "game/match3np.toml"' in (tmp_path / "a.toml").read_text()


def test_bundled_games_go_by_name(saved):
    assert m3.Level(use="saga").rules["fish_count"] == 3
    saved('use = "candy-kit"\nrules = { slide = true }\nbot = "greedy"', "match3np.toml")
    level = m3.read_level(saved(samples.candy(), "1.json"))
    assert (level.rules["one_special"], "slide" in level.rules, m3.simulate(level, n_games=2).bot.name) == (
        True,
        False,
        "greedy",
    )
    with pytest.raises(m3.LevelError, match="did you mean 'tropicats'"):
        m3.read_level(saved("moves = 3"), use="tropicat")


def test_tropicats_plays_what_it_can_and_names_the_rest(saved):
    def level(**layers):
        layout = {"fields": [1] * 81, "gemColors": [8] * 80 + [0], "spawning": [1] * 9 + [0] * 72, "portals": []}
        gems = [{"type": name, "amount": 25} for name in ("red", "blue", "coins", "green")]
        data = {"moves": 20, "gems": gems, "objectives": [{"type": "coins", "amount": 9}], "spawnRatios": []}
        layout |= {name: [0] * 80 + [code] for name, code in layers.items()}
        return saved(json.dumps({"data": data, "layout": layout}), "0001a.txt")

    read = m3.read_level(level(stones=8), use="tropicats")
    assert (read.goals, read.board.split()[-1]) == ({"cyan": 9, "resistant": "all"}, "resistant+armor")
    assert m3.simulate(read, n_games=50, rng=0).n_wins
    assert m3.read_level(level(tiles=3), use="tropicats").goals == {"cyan": 9, "water": "all"}
    with pytest.raises(m3.LevelError, match="the chameleon is not supported"):
        m3.read_level(
            saved(level().read_text().replace('"coins", "amount": 9', '"chameleon", "amount": 9'), "0002a.txt"),
            use="tropicats",
        )


def test_retune_takes_the_curve_and_writes_the_studios_files(studio, tmp_path, capsys):
    assert run(capsys, "retune", studio, "--moves", "2:40", *QUICK_FLAGS, "-o", tmp_path / "out").status == 0
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "level_1.json",
        "level_2.json",
        "match3np.toml",
    ]
    for name in ("level_1.json", "level_2.json"):
        moves = m3.read_level(tmp_path / "out" / name).moves
        assert 4 < moves < 30
        assert (tmp_path / "out" / name).read_text("utf-8") == studio_level(moves)


def test_no_study_leaves_the_palette(studio, saved):
    done = m3.retune(studio / "level_2.json", 0.3, moves=(30, 30), levers=["colors"], **QUICK)
    assert len(done.levels[0].colors) == 5
    saved('palette = ["red", "green", "blue", "yellow", "pink"]', "own/match3np.toml")
    easy = saved("moves = 12\ncolors = 4\ngoals = { red = 20 }", "own/a.toml")
    assert m3.retune(easy, 0.3, moves=(12, 12), levers=["colors"], **QUICK).levels[0].colors[-1] == "pink"


def test_suggest_saves_the_board(studio):
    path, before = studio / "level_2.json", studio_level(10)
    path.write_text(before, "utf-8")
    advice = m3.suggest(path, 0.45, pin=["colors", "goals"], path=path, **QUICK)
    assert advice.reached
    assert m3.read_level(path) == advice.level != advice.baseline.level
    assert path.read_text("utf-8").partition('"grid"')[0] == before.partition('"grid"')[0]


def test_the_editor_saves_into_the_file(studio):
    editor = m3.editor(path := studio / "level_1.json")

    def paint(brush):
        editor._edit({"action": "paint", "brush": brush, "dabs": [(1, 0, "top")], "number": None, "mirrors": (0, 0)})

    paint("urn")
    editor.save()
    assert json.loads(path.read_text("utf-8"))["grid"]["items"][24] == 20
    paint("vase")
    with pytest.raises(m3.LevelError, match=re.escape("cannot hold the cell 'vase' at (1, 0)")):
        editor.save()


def test_generate_writes_copies_of_its_models_file(studio, tmp_path, capsys):
    flags = "--target", 0.5, "-n", 2, "--moves", "3:40", *QUICK_FLAGS, "--json"
    done = run(capsys, "generate", studio, *flags, "-o", tmp_path / "new")
    summary = json.loads(done.out)
    assert [Path(file).name for file in summary["files"]] == ["level_generated-1.json", "level_generated-2.json"]
    for file, keys in zip(summary["files"], summary["levels"], strict=True):
        assert m3.read_level(file) == m3.Level(**keys).replace(name=m3.read_level(file).name, meta=None)


def collection(*turns):
    levels = (studio_level(each, id=10 + at) for at, each in enumerate(turns))
    return '{"version": 3, "all": [\r\n' + ",\r\n".join(levels) + "\r\n]}"


def test_many_levels_in_one_file(saved, tmp_path, capsys):
    saved(GAME.replace('files = "level_*.json"', 'files = "all.json"\nlevels = "all"\nname = "id"'), "match3np.toml")
    path = saved(collection(4, 30, 0).encode(), "all.json")
    assert m3.read_level(f"{path}#11").moves == 30
    with pytest.raises(m3.LevelError, match=r"holds 3 levels, and one is needed; name it like all\.json#10"):
        m3.read_level(path)
    assert "all.json#12, line 4, config.turns: must be" in run(capsys, "check", path).err
    done = m3.retune(path, {10: 0.5, 11: 0.7}, moves=(2, 40), **QUICK)
    assert list(done.table["file"]) == ["all.json#10", "all.json#11"]
    done.write(tmp_path, replace_originals=True)
    first, second = (level.moves for level in done.levels)
    assert path.read_bytes() == collection(first, second, 0).encode()
    tuning = m3.tune(f"{path}#10", 0.2, path=path, **QUICK)
    assert path.read_bytes() == collection(tuning.value, second, 0).encode()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (('10 = "box"', '10 = "bxo"'), "match3np.toml, line 21, format.layers[0].legend.10: unknown obstacle 'bxo'"),
        (("order =", "ordre ="), "did you mean 'order'"),
        (('4 = "pink" }', '4 = "rose" }'), "unknown color 'rose'"),
        (('"human:0.8"', '"hunam"'), "the game file's bot: there is no bot 'hunam'"),
        (("[format]", '[format]\nplugin = "os.system"'), "no plug-in 'os.system' is installed"),
    ],
)
def test_a_fault_in_the_game_file_is_named(studio, saved, change, message):
    saved(GAME.replace(*change), "game/match3np.toml")
    with pytest.raises(ValueError, match=re.escape(message)):
        m3.simulate(studio / "level_1.json", n_games=1)


PLUGIN = """
import match3np as m3

class Tiny(m3.Format):
    name, files = "Tiny", "*.tiny"

    def recognizes(self, source):
        return source.text.startswith("TINY")

    def read(self, source):
        _, moves, red = source.text.split()
        return {"moves": int(moves), "goals": {"red": int(red)}}

    def write(self, source, level):
        return f"TINY {level.moves} {level.goals['red']}\\n"
"""


def test_a_plugin_from_another_package(saved, tmp_path):
    saved(PLUGIN, "site/tiny_format.py")
    saved("Metadata-Version: 2.1\nName: tiny-format\nVersion: 1\n", "site/tiny_format-1.dist-info/METADATA")
    entries = "[match3np.formats]\ntiny = tiny_format:Tiny\nbroken = tiny_format:Gone\n"
    saved(entries, "site/tiny_format-1.dist-info/entry_points.txt")
    saved("TINY many 3", "levels/2.tiny")
    path = saved(b"TINY 40 30\r\n", "levels/1.tiny")
    command = ["retune", path.parent, "--curve", "50%", "--moves", "2:40", *QUICK_FLAGS, "-o", tmp_path / "out"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([sys.executable, "-m", "match3np", *map(str, command)], env=environment, capture_output=True)
    assert re.fullmatch(rb"TINY [12]\d 30\r\n", (tmp_path / "out/1.tiny").read_bytes())
    assert b"the plug-in broken cannot be loaded" in done.stderr
    assert b"2.tiny: left out: invalid literal" in done.stderr


def test_levels_in_the_folders_that_the_pattern_names(saved, tmp_path, capsys):
    saved(GAME.replace("level_*.json", "world */level_*.json"), "game/match3np.toml")
    for world in (1, 2):
        saved(studio_level(30), f"game/world {world}/level_1.json")
    game = tmp_path / "game"
    assert run(capsys, "show", game).out.count("/level_1.json") == 2
    assert "already" in run(capsys, "init", game / "world 1").err
    assert "--replace-originals" in run(capsys, "retune", game, "-o", game).err
    m3.retune(game, moves=(2, 40), **QUICK).write(game, replace_originals=True)
    assert [m3.read_level(file).moves < 30 for file in game.rglob("*.json")] == [True, True]
