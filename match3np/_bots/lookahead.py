"""The search that tries the planner's best moves on imagined refills."""

import numpy as np

from match3np._bots.evaluation.evaluator import Evaluator
from match3np._bots.planner import WIN, start_thinking, weigh_moves
from match3np._bots.scratch import Candidates, Scratch
from match3np._bots.weights import UNIT, Weights
from match3np._engine.packed_level import PackedLevel
from match3np._engine.random import advance
from match3np._engine.state import COMPLETED, LIVE, OUT_OF_MOVES, WON, State
from match3np._engine.turn import imagine, play_move, play_on
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import is_raised

_FOR_WINNING = 1000 * UNIT  # with the reply. Winning at once is worth twice as much
_FIRST_OPINION = 2  # the value without refills counts as so many rollouts


@inline
def _sort(listed: Candidates) -> None:
    values, codes = listed.values, listed.codes
    for last in range(1, listed.n):
        for place in range(last, 0, -1):
            if values[place] > values[place - 1]:
                values[place], values[place - 1] = values[place - 1], values[place]
                codes[place], codes[place - 1] = codes[place - 1], codes[place]


@inline
def _bounded(gain: int) -> int:
    return min(max(gain, -_FOR_WINNING), _FOR_WINNING)


@inline
def _roll_out(
    state: State,
    scratch: Scratch,
    level: PackedLevel,
    weights: Weights,
    evaluator: Evaluator,
    code: int,
    key: np.uint64,
    usual: int,
) -> int:
    """The value of the best reply, above the usual."""
    rollout, replies = scratch.rollout, scratch.replies
    imagine(rollout, state, level, key)
    play_move(rollout, level, code)
    # The move limit is ignored, so that one run gives the win rate at every limit.
    if rollout.end == OUT_OF_MOVES or rollout.end == COMPLETED:
        play_on(rollout, level)
    if rollout.end != LIVE:
        return 2 * _FOR_WINNING if rollout.end == WON else -2 * _FOR_WINNING
    return _bounded(replies.values[weigh_moves(replies, rollout, scratch, level, weights, evaluator, key)] - usual)


@subroutine
def searched_move(state: State, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Evaluator) -> int:
    """Successive halving. All candidates are tried on the same imagined tiles."""
    listed, key = scratch.candidates, start_thinking(scratch, state)
    weigh_moves(listed, state, scratch, level, weights, evaluator, key)
    _sort(listed)
    usual = listed.values[0]
    if usual == WIN:
        return listed.codes[0]
    listed.n = min(listed.n, weights.n_finalists)
    for place in range(listed.n):
        listed.values[place] = _FIRST_OPINION * _bounded(listed.values[place] - usual)
    while listed.n > 1:
        for _ in range(max(1, weights.n_rollouts // listed.n)):
            key = advance(key)
            for place in range(listed.n):
                if is_raised(scratch.stop_flag):
                    break
                code = listed.codes[place]
                listed.values[place] += _roll_out(state, scratch, level, weights, evaluator, code, key, usual)
        _sort(listed)
        listed.n = (listed.n + 1) // 2
    return listed.codes[0]
