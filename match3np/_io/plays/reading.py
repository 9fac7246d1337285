"""The attempts and wins of real players on each level, from a table of counts or from a log."""

import gzip
import os
import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from match3np._core.errors import warn
from match3np._core.files import AnyPath, decoded, natural_key, plain_text, read_text
from match3np._core.text import counted
from match3np._io.csv_header import SEPARATORS
from match3np._io.plays.file_formats import table_of_csv, table_of_frame, table_of_json
from match3np._io.plays.headings import (
    HOW_TO_NAME_COLUMN,
    Named,
    Names,
    Outcome,
    advice,
    checked_names,
    find_names,
    outcome_of,
)
from match3np._io.plays.levels import (
    covered_by_totals,
    marks_of_totals,
    name_levels,
    refuse_mixed_levels,
    refuse_world_titles,
    sum_of_numbered_levels,
    totals_of_all_levels,
)
from match3np._io.plays.log import Log, refuse_unknown_counts
from match3np._io.plays.roles import COUNTS, assign_roles, unclear_attempts
from match3np._io.plays.table import MAX_COUNT, Column, Counts, Rows, Table, group_numbers, is_set, read_counts

if TYPE_CHECKING:
    import pandas as pd

MAX_PLAYS_BYTES = 500_000_000
_JSON = re.compile(r"\s*(?:\[\s*)?\{")
_WHOLE_ROW = re.compile(rf"(?!#).*[{SEPARATORS}]\s*\d", re.DOTALL)
_PLAYER = re.compile("user|player|uid|device", re.IGNORECASE)


class Plays(NamedTuple):
    attempts: int
    wins: int


def read_plays(
    source: "AnyPath | pd.DataFrame", *, columns: Mapping[str, str | Sequence[str] | None] | None = None
) -> "pd.DataFrame":
    """Read what real players did, and give a row for each level: level (as text), attempts and wins.

    A table that could be read in two ways is refused, with the `columns` that choose one. Rows that record no
    attempt draw a warning, and the table's `attrs["left_out"]` has their number for each reason.

    Args:
        source: A CSV, JSON Lines or Parquet file, or a DataFrame. It holds counts (two of attempts, wins and fails),
            a row for each attempt with its result, or a log of events that start and end attempts.
        columns: Your own headings for any of level, world, attempts, wins, fails, event and count (how many times a
            log's row happened), such as `{"wins": "Cleared"}`. None says that there is no such column. Several may
            name a level, as in `{"level": ["episode", "level"]}`. For a log, `{"wins": "result=won,perfect"}` lists
            the values in a column that are wins.
    """
    import pandas as pd

    named = checked_names(columns)
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise TypeError(f"plays must be the path of a file or a DataFrame, not {type(source).__name__}")
    name = "the table of plays" if isinstance(source, pd.DataFrame) else os.fspath(source)
    try:
        table = table_of_frame(source) if isinstance(source, pd.DataFrame) else _table_of_file(Path(source), named)
        reader = _Reader(table, find_names(table.headings, named))
        totals = reader.totals()
    except ValueError as error:
        cause = str(error).removeprefix(f"{Path(name)} ")
        raise ValueError(f"{name}{',' if re.match('(line|row) [0-9]', cause) else ':'} {cause}") from None
    if reader.left_out:
        reasons = "; ".join(f"{n:,} {reason}" for reason, n in reader.left_out.items())
        warn(f"{name}: left out {counted(reader.left_out.total(), 'row')}: {reasons}")
    plays = pd.DataFrame(
        [(level, *totals[level]) for level in sorted(totals, key=natural_key)], columns=["level", *Plays._fields]
    )
    plays.attrs["left_out"] = dict(reader.left_out)
    return plays


def _table_of_file(path: Path, named: Named) -> Table:
    import pandas as pd

    if path.suffix.lower() == ".parquet":
        return table_of_frame(pd.read_parquet(path))
    text = _unzipped(path) if path.suffix.lower() == ".gz" else read_text(path, MAX_PLAYS_BYTES)
    is_json = _JSON.match(text) or "json" in path.suffix.lower()
    return table_of_json(text) if is_json else table_of_csv(text, named)


def _unzipped(path: Path) -> str:
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_PLAYS_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"cannot be unpacked: {error}") from None
    if len(data) > MAX_PLAYS_BYTES:
        raise ValueError(f"unpacks to more than the limit of {MAX_PLAYS_BYTES:,} bytes")
    return plain_text(decoded(data)[0])


class _Reader:
    """Narrows a table's rows down to those that count, and keeps the reasons."""

    def __init__(self, table: Table, names: Names) -> None:
        self._table, self._names = table, names
        self._worlds = assign_roles(table, names)
        self._count_roles = [role for role in table.columns if role.startswith(COUNTS)]
        self._is_log = len(self._count_roles) < 2
        self._marks = {} if self._is_log and "count" not in table.columns else marks_of_totals(table)
        self._level = table.columns["level"]
        self._rows = np.ones(len(table.cells), bool)
        self.left_out: Counter[str] = Counter()

    def totals(self) -> dict[str, Plays]:
        self._leave_out(totals_of_all_levels(self._table, self._marks, self._worlds), "with a total of all levels")
        self._leave_out_all_but_data()
        attempts, wins = self._from_log() if self._is_log else self._from_counts()
        totals = {}
        for level, n_attempts, n_wins in zip(self._level.texts, attempts.tolist(), wins.tolist(), strict=True):
            if not 0 <= n_wins <= n_attempts:
                n, noun = (n_wins, "wins") if n_wins > 0 else (n_attempts - n_wins, "fails")
                raise ValueError(
                    f"level {level[:60]!r} has {n:,.0f} {noun} in all, but only {n_attempts:,.0f} attempts"
                )
            if n_attempts > MAX_COUNT:
                raise ValueError(f"level {level[:60]!r} has more than the limit of {MAX_COUNT:,} attempts")
            if n_attempts:
                totals[level] = Plays(int(n_attempts), int(n_wins))
        if not totals:
            raise ValueError(f"there are no attempts below the header{''.join(f'; rows {r}' for r in self.left_out)}")
        self._leave_out((attempts == 0)[self._level.codes], "of levels without attempts")
        return totals

    def _leave_out(self, rows: Rows, reason: str) -> None:
        if n := int(np.count_nonzero(rows & self._rows)):
            self.left_out[reason] += n
            self._rows &= ~rows

    def _leave_out_all_but_data(self) -> None:
        table, columns = self._table, self._table.columns.values()
        headers = [column.each(column.heading.__eq__) for column in columns]
        self._leave_out(np.logical_and.reduce(headers), "with the header again")
        for column in columns:
            if any("\n" in text for text in column.texts):
                swallowed = column.each(lambda text: "\n" in text and bool(_WHOLE_ROW.match(text)))
                table.refuse(swallowed, "a cell runs over several rows; look for a stray quotation mark")
        measures = [column.each(bool) for role, column in table.columns.items() if role != "level"]
        is_bare = ~np.logical_or.reduce(measures)
        is_lone = is_bare if not table.separator else is_bare | self._has_first_cell_only()
        if table.separator and is_lone.any():
            first = Column.of("", table.cells[0].where(is_lone))
            table.refuse(first.each(lambda text: bool(_WHOLE_ROW.match(text))), "{} has another separator", first)
        is_blank = is_bare.copy()
        is_blank[is_bare] = np.logical_and.reduce([table.is_empty(i, is_bare) for i in range(len(table.headings))])
        self._rows &= ~is_blank
        if self._is_log and "event" not in table.columns:  # a row with nothing but its level is an attempt
            is_lone &= ~self._level.each(set(self._level.texts_in(~is_lone)).__contains__)
            is_lone &= ~self._level.each(str.isdigit)
        self._leave_out(is_lone, "with a note, or with no result")

    def _has_first_cell_only(self) -> Rows:
        table = self._table
        rows = ~np.logical_or.reduce([c.each(bool) for c in table.columns.values() if c.heading != table.headings[0]])
        rows[rows] = np.logical_and.reduce([table.is_empty(i, rows) for i in range(1, len(table.headings))])
        return rows

    def _name_levels(self) -> None:
        self._level, totals = name_levels(self._table, self._names, self._worlds, self._rows)
        self._leave_out(totals, "with a total of all levels")
        self._marks = {index: rows for index, rows in self._marks.items() if index in self._table.others}

    def _refuse_mixed_levels(self) -> None:
        if "world" not in self._names.columns:
            refuse_mixed_levels(self._table, self._level, self._rows, list(self._marks))
            refuse_world_titles(self._table, self._level, self._rows)

    def _leave_out_parts_of_totals(self, counts: list[Counts]) -> None:
        covered = covered_by_totals(self._table, self._marks, self._level.codes, counts)
        self._leave_out(covered, "that a total of their level includes")

    def _sums(self, values: Counts) -> Counts:
        return np.bincount(self._level.codes, values * self._rows, len(self._level.texts)).astype(float)

    def _from_counts(self) -> tuple[Counts, Counts]:
        table = self._table
        self._leave_out(self._level.each(lambda text: bool(text) and not is_set(text)), "without a level")
        worded = self._words_as_digits()
        counts = read_counts(table, self._count_roles, self._rows)
        fails = sum((counts[role] for role in counts if role.startswith("fails")), np.zeros(len(worded)))
        attempts = counts["attempts"] if "attempts" in counts else counts["wins"] + fails
        wins = counts["wins"] if "wins" in counts else attempts - fails
        self._leave_out(sum_of_numbered_levels(self._level, [attempts, wins]), "with a total of all levels")
        table.refuse(self._rows & ~self._level.each(bool), "the level is missing")
        self._name_levels()
        if "attempts" in counts and "attempts" not in self._names.columns:
            self._refuse_numbered_attempts(attempts, wins, worded)
        self._leave_out_parts_of_totals([attempts * self._rows, wins * self._rows])
        self._refuse_mixed_levels()
        if "attempts" in counts and "wins" in counts and fails.any():
            table.refuse(
                self._rows & (self._sums(wins + fails) > self._sums(attempts))[self._level.codes],
                "level {} has more wins and fails than attempts. Say which column not to read, as in "
                f"{advice(fails=None)} or {advice(attempts=None)}",
                self._level,
            )
        return self._sums(attempts), self._sums(wins)

    def _refuse_numbered_attempts(self, attempts: Counts, wins: Counts, worded: Rows) -> None:
        table = self._table
        players = [index for index in table.others if _PLAYER.search(table.headings[index])]
        if not players:
            table.refuse(
                worded & (attempts > 1),
                "one result stands for several attempts. If they all ended so, name their column as count; if only "
                f"the last did, as attempts. {HOW_TO_NAME_COLUMN.format('count')}",
            )
        if (wins <= 1).all():
            # A column that rises by one after each of a player's losses may be the number of the attempt.
            groups = group_numbers([self._level.codes, *map(table.codes, players)])[self._rows]
            order = np.argsort(groups, kind="stable")
            is_retry = (np.diff(groups[order]) == 0) & (wins[self._rows][order][:-1] == 0)
            if is_retry.any() and (np.diff(attempts[self._rows][order])[is_retry] == 1).all():
                raise ValueError(unclear_attempts(table.columns["attempts"].heading))

    def _words_as_digits(self) -> Rows:
        """Turns wins of True and False into 1 and 0, and gives the rows that had such a word."""
        column = self._table.columns.get("wins", Column("", [""], np.zeros(len(self._rows), int)))
        digits = {Outcome.WIN: "1", Outcome.LOSS: "0"}
        words = {
            text: digits[kind] for text in column.texts if text[:1].isalpha() and (kind := outcome_of(text)) in digits
        }
        if words:
            self._table.columns["wins"] = column._replace(texts=[words.get(text, text) for text in column.texts])
        return column.each(words.__contains__)

    def _from_log(self) -> tuple[Counts, Counts]:
        table, has_level = self._table, self._level.each(is_set)
        if not (self._rows & has_level).any():
            raise ValueError(
                f"no row has a level in {self._level.heading[:40]!r}. {HOW_TO_NAME_COLUMN.format('level')}"
            )
        log = Log(table, self._names, self._rows & has_level)
        self._leave_out(*log.other_rows(self._rows))
        self._leave_out(~has_level, "without a level")
        self._name_levels()
        times = np.ones(len(has_level))
        if "count" in table.columns:
            times = read_counts(table, ["count"], self._rows)["count"]
            self._leave_out_parts_of_totals([times])
        elif "count" not in self._names.columns:
            refuse_unknown_counts(table, self._level, self._rows)
        self._refuse_mixed_levels()
        return log.totals(self._level, times * self._rows)
