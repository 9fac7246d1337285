"""What came of one level, and the record of such outcomes from which a retuning resumes."""

import contextlib
import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from match3np._level.level import Level, level_from_keys

FILE_NAME = "retuned.jsonl"


class Outcome(NamedTuple):
    """A level that was not played has no rates."""

    level: Level
    reason: str = ""  # why it is not at its target
    before: float | None = None
    after: float | None = None
    after_low: float | None = None
    after_high: float | None = None
    n_games: int = 0


class Record:
    """A line for each finished level, under a digest of all that decided it. So an edited level is done again.

    Lines are only added, and one that a kill cut short is passed over.
    """

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise ValueError(f"{folder} is a file, but retune keeps its progress in a folder")
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / FILE_NAME
        self._path.touch()
        self._lines: dict[str, bytes] = {}
        self.seed: int | None = None  # of the latest line
        for line in self._path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError, LookupError):
                stored = json.loads(line)
                self.seed, self._lines[stored["digest"]] = int(stored["seed"]), line

    def find(self, terms: object) -> Outcome | None:
        if line := self._lines.get(_digest(terms)):
            stored = json.loads(line)["outcome"]
            return Outcome(**stored | {"level": level_from_keys(stored["level"])})
        return None

    def add(self, terms: object, seed: int, outcome: Outcome) -> None:
        stored = outcome._asdict() | {"level": outcome.level.to_dict()}
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps({"digest": _digest(terms), "seed": str(seed), "outcome": stored}))


def _digest(terms: object) -> str:
    return hashlib.sha256(json.dumps(terms).encode()).hexdigest()
