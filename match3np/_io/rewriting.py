"""Writing a changed level into a copy of its own file. Ours hold any level, and a kit's only some changes."""

import contextlib
import filecmp
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from match3np._core.arguments import flag
from match3np._core.errors import LevelError
from match3np._core.files import (
    AnyPath,
    as_path,
    is_same_file,
    plain_text,
    require_writable,
    way_to,
    write_files,
    write_text,
)
from match3np._io.formats import can_write
from match3np._io.imports import copied_files, find_import, level_parts
from match3np._io.level_files import WRITERS, holds, import_at, level_text, load, load_text, load_unfinished, origin_at
from match3np._io.lookup import used_files
from match3np._io.native.changes import Change, changes, whole_keys
from match3np._io.native.places import comparable, typed_name
from match3np._io.native.text_edits import carried_over, edited
from match3np._io.origins import Origin, encoded, saved_text
from match3np._io.outputs import Output, require_no_loss
from match3np._io.titles import untitled
from match3np._level.diagnostics import Refusal, shown
from match3np._level.editing import EditableBoard, Instance
from match3np._level.game_file import Use
from match3np._level.keys import FORMAT
from match3np._level.level import Level
from match3np._level.syntax import parse

Holder = Callable[[Level], Level | None]
"""Gives a level as a copy of its file would, or None if that cannot hold it. A kit derives some keys from others."""


def is_writable(source: Origin) -> bool:
    """Whether copies can be written in the file's format."""
    return (found := import_at(source)) is None or can_write(found.format)


def holder_of(source: Origin | None) -> Holder | None:
    """None where any level is held: one that has no file, or a file that is only read, is written as TOML."""
    if source is None or (found := import_at(source)) is None or not can_write(found.format):
        return None

    @cache
    def as_held(level: Level) -> Level | None:
        try:
            return found.rewritten(level)[1]
        except Refusal:
            return None

    return as_held


def board_holder_of(source: Origin | None) -> Holder | None:
    """For new levels, which have a `meta` of their own. None also where the file holds no other board than its own."""
    if not (source and (holder := holder_of(source))):
        return None
    own = load(source).level
    board = EditableBoard.of(own)
    changed = [board.changed({}, [Instance.hole(cell)]) for cell in list(board.cells)[::-7]]
    changed += [board.changed({instance: None}) for instance in board.instances[:3]]
    for other in changed:
        with contextlib.suppress(Refusal):
            if other != board and holder(own._changed({"board": other.grid(), "jelly": None})):
                return lambda level: holder(level._changed({"meta": own.to_dict().get("meta")}))
    return None


def new_level_files(level: Level, model: Origin, target: Path) -> dict[Path, bytes]:
    """A copy of the model's file, with this level as its only one."""
    if not (found := import_at(model)):
        raise LevelError(f"{model} cannot be read any more")
    spans = list(level_parts(model).values()) or [found.span]
    first, last = spans[0], spans[-1]
    before, own, after = found.saved.text[: first[0]], found.saved.text[slice(*found.span)], found.saved.text[last[1] :]
    alone = replace(found, saved=found.saved._replace(text=before + own + after), span=(len(before), len(before + own)))
    return copied_files({alone: level._changed({"meta": found.level.to_dict().get("meta")})}, target)


def companions(source: Origin) -> list[Path]:
    """The other files that a level needs, as far as they are within its folder, and from there."""
    if found := import_at(source):
        return found.format.companions(source.path.stem)
    folder = source.path.parent
    inside = (used.relative_to(folder) for used in used_files([source.path]) if used.is_relative_to(folder))
    return [used for used in inside if ".." not in used.parts]


def write_level(level: Level, path: AnyPath, *, use: Use = None) -> None:
    """Write a level as TOML or JSON, by the path's ending. An older file is replaced only once the new one is whole.

    A file that a game file's format reads keeps that format, and every byte that the level does not change.

    Args:
        use: A game file, in place of the match3np.toml in or above the file's folder.

    Raises:
        LevelError: If that format cannot hold the level. Then nothing is written.
    """
    if not isinstance(level, Level):
        raise TypeError(f"write_level takes a Level and then a path, but its first argument is {shown(level)}")
    origin = origin_at(as_path(path), use)
    if os.path.isfile(origin.path) and origin.game_path:  # noqa: PTH113 (it takes any name)
        try:
            found = find_import(origin) if origin.path.suffix.lower() != ".toml" else None
        except Refusal as refusal:
            raise LevelError(f"cannot write {path}: {refusal.diagnostic.describe()}") from None
        if found:
            write_files(rewritten_files({origin: level}, origin.path))
            return
    _write_anew(level, as_path(path))


def _write_anew(level: Level, path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise ValueError(f"a level file's name must end in .toml or .json, and {str(path)!r} does not")
    write_text(path, level_text(level, path))


def rewrite_level(level: Level, source: Origin, target: Path | None = None, *, was: Level | None = None) -> None:
    """Write the level as a copy of the file `source`, in which only what differs is changed.

    Comments, layout, encoding and line ends stay. A target that ends in .toml or .json while the source does not is
    written anew in that format.

    Args:
        target: Where the copy goes. By default it replaces the source.
        was: The level as it was read. If the source holds another by now, it is not replaced.

    Raises:
        LevelError: If the source was edited, or its format cannot hold the level. Then nothing is written.
    """
    target = source.path if target is None else _past_link(source.path, target)
    is_edited, is_copy = was is not None and not holds(source, was), _keeps_format(source.path, target)
    if is_edited and (is_same_file(source.path, target) or (is_copy and import_at(source))):
        raise LevelError(f"{source} was edited after it was read, so {target} is left as it is; run again")
    if is_copy and not is_edited:
        write_files(rewritten_files({source: level}, target))
    else:
        _write_anew(level, target)


class Saver:
    """Writes a study's changed level to `path`, which is checked now, and again after the games.

    `level` is what `source` was read as. That file, or else `path` if it holds the level, is the `model` of which a
    copy is written, if its format allows.
    """

    def __init__(self, source: Origin | None, level: Level, path: AnyPath, *, force: bool = False) -> None:
        named = origin_at(as_path(path), source.use if source else None)
        self._level, self._target, self._force = level, named.path, flag("force", force)
        source, target = source or (named if holds(named, level) else None), self._target
        if named.part and source and named.part != source.part:
            raise ValueError(f"cannot write {path}: a level keeps its place in its file, so name {target} alone")
        found = source and import_at(source)
        if found and not can_write(found.format) and is_same_file(found.origin.path, target):
            raise ValueError(f"cannot write {path}: a {found.format.name} file can only be read")
        is_copied = source and is_writable(source) and _keeps_format(source.path, _past_link(source.path, target))
        self._source, self.model = source, source if is_copied else None
        own_ending = self.model.path.suffix.lower()[1:] if self.model else "toml"
        require_writable(target, list(dict.fromkeys(["toml", "json", own_ending])))
        self._check()

    def save(self, changed: Level) -> None:
        self._check()
        if self.model:
            rewrite_level(changed, self.model, self._target, was=self._level)
        else:
            _write_anew(changed, self._target)

    def _check(self) -> None:
        model, target = self.model, self._target
        outputs = outputs_of_copy(model, _past_link(model.path, target)) if model else [Output(target)]
        require_no_loss(outputs, [self._source and self._source.path], force=self._force, edits_originals=True)


def outputs_of_copy(source: Origin, target: Path) -> list[Output]:
    """The files that `rewritten_files` gives. The level's own is the last."""
    places = found.companions_at(target) if (found := import_at(source)) else {}
    return [*(Output(place, source.path.parent / file) for file, place in places.items()), Output(target, source.path)]


def _past_link(source: Path, target: Path) -> Path:
    """A link to the source stands for it, since a file's name decides its format and where its goals are."""
    return source if os.path.realpath(source) == os.path.realpath(target) else target


def _keeps_format(source: Path, target: Path) -> bool:
    return target.suffix.lower() not in WRITERS or target.suffix.lower() == source.suffix.lower()


def rewritten_files(levels: Mapping[Origin, Level], target: Path) -> dict[Path, bytes]:
    """The bytes of each file that the copy at `target` consists of. They are read back, and must give the levels.

    There are several only if they are from one file.
    """
    source, level = next(iter(levels.items()))
    try:
        if imports := {found: levels[origin] for origin in levels if (found := find_import(origin))}:
            return copied_files(imports, target)
        saved, encoding = saved_text(source.path)
        old, unmet = load_unfinished(text := plain_text(saved), source)
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe(str(source))) from None
    seen = untitled(text)[0]
    for attempt in _attempts(parse(seen), old, unmet, level, source, source.at(target)):
        copy = carried_over(saved, seen, edited(seen, attempt)) if attempt else saved
        with contextlib.suppress(Refusal):
            if load_text(plain_text(copy), source.at(target)).level == level:
                return {target: encoded(copy, encoding, target)}
    raise LevelError(f"cannot write the changed level into a copy of {source}; write it anew with write_level")


def _attempts(
    typed: dict[str, Any], old: Level, unmet: dict[str, Any], new: Level, source: Origin, target: Origin
) -> Iterator[list[Change]]:
    """The smallest changes; whole keys; and last all keys, with no `use`, since nothing can be taken from that."""
    before, after = old.to_dict() | ({"goals": unmet} if unmet else {}), new.to_dict()
    if typed.get(typed_name(typed, "name")) is None:
        before["name"] = target.path.stem
    if typed_name(typed, "board") and old.shape == new.shape:  # a plain board is a grid here, and not a size
        before, after = (
            keys | {"board": level.board, "rows": None, "cols": None} for keys, level in ((before, old), (after, new))
        )
    if typed_name(typed, "format") and new.replace(moves=old.moves) != old:  # any format holds any move limit
        before["format"], after["format"] = typed[typed_name(typed, "format")], FORMAT
    use = typed_name(typed, "use") or "use"
    moved = _new_use(use, typed.get(use), source, target)
    yield [*changes(typed, before, after), *moved]
    differing = [name for name in before | after if before.get(name) != after.get(name)]
    grids = ["board", "jelly"] if {"board", "jelly"} & set(differing) else []  # jelly may be typed in either
    yield [*whole_keys(typed, after, [*differing, *grids]), *moved]
    alone = after | ({"use": ""} if target.game_path else {})
    yield list(whole_keys(typed, alone, [*map(str, map(comparable, typed)), *alone]))


def _new_use(key: str, use: str | None, source: Origin, target: Origin) -> list[Change]:
    """The way from the copy to the level's game file, unless the copy finds the same one by itself."""
    if use is None:
        own, found = source.game_path, target.game_path
    else:
        own, found = (path if os.path.isfile(path := each.path.parent / use) else None for each in (source, target))  # noqa: PTH113
    if own == found or (own and found and filecmp.cmp(own, found)):
        return []
    return [Change((key,), way_to(own, target.path.parent) if own else "")]
