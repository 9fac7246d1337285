"""Seeded work for most kernels, reduced to digests that processes can compare."""

import hashlib

import numpy as np

import match3np as m3
from match3np._cli.machine import BLOCKED_9X9, CLASSIC_9X9


def digest(*arrays):
    return hashlib.sha256(repr([np.asarray(array).tolist() for array in arrays]).encode()).hexdigest()[:16]


def played(level, bot, n_games, seed=0):
    games = m3.simulate(level, bot, n_games, rng=seed, workers=2).games
    return digest(*(games[column] for column in games))


def resolved(shape, seed=0):
    done = m3.resolve(np.random.default_rng(seed).integers(1, 6, (200, *shape)), n_colors=5, rng=seed, workers=2)
    return digest(done.boards, done.n_cleared, done.n_waves)


def quick(seed):
    game = m3.Game(CLASSIC_9X9, rng=seed)
    while not game.over:
        game.play(game.legal_moves()[0])
    return [played(CLASSIC_9X9, "random", 2_000, seed), resolved((9, 9), seed), resolved((3, 20), seed), game.score]


def every_bot():
    digests = {bot: played(BLOCKED_9X9, bot, 200) for bot in ("random", "greedy", "human", "planner", "planner:0.5")}
    modern = map(m3.example_level, m3.example_levels("modern"))
    return digests | {
        "modern": [played(level, "human", 20) for level in modern],
        "lookahead": played(BLOCKED_9X9.replace(moves=5), "lookahead", 4),
        "expert": played(m3.example_level("crosswind"), "expert:60", 10),
        "classic": played(CLASSIC_9X9, "random", 500),
        "resolve": resolved((16, 16)),
    }
