"""A grid of levels, settings and bots, played into one table in which the spikes in difficulty are marked."""

import itertools
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from match3np._bots.bot import Bot, bot_to_dict, for_variants_of
from match3np._core.errors import LevelError
from match3np._core.files import AnyPath, as_path
from match3np._core.statistics import Stage, half_width
from match3np._engine.random import RULES_VERSION, Rng, as_seed
from match3np._io.curves import Curve
from match3np._io.game_targets import Targets, targets_for
from match3np._io.level_sets import Entry, LeftOut, Levels, LevelSet, level_set
from match3np._level.keys import DECLARING_KEYS
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._play.runs.arguments import BotLike, RunArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job, play_job
from match3np._play.runs.runner import Opening, Run, Runner
from match3np._play.runs.totals import Totals
from match3np._studies.journal import SWEEP_FILE, Journal
from match3np._studies.results import tables
from match3np._studies.results.results import Results
from match3np._studies.running import as_bots, report_refusals, require_names, results_of, warn_if_imprecise
from match3np._studies.settings import as_setting, require_effect, with_settings
from match3np._studies.spikes import mark_spikes

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 100_000
TABLE_NAME = "table.parquet"


class SweepRow(NamedTuple):
    order: int
    entry: Entry
    values: dict[str, Any]
    level: Level
    bot: Bot
    series: int  # the same for rows that differ only in their level


@study()
def sweep(
    levels: Levels,
    settings: Mapping[str, Iterable[Any]] | None = None,
    *,
    curve: Curve | None = None,
    bot: BotLike | Iterable[BotLike] | None = None,
    n_games: int | None = None,
    path: AnyPath | None = None,
    **shared: Unpack[RunArguments],
) -> "pd.DataFrame":
    """Play every combination of level, settings and bot on common random numbers, and give a table with a row for each.

    The columns are order (the level's place, from 1), level (its name), file, one for each setting, bot, n_games,
    n_wins, win_rate, win_rate_low, win_rate_high, spike, wall, expected_attempts, near_miss_rate, mean_moves_left (on
    wins), best_moves_left (in the best 5% of games), mean_score, mean_waves (in a move), mean_shuffles, seed and
    import_notes (a line for each). A level without goals has NaN for the rates. The table's `attrs` hold "settings",
    their names, "confidence", "rules_version" and "left_out": the level, file and reason of all that has no row.

    Args:
        levels: A level, a folder of level files, a list of those, or a mapping of names to levels.
        settings: The values to try for each setting, such as `{"moves": [20, 25], "goals.red": [30, 40]}`.
        curve: Each level's target, as in `retune`; by default the game file's. It adds the column target, and a level
            is then a spike only if it is much harder than that.
        bot: A bot, or a list of bots.
        n_games: For each row.
        precision: For each row.
        path: A folder that keeps the finished games, so that the same call goes on where it was cut off.

    The other arguments are those of `simulate`.
    """
    stages, runner = stages_of(n_games, shared), runner_of(shared)
    return play_sweep(level_set(levels, shared["use"]), settings, curve, bot, stages, runner, shared["rng"], path)[0]


def play_sweep(
    levels: LevelSet,
    settings: Mapping[str, Iterable[Any]] | None,
    curve: Curve | None,
    bot: BotLike | Iterable[BotLike] | None,
    stages: Sequence[Stage],
    runner: Runner,
    rng: Rng,
    path: AnyPath | None = None,
) -> tuple["pd.DataFrame", list[Results]]:
    """The table, and the results behind each of its rows."""
    grid, targets = _as_grid(settings), targets_for(curve, levels)
    bots = as_bots(bot_for(None, (entry.level for entry in levels.entries)) if bot is None else bot)
    if path is not None:
        require_names(bots, "a sweep")
    rows = _rows(levels.entries, grid, bots)
    seed, precision = as_seed(rng), stages[0].precision
    with nullcontext() if path is None else closing(Journal(as_path(path), SWEEP_FILE)) as journal:
        if journal:
            if not journal.plan and (journal.folder / TABLE_NAME).exists():
                raise ValueError(f"{path} holds a {TABLE_NAME} that this sweep would replace. Use another folder")
            seed = journal.join(_plan(rows, bots, stages, seed), keeps_seed=rng is None, is_one_run=True)
        runs = [Run(_job(row, seed), keep_games=False) for row in rows]
        if journal:
            _resume(runs, journal, runner)
        runner.skips_undealable = True
        with runner:
            stops = runner.play_stages(runs, stages)
        report_refusals(runs)
        played = [
            (row, results_of(run, stop)) for row, run, stop in zip(rows, runs, stops, strict=True) if not run.refusal
        ]
        table = table_of(played, targets)
        refused = dict.fromkeys(_left_out(row, run) for row, run in zip(rows, runs, strict=True) if run.refusal)
        table.attrs = {"settings": list(grid), "confidence": stages[0].confidence, "rules_version": RULES_VERSION}
        table.attrs["left_out"] = [each._asdict() for each in (*levels.left_out, *refused)]
        if path is not None:
            tables.write_table(table, as_path(path) / TABLE_NAME)
    if precision is not None:
        widest = max((results for _, results in played), key=lambda results: half_width(results.win_rate_ci()))
        warn_if_imprecise(widest._stage, widest.win_rate_ci())
    return table, [results for _, results in played]


def _job(row: SweepRow, seed: int) -> Job:
    bot = for_variants_of(row.entry.level, row.bot) if row.values else row.bot
    return Job(row.level, bot, seed, label=row.entry.label)


def _as_grid(settings: Mapping[str, Iterable[Any]] | None) -> dict[str, list[Any]]:
    if not isinstance(settings, Mapping | None):
        raise TypeError(f"settings is {settings!r}, but must be a mapping such as {{'moves': [20, 25]}}")
    grid: dict[str, list[Any]] = {}
    for name, values in (settings or {}).items():
        if as_setting(name) in grid:
            raise ValueError(f"the setting {name!r} is given twice")
        is_single = isinstance(values, str | Mapping) or not isinstance(values, Iterable)
        grid[as_setting(name)] = [values] if is_single else list(itertools.islice(values, MAX_ROWS + 1))
        if not grid[as_setting(name)]:
            raise ValueError(f"the setting {name!r} has no values to try")
    if "size" in grid and grid.keys() & {"rows", "cols"}:
        raise ValueError("the setting 'size' sets both 'rows' and 'cols', so it cannot go with either")
    return grid


def _rows(entries: list[Entry], grid: dict[str, list[Any]], bots: list[Bot]) -> list[SweepRow]:
    if len(entries) * math.prod(map(len, grid.values())) * len(bots) > MAX_ROWS:
        raise ValueError(f"the levels, settings and bots make more than the limit of {MAX_ROWS:,} rows")
    for setting in () if grid.keys() & {"board", *DECLARING_KEYS, "rules", "boosters", "scatter", "spawners"} else grid:
        require_effect([entry.level for entry in entries], setting)
    combinations = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    rows = []
    for order, entry in enumerate(entries, 1):
        variants = [(values, _edited(entry, values)) for values in combinations]
        for series, ((values, level), bot) in enumerate(itertools.product(variants, bots)):
            rows.append(SweepRow(order, entry, values, level, bot, series))
    return rows


def _edited(entry: Entry, values: dict[str, Any]) -> Level:
    try:
        return with_settings(entry.level, values)
    except LevelError as error:
        raise LevelError(f"{entry.file or entry.name} with {_in_words(values)}: {error}") from None


def _in_words(values: dict[str, Any]) -> str:
    return ", ".join(f"{setting} = {value!r}" for setting, value in values.items())


def _left_out(row: SweepRow, run: Run) -> LeftOut:
    reason = f"with {_in_words(row.values)}: {run.refusal}" if row.values else str(run.refusal)
    return LeftOut(row.entry.name, row.entry.file, reason)


def _plan(rows: list[SweepRow], bots: list[Bot], stages: Sequence[Stage], seed: int) -> dict[str, Any]:
    """All that the stored games depend on."""
    return {
        "seed": seed,
        "bots": [bot_to_dict(bot) for bot in bots],
        "levels or settings": [row.level.to_dict() for row in rows],
        "number of games, precision or confidence": [asdict(stage) for stage in stages],
    }


def _resume(runs: Sequence[Run], journal: Journal, runner: Runner) -> None:
    """Give each run the games that it had finished, and store those that it finishes."""
    for number, record in journal.records.items():
        runs[number].totals, runs[number].opening = stored_totals(record), Opening(*record["opening"])
    _require_same_policies(journal.folder, runs)
    numbers = {run: number for number, run in enumerate(runs)}

    def store(run: Run) -> None:
        assert run.totals is not None
        spans = [[span.start, span.stop] for span in run.totals.spans]
        journal.put(numbers[run], {"spans": spans, "tally": run.totals.to_dict(), "opening": run.opening})

    runner.after_chunk = store


def stored_totals(record: dict[str, Any]) -> Totals:
    return Totals.from_dict(tuple(range(*span) for span in record["spans"]), record["tally"])


def _require_same_policies(folder: AnyPath, runs: Sequence[Run]) -> None:
    """Only a policy's name is stored, so each plays its first stored chunk again."""
    for run in {run.job.bot: run for run in reversed(runs) if run.job.runs_python and run.opening}.values():
        assert run.opening is not None
        games = range(run.opening.n_games)
        score = play_job(run.job, games, keep_games=False)[0].score.total
        # One that never plays the same twice cannot be told from another.
        if score != run.opening.score and score == play_job(run.job, games, keep_games=False)[0].score.total:
            raise ValueError(
                f"{folder} cannot be resumed: the policy {run.job.bot} no longer plays the games that are stored "
                "there. Use another folder"
            )


def table_of(played: list[tuple[SweepRow, Results]], targets: Targets | None = None) -> "pd.DataFrame":
    records = [_record(row, results, targets) for row, results in played]
    series = defaultdict(list)
    for (row, _), record in zip(played, records, strict=True):
        if row.level.goals:
            series[row.series].append(record)
    for rows in series.values():
        mark_spikes(rows)
    return tables.frame(records)


def _record(row: SweepRow, results: Results, targets: Targets | None) -> dict[str, Any]:
    def if_goals(figure: float) -> float:
        return figure if row.level.goals else math.nan

    low, high = results.win_rate_ci()
    return {
        "order": row.order,
        "level": row.entry.name,
        "file": row.entry.file,
        **{setting: _label(value) for setting, value in row.values.items()},
        "bot": str(row.bot),
        "n_games": results.n_games,
        "n_wins": results.n_wins,
        "win_rate": if_goals(results.win_rate),
        "win_rate_low": if_goals(low),
        "win_rate_high": if_goals(high),
        **({"target": if_goals(targets[row.order - 1] or math.nan)} if targets else {}),
        "spike": False,
        "wall": False,
        "expected_attempts": if_goals(results.expected_attempts),
        "near_miss_rate": if_goals(results.near_miss_rate),
        "mean_moves_left": results.moves_left.mean,
        "best_moves_left": if_goals(results.best_runs().moves_left),
        "mean_score": results.score.mean,
        "mean_waves": results.cascade_depth.mean,
        "mean_shuffles": results.shuffles.mean,
        "seed": results.seed if results.seed < 2**63 else str(results.seed),
        IMPORT_NOTES: "\n".join(import_notes(row.level)),
    }


def _label(value: Any) -> Any:
    """A value that a table can group by."""
    plain = tables.json_safe(value)
    return plain if isinstance(plain, str | int | float) else json.dumps(plain, default=str)
