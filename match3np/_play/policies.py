"""Plays a chunk of games in step with moves from a user's Python function, which may ask a built-in bot."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot, bot_weights, evaluator_of
from match3np._bots.choosers import Chooser, choose_by_plan, choose_by_search, choose_randomly_or_by_weights
from match3np._bots.scratch import Scratch, scratch_in
from match3np._bots.weights import weights_in
from match3np._core.errors import IllegalMoveError
from match3np._engine.actions import action_for_code, code_for_action, move_of
from match3np._engine.packed_level import NONE, level_in
from match3np._engine.packing.memory import Memory
from match3np._engine.random import BOT, BotSeed, seed_root, stream_key
from match3np._engine.state import LIVE, State, state_in
from match3np._engine.stepping import WAVES_PER_CALL, moves_before
from match3np._engine.turn import ENDED, NOTHING, WAVE, advance_turn_by_call, begin_move_by_call
from match3np._jit.decorators import inline, kernel
from match3np._level.level import Level
from match3np._play.batch import Batch, Observation
from match3np._play.ledger import (
    CLEARED,
    Chunk,
    Ledger,
    add_heat,
    close_ledger,
    heat_in,
    new_ledger,
    note_end,
    note_move,
)


class _Question(NamedTuple):
    level: Memory
    weights: Memory
    evaluator: Memory
    scratch: Memory


@inline
def _choose_in_each(states: Memory, question: _Question, actions: NDArray[np.int64], choose: Chooser) -> None:
    level, weights = level_in(question.level, 0), weights_in(question.weights, 0)
    for slot in range(len(states)):
        code = choose(state_in(states, slot), scratch_in(question.scratch, 0), level, weights, question.evaluator)
        actions[slot] = action_for_code(code, level)


@kernel
def _ask_by_weights(states: Memory, question: _Question, actions: NDArray[np.int64]) -> None:
    _choose_in_each(states, question, actions, choose_randomly_or_by_weights)


@kernel
def _ask_by_plan(states: Memory, question: _Question, actions: NDArray[np.int64]) -> None:
    _choose_in_each(states, question, actions, choose_by_plan)


@kernel
def _ask_by_search(states: Memory, question: _Question, actions: NDArray[np.int64]) -> None:
    _choose_in_each(states, question, actions, choose_by_search)


_KERNELS = {"planner": _ask_by_plan, "lookahead": _ask_by_search, "expert": _ask_by_search}


class AskableObservation(dict[str, NDArray[Any]]):
    """An observation that knows its games, while a policy looks at it. Its copies are plain dicts."""

    def __init__(self, observation: Observation, batch: Batch) -> None:
        super().__init__(observation)
        self._batch, self._streams = batch, State.records(batch.states)["streams"][:, BOT].copy()

    def __enter__(self) -> "AskableObservation":
        return self

    def __exit__(self, *_: object) -> None:
        del self._batch

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _choices(self, bot: Bot) -> NDArray[np.int64] | None:
        """None once the games have moved on."""
        if not hasattr(self, "_batch"):
            return None
        batch = self._batch
        # Every bot draws once for a move. So each answer is the one that the bot would give if it played alone.
        State.records(batch.states)["streams"][:, BOT] = self._streams
        question = _Question(
            batch.packed(0).memory, bot_weights(bot), evaluator_of(bot, batch.levels[0]), Scratch.allocate()
        )
        actions = np.empty(len(batch.states), np.int64)
        at_once = 1 if bot.name == "lookahead" else len(actions)  # so that Python sees a Ctrl-C
        for first in range(0, len(actions), at_once):
            part = slice(first, first + at_once)
            _KERNELS.get(bot.name, _ask_by_weights)(batch.states[part], question, actions[part])
        return actions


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


@kernel
def _seed_bots(states: Memory, root: np.uint64, first_game: int) -> None:
    for slot in range(len(states)):
        state_in(states, slot).streams[BOT] = stream_key(root, first_game + slot, BOT)


def play_policy(
    level: Level,
    function: Callable[..., Any],
    root: np.uint64,
    first_game: int,
    n_games: int,
    start: Memory | None,
    first_action: int,
    bot_seed: BotSeed | None,
) -> Chunk:
    batch, ledger, games = Batch([level], n_games), new_ledger(level, n_games), np.arange(n_games)
    batch.reset(games, root, 0 if bot_seed and bot_seed.repeats_tiles else first_game + games, start=start)
    if bot_seed:
        _seed_bots(batch.states, seed_root(bot_seed.seed), first_game)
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
            slot = _step(batch.states, batch.packed(0).memory, actions, games, ledger, slot)
        played.append((games, actions.astype(np.uint16)))
        games = games[batch.keep_live()]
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
