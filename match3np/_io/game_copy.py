"""Writing a whole game, with changed levels, to a folder."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from match3np._core.errors import first_names, warn
from match3np._core.files import has_bytes, is_same_file, write_files
from match3np._io.level_files import WRITERS, is_kit_file
from match3np._io.level_sets import Entry
from match3np._io.lookup import find_path, level_files
from match3np._io.outputs import Output, require_no_loss
from match3np._io.rewriting import companions, holds, is_writable, outputs_of_copy, rewritten_files
from match3np._level.level import Level

_UNITY_SIDECAR = ".meta"  # holds the identity by which a project refers to a file


def folders_among(levels: object) -> list[Path]:
    """The folders that a study was given."""
    sources = levels if isinstance(levels, list | tuple) else [levels]
    paths = (find_path(source) for source in sources if isinstance(source, str | os.PathLike))
    return [Path(os.path.abspath(path)) for path in paths if path.is_dir()]  # noqa: PTH100 (as entries have it)


class GameCopy:
    """The files that a game has in another folder, as far as the disk tells now."""

    def __init__(self, entries: Sequence[Entry], sources: list[Path], folder: Path) -> None:
        self._entries, self._folder = entries, folder
        self.edited = {entry.path: entry for entry in entries if entry.path and not holds(entry.path, entry.level)}
        self._levels = [_output(entry, folder) for entry in entries if entry.path not in self.edited]
        kits = {path: original for path, original in self._levels if original and is_kit_file(original)}
        kit_files = [output for path, original in kits.items() for output in outputs_of_copy(original, path)[:-1]]
        read = {entry.path for entry in entries}
        kept = [Output(folder / file.name, file) for each in sources for file in level_files(each) if file not in read]
        kept += [Output(_place(entry, path, folder), path) for path, entry in self.edited.items()]
        kept += _companions([*kept, *(output for output in self._levels if output.path not in kits)])
        kept += _sidecars([*kept, *self._levels, *kit_files])
        self._kit_files, self._kept = _once(kit_files), _once(kept)  # those may change with their level, and these not

    def require_no_loss(
        self, others: Sequence[Output] = (), inputs: Iterable[object] = (), *, replace_originals: bool, force: bool
    ) -> None:
        """`others` are written along with the game."""
        homes = {entry.path.parent for entry in self._entries if entry.path}
        if not (replace_originals or force) and any(is_same_file(self._folder, home) for home in homes):
            raise ValueError(
                f"{self._folder} holds the originals. "
                "Name another folder, or allow this with --replace-originals, or replace_originals=True"
            )
        sides = self._kit_files | {key: output for key, output in self._kept.items() if not has_bytes(*key)}
        outputs = [*self._levels, *sides.values(), *others]
        require_no_loss(outputs, inputs, force=force, edits_originals=replace_originals)

    def write(self, levels: Sequence[Level]) -> None:
        files = dict(self._kept.keys())  # first, since levels `use` them
        fitted = (level for entry, level in zip(self._entries, levels, strict=True) if entry.path not in self.edited)
        for output, level in zip(self._levels, fitted, strict=True):
            files |= _files_of(level, *output)
        write_files(files)
        if labels := [entry.label for entry in self.edited.values()]:
            warn(f"{first_names(labels)}: edited after it was read, and so kept as it is. Run again")


def _once(copies: Iterable[Output]) -> dict[tuple[Path, bytes], Output]:
    """Those that have a file to be made from, by place and contents, since many levels need the same one."""
    unique = dict.fromkeys(copies)
    return {(one.path, one.original.read_bytes()): one for one in unique if one.original and one.original.is_file()}


def _companions(copies: Iterable[Output]) -> list[Output]:
    return [
        Output(path.parent / name, original.parent / name)
        for path, original in copies
        if original
        for name in companions(original)
    ]


def _sidecars(copies: Iterable[Output]) -> list[Output]:
    return [
        Output(Path(f"{path}{_UNITY_SIDECAR}"), Path(f"{original}{_UNITY_SIDECAR}"))
        for path, original in copies
        if original
    ]


def _place(entry: Entry, file: Path, folder: Path) -> Path:
    return folder.joinpath(*file.parts[-1 - entry.file.count("/") :])


def _output(entry: Entry, folder: Path) -> Output:
    """A level keeps its file's name, unless there is none, or its format is only read."""
    if entry.path is None:
        return Output(folder / (re.sub(r"[^\w -]+", "_", entry.name)[:60] + ".toml"))
    path = _place(entry, entry.path, folder)
    return Output(path, entry.path) if is_writable(entry.path) else Output(path.with_suffix(".toml"))


def _files_of(level: Level, target: Path, original: Path | None) -> dict[Path, bytes]:
    if original is None:
        return {target: WRITERS[".toml"](level).encode()}
    if not is_kit_file(original) and companions(original):  # the file that it uses goes along, but is not there yet
        return {target: rewritten_files(level, original, original)[original]}
    target.parent.mkdir(parents=True, exist_ok=True)  # or no way could lead from there to a file that it uses
    return rewritten_files(level, original, target)
