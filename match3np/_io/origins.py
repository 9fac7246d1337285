"""Where a level comes from, and the text that is there."""

import functools
import itertools
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from match3np._core.errors import LevelError
from match3np._core.files import decoded, plain_text, read_bytes
from match3np._level.diagnostics import Refusal
from match3np._level.game_file import GameFile, Use, found_game_path, game_path, read_game

MAX_FILE_BYTES = 1_000_000
MAX_COLLECTION_BYTES = 16_000_000  # of a file with many levels
PART_MARK = "#"


@dataclass(frozen=True)
class Origin:
    path: Path
    use: Path | None = None  # the game file that the user named
    part: str = ""  # the level's name in a file with many

    def __str__(self) -> str:
        return f"{self.path.parent / self.name}"

    @property
    def name(self) -> str:
        return file_name(self.path) + self.ending

    @property
    def ending(self) -> str:
        return self.part and PART_MARK + self.part

    @property
    def game_path(self) -> Path | None:
        return self.use or found_game_path(self.path.parent)

    def game(self) -> GameFile | None:
        return read_game(path) if (path := self.game_path) else None

    def at(self, path: Path) -> "Origin":
        return replace(self, path=path)


def named_game(use: Use) -> Path | None:
    """The game file that a user's `use` stands for."""
    try:
        return None if use is None else read_game(game_path(use)).path
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe()) from None


def file_name(path: Path) -> str:
    """A file's name as text that can be printed and stored, also where it is not in the system's encoding."""
    return os.fsencode(path.name).decode(sys.getfilesystemencoding(), "backslashreplace")


class Saved(NamedTuple):
    """A file's text with its own line ends and byte-order mark."""

    text: str
    encoding: str


def saved_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> Saved:
    try:
        return _decoded(read_bytes(path, max_bytes))
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror or error}") from None
    except ValueError as error:
        raise Refusal(str(error).removeprefix(f"{path} ")) from None


@functools.lru_cache(maxsize=2)  # each level of a file with many asks
def _decoded(data: bytes) -> Saved:
    return Saved(*decoded(data))


def file_text(path: Path) -> str:
    return plain_text(saved_text(path).text)


def encoded(text: str, encoding: str, target: Path) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise LevelError(
            f"cannot write {target}: its encoding has no {letter!r}; save the file as UTF-8 first"
        ) from None


def distinct_names(origins: Collection[Origin]) -> dict[Origin, str]:
    """The files' names, with as many of their folders as it takes to tell them apart."""
    paths = {origin.path for origin in origins}
    depth = next(n for n in itertools.count(1) if len({path.parts[-n:] for path in paths}) == len(paths))
    return {
        origin: "/".join(file_name(Path(part)) for part in origin.path.parts[-depth:]) + origin.ending
        for origin in origins
    }
