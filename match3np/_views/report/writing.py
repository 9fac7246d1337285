"""`write_report`: works out what it was given, plays what must be played, and writes the page."""

import contextlib
import math
import os
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._bots.bot import as_bot, practices
from match3np._core.errors import LevelError, Match3Warning
from match3np._core.files import AnyPath, require_writable
from match3np._core.statistics import DEFAULT_GAMES, GAMES_AMONG_MANY, plan_stages
from match3np._engine.random import RULES_VERSION, Rng, as_seed
from match3np._io.curves import Curve, targets_of
from match3np._io.game_targets import targets_for
from match3np._io.level_sets import Entry, LevelLike, LevelSet, level_set
from match3np._io.lookup import find_origin, has_many
from match3np._level.game_file import Use
from match3np._level.level import Level
from match3np._play.runs.arguments import BotLike, bot_for
from match3np._play.runs.runner import Runner
from match3np._studies.designing.drafts import within_palette
from match3np._studies.designing.fixes import find_fixes
from match3np._studies.designing.search import Sampling
from match3np._studies.designing.suggest import Advice, suggest
from match3np._studies.designing.tune import tune
from match3np._studies.luck import tiles_shares
from match3np._studies.results.results import Results, read_results
from match3np._studies.running import as_bots
from match3np._studies.simulate import simulate
from match3np._studies.sweep import play_sweep
from match3np._studies.target import Target
from match3np._views.report.level import level_page
from match3np._views.report.pack import pack_page
from match3np._views.report.pages import PAGE_KINDS, Page
from match3np._views.report.remedies import NO_REMEDIES, USUAL_TARGET, Remedies
from match3np._views.report.standings import levels_to_fix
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
        target: For one level: add the move limit of `tune` and the edits of `suggest` for this win rate. By default it
            is the level's on the game file's curve.
        curve: For many levels: their target win rates, in any form that `retune` takes. By default they are the game
            file's. Each level that is off its target gets the change that fixes it.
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
    is_table, is_one = (
        pandas and isinstance(subject, pandas.DataFrame),
        isinstance(subject, LevelSet | Results | Advice),
    )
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
        remedies = (
            _remedies(subject.level, target, bot=subject.bot, rng=subject.seed) if target is not None else NO_REMEDIES
        )
        return level_page(subject, [subject], remedies)
    return _played_level(subject, target, use, **options) if is_one else _played_pack(subject, curve, use, **options)


def _opened(subject: Any, use: Use) -> Any:
    """What a path or a name stands for. One level becomes a set of its own, and many stay a Path."""
    if isinstance(subject, str | os.PathLike):
        if is_results_file(subject):
            return _saved_study(subject)
        return origin.path if has_many(origin := find_origin(subject, use)) else level_set(subject, use)
    if isinstance(subject, Level):
        return level_set(subject, use)
    if isinstance(subject, Results | Advice | Iterable) and not isinstance(subject, bytes):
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


def _remedies(level: LevelLike, target: float, advice: Advice | None = None, **shared: Any) -> Remedies:
    with warnings.catch_warnings(action="ignore", category=Match3Warning):  # the page tells what is out of reach
        advice = advice or suggest(level, target, **shared)
        try:
            return Remedies(Target.of(target), tune(level, target, **shared), advice)
        except LevelError:  # another limit may run into endless cascades
            return Remedies(Target.of(target), advice=advice)


def _played_level(
    subject: LevelSet | Advice,
    target: float | None,
    use: Use,
    *,
    bot: Any,
    n_games: int | None,
    rng: Rng,
    **running: Any,
) -> Page:
    if isinstance(subject, Advice):
        if target is not None or bot is not None:
            raise ValueError("advice has its own target and bot, so they cannot be set")
        level, source = subject.baseline.level, None
        bot, rng = subject.baseline.bot, subject.seed if rng is None else rng
    else:
        level, source = subject.entries[0].level, subject.entries[0].origin
        target = (targets_for(None, subject) or [None])[0] if target is None and level.goals else target
    if bot is None:
        bot = {str(each): each for each in (bot_for(None, [level]), *map(as_bot, OTHER_BOTS))}.values()
    main, *others = as_bots(bot)
    running["rng"], n_games = as_seed(rng), DEFAULT_GAMES if n_games is None else n_games
    extra_moves = EXTRA_MOVES if level.goals and not main._is_policy else 0
    results = simulate(level, main, n_games, extra_moves=extra_moves, **running)
    given: Any = str(source) if source else level  # a kit's file holds only some changes
    if isinstance(subject, Advice):
        remedies = _remedies(level, subject.target, subject, bot=main, **running)
    elif target is not None:
        remedies = _remedies(given, target, bot=main, use=use, **running)
    elif extra_moves and results.win_rate_by_moves()["win_rate"].max() < USUAL_TARGET.win_rate:
        remedies = _remedies(given, USUAL_TARGET.win_rate, bot=main, use=use, **running)
    else:
        remedies = NO_REMEDIES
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
    return level_page(results, players, remedies, refusals)


def _played_pack(
    levels: Any, curve: Curve | None, use: Use, *, bot: Any, n_games: int | None, rng: Rng, **running: Any
) -> Page:
    stages = plan_stages(GAMES_AMONG_MANY if n_games is None else n_games, None, 0.95)
    found = level_set(levels, use)
    table, played = play_sweep(found, None, curve, bot, stages, Runner(progress=None, **running), rng)
    with Runner(progress=None, **running) as runner:
        runner.skips_undealable, runner.warns_of_cut_offs = True, False
        table["tiles_share"] = list(tiles_shares(runner, [results._job for results in played], stages[0].n_games))
    entries, sampling = within_palette(found.entries), Sampling(played[0].bot, played[0].seed, tuple(stages))
    wanted = {row: (entries[table["order"][row] - 1], target) for row, target in levels_to_fix(table).items()}
    with Runner(progress=False, **running) as runner:
        fixes = find_fixes(runner, wanted, sampling)
    return pack_page(table, levels.resolve().name if isinstance(levels, Path) else "", played, fixes)


def _table_with_targets(table: "pd.DataFrame", curve: Curve) -> "pd.DataFrame":
    """A table has only the names of its levels, so each stands in as a blank one, without `meta`."""
    named, blank = table.drop_duplicates("order"), Level()
    entries = [Entry(blank, name, file) for name, file in names_and_files(named)]
    targets = dict(zip(named["order"], targets_of(curve, entries), strict=True))
    return table.assign(target=[targets[order] or math.nan for order in table["order"]])
