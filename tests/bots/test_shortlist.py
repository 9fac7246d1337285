"""Skipping dull moves must never cost the greedy bot its best move."""

import numpy as np
import pytest

import match3np as m3
from match3np._batch.batch import Batch
from match3np._bots.appraisal import best_move, next_bot_key, outlook_of, taste_in, worth_of
from match3np._bots.weights import pack_taste
from match3np._engine.moves import count_moves, nth_move
from match3np._engine.state import rules_in, state_in
from match3np._jit.decorators import kernel
from match3np._jit.structs import local_copy


@kernel
def worths_chosen_and_best(states, memory, tastes):
    rules, taste, worths = rules_in(memory, 0), taste_in(tastes, 0), np.zeros((2, len(states)), np.int64)
    for slot in range(len(states)):
        state, fantasy = local_copy(state_in(states, slot)), local_copy(state_in(states, slot))
        outlook = outlook_of(state, rules, taste, next_bot_key(fantasy))
        chosen, n_moves = best_move(state, fantasy, rules, taste), count_moves(state.legal, rules)
        for n in range(n_moves + 1):
            is_listed = np.int64(n < n_moves)
            swap = nth_move(state.legal, rules, n) if is_listed else chosen
            worths[is_listed, slot] = max(
                worths[is_listed, slot], worth_of(state, fantasy, rules, taste, outlook, swap)
            )
    return worths


@pytest.mark.parametrize("name", m3.example_levels())
def test_the_shortlist_holds_a_best_move(name):
    batch, rng = Batch(m3.example_level(name), 300), np.random.default_rng(0)
    batch.reset(np.arange(300), 1, np.arange(300))
    for _ in range(6):
        chosen, best = worths_chosen_and_best(batch.states, batch.rules, pack_taste())
        np.testing.assert_array_equal(chosen, best)
        masks = batch.observe()[1]
        batch.step((masks * rng.random(masks.shape)).argmax(axis=1))
        batch.keep(batch.end_codes < 0)
