"""A CSV file or a DataFrame as columns of text. Each distinct text is read once, however many rows hold it."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._studies.player_data.headings import HOW_TO_NAME, Named, candidates, is_header, needed_columns

if TYPE_CHECKING:
    import pandas as pd

Rows = NDArray[np.bool_]

MAX_TITLE_LINES = 50
SEPARATORS = "\t;|,"  # the last is the likeliest to stand within a heading
_LONGEST_HEADER = 20_000
_FILLER = "\x1f"  # no number to pandas, and nothing once stripped
_SPARE_COLUMNS = 2  # for rows that end in separators


class Column(NamedTuple):
    heading: str
    texts: list[str]  # the distinct ones
    codes: NDArray[np.integer]  # for each row, the place of its text

    @classmethod
    def of(cls, heading: str, cells: "pd.Series") -> "Column":
        distinct = cells.astype("category").cat
        texts = [str(value).strip() for value in distinct.categories.tolist()]
        return cls(heading, [*texts, ""], distinct.codes.to_numpy())  # a missing value has the code -1

    def each(self, read: Callable[[str], Any]) -> NDArray[Any]:
        """What `read` makes of each row's text."""
        return np.array([read(text) for text in self.texts]).take(self.codes)

    def text_at(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def texts_in(self, rows: Rows) -> list[str]:
        is_there = np.zeros(len(self.texts), bool)
        is_there[self.codes[rows]] = True
        return [self.texts[place] for place in np.flatnonzero(is_there)]


@dataclass
class Table:
    """The columns that are read, by role, and all the cells."""

    columns: dict[str, Column]
    others: list[int]  # the columns that have no role
    headings: list[str]
    cells: "pd.DataFrame"
    separator: str = ""  # a DataFrame has none
    first_line: int = 0

    def refuse(self, rows: Rows, cause: str, column: Column | None = None) -> None:
        """Raise an error about the first of these rows, if there is one. `{}` stands for its text in the column."""
        if rows.any():
            row = int(rows.argmax())
            shown = cause.replace("{}", repr(column.text_at(row)[:40])) if column else cause
            raise ValueError(f"{self._place(row)}: {shown}")

    def holds(self, index: int, words: Collection[str]) -> Rows:
        """The rows whose cell in a column is one of these words."""
        cells = self.cells[index]
        return cells.isin(words).to_numpy(bool) if cells.dtype.kind == "O" else np.zeros(len(cells), bool)

    def is_empty(self, index: int, rows: Rows | slice = slice(None)) -> Rows:
        cells = self.cells[index][rows]
        return (cells.isna() | (cells.dtype.kind == "O" and cells.isin([""]))).to_numpy(bool)

    def _place(self, row: int) -> str:
        if not self.separator:
            return f"row {row}"
        above = self.cells.iloc[:row].select_dtypes(exclude="number").astype(str)
        within_cells = sum(int(above[index].str.count("\n").sum()) for index in above)
        return f"line {self.first_line + row + within_cells}"


def table_of_frame(frame: "pd.DataFrame", named: Named) -> Table:
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()  # as a groupby leaves the level
    headings = [str(name).strip() for name in frame.columns]
    cells = frame.set_axis(range(len(headings)), axis="columns")
    cells = cells.astype({index: "string" for index in cells if cells[index].dtype == object})
    return _table(headings, cells, needed_columns(headings, named))


def table_of_csv(text: str, named: Named) -> Table:
    import pandas as pd

    data = text.encode()
    lines = io.BytesIO(data)
    number, headings, separator = _header(lines, named)
    needed, width = needed_columns(headings, named), len(headings) + _SPARE_COLUMNS
    spare = range(len(headings), width)
    textual = {*spare, *(index for each in needed.values() for index in each)}
    # This first row keeps pandas from taking a column's 1.200 or 007 for numbers.
    first = separator.join(_FILLER if index in textual else "0" for index in range(width))
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                io.BytesIO(f"{first}\n".encode() + memoryview(data)[lines.tell() :]),
                sep=separator,
                names=range(width),
                dtype=dict.fromkeys(textual, "category"),
                skipinitialspace=True,
                skip_blank_lines=False,
                na_filter=False,
            )
    except pd.errors.ParserError as error:
        raise ValueError(_explained(str(error), number, len(headings))) from None
    cells = cells.iloc[1:]
    table = _table(headings, cells, needed, separator, number + 1)
    too_long = np.logical_or.reduce([Column.of("", cells[index]).each(bool) for index in spare])
    table.refuse(too_long, _too_many_values(len(headings)))
    return table


def _header(lines: io.BytesIO, named: Named) -> tuple[int, list[str], str]:
    """The line number, headings and separator of the first line that is a header, or else of the most like one."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    best, most_roles = (1, list[str](), ","), -1
    for number in range(1, MAX_TITLE_LINES + 2):
        line = lines.readline().decode()[:_LONGEST_HEADER]
        try:
            separator = sniffer.sniff(line, SEPARATORS).delimiter
        except csv.Error:
            continue
        headings = [name.strip() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        found = candidates(headings, named)
        if is_header(found):
            return number, headings, separator
        if len(found) > most_roles:
            best, most_roles = (number, headings, separator), len(found)
    return best


def _too_many_values(n_headings: int) -> str:
    return f"the row has more values than the header, which has {n_headings}"


def _explained(message: str, header_line: int, n_headings: int) -> str:
    """pandas' message, with the file's own line numbers."""
    if found := re.search(r"fields in line (\d+)", message):
        return f"line {header_line + int(found[1]) - 1}: {_too_many_values(n_headings)}"
    if found := re.search(r"string starting at row (\d+)", message):
        return f"line {header_line + int(found[1])}: a cell never ends; look for a stray quotation mark"
    return message.strip()


def _table(headings: list[str], cells: "pd.DataFrame", needed: Mapping[str, list[int]], *source: Any) -> Table:
    columns, others = {}, list(range(len(headings)))
    for role, indexes in needed.items():
        twins = {index: Column.of(headings[index], cells[index]) for index in indexes}
        filled = [index for index, column in twins.items() if any(column.texts)] or indexes[:1]
        if len(filled) > 1:
            names = " and ".join(repr(headings[index][:40]) for index in filled[:2])
            raise ValueError(f"both {names} could be the {role}. {HOW_TO_NAME.format(role)}")
        columns[role] = twins[filled[0]]
        others = [index for index in others if index != filled[0]]
    return Table(columns, others, headings, cells, *source)
