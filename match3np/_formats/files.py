"""Reading and writing level files."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.errors import LevelError, warn
from match3np._core.files import AnyPath, read_text, write_text
from match3np._core.paths import as_path
from match3np._formats import foreign
from match3np._formats.games.candy_kit import is_candy_kit, read_candy_kit
from match3np._formats.games.draft import make_playable
from match3np._formats.games.jelly_garden import is_jelly_garden, read_jelly_garden
from match3np._formats.native.json_text import is_json
from match3np._formats.native.parsing import parse, require_shallow, unwrapped
from match3np._formats.native.places import all_located
from match3np._formats.native.writing import json_text, toml_text
from match3np._level.checks.diagnostic import Diagnostic, Refusal, shown
from match3np._level.checks.warnings import loading_warnings
from match3np._level.level import Level, level_from_keys

MAX_FILE_BYTES = 1_000_000
WRITERS = {".toml": toml_text, ".json": json_text}


class Loaded(NamedTuple):
    """A level from a file, what loading warns of, and the text in which to find the lines of other diagnostics."""

    level: Level
    warnings: list[Diagnostic]
    text: str


def read_level(path: AnyPath) -> Level:
    """Read a level file: TOML, JSON, or the format of the Jelly Garden or Candy Match 3 kit.

    The content decides which it is. A level without a name takes the file's. Whatever an import can only approximate
    gets a Match3Warning.

    Raises:
        LevelError: If the file cannot be read or holds no valid level. The message gives the line.
    """
    path = as_path(path)
    try:
        loaded = load(path)
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe(str(path))) from None
    for diagnostic in loaded.warnings:
        warn(diagnostic.describe(str(path)))
    return loaded.level


def load(path: Path) -> Loaded:
    """Read a level without warning. A problem comes as a Refusal with its line."""
    try:
        return load_text(text_of(path), path)
    except Refusal:
        if (kind := foreign.kind_by_name(path)) and os.path.isfile(path):  # noqa: PTH113 (it takes any name)
            raise foreign.another_format(kind) from None
        raise


def load_text(text: str, path: Path) -> Loaded:
    """The level that a file with this text would hold."""
    foreign.refuse_markup(text)
    text, skipped = unwrapped(text)
    try:
        level, notes = _level_in(text, path)
    except Refusal as refusal:
        refusal.diagnostics = all_located(refusal.diagnostics, text)
        raise
    matches = all_located(loading_warnings(level._layout), text)
    return Loaded(level, [*skipped, *map(Diagnostic, notes), *matches], text)


def _level_in(text: str, path: Path) -> tuple[Level, list[str]]:
    """The level and, for a kit's file, notes on what is approximate."""
    if not is_json(text) and is_jelly_garden(text):
        draft = read_jelly_garden(text)
    elif is_candy_kit(keys := parse(text)):
        draft = read_candy_kit(keys)
    else:
        return _native_level(keys, path), []
    make_playable(draft)
    return level_from_keys({"name": path.stem} | draft.keys()), draft.notes


def _native_level(keys: dict[str, Any], path: Path) -> Level:
    foreign.refuse_strange_keys(keys)
    require_shallow(keys)
    return level_from_keys(keys, path.parent, path.stem)


def is_kit_file(path: Path) -> bool:
    """Whether there is a file in a kit's format."""
    try:
        text, _ = unwrapped(text_of(path))
        return is_candy_kit(parse(text)) if is_json(text) else is_jelly_garden(text)
    except Refusal:
        return False


def text_of(path: Path) -> str:
    try:
        return read_text(path, MAX_FILE_BYTES)
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror or error}") from None
    except ValueError as error:
        raise Refusal(str(error).removeprefix(f"{path} ")) from None


def write_level(level: Level, path: AnyPath) -> None:
    """Write a level as TOML or JSON, by the path's ending. An older file is replaced only once the new one is whole."""
    if not isinstance(level, Level):
        raise TypeError(f"write_level takes a Level and then a path, but its first argument is {shown(level)}")
    path = as_path(path)
    if path.suffix.lower() not in WRITERS:
        raise ValueError(f"a level file's name must end in .toml or .json, and {str(path)!r} does not")
    write_text(path, WRITERS[path.suffix.lower()](level))
