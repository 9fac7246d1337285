"""From what a user names to levels: a bundled one, a file, or a folder, in which a bad file stops no other."""

import contextlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from match3np._core.arguments import nearest
from match3np._core.errors import LevelError, warn
from match3np._core.files import AnyPath, as_path, natural_key
from match3np._core.text import printable
from match3np._io.games.importing import is_bookkeeping
from match3np._io.level_files import WRITERS, file_text, load, read_level, untitled
from match3np._io.native.places import typed_name
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.level import Level
from match3np._level.syntax import parse

_BUNDLED = Path(__file__).with_name("bundled")
SETS = {name: _BUNDLED / name for name in ("pack", "modern")}
DEFAULT_EXAMPLE = "01-first-steps"


def _bundled_files() -> dict[str, Path]:
    in_sets = (path for folder in SETS.values() for path in sorted(folder.glob("*.toml")))
    return {path.stem: path for path in (_BUNDLED / "classic.toml", *in_sets)}


def bundled_names() -> list[str]:
    return [*_bundled_files(), *SETS]


def example_levels(set_name: str | None = None) -> list[str]:
    """The names of the levels in a bundled set, "pack" or "modern", from easy to hard.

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
_NOTES = ("readme.txt", "license.txt", "licence.txt", "changelog.txt", "notes.txt")
_USE = re.compile(r"""use["']?\s*+[=:]""", re.IGNORECASE)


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


def as_level(value: object) -> Level:
    """The level that a Level, a path or a bundled level's name stands for."""
    if isinstance(value, Level):
        return value
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"level must be a Level, a path or the name of a bundled level, not {shown(value)}")
    path = find_path(value)
    if path.is_dir():
        raise LevelError(f"{os.fspath(value)!r} is a folder of levels; name one of them, or use sweep to play them all")
    return read_level(path)


def level_files(folder: AnyPath) -> list[Path]:
    """The level files directly in a folder, in natural order: 2 before 10. Not hidden files, notes or used files."""
    path = find_path(folder)
    if not path.is_dir():
        raise LevelError(f"{os.fspath(folder)!r} is not a folder")
    files = [file for file in path.iterdir() if looks_like_level(file)]
    files = list(set(files) - house_files(files))
    if not files:
        raise LevelError(f"the folder {os.fspath(folder)!r} has no level files ({', '.join(LEVEL_SUFFIXES)})")
    return sorted(files, key=lambda file: (natural_key(file.name), file.name))


def looks_like_level(file: Path) -> bool:
    """Whether the file counts among the levels of its folder."""
    is_aside = file.name.startswith(".") or file.name.lower() in _NOTES or is_bookkeeping(file)
    return file.suffix.lower() in LEVEL_SUFFIXES and not is_aside and (file.is_file() or not file.exists())


def house_files(files: Iterable[Path]) -> set[Path]:
    """The files that these levels name with `use`."""
    houses = set()
    for file in (file for file in files if file.suffix.lower() in WRITERS):
        with contextlib.suppress(Refusal):
            if _USE.search(text := file_text(file)):
                keys = parse(untitled(text)[0])
                houses.add(file.parent / str(keys.get(typed_name(keys, "use"))))
    return houses


def file_name(path: Path) -> str:
    """A file's name as text that can be printed and stored, also where it is not in the system's encoding."""
    return os.fsencode(path.name).decode(sys.getfilesystemencoding(), "backslashreplace")


_MAX_NAMED = 5  # files in one warning
_MAX_WARNINGS = 20


class Folder(NamedTuple):
    """A folder's files, in natural order."""

    levels: dict[Path, Level]
    left_out: dict[Path, str]  # with the reason
    warnings: dict[Path, list[Diagnostic]]

    def warn(self) -> None:
        """Say what was left out, and what the levels warn of: each thing once, however many files it is about."""
        alike: dict[str, list[Path]] = defaultdict(list)
        for file, reason in self.left_out.items():
            alike[f"left out: {reason}"].append(file)
        for file, diagnostics in self.warnings.items():
            for diagnostic in diagnostics:
                alike[diagnostic.describe()].append(file)
        for message, files in sorted(alike.items(), key=lambda entry: -len(entry[1]))[:_MAX_WARNINGS]:
            warn(printable(f"{_named(files)}: {message}"))
        if len(alike) > _MAX_WARNINGS:
            rest = f"{len(alike) - _MAX_WARNINGS:,} more warnings, and {len(self.left_out):,} files left out in all"
            warn(f"{rest}; `match3np check` lists them")


def read_folder(folder: AnyPath) -> Folder:
    """The levels that can be read, and why the other files cannot. It is an error only if there is no level at all."""
    found = Folder({}, {}, {})
    for file in level_files(folder):
        try:
            found.levels[file], found.warnings[file], _ = load(file)
        except Refusal as refusal:
            found.left_out[file] = refusal.diagnostic.describe()
    if not found.levels:
        file, reason = next(iter(found.left_out.items()))
        raise LevelError(
            printable(f"no file in {file.parent} holds a level that can be read; {file_name(file)}: {reason}")
        )
    return found


def _named(files: list[Path]) -> str:
    names = ", ".join(map(file_name, files[:_MAX_NAMED]))
    return names if len(files) <= _MAX_NAMED else f"{names} and {len(files) - _MAX_NAMED:,} more"
