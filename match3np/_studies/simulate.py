"""Playing one level many times."""

from typing import Unpack

from match3np._core.arguments import flag, whole_number
from match3np._engine.random import Rng, as_bot_seed, as_seed
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level
from match3np._play.game import Game
from match3np._play.runs.arguments import BotLike, RunArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._studies.results.results import Results
from match3np._studies.running import play, warn_if_imprecise

MAX_EXTRA_MOVES = 10_000


@study()
def simulate(
    level: LevelLike | Game,
    bot: BotLike | None = None,
    n_games: int | None = None,
    *,
    extra_moves: int = 0,
    keep_games: bool = True,
    bot_rng: Rng = None,
    **shared: Unpack[RunArguments],
) -> Results:
    """Play a level many times, and tell how hard it is.

    Args:
        level: A Level, the path of a level file, or the name of a bundled level. Or a Game, to play on from its
            position, on tiles that it would not get itself.
        bot: A bot from `match3np.bots`, its name such as "greedy" or "human:0.7", or a policy function. By default
            it is the game file's, or else "human".
        n_games: How many games to play, 10,000 by default. With `precision`, the most to play.
        use: A game file, or the name of a bundled game, in place of the match3np.toml in or above the level's folder.
        rng: A seed, or anything else that `numpy.random.default_rng` takes.
        bot_rng: A seed for the bot's choices, apart from that of the tiles. By default `rng` decides both.
        precision: Play until half the width of the win rate's interval is at most this.
        confidence: Of the intervals.
        extra_moves: Play lost games on for this many moves, to learn the win rate at higher move limits too.
        keep_games: Keep a row for each game. Without them, memory does not grow with the games.
        workers: How many threads to play on. By default, one for each core. It never changes the results.
        client: A `dask.distributed.Client` to play on, in place of threads.
        progress: Show a bar during a long run. By default, only if stderr is a terminal.
    """
    extra_moves = whole_number("extra_moves", extra_moves, 0, MAX_EXTRA_MOVES)
    if isinstance(level, Game) and level.over:
        raise ValueError(f"the game is over ({level.end_reason}), so there is nothing to play. Undo a move first")
    given, start = (level.level, level._legs) if isinstance(level, Game) else (level, ())
    played = as_level(given, shared["use"])
    job = Job(played, bot_for(bot, [played]), as_seed(shared["rng"]), extra_moves, start, bot_seed=as_bot_seed(bot_rng))
    if extra_moves and job.runs_python:
        raise ValueError(f"extra_moves needs a bot that ignores the move limit, and {job.bot} sees it. Sweep 'moves'")
    stages = stages_of(n_games, shared)
    with runner_of(shared) as runner:
        (results,) = play(runner, [job], stages, keep_games=flag("keep_games", keep_games))
    if shared["precision"] is not None:
        warn_if_imprecise(results._stage, results.win_rate_ci())
    return results
