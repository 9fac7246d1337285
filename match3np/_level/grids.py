"""Cutting a typed grid into cells, and lining cells up again."""

import re
import unicodedata
from collections.abc import Callable, Container, Sequence
from itertools import chain, repeat
from typing import Any

from match3np._core.cells import MAX_SIDE
from match3np._core.text import BLANK_CELL, blank_among_tabs, rows_in_line, spreadsheet_rows
from match3np._level.diagnostics import Errors, Key, Refusal, error_at_each, shown
from match3np._level.values import is_list, whole

Grid = list[list[str]]

MAX_GRID_LETTERS = 200_000
_LINE_END = re.compile(r"\r\n|\r|\n")
_SEPARATORS = ",;|"
_FILLED = re.compile(rf"[^\s{_SEPARATORS}]")
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_SPACED_ROW = re.compile(r"[\w?#.*@+:<>^]++(?: ++[\w?#.*@+:<>^]++)++", re.ASCII)
_UNSPACED_CELL = re.compile(r"-1|x\d|[1-8?][hvwf]?l?|[hvwf*@i]l?|.", re.IGNORECASE)
_WORDY_CELL = re.compile(r".*[+:]|[^\W\d]\w*[^\W\dhvwflxsci]|[^\W\dhvwflxsci]\w", re.IGNORECASE)
_WIDEST_TOKEN = 3


def numbered_rows(text: str) -> list[tuple[int, str]]:
    """The rows, each with the index of its line in the text. Blank lines are none, unless a spreadsheet gave them."""
    lines = _LINE_END.split(text)
    if pasted := spreadsheet_rows(lines):
        return [(index, lines[index]) for index in pasted]
    return [(index, row) for index, line in enumerate(lines) for row in rows_in_line(line) if not _is_blank(row)]


def _is_blank(row: str) -> bool:
    return not _FILLED.search(row)


def read_grid(
    value: Any, key: Key, names: Container[str] = (), *, blank: str = "", shape: tuple[int, int] | None = None
) -> Grid:
    """The cells of a grid that is given as text, as a list of rows, or as an array.

    Each of `names` is one cell. A spreadsheet's blank cell is refused, unless `blank` says what it stands for. Where
    the `shape` is known, it tells whether blanks at the edges are cells.
    """
    lines = _lines(value, key)
    if all(isinstance(line, str) for line in lines) and (grid := _tidy_grid(lines)):
        return grid
    rows: list[Any] = _pasted(lines, key, blank, shape)
    if not rows:
        rows = [row for line in lines for row in rows_in_line(line)] if isinstance(value, str) else lines
        rows = [row for row in rows if not (isinstance(row, str) and _is_blank(row))]
    if not 1 <= len(rows) <= MAX_SIDE:
        raise Refusal(f"has {len(rows)} rows, and must have 1 to {MAX_SIDE}", key)
    if cell := blank_among_tabs([row if isinstance(row, str) else "" for row in rows]):
        raise Refusal(BLANK_CELL, key, cell=cell)
    grid = [_cells(row, key, index, names) for index, row in enumerate(rows)]
    _require_rectangle(grid, key)
    _require_one_reading(rows, grid, key)
    return [[cell or blank for cell in row] for row in grid] if blank else grid


def _tidy_grid(lines: list[str]) -> Grid | None:
    """The cells of a rectangle that only spaces part, as a level writes its own. That leaves nothing to weigh."""
    rows = [line for line in map(str.strip, lines, repeat(" ")) if line]
    if not 1 <= len(rows) <= MAX_SIDE or not all(map(_SPACED_ROW.fullmatch, rows)):
        return None
    grid = list(map(str.split, rows))
    return grid if len(set(map(len, grid))) == 1 and len(grid[0]) <= MAX_SIDE else None


def _lines(value: Any, key: Key) -> list[Any]:
    if isinstance(value, str):
        return _LINE_END.split(_limited(value, key))
    if getattr(value, "ndim", 0) > 2:
        raise Refusal(f"must be one board, but is a stack of shape {value.shape}", key)
    if not is_list(value):
        raise Refusal(f"must be text or a list of rows, not {shown(value)}", key)
    return [_limited(row, key) if isinstance(row, str) else row for row in value]


def _pasted(lines: list[Any], key: Key, blank: str, shape: tuple[int, int] | None) -> Grid:
    """The cells of a grid from a spreadsheet, if some are blank."""
    if not lines or not all(isinstance(line, str) for line in lines) or not (pasted := spreadsheet_rows(lines)):
        return []
    grid = [[cell.strip("\"'") for cell in row] for row in pasted.values()]
    blanks = [(row, col) for row, cells in enumerate(grid) for col, cell in enumerate(cells) if not cell]
    ends_rows = blanks == [(row, len(grid[0]) - 1) for row in range(len(grid))] and "\t" not in lines[min(pasted)]
    is_margin = shape == (sum(map(any, grid)), sum(map(any, zip(*grid, strict=True))))
    if shape != (len(grid), len(grid[0])) and (ends_rows or is_margin):
        return []
    if not blank:
        raise Refusal(
            BLANK_CELL + ("" if any(row[0] for row in grid) else ", and indent with spaces"), key, cell=blanks[0]
        )
    return grid


def _limited(text: str, key: Key) -> str:
    if len(text) > MAX_GRID_LETTERS:
        raise Refusal(f"has {len(text):,} characters, far too many for {MAX_SIDE}x{MAX_SIDE} cells", key)
    return text


def _cells(row: Any, key: Key, index: int, names: Container[str]) -> list[str]:
    if isinstance(row, str):
        cells = _split(row, key, index, names)
    elif is_list(row):
        cells = row
    else:
        raise Refusal(f"a row must be text or a list of cells, not {shown(row)}", key, row=index)
    if not 1 <= len(cells) <= MAX_SIDE:
        raise Refusal(f"has {len(cells)} cells, and must have 1 to {MAX_SIDE}", key, row=index)
    return [cell.strip() if isinstance(cell, str) else _code(cell, key, (index, col)) for col, cell in enumerate(cells)]


def _split(row: str, key: Key, index: int, names: Container[str]) -> list[str]:
    fields = _SEPARATOR.split(unicodedata.normalize("NFKC", row).strip().removeprefix("|"))
    while len(fields) > 1 and not fields[-1].strip():
        fields.pop()
    for col, field in enumerate(fields):
        if not field.strip():
            raise Refusal(BLANK_CELL, key, cell=(index, col))
    words = [word.strip("\"'") for field in fields for word in field.split()]
    if len(words) != 1 or words[0].lower() in names or _WORDY_CELL.match(words[0]):
        return words
    return _UNSPACED_CELL.findall(words[0])


def _code(cell: object, key: Key, place: tuple[int, int]) -> str:
    try:
        return str(whole(cell, key, -1, 8))
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.message, key, cell=place) from None


def _require_rectangle(grid: Grid, key: Key) -> None:
    widths = [len(row) for row in grid]
    usual = max(widths, key=widths.count)
    for index, row in enumerate(grid):
        if len(row) != usual:
            message = f"{shown(' '.join(row))} has {len(row)} cells, but row {widths.index(usual)} has {usual}"
            raise Refusal(message, key, row=index)


def _require_one_reading(rows: list[Any], grid: Grid, key: Key) -> None:
    """Without spaces, `12h3` could be three cells or four, unless the other rows settle it."""
    joined = [
        [cell for cell in cells if len(cell) > 1 and cell[1] in "hvwfHVWF"]
        if isinstance(row, str) and "".join(cells) == row.strip()
        else []
        for row, cells in zip(rows, grid, strict=True)
    ]
    if len(grid[0]) > 1 and joined[0] and len(set(map(len, joined))) == 1:
        raise Refusal(f"{joined[0][0]!r} could be one cell or two; put spaces between the cells", key, row=0)


def read_cells(grid: Grid, read: Callable[[str], Any], key: Key, errors: Errors, stand_in: str) -> list[list[Any]]:
    """Apply `read` to each cell. A text for which it raises ValueError is one error, and is read as `stand_in`."""
    meanings = {}
    for typed in dict.fromkeys(chain.from_iterable(grid)):
        try:
            meanings[typed] = read(typed)
        except ValueError as error:
            cells = [(row, col) for row, texts in enumerate(grid) for col, text in enumerate(texts) if text == typed]
            errors.diagnostics += error_at_each(str(error), key, cells)
            meanings[typed] = read(stand_in)
    return [[meanings[typed] for typed in cells] for cells in grid]


def grid_text(grid: Sequence[Sequence[str]]) -> str:
    """One line for each row, with the columns lined up. Without names in them, all are equally wide."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    if max(widths) <= _WIDEST_TOKEN:
        widths = [max(widths)] * len(widths)
    return "\n".join(" ".join(map(str.ljust, row, widths)).rstrip() for row in grid)


def in_rows(cells: list[Any], n_cols: int) -> list[list[Any]]:
    return [cells[start : start + n_cols] for start in range(0, len(cells), n_cols)]
