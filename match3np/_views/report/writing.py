"""`write_report`: works out what it was given, plays what must be played, and writes the page."""

import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._bots.bot import as_bot, practices
from match3np._core.errors import LevelError
from match3np._core.files import AnyPath, require_writable
from match3np._core.statistics import DEFAULT_GAMES, GAMES_AMONG_MANY, plan_stages
from match3np._engine.random import RULES_VERSION, Rng, as_seed
from match3np._io.curves import Curve, targets_of
from match3np._io.level_files import read_origin
from match3np._io.level_sets import Entry, level_set
from match3np._io.lookup import find_origin, has_many
from match3np._level.game_file import Use
from match3np._level.level import Level, game_default
from match3np._play.runs.arguments import BotLike, bot_for
from match3np._play.runs.runner import Runner
from match3np._studies.designing.suggest import Advice, suggest
from match3np._studies.results.results import Results, read_results
from match3np._studies.running import as_bots
from match3np._studies.simulate import simulate
from match3np._studies.sweep import play_sweep
from match3np._views.report.level import level_page
from match3np._views.report.pack import pack_page, with_targets
from match3np._views.report.pages import PAGE_KINDS, Page
from match3np._views.sweep_tables import checked_table, names_and_files

if TYPE_CHECKING:
    import pandas as pd

OTHER_BOTS = ("random", "human:0.1", "human", "human:0.9", "expert")
_MOST_EXPERT_GAMES = 500  # since each takes fifty times as long
EXTRA_MOVES = 300  # for lost games, so that the limit for a far higher win rate can be read off


def write_report(
    subject: Any,
    path: AnyPath,
    *,
    target: float | None = None,
    curve: Curve | None = None,
    use: Use = None,
    bot: BotLike | Iterable[BotLike] | None = None,
    n_games: int | None = None,
    rng: Rng = None,
    workers: int | None = None,
    client: Any = None,
) -> None:
    """Write one self-contained HTML file that tells how hard a level or a pack is.

    Args:
        subject: Results or a sweep's table, also as a Parquet file, which are reported as they are. Or a level, a
            folder, a list of levels or what `suggest` gave, which are played first.
        path: The file to write.
        target: For one level: add the edits that `suggest` finds for this win rate.
        curve: For many levels: show them against these target win rates, in any form that `retune` takes. By
            default they are the game file's.
        bot: Who plays. Of a list, a level's report is about the first and sets the others beside it. By default
            it is the game file's or `human`, and on a single level others from `random` to `expert` as well.
        n_games: For each level and bot: by default 10,000 for a level, and 2,000 in a pack.

    The other arguments are those of `simulate`.
    """
    require_writable(path, PAGE_KINDS)
    running = {"n_games": n_games, "rng": rng, "workers": workers, "client": client}
    report_page(subject, target=target, curve=curve, use=use, bot=bot, **running).save(path)


def report_page(subject: Any, *, target: float | None, curve: Curve | None, use: Use, **options: Any) -> Page:
    """The page that `write_report` writes. Options that were not given are None."""
    subject = _opened(subject, use)
    pandas = sys.modules.get("pandas")  # without it there can be no table
    is_table, is_one = pandas and isinstance(subject, pandas.DataFrame), isinstance(subject, Level | Results | Advice)
    if (curve if is_one else target) is not None:
        raise ValueError("target is for a report on one level, and curve for one on many")
    given = [name for name, value in options.items() if value is not None]
    if given and (is_table or isinstance(subject, Results)):
        raise ValueError(f"these games have been played already, so {' and '.join(given)} cannot be set")
    if is_table:
        return pack_page(subject if curve is None else _table_with_targets(checked_table(subject), curve))
    if isinstance(subject, Results):
        if target is not None and subject.rules_version != RULES_VERSION:
            raise ValueError(
                f"these games were played by rules version {subject.rules_version}, so advice by version "
                f"{RULES_VERSION} would not go with them. For a target, report on the level itself"
            )
        advice = None if target is None else suggest(subject.level, target, bot=subject.bot, rng=subject.seed)
        return level_page(subject, [subject], advice)
    return _played_level(subject, target, **options) if is_one else _played_pack(subject, curve, use, **options)


def _opened(subject: Any, use: Use) -> Any:
    """What a path or a name stands for. A folder, or a file of many levels, stays a Path."""
    if isinstance(subject, str | os.PathLike):
        if is_results_file(subject):
            return _saved_study(subject)
        return origin.path if has_many(origin := find_origin(subject, use)) else read_origin(origin)
    if isinstance(subject, Level | Results | Advice | Iterable) and not isinstance(subject, bytes):
        return subject
    kinds = "results, a sweep's table, advice, a level, a folder or a list of levels"
    raise TypeError(f"subject is of type {type(subject).__name__}, but a report is made from {kinds}")


def is_results_file(path: AnyPath) -> bool:
    """By its name or, since results can be saved under a name without an ending, by its first bytes."""
    file = Path(path)
    if file.suffix or not os.path.isfile(file):  # noqa: PTH113 (it takes names that are too long, too)
        return file.suffix.lower() == ".parquet"
    with file.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def _saved_study(path: AnyPath) -> Any:
    """The results or the sweep's table in a Parquet file."""
    import pandas as pd

    try:
        return read_results(path)
    except ValueError:
        with contextlib.suppress(ValueError, OSError):
            return checked_table(pd.read_parquet(path))
        raise


def _played_level(
    subject: Level | Advice, target: float | None, *, bot: Any, n_games: int | None, rng: Rng, **running: Any
) -> Page:
    advice, level = (subject, subject.baseline.level) if isinstance(subject, Advice) else (None, subject)
    if advice:
        if target is not None or bot is not None:
            raise ValueError("advice has its own target and bot, so they cannot be set")
        bot, rng = advice.baseline.bot, advice.seed if rng is None else rng
    if bot is None:
        bot = {str(each): each for each in (bot_for(None, [level]), *map(as_bot, OTHER_BOTS))}.values()
    main, *others = as_bots(bot)
    running["rng"], n_games = as_seed(rng), DEFAULT_GAMES if n_games is None else n_games
    if target is not None:
        advice = suggest(level, target, bot=main, **running)
    extra_moves = EXTRA_MOVES if level.goals and not main._is_policy else 0
    results = simulate(level, main, n_games, extra_moves=extra_moves, **running)
    players, refusals = [results], []
    for other in others:
        try:
            players.append(
                simulate(
                    level,
                    other,
                    min(n_games, _MOST_EXPERT_GAMES) if practices(other) else n_games,
                    keep_games=False,
                    **running,
                )
            )
        except LevelError as error:  # its games alone may run into endless cascades
            refusals.append(f"The {other} bot is left out, since {error}.")
    return level_page(results, players, advice, refusals)


def _played_pack(
    levels: Any, curve: Curve | None, use: Use, *, bot: Any, n_games: int | None, rng: Rng, **running: Any
) -> Page:
    stages = plan_stages(GAMES_AMONG_MANY if n_games is None else n_games, None, 0.95)
    runner, found = Runner(progress=None, **running), level_set(levels, use)
    curve = game_default("curve", (entry.level for entry in found.entries)) if curve is None else curve
    targets = None if curve is None else targets_of(curve, *found)
    table, played = play_sweep(found, None, bot, stages, runner, rng)
    if targets is not None:
        table = with_targets(table, [targets[order - 1] for order in table["order"]])
    return pack_page(table, levels.resolve().name if isinstance(levels, Path) else "", played)


def _table_with_targets(table: "pd.DataFrame", curve: Curve) -> "pd.DataFrame":
    """A table has only the names of its levels, so each stands in as a blank one, without `meta`."""
    named, blank = table.drop_duplicates("order"), Level()
    entries = [Entry(blank, name, file) for name, file in names_and_files(named)]
    targets = dict(zip(named["order"], targets_of(curve, entries), strict=True))
    return with_targets(table, [targets[order] for order in table["order"]])
