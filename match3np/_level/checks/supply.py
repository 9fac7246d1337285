"""How much a level can give toward each goal, at the very most."""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, Blocker, Cell
from match3np._level.checks.reach import cells_of, distances_to, ways_down, with_swaps
from match3np._level.layout import DROP_NAMES, SPECIAL_NAMES, Layout, Spawner
from match3np._level.settings import SWITCH_FOR_SPECIAL

_BLOCKER_OF = {
    "crates": Blocker.CRATE,
    "chocolate": Blocker.CHOCOLATE,
    "swirls": Blocker.SWIRL,
    "ingredients": Blocker.INGREDIENT,
}


def allowed_specials(layout: Layout) -> list[str]:
    """The kinds of special that the level's rules have."""
    return [name for name in SPECIAL_NAMES if getattr(layout.switches, SWITCH_FOR_SPECIAL[name])]


def working_spawners(layout: Layout) -> list[Spawner]:
    """The spawners that no stone stops up."""
    return [spawner for spawner in layout.spawners if layout.start.blockers[spawner.cell] != Blocker.STONE]


def droppers(layout: Layout, drop: str) -> list[Spawner]:
    """The spawners that can give that drop."""
    kind = DROP_NAMES.index(drop)
    return [spawner for spawner in working_spawners(layout) if spawner.chances[kind] and spawner.caps[kind] != 0]


def starting_amounts(layout: Layout, name: str) -> NDArray[Any]:
    """How many each cell starts with, of a thing that a goal can ask all of."""
    start = layout.start
    if name in _BLOCKER_OF:
        return start.blockers == _BLOCKER_OF[name]
    return start.jelly if name == "jelly" else start.locks


def starting_count(layout: Layout, name: str) -> int:
    """The same for the whole board."""
    return int(starting_amounts(layout, name).sum())


def supply(layout: Layout, name: str) -> float:
    """A bound on the progress that any game can make on that goal."""
    if name in COLOR_NAMES:
        return _color_supply(layout, COLOR_NAMES.index(name))
    if name in SPECIAL_NAMES:
        return inf if name in allowed_specials(layout) else 0
    if name == "score":
        bonuses = dict(zip(SPECIAL_NAMES, layout.scoring.bonuses, strict=True))
        return inf if layout.scoring.points or any(bonuses[special] for special in allowed_specials(layout)) else 0
    if name == "ingredients":
        return _ingredient_supply(layout)
    count = starting_count(layout, name)
    renewed = (name == "chocolate" and count) or (name == "swirls" and droppers(layout, "swirl"))
    return inf if renewed else count


def most_points(layout: Layout) -> float:
    """A bound on the score, which is finite only if no new tiles enter."""
    if working_spawners(layout):
        return inf
    start, scoring = layout.start, layout.scoring
    n_tiles = int(np.count_nonzero(layout.dealt | (start.board > 0) | (start.specials > 0)))
    # A tile may turn into a special, and be cleared again. Each wave clears a tile, opens a lock or primes a wrapped.
    n_cleared, n_waves = (2 * n_tiles, 4 * n_tiles) if allowed_specials(layout) else (n_tiles, 2 * n_tiles)
    return n_cleared * scoring.points * (1 + scoring.multiplier * n_waves) + n_tiles * max(scoring.bonuses)


def _color_supply(layout: Layout, index: int) -> float:
    if any(spawner.weights[index] for spawner in working_spawners(layout)):
        return inf
    tiles = int(np.count_nonzero((layout.start.board == index + 1) | (layout.dealt & bool(layout.weights[index]))))
    # A tile that turns into a special counts then, and again when the special is cleared.
    return 2 * tiles if allowed_specials(layout) else tiles


def _ingredient_supply(layout: Layout) -> float:
    if _cells_with_way_out(layout) & {spawner.cell for spawner in droppers(layout, "ingredient")}:
        return inf
    return starting_count(layout, "ingredients") - len(trapped_ingredients(layout))


def trapped_ingredients(layout: Layout) -> list[Cell]:
    """The starting ingredients that no falls and swaps can bring to an exit."""
    free = _cells_with_way_out(layout)
    return [cell for cell in cells_of(layout.start.blockers == Blocker.INGREDIENT) if cell not in free]


def _cells_with_way_out(layout: Layout) -> set[Cell]:
    return set(distances_to(with_swaps(ways_down(layout)), layout.exits))
