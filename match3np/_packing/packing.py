"""From a level's layout to the engine's `Rules`."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, MAX_COLORS, MAX_SIDE, Blocker, Cell
from match3np._engine import features
from match3np._engine.pieces import INGREDIENT_BITS, SWIRL_BITS
from match3np._engine.state import ALL, COLOR_0, COLORED, KIND_0, Rules
from match3np._level.layout import DROP_NAMES, GOAL_NAMES, SPECIAL_NAMES, Layout
from match3np._level.position import Position
from match3np._random.seeds import chance_bounds, color_bounds

Memory = NDArray[np.uint8]


def bitboard(mask: NDArray[Any]) -> NDArray[np.uint16]:
    columns = np.zeros(MAX_SIDE, np.uint16)
    columns[: mask.shape[1]] = (1 << np.arange(mask.shape[0])) @ (mask != 0)
    return columns


def cell_index(cell: Cell) -> int:
    return MAX_SIDE * cell[1] + cell[0]


def cell_mask(cells: Iterable[Cell], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    mask = np.zeros(shape, bool)
    for cell in cells:
        mask[cell] = True
    return mask


@functools.lru_cache(maxsize=64)
def pack_rules(layout: Layout, extra_features: int = 0) -> Memory:
    """The result is shared, and kernels only read it."""
    memory = Rules.allocate()
    rules, start = Rules.records(memory)[0], layout.start
    _pack_board(rules["start"], start)
    rules["n_rows"], rules["n_cols"] = start.board.shape
    rules["moves"], rules["wrapped_reach"] = layout.moves, layout.switches.wrapped_size // 2
    rules["dealt"], rules["cells"] = bitboard(layout.dealt), bitboard(start.board != HOLE)
    rules["stones"] = bitboard(start.blockers == Blocker.STONE)
    rules["exits"] = bitboard(cell_mask(layout.exits, start.board.shape))
    rules["points"], rules["multiplier"] = layout.scoring.points, layout.scoring.multiplier
    rules["bonuses"] = layout.scoring.bonuses
    _pack_goals(rules, layout)
    _pack_portals(rules, layout)
    used = _pack_colors(rules, layout) | _pack_spawners(rules, layout) | _piece_features(layout)
    used |= _pack_sky(rules, layout, used)
    rules["features"] = used | _switch_features(layout, used) | extra_features
    return memory


def features_of(rules: Memory) -> int:
    return int(Rules.records(rules)["features"][0])


def goal_codes(layout: Layout) -> NDArray[np.int64]:
    """In the level's own order."""
    return np.array([GOAL_NAMES.index(goal.name) for goal in layout.goals], np.int64)


def _pack_board(board: Any, position: Position) -> None:
    colors = np.maximum(position.board - 1, 0)
    colors += SWIRL_BITS * (position.blockers == Blocker.SWIRL) + INGREDIENT_BITS * (
        position.blockers == Blocker.INGREDIENT
    )
    for bit in range(3):
        board["planes"][COLOR_0 + bit] = bitboard(colors >> bit & 1)
        board["planes"][KIND_0 + bit] = bitboard(position.specials >> bit & 1)
        board["crates"][bit] = bitboard(position.crate_layers >> bit & 1)
    board["jelly"] = [bitboard(position.jelly >> bit & 1) for bit in range(2)]
    board["planes"][COLORED] = bitboard(position.board > 0)
    board["locks"], board["chocolate"] = bitboard(position.locks), bitboard(position.blockers == Blocker.CHOCOLATE)


def _pack_goals(rules: Any, layout: Layout) -> None:
    amounts = {GOAL_NAMES.index(goal.name): ALL if goal.amount is None else goal.amount for goal in layout.goals}
    rules["n_goals"], rules["n_color_goals"] = len(amounts), sum(code < MAX_COLORS for code in amounts)
    for position, code in enumerate(sorted(amounts)):
        rules["goals"][position], rules["amounts"][code] = code, amounts[code]


def _pack_portals(rules: Any, layout: Layout) -> None:
    is_cell = layout.start.board != HOLE
    floors = [entrance for entrance, _ in layout.portals]
    for number, (entrance, (row, col)) in enumerate(layout.portals):
        rules["portal_entrances"][number], rules["portal_outlets"][number] = (
            cell_index(entrance),
            cell_index((row, col)),
        )
        floors += [(above, col) for above in np.flatnonzero(is_cell[:row, col])[-1:].tolist()]
    rules["n_portals"], rules["floors"] = len(layout.portals), bitboard(cell_mask(floors, is_cell.shape))


def _pack_colors(rules: Any, layout: Layout) -> int:
    rules["color_bounds"] = bounds = color_bounds(layout.weights)
    rules["color_shares"] = np.diff(bounds, prepend=0)
    rules["n_colors"] = n_colors = sum(weight > 0 for weight in layout.weights)
    return 0 if set(layout.weights[:n_colors]) == {max(layout.weights)} else features.WEIGHTED


def _pack_spawners(rules: Any, layout: Layout) -> int:
    is_cell, n_above = layout.start.board != HOLE, Counter[int]()
    outlets = {outlet for _, outlet in layout.portals}
    for record, spawner in zip(rules["spawners"], layout.spawners, strict=False):
        col = spawner.cell[1]
        record["index"], record["lane"] = cell_index(spawner.cell), col + MAX_SIDE * n_above[col]
        record["color_bounds"], record["drop_bounds"] = color_bounds(spawner.weights), chance_bounds(spawner.chances)
        record["caps"] = [ALL if cap is None else cap for cap in spawner.caps]
        n_above[col] += 1
    cells = [spawner.cell for spawner in layout.spawners]
    rules["n_spawners"], rules["spawner_cells"] = len(cells), bitboard(cell_mask(cells, is_cell.shape))
    can_be_fallen_into = any(is_cell[:row, col].any() or (row, col) in outlets for row, col in cells)
    has_drops = any(any(spawner.chances) for spawner in layout.spawners)
    # Portals can delay a spawner's turn, and the order of turns matters to caps.
    if can_be_fallen_into or (has_drops and layout.portals):
        return features.OWN_SPAWNERS | features.FALL_BEFORE_SPAWN
    has_own_colors = any(spawner.weights != layout.weights for spawner in layout.spawners)
    return features.OWN_SPAWNERS if has_drops or has_own_colors else 0


def _pack_sky(rules: Any, layout: Layout, used: int) -> int:
    start = layout.start
    is_open = (start.board != HOLE) & (start.blockers != Blocker.STONE)
    sky = np.zeros_like(is_open)
    if not used & (features.OWN_SPAWNERS | features.PORTALS):
        for row, col in (spawner.cell for spawner in layout.spawners):
            sky[row:, col] = np.logical_and.accumulate(is_open[row:, col])
    rules["sky"] = bitboard(sky)
    return features.SHELTERED if used & features.FIXED_PIECES or (is_open & ~sky).any() else 0


def _piece_features(layout: Layout) -> int:
    start = layout.start
    dropped = {name for spawner in layout.spawners for name, p in zip(DROP_NAMES, spawner.chances, strict=True) if p}
    is_empty = (start.board == 0) & (start.specials == 0) & (start.blockers == 0) & ~layout.dealt
    return _those_that_hold(
        {
            features.HOLES: (start.board == HOLE).any(),
            features.STONES: (start.blockers == Blocker.STONE).any(),
            features.STARTS_WITH_GAPS: is_empty.any(),
            features.JELLY: start.jelly.any(),
            features.LOCKS: start.locks.any(),
            features.CRATES: start.crate_layers.any(),
            features.CHOCOLATE: (start.blockers == Blocker.CHOCOLATE).any(),
            features.SWIRLS: (start.blockers == Blocker.SWIRL).any() or "swirl" in dropped,
            features.INGREDIENTS: (start.blockers == Blocker.INGREDIENT).any() or "ingredient" in dropped,
            features.PORTALS: layout.portals,
        }
    )


def _switch_features(layout: Layout, used: int) -> int:
    switches = layout.switches
    has_specials = switches.square or switches.striped or switches.wrapped or switches.color_bomb
    return _those_that_hold(
        {
            features.CHAIN: switches.chain,
            features.SQUARE: switches.square,
            features.MAKES_STRIPED: switches.striped,
            features.MAKES_WRAPPED: switches.wrapped,
            features.MAKES_BOMBS: switches.color_bomb,
            features.COLORLESS: has_specials and switches.colorless,
            features.TAP: has_specials and switches.tap,
            features.WRAPPED_TWICE: switches.wrapped and switches.wrapped_twice,
            features.SLIDE: switches.slide and used & features.SHELTERED,
            features.BONUSES: has_specials and any(layout.scoring.bonuses),
            features.FIRED_GOALS: any(goal.name in SPECIAL_NAMES for goal in layout.goals),
        }
    )


def _those_that_hold(conditions: dict[int, object]) -> int:
    return sum(feature for feature, condition in conditions.items() if condition)
