"""The game file that `init` drafts from a studio's folder."""

import contextlib
import glob
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import LevelError
from match3np._core.files import natural_key
from match3np._core.text import counted, printable
from match3np._io.documents.document import as_number, read_document, syntax_of
from match3np._io.imports import find_import
from match3np._io.lookup import is_in_sight
from match3np._io.mapping.cells import LISTED
from match3np._io.mapping.legends import TO_FILL_IN
from match3np._io.mapping.survey import Section, Survey, collection_path, values_in
from match3np._io.mapping.values import Values
from match3np._io.native.level_text import one_line_item
from match3np._io.origins import MAX_COLLECTION_BYTES, Origin, file_name, saved_text
from match3np._level.diagnostics import Refusal, shown
from match3np._level.game_file import BUNDLED_GAMES

MAX_SURVEYED_FILES = 10_000
_MOST_OTHERS = 60
_HEAD = f"""\
# A draft of this game's file. Replace each "{TO_FILL_IN}", check the paths, and run: match3np check FOLDER
# In a layer's legend, "?" is a random tile, "#" a hole, "1" to "8" a color, "" nothing, and "box:2" an obstacle with
# two layers. Where a file lists the bottom row first, add order = "bottom_first" to its layers; where it lists
# columns, by = "columns".

rules = "saga"  # or "classic" or "royal"; `match3np verify` tells whether they are the game's
# palette = ["red", "green", "blue", "yellow", "purple"]
# bot = "human:0.5"
# curve = "curve.csv"
"""


class GameDraft(NamedTuple):
    text: str
    n_levels: int
    skipped: Mapping[Path, str] = {}  # with the reason


def drafted_game(folder: Path) -> GameDraft:
    files = [file for file in _files_in(folder) if file.suffix.lower() not in (".toml", ".meta")]
    by_suffix = defaultdict(list)
    for file in sorted(files, key=natural_key):
        by_suffix[file.suffix.lower()].append(file)
    skipped: dict[Path, str] = {}
    for alike in sorted(by_suffix.values(), key=len, reverse=True):
        if draft := _of_known_game(alike) or _of_new_format(alike, folder, skipped):
            return draft
    example = "".join(f". {file_name(file)}: {reason}" for file, reason in list(skipped.items())[:1])
    raise LevelError(
        f"no file in {folder} seems to hold a level, as JSON, a Unity asset, a CSV grid or a Tiled map{example}"
    )


def _files_in(folder: Path) -> list[Path]:
    """With those in the folders directly in it."""
    found = chain(folder.iterdir(), folder.glob("[!.]*/*"))
    files = list(islice(filter(is_in_sight, found), MAX_SURVEYED_FILES + 1))
    if len(files) > MAX_SURVEYED_FILES:
        raise LevelError(f"{folder} has more than the limit of {MAX_SURVEYED_FILES:,} files; name a folder in it")
    return files


def _of_known_game(files: list[Path]) -> GameDraft | None:
    for file in files[:10]:
        with contextlib.suppress(Refusal):
            if (found := find_import(Origin(file))) and found.format.use in BUNDLED_GAMES and found.level:
                return GameDraft(
                    f'# These are levels of {found.format.name}.\nuse = "{found.format.use}"\n', len(files)
                )
    return None


def _of_new_format(files: list[Path], folder: Path, skipped: dict[Path, str]) -> GameDraft | None:
    survey, levels_at, used = Survey(), None, list[Path]()
    for file in files:
        try:
            text = saved_text(file, MAX_COLLECTION_BYTES).text
            values = Values(read_document(text, syntax_of(text, file.suffix), _looks_like_setting))
            path = collection_path(values)
            listed = [values.root.value] if path is None else values.root.at(path).value
            n_before = survey.n_levels
            for level in listed.values() if isinstance(listed, dict) else listed:
                survey.add(values_in(values, level), file_name(file))
            if survey.n_levels > n_before:
                levels_at, used = levels_at if path is None else path, [*used, file]
            else:
                skipped[file] = "no board and no size were found in it"
        except (Refusal, ValueError) as error:
            skipped[file] = error.diagnostic.describe() if isinstance(error, Refusal) else str(error)
    if not used:
        return None
    lines = [_HEAD, "[format]", _line("files", _pattern(used, folder))]
    lines += [] if levels_at is None else [_line("levels", levels_at)]
    return GameDraft(
        "\n".join([*lines, *_format_lines(survey)]) + "\n",
        survey.n_levels,
        {file: skipped[file] for file in files if file in skipped},
    )


def _looks_like_setting(row: list[str]) -> bool:
    return len(row[0]) > 2 and len(row) > 1 and all(cell.lstrip("-").isdigit() for cell in row[1:])


def _pattern(files: list[Path], folder: Path) -> str:
    if len(files) == 1 and not any(map(str.isdigit, files[0].stem)):
        return glob.escape(files[0].relative_to(folder).as_posix())
    folders = {file.parent.relative_to(folder).as_posix() for file in files}
    prefixes = {re.split(r"\d", file.stem)[0] for file in files}
    prefix = min(prefixes) if len(prefixes) == 1 else ""
    within = "" if "." in folders else "*/" if len(folders) > 1 else f"{glob.escape(min(folders))}/"
    return f"{within}{glob.escape(prefix)}*{files[0].suffix}"


def _format_lines(survey: Survey) -> Iterator[str]:
    settings = {"moves": TO_FILL_IN} | {name: paths.most_common(1)[0][0] for name, paths in survey.settings.items()}
    score, goals, colors = settings.pop("score", None), survey.parts("goals"), survey.parts("colors")[:1]
    if colors:
        settings.pop("colors", None)
    for name, value in settings.items():
        rivals = ", ".join(str(path) for path in survey.settings[name] if path != value)
        yield _line(name, value) + (printable(f"  # some levels have {rivals}") if rivals else "")
    if score:
        yield f"\n[[format.goals]]\n{_line('score', score)}"
    for part in (*colors, *goals, *survey.parts("layers")):
        yield from _section(survey, part)
    mapped = {value for part in survey.codes for _, value in part.keys}
    if others := [(path, value) for path, value in survey.others.items() if path not in mapped][:_MOST_OTHERS]:
        yield "\n# These values have no place yet:"
        yield from (printable(f"# {path[:60]} = {shown(value)}") for path, value in others)


def _section(survey: Survey, part: Section) -> Iterator[str]:
    heading, codes = f"format.{part.name}", survey.codes[part]
    yield f"\n[{heading}]" if part.name == "colors" else f"\n[[{heading}]]"
    for name, value in part.keys:
        yield _line(name, value.split(",") if name in ("kind", "field") and "," in value else value)
    if dict(part.keys).get("path") in survey.by_columns:
        yield _line("by", "columns")
    if list(codes) == [LISTED]:
        yield _line("cell", TO_FILL_IN)
        return
    if part.name == "layers" and survey.n_with[part] < survey.n_levels and "row" not in dict(part.keys):
        yield _line("default", as_number(codes.most_common(1)[0][0])) + "  # some levels lack this layer"
    yield f"\n[{heading}.legend]"
    for code in sorted(codes, key=natural_key):
        meaning = code.lower() if part.name != "layers" and code.lower() in COLOR_NAMES else TO_FILL_IN
        where = f"{counted(codes[code], 'time')}, first in {survey.first_seen[part, code]}"
        yield f"{_line(code, meaning)}  # {printable(where)}"


def _line(key: str, value: object) -> str:
    name = key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else one_line_item(key).as_string()
    return f"{name} = {one_line_item(list(value) if isinstance(value, tuple) else value).as_string()}"
