"""Writing a level over its own older file, without losing the designer's comments and layout."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from match3np._core.files import write_text
from match3np._formats.files import load, write_level
from match3np._formats.native.parsing import parse
from match3np._formats.native.places import comparable, places
from match3np._level.building import known_keys
from match3np._level.checks.diagnostic import Refusal
from match3np._level.level import Level, level_from_keys


def update_level(level: Level, path: Path, key: tuple[str, ...], value: float) -> None:
    """Write the level. If the file there differs from it only by the value at `key`, only that value is replaced."""
    with contextlib.suppress(Refusal):
        for text in _edits(load(path).text, key, value) if path.is_file() else ():
            if level_from_keys({"name": path.stem} | known_keys(parse(text))) == level:
                write_text(path, text)
                return
    write_level(level, path)


def _edits(text: str, key: tuple[str, ...], value: float) -> Iterator[str]:
    """The text with the new value in each spot of its line that holds the old one."""
    lines = text.split("\n")
    for place in places(text):
        if comparable(place.key) == key:
            line = lines[place.line - 1]
            for old in re.finditer(rf"[=:]\s*({re.escape(place.token)})(?![\w.])", line):
                edited = f"{line[: old.start(1)]}{value}{line[old.end(1) :]}"
                yield "\n".join([*lines[: place.line - 1], edited, *lines[place.line :]])
