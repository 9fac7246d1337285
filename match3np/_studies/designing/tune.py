"""Setting one level to a target win rate, by one setting."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

from match3np._core.errors import LevelError, warn
from match3np._core.files import AnyPath
from match3np._core.statistics import DEFAULT_GAMES, Stage, plan_stages
from match3np._core.text import counted
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import origin_of
from match3np._io.origins import Origin
from match3np._io.rewriting import Saver, holder_of
from match3np._level.checks.supply import goal_named
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._play.runs.arguments import StudyArguments, runner_of, study
from match3np._studies.designing.fitter import Choice, Crossing, Fitter
from match3np._studies.designing.levers import Lever, other_settings, setting_lever
from match3np._studies.designing.search import Found, Sampling, Search, Trials, carry_out_one, reach
from match3np._studies.results import tables
from match3np._studies.results.printout import Printout, Shown, level_title, percent, rate_with_interval
from match3np._studies.results.results import Results
from match3np._studies.running import level_with_goals, results_of, side_seed, warn_if_imprecise
from match3np._studies.settings import as_setting, with_settings
from match3np._studies.target import Target

if TYPE_CHECKING:
    import pandas as pd
_GROWTH = 4  # of the games, when they were too few to tell
_FEW_MOVES, _MANY_MOVES = 5, 60  # games seldom ship a level outside these


@dataclass(frozen=True, repr=False)
class Tuning(Shown):
    """The outcome of `tune`."""

    results: Results
    """The tuned level's games, on a seed that the search never saw."""
    setting: str
    value: float
    """The setting's new value or, if the target was not reached, the one that came nearest."""
    seed: int
    """The `rng` that gives this search and these results again."""
    _target: Target
    _was: str
    _range: tuple[float, float]
    _trials: dict[float, dict[str, float]]
    _crossing: Crossing | None

    @property
    def target(self) -> float:
        """The win rate that was asked for."""
        return self._target.win_rate

    @property
    def level(self) -> Level:
        """The level with the new value."""
        return self.results.level

    @property
    def reached(self) -> bool:
        """Whether the win rate of the fresh games is within the tolerance of the target."""
        return self._target.is_reached_by(self.results.win_rate)

    @property
    def trials(self) -> "pd.DataFrame":
        """The values that the search tried, rising: value, win_rate, win_rate_low, win_rate_high, n_games."""
        return tables.frame(self._trial_records())

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them."""
        figures = {name: getattr(self, name) for name in ("setting", "value", "target", "reached", "seed")}
        confirmed = self.results.summary()
        figures |= {name: confirmed[name] for name in ("n_games", "win_rate", "win_rate_ci")}
        figures[IMPORT_NOTES] = import_notes(self.level)
        return {**figures, "level": self.level.to_dict(), "trials": self._trial_records(), "results": confirmed}

    def _is_beyond_doubt(self) -> bool:
        """Whether the rate is surely within the tolerance, or that of every value that could be is surely not."""
        least, most = self.target - self._target.tolerance, self.target + self._target.tolerance
        low, high = self.results.win_rate_ci()
        if self.reached:
            return least <= low and high <= most
        trials = (self._trials[value] for value in self._crossing or self._trials)
        intervals = [(low, high), *((trial["win_rate_low"], trial["win_rate_high"]) for trial in trials)]
        return all(high < least or most < low for low, high in intervals)

    def _trial_records(self) -> list[dict[str, float]]:
        return [{"value": value, **self._trials[value]} for value in sorted(self._trials)]

    def _verdict(self) -> str:
        if self.reached:
            return f"For a win rate of {self._target}, set {self.setting} to {self.value:,} (it was {self._was})"
        missed = f"A win rate of {self._target} is out of reach"
        if self._crossing:
            return f"{missed}: it falls between {self._tried(self._crossing)}"
        low, high = self._range
        return f"{missed} with {self.setting} from {low:,} to {high:,}: the nearest is {self._tried([self.value])}"

    def _tried(self, values: Sequence[float]) -> str:
        rates = (percent(self._trials[value]["win_rate"]) for value in values)
        return " and ".join(f"{rate} at {self.setting} = {value:,}" for rate, value in zip(rates, values, strict=True))

    def _printout(self) -> Printout:
        results = self.results
        rate = rate_with_interval(results.win_rate, results.win_rate_ci(), results.confidence)
        games = f"{counted(results.n_games, 'fresh game')} at {self.setting} = {self.value:,}"
        facts = [("Win rate", rate), ("Measured on", games)]
        if self.setting == "boosters":
            facts.append(("Boosters", ", ".join(self.level.boosters) or "none"))
        if not self.reached:
            facts.append(("Next", other_settings(self.level, self.setting)))
        nearest = sorted(sorted(self._trials, key=lambda value: abs(value - self.value))[:5])
        rows = [[f"{value:,}", percent(self._trials[value]["win_rate"])] for value in nearest]
        subtitle = f"{level_title(self.level)}, played by the {results.bot} bot, seed {self.seed}"
        return Printout(self._verdict(), subtitle, facts, [[[self.setting, "Win rate in the search"], *rows]])


@study()
def tune(
    level: LevelLike,
    target: float,
    *,
    setting: str = "moves",
    bounds: tuple[float, float] | None = None,
    tolerance: float | None = None,
    path: AnyPath | None = None,
    force: bool = False,
    **shared: Unpack[StudyArguments],
) -> Tuning:
    """Find the value of a setting that gives a win rate, and confirm it on fresh games.

    If the target is out of reach, the nearest value comes back with `reached` false and a warning.

    Args:
        target: The win rate to reach, such as 0.4.
        setting: "moves", a goal's amount such as "goals.red", a color's weight such as "colors.red", an obstacle's
            number such as "obstacles.urn.layers", or the count of "boosters".
        bounds: The least and the greatest value to try.
        tolerance: How far from the target the win rate may be. By default 0.05, or half the way to 0 or 1 if that is
            less.
        path: Where to write the level, if the target is reached. It may be the level's own file.
        force: Replace another file that is at `path`.
        n_games: For each value near the target, and for the confirmation. If fewer than 10,000 leave doubt, more are
            played.

    The other arguments are those of `simulate`.
    """
    own, setting, wanted = level_with_goals(level, shared["use"]), as_setting(setting), Target.of(target, tolerance)
    lever = setting_lever(own, setting, bounds)
    sampling, origin = Sampling.of(shared, [own]), origin_of(level, shared["use"])
    saver = None if path is None else Saver(origin, own, path, force=force)
    model = saver.model if saver else None
    if model:
        _require_held(own, lever, model)
    # Drafts are played as the level's file would give them, if it can hold them at all.
    holder = holder_of(origin or model)
    trials = Trials(own, wanted, sampling, holder=(lambda draft: holder(draft) or draft) if holder else None)
    is_all = setting.startswith("goals.") and not goal_named(own._layout, setting.split(".")[1]).amount
    was = "all" if is_all else f"{lever.start:.15g}"

    with runner_of(shared) as runner:
        while True:
            search = reach(trials, lambda attempt: _nearest(attempt, lever), keep_games=True)
            (best, tried), (fresh,) = carry_out_one(runner, search)
            tuning = Tuning(
                fresh, setting, best.value, sampling.seed, wanted, was, (lever.low, lever.high), tried, best.crossing
            )
            is_limit = shared["n_games"] is not None and shared["precision"] is not None
            if tuning._is_beyond_doubt() or trials.n_games >= DEFAULT_GAMES or is_limit:
                break
            stages = plan_stages(min(_GROWTH * trials.n_games, DEFAULT_GAMES), None, shared["confidence"])
            trials = replace(trials, sampling=Sampling(sampling.bot, side_seed(trials.seed, 3), tuple(stages)))
    warn_if_imprecise(fresh._stage, fresh.win_rate_ci())
    if fresh.n_games < DEFAULT_GAMES and is_limit and not tuning._is_beyond_doubt():
        warn(f"{counted(fresh.n_games, 'game')} leave doubt whether the target is reached. Play more")

    if not tuning.reached:
        unwritten = [] if path is None else [f"{path} was not written"]
        warn(". ".join([tuning._verdict(), other_settings(own, setting), *unwritten]))
        return tuning
    if bounds is None and (oddity := _oddity(setting, lever.start, best.value)):
        warn(f"{setting} = {best.value:,} reaches the target, but {oddity}. {other_settings(own, setting)}")
    if saver:
        saver.save(tuning.level)
    return tuning


def _nearest(trials: Trials, lever: Lever) -> Search[Found[tuple[Choice, dict[float, dict[str, float]]]]]:
    """With the figures of each value that was tried."""
    fitter = Fitter(trials, lever)
    best = yield from fitter.nearest()
    is_near, tried = best.miss <= trials.target.aim, {}
    for value, level in fitter.tried.items():
        run = trials.run(level)
        if run.refusal and not is_near:  # it may well be of this value alone, which bounds would keep out
            raise LevelError(f"at {lever.name} = {value:,}, {run.refusal}")
        if run.totals and not run.refusal:
            results = results_of(run, Stage(run.totals.n_games, trials.sampling.stages[-1].confidence))
            tried[value] = results._at_limit(level.moves) | {"n_games": results.n_games}
            del tried[value]["moves"]
    crossing = best.crossing if best.crossing and tried.keys() >= set(best.crossing) else None
    return Found([fitter.held(best) or trials.level], is_near, (best._replace(crossing=crossing), tried))


def _require_held(level: Level, lever: Lever, model: Origin) -> None:
    """Refuse a setting that a kit's file has no place for, before the games and not after them."""
    values = [value for factor in (1.1, 0.9) for value in itertools.islice(lever.strides(factor), 1, 2)]
    if (
        values
        and (holder := holder_of(model))
        and not any(holder(with_settings(level, {lever.name: n})) for n in values)
    ):
        raise ValueError(f"a file like {model} cannot hold a change of {lever.name}; a .toml file holds any level")


def _oddity(setting: str, old: float, new: float) -> str:
    """Why a designer would hardly ship that value, if so."""
    if setting == "moves" and new > max(_MANY_MOVES, 1.5 * old):
        return "few players would sit through so many: the level is too hard for its moves to fix"
    if setting == "moves" and new < min(_FEW_MOVES, old / 3):
        return "so few leave all to luck: the level is too easy for its moves to fix"
    return "little is left of that goal" if setting.startswith("goals.") and new < old / 4 else ""
