"""Whether new pieces enter in a log as they do here, from the same positions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.text import printable
from match3np._io.game_logs import LoggedGame
from match3np._level.level import Level
from match3np._studies.results.printout import level_title, percent
from match3np._studies.verification.replay import OF_WAVES, Replayed

_FALSE_ALARM = 1e-6  # for each thing that is counted
_FEWEST = 30  # new pieces, or waves


class Imbalance(NamedTuple):
    level: Level | None  # None for the log's levels together
    name: str  # a color, a special, an obstacle, or something that is true of a wave
    theirs: float
    ours: float
    n: int

    @property
    def cause(self) -> str:
        what = (
            f"{self.name} in {{}} of {self.n:,} waves"
            if self.is_of_waves
            else f"{self.name} is {{}} of {self.n:,} new pieces"
        )
        where = f" of {printable(level_title(self.level))}" if self.level else ""
        return f"{what.replace('{}', percent(self.theirs))}{where} in the log, and {percent(self.ours)} here"

    @property
    def is_of_waves(self) -> bool:
        return self.name in OF_WAVES.values()


def imbalances(replays: Mapping[LoggedGame, Replayed]) -> list[Imbalance]:
    """Of each level or, for what none shows by itself, of all together."""
    groups: dict[Level | None, list[Replayed]] = defaultdict(list)
    for game, replay in replays.items():
        groups[game.level].append(replay)
    found: list[Imbalance] = []
    for level, group in (groups | {None: list(replays.values())}).items():
        for name, counts in totals_of(group).items():
            is_told = level is None and any(each.name == name for each in found)
            if not is_told and _is_no_chance(counts):
                (theirs, n), (ours, n_ours) = counts.tolist()
                found.append(Imbalance(level, name, theirs / n, ours / n_ours, n))
    return found


def totals_of(replays: Iterable[Replayed]) -> dict[str, NDArray[np.int64]]:
    totals: dict[str, Any] = {}
    for name, counts in (entry for replay in replays for entry in replay.entered.items()):
        totals[name] = totals.get(name, 0) + counts
    return totals


def _is_no_chance(counts: NDArray[np.int64]) -> bool:
    """By Fisher's exact test."""
    (theirs, n_theirs), (ours, n_ours) = counts.tolist()
    expected = (theirs + ours) * n_theirs / max(n_theirs + n_ours, 1)
    if n_theirs < _FEWEST or (theirs - expected) ** 2 <= 4 * expected * (1 - expected / n_theirs):  # far from it
        return False
    from scipy.stats import hypergeom  # slow to import

    shape = n_theirs + n_ours, theirs + ours, n_theirs
    return min(hypergeom.cdf(theirs, *shape), hypergeom.sf(theirs - 1, *shape)) < _FALSE_ALARM / 2
