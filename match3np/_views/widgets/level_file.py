"""The file of the level in the editor, and what a save may replace."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from match3np._core.errors import LevelError
from match3np._core.files import require_writable
from match3np._io.level_files import WRITERS, game_in, load, write_level
from match3np._io.rewriting import Holder, holder_of, is_writable, outputs_of_copy, rewrite_level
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
    path: Path | None

    @cached_property
    def holder(self) -> Holder | None:
        return holder_of(self.path)

    def saved(self, level: Level, target: Path, *, force: bool) -> "LevelFile":
        """Write a copy of this file or, failing that, of the one that is replaced, so that comments stay."""
        copyable = [file for file in (self.path, target) if file and _level_in(file) and is_writable(file)]
        endings = [*WRITERS, *(file.suffix.lower() for file in copyable)]
        require_writable(target, list(dict.fromkeys(ending[1:] for ending in endings)))
        source = next((file for file in copyable if _is_same_format(file, target)), None)
        if target.exists():
            self._require_replaceable(level, source, target, force=force)
        elif source:
            _require_no_companion_replaced(source, target)
        if source:
            rewrite_level(level, source, target)
        else:
            write_level(level, target)
        return LevelFile(load(target).level, target.absolute())

    def _require_replaceable(self, level: Level, source: Path | None, target: Path, *, force: bool) -> None:
        if (present := _level_in(target)) is None:  # as no file for `use` does
            raise LevelError(f"cannot write {target}: that file holds no valid level, and levels may use it")
        if (game := game_in(target)) and not game.levers:
            raise LevelError(f"cannot write {target}: a {game.name} file can only be read")
        if force or (source and source.samefile(target) and present in (self.level, level)):
            return
        is_own = self.path and self.path.resolve() == target.resolve()
        raise WouldReplaceError(f"{target} was edited elsewhere" if is_own else f"{target} holds another level")


def _is_same_format(file: Path, target: Path) -> bool:
    """A level that is replaced keeps its format, as the game that reads it needs that."""
    return file.suffix.lower() == target.suffix.lower() and (not target.exists() or game_in(file) == game_in(target))


def _require_no_companion_replaced(source: Path, target: Path) -> None:
    for path, _ in outputs_of_copy(source, target):
        if path.exists():
            raise LevelError(f"cannot write {target}: it would replace {path}, which is another level's")


def _level_in(file: Path) -> Level | None:
    try:
        return load(file).level if file.is_file() else None
    except Refusal:
        return None
