"""`write_report`: works out what it was given, plays what must be played, and writes the page."""

import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from match3np._core.errors import first_names
from match3np._core.files import AnyPath
from match3np._core.paths import require_writable
from match3np._execution.runner import Runner
from match3np._formats.lookup import as_level, file_name, find_path, level_files
from match3np._level.level import Level
from match3np._random.seeds import Rng, as_seed
from match3np._render.text import printable
from match3np._results.results import Results, read_results
from match3np._results.wording import counted
from match3np._statistics.stopping import plan_stages
from match3np._studies.level_sets import gather_levels
from match3np._studies.running import BotLike, as_bots
from match3np._studies.simulate import simulate
from match3np._studies.sweep import play_sweep
from match3np._views.report.level import level_page
from match3np._views.report.pack import pack_page
from match3np._views.report.pages import PAGE_KINDS, Page
from match3np._views.sweep_tables import checked_table

MAIN_BOT = "human"
OTHER_BOTS = ("random", "human:0.1", "human:0.9", "greedy")
LEVEL_GAMES, PACK_GAMES = 10_000, 2_000
EXTRA_MOVES = 300  # for lost games, so that the limit for a far higher win rate can be read off


def write_report(
    subject: Any,
    path: AnyPath,
    *,
    bot: BotLike | Iterable[BotLike] | None = None,
    n_games: int | None = None,
    rng: Rng = None,
    workers: int | None = None,
    client: Any = None,
) -> None:
    """Write one self-contained HTML file that tells how hard a level or a pack is.

    Args:
        subject: Results or a sweep's table, also as a Parquet file, which are reported as they are. Or a level, a
            folder or a list of levels, which are played first.
        path: The file to write.
        bot: Who plays. Of a list, a level's report is about the first and sets the others beside it. By default
            it is `human`, and on a single level four others as well.
        n_games: For each level and bot: by default 10,000 for a level, and 2,000 in a pack.

    The other arguments are those of `simulate`.
    """
    require_writable(path, PAGE_KINDS)
    report_page(subject, bot=bot, n_games=n_games, rng=rng, workers=workers, client=client).save(path)


def report_page(subject: Any, **options: Any) -> Page:
    """The page that `write_report` writes. Options that were not given are None."""
    if isinstance(subject, str | os.PathLike) and is_results_file(subject):
        subject = _saved_study(subject)
    pandas = sys.modules.get("pandas")  # without it there can be no table
    if isinstance(subject, Results) or (pandas and isinstance(subject, pandas.DataFrame)):
        if given := [name for name, value in options.items() if value is not None]:
            raise ValueError(f"these games have been played already, so {' and '.join(given)} cannot be set")
        return level_page(subject, [subject]) if isinstance(subject, Results) else pack_page(subject)
    if isinstance(subject, str | os.PathLike) and (folder := find_path(subject)).is_dir():
        return _played_pack(subject, folder, **options)
    if isinstance(subject, Level | str | os.PathLike):
        return _played_level(as_level(subject), **options)
    if isinstance(subject, Iterable) and not isinstance(subject, bytes):
        return _played_pack(subject, None, **options)
    kinds = "results, a sweep's table, a level, a folder or a list of levels"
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


def _played_level(level: Level, *, bot: Any, n_games: int | None, rng: Rng, **running: Any) -> Page:
    main, *others = as_bots([MAIN_BOT, *OTHER_BOTS] if bot is None else bot)
    options = {"n_games": LEVEL_GAMES if n_games is None else n_games, "rng": as_seed(rng), **running}
    extra_moves = EXTRA_MOVES if level.goals and not main._is_policy else 0
    results = simulate(level, main, extra_moves=extra_moves, **options)
    return level_page(results, [results, *(simulate(level, other, keep_games=False, **options) for other in others)])


def _played_pack(levels: Any, folder: Path | None, *, bot: Any, n_games: int | None, rng: Rng, **running: Any) -> Page:
    stages = plan_stages(PACK_GAMES if n_games is None else n_games, None, 0.95)
    runner, entries = Runner(progress=None, **running), gather_levels(levels)
    table, played = play_sweep(entries, None, MAIN_BOT if bot is None else bot, stages, runner, rng)
    given = list(map(file_name, level_files(folder))) if folder else [entry.file or entry.name for entry in entries]
    kept = {*table["file"], *table["level"]}
    left_out = [name for name in given if name not in kept]
    note = f"{counted(len(left_out), 'file')} could not be played: {first_names(left_out)}. `match3np check` tells why."
    return pack_page(table, folder.resolve().name if folder else "", played, [printable(note)] if left_out else [])
