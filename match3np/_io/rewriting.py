"""Writing a changed level into a copy of its own file. Ours hold any level, and a kit's only some changes."""

import contextlib
import filecmp
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from match3np._core.arguments import flag
from match3np._core.errors import LevelError
from match3np._core.files import (
    AnyPath,
    as_path,
    decoded,
    is_same_file,
    plain_text,
    read_bytes,
    require_writable,
    write_files,
)
from match3np._io.games.writing_back import as_written_back, copied_files, kit_outputs
from match3np._io.level_files import (
    MAX_FILE_BYTES,
    WRITERS,
    game_in,
    is_kit_file,
    load,
    load_text,
    untitled,
    write_level,
)
from match3np._io.lookup import find_path, house_files
from match3np._io.native.changes import Change, changes, whole_keys
from match3np._io.native.places import comparable, typed_name
from match3np._io.native.text_edits import carried_over, edited
from match3np._io.outputs import Output, require_no_loss
from match3np._level.diagnostics import Refusal
from match3np._level.keys import FORMAT
from match3np._level.level import Level
from match3np._level.syntax import parse

Holder = Callable[[Level], Level | None]
"""Gives a level as a copy of its file would, or None if that cannot hold it. A kit derives some keys from others."""


def is_writable(source: Path) -> bool:
    """Whether copies can be written in the file's format."""
    game = game_in(source)
    return game is None or bool(game.levers)


def holder_of(source: Path | None) -> Holder | None:
    """None where any level is held: one that has no file, or a file that is only read, is written as TOML."""
    if source is None or (game := game_in(source)) is None or not game.levers:
        return None

    @cache  # each answer reads the kit's files twice
    def as_held(level: Level) -> Level | None:
        try:
            return as_written_back(game, level, source)
        except LevelError:
            return None

    return as_held


def companions(source: Path) -> list[Path]:
    """The other files that a level needs, as far as they are within its folder, and from there."""
    if game := game_in(source):
        return [*game.project_files, *([game.goals_file(source.stem)] if game.goals_file else [])]
    inside = (
        house.relative_to(source.parent) for house in house_files([source]) if house.is_relative_to(source.parent)
    )
    return [house for house in inside if ".." not in house.parts]


def rewrite_level(level: Level, source: AnyPath, target: AnyPath | None = None, *, was: Level | None = None) -> None:
    """Write the level as a copy of the file `source`, in which only what differs is changed.

    Comments, layout, encoding and line ends stay. A target that ends in .toml or .json while the source does not is
    written anew in that format.

    Args:
        target: Where the copy goes. By default it replaces the source.
        was: The level as it was read. If the source holds another by now, it is not replaced.

    Raises:
        LevelError: If the source was edited, or its format cannot hold the level. Then nothing is written.
    """
    source = Path(source)
    target = source if target is None else _past_link(source, Path(target))
    is_edited, is_copy = was is not None and not holds(source, was), _keeps_format(source, target)
    if is_edited and (is_same_file(source, target) or (is_copy and is_kit_file(source))):
        raise LevelError(f"{source} was edited after it was read, so {target} is left as it is; run again")
    if is_copy and not is_edited:
        write_files(rewritten_files(level, source, target))
    else:
        write_level(level, target)


class Saver:
    """Writes a study's changed level to `path`, which is checked now, and again after the games.

    `level` is what the user's `given` was read as. If that is a file, or `path` holds the level, and the format
    allows, that file is the `model` of which a copy is written.
    """

    def __init__(self, given: object, level: Level, path: AnyPath, *, force: bool = False) -> None:
        self._level, self._target, self._force = level, as_path(path), flag("force", force)
        target = self._target
        source = find_path(given) if isinstance(given, str | os.PathLike) else target if holds(target, level) else None
        if source and (game := game_in(source)) and not game.levers and is_same_file(source, target):
            raise ValueError(f"cannot write {path}: a {game.name} file can only be read")
        is_copied = source and is_writable(source) and _keeps_format(source, _past_link(source, target))
        self._source, self.model = source, source if is_copied else None
        own_ending = self.model.suffix.lower()[1:] if self.model else "toml"
        require_writable(target, list(dict.fromkeys(["toml", "json", own_ending])))
        self._check()

    def save(self, changed: Level) -> None:
        self._check()
        if self.model:
            rewrite_level(changed, self.model, self._target, was=self._level)
        else:
            write_level(changed, self._target)

    def _check(self) -> None:
        model, target = self.model, self._target
        outputs = outputs_of_copy(model, _past_link(model, target)) if model else [Output(target)]
        require_no_loss(outputs, [self._source], force=self._force, edits_originals=True)


def outputs_of_copy(source: Path, target: Path) -> list[Output]:
    """The files that `rewritten_files` gives. The level's own is the last."""
    return kit_outputs(game, source, target) if (game := game_in(source)) else [Output(target, source)]


def _past_link(source: Path, target: Path) -> Path:
    """A link to the source stands for it, since a file's name decides its format and where its goals are."""
    return source if os.path.realpath(source) == os.path.realpath(target) else target


def _keeps_format(source: Path, target: Path) -> bool:
    return target.suffix.lower() not in WRITERS or target.suffix.lower() == source.suffix.lower()


def holds(path: Path, level: Level) -> bool:
    """Whether the file still gives this level."""
    try:
        return load(path).level == level
    except Refusal:
        return False


def rewritten_files(level: Level, source: Path, target: Path) -> dict[Path, bytes]:
    """The bytes of each file that the copy at `target` consists of. They are read back, and must give the level."""
    if game := game_in(source):
        return copied_files(game, level, source, target)
    try:
        saved, encoding = decoded(read_bytes(source, MAX_FILE_BYTES))
        text = plain_text(saved)
        old = load_text(text, source).level
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe(str(source))) from None
    seen = untitled(text)[0]
    for attempt in _attempts(parse(seen), old, level, source, target):
        copy = carried_over(saved, seen, edited(seen, attempt)) if attempt else saved
        with contextlib.suppress(Refusal):
            if load_text(plain_text(copy), target).level == level:
                return {target: _encoded(copy, encoding, target)}
    raise LevelError(f"cannot write the changed level into a copy of {source}; write it anew with write_level")


def _attempts(typed: dict[str, Any], old: Level, new: Level, source: Path, target: Path) -> Iterator[list[Change]]:
    """The smallest changes; whole keys; and last all keys, with no `use`, since nothing can be taken from that."""
    before, after = old.to_dict(), new.to_dict()
    if typed.get(typed_name(typed, "name")) is None:
        before["name"] = target.stem
    if typed_name(typed, "board") and old.shape == new.shape:  # a plain board is a grid here, and not a size
        before, after = (
            keys | {"board": level.board, "rows": None, "cols": None} for keys, level in ((before, old), (after, new))
        )
    if typed_name(typed, "format") and new.replace(moves=old.moves) != old:  # any format holds any move limit
        before["format"], after["format"] = typed[typed_name(typed, "format")], FORMAT
    use = typed_name(typed, "use")
    moved = [] if use is None else _new_use(use, typed[use], source, target)
    yield [*changes(typed, before, after), *moved]
    differing = [name for name in before | after if before.get(name) != after.get(name)]
    grids = ["board", "jelly"] if {"board", "jelly"} & set(differing) else []  # jelly may be typed in either
    yield [*whole_keys(typed, after, [*differing, *grids]), *moved]
    yield list(whole_keys(typed, after, [*map(str, map(comparable, typed)), *after]))


def _new_use(key: str, use: str | None, source: Path, target: Path) -> list[Change]:
    """The way from the copy to the studio's file, unless the same file is beside the copy too."""
    if use is None or (os.path.isfile(beside := target.parent / use) and filecmp.cmp(beside, source.parent / use)):  # noqa: PTH113
        return []
    return [Change((key,), Path(os.path.relpath((source.parent / use).resolve(), target.parent.resolve())).as_posix())]


def _encoded(text: str, encoding: str, target: Path) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise LevelError(
            f"cannot write {target}: its encoding has no {letter!r}; save the file as UTF-8 first"
        ) from None
