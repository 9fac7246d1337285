"""What differs between two versions of a level: its cells, and its keys."""

import json
from collections.abc import Container, Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import Cell
from match3np._core.text import first_few
from match3np._level.editing import EditableBoard
from match3np._level.keys import CELL_KEYS
from match3np._level.level import IMPORT_KEYS, Level, weights_by_color

_LONGEST_VALUE = 40
_MOST_CELLS_NAMED = 8


class Differences(NamedTuple):
    cells: dict[Cell, tuple[str, str]]  # each one's text before and after
    keys: dict[str, tuple[Any, Any]]  # by the name of the setting. None stands for one that is not there

    @classmethod
    def of(cls, old: Level, new: Level) -> "Differences":
        """Of the kinds that a game declares, only those count that one of the versions uses."""
        kinds = {name for level in (old, new) for name in _kinds_behind(level)}
        keys = _differing(_settings(old, kinds), _settings(new, kinds), None)
        return cls(_differing(_cells(old), _cells(new), "#"), keys)

    def mask(self, level: Level) -> NDArray[np.bool_]:
        return np.array([cell in self.cells for cell in np.ndindex(level.shape)]).reshape(level.shape)

    def in_words(self) -> list[str]:
        """Such as "moves 29 to 21" and "(3, 4), (3, 5): crate to ?"."""
        alike: dict[tuple[str, str], list[str]] = {}
        for cell, texts in self.cells.items():
            alike.setdefault(texts, []).append(str(cell))
        cells = (f"{first_few(named, _MOST_CELLS_NAMED)}: {was} to {now}" for (was, now), named in alike.items())
        return [*(f"{key} {_change(*values)}" for key, values in self.keys.items()), *cells]


def _differing(old: Mapping[Any, Any], new: Mapping[Any, Any], absent: object) -> dict[Any, tuple[Any, Any]]:
    pairs = {key: (old.get(key, absent), new.get(key, absent)) for key in {**old, **new}}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def _cells(level: Level) -> dict[Cell, str]:
    grid = EditableBoard.of(level).grid()
    return {(row, col): text for row, texts in enumerate(grid) for col, text in enumerate(texts)}


def _kinds_behind(level: Level) -> set[str]:
    declared, names = level.obstacles, set(level._layout.obstacles)
    while more := {declared[name].get("like", name) for name in names & declared.keys()} - names:
        names |= more
    return names


def _settings(level: Level, kinds: Container[str]) -> dict[str, Any]:
    keys = {key: value for key, value in level.to_dict().items() if key not in CELL_KEYS}
    keys["meta"] = {key: value for key, value in keys.get("meta", {}).items() if key not in IMPORT_KEYS}
    keys["obstacles"] = {name: traits for name, traits in keys.get("obstacles", {}).items() if name in kinds}
    keys |= {"rows": level.rows, "cols": level.cols, "rules": asdict(level._layout.flags)}
    keys |= {"colors": weights_by_color(level), "spawners": dict(enumerate(keys.get("spawners", ())))}
    return dict(_flattened(keys))


def _flattened(table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(f"{prefix}{key}", value)]


def _change(old: Any, new: Any) -> str:
    was, now = (json.dumps(value, ensure_ascii=False).strip('"').removesuffix(".0") for value in (old, new))
    if max(len(was), len(now)) > _LONGEST_VALUE:
        return "added" if old is None else "removed" if new is None else "changed"
    return f"set to {now}" if old is None else f"removed (was {was})" if new is None else f"{was} to {now}"
