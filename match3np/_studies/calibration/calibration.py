"""The outcome of `calibrate`: its fits, its forecasts and its printout."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from match3np._bots.bot import Bot
from match3np._core.errors import first_names
from match3np._core.files import AnyPath
from match3np._core.statistics import Floats, Interval, Stage, t_value
from match3np._core.text import counted
from match3np._io.game_bot import save_game_bot
from match3np._io.level_sets import Entry, Levels, gather_levels, level_label, require_goals
from match3np._io.plays.reading import Plays
from match3np._level.game_file import Use
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Runner
from match3np._studies.calibration.fits import (
    MapFit,
    SkillFit,
    ease_of,
    extra_moves_for,
    forecast_interval,
)
from match3np._studies.calibration.regression import (
    RegressionFit,
    features_of,
    other_bots,
)
from match3np._studies.results import tables
from match3np._studies.results.printout import Printout, Shown, interval_name, percent
from match3np._studies.results.results import Results
from match3np._studies.running import play_dealable, side_seed

if TYPE_CHECKING:
    import pandas as pd

_WORST_SHOWN = 10
_MECHANIC_COLUMNS = ["mechanic", "levels", "effect", "effect_low", "effect_high"]
_VAGUE_SKILL = 0.5  # the width of an interval that settles little


def map_job(entry: Entry, bot: Bot, seed: int) -> Job:
    """The games that the map reads a level's ease from."""
    return Job(entry.level, bot, seed, extra_moves_for(entry.level), label=entry.label)


def mapped_bots(bot: Bot, with_regression: bool) -> list[Bot]:
    return [bot, *other_bots(bot)] if with_regression else [bot]


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Shown):
    """The outcome of `calibrate`."""

    bot: Bot
    """The bot at the fitted skill."""
    seed: int
    """The `rng` that gives this fit again."""
    method: str
    """How win rates are forecast: "skill", "map" or "regression"."""
    _played: list[tuple[Entry, Plays]]
    _left_out: dict[str, str]  # the levels whose plays had no part in the fit, with the reason
    _fit: SkillFit
    _map: MapFit
    _regression: RegressionFit | None  # if there are enough levels
    _places: dict[Level, int]  # in the game
    _mapped_bot: Bot
    _stage: Stage

    @property
    def skill(self) -> float:
        """The skill that explains the plays best."""
        return self._fit.skill

    def skill_ci(self, confidence: float | None = None) -> Interval:
        """The skill's interval, as (low, high). It widens where the bot fits the players badly."""
        return self._fit.interval(self._stage.alpha(confidence))

    @property
    def held_out_error(self) -> float:
        """How far off a level's win rate is, on average, when the `method` is fitted to the other levels."""
        return self.held_out_error_by_method[self.method]

    @property
    def held_out_error_by_method(self) -> dict[str, float]:
        """The held-out error of each method, to choose one by."""
        return {name: float(np.abs(fit.held_out - self._observed()).mean()) for name, fit in self._fits().items()}

    @property
    def naive_error(self) -> float:
        """The error of guessing the mean win rate of the other levels. The bot is of use if it does better."""
        observed = self._observed()
        return float(np.abs((observed.sum() - observed) / (len(observed) - 1) - observed).mean())

    @property
    def levels(self) -> "pd.DataFrame":
        """A row for each level with plays: level, file, attempts, wins, and the rates observed, fitted and held_out."""
        return tables.frame(self._level_records())

    @property
    def mechanics(self) -> "pd.DataFrame":
        """A row for each mechanic: mechanic, levels, effect, effect_low and effect_high. It needs 20 levels with plays.

        The effect is what it adds to the players' win rate, beyond what the bots' games show. Below 0, the bots find
        it easier than the players do.
        """
        return tables.frame(self._mechanic_records()).reindex(columns=_MECHANIC_COLUMNS)

    def save_bot(self, path: AnyPath | None = None) -> Path:
        """Make the fitted `bot` the one of a game file, by default the levels' own. Gives the file's path."""
        return save_game_bot(str(self.bot), [entry for entry, _ in self._played], path)

    def predict(
        self,
        levels: Levels,
        *,
        use: Use = None,
        workers: int | None = None,
        client: Any = None,
        progress: bool | None = None,
    ) -> "pd.DataFrame":
        """Forecast the players' win rate on other levels, which are given as to `sweep`.

        The columns are level, file, win_rate, win_rate_low, win_rate_high, expected_attempts and import_notes. The
        interval is as wide as the errors on held-out levels call for. A level that cannot be dealt is left out, with
        a warning.
        """
        return self._predict(gather_levels(levels, use), Runner(workers, client, progress))

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them."""
        figures = {"skill": self.skill, "skill_ci": self.skill_ci(), "bot": str(self.bot), "seed": self.seed}
        figures |= {"n_games": self._stage.n_games, "confidence": self._stage.confidence}
        figures |= {"held_out_error": self.held_out_error, "naive_error": self.naive_error}
        figures |= {"method": self.method, "held_out_error_by_method": self.held_out_error_by_method}
        figures[IMPORT_NOTES] = sorted({note for entry, _ in self._played for note in import_notes(entry.level)})
        figures["mechanics"] = self._mechanic_records()
        return tables.json_safe({**figures, "levels": self._level_records(), "plays_left_out": self._left_out})

    def _predict(self, entries: list[Entry], runner: Runner, fewest: int = 1) -> "pd.DataFrame":
        require_goals(entries)
        seed, bots = side_seed(self.seed), mapped_bots(self._mapped_bot, self.method == "regression")
        jobs = [
            [Job(entry.level, self.bot, seed, label=entry.label)]
            if self.method == "skill"
            else [map_job(entry, bot, seed) for bot in bots]
            for entry in entries
        ]
        with runner:
            dealt = play_dealable(runner, jobs, self._stage, fewest)
        rows, errors = [], (self._observed(), self._fits()[self.method].held_out, self._fit.freedom)
        for index, runs in dealt.items():
            entry, rate = entries[index], self._forecast(runs)
            low, high = forecast_interval(rate, runs[0].n_games, *errors, self._stage.alpha())
            rates = {"win_rate": rate, "win_rate_low": low, "win_rate_high": high}
            attempts = 1 / rate if rate else math.inf
            notes = {IMPORT_NOTES: "\n".join(import_notes(entry.level))}
            rows.append({"level": entry.name, "file": entry.file, **rates, "expected_attempts": attempts, **notes})
        return tables.frame(rows)

    def _forecast(self, runs: list[Results]) -> float:
        if self.method == "regression" and self._regression:
            place = self._places.get(runs[0].level, len(self._places))  # a new level comes after the known ones
            return self._regression.win_rate(features_of(runs, place))
        return self._map.win_rate(ease_of(runs[0])) if self.method == "map" else runs[0].win_rate

    def _fits(self) -> dict[str, SkillFit | MapFit | RegressionFit]:
        return {"skill": self._fit, "map": self._map, **({"regression": self._regression} if self._regression else {})}

    def _mechanic_records(self) -> list[dict[str, Any]]:
        n_errors = t_value(self._stage.alpha(), len(self._played) - 1)
        return self._regression.mechanics(n_errors) if self._regression else []

    def _observed(self) -> Floats:
        return np.array([plays.wins / plays.attempts for _, plays in self._played])

    def _level_records(self) -> list[dict[str, Any]]:
        chosen = self._fits()[self.method]
        rates = np.column_stack([self._observed(), chosen.fitted, chosen.held_out]).tolist()
        return [
            {
                "level": entry.name,
                "file": entry.file,
                **plays._asdict(),
                "observed": seen,
                "fitted": fit,
                "held_out": out,
            }
            for (entry, plays), (seen, fit, out) in zip(self._played, rates, strict=True)
        ]

    def _printout(self) -> Printout:
        low, high = self.skill_ci()
        others = {name: error for name, error in self.held_out_error_by_method.items() if name != self.method}
        facts = [
            ("Skill", f"{self.skill:.2f}  ({interval_name(self._stage.confidence)}: {low:.2f} to {high:.2f})"),
            ("Error on held-out levels", f"{100 * self.held_out_error:.1f} points of win rate on average"),
            *((f"Error by the method {name!r}", f"{100 * error:.1f} points") for name, error in others.items()),
            ("Error without the bot", f"{100 * self.naive_error:.1f} points, by guessing the other levels' mean"),
        ]
        for than, sign in (("easier", -1), ("harder", 1)):
            clear = [
                one for one in self._mechanic_records() if min(sign * one["effect_low"], sign * one["effect_high"]) > 0
            ]
            if named := [f"{one['mechanic']} ({100 * one['effect']:+.0f})" for one in clear[::-sign]]:
                facts.append(
                    (f"Bots find these {than}", f"{first_names(named, 6)}, in points of the players' win rate")
                )
        if self._left_out:
            facts.append(("Plays left out", f"those of {first_names([name[:60] for name in self._left_out], 5)}"))
        if self.held_out_error >= self.naive_error:
            facts.append(("Caution", "the bot does no better than that guess, so do not rely on its forecasts"))
        worst = sorted(self._level_records(), key=lambda level: -abs(level["held_out"] - level["observed"]))
        rows = [
            [
                level_label(level["level"], level["file"]),
                f"{level['attempts']:,}",
                percent(level["observed"]),
                percent(level["held_out"]),
            ]
            for level in worst[:_WORST_SHOWN]
        ]
        attempts = counted(sum(plays.attempts for _, plays in self._played), "attempt")
        subtitle = f"Fitted to {attempts} on {len(self._played):,} levels, seed {self.seed}"
        header = ["Levels, worst forecast first", "Attempts", "Players won", "Forecast"]
        title = f"The players are most like {self.bot}"
        if high - low > _VAGUE_SKILL:
            title = f"These plays leave the skill open; the best fit is {self.bot}"
        if self.method == "map":
            title = f"The players' win rate, mapped from the moves that {self._mapped_bot} needs"
        if self.method == "regression":
            title = "The players' win rate, from several bots' games and each level's mechanics and place"
        return Printout(title, subtitle, facts, [[header, *rows]])
