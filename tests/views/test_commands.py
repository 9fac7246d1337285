"""`show`, `replay` and `report`."""

import sys
from pathlib import Path

import pytest

import match3np as m3
from match3np._cli import main
from tests.views.samples import EVERYTHING, SMALL, placed


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    m3.write_level(EVERYTHING, "everything.toml")
    m3.write_level(SMALL, "small.toml")

    def run_command(line, status=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run_command


def test_show_lists_the_bundled_levels(run):
    assert [line.split()[0] for line in run("show").splitlines()] == m3.example_levels()


def test_show_tells_what_the_board_does_not(run):
    text = run("show everything.toml")
    assert text.startswith(str(EVERYTHING))
    for fact in ("14 moves", "jelly all", "@ swirl", "5 purple", "square", "(1, 0) to (4, 6)", "Exits    (6, 0)"):
        assert fact in text


def test_show_writes_a_picture(run):
    run("show everything.toml -o level.svg")
    assert placed(Path("level.svg").read_text("utf-8")) == placed(EVERYTHING._repr_svg_())


@pytest.mark.parametrize("command", ["show small.toml", "replay small.toml --seed 1"])
def test_a_terminal_gets_color_unless_it_asks_for_none(run, monkeypatch, command):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" not in run(command)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[" in run(command)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in run(command)


def test_replay_shows_the_game_of_a_run_from_the_level_or_the_saved_file(run):
    results = m3.simulate(SMALL, "greedy", 20, rng=4)
    results.save("run.parquet")
    text, game = run("replay small.toml --bot greedy --seed 4 --game 17"), results.replay(17)
    moves = [line.partition(": ")[2] for line in text.splitlines() if line.startswith("Move")]
    assert moves == [f"swap {turn.move[:2]} with {turn.move[2:]}" for turn in game.turns]
    assert f"score {game.score:,}" in text
    assert run("replay run.parquet --game 17") == text
    assert len(run("replay run.parquet --game 17 --waves").splitlines()) == len(text.splitlines()) + 6 * game.n_waves
    assert "has games 0 to 19" in run("replay run.parquet --game 20", status=2)
    assert "has its own bot and seed" in run("replay run.parquet --bot random", status=2)
    run("replay run.parquet --game 17 -o game.html")
    assert "game 17 of seed 4, by greedy" in Path("game.html").read_text("utf-8")


def test_report_names_its_file_and_prints_the_answer(run):
    rate = m3.simulate(SMALL, "random", n_games=100, rng=2).win_rate
    printed = run("report small.toml --bot random --games 100 --seed 2")
    assert f"the random bot wins {rate:.1%}" in printed
    assert printed.splitlines()[0] in Path("small-report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show nowhere.toml", "neither a file nor"),
        ("show small.toml -o small.toml", "must end in .svg"),
        ("replay pack", "is a folder of levels"),
        ("replay small.toml -o small.toml", "must end in .html"),
        ("report small.toml -o missing/report.html", "there is no folder"),
        ("report small.toml --bot gredy", "did you mean 'greedy'"),
    ],
)
def test_errors_are_one_message(run, command, message):
    (line,) = run(command, status=2).splitlines()
    assert message in line
    assert m3.read_level("small.toml") == SMALL


def test_replay_plays_a_policy_again(run):
    Path("agents.py").write_text("def first(observation, masks):\n    return masks.argmax(axis=1)\n")
    run("simulate small.toml --bot agents.py:first --games 9 --seed 4 -o run.parquet")
    assert run("replay small.toml --bot agents.py:first --seed 4 --game 5") == run("replay run.parquet --game 5")
