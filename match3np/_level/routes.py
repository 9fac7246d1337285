"""The keys that say where pieces enter, jump and leave: spawners, portals and exits."""

from collections.abc import Mapping
from dataclasses import replace
from math import fsum
from typing import Any

import numpy as np

from match3np._board.obstacle import Filling, Part, Tile
from match3np._core.cells import HOLE, MAX_SIDE, Blocker, Cell, Special
from match3np._level.checks.diagnostic import Key, Refusal
from match3np._level.layout import DROP_NAMES, ChanceDrop, Spawner
from match3np._level.position import Position
from match3np._level.settings import read_colors, weights_of
from match3np._level.values import cell_on, items, number, switch, table, whole

MAX_CELLS = MAX_SIDE * MAX_SIDE
_SPAWNER_KEYS = ("columns", "cells", "colors", "drops", "caps", "enabled")

Portals = tuple[tuple[Cell, Cell], ...]


def _board_cell(value: object, key: Key, start: Position) -> Cell:
    cell = cell_on(start.board.shape, value, key)
    if start.board[cell] == HOLE:
        raise Refusal("is a hole", key, cell=cell)
    return cell


def _board_cells(value: object, key: Key, start: Position) -> list[Cell]:
    return [_board_cell(cell, (*key, index), start) for index, cell in enumerate(items(value, key, MAX_CELLS))]


def _tables(value: object, key: Key) -> list[Any]:
    """A list of tables. One table alone is what `[portals]` gives where `[[portals]]` was meant."""
    return [value] if isinstance(value, Mapping) else items(value, key, MAX_CELLS)


def read_portals(value: object, start: Position) -> Portals:
    """Each entrance and the cell that it leads to, in the order given."""
    portals: list[tuple[Cell, Cell]] = []
    for index, entry in enumerate(_tables(value, ("portals",))):
        key = ("portals", index)
        ends = table(entry, ("from", "to"), key)
        if len(ends) < 2:
            raise Refusal("needs both from = [row, col] and to = [row, col]", key)
        entrance, outlet = (_board_cell(cell, (*key, end), start) for end, cell in ends.items())
        if any(entrance == other for other, _ in portals):
            raise Refusal("is already the entrance of another portal", (*key, "from"), cell=entrance)
        if any(outlet == other for _, other in portals):
            raise Refusal("another portal already leads here", (*key, "to"), cell=outlet)
        portals.append((entrance, outlet))
    return tuple(portals)


def read_exits(value: object, start: Position) -> tuple[Cell, ...]:
    """The exits in reading order. None gives each column's lowest cell that is neither a hole nor a stone."""
    if value is None:
        usable = (start.board != HOLE) & (start.blockers != Blocker.STONE)
        columns = enumerate(usable.T)
        return tuple(sorted((int(np.flatnonzero(cells)[-1]), col) for col, cells in columns if cells.any()))
    exits = _board_cells(value, ("exits",), start)
    for index, cell in enumerate(exits):
        if start.blockers[cell] == Blocker.STONE:
            raise Refusal("is under a stone", ("exits", index), cell=cell)
    return tuple(sorted(set(exits)))


def read_spawners(value: object, start: Position) -> list[dict[str, Any]]:
    """The entries of `spawners`, checked and in their simplest form."""
    entries = enumerate(_tables(value, ("spawners",)))
    return [_read_spawner(entry, ("spawners", index), start) for index, entry in entries]


def _read_spawner(value: object, key: Key, start: Position) -> dict[str, Any]:
    entry = table(value, _SPAWNER_KEYS, key)
    if "columns" in entry and "cells" in entry:
        raise Refusal("takes columns or cells, not both", key)
    readers = {
        "columns": lambda value, key: _read_columns(value, key, start),
        "cells": lambda value, key: [list(cell) for cell in sorted(set(_board_cells(value, key, start)))],
        "colors": read_colors,
        "drops": _read_drops,
        "caps": _read_caps,
        "enabled": switch,
    }
    return {name: readers[name](setting, (*key, name)) for name, setting in entry.items()}


def _read_columns(value: object, key: Key, start: Position) -> list[int]:
    columns = {whole(col, key, 0, start.board.shape[1] - 1) for col in items(value, key, MAX_CELLS)}
    if missing := columns - _top_cells(start).keys():
        raise Refusal(f"column {min(missing)} has only holes", key)
    return sorted(columns)


def _read_drops(value: object, key: Key) -> dict[str, float]:
    drops = {name: number(chance, (*key, name), 1) for name, chance in table(value, DROP_NAMES, key, "drop").items()}
    if (total := fsum(drops.values())) > 1 + 1e-9:
        raise Refusal(f"the chances add up to {total:g}, which is more than 1", key)
    return drops


def _read_caps(value: object, key: Key) -> dict[str, int]:
    return {name: whole(cap, (*key, name), 0, MAX_CELLS) for name, cap in table(value, DROP_NAMES, key, "drop").items()}


def _top_cells(start: Position) -> dict[int, Cell]:
    columns = enumerate((start.board != HOLE).T)
    return {col: (int(cells.argmax()), col) for col, cells in columns if cells.any()}


def place_spawners(
    entries: list[dict[str, Any]], start: Position, portals: Portals, weights: tuple[float, ...]
) -> tuple[Spawner, ...]:
    """The default spawners, as the entries change them one after another."""
    tops = _top_cells(start)
    defaults = set(tops.values()) - {outlet for _, outlet in portals}
    spawners = {cell: Spawner(cell, weights) for cell in defaults}
    disabled: set[Cell] = set()
    for entry in entries:
        cells = defaults
        if "columns" in entry or "cells" in entry:
            cells = {tops[col] for col in entry.get("columns", ())} | {
                (row, col) for row, col in entry.get("cells", ())
            }
        spawners |= {cell: _changed(spawners.get(cell, Spawner(cell, weights)), entry) for cell in cells}
        if "enabled" in entry:
            disabled = disabled - cells if entry["enabled"] else disabled | cells
    return tuple(spawners[cell] for cell in sorted(spawners.keys() - disabled))


_DROPPED = (
    Filling(parts=(Part("ingredient", 1),)),
    Filling(parts=(Part("swirl", 1),)),
    Filling(Tile(special=Special.STRIPED_ROW, alternates=True)),
    Filling(Tile(special=Special.WRAPPED)),
    Filling(Tile(special=Special.COLOR_BOMB, is_colorless=True)),
    Filling(Tile(special=Special.FISH)),
)


def _changed(spawner: Spawner, entry: dict[str, Any]) -> Spawner:
    if "colors" in entry:
        spawner = replace(spawner, weights=weights_of(entry["colors"]))
    if "drops" in entry:
        spawner = replace(spawner, chances=tuple(float(entry["drops"].get(name, 0)) for name in DROP_NAMES))
    if "caps" in entry:
        spawner = replace(spawner, caps=tuple(entry["caps"].get(name) for name in DROP_NAMES))
    drops = zip(_DROPPED, spawner.chances, spawner.caps, strict=True)
    return replace(spawner, chance_drops=tuple(ChanceDrop(*drop) for drop in drops if drop[1]))
