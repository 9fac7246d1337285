"""tile-match-gym side by side. It pins an old numba, so it gets a virtual environment of its own."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.races import simulating, stepping
from benchmarks.tables import figure, print_table
from benchmarks.timing import Runner, rate_of
from match3np._cli.machine import CLASSIC_9X9, SAGA_9X9

REQUIREMENT = "tile-match-gym==1.0.6"


@click.command()
@click.option("--python", default=sys.executable, help="The Python to install it for. Its numba needs 3.12 or older.")
def rival(python: str) -> None:
    """Random legal moves on 9x9 with 5 colors, here and in tile-match-gym 1.0.6, which is downloaded for the run."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        own_python = _install(python, folder)
        for name, mode, level in (("No specials", "plain", CLASSIC_9X9), ("With specials", "specials", SAGA_9X9)):
            script = Path(__file__).with_name("tile_match_gym_runner.py")
            theirs = float(subprocess.check_output([own_python, "-I", script, mode], text=True).split()[-1])
            runners = (stepping(level, 1, 3_100), stepping(level), simulating([level], "random", 50_000))
            ours = (f"{figure(rate)} ({figure(rate / theirs)}x)" for rate in map(_best_rate, runners))
            rows.append((name, figure(theirs), *ours))
    print_table(("Moves a second, one thread", "tile-match-gym", "1 environment", "4,096 of them", "simulate"), rows)
    print("\nThe two have similar specials, but not the same rules. All rates include dealing.")


def _install(python: str, folder: str) -> Path:
    own_python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
    for command in ([python, "-m", "venv", folder], [own_python, "-m", "pip", "install", "--quiet", REQUIREMENT]):
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise click.ClickException(f"could not install {REQUIREMENT}; try another --python\n{done.stderr}")
    return own_python


def _best_rate(runner: Runner) -> float:
    return max(rate_of(runner, time.perf_counter) for _ in range(4))
