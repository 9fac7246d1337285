"""What decides how a run's games go, and the playing of one chunk of them."""

import time
from dataclasses import dataclass
from typing import Any

from match3np._bots.bot import Bot, bot_from_dict, bot_to_dict
from match3np._bots.chunks import Chunk, Stop, play_chunk
from match3np._execution.tally import Tally
from match3np._level.level import Level


@dataclass(frozen=True)
class Job:
    """With a game's number, this is all that the game depends on."""

    level: Level
    bot: Bot
    seed: int
    extra_moves: int = 0

    @property
    def runs_python(self) -> bool:
        """Whether the bot is a user's function, which may keep state and need not be safe on other threads."""
        return self.bot._is_policy

    def to_dict(self) -> dict[str, Any]:
        """As it is stored and sent. The seed is text, since readers of JSON round long numbers."""
        level, bot = self.level.to_dict(), bot_to_dict(self.bot)
        return {"level": level, "bot": bot, "seed": str(self.seed), "extra_moves": self.extra_moves}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Job":
        """The reverse of `to_dict`."""
        return cls(Level(**stored["level"]), bot_from_dict(stored["bot"]), int(stored["seed"]), stored["extra_moves"])


@dataclass(frozen=True)
class Part:
    """A chunk of games, played."""

    games: range
    tally: Tally
    chunk: Chunk | None  # only if the rows are kept
    games_a_second: float


def play_part(job: Job, games: range, keep_games: bool, stop: Stop | None = None) -> Part:
    """Play these games in this thread."""
    start = time.perf_counter()
    chunk = play_chunk(job.level, job.bot, job.seed, games.start, len(games), extra_moves=job.extra_moves, stop=stop)
    speed = len(games) / max(time.perf_counter() - start, 1e-6)
    return Part(games, Tally.of(chunk), chunk if keep_games else None, speed)
