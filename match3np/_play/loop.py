"""The compiled loop in which a bot plays whole games, and its kernels for each bot and some sets of features."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.choosers import (
    Chooser,
    choose_by_plan,
    choose_by_search,
    choose_by_weights,
    choose_randomly,
    choose_randomly_or_by_weights,
)
from match3np._bots.scratch import scratch_in
from match3np._bots.weights import weights_in
from match3np._engine import features
from match3np._engine.actions import action_for_code, code_for_action
from match3np._engine.audit import INVARIANTS, broken_invariant
from match3np._engine.packed_level import NONE, PackedLevel, is_specialized, level_in, within
from match3np._engine.packing.memory import Memory
from match3np._engine.pieces import is_bare
from match3np._engine.random import BOT, stream_key
from match3np._engine.state import AT_REST, LIVE, OUT_OF_MOVES, WON, State, state_in
from match3np._engine.turn import (
    ENDED,
    FELL,
    NOTHING,
    WAVE,
    advance_turn,
    advance_turn_by_call,
    begin_move,
    begin_move_by_call,
    play_on,
    resume_game,
    start_game,
    start_game_by_call,
)
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Struct, copy_into, is_raised, on_stack
from match3np._jit.vectors import rarely
from match3np._play.ledger import CLEARED, Ledger, add_heat, heat_in, note_end, note_move

# A status of 0 or more is N_INVARIANTS times a game's place in the chunk, plus the place of an invariant that it broke.
DONE, STOPPED, UNDEALABLE = -1, -2, -3
N_INVARIANTS = len(INVARIANTS)
_VACANT = -1


class Assignment(NamedTuple):
    """All that a kernel needs to play a chunk."""

    level: Memory
    weights: Memory
    evaluator: Memory  # empty, but for the bots that search
    scratch: Memory
    root: np.uint64
    first_game: int
    has_own_tiles: bool  # else every game gets those of game 0
    has_bot_root: bool
    bot_root: np.uint64
    extra_moves: int
    ledger: Ledger
    actions: NDArray[np.uint16]  # empty, or room for the moves of one game
    start: Memory  # empty, or the state that each game goes on from
    first_action: int  # NONE, or what is played there in place of the bot's choice


class _RunningGame(Struct):
    place: int  # in the chunk, or _VACANT
    is_overtime: int  # it is lost, and goes on only to learn when it would be won
    state: State


_new_running_game = on_stack(_RunningGame)


@inline
def _blank_game(game: _RunningGame, blank: State) -> _RunningGame:
    copy_into(game.state, blank)
    game.place = _VACANT
    return game


@inline
def _note_turn(game: _RunningGame, level: PackedLevel, task: Assignment) -> None:
    """Write down a move that has ended, and vacate the game's place if it has no more."""
    state, ledger = game.state, task.ledger
    if not game.is_overtime:
        note_move(ledger, state)
    if state.end == LIVE and state.moves_used < level.moves + task.extra_moves:
        return
    ledger.n_cut_off[0] += state.is_endless
    if game.is_overtime:
        ledger.columns.moves_to_win[game.place] = state.moves_used * (state.end == WON)
    else:
        note_end(ledger, game.place, state, level)
        if state.end == OUT_OF_MOVES and task.extra_moves > 0:
            game.is_overtime = True
            play_on(state, level)
    if not game.is_overtime or state.end != LIVE or state.moves_used > level.moves:
        game.place = _VACANT


@inline
def _start(state: State, level: PackedLevel, task: Assignment, number: int) -> bool:
    tiles, is_dealt = number * task.has_own_tiles, True
    if rarely(len(task.start) > 0):
        resume_game(state, state_in(task.start, 0), level, task.root, tiles)
        if task.first_action != NONE:
            begin_move_by_call(state, level, code_for_action(task.first_action, level))
    elif is_specialized(level):
        is_dealt = start_game(state, level, task.root, tiles)
    else:
        is_dealt = start_game_by_call(state, level, task.root, tiles)
    if task.has_bot_root:
        state.streams[BOT] = stream_key(task.bot_root, number, BOT)
    return is_dealt


@inline
def play_games(task: Assignment, possible: int, choose: Chooser, check: Callable[[State, PackedLevel], int]) -> int:
    """Two games take turns, one step each: a wave, or the end of a move and the start of the next.

    Each step of a game waits for the one before, and whether a cascade goes on cannot be predicted. In both cases the
    processor has the other game's work to go on with.
    """
    level, weights = within(level_in(task.level, 0), possible), weights_in(task.weights, 0)
    scratch, heat, n_started = scratch_in(task.scratch, 0), heat_in(task.ledger.heat, CLEARED), 0
    game, other = _blank_game(_new_running_game(), scratch.rollout), _blank_game(_new_running_game(), scratch.rollout)
    while True:
        game, other = other, game
        state = game.state
        if is_specialized(level):
            step = advance_turn(state, level)
        else:
            step = NOTHING if state.phase == AT_REST else advance_turn_by_call(state, level)
        if step == WAVE:
            if not game.is_overtime:
                add_heat(heat, state.wave.cleared)
        elif step != FELL:
            if rarely(is_raised(scratch.stop_flag)):
                return STOPPED
            if step == ENDED:
                broken = check(state, level)
                if broken >= 0:
                    return game.place * N_INVARIANTS + broken
                _note_turn(game, level, task)
            if rarely(game.place == _VACANT):
                if n_started == len(task.ledger.goal_progress):
                    if other.place == _VACANT:
                        return DONE
                elif _start(state, level, task, task.first_game + n_started):
                    game.place, game.is_overtime, n_started = n_started, False, n_started + 1
                else:
                    return UNDEALABLE
            elif step == NOTHING or not is_bare(level):  # else the choice would stall, waiting for the list
                code = choose(state, scratch, level, weights, task.evaluator)
                if rarely(len(task.actions) > 0):
                    task.actions[state.moves_used] = action_for_code(code, level)
                if is_specialized(level):
                    begin_move(state, level, code)
                else:
                    begin_move_by_call(state, level, code)


@inline
def _unchecked(state: State, level: PackedLevel) -> int:
    return -1


@inline
def _checked(state: State, level: PackedLevel) -> int:
    return broken_invariant(state, level)


@kernel
def play_with_audit(task: Assignment) -> int:
    return play_games(task, features.ANY, choose_randomly_or_by_weights, _checked)


@kernel
def play_randomly_bare(task: Assignment) -> int:
    return play_games(task, features.BARE, choose_randomly, _unchecked)


@kernel
def play_randomly_tiles_only(task: Assignment) -> int:
    return play_games(task, features.TILES_ONLY, choose_randomly, _unchecked)


@kernel
def play_randomly_open(task: Assignment) -> int:
    return play_games(task, features.OPEN, choose_randomly, _unchecked)


@kernel
def play_randomly_common(task: Assignment) -> int:
    return play_games(task, features.COMMON, choose_randomly, _unchecked)


@kernel
def play_randomly(task: Assignment) -> int:
    return play_games(task, features.ANY, choose_randomly, _unchecked)


@kernel
def play_by_weights_open(task: Assignment) -> int:
    return play_games(task, features.OPEN, choose_by_weights, _unchecked)


@kernel
def play_by_weights_common(task: Assignment) -> int:
    return play_games(task, features.COMMON, choose_by_weights, _unchecked)


@kernel
def play_by_weights(task: Assignment) -> int:
    return play_games(task, features.ANY, choose_by_weights, _unchecked)


@kernel
def play_by_plan(task: Assignment) -> int:
    return play_games(task, features.ANY, choose_by_plan, _unchecked)


@kernel
def play_by_search(task: Assignment) -> int:
    return play_games(task, features.ANY, choose_by_search, _unchecked)


Builds = list[tuple[int, Callable[[Assignment], int]]]

_BY_WEIGHTS: Builds = [
    (features.OPEN, play_by_weights_open),
    (features.COMMON, play_by_weights_common),
    (features.ANY, play_by_weights),
]
KERNELS: dict[str, Builds] = {
    "random": [
        (features.BARE, play_randomly_bare),
        (features.TILES_ONLY, play_randomly_tiles_only),
        (features.OPEN, play_randomly_open),
        (features.COMMON, play_randomly_common),
        (features.ANY, play_randomly),
    ],
    "greedy": _BY_WEIGHTS,
    "human": _BY_WEIGHTS,
    "planner": [(features.ANY, play_by_plan)],
    "lookahead": [(features.ANY, play_by_search)],
    "expert": [(features.ANY, play_by_search)],
}
"""For each bot, the kernels from the narrowest on, with the features that each allows."""
