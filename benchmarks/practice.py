"""The expert's strength against its practice, beside the planner's, and what the practice costs."""

import random
import time
import warnings
from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure

import match3np as m3
from benchmarks.races import plain_play
from benchmarks.tables import print_table
from benchmarks.timing import Runner, rate_of
from match3np._bots.bot import bot_weights
from match3np._bots.practice import practice_anew
from match3np._bots.scratch import Stop
from match3np._io.level_files import read_origin
from match3np._io.lookup import find_origin, level_origins


def sample_of(folder: str, use: str | None, n_levels: int) -> list[m3.Level]:
    origins, levels = level_origins(find_origin(folder, use)), []
    for origin in random.Random(0).sample(origins, len(origins)):
        try:
            m3.simulate(level := read_origin(origin), "random", 20, rng=0)
        except m3.LevelError:
            continue
        if len(levels := [*levels, level]) == n_levels:
            break
    return levels


@click.command()
@click.argument("folder")
@click.option("--use", help="The game file, for levels that need one.")
@click.option("--levels", default=100, show_default=True, type=click.IntRange(min=1), help="So many are drawn.")
@click.option("--games", default=100, show_default=True, type=click.IntRange(min=1), help="For each level and bot.")
@click.option("--practice", "practices", multiple=True, default=(2000,), show_default=True, help="Repeatable.")
@click.option("--timed", default=20, show_default=True, type=click.IntRange(min=1), help="Levels to time it on.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A file for the plot.")
def practice(
    folder: str, use: str | None, levels: int, games: int, practices: tuple[int, ...], timed: int, output: Path | None
) -> None:
    """Mean win rates on a sample of FOLDER, which may be a bundled set."""
    experts = [m3.bots.expert(n_games) for n_games in practices]
    with warnings.catch_warnings(action="ignore"):
        sample = sample_of(folder, use, levels)
        named = {str(number): level for number, level in enumerate(sample)}
        rates = (
            m3.sweep(named, bot=["human", "planner", *experts], n_games=games, rng=0)
            .groupby("bot", sort=False)
            .win_rate
        )
    means, planner = rates.mean(), rates.mean()["planner(skill=1)"]
    rows = [(bot, f"{mean:.1%}", f"{rates.median()[bot]:.0%}", f"{mean / planner:.2f}") for bot, mean in means.items()]
    print_table(("Bot", "Mean win rate", "Median", "Over the planner's mean"), rows)
    (baseline := plain_play(n_games=1000))()  # which compiles it
    costs = [_cost(level, baseline) for level in sample[:timed]]
    print(
        f"\nThe default practice takes {np.mean(costs):,.0f} baseline moves on average, and {max(costs):,.0f} at most."
    )
    if output:
        _plot(practices, means.to_numpy()).savefig(output, metadata={"Date": None, "Creator": None})


def _cost(level: m3.Level, baseline: Runner) -> float:
    bot, start = m3.bots.expert(), time.perf_counter()
    practice_anew(level, bot_weights(bot), bot.settings["practice"], Stop())
    return (time.perf_counter() - start) * rate_of(baseline, time.perf_counter)


def _plot(practices: tuple[int, ...], means: np.ndarray) -> Figure:
    ax = (figure := Figure(figsize=(6, 3.2), layout="constrained")).subplots()
    ax.plot(range(len(practices)), 100 * means[2:], marker="o", label="expert")
    for name, mean, style in zip(("planner", "human"), means[1::-1], ("--", ":"), strict=True):
        ax.axhline(100 * mean, color="gray", linestyle=style, label=name)
    ax.set_xticks(range(len(practices)), [f"{n_games:,}" for n_games in practices])
    ax.set(xlabel="Games of practice", ylabel="Mean win rate (%)", ylim=(0, None))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, loc="lower right", ncols=3)
    return figure
