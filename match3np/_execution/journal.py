"""The record of a sweep's finished chunks, from which it resumes.

It is an SQLite file. A commit is whole or absent after a kill or a full disk, and the operating system
releases the file's lock when its process dies.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from match3np._execution.run import Run
from match3np._execution.totals import Totals

FILE_NAME = "progress.sqlite"
FORMAT = 2


class Journal:
    """Holds the folder's lock from its making until `close`."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise ValueError(f"{folder} is a file, but a sweep keeps its progress in a folder")
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / FILE_NAME
        self._numbers: dict[Run, int] = {}
        with self._explained():
            self._database = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            self._lock()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def stored_plan(self) -> dict[str, Any] | None:
        """What the sweep in this folder is of, if one has begun."""
        with self._explained():
            found = self._database.execute("SELECT plan FROM sweep").fetchone()
            return found and _unpack(found[0])

    def store_plan(self, plan: dict[str, Any]) -> None:
        """Begin a sweep."""
        with self._explained():
            self._database.execute("INSERT INTO sweep VALUES (?)", [_pack(plan)])

    def restore(self, runs: Sequence[Run]) -> None:
        """Give each of the plan's runs the games that it had finished."""
        self._numbers = {run: number for number, run in enumerate(runs)}
        with self._explained():
            for number, packed in self._database.execute("SELECT number, played FROM runs"):
                stored = _unpack(packed)
                spans = tuple(range(*span) for span in stored["spans"])
                totals = Totals.from_dict(spans, stored["tally"])
                # Format 1 found near misses by the mean of the goals. Runs that it may have miscounted start over.
                if totals.worst_goal_percent or len(totals.goal_met) < 2 or not totals.n_near_misses:
                    runs[number].totals = replace(totals, worst_goal_percent=totals.nearness)
            self._database.execute(f"PRAGMA user_version = {FORMAT}")

    def record(self, run: Run) -> None:
        """Store all that the run has finished."""
        assert run.totals is not None
        stored = {"spans": [[span.start, span.stop] for span in run.totals.spans], "tally": run.totals.to_dict()}
        with self._explained():
            self._database.execute("REPLACE INTO runs VALUES (?, ?)", [self._numbers[run], _pack(stored)])

    def _lock(self) -> None:
        with self._explained():
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            (found,) = self._database.execute("PRAGMA user_version").fetchone()
            if found == 0:
                self._database.execute("CREATE TABLE sweep (plan BLOB NOT NULL)")
                self._database.execute("CREATE TABLE runs (number INTEGER PRIMARY KEY, played BLOB NOT NULL)")
                self._database.execute(f"PRAGMA user_version = {FORMAT}")
            self._database.execute("COMMIT")
        if not 0 <= found <= FORMAT:
            raise ValueError(
                f"{self._path} has format {found}, and this release reads up to {FORMAT}. Upgrade match3np"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError) as error:
            cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if cause in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise ValueError(f"another sweep is writing to {self._path.parent}. Wait for it to end") from error
            if cause in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                advice = "What was stored is safe: free some space or mend the cause, and run the sweep again"
                raise OSError(f"cannot write {self._path}: {error}. {advice}") from error
            raise ValueError(f"{self._path} is damaged ({error}). Delete it to start the sweep over") from error


def _pack(value: dict[str, Any]) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)  # which also brings a checksum


def _unpack(packed: bytes) -> dict[str, Any]:
    return json.loads(zlib.decompress(packed))
