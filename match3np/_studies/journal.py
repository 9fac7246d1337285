"""What a sweep or a retuning has finished, from which it resumes if its games would still go the same way."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from match3np._core.files import AnyPath
from match3np._engine.random import RULES_VERSION

SWEEP_FILE, RETUNING_FILE = "progress.sqlite", "retuned.sqlite"
FORMAT = 2

_RETUNING_LINES = "retuned.jsonl"  # in folders of rules version 1
FILES = (SWEEP_FILE, RETUNING_FILE, _RETUNING_LINES)

Record = dict[str, Any]


class Journal:
    """A plan, and records by number. It holds its file's lock from its making until `close`."""

    def __init__(self, folder: Path, name: str) -> None:
        if folder.exists() and not folder.is_dir():
            raise ValueError(f"{folder} is a file, but a study keeps its progress in a folder")
        if name == RETUNING_FILE and (lines := folder / _RETUNING_LINES).is_file() and lines.stat().st_size:
            _require_same_rules(folder, 1)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._path = folder, folder / name
        with _explained(self._path):
            self._database = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            self._lock()
            with _explained(self._path):
                self.plan, self.records = _contents(self._database)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def join(self, plan: Record, *, keeps_seed: bool, is_one_run: bool = False) -> int:
        """Begin the plan, or go on with the stored one, and give the seed. One run must keep to its plan.

        Each key of a plan is a phrase for the message about a mismatch.
        """
        plan = json.loads(json.dumps({"rules version": RULES_VERSION, **plan}))  # as it will come back
        if stored := self.plan:
            _require_same_rules(self.folder, stored["rules version"])
            plan["seed"] = stored["seed"] if keeps_seed else plan["seed"]
            for aspect in (aspect for aspect in plan if is_one_run and stored.get(aspect) != plan[aspect]):
                was = f" ({stored[aspect]}, not {plan[aspect]})" if isinstance(plan[aspect], int) else ""
                raise ValueError(f"{self.folder} holds a sweep that differs in its {aspect}{was}. Use another folder")
        if plan != stored:
            with _explained(self._path):
                self._database.execute("REPLACE INTO sweep (rowid, plan) VALUES (1, ?)", [_pack(plan)])
        return plan["seed"]

    def put(self, number: int, record: Record) -> None:
        with _explained(self._path):
            self._database.execute("REPLACE INTO runs VALUES (?, ?)", [number, _pack(record)])

    def add(self, deciding: object, record: Record) -> None:
        """Store it with a digest of all that decided it, so that an edited level is done again."""
        number = len(self.records)
        self.records[number] = record | {"digest": _digest(deciding)}
        self.put(number, self.records[number])

    def find(self, deciding: object) -> Record | None:
        return self._by_digest.get(_digest(deciding))

    @cached_property
    def _by_digest(self) -> dict[str, Record]:
        return {record["digest"]: record for record in self.records.values()}

    def _lock(self) -> None:
        with _explained(self._path):
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        found = _format_of(self._database, self._path)
        with _explained(self._path):
            if found == 0:
                self._database.execute("CREATE TABLE sweep (plan BLOB NOT NULL)")
                self._database.execute("CREATE TABLE runs (number INTEGER PRIMARY KEY, played BLOB NOT NULL)")
                self._database.execute(f"PRAGMA user_version = {FORMAT}")
            self._database.execute("COMMIT")


def read_journal(path: Path) -> tuple[Record, dict[int, Record]]:
    """The plan and the records, without a lock."""
    if path.name == _RETUNING_LINES:
        plan, records = {"rules version": 1}, dict(enumerate(_whole_lines(path)))
    else:
        with _explained(path):
            database = sqlite3.connect(path, timeout=0)
        with closing(database):
            found = _format_of(database, path)
            with _explained(path):
                plan, records = _contents(database) if found else ({}, {})
    if not (plan and records):
        raise ValueError(f"the study in {path.parent} has stored no games")
    return plan, records


def _whole_lines(path: Path) -> Iterator[Record]:
    """One that a kill cut short is passed over."""
    for line in path.read_bytes().splitlines():
        with suppress(ValueError):
            yield json.loads(line)


def _format_of(database: sqlite3.Connection, path: Path) -> int:
    """0 for a file that is still empty."""
    with _explained(path):
        (found,) = database.execute("PRAGMA user_version").fetchone()
    if not 0 <= found <= FORMAT:
        raise ValueError(f"{path} has format {found}, and this release reads up to {FORMAT}. Upgrade match3np")
    return found


def _contents(database: sqlite3.Connection) -> tuple[Record, dict[int, Record]]:
    plan = database.execute("SELECT plan FROM sweep").fetchone()
    rows = database.execute("SELECT number, played FROM runs ORDER BY number")
    return _unpack(plan[0]) if plan else {}, {number: _unpack(packed) for number, packed in rows}


def _digest(deciding: object) -> str:
    return hashlib.sha256(json.dumps(deciding).encode()).hexdigest()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError) as error:
        cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cause in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise ValueError(f"another study is writing to {path.parent}. Wait for it to end") from error
        if cause in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            advice = "What was stored is safe: free some space or fix the cause, and run the study again"
            raise OSError(f"cannot write {path}: {error}. {advice}") from error
        raise ValueError(f"{path} is damaged ({error}). Start the study over in another folder") from error


def _pack(value: dict[str, Any]) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)  # which also brings a checksum


def _unpack(packed: bytes) -> dict[str, Any]:
    return json.loads(zlib.decompress(packed))


def _require_same_rules(folder: AnyPath, rules_version: int) -> None:
    if rules_version != RULES_VERSION:
        raise ValueError(
            f"{folder} cannot be resumed: its games were played by rules version {rules_version}, and this release "
            f"has version {RULES_VERSION}, so new games would not go with them. Use another folder. This one is "
            "unchanged, and match3np.read_progress gives its rows"
        )
