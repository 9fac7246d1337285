"""An agent that was trained in an environment, as a policy for any level that fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot, is_nameless, policy
from match3np._engine.state import N_DIRECTIONS
from match3np._level.level import Level
from match3np._play.batch import Observation, Padding


@dataclass(frozen=True)
class Agent:
    function: Callable[..., Any]
    padding: Padding

    def __call__(self, observation: Observation, masks: NDArray[np.bool_]) -> Any:
        (n, _, rows, cols), n_goals = observation["planes"].shape, observation["goals"].shape[1]
        (most_rows, most_cols), most_goals = self.padding
        if rows > most_rows or cols > most_cols or n_goals > most_goals:
            raise ValueError(
                f"the level has {rows}x{cols} cells and {n_goals} goals, and the agent's environment has room for "
                f"{most_rows}x{most_cols} and {most_goals}. Train it on a set of levels that includes this one"
            )
        padded, legal = self.padding.blank(n)
        self.padding.put(padded, legal, slice(None), observation, masks)
        actions = np.asarray(self.function(as_in_environment(padded), legal))
        if actions.dtype.kind not in "iu":
            return actions  # which is refused
        row, rest = np.divmod(actions, most_cols * N_DIRECTIONS)
        return np.where(rest < cols * N_DIRECTIONS, row * cols * N_DIRECTIONS + rest, -1)


def as_in_environment(observation: Observation) -> Observation:
    """Trainers take no space without a dimension."""
    return observation | {"moves_left": observation["moves_left"][:, None]}


def agent_bot(function: Callable[..., Any], name: str | None, levels: Sequence[Level]) -> Bot:
    bot = policy(function, name=name)
    return policy(Agent(function, Padding.of(levels)), name=None if is_nameless(bot) else bot.name)
