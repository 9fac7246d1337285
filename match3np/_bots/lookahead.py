"""The lookahead bot: Monte Carlo search on imagined refills."""

from typing import Annotated

import numpy as np

from match3np._bitboard.counting import count
from match3np._bitboard.operations import nothing
from match3np._bots.appraisal import Taste, best_move, imagine, next_bot_key, outlook_of, worth_of
from match3np._engine import features, goals
from match3np._engine.blockers import breakable
from match3np._engine.moves import Swap, count_moves, nth_move
from match3np._engine.pieces import COLOR_BOMB, STRIPED_ROW, of_kind
from match3np._engine.state import COMPLETED, LIVE, OUT_OF_MOVES, WON, Rules, State, uses
from match3np._engine.turn import begin_move, judge_move, prepare_move
from match3np._engine.wave import play_wave_by_call
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row, Struct, is_raised, viewer
from match3np._random.streams import advance

_MOST_CANDIDATES = 8
_N_ROUNDS = 3  # each round drops the worse half
_DEPTH = 2  # the candidate, and a greedy move after it
_WIN, _LOSS = 1 << 20, -(1 << 20)


class Mind(Struct):
    """A bot's room to think in."""

    fantasy: State
    rollout: State
    candidates: Annotated[Row[int], _MOST_CANDIDATES + 1]  # places in the list of legal moves, the best first
    worths: Annotated[Row[int], _MOST_CANDIDATES + 1]
    stop_flag: Annotated[Row[int], 1]


mind_in = viewer(Mind)


@subroutine
def _greedy_move(state: State, mind: Mind, rules: Rules, taste: Taste) -> Swap:
    return best_move(state, mind.fantasy, rules, taste)


@inline
def _rise(mind: Mind, place: int) -> None:
    """One step of an insertion sort."""
    while place > 0 and mind.worths[place] > mind.worths[place - 1]:
        mind.worths[place], mind.worths[place - 1] = mind.worths[place - 1], mind.worths[place]
        mind.candidates[place], mind.candidates[place - 1] = mind.candidates[place - 1], mind.candidates[place]
        place -= 1


@inline
def _shortlist(state: State, mind: Mind, rules: Rules, taste: Taste, key: np.uint64) -> int:
    outlook, n_moves = outlook_of(state, rules, taste, key), count_moves(state.legal, rules)
    for n in range(n_moves):
        place = min(n, _MOST_CANDIDATES)
        mind.candidates[place] = n
        mind.worths[place] = worth_of(state, mind.fantasy, rules, taste, outlook, nth_move(state.legal, rules, n))
        _rise(mind, place)
    return min(n_moves, _MOST_CANDIDATES)


@inline
def _work_left(state: State, rules: Rules, goal: int) -> float:
    """About how many cells must still be hit for a goal."""
    left = float(max(goals.amount_of(state, rules, goal) - state.done[goal], 0))
    if goal == goals.SCORE:
        return 0.25 * left / max(rules.points, 1)
    if goal == goals.INGREDIENTS:
        below = goals.needed_by(state, rules, goal) & rules.cells
        on_board = count(goals.subject_of(state.board, goal))
        return 1.5 * (count(below) + (max(left - on_board, 0.0) * rules.n_rows) + left)
    return left * (4.0 if goal >= goals.STRIPED_FIRED else 1.0)


@inline
def _prospects(state: State, rules: Rules, taste: Taste) -> float:
    """How good a position is, but for a constant."""
    board = state.board
    worth = 0.25 * taste.needed_cell * state.done[goals.SCORE] / max(rules.points, 1) if rules.n_goals == 0 else 0.0
    for position in range(rules.n_goals):
        worth -= taste.needed_cell * _work_left(state, rules, rules.goals[position])
    for kind in range(STRIPED_ROW, COLOR_BOMB + 1):
        worth += taste.making[kind] * count(of_kind(board, kind))
    locks = board.locks if uses(rules, features.LOCKS) else nothing()
    n_layers = count(breakable(board, rules) & ~board.crates[1] & ~board.crates[2]) + count(locks)
    n_layers += count(board.crates[0] & (board.crates[1] | board.crates[2]))
    return worth - taste.blocker * (n_layers + 2 * count(board.crates[1]) + 4 * count(board.crates[2]))


@inline
def _roll_out(state: State, mind: Mind, rules: Rules, taste: Taste, swap: Swap, key: np.uint64) -> int:
    rollout = mind.rollout
    imagine(rollout, state, rules, key)
    for depth in range(_DEPTH):
        begin_move(rollout, rules, swap if depth == 0 else _greedy_move(rollout, mind, rules, taste))
        while play_wave_by_call(rollout, rules):
            pass
        judge_move(rollout, rules)
        # The move limit is ignored, so that one run gives the win rate at every limit.
        if rollout.end in (LIVE, OUT_OF_MOVES, COMPLETED):
            rollout.end = LIVE
            prepare_move(rollout, rules)
        if rollout.end != LIVE:
            return (_WIN >> depth) if rollout.end == WON else _LOSS
    gain = _prospects(rollout, rules, taste) - _prospects(state, rules, taste)
    return int(min(max(gain, _LOSS), _WIN >> _DEPTH))


@inline
def searched_move(state: State, mind: Mind, rules: Rules, taste: Taste) -> Swap:
    """Successive halving among the moves that look best. All of them are tried on the same imagined tiles."""
    key = next_bot_key(state)
    n_left = _shortlist(state, mind, rules, taste, key)
    while n_left > 1:
        for _ in range(max(1, taste.budget // (_N_ROUNDS * _DEPTH * n_left))):
            key = advance(key)
            for place in range(n_left):
                if is_raised(mind.stop_flag):
                    break
                swap = nth_move(state.legal, rules, mind.candidates[place])
                mind.worths[place] += _roll_out(state, mind, rules, taste, swap, key)
        for place in range(n_left):
            _rise(mind, place)
        n_left = (n_left + 1) // 2
    return nth_move(state.legal, rules, mind.candidates[0])
