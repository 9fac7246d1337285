"""The header of a CSV file, which may stand below titles."""

import csv
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

SEPARATORS = "\t;|,"  # the last is the likeliest to stand within a cell
MAX_TITLE_LINES = 50

_LONGEST_HEADER = 20_000


class Header(NamedTuple):
    line: int  # from 1
    separator: str
    headings: list[str]


def find_header(lines: Iterable[str], rank: Callable[[list[str]], Any]) -> Header:
    """The line and the separator whose headings rank highest. Of equals, the first."""
    readings = []
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES + 1), 1):
        for separator in [sign for sign in SEPARATORS if sign in line] or SEPARATORS[0]:
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), [])
            readings.append(Header(number, separator, [cell.strip() for cell in cells]))
    return max(readings, key=lambda header: rank(header.headings), default=Header(1, SEPARATORS[0], []))
