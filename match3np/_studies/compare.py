"""Two levels, or two bots, on common random numbers."""

import math
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from match3np._bots.bot import as_bot
from match3np._core.statistics import Interval, t_value, tango
from match3np._core.text import counted
from match3np._engine.random import as_seed
from match3np._engine.state import WON
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._play.runs.arguments import BotLike, StudyArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run
from match3np._studies.results.printout import Printout, Shown, digits_for, interval_name, level_title, percent
from match3np._studies.results.results import Results
from match3np._studies.results.tables import json_safe
from match3np._studies.running import results_of, warn_if_imprecise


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
        return _is_by_wins(self.baseline.level, self.variant.level)

    def _columns(self, name: str) -> list[Any]:
        return [side._table.columns[name] for side in (self.baseline, self.variant) if side._table is not None]

    def _printout(self) -> Printout:
        interval, score_interval = self.difference_ci(), self.score_difference_ci()
        facts = [("Mean score", self._signed(self.score_difference, score_interval, ",.0f"))]
        verdict = _verdict(score_interval, "The variant scores higher", "The variant scores lower", "score")
        if self._has_wins:
            points = (100 * interval[0], 100 * interval[1])
            facts[:0] = [
                ("Win rate", self._signed(100 * self.difference, points, f".{digits_for(interval)}f", " points")),
                ("Games that differ", f"{self.n_gained:,} won only by the variant, {self.n_lost:,} by the baseline"),
            ]
            verdict = _verdict(interval, "The variant wins more often", "The variant wins less often", "win rate")
        facts += [(label, note) for note, label in self._import_notes().items()]
        sides = [_side_row("Baseline", self.baseline), _side_row("Variant", self.variant)]
        subtitle = f"{counted(self.n_games, 'game')} each, on common random numbers, seed {self.seed}"
        return Printout(verdict, subtitle, facts, [[["", "Moves", "Bot", "Win rate", "Mean score"], *sides]])

    def _signed(self, value: float, interval: Interval, style: str, unit: str = "") -> str:
        ends = " to ".join(f"{end:+{style}}" for end in interval)
        spread = f"{interval_name(self.confidence)}: {ends}" if math.isfinite(interval[0]) else "no interval for 1 game"
        return f"{value:+{style}}{unit}  ({spread})"


def _is_by_wins(baseline: Level, variant: Level) -> bool:
    """A level without goals is never won, so only its score can be compared with another's."""
    return bool(baseline.goals and variant.goals)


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


@study()
def compare(
    baseline: LevelLike,
    variant: LevelLike | None = None,
    *,
    variant_bot: BotLike | None = None,
    **shared: Unpack[StudyArguments],
) -> Comparison:
    """Play two levels, or two bots, on common random numbers, and tell how much more often the variant wins.

    Args:
        baseline: The level as it was.
        variant: The level as it is now. Leave it out to compare two bots on the baseline.
        bot: Who plays the baseline.
        variant_bot: Who plays the variant, if not `bot`.
        precision: Play until half the width of the difference's interval is at most this.

    The other arguments are those of `simulate`.
    """
    if variant is None and variant_bot is None:
        raise ValueError("there is nothing to compare: give a variant level, a variant bot, or both")
    given = [baseline] if variant is None else [baseline, variant]
    # An edited copy may be compared with its file.
    has_file = not all(isinstance(each, Level) for each in given)
    levels = [each if isinstance(each, Level) and has_file else as_level(each, shared["use"]) for each in given]
    first = Job(levels[0], bot_for(shared["bot"], levels), as_seed(shared["rng"]))
    second = Job(levels[-1], first.bot if variant_bot is None else as_bot(variant_bot), first.seed)
    stages = stages_of(shared["n_games"], shared, paired=True)
    is_by_wins = _is_by_wins(first.level, second.level)
    runs = [Run(job, keep_games=True) for job in (first, second)]
    with runner_of(shared) as runner:
        for stage in stages if is_by_wins else stages[-1:]:
            runner.play(runs, stage.n_games)
            comparison = Comparison(*(results_of(run, stage) for run in runs))
            if stage.is_met_by(comparison.difference_ci()):
                break
    if is_by_wins:
        warn_if_imprecise(stage, comparison.difference_ci())
    return comparison
