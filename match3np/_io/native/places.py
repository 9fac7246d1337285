"""The line of a file that a diagnostic is about."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import AoT, InlineTable, String, Table

from match3np._level.diagnostics import Diagnostic, Key
from match3np._level.grids import numbered_rows
from match3np._level.keys import GRID_KEYS
from match3np._level.syntax import is_json, json_spans, line_at
from match3np._level.values import OTHER_SPELLINGS, plain_name

_MAX_SEARCHED_LETTERS = 300_000
_MARK = "\U0010fffd"  # a private letter, which no file has


class _Place(NamedTuple):
    """As much of a key as the text has."""

    depth: int
    line: int
    typed: str  # the value, if it is text


def comparable(name: str | int) -> str | int:
    """A part of a key in its one spelling."""
    return OTHER_SPELLINGS.get(name, plain_name(name)) if isinstance(name, str) else name


def typed_name(names: Iterable[Any], name: str | int) -> Any:
    """How a file spells the name, or None if it lacks it. Of two spellings, the later."""
    return {comparable(typed): typed for typed in names}.get(comparable(name))


def all_located(diagnostics: list[Diagnostic], text: str) -> list[Diagnostic]:
    """Finding a line takes a pass over the text, so in a huge file only the first diagnostics get theirs."""
    count = 1 + _MAX_SEARCHED_LETTERS // (1 + len(text))
    return [located(diagnostic, text) for diagnostic in diagnostics[:count]] + diagnostics[count:]


def located(diagnostic: Diagnostic, text: str) -> Diagnostic:
    """The diagnostic with its line: that of its row in a grid, else of its key, else of the nearest key above that."""
    if diagnostic.line or not diagnostic.key or not text.strip():
        return diagnostic
    row = diagnostic.cell[0] if diagnostic.cell else diagnostic.row
    grid_row = row if len(diagnostic.key) == 1 and comparable(diagnostic.key[0]) in GRID_KEYS else None
    key = diagnostic.key if grid_row is None else (*diagnostic.key, grid_row)
    try:
        place = (_in_json if is_json(text) else _in_toml)(text, key)
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError):  # the text is in another format
        return diagnostic
    if not place.depth:
        return diagnostic
    rows = numbered_rows(place.typed.strip("\"'")) if place.depth == 1 else []
    return replace(diagnostic, line=place.line + (rows[grid_row][0] if grid_row is not None and rows[grid_row:] else 0))


def _in_json(text: str, key: Key) -> _Place:
    span, depth = json_spans(text), 0
    for name in key:
        if (typed := typed_name(span.inside, name)) is None:
            break
        span, depth = span.inside[typed], depth + 1
    return _Place(depth, line_at(text, span.start), "")


def _in_toml(text: str, key: Key) -> _Place:
    """tomlkit keeps no lines, but it writes a text as it was read. So the value is marked, and the mark is found."""
    document = tomlkit.parse(text)
    steps: list[tuple[Any, Any]] = []
    value: Any = document
    for name in key:
        if (typed := typed_name(_names_in(value), name)) is None:
            break
        steps.append((value, typed))
        value = value[typed]
    if not steps:
        return _Place(0, 0, "")
    as_read = document.as_string().split("\n")
    _mark(*steps[-1])
    marked = document.as_string()
    line = line_at(marked, marked.index(_MARK))
    # Only the entries of a [[list]] that other sections part are written in another order.
    namesakes = [number for number, typed in enumerate(text.split("\n"), 1) if typed == as_read[line - 1]]
    rank = as_read[: line - 1].count(as_read[line - 1])
    return _Place(
        len(steps), next(iter(namesakes[rank:]), line), value.as_string() if isinstance(value, String) else ""
    )


def _names_in(value: Any) -> Iterable[Any]:
    return value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()


def _mark(parent: Any, name: Any) -> None:
    value = parent[name]
    if isinstance(value, Table) and not value.is_super_table():
        value.comment(_MARK)
    elif isinstance(value, AoT | dict) and value and not isinstance(value, InlineTable):
        _mark(value, next(iter(_names_in(value))))
    else:
        parent[name] = _MARK
