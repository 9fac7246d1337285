"""Finding the draws by which a step gives a recorded board, and going on from that board."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.chance import seed_streams
from match3np._engine.gravity.spawning import reset_queues
from match3np._engine.moves import list_moves_by_call
from match3np._engine.obstacles.sheets import cells_of_kind, review_barriers
from match3np._engine.packed_level import NO_LIMIT, PackedLevel, level_in, uses
from match3np._engine.packing.memory import Memory
from match3np._engine.pieces import (
    all_pieces,
    of_color,
    plain_tiles,
    primed,
    special_at,
    specials,
    with_codes,
)
from match3np._engine.random import RULES, advance, below, mix64
from match3np._engine.state import (
    AT_REST,
    COLOR_0,
    COLORED,
    FIRST_KIND,
    LIVE,
    MAX_EXTRA_PLANES,
    MAX_SCRIPTED,
    N_ORIGIN_PLANES,
    N_PLANES,
    NO_MOVES,
    ORIGIN,
    SPECIAL_0,
    TIMER,
    Board,
    State,
    state_in,
)
from match3np._engine.turn import ENDED, FELL, advance_turn_by_call, look_for_wave, play_on
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    down,
    everywhere_if,
    left,
    nothing,
    nth_index,
    right,
    up,
)
from match3np._jit.decorators import inline, kernel, subroutine
from match3np._jit.structs import Row, Struct, copy_into, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.obstacles.kind import MAX_KINDS
from match3np._level.specials.special import MAX_SPECIALS

# What is counted of the pieces that enter: they themselves, each color, each special, and each kind of obstacle; and of
# the steps: they themselves, and those in which a new tile is in a match, ends a run, or is in a run of new tiles.
N_PIECES, FIRST_COLOR = 0, 1
FIRST_SPECIAL = FIRST_COLOR + MAX_COLORS
FIRST_OBSTACLE = FIRST_SPECIAL + MAX_SPECIALS
N_STEPS, IN_MATCH, ENDS_RUN, NEW_RUN, N_TALLIES = range(FIRST_OBSTACLE + MAX_KINDS, FIRST_OBSTACLE + MAX_KINDS + 5)
_N_SAMPLES = 4  # of our own new pieces, for each step
_WAS_THERE = ORIGIN + N_ORIGIN_PLANES - 1
_RESTART_AFTER = 3000  # tries that brought nothing
_FEW_BITS = 12  # so few ways are also drawn blindly, which no local optimum can mislead
_TRIES_FOR_DROPS, _TRIES_FOR_RARE_DROPS = 400, 20_000

CURRENT, RECORDED, TRIAL, HELD, BEST = range(5)  # the states of a search
N_STATES = 5


class ComparedPlanes(Struct):
    """A bit of one kind's layers or countdown, at both heights, since a log does not tell the height."""

    lower: int
    upper: int
    is_carried: int


class LoggedCount(Struct):
    counter: int  # its place in `State.done`
    least: int
    most: int


class Retrace(Struct):
    wrong: Bitboard  # the cells in which the best draw differs
    new: Bitboard  # those of its pieces that entered, or were shuffled
    always_wrong: Bitboard
    key: np.uint64
    most_tries: int
    is_logged: int  # the log has a board for this step. Else it must change nothing
    takes_end: int  # the board is of the conveyors' step and the end of the move together
    goes_on: int  # the log has more moves, so the game does not end
    step: int
    cost: int
    n_bits: int
    n_counts: int
    counts: Annotated[Row[LoggedCount], FIRST_KIND + MAX_KINDS]
    n_compared: int
    compared: Annotated[Row[ComparedPlanes], MAX_EXTRA_PLANES]
    ours: Annotated[Row[int], N_TALLIES]
    theirs: Annotated[Row[int], N_TALLIES]


_retrace_in = viewer(Retrace)


@inline
def _next_key(task: Retrace) -> np.uint64:
    task.key = advance(task.key)
    return mix64(task.key)


@inline
def _copy_state(words: NDArray[np.uint64], target: int, source: int) -> None:
    for word in range(words.shape[1]):
        words[target, word] = words[source, word]


@subroutine
def _take_step(state: State, level: PackedLevel, task: Retrace) -> int:
    state.board.extra[_WAS_THERE], state.script.n_made, state.script.n_bits = all_pieces(state.board, level), 0, 0
    step = advance_turn_by_call(state, level)
    if step == FELL and task.takes_end and not state.pending.is_wave_due:
        step = advance_turn_by_call(state, level)
    if step == ENDED and task.goes_on and state.end != LIVE and state.end != NO_MOVES:
        play_on(state, level)
    return step


@inline
def _entered(board: Board, level: PackedLevel) -> Bitboard:
    return all_pieces(board, level) & ~board.extra[_WAS_THERE] & ~board.barriers.fixed


@subroutine
def _other_specials(ours: Board, theirs: Board, level: PackedLevel) -> Bitboard:
    """A primed tile is what it was before, since a log does not tell them apart."""
    cells, own = nothing(), primed(ours)
    for plane in range(SPECIAL_0, N_PLANES):
        cells |= (ours.planes[plane] ^ theirs.planes[plane]) & ~own
    for n in range(count(own)):
        cell = cell_at(nth_index(own, n))
        names = level.codes_by_name[level.specials[special_at(ours, cell)].name]
        cells |= cell & ~with_codes(theirs, level, names)
    return cells


@subroutine
def _differences(ours: Board, theirs: Board, level: PackedLevel, task: Retrace, new: Bitboard) -> Bitboard:
    """A new piece matches any tile. What an effect put matches any color, unless a spawner may have dropped it."""
    colors, others = nothing(), ours.planes[COLORED] ^ theirs.planes[COLORED]
    for plane in range(COLOR_0, COLORED):
        colors |= (ours.planes[plane] ^ theirs.planes[plane]) & ours.planes[COLORED]
    others |= _other_specials(ours, theirs, level)
    may_drop = everywhere_if(uses(level, features.DROPS))
    anything = new & (may_drop | (ours.planes[COLORED] & ~specials(ours, level)))
    wrong = (colors & ~new) | (others & ~anything) | (all_pieces(ours, level) ^ all_pieces(theirs, level))
    for place in range(task.n_compared):
        planes = task.compared[place]
        own = ours.extra[planes.lower] | ours.extra[planes.upper]
        differing = own ^ (theirs.extra[planes.lower] | theirs.extra[planes.upper])
        wrong |= differing & ~(new & may_drop & everywhere_if(planes.is_carried != 0))
    return wrong & level.cells


@subroutine
def _judge(trial: State, before: State, theirs: Board, level: PackedLevel, task: Retrace, step: int) -> int:
    """How far the step is from the recorded one. It leaves the cells in the task."""
    board, n_wrong = trial.board, 0
    new = _entered(board, level) & everywhere_if(task.is_logged != 0 and (step != ENDED or task.takes_end != 0))
    wrong = _differences(board, theirs, level, task, new)
    if trial.n_shuffles > before.n_shuffles and (task.is_logged or not task.goes_on):
        cells, is_same_stock = plain_tiles(board, level), True
        for color in range(MAX_COLORS):
            is_same_stock &= count(cells & of_color(board, color)) == count(cells & of_color(theirs, color))
        if is_same_stock or any_set(new):
            new |= cells
            wrong = (cells & ~plain_tiles(theirs, level)) | _differences(board, theirs, level, task, new)
    if trial.end == TIMER and not task.is_logged:  # no cell can say that a countdown is at 0
        wrong = nothing()
    for place in range(task.n_counts):
        logged = task.counts[place]
        n_wrong += not logged.least <= trial.done[logged.counter] <= logged.most
    task.wrong, task.new = wrong, new
    return count(wrong) + n_wrong


@subroutine
def _tally(tallies: Row[int], state: State, level: PackedLevel, new: Bitboard) -> None:
    board, seen = state.board, state.pending
    tallies[N_PIECES] += count(new)
    for color in range(MAX_COLORS):
        tallies[FIRST_COLOR + color] += count(new & of_color(board, color))
    for name in range(level.n_special_names):
        tallies[FIRST_SPECIAL + name] += count(new & with_codes(board, level, level.codes_by_name[name]))
    for kind in range(level.n_kinds):
        if level.kinds[kind].traits & (features.MOVING | features.MARK):
            tallies[FIRST_OBSTACLE + kind] += count(new & cells_of_kind(board, level, kind))
    across, along = seen.row_middles, seen.column_middles
    tallies[N_STEPS] += 1
    tallies[IN_MATCH] += any_set(new & seen.cells)
    tallies[ENDS_RUN] += any_set(new & (right(across) | down(along)))
    tallies[NEW_RUN] += any_set(new & ((across & left(new) & right(new)) | (along & up(new) & down(new))))


@subroutine
def _adopt(state: State, theirs: Board, level: PackedLevel, wrong: Bitboard, new: Bitboard) -> None:
    """Take the recorded board's contents in these cells. Elsewhere ours knows more, such as what is primed."""
    board = state.board
    for plane in range(N_PLANES):
        board.planes[plane] ^= (board.planes[plane] ^ theirs.planes[plane]) & (wrong | new)
    for plane in range(ORIGIN + N_ORIGIN_PLANES, level.end_extra):
        cells = wrong | (new & everywhere_if(plane < level.end_carried))
        board.extra[plane] ^= (board.extra[plane] ^ theirs.extra[plane]) & cells
    review_barriers(board, level)
    if state.phase == AT_REST:
        list_moves_by_call(state, level)
    else:
        look_for_wave(state, level)


@subroutine
def _vary(trial: State, held: State, task: Retrace) -> None:
    """Give the trial the choices of the draw that is held, with one or two of them changed."""
    choices, n = trial.script.choices, min(held.script.n_made, MAX_SCRIPTED)
    for place in range(MAX_SCRIPTED):
        choices[place] = held.script.choices[place] if place < n else -1
    how, first, second = below(_next_key(task), 20), below(_next_key(task), n), below(_next_key(task), n)
    trial.streams[RULES] = _next_key(task)
    if how < 2:
        choices[first], choices[second] = choices[second], choices[first]
    elif how == 2:
        for place in range(first, MAX_SCRIPTED - 1):
            choices[place] = choices[place + 1]
    elif how == 3:
        for place in range(MAX_SCRIPTED - 1, first, -1):
            choices[place] = choices[place - 1]
        choices[first] = -1
    else:
        choices[first] = choices[second if how < 9 else first] = -1


@inline
def _begin_trial(words: NDArray[np.uint64], trial: State, level: PackedLevel, key: np.uint64) -> None:
    _copy_state(words, TRIAL, CURRENT)
    seed_streams(trial, key, 0)
    reset_queues(trial, level)
    trial.script.is_on = True
    for place in range(MAX_SCRIPTED):
        trial.script.choices[place] = -1


@kernel
def retrace_step(states: Memory, words: NDArray[np.uint64], packed: Memory, room: Memory) -> None:
    """Anneal the step's choices until it gives the recorded board. `words` is `states` as another type."""
    level, task = level_in(packed, 0), _retrace_in(room, 0)
    current, theirs = state_in(states, CURRENT), state_in(states, RECORDED).board
    trial, held = state_in(states, TRIAL), state_in(states, HELD)
    review_barriers(theirs, level)
    task.cost, task.n_bits, task.always_wrong = NO_LIMIT, 0, level.cells
    wrong = new = nothing()
    held_key, held_cost, n_tries, n_vain = task.key, NO_LIMIT, 0, 0
    while True:
        # The tiles and drops stay as in the draw that is held, but for now and then.
        is_blind = held.script.n_bits == 0 or (task.n_bits <= _FEW_BITS and n_tries % 2 == 1)
        is_varied = held_cost < NO_LIMIT and not is_blind
        key = held_key if is_varied and below(_next_key(task), 12) > 0 else _next_key(task)
        _begin_trial(words, trial, level, key)
        if is_varied and key == held_key:
            _vary(trial, held, task)
        elif is_varied:
            copy_into(trial.script, held.script)
        step = _take_step(trial, level, task)
        cost = _judge(trial, current, theirs, level, task, step)
        task.always_wrong &= task.wrong
        task.n_bits, n_tries, n_vain = max(task.n_bits, trial.script.n_bits), n_tries + 1, n_vain + 1
        if cost < task.cost:
            task.cost, task.step, wrong, new, n_vain = cost, step, task.wrong, task.new, 0
            _copy_state(words, BEST, TRIAL)
        if cost <= held_cost or (cost <= held_cost + 3 and below(_next_key(task), 1 << 3 * (cost - held_cost)) == 0):
            held_key, held_cost = key, cost
            copy_into(held.script, trial.script)
        if n_vain == _RESTART_AFTER:
            held_cost, n_vain = NO_LIMIT, 0
        enough = (60 << min(task.n_bits, 24)) * (task.n_bits > 0)
        if level.n_drops > 0 or trial.end == NO_MOVES:
            enough += _TRIES_FOR_RARE_DROPS if any_set(wrong) and not any_set(task.always_wrong) else _TRIES_FOR_DROPS
        if cost == 0 or n_tries >= min(enough, task.most_tries):
            break
    task.wrong, task.new = wrong, new


@kernel
def go_on(states: Memory, words: NDArray[np.uint64], packed: Memory, room: Memory, is_tallied: bool) -> None:
    """Make the best draw the current state, with the recorded board. New pieces are counted beside draws of ours."""
    level, task = level_in(packed, 0), _retrace_in(room, 0)
    for _ in range(_N_SAMPLES * is_tallied):
        trial = state_in(states, TRIAL)
        _begin_trial(words, trial, level, _next_key(task))
        copy_into(trial.script, state_in(states, BEST).script)
        _take_step(trial, level, task)
        _tally(task.ours, trial, level, _entered(trial.board, level))
    _copy_state(words, CURRENT, BEST)
    _adopt(state_in(states, CURRENT), state_in(states, RECORDED).board, level, task.wrong, task.new)
    if is_tallied:
        _tally(task.theirs, state_in(states, CURRENT), level, task.new)
