import json
import signal
import sqlite3
from contextlib import closing

import pytest

import match3np as m3
from match3np._level.level import weights_by_color
from match3np._play.runs.runner import Runner
from match3np._studies.journal import Journal
from match3np._studies.settings import with_settings
from tests.cli.running import run
from tests.robustness.processes import posix_only
from tests.studies.levels import SMALL, first_legal, start_python

QUICK = {"bot": "random", "n_games": 1500, "rng": 1}
CRATES = m3.Level(
    rules="saga", board="?????? / ?????? / ?????? / ?????? / ?????? / ? X4 X4 X4 X4 ?", goals={"crates": "all"}
)
GARDEN = (
    "MODE 1\r\nSIZE 6/6\r\nLIMIT 0/5\r\nCOLOR LIMIT 5\r\nSTARS 10/20/30\r\nCOLLECT COUNT 5/5\r\nCOLLECT ITEMS 1/2\r\n"
)
GARDEN += "10 10 10 10 10 10\r\n" * 6

pytestmark = pytest.mark.filterwarnings("ignore:.*(left out|color bomb)")


def rate(level):
    return m3.simulate(level, "random", n_games=4000, rng=99).win_rate


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.startswith(".")}


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "game"
    folder.mkdir()
    (folder / "house.toml").write_text('rules = {\n  preset = "saga",\n}\n')
    (folder / "1.toml").write_text('use = "house.toml"\nmoves = 9 # few\n[goals]\nred = 40\n')
    (folder / "2.json").write_text('{"moves": 60, "goals": {"red": 30}}')
    (folder / "3.txt").write_bytes(GARDEN.encode())
    (folder / "3.txt.meta").write_text("guid: 1")
    (folder / "4.txt").write_text(GARDEN.replace("LIMIT 0/5", "LIMIT 1/60"))
    return folder


def test_the_move_limit_goes_first_and_a_level_at_its_target_stays():
    level = SMALL.replace(goals={"red": 30})
    first = m3.retune(level, 0.5, **QUICK)
    assert first.levels[0] == level.replace(moves=first.levels[0].moves) != level
    assert rate(first.levels[0]) == pytest.approx(0.5, abs=0.06)
    again = m3.retune(first.levels, 0.5, **QUICK)
    assert (again.levels, again.table["changes"][0]) == (first.levels, "")


@pytest.mark.parametrize(
    ("level", "levers", "key"),
    [
        (SMALL, ["goals", "colors"], "goals"),
        (SMALL.replace(colors=6, goals={"red": 60}), ["colors", "goals"], "colors"),
        (SMALL.replace(colors=6, goals={"red": 60}), ["goals", "colors"], "goals"),
        (CRATES.with_cells({(5, 0): "X4", (5, 5): "X4"}), ["layers"], "board"),
    ],
)
def test_other_levers_follow_in_the_order_given(level, levers, key):
    done = m3.retune(level, 0.5, moves=(15, 40), levers=levers, **QUICK)
    (new,) = done.levels
    assert {name for name, value in new.to_dict().items() if value != level.to_dict()[name]} - {"moves"} == {key}
    assert 15 <= new.moves <= 40
    assert done.table["reached"][0]
    assert rate(new) == pytest.approx(0.5, abs=0.07)
    assert all(row.split() == row.split()[::-1] for row in new.board.split("\n"))


def test_what_cannot_reach_its_target_says_why_and_is_not_mangled():
    hopeless, undealable = SMALL.replace(moves=20, goals={"red": 5000}), m3.Level(rows=1, cols=2, goals={"red": 1})
    done = m3.retune({"a": hopeless, "b": m3.Level(), "c": SMALL, "d": undealable}, dict.fromkeys("abd", 0.5), **QUICK)
    assert done.levels == [hopeless, m3.Level(), SMALL, undealable]
    assert not done.table["reached"].any()
    causes = ["too hard with up to 40 moves", "no goals", "no target", "cannot be dealt"]
    assert all(cause in reason for cause, reason in zip(causes, done.table["reason"], strict=True))


def test_the_figure_is_of_games_that_the_search_never_saw():
    done = m3.retune(SMALL.replace(goals={"red": 30}), 0.5, **QUICK)
    searched = m3.simulate(done.levels[0], "random", n_games=1500, rng=1).win_rate
    assert done.table["after"][0] != searched
    assert done.table.equals(m3.retune(SMALL.replace(goals={"red": 30}), 0.5, workers=1, **QUICK).table)


def test_a_policy_is_played_at_each_limit():
    done = m3.retune(SMALL, 0.5, moves=(5, 25), levers=[], tolerance=0.1, bot=first_legal, n_games=300, rng=1)
    assert m3.simulate(done.levels[0], first_legal, 1000, rng=9).win_rate == pytest.approx(0.5, abs=0.12)


def test_a_game_is_written_in_its_own_formats_and_the_originals_stay(game, tmp_path):
    originals = contents(game)
    done = m3.retune(game, 0.5, **QUICK)
    done.write(tmp_path / "new" / "game")
    written = contents(tmp_path / "new" / "game")
    assert written.keys() == originals.keys()
    assert [name for name in sorted(written) if written[name] != originals[name]] == ["1.toml", "2.json", "3.txt"]
    assert written["1.toml"] == originals["1.toml"].replace(b"= 9", b"= %d" % done.levels[0].moves)
    assert written["3.txt"].startswith(b"MODE 1\r\nSIZE 6/6\r\nLIMIT 0/%d\r\n" % done.levels[2].moves)
    assert [m3.read_level(tmp_path / "new" / "game" / file) for file in done.table["file"]] == done.levels
    with pytest.raises(ValueError, match="holds the originals"):
        done.write(game)
    assert contents(game) == originals
    (game / "2.json").write_text('{"moves": 7, "goals": {"red": 3}}')
    with pytest.warns(m3.Match3Warning, match="'2': edited after it was read"):
        done.write(game, replace_originals=True)
    assert contents(game) == written | {"2.json": b'{"moves": 7, "goals": {"red": 3}}'}


def test_it_resumes_with_the_levels_that_are_left(game, tmp_path, monkeypatch):
    whole = m3.retune(game, 0.5, path=tmp_path / "kept", **QUICK)
    with closing(sqlite3.connect(tmp_path / "kept" / "retuned.sqlite")) as database, database:
        database.execute("DELETE FROM runs WHERE number = 2")  # as if it was killed before its last level
    add, added = Journal.add, []
    monkeypatch.setattr(Journal, "add", lambda *arguments: added.append(add(*arguments)))
    resumed = m3.retune(game, 0.5, path=tmp_path / "kept", bot="random", n_games=1500)
    assert resumed.table.equals(whole.table) and len(added) == 1
    assert (m3.retune(game, 0.2, path=tmp_path / "kept", **QUICK).table["after"] < 0.3).all()


KILLED = """
import os, sys, match3np as m3
done, renames, rename = m3.retune(sys.argv[1], 0.5, bot="random", n_games=1500, rng=1), [], os.replace
def die_at_the_second(*paths):
    renames.append(paths)
    return rename(*paths) if len(renames) < 2 else os.kill(os.getpid(), 9)
m3._core.files.Path.replace = die_at_the_second
done.write(sys.argv[1], replace_originals=True)
"""


@posix_only
def test_a_kill_in_mid_write_leaves_each_file_old_or_new(game, tmp_path):
    old = contents(game)
    m3.retune(game, 0.5, **QUICK).write(tmp_path / "new")
    with start_python("-c", KILLED, game) as child:
        assert child.wait(120) == -signal.SIGKILL
    assert contents(game) == old | {"1.toml": contents(tmp_path / "new")["1.toml"]} != old


def test_the_command(game, tmp_path, capsys):
    flags = ["--bot", "random", "--games", 1500, "--seed", 1]
    shown = run(capsys, "retune", game, "--curve", "60%,40%", "--json", "--table", tmp_path / "table.csv", *flags)
    assert (shown.status, [row["target"] for row in json.loads(shown.out)["rows"]]) == (0, [0.6, 0.4, 0.6])
    assert sorted(file.name for file in tmp_path.iterdir()) == ["game", "table.csv"]
    stuck = run(
        capsys, "retune", game, "--curve", tmp_path / "table.csv", "--levers", "moves", "--moves", "2:3", *flags
    )
    assert (stuck.status, "too hard with up to 3 moves" in stuck.out) == (1, True)
    refused = run(capsys, "retune", game, "--curve", "0.5", "-o", game)
    assert (refused.status, "holds the originals" in refused.err) == (2, True)


CRATES = m3.Level(moves=40, board="? ? ? ? ? ? / " * 4 + "X3 X3 X3 X3 X3 X3", goals={"crates": "all", "red": 10})


def test_pins_are_left_alone_in_every_level():
    options = {"bot": "random", "n_games": 300, "rng": 0}
    target = m3.simulate(
        CRATES.with_cells({(4, 2): "X1", (4, 3): "X1", (4, 1): "X1", (4, 4): "X1"}), **options
    ).win_rate
    (level,) = m3.retune(CRATES, target, tolerance=0.03, pin=["moves", "goals", "colors", (4, 0)], **options).levels
    assert (level.moves, level.goals, level.colors) == (CRATES.moves, CRATES.goals, CRATES.colors)
    assert level.board.split()[-6::5] == ["X3", "X3"] != level.board.split()[-4:-2]
    assert m3.retune(CRATES, 0.8, pin=["moves", "goals", "colors", "crate"], **options).levels == [CRATES]
    with pytest.raises(ValueError, match="did you mean 'colors'"):
        m3.retune(CRATES, 0.8, pin="colours")


@pytest.mark.parametrize(("palette", "added"), [(None, set()), (["pink"], {"pink"})])
def test_no_study_adds_a_color_that_the_game_lacks(tmp_path, palette, added):
    five = ["red", "green", "blue", "yellow", "purple"]
    for name in "12":
        (tmp_path / f"{name}.toml").write_text("moves = 20\ngoals = { red = 16 }")
    if palette:
        (tmp_path / "match3np.toml").write_text(f"palette = {five + palette}")
    done = m3.retune(tmp_path, 0.5, moves=(20, 20), levers=["colors"], bot="random", n_games=300, rng=0)
    assert set(weights_by_color(done.levels[0])) == {*five, *added}
    if palette:
        assert set(weights_by_color(with_settings(done.levels[0].replace(colors=five), {"colors": 6}))) == {
            *five,
            *added,
        }
        for setting in ({"colors": 7}, {"colors.orange": 1}):
            with pytest.raises(m3.LevelError, match="its palette is"):
                m3.sweep(tmp_path, setting)


def test_a_hopeless_level_gets_few_games_but_those_that_confirm_it(monkeypatch):
    asked, play = [], Runner.play
    monkeypatch.setattr(Runner, "play", lambda self, runs, n_games: (asked.append(n_games), play(self, runs, n_games)))
    done = m3.retune(
        [m3.Level(board="? ? ? ? ? ?\n" * 6, moves=20, goals={"red": 900})], 0.5, levers=[], bot="random", rng=1
    )
    assert done.table.loc[0, ["before", "after", "n_games"]].tolist() == [0, 0, 2000]
    assert sorted(set(asked)) == [31, 125, 2000] and asked.count(2000) == 1


def test_a_level_without_a_target_is_no_miss():
    text = str(m3.retune({"aimed": SMALL, "other": SMALL}, {"aimed": 0.5}, tolerance=1, n_games=20, rng=1))
    assert text.startswith("1 of 1 level reaches the target, and 1 more had none") and "Not reached" not in text
