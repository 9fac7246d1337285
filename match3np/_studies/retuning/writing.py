"""Writing a retuned game to a folder."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from match3np._core.errors import first_names, warn
from match3np._formats.files import WRITERS, is_kit_file
from match3np._formats.holding import companions, is_writable
from match3np._formats.lookup import find_path, level_files
from match3np._formats.rewriting import holds, rewritten_files, write_files
from match3np._level.level import Level
from match3np._studies.level_sets import Entry

_UNITY_SIDECAR = ".meta"  # holds the identity by which a project refers to a file
_HOW_TO_ALLOW = "Name another folder, or allow this with --replace-originals, or replace_originals=True"


def folders_among(levels: object) -> list[Path]:
    """The folders that a study was given."""
    sources = levels if isinstance(levels, list | tuple) else [levels]
    paths = (find_path(source) for source in sources if isinstance(source, str | os.PathLike))
    return [Path(os.path.abspath(path)) for path in paths if path.is_dir()]  # noqa: PTH100 (as entries have it)


def require_folder(folder: Path, sources: Iterable[Path], *, replace_originals: bool) -> None:
    """Refuse a place that cannot be written, or that holds the originals. `sources` are their folders."""
    nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise ValueError(f"cannot write to {folder}: {nearest} is a file, and a folder is needed")
    if not os.access(nearest, os.W_OK):
        raise ValueError(f"cannot write to {folder}: {nearest} is read-only")
    if (
        not replace_originals
        and folder.exists()
        and any(source.exists() and folder.samefile(source) for source in sources)
    ):
        raise ValueError(f"{folder} holds the originals. {_HOW_TO_ALLOW}")


def write_game(
    levels: Sequence[tuple[Entry, Level]], sources: list[Path], folder: Path, *, replace_originals: bool
) -> None:
    """All that can be refused is, before the first level is written. Each file is replaced only once it is whole."""
    targets = [_target(entry, folder) for entry, _ in levels]
    read = {entry.path: target for (entry, _), target in zip(levels, targets, strict=True) if entry.path}
    require_folder(folder, {path.parent for path in read}, replace_originals=replace_originals)
    edited = {entry.path: entry.label for entry, _ in levels if entry.path and not holds(entry.path, entry.level)}
    left_out = {file: folder / file.name for source in sources for file in level_files(source) if file not in read}
    _require_distinct([*targets, *left_out.values()])
    as_they_are = left_out | {path: read[path].with_name(path.name) for path in edited}
    copies = _copies(read | as_they_are, as_they_are)
    if not replace_originals:
        _require_no_link([*targets, *copies], [*read, *copies.values()])
    for parent in {target.parent for target in [*targets, *copies]}:
        parent.mkdir(parents=True, exist_ok=True)
    write_files({target: file.read_bytes() for target, file in copies.items()})  # first, since levels `use` them
    files: dict[Path, bytes] = {}
    for (entry, level), target in zip(levels, targets, strict=True):
        files |= {} if entry.path in edited else _files_of(entry, level, target)
    write_files(files)
    if edited:
        warn(f"{first_names(list(edited.values()))}: edited after it was read, and so kept as it is. Run again")


def _copies(places: dict[Path, Path], as_they_are: dict[Path, Path]) -> dict[Path, Path]:
    """By its new place, each file that is copied unchanged. A kit's level brings its other files itself."""
    copies = {target: file for file, target in as_they_are.items()}
    all_files = {target: file for file, target in places.items() if target.suffix == file.suffix}
    for file, target in places.items():
        needed = {target.parent / name: file.parent / name for name in companions(file)}
        all_files |= needed
        copies |= needed if file in as_they_are or not is_kit_file(file) else {}
    copies |= {Path(f"{target}{_UNITY_SIDECAR}"): Path(f"{file}{_UNITY_SIDECAR}") for target, file in all_files.items()}
    return {target: file for target, file in copies.items() if file.is_file()}


def _target(entry: Entry, folder: Path) -> Path:
    """A level keeps its file's name, unless there is none, or its format is only read."""
    if entry.path is None:
        return folder / (re.sub(r"[^\w -]+", "_", entry.name)[:60] + ".toml")
    path = folder.joinpath(*entry.path.parts[-1 - entry.file.count("/") :])
    return path if is_writable(entry.path) else path.with_suffix(".toml")


def _files_of(entry: Entry, level: Level, target: Path) -> dict[Path, bytes]:
    if entry.path is None or target.suffix != entry.path.suffix:
        return {target: WRITERS[".toml"](level).encode()}
    return rewritten_files(level, entry.path, target)


def _require_distinct(targets: list[Path]) -> None:
    seen = set()
    for target in targets:
        if str(target).casefold() in seen:
            raise ValueError(f"two levels would be written to {target}; give them different names")
        seen.add(str(target).casefold())


def _require_no_link(targets: list[Path], originals: list[Path]) -> None:
    kept = {original.resolve() for original in originals}
    for target in targets:
        if target.resolve() in kept:
            raise ValueError(f"{target} is an original, or a link to one. {_HOW_TO_ALLOW}")
