"""Reading and writing level files."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.errors import LOG, LevelError, warn
from match3np._core.files import AnyPath, as_path, way_to
from match3np._io import foreign
from match3np._io.formats import checked_pace
from match3np._io.imports import Import, find_import
from match3np._io.mapping.keys import FormatKeys
from match3np._io.native.level_text import file_keys, json_text, toml_text
from match3np._io.native.places import all_located, typed_name
from match3np._io.origins import PART_MARK, Origin, file_text, named_game
from match3np._io.recognition import is_claimed, keys_of_format
from match3np._io.titles import untitled
from match3np._level.building import Home
from match3np._level.checks.warnings import loading_warnings
from match3np._level.diagnostics import Diagnostic, Refusal
from match3np._level.game_file import Use, found_game_path
from match3np._level.goals import read_goals
from match3np._level.keys import DECLARING_KEYS, SHARED_KEYS
from match3np._level.level import Level, import_notes, level_from_keys
from match3np._level.syntax import parse, require_shallow

WRITERS = {".toml": toml_text, ".json": json_text}


class Loaded(NamedTuple):
    """A level from a file, what loading warns of, and the text in which to find the lines of other diagnostics."""

    level: Level
    warnings: list[Diagnostic]
    text: str


def read_level(path: AnyPath, *, use: Use = None, moves_per_minute: float | None = None) -> Level:
    """Read a level file: one of ours, of a bundled importer or a plug-in, or in the format of its game file.

    In a file with many levels, `levels.json#3` names one. A level without a name takes the file's. Whatever an import
    can only approximate gets a Match3Warning.

    Args:
        use: A game file, or the name of a bundled game, in place of the match3np.toml in or above the level's folder.
        moves_per_minute: The moves that a minute is worth, for another game's timed level. Without it, one is refused.

    Raises:
        LevelError: If the file cannot be read or holds no valid level. The message gives the line.
    """
    return read_origin(origin_at(as_path(path), use), checked_pace(moves_per_minute))


def origin_at(path: Path, use: Use = None) -> Origin:
    """A name may end in that of a level within the file."""
    file, _, part = path.name.rpartition(PART_MARK)
    if file and not os.path.exists(path) and os.path.isfile(path.with_name(file)):  # noqa: PTH110, PTH113 (any name)
        return Origin(path.with_name(file), named_game(use), part)
    return Origin(path, named_game(use))


def read_origin(origin: Origin, moves_per_minute: float | None = None) -> Level:
    try:
        loaded = load(origin, moves_per_minute)
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe(str(origin))) from None
    for diagnostic in loaded.warnings:
        warn(diagnostic.describe(str(origin)))
    return loaded.level


def load(origin: Origin, moves_per_minute: float | None = None) -> Loaded:
    """Read a level without warning. A problem comes as a Refusal with its line."""
    loaded = load_quietly(origin, moves_per_minute)
    if (game := loaded.level._game) and game.path == origin.game_path:
        LOG.info("Game file: %s", game.label)
    return loaded


def load_quietly(origin: Origin, moves_per_minute: float | None = None) -> Loaded:
    """Without telling which game file it used."""
    found, path = None, origin.path
    try:
        if found := find_import(origin, moves_per_minute):
            notes = [*map(Diagnostic, import_notes(found.level))]
            return Loaded(found.level, [*found.skipped, *(notes or loading_warnings(found.level._layout))], "")
        return load_text(file_text(path), origin)
    except Refusal as refusal:
        is_of_game = refusal.diagnostic.key == ("use",) or origin.part or is_claimed(path, _format_of(origin))
        if (kind := foreign.kind_by_name(path)) and os.path.isfile(path) and not (found or is_of_game):  # noqa: PTH113
            raise foreign.another_format(kind) from None
        raise


def _format_of(origin: Origin) -> FormatKeys | None:
    return keys_of_format(origin.game())


def load_text(text: str, origin: Origin, *, without_goals: bool = False) -> Loaded:
    """The level that a file of ours with this text would hold."""
    foreign.refuse_markup(text)
    text, skipped = untitled(text)
    try:
        keys = parse(text)
        foreign.refuse_strange_keys(keys)
        require_shallow(keys)
        if origin.use:
            keys.pop(typed_name(keys, "use"), None)
        if without_goals:
            keys.pop(typed_name(keys, "goals"), None)
        level = level_from_keys(keys, Home(origin.path.parent, origin.path.stem, origin.game()))
    except Refusal as refusal:
        refusal.diagnostics = all_located(refusal.diagnostics, text)
        raise
    return Loaded(level, [*skipped, *all_located(loading_warnings(level._layout), text)], text)


def load_unfinished(text: str, origin: Origin) -> tuple[Level, dict[str, Any]]:
    """A level of ours whose board may still lack what its goals ask for. It then comes apart from those."""
    try:
        return load_text(text, origin).level, {}
    except Refusal:
        level, keys = load_text(text, origin, without_goals=True).level, parse(untitled(text)[0])
        return level, read_goals(keys[typed_name(keys, "goals")], level._kinds)


def import_at(origin: Origin) -> Import | None:
    """The file in another game's format, if there is such a file."""
    try:
        return find_import(origin)
    except Refusal:
        return None


def holds(origin: Origin, level: Level) -> bool:
    """Whether the file still gives this level."""
    try:
        return load(origin).level == level
    except Refusal:
        return False


def level_text(level: Level, path: Path) -> str:
    """The level as a new file of ours. Where a game file would make it another level, it says that it uses none."""
    is_plain = not found_game_path(path.parent) or _gives(level, file_keys(level), path)
    return WRITERS[path.suffix.lower()](file_keys(level, None if is_plain else ""))


def text_within_game(level: Level, path: Path) -> str:
    """A new file that uses the level's game file, and leaves to it all that it gives."""
    if not (game := level._game):
        return level_text(level, path)
    use = game.label if game.is_bundled else way_to(game.path, path.parent)
    if not _gives(level, keys := file_keys(level, use), path):
        return level_text(level, path)
    for key in (key for key in SHARED_KEYS if key in keys):
        if _gives(level, without := {name: keys[name] for name in keys if name != key}, path):
            keys = without
            continue
        for entry in list(keys[key]) if key in DECLARING_KEYS else ():
            fewer = keys | {key: {name: keys[key][name] for name in keys[key] if name != entry}}
            keys = fewer if _gives(level, fewer, path) else keys
    if game.path == found_game_path(path.parent):
        del keys["use"]
    return WRITERS[path.suffix.lower()](keys)


def _gives(level: Level, keys: dict[str, Any], path: Path) -> bool:
    """Whether a file with these keys would, in a folder that need not be there yet."""
    if keys.get("use") and level._game and not level._game.is_bundled:
        keys = keys | {"use": str(level._game.path)}
    try:
        return level_from_keys(keys, Home(path.parent, path.stem, Origin(path).game())) == level
    except Refusal:
        return False
