"""The planner's choice of a move."""

import numpy as np

from match3np._bots.evaluation import (
    LUCK_BITS,
    evaluate_move_by_call,
    extract_features_by_call,
    luck_of,
    next_bot_key,
    with_luck,
)
from match3np._bots.foresight import CellFeatures, new_cell_features, shortlist
from match3np._bots.planner.evaluation import (
    changed_cells,
    distance_to_exits,
    evaluate_position,
    extract_goal_features,
    new_goal_features,
)
from match3np._bots.planner.plan import Plan
from match3np._bots.weights import CERTAIN, UNIT, Scratch, Weights
from match3np._core.cells import MAX_CELLS
from match3np._engine import features
from match3np._engine.goals import all_met
from match3np._engine.moves import (
    count_moves,
    is_legal,
    list_moves_by_call,
    new_move_queue,
    next_code,
    queue_moves,
    swap_for_code,
    swapped,
)
from match3np._engine.obstacles.sheets import removed_counter
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import copy_board, specials
from match3np._engine.random import below
from match3np._engine.state import CASCADING, COLOR_2, COLORED, DOWN, IN_PLACE, LEFT, N_DIRECTIONS, RIGHT, UP, State
from match3np._engine.turn import advance_turn_by_call, begin_move_by_call, blindfold, branch_off
from match3np._jit.bitboards.operations import any_set, down, left, right, up
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard

_N_CANDIDATES = 6
_N_CODES = 1 << (MAX_CELLS * N_DIRECTIONS).bit_length()  # a rank is a value with its luck, times this, plus a code
_WIN = 1 << 60
# A move that trails the best by more is given up: by its first wave, or after its cascade.
_MARGIN_BY_FIRST_WAVE, _MARGIN = 3 * UNIT, 2 * UNIT
_ENOUGH_MOVES = 8  # so many open moves are worth half of what any number is


@inline
def _misjudgment(weights: Weights, luck: int) -> int:
    """The same for a move by its first wave and on closer thought."""
    return weights.noise * (luck >> 16 & (CERTAIN - 1)) >> 16


@inline
def _steering(state: State, level: PackedLevel, plan: Plan, code: int) -> int:
    """The value of the swap itself to the pieces that leave by exits."""
    leaving, swap = state.board.planes[COLOR_2] & ~state.board.planes[COLORED], swap_for_code(code)
    if not any_set(leaving & (swap.source | swap.target)):
        return 0
    return plan.terms.exit_step * (distance_to_exits(plan, leaving) - distance_to_exits(plan, swapped(leaving, swap)))


@unrolled
def _enter(ranks: Row[int], rank: int) -> None:
    """Keep the greatest in order, without a branch."""
    for place in range(_N_CANDIDATES):
        ranks[place], rank = max(ranks[place], rank), min(ranks[place], rank)


@inline
def _list_candidates(
    state: State, scratch: Scratch, level: PackedLevel, weights: Weights, plan: Plan, cell_features: CellFeatures
) -> int:
    """Of the moves that the player notices, those whose first waves look best. Gives their number."""
    queue, key, ranks, n_noticed = new_move_queue(), cell_features.key, scratch.values, 0
    for place in range(_N_CANDIDATES):
        ranks[place] = -_WIN
    n_moves = queue_moves(queue, state.legal)
    obvious = below(key, n_moves)
    for n in range(n_moves):
        code = next_code(queue)
        luck = luck_of(key, code)
        if (n == obvious) | (luck & (CERTAIN - 1) < weights.attention):
            value = evaluate_move_by_call(state, level, weights, cell_features, code) + _misjudgment(weights, luck)
            if uses(level, features.EXITS):
                value += _steering(state, level, plan, code)
            _enter(ranks, with_luck(value, luck) * _N_CODES + code)
            n_noticed += 1
    for place in range(_N_CANDIDATES):
        scratch.values[place], scratch.candidates[place] = (
            ranks[place] // _N_CODES >> LUCK_BITS,
            ranks[place] % _N_CODES,
        )
    return min(n_noticed, _N_CANDIDATES)


@inline
def _play_dry(after: State, before: State, dry: PackedLevel, code: int) -> bool:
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


@inline
def _keep_new_moves(listed: Row[Bitboard], after: State, before: State, level: PackedLevel, changed: Bitboard) -> None:
    """Those that were not there before. Where a special can be tapped, that stands for its swaps with plain tiles."""
    special, old = specials(after.board, level), before.legal
    listed[RIGHT] &= ~old[RIGHT] | changed | left(changed)
    listed[DOWN] &= ~old[DOWN] | changed | up(changed)
    listed[LEFT] &= right(listed[RIGHT])
    listed[UP] &= down(listed[DOWN])
    listed[IN_PLACE] &= changed
    if uses(level, features.TAP):
        listed[RIGHT] &= ~(special ^ left(special))
        listed[DOWN] &= ~(special ^ up(special))


@subroutine
def _value_of_going_on(
    after: State, before: State, scratch: Scratch, weights: Weights, plan: Plan, n_candidates: int, key: np.uint64
) -> int:
    """By the best next move. One that stays as it is keeps the value that it had."""
    dry, terms, changed = plan.dry, plan.terms, changed_cells(after.board, before.board)
    if not list_moves_by_call(after, dry):
        return 0
    cell_features, queue, listed, best = new_cell_features(), new_move_queue(), scratch.imagined.legal, 0
    for place in range(n_candidates):
        swap = swap_for_code(scratch.candidates[place])
        if not any_set((swap.source | swap.target) & changed) and is_legal(after, scratch.candidates[place]):
            best = scratch.values[place]
            break
    extract_features_by_call(cell_features, after, dry, weights, key)
    shortlist(listed, after, dry, cell_features)
    _keep_new_moves(listed, after, before, dry, changed)
    for _ in range(queue_moves(queue, listed)):
        best = max(best, evaluate_move_by_call(after, dry, weights, cell_features, next_code(queue)))
    n_open = count_moves(after.legal, dry)
    return terms.next_move * best // UNIT + terms.open_moves * 2 * _ENOUGH_MOVES * n_open // (n_open + _ENOUGH_MOVES)


@subroutine
def planned_move(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, plan: Plan) -> int:
    key, cell_features, goal_features, after = (
        next_bot_key(state),
        new_cell_features(),
        new_goal_features(),
        scratch.rollout,
    )
    extract_features_by_call(cell_features, state, level, weights, key)
    n_candidates = _list_candidates(state, scratch, level, weights, plan, cell_features)
    extract_goal_features(goal_features, state, level, plan, cell_features)
    best, best_value, best_at_once = 0, -_WIN, -_WIN
    branch_off(after, state, plan.dry, key)
    after.moves_used = 1  # so that no rule of the first move applies to the next
    for place in range(n_candidates):
        if place > 1 and scratch.values[place] + _MARGIN_BY_FIRST_WAVE < scratch.values[best]:
            break
        code = scratch.candidates[place]
        if _play_dry(after, state, plan.dry, code):
            return code
        value = evaluate_position(after, state, level, plan, goal_features) + _misjudgment(weights, luck_of(key, code))
        value += plan.terms.first_wave * scratch.values[place] // UNIT
        best_at_once = max(best_at_once, value)
        if value + _MARGIN >= best_at_once:
            value += _value_of_going_on(after, state, scratch, weights, plan, n_candidates, key)
            if value > best_value:
                best, best_value = place, value
    return scratch.candidates[best]
