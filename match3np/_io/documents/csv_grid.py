"""A grid from a spreadsheet or a text editor, with lines such as `moves,25` above or below it."""

import re
from collections.abc import Callable, Container
from typing import Any

from match3np._io.csv_header import SEPARATORS
from match3np._level.diagnostics import Refusal
from match3np._level.syntax import Span, line_at

GRID = "grid"
_NAME = re.compile(r'[ "]*+([^\W\d][\w.-]*+(?: [^\W\d]\w*+)*+)"?(?:[ \t]*+[:=,;|][ \t]*+|[ \t]++|$)')
_CELL = r'[ ]*+("(?:[^"]|"")*+"|[^{0}]*?)[ ]*+(?:{0}|$)'

_Row = list[tuple[str, Span]]


def read_csv(text: str, is_setting: Callable[[list[str]], bool], codes: Container[str]) -> tuple[dict[str, Any], Span]:
    """The grid's rows under GRID, and each setting's values under its name. Blank cells are margin, if no code is."""
    found: dict[str, tuple[Any, Span]] = {}
    others = []
    for line in re.finditer(r"[^\r\n\ufeff]++", text):
        named = _NAME.match(line[0])
        start, end = line.start() + (named.end() if named else 0), line.start() + len(line[0].rstrip())
        given = [cell for cell in _cells(text, start, end, _separator(text[start:end]) or " ") if cell[0]]
        if not (named and is_setting([named[1], *(cell for cell, _ in given)])):
            others.append(line)
        elif named[1] in found:
            raise Refusal(f"the key {named[1][:60]} is given twice", line=line_at(text, start))
        else:
            found[named[1]] = _listed(given) if given[1:] else given[0] if given else ("", Span(end, end, end, {}))
    if rows := _grid_rows(text, others, codes):
        found[GRID] = _listed(list(map(_listed, rows)))
    inside = dict[Any, Span](
        sorted(((name, span) for name, (_, span) in found.items()), key=lambda pair: pair[1].start)
    )
    return {name: value for name, (value, _) in found.items()}, Span(0, 0, len(text), inside)


def _grid_rows(text: str, lines: list[re.Match[str]], codes: Container[str]) -> list[_Row]:
    middle = lines[len(lines) // 2][0] if lines else ""
    separator = _separator(middle) or " " * (len(middle.split()) > 1 and " " not in codes)
    rows = [_cells(text, *line.span(), separator) for line in lines]
    rows = [row for row in rows if _filled(row) or (row[1:] and "" in codes)]
    width = len(_filled(rows[len(rows) // 2])) if rows else 0
    for end in (0, -1):
        while rows[1:] and _is_aside(_filled(rows[end]), width, codes):
            del rows[end]
    used = [col for row in rows for col, (cell, _) in enumerate(row) if cell]
    return rows if "" in codes else [row[min(used) : max(used) + 1] for row in rows]


def _separator(text: str) -> str:
    return max(SEPARATORS, key=text.count) if any(sign in text for sign in SEPARATORS) else ""


def _cells(text: str, start: int, end: int, separator: str) -> _Row:
    """Without a separator, each letter is one."""
    pattern = _CELL.format(re.escape(separator)) if separator.strip() else r"(\S+)" if separator else r"(.)"
    found = list(re.compile(pattern).finditer(text, start, end))
    if separator.strip() and not text.endswith(separator, start, end) and found[1:]:
        del found[-1]  # the nothing at the line's end
    return [(_unquoted(cell[1]), Span(cell.start(1), *cell.span(1), {})) for cell in found]


def _filled(row: _Row) -> list[str]:
    return [cell for cell, _ in row if cell.strip()]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _is_aside(cells: list[str], width: int, codes: Container[str]) -> bool:
    """A title, or a setting that nobody asks for: its first word is no code, and it is not as long as a row."""
    return bool(cells) and len(cells) != width and cells[0] not in codes and not cells[0].lstrip("-").isdigit()


def _listed(entries: list[Any]) -> tuple[list[Any], Span]:
    values, spans = zip(*entries, strict=True)
    return list(values), Span(spans[0].start, spans[0].start, spans[-1].end, dict(enumerate(spans)))
