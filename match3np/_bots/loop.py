"""The compiled loop in which a bot plays whole games, and the kernels that it is built into."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._basics.jit import inline, kernel
from match3np._basics.streams import BOT
from match3np._bots.heat import add_heat, heat_in
from match3np._bots.ledger import CLEARED, Ledger, note_end, note_move
from match3np._bots.search import Mind, mind_in, searched_move
from match3np._engine import features
from match3np._engine.appraisal import Taste, best_move, taste_in
from match3np._engine.audit import broken_invariant
from match3np._engine.chance import roll
from match3np._engine.moves import Swap, count_moves, nth_move
from match3np._engine.state import LIVE, OUT_OF_MOVES, WON, Rules, State, rules_in, uses, within
from match3np._engine.structs import is_raised, local_copy
from match3np._engine.turn import begin_move, judge_move, prepare_move, start_game
from match3np._engine.vectors import rarely
from match3np._engine.wave import play_wave
from match3np._play.actions import action_for_swap
from match3np._play.packing import Memory

# A status of 0 or more is the place of a broken invariant.
DONE, STOPPED, UNDEALABLE = -1, -2, -3


class Job(NamedTuple):
    rules: Memory
    taste: Memory
    mind: Memory
    root: np.uint64
    first_game: int
    extra_moves: int
    ledger: Ledger
    actions: NDArray[np.uint16]  # empty, or room for the moves of one game


@inline
def _play_games(job: Job, possible: int, choose: Callable[[State, Mind, Rules, Taste], Swap]) -> int:
    rules, taste, mind = (
        within(rules_in(job.rules, 0), possible),
        taste_in(job.taste, 0),
        mind_in(job.mind, 0),
    )
    state, ledger, heat = local_copy(mind.rollout), job.ledger, heat_in(job.ledger.heat, CLEARED)
    for game in range(len(ledger.goal_progress)):
        if not start_game(state, rules, job.root, job.first_game + game):
            return UNDEALABLE
        is_overtime = False
        while state.end == LIVE:
            if rarely(is_raised(mind.stop_flag)):
                return STOPPED
            swap = choose(state, mind, rules, taste)
            if rarely(len(job.actions) > 0):
                job.actions[state.moves_used] = action_for_swap(swap, rules)
            begin_move(state, rules, swap)
            while play_wave(state, rules):
                if not is_overtime:
                    add_heat(heat, state.wave.cleared)
            judge_move(state, rules)
            if uses(rules, features.AUDIT) and broken_invariant(state, rules) >= 0:
                return broken_invariant(state, rules)
            if not is_overtime:
                note_move(ledger, game, state)
            if state.end == OUT_OF_MOVES and job.extra_moves > 0:
                note_end(ledger, game, state, rules)
                state.end, is_overtime = LIVE, True
            if state.end != LIVE or state.moves_used == rules.moves + job.extra_moves:
                break
            prepare_move(state, rules)
        if is_overtime:
            ledger.columns.moves_to_win[game] = state.moves_used * (state.end == WON)
        else:
            note_end(ledger, game, state, rules)
    return DONE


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
