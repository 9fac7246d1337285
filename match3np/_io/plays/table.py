"""A table as columns of text, and counts as spreadsheets write them: 1,234, 1.234, 1 234, 1'234, 1234.0, 1.234E+03.

Each distinct text is read once, however many rows hold it.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Rows = NDArray[np.bool_]

# What analytics tools and databases write where there is no value.
_UNSET = re.compile(r"\((?:not set|none|other|empty|blank|null)\)|null|none|nan|n/a|undefined|\\N", re.IGNORECASE)


def is_set(text: str) -> bool:
    return bool(text) and not _UNSET.fullmatch(text)


class Column(NamedTuple):
    heading: str
    texts: list[str]
    codes: NDArray[np.integer]  # for each row, the place of its text

    @classmethod
    def of(cls, heading: str, cells: "pd.Series") -> "Column":
        distinct = cells.astype("category").cat
        texts = [str(value).strip() for value in distinct.categories.tolist()]
        return cls(heading, [*texts, ""], distinct.codes.to_numpy())  # a missing value has the code -1

    @classmethod
    def joined(cls, columns: Sequence["Column"]) -> "Column":
        """Each row's texts with colons between them, less the empty ones at the end."""
        codes = group_numbers([column.codes for column in columns])
        rows = np.zeros(codes.max(initial=-1) + 1, int)
        rows[codes] = np.arange(len(codes))
        texts = [":".join(column.text_at(row) for column in columns).rstrip(":") for row in rows]
        return cls(":".join(column.heading for column in columns), [*texts, ""], codes)

    def respelled(self, spell: Callable[[str], str]) -> "Column":
        """With other texts, of which equal ones share a code."""
        places = {"": 0}
        codes = self.each(lambda text: places.setdefault(spell(text), len(places)))
        return Column(self.heading, list(places), codes)

    def each(self, read: Callable[[str], Any]) -> NDArray[Any]:
        """What `read` makes of each row's text."""
        return np.array([read(text) for text in self.texts]).take(self.codes)

    def text_at(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def texts_in(self, rows: Rows) -> list[str]:
        is_there = np.zeros(len(self.texts), bool)
        is_there[self.codes[rows]] = True
        return [self.texts[place] for place in np.flatnonzero(is_there)]


def group_numbers(keys: Sequence[NDArray[np.integer]]) -> NDArray[np.integer]:
    """A number from 0 for each row, which those share that agree in all keys."""
    import pandas as pd

    return pd.DataFrame(dict(enumerate(keys))).groupby(list(range(len(keys))), sort=False).ngroup().to_numpy()


@dataclass
class Table:
    """All the cells, and the columns that are read."""

    headings: list[str]
    cells: "pd.DataFrame"  # its columns go by their numbers
    separator: str = ""  # only a CSV file has one
    lines: Sequence[int] = ()  # of each row, in a text file
    columns: dict[str, Column] = field(default_factory=dict)  # by role
    others: list[int] = field(default_factory=list)  # the columns that have no role

    def column(self, index: int) -> Column:
        return Column.of(self.headings[index], self.cells[index])

    def codes(self, index: int) -> NDArray[np.integer]:
        """A number from 0 that equal cells share. For a column of ids, this is much quicker than their texts."""
        return self.cells[index].factorize(use_na_sentinel=False)[0]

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
        if not self.lines:
            return f"row {row}"
        above = self.cells.iloc[: row if self.separator else 0].select_dtypes(exclude="number").astype(str)
        within_cells = sum(int(above[index].str.count("\n").sum()) for index in above)
        return f"line {self.lines[row] + within_cells}"


Counts = NDArray[np.float64]  # whole numbers, which floats hold exactly up to MAX_COUNT

MAX_COUNT = 10**15
_SPACES = re.compile(r"(?<=\d)[ '\u2019_\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,])\d{2,3})*?([.,])\d{3})(?:(?!\3)[.,]0*)?")
_DECIMAL = re.compile(r"\d+(?:[.,]\d*)?(?:[eE][+-]?\d{1,3})?")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def read_counts(table: Table, roles: list[str], rows: Rows) -> dict[str, Counts]:
    """These columns as numbers, with 0 outside `rows`. Within them, all that is not a count is refused."""
    counts = {}
    for role in roles:
        column = table.columns[role]
        values = column.each(lambda text: _count(text, may_be_grouped=bool(table.separator)))
        if (is_bad := rows & np.isnan(values)).any():
            is_missing = not column.text_at(int(is_bad.argmax()))
            cause = "missing; write 0 if there were none" if is_missing else "{}, but must be a whole number from 0"
            table.refuse(is_bad, f"the {_noun(role)} are {cause}", column)
        counts[role] = np.where(rows, values, 0)
    if table.separator and any(_TWO_WAYS.search(text) for role in roles for text in table.columns[role].texts):
        _refuse_doubts(table, {role: list(map(_bare, table.columns[role].texts_in(rows))) for role in roles}, rows)
    return counts


def level_name(text: str) -> str:
    """The text, but a whole number that a spreadsheet has respelled, such as 7.0 or 7E+00, in plain digits."""
    if (text.isascii() and text.isdigit()) or _TWO_WAYS.fullmatch(text) or math.isnan(number := _count(text)):
        return text
    return str(int(number))


def _noun(role: str) -> str:
    return "counts" if role == "count" else role


def _bare(text: str) -> str:
    return _SPACES.sub("", text.removeprefix("'").removeprefix("+"))


def _count(text: str, *, may_be_grouped: bool = True) -> float:
    """NaN for what is no count. 1.234 is taken for 1234."""
    if text.isascii() and text.isdigit() and len(text) < 16:
        return float(text)
    text = _bare(text)
    if len(text) > 40:
        return math.nan
    if may_be_grouped and (grouped := _GROUPED.fullmatch(text)) and grouped[2] in (None, grouped[3]):
        text = re.sub(r"[.,]", "", grouped[1])
    if not _DECIMAL.fullmatch(text):
        return math.nan
    number = Decimal(text.replace(",", "."))
    return float(number) if number <= MAX_COUNT and number == number.to_integral_value() else math.nan


def _refuse_doubts(table: Table, texts: Mapping[str, list[str]], rows: Rows) -> None:
    """1.125 may be a mean, and 12.000 may be twelve."""
    for role in texts:
        for mark in ".,":
            doubtful = {text for text in texts[role] if _TWO_WAYS.fullmatch(text) and mark in text}
            if doubtful and not _groups_thousands(mark, min(map(_count, doubtful)), role, texts, table.separator):
                column = table.columns[role]
                cause = f"in {{}}, the {mark!r} could mark thousands or decimals. The {_noun(role)} must be counts, "
                is_doubtful = column.each(lambda text: _bare(text) in doubtful)  # noqa: B023
                table.refuse(rows & is_doubtful, f"{cause}not means: save them without separators or decimals", column)


def _groups_thousands(mark: str, least: float, role: str, texts: Mapping[str, list[str]], separator: str) -> bool:
    """Whether the rest of the file shows it. `least` is the smallest count in `role` that depends on it."""
    clear = [text for column in texts.values() for text in column if not _TWO_WAYS.fullmatch(text)]
    groups = {found[3] for text in clear if (found := _GROUPED.fullmatch(text))}
    decimals = {sign for text in clear if not _GROUPED.fullmatch(text) for sign in ".," if sign in text}
    if mark in decimals:
        return False
    if mark in groups or decimals or separator == ",":
        return mark in groups or mark == "," or bool(decimals)
    # 480 wins do not go with 1.2 attempts.
    beside = (text for other, column in texts.items() if other != role for text in column)
    return any(_count(text) > least / 1000 for text in beside if not text.endswith(f"{mark}000"))
