"""The moves that built-in bots would play in a policy's games."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._batch.batch import Batch, Observation
from match3np._bots.bot import Bot, plan_of, weights_of
from match3np._bots.choosers import Chooser, choose_by_plan, choose_by_search, choose_randomly_or_by_weights
from match3np._bots.scratch import Scratch, scratch_in
from match3np._bots.weights import weights_in
from match3np._engine.packed_level import level_in
from match3np._engine.state import State, state_in
from match3np._jit.decorators import inline, kernel
from match3np._packing.actions import action_for_code
from match3np._packing.bitboards import Memory
from match3np._random.streams import BOT


class _Question(NamedTuple):
    level: Memory
    weights: Memory
    plan: Memory
    scratch: Memory


@inline
def _choose_in_each(states: Memory, question: _Question, actions: NDArray[np.int64], choose: Chooser) -> None:
    level, weights = level_in(question.level, 0), weights_in(question.weights, 0)
    for slot in range(len(states)):
        code = choose(state_in(states, slot), scratch_in(question.scratch, 0), level, weights, question.plan)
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


_KERNELS = {"planner": _ask_by_plan, "lookahead": _ask_by_search}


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
        question = _Question(batch.packed.memory, weights_of(bot), plan_of(bot, batch.level), Scratch.allocate())
        actions = np.empty(len(batch.states), np.int64)
        at_once = 1 if bot.name == "lookahead" else len(actions)  # so that Python sees a Ctrl-C
        for first in range(0, len(actions), at_once):
            part = slice(first, first + at_once)
            _KERNELS.get(bot.name, _ask_by_weights)(batch.states[part], question, actions[part])
        return actions
