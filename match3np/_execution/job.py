"""What decides how a run's games go, and the playing of one chunk of them."""

import time
from dataclasses import dataclass, field
from typing import Any

from match3np._bots.bot import Bot, bot_from_dict, bot_to_dict
from match3np._bots.chunks import Chunk, Stop, play_chunk
from match3np._execution.totals import Totals
from match3np._level.level import Level

Outcome = tuple[Totals, Chunk | None, float]  # of a chunk: its totals, its rows if they are kept, and its seconds


@dataclass(frozen=True)
class Job:
    """With a game's number, this is all that the game depends on."""

    level: Level
    bot: Bot
    seed: int
    extra_moves: int = 0
    label: str = field(default="", compare=False)  # what warnings call the level, if not by its name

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


def play_games(job: Job, games: range, keep_games: bool, stop: Stop | None = None) -> Outcome:
    """Play one chunk in this thread."""
    start = time.perf_counter()
    chunk = play_chunk(job.level, job.bot, job.seed, games.start, len(games), extra_moves=job.extra_moves, stop=stop)
    seconds = max(time.perf_counter() - start, 1e-6)
    return Totals.of(chunk, job.level._layout.stars), chunk if keep_games else None, seconds
