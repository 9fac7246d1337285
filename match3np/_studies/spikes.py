"""Finding the levels of a pack that are much harder than those around them."""

from collections.abc import Sequence
from statistics import median

from match3np._statistics.intervals import Interval

SPIKE_RATIO = 1.5  # times the attempts
NEIGHBORS = 3  # on each side


def find_spikes(intervals: Sequence[Interval]) -> list[bool]:
    """From the win rates' intervals in order: which levels surely take many more attempts than both sides do."""
    lows, spikes = [low for low, _ in intervals], [False] * len(intervals)
    for index, (_, high) in enumerate(intervals):
        usual = _usual_rate(lows[max(index - NEIGHBORS, 0) : index], lows[index + 1 : index + 1 + NEIGHBORS])
        if high * SPIKE_RATIO < usual:
            # Hard levels in a row hide each other, so those next to a spike are held to its measure.
            for near in range(max(index - 1, 0), min(index + 2, len(intervals))):
                spikes[near] |= intervals[near][1] * SPIKE_RATIO < usual
    return spikes


def _usual_rate(before: list[float], after: list[float]) -> float:
    # The harder side counts, so that a pack that gets steadily harder has no spikes.
    if before and after:
        return min(median(before), median(after))
    return min(before + after, default=0)
