"""The levels that a study of many is given, and finding one among them by the name that a table has for it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path, PurePath
from typing import NamedTuple, TypeAlias

from match3np._core.files import AnyPath, absolute
from match3np._io.level_files import read_origin
from match3np._io.lookup import as_level, has_many, origin_of, read_folder
from match3np._io.origins import PART_MARK, Origin, distinct_names
from match3np._level.game_file import Use
from match3np._level.level import Level

LevelLike: TypeAlias = Level | AnyPath
Levels: TypeAlias = LevelLike | Iterable["LevelLike | Entry"] | Mapping[str, LevelLike]


def level_label(name: str, file: str) -> str:
    """A level's name among others, from which its file can be found: "Orchard (12.toml)", "12" or "easy/12.toml"."""
    path = PurePath(file)
    if PART_MARK in path.suffix and name in (part := path.suffix.partition(PART_MARK)[2], f"{path.stem} {part}"):
        return file
    if name == path.stem:
        return file if path.parent.name else name
    return f"{name} ({file})" if file else name


class Entry(NamedTuple):
    """A level, and what it goes by."""

    level: Level
    name: str
    file: str  # empty if it came from none; with its folder only where files in several have one name
    origin: Origin | None = None

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def label(self) -> str:
        """Its name, from which its file can be found."""
        return level_label(self.name, self.file)


class LeftOut(NamedTuple):
    """A file or a level that has no row. The fields are public, as the keys of a sweep's `left_out`."""

    level: str  # empty for a file that holds none
    file: str
    reason: str


class LevelSet(NamedTuple):
    entries: list[Entry]
    left_out: list[LeftOut]
    loose: frozenset[Origin] = frozenset()  # the files that were named one by one


def gather_levels(levels: Levels, use: Use = None) -> list[Entry]:
    """The entries of a level, a folder in natural order, a list of those, or a mapping of names to levels.

    A folder's files that hold no playable level are left out, with a warning.
    """
    return level_set(levels, use).entries


def level_set(levels: Levels, use: Use = None) -> LevelSet:
    """The same entries, and the files that were left out."""
    if isinstance(levels, LevelSet):
        return levels
    if isinstance(levels, Mapping):
        levels = [Entry(as_level(level, use), str(name), "") for name, level in levels.items()]
    sources = levels if isinstance(levels, Iterable) and not isinstance(levels, str | bytes | Entry) else [levels]
    unread: dict[Origin, str] = {}
    loose: set[Origin] = set()
    found = [each for source in sources for each in _entries_of(source, use, unread, loose)]
    if not found:
        raise ValueError("levels is empty, but at least one is needed")
    files = distinct_names({path for _, path in found if path} | unread.keys())
    entries = [
        Entry(entry.level, entry.name or f"Level {number}", files[path] if path else entry.file, path or entry.origin)
        for number, (entry, path) in enumerate(found, 1)
    ]
    return LevelSet(entries, [LeftOut("", files[path], reason) for path, reason in unread.items()], frozenset(loose))


def require_goals(entries: Iterable[Entry]) -> None:
    """For a study of win rates."""
    for entry in entries:
        if not entry.level.goals:
            raise ValueError(f"{entry.file or entry.name} has no goals, so it has no win rate")


def _entries_of(
    source: object, use: Use, unread: dict[Origin, str], loose: set[Origin]
) -> list[tuple[Entry, Origin | None]]:
    """A folder's other files are added to `unread`, with their reasons, and a single file to `loose`."""
    if isinstance(source, Entry):
        return [(source, None)]
    if (origin := origin_of(source, use)) is None:
        level = as_level(source, use)
        return [(Entry(level, level.name, ""), None)]
    if has_many(origin):
        folder = read_folder(origin)
        folder.warn()
        levels = folder.levels
        unread |= {file.at(absolute(file.path)): reason for file, reason in folder.left_out.items()}
    else:
        levels = {origin: read_origin(origin)}
        loose.add(origin.at(absolute(origin.path)))
    return [(Entry(level, level.name, ""), file.at(absolute(file.path))) for file, level in levels.items()]


# The headings of a column that tells which part of the game a level is in.
_WORLDS = "world episode chapter zone area pack map island realm kingdom act book planet biome saga section"
WORLD_WORDS = [world + end for world in _WORLDS.split() for end in ("", "id", "name", "number", "no", "num", "index")]
_NUMBERED = re.compile(r"(?:level|lvl|l|#)? ?([0-9]{1,18}(?:[.,][0-9]{1,18})?(?:e\+?[0-9]{1,2})?)")


def find_levels(names: Iterable[str], entries: Sequence[Entry], source: str) -> dict[str, int]:
    """The index among the entries for each name that has one.

    A name is a file's, a level's own, or the one number in either. One in parts, such as world_2:level_5, is also
    a folder's and a file's, or the numbers in a file's name.
    """
    names, indexes = list(names), [(_index(entries, of_entry), of_name) for of_entry, of_name in _KEYS]

    def find(name: str) -> int | None:
        found = next((index[key(name)] for index, key in indexes if key(name) in index), [])
        if len(found) > 1:
            namesakes = " and ".join(repr(entries[each].file or entries[each].name) for each in found[:2])
            raise ValueError(f"the level {name!r} of {source} could be both {namesakes}")
        return found[0] if found else None

    found = {name: index for name in names if (index := find(name)) is not None}
    inner = {name: _inner_part(name) for name in names if ":" in name}
    if not found.keys() & inner.keys() and len(set(inner.values())) == len(inner):  # the worlds tell nothing apart
        found |= {name: index for name, part in inner.items() if (index := find(part)) is not None}
    owners: dict[int, str] = {}
    for name in (name for name in inner if name in found):
        if _plain(owner := owners.setdefault(found[name], name)) != _plain(name):
            raise ValueError(f"both {owner!r} and {name!r} of {source} could be {entries[found[name]].label}")
    return found


def _inner_part(name: str) -> str:
    """The level in world_2:level_5:hard."""
    parts = name.split(":")
    return next((part for part in reversed(parts[1:]) if _only_number(part)), parts[-1])


def _index(entries: Sequence[Entry], key: Callable[[Entry], str]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for number, entry in enumerate(entries):
        if key(entry):
            index[key(entry)].append(number)
    return index


def _plain(name: str) -> str:
    """Without the differences that typing makes: case, spacing, and the apostrophe that keeps a cell text."""
    return " ".join(re.split(r"[\s_:/-]+", unicodedata.normalize("NFKC", name).casefold().removeprefix("'"))).strip()


def _number_meant(name: str) -> str:
    found = _NUMBERED.fullmatch(_plain(name))
    if not found or name.startswith("-") or re.fullmatch(r"\d+[.,]000", found[1]):  # which may be thousands
        return ""
    number = Decimal(found[1].replace(",", "."))
    return str(int(number)) if number == int(number) else ""


def _only_number(name: str) -> str:
    numbers = re.findall(r"[0-9]+", name)
    return numbers[0].lstrip("0") or "0" if len(numbers) == 1 else ""


def _numbers(name: str) -> str:
    numbers = [number.lstrip("0") for number in re.findall(r"[0-9]+", name)]
    return ":".join(numbers) if numbers[1:] else ""


# A level's key and a name's, in the order that they are tried.
_KEYS: tuple[tuple[Callable[[Entry], str], Callable[[str], str]], ...] = (
    (lambda entry: _plain(entry.file), _plain),
    (lambda entry: _plain(PurePath(entry.file).stem), _plain),
    (lambda entry: _plain(entry.name), _plain),
    (lambda entry: _plain(f"{entry.path.parent.name}/{entry.path.stem}") if entry.path else "", _plain),
    (lambda entry: _only_number(entry.file), _number_meant),
    (lambda entry: "" if _only_number(entry.file) else _only_number(entry.name), _number_meant),
    (lambda entry: _numbers(entry.file or entry.name), lambda name: _numbers(name) if ":" in name else ""),
)
