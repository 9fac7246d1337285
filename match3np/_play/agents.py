"""An agent that was trained in an environment, as a policy for any level that fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot, is_nameless, policy
from match3np._engine.state import N_DIRECTIONS
from match3np._level.level import Level
from match3np._play.batch import Observation, room_for
from match3np._play.observations import padded_planes


@dataclass(frozen=True)
class Agent:
    function: Callable[..., Any]
    shape: tuple[int, int]
    n_goals: int

    def __call__(self, observation: Observation, masks: NDArray[np.bool_]) -> Any:
        (n, _, rows, cols), n_goals = observation["planes"].shape, observation["goals"].shape[1]
        (most_rows, most_cols), most_goals = self.shape, self.n_goals
        if rows > most_rows or cols > most_cols or n_goals > most_goals:
            raise ValueError(
                f"the level has {rows}x{cols} cells and {n_goals} goals, and the agent's environment has room for "
                f"{most_rows}x{most_cols} and {most_goals}. Train it on a set of levels that includes this one"
            )
        goals = np.pad(observation["goals"], ((0, 0), (0, most_goals - n_goals)), constant_values=1)
        padded = observation | {"planes": padded_planes(observation["planes"], self.shape), "goals": goals}
        legal = np.zeros((n, *self.shape, N_DIRECTIONS), bool)
        legal[:, :rows, :cols] = masks.reshape(n, rows, cols, N_DIRECTIONS)
        actions = np.asarray(self.function(as_in_environment(padded), legal.reshape(n, -1)))
        if actions.dtype.kind not in "iu":
            return actions  # which is refused
        row, rest = np.divmod(actions, most_cols * N_DIRECTIONS)
        return np.where(rest < cols * N_DIRECTIONS, row * cols * N_DIRECTIONS + rest, -1)


def as_in_environment(observation: Observation) -> Observation:
    """Trainers take no space without a dimension."""
    return observation | {"moves_left": observation["moves_left"][:, None]}


def agent_bot(function: Callable[..., Any], name: str | None, levels: Sequence[Level]) -> Bot:
    bot = policy(function, name=name)
    return policy(Agent(function, *room_for(levels)), name=None if is_nameless(bot) else bot.name)
