"""What the games of two levels, or of two bots, tell about their difference."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from match3np._core.statistics import Interval, t_value, tango
from match3np._core.text import counted
from match3np._engine.state import WON
from match3np._level.level import IMPORT_NOTES, import_notes
from match3np._studies.results.printout import Printout, Shown, interval_name, level_title, percent, signed_points
from match3np._studies.results.results import Results
from match3np._studies.results.tables import json_safe


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """The outcome of `compare`. Game `i` of one side has the same tiles as game `i` of the other."""

    baseline: Results
    variant: Results

    @property
    def seed(self) -> int:
        """The `rng` that gives these games again."""
        return self.baseline.seed

    @property
    def n_games(self) -> int:
        """The games that each side played."""
        return self.baseline.n_games

    @property
    def confidence(self) -> float:
        """The default confidence of the intervals."""
        return self.baseline.confidence

    @property
    def n_gained(self) -> int:
        """The games that only the variant won."""
        baseline, variant = self._columns("end_reason")
        return int(np.count_nonzero((variant == WON) & (baseline != WON)))

    @property
    def n_lost(self) -> int:
        """The games that only the baseline won."""
        return self.n_gained - (self.variant.n_wins - self.baseline.n_wins)

    @property
    def difference(self) -> float:
        """The variant's win rate less the baseline's. NaN unless both levels have goals."""
        return (self.variant.n_wins - self.baseline.n_wins) / self.n_games if self._has_wins else math.nan

    def difference_ci(self, confidence: float | None = None) -> Interval:
        """The paired interval of the difference, as (low, high)."""
        alpha = self.baseline._stage.alpha(confidence)
        return tango(self.n_gained, self.n_lost, self.n_games, alpha) if self._has_wins else (math.nan, math.nan)

    @property
    def score_difference(self) -> float:
        """The variant's mean score less the baseline's."""
        return (self.variant.score.total - self.baseline.score.total) / self.n_games

    def score_difference_ci(self, confidence: float | None = None) -> Interval:
        """The paired t interval of the difference in score."""
        n, alpha = self.n_games, self.baseline._stage.alpha(confidence)
        baseline, variant = self._columns("score")
        reach = t_value(alpha, n - 1) * float((variant - baseline).std(ddof=1)) / n**0.5 if n > 1 else math.inf
        return self.score_difference - reach, self.score_difference + reach

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them."""
        figures = {name: getattr(self, name) for name in ("seed", "n_games", "confidence", "n_gained", "n_lost")}
        figures |= {"difference": self.difference, "difference_ci": self.difference_ci()}
        figures |= {"score_difference": self.score_difference, "score_difference_ci": self.score_difference_ci()}
        figures[IMPORT_NOTES] = list(self._import_notes())
        return json_safe({**figures, "baseline": self.baseline.summary(), "variant": self.variant.summary()})

    def _import_notes(self) -> dict[str, str]:
        """Each note, and the label that tells whose it is."""
        baseline, variant = import_notes(self.baseline.level), import_notes(self.variant.level)
        return dict.fromkeys(baseline, "Import note (baseline)") | {
            note: "Import note" if note in baseline else "Import note (variant)" for note in variant
        }

    @property
    def _has_wins(self) -> bool:
        """A level without goals is never won, so only its score can be compared with another's."""
        return bool(self.baseline.level.goals and self.variant.level.goals)

    def _columns(self, name: str) -> list[Any]:
        return [side._table.columns[name] for side in (self.baseline, self.variant) if side._table is not None]

    def _printout(self) -> Printout:
        interval, score_interval = self.difference_ci(), self.score_difference_ci()
        facts = [("Mean score", self._score_text(score_interval))]
        verdict = _verdict(score_interval, "The variant scores higher", "The variant scores lower", "score")
        if self._has_wins:
            facts[:0] = [
                ("Win rate", signed_points(self.difference, interval, self.confidence)),
                ("Games that differ", f"{self.n_gained:,} won only by the variant, {self.n_lost:,} by the baseline"),
            ]
            verdict = _verdict(interval, "The variant wins more often", "The variant wins less often", "win rate")
        facts += [(label, note) for note, label in self._import_notes().items()]
        sides = [_side_row("Baseline", self.baseline), _side_row("Variant", self.variant)]
        subtitle = f"{counted(self.n_games, 'game')} each, on common random numbers, seed {self.seed}"
        return Printout(verdict, subtitle, facts, [[["", "Moves", "Bot", "Win rate", "Mean score"], *sides]])

    def _score_text(self, interval: Interval) -> str:
        ends = " to ".join(f"{end:+,.0f}" for end in interval)
        spread = f"{interval_name(self.confidence)}: {ends}" if math.isfinite(interval[0]) else "no interval for 1 game"
        return f"{self.score_difference:+,.0f}  ({spread})"


def _verdict(interval: Interval, higher: str, lower: str, measure: str) -> str:
    return higher if interval[0] > 0 else lower if interval[1] < 0 else f"No clear difference in {measure}"


def _side_row(side: str, results: Results) -> list[str]:
    level = results.level
    win_rate = percent(results.win_rate) if level.goals else "-"
    return [
        f"{side}: {level_title(level)}",
        f"{level.moves:,}",
        str(results.bot),
        win_rate,
        f"{results.score.mean:,.0f}",
    ]
