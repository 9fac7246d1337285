"""Boards to text and back."""

import re

import numpy as np
from numpy.typing import ArrayLike

from match3np._arrays.boards import MAX_ARRAY_COLORS, Boards, as_stack
from match3np._core.cells import EMPTY, HOLE
from match3np._core.text import BLANK_CELL, blank_among_tabs, rows_in_line, spreadsheet_rows

_SIGNS = {EMPTY: ".", HOLE: "#"}
_VALUES = {str(value): value for value in range(HOLE, MAX_ARRAY_COLORS + 1)} | {s: v for v, s in _SIGNS.items()}
_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
_HEADING = re.compile(r"^[ \t]*board \[(\d{1,9}(?:, \d{1,9})*)\][ \t\r]*$", re.MULTILINE | re.ASCII)


def format_board(boards: ArrayLike) -> str:
    """A board as aligned lines of text: `.` is an empty cell, `#` a hole, and a number a color.

    Each board of a stack stands under a heading such as `board [0]`. `parse_board` reads the text back.
    """
    stack, leading = as_stack(boards)
    if not leading:
        return _format_one(stack[0])
    numbered = zip(np.ndindex(leading), stack, strict=True)
    return "\n\n".join(f"board {list(index)}\n{_format_one(board)}" for index, board in numbered)


def _format_one(board: Boards) -> str:
    width = len(str(max(board.max(), 1)))
    # Without a separator, a lone 12 would read back as a 1 and a 2.
    end = "," if width > 1 and board.shape[1] == 1 else ""
    return "\n".join(" ".join(f"{_SIGNS.get(cell, cell):>{width}}" for cell in row) + end for row in board.tolist())


def parse_board(text: str) -> Boards:
    """The int8 board that a text shows, or the stack that `format_board` wrote.

    A newline or `/` ends a row. Cells are `.` or 0 for empty, `#` or -1 for a hole, and numbers for colors. Spaces,
    tabs, commas or semicolons part the cells; a text without any has a character for each cell, as in `"112/3.#"`.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    before, *headed = _HEADING.split(text.removeprefix("\ufeff"))
    if not headed:
        return _parse_one(before)
    if before.strip():
        raise ValueError(f"the text has rows above its first heading, board [{headed[0]}]")
    return _parse_stack(headed[::2], headed[1::2])


def _parse_stack(headings: list[str], texts: list[str]) -> Boards:
    indices = [tuple(map(int, heading.split(","))) for heading in headings]
    leading = tuple(last + 1 for last in indices[-1])
    if np.prod(leading, dtype=object) != len(indices) or indices != list(np.ndindex(leading)):
        raise ValueError(f"the headings must count every board in order, up to board [{headings[-1]}]")
    boards = []
    for heading, text in zip(headings, texts, strict=True):
        try:
            boards.append(_parse_one(text))
        except ValueError as error:
            raise ValueError(f"board [{heading}]: {error}") from None
        if boards[-1].shape != boards[0].shape:
            raise ValueError(f"board [{heading}] has shape {boards[-1].shape}, but the first has {boards[0].shape}")
    return np.stack(boards).reshape(leading + boards[0].shape)


def _parse_one(text: str) -> Boards:
    typed = [row for line in text.splitlines() for row in rows_in_line(line) if row.strip()]
    if not typed:
        raise ValueError("the text shows no board: it has no cells")
    blank_rows = [row for row, cells in enumerate(spreadsheet_rows(text.split("\n")).values()) if not any(cells)]
    if blank := (blank_rows[0], 0) if blank_rows else blank_among_tabs(typed):
        raise ValueError(f"cell {blank} {BLANK_CELL}")
    lines = [row.strip() for row in typed]
    parted = any(_SEPARATOR.search(line) for line in lines)
    rows = [_SEPARATOR.split(re.sub(r"\s*[,;]$", "", line)) if parted else list(line) for line in lines]
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(f"rows differ in length: row 0 has {len(rows[0])} cells, and row {number} has {len(row)}")
    return np.array([[_value(token, r, c) for c, token in enumerate(row)] for r, row in enumerate(rows)], np.int8)


def _value(token: str, row: int, col: int) -> int:
    if token not in _VALUES:
        raise ValueError(
            f"cell ({row}, {col}) is {token[:20]!r}, but a cell is '.', '#' or a color from 1 to {MAX_ARRAY_COLORS}"
        )
    return _VALUES[token]
