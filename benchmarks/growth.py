"""How time and memory grow with the games, the moves, the cells and the levels."""

import itertools
import json
import tempfile
from pathlib import Path

import click

from benchmarks.processes import Cost, cost_of
from benchmarks.races import bundled
from benchmarks.tables import figure, print_table
from match3np._cli.machine import CLASSIC_9X9
from match3np._level.level import Level

_SIMULATE = """
level = m3.Level(**{keys!r})
m3.simulate(level, "random", 1, rng=0, workers=1).games
start = time.perf_counter()
results = m3.simulate(level, "random", {n_games}, rng=0, workers=1, keep_games={keep_games})
if results.has_games:
    results.games
seconds, moves = time.perf_counter() - start, results.moves_used.mean
found = [seconds, moves * results.n_games, results.cascade_depth.mean, results.shuffles.mean / moves]
"""
STUDIES = {
    "sweep": "m3.sweep(folder, **shared)",
    "retune": "m3.retune(folder, [0.7, 0.5, 0.3], **shared).write(output)",
    "report": "m3.write_report(folder, output + '.html', **shared)",
}


def _simulate(level: Level, n_games: int, keep_games: bool = True) -> Cost:
    return cost_of(_SIMULATE.format(keys=level.to_dict(), n_games=n_games, keep_games=keep_games))


@click.command()
def memory() -> None:
    """Peak memory for each further game, from runs of one and four million games."""
    level, rows = CLASSIC_9X9.replace(moves=3), []
    for name, keep_games in (("With the table of games", True), ("keep_games=False", False)):
        few, many = (_simulate(level, n, keep_games).peak_megabytes for n in (1_000_000, 4_000_000))
        rows.append((name, figure(few), figure(many), f"{(many - few) / 3:.1f}"))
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
    costs, rows = [_simulate(*case) for case in cases.values()], []
    for name, cost in zip(cases, costs, strict=True):
        seconds, *counts = cost.found
        rows.append((name, *map(figure, (seconds, seconds / costs[0].found[0], cost.peak_megabytes, *counts))))
    heads = ("Seconds", "Against the first", "Peak MB", "Moves", "Waves a move", "Shuffles a move")
    print_table(("simulate, 5 colors, one thread", *heads), rows)


@click.command("many-levels")
@click.argument("names", nargs=-1, type=click.Choice(list(STUDIES)))
@click.option("--levels", "counts", nargs=2, default=(1_000, 10_000), show_default=True, type=click.IntRange(min=1))
@click.option("--games", default=100, show_default=True, type=click.IntRange(min=1), help="The studies' n_games.")
def many_levels(names: tuple[str, ...], counts: tuple[int, int], games: int) -> None:
    """CPU time and peak memory of whole processes that study a folder of each size. Name studies to run those."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folders = [
            write_levels(Path(scratch, name), n) for name, n in zip("ABC", (len(_models()), *counts), strict=True)
        ]
        for name in names or STUDIES:
            _, few, many = (_study(name, folder, games) for folder in folders)  # the first compiles
            seconds = few.cpu_seconds, many.cpu_seconds, many.cpu_seconds / few.cpu_seconds
            rows.append((f"`{name}`", *map(figure, (*seconds, few.peak_megabytes, many.peak_megabytes))))
    seconds, peaks = ([f"{unit} at {n:,}" for n in counts] for unit in ("CPU seconds", "Peak MB"))
    print_table((f"Levels, {games:,} games each", *seconds, "Ratio", *peaks), rows)


def _models() -> list[Level]:
    return [*bundled("pack"), *bundled("modern")]


def write_levels(folder: Path, n_levels: int) -> Path:
    """The bundled levels over and over, with names and move limits of their own."""
    folder.mkdir()
    for number, keys in zip(range(n_levels), itertools.cycle(map(Level.to_dict, _models()))):
        own = {"name": f"Level {number + 1}", "moves": keys["moves"] + number % 7}
        (folder / f"{number + 1}.json").write_text(json.dumps(keys | own), encoding="utf-8")
    return folder


def _study(name: str, folder: Path, n_games: int) -> Cost:
    shared = {"bot": "human", "n_games": n_games, "rng": 0, "workers": 1}
    return cost_of(f"folder, output, shared = {str(folder)!r}, {f'{folder}-{name}'!r}, {shared!r}\n{STUDIES[name]}")
