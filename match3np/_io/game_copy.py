"""Writing a whole game, with changed levels, to a folder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from match3np._core.errors import first_names, warn
from match3np._core.files import absolute, has_bytes, is_same_file, write_files
from match3np._io.level_files import holds, import_at, level_text
from match3np._io.level_sets import Entry
from match3np._io.lookup import level_files, origin_of, used_files
from match3np._io.origins import Origin
from match3np._io.outputs import Output, require_no_loss
from match3np._io.rewriting import companions, is_writable, outputs_of_copy, rewritten_files
from match3np._level.game_file import GAME_FILE_NAME, found_game_path
from match3np._level.level import Level

_UNITY_SIDECAR = ".meta"  # holds the identity by which a project refers to a file


def folders_among(levels: object) -> list[Path]:
    """The folders that a study was given."""
    origins = map(origin_of, levels if isinstance(levels, list | tuple) else [levels])
    return [absolute(origin.path) for origin in origins if origin and origin.path.is_dir()]


class GameCopy:
    """The files that a game has in another folder, as far as the disk tells now."""

    def __init__(self, entries: Sequence[Entry], sources: list[Path], folder: Path) -> None:
        self._entries, self._sources, self._folder = entries, sources, folder
        self.edited = [entry for entry in entries if entry.origin and not holds(entry.origin, entry.level)]
        self._levels = [(entry, self._output(entry)) for entry in entries if entry not in self.edited]
        imported = {
            entry.origin: out
            for entry, out in self._levels
            if out.original and entry.origin and import_at(entry.origin)
        }
        kit_files = [output for origin, out in imported.items() for output in outputs_of_copy(origin, out.path)[:-1]]
        origins = [entry.origin for entry in entries if entry.origin]
        read, use = {entry.path for entry, _ in self._levels}, origins[0].use if origins else None
        others = {file: folder / file.relative_to(each) for each in sources for file in level_files(each, use)}
        others |= {entry.path: self._place(entry, entry.path) for entry in self.edited if entry.path}
        kept = [Output(place, file) for file, place in others.items() if file not in read]
        kept += _companions([*kept, *(output for entry, output in self._levels if entry.origin not in imported)], use)
        games = {origin.game_path for origin in origins if not origin.use} - {found_game_path(folder)}
        kept += [Output(folder / GAME_FILE_NAME, game) for game in games if game and len(games) == 1]
        self._has_games = len(games) < 2  # where the levels will find theirs
        kept += _sidecars([*kept, *(output for _, output in self._levels), *kit_files])
        self._kit_files, self._kept = _once(kit_files), _once(kept)  # those may change with their level, and these not

    def _place(self, entry: Entry, file: Path) -> Path:
        if len(self._sources) == 1 and file.is_relative_to(self._sources[0]) and "/" not in entry.file:
            return self._folder / file.relative_to(self._sources[0])
        return self._folder.joinpath(*file.parts[-1 - entry.file.count("/") :])

    def _output(self, entry: Entry) -> Output:
        """A level keeps its file's name, unless there is none, or its format is only read."""
        if entry.origin is None:
            return Output(self._folder / (re.sub(r"[^\w -]+", "_", entry.name)[:60] + ".toml"))
        path = self._place(entry, entry.origin.path)
        return Output(path, entry.origin.path) if is_writable(entry.origin) else Output(path.with_suffix(".toml"))

    def require_no_loss(
        self, others: Sequence[Output] = (), inputs: Iterable[object] = (), *, replace_originals: bool, force: bool
    ) -> None:
        """`others` are written along with the game."""
        homes = {*self._sources, *(entry.path.parent for entry in self._entries if entry.path)}
        if not (replace_originals or force) and any(is_same_file(self._folder, home) for home in homes):
            raise ValueError(
                f"{self._folder} holds the originals. "
                "Name another folder, or allow this with --replace-originals, or replace_originals=True"
            )
        sides = self._kit_files | {key: output for key, output in self._kept.items() if not has_bytes(*key)}
        files = {
            (output, None if entry.origin and entry.origin.part else at): output
            for at, (entry, output) in enumerate(self._levels)
        }
        outputs = [*files.values(), *sides.values(), *others]
        require_no_loss(outputs, inputs, force=force, edits_originals=replace_originals)

    def write(self, levels: Sequence[Level]) -> None:
        files = dict(self._kept.keys())  # first, since levels `use` them
        fitted = (level for entry, level in zip(self._entries, levels, strict=True) if entry not in self.edited)
        by_file: dict[Path, dict[Origin, Level]] = defaultdict(dict)
        for (entry, output), level in zip(self._levels, fitted, strict=True):
            if output.original and entry.origin:
                by_file[output.path][entry.origin] = level
            else:
                files[output.path] = level_text(level, output.path).encode()
        for target, in_file in by_file.items():
            files |= self._files_of(in_file, target)
        write_files(files)
        if labels := [entry.label for entry in self.edited]:
            warn(f"{first_names(labels)}: edited after it was read, and so kept as it is. Run again")

    def _files_of(self, levels: dict[Origin, Level], target: Path) -> dict[Path, bytes]:
        origin = next(iter(levels))
        is_found = self._has_games and origin.game_path and not used_files([origin.path])
        if not import_at(origin) and (is_found or companions(origin)):  # its game file goes along, but is not there yet
            return {target: rewritten_files(levels, origin.path)[origin.path]}
        target.parent.mkdir(parents=True, exist_ok=True)  # or no way could lead from there to a file that it uses
        return rewritten_files(levels, target)


def _once(copies: Iterable[Output]) -> dict[tuple[Path, bytes], Output]:
    """Those that have a file to be made from, by place and contents, since many levels need the same one."""
    unique = dict.fromkeys(copies)
    return {(one.path, one.original.read_bytes()): one for one in unique if one.original and one.original.is_file()}


def _companions(copies: Iterable[Output], use: Path | None) -> list[Output]:
    return [
        Output(path.parent / name, original.parent / name)
        for path, original in copies
        if original
        for name in companions(Origin(original, use))
    ]


def _sidecars(copies: Iterable[Output]) -> list[Output]:
    return [
        Output(Path(f"{path}{_UNITY_SIDECAR}"), Path(f"{original}{_UNITY_SIDECAR}"))
        for path, original in copies
        if original
    ]
