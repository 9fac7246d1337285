"""`match3np bench`: how fast this machine plays."""

import contextlib
import platform
import time
from pathlib import Path
from typing import Any

import click
import numba

from match3np._cli.bench_levels import BLOCKED_9X9, CLASSIC_6X6, CLASSIC_9X9, SAGA_9X9
from match3np._cli.options import json_option, workers_option
from match3np._cli.output import print_json
from match3np._core.arguments import real_number, worker_count
from match3np._level.level import Level
from match3np._studies.simulate import simulate

_CASES = (
    (CLASSIC_6X6, "random"),
    (CLASSIC_9X9, "random"),
    (SAGA_9X9, "random"),
    (BLOCKED_9X9, "random"),
    (SAGA_9X9, "greedy"),
    (SAGA_9X9, "human"),
)
_LINE = "{:<24}{:<8}{:>8}{:>16}{:>16}"


@click.command("bench")
@workers_option
@click.option("--seconds", default=0.25, show_default=True, metavar="S", help="About how long to time each row.")
@json_option
def command(workers: int | None, seconds: float, as_json: bool) -> None:
    """Measure how many moves and games a second this machine plays."""
    seconds = real_number("--seconds", seconds, 0, 60)
    workers = worker_count(workers)
    machine = describe_machine()
    if not as_json:
        click.echo(", ".join(machine.values()) + "\n")
        click.echo(_LINE.format("Level", "Bot", "Threads", "Moves a second", "Games a second"))
    rows = []
    for level, bot in _CASES:
        for threads in sorted({1, workers}):
            rows.append(row := throughput(level, bot, threads, seconds))
            if not as_json:
                rates = (f"{row[name]:,.0f}" for name in ("moves_per_second", "games_per_second"))
                click.echo(_LINE.format(level.name, bot, threads, *rates))
    if as_json:
        print_json({"machine": machine, "rows": rows})


def throughput(level: Level, bot: str, workers: int, seconds: float) -> dict[str, Any]:
    """Time whole calls of `simulate`, with more games each time, until one is long enough."""
    simulate(level, bot, 1, rng=0, workers=workers)  # compiles or loads the kernels
    n_games = 16 * workers
    while True:
        start = time.perf_counter()
        results = simulate(level, bot, n_games, rng=0, workers=workers, progress=False)
        took = time.perf_counter() - start
        if took >= seconds * 0.7:
            break
        n_games = int(n_games * min(10, seconds / took))
    rates = {"moves_per_second": n_games * results.moves_used.mean / took, "games_per_second": n_games / took}
    return {"level": level.name, "bot": bot, "workers": workers, "n_games": n_games, **rates}


def describe_machine() -> dict[str, str]:
    return {
        "processor": _processor(),
        "system": platform.system(),
        "python": f"Python {platform.python_version()}",
        "numba": f"numba {numba.__version__}",
    }


def _processor() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
