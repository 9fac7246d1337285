"""How hard the level in the editor is: an answer at once, which sharpens until the next change."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot
from match3np._bots.scratch import Stop, Stopped
from match3np._core.errors import LevelError
from match3np._core.statistics import tango, wilson
from match3np._core.text import counted
from match3np._level.level import Level
from match3np._play.chunks import play_chunk
from match3np._play.runs.job import Job
from match3np._play.runs.runner import require_games_to_end
from match3np._play.runs.totals import Totals
from match3np._studies.results.printout import interval_name, percent

MAX_ESTIMATE_GAMES = 20_000
_FIRST_GAMES = 40
_ROUND_SECONDS = 0.25
_CONFIDENCE = 0.95
_VERSIONS_KEPT = 20

Estimate = dict[str, Any]


class _Games(NamedTuple):
    outcomes: NDArray[Any]  # of each game: whether it was won, or without goals its score
    totals: Totals | None


_NO_GAMES = _Games(np.zeros(0, bool), None)


class Estimator:
    """Plays in a thread, and reports each round. All versions of the level get common random numbers."""

    def __init__(self, bot: Bot, seed: int, tell: Callable[[Estimate], None]) -> None:
        self._bot, self._seed, self._tell = bot, seed, tell
        self._games: dict[Level, _Games] = {}
        self._stop = Stop()
        self._playing, self._telling = threading.Lock(), threading.Lock()

    def cancel(self) -> None:
        """After this, nothing more is reported of the run."""
        with self._telling:
            self._stop.set()
            self._stop = Stop()

    def start(self, level: Level, earlier: Level | None) -> None:
        """`earlier` is the version to set the level against."""
        self.cancel()
        arguments = (level, earlier if earlier and level.goals and earlier.goals else None, self._stop)
        threading.Thread(target=self._run, args=arguments, name="match3np-editor", daemon=True).start()

    def _run(self, level: Level, earlier: Level | None, stop: Stop) -> None:
        with self._playing:
            try:
                self._play_rounds(level, earlier, stop)
            except Stopped:
                pass
            except Exception as error:  # a deal that fails, or a user's policy: nobody else would hear of it
                self._tell_unless_stopped({"error": str(error)}, stop)

    def _play_rounds(self, level: Level, earlier: Level | None, stop: Stop) -> None:
        n_games, more = len(self._games.get(level, _NO_GAMES).outcomes), _FIRST_GAMES
        while True:
            began, n_games = time.perf_counter(), min(n_games + more, MAX_ESTIMATE_GAMES)
            outcomes = [self._played(level, n_games, stop)]
            try:
                outcomes += [self._played(earlier, n_games, stop)] if earlier else []
            except LevelError:  # it has no win rate, which may be just what the change has fixed
                earlier = None
            words = _in_wins(*outcomes) if level.goals else {"value": f"{outcomes[0].mean():,.0f} points"}
            games = f"{counted(n_games, 'game')} by the {self._bot} bot"
            self._tell_unless_stopped(words | {"games": games, "is_final": n_games == MAX_ESTIMATE_GAMES}, stop)
            if n_games == MAX_ESTIMATE_GAMES or stop is not self._stop:
                return
            more = int(np.clip(more * _ROUND_SECONDS / (time.perf_counter() - began), 1, 5 * more))

    def _played(self, level: Level, n_games: int, stop: Stop) -> NDArray[Any]:
        known, totals = self._games.get(level, _NO_GAMES)
        if len(known) < n_games:
            chunk = play_chunk(level, self._bot, self._seed, len(known), n_games - len(known), stop=stop)
            known = np.concatenate([known, chunk.rows["moves_to_win"] > 0 if level.goals else chunk.rows["score"]])
            totals = totals + Totals.of(chunk, ()) if totals else Totals.of(chunk, ())
            require_games_to_end(Job(level, self._bot, self._seed), totals, len(known))
        others = [entry for entry in self._games.items() if entry[0] != level]
        self._games = dict([*others[-_VERSIONS_KEPT:], (level, _Games(known, totals))])
        return known[:n_games]

    def _tell_unless_stopped(self, estimate: Estimate, stop: Stop) -> None:
        with self._telling:
            if stop is self._stop:
                self._tell(estimate)


def _in_wins(won: NDArray[np.bool_], won_earlier: NDArray[np.bool_] | None = None) -> Estimate:
    n_games, rate = len(won), float(won.mean())
    low, high = wilson(int(won.sum()), n_games, 1 - _CONFIDENCE)
    interval = f"{interval_name(_CONFIDENCE)}: {percent(low)} to {percent(high)}"
    estimate: Estimate = {"value": percent(rate), "interval": interval, "band": [low, high]}
    if won_earlier is None:
        return estimate
    gains, losses = int((won & ~won_earlier).sum()), int((won_earlier & ~won).sum())
    least, most = tango(gains, losses, n_games, 1 - _CONFIDENCE)
    change = f"{100 * (gains - losses) / n_games:+.1f} points ({100 * least:+.1f} to {100 * most:+.1f})"
    trend = "easier" if least > 0 else "harder" if most < 0 else ""
    words = f"{trend.capitalize() or 'No clear change'}: {change} from the last version"
    return estimate | {"change": words, "trend": trend, "earlier": float(won_earlier.mean())}
