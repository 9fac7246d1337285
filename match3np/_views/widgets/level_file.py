"""The file of the level in the editor, and what a save may replace."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from match3np._core.errors import LevelError
from match3np._core.files import absolute, require_writable
from match3np._io.formats import can_write
from match3np._io.level_files import WRITERS, import_at, load, load_unfinished
from match3np._io.origins import Origin, file_text
from match3np._io.rewriting import Holder, holder_of, is_writable, outputs_of_copy, rewrite_level, write_level
from match3np._level.diagnostics import Refusal
from match3np._level.level import Level


class WouldReplaceError(LevelError):
    """A save that needs the user's word."""

    def __init__(self, loss: str) -> None:
        super().__init__(f"{loss}; save under another name, or replace it with force=True")
        self.loss = loss


@dataclass(frozen=True)
class LevelFile:
    level: Level  # as it was last read or written
    origin: Origin | None
    earlier: tuple["LevelFile", ...] = ()  # the files that the level was in before, to which it may go back

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @cached_property
    def is_writable(self) -> bool:
        return self.origin is not None and is_writable(self.origin)

    @cached_property
    def holder(self) -> Holder | None:
        return holder_of(self.origin)

    def saved(self, level: Level, path: Path, *, force: bool) -> "LevelFile":
        """Write a copy of this file or, failing that, of the one that is replaced, so that comments stay."""
        known = {absolute(file.path): file for file in (*self.earlier, self) if file.path}
        written = known.pop(absolute(path), self)._written(level, path, force=force)
        return replace(written, earlier=tuple(replace(file, earlier=()) for file in known.values()))

    def _written(self, level: Level, path: Path, *, force: bool) -> "LevelFile":
        target = self._origin_at(path)
        copyable = [file for file in (self.origin, target) if file and _level_in(file) and is_writable(file)]
        endings = [*WRITERS, *(file.path.suffix.lower() for file in copyable)]
        require_writable(path, list(dict.fromkeys(ending[1:] for ending in endings)))
        source = next((file for file in copyable if _is_same_format(file, target)), None)
        if path.exists():
            self._require_replaceable(level, source, target, force=force)
        elif source:
            _require_no_companion_replaced(source, path)
        if source:
            rewrite_level(level, source, path)
        else:
            write_level(level, path)
        return LevelFile(load(target).level, target.at(path.absolute()))

    def _origin_at(self, path: Path) -> Origin:
        """A copy in a studio's format is still read by its game file, wherever it is."""
        own = self.origin
        if own and own.path.suffix.lower() == path.suffix.lower():
            return Origin(path, own.game_path if import_at(own) else own.use, own.part)
        return Origin(path)

    def _require_replaceable(self, level: Level, source: Origin | None, target: Origin, *, force: bool) -> None:
        if (present := _level_in(target)) is None:  # as no game file does
            raise LevelError(f"cannot write {target}: that file holds no valid level, and levels may use it")
        if (found := import_at(target)) and not can_write(found.format):
            raise LevelError(f"cannot write {target}: a {found.format.name} file can only be read; save it as .toml")
        if force or (source and source.path.samefile(target.path) and present in (self.level, level)):
            return
        is_own = self.path and self.path.resolve() == target.path.resolve()
        raise WouldReplaceError(f"{target} was edited elsewhere" if is_own else f"{target} holds another level")


def _is_same_format(file: Origin, target: Origin) -> bool:
    """A level that is replaced keeps its format, as the game that reads it needs that."""
    own, other = ((found := import_at(each)) and found.format.name for each in (file, target))
    return file.path.suffix.lower() == target.path.suffix.lower() and (not target.path.exists() or own == other)


def _require_no_companion_replaced(source: Origin, target: Path) -> None:
    for path, _ in outputs_of_copy(source, target):
        if path.exists():
            raise LevelError(f"cannot write {target}: it would replace {path}, which is another level's")


def _level_in(file: Origin) -> Level | None:
    with suppress(Refusal):
        return load(file).level if file.path.is_file() else None
    return (unfinished_in(file) or [None])[0]


def unfinished_in(file: Origin) -> tuple[Level, dict[str, Any]] | None:
    """A level of ours without its goals, and those goals, if its board still lacks what they ask for."""
    with suppress(Refusal):
        level, goals = load_unfinished(file_text(file.path), file)
        return (level, goals) if goals else None
    return None
