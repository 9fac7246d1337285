"""Playing one level many times."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from match3np._bots.bot import Bot, as_bot
from match3np._core.arguments import flag, whole_number
from match3np._core.errors import warn
from match3np._core.files import AnyPath
from match3np._execution.job import Job
from match3np._execution.run import Run
from match3np._execution.runner import Runner
from match3np._formats.lookup import as_level
from match3np._level.level import Level
from match3np._random.seeds import RULES_VERSION, Rng, as_seed
from match3np._results.results import Results
from match3np._results.sheet import counted, level_title
from match3np._results.stopping import Look, plan_looks, play_to_stop
from match3np._statistics.intervals import Interval, half_width

LevelLike: TypeAlias = Level | AnyPath
BotLike: TypeAlias = Bot | str | Callable[..., Any]

MAX_EXTRA_MOVES = 10_000


def simulate(
    level: LevelLike,
    bot: BotLike = "random",
    n_games: int | None = None,
    *,
    rng: Rng = None,
    precision: float | None = None,
    confidence: float = 0.95,
    extra_moves: int = 0,
    keep_games: bool = True,
    workers: int | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> Results:
    """Play a level many times, and tell how hard it is.

    Args:
        level: A Level, the path of a level file, or the name of a bundled level.
        bot: A bot from `match3np.bots`, its name such as "greedy" or "human:0.7", or a policy function.
        n_games: How many games to play, 10,000 by default. With `precision`, the most to play.
        rng: A seed, or anything else that `numpy.random.default_rng` takes.
        precision: Play until half the width of the win rate's interval is at most this.
        confidence: Of the intervals.
        extra_moves: Play lost games on for this many moves, to learn the win rate at higher move limits too.
        keep_games: Keep a row for each game. Without them, memory does not grow with the games.
        workers: How many threads to play on. By default, one for each core. It never changes the results.
        client: A `dask.distributed.Client` to play on, in place of threads.
        progress: Show a bar during a long run. By default, only if stderr is a terminal.
    """
    extra_moves = whole_number("extra_moves", extra_moves, 0, MAX_EXTRA_MOVES)
    job = Job(as_level(level), as_bot(bot), as_seed(rng), extra_moves)
    if extra_moves and job.runs_python:
        raise ValueError(f"extra_moves needs a bot that ignores the move limit, and {job.bot} sees it. Sweep 'moves'")
    looks = plan_looks(n_games, precision, confidence)
    if precision is not None and not job.level.goals:
        warn(f"precision is of the win rate, but {level_title(job.level)!r} has no goals, so no game of it is won")
    with Runner(workers, client, progress) as runner:
        (results,) = play(runner, [Run(job, keep_games=flag("keep_games", keep_games))], looks)
    warn_of_endless([results])
    warn_if_imprecise(results._look, results.win_rate_ci())
    return results


def play(runner: Runner, runs: Sequence[Run], looks: Sequence[Look]) -> list[Results]:
    """Play runs to their end."""
    return list(map(results_of, runs, play_to_stop(runner, runs, looks)))


def results_of(run: Run, look: Look) -> Results:
    """The results of a run that stopped at `look`."""
    return Results(run.job, run.tally, run.rows, look, RULES_VERSION)


def side_seed(seed: int, *purpose: int) -> int:
    """Another seed that follows from `seed`, and shares no game with it."""
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0]) % 10**15


def warn_of_endless(all_results: Sequence[Results]) -> None:
    """One warning for all the games that were cut off."""
    endless = [results for results in all_results if results.end_reasons["endless"]]
    if endless:
        games = counted(sum(results.end_reasons["endless"] for results in endless), "game")
        names = ", ".join(dict.fromkeys(repr(level_title(results.level)) for results in endless))
        message = f"{games} of {names} ended as 'endless', in a move that was cut off. Such a game is not won"
        warn(message)


def warn_if_imprecise(look: Look, interval: Interval) -> None:
    """A warning if `n_games` stopped a study short of its `precision`."""
    if not look.is_met_by(interval):
        message = (
            f"the limit of {counted(look.n_games, 'game')} came first: "
            f"the precision is {half_width(interval):.2g}, not {look.precision:g}"
        )
        warn(message)
