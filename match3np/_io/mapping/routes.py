"""Spawners, exits, portals and gravity, which a file marks on its cells and a level has as keys."""

from collections import defaultdict
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from natsort import natsorted

from match3np._core.cells import ARROWS, HOLE, Cell
from match3np._io.mapping.cells import EXIT, GRAVITY, PASSABLE, PORTAL_IN, PORTAL_OUT, SPAWNER
from match3np._level.diagnostics import Refusal
from match3np._level.effects.effect import DIRECTIONS
from match3np._level.grids import in_rows
from match3np._level.layout import Layout

Routes = Mapping[Cell, frozenset[str]]


def marked(routes: Routes, word: str) -> dict[Cell, str]:
    """The cells that have the word, and what follows its colon. Of two in a cell, the one with a name counts."""
    split = ((cell, route.partition(":")) for cell in routes for route in sorted(routes[cell]))
    return {cell: name for cell, (first, _, name) in split if first == word}


def route_keys(routes: Routes, holes: Set[Cell], words: Set[str], shape: tuple[int, int]) -> dict[str, Any]:
    """All but the spawners. `words` are those that the legends have, so that a level without a mark has no exit."""
    keys: dict[str, Any] = {"exits": list(marked(routes, EXIT))} if EXIT in words else {}
    portals = _portals(routes)
    for row, col in marked(routes, PASSABLE):
        above, below = (row - 1, col), _past_passable((row, col), routes)
        if {above, below} <= routes.keys() - holes and above not in portals and below not in portals.values():
            portals[above] = below
    keys["portals"] = [{"from": entrance, "to": outlet} for entrance, outlet in portals.items()]
    if ways := marked(routes, GRAVITY):
        arrows = [ARROWS[DIRECTIONS.index(ways.get(cell, "down"))] for cell in np.ndindex(shape)]
        keys["gravity"] = in_rows(arrows, shape[1])
    return keys


def _past_passable(cell: Cell, routes: Routes) -> Cell:
    while PASSABLE in routes.get(cell, ()):
        cell = cell[0] + 1, cell[1]
    return cell


def _portals(routes: Routes) -> dict[Cell, Cell]:
    ends: list[dict[str, Cell]] = [{}, {}]
    for found, word in zip(ends, (PORTAL_IN, PORTAL_OUT), strict=True):
        for cell, name in marked(routes, word).items():
            if found.setdefault(name, cell) != cell:
                raise Refusal(f"{word}:{name} is at {found[name]} too", cell=cell)
    for name in sorted(ends[0].keys() ^ ends[1].keys()):
        raise Refusal(f"the portal {name} has only this end", cell=(ends[0] | ends[1])[name])
    return {ends[0][name]: ends[1][name] for name in ends[0]}


def spawner_entries(
    routes: Routes, holes: Set[Cell], words: Set[str], drops: Mapping[str, dict[str, Any]]
) -> list[dict[str, Any]]:
    """`drops` has the keys of each named kind of spawner, and under "" those of all."""
    if SPAWNER not in words:
        return [drops[""]] if drops.get("") else []
    by_name = defaultdict(set)
    for cell, name in marked(routes, SPAWNER).items():
        if (opening := _past_passable(cell, routes)) in routes and opening not in holes:
            by_name[name].add(opening)
    entries: list[dict[str, Any]] = [{"enabled": False}]
    for name in sorted(by_name):
        own, shared = drops.get(name, {}), drops.get("", {})
        gives = {key: shared.get(key, {}) | own.get(key, {}) for key in own | shared}
        entries.append({"cells": sorted(by_name[name]), "enabled": True, **gives})
    return entries


def wanted_routes(old: Layout, new: Layout, routes: Routes, all_words: Set[str]) -> dict[Cell, frozenset[str]]:
    """The marks for a changed level. Those that still hold stay, with their names."""
    words, is_hole = {word.partition(":")[0] for word in all_words}, new.start.board == HOLE
    wanted = {
        cell: set(routes.get(cell, ())) if is_hole[cell] == (PASSABLE in routes.get(cell, ())) else set()
        for cell in np.ndindex(is_hole.shape)
    }

    def mark(word: str, names: Mapping[Cell, str]) -> None:
        for cell, own in wanted.items() if word in words else ():
            kept = {route for route in own if route.partition(":")[0] == word}
            own -= kept
            own |= {f"{word}:{names[cell]}"} if names.get(cell) else (kept or {word}) if cell in names else set()

    if (cells := [each.cell for each in new.spawners]) != [each.cell for each in old.spawners]:
        mark(SPAWNER, dict.fromkeys(cells, ""))
    if new.exits != old.exits:
        mark(EXIT, dict.fromkeys(new.exits if any(kind.exits for kind in new.obstacles.values()) else (), ""))
    if new.portals != old.portals:
        names = natsorted(word.partition(":")[2] for word in all_words if word.startswith(PORTAL_IN))
        for end, word in enumerate((PORTAL_IN, PORTAL_OUT)):
            mark(word, {portal[end]: name for portal, name in zip(new.portals, names, strict=False)})
    return {cell: frozenset(own) for cell, own in wanted.items()}
