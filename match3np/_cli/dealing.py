"""Whether a level can be dealt, which only dealing it shows."""

from match3np._core.errors import LevelError
from match3np._game.game import Game
from match3np._level.checks.diagnostic import Diagnostic
from match3np._level.level import Level

_TRIAL_DEALS = 5


def dealing_problems(level: Level, seed: int) -> list[Diagnostic]:
    """An error, if one of the seed's first games cannot start."""
    try:
        for number in range(_TRIAL_DEALS):
            Game(level, rng=seed, number=number)
    except LevelError as error:
        return [Diagnostic(str(error), ("board",), severity="error")]
    return []
