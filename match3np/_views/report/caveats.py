"""What a game's report leaves out, or has only approximately."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from match3np._core.text import counted, printable
from match3np._level.level import IMPORT_NOTES
from match3np._views.sweep_tables import texts

if TYPE_CHECKING:
    import pandas as pd


class Caveat(NamedTuple):
    heading: str
    causes: list[tuple[str, str]]  # each with the levels that it is about, the most common first


def left_out_files(left_out: Sequence[Mapping[str, str]]) -> Iterator[Caveat]:
    if causes := [(each["reason"], each["file"] or each["level"]) for each in left_out]:
        noun = "file" if all(each["file"] for each in left_out) else "level"
        yield Caveat(f"Left out: {counted(len({name for _, name in causes}), noun)}", _grouped(causes))


def imported_levels(table: "pd.DataFrame") -> Iterator[Caveat]:
    rows = zip(table["label"], notes_by_row(table), strict=True)
    if causes := [(note, label) for label, notes in rows for note in notes]:
        heading = f"Not imported exactly: {counted(len({label for _, label in causes}), 'level')}"
        yield Caveat(heading, _grouped(causes))


def notes_by_row(table: "pd.DataFrame") -> list[list[str]]:
    return [list(map(printable, text.splitlines())) for text in texts(table, IMPORT_NOTES)]


def _grouped(causes: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for cause, name in dict.fromkeys(causes):
        names[cause].append(name)
    ranked = sorted(names, key=lambda cause: -len(names[cause]))
    return [(printable(cause), printable(", ".join(names[cause]))) for cause in ranked]
