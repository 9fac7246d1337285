"""The bots on the bundled sets."""

import time

import click
import numpy as np

import match3np as m3
from benchmarks.races import bundled
from benchmarks.tables import figure, print_table
from match3np._io.lookup import SETS

BOTS = ("random", "human:0.1", "human", "human:0.9", "greedy", "planner", "lookahead", "expert")
_SLOW_BOTS, _SLOW_SHARE = ("lookahead", "expert"), 10


@click.command()
@click.option("--games", default=1_000, show_default=True, type=click.IntRange(min=10), help="For each level and bot.")
@click.option("--bot", "names", multiple=True, default=BOTS, help="Repeatable.")
def bots(games: int, names: tuple[str, ...]) -> None:
    """Each bot's mean win rate and speed. Lookahead and expert play a tenth of the games."""
    rows = [_row(bot, games // _SLOW_SHARE if bot in _SLOW_BOTS else games) for bot in names]
    print_table(("Bot", *SETS, "Moves a second, one thread"), rows)


def _row(bot: str, n_games: int) -> list[str]:
    means, n_moves, seconds = [], 0, 0.0
    for levels in map(bundled, SETS):
        for level in levels:
            m3.simulate(level, bot, 1, rng=0)  # compiles and practices
        start = time.perf_counter()
        played = [m3.simulate(level, bot, n_games, rng=0, workers=1, progress=False) for level in levels]
        seconds += time.perf_counter() - start
        means.append(np.mean([results.win_rate for results in played]))
        n_moves += sum(results.games["moves_used"].sum() for results in played)
    return [bot, *(f"{mean:.1%}" for mean in means), figure(n_moves / seconds)]
