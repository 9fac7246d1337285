"""Playing a chunk of games with any bot, and playing one of them again."""

import numpy as np

from match3np._batch.stepping import undealable
from match3np._bots import loop
from match3np._bots.bot import Bot, taste_of
from match3np._bots.ledger import Chunk, close_ledger, new_ledger
from match3np._bots.lookahead import Mind
from match3np._bots.policies import play_policy
from match3np._engine import features
from match3np._engine.audit import INVARIANTS
from match3np._level.level import Level
from match3np._packing.packing import Memory, features_of, pack_rules
from match3np._random.seeds import seed_root

__all__ = ["Chunk", "Stop", "Stopped", "audit_chunk", "chosen_actions", "play_chunk", "prepare"]

_WAY_TO_CHOOSE = {"random": "random", "greedy": "taste", "human": "taste", "lookahead": "search"}


class Stopped(Exception):
    """The chunk was given up."""


class Stop:
    """A signal from one thread to the kernels that run in others."""

    def __init__(self) -> None:
        self._is_set = False
        self._minds: dict[int, Memory] = {}

    def set(self) -> None:
        self._is_set = True
        for mind in list(self._minds.values()):
            Mind.records(mind)["stop_flag"] = True

    def watch(self, mind: Memory) -> None:
        self._minds[id(mind)] = mind
        if self._is_set:
            self.set()

    def forget(self, mind: Memory) -> None:
        del self._minds[id(mind)]


def play_chunk(
    level: Level, bot: Bot, seed: int, first_game: int, n_games: int, *, extra_moves: int = 0, stop: Stop | None = None
) -> Chunk:
    """Play consecutive games in this thread. Lost games go on for `extra_moves`, to learn when they would be won."""
    if bot._is_policy:
        if bot._function is None:
            raise ValueError(f"the policy {bot} was read from a file without its function, so it cannot play")
        if extra_moves:
            raise ValueError(f"extra_moves needs a bot that ignores the move limit, but the policy {bot} sees it")
        return play_policy(level, bot._function, seed_root(seed), first_game, n_games)
    job = _new_job(level, bot, seed, first_game, n_games)._replace(extra_moves=extra_moves)
    _run(job, level, bot, stop or Stop())
    return close_ledger(job.ledger, level, first_game)


def prepare(level: Level, bot: Bot) -> None:
    """Compile or load the kernel that these games need."""
    if not bot._is_policy:
        _run(_new_job(level, bot, 0, 0, 0), level, bot, Stop())


def chosen_actions(level: Level, bot: Bot, seed: int, number: int) -> list[int]:
    """The moves of one game, chosen again."""
    if bot._is_policy:
        raise ValueError(f"the moves of the policy {bot} were not kept, so its games cannot be replayed")
    job = _new_job(level, bot, seed, number, 1)._replace(actions=np.zeros(level.moves, np.uint16))
    _run(job, level, bot, Stop())
    return job.actions[: job.ledger.columns.moves_used[0]].tolist()


def audit_chunk(level: Level, bot: Bot, seed: int, first_game: int, n_games: int) -> int:
    """Play with the engine's invariants checked after every move, and give the number of moves."""
    job = _new_job(level, bot, seed, first_game, n_games)._replace(rules=pack_rules(level._layout, features.AUDIT))
    _run(job, level, bot, Stop())
    return int(job.ledger.columns.moves_used.sum())


def _new_job(level: Level, bot: Bot, seed: int, first_game: int, n_games: int) -> loop.Job:
    rules, ledger, no_actions = pack_rules(level._layout), new_ledger(level, n_games), np.zeros(0, np.uint16)
    return loop.Job(rules, taste_of(bot), Mind.allocate(), seed_root(seed), int(first_game), 0, ledger, no_actions)


def _run(job: loop.Job, level: Level, bot: Bot, stop: Stop) -> None:
    used = features_of(job.rules)
    kernel = next(kernel for allowed, kernel in loop.KERNELS[_WAY_TO_CHOOSE[bot.name]] if not used & ~allowed)
    stop.watch(job.mind)
    try:
        status = kernel(job)
    finally:
        stop.forget(job.mind)
    if status == loop.STOPPED:
        raise Stopped
    if status == loop.UNDEALABLE:
        raise undealable(level)
    if status != loop.DONE:
        game, broken = divmod(status, loop.N_INVARIANTS)
        raise AssertionError(f"in game {job.first_game + game}, it does not hold that {INVARIANTS[broken]}")
