"""Each bot's way to choose a move, in one form, and the hint for a stored game."""

from collections.abc import Callable

from match3np._bots.evaluation.evaluator import evaluator_in
from match3np._bots.first_wave import best_move, best_move_by_call
from match3np._bots.lookahead import searched_move
from match3np._bots.planner import planned_move
from match3np._bots.scratch import Scratch, scratch_in
from match3np._bots.weights import Weights, pack_weights, weights_in
from match3np._engine.actions import action_for_code
from match3np._engine.chance import roll
from match3np._engine.moves import count_moves, nth_code
from match3np._engine.packed_level import PackedLevel, is_specialized, level_in
from match3np._engine.packing.memory import Memory
from match3np._engine.random import BOT
from match3np._engine.state import State, state_in
from match3np._jit.decorators import inline, kernel

Chooser = Callable[[State, Scratch, PackedLevel, Weights, Memory], int]


@inline
def choose_randomly(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Memory) -> int:
    return nth_code(state.legal, level, roll(state, BOT, count_moves(state.legal, level)))


@inline
def choose_by_weights(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Memory) -> int:
    if is_specialized(level):
        return best_move(state, scratch.imagined, level, weights)
    return best_move_by_call(state, scratch.imagined, level, weights)


@inline
def choose_by_search(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Memory) -> int:
    return searched_move(state, scratch, level, weights, evaluator_in(evaluator, 0))


@inline
def choose_by_plan(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Memory) -> int:
    return planned_move(state, scratch, level, weights, evaluator_in(evaluator, 0))


@inline
def choose_randomly_or_by_weights(
    state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Memory
) -> int:
    if weights.is_random:
        return choose_randomly(state, scratch, level, weights, evaluator)
    return choose_by_weights(state, scratch, level, weights, evaluator)


@kernel
def _best_action(copy: Memory, packed: Memory, scratch: Memory, weights: Memory) -> int:
    level, imagined = level_in(packed, 0), scratch_in(scratch, 0).imagined
    return action_for_code(best_move_by_call(state_in(copy, 0), imagined, level, weights_in(weights, 0)), level)


def hinted_action(state: Memory, packed: Memory) -> int:
    return _best_action(state.copy(), packed, Scratch.allocate(), pack_weights())
