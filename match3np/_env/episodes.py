"""Games as episodes of reinforcement learning: seeds, rewards, illegal actions and info.

The single and the vector environment are both thin skins over this, which is why they agree.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._batch.batch import Batch
from match3np._core.arguments import nearest, real_number, whole_number
from match3np._core.cells import END_REASONS
from match3np._engine.state import LIVE, WON
from match3np._game.game import Game
from match3np._level.level import Level
from match3np._random.seeds import seed_root

Arrays = dict[str, NDArray[Any]]
Flags = NDArray[np.bool_]

_REWARDS = ("progress", "score", "win")
_END_NAMES = np.array([*END_REASONS, None], object)  # LIVE is -1
_SKIP = -1


class Episodes:
    """One episode in each of n slots. A slot plays the games of its seed in order."""

    def __init__(self, level: Level, n: int, reward: str | None, illegal_reward: float, illegal_limit: int) -> None:
        self.level, self.n, self._n_goals = level, n, len(level.goals)
        self._reward = _reward_name(reward, level)
        self._illegal_reward = real_number("illegal_reward", illegal_reward)
        self._illegal_limit = whole_number("illegal_limit", illegal_limit, 1)
        self.batch = Batch(level, n)
        self.started = False
        self.seeds: dict[int, int] = {}  # by slot
        self._roots, self._next_games = np.zeros(n, np.uint64), np.zeros(n, np.int64)
        self._illegal_streaks = np.zeros(n, np.int64)
        self._read_games()

    def seed(self, seeds: dict[int, int]) -> None:
        """From their next episode on, these slots play games 0, 1, 2 and so on of these seeds."""
        self.seeds |= seeds
        self._roots[list(seeds)] = [seed_root(seed) for seed in seeds.values()]
        self._next_games[list(seeds)] = 0

    def new_game(self, slot: int) -> Game:
        """The game of a slot's episode, before its first move."""
        return Game(self.level, rng=self.seeds[slot], number=int(self._next_games[slot]) - 1)

    def begin(self, chosen: Flags) -> None:
        slots = np.flatnonzero(chosen)
        self.batch.reset(slots, self._roots[slots], self._next_games[slots])
        self._next_games[slots] += 1
        self._illegal_streaks[slots] = 0
        self.started = True
        self._read_games()

    def step(self, actions: NDArray[np.integer]) -> NDArray[np.float64]:
        """Play in each slot whose episode goes on, and begin the next in the others. Returns the rewards."""
        ended = self.terminated | self.truncated
        bad = ~ended & ((actions < 0) | (actions >= self.batch.n_actions))
        if bad.any():
            raise ValueError(f"action is {actions[bad][0]}, but must be from 0 to {self.batch.n_actions - 1}")
        before = self._measured
        legal = self.batch.step(np.where(ended, _SKIP, actions.astype(np.int64)))
        self._read_games()
        rewards = np.where(legal, self._measured - before, self._illegal_reward)
        self._illegal_streaks = np.where(legal, 0, self._illegal_streaks + 1)
        if ended.any():
            rewards[ended] = 0
            self.begin(ended)
        return rewards

    def _read_games(self) -> None:
        """Once after each change, as a read costs more than a move. A reward is the change in `_measured`."""
        self._ends = self.batch.end_codes
        self._measured: NDArray[Any]
        if self._reward == "progress":
            self._measured = self.batch.progress.sum(axis=1, dtype=np.float64) / self._n_goals
        else:
            self._measured = self.batch.scores if self._reward == "score" else (self._ends == WON).astype(np.int64)

    @property
    def terminated(self) -> Flags:
        return self._ends != LIVE

    @property
    def truncated(self) -> Flags:
        return self._illegal_streaks >= self._illegal_limit

    def observe(self) -> tuple[Arrays, Arrays]:
        """Fresh observations and infos."""
        observation, masks = self.batch.observe()
        observation["moves_left"] = observation["moves_left"].astype(np.int64)  # the type of a Discrete space
        return observation, {
            "action_mask": masks.view(np.int8),
            "illegal": self._illegal_streaks > 0,
            "score": self.batch.scores,
            "won": self._ends == WON,
            "end_reason": _END_NAMES[self._ends],
        }


def _reward_name(reward: str | None, level: Level) -> str:
    if reward is None:
        return "progress" if level.goals else "score"
    if not isinstance(reward, str) or reward not in _REWARDS:
        raise ValueError(f"there is no reward {reward!r}{nearest(reward, _REWARDS)}")
    if reward != "score" and not level.goals:
        raise ValueError(f"reward is {reward!r}, but the level has no goals, so it would always be 0; use 'score'")
    return reward
