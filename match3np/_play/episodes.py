"""Games as episodes of reinforcement learning: levels, seeds, rewards, illegal actions and info."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._arrays.boards import as_integers
from match3np._core.arguments import nearest, real_number, whole_number
from match3np._core.cells import END_REASONS
from match3np._core.errors import warn
from match3np._engine.actions import MOVE_STEPS, action_of, move_of
from match3np._engine.random import GOLDEN, seed_root
from match3np._engine.state import LIVE, WON
from match3np._io.level_sets import Entry, Levels, gather_levels
from match3np._io.lookup import has_many, origin_of
from match3np._level.game_file import Use
from match3np._level.level import Level
from match3np._play.agents import as_in_environment
from match3np._play.batch import Batch
from match3np._play.game import Game

DRAW = -1  # in place of a level's place: any


class LevelChoice:
    def __init__(self, source: Levels, use: Use) -> None:
        origin = origin_of(source, use)
        self.is_set = has_many(origin) if origin else isinstance(source, Iterable)
        self._entries = gather_levels(source, use)
        self.levels = tuple(entry.level for entry in self._entries)

    def drawn(self, roots: NDArray[np.uint64], numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The level of each game of each seed. It depends on nothing else, so that all environments agree."""
        mixed = roots ^ (numbers.astype(np.uint64) + np.uint64(1)) * GOLDEN
        for _ in range(3):
            mixed = (mixed ^ mixed >> np.uint64(32)) * GOLDEN
        return ((mixed >> np.uint64(32)) * np.uint64(len(self.levels)) >> np.uint64(32)).astype(np.int64)

    def place_of(self, wanted: object) -> int:
        """The place of the level that an option names: by that place, its name, its file or itself."""
        if wanted is None:
            return DRAW
        if isinstance(wanted, Integral):
            return whole_number("the option level", wanted, 0, len(self.levels) - 1)
        places = [place for place, entry in enumerate(self._entries) if wanted in (entry.level, *_names(entry))]
        if not places:
            names = [name for entry in self._entries for name in _names(entry)][:60]
            raise ValueError(
                f"the environment has no level {getattr(wanted, 'name', wanted)!r}{nearest(wanted, names)}"
            )
        if any(self.levels[place] != self.levels[places[0]] for place in places):
            raise ValueError(f"several levels are called {wanted!r}; give the place of one, such as {places[0]}")
        return places[0]


def _names(entry: Entry) -> list[str]:
    return [name for name in (entry.name, entry.file, PurePath(entry.file).stem) if name]


def known_options(options: Mapping[str, Any] | None, *names: str) -> Mapping[str, Any]:
    """Other options draw a warning and no error, since a wrapper may have a use for them."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"options is {options!r}, but must be a mapping such as {{'level': 0}}")
    for name in options or ():
        if name not in names:
            warn(f"reset has no option {name!r}, so it is ignored{nearest(name, names)}")
    return options or {}


def one_each(name: str, value: Any, n: int) -> list[Any] | None:
    """A list with a value for each environment, or None for what is no list."""
    if not isinstance(value, list | tuple | range) and np.ndim(value) == 0:
        return None
    if len(value) != n:
        raise ValueError(f"{name} is a list of {len(value)}, but there are {n} environments")
    return list(value)


def as_seeds(seed: Any, n: int) -> list[int | None]:
    if seed is None:
        return [None] * n
    if (seeds := one_each("seed", seed, n)) is not None:
        return [None if one is None else whole_number("seed", one) for one in seeds]
    first = whole_number("seed", seed)
    return list(range(first, first + n))


def integers(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer]:
    array = as_integers(name, values)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array.reshape(-1)


def action_for(move: tuple[int, int, int, int], rows: int, cols: int) -> int:
    row, col, to_row, to_col = integers("move", move, (4,)).tolist()
    if not (0 <= row < rows and 0 <= col < cols and (to_row - row, to_col - col) in MOVE_STEPS):
        raise ValueError(f"move is {move!r}, but must go from a cell of the board to itself or a neighbor")
    return action_of((row, col, to_row, to_col), cols)


Arrays = dict[str, NDArray[Any]]
Flags = NDArray[np.bool_]

_REWARDS = ("progress", "score", "win")
_END_NAMES = np.array([*END_REASONS, None], object)  # LIVE is -1
_SKIP = -1


class Episodes:
    """One episode in each of n slots. A slot plays the games of its seed in order."""

    def __init__(
        self,
        choice: LevelChoice,
        n: int,
        reward: str | None,
        illegal_reward: float,
        illegal_limit: int,
        step_limit: int | None = None,
    ) -> None:
        self.choice, self.n = choice, n
        self._reward = _reward_name(reward, choice.levels)
        self._illegal_reward = real_number("illegal_reward", illegal_reward)
        self._illegal_limit = whole_number("illegal_limit", illegal_limit, 1)
        self._step_limit = math.inf if step_limit in (None, -1) else whole_number("max_episode_steps", step_limit, 1)
        self.batch = Batch(choice.levels, n)
        self.shape, self._n_goals = self.batch.shape, np.array([len(level.goals) for level in choice.levels])
        self.started = False
        self.seeds: dict[int, int] = {}  # by slot, of its episode
        self._coming_seeds: dict[int, int] = {}
        self._roots = np.zeros(n, np.uint64)
        self._next_games, self._illegal_streaks, self._n_steps, self._n_moves = np.zeros((4, n), np.int64)
        self._moves = np.zeros((1, n), np.uint16)  # a row of actions for each move, as far as any game has come

    def seed(self, seeds: dict[int, int]) -> None:
        """From their next episode on, these slots play games 0, 1, 2 and so on of these seeds."""
        self._coming_seeds |= seeds

    def has_seed(self, slot: int) -> bool:
        return slot in self.seeds or slot in self._coming_seeds

    def level(self, slot: int) -> Level:
        return self.choice.levels[self.batch.places[slot]]

    def game(self, slot: int) -> Game:
        """A slot's episode so far, played again."""
        game = Game(self.level(slot), rng=self.seeds[slot], number=int(self._next_games[slot]) - 1)
        for action in self._moves[: self._n_moves[slot], slot].tolist():
            game.play(move_of(action, self.shape[1]))
        return game

    def begin(self, chosen: Flags, places: ArrayLike = DRAW) -> None:
        """Start the next episode in these slots, on the levels at `places`."""
        slots, self.started = np.flatnonzero(chosen), False
        for slot in slots.tolist() if self._coming_seeds else ():
            if slot in self._coming_seeds:
                self.seeds[slot] = self._coming_seeds.pop(slot)
                self._roots[slot], self._next_games[slot] = seed_root(self.seeds[slot]), 0
        roots, numbers = self._roots[slots], self._next_games[slots]
        self._next_games[slots] += 1
        wanted = np.broadcast_to(places, self.n)[slots]
        self.batch.reset(slots, roots, numbers, np.where(wanted == DRAW, self.choice.drawn(roots, numbers), wanted))
        self._illegal_streaks[slots] = self._n_steps[slots] = self._n_moves[slots] = 0
        self.started = True

    def step(self, actions: NDArray[np.integer]) -> NDArray[np.float64]:
        """Play in each slot whose episode goes on, and begin the next in the others. Returns the rewards."""
        ended = self.terminated | self.truncated
        bad = ~ended & ((actions < 0) | (actions >= self.batch.n_actions))
        if bad.any():
            raise ValueError(f"action is {actions[bad][0]}, but must be from 0 to {self.batch.n_actions - 1}")
        before = self._measure()
        legal = self.batch.step(np.where(ended, _SKIP, actions.astype(np.int64)))
        self._note(actions, legal)
        rewards = np.where(legal, self._measure() - before, self._illegal_reward)
        if ended.any():
            rewards[ended] = 0
            self.begin(ended)
        return rewards

    def _note(self, actions: NDArray[np.integer], legal: Flags) -> None:
        if self._n_moves.max() == len(self._moves):
            self._moves = np.concatenate([self._moves, self._moves])
        self._moves[self._n_moves, np.arange(self.n)] = actions
        self._n_moves += legal
        self._n_steps += 1
        self._illegal_streaks = np.where(legal, 0, self._illegal_streaks + 1)

    def _measure(self) -> NDArray[Any]:
        """A reward is the change in this."""
        standings = self.batch.standings
        if self._reward != "progress":
            return np.array(standings.scores if self._reward == "score" else standings.ends == WON, np.int64)
        n_goals = self._n_goals[self.batch.places]
        is_own = np.arange(standings.progress.shape[1]) < n_goals[:, None]
        return np.einsum("ij,ij->i", standings.progress, is_own, dtype=np.float64) / n_goals

    @property
    def terminated(self) -> Flags:
        return self.batch.standings.ends != LIVE

    @property
    def truncated(self) -> Flags:
        return (self._illegal_streaks >= self._illegal_limit) | (self._n_steps >= self._step_limit)

    def observe(self) -> tuple[Arrays, Arrays]:
        """Fresh observations and infos."""
        observation, masks = self.batch.observe()
        observation = as_in_environment(observation)
        info = {
            "action_mask": masks.view(np.int8),
            "illegal": self._illegal_streaks > 0,
            "score": self.batch.standings.scores.copy(),
            "won": self.batch.standings.ends == WON,
            "end_reason": _END_NAMES[self.batch.standings.ends],
        }
        return observation, info | {"level": self.batch.places.copy()} if self.choice.is_set else info


def _reward_name(reward: str | None, levels: Sequence[Level]) -> str:
    have_goals = all(level.goals for level in levels)
    if reward is None:
        return "progress" if have_goals else "score"
    if not isinstance(reward, str) or reward not in _REWARDS:
        raise ValueError(f"there is no reward {reward!r}{nearest(reward, _REWARDS)}")
    if reward != "score" and not have_goals:
        which = "the level" if len(levels) == 1 else "a level of the set"
        raise ValueError(f"reward is {reward!r}, but {which} has no goals, so it would always be 0; use 'score'")
    return reward
