"""The lookahead bot: Monte Carlo search on imagined refills."""

import numpy as np

from match3np._bots.evaluation import (
    LUCK_BITS,
    best_move_by_call,
    evaluate_move_by_call,
    extract_features_by_call,
    luck_of,
    next_bot_key,
    with_luck,
)
from match3np._bots.foresight import is_in_the_way, new_cell_features
from match3np._bots.weights import MOST_CANDIDATES, Scratch, Weights
from match3np._engine import features
from match3np._engine.goals import amount_of, count_left, kind_of, needed_by, sources_of, subject_of, traits_of
from match3np._engine.moves import count_moves, nth_code
from match3np._engine.obstacles.sheets import corners_of, sheet_cells, total
from match3np._engine.packed_level import ALL, PackedGoal, PackedLevel
from match3np._engine.pieces import COLOR_BOMB, STRIPED_ROW, of_family
from match3np._engine.random import advance
from match3np._engine.state import COMPLETED, FIRST_KIND, LIVE, OUT_OF_MOVES, SCORE, WON, Board, State
from match3np._engine.turn import imagine, play_move, play_on
from match3np._jit.bitboards.operations import count
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import is_raised

_N_ROUNDS = 3  # each round drops the worse half
_DEPTH = 2  # the candidate, and a greedy move after it
_WIN, _LOSS = 1 << 20, -(1 << 20)


@inline
def _rise(scratch: Scratch, place: int) -> None:
    """One step of an insertion sort."""
    values, candidates = scratch.values, scratch.candidates
    while place > 0 and values[place] > values[place - 1]:
        values[place], values[place - 1] = values[place - 1], values[place]
        candidates[place], candidates[place - 1] = candidates[place - 1], candidates[place]
        place -= 1


@inline
def list_candidates(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, key: np.uint64) -> int:
    """The moves whose first waves look best. Gives their number."""
    cell_features, n_moves = new_cell_features(), count_moves(state.legal, level)
    extract_features_by_call(cell_features, state, level, weights, key)
    for n in range(n_moves):
        place, code = min(n, MOST_CANDIDATES), nth_code(state.legal, level, n)
        scratch.candidates[place] = code
        scratch.values[place] = with_luck(
            evaluate_move_by_call(state, level, weights, cell_features, code), luck_of(key, n)
        )
        _rise(scratch, place)
    for place in range(MOST_CANDIDATES):
        scratch.values[place] >>= LUCK_BITS
    return min(n_moves, MOST_CANDIDATES)


@inline
def _work_left(state: State, level: PackedLevel, goal: PackedGoal) -> float:
    """About how many cells must still be hit for a goal."""
    traits, left = traits_of(level, goal), float(max(amount_of(state, level, goal) - state.done[goal.counter], 0))
    if goal.subject == SCORE:
        return 0.25 * left / max(level.points, 1)
    if traits & features.EXITS:
        below, on_board = needed_by(state, level, goal) & level.cells, count(subject_of(state.board, level, goal))
        return 1.5 * (count(below) + (max(left - on_board, 0.0) * (level.greatest_depth + 1)) + left)
    if traits & features.FLOOR and goal.amount == ALL:  # the layers of other obstacles count as they are in the way
        return float(count_left(state.board, level, kind_of(goal), True) + count(sources_of(state.board, level, goal)))
    return left * (4.0 if SCORE < goal.subject < FIRST_KIND else 1.0)


@inline
def _layers_in_the_way(board: Board, level: PackedLevel) -> int:
    n_layers = 0
    for place in range(level.end_floors):
        sheet = level.sheets[place]
        if is_in_the_way(sheet) or sheet.traits & features.BY_EFFECT:
            n_layers += total(board, sheet.layers, corners_of(board, sheet))
            n_layers -= count(sheet_cells(board, sheet) & sheet.is_piece & board.barriers.screened) // (
                sheet.height * sheet.width
            )
    return n_layers


@subroutine
def _evaluate_position(state: State, level: PackedLevel, weights: Weights) -> float:
    """How good a position is, but for a constant."""
    value = 0.25 * weights.needed_cell * state.done[SCORE] / max(level.points, 1) if level.n_goals == 0 else 0.0
    for place in range(level.n_goals):
        value -= weights.needed_cell * _work_left(state, level, level.goals[place])
    for kind in range(STRIPED_ROW, COLOR_BOMB + 1):
        value += weights.making[kind] * count(of_family(state.board, level, kind))
    return value - weights.blocker * _layers_in_the_way(state.board, level)


@inline
def _roll_out(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, code: int, key: np.uint64) -> int:
    rollout = scratch.rollout
    imagine(rollout, state, level, key)
    for depth in range(_DEPTH):
        play_move(rollout, level, code if depth == 0 else best_move_by_call(rollout, scratch.imagined, level, weights))
        # The move limit is ignored, so that one run gives the win rate at every limit.
        if rollout.end == OUT_OF_MOVES or rollout.end == COMPLETED:
            play_on(rollout, level)
        if rollout.end != LIVE:
            return (_WIN >> depth) if rollout.end == WON else _LOSS
    gain = _evaluate_position(rollout, level, weights) - _evaluate_position(state, level, weights)
    return int(min(max(gain, _LOSS), _WIN >> _DEPTH))


@subroutine
def searched_move(state: State, scratch: Scratch, level: PackedLevel, weights: Weights) -> int:
    """Successive halving among the moves that look best. All of them are tried on the same imagined tiles."""
    key = next_bot_key(state)
    n_left = list_candidates(state, scratch, level, weights, key)
    while n_left > 1:
        for _ in range(max(1, weights.budget // (_N_ROUNDS * _DEPTH * n_left))):
            key = advance(key)
            for place in range(n_left):
                if is_raised(scratch.stop_flag):
                    break
                scratch.values[place] += _roll_out(state, scratch, level, weights, scratch.candidates[place], key)
        for place in range(n_left):
            _rise(scratch, place)
        n_left = (n_left + 1) // 2
    return scratch.candidates[0]
