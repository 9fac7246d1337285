"""Fitting a bot to real play."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from match3np._bots.bot import Bot
from match3np._core.arguments import nearest
from match3np._core.errors import first_names, warn
from match3np._core.files import AnyPath
from match3np._core.statistics import GAMES_AMONG_MANY, Floats, Interval, Stage
from match3np._core.text import counted
from match3np._engine.random import as_seed
from match3np._io.level_sets import Entry, Levels, find_levels, gather_levels, level_label, require_goals
from match3np._io.plays.reading import Plays, read_plays
from match3np._level.game_file import Use
from match3np._level.level import IMPORT_NOTES, import_notes
from match3np._play.runs.arguments import StudyArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Runner
from match3np._studies.calibration.fits import (
    SIMULATED_SKILLS,
    MapFit,
    SkillFit,
    ease_of,
    extra_moves_for,
    fit_map,
    fit_skill,
    forecast_interval,
)
from match3np._studies.results import tables
from match3np._studies.results.printout import Printout, Shown, interval_name, percent
from match3np._studies.running import at_skill, play_dealable, side_seed

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("auto", "skill", "map")
_WORST_SHOWN = 10
_VAGUE_SKILL = 0.5  # the width of an interval that settles little


def map_job(entry: Entry, bot: Bot, seed: int) -> Job:
    """The games that the map reads a level's ease from."""
    return Job(entry.level, bot, seed, extra_moves_for(entry.level), label=entry.label)


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Shown):
    """The outcome of `calibrate`."""

    bot: Bot
    """The bot at the fitted skill."""
    seed: int
    """The `rng` that gives this fit again."""
    method: str
    """How win rates are forecast: "skill" or "map"."""
    _played: list[tuple[Entry, Plays]]
    _left_out: dict[str, str]  # the levels whose plays had no part in the fit, with the reason
    _fit: SkillFit
    _map: MapFit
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
        """The same for each method, to choose one by."""
        return {name: float(np.abs(fit.held_out - self._observed()).mean()) for name, fit in self._fits().items()}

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
        return tables.json_safe({**figures, "levels": self._level_records(), "plays_left_out": self._left_out})

    def _predict(self, entries: list[Entry], runner: Runner, fewest: int = 1) -> "pd.DataFrame":
        require_goals(entries)
        by_map, seed = self.method == "map", side_seed(self.seed)
        jobs = [
            map_job(entry, self._mapped_bot, seed) if by_map else Job(entry.level, self.bot, seed, label=entry.label)
            for entry in entries
        ]
        with runner:
            dealt = play_dealable(runner, [[job] for job in jobs], self._stage, fewest)
        rows, errors = [], (self._observed(), self._fits()[self.method].held_out, self._fit.freedom)
        for index, (results,) in dealt.items():
            entry = entries[index]
            rate = self._map.win_rate(ease_of(results)) if by_map else results.win_rate
            low, high = forecast_interval(rate, results.n_games, *errors, self._stage.alpha())
            rates = {"win_rate": rate, "win_rate_low": low, "win_rate_high": high}
            attempts = 1 / rate if rate else math.inf
            notes = {IMPORT_NOTES: "\n".join(import_notes(entry.level))}
            rows.append({"level": entry.name, "file": entry.file, **rates, "expected_attempts": attempts, **notes})
        return tables.frame(rows)

    def _fits(self) -> dict[str, SkillFit | MapFit]:
        return {"skill": self._fit, "map": self._map}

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
        other = next(method for method in self._fits() if method != self.method)
        facts = [
            ("Skill", f"{self.skill:.2f}  ({interval_name(self._stage.confidence)}: {low:.2f} to {high:.2f})"),
            ("Error on held-out levels", f"{100 * self.held_out_error:.1f} points of win rate on average"),
            (f"Error by the method {other!r}", f"{100 * self.held_out_error_by_method[other]:.1f} points"),
            ("Error without the bot", f"{100 * self.naive_error:.1f} points, by guessing the other levels' mean"),
        ]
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
        return Printout(title, subtitle, facts, [[header, *rows]])


if TYPE_CHECKING:
    import pandas as pd

_HARMLESS_GAP = 0.01  # in win rate


@study(GAMES_AMONG_MANY, without="precision")
def calibrate(
    plays: "AnyPath | pd.DataFrame",
    levels: Levels,
    *,
    method: str = "auto",
    **shared: Unpack[StudyArguments],
) -> Calibration:
    """Find the skill at which a bot wins as often as real players did, and a map from its games to their win rate.

    Args:
        plays: A file or DataFrame that `read_plays` can read, or its result.
        levels: The levels, given as to `sweep`. The plays name each by its file, its name, or the number in either.
        bot: The human or planner bot. Its other settings stay as they are. The map reads it at the skill given.
        method: What forecasts: "skill", the bot's own win rate at the fitted skill, or "map", which also suits players
            who win more than the bot at any skill. Both are fitted, and each has its error on held-out levels. "auto"
            is "skill", unless no skill reaches the players' win rate and the map errs less.
        n_games: For each level at each of nine skills and for the map, 2,000 by default.

    The other arguments are those of `simulate`.
    """
    entries = gather_levels(levels, shared["use"])
    bot, seed = bot_for(shared["bot"], (entry.level for entry in entries)), as_seed(shared["rng"])
    bots = [at_skill(bot, skill) for skill in SIMULATED_SKILLS]
    if method not in METHODS:
        raise ValueError(f"there is no method {method!r}{nearest(method, METHODS)}")
    (stage,) = stages_of(shared["n_games"], shared)
    totals = {level: Plays(*counts) for level, *counts in read_plays(plays).itertuples(index=False)}
    matched, unknown = match_plays(totals, entries)
    played = [(entries[index], counts) for index, counts in matched.items()]
    require_goals([entry for entry, _ in played])
    # Each level has a seed of its own, so that their errors are independent, and keeps it at every skill.
    seeded = [(entry, side_seed(seed, number)) for number, (entry, _) in enumerate(played)]
    jobs = [
        [*(Job(entry.level, each, own, label=entry.label) for each in bots), map_job(entry, bot, own)]
        for entry, own in seeded
    ]
    with runner_of(shared) as runner:
        dealt = play_dealable(runner, jobs, stage, fewest=2)
    left_out = dict.fromkeys(unknown, "there is no such level")
    left_out |= {entry.label: "it cannot be played" for index, (entry, _) in enumerate(played) if index not in dealt}
    played, (*by_skill, for_map) = [played[index] for index in dealt], zip(*dealt.values(), strict=True)
    attempts, wins = np.array([counts for _, counts in played], float).T
    simulated = np.array([[results.n_wins for results in row] for row in by_skill], float)
    fit = fit_skill(attempts, wins / attempts, simulated, stage.n_games)
    mapped = fit_map(attempts, wins, np.column_stack([ease_of(results) for results in for_map]))
    bias = _bias_of_skill((wins / attempts).mean(), simulated.mean(axis=1) / stage.n_games)
    done = Calibration(at_skill(bot, fit.skill), seed, method, played, left_out, fit, mapped, bot, stage)
    if method == "auto":
        errors = done.held_out_error_by_method
        done = replace(done, method="map" if bias and errors["map"] < errors["skill"] else "skill")
    if bias and done.method == "skill":
        warn(bias)
    return done


def _bias_of_skill(observed: float, by_skill: Floats) -> str:
    """What is wrong if no skill is like the players. Both are means over the levels."""
    if by_skill.min() - _HARMLESS_GAP <= observed <= by_skill.max() + _HARMLESS_GAP:
        return ""
    return (
        f"the players won {percent(observed)} on the mean level, but the bot wins from {percent(by_skill.min())} "
        f"to {percent(by_skill.max())} over all its skills, so its forecasts by the method 'skill' will be too "
        + ("low" if observed > by_skill.max() else "high")
    )


def match_plays(plays: Mapping[str, Plays], entries: Sequence[Entry]) -> tuple[dict[int, Plays], list[str]]:
    """The plays by their level's index, rising, and the names that fit no level."""
    found = find_levels(plays, entries, "the plays")
    matched: dict[int, list[Plays]] = defaultdict(list)
    for name, index in found.items():
        matched[index].append(plays[name])
    unknown = [name for name in plays if name not in found]
    _report(unknown, entries, len(matched))
    return {index: Plays(*map(sum, zip(*matched[index], strict=True))) for index in sorted(matched)}, unknown


def _report(unknown: list[str], entries: Sequence[Entry], n_matched: int) -> None:
    missing = f"there is no level for the plays of {first_names([name[:60] for name in unknown], 5)}"
    if n_matched < 2:
        known = first_names([entry.file or entry.name for entry in entries], 5)
        cause = f": {missing}. The levels are {known}" if unknown else ""
        if any(":" in name for name in unknown):
            cause += ". A level in a world is found by a file such as world_2/level_5.toml or 2-5.toml"
        raise ValueError(f"calibrating needs the plays of at least 2 levels, and has {n_matched}{cause}")
    if unknown:
        warn(f"{missing}, so they are left out")
