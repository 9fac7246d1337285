"""Holding levels to their targets, and comparing two versions of a game."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import match3np as m3
from match3np._play.runs import runner
from tests.cli.running import run
from tests.io.games.samples import SECOND_COLOR, asset, sugar, targets
from tests.studies.levels import ROOT, SMALL, THIRD

BOARD = 'board = """\n? ? ? ? ? ?\n? ? ? ? ? ?\n? ? ? ? ? ?\n? ? ? ? ? ?\n? ? {} ? ? ?\n"""\n'


def level_text(moves, cell="?"):
    return f"moves = {moves}\ngoals = {{ red = 15 }}\n{BOARD.format(cell)}"


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Levels of 16, 12 and 9 moves, twice, with the curve that they follow."""
    monkeypatch.chdir(tmp_path)
    (folder := Path("levels")).mkdir()
    for number, moves in enumerate([16, 12, 9] * 2, 1):
        (folder / f"{number}.toml").write_text(level_text(moves, "urn" if number == 2 else "?"))
    Path("match3np.toml").write_text("[obstacles.urn]\nlayers = 1\n")
    curve = [round(m3.simulate(folder / f"{number}.toml", rng=5).win_rate, 2) for number in (1, 5, 3)]
    Path("match3np.toml").write_text(f"curve = {curve}\n[obstacles.urn]\nlayers = 1\n")
    return folder


def git(*arguments, check=True):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, check=check, capture_output=True, text=True)


@pytest.fixture
def committed(game):
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Levels")
    return game


def test_a_level_is_held_to_its_own_target_also_when_it_is_named_alone(game, capsys):
    assert run(capsys, "check", game).status == 0
    (game / "4.toml").write_text(level_text(9))
    for names in ([game], [game / "4.toml"], [game / "5.toml", game / "4.toml"]):
        done = run(capsys, "check", *names, "--json")
        failed = [(Path(one["level"]).name, one["status"]) for one in json.loads(done.out)["levels"]]
        assert (done.status, [each for each in failed if each[1] != "ok"]) == (1, [("4.toml", "off_target")])
    (found,) = m3.check(game).itertuples()
    assert (found.severity, found.key, found.message[:8]) == ("error", "win_rate", "too hard")
    assert found.win_rate_high < found.target - 0.05
    assert run(capsys, "check", game / "6.toml", "--curve").status == 0
    assert run(capsys, "check", game, "--curve", "none").status == 0
    assert m3.check(game, curve=False).empty


def test_a_named_curve_may_cover_more_or_less_than_the_files_that_are_checked(game):
    Path("curve.csv").write_text("level,target\n1,5%\n2,5%\n")
    assert m3.check(game / "3.toml", curve="curve.csv").empty
    assert m3.check(game / "2.toml", curve="curve.csv")["message"].str.startswith("too easy").tolist() == [True]


def test_other_studies_give_one_file_the_target_that_it_has_in_its_game(game):
    whole, third = m3.sweep(game, n_games=300, rng=0), game / "3.toml"
    assert (
        m3.sweep(third, n_games=1)["target"][0] == m3.retune(third, n_games=50).table["target"][0] == whole["target"][2]
    )
    assert not whole["spike"].any()
    assert m3.sweep(game, curve=0.95, n_games=300, rng=0)["spike"][2]


def test_a_level_at_the_edge_of_its_tolerance_does_not_fail_by_chance():
    options = {"curve": 1 / 3 + 0.05, "bot": "random"}
    assert all(m3.check(THIRD, n_games=300, rng=seed, **options).query("key == 'win_rate'").empty for seed in range(40))
    assert len(m3.check(THIRD, **options | {"curve": 1 / 3 + 0.08}).query("key == 'win_rate'")) == 1


def test_the_band_works_in_python():
    assert m3.check(SMALL, win_rate=(0.01, 0.99), n_games=200).empty
    assert m3.check(SMALL, win_rate=(0.98, 0.99), n_games=200)["message"].str.contains("below the band").tolist() == [
        True
    ]
    with pytest.raises(ValueError, match="high end"):
        m3.check(SMALL, win_rate=(0.6, 0.3))


def test_only_the_levels_that_changed_are_played(game, monkeypatch):
    new = Path(shutil.copytree(game, "new"))
    (new / "1.toml").write_text("# A comment\n" + level_text(16))
    (new / "3.toml").write_text(level_text(7, "box"))
    (new / "4.toml").write_text("moves = 0")
    (new / "5.toml").rename(new / "7.toml")
    m3.write_level(m3.read_level(new / "6.toml"), new / "6.json")
    (new / "6.toml").unlink()
    played, play_job = set(), runner.Run.add
    monkeypatch.setattr(runner.Run, "add", lambda run, *chunk: (played.add(run.job.label), play_job(run, *chunk)))
    table = m3.compare(game, new, n_games=500, rng=1).set_index("file")
    assert table["status"].to_dict() == {
        "3.toml": "changed",
        "4.toml": "invalid",
        "5.toml": "removed",
        "7.toml": "added",
    }
    assert played == set("3457")
    row, pair = table.loc["3.toml"], m3.compare(game / "3.toml", new / "3.toml", n_games=500, rng=1)
    assert (row["cells"], row["keys"], row["changes"]) == ([(4, 2)], ["moves"], "moves 9 to 7; (4, 2): ? to box")
    assert (row["difference"], row["difference_low"]) == pytest.approx((pair.difference, pair.difference_ci()[0]))
    assert m3.compare(game, game).empty


def test_a_change_to_the_game_file_is_one_to_the_levels_that_it_touches(committed):
    own = Path("match3np.toml").read_text()
    Path("match3np.toml").write_text(own.replace("layers = 1", "layers = 3"))
    table = m3.compare("HEAD", committed, n_games=100)
    assert table[["file", "changes"]].values.tolist() == [["2.toml", "obstacles.urn.layers 1 to 3"]]
    Path("match3np.toml").write_text(f'bot = "greedy"\n{own}')
    assert m3.compare("main", committed, n_games=100)["keys"].tolist() == [["bot"]] * 6
    assert m3.compare("main", committed, bot="random").empty
    assert git("status", "--short").stdout == " M match3np.toml\n"


def test_a_used_file_and_a_kits_goals_are_taken_from_the_revision_too(committed):
    Path("house.toml").write_text('rules = "saga"')
    (committed / "1.toml").write_text('use = "../house.toml"\n' + level_text(16))
    (committed / "Targets").mkdir()
    (committed / "Level_9.asset").write_text(sugar())
    (committed / "Targets" / "TargetLevel9.asset").write_text(targets((1, 9, SECOND_COLOR)))
    (committed / "TargetEditorScriptable.asset").write_text(
        asset(targets=[{"name": "Stars"}, {"name": "CollectItems"}])
    )
    git("add", ".")
    git("commit", "-m", "More")
    assert m3.compare("HEAD", committed).empty
    Path("house.toml").write_text('rules = "royal"')
    (committed / "Targets" / "TargetLevel9.asset").write_text(targets((1, 12, SECOND_COLOR)))
    table = m3.compare("HEAD", committed, n_games=10)
    assert (table["file"].tolist(), table["changes"][1]) == (["1.toml", "Level_9.asset"], "goals.green 9 to 12")


def test_it_writes_markdown_and_a_page_in_which_names_stay_text(committed, capsys):
    (committed / "1.toml").write_text('name = "<b>a|b</b> @team `x`"\n' + level_text(8, "box"))
    for _ in range(2):  # the second run replaces the files of the first
        assert run(capsys, "compare", "HEAD", committed, "--games", 500, "-o", "a.md", "-o", "a.html").status == 0
    markdown, page = Path("a.md").read_text("utf-8"), Path("a.html").read_text("utf-8")
    assert "1 of 6 levels changed: 1 harder" in markdown
    assert [len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines() if line.startswith("|")] == [7] * 3
    assert "<b>" not in markdown + page
    assert "@" not in re.sub("`[^`]*`", "", markdown)
    assert page.count('<figure class="picture">') == 2
    (committed / "1.toml").write_text("moves = 0")
    assert run(capsys, "compare", "HEAD", committed, "--games", 10).status == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["mian", "levels"], "no file, folder, bundled level or git revision"), (["levels", "levels/1.toml"], "a folder")],
)
def test_what_cannot_be_compared_is_named(committed, capsys, arguments, cause):
    done = run(capsys, "compare", *arguments)
    assert (done.status, cause in done.err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell")
def test_the_manuals_hook_and_ci_job_stop_a_level_that_is_off_target(committed, monkeypatch):
    manual = (ROOT / "docs" / "pull-requests.md").read_text("utf-8")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    (hook := Path(".git/hooks/pre-commit")).write_text(re.search("(?s)```sh\n(#!/bin/sh.*?)```", manual)[1])
    hook.chmod(0o755)
    (committed / "4.toml").write_text(level_text(9))
    refused = git("commit", "-am", "Cut", check=False)
    assert (refused.returncode, "4.toml: too hard" in refused.stderr) == (1, True)
    git("commit", "-am", "Cut", "--no-verify")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.txt")
    steps = [subprocess.run(step, shell=True, capture_output=True) for step in re.findall("run: (match3np .*)", manual)]
    assert [step.returncode for step in steps] == [0, 1]
    assert "moves 16 to 9" in Path("summary.txt").read_text("utf-8")
