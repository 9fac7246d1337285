"""The figures that a run's totals give."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot
from match3np._core.arguments import real_number, whole_number
from match3np._core.cells import END_REASONS
from match3np._core.statistics import Distribution, Interval, Stage, distribution_of
from match3np._engine.state import WON
from match3np._level.level import Level, has_unscored_bonus
from match3np._play.runs.job import GameTable, Job
from match3np._play.runs.totals import PROGRESS_UNIT, Totals
from match3np._studies.results import tables

if TYPE_CHECKING:
    import pandas as pd

OFFERED_MOVES = 5
STAR_SHARES = (1, 0.6, 0.25)


class BestRuns(NamedTuple):
    """The best games of a run: wins by the fewest moves, then losses by the most progress."""

    win_rate: float
    moves_left: float
    """Their mean. A lost game has none left."""
    progress: float
    """Their mean, from 0 to 1. NaN for a level without goals."""
    score: float
    """The mean of as many of the highest scores, which need not be of the same games: quick wins score little."""


@dataclass(eq=False, repr=False)
class Figures:
    """All of `Results` that follows from the totals."""

    _job: Job
    _totals: Totals
    _table: GameTable | None
    _stage: Stage
    _rules_version: int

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
    def bot_seed(self) -> int:
        """The `bot_rng` that gives the bot's choices again. Unless that was given, it is `seed`."""
        return self._job.bot_seed.seed if self._job.bot_seed else self.seed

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
        """The share of all games that were lost with 90% or more of every goal done."""
        return self._totals.n_near_misses / self.n_games

    def near_miss_rate_ci(self, confidence: float | None = None) -> Interval:
        """The interval of the near-miss rate."""
        return self._stage.rate_interval(self._totals.n_near_misses, confidence)

    def rescue_rate(self, moves: int = OFFERED_MOVES) -> float:
        """The share of the losses that `moves` more moves would have won. The run needs that many `extra_moves`."""
        return self._n_rescued(moves) / (self.lost_percent.n or math.nan)

    def rescue_rate_ci(self, moves: int = OFFERED_MOVES, confidence: float | None = None) -> Interval:
        """The interval of the rescue rate."""
        rescued, lost = self._n_rescued(moves), self.lost_percent.n
        return self._stage.rate_interval(rescued, confidence, among=lost) if lost else (math.nan, math.nan)

    def star_thresholds(self, shares: Iterable[float] = STAR_SHARES) -> list[int]:
        """For each share, the highest score that at least that share of the wins reach. 1 gives the lowest win's."""
        if isinstance(shares, str) or not isinstance(shares, Iterable):
            raise TypeError(f"shares is {shares!r}, but must be a list such as [1, 0.6, 0.25]")
        if has_unscored_bonus(self.level):
            raise ValueError("this level's game has a bonus round that is not played, so scores cannot place its stars")
        scores = self._winning_score
        if scores is None:
            raise ValueError("these results were saved without the scores of their wins. Simulate the level again")
        if not scores.n:
            raise ValueError("no game was won, so there are no winning scores to place stars by")
        ranks = [math.ceil(round(real_number("a share", share, 0, 1) * scores.n, 6)) for share in shares]
        return scores.values[::-1][scores.counts[::-1].cumsum().searchsorted(ranks)].tolist()

    @property
    def star_rates(self) -> list[float]:
        """For each of the level's `stars`, the share of the wins that reach its score."""
        if self._totals.star_counts is None or has_unscored_bonus(self.level):
            return []
        return [n / (self.n_wins or math.nan) for n in self._totals.star_counts.tolist()]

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
    def worst_goal_percent(self) -> Distribution:
        """Like `lost_percent`, for the goal that was furthest from done, which is what near misses go by."""
        return self._totals.nearness

    @property
    def cleared_map(self) -> NDArray[np.float64]:
        """How many times each cell is cleared in a game, on average. Shape (rows, cols)."""
        return self._totals.cleared / self.n_games

    @property
    def unfinished_map(self) -> NDArray[np.float64]:
        """For each cell, the share of losses that left an obstacle there that a goal needs."""
        return self._totals.unfinished / max(self.lost_percent.n, 1)

    def best_runs(self, share: float = 0.05) -> BestRuns:
        """The `win_rate`, `moves_left`, `progress` and `score` of the best `share` of the games."""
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

    def _limits(self) -> range:
        first = self.level.moves if self._job.runs_python else self._job.moves_before + 1
        return range(first, self.level.moves + self.extra_moves + 1)

    def _at_limit(self, moves: int, confidence: float | None = None) -> dict[str, Any]:
        wins = self._wins_within(moves)
        low, high = self._stage.rate_interval(wins, confidence)
        return {"moves": moves, "win_rate": wins / self.n_games, "win_rate_low": low, "win_rate_high": high}

    def _goal_records(self) -> list[dict[str, Any]]:
        records, lost = [], self.n_games - self.n_wins
        for index, (goal, amount) in enumerate(self.level.goals.items()):
            met, done = int(self._totals.goal_met[index]), int(self._totals.goal_progress[index]) / PROGRESS_UNIT
            low, high = self._stage.rate_interval(met)
            rates = {"met_rate": met / self.n_games, "met_rate_low": low, "met_rate_high": high}
            progress = {"progress": done / self.n_games, "lost_progress": (done - self.n_wins) / (lost or math.nan)}
            records.append({"goal": goal, "amount": tables.json_safe(amount), **rates, **progress})
        return records

    def _wins_within(self, moves: int) -> int:
        to_win = self._totals.moves_to_win
        return int(to_win.counts[to_win.values <= moves].sum())

    def _n_rescued(self, moves: int) -> int:
        if whole_number("moves", moves, 1) > self.extra_moves:
            raise ValueError(f"lost games were not played on for {moves} moves. Simulate with extra_moves={moves}")
        return self._wins_within(self.level.moves + moves) - self.n_wins

    @property
    def _winning_score(self) -> Distribution | None:
        if has_unscored_bonus(self.level):
            return None
        if self._totals.winning_score is None and self._table is not None:  # from a file of format 1
            return distribution_of(self._table.columns["score"][self._table.columns["end_reason"] == WON])
        return self._totals.winning_score


def _attempts(win_rate: float) -> float:
    return 1 / win_rate if win_rate else math.inf


def _sum_of_greatest(distribution: Distribution, n: int) -> float:
    taken = np.diff(np.minimum(distribution.counts[::-1].cumsum(), n), prepend=0)
    return float(distribution.values[::-1].astype(float) @ taken)
