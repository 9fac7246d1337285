"""The kernels that the bots' loop is built into: for each way to choose, and for some sets of features."""

from collections.abc import Callable

from match3np._bots.choosers import (
    choose_by_plan,
    choose_by_search,
    choose_by_weights,
    choose_randomly,
    choose_randomly_or_by_weights,
)
from match3np._bots.loop import Assignment, play_games
from match3np._engine import features
from match3np._engine.audit import broken_invariant
from match3np._engine.packed_level import PackedLevel
from match3np._engine.state import State
from match3np._jit.decorators import inline, kernel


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
def play_randomly_built_in(task: Assignment) -> int:
    return play_games(task, features.BUILT_IN, choose_randomly, _unchecked)


@kernel
def play_randomly(task: Assignment) -> int:
    return play_games(task, features.ANY, choose_randomly, _unchecked)


@kernel
def play_by_weights_open(task: Assignment) -> int:
    return play_games(task, features.OPEN, choose_by_weights, _unchecked)


@kernel
def play_by_weights_built_in(task: Assignment) -> int:
    return play_games(task, features.BUILT_IN, choose_by_weights, _unchecked)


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
    (features.BUILT_IN, play_by_weights_built_in),
    (features.ANY, play_by_weights),
]
KERNELS: dict[str, Builds] = {
    "random": [
        (features.BARE, play_randomly_bare),
        (features.TILES_ONLY, play_randomly_tiles_only),
        (features.OPEN, play_randomly_open),
        (features.BUILT_IN, play_randomly_built_in),
        (features.ANY, play_randomly),
    ],
    "greedy": _BY_WEIGHTS,
    "human": _BY_WEIGHTS,
    "planner": [(features.ANY, play_by_plan)],
    "lookahead": [(features.ANY, play_by_search)],
}
"""For each bot, the kernels from the narrowest on, with the features that each allows."""
