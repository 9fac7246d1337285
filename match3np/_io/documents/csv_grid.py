"""A grid from a spreadsheet or a text editor, with lines such as `moves,25` above or below it."""

import re
from collections.abc import Callable, Container
from typing import Any

from match3np._io.csv_header import SEPARATORS
from match3np._level.diagnostics import Refusal
from match3np._level.syntax import Span, line_at

GRID = "grid"
_CELL = r'[ ]*+("(?:[^"]|"")*+"|[^{0}]*?)[ ]*+(?:{0}|$)'

_Row = list[tuple[str, Span]]


def read_csv(text: str, is_setting: Callable[[list[str]], bool], codes: Container[str]) -> tuple[dict[str, Any], Span]:
    """The grid's rows under GRID, and each setting's values under its name. Blank cells are margin, if no code is."""
    separator = max(SEPARATORS, key=text.count) if any(sign in text for sign in SEPARATORS) else ""
    values: dict[str, Any] = {}
    inside: dict[str | int, Span] = {}
    rows: list[_Row] = []
    for line in re.finditer(r"[^\r\n]++", text):
        row = _cells(line, separator)
        filled = [cell for cell in row if cell[0]]
        if filled[1:] and is_setting([cell for cell, _ in filled]):
            name, *given = filled
            if (key := name[0].rstrip(":= ")) in values:
                raise Refusal(f"the key {key[:60]} is given twice", line=line_at(text, line.start()))
            values[key], inside[key] = _listed(given) if given[1:] else given[0]
        elif filled or (separator in line[0] and separator and "" in codes):
            rows.append(row)
    if rows[1:] and _is_title(rows[0], rows[1], codes):
        del rows[0]
    if "" not in codes:
        used = [col for row in rows for col, (cell, _) in enumerate(row) if cell]
        rows = [row[min(used) : max(used) + 1] for row in rows]
    if rows:
        values[GRID], inside[GRID] = _listed([_listed(row) for row in rows if row])
    return values, Span(0, 0, len(text), dict(sorted(inside.items(), key=lambda entry: entry[1].start)))


def _cells(line: re.Match[str], separator: str) -> _Row:
    """Without a separator, spaces part the cells; without those, each letter is one."""
    pattern = _CELL.format(re.escape(separator)) if separator else r"(\S+)" if line[0].split()[1:] else r"(\S)"
    found = list(re.finditer(pattern, line[0]))
    if separator and not line[0].endswith(separator):
        del found[-1]  # the nothing at the line's end
    return [
        (_unquoted(cell[1]), Span(start := line.start() + cell.start(1), start, line.start() + cell.end(1), {}))
        for cell in found
    ]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _is_title(row: _Row, next_row: _Row, codes: Container[str]) -> bool:
    """It starts with a word that is no code, and has fewer cells than a row."""
    filled = [cell for cell, _ in row if cell]
    return 0 < len(filled) < len(next_row) and filled[0] not in codes and not filled[0].lstrip("-").isdigit()


def _listed(entries: list[Any]) -> tuple[list[Any], Span]:
    values, spans = zip(*entries, strict=True)
    return list(values), Span(spans[0].start, spans[0].start, spans[-1].end, dict(enumerate(spans)))
