"""What changed between two versions of a game, and what that did to each level's win rate."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from match3np._core.statistics import Interval
from match3np._core.text import counted
from match3np._io.changed_levels import Versions
from match3np._level.differences import Differences
from match3np._level.level import IMPORT_NOTES, import_notes
from match3np._studies.results import tables
from match3np._studies.results.comparison import Comparison
from match3np._studies.results.printout import Printout, Shown, interval_name, percent, signed_points
from match3np._studies.results.results import Results

if TYPE_CHECKING:
    import pandas as pd

_RATES = ("before", "after", "difference", "difference_low", "difference_high")
_COLUMNS = ("level", "file", "status", *_RATES, "n_games", "cells", "keys", "changes", IMPORT_NOTES)
_MOST_EDITS_IN_A_ROW = 6


class LevelChange(NamedTuple):
    """The rates are NaN where there is none."""

    versions: Versions
    status: str
    differences: Differences
    problem: str  # why a version has no win rate
    before: float
    after: float
    interval: Interval  # of the difference
    n_games: int
    bots: list[str]

    @classmethod
    def of(cls, versions: Versions, old: Results | str | None, new: Results | str | None) -> "LevelChange":
        status = "invalid" if isinstance(new, str) else "added" if old is None else "changed" if new else "removed"
        problem = new if isinstance(new, str) else f"before, {old}" if isinstance(old, str) else ""
        played = [side for side in (old, new) if isinstance(side, Results)]
        differences = Differences.of(*versions.levels) if versions.levels[1:] else Differences({}, {})
        if len(bots := list(dict.fromkeys(str(side.bot) for side in played))) > 1:
            differences.keys["bot"] = bots[0], bots[1]
        before, after = (
            side.win_rate if isinstance(side, Results) and side.level.goals else math.nan for side in (old, new)
        )
        interval = Comparison(*played).difference_ci() if played[1:] else (math.nan, math.nan)
        return cls(
            versions, status, differences, problem, before, after, interval, played[0].n_games if played else 0, bots
        )

    @property
    def difference(self) -> float:
        return self.after - self.before

    @property
    def verdict(self) -> str:
        if self.status != "changed" or math.isnan(self.difference):
            return self.status
        return "easier" if self.interval[0] > 0 else "harder" if self.interval[1] < 0 else "no clear change"

    @property
    def effect(self) -> str:
        return "" if math.isnan(self.difference) else signed_points(self.difference, self.interval)

    def edits(self, most: int | None = None) -> list[str]:
        edits = [*filter(None, [self.problem]), *self.differences.in_words()]
        return [*edits[:most], f"and {len(edits) - most} more"] if most and edits[most + 1 :] else edits

    def cells(self) -> list[str]:
        """As a row under `Changes.header`."""
        edits = "; ".join(self.edits(_MOST_EDITS_IN_A_ROW))
        return [self.versions.label, percent(self.before), percent(self.after), self.effect or "-", self.verdict, edits]

    def record(self) -> dict[str, Any]:
        notes = "\n".join(note for level in self.versions.levels[-1:] for note in import_notes(level))
        rates = self.before, self.after, self.difference, *self.interval
        edits = list(self.differences.cells), list(self.differences.keys), "; ".join(self.edits())
        values = self.versions.name, self.versions.file, self.status, *rates, self.n_games, *edits, notes
        return dict(zip(_COLUMNS, values, strict=True))


@dataclass(frozen=True, repr=False)
class Changes(Shown):
    levels: list[LevelChange]
    n_levels: int  # the unchanged ones too
    seed: int
    confidence: float

    def table(self) -> "pd.DataFrame":
        table = tables.frame([level.record() for level in self.levels], _COLUMNS).astype(dict.fromkeys(_RATES, float))
        table.attrs = self._figures()
        return table

    def summary(self) -> dict[str, Any]:
        return tables.json_safe(self._figures() | {"rows": tables.plain_rows(level.record() for level in self.levels)})

    def _figures(self) -> dict[str, Any]:
        return {"n_compared": self.n_levels, "seed": self.seed, "confidence": self.confidence}

    @property
    def headline(self) -> str:
        verdicts = [level.verdict.replace("no clear", "with no clear") for level in self.levels]
        tally = ", ".join(f"{verdicts.count(verdict):,} {verdict}" for verdict in sorted(set(verdicts)))
        if not verdicts:
            return f"None of {counted(self.n_levels, 'level')} changed"
        return f"{len(verdicts):,} of {counted(self.n_levels, 'level')} changed: {tally}"

    @property
    def method(self) -> str:
        if not (bots := " and ".join(dict.fromkeys(bot for level in self.levels for bot in level.bots))):
            return "No game was played"
        games = counted(max(level.n_games for level in self.levels), "game")
        return f"Up to {games} of each version by the {bots} bot, on common random numbers, seed {self.seed}"

    @property
    def header(self) -> list[str]:
        return ["Level", "Before", "After", f"Difference ({interval_name(self.confidence)})", "Verdict", "Edits"]

    def by_weight(self) -> list[LevelChange]:
        """Those that no longer play first, and then the greatest differences."""

        def weight(level: LevelChange) -> float:
            return 2 if level.status == "invalid" else 0 if math.isnan(level.difference) else abs(level.difference)

        return sorted(self.levels, key=weight, reverse=True)

    def _printout(self) -> Printout:
        sheets = [[self.header, *(level.cells() for level in self.levels)]] if self.levels else []
        return Printout(self.headline, self.method, [], sheets, prose=("Verdict", "Edits"))
