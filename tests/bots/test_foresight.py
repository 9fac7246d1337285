"""What the bots foresee of a move is what the engine then does, and foreseeing leaves the game as it was."""

import warnings
from contextlib import suppress

import numpy as np
import pytest

import match3np as m3
from match3np._bots.first_wave import evaluate_by_the_engine, evaluate_move_by_call, extract_features_by_call
from match3np._bots.foresight import foresee_by_the_engine, new_cell_features
from match3np._bots.scratch import Scratch, scratch_in
from match3np._bots.weights import pack_weights, weights_in
from match3np._engine.moves import count_moves, nth_code, swap_for_code
from match3np._engine.obstacles.damage import hit_cells
from match3np._engine.packed_level import level_in
from match3np._engine.random import RULES
from match3np._engine.state import State, state_in
from match3np._engine.turn import advance_turn_by_call, begin_move_by_call, branch_off
from match3np._jit.bitboards.operations import any_set
from match3np._jit.decorators import kernel
from tests.bots.positions import random_positions
from tests.modern_generator import modern_level

WEIGHTS = pack_weights(pairs=1)


@kernel
def moves_and_misses(states, packed, scratch, weights):
    level, real, cell_features, key = (
        level_in(packed, 0),
        scratch_in(scratch, 0).rollout,
        new_cell_features(),
        np.uint64(5),
    )
    worths, n_moves, n_misses = weights_in(weights, 0), 0, 0
    for slot in range(len(states)):
        state = state_in(states, slot)
        extract_features_by_call(cell_features, state, level, worths, key)
        for n in range(count_moves(state.legal, level)):
            code = nth_code(state.legal, level, n)
            branch_off(real, state, level, key)
            real.streams[RULES] = key  # the draws that the bot makes up
            begin_move_by_call(real, level, code)
            real.wave.occasions = 0  # what is due anyway is no part of the move
            advance_turn_by_call(real, level)
            seen = foresee_by_the_engine(state, level, cell_features, swap_for_code(code))
            n_misses += any_set((seen.hit ^ hit_cells(real, level)) | (seen.painted ^ real.wave.painted))
            at_a_glance = evaluate_move_by_call(state, level, worths, cell_features, code)
            n_misses += at_a_glance != evaluate_by_the_engine(state, level, worths, cell_features, code)
            n_moves += 1
    return n_moves, n_misses


def lasting_parts(batch):
    records = State.records(batch.states)
    board = records["board"]
    parts = (board["planes"], board["extra"][:, : batch.packed(0).plan.end_extra], records["streams"], records["done"])
    return [part.tobytes() for part in parts]


def count_checked_moves(level):
    n_checked = 0
    for batch in random_positions(level, n_games=12, n_moves=10):
        before = lasting_parts(batch)
        n_moves, n_misses = moves_and_misses(batch.states, batch.packed(0).memory, Scratch.allocate(), WEIGHTS)
        assert n_misses == 0, level
        assert lasting_parts(batch) == before
        n_checked += n_moves
    return n_checked


@pytest.mark.parametrize("name", [*m3.example_levels(), *m3.example_levels("modern")])
def test_on_bundled_levels(name):
    assert count_checked_moves(m3.example_level(name)) > 100


def test_on_generated_tables():
    n_checked = 0
    for seed in range(80):
        with warnings.catch_warnings(action="ignore"):
            level = m3.Level(**modern_level(seed))
        with suppress(m3.LevelError):  # a few cannot be dealt
            n_checked += count_checked_moves(level)
    assert n_checked > 25_000


@pytest.mark.parametrize("seed", [40, 92, 97, 122, 220, 267, *range(300, 330)])
def test_a_bot_s_games_on_generated_tables_replay(seed):
    """The first six declare specials that never appear."""
    with warnings.catch_warnings(action="ignore"), suppress(m3.LevelError):
        results = m3.simulate(m3.Level(**modern_level(seed)), "human", 4, rng=1, workers=1)
        assert [results.replay(number).score for number in range(4)] == results.games.score.tolist()
