"""`python -m benchmarks` prints the table of ratios; its subcommands measure the rest."""

import sys

import click

from benchmarks.bots import bots
from benchmarks.growth import growth, many_levels, memory
from benchmarks.levels import levels
from benchmarks.practice import practice
from benchmarks.ratios import ratios
from benchmarks.regression import regression
from benchmarks.rival import rival
from benchmarks.starts import starts
from benchmarks.validation import validation
from benchmarks.verification import verification
from match3np._cli.machine import describe_machine

COMMANDS = [
    ratios,
    levels,
    starts,
    bots,
    practice,
    growth,
    memory,
    many_levels,
    rival,
    validation,
    regression,
    verification,
]


@click.group(commands=COMMANDS)
def main() -> None:
    """Measure match3np on this machine. Without a command, this runs `ratios`."""
    print(", ".join(describe_machine().values()), end="\n\n")


if __name__ == "__main__":
    main(sys.argv[1:] or ["ratios"], prog_name="python -m benchmarks")
