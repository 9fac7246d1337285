"""The attempts and wins in a log, whose rows tell that an attempt started, or how it ended."""

import re
from collections import Counter
from collections.abc import Set

import numpy as np

from match3np._core.errors import first_names
from match3np._io.plays.headings import HOW_TO_NAME_COLUMN, Names, Outcome, advice, one_word, outcome_of
from match3np._io.plays.table import Column, Counts, Rows, Table, group_numbers, is_set, level_name

_MEANINGS = {"attempts": Outcome.START, "event": Outcome.END, "fails": Outcome.LOSS, "wins": Outcome.WIN}
# Events that neither start nor end an attempt.
_ASIDE = re.compile(
    r"purchase|boost|session|screen|view|engag|score|currency|spend|earn|unlock|tutorial|click|open|reward|shop|"
    r"share|login|item|power|hint|achiev|level.?up|(?<![a-z])(?:ads?|iap)(?![a-z])",
    re.IGNORECASE,
)
_LIKE_A_WIN = re.compile(r"(?:level|stage).*(?:complete|win|won|pass|clear|beat|success|victory)", re.IGNORECASE)
_LIKE_A_START = re.compile(r"retry|restart|replay", re.IGNORECASE)
_FEW_LOST_STARTS = 0.02  # an export's first minutes hold the ends of attempts that began before it
_OF_ONE_EVENT = re.compile(r"(?:id|^user|^player|timestamp|_time|_ts)$", re.IGNORECASE)
_NO_COUNT = re.compile(r"score|moves|stars|time|date|day|duration|^$|\.|attempt(?!s)", re.IGNORECASE)


class Log:
    """What each row says by its event, and by its result. Rows that could be read in two ways are refused."""

    def __init__(self, table: Table, names: Names, rows: Rows) -> None:
        self._table, self._is_explained = table, bool(names.values)
        self._event, self._result = table.columns.get("event"), table.columns.get("wins")
        listed = {table.headings[index]: values for index, values in names.values.items()}
        self._counts_starts = any("attempts" in values for values in listed.values())
        self._counts_ends = "attempts" in names.columns and not self._counts_starts
        nothing = np.zeros(len(rows), int)
        self._events = _outcomes(self._event, listed) if self._event else nothing
        self._results = _outcomes(self._result, listed) if self._result else nothing
        of_results = listed.get(self._result.heading, {}) if self._result else {}
        self._read_results(rows, of_results.keys())
        if "wins" in of_results and (rows & (self._events == Outcome.END)).any():
            self._events[self._events > Outcome.END] = Outcome.OTHER  # the user chose the results over these
        self._refuse_unknown_results(rows)
        self._refuse_unknown_events(rows)

    def other_rows(self, rows: Rows) -> tuple[Rows, str]:
        """The rows that tell nothing of an attempt, and what they are."""
        others = rows & (self._events == Outcome.OTHER)
        names = _some(self._event or self._result, others)
        return others, "with other events or results" + (f", such as {names}" if names else "")

    def totals(self, level: Column, times: Counts) -> tuple[Counts, Counts]:
        """The attempts and wins by the level's code. `times` is 0 for the rows that do not count."""

        def sums(rows: Rows) -> Counts:
            return np.bincount(level.codes, times * rows, len(level.texts)).astype(float)

        events, rows = self._events, times > 0
        is_end, is_lost = events == Outcome.END, self._results == Outcome.LOSS
        is_win = (events == Outcome.WIN) & ~is_lost
        is_loss = (events == Outcome.LOSS) | ((events == Outcome.WIN) & is_lost)
        starts, wins, losses = sums(events == Outcome.START), sums(is_win), sums(is_loss)
        won_ends, lost_ends = sums(is_end & (self._results == Outcome.WIN)), sums(is_end & is_lost)
        self._refuse_doubled_events(level, rows & (events == Outcome.START), "attempts")
        self._refuse_doubled_events(level, rows & is_win, "wins")
        self._refuse_doubled_events(level, rows & is_end, "event")
        # A game may send both level_end with a result, and level_complete or level_fail.
        disagree = (wins * won_ends > 0) & (wins != won_ends)
        disagree |= (losses * lost_ends > 0) & (losses != lost_ends) & (starts == 0)
        if disagree.any():
            self._table.refuse(
                rows & disagree[level.codes],
                f"the events of level {{}} show other outcomes than its results. To go by the events, say "
                f"{advice(wins=_listing(self._event, rows & is_win))}. To go by the results, say "
                f"{advice(wins=_listing(self._result, rows & is_end & (self._results == Outcome.WIN)))}",
                level,
            )
        wins = np.maximum(wins, won_ends)
        ends = np.maximum(wins + np.maximum(losses, lost_ends), sums(is_end))
        if wins.any() and not starts.any() and (wins == ends).all():
            raise ValueError(
                f"every row is a win, so the attempts are not known. {HOW_TO_NAME_COLUMN.format('attempts')}"
            )
        if starts.any() and not wins.any() and not (losses + lost_ends).any():
            raise ValueError(f"attempts start, but no row tells how one ended. {HOW_TO_NAME_COLUMN.format('wins')}")
        if self._counts_starts:
            return np.where(starts > 0, np.maximum(starts, wins), ends), wins
        surplus = np.maximum(ends - starts, 0) * (starts > 0)
        if not self._counts_ends and surplus.sum() > _FEW_LOST_STARTS * starts.sum():
            told_by = self._event if self._event and self._event.each(outcome_of).any() else self._result
            self._table.refuse(
                rows & (surplus > 0)[level.codes],
                "level {} has more ends than starts. If an attempt can end twice, as with bought moves, say "
                f"{advice(attempts=_listing(told_by, rows & (events == Outcome.START)))}. "
                f"If not every attempt has a start, say {advice(attempts=None)}",
                level,
            )
        return np.maximum(starts, ends), wins  # an attempt that never ends is given up

    def _read_results(self, rows: Rows, listed: Set[str]) -> None:
        """Where no event is known to end an attempt, the rows with a result do."""
        result, event = self._result, self._event
        if result is None:
            return
        starts = self._results == Outcome.START
        if not (rows & (self._events >= Outcome.END)).any():
            is_end = result.each(is_set) if event or starts.any() else np.ones(len(rows), bool)
            if event:
                is_end = np.isin(event.codes, event.codes[rows & is_end]) & (self._events == Outcome.OTHER)
                is_end &= ~event.each(lambda text: bool(_ASIDE.search(text)))
            self._events = np.where(is_end, Outcome.END, self._events)
        self._events = np.where(starts & (self._events == Outcome.END), Outcome.START, self._events)
        if listed >= {"wins", "fails"}:
            self._events[(self._events == Outcome.END) & (self._results < Outcome.LOSS)] = Outcome.OTHER
        elif "wins" in listed:
            is_told = (self._events == Outcome.END) | result.each(is_set)
            self._results[is_told & (self._results != Outcome.WIN)] = Outcome.LOSS

    def _refuse_unknown_results(self, rows: Rows) -> None:
        result, events = self._result, self._events
        if result is None:
            return
        # Beside level_complete, a level_end needs no result.
        is_needed = (events == Outcome.END) & ~(rows & (events == Outcome.WIN)).any()
        is_told = result.each(is_set) & np.isin(events, (Outcome.END, Outcome.WIN))
        unknown = rows & (is_needed | is_told) & (self._results < Outcome.LOSS)
        is_won = rows & (self._results == Outcome.WIN)
        is_number = unknown & result.each(lambda text: text.lstrip("-")[:1].isdigit())
        self._table.refuse(
            is_number,
            f"there is no column 'attempts', but {{}} is no result of one. {HOW_TO_NAME_COLUMN.format('attempts')}. "
            f"If it is a code, list those that are wins, as in {advice(wins=_listing(result, is_number | is_won))}",
            result,
        )
        wins, fails = _listing(result, is_won), _listing(result, rows & (self._results == Outcome.LOSS))
        self._table.refuse(
            unknown,
            f"it is not known whether an attempt with the result {_some(result, unknown) or 'left empty'} was won. "
            f"List the results that are wins, and all others are losses, as in {advice(wins=wins)}. "
            f"To leave the others out, list the losses too, as in {advice(wins=wins, fails=fails)}",
        )

    def _refuse_unknown_events(self, rows: Rows) -> None:
        """Another event changes nothing if each attempt has a start, and too few stay open for it to be their end."""
        event, events = self._event, self._events
        if event is None or self._is_explained:
            return
        is_win = rows & ((events == Outcome.WIN) | ((events == Outcome.END) & (self._results == Outcome.WIN)))
        n_starts, n_ends = (rows & (events == Outcome.START)).sum(), (rows & (events >= Outcome.END)).sum()
        sent = Counter(dict(zip(event.texts, np.bincount(event.codes[rows] % len(event.texts)), strict=False)))
        n_open = np.inf if "count" in self._table.columns or not (n_starts and is_win.any()) else n_starts - n_ends

        def may_count(text: str) -> bool:
            if _is_like_a_win(text) or (_LIKE_A_START.search(text) and n_starts < n_ends):
                return True
            return is_set(text) and not _ASIDE.search(text) and sent[text] <= n_open

        unknown = rows & (events == Outcome.OTHER) & event.each(may_count)
        by_event = rows & (events == Outcome.WIN)
        by_result = self._result and not by_event.any()
        uncounted = advice(wins=_listing(self._result, is_win) if by_result else _listing(event, by_event))
        is_start = event.each(lambda text: bool(_LIKE_A_START.search(text)))[unknown].all()
        role = "attempts" if is_start else "wins" if event.each(_is_like_a_win)[unknown].all() else "fails"
        if is_start and n_starts:
            uncounted = advice(attempts=_listing(event, rows & (events == Outcome.START)))
        counted = advice(**{role: _listing(event, unknown | (rows & (events == _MEANINGS[role])))})
        self._table.refuse(
            unknown,
            f"{_some(event, unknown)} could start or end an attempt. If not, say {uncounted}. "
            f"If so, list all events that are attempts, wins or fails, as in {counted}",
        )

    def _refuse_doubled_events(self, level: Column, rows: Rows, role: str) -> None:
        """Two events for one thing may both be sent each time, or each at other times."""
        if self._event is None or self._is_explained:
            return
        event = self._event.respelled(one_word)
        first = np.zeros(len(level.texts), int)
        first[level.codes[rows]] = event.codes[rows]
        if (namesakes := rows & (event.codes != first[level.codes])).any():
            one = _listing(self._event, rows & (event.codes == event.codes[namesakes.argmax()]))
            self._table.refuse(
                namesakes,
                f"the events {_some(self._event, rows)} could stand for the same attempts, or of different ones. "
                f"List those that count, as in {advice(**{role: one})}",
            )


def refuse_unknown_counts(table: Table, level: Column, rows: Rows) -> None:
    """A log in which no row repeats may be a summary, with its counts under a heading that is not known."""
    if any(_OF_ONE_EVENT.search(table.headings[index]) for index in table.others):
        return
    others = [table.column(index) for index in table.others if not _NO_COUNT.search(table.headings[index])]
    numbers = [column for column in others if all(level_name(text).isdigit() for text in column.texts_in(rows))]
    keys = [level, *table.columns.values(), *(c for c in others if not any(c is number for number in numbers))]
    if numbers and group_numbers([key.codes[rows] for key in keys]).max(initial=0) + 1 == rows.sum():
        heading = numbers[-1].heading[:40]
        raise ValueError(
            f"{heading!r} could tell how often each row happened. If it does, say {advice(count=heading)}. "
            f"If each row happened once, say {advice(count=None)}"
        )


def _outcomes(column: Column, listed: dict[str, dict[str, list[str]]]) -> np.ndarray:
    """By the values that the user lists. Known words keep their meaning, unless values are listed for it."""
    own = {_MEANINGS[role]: values for role, values in listed.get(column.heading, {}).items()}
    meanings = {level_name(value).casefold(): outcome for outcome, values in own.items() for value in values}
    present = {level_name(text).casefold() for text in column.texts}
    if missing := [value for value in meanings if value not in present]:
        raise ValueError(f"no row has {missing[0][:40]!r} in {column.heading[:40]!r}")

    def read(text: str) -> Outcome:
        known = outcome_of(text)
        return meanings.get(level_name(text).casefold(), Outcome.OTHER if known in own else known)

    return column.each(read)


def _is_like_a_win(event: str) -> bool:
    return bool(_LIKE_A_WIN.match(event))


def _some(column: Column | None, rows: Rows) -> str:
    assert column is not None
    return first_names(sorted(text[:30] for text in column.texts_in(rows) if text), 8)


def _listing(column: Column | None, rows: Rows) -> str:
    """As `columns` lists values."""
    assert column is not None
    values = [text[:40] for text in column.texts_in(rows)]
    return f"{column.heading[:40]}={','.join(values if 0 < len(values) <= 8 else [*values[:8], '...'])}"
