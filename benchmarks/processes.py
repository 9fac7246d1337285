"""Measurements that need a fresh process: starting up, memory, and growth."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.tables import figure, print_table
from match3np._cli.bench_levels import BLOCKED_9X9, CLASSIC_9X9, SAGA_9X9
from match3np._level.level import Level

_ROOT = Path(__file__).parents[1]

_RUN = """
import json, resource, sys, time
import match3np as m3

def peak():
    try:  # on Linux, ru_maxrss starts from the peak of the parent process
        return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

keys, n_games, keep_games = json.loads(sys.argv[1])
level = m3.Level(**keys)
m3.simulate(level, n_games=1, rng=0, workers=1).games
start = time.perf_counter()
results = m3.simulate(level, n_games=n_games, rng=0, workers=1, keep_games=keep_games)
if keep_games:
    results.games
seconds, moves = time.perf_counter() - start, results.moves_used.mean
per_move = {"waves": results.cascade_depth.mean, "shuffles": results.shuffles.mean / moves}
print(json.dumps({"seconds": seconds, "peak": peak(), "moves": moves * n_games, **per_move}))
"""


def _python(*arguments: str, **environment: str) -> str:
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=_ROOT, env=os.environ | environment, text=True)


def _simulate(level: Level, n_games: int, keep_games: bool = True) -> dict[str, float]:
    return json.loads(_python("-c", _RUN, json.dumps([level.to_dict(), n_games, keep_games])))


def _seconds(arguments: list[str], cache: str) -> float:
    start = time.perf_counter()
    _python(*arguments, MATCH3NP_CACHE_DIR=cache, PYTHONDONTWRITEBYTECODE="")  # an install has its bytecode
    return time.perf_counter() - start


@click.command()
def startup() -> None:
    """Whole processes, with an empty compile cache and then with a full one."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        cases = {"import match3np": ["-c", "import match3np"]}
        cases["resolve"] = ["-c", "import match3np as m3; m3.resolve([[1, 1, 1]], n_colors=5)"]
        cases["A move in a Game"] = ["-c", "import match3np as m3; g = m3.Game(m3.Level()); g.play(g.legal_moves()[0])"]
        for level, bot in ((CLASSIC_9X9, "random"), (BLOCKED_9X9, "random"), (SAGA_9X9, "greedy"), (SAGA_9X9, "human")):
            path = Path(folder, f"{len(cases)}.json")
            path.write_text(json.dumps(level.to_dict()))
            command = ["-m", "match3np", "simulate", str(path), "--bot", bot, "--games", "100"]
            cases[f"match3np simulate: {level.name}, {bot}"] = command
        for number, (name, arguments) in enumerate(cases.items()):
            first, *later = (_seconds(arguments, f"{folder}/cache{number}") for _ in range(4))
            rows.append((name, figure(first), figure(min(later))))
    print_table(("Start", "First, seconds", "Later, seconds"), rows)
    print("\nTargets: a first start under 30 seconds with classic rules and 45 with all, and later ones under 2.")


@click.command()
def memory() -> None:
    """Peak memory for each further game, from runs of one and four million games."""
    level, rows = CLASSIC_9X9.replace(moves=3), []
    for name, keep_games in (("With the table of games", True), ("keep_games=False", False)):
        few, many = (_simulate(level, n, keep_games)["peak"] for n in (1_000_000, 4_000_000))
        rows.append((name, figure(few / 1e6), figure(many / 1e6), f"{(many - few) / 3e6:.1f}"))
    print_table(("simulate", "MB at 1 million", "MB at 4 million", "Bytes a game"), rows)
    print("\nTarget: under 100 bytes a game.")


@click.command()
def growth() -> None:
    """Time and peak memory with ten times the games, the moves and the cells."""
    small = CLASSIC_9X9.replace(rows=5, cols=5)
    cases = {
        "100,000 games of 30 moves on 5x5": (small, 100_000),
        "Ten times the games": (small, 1_000_000),
        "Ten times the moves": (small.replace(moves=300), 100_000),
        "Ten times the cells: 16x16": (small.replace(rows=16, cols=16), 100_000),
    }
    runs, rows = [_simulate(*case) for case in cases.values()], []
    for name, run in zip(cases, runs, strict=True):
        times = (run["seconds"], run["seconds"] / runs[0]["seconds"])
        rows.append((name, *map(figure, (*times, run["peak"] / 1e6, run["moves"], run["waves"], run["shuffles"]))))
    heads = ("Seconds", "Against the first", "Peak MB", "Moves", "Waves a move", "Shuffles a move")
    print_table(("simulate, 5 colors, one thread", *heads), rows)
