"""Playing a simulated game again."""

from collections.abc import Iterable

from match3np._bots.bot import Bot
from match3np._bots.chunks import chosen_actions
from match3np._game.game import Game
from match3np._level.level import Level
from match3np._packing.actions import move_of


def replay_game(level: Level, bot: Bot, seed: int, number: int, actions: Iterable[int] | None = None) -> Game:
    """The game, played to its end. Without `actions`, the bot chooses them again."""
    game = Game(level, rng=seed, number=number)
    for action in chosen_actions(level, bot, seed, number) if actions is None else actions:
        game.play(move_of(action, level.cols))
    return game
