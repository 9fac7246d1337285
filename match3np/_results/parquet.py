"""Results in Parquet: a row for each game, and all else as JSON in the file's metadata. See docs/scaling.md."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from match3np._core.cells import END_REASONS
from match3np._core.files import AnyPath, replacing
from match3np._core.paths import as_path
from match3np._execution.game_table import GameTable
from match3np._execution.job import Job
from match3np._execution.totals import Totals
from match3np._statistics.stopping import Stage

FORMAT = 1
METADATA_KEY = b"match3np"
GROUP_ROWS = 1 << 17  # a file is written and read this many games at a time


def write(path: str | AnyPath, job: Job, totals: Totals, rows: GameTable | None, stage: Stage, version: int) -> None:
    """Write the file whole or not at all."""
    import pyarrow.parquet as pq

    header = {"format": FORMAT, "rules_version": version, **job.to_dict(), **asdict(stage)}
    header |= {"has_games": rows is not None, "tally": totals.to_dict()}
    schema = _schema(job)
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer,
    ):
        if rows is not None:
            for start in range(0, len(rows), GROUP_ROWS):
                writer.write_batch(_batch(rows, range(start, min(start + GROUP_ROWS, len(rows))), schema))
        writer.add_key_value_metadata({METADATA_KEY: json.dumps(header)})


def read(path: str | AnyPath) -> tuple[Job, Totals, GameTable | None, Stage, int]:
    """What `write` was given."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with as_path(path).open("rb") as file:
        try:
            return _contents(pq.ParquetFile(file, page_checksum_verification=True))
        except (pa.ArrowException, OSError, ValueError, TypeError, LookupError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).strip()
            raise ValueError(f"{path} cannot be read as saved results: {cause}") from error


def _schema(job: Job) -> Any:
    import pyarrow as pa

    columns = GameTable.empty(tuple(job.level.goals)).table(range(0))
    kinds = {name: pa.from_numpy_dtype(column.dtype) for name, column in columns.items()}
    kinds["end_reason"] = pa.dictionary(pa.int8(), pa.string())
    if job.runs_python:
        kinds["actions"] = pa.large_list(pa.uint16())
    return pa.schema([pa.field(name, kind, nullable=False) for name, kind in kinds.items()])


def _batch(rows: GameTable, games: range, schema: Any) -> Any:
    import pyarrow as pa

    columns: dict[str, Any] = rows.table(games)
    columns["end_reason"] = pa.DictionaryArray.from_arrays(columns["end_reason"], list(END_REASONS))
    if rows.actions:
        offsets = np.concatenate([[0], columns["moves_used"].cumsum(dtype=np.int64)])
        columns["actions"] = pa.LargeListArray.from_arrays(offsets, rows.actions_of(games))
    return pa.RecordBatch.from_pydict(columns, schema=schema)


def _contents(file: Any) -> tuple[Job, Totals, GameTable | None, Stage, int]:
    stored = (file.metadata.metadata or {}).get(METADATA_KEY)
    if stored is None:
        raise ValueError("it is a Parquet file, but not one that Results.save wrote")
    header = json.loads(stored)
    if header["format"] != FORMAT:
        raise ValueError(f"it has format {header['format']!r}, and this release reads {FORMAT}. Upgrade match3np")
    job, totals = Job.from_dict(header), Totals.from_dict((range(header["n_games"]),), header["tally"])
    stage = Stage(header["n_games"], header["confidence"], header["precision"], header["share"])
    if stage.n_games != totals.n_games or file.metadata.num_rows != (stage.n_games if header["has_games"] else 0):
        raise ValueError(f"its {file.metadata.num_rows:,} rows and its totals are not both of {stage.n_games:,} games")
    return job, totals, _read_rows(file, job) if header["has_games"] else None, stage, header["rules_version"]


def _read_rows(file: Any, job: Job) -> GameTable:
    rows, start = GameTable.empty(tuple(job.level.goals)), 0
    rows.grow(file.metadata.num_rows)
    for batch in file.iter_batches(GROUP_ROWS):
        games = slice(start, start + batch.num_rows)
        if not np.array_equal(batch["game"].to_numpy(), np.arange(games.start, games.stop)):
            raise ValueError("its games are out of order")
        for name, column in rows.columns.items():
            column[games] = _end_codes(batch[name]) if name == "end_reason" else batch[name].to_numpy()
        for index, goal in enumerate(rows.goals):
            rows.goal_progress[games, index] = batch[f"progress_{goal}"].to_numpy()
        if job.runs_python:
            rows.actions.append(batch["actions"].flatten().to_numpy())
        start = games.stop
    return rows


def _end_codes(column: Any) -> Any:
    codes = np.array([END_REASONS.index(reason) for reason in column.dictionary.to_pylist()], np.int8)
    return codes[column.indices.to_numpy()]
