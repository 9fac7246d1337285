"""The kernels that advance stored games: whole moves for a `Batch`, and a wave at a time for a `Game`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._bots.appraisal import best_move, taste_in
from match3np._core.errors import LevelError
from match3np._engine import features
from match3np._engine.deal import MAX_DEALS
from match3np._engine.moves import is_legal
from match3np._engine.state import LIVE, N_DIRECTIONS, Rules, State, rules_in, state_in, within
from match3np._engine.turn import begin_move, end_move, start_game
from match3np._engine.wave import play_wave
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import local_copy
from match3np._level.level import Level
from match3np._packing.actions import action_for_swap, swap_for_action
from match3np._packing.packing import Memory

# A kernel that has played this many waves returns, so that Python sees a Ctrl-C.
WAVES_PER_CALL = 200_000


def undealable(level: Level) -> LevelError:
    name = f"the level {level.name!r}" if level.name else "the level"
    return LevelError(
        f"{name} cannot be dealt: {MAX_DEALS:,} tries gave no board that has a legal move and no match among the "
        "dealt tiles. Give it more open cells, other fixed tiles or another number of colors"
    )


@kernel
def start_games(states: Memory, rules: Memory, slots: NDArray[Any], roots: NDArray[Any], numbers: NDArray[Any]) -> bool:
    i = 0
    while i < len(slots) and start_game(state_in(states, slots[i]), rules_in(rules, 0), roots[i], numbers[i]):
        i += 1
    return i == len(slots)


@inline
def _begin_if_legal(state: State, rules: Rules, action: int) -> bool:
    if state.end != LIVE or not 0 <= action < rules.n_rows * rules.n_cols * N_DIRECTIONS:
        return False
    swap = swap_for_action(action, rules)
    if not is_legal(state, swap):
        return False
    begin_move(state, rules, swap)
    return True


@kernel
def step_games(states: Memory, memory: Memory, actions: NDArray[np.int64], were_legal: NDArray[Any], slot: int) -> int:
    """Play one move in each game from `slot` on. Gives the slot to go on from."""
    rules, n_waves = within(rules_in(memory, 0), features.UNTRACED), 0
    while slot < len(actions) and n_waves < WAVES_PER_CALL:
        state = state_in(states, slot)
        were_legal[slot] = _begin_if_legal(state, rules, actions[slot])
        if were_legal[slot]:
            while play_wave(state, rules):
                n_waves += 1
            end_move(state, rules)
        slot += 1
    return slot


@kernel
def begin_one_move(state: Memory, rules: Memory, action: int) -> bool:
    return _begin_if_legal(state_in(state, 0), rules_in(rules, 0), action)


@kernel
def play_one_wave(state: Memory, rules: Memory) -> bool:
    return play_wave(state_in(state, 0), rules_in(rules, 0))


@kernel
def end_one_move(state: Memory, rules: Memory) -> None:
    end_move(state_in(state, 0), rules_in(rules, 0))


@kernel
def best_action(state: Memory, memory: Memory, taste: Memory) -> int:
    rules, copy = within(rules_in(memory, 0), features.UNTRACED), local_copy(state_in(state, 0))
    return action_for_swap(best_move(copy, local_copy(copy), rules, taste_in(taste, 0)), rules)
