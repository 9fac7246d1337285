"""Setting a level to a target win rate."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from match3np._bots.bot import as_bot
from match3np._core.arguments import real_number, whole_number
from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import warn
from match3np._core.files import AnyPath
from match3np._execution.job import Job
from match3np._execution.runner import Runner
from match3np._formats.lookup import as_level
from match3np._formats.rewriting import saver
from match3np._level.checks.supply import starting_count, supply
from match3np._level.level import Level
from match3np._level.settings import MAX_AMOUNT, MAX_MOVES, MAX_SCORE, MAX_WEIGHT
from match3np._random.seeds import Rng, as_seed
from match3np._results.results import Results
from match3np._results.wording import level_title
from match3np._statistics.intervals import half_width
from match3np._statistics.stopping import Stage, plan_stages
from match3np._studies.levers import as_setting, with_settings
from match3np._studies.running import BotLike, LevelLike, play, side_seed, warn_if_imprecise
from match3np._studies.tuning.bisection import Dial, find_crossing
from match3np._studies.tuning.result import Tuning

USUAL_TOLERANCE = 0.05
USUAL_MOST_MOVES = 300
USUAL_WEIGHTS = (1 / 8, 4)  # times the mean weight of the other colors; far above that, cascades hardly end


def tune(
    level: LevelLike,
    target: float,
    *,
    setting: str = "moves",
    bounds: tuple[float, float] | None = None,
    tolerance: float | None = None,
    path: AnyPath | None = None,
    bot: BotLike = "random",
    n_games: int | None = None,
    rng: Rng = None,
    precision: float | None = None,
    confidence: float = 0.95,
    workers: int | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> Tuning:
    """Find the value of a setting that gives a win rate, and confirm it on fresh games.

    If the target is out of reach, the nearest value comes back with `reached` false and a warning.

    Args:
        target: The win rate to reach, such as 0.4.
        setting: "moves", a goal's amount such as "goals.red", or a color's weight such as "colors.red".
        bounds: The least and the greatest value to try.
        tolerance: How far from the target the win rate may be, where whole values step over it. By default 0.05,
            or half the way to 0 or 1 if that is less.
        path: Where to write the level, if the target is reached.
        n_games: For each value tried, and for the confirmation.

    The other arguments are those of `simulate`.
    """
    job, setting = Job(as_level(level), as_bot(bot), as_seed(rng)), as_setting(setting)
    target = _as_target(target)
    usual_tolerance = min(USUAL_TOLERANCE, target / 2, (1 - target) / 2)  # so that 0% never passes for 3%
    tolerance = usual_tolerance if tolerance is None else real_number("tolerance", tolerance, 0, 1)
    dial, was = _dial(job.level, setting, bounds)
    stages = plan_stages(n_games, precision, confidence)
    save = None if path is None else saver(level, job.level, path)
    with Runner(workers, client, progress) as runner:
        trials = _Trials(runner, job, setting, Stage(stages[-1].n_games, stages[-1].confidence))
        noise = 0 if trials.uses_one_run else math.sqrt(target * (1 - target) / stages[-1].n_games)
        crossing = find_crossing(dial, trials.rate, target, noise)
        candidates = crossing or list(trials.found)[::-1]  # among equals, the one nearest the bound
        value = min(candidates, key=lambda value: abs(trials.rate(value) - target))
        fresh = Job(with_settings(job.level, {setting: value}), job.bot, side_seed(job.seed))
        (results,) = play(runner, [fresh], stages, keep_games=True)
    tuning = Tuning(results, setting, value, target, job.seed, was, dial, tolerance, trials.found, crossing)
    warn_if_imprecise(results._stage, results.win_rate_ci())
    if tuning.reached and (reach := half_width(results.win_rate_ci())) > max(2 * USUAL_TOLERANCE, tolerance):
        warn(f"too few games to confirm the target: the win rate may be off by {100 * reach:.0f} points. Play more")
    if not tuning.reached:
        warn(tuning._verdict() + ("" if path is None else f". {path} was not written"))
    elif save:
        save(tuning.level)
    return tuning


class _Trials:
    """The win rate at any value, each on the same tiles."""

    def __init__(self, runner: Runner, job: Job, setting: str, stage: Stage) -> None:
        self._runner, self._job, self._setting, self._stage = runner, job, setting, stage
        self._latest: Results | None = None
        self.uses_one_run = setting == "moves" and not job.runs_python  # which tells of every lower limit too
        self.found: dict[float, dict[str, float]] = {}

    def rate(self, value: float) -> float:
        if value not in self.found:
            if self._latest is None or not (self.uses_one_run and value <= self._latest.level.moves):
                job = replace(self._job, level=with_settings(self._job.level, {self._setting: value}))
                (self._latest,) = play(self._runner, [job], [self._stage])
            self.found[value] = self._latest._at_limit(int(value) if self.uses_one_run else self._latest.level.moves)
            del self.found[value]["moves"]
        return self.found[value]["win_rate"]


def _as_target(target: float) -> float:
    if not 0 < real_number("target", target) < 1:
        raise ValueError(f"target is {target}, but must be a win rate between 0 and 1, such as 0.4 for 40%")
    return float(target)


def _dial(level: Level, setting: str, bounds: Sequence[float] | None) -> tuple[Dial, float | str]:
    """The setting's range, and its value in the level."""
    key, _, entry = setting.partition(".")
    if not level.goals:
        raise ValueError(f"the level {level_title(level)!r} has no goals, so it has no win rate to tune")
    if setting == "moves":
        usual = Dial(level.moves, 1, min(max(USUAL_MOST_MOVES, 4 * level.moves), MAX_MOVES), whole=True, slope=1)
        return _within(usual, bounds, MAX_MOVES), level.moves
    if key == "goals" and entry:
        if entry not in level.goals:
            raise ValueError(f"{level_title(level)} has no goal {entry!r}; its goals are {', '.join(level.goals)}")
        amount = level.goals[entry]
        most = min(supply(level._layout, entry), MAX_SCORE if entry == "score" else MAX_AMOUNT)
        start = starting_count(level._layout, entry) if isinstance(amount, str) else amount
        return _within(Dial(start, 1, most, whole=True, slope=-1), bounds, most), amount
    if key == "colors" and entry:
        weights = dict(zip(COLOR_NAMES, level._layout.weights, strict=True))
        own = weights.pop(entry)
        others = fmean([weight for weight in weights.values() if weight] or [1])
        low, high = (min(float(f"{others * factor:.3g}"), MAX_WEIGHT) for factor in USUAL_WEIGHTS)
        usual = Dial(own, min(low, own or low), max(high, own), whole=False, slope=0)
        return _within(usual, bounds, MAX_WEIGHT), f"{own:g}"
    raise ValueError(f"{setting!r} cannot be tuned; use 'moves', a goal such as 'goals.red', or a weight: 'colors.red'")


def _within(dial: Dial, bounds: Sequence[float] | None, most: float) -> Dial:
    if bounds is None:
        return dial
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise TypeError(f"bounds is {bounds!r}, but must be a pair (low, high)")
    read, least = (whole_number, 1) if dial.whole else (real_number, 1e-6)
    low = read("the low bound", bounds[0], least, most)
    return replace(dial, low=low, high=min(read("the high bound", bounds[1], low), most))
