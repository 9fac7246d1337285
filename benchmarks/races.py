"""Each speed target, as a race between a public call and its baseline.

A runner is made outside the timing.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import match3np as m3
from benchmarks import plain_loops, plain_scans
from benchmarks.timing import Runner
from match3np._cli.machine import BLOCKED_9X9, CLASSIC_6X6, CLASSIC_9X9, SAGA_9X9
from match3np._io.lookup import SETS, read_folder
from match3np._io.origins import Origin

N_BOARDS = 100_000


class Race(NamedTuple):
    work: str
    target: float | None
    unit: str
    make_ours: Callable[[], Runner]
    make_baseline: Callable[[], Runner]


def bundled(name: str) -> list[m3.Level]:
    return list(read_folder(Origin(SETS[name])).levels.values())


def simulating(levels: list[m3.Level], bot: str, n_games: int, workers: int = 1) -> Runner:
    def run() -> int:
        played = (m3.simulate(level, bot, n_games, rng=0, workers=workers, progress=False) for level in levels)
        return sum(int(results.games["moves_used"].sum()) for results in played)

    return run


def plain_play(side: int = 9, n_games: int = 1_500, n_moves: int = 30) -> Runner:
    def run() -> int:
        plain_loops.play(side, side, 5, n_games, n_moves)
        return n_games * n_moves

    return run


def on_random_boards(function: Callable[[np.ndarray], object]) -> Runner:
    boards = np.random.default_rng(0).integers(1, 6, (N_BOARDS, 9, 9), dtype=np.int8)

    def run() -> int:
        function(boards)
        return N_BOARDS

    return run


def stepping(level: m3.Level | str = SAGA_9X9, num_envs: int = 4_096, n_steps: int = 62) -> Runner:
    """Random legal moves, with observations and resets. Choosing them is the agent's work, and is not timed."""
    from match3np.env import Match3VectorEnv

    envs, rng, script, n_moves = Match3VectorEnv(level, num_envs), np.random.default_rng(0), [], 0
    _, info = envs.reset(seed=0)
    for _ in range(n_steps):
        masks = info["action_mask"]
        script.append((rng.integers(1, 2**15, masks.shape, dtype=np.int16) * masks).argmax(axis=1))
        n_moves += int(masks.any(axis=1).sum())
        info = envs.step(script[-1])[-1]

    def run() -> int:
        envs.reset(seed=0)
        for actions in script:
            envs.step(actions)
        return n_moves

    return run


def _simulate(level: m3.Level, bot: str, n_games: int, target: float) -> Race:
    ours = partial(simulating, [level], bot, n_games)
    return Race(f"{level.name}, {bot}", target, "moves", ours, partial(plain_play, level.rows))


def _on_set(name: str, bot: str, n_games: int, target: float | None) -> Race:
    work = f"`{name}`, {n_games:,} games a level, {bot}"
    return Race(work, target, "moves", lambda: simulating(bundled(name), bot, n_games), plain_play)


def _on_boards(name: str, target: float, ours: Callable, baseline: Callable) -> Race:
    runners = (partial(on_random_boards, function) for function in (ours, baseline))
    return Race(f"{name}, {N_BOARDS:,} random 9x9 boards", target, "boards", *runners)


RACES = {
    "classic": _simulate(CLASSIC_9X9, "random", 100_000, 38),
    "small": _simulate(CLASSIC_6X6, "random", 100_000, 12),
    "saga": _simulate(SAGA_9X9, "random", 40_000, 21),
    "blockers": _simulate(BLOCKED_9X9, "random", 30_000, 10),
    "greedy": _simulate(SAGA_9X9, "greedy", 12_000, 5),
    "human": _simulate(SAGA_9X9, "human", 8_000, 2),
    "pack": _on_set("pack", "random", 10_000, 14),
    "pack-human": _on_set("pack", "human", 10_000, 5.5),
    "pack-planner": _on_set("pack", "planner", 1_000, 0.7),
    "modern": _on_set("modern", "random", 10_000, 10),
    "modern-human": _on_set("modern", "human", 10_000, 4),
    "threads": Race(
        "Two threads against one, classic 9x9",
        1.7,
        "moves",
        partial(simulating, [CLASSIC_9X9], "random", 200_000, workers=2),
        partial(simulating, [CLASSIC_9X9], "random", 200_000),
    ),
    "resolve": _on_boards(
        "resolve", 9, lambda b: m3.resolve(b, n_colors=5, rng=0, workers=1), lambda b: plain_loops.resolve(b, 5)
    ),
    "find_matches": _on_boards("find_matches", 0.5, m3.find_matches, plain_scans.find_matches),
    "legal_move_mask": _on_boards("legal_move_mask", 0.5, m3.legal_move_mask, plain_scans.legal_move_mask),
    "env": Race("Match3VectorEnv, 4,096 open 9x9 saga games", 2, "moves", stepping, plain_play),
    "env-modern": Race(
        "Match3VectorEnv, 4,096 games of `modern`", 1.5, "moves", partial(stepping, "modern"), plain_play
    ),
}
