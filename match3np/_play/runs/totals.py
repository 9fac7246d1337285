"""All that is known of a set of games without their rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import END_REASONS, MAX_WAVES
from match3np._core.statistics import Distribution, distribution_of, from_table
from match3np._engine.state import ENDLESS, WON
from match3np._play.ledger import Chunk

NEAR_MISS_PERCENT = 90
PROGRESS_UNIT = 1 << 20  # progress is summed in whole units, because sums of floats depend on their order


@dataclass(frozen=True, eq=False)
class Totals:
    """Whole-number counts, which add up to the same in any order and grouping. The field names are stored."""

    spans: tuple[range, ...]  # the games that are counted: rising, with a gap between any two
    end_counts: NDArray[np.int64]  # by END_REASONS
    moves_used: Distribution
    moves_to_win: Distribution  # of the games won within the limit and the extra moves
    score: Distribution
    shuffles: Distribution
    cascade_depth: Distribution
    lost_percent: Distribution
    goal_met: NDArray[np.int64]
    goal_progress: NDArray[np.int64]  # in PROGRESS_UNIT
    cleared: NDArray[np.int64]
    unfinished: NDArray[np.int64]
    # Format 1 did not have these, so they are unknown wherever its counts are part of the sum.
    worst_goal_percent: Distribution | None = None
    winning_score: Distribution | None = None
    star_counts: NDArray[np.int64] | None = None  # the wins that reach each of the level's stars
    n_cut_off: np.int64 | None = None  # moves, extra ones too

    @classmethod
    def of(cls, chunk: Chunk, stars: tuple[int, ...]) -> "Totals":
        """Count a chunk's games."""
        rows, by_goal = chunk.rows, chunk.goal_progress.T
        won = rows["end_reason"] == WON
        lost, winning_scores = chunk.goal_progress[~won & (len(by_goal) > 0)], rows["score"][won]
        return cls(
            spans=(range(chunk.first_game, chunk.first_game + len(won)),),
            end_counts=np.bincount(rows["end_reason"], minlength=len(END_REASONS)),
            moves_used=distribution_of(rows["moves_used"]),
            moves_to_win=distribution_of(rows["moves_to_win"].compress(rows["moves_to_win"] > 0)),
            score=distribution_of(rows["score"]),
            shuffles=distribution_of(rows["n_shuffles"]),
            cascade_depth=from_table(chunk.depth_counts),
            lost_percent=distribution_of(_unfinished_percent(mean_progress(lost))),
            goal_met=np.array([np.count_nonzero(goal >= 1) for goal in by_goal], np.int64),
            goal_progress=np.array([(goal * PROGRESS_UNIT).astype(np.int32).sum() for goal in by_goal], np.int64),
            cleared=chunk.cleared_counts,
            unfinished=chunk.unfinished_counts,
            worst_goal_percent=distribution_of(_unfinished_percent(lost.min(axis=1, initial=1))),
            winning_score=distribution_of(winning_scores),
            star_counts=np.array([np.count_nonzero(winning_scores >= star) for star in stars], np.int64),
            n_cut_off=np.int64(chunk.n_cut_off),
        )

    @property
    def n_games(self) -> int:
        return int(self.end_counts.sum())

    @property
    def n_wins(self) -> int:
        return int(self.end_counts[WON])

    @property
    def nearness(self) -> Distribution:
        """How near the losses came, by the goal that was furthest from done. Format 1 has only the goals' mean."""
        return self.worst_goal_percent or self.lost_percent

    @property
    def n_near_misses(self) -> int:
        return int(self.nearness.counts[self.nearness.values >= NEAR_MISS_PERCENT].sum())

    @property
    def n_endless(self) -> int:
        """The games that were cut off within the move limit, also in a cascade that had met the goals."""
        depth = self.cascade_depth
        return int(max(self.end_counts[ENDLESS], depth.counts[depth.values >= MAX_WAVES].sum()))

    @property
    def has_cut_offs(self) -> bool:
        """Whether any move was stopped because it would not end, be it an extra one."""
        return bool(self.n_cut_off or self.n_endless)

    def __add__(self, other: "Totals") -> "Totals":
        ours, theirs = self._counts(), other._counts()
        sums = {name: ours[name] + theirs[name] for name in ours.keys() & theirs.keys()}
        return Totals(_joined(self.spans + other.spans), **sums)

    def __eq__(self, other: object) -> bool:
        """Of the counts that both know."""
        if not isinstance(other, Totals):
            return False
        ours, theirs = self.to_dict(), other.to_dict()
        return all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())

    def to_dict(self) -> dict[str, Any]:
        """The counts, as they are stored."""
        return {
            name: value._to_dict() if isinstance(value, Distribution) else value.tolist()
            for name, value in self._counts().items()
        }

    @classmethod
    def from_dict(cls, spans: tuple[range, ...], stored: dict[str, Any]) -> "Totals":
        """The reverse of `to_dict`."""
        values: dict[str, Any] = {
            name: Distribution._from_dict(value) if isinstance(value, dict) else np.array(value, np.int64)
            for name, value in stored.items()
        }
        # Format 1 did not know the last end reason.
        values["end_counts"] = np.pad(values["end_counts"], (0, len(END_REASONS) - len(values["end_counts"])))
        return cls(spans, **values)

    def _counts(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "spans" and value is not None}


def _joined(spans: tuple[range, ...]) -> tuple[range, ...]:
    joined: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        touches = joined and joined[-1].stop == span.start
        joined.append(range(joined.pop().start, span.stop) if touches else span)
    return tuple(joined)


def mean_progress(goal_progress: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each game's progress: the mean over its goals, or 0 without any."""
    total = np.zeros(len(goal_progress), np.float32)
    for goal in goal_progress.T:
        total += goal
    total /= max(goal_progress.shape[1], 1)
    return total


def _unfinished_percent(progress: NDArray[np.float32]) -> NDArray[np.int64]:
    # The nudge keeps 0.9, which as a float32 is a little less, at 90.
    return np.minimum(progress * 100 + 1e-4, 99).astype(np.int64)
