"""The keys by which pieces enter, jump, ride and leave: spawners, scatter, boosters, portals, conveyors and exits."""

import functools
import re
from collections.abc import Callable, Mapping
from math import fsum
from typing import Any

from match3np._core.cells import HOLE, MAX_CELLS, Cell
from match3np._level import flow
from match3np._level.cell_notation import Kinds, read_cell, read_filling
from match3np._level.contents import Filling
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.effects.reading import filling_in
from match3np._level.keys import MAX_FIRST_PIECES, MAX_PATHS, SpawnerKeys, TimingKeys
from match3np._level.layout import (
    MAX_DROPS,
    MAX_SCATTERED,
    ChanceDrop,
    Layout,
    Spawner,
    TimedDrop,
)
from match3np._level.obstacles.catalog import STONE
from match3np._level.plain_keys import read_colors, weights_of
from match3np._level.position import Position
from match3np._level.values import (
    boolean,
    cell_on,
    choice,
    each,
    items,
    number,
    open_table,
    read_table,
    table,
    whole,
)

Portals = tuple[tuple[Cell, Cell], ...]


def _board_cell(value: object, key: Key, start: Position) -> Cell:
    cell = cell_on(start.board.shape, value, key)
    if start.board[cell] == HOLE:
        raise Refusal("is a hole", key, cell=cell)
    return cell


def board_cells(value: object, key: Key, start: Position) -> list[Cell]:
    return each(value, key, MAX_CELLS, lambda cell, place: _board_cell(cell, place, start))


def as_tables(value: object) -> Any:
    """A list of tables. One table alone is what `[portals]` gives where `[[portals]]` was meant."""
    return [value] if isinstance(value, Mapping) else value


def read_portals(value: object, start: Position) -> Portals:
    """Each entrance and the cell that it leads to, in the order given."""
    portals: dict[Cell, Cell] = {}

    def read(entry: object, key: Key) -> None:
        ends = table(entry, ("from", "to"), key)
        if len(ends) < 2:
            raise Refusal("needs both from = [row, col] and to = [row, col]", key)
        entrance, outlet = (_board_cell(cell, (*key, end), start) for end, cell in ends.items())
        if entrance in portals:
            raise Refusal("is already the entrance of another portal", (*key, "from"), cell=entrance)
        if outlet in portals.values():
            raise Refusal("another portal already leads here", (*key, "to"), cell=outlet)
        portals[entrance] = outlet

    each(as_tables(value), ("portals",), MAX_CELLS, read)
    return tuple(portals.items())


def read_conveyors(value: object, start: Position) -> tuple[tuple[Cell, ...], ...]:
    """Each loop's cells, in the order in which obstacles visit them."""
    taken: set[Cell] = set()

    def read(entry: object, key: Key) -> tuple[Cell, ...]:
        loop = board_cells(entry, key, start)
        if len(loop) < 2:
            raise Refusal("a conveyor needs at least 2 cells", key)
        for index, cell in enumerate(loop):
            if cell in taken:
                raise Refusal("is on a conveyor already", (*key, index), cell=cell)
            taken.add(cell)
            for sheet in start._sheets:
                if (sheet.kind.is_large or sheet.kind.renews) and sheet.layers[cell]:
                    cause = f"{sheet.kind.name} {'renews' if sheet.kind.renews else 'has a size'}"
                    raise Refusal(f"{cause}, so it cannot lie on a conveyor", (*key, index), cell=cell)
        return tuple(loop)

    return tuple(each(value, ("conveyors",), MAX_CELLS, read))


def read_paths(value: object, start: Position) -> tuple[tuple[Cell, ...], ...]:
    def read(entry: object, key: Key) -> tuple[Cell, ...]:
        if not (path := board_cells(entry, key, start)):
            raise Refusal("a path needs at least one cell", key)
        return tuple(path)

    return tuple(each(value, ("paths",), MAX_PATHS, read))


def read_exits(value: object, layout: Layout) -> tuple[Cell, ...]:
    """The exits that a level names, in reading order."""
    exits, permanent = board_cells(value, ("exits",), layout.start), flow.permanent_pieces(layout)
    for index, cell in enumerate(exits):
        if permanent[cell] and layout.start._layers_of(STONE)[cell]:
            raise Refusal("is under a stone", ("exits", index), cell=cell)
    return tuple(sorted(set(exits)))


def default_exits(layout: Layout) -> tuple[Cell, ...]:
    """The cells from which falls lead only to permanent pieces (rule 47)."""
    if not (permanent := set(flow.cells_of(flow.permanent_pieces(layout)))):
        return flow.feet(layout)
    ahead = flow.cells_ahead(layout, past_holes=True)

    def is_exit(start: Cell) -> bool:
        cell, seen = ahead.get(start), set()
        while cell in permanent and cell not in seen:
            seen.add(cell)
            cell = ahead.get(cell)
        return cell is None or cell in seen

    ends = (cell for cell in flow.cells_of(layout.start.board != HOLE) if cell not in ahead or ahead[cell] in permanent)
    return tuple(cell for cell in ends if cell not in permanent and is_exit(cell))


# The drops that go by a name, in the order of rule 32, by their text as a cell.
_NAMED_DROPS = {"I": "ingredient", "@": "swirl", "striped": "striped", "?w": "wrapped", "*": "color_bomb", "?f": "fish"}
_RANKS = {name: rank for rank, name in enumerate(_NAMED_DROPS.values())}


def _spelled(typed: object, kinds: Kinds, key: Key, size: tuple[int, int] | None = (1, 1)) -> str:
    text = typed if isinstance(typed, str) else shown(typed)
    filling_in(text, kinds, key, size)
    return read_cell(text, kinds).text(kinds)


def _cell_table(
    value: object, key: Key, kinds: Kinds, read: Callable[[Any, Key], Any], names: Mapping[str, str]
) -> dict[str, Any]:
    """A table whose keys are cells to put on the board. Those with `names` come first; without, they may be large."""

    def spell(typed: object, place: Key) -> str:
        text = _spelled(typed, kinds, place, (1, 1) if names else None)
        return names.get(text, text)

    entries = open_table(value, key, spell, lambda text, entry: read(entry, (*key, text)), "cell")
    ranks = _RANKS if names else {}
    return {text: entries[text] for text in sorted(entries, key=lambda text: (ranks.get(text, len(ranks)), text))}


def read_spawners(value: object, start: Position, heads: tuple[Cell, ...], kinds: Kinds) -> list[dict[str, Any]]:
    """The entries of `spawners` in their simplest form. `heads` are the cells that no other falls into."""
    readers: dict[str, Callable[[Any, Key], Any]] = {
        "columns": lambda value, key: _read_columns(value, key, start, heads),
        "cells": lambda value, key: [list(cell) for cell in sorted(set(board_cells(value, key, start)))],
        "colors": read_colors,
        "drops": lambda value, key: _read_drops(value, key, kinds),
        "caps": lambda value, key: _cell_table(value, key, kinds, _read_count, _NAMED_DROPS),
        "first": lambda value, key: _read_first(value, key, kinds),
        "drops_wait": boolean,
        "enabled": boolean,
    }

    def read(value: object, key: Key) -> dict[str, Any]:
        entry = table(
            value, SpawnerKeys.__annotations__, key, read=lambda name, given: readers[name](given, (*key, name))
        )
        if "columns" in entry and "cells" in entry:
            raise Refusal("takes columns or cells, not both", key)
        if not entry.get("drops_wait", True) and not re.fullmatch(r"[1-8]( [1-8])*", entry.get("first", "")):
            raise Refusal("is for a `first` of plain colors, in the same entry", (*key, "drops_wait"))
        for text in entry.get("caps", ()):
            if isinstance(entry.get("drops", {}).get(text), dict):
                raise Refusal("a cap is for a drop by chance; give this one at_most", (*key, "caps", text))
        return entry

    return each(as_tables(value), ("spawners",), MAX_CELLS, read)


def _read_columns(value: object, key: Key, start: Position, heads: tuple[Cell, ...]) -> list[int]:
    columns = {whole(col, key, 0, start.board.shape[1] - 1) for col in items(value, key, MAX_CELLS)}
    for col in sorted(columns - {col for _, col in heads}):
        cause = "only holes" if (start.board[:, col] < 0).all() else "no spawner with this gravity; name cells"
        raise Refusal(f"column {col} has {cause}", key)
    return sorted(columns)


def _read_first(value: object, key: Key, kinds: Kinds) -> str:
    cells = value.replace(",", " ").split() if isinstance(value, str) else value
    return " ".join(each(cells, key, MAX_FIRST_PIECES, lambda typed, place: _spelled(typed, kinds, place)))


def _read_count(value: object, key: Key) -> int:
    return whole(value, key, 0, MAX_CELLS)


def _read_drops(value: object, key: Key, kinds: Kinds) -> dict[str, Any]:
    drops = _cell_table(value, key, kinds, _read_drop, _NAMED_DROPS)
    if len(drops) > MAX_DROPS:
        raise Refusal(f"has {len(drops)} drops, and the limit is {MAX_DROPS}", key)
    if (total := fsum(drop.get("chance", 0) if isinstance(drop, dict) else drop for drop in drops.values())) > 1 + 1e-9:
        raise Refusal(f"the chances add up to {total:g}, which is more than 1", key)
    return drops


def _read_drop(value: object, key: Key) -> float | dict[str, int]:
    if not isinstance(value, Mapping):
        return number(value, key, 1)
    timing = read_table(value, TimingKeys, key)
    if not (timing.get("at_least") or timing.get("every") or timing.get("chance")):
        raise Refusal("needs at_least or every or a chance, or it would never drop", key)
    if timing.get("at_least", 0) > timing.get("at_most", MAX_CELLS):
        raise Refusal(f"at_least = {timing['at_least']} is more than at_most = {timing['at_most']}", key)
    return timing


def like_of(filling: Filling, kinds: Kinds) -> str | int:
    """What a cap counts (rule 32): the name of an obstacle or a special, or else a color."""
    if filling.parts or filling.tile is None:
        return filling.parts[-1].name
    return kinds.specials.name_of(filling.tile.special) if filling.tile.special else filling.tile.color


def place_spawners(
    entries: list[dict[str, Any]], layout: Layout, heads: tuple[Cell, ...], kinds: Kinds
) -> tuple[Spawner, ...]:
    """The default spawners, as the entries change them one after another."""
    defaults = set(heads) - {outlet for _, outlet in layout.portals}
    applied: dict[Cell, tuple[int, ...]] = dict.fromkeys(defaults, ())
    for index, entry in enumerate(entries):
        cells = defaults
        if "columns" in entry or "cells" in entry:
            cells = {cell for cell in heads if cell[1] in entry.get("columns", ())}
            cells |= {(row, col) for row, col in entry.get("cells", ())}
        applied |= {cell: (*applied.get(cell, ()), index) for cell in cells}
    settings = {
        indices: _settings(functools.reduce(_over, (entries[index] for index in indices), {}), layout, kinds)
        for indices in set(applied.values())
    }
    spawners = tuple(Spawner(cell, **fields) for cell in sorted(applied) if (fields := settings[applied[cell]]))
    if (count := len({drop for spawner in spawners for drop in spawner.timed_drops})) > MAX_DROPS:
        raise Refusal(f"the level has {count} timed drops, and the limit is {MAX_DROPS}", ("spawners",))
    return spawners


def _over(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    return earlier | ({"drops_wait": True} if "first" in later else {}) | later


def _settings(entry: dict[str, Any], layout: Layout, kinds: Kinds) -> dict[str, Any]:
    """The fields of a Spawner, or none if it is turned off."""
    if not entry.get("enabled", True):
        return {}
    drops, caps = entry.get("drops", {}), entry.get("caps", {})
    caps_by_like = {like_of(read_filling(text, kinds), kinds): cap for text, cap in caps.items()}
    by_chance, timed = [], []
    for text, drop in drops.items():
        filling = read_filling(text, kinds)
        chance, cap = drop, caps.get(text, caps_by_like.get(like_of(filling, kinds)))
        if isinstance(drop, dict):
            timing = dict(drop)
            chance, cap = timing.pop("chance", 0), timing.get("at_most")
            timed += [TimedDrop(filling, **timing)] if timing.get("at_least") or timing.get("every") else []
        by_chance += [ChanceDrop(filling, float(chance), cap)] if chance else []
    return {
        "weights": weights_of(entry["colors"]) if "colors" in entry else layout.weights,
        "chance_drops": tuple(by_chance),
        "timed_drops": tuple(timed),
        "first": tuple(read_filling(text, kinds) for text in entry.get("first", "").split()),
        "drops_wait": entry.get("drops_wait", True),
    }


def read_scatter(value: object, kinds: Kinds) -> dict[str, int]:
    counts = _cell_table(value, ("scatter",), kinds, lambda count, key: whole(count, key, 0, MAX_SCATTERED), {})
    return {text: count for text, count in counts.items() if count}


def read_boosters(value: object, kinds: Kinds) -> list[str]:
    names = [name for name, kind in kinds.specials.kinds.items() if not kind.fires_when_made]
    return each(value, ("boosters",), MAX_SCATTERED, lambda name, key: choice(name, names, key, "value"))


def scattered(scatter: dict[str, int], boosters: list[str], kinds: Kinds) -> tuple[Filling, ...]:
    if (count := sum(scatter.values()) + len(boosters)) > MAX_SCATTERED:
        raise Refusal(f"scatter and boosters put {count} cells, and the limit is {MAX_SCATTERED}", ("scatter",))
    amounts = [*scatter.items(), *((name, 1) for name in boosters)]
    return tuple(filling for text, count in amounts for filling in [read_filling(text, kinds, None)] * count)
