"""Fitting the human bot's skill to real play."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from match3np._bots.bot import Bot, as_bot, bot_from_dict, bot_to_dict
from match3np._core.errors import warn
from match3np._core.files import AnyPath
from match3np._execution.job import Job
from match3np._execution.runner import Runner
from match3np._random.seeds import Rng, as_seed
from match3np._results import tables
from match3np._results.printout import Printout, Shown
from match3np._results.wording import counted, interval_name, percent
from match3np._statistics.intervals import Interval
from match3np._statistics.stopping import Stage, plan_stages
from match3np._studies.calibration.matching import match_plays
from match3np._studies.calibration.skill_fit import SIMULATED_SKILLS, Floats, SkillFit, fit_skill, forecast_interval
from match3np._studies.level_sets import Entry, Levels, gather_levels
from match3np._studies.player_data.reading import Plays, read_plays
from match3np._studies.running import BotLike, play, side_seed

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 2000
_WORST_SHOWN = 10
_VAGUE_SKILL = 0.5  # the width of an interval that settles little
_HARMLESS_GAP = 0.01  # in win rate


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Shown):
    """The outcome of `calibrate`."""

    bot: Bot
    """The human bot at the fitted skill."""
    seed: int
    """The `rng` that gives this fit again."""
    _played: list[tuple[Entry, Plays]]
    _fit: SkillFit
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
        """How far off a level's win rate is, on average, when the skill is fitted to the other levels."""
        return float(np.abs(self._fit.held_out - self._observed()).mean())

    @property
    def naive_error(self) -> float:
        """The same for guessing the mean win rate of the other levels. The bot is of use if it does better."""
        observed = self._observed()
        return float(np.abs((observed.sum() - observed) / (len(observed) - 1) - observed).mean())

    @property
    def levels(self) -> "pd.DataFrame":
        """A row for each level with plays: level, file, attempts, wins, and the rates observed, fitted and held_out."""
        return tables.frame(self._level_records())

    def predict(
        self, levels: Levels, *, workers: int | None = None, client: Any = None, progress: bool | None = None
    ) -> "pd.DataFrame":
        """Forecast the players' win rate on other levels, which are given as to `sweep`.

        The columns are level, file, win_rate, win_rate_low, win_rate_high and expected_attempts. The interval is as
        wide as the errors on held-out levels call for.
        """
        return self._predict(gather_levels(levels), Runner(workers, client, progress))

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them."""
        figures = {"skill": self.skill, "skill_ci": self.skill_ci(), "bot": str(self.bot), "seed": self.seed}
        figures |= {"n_games": self._stage.n_games, "confidence": self._stage.confidence}
        figures |= {"held_out_error": self.held_out_error, "naive_error": self.naive_error}
        return tables.json_safe({**figures, "levels": self._level_records()})

    def _predict(self, entries: list[Entry], runner: Runner) -> "pd.DataFrame":
        _require_goals(entries)
        jobs = [Job(entry.level, self.bot, side_seed(self.seed), label=entry.label) for entry in entries]
        with runner:
            all_results = play(runner, jobs, [self._stage])
        rows, observed = [], self._observed()
        for entry, results in zip(entries, all_results, strict=True):
            low, high = forecast_interval(results.win_rate, results.n_games, observed, self._fit, self._stage.alpha())
            rates = {"win_rate": results.win_rate, "win_rate_low": low, "win_rate_high": high}
            rows.append(
                {"level": entry.name, "file": entry.file, **rates, "expected_attempts": results.expected_attempts}
            )
        return tables.frame(rows)

    def _observed(self) -> Floats:
        return np.array([plays.wins / plays.attempts for _, plays in self._played])

    def _level_records(self) -> list[dict[str, Any]]:
        rates = np.column_stack([self._observed(), self._fit.fitted, self._fit.held_out]).tolist()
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
        facts = [
            ("Skill", f"{self.skill:.2f}  ({interval_name(self._stage.confidence)}: {low:.2f} to {high:.2f})"),
            ("Error on held-out levels", f"{100 * self.held_out_error:.1f} points of win rate on average"),
            ("Error without the bot", f"{100 * self.naive_error:.1f} points, by guessing the other levels' mean"),
        ]
        if self.held_out_error >= self.naive_error:
            facts.append(("Caution", "the bot does no better than that guess, so do not rely on its forecasts"))
        worst = sorted(self._level_records(), key=lambda level: -abs(level["held_out"] - level["observed"]))
        rows = [
            [level["level"], f"{level['attempts']:,}", percent(level["observed"]), percent(level["held_out"])]
            for level in worst[:_WORST_SHOWN]
        ]
        attempts = counted(sum(plays.attempts for _, plays in self._played), "attempt")
        subtitle = f"Fitted to {attempts} on {len(self._played):,} levels, seed {self.seed}"
        header = ["Levels, worst forecast first", "Attempts", "Players won", "Forecast"]
        title = f"The players are most like {self.bot}"
        if high - low > _VAGUE_SKILL:
            title = f"These plays leave the skill open; the best fit is {self.bot}"
        return Printout(title, subtitle, facts, [[header, *rows]])


def calibrate(
    plays: "AnyPath | pd.DataFrame",
    levels: Levels,
    *,
    bot: BotLike = "human",
    n_games: int | None = None,
    rng: Rng = None,
    confidence: float = 0.95,
    workers: int | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> Calibration:
    """Find the skill at which the human bot wins as often as real players did.

    Args:
        plays: A CSV file or DataFrame with the columns level, attempts and wins. Rows of one level are added up.
        levels: The levels, given as to `sweep`. The plays name each by its file, its name, or the number in either.
        bot: The human bot whose skill to fit. Its weights stay as they are.
        n_games: For each level at each of nine skills, 2,000 by default.

    The other arguments are those of `simulate`.
    """
    bot, seed = as_bot(bot), as_seed(rng)
    if bot.name != "human" or bot._is_policy:
        raise ValueError(f"bot is {bot}, but only the human bot has a skill to fit")
    (stage,) = plan_stages(DEFAULT_GAMES if n_games is None else n_games, None, confidence)
    totals, entries = read_plays(plays), gather_levels(levels)
    played = [(entries[index], counts) for index, counts in match_plays(totals, entries).items()]
    _require_goals([entry for entry, _ in played])
    # Each level has a seed of its own, so that their errors are independent, and keeps it at every skill.
    jobs = [
        Job(entry.level, _at_skill(bot, skill), side_seed(seed, number), label=entry.label)
        for skill in SIMULATED_SKILLS
        for number, (entry, _) in enumerate(played)
    ]
    with Runner(workers, client, progress) as runner:
        all_results = play(runner, jobs, [stage])
    attempts, wins = np.array([counts for _, counts in played], float).T
    simulated = np.array([results.n_wins for results in all_results], float).reshape(-1, len(played))
    fit = fit_skill(attempts, wins / attempts, simulated, stage.n_games)
    _warn_if_past_the_range((wins / attempts).mean(), simulated.mean(axis=1) / stage.n_games)
    return Calibration(_at_skill(bot, fit.skill), seed, played, fit, stage)


def _at_skill(bot: Bot, skill: float) -> Bot:
    return bot_from_dict({**bot_to_dict(bot), "skill": float(skill)})


def _require_goals(entries: list[Entry]) -> None:
    for entry in entries:
        if not entry.level.goals:
            raise ValueError(f"{entry.file or entry.name} has no goals, so it has no win rate")


def _warn_if_past_the_range(observed: float, by_skill: Floats) -> None:
    """Both are means over the levels."""
    if not by_skill.min() - _HARMLESS_GAP <= observed <= by_skill.max() + _HARMLESS_GAP:
        warn(
            f"the players won {percent(observed)} on the mean level, but the bot wins from {percent(by_skill.min())} "
            f"to {percent(by_skill.max())} over all its skills, so its forecasts will be too "
            + ("low" if observed > by_skill.max() else "high")
        )
