"""The key `spawners`."""

from typing import NamedTuple

from tests.reference.streams import chance_bounds, weight_bounds
from tests.reference.tiles import COLOR_NAMES, color_name

DROP_NAMES = ("ingredient", "swirl", "striped", "wrapped", "color_bomb", "fish")


class TimedDrop(NamedTuple):
    text: str
    at_least: int = 0
    every: int = 0
    at_most: float = float("inf")
    per_move: float = float("inf")


class Spawner(NamedTuple):
    cell: tuple
    lane: int
    color_bounds: list
    drops: list  # the text of each that comes by chance
    drop_bounds: list
    caps: dict
    timed: list
    first: list
    drops_wait: bool
    own_caps: dict  # of the drops that have both a table and a chance


def weights_of(colors):
    if isinstance(colors, int):
        colors = COLOR_NAMES[:colors]
    if not isinstance(colors, dict):
        colors = dict.fromkeys(colors, 1)
    named = {color_name(color): weight for color, weight in colors.items()}
    return tuple(named.get(name, 0) for name in COLOR_NAMES)


def read_spawners(level, keys):
    """In reading order."""
    defaults = [cell for cell in level.routes.tops if cell not in level.routes.portals.values()]
    settings = {cell: {} for cell in defaults}
    for entry in keys.get("spawners", ()):
        named = [cell for cell in level.routes.tops if cell[1] in entry.get("columns", ())]
        named += [tuple(cell) for cell in entry.get("cells", ())]
        for cell in named if "columns" in entry or "cells" in entry else defaults:
            settings[cell] = settings.get(cell, {}) | entry
            if "first" in entry:
                settings[cell]["drops_wait"] = entry.get("drops_wait", True)
    cells = sorted(cell for cell in settings if settings[cell].get("enabled", True))
    return [_spawner(cell, cells, {"colors": keys.get("colors", 5)} | settings[cell]) for cell in cells]


def _spawner(cell, all_cells, settings):
    n_above = sum(col == cell[1] and row < cell[0] for row, col in all_cells)
    drops = settings.get("drops", {})
    texts = [name for name in DROP_NAMES if name in drops] + sorted(drops.keys() - set(DROP_NAMES))
    tables = {text: dict(drops[text]) for text in texts if isinstance(drops[text], dict)}
    chances = {text: tables[text].pop("chance", 0) if text in tables else drops[text] for text in texts}
    by_chance = [text for text in texts if chances[text] or text not in tables]
    return Spawner(
        cell=cell,
        lane=cell[1] + 16 * n_above,
        color_bounds=weight_bounds(weights_of(settings["colors"])),
        drops=by_chance,
        drop_bounds=chance_bounds(tuple(chances[text] for text in by_chance)),
        caps=settings.get("caps", {}),
        timed=[
            TimedDrop(text, **table) for text, table in tables.items() if table.get("at_least") or table.get("every")
        ],
        first=settings.get("first", "").split(),
        drops_wait=settings.get("drops_wait", True),
        own_caps={text: table.get("at_most") for text, table in tables.items()},
    )
