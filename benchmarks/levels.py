"""The speed on a folder of levels."""

import warnings
from pathlib import Path

import click
import numpy as np

import match3np as m3
from benchmarks.races import plain_play, simulating
from benchmarks.tables import figure, print_table
from benchmarks.timing import Clock, Runner, clock_option, rate_of
from match3np._io.lookup import level_files

_BASELINE_GAMES = 200
_N_NAMED = 5


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--bot", "bots", multiple=True, default=("random", "human"), show_default=True, help="It repeats.")
@click.option("--games", default=10_000, show_default=True, type=click.IntRange(min=1), help="For each level and bot.")
@click.option("--sample", type=click.IntRange(min=1), help="Only so many files, evenly spaced.")
@click.option("--rounds", default=2, show_default=True, type=click.IntRange(min=1), help="Timings of each side.")
@click.option("--use", help="The game file or bundled game of the folder.")
@clock_option
def levels(
    folder: Path, bots: tuple[str, ...], games: int, sample: int | None, rounds: int, use: str | None, clock: Clock
) -> None:
    """The ratio to the baseline on each level of a folder: the median, the slowest tenth, and the slowest levels."""
    files = level_files(folder)
    files = [files[int(place)] for place in np.linspace(0, len(files) - 1, min(sample or len(files), len(files)))]
    baseline, ratios, n_left_out = plain_play(n_games=_BASELINE_GAMES), {bot: {} for bot in bots}, 0
    baseline()
    with warnings.catch_warnings(action="ignore", category=m3.Match3Warning):
        for file in files:
            try:
                found = [_ratio(m3.read_level(file, use=use), bot, games, baseline, rounds, clock) for bot in bots]
            except m3.LevelError:
                n_left_out += 1
                continue
            for bot, ratio in zip(bots, found, strict=True):
                ratios[bot][file.name] = ratio
    if n_left_out == len(files):
        raise click.ClickException(f"no level in {folder} can be played")
    print(f"{len(files) - n_left_out:,} levels, {games:,} games each. {n_left_out:,} more cannot be read or dealt.\n")
    print_table(("Bot", "Median", "The slowest tenth is below", "Slowest"), (_row(*each) for each in ratios.items()))
    for bot, by_file in ratios.items():
        slowest = sorted(by_file, key=by_file.get)[:_N_NAMED]
        print(f"\nSlowest with {bot}:", ", ".join(f"{name} ({figure(by_file[name])}x)" for name in slowest))


def _ratio(level: m3.Level, bot: str, n_games: int, baseline: Runner, rounds: int, clock: Clock) -> float:
    """Of each side's best round. They alternate, and so meet the same noise."""
    simulating([level], bot, 1)()  # compiles
    ours = simulating([level], bot, n_games)
    rate, baseline_rate = np.max([(rate_of(ours, clock), rate_of(baseline, clock)) for _ in range(rounds)], axis=0)
    return rate / baseline_rate


def _row(bot: str, ratios: dict[str, float]) -> list[str]:
    return [bot, *(f"{figure(ratio)}x" for ratio in np.quantile(list(ratios.values()), (0.5, 0.1, 0)))]
