"""The levels that differ between two versions of a game. Files that are alike byte for byte are not read as levels."""

import contextlib
import functools
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path, PurePath
from typing import NamedTuple

from match3np._core.errors import LevelError
from match3np._core.files import natural_key, read_bytes
from match3np._io.imports import level_parts
from match3np._io.level_files import load_quietly
from match3np._io.level_sets import level_label
from match3np._io.lookup import (
    LEVEL_SUFFIXES,
    MAPPED_SUFFIXES,
    NoLevelsError,
    has_many,
    level_origins,
    origin_of,
    used_files,
)
from match3np._io.origins import MAX_COLLECTION_BYTES, Origin, file_name, saved_text
from match3np._io.revisions import at_revision
from match3np._io.rewriting import companions
from match3np._level.diagnostics import Refusal
from match3np._level.differences import Differences
from match3np._level.game_file import Use
from match3np._level.level import Level, game_default


class Versions(NamedTuple):
    """Each is a level, the reason why its file holds none, or None if there is no such file."""

    file: str
    old: Level | str | None
    new: Level | str | None

    @property
    def levels(self) -> list[Level]:
        return [side for side in (self.old, self.new) if isinstance(side, Level)]

    def differ(self, *, keeps_bot: bool) -> bool:
        if not self.levels[1:]:
            return self.old != self.new
        bots = {game_default("bot", [level]) for level in self.levels}
        return (len(bots) > 1 and not keeps_bot) or (self.old != self.new and any(Differences.of(*self.levels)))

    @property
    def name(self) -> str:
        return self.levels[-1].name if self.levels else PurePath(self.file).stem

    @property
    def label(self) -> str:
        return level_label(self.name, self.file)


def _is_revision(value: object, use: Use) -> bool:
    """A file, a folder or a bundled level of that name comes first. Other text is for git to judge."""
    try:
        origin_of(value, use)
    except LevelError:
        return isinstance(value, str) and PurePath(value).suffix.lower() not in (*LEVEL_SUFFIXES, *MAPPED_SUFFIXES)
    return False


def is_game_or_revision(baseline: object, variant: object, use: Use) -> bool:
    if _is_revision(baseline, use):
        return not isinstance(variant, Level)
    return variant is not None and any(
        (origin := origin_of(each, use)) and has_many(origin) for each in (baseline, variant)
    )


def changed_levels(baseline: object, variant: object, use: Use, *, keeps_bot: bool) -> tuple[list[Versions], int]:
    """With the number of levels in all. Another bot in the game file changes every level, unless one is kept."""
    is_revision = _is_revision(baseline, use)
    given = [origin_of(each, use) for each in ([variant] if is_revision else [baseline, variant])]
    if not (given[0] and given[-1] and (is_revision or all(each and has_many(each) for each in given))):
        raise LevelError("a folder can only be compared with another folder, or with a git revision")
    with at_revision(str(baseline), given[-1]) if is_revision else nullcontext(given[0]) as earlier:
        old, new = _by_place(earlier, may_be_empty=is_revision), _by_place(given[-1])
        read = functools.cache(_bytes_of)

        def sources(origin: Origin) -> list[object]:
            folder, game = origin.path.parent, origin.game_path
            beside = {*used_files([origin.path]), *(folder / name for name in companions(origin))}
            return [_own_text(origin) or read(origin.path), game and read(game), *sorted(map(read, beside))]

        def changes() -> Iterator[Versions]:
            for place in sorted(old.keys() | new.keys(), key=natural_key):
                files = [side.get(place) for side in (old, new)]
                if (
                    files[0]
                    and files[1]
                    and files[0][0] == files[1][0]
                    and sources(files[0][1]) == sources(files[1][1])
                ):
                    continue
                was, now = (file and _level_or_cause(file[1]) for file in files)
                versions = Versions(next(file[0] for file in reversed(files) if file), was, now)
                if versions.differ(keeps_bot=keeps_bot):
                    yield versions

        return list(changes()), len(old.keys() | new.keys())


def _by_place(many: Origin, *, may_be_empty: bool = False) -> dict[str, tuple[str, Origin]]:
    """Each level's file name and origin. A level is the same one under another ending, as after `convert`."""
    try:
        origins = level_origins(many) if many.path.exists() else []
    except NoLevelsError:
        if not may_be_empty:
            raise
        origins = []
    if not many.path.is_dir():
        return {origin.ending: (origin.name, origin) for origin in origins}
    paths = [PurePath(*map(file_name, map(Path, origin.path.relative_to(many.path).parts))) for origin in origins]
    n_endings = Counter(path.with_suffix("") for path in set(paths))
    return {
        (path if n_endings[path.with_suffix("")] > 1 else path.with_suffix("")).as_posix() + origin.ending: (
            path.as_posix() + origin.ending,
            origin,
        )
        for path, origin in zip(paths, origins, strict=True)
    }


def _bytes_of(path: Path) -> bytes:
    with contextlib.suppress(OSError, ValueError):
        return read_bytes(path, MAX_COLLECTION_BYTES)
    return b""


def _own_text(origin: Origin) -> str:
    """Of a level in a file with many."""
    span = origin.part and level_parts(origin).get(origin.part)
    return saved_text(origin.path, MAX_COLLECTION_BYTES).text[slice(*span)] if span else ""


def _level_or_cause(origin: Origin) -> Level | str:
    try:
        return load_quietly(origin).level
    except Refusal as refusal:
        return refusal.diagnostic.describe()
