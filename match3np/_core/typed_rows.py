"""Rows of cells, as people type them or paste them from a spreadsheet."""

from collections.abc import Sequence

BLANK_CELL = "is blank; write . for nothing or # for a hole"


def rows_in_line(line: str) -> list[str]:
    """The rows that `/` parts. A row with a line to itself keeps its leading tabs, which may stand for cells."""
    return [row.strip() for row in line.split("/")] if "/" in line else [line]


def blank_among_tabs(rows: Sequence[str]) -> tuple[int, int] | None:
    """The first cell that is left blank in rows whose cells tabs part. Tabs that all of them start with are indent."""
    blanks = {
        index: [not field.strip() for field in row.rstrip().split("\t")]
        for index, row in enumerate(rows)
        if "\t" in row.strip()
    }
    indent = min((row.index(False) for row in blanks.values()), default=0)
    return next(((index, row.index(True, indent) - indent) for index, row in blanks.items() if any(row[indent:])), None)
