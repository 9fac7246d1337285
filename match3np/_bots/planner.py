"""The search that foresees the cascades among the tiles that it can see, and evaluates what they leave."""

import numpy as np

from match3np._bots.evaluation.evaluator import Evaluator, look_at, value_of
from match3np._bots.evaluation.terms import EXIT_STEPS, distance_to_exits
from match3np._bots.first_wave import (
    LUCK_BITS,
    evaluate_move_by_call,
    extract_features_by_call,
    luck_of,
    next_bot_key,
    with_luck,
)
from match3np._bots.foresight import new_cell_features
from match3np._bots.scratch import MOST_CANDIDATES, Candidates, Scratch
from match3np._bots.weights import CERTAIN, Weights
from match3np._core.cells import MAX_CELLS
from match3np._engine import features
from match3np._engine.goals import all_met
from match3np._engine.moves import (
    new_move_queue,
    next_code,
    queue_moves,
    swap_for_code,
    swapped,
)
from match3np._engine.obstacles.sheets import removed_counter
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import copy_board
from match3np._engine.random import below
from match3np._engine.state import (
    CASCADING,
    COLOR_2,
    COLORED,
    N_DIRECTIONS,
    SCORE,
    State,
)
from match3np._engine.turn import advance_turn_by_call, begin_move_by_call, blindfold, branch_off
from match3np._jit.bitboards.operations import any_set
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row

_N_CODES = 1 << (MAX_CELLS * N_DIRECTIONS).bit_length()  # a rank is a value with its luck, times this, plus a code
WIN = 1 << 60


@inline
def _misjudgment(weights: Weights, luck: int) -> int:
    """The same for a move by its first wave and on closer thought."""
    return weights.noise * (luck >> 16 & (CERTAIN - 1)) >> 16


@inline
def _steering(state: State, evaluator: Evaluator, code: int) -> int:
    """The value of the swap itself to the pieces that leave by exits."""
    leaving, swap = state.board.planes[COLOR_2] & ~state.board.planes[COLORED], swap_for_code(code)
    if not any_set(leaving & (swap.source | swap.target)):
        return 0
    steps = distance_to_exits(evaluator.distances, swapped(leaving, swap))
    return evaluator.term_weights[EXIT_STEPS] * (steps - distance_to_exits(evaluator.distances, leaving))


@unrolled
def _enter(ranks: Row[int], rank: int) -> None:
    """Keep the greatest in order, without a branch."""
    for place in range(MOST_CANDIDATES):
        ranks[place], rank = max(ranks[place], rank), min(ranks[place], rank)


@inline
def _list_candidates(
    listed: Candidates, state: State, level: PackedLevel, weights: Weights, evaluator: Evaluator, key: np.uint64
) -> None:
    """Of the moves that the player notices, those whose first waves look best."""
    queue, cell_features, ranks, n_noticed = new_move_queue(), new_cell_features(), listed.values, 0
    extract_features_by_call(cell_features, state, level, weights, key)
    for place in range(MOST_CANDIDATES):
        ranks[place] = -WIN
    n_moves = queue_moves(queue, state.legal)
    obvious = below(key, n_moves)
    for n in range(n_moves):
        code = next_code(queue)
        luck = luck_of(key, code)
        if (n == obvious) | (luck & (CERTAIN - 1) < weights.attention):
            value = evaluate_move_by_call(state, level, weights, cell_features, code) + _misjudgment(weights, luck)
            if uses(level, features.EXITS):
                value += _steering(state, evaluator, code)
            _enter(ranks, with_luck(value, luck) * _N_CODES + code)
            n_noticed += 1
    listed.n = min(n_noticed, weights.width)
    for place in range(listed.n):
        listed.glances[place], listed.codes[place] = ranks[place] // _N_CODES >> LUCK_BITS, ranks[place] % _N_CODES


@subroutine
def play_dry(after: State, before: State, dry: PackedLevel, code: int) -> bool:
    """A move's waves, and those after the conveyors. Tells whether it wins. `after` is a branch."""
    copy_board(after.board, before.board, dry)
    blindfold(after.board, dry)
    for counter in range(removed_counter(dry.n_kinds)):
        after.done[counter] = before.done[counter]
    after.is_endless = False
    begin_move_by_call(after, dry, code)
    while True:
        while after.pending.is_wave_due:
            advance_turn_by_call(after, dry)
        if all_met(after, dry):
            return True
        if after.phase != CASCADING or not uses(dry, features.CONVEYORS):
            return False
        advance_turn_by_call(after, dry)


@subroutine
def weigh_moves(
    listed: Candidates,
    state: State,
    scratch: Scratch,
    level: PackedLevel,
    weights: Weights,
    evaluator: Evaluator,
    key: np.uint64,
) -> int:
    """Lists the candidates with their values, and gives the place of the best. One that wins ends the list."""
    _list_candidates(listed, state, level, weights, evaluator, key)
    after, best = scratch.dry, 0
    branch_off(after, state, evaluator.dry, key)
    for place in range(listed.n):
        if place > 1 and listed.glances[place] + weights.margin < listed.glances[best]:
            listed.n = place
            break
        if play_dry(after, state, evaluator.dry, listed.codes[place]):
            listed.values[place], listed.n = WIN, place + 1
            return place
        look_at(scratch.sight, after, level, evaluator, scratch.score)
        value = value_of(scratch.sight, evaluator, scratch.baseline)
        listed.values[place] = value = value + _misjudgment(weights, luck_of(key, listed.codes[place]))
        best = place if value > listed.values[best] else best
    return best


@inline
def start_thinking(scratch: Scratch, state: State) -> np.uint64:
    scratch.baseline.is_set, scratch.score = False, state.done[SCORE]
    return next_bot_key(state)


@inline
def planned_move(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Evaluator) -> int:
    listed, key = scratch.candidates, start_thinking(scratch, state)
    return listed.codes[weigh_moves(listed, state, scratch, level, weights, evaluator, key)]
