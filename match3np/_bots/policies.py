"""Plays a chunk of games in step, with moves from a user's Python function."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._batch.batch import Batch
from match3np._batch.stepping import WAVES_PER_CALL, moves_before
from match3np._bots.asking import AskableObservation
from match3np._bots.heat import add_heat, heat_in
from match3np._bots.ledger import CLEARED, Chunk, Ledger, close_ledger, new_ledger, note_end, note_move
from match3np._core.errors import IllegalMoveError
from match3np._engine.packed_level import NONE, level_in
from match3np._engine.state import LIVE, state_in
from match3np._engine.turn import ENDED, NOTHING, WAVE, advance_turn_by_call, begin_move_by_call
from match3np._jit.decorators import kernel
from match3np._level.level import Level
from match3np._packing.actions import code_for_action, move_of
from match3np._packing.bitboards import Memory


@kernel
def _step(states: Memory, memory: Memory, actions: NDArray[Any], games: NDArray[Any], ledger: Ledger, slot: int) -> int:
    """Play each slot's legal action, from `slot` on. Gives the slot to go on from."""
    level, n_waves = level_in(memory, 0), 0
    while slot < len(actions) and n_waves < WAVES_PER_CALL:
        state = state_in(states, slot)
        begin_move_by_call(state, level, code_for_action(actions[slot], level))
        step = NOTHING
        while step != ENDED:
            step = advance_turn_by_call(state, level)
            if step == WAVE:
                add_heat(heat_in(ledger.heat, CLEARED), state.wave.cleared)
        note_move(ledger, state)
        if state.end != LIVE:
            note_end(ledger, games[slot], state, level)
            ledger.n_cut_off[0] += state.is_endless
        slot, n_waves = slot + 1, n_waves + state.wave.number
    return slot


def play_policy(
    level: Level,
    function: Callable[..., Any],
    root: np.uint64,
    first_game: int,
    n_games: int,
    start: Memory | None,
    first_action: int,
) -> Chunk:
    batch, ledger, games = Batch(level, n_games), new_ledger(level, n_games), np.arange(n_games)
    batch.reset(games, root, first_game + games, start)
    played: list[tuple[NDArray[np.int64], NDArray[np.uint16]]] = []
    while len(games):
        if played or first_action == NONE:
            observation, masks = batch.observe()
            with AskableObservation(observation, batch) as shown:
                actions = _checked(function(shown, masks.copy()), masks, first_game + games, level)
        else:
            actions = np.full(n_games, first_action, np.int64)
        slot = 0
        while slot < len(games):
            slot = _step(batch.states, batch.packed.memory, actions, games, ledger, slot)
        played.append((games, actions.astype(np.uint16)))
        is_live = batch.end_codes == LIVE
        if not is_live.all():
            batch.keep(is_live)
            games = games[is_live]
    moves_used = ledger.columns.moves_used - moves_before(start)
    starts, all_actions = np.cumsum(moves_used) - moves_used, np.empty(moves_used.sum(), np.uint16)
    for move, (movers, their_actions) in enumerate(played):
        all_actions[starts[movers] + move] = their_actions
    return close_ledger(ledger, level, first_game, all_actions)


def _checked(answer: Any, masks: NDArray[np.bool_], games: NDArray[Any], level: Level) -> NDArray[np.int64]:
    actions = np.asarray(answer)
    if actions.dtype.kind not in "iu":
        found = "None" if answer is None else actions.dtype.name
        raise TypeError(f"a policy must return an array of whole numbers, one action for each game, not {found}")
    if actions.shape != (len(masks),):
        raise ValueError(
            f"the policy got {len(masks)} games, so must return shape ({len(masks)},), not {actions.shape}"
        )
    actions = np.array(actions, np.int64)
    exists = (actions >= 0) & (actions < masks.shape[1])
    is_legal = exists & masks[np.arange(len(masks)), actions * exists]
    if not is_legal.all():
        slot = is_legal.argmin()
        meaning = f"the move {tuple(move_of(actions[slot], level.cols))}" if exists[slot] else "which does not exist"
        raise IllegalMoveError(
            f"in game {games[slot]}, the policy chose action {actions[slot]}, {meaning}. "
            "It must choose an action whose mask is True"
        )
    return actions
