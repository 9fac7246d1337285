"""The compiled loop in which a bot plays whole games, and the kernels that it is built into."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.appraisal import Taste, best_move, taste_in
from match3np._bots.heat import add_heat, heat_in
from match3np._bots.ledger import CLEARED, Ledger, note_end, note_move
from match3np._bots.lookahead import Mind, mind_in, searched_move
from match3np._engine import features
from match3np._engine.audit import INVARIANTS, broken_invariant
from match3np._engine.chance import roll
from match3np._engine.moves import Swap, count_moves, nth_move
from match3np._engine.state import LIVE, OUT_OF_MOVES, WON, Rules, State, rules_in, uses, within
from match3np._engine.turn import begin_move, judge_move, prepare_move, start_game
from match3np._engine.wave import play_sighted_wave, sight_wave
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Struct, copy_into, is_raised, on_stack
from match3np._jit.vectors import rarely
from match3np._packing.actions import action_for_swap
from match3np._packing.packing import Memory
from match3np._random.streams import BOT

# A status of 0 or more is N_INVARIANTS times a game's place in the chunk, plus the place of an invariant that it broke.
DONE, STOPPED, UNDEALABLE = -1, -2, -3
N_INVARIANTS = len(INVARIANTS)
_VACANT = -1


class Job(NamedTuple):
    rules: Memory
    taste: Memory
    mind: Memory
    root: np.uint64
    first_game: int
    extra_moves: int
    ledger: Ledger
    actions: NDArray[np.uint16]  # empty, or room for the moves of one game


class _Seat(Struct):
    """One of the two games that are under way."""

    state: State
    game: int  # its place in the chunk, or _VACANT
    is_move_due: int
    is_overtime: int  # it is lost, and goes on only to learn when it would be won


_new_seat = on_stack(_Seat)


@inline
def _clear(seat: _Seat, blank: State) -> None:
    copy_into(seat.state, blank)
    seat.game, seat.is_move_due = _VACANT, False


@inline
def _finish_move(seat: _Seat, rules: Rules, job: Job) -> None:
    """Write down a judged move, and either prepare the next or vacate the seat."""
    state, ledger = seat.state, job.ledger
    if not seat.is_overtime:
        note_move(ledger, state)
    if rarely(state.end == OUT_OF_MOVES) and job.extra_moves > 0:
        note_end(ledger, seat.game, state, rules)
        state.end, seat.is_overtime = LIVE, True
    if state.end == LIVE and state.moves_used < rules.moves + job.extra_moves:
        prepare_move(state, rules)
        if state.end == LIVE:
            return
    if seat.is_overtime:
        ledger.columns.moves_to_win[seat.game] = state.moves_used * (state.end == WON)
    else:
        note_end(ledger, seat.game, state, rules)
    seat.game = _VACANT


@inline
def _play_games(job: Job, possible: int, choose: Callable[[State, Mind, Rules, Taste], Swap]) -> int:
    """Two games take turns, one step each: a wave, the start of a move, or its end.

    Each step of a game waits for the one before, and whether a cascade goes on cannot be predicted. In both cases the
    processor has the other game's work to go on with.
    """
    rules, taste, mind = within(rules_in(job.rules, 0), possible), taste_in(job.taste, 0), mind_in(job.mind, 0)
    seat, other, heat, n_started = _new_seat(), _new_seat(), heat_in(job.ledger.heat, CLEARED), 0
    _clear(seat, mind.rollout)
    _clear(other, mind.rollout)
    while True:
        seat, other = other, seat
        state = seat.state
        if play_sighted_wave(state, rules):
            sight_wave(state, rules)
            if not seat.is_overtime:
                add_heat(heat, state.wave.cleared)
        elif seat.is_move_due:
            seat.is_move_due = False
            swap = choose(state, mind, rules, taste)
            if rarely(len(job.actions) > 0):
                job.actions[state.moves_used] = action_for_swap(swap, rules)
            begin_move(state, rules, swap)
            sight_wave(state, rules)
        else:
            if rarely(is_raised(mind.stop_flag)):
                return STOPPED
            if seat.game != _VACANT:
                judge_move(state, rules)
                if uses(rules, features.AUDIT) and broken_invariant(state, rules) >= 0:
                    return seat.game * N_INVARIANTS + broken_invariant(state, rules)
                _finish_move(seat, rules, job)
            if rarely(seat.game == _VACANT):
                if n_started == len(job.ledger.goal_progress):
                    if other.game == _VACANT:
                        return DONE
                    continue
                if not start_game(state, rules, job.root, job.first_game + n_started):
                    return UNDEALABLE
                seat.game, seat.is_overtime, n_started = n_started, False, n_started + 1
            seat.is_move_due = True


@inline
def _random_move(state: State, mind: Mind, rules: Rules, taste: Taste) -> Swap:
    return nth_move(state.legal, rules, roll(state, BOT, count_moves(state.legal, rules)))


@inline
def _weighed_move(state: State, mind: Mind, rules: Rules, taste: Taste) -> Swap:
    return best_move(state, mind.fantasy, rules, taste)


@kernel
def play_randomly_bare(job: Job) -> int:
    return _play_games(job, features.BARE, _random_move)


@kernel
def play_randomly_open(job: Job) -> int:
    return _play_games(job, features.OPEN, _random_move)


@kernel
def play_randomly(job: Job) -> int:
    return _play_games(job, features.UNTRACED, _random_move)


@kernel
def play_by_taste_open(job: Job) -> int:
    return _play_games(job, features.OPEN, _weighed_move)


@kernel
def play_by_taste(job: Job) -> int:
    return _play_games(job, features.UNTRACED, _weighed_move)


@kernel
def play_by_search(job: Job) -> int:
    return _play_games(job, features.UNTRACED, searched_move)


KERNELS: dict[str, list[tuple[int, Callable[[Job], Any]]]] = {
    "random": [(features.BARE, play_randomly_bare), (features.OPEN, play_randomly_open), (-1, play_randomly)],
    "taste": [(features.OPEN, play_by_taste_open), (-1, play_by_taste)],
    "search": [(-1, play_by_search)],
}
"""For each way to choose, the kernels from the narrowest on, with the features that each allows."""
