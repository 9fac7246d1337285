"""What must change in a file's typed values, for it to hold another level."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from match3np._io.native.places import typed_name
from match3np._level.diagnostics import Key, Refusal
from match3np._level.grids import grid_text, read_grid
from match3np._level.keys import DECLARING_KEYS, GRID_KEYS

_CELL_AND_GAP = re.compile(r"""([^\s,;|/"']+)( *)""")


class Change(NamedTuple):
    """A key as the file spells it, and its new value. None takes it out."""

    key: Key
    value: Any
    is_retyped_grid: bool = False  # the value is text to stand between the same quotes


def changes(typed: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    """The smallest changes. `old` and `new` are two levels' keys, and `typed` is the file that gave the old one."""
    return _table_changes(typed, _with_typed_size(typed, old), _with_typed_size(typed, new), ())


def _with_typed_size(typed: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    """A level's keys have either a board or a size. A file keeps whichever it has, and may have both."""
    board = keys.get("board") or grid_text([["?"] * keys["cols"]] * keys["rows"])
    rows = board.split("\n")
    size = {"rows": len(rows), "cols": len(rows[0].split())}
    if typed_name(typed, "board"):
        keys = keys | {"board": board} | dict.fromkeys(size)
    return keys | {side: length for side, length in size.items() if typed_name(typed, side)}


def _table_changes(typed: dict[str, Any], old: dict[str, Any], new: dict[str, Any], key: Key) -> Iterator[Change]:
    for name in {**old, **new}:
        if old.get(name) == new.get(name):
            continue
        spelled = typed_name(typed, name)
        if spelled is not None:
            yield from _changes_of(typed[spelled], old.get(name), new.get(name), (*key, spelled))
        elif name in new:  # what is not typed has a default, or comes from the studio's file entry by entry
            is_merged = not key and name in (*DECLARING_KEYS, "scoring") and name in old
            own = (
                {entry: value for entry, value in new[name].items() if value != old[name].get(entry)}
                if is_merged
                else None
            )
            yield Change((*key, name), own or new[name])


def whole_keys(typed: dict[str, Any], new: dict[str, Any], names: Iterable[str]) -> Iterator[Change]:
    """These keys written anew, or taken out. The size goes with them, as it must agree with the board."""
    new = _with_typed_size(typed, new)
    for name in dict.fromkeys([*names, "rows", "cols"]):
        if (spelled := typed_name(typed, name)) is not None or new.get(name) is not None:
            yield Change((spelled or name,), new.get(name))


def _changes_of(typed: Any, old: Any, new: Any, key: Key) -> Iterator[Change]:
    if isinstance(typed, dict) and isinstance(new, dict) and not isinstance(old, dict) and len(typed) == len(new):
        old = {name: typed.get(typed_name(typed, name)) for name in new}  # it has a short form, as equal weights do
    if all(isinstance(value, dict) for value in (typed, old, new)):
        yield from _table_changes(typed, old, new, key)
    elif all(isinstance(value, list) for value in (typed, old, new)) and len(typed) == len(old) == len(new):
        for index, values in enumerate(zip(typed, old, new, strict=True)):
            yield from _changes_of(*values, (*key, index)) if values[1] != values[2] else ()
    elif len(key) == 1 and typed_name(GRID_KEYS, key[0]) and (retyped := _grid_changes(typed, old, new, key)):
        yield from retyped
    else:
        yield Change(key, new)


def _grid_changes(typed: Any, old: Any, new: Any, key: Key) -> list[Change]:
    """Other cells in the grid as it is typed, or nothing if it must be written anew."""
    try:
        cells, before, after = (read_grid(grid, key) for grid in (typed, old, new))
    except Refusal:
        return []
    if len({(len(grid), len(grid[0])) for grid in (cells, before, after)}) > 1:
        return []
    wanted = [
        [cell if was == now else now for cell, was, now in zip(*rows, strict=True)]
        for rows in zip(cells, before, after, strict=True)
    ]
    if isinstance(typed, str):
        text = _retyped(typed, cells, wanted)
        return [] if text is None else [Change(key, text, is_retyped_grid=True)]
    if len(typed) != len(cells):
        return []
    rows = [
        _retyped(row, [was], [now]) or " ".join(now) if isinstance(row, str) else now
        for row, was, now in zip(typed, cells, wanted, strict=True)
    ]
    return [Change((*key, index), row) for index, row in enumerate(rows) if wanted[index] != cells[index]]


def _retyped(text: str, cells: list[list[str]], wanted: list[list[str]]) -> str | None:
    """The text with the wanted cells. Columns that were lined up stay so."""
    if len(cells) > 1 and grid_text(cells) in text and _width(wanted) > _width(cells):
        return text.replace(grid_text(cells), grid_text(wanted))
    if [match[1] for match in _CELL_AND_GAP.finditer(text)] != [cell for row in cells for cell in row]:
        return None
    coming = (cell for row in wanted for cell in row)
    return _CELL_AND_GAP.sub(
        lambda match: next(coming).ljust(len(match[0]) - 1) + " " if match[2] else next(coming), text
    )


def _width(grid: list[list[str]]) -> int:
    return max(len(cell) for row in grid for cell in row)
