"""Trains sb3-contrib's MaskablePPO on the vector environment, and measures it: python -m benchmarks.maskable_ppo

It needs `pip install sb3-contrib`, and is no part of the tests.
"""

from typing import Any

import click
import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

import match3np as m3
from match3np.env import Match3VectorEnv

_WIDTH, _N_DIRECTIONS = 32, 5


class Trainable(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which resets in the same step."""

    def __init__(self, envs: Match3VectorEnv) -> None:
        self._envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Any:
        return self._envs.reset(seed=0)[0]

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, _ = self._envs.step(self._actions)
        return observations, rewards, terminated | truncated, [{} for _ in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return list(self._envs.call(attr_name))

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        return list(self._envs.call(method_name, *args, **kwargs))

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self._envs, attr_name, value)

    def close(self) -> None:
        self._envs.close()


class Convolutions(BaseFeaturesExtractor):
    """A number for each action, from the cells around it. A move is then learned once, and not for every cell."""

    def __init__(self, space: gymnasium.spaces.Dict) -> None:
        n_planes, rows, cols = space["planes"].shape
        super().__init__(space, rows * cols * _N_DIRECTIONS)
        layers = nn.Conv2d(n_planes, _WIDTH, 1), nn.Conv2d(_WIDTH, _WIDTH, 3, padding=1)
        self._layers = nn.Sequential(
            layers[0], nn.ReLU(), layers[1], nn.ReLU(), nn.Conv2d(_WIDTH, _N_DIRECTIONS, 3, padding=1)
        )

    def forward(self, observation: dict[str, torch.Tensor]) -> torch.Tensor:
        return self._layers(observation["planes"]).permute(0, 2, 3, 1).flatten(1)


class Policy(MaskableMultiInputActorCriticPolicy):
    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # the features are the actions' logits already


@click.command(help=__doc__)
@click.option("--level", default="sushi-bar", show_default=True)
@click.option("--steps", default=60_000, show_default=True)
def train(level: str, steps: int) -> None:
    envs = Match3VectorEnv(level, 128, autoreset_mode="SameStep")
    network = {"features_extractor_class": Convolutions, "net_arch": {"pi": [], "vf": [64]}, "ortho_init": False}
    settings = {"n_steps": 16, "batch_size": 256, "n_epochs": 2, "learning_rate": 2e-3, "gamma": 0.5, "seed": 0}
    model = MaskablePPO(Policy, Trainable(envs), policy_kwargs=network, **settings).learn(steps)

    def maskable_ppo(observation: dict[str, np.ndarray], masks: np.ndarray) -> np.ndarray:
        return model.predict(observation, action_masks=masks, deterministic=True)[0]

    print(m3.compare(level, bot="random", variant_bot=envs.as_bot(maskable_ppo), n_games=2000, rng=10**6))


if __name__ == "__main__":
    train()
