"""Skipping dull moves must never cost the greedy bot its best move."""

import numpy as np
import pytest

import match3np as m3
from match3np._bots.first_wave import best_move_by_call, evaluate_move_by_call, extract_features_by_call, next_bot_key
from match3np._bots.foresight import new_cell_features
from match3np._bots.scratch import Scratch, scratch_in
from match3np._bots.weights import pack_weights, weights_in
from match3np._engine.moves import count_moves, nth_code
from match3np._engine.packed_level import level_in
from match3np._engine.random import BOT
from match3np._engine.state import state_in
from match3np._jit.decorators import kernel
from tests.bots.positions import random_positions


@kernel
def worths_chosen_and_best(states, packed, scratch, all_weights):
    level, weights, cell_features = level_in(packed, 0), weights_in(all_weights, 0), new_cell_features()
    worths = np.zeros((2, len(states)), np.int64)
    for slot in range(len(states)):
        state = state_in(states, slot)
        stream = state.streams[BOT]
        extract_features_by_call(cell_features, state, level, weights, next_bot_key(state))
        state.streams[BOT] = stream
        chosen = best_move_by_call(state, scratch_in(scratch, 0).imagined, level, weights)
        worths[0, slot] = evaluate_move_by_call(state, level, weights, cell_features, chosen)
        for n in range(count_moves(state.legal, level)):
            value = evaluate_move_by_call(state, level, weights, cell_features, nth_code(state.legal, level, n))
            worths[1, slot] = max(worths[1, slot], value)
    return worths


@pytest.mark.parametrize("name", [*m3.example_levels(), *m3.example_levels("modern")])
def test_the_shortlist_holds_a_best_move(name):
    for batch in random_positions(m3.example_level(name), n_games=200, n_moves=6):
        chosen, best = worths_chosen_and_best(batch.states, batch.packed(0).memory, Scratch.allocate(), pack_weights())
        np.testing.assert_array_equal(chosen, best)
