"""Reading the attempts and wins of real players, from CSV as people save it or from a DataFrame."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from match3np._core.files import read_text
from match3np._studies.player_data.counts import CountReader

MAX_FILE_BYTES = 500_000_000
MAX_TITLE_LINES = 50
SEPARATORS = ",;\t|"
HEADINGS = {
    "level": ("level", "levelname", "levelid", "levelnumber", "levelno", "lvl"),
    "attempts": ("attempts", "attempt", "tries", "plays", "games", "starts", "started"),
    "wins": ("wins", "win", "won", "successes", "success", "passes", "passed", "completions", "completes", "completed"),
}
_COUNT_WORDS = re.compile(r"^(?:(?:number|no|count|sum)?of|num|total|count|sum|n)|(?:count|total|sum)$")
_SUBTOTAL = re.compile(r"(?:grand |sub)?totals?:?", re.IGNORECASE)
_TOTAL = re.compile(f"{_SUBTOTAL.pattern}|sum:?", re.IGNORECASE)

Row = tuple[str, Sequence[str]]  # where it stands, and its cells


class Plays(NamedTuple):
    attempts: int
    wins: int


def read_plays(source: Any) -> dict[str, Plays]:
    """The totals of each level, under the name that the data gives it."""
    if isinstance(source, str | os.PathLike):
        return _totals(*_file_rows(os.fspath(source)), name=os.fspath(source))
    if not hasattr(source, "itertuples"):
        raise TypeError(f"plays must be the path of a CSV file or a DataFrame, not {type(source).__name__}")
    return _totals(*_frame_rows(source), name="the table of plays")


def _frame_rows(frame: Any) -> tuple[Row, Iterable[Row], str]:
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()  # as a groupby leaves the level
    cells = frame.astype(object).where(frame.notna(), "").itertuples(index=False)
    rows = ((f"row {number}", list(map(str, row))) for number, row in enumerate(cells))
    return ("its columns", list(map(str, frame.columns))), rows, ""


def _file_rows(path: str) -> tuple[Row, Iterable[Row], str]:
    """The header, the rows below it, and the separator: the first line that one of them splits into a header."""
    lines = io.StringIO(read_text(path, MAX_FILE_BYTES))
    best: tuple[int, Row] = (0, ("line 1", []))
    for number in range(1, MAX_TITLE_LINES + 2):
        line = lines.readline()
        for separator in SEPARATORS:
            header = next(_split([line[:100_000]], separator, number, path, strict=False), ("", []))
            found = len(set(map(_meaning, header[1])) & HEADINGS.keys())
            if found == len(HEADINGS):
                return header, _split(lines, separator, number + 1, path, strict=True), separator
            best = max(best, (found, header), key=lambda candidate: candidate[0])
    return best[1], [], ""


def _split(lines: Iterable[str], separator: str, first: int, path: str, *, strict: bool) -> Iterator[Row]:
    # Strictly, or one stray quote would swallow the rest of the file. Spaces after a closing quote are harmless.
    after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    tidy = (after_quote.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=strict)
    start = first
    try:
        for cells in reader:
            yield f"line {start}", cells
            start = first + reader.line_num
    except csv.Error as error:
        raise ValueError(f"{path}, line {start}: {error}; look for a stray quotation mark") from None


def _as_one_word(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _meaning(heading: str) -> str | None:
    if "%" in heading:  # "Win %" is a rate, however whole its numbers are
        return None
    word = _as_one_word(heading)
    counted = _COUNT_WORDS.sub("", word)
    spellings = {word, counted, counted.removeprefix("level")}
    return next((column for column, names in HEADINGS.items() if spellings & set(names)), None)


def _find_columns(header: Row, name: str) -> list[int]:
    place, headings = header
    columns = []
    for column in HEADINGS:
        found = [index for index, heading in enumerate(headings) if _meaning(heading) == column]
        found = [index for index in found if headings[index].strip().casefold() == column] or found
        if not found:
            seen = f" among {', '.join(repr(heading[:40]) for heading in headings[:12])}" if headings else ""
            raise ValueError(f"{name} has no column {column!r}{seen}. It needs a header with level, attempts and wins")
        if len(found) > 1:
            twins = " and ".join(repr(headings[index]) for index in found)
            raise ValueError(f"{name}, {place}: both {twins} could be the {column}. Rename or remove one")
        if _as_one_word(headings[found[0]]).removeprefix("level") == "attempt":
            raise ValueError(
                f"{name}, {place}: {headings[found[0]]!r} could count attempts, or number them. If it counts them, "
                "name it attempts. If each row is one attempt, add a column attempts that holds 1"
            )
        columns.append(found[0])
    return columns


def _totals(header: Row, rows: Iterable[Row], separator: str, *, name: str) -> dict[str, Plays]:
    columns, counts = _find_columns(header, name), CountReader(separator)
    totals: dict[str, Plays] = {}
    subtotals: dict[str, Plays] = {}  # they count only for a level that has no other rows
    for place, cells in rows:
        try:
            if _is_data(cells, header[1], columns):
                level, attempts, wins = (cells[column].strip() for column in columns)
                plays = _row_plays(level, counts.read("attempts", attempts, place), counts.read("wins", wins, place))
                sums = subtotals if any(_SUBTOTAL.fullmatch(cell.strip()) for cell in cells) else totals
                so_far = sums.get(level, Plays(0, 0))
                sums[level] = Plays(so_far.attempts + plays.attempts, so_far.wins + plays.wins)
        except ValueError as error:
            raise ValueError(f"{name}, {place}: {error}") from None
    if doubt := counts.doubt():
        raise ValueError(f"{name}, {doubt}")
    totals |= {level: plays for level, plays in subtotals.items() if level not in totals}
    if not any(plays.attempts for plays in totals.values()):
        raise ValueError(f"{name} has no attempts below its header")
    return {level: plays for level, plays in totals.items() if plays.attempts}


def _is_data(cells: Sequence[str], headings: Sequence[str], columns: list[int]) -> bool:
    """Whether the row holds plays, and is not blank, a note, a total or the header again."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled or _TOTAL.fullmatch(filled[0]) or (len(filled) == 1 and _is_note(filled[0])):
        return False
    if len(cells) <= max(columns) or any(map(str.strip, cells[len(headings) :])):
        raise ValueError(f"the row has {len(cells)} values, but the header has {len(headings)}")
    return any(cells[column].strip() != headings[column].strip() for column in columns[1:])


def _is_note(text: str) -> bool:
    """A lone cell tells of no plays, unless it is a whole row with another separator."""
    return text.startswith("#") or not re.search(rf"[{SEPARATORS}]\s*\d", text)


def _row_plays(level: str, attempts: int, wins: int) -> Plays:
    if not level:
        raise ValueError("the level is missing")
    if wins > attempts:
        raise ValueError(f"there are {wins:,} wins, but only {attempts:,} attempts")
    return Plays(attempts, wins)
