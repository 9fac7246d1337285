"""The clock, and rates by it."""

import time
from collections.abc import Callable

import click

Clock = Callable[[], float]
Runner = Callable[[], int]  # does the work, and tells how many moves or boards that was

clock_option = click.option(
    "--cpu-time",
    "clock",
    is_flag=True,
    callback=lambda context, option, is_chosen: time.process_time if is_chosen else time.perf_counter,
    help="Go by CPU time, which is steadier on a busy machine.",
)


def rate_of(runner: Runner, clock: Clock) -> float:
    start = clock()
    amount = runner()
    return amount / max(clock() - start, 1e-9)
