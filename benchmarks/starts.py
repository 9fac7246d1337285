"""What a newcomer waits for compiles."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import click

from benchmarks.processes import WITH_BYTECODE, cost_of
from benchmarks.races import plain_play
from benchmarks.tables import figure, print_table
from benchmarks.timing import Runner, rate_of

STARTS = {
    "`simulate` with `human`": "print(m3.simulate(level, 'human', 100, rng=0))",
    "A replay": "m3.simulate(level, 'random', 1, rng=0).replay(0)",
    "A hint": "m3.Game(level, rng=0).hint()",
    "`lookahead`": "m3.simulate(level, 'lookahead', 1, rng=0)",
    "An environment": "env = m3.env.Match3Env(level); env.step(env.reset(seed=0)[1]['action_mask'].argmax())",
}
FIRST_TARGET, TOTAL_TARGET = 5, 9  # millions of the baseline's moves
WARM_TARGET = 2.5  # times as long as importing numba


@click.command()
@click.argument("level", default="20-citadel")
def starts(level: str) -> None:
    """Five processes in turn on one compile cache, which is empty at first; and then each of them again."""
    baseline, rows = plain_play(), []
    baseline(), cost_of("")  # the baseline's own compile, and the bytecode
    with tempfile.TemporaryDirectory() as cache:
        for name, work in STARTS.items():
            code, before = f"level = {level!r}\n{work}", _rates(baseline)
            first = cost_of(code, MATCH3NP_CACHE_DIR=cache).cpu_seconds
            millions = first * statistics.median(before + _rates(baseline)) / 1e6
            rows.append((name, first, millions, cost_of(code, MATCH3NP_CACHE_DIR=cache).cpu_seconds))
    total = ("All five", *map(sum, list(zip(*rows, strict=True))[1:]))
    heads = ("Start", "CPU seconds", "Millions of baseline moves", "CPU seconds the next time")
    print_table(heads, ([name, *map(figure, figures)] for name, *figures in (*rows, total)))
    verdict = "met" if rows[0][2] < FIRST_TARGET and total[2] < TOTAL_TARGET else "NOT met"
    print(f"\nTargets, {verdict}: under {FIRST_TARGET} million for the first, and under {TOTAL_TARGET} for all five.")
    commands = ["-m", "match3np", "simulate", "--games", "10"], ["-c", "import numba"]
    warm, bare = map(min, zip(*([_seconds_of(command) for command in commands] for _ in range(10)), strict=True))
    print(f"A warm `match3np simulate` of ten games takes {figure(warm)} seconds at best.", end=" ")
    print(f"That is {figure(warm / bare)}x the import of numba, and the target is {WARM_TARGET}x.")


def _seconds_of(arguments: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=os.environ | WITH_BYTECODE, check=True, capture_output=True)
    return time.perf_counter() - start


def _rates(baseline: Runner) -> list[float]:
    return [rate_of(baseline, time.process_time) for _ in range(3)]
