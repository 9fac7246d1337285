"""What all studies share: their arguments, and the way from jobs to results."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from match3np._bots.bot import Bot, as_bot, bot_from_dict, bot_to_dict, is_nameless
from match3np._core.errors import warn
from match3np._core.statistics import Interval, Stage, half_width
from match3np._core.text import counted
from match3np._engine.random import RULES_VERSION
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level
from match3np._level.game_file import Use
from match3np._level.level import Level
from match3np._play.runs.arguments import BotLike
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run, Runner
from match3np._studies.results.printout import level_title
from match3np._studies.results.results import Results

HOW_TO_NAME = "Give each policy a name of its own, with bots.policy(function, name=...)"


def as_bots(bot: BotLike | Iterable[BotLike]) -> list[Bot]:
    """One bot or several, as a list."""
    is_several = isinstance(bot, Iterable) and not isinstance(bot, str) and not callable(bot)
    bots = [as_bot(each) for each in (bot if is_several else [bot])]  # type: ignore[union-attr]
    if not bots:
        raise ValueError("bot is an empty list, but at least one is needed")
    for name, count in Counter(map(str, bots)).items():
        if count > 1:
            raise ValueError(f"{count} of the bots are called {name!r}. {HOW_TO_NAME}")
    return bots


def require_names(bots: Iterable[Bot], study: str) -> None:
    """For a study that can be resumed."""
    if any(map(is_nameless, bots)):
        raise ValueError(f"{study} with a path knows a policy by its name, and this one has none. {HOW_TO_NAME}")


def level_with_goals(level: LevelLike, use: Use) -> Level:
    """For a study that changes its win rate."""
    if not (found := as_level(level, use)).goals:
        raise ValueError(f"the level {level_title(found)!r} has no goals, so it has no win rate")
    return found


def at_skill(bot: Bot, skill: float) -> Bot:
    """The same bot, with another skill."""
    if "skill" not in bot.settings:
        raise ValueError(f"bot is {bot}, but must be one that has a skill: human or planner")
    return bot_from_dict({**bot_to_dict(bot), "skill": float(skill)})


def play(runner: Runner, jobs: Iterable[Job], stages: Sequence[Stage], *, keep_games: bool = False) -> list[Results]:
    """Play each job until its win rate is precise enough."""
    runs = [Run(job, keep_games=keep_games) for job in jobs]
    return list(map(results_of, runs, runner.play_stages(runs, stages)))


def play_dealable(runner: Runner, levels: Sequence[list[Job]], stage: Stage, fewest: int) -> dict[int, list[Results]]:
    """The results of each level's jobs, by its index. One that is refused is left out, if `fewest` remain."""
    groups = [[Run(job, keep_games=False) for job in jobs] for jobs in levels]
    runs = [run for group in groups for run in group]
    runner.skips_undealable = True
    runner.play_stages(runs, [stage])
    dealt = {index: group for index, group in enumerate(groups) if not any(run.refusal for run in group)}
    report_refusals(runs, is_fatal=len(dealt) < fewest)
    return {index: [results_of(run, stage) for run in group] for index, group in dealt.items()}


def results_of(run: Run, stage: Stage) -> Results:
    """The results of a run that stands at `stage`."""
    assert run.totals is not None
    return Results(run.job, run.totals, run.table, stage, RULES_VERSION)


def report_refusals(runs: Sequence[Run], *, is_fatal: bool | None = None) -> None:
    """Warn of the levels that were refused, or raise. By default that is if they are all of them."""
    refusals = {run.job.label: run.refusal for run in runs if run.refusal}
    if all(run.refusal for run in runs) if is_fatal is None else is_fatal:
        raise next(iter(refusals.values()))
    for label, refusal in refusals.items():
        warn(f"rows of {label} were left out: {refusal}")


def side_seed(seed: int, *purpose: int) -> int:
    """Another seed that follows from `seed`, and shares no game with it."""
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0]) % 10**15


def warn_if_imprecise(stage: Stage, interval: Interval) -> None:
    """A warning if `n_games` stopped a study short of its `precision`."""
    if not stage.is_met_by(interval):
        message = (
            f"the limit of {counted(stage.n_games, 'game')} came first: "
            f"the precision is {half_width(interval):.2g}, not {stage.precision:g}"
        )
        warn(message)
