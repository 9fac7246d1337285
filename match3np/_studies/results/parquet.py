"""Results in Parquet: a row for each game, and all else as JSON in the file's metadata. See docs/scaling.md."""

import json
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np

from match3np._core.cells import END_REASONS
from match3np._core.files import AnyPath, as_path, replacing
from match3np._core.statistics import Stage
from match3np._play.runs.job import GameTable, Job
from match3np._play.runs.totals import Totals

FORMAT = 2
METADATA_KEY, CHECKSUM_KEY = b"match3np", b"match3np.crc32"
GROUP_ROWS = 1 << 17  # a file is written and read this many games at a time


def write(path: str | AnyPath, job: Job, totals: Totals, table: GameTable | None, stage: Stage, version: int) -> None:
    """Write the file whole or not at all."""
    import pyarrow.parquet as pq

    header = {"format": FORMAT, "rules_version": version, **job.to_dict(), **asdict(stage)}
    header |= {"has_games": table is not None, "games_crc32": _games_crc(table), "tally": totals.to_dict()}
    text = json.dumps(header).encode()
    # In the schema, so that it survives being read and written again by pyarrow.
    schema = _schema(job).with_metadata({METADATA_KEY: text, CHECKSUM_KEY: b"%08x" % zlib.crc32(text)})
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer,
    ):
        if table is not None:
            for start in range(0, len(table), GROUP_ROWS):
                writer.write_batch(_batch(table, range(start, min(start + GROUP_ROWS, len(table))), schema))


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


def _games_crc(table: GameTable | None) -> int:
    """Of the contents, however Parquet encodes them. Its own checksums leave out the file's footer."""
    crc = 0
    for array in [] if table is None else [*table.columns.values(), table.goal_progress, *table.actions]:
        crc = zlib.crc32(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel().data, crc)
    return crc


def _schema(job: Job) -> Any:
    import pyarrow as pa

    columns = GameTable.empty(job).columns_of(range(0))
    kinds = {name: pa.from_numpy_dtype(column.dtype) for name, column in columns.items()}
    kinds["end_reason"] = pa.dictionary(pa.int8(), pa.string())
    if job.runs_python:
        kinds["actions"] = pa.large_list(pa.uint16())
    return pa.schema([pa.field(name, kind, nullable=False) for name, kind in kinds.items()])


def _batch(table: GameTable, games: range, schema: Any) -> Any:
    import pyarrow as pa

    columns: dict[str, Any] = table.columns_of(games)
    columns["end_reason"] = pa.DictionaryArray.from_arrays(columns["end_reason"], list(END_REASONS))
    if table.actions:
        offsets = np.concatenate([[0], (columns["moves_used"] - table.moves_before).cumsum(dtype=np.int64)])
        columns["actions"] = pa.LargeListArray.from_arrays(offsets, table.actions_of(games))
    return pa.RecordBatch.from_pydict(columns, schema=schema)


def _contents(file: Any) -> tuple[Job, Totals, GameTable | None, Stage, int]:
    metadata = file.metadata.metadata or {}
    stored = metadata.get(METADATA_KEY)
    if stored is None:
        raise ValueError("it is a Parquet file, but not one that Results.save wrote")
    is_vouched_for = metadata.get(CHECKSUM_KEY) == b"%08x" % zlib.crc32(stored)
    if not is_vouched_for and (CHECKSUM_KEY in metadata or json.loads(stored)["format"] == FORMAT):
        raise ValueError("it is damaged or was edited, since the checksum of its metadata is wrong")
    header = json.loads(stored)
    if header["format"] not in (1, FORMAT):
        raise ValueError(f"it has format {header['format']!r}, and this release reads 1 and {FORMAT}. Upgrade match3np")
    job, totals = Job.from_dict(header), Totals.from_dict((range(header["n_games"]),), header["tally"])
    stage = Stage(header["n_games"], header["confidence"], header["precision"], header["share"])
    if stage.n_games != totals.n_games or file.metadata.num_rows != (stage.n_games if header["has_games"] else 0):
        raise ValueError(f"its {file.metadata.num_rows:,} rows and its totals are not both of {stage.n_games:,} games")
    table = _read_table(file, job) if header["has_games"] else None
    if header["format"] > 1 and header["games_crc32"] != _games_crc(table):
        raise ValueError("it is damaged or was edited, since the checksum of its games is wrong")
    return job, totals, table, stage, header["rules_version"]


def _read_table(file: Any, job: Job) -> GameTable:
    table, start = GameTable.empty(job), 0
    table.grow(file.metadata.num_rows)
    for batch in file.iter_batches(GROUP_ROWS):
        games = slice(start, start + batch.num_rows)
        if not np.array_equal(batch["game"].to_numpy(), np.arange(games.start, games.stop)):
            raise ValueError("its games are out of order")
        for name, column in table.columns.items():
            column[games] = _end_codes(batch[name]) if name == "end_reason" else batch[name].to_numpy()
        for index, goal in enumerate(table.goals):
            table.goal_progress[games, index] = batch[f"progress_{goal}"].to_numpy()
        if job.runs_python:
            table.actions.append(batch["actions"].flatten().to_numpy())
        start = games.stop
    return table


def _end_codes(column: Any) -> Any:
    codes = np.array([END_REASONS.index(reason) for reason in column.dictionary.to_pylist()], np.int8)
    return codes[column.indices.to_numpy()]
