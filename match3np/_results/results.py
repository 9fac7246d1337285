"""What a run of games tells about a level."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot
from match3np._core.arguments import real_number, whole_number
from match3np._core.cells import END_REASONS
from match3np._core.files import AnyPath
from match3np._execution.game_table import GameTable
from match3np._execution.job import Job
from match3np._execution.totals import PROGRESS_UNIT, Totals
from match3np._game.game import Game
from match3np._game.replay import replay_game
from match3np._level.level import Level
from match3np._random.seeds import RULES_VERSION
from match3np._results import parquet, summary, tables
from match3np._results.printout import Printout, Shown
from match3np._statistics.distribution import Distribution
from match3np._statistics.intervals import Interval
from match3np._statistics.stopping import Stage

if TYPE_CHECKING:
    import pandas as pd

NEAR_MISS_PERCENT = 90


class BestRuns(NamedTuple):
    """The best games of a run: wins by the fewest moves, then losses by the most progress."""

    win_rate: float
    moves_left: float
    """Their mean. A lost game has none left."""
    progress: float
    """Their mean, from 0 to 1. NaN for a level without goals."""
    score: float
    """The mean of as many of the highest scores, which need not be of the same games: quick wins score little."""


class Results(Shown):
    """The outcome of `simulate`. A figure that has no games to go by, such as moves left without a win, is NaN.

    Intervals are at the run's `confidence` unless another is given, and allow for stopping at a `precision`.
    """

    def __init__(self, job: Job, totals: Totals, rows: GameTable | None, stage: Stage, rules_version: int) -> None:
        self._job, self._totals, self._rows, self._stage = job, totals, rows, stage
        self._rules_version = rules_version

    @property
    def level(self) -> Level:
        """The level that was played."""
        return self._job.level

    @property
    def bot(self) -> Bot:
        """Who played it."""
        return self._job.bot

    @property
    def seed(self) -> int:
        """The `rng` that gives these games again."""
        return self._job.seed

    @property
    def extra_moves(self) -> int:
        """How far lost games were played past the move limit."""
        return self._job.extra_moves

    @property
    def rules_version(self) -> int:
        """The version of the rules that the games were played by."""
        return self._rules_version

    @property
    def confidence(self) -> float:
        """The default confidence of the intervals."""
        return self._stage.confidence

    @property
    def precision(self) -> float | None:
        """The precision that was asked for, if any."""
        return self._stage.precision

    @property
    def n_games(self) -> int:
        """The games played."""
        return self._totals.n_games

    @property
    def n_wins(self) -> int:
        """The games won. A level without goals has none."""
        return self._totals.n_wins

    @property
    def win_rate(self) -> float:
        """The share of games won."""
        return self.n_wins / self.n_games

    def win_rate_ci(self, confidence: float | None = None) -> Interval:
        """The win rate's interval as (low, high): Wilson's, or under `precision` an exact one."""
        return self._stage.rate_interval(self.n_wins, confidence)

    @property
    def expected_attempts(self) -> float:
        """The mean number of games up to the first win: 1 / win rate, which may be infinite."""
        return _attempts(self.win_rate)

    def expected_attempts_ci(self, confidence: float | None = None) -> Interval:
        """The interval of the expected attempts."""
        low, high = self.win_rate_ci(confidence)
        return _attempts(high), _attempts(low)

    @property
    def near_miss_rate(self) -> float:
        """The share of all games that were lost with a progress of 90% or more."""
        return self._near_misses() / self.n_games

    def near_miss_rate_ci(self, confidence: float | None = None) -> Interval:
        """The interval of the near-miss rate."""
        return self._stage.rate_interval(self._near_misses(), confidence)

    @property
    def end_reasons(self) -> dict[str, int]:
        """The number of games for every way that a game can end. They add up to `n_games`."""
        return dict(zip(END_REASONS, self._totals.end_counts.tolist(), strict=True))

    @property
    def moves_used(self) -> Distribution:
        """Moves used, over all games."""
        return self._totals.moves_used

    @property
    def moves_left(self) -> Distribution:
        """Moves left, over the games won."""
        to_win = self._totals.moves_to_win
        in_time = to_win.values <= self.level.moves
        values, counts = self.level.moves - to_win.values[in_time][::-1], to_win.counts[in_time][::-1]
        return Distribution(values, counts, int(values @ counts))

    @property
    def score(self) -> Distribution:
        """The score, over all games."""
        return self._totals.score

    @property
    def shuffles(self) -> Distribution:
        """Shuffles in a game, over all games."""
        return self._totals.shuffles

    @property
    def cascade_depth(self) -> Distribution:
        """Waves in a move, over all moves."""
        return self._totals.cascade_depth

    @property
    def lost_percent(self) -> Distribution:
        """How near the lost games came: the mean share done of the goals, rounded down to a percent from 0 to 99."""
        return self._totals.lost_percent

    @property
    def cleared_map(self) -> NDArray[np.float64]:
        """How many times each cell is cleared in a game, on average. Shape (rows, cols)."""
        return self._totals.cleared / self.n_games

    @property
    def unfinished_map(self) -> NDArray[np.float64]:
        """For each cell, the share of losses that left jelly, a blocker or an ingredient there that a goal needs."""
        return self._totals.unfinished / max(self.lost_percent.n, 1)

    def best_runs(self, share: float = 0.05) -> BestRuns:
        """The best `share` of the games."""
        n = max(round(real_number("share", share, 0, 1) * self.n_games), 1)
        wins = min(n, self.n_wins)
        progress = (wins + _sum_of_greatest(self.lost_percent, n - wins) / 100) / n if self.level.goals else math.nan
        moves_left, score = _sum_of_greatest(self.moves_left, wins) / n, _sum_of_greatest(self.score, n) / n
        return BestRuns(wins / n, moves_left, progress, score)

    @property
    def goals(self) -> "pd.DataFrame":
        """A row for each goal: goal, amount, met_rate, met_rate_low, met_rate_high, progress, lost_progress.

        `progress` is the mean share of the goal that was done, and `lost_progress` the same in lost games.
        """
        columns = ["goal", "amount", "met_rate", "met_rate_low", "met_rate_high", "progress", "lost_progress"]
        return tables.frame(self._goal_records(), columns)

    def win_rate_by_moves(self, confidence: float | None = None) -> "pd.DataFrame":
        """The win rate at each move limit, up to the level's plus `extra_moves`.

        The columns are moves, win_rate, win_rate_low and win_rate_high.
        A user's policy sees how many moves are left and may play by that, so it gets the level's own limit only.
        """
        return tables.frame([self._at_limit(moves, confidence) for moves in self._limits()])

    @property
    def has_games(self) -> bool:
        """Whether `games` was kept."""
        return self._rows is not None

    @property
    def games(self) -> "pd.DataFrame":
        """A row for each game, in order.

        The columns are game, won, end_reason, moves_used, score, n_cleared, n_waves, n_shuffles, longest_cascade,
        moves_to_win (0 if not won even with the extra moves), progress (the mean over the goals, from 0 to 1), and
        progress_NAME for each goal.
        """
        return self._games.copy(deep=False)

    def replay(self, number: int) -> Game:
        """Game `number` again, played to its end. Its `turns` hold every move."""
        number = whole_number("number", number, 0, self.n_games - 1)
        if self.rules_version != RULES_VERSION:
            raise ValueError(
                f"these games were played by rules version {self.rules_version}, and this release of match3np "
                f"has version {RULES_VERSION}, so they would not replay the same. Simulate the level again"
            )
        if not self._job.runs_python:
            return replay_game(self.level, self.bot, self.seed, number)
        if self._rows is None:
            raise ValueError(f"the moves of {self.bot} were not kept. Simulate with keep_games=True to replay them")
        return replay_game(self.level, self.bot, self.seed, number, self._rows.actions_of(range(number, number + 1)))

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them. None stands for NaN and infinity."""
        return tables.json_safe(summary.summary(self))

    def save(self, path: str | AnyPath) -> None:
        """Write a `.parquet` file that `read_results` opens whole, or the summary as `.csv` or `.json`."""
        if tables.file_kind(path) == "parquet":
            parquet.write(path, self._job, self._totals, self._rows, self._stage, self._rules_version)
        else:
            tables.write_summary(self.summary(), path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results) and self._contents() == other._contents()

    def _contents(self) -> tuple[Any, ...]:
        return self._job.to_dict(), self._stage, self._rules_version, self._totals, self._rows

    def _printout(self) -> Printout:
        return summary.printout(self)

    def _near_misses(self) -> int:
        return int(self.lost_percent.counts[self.lost_percent.values >= NEAR_MISS_PERCENT].sum())

    def _limits(self) -> range:
        return range(self.level.moves if self._job.runs_python else 1, self.level.moves + self.extra_moves + 1)

    def _at_limit(self, moves: int, confidence: float | None = None) -> dict[str, Any]:
        wins = int(self._wins_so_far[self._totals.moves_to_win.values.searchsorted(moves, side="right")])
        low, high = self._stage.rate_interval(wins, confidence)
        return {"moves": moves, "win_rate": wins / self.n_games, "win_rate_low": low, "win_rate_high": high}

    def _goal_records(self) -> list[dict[str, Any]]:
        records, lost = [], self.n_games - self.n_wins
        for index, (goal, amount) in enumerate(self.level.goals.items()):
            met, done = int(self._totals.goal_met[index]), int(self._totals.goal_progress[index]) / PROGRESS_UNIT
            low, high = self._stage.rate_interval(met)
            rates = {"met_rate": met / self.n_games, "met_rate_low": low, "met_rate_high": high}
            progress = {"progress": done / self.n_games, "lost_progress": (done - self.n_wins) / (lost or math.nan)}
            records.append({"goal": goal, "amount": amount, **rates, **progress})
        return records

    @cached_property
    def _wins_so_far(self) -> NDArray[np.int64]:
        return np.concatenate([[0], self._totals.moves_to_win.counts.cumsum()])

    @cached_property
    def _games(self) -> "pd.DataFrame":
        if self._rows is None:
            raise ValueError("this run kept no row for each game. Simulate with keep_games=True")
        return self._rows.frame()


def read_results(path: str | AnyPath) -> Results:
    """Open a Parquet file that `Results.save` wrote, with its level, bot, seed and replays."""
    return Results(*parquet.read(path))


def _attempts(win_rate: float) -> float:
    return 1 / win_rate if win_rate else math.inf


def _sum_of_greatest(distribution: Distribution, n: int) -> float:
    taken = np.diff(np.minimum(distribution.counts[::-1].cumsum(), n), prepend=0)
    return float(distribution.values[::-1].astype(float) @ taken)
