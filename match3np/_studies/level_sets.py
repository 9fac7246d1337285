"""The levels that a study of many is given."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from match3np._formats.lookup import as_level, find_path, level_files
from match3np._level.level import Level
from match3np._results.wording import level_label
from match3np._studies.running import LevelLike

Levels: TypeAlias = LevelLike | Iterable["LevelLike | Entry"] | Mapping[str, LevelLike]


class Entry(NamedTuple):
    """A level, and what it goes by."""

    level: Level
    name: str
    file: str  # without its folder, and empty if it came from none

    @property
    def label(self) -> str:
        """Its name, from which its file can be found."""
        return level_label(self.name, self.file)


def gather_levels(levels: Levels) -> list[Entry]:
    """The entries of a level, a folder in natural order, a list of those, or a mapping of names to levels."""
    if isinstance(levels, Mapping):
        entries = [Entry(as_level(level), str(name), "") for name, level in levels.items()]
    elif isinstance(levels, Iterable) and not isinstance(levels, str | bytes):
        entries = [entry for source in levels for entry in _entries_of(source)]
    else:
        entries = _entries_of(levels)
    if not entries:
        raise ValueError("levels is empty, but at least one is needed")
    return [entry._replace(name=entry.name or f"Level {number}") for number, entry in enumerate(entries, 1)]


def _entries_of(source: object) -> list[Entry]:
    if isinstance(source, Entry):
        return [source]
    if not isinstance(source, str | os.PathLike):
        level = as_level(source)
        return [Entry(level, level.name, "")]
    path = find_path(source)
    levels = {file: as_level(file) for file in (level_files(path) if path.is_dir() else [path])}
    return [Entry(level, level.name, file.name) for file, level in levels.items()]
