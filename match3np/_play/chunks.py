"""Playing a chunk of games with any bot, and playing one of them again."""

from typing import Any

import numpy as np

from match3np._bots.bot import Bot, bot_weights, evaluator_of, lookahead, practices
from match3np._bots.practice import compile_practice
from match3np._bots.scratch import Scratch, Stop
from match3np._engine import features
from match3np._engine.audit import INVARIANTS
from match3np._engine.packed_level import NONE
from match3np._engine.packing.level import pack
from match3np._engine.packing.memory import Memory
from match3np._engine.random import BotSeed, seed_root
from match3np._engine.stepping import NO_START, moves_before, undealable
from match3np._level.level import Level
from match3np._play import loop
from match3np._play.ledger import Chunk, close_ledger, new_ledger
from match3np._play.policies import play_policy


def play_chunk(
    level: Level,
    bot: Bot,
    seed: int,
    first_game: int,
    n_games: int,
    *,
    extra_moves: int = 0,
    start: Memory | None = None,
    first_action: int = NONE,
    bot_seed: BotSeed | None = None,
    stop: Stop | None = None,
) -> Chunk:
    """Play consecutive games in this thread. Lost games go on for `extra_moves`, to learn when they would be won.

    With a live game's state as `start`, each goes on from there, and with a legal `first_action` by that move.
    """
    if bot._is_policy:
        if bot._function is None:
            raise ValueError(f"the policy {bot} was read from a file without its function, so it cannot play")
        if extra_moves:
            raise ValueError(f"extra_moves needs a bot that ignores the move limit, but the policy {bot} sees it")
        return play_policy(level, bot._function, seed_root(seed), first_game, n_games, start, first_action, bot_seed)
    task = _assignment(level, bot, seed, first_game, n_games, start, bot_seed, stop)
    task = task._replace(extra_moves=extra_moves, first_action=int(first_action))
    _run(_kernel_for(level, bot), task, level, stop)
    return close_ledger(task.ledger, level, first_game)


def prepare(level: Level, bot: Bot) -> None:
    """Compile or load the kernels that these games need."""
    if practices(bot):
        compile_practice()
        bot = lookahead()
    if not bot._is_policy and not _kernel_for(level, bot).signatures:
        _run(_kernel_for(level, bot), _assignment(level, bot, 0, 0, 0), level)


def chosen_actions(
    level: Level, bot: Bot, seed: int, number: int, start: Memory | None = None, bot_seed: BotSeed | None = None
) -> list[int]:
    """The moves of one game, from its `start` on, chosen again."""
    if bot._is_policy:
        raise ValueError(f"the moves of the policy {bot} were not kept, so its games cannot be replayed")
    task = _assignment(level, bot, seed, number, 1, start, bot_seed)._replace(actions=np.zeros(level.moves, np.uint16))
    _run(_kernel_for(level, bot), task, level)
    return task.actions[moves_before(start) : task.ledger.columns.moves_used[0]].tolist()


def audit_chunk(level: Level, bot: Bot, seed: int, first_game: int, n_games: int) -> int:
    """Play with the engine's invariants checked after every move, and give the number of moves.

    A bot that searches plays by its weights alone.
    """
    task = _assignment(level, bot, seed, first_game, n_games)
    _run(loop.play_with_audit, task, level)
    return int(task.ledger.columns.moves_used.sum())


def _assignment(
    level: Level,
    bot: Bot,
    seed: int,
    first_game: int,
    n_games: int,
    start: Memory | None = None,
    bot_seed: BotSeed | None = None,
    stop: Stop | None = None,
) -> loop.Assignment:
    return loop.Assignment(
        level=pack(level._layout).memory,
        weights=bot_weights(bot),
        evaluator=evaluator_of(bot, level, stop),
        scratch=Scratch.allocate(),
        root=seed_root(seed),
        first_game=int(first_game),
        has_own_tiles=not (bot_seed and bot_seed.repeats_tiles),
        has_bot_root=bot_seed is not None,
        bot_root=seed_root(bot_seed.seed if bot_seed else 0),
        extra_moves=0,
        ledger=new_ledger(level, n_games),
        actions=np.zeros(0, np.uint16),
        start=NO_START if start is None else start,
        first_action=NONE,
    )


def _kernel_for(level: Level, bot: Bot) -> Any:
    # Counting the moves that a move leaves open takes a whole wave, which the narrow kernels leave out.
    used = features.ANY if bot.settings.get("open_moves") else pack(level._layout).features
    return next(kernel for allowed, kernel in loop.KERNELS[bot.name] if not used & ~allowed)


def _run(kernel: Any, task: loop.Assignment, level: Level, stop: Stop | None = None) -> None:
    with (stop or Stop()).watching(task.scratch):
        status = kernel(task)
    if status == loop.UNDEALABLE:
        raise undealable(level)
    if status != loop.DONE:
        game, broken = divmod(status, loop.N_INVARIANTS)
        raise AssertionError(f"in game {task.first_game + game}, it does not hold that {INVARIANTS[broken]}")
