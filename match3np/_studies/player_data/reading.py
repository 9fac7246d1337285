"""The attempts and wins of real players on each level, from a table of counts or from a log."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from match3np._core.errors import warn
from match3np._core.files import AnyPath, natural_key, read_text
from match3np._results.wording import counted
from match3np._studies.player_data.counts import MAX_COUNT, Counts, level_name, read_counts
from match3np._studies.player_data.headings import HOW_TO_NAME, Named, checked_names
from match3np._studies.player_data.outcomes import Outcome, outcome_of
from match3np._studies.player_data.table import SEPARATORS, Column, Rows, Table, table_of_csv, table_of_frame
from match3np._studies.player_data.totals import covered_by_totals, marks_of_totals, totals_of_all_levels

if TYPE_CHECKING:
    import pandas as pd

MAX_FILE_BYTES = 500_000_000
_WHOLE_ROW = re.compile(rf"(?!#).*[{SEPARATORS}]\s*\d", re.DOTALL)
_PLAYER = re.compile("user|player|uid|device", re.IGNORECASE)


class Plays(NamedTuple):
    attempts: int
    wins: int


def read_plays(source: "AnyPath | pd.DataFrame", *, columns: Mapping[str, str | None] | None = None) -> "pd.DataFrame":
    """Read what real players did, and give a row for each level: level (as text), attempts and wins.

    Rows that are left out draw a warning, and the table's `attrs["left_out"]` has their number for each reason.

    Args:
        source: A CSV file or a DataFrame. It holds counts (two of attempts, wins and fails), a row for each attempt
            with its result, or a log of events that start and end attempts.
        columns: Your own headings for any of level, attempts, wins, fails, event and count (how many times a log's
            row happened), such as `{"wins": "Cleared"}`. None says that there is no such column.
    """
    import pandas as pd

    named = checked_names(columns)
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise TypeError(f"plays must be the path of a CSV file or a DataFrame, not {type(source).__name__}")
    is_frame = isinstance(source, pd.DataFrame)
    name, text = ("the table of plays", "") if is_frame else (os.fspath(source), read_text(source, MAX_FILE_BYTES))
    try:
        reader = _Reader(table_of_frame(source, named) if is_frame else table_of_csv(text, named), named)
        totals = reader.totals()
    except ValueError as error:
        raise ValueError(f"{name}{',' if re.match('(line|row) [0-9]', str(error)) else ':'} {error}") from None
    if reader.left_out:
        reasons = "; ".join(f"{n:,} {reason}" for reason, n in reader.left_out.items())
        warn(f"{name}: left out {counted(reader.left_out.total(), 'row')}: {reasons}")
    plays = pd.DataFrame(
        [(level, *totals[level]) for level in sorted(totals, key=natural_key)], columns=["level", *Plays._fields]
    )
    plays.attrs["left_out"] = dict(reader.left_out)
    return plays


class _Reader:
    """Narrows a table's rows down to those that count, and keeps the reasons."""

    def __init__(self, table: Table, named: Named) -> None:
        self._table, self._named, self._level = table, named, table.columns["level"]
        self._rows = np.ones(len(table.cells), bool)
        self._numbers: dict[str, int] = {}
        self._levels = self._level.each(lambda text: self._numbers.setdefault(level_name(text), len(self._numbers)))
        self.left_out: Counter[str] = Counter()

    def totals(self) -> dict[str, Plays]:
        table = self._table
        roles: list[str] = [role for role in ("attempts", "wins", "fails") if role in table.columns]
        is_log = len(roles) < 2
        marks = {} if is_log and "count" not in table.columns else marks_of_totals(table)
        self._leave_out(totals_of_all_levels(table, marks), "with a total of all levels")
        self._leave_out_all_but_data()
        attempts, wins = self._from_log(marks) if is_log else self._from_counts(roles, marks)
        totals = {}
        for level, n_attempts, n_wins in zip(self._numbers, attempts.tolist(), wins.tolist(), strict=True):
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
        self._leave_out((attempts == 0)[self._levels], "of levels without attempts")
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
        self._leave_out(is_lone, "with a note, or with no result")

    def _has_first_cell_only(self) -> Rows:
        table = self._table
        rows = ~np.logical_or.reduce([c.each(bool) for c in table.columns.values() if c.heading != table.headings[0]])
        rows[rows] = np.logical_and.reduce([table.is_empty(i, rows) for i in range(1, len(table.headings))])
        return rows

    def _sums(self, values: Counts) -> Counts:
        return np.bincount(self._levels, values * self._rows, len(self._numbers)).astype(float)

    def _from_counts(self, roles: list[str], marks: dict[int, Rows]) -> tuple[Counts, Counts]:
        table = self._table
        table.refuse(self._rows & ~self._level.each(bool), "the level is missing")
        worded = self._words_as_digits()
        counts = read_counts(table, roles, self._rows)
        attempts = counts["attempts"] if "attempts" in counts else counts["wins"] + counts["fails"]
        wins = counts["wins"] if "wins" in counts else attempts - counts["fails"]
        if "attempts" not in self._named and not any(_PLAYER.search(table.headings[index]) for index in table.others):
            table.refuse(
                worded & (attempts > 1),
                "one result stands for several attempts. If they all ended so, name their column as count; if only "
                f"the last did, as attempts. {HOW_TO_NAME.format('count')}",
            )
        covered = covered_by_totals(table, marks, self._levels, [attempts, wins])
        self._leave_out(covered, "that a total of their level includes")
        return self._sums(attempts), self._sums(wins)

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

    def _from_log(self, marks: dict[int, Rows]) -> tuple[Counts, Counts]:
        table, outcomes = self._table, self._outcomes()
        self._leave_out(~self._level.each(bool), "without a level")
        times = np.ones(len(outcomes))
        if "count" in table.columns:
            times = read_counts(table, ["count"], self._rows)["count"]
            covered = covered_by_totals(table, marks, self._levels, [times])
            self._leave_out(covered, "that a total of their level includes")
        by_kind = np.bincount(
            self._levels * len(Outcome) + outcomes, times * self._rows, len(self._numbers) * len(Outcome)
        )
        starts, losses, wins = (
            by_kind[kind :: len(Outcome)].astype(float) for kind in (Outcome.START, Outcome.LOSS, Outcome.WIN)
        )
        if wins.any() and not starts.any() and not losses.any():
            raise ValueError(f"every row is a win, so the attempts are not known. {HOW_TO_NAME.format('attempts')}")
        if starts.any() and not wins.any() and not losses.any():
            raise ValueError(f"attempts start, but no row tells how one ended. {HOW_TO_NAME.format('wins')}")
        return np.maximum(starts, wins + losses), wins  # an attempt that never ends is given up

    def _outcomes(self) -> np.ndarray:
        """Each row's Outcome, by its event and its result. The rows that have none are left out."""
        table = self._table
        result, event = table.columns.get("wins"), table.columns.get("event")
        telling = event if event and any(map(outcome_of, event.texts)) else result or event
        assert telling is not None, "a header has one of the two"
        outcomes = telling.each(outcome_of)
        for column in filter(None, (result, event)):
            is_number = column.each(lambda text: text.lstrip("-")[:1].isdigit() and not outcome_of(text))
            cause = f"there is no column 'attempts', but {{}} is no result of one. {HOW_TO_NAME.format('attempts')}"
            table.refuse(self._rows & is_number & ((outcomes > Outcome.START) | (column is telling)), cause, column)
        if result is not None and telling is event:
            results = result.each(outcome_of)
            outcomes = np.where((outcomes >= Outcome.END) & (results > Outcome.END), results, outcomes)
        if (is_other := self._rows & (outcomes == Outcome.OTHER)).any():
            names = ", ".join(repr(text[:30]) for text in telling.texts_in(is_other)[:5])
            self._leave_out(is_other, f"with other events or results, such as {names}")
        self._leave_out(outcomes == Outcome.END, "that end an attempt without a result")
        return outcomes
