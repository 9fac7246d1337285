"""Gymnasium environments. Importing this module registers them as "match3np/Match3-v0"."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._bots.bot import Bot
from match3np._core.arguments import nearest, require_extra, whole_number
from match3np._engine.actions import Move, move_of
from match3np._engine.random import as_seed
from match3np._io.level_sets import Levels
from match3np._level.game_file import Use
from match3np._level.keys import MAX_MOVES
from match3np._play.agents import agent_bot
from match3np._play.episodes import (
    Arrays,
    Episodes,
    Flags,
    LevelChoice,
    action_for,
    as_seeds,
    integers,
    known_options,
    one_each,
)
from match3np._play.game import Game
from match3np._play.observations import MOST_IN_A_PLANE, PLANE_NAMES
from match3np._views.showing import RENDER_MODES, Frame, check_render_mode, frames

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space
except ImportError:
    require_extra("gymnasium", "env")
    raise

__all__ = ["Match3Env", "Match3VectorEnv"]

_MAX_ENVS = 1 << 20
_AUTORESET_MODES = ("NextStep", "SameStep")


def _reseeding(inherited: Any) -> Any:
    """Gymnasium's `np_random`, such that the games after a new one is set follow from it."""

    def set_generator(env: "Match3Env | Match3VectorEnv", generator: np.random.Generator) -> None:
        env._episodes.seed({slot: as_seed(generator) for slot in range(env._episodes.n)})
        inherited.fset(env, generator)

    return inherited.setter(set_generator)


class Match3Env(gymnasium.Env):
    """A level, or a set of levels, as a Gymnasium environment. An episode is a game.

    `level` is a Level, a path or a bundled level's name; or a folder, list or mapping of levels, of which each reset
    draws one. An action is `(row * cols + col) * 5 + direction`, with the directions right, down, left, up and tap.
    `reward` is "progress", "score" or "win"; by default it is "progress" if every level has goals, else "score". An
    illegal action changes nothing and earns `illegal_reward`, and `illegal_limit` of them in a row truncate the
    episode. `render_mode` is "ansi" or "rgb_array".
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012
    np_random = _reseeding(gymnasium.Env.np_random)

    def __init__(
        self,
        level: Levels = "classic",
        *,
        use: Use = None,
        reward: str | None = None,
        illegal_reward: float = 0.0,
        illegal_limit: int = 100,
        render_mode: str | None = None,
    ) -> None:
        choice = LevelChoice(level, use)
        self.level, self.levels = choice.levels[0], choice.levels
        self.render_mode = check_render_mode(render_mode)
        self._episodes = Episodes(choice, 1, reward, illegal_reward, illegal_limit)
        self.observation_space, self.action_space = _spaces(self._episodes)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Start game 0 of the seed or, without one, the next game of the last seed.

        `options["level"]` names the level of a set to play, by its name, its file or its place in `levels`.
        """
        seed = None if seed is None else whole_number("seed", seed)
        place = self._episodes.choice.place_of(known_options(options, "level").get("level"))
        super().reset(seed=seed)
        _begin(self, [seed], np.ones(1, np.bool_), place)
        self.level = self._episodes.level(0)
        return self._observe()

    def step(self, action: int | np.integer) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """Play a move, with its whole cascade."""
        episodes = _started(self)
        if episodes.terminated[0] or episodes.truncated[0]:
            raise gymnasium.error.ResetNeeded("the episode is over; call reset() to start the next")
        rewards = episodes.step(integers("action", action, ()))
        observation, info = self._observe()
        return observation, float(rewards[0]), bool(episodes.terminated[0]), bool(episodes.truncated[0]), info

    def action_masks(self) -> Flags:
        """Which actions are legal, as bools. Some always are, until the game is over."""
        return _started(self).batch.observe()[1][0]

    def as_bot(self, function: Callable[..., Any], *, name: str | None = None) -> Bot:
        """An agent that was trained here, as a bot for any study, on any level that is no larger.

        `function(observation, masks)` gets a batch of this environment's observations, and returns an action for each.
        """
        return agent_bot(function, name, self.levels)

    def to_move(self, action: int) -> Move:
        """The move that an action stands for."""
        return move_of(whole_number("action", action, 0, self._episodes.batch.n_actions - 1), self._episodes.shape[1])

    def to_action(self, move: tuple[int, int, int, int]) -> int:
        """The action for a move (row, col, to_row, to_col)."""
        return action_for(move, *self._episodes.shape)

    def to_game(self) -> Game:
        """The episode so far as a new `Game`, with all its turns. Playing on in it leaves the environment alone."""
        return _started(self).game(0)

    def render(self) -> Any:
        """The board as text or as an RGB array, by `render_mode`."""
        drawn = _render(self)
        return drawn and drawn[0]

    def _observe(self) -> tuple[dict[str, Any], dict[str, Any]]:
        observation, info = self._episodes.observe()
        return (
            {name: values[0] for name, values in observation.items()},
            {name: values[0] if values.ndim > 1 else values.item() for name, values in info.items()},
        )


class Match3VectorEnv(gymnasium.vector.VectorEnv):
    """Many games, stepped in one compiled call for each level.

    It takes the arguments of `Match3Env`, and gives what a `SyncVectorEnv` of those would. So the step after an
    episode's last one ignores its action, and starts the next game. With `autoreset_mode="SameStep"`, the last step
    itself starts it, and every mask has a legal action. `max_episode_steps` does what `TimeLimit` does.
    """

    metadata = {**Match3Env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    np_random = _reseeding(gymnasium.vector.VectorEnv.np_random)

    def __init__(
        self,
        level: Levels = "classic",
        num_envs: int = 1,
        *,
        use: Use = None,
        reward: str | None = None,
        illegal_reward: float = 0.0,
        illegal_limit: int = 100,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    ) -> None:
        if (mode := getattr(autoreset_mode, "value", autoreset_mode)) not in _AUTORESET_MODES:
            raise ValueError(
                f"autoreset_mode is {autoreset_mode!r}, but must be {' or '.join(map(repr, _AUTORESET_MODES))}"
            )
        self.autoreset_mode = AutoresetMode(mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        choice = LevelChoice(level, use)
        self.level, self.levels = choice.levels[0], choice.levels
        self.num_envs = whole_number("num_envs", num_envs, 1, _MAX_ENVS)
        self.render_mode = check_render_mode(render_mode)
        self._episodes = Episodes(choice, self.num_envs, reward, illegal_reward, illegal_limit, max_episode_steps)
        self.single_observation_space, self.single_action_space = _spaces(self._episodes)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        """Start a game in each environment, or in those of `options["reset_mask"]`.

        Environment i gets `seed + i`, or `seed[i]` from a list. Without a seed it plays the next game of its last one.
        `options["level"]` names one level of a set for all, or is a list with one for each.
        """
        given = known_options(options, "level", "reset_mask")
        wanted = one_each("the option level", given.get("level"), self.num_envs) or [given.get("level")]
        places = [self._episodes.choice.place_of(each) for each in wanted]
        chosen = np.asarray(given.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {chosen.dtype} of shape {chosen.shape}")
        if not chosen.all():
            _started(self)
        seeds = as_seeds(seed, self.num_envs)
        super().reset(seed=seeds[0])
        _begin(self, seeds, chosen, places)
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Arrays, NDArray[np.float64], Flags, Flags, Arrays]:
        """Play one move in each game."""
        episodes = _started(self)
        rewards = episodes.step(integers("actions", actions, (self.num_envs,)))
        (observation, info), terminated, truncated = self._observe(), episodes.terminated, episodes.truncated
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            final = _final_infos(observation, info, ended)
            episodes.begin(ended)
            observation, info = self._observe()
            info |= final
        return observation, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """Which actions are legal, as bools with a row for each environment."""
        return _started(self).batch.observe()[1]

    def as_bot(self, function: Callable[..., Any], *, name: str | None = None) -> Bot:
        """As `Match3Env.as_bot`."""
        return agent_bot(function, name, self.levels)

    def render(self) -> Any:
        """A tuple with each board, as text or as an RGB array, by `render_mode`."""
        return _render(self)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """What a method or attribute of `Match3Env` gives for each environment. None of them changes a game."""
        episodes, slots = self._episodes, range(self.num_envs)
        for_each: dict[str, Any] = {
            "level": lambda: map(episodes.level, slots),
            "to_game": lambda: map(_started(self).game, slots),
            "action_masks": self.action_masks,
            "render": lambda: self.render() or [None] * self.num_envs,
        }
        for_all: dict[str, Any] = {
            "to_move": lambda action: Match3Env.to_move(self, action),  # type: ignore[arg-type]
            "to_action": lambda move: action_for(move, *episodes.shape),
            "observation_space": lambda: self.single_observation_space,
            "action_space": lambda: self.single_action_space,
            **{same: partial(getattr, self, same) for same in ("levels", "render_mode", "metadata", "spec")},
        }
        if name in for_each:
            return tuple(for_each[name](*args, **kwargs))
        if name not in for_all:
            raise AttributeError(f"{name!r} cannot be called in each environment{nearest(name, for_each | for_all)}")
        return (for_all[name](*args, **kwargs),) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The same as `call(name)`."""
        return self.call(name)

    def _observe(self) -> tuple[Arrays, Arrays]:
        observation, info = self._episodes.observe()
        return observation, info | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in info}


def _final_infos(observation: Arrays, info: Arrays, ended: Flags) -> dict[str, Any]:
    """As Gymnasium's own vector environments lay them out."""
    observations = np.full(len(ended), None, object)
    for slot in np.flatnonzero(ended):
        observations[slot] = {name: values[slot].copy() for name, values in observation.items()}
    infos = {name: ended.copy() if name.startswith("_") else values for name, values in info.items()}
    return {"final_obs": observations, "_final_obs": ended.copy(), "final_info": infos, "_final_info": ended.copy()}


def _spaces(episodes: Episodes) -> tuple[gymnasium.Space, gymnasium.Space]:
    levels = episodes.choice.levels
    parts: dict[str, gymnasium.Space] = {
        "planes": spaces.Box(0, MOST_IN_A_PLANE, (len(PLANE_NAMES), *episodes.shape), np.uint8),
        "goals": spaces.Box(0, 1, (max(len(level.goals) for level in levels),), np.float32),
        "moves_left": spaces.Box(0, MAX_MOVES, (1,), np.int32),
    }
    return spaces.Dict(parts), spaces.Discrete(episodes.batch.n_actions)


def _begin(env: Match3Env | Match3VectorEnv, seeds: list[int | None], chosen: Flags, places: ArrayLike) -> None:
    """An environment that has never had a seed draws one."""
    episodes = env._episodes
    slots = [slot for slot in np.flatnonzero(chosen).tolist() if seeds[slot] is not None or not episodes.has_seed(slot)]
    episodes.seed({slot: as_seed(env.np_random if seeds[slot] is None else seeds[slot]) for slot in slots})
    episodes.begin(chosen, places)


def _started(env: Match3Env | Match3VectorEnv) -> Episodes:
    if not env._episodes.started:
        raise gymnasium.error.ResetNeeded("there is no game yet; call reset() first")
    return env._episodes


def _render(env: Match3Env | Match3VectorEnv) -> tuple[Frame, ...] | None:
    if env.render_mode is None:
        gymnasium.logger.warn(f"render() needs an environment made with a render_mode: {' or '.join(RENDER_MODES)}")
        return None
    return frames(_started(env), env.render_mode)


gymnasium.register(
    "match3np/Match3-v0", entry_point=f"{__name__}:Match3Env", vector_entry_point=f"{__name__}:Match3VectorEnv"
)
