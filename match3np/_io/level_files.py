"""Reading and writing level files."""

import difflib
import os
import re
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.errors import LevelError, warn
from match3np._core.files import AnyPath, as_path, read_text, write_text
from match3np._io import foreign
from match3np._io.foreign import ALIKE
from match3np._io.games.draft import Source, checked_pace
from match3np._io.games.importing import GameFormat, game_of, import_level
from match3np._io.native.level_text import json_text, toml_text
from match3np._io.native.places import all_located
from match3np._level.checks.warnings import loading_warnings
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.keys import LEVEL_KEYS
from match3np._level.level import Level, level_from_keys
from match3np._level.rule_flags import PRESETS
from match3np._level.syntax import line_at, parse, require_shallow

_FIRST_WORDS = (*LEVEL_KEYS, "mode", "size", "limit", "color", "stars", "collect")  # with those of Jelly Garden
_FIRST_LINE = re.compile(r"\s*+([^\n]*)")
_NOT_A_TITLE = re.compile(rf"""[#<%`\[{{]|(?!==).*=|["']?({"|".join(_FIRST_WORDS)})(\b|_)""", re.IGNORECASE)


def untitled(text: str) -> tuple[str, list[Diagnostic]]:
    """The text without a title line above it, and a warning of that. No line moves."""
    first = _FIRST_LINE.match(text)
    if not first or _NOT_A_TITLE.match(first[1]) or not text[first.end() :].strip():
        return text, []
    title, line = shown(first[1].strip()), line_at(text, first.start(1))
    if key := _key_suggested_by(first[1]):
        raise Refusal(f"{title} could be a title or a setting; write {key} = ..., or put # before a title", line=line)
    skipped = Diagnostic(f"{title} is skipped as a title; a setting needs =, and a comment starts with #", line=line)
    return text[: first.start(1)] + text[first.end() :], [skipped]


def _key_suggested_by(line: str) -> str | None:
    """The key that a line of two words may be a mistyped setting of, as `colours: 4` and `rule saga` are."""
    words = re.findall(r"[^\W\d_]+|\d+", line[:100].lower())
    if len(words) != 2:
        return None
    if set(words) & set(PRESETS) and difflib.get_close_matches("preset", words, cutoff=ALIKE):
        return "rules"
    return next((key for word in words for key in difflib.get_close_matches(word, LEVEL_KEYS, 1, ALIKE)), None)


MAX_FILE_BYTES = 1_000_000
WRITERS = {".toml": toml_text, ".json": json_text}


class Loaded(NamedTuple):
    """A level from a file, what loading warns of, and the text in which to find the lines of other diagnostics."""

    level: Level
    warnings: list[Diagnostic]
    text: str


def read_level(path: AnyPath, *, moves_per_minute: float | None = None) -> Level:
    """Read a level file: TOML, JSON, or one of Jelly Garden, Candy Match 3 Kit, Sweet Sugar or Candy Crush Saga.

    The content decides which it is. A level without a name takes the file's. Whatever an import can only approximate
    gets a Match3Warning.

    Args:
        moves_per_minute: The moves that a minute is worth, for another game's timed level. Without it, one is refused.

    Raises:
        LevelError: If the file cannot be read or holds no valid level. The message gives the line.
    """
    path = as_path(path)
    try:
        loaded = load(path, checked_pace(moves_per_minute))
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe(str(path))) from None
    for diagnostic in loaded.warnings:
        warn(diagnostic.describe(str(path)))
    return loaded.level


def load(path: Path, moves_per_minute: float | None = None) -> Loaded:
    """Read a level without warning. A problem comes as a Refusal with its line."""
    try:
        return load_text(file_text(path), path, moves_per_minute)
    except Refusal:
        if (kind := foreign.kind_by_name(path)) and os.path.isfile(path) and not game_in(path):  # noqa: PTH113 (it takes any name)
            raise foreign.another_format(kind) from None
        raise


def load_text(text: str, path: Path, moves_per_minute: float | None = None) -> Loaded:
    """The level that a file with this text would hold."""
    foreign.refuse_markup(text)
    text, skipped = untitled(text)
    try:
        if game := game_of(text):
            level, draft = import_level(game, Source(text, path.stem, partial(_beside, path), moves_per_minute))
            return Loaded(level, [*skipped, *map(Diagnostic, draft.notes)], text)
        level = _native_level(parse(text), path)
    except Refusal as refusal:
        refusal.diagnostics = all_located(refusal.diagnostics, text)
        raise
    return Loaded(level, [*skipped, *all_located(loading_warnings(level._layout), text)], text)


def _beside(path: Path, file: Path) -> str | None:
    """The text of another of a game's files, if it is there."""
    try:
        return file_text(path.parent / file) if os.path.isfile(path.parent / file) else None  # noqa: PTH113
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.describe(file.as_posix())) from None


def _native_level(keys: dict[str, Any], path: Path) -> Level:
    foreign.refuse_strange_keys(keys)
    require_shallow(keys)
    return level_from_keys(keys, path.parent, path.stem)


def game_in(path: Path) -> GameFormat | None:
    """The other game whose format the file is in, if there is such a file."""
    try:
        return game_of(untitled(file_text(path))[0])
    except Refusal:
        return None


def is_kit_file(path: Path) -> bool:
    return game_in(path) is not None


def file_text(path: Path) -> str:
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
