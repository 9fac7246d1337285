"""Text for and from people: users' own made safe to show, lines that fit, counts, rates, and typed rows of cells."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache


def printable(text: str) -> str:
    """Users' text with control characters replaced, so that it can neither steer a terminal nor break XML."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd" if unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" else letter
        for letter in text.replace("\t", " ").replace("\n", " ")
    )


def text_width(text: str) -> float:
    """A generous guess, in font sizes: the font is the reader's, so it cannot be measured."""
    return sum(map(_sign_width, text))


@cache
def _sign_width(sign: str) -> float:
    if sign in "mwMW" or unicodedata.east_asian_width(sign) in "WF":
        return 1.0
    return 0.38 if sign in "fijlrt ,.:" else 0.75 if sign.isupper() else 0.63


def wrapped(text: str, width: float, max_lines: int) -> list[str]:
    """Lines that fit a width in font sizes."""
    letters = max(8, int(width * len(text) / (text_width(text) or 1)))
    return textwrap.wrap(printable(text), letters, max_lines=max_lines, placeholder="…")


def counted(n: int, noun: str) -> str:
    """Such as "1 game" or "10,000 games"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def first_few(names: Sequence[object], most: int, show: Callable[[object], str] = str) -> str:
    """Such as "a, b and 7 more"."""
    return ", ".join(map(show, names[:most])) + (f" and {len(names) - most:,} more" if names[most:] else "")


_RATE = re.compile(r"(-?\d{0,3}[.,]?\d{1,20}(?:e-?\d{1,2})?)\s*(%?)", re.IGNORECASE)


def read_rate(text: str, *, in_percent: bool = False) -> float:
    """0.4 from "0.4", "0,4" or "40%". NaN for any other text."""
    if not (found := _RATE.fullmatch(text.strip())):
        return math.nan
    return float(Decimal(found[1].replace(",", ".")) / (100 if found[2] or in_percent else 1))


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
