"""A quick run of each soak, and proof that its checks can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import match3np as m3
from match3np._batch.batch import Batch
from match3np._engine.audit import INVARIANTS, broken_invariant
from match3np._engine.state import COLORED, State, rules_in, state_in
from match3np._jit.decorators import kernel
from tests import soak

PAST_A_ROW = """
from match3np._jit.decorators import kernel
from match3np._engine.state import State, state_in
kernel(lambda memory, goal: state_in(memory, 0).done[goal])(State.allocate(), 19)
"""


def python_with_bounds_checks(*arguments):
    environment = {**os.environ, "MATCH3NP_BOUNDSCHECK": "1"}
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("folder", [None, "modern"])
def test_a_short_soak_against_the_oracle(folder):
    played, n_levels = soak.soak(soak.against_oracle, 200, folder=folder)
    assert played >= 200
    assert n_levels > 2


def test_a_short_soak_with_invariants_and_bounds_checks():
    done = python_with_bounds_checks("-m", "tests.soak", "--engine-moves", "500000")
    assert "no fault" in done.stdout, done.stderr


def test_bounds_checks_catch_an_index_past_a_row():
    assert "IndexError" in python_with_bounds_checks("-c", PAST_A_ROW).stderr


@kernel
def audit(states, rules):
    return broken_invariant(state_in(states, 0), rules_in(rules, 0))


@pytest.mark.parametrize(
    ("field", "place", "bits", "invariant"),
    [
        ("planes", (0, 2), 0b001, "no match"),  # green turns red
        ("planes", (COLORED, 3), 0b010, "no piece can fall"),
        ("chocolate", 1, 0b001, "two pieces"),
        ("locks", 0, 0b010, "every lock holds one"),
        ("planes", (1, 4), 0b010, "ingredients are conserved"),
        ("jelly", (0, 0), 0b001, "jelly is conserved"),
    ],
)
def test_the_audit_notices_damage(field, place, bits, invariant):
    batch = Batch(m3.Level(board="1 1 2 1 .\nS 3 4 1 .", rules={"preset": "saga", "refill": False, "slide": False}), 1)
    batch.reset([0], 0, 0)
    board = State.records(batch.states)[0]["board"]
    assert audit(batch.states, batch.rules) == -1
    board[field][place] ^= bits
    assert invariant in INVARIANTS[audit(batch.states, batch.rules)]
