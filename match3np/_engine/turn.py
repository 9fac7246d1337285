"""The course of a game (rule 12). A move is `begin_move`, and then `advance_turn` until it gives ENDED."""

import numpy as np

from match3np._engine import features
from match3np._engine.chance import seed_streams
from match3np._engine.deal import MAX_DEALS, lay_deal, shuffle_board
from match3np._engine.effects.triggers import is_any_due, run_generators, take_occasion
from match3np._engine.goals import all_met
from match3np._engine.gravity.falling import settle
from match3np._engine.gravity.shifts import turn_conveyors
from match3np._engine.gravity.spawning import reset_queues, start_timers
from match3np._engine.moves import Swap, list_moves, list_moves_by_call, swap_for_code, swapped
from match3np._engine.obstacles.putting import scatter
from match3np._engine.obstacles.sheets import cells_with, count_down, removed_counter, set_number
from match3np._engine.packed_level import ON_MOVE, ON_REST, PackedLevel, has_trigger, may_use, uses
from match3np._engine.pieces import are_mere_colors, copy_board, is_bare, move_colors, move_pieces
from match3np._engine.random import N_STREAMS, stream_key
from match3np._engine.specials import triggered_by_move
from match3np._engine.state import (
    ACTED,
    AT_REST,
    CASCADING,
    COMPLETED,
    CONVEYED,
    ENDLESS,
    FIRST_FIRED,
    LIVE,
    N_DIRECTIONS,
    NO_MOVES,
    OPENING,
    OUT_OF_MOVES,
    SCORE,
    TIMER,
    WON,
    Board,
    State,
)
from match3np._engine.wave import detect_matches, strike_wave
from match3np._jit.bitboards.operations import any_set, nothing, rows
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import rarely
from match3np._level.keys import MAX_SCORE

# What a step of a turn did. Pieces fall without a wave after the conveyors' step, and in the deal.
WAVE, FELL, ENDED, NOTHING = range(4)


@inline
def _open_game(state: State, level: PackedLevel) -> bool:
    """From the dealt board to that of the first move (rules 9 and 50). Tells whether all found room."""
    if uses(level, features.TIMED_DROPS):
        start_timers(state, level, 0)
    if uses(level, features.STARTS_WITH_GAPS):
        state.phase = OPENING
        advance_turn_by_call(state, level)
        state.phase, state.pending.is_wave_due = AT_REST, False
    return not uses(level, features.SCATTER) or scatter(state, level)


@inline
def start_game(state: State, level: PackedLevel, root: np.uint64, game: int) -> bool:
    """Tells whether the level could be dealt."""
    seed_streams(state, root, game)
    reset_queues(state, level)
    for counter in range(FIRST_FIRED if is_bare(level) else FIRST_FIRED + level.n_special_names):
        state.done[counter] = 0
    for kind in range(0 if is_bare(level) else level.n_kinds):
        state.done[removed_counter(kind)] = state.done[removed_counter(kind) + 1] = 0
    for memo in range(0 if is_bare(level) else level.n_memos):
        state.memos[memo] = 0
    state.moves_used = state.n_cleared = state.n_waves = state.n_shuffles = 0
    state.longest_cascade = state.is_endless = state.pending.is_wave_due = 0
    state.phase, state.end = AT_REST, LIVE
    for attempt in range(MAX_DEALS):
        is_laid = lay_deal(state, level, attempt) and _open_game(state, level)
        if is_laid and (list_moves(state, level) if is_bare(level) else list_moves_by_call(state, level)):
            return True
    return False


@inline
def swap_and_detect(state: State, level: PackedLevel, swap: Swap) -> None:
    board, wave, both = state.board, state.wave, swap.source | swap.target
    if may_use(level, features.SHIELDED_TILES):
        wave.is_idle = False
    if may_use(level, features.SPECIALS):
        wave.source, wave.target, wave.triggered = swap.source, swap.target, nothing()
    if are_mere_colors(board, level, both):
        move_colors(board, level, swapped, swap)
    else:
        move_pieces(board, level, swapped, swap)
        if may_use(level, features.SPECIALS):
            wave.triggered = triggered_by_move(board, level, swap.source, swap.target)
    detect_matches(state, level)


@inline
def begin_move(state: State, level: PackedLevel, code: int) -> None:
    state.phase, state.wave.number = CASCADING, 0
    if uses(level, features.TIMED_DROPS):
        start_timers(state, level, state.moves_used + 1)
    swap_and_detect(state, level, swap_for_code(code))


@inline
def _prepare_move(state: State, level: PackedLevel) -> None:
    if uses(level, features.MAKES):
        run_generators(state, level)
    if rarely(not list_moves(state, level)) and not shuffle_board(state, level):
        state.end = NO_MOVES


@inline
def _end_move(state: State, level: PackedLevel, is_won: bool) -> None:
    if has_trigger(level, ON_MOVE) and state.phase != ACTED and not (is_won or state.is_endless):
        take_occasion(state, level, ON_MOVE)  # none is due, but the time counts
    state.phase = AT_REST
    state.moves_used += 1
    state.n_waves += state.wave.number
    state.longest_cascade = max(state.longest_cascade, state.wave.number)
    if is_won:
        state.end = WON
        state.done[SCORE] += level.move_left_points * max(level.moves - state.moves_used, 0)
    elif state.is_endless:
        state.end = ENDLESS
    elif uses(level, features.COUNTDOWN) and count_down(state.board, level):
        state.end = TIMER
    elif state.moves_used == level.moves:
        state.end = OUT_OF_MOVES if level.n_goals > 0 else COMPLETED
    else:
        _prepare_move(state, level)
    state.done[SCORE] = min(state.done[SCORE], MAX_SCORE)


@subroutine
def _find_occasion(state: State, level: PackedLevel) -> None:
    """A board at rest may make a wave due, and so may the end of the move (rule 52)."""
    wave, is_last_phase = state.wave, state.phase == (CONVEYED if uses(level, features.CONVEYORS) else CASCADING)
    if has_trigger(level, ON_REST) and is_any_due(state, level, ON_REST):
        wave.occasions = 1 << ON_REST
    elif has_trigger(level, ON_MOVE) and is_last_phase and not all_met(state, level):
        wave.occasions = is_any_due(state, level, ON_MOVE) << ON_MOVE
    state.pending.is_wave_due = wave.occasions != 0


@inline
def look_for_wave(state: State, level: PackedLevel) -> None:
    """Call when a move's board has settled."""
    detect_matches(state, level)
    is_possible = has_trigger(level, ON_REST) or has_trigger(level, ON_MOVE)
    if is_possible and not (state.pending.is_wave_due or state.is_endless) and state.phase != OPENING:
        _find_occasion(state, level)


@inline
def advance_turn(state: State, level: PackedLevel) -> int:
    """Take the turn's next step, and tell what it was."""
    step = WAVE
    if not strike_wave(state, level):
        if state.phase == AT_REST:
            return NOTHING
        step = FELL
        if not (may_use(level, features.STARTS_WITH_GAPS) and state.phase == OPENING):
            is_won = all_met(state, level)
            if not (uses(level, features.CONVEYORS) and state.phase == CASCADING) or is_won or state.is_endless:
                _end_move(state, level, is_won)
                return ENDED
            state.phase, state.wave.is_idle = CONVEYED, False
            turn_conveyors(state.board, level)
    settle(state, level, state.phase != OPENING)
    look_for_wave(state, level)
    return step


@subroutine
def play_on(state: State, level: PackedLevel) -> None:
    """Take a game that the move limit has ended on to its next move. The limit does not end it again."""
    state.end = LIVE
    _prepare_move(state, level)


@subroutine
def start_game_by_call(state: State, level: PackedLevel, root: np.uint64, game: int) -> bool:
    return start_game(state, level, root, game)


@subroutine
def begin_move_by_call(state: State, level: PackedLevel, code: int) -> None:
    begin_move(state, level, code)


@subroutine
def advance_turn_by_call(state: State, level: PackedLevel) -> int:
    return advance_turn(state, level)


@inline
def play_move(state: State, level: PackedLevel, code: int) -> None:
    """A whole turn."""
    begin_move_by_call(state, level, code)
    while advance_turn_by_call(state, level) != ENDED:
        pass


@subroutine
def branch_off(branch: State, state: State, level: PackedLevel, key: np.uint64) -> None:
    """The game as it stands between moves, with another future: nothing is left of its streams and queued tiles."""
    copy_board(branch.board, state.board, level)
    seed_streams(branch, key, 0)
    reset_queues(branch, level)
    for counter in range(removed_counter(level.n_kinds)):
        branch.done[counter] = state.done[counter]
    for direction in range(N_DIRECTIONS):
        branch.legal[direction] = state.legal[direction]
    for memo in range(level.n_memos):
        branch.memos[memo] = state.memos[memo]
    branch.phase, branch.end, branch.moves_used, branch.due_drops = (
        AT_REST,
        state.end,
        state.moves_used,
        state.due_drops,
    )
    branch.n_cleared, branch.n_waves, branch.n_shuffles = state.n_cleared, state.n_waves, state.n_shuffles
    branch.longest_cascade, branch.is_endless, branch.pending.is_wave_due = state.longest_cascade, state.is_endless, 0


@subroutine
def blindfold(board: Board, level: PackedLevel) -> None:
    """Take out what a player cannot know: the pieces to come, and under which floor something is buried."""
    set_number(board, level.n_first_left, rows(-1), 0)
    anywhere = cells_with(board, level, features.FLOOR) if level.end_buried > level.n_sheets else nothing()
    for place in range(level.n_sheets, level.end_buried):
        presence = level.sheets[place].presence
        if any_set(board.extra[presence]):
            board.extra[presence], anywhere = anywhere, nothing()


@inline
def imagine(branch: State, state: State, level: PackedLevel, key: np.uint64) -> None:
    branch_off(branch, state, level, key)
    blindfold(branch.board, level)


@inline
def resume_game(state: State, start: State, level: PackedLevel, root: np.uint64, game: int) -> None:
    """A game that goes on from a position, on tiles that no game from the deal gets."""
    branch_off(state, start, level, stream_key(root, game, N_STREAMS))
