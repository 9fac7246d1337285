"""The kernels that advance stored games: whole moves for a `Batch`, and a wave at a time for a `Game`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.errors import LevelError
from match3np._engine.actions import code_for_action
from match3np._engine.deal import MAX_DEALS, shuffle_board
from match3np._engine.goals import progress_of
from match3np._engine.moves import is_legal, list_moves_by_call
from match3np._engine.obstacles.sheets import review_barriers
from match3np._engine.packed_level import PackedLevel, level_in
from match3np._engine.packing.memory import Memory
from match3np._engine.state import LIVE, N_DIRECTIONS, NO_MOVES, SCORE, State, state_in
from match3np._engine.turn import ENDED, advance_turn_by_call, begin_move_by_call, resume_game, start_game_by_call
from match3np._jit.decorators import inline, kernel
from match3np._level.level import Level

# A kernel that has played this many waves returns, so that Python sees a Ctrl-C.
WAVES_PER_CALL = 200_000
NO_START = State.allocate(0)


def undealable(level: Level) -> LevelError:
    name = f"the level {level.name!r}" if level.name else "the level"
    return LevelError(
        f"{name} cannot be dealt: {MAX_DEALS:,} tries gave no board that has a legal move and no match among the "
        "dealt tiles. Give it more open cells, other fixed tiles or another number of colors"
    )


def moves_before(start: Memory | None) -> int:
    return 0 if start is None else int(State.records(start)["moves_used"][0])


@kernel
def start_games(
    states: Memory, packed: Memory, slots: NDArray[Any], roots: NDArray[Any], numbers: NDArray[Any], start: Memory
) -> bool:
    """Deal each game, or let it go on from the state in `start`. Tells whether all could be dealt."""
    for i in range(len(slots)):
        state, level = state_in(states, slots[i]), level_in(packed, 0)
        if len(start) > 0:
            resume_game(state, state_in(start, 0), level, roots[i], numbers[i])
        elif not start_game_by_call(state, level, roots[i], numbers[i]):
            return False
    return True


@inline
def _begin_if_legal(state: State, level: PackedLevel, action: int) -> bool:
    if state.end != LIVE or not 0 <= action < level.n_rows * level.n_cols * N_DIRECTIONS:
        return False
    if not is_legal(state, code_for_action(action, level)):
        return False
    begin_move_by_call(state, level, code_for_action(action, level))
    return True


class Standings(NamedTuple):
    """Of each game in a batch. They are copied out while its state is in the processor's cache."""

    ends: NDArray[np.int8]  # LIVE, or the place in END_REASONS
    scores: NDArray[np.int64]
    moves_left: NDArray[np.int32]
    progress: NDArray[np.float32]  # (games, goals)


@inline
def _note_standing(standings: Standings, slot: int, state: State, level: PackedLevel) -> None:
    standings.ends[slot], standings.scores[slot] = state.end, state.done[SCORE]
    standings.moves_left[slot] = level.moves - state.moves_used
    for place in range(level.n_goals):
        standings.progress[slot, place] = progress_of(state, level, level.goals[place])


@kernel
def note_standings(states: Memory, packed: Memory, slots: NDArray[np.int64], standings: Standings) -> None:
    for n in range(len(slots)):
        _note_standing(standings, slots[n], state_in(states, slots[n]), level_in(packed, 0))


@kernel
def step_games(
    states: Memory,
    packed: Memory,
    slots: NDArray[np.int64],
    actions: NDArray[np.int64],
    width: int,
    were_legal: NDArray[Any],
    standings: Standings,
) -> int:
    """Play a move in each of the first slots, by actions for a board of that width. Tells how many it got to."""
    level, n_waves, n = level_in(packed, 0), 0, 0
    while n < len(slots) and n_waves < WAVES_PER_CALL:
        slot, n = slots[n], n + 1
        state, (row, rest) = state_in(states, slot), divmod(actions[slot], width * N_DIRECTIONS)
        row_length = level.n_cols * N_DIRECTIONS
        were_legal[slot] = rest < row_length and _begin_if_legal(state, level, row * row_length + rest)
        if were_legal[slot]:
            while advance_turn_by_call(state, level) != ENDED:
                n_waves += 1
            _note_standing(standings, slot, state, level)
    return n


@kernel
def begin_one_move(state: Memory, packed: Memory, action: int) -> bool:
    return _begin_if_legal(state_in(state, 0), level_in(packed, 0), action)


@kernel
def take_one_step(state: Memory, packed: Memory) -> int:
    return advance_turn_by_call(state_in(state, 0), level_in(packed, 0))


@kernel
def take_up_position(memory: Memory, packed: Memory) -> None:
    """Work out what follows from a board that was written into a state. One without a move is shuffled."""
    state, level = state_in(memory, 0), level_in(packed, 0)
    review_barriers(state.board, level)
    state.end = LIVE if list_moves_by_call(state, level) or shuffle_board(state, level) else NO_MOVES
