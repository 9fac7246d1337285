"""From what a user names to levels: a bundled one, a file, or a folder, in which a bad file stops no other."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from match3np._core.arguments import nearest
from match3np._core.errors import LevelError, warn
from match3np._core.files import AnyPath, absolute, as_path, natural_key
from match3np._core.text import first_few, printable
from match3np._io.games.sweet_sugar import is_bookkeeping
from match3np._io.imports import level_parts
from match3np._io.level_files import WRITERS, load, origin_at, read_level, read_origin
from match3np._io.native.places import typed_name
from match3np._io.origins import Origin, distinct_names, file_text
from match3np._io.recognition import keys_of_format, matches, plugins
from match3np._io.titles import untitled
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.game_file import GAME_FILE_NAME, Use
from match3np._level.level import Level
from match3np._level.syntax import parse

_BUNDLED = Path(__file__).with_name("bundled")
SETS = {name: _BUNDLED / name for name in ("pack", "modern", "harbor")}
DEFAULT_EXAMPLE = "01-first-steps"


def _bundled_files() -> dict[str, Path]:
    in_sets = (path for folder in SETS.values() for path in sorted(folder.glob("*.toml")))
    return {path.stem: path for path in (_BUNDLED / "classic.toml", *in_sets)}


def bundled_names() -> list[str]:
    return [*_bundled_files(), *SETS]


def example_levels(set_name: str | None = None) -> list[str]:
    """The names of the levels in a bundled set, "pack", "modern" or "harbor", from easy to hard.

    Without a set, they are "classic", the plain 6x6 game, and then those of the pack.
    """
    if set_name is None:
        return ["classic", *example_levels("pack")]
    if not isinstance(set_name, str) or set_name not in SETS:
        raise ValueError(f"no bundled set is named {shown(set_name)}{nearest(set_name, SETS)}")
    return [name for name, path in _bundled_files().items() if path.parent == SETS[set_name]]


def bundled_file(name: str) -> Path | None:
    """The file of a bundled level. "01-first-steps" also answers to "first-steps" and "First Steps"."""
    wanted = "-".join(name.lower().replace("_", " ").split())
    files = _bundled_files().items()
    return next((path for stem, path in files if wanted in (stem, stem.lstrip("0123456789-"))), None)


def example_level(name: str = DEFAULT_EXAMPLE) -> Level:
    """A bundled level, by a name from `example_levels`. The number in front may be left out."""
    if not isinstance(name, str):
        raise TypeError(f"name must be the name of a bundled level, such as {DEFAULT_EXAMPLE!r}, not {shown(name)}")
    if (path := bundled_file(name)) is None:
        raise LevelError(f"no bundled level is named {shown(name)}{nearest(name, _bundled_files())}")
    return read_level(path)


LEVEL_SUFFIXES = (".toml", ".json", ".txt", ".asset")
MAPPED_SUFFIXES = (".csv", ".tsv", ".tmx", ".tmj", ".yaml", ".yml")  # only a game file reads these
_NOTES = ("readme.txt", "license.txt", "licence.txt", "changelog.txt", "notes.txt")
_USE = re.compile(r"""use["']?\s*+[=:]""", re.IGNORECASE)


class NoLevelsError(LevelError):
    """A folder without level files."""


def find_path(value: AnyPath) -> Path:
    """The file or folder of that name or, failing that, a bundled level's file. A bundled set is a folder."""
    path, name = as_path(value), os.fspath(value)
    bundled = SETS.get(name) or bundled_file(name)
    if name and os.path.exists(path) and not (path.is_dir() and bundled and bundled.is_file()):  # noqa: PTH110
        return path
    if bundled is None:
        hint = "" if path.suffix or len(path.parts) > 1 else nearest(name, bundled_names())
        raise LevelError(f"{name[:300]!r} is neither a file nor the name of a bundled level{hint}")
    return bundled


def find_origin(value: AnyPath, use: Use = None) -> Origin:
    """As `find_path`, but it may also be one of the levels in a file."""
    origin = origin_at(as_path(value), use)
    return origin if origin.part else origin.at(find_path(value))


def origin_of(value: object, use: Use = None) -> Origin | None:
    """None for what is no name of a file."""
    return find_origin(value, use) if isinstance(value, str | os.PathLike) else None


def has_many(origin: Origin) -> bool:
    """Whether it is a folder, or a file with several levels."""
    with contextlib.suppress(Refusal):
        return origin.path.is_dir() or (not origin.part and len(level_parts(origin)) > 1)
    return False


def as_level(value: object, use: Use = None) -> Level:
    """The level that a Level, a path or a bundled level's name stands for."""
    if isinstance(value, Level):
        if use is not None:
            raise ValueError("use is for levels that are read from files. Give it to read_level or to Level")
        return value
    if (origin := origin_of(value, use)) is None:
        raise TypeError(f"level must be a Level, a path or the name of a bundled level, not {shown(value)}")
    if origin.path.is_dir():
        raise LevelError(f"{str(value)!r} is a folder of levels; name one of them, or use sweep to play them all")
    return read_origin(origin)


def level_origins(many: Origin) -> list[Origin]:
    """The levels of a folder or a file, in their order."""
    files = level_files(many.path, many.use) if many.path.is_dir() else [many.path]
    return [replace(many, path=file, part=part) for file in files for part in _parts_or_whole(many.at(file))]


def _parts_or_whole(origin: Origin) -> list[str]:
    try:
        return [origin.part] if origin.part else list(level_parts(origin)) or [""]
    except Refusal:  # which reading the whole tells again
        return [""]


def level_files(folder: AnyPath, use: Path | None = None) -> list[Path]:
    """The level files in a folder, in natural order: 2 before 10. Not hidden files, notes or game files."""
    path = find_path(folder)
    if not path.is_dir():
        raise LevelError(f"{os.fspath(folder)!r} is not a folder")
    try:
        keys = keys_of_format(Origin(path / GAME_FILE_NAME, use).game())
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe()) from None
    files = list(filter(is_in_sight, _candidates(path, keys.files if keys else ())))
    if keys and (claimed := [file for file in files if matches(file, keys.files)]):
        files = claimed + [file for file in files if file.suffix.lower() == ".toml"]
    else:
        suffixes = (*LEVEL_SUFFIXES, *(MAPPED_SUFFIXES if keys and keys.layers else ()))
        files = [file for file in files if file.suffix.lower() in suffixes or _is_of_a_plugin(file)]
    files = [file for file in set(files) - used_files(files) if absolute(file) != use]
    if not files:
        wanted = ", ".join(keys.files if keys and keys.files else LEVEL_SUFFIXES)
        raise NoLevelsError(f"the folder {os.fspath(folder)!r} has no level files ({wanted})")
    return sorted(files, key=lambda file: (natural_key(file.relative_to(path)), file.name))


def _candidates(folder: Path, patterns: Iterable[str]) -> Iterator[Path]:
    """What is directly in the folder, and in those below it that a game file's patterns name."""
    yield from folder.iterdir()
    for pattern in (pattern for pattern in patterns if "/" in pattern and pattern[0] != "/" and ".." not in pattern):
        yield from folder.glob(pattern)


def _is_of_a_plugin(file: Path) -> bool:
    return matches(file, [plugin.files for plugin in plugins().values()])


def is_in_sight(file: Path) -> bool:
    """Whether the file could be among the levels of its folder."""
    is_aside = file.name.startswith(".") or file.name.lower() in (*_NOTES, GAME_FILE_NAME) or is_bookkeeping(file)
    return not is_aside and (file.is_file() or not file.exists())


def used_files(files: Iterable[Path]) -> set[Path]:
    """The files that these levels name with `use`."""
    used = set()
    for file in (file for file in files if file.suffix.lower() in WRITERS):
        with contextlib.suppress(Refusal):
            if _USE.search(text := file_text(file)):
                keys = parse(untitled(text)[0])
                used.add(file.parent / str(keys.get(typed_name(keys, "use"))))
    return used


_MAX_NAMED = 5  # files in one warning
_MAX_WARNINGS = 20


class Folder(NamedTuple):
    """A folder's files, in natural order."""

    levels: dict[Origin, Level]
    left_out: dict[Origin, str]  # with the reason
    warnings: dict[Origin, list[Diagnostic]]

    def warn(self) -> None:
        """Say what was left out, and what the levels warn of: each thing once, however many files it is about."""
        alike: dict[str, list[str]] = defaultdict(list)
        names = distinct_names([*self.levels, *self.left_out, *self.warnings])
        for file, reason in self.left_out.items():
            alike[f"left out: {reason}"].append(names[file])
        for file, diagnostics in self.warnings.items():
            for diagnostic in diagnostics:
                alike[diagnostic.describe()].append(names[file])
        for message, files in sorted(alike.items(), key=lambda entry: -len(entry[1]))[:_MAX_WARNINGS]:
            warn(printable(f"{_named(files)}: {message}"))
        if len(alike) > _MAX_WARNINGS:
            rest = f"{len(alike) - _MAX_WARNINGS:,} more warnings, and {len(self.left_out):,} files left out in all"
            warn(f"{rest}; `match3np check` lists them")


def read_folder(folder: Origin) -> Folder:
    """The levels that can be read, and why the other files cannot. It is an error only if there is no level at all."""
    found = Folder({}, {}, {})
    for file in level_origins(folder):
        try:
            found.levels[file], found.warnings[file], _ = load(file)
        except Refusal as refusal:
            found.left_out[file] = refusal.diagnostic.describe()
    if not found.levels:
        file, reason = next(iter(found.left_out.items()))
        raise LevelError(
            printable(f"no file in {file.path.parent} holds a level that can be read; {file.name}: {reason}")
        )
    return found


def _named(files: list[str]) -> str:
    return first_few(files, _MAX_NAMED)
