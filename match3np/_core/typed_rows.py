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


def spreadsheet_rows(lines: Sequence[str]) -> dict[int, list[str]]:
    """The fields of each line by its index, if the lines are a rectangle from a spreadsheet with blank cells in it."""
    text = "".join(lines)
    for separator in (separator for separator in "\t,;" if separator in text):
        # An indented closing quote shows how many tabs of each line are indent.
        is_indented = (
            separator == "\t" and not lines[-1].strip("\t") and any(line.count("\t") > len(lines[-1]) for line in lines)
        )
        indent = lines[-1] if is_indented else ""
        rows = [[field.strip() for field in line.removeprefix(indent).split(separator)] for line in lines]
        filled = [row for row in rows if any(row)]
        is_rectangle = len(set(map(len, filled))) == 1 and any(any(row[:-1]) for row in filled)
        if is_rectangle and not any(" " in field or "/" in field for row in filled for field in row):
            whole = {index: row for index, row in enumerate(rows) if len(row) == len(filled[0])}
            return {} if all(map(all, whole.values())) else whole
    return {}
