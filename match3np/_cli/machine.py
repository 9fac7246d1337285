"""The commands about this machine: `bench`, whose levels the benchmarks play too, and `compile`."""

import contextlib
import platform
import tempfile
import time
from pathlib import Path
from typing import Any

import click
import numba
import numpy as np

from match3np._arrays.dealing import random_boards, shuffle
from match3np._arrays.falling import apply_gravity, refill
from match3np._arrays.resolve import resolve
from match3np._bots.bot import as_bot, policy
from match3np._cli.options import flag_for, json_option
from match3np._cli.running import print_json
from match3np._core.arguments import real_number, worker_count
from match3np._core.text import printable
from match3np._jit.cache import cache_folder, require_writable_cache
from match3np._level.level import Level
from match3np._play.batch import Batch
from match3np._play.fixed_seed import level_of_seed
from match3np._play.game import Game
from match3np._studies.simulate import simulate
from match3np._studies.verification.verify import verify

# Tracked on every wave but never met, so that each game pays for its goals and lasts all its moves.
_GOALS = {"red": 10_000, "score": 10**9}

CLASSIC_6X6 = Level(name="Classic 6x6", rows=6, cols=6, colors=5, moves=30, goals=_GOALS)
CLASSIC_9X9 = CLASSIC_6X6.replace(name="Classic 9x9", rows=9, cols=9)
SAGA_9X9 = CLASSIC_9X9.replace(name="Open 9x9 saga", rules="saga")
BLOCKED_9X9 = SAGA_9X9.replace(
    name="9x9 saga with blockers",
    board="""
        #  ?  ?  ?  ?  ?  ?  ?  #
        ?  ?  ?  ?  ?  ?  ?  ?  ?
        ?  ?  ?L ?  ?  ?  ?L ?  ?
        ?  ?  ?  ?  ?  ?  ?  ?  ?
        ?  X2 ?  ?  #  ?  ?  X2 ?
        ?  ?  ?  ?  ?  ?  ?  ?  ?
        ?  ?  ?L ?  X3 ?  ?L ?  ?
        ?  ?  ?  X1 X1 X1 ?  ?  ?
        #  ?  ?  ?  ?  ?  ?  ?  #
    """,
    jelly="""
        . . . . . . . . .
        . . . . . . . . .
        . . 1 1 1 1 1 . .
        . . 1 2 2 2 1 . .
        . . 1 2 . 2 1 . .
        . . 1 2 2 2 1 . .
        . . 1 1 1 1 1 . .
        . . . . . . . . .
        . . . . . . . . .
    """,
    goals={**_GOALS, "jelly": "all", "crates": "all"},
)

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
@flag_for("workers")
@click.option("--seconds", default=0.25, show_default=True, metavar="S", help="About how long to time each row.")
@json_option
def bench_command(workers: int | None, seconds: float, as_json: bool) -> None:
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


@click.command("compile", short_help="Compile everything now, as for a CI image.")
def compile_command() -> None:
    """Compile all that is otherwise compiled on first use, and keep it in the cache.

    The code is for this kind of processor. MATCH3NP_CACHE_DIR chooses the folder.
    """
    require_writable_cache()
    start = time.perf_counter()
    compile_everything()
    click.echo(f"All compiled code is in {printable(str(cache_folder()))} ({time.perf_counter() - start:.0f} seconds).")


def _ask_each_bot(observation: Any, masks: Any) -> Any:
    return [as_bot(name).choose(observation) for name in ("lookahead", "planner", "greedy")][-1]


def compile_everything() -> None:
    """A little of each kind of work, which gives each kernel the very types that it is used with."""
    with_hole, with_box = CLASSIC_9X9.with_cells({(0, 0): "#"}), SAGA_9X9.with_cells({(0, 0): "box"})
    for level in (CLASSIC_9X9, with_hole, SAGA_9X9, BLOCKED_9X9, with_box):
        for bot in ("random", "greedy", "planner", "lookahead", "expert", policy(_ask_each_bot)):
            simulate(level.replace(moves=1), bot, 1, rng=0, workers=1, progress=False).replay(0)
    simulate(SAGA_9X9.replace(moves=1), policy(_ask_each_bot), 1, rng=0, bot_rng=1, progress=False)
    level_of_seed(SAGA_9X9, 0)
    Game(SAGA_9X9, rng=0).hint()
    game = Game(SAGA_9X9, position=Game(SAGA_9X9, rng=0).position, rng=0)
    game.play(game.legal_moves()[0])
    with tempfile.TemporaryDirectory() as folder:
        game.write_log(log := Path(folder, "game.jsonl"))
        verify(log)
    Batch([SAGA_9X9], 1).step([0])
    boards = shuffle(random_boards(1, rng=0), rng=0)
    refill(apply_gravity(np.zeros_like(boards)), 5, rng=0)
    for chain in (False, True):
        resolve(boards, 5, chain=chain, rng=0)
