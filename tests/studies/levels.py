"""Small levels and a policy that the tests of studies share."""

import os
import subprocess
import sys
from pathlib import Path

import match3np as m3

ROOT = Path(__file__).parents[2]

SMALL = m3.Level(name="Small", moves=10, goals={"red": 12, "blue": 9})

# Each row has one legal move, so with one move the random bot meets a goal of red in exactly one game of three.
THIRD = m3.Level(
    name="Third", moves=1, colors=6, rules={"refill": False}, board="1 1 4 1\n2 2 5 2\n3 3 6 3", goals={"red": 3}
)

# One row with three moves of 30 points, of which one wins. Only their order varies.
ROW = THIRD.replace(board="1 1 4 1 2 2 5 2 3 3 6 3")

YARD = m3.Level(
    name="Yard",
    moves=10,
    rules="royal",
    board="? ? ? ? ? ? / ? ? ? ? ? ? / ? ? ?+grass ? ? ? / ? ? ? ? ? ? / ? ? ? ? ? ? / urn ? mailbox ? ? urn",
    obstacles={"urn": {"layers": 2, "falls": True}},
    goals={"urn": "all", "mailbox": {"hits": 3}},
)


def first_legal(observation, masks):
    return masks.argmax(axis=1)


def start_python(*arguments, **options):
    """Python in a process of its own, with this checkout on its path."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)], env=os.environ | {"PYTHONPATH": str(ROOT)}, **options
    )
