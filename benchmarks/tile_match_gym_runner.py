"""Run by `python -m benchmarks rival` in tile-match-gym's own environment. Prints its moves a second."""

import sys
import time

import numpy as np
from tile_match_gym.tile_match_env import TileMatchEnv


def play(env, rng, seconds):
    n_moves, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        _, info = env.reset()
        while actions := info["effective_actions"]:
            info = env.step(actions[rng.integers(len(actions))])[-1]
            n_moves += 1
    return n_moves / (time.perf_counter() - start)


if __name__ == "__main__":
    specials = (["cookie"], ["vertical_laser", "horizontal_laser", "bomb"]) if sys.argv[1] == "specials" else ([], [])
    env, rng = TileMatchEnv(9, 9, 5, 30, *specials, seed=0), np.random.default_rng(0)
    play(env, rng, 1)  # compiles
    print(max(play(env, rng, 2) for _ in range(3)))
