"""The bots on the bundled pack."""

import time

import click
import numpy as np

import match3np as m3
from benchmarks.races import bundled
from benchmarks.tables import figure, print_table

BOTS = ("random", "greedy", "human:0.2", "human:0.5", "human:0.9", "planner", "lookahead")
# A move of lookahead plays hundreds of imagined ones.
LOOKAHEAD_SHARE = 10


@click.command()
@click.option("--games", default=2_000, show_default=True, type=click.IntRange(min=10), help="For each level and bot.")
def bots(games: int) -> None:
    """Each bot's win rate and speed on the pack. Lookahead plays a tenth of the games."""
    levels = bundled("pack")
    columns = [_column(levels, bot, games // LOOKAHEAD_SHARE if bot == "lookahead" else games) for bot in BOTS]
    names = [*(level.name for level in levels), "Mean win rate", "Games a level", "Moves a second, one thread"]
    print_table(("Level", *BOTS), zip(names, *columns, strict=True))

    start = time.perf_counter()
    n_games = sum(m3.simulate(level, "greedy", precision=0.01, rng=0, workers=2).n_games for level in levels)
    took = figure(time.perf_counter() - start)
    print(f"\nThe whole pack to one point of precision, greedy, two threads: {n_games:,} games in {took} seconds.")


def _column(levels: list[m3.Level], bot: str, n_games: int) -> list[str]:
    for level in levels:
        m3.simulate(level, bot, 1, rng=0)  # compiles
    start = time.perf_counter()
    played = [m3.simulate(level, bot, n_games, rng=0, workers=1, progress=False) for level in levels]
    took = time.perf_counter() - start
    rates = [results.win_rate for results in played]
    n_moves = sum(results.games["moves_used"].sum() for results in played)
    return [*(f"{rate:.1%}" for rate in (*rates, np.mean(rates))), f"{n_games:,}", figure(n_moves / took)]
