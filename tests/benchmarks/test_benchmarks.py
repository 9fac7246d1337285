"""That the benchmarks compare like with like. Nothing here depends on speed."""

import json

import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

import match3np as m3
from benchmarks import growth, levels, plain_scans, races, starts
from benchmarks.processes import cost_of
from match3np._cli import machine
from tests.arrays.boards import messy_boards
from tests.robustness.processes import output_of, start


@pytest.mark.parametrize("name", ["find_matches", "legal_move_mask"])
def test_the_plain_scans_do_the_same_work(name):
    boards = messy_boards(500, (7, 9), 4, seed=0)
    assert_array_equal(getattr(plain_scans, name)(boards), getattr(m3, name)(boards))


@pytest.mark.parametrize("name", ["CLASSIC_6X6", "CLASSIC_9X9", "SAGA_9X9", "BLOCKED_9X9"])
def test_goals_are_tracked_but_never_met(name):
    results = m3.simulate(getattr(machine, name), "greedy", 200, rng=0)
    assert results.win_rate == 0
    assert results.level.goals and results.moves_used.mean > 29


def test_only_moves_that_are_played_count():
    early_wins = m3.Level(goals={"score": 1})
    assert races.simulating([early_wins], "random", 50)() == 50
    assert races.stepping(early_wins, num_envs=10, n_steps=6)() == 30  # every other step is a reset


def test_the_bench_command():
    printed = CliRunner().invoke(
        machine.bench_command, ["--seconds", "0", "--workers", "2", "--json"], catch_exceptions=False
    )
    rows = json.loads(printed.stdout)["rows"]
    assert [row["workers"] for row in rows] == [1, 2] * 6
    assert all(row["moves_per_second"] / row["games_per_second"] == pytest.approx(30, rel=0.1) for row in rows)

    lines = CliRunner().invoke(machine.bench_command, ["--seconds", "0", "--workers", "1"]).stdout.splitlines()
    assert lines[2].split()[:3] == ["Level", "Bot", "Threads"]
    assert [line[:24].strip() for line in lines[3:]] == [row["level"] for row in rows[::2]]


def test_the_table_of_ratios():
    arguments = "-m", "benchmarks", "ratios", "find_matches", "--rounds", 1, "--cpu-time"
    # pytest-benchmark times nothing if it believes itself to be in a parallel run.
    table = output_of(start(*arguments, env={"PYTEST_XDIST_WORKER": None})).splitlines()
    work, *_, ratio, median = cells(table[-3])
    assert (work.split(",")[0], ratio) == ("find_matches", median)


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def test_a_folder_gives_its_median_and_slowest_tenth(tmp_path, monkeypatch):
    for moves in range(1, 12):
        (tmp_path / f"{moves}.toml").write_text(f"moves = {moves}")
    (tmp_path / "broken.toml").write_text("moves = -1")
    # If each run takes a second, a level's ratio is its moves over the baseline's.
    monkeypatch.setattr(levels, "plain_play", lambda n_games: lambda: 5)
    monkeypatch.setattr(levels, "rate_of", lambda runner, clock: runner())
    arguments = [str(tmp_path), "--bot", "random", "--games", "10", "--rounds", "1"]
    lines = CliRunner().invoke(levels.levels, arguments, catch_exceptions=False).stdout.splitlines()
    assert lines[0] == "11 levels, 10 games each. 1 more cannot be read or dealt."
    assert cells(lines[4]) == ["random", "12x", "4x", "2x"]
    assert lines[-1].startswith("Slowest with random: 1.toml (2x), 2.toml (4x)")


def test_a_process_runs_each_start_and_study_and_tells_its_own_cost(tmp_path):
    folder = growth.write_levels(tmp_path / "levels", 2)
    names = f"level, folder, output = 'classic', {str(folder)!r}, {str(tmp_path / 'out')!r}"
    work = [names, "shared = {'n_games': 20, 'workers': 1}", *starts.STARTS.values(), *growth.STUDIES.values()]
    cost = cost_of("\n".join([*work, "found = len(b'x' * 600_000_000)"]))
    assert cost.found == 600_000_000 and cost.peak_megabytes > 600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["levels", "out", "out.html"]
