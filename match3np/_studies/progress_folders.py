"""Reading what a sweep or a retuning kept in its folder, without its levels and whatever its rules version."""

import itertools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._bots.bot import bot_from_dict
from match3np._core.files import AnyPath, as_path
from match3np._core.statistics import Stage
from match3np._io.level_sets import Entry
from match3np._level.level import Level
from match3np._play.runs.job import Job
from match3np._studies.journal import FILES, RETUNING_FILE, SWEEP_FILE, read_journal
from match3np._studies.results import tables
from match3np._studies.results.results import Results
from match3np._studies.sweep import TABLE_NAME, SweepRow, stored_totals, table_of

if TYPE_CHECKING:
    import pandas as pd


def read_progress(path: AnyPath) -> "pd.DataFrame":
    """The rows that `sweep` or `retune` kept in the folder that was its `path`. Nothing is played or changed.

    A finished sweep gives its table, and another one a row for each that has games. A retuning gives a row for each
    level that it finished: level, moves, reason, before, after, after_low, after_high, n_games, seed, rules_version,
    and the retuned level's keys as JSON. If a folder holds both, name progress.sqlite or retuned.sqlite in it.
    """
    given = as_path(path)
    files = [file for file in (given, *(given / name for name in FILES)) if file.name in FILES and file.is_file()]
    if not files:
        raise ValueError(
            f"{path} is not the folder of a sweep or a retuning: it has no {SWEEP_FILE} or {RETUNING_FILE}"
        )
    if files[1:]:
        raise ValueError(f"{path} holds both a sweep and a retuning. Name {files[0]} or {files[1]}")
    plan, records = read_journal(files[0])
    return _swept(files[0], plan, records) if files[0].name == SWEEP_FILE else _retuned(plan, records)


def _swept(file: Path, plan: dict[str, Any], records: dict[int, dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    if (finished := file.with_name(TABLE_NAME)).exists():
        table = pd.read_parquet(finished)
        table.attrs["rules_version"] = plan["rules version"]
        return table
    rows, played = _planned_rows(plan), []
    stages = {stage["n_games"]: Stage(**stage) for stage in plan["number of games, precision or confidence"]}
    confidence = stages[max(stages)].confidence
    for number, record in records.items():
        totals = stored_totals(record)
        row, stage = rows[number], stages.get(totals.n_games, Stage(totals.n_games, confidence))
        played.append((row, Results(Job(row.level, row.bot, plan["seed"]), totals, None, stage, plan["rules version"])))
    table = table_of(played)
    table.attrs = {"settings": list(rows[0].values), "confidence": confidence, "rules_version": plan["rules version"]}
    return table


def _planned_rows(plan: dict[str, Any]) -> list[SweepRow]:
    """A plan has only whole levels, so the keys that differ between levels of one name stand for the settings."""
    bots = list(map(bot_from_dict, plan["bots"]))
    variants = plan["levels or settings"][:: len(bots)]
    groups = [list(group) for _, group in itertools.groupby(variants, lambda keys: keys["name"])]
    pairs = (pair for group in groups for pair in itertools.pairwise(group))
    varied = {key for one, other in pairs for key in one | other if one.get(key) != other.get(key)}
    rows = []
    for order, group in enumerate(groups, 1):
        for series, (keys, bot) in enumerate(itertools.product(group, bots)):
            level, values = Level(**keys), {key: keys.get(key) for key in sorted(varied)}
            rows.append(SweepRow(order, Entry(level, level.name or f"Level {order}", ""), values, level, bot, series))
    return rows


def _retuned(plan: dict[str, Any], records: dict[int, dict[str, Any]]) -> "pd.DataFrame":
    rows = []
    for record in records.values():
        keys = record["outcome"].pop("level")
        figures = {"moves": keys["moves"], **record["outcome"], "seed": int(record["seed"])}
        rows.append(
            {"level": keys["name"], **figures, "rules_version": plan["rules version"], "keys": json.dumps(keys)}
        )
    return tables.frame(rows)
