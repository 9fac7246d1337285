"""A quick run of each soak, and proof that its checks can fail."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import match3np as m3
from match3np._engine.audit import INVARIANTS, broken_invariant
from match3np._engine.packed_level import level_in
from match3np._engine.state import COLOR_0, COLORED, State, state_in
from match3np._jit.decorators import kernel
from match3np._play.batch import Batch
from tests import soak

PAST_A_ROW = """
from match3np._jit.decorators import kernel
from match3np._engine.state import State, state_in
kernel(lambda memory, goal: state_in(memory, 0).done[goal])(State.allocate(), 1000)
"""


def python_with_bounds_checks(*arguments):
    environment = {**os.environ, "MATCH3NP_BOUNDSCHECK": "1"}
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("folder", [None, "modern"])
def test_a_short_soak_against_the_reference(folder):
    played, n_levels = soak.soak(partial(soak.against_reference, effort=20_000), 600, folder=folder)
    assert played.total() >= 600
    assert played["by results"] > played["wave by wave"] > 40
    assert n_levels > 2


def test_a_short_soak_with_invariants_and_bounds_checks():
    done = python_with_bounds_checks("-m", "tests.soak", "--engine-moves", "100000", "--games", "200")
    assert "no fault" in done.stdout, done.stderr


def test_bounds_checks_catch_an_index_past_a_row():
    assert "IndexError" in python_with_bounds_checks("-c", PAST_A_ROW).stderr


@kernel
def audit(states, level):
    return broken_invariant(state_in(states, 0), level_in(level, 0))


@pytest.mark.parametrize(
    ("plane", "col", "rows", "invariant"),
    [
        (COLOR_0, 2, 0b01, "no match"),  # green turns red
        (COLORED, 3, 0b10, "no piece can fall"),
        ("crate", 1, 0b01, "two pieces"),
        ("fuse", 4, 0b01, "every mark rides on one"),
        ("lock", 1, 0b01, "sum up the sheets"),
        ("jelly", 0, 0b01, "conserved"),
    ],
)
def test_the_audit_notices_damage(plane, col, rows, invariant):
    rules = {"preset": "saga", "refill": False, "slide": False}
    batch = Batch([m3.Level(board="1 1 2 1 . 5+fuse\nX1 3 4 1 2L 3+jelly", rules=rules)], 1)
    batch.reset(np.array([0]), 0, 0)
    board = State.records(batch.states)[0]["board"]
    assert audit(batch.states, batch.packed(0).memory) == -1
    if isinstance(plane, str):
        [sheet] = (sheet for sheet in batch.packed(0).plan.sheets if sheet.kind.name == plane)
        board["extra"][sheet.layers.start, col] ^= rows
    else:
        board["planes"][plane, col] ^= rows
    assert invariant in INVARIANTS[audit(batch.states, batch.packed(0).memory)]
