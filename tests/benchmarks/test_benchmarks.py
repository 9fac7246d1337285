"""That the benchmarks compare like with like. Nothing here depends on speed."""

import json

import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

import match3np as m3
from benchmarks import plain_scans, races
from match3np._cli import bench, bench_levels
from tests.grid.boards import messy_boards
from tests.robustness.processes import output_of, start


@pytest.mark.parametrize("name", ["find_matches", "legal_move_mask"])
def test_the_plain_scans_do_the_same_work(name):
    boards = messy_boards(500, (7, 9), 4, seed=0)
    assert_array_equal(getattr(plain_scans, name)(boards), getattr(m3, name)(boards))


@pytest.mark.parametrize("name", ["CLASSIC_6X6", "CLASSIC_9X9", "SAGA_9X9", "BLOCKED_9X9"])
def test_goals_are_tracked_but_never_met(name):
    results = m3.simulate(getattr(bench_levels, name), "greedy", 200, rng=0)
    assert results.win_rate == 0
    assert results.level.goals and results.moves_used.mean > 29


def test_only_moves_that_are_played_count():
    early_wins = m3.Level(goals={"score": 1})
    assert races.simulating([early_wins], "random", 50)() == 50
    assert races.stepping(early_wins, num_envs=10, n_steps=6)() == 30  # every other step is a reset


def test_the_bench_command():
    printed = CliRunner().invoke(bench.command, ["--seconds", "0", "--workers", "2", "--json"], catch_exceptions=False)
    rows = json.loads(printed.stdout)["rows"]
    assert [row["workers"] for row in rows] == [1, 2] * 6
    assert all(row["moves_per_second"] / row["games_per_second"] == pytest.approx(30, rel=0.1) for row in rows)

    lines = CliRunner().invoke(bench.command, ["--seconds", "0", "--workers", "1"]).stdout.splitlines()
    assert lines[2].split()[:3] == ["Level", "Bot", "Threads"]
    assert [line[:24].strip() for line in lines[3:]] == [row["level"] for row in rows[::2]]


def test_the_table_of_ratios():
    arguments = "-m", "benchmarks", "ratios", "find_matches", "--rounds", 1, "--cpu-time"
    # pytest-benchmark times nothing if it believes itself to be in a parallel run.
    table = output_of(start(*arguments, env={"PYTEST_XDIST_WORKER": None})).splitlines()
    work, *_, ratio, median, target, _ = (cell.strip() for cell in table[-1].strip("|").split("|"))
    assert (work.split(",")[0], ratio, target) == ("find_matches", median, "0.5x")
