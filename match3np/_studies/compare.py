"""Two levels, two bots or two versions of a game, on common random numbers."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Unpack

from match3np._bots.bot import as_bot
from match3np._core.statistics import Stage
from match3np._engine.random import as_seed
from match3np._io.changed_levels import Versions, changed_levels, is_game_or_revision
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level
from match3np._level.level import Level
from match3np._play.runs.arguments import BotLike, StudyArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Progress, Run, Runner
from match3np._studies.results.changes import Changes, LevelChange
from match3np._studies.results.comparison import Comparison
from match3np._studies.running import results_of, warn_if_imprecise

if TYPE_CHECKING:
    import pandas as pd

_AT_ONCE = 16  # levels, whose every game is held in memory


@study()
def compare(
    baseline: LevelLike,
    variant: LevelLike | None = None,
    *,
    variant_bot: BotLike | None = None,
    **shared: Unpack[StudyArguments],
) -> "Comparison | pd.DataFrame":
    """Play two levels, or two bots, on common random numbers, and tell how much more often the variant wins.

    Two folders give a table with a row for each level that changed, and no other is played. Its columns are level,
    file, status ("changed", "added", "removed" or "invalid"), before, after, difference, difference_low,
    difference_high, n_games, cells (the edited ones), keys (the edited ones), changes (in words) and import_notes.

    Args:
        baseline: The level or the folder as it was. Or a git revision, which stands for the variant as it was then.
        variant: The level or the folder as it is now. Leave it out to compare two bots on the baseline.
        bot: Who plays the baseline.
        variant_bot: Who plays the variant, if not `bot`.
        precision: Play until half the width of the difference's interval is at most this.

    The other arguments are those of `simulate`.
    """
    if is_game_or_revision(baseline, variant, shared["use"]):
        return compare_games(baseline, variant, variant_bot=variant_bot, **shared).table()
    if variant is None and variant_bot is None:
        raise ValueError("there is nothing to compare: give a variant level, a variant bot, or both")
    given = [baseline] if variant is None else [baseline, variant]
    # An edited copy may be compared with its file.
    has_file = not all(isinstance(each, Level) for each in given)
    levels = [each if isinstance(each, Level) and has_file else as_level(each, shared["use"]) for each in given]
    first = Job(levels[0], bot_for(shared["bot"], levels), as_seed(shared["rng"]))
    second = Job(levels[-1], first.bot if variant_bot is None else as_bot(variant_bot), first.seed)
    runs = [Run(job, keep_games=True) for job in (first, second)]
    with runner_of(shared) as runner:
        (stage,) = _play_pairs(runner, [runs], stages_of(shared["n_games"], shared, paired=True))
    comparison = Comparison(*(results_of(run, stage) for run in runs))
    if comparison._has_wins:
        warn_if_imprecise(stage, comparison.difference_ci())
    return comparison


def _play_pairs(runner: Runner, pairs: Sequence[Sequence[Run]], stages: Sequence[Stage]) -> list[Stage]:
    """Each until its difference is precise enough. Tells where each stopped."""
    stops: dict[int, Stage] = {}
    for stage in stages:
        unfinished = {place: pair for place, pair in enumerate(pairs) if place not in stops}
        runner.play([run for pair in unfinished.values() for run in pair], stage.n_games)
        for place, pair in unfinished.items():
            is_paired = len(pair) == 2 and not any(run.refusal for run in pair)
            if is_paired and stage.is_met_by(Comparison(*(results_of(run, stage) for run in pair)).difference_ci()):
                stops[place] = stage
    return [stops.get(place, stages[-1]) for place in range(len(pairs))]


@study()
def compare_games(
    baseline: LevelLike, variant: LevelLike | None, *, variant_bot: BotLike | None, **shared: Unpack[StudyArguments]
) -> Changes:
    stages, seed = stages_of(shared["n_games"], shared, paired=True), as_seed(shared["rng"])
    if variant_bot is not None:
        raise ValueError("variant_bot is for one level. To compare bots on a folder, give both to sweep")
    bot = None if shared["bot"] is None else as_bot(shared["bot"])
    versions, n_levels = changed_levels(
        baseline, "." if variant is None else variant, shared["use"], keeps_bot=bool(bot)
    )

    def played(batch: Sequence[Versions]) -> Iterator[LevelChange]:
        jobs = ([Job(level, bot_for(bot, [level]), seed, label=each.label) for level in each.levels] for each in batch)
        pairs = [[Run(job, keep_games=True) for job in pair] for pair in jobs]
        for each, runs, stage in zip(batch, pairs, _play_pairs(runner, pairs, stages), strict=True):
            outcomes = (str(run.refusal) if run.refusal else results_of(run, stage) for run in runs)
            old, new = (next(outcomes) if isinstance(side, Level) else side for side in (each.old, each.new))
            yield LevelChange.of(each, old, new)
            bar.advance(1)

    with runner_of(shared, has_own_bar=True) as runner, closing(Progress(shared["progress"], unit="levels")) as bar:
        runner.skips_undealable = True
        bar.expect(len(versions))
        batches = (versions[first : first + _AT_ONCE] for first in range(0, len(versions), _AT_ONCE))
        return Changes([row for batch in batches for row in played(batch)], n_levels, seed, stages[-1].confidence)
