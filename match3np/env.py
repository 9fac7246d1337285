"""Gymnasium environments. Importing this module registers them as "match3np/Match3-v0"."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._batch.observing import PLANE_NAMES
from match3np._core.arguments import require_extra, whole_number
from match3np._core.files import AnyPath
from match3np._env.episodes import Arrays, Episodes, Flags
from match3np._env.frames import RENDER_MODES, Frame, check_render_mode, frames
from match3np._formats.lookup import as_level
from match3np._game.game import Game
from match3np._game.records import Move
from match3np._grid.boards import as_integers
from match3np._level.level import Level
from match3np._packing.actions import STEPS, action_of, move_of
from match3np._random.seeds import as_seed

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector.utils import batch_space
except ImportError:
    require_extra("gymnasium", "env")
    raise

__all__ = ["Match3Env", "Match3VectorEnv"]

_MAX_ENVS = 1 << 20
_MAX_LAYERS = 5  # of a crate, the most that any plane holds


class Match3Env(gymnasium.Env):
    """One level as a Gymnasium environment. An episode is a game.

    `level` is a Level, a path or a bundled level's name. An action is `(row * cols + col) * 5 + direction`, with the
    directions right, down, left, up and tap. `reward` is "progress", "score" or "win"; by default it is "progress" if
    the level has goals, else "score". An illegal action changes nothing and earns `illegal_reward`, and `illegal_limit`
    of them in a row truncate the episode. `render_mode` is "ansi" or "rgb_array".
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        level: Level | AnyPath = "classic",
        *,
        reward: str | None = None,
        illegal_reward: float = 0.0,
        illegal_limit: int = 100,
        render_mode: str | None = None,
    ) -> None:
        self.level = as_level(level)
        self.render_mode = check_render_mode(render_mode)
        self._episodes = Episodes(self.level, 1, reward, illegal_reward, illegal_limit)
        self.observation_space, self.action_space = _spaces(self._episodes)
        self._played: list[int] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Start game 0 of the seed or, without one, the next game of the last seed. There are no options."""
        seed = None if seed is None else whole_number("seed", seed)
        super().reset(seed=seed)
        _begin(self, [seed], np.ones(1, np.bool_))
        self._played = []
        return self._observe()

    def step(self, action: int | np.integer) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """Play a move, with its whole cascade."""
        episodes = _started(self)
        if episodes.terminated[0] or episodes.truncated[0]:
            raise gymnasium.error.ResetNeeded("the episode is over; call reset() to start the next")
        rewards = episodes.step(_integers("action", action, ()))
        observation, info = self._observe()
        if not info["illegal"]:
            self._played.append(int(action))
        return observation, float(rewards[0]), bool(episodes.terminated[0]), bool(episodes.truncated[0]), info

    def action_masks(self) -> Flags:
        """Which actions are legal, as bools. Some always are, until the game is over."""
        return _started(self).batch.observe()[1][0]

    def to_move(self, action: int) -> Move:
        """The move that an action stands for."""
        return move_of(whole_number("action", action, 0, self._episodes.batch.n_actions - 1), self.level.cols)

    def to_action(self, move: tuple[int, int, int, int]) -> int:
        """The action for a move (row, col, to_row, to_col)."""
        row, col, to_row, to_col = _integers("move", move, (4,)).tolist()
        if not (0 <= row < self.level.rows and 0 <= col < self.level.cols and (to_row - row, to_col - col) in STEPS):
            raise ValueError(f"move is {move!r}, but must go from a cell of the board to itself or a neighbor")
        return action_of((row, col, to_row, to_col), self.level.cols)

    def to_game(self) -> Game:
        """The episode so far as a new `Game`, with all its turns. Playing on in it leaves the environment alone."""
        game = _started(self).new_game(0)
        for action in self._played:
            game.play(self.to_move(action))
        return game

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
    """Many games of one level, stepped in one compiled call.

    It takes the arguments of `Match3Env`, and gives what a `SyncVectorEnv` of those would. So the step after an
    episode's last one ignores its action, and starts the next game.
    """

    metadata = {**Match3Env.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        level: Level | AnyPath = "classic",
        num_envs: int = 1,
        *,
        reward: str | None = None,
        illegal_reward: float = 0.0,
        illegal_limit: int = 100,
        render_mode: str | None = None,
    ) -> None:
        self.level = as_level(level)
        self.num_envs = whole_number("num_envs", num_envs, 1, _MAX_ENVS)
        self.render_mode = check_render_mode(render_mode)
        self._episodes = Episodes(self.level, self.num_envs, reward, illegal_reward, illegal_limit)
        self.single_observation_space, self.single_action_space = _spaces(self._episodes)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        """Start a game in each environment, or in those of `options["reset_mask"]`.

        Environment i gets `seed + i`, or `seed[i]` from a list. Without a seed it plays the next game of its last one.
        """
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {chosen.dtype} of shape {chosen.shape}")
        if not chosen.all():
            _started(self)
        seeds = _as_seeds(seed, self.num_envs)
        super().reset(seed=seeds[0])
        _begin(self, seeds, chosen)
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Arrays, NDArray[np.float64], Flags, Flags, Arrays]:
        """Play one move in each game."""
        episodes = _started(self)
        rewards = episodes.step(_integers("actions", actions, (self.num_envs,)))
        observation, info = self._observe()
        return observation, rewards, episodes.terminated, episodes.truncated, info

    def action_masks(self) -> Flags:
        """Which actions are legal, as bools with a row for each environment."""
        return _started(self).batch.observe()[1]

    def render(self) -> Any:
        """A tuple with each board, as text or as an RGB array, by `render_mode`."""
        return _render(self)

    def _observe(self) -> tuple[Arrays, Arrays]:
        observation, info = self._episodes.observe()
        return observation, info | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in info}


def _spaces(episodes: Episodes) -> tuple[gymnasium.Space, gymnasium.Space]:
    level = episodes.level
    parts: dict[str, gymnasium.Space] = {
        "planes": spaces.Box(0, _MAX_LAYERS, (len(PLANE_NAMES), *level.shape), np.uint8),
        "goals": spaces.Box(0, 1, (len(level.goals),), np.float32),
        "moves_left": spaces.Discrete(level.moves + 1),
    }
    return spaces.Dict(parts), spaces.Discrete(episodes.batch.n_actions)


def _as_seeds(seed: Any, n: int) -> list[int | None]:
    if seed is None:
        return [None] * n
    if np.ndim(seed) == 0:
        first = whole_number("seed", seed)
        return list(range(first, first + n))
    if len(seed) != n:
        raise ValueError(f"seed is a list of {len(seed)}, but there are {n} environments")
    return [None if one is None else whole_number("seed", one) for one in seed]


def _integers(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer]:
    array = as_integers(name, values)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array.reshape(-1)


def _begin(env: Match3Env | Match3VectorEnv, seeds: list[int | None], chosen: Flags) -> None:
    """An environment that has never had a seed draws one."""
    episodes = env._episodes
    slots = [slot for slot in np.flatnonzero(chosen).tolist() if seeds[slot] is not None or slot not in episodes.seeds]
    episodes.seed({slot: as_seed(env.np_random if seeds[slot] is None else seeds[slot]) for slot in slots})
    episodes.begin(chosen)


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
