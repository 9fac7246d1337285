"""Which levels of a game stand out as too hard: spikes of a level or two, and walls of several in a row."""

import itertools
import math
from collections.abc import Sequence
from statistics import median
from typing import Any

from match3np._core.statistics import Interval

SPIKE_RATIO = 1.5  # times the attempts
NEIGHBORS = 3  # on each side
WALL_LENGTHS = range(3, 11)
_WALL_RATIO = 3  # times the attempts. A long stretch is often somewhat harder on purpose
_SURE = 0.95  # steps between levels that are nearly always won are no trend


def find_spikes(intervals: Sequence[Interval]) -> list[bool]:
    """From the win rates' intervals in order: which levels surely take many more attempts than both sides do."""
    spikes = [False] * len(intervals)
    for index, (_, high) in enumerate(intervals):
        usual = _usual_rate(
            intervals[max(index - NEIGHBORS, 0) : index][::-1], intervals[index + 1 : index + 1 + NEIGHBORS]
        )
        if high * SPIKE_RATIO < usual:
            # Hard levels in a row hide each other, so those next to a spike are held to its measure.
            for near in range(max(index - 1, 0), min(index + 2, len(intervals))):
                spikes[near] |= intervals[near][1] * SPIKE_RATIO < usual
    return spikes


def find_walls(intervals: Sequence[Interval]) -> list[bool]:
    """Which levels are in a row of several, each of which surely takes far more attempts than both sides do."""
    walls = [False] * len(intervals)
    for first in range(1, len(intervals)):
        for end in (first + length for length in WALL_LENGTHS if first + length < len(intervals)):
            before, after = intervals[max(first - NEIGHBORS, 0) : first][::-1], intervals[end : end + NEIGHBORS]
            if max(high for _, high in intervals[first:end]) * _WALL_RATIO < _usual_rate(before, after):
                walls[first:end] = [True] * (end - first)
    return walls


def mark_spikes(rows: Sequence[dict[str, Any]]) -> None:
    """In a sweep's rows of one bot and setting."""
    intervals = [(row["win_rate_low"], row["win_rate_high"]) for row in rows]
    for row, is_spike, is_wall in zip(rows, find_spikes(intervals), find_walls(intervals), strict=True):
        row["spike"] = is_spike or is_wall
    mark_by_targets(rows)


def mark_by_targets(rows: Sequence[dict[str, Any]]) -> None:
    """A level that has a target is measured by that, and not by its neighbors. Spikes in a row are a wall."""
    for row in (row for row in rows if row.get("target", 0) > 0):
        row["spike"] = row["win_rate_high"] * SPIKE_RATIO < row["target"]
    for is_spike, group in itertools.groupby(rows, lambda row: bool(row["spike"])):
        for row in (stretch := list(group)):
            row["wall"] = is_spike and len(stretch) >= WALL_LENGTHS[0]


def _usual_rate(before: Sequence[Interval], after: Sequence[Interval]) -> float:
    """Both sides begin with the nearest level."""
    # The harder side counts, so that a pack that gets steadily harder has no spikes.
    if before and after:
        return min(median(low for low, _ in side) for side in (before, after))
    # At an end of the pack, the trend stands in for the missing side.
    side = before or after
    odds = _odds(side[0][0]) ** 2 / _odds(side[1][1]) if side[1:] else math.inf
    return min([*(low for low, _ in side), 1 - 1 / (1 + odds)]) if side else 0


def _odds(rate: float) -> float:
    rate = min(max(rate, 1e-12), _SURE)
    return rate / (1 - rate)
