"""Packing where pieces enter and the ways that they go: spawners, drops, falls, portals, slides and conveyors."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from match3np._core.cells import HOLE, MAX_COLORS, MAX_SIDE, STEPS, Cell
from match3np._engine import features
from match3np._engine.packed_level import (
    MAX_RECIPES,
    NO_LIMIT,
    NONE,
    NORTH_EAST,
    NORTH_WEST,
    SOUTH_EAST,
    SOUTH_WEST,
    THROUGH_WALLS,
)
from match3np._engine.packing.memory import EVERYWHERE, bitboard_of, cell_index, fill, require_within
from match3np._engine.packing.obstacles import counter_of
from match3np._engine.packing.sheet_plan import those_that_hold
from match3np._engine.random import chance_bounds, color_bounds
from match3np._jit.bitboards.operations import column_choice
from match3np._level.contents import Filling
from match3np._level.flow import (
    cells_of,
    conveyor_steps,
    depths,
    directions,
    downstream,
    falls,
    open_falls,
    permanent_pieces,
    slides,
)
from match3np._level.layout import Layout, Spawner, TimedDrop
from match3np._level.obstacles.kind import Place

_DIAGONALS = {(1, 1): SOUTH_EAST, (1, -1): SOUTH_WEST, (-1, 1): NORTH_EAST, (-1, -1): NORTH_WEST}


@dataclass
class _Jumps:
    """Those of one `Shift`."""

    way: int
    pairs: list[tuple[Cell, Cell]] = field(default_factory=list)
    links: dict[int, tuple[int, int]] = field(default_factory=dict)  # by source column: the target's, and the rows down

    def can_take(self, way: int, col: int, link: tuple[int, int]) -> bool:
        is_free = col not in self.links and all(to_col != link[0] for to_col, _ in self.links.values())
        return way == self.way and (is_free or self.links.get(col) == link)


def jumping_portals(layout: Layout) -> dict[Cell, Cell]:
    """The portals that do more than an ordinary fall past holes would."""
    if layout.gravity is not None:
        return dict(layout.portals)
    is_cell, jumping = layout.start.board != HOLE, {}
    walls = [sheet for sheet in layout.start._sheets if sheet.kind.place == Place.WALL]
    for entrance, outlet in layout.portals:
        is_straight = entrance[1] == outlet[1] and entrance[0] < outlet[0]
        is_plain = is_straight and not is_cell[entrance[0] + 1 : outlet[0], outlet[1]].any()
        if not is_plain or any(sheet.layers[entrance] or sheet.layers[outlet] for sheet in walls):
            jumping[entrance] = outlet
    return jumping


def pack_routes(level: Any, layout: Layout, portals: Mapping[Cell, Cell]) -> int:
    """Gives the features that they need."""
    is_turned, ways, entrances = layout.gravity is not None, directions(layout), dict(layout.portals)
    if is_turned:
        jumps = [
            (cell, target, THROUGH_WALLS if cell in entrances else ways[cell[0]][cell[1]])
            for cell, target in falls(layout).items()
        ]
        _pack_route(level["falls"], jumps)
    elif layout.portals or layout.flags.holes_stop:
        _pack_route(level["falls"], [(cell, target, THROUGH_WALLS) for cell, target in portals.items()])
        level["ledges"] = bitboard_of(
            set(cells_of(layout.start.board != HOLE)) - (falls(layout).keys() - portals.keys())
        )
    _pack_route(level["conveyors"], [(cell, target, THROUGH_WALLS) for cell, target in conveyor_steps(layout)])
    if is_turned or portals:
        _pack_slides(level, slides(layout), ways)
    elif layout.flags.slide:  # no loop is possible, and what bars a slide is seen as the game goes
        level["slides"][[SOUTH_EAST, 4 + SOUTH_WEST]] = EVERYWHERE
    return those_that_hold(
        {features.TURNED: is_turned, features.PORTALS: portals, features.CONVEYORS: layout.conveyors}
    )


def pack_flow(level: Any, layout: Layout) -> None:
    depth = depths(layout)
    level["depths"].reshape(MAX_SIDE, MAX_SIDE).T[: depth.shape[0], : depth.shape[1]] = depth
    level["greatest_depth"] = depth.max()
    ways = [(cell_index(cell), *later) for cell, way in downstream(layout).items() for later in way]
    indexes, rows, cols = np.array(ways, np.intp).reshape(-1, 3).T
    np.bitwise_or.at(level["downstream"], (indexes, cols), (1 << rows).astype(np.uint16))


def pack_streams(level: Any, layout: Layout) -> None:
    """For what goes a cell at a time, with the flow or against it."""
    ahead, ways, entrances = falls(layout), directions(layout), dict(layout.portals)
    n_ways_in = Counter(ahead.values())
    level["ahead"] = level["behind"] = NONE
    for cell, target in ahead.items():
        level["ahead"][cell_index(cell)] = cell_index(target)
        level["ways"][cell_index(cell)] = THROUGH_WALLS if cell in entrances else ways[cell[0]][cell[1]]
        level["behind"][cell_index(target)] = cell_index(cell) if n_ways_in[target] == 1 else NONE


def pack_paths(level: Any, layout: Layout) -> None:
    level["n_paths"] = len(layout.paths)
    for record, path in zip(level["paths"], layout.paths, strict=False):
        edges = [sorted(pair) for pair in itertools.pairwise(path)]
        for name, (down, right) in (("rightward", (0, 1)), ("downward", (1, 0))):
            record[name] = bitboard_of(one for one, other in edges if other == (one[0] + down, one[1] + right))
        fill(record, cells=bitboard_of(path[:-1]), end=bitboard_of(path[-1:]))


def _pack_slides(level: Any, pairs: list[tuple[Cell, Cell]], ways: list[list[int]]) -> None:
    starts: list[list[Cell]] = [[] for _ in range(8)]
    for (row, col), (to_row, to_col) in pairs:
        (ahead_row, ahead_col), left_hand = STEPS[ways[row][col]], STEPS[ways[row][col] - 1]
        side = (to_row - row - ahead_row, to_col - col - ahead_col) != left_hand
        starts[4 * side + _DIAGONALS[to_row - row, to_col - col]].append((row, col))
    level["slides"] = [bitboard_of(cells) for cells in starts]


def _group(jumps: list[tuple[Cell, Cell, int]]) -> list[_Jumps]:
    groups: list[_Jumps] = []
    for source, target, way in sorted(jumps):
        link = target[1], target[0] - source[0]
        group = next((group for group in groups if group.can_take(way, source[1], link)), None)
        if group is None:
            groups.append(group := _Jumps(way))
        group.pairs.append((source, target))
        group.links[source[1]] = link
    return groups


def _pack_route(route: Any, jumps: list[tuple[Cell, Cell, int]]) -> None:
    groups = _group(jumps)
    for shift, group in zip(route["shifts"], groups, strict=False):
        sources, targets = (bitboard_of(cells) for cells in zip(*group.pairs, strict=True))
        fill(shift, sources=sources, targets=targets, way=group.way)
        for col, (to_col, rows_down) in group.links.items():
            shift["source_columns"][to_col], shift["factors"][to_col] = column_choice(col), 1 << rows_down % MAX_SIDE
            shift["target_columns"][col], shift["back_factors"][col] = column_choice(to_col), 1 << -rows_down % MAX_SIDE
        route["sources"] |= shift["sources"]
        route["targets"] |= shift["targets"]
    fill(route, n_shifts=len(groups), has_rivals=len({target for _, target, _ in jumps}) < len(jumps))


_color_bounds = functools.lru_cache(maxsize=256)(color_bounds)


def _even_colors(weights: tuple[float, ...]) -> list[int]:
    colors = [color for color, weight in enumerate(weights) if weight > 0]
    return colors if len({weights[color] for color in colors}) == 1 else []


def _pack_weights(row: Any, cols: list[int], weights: list[tuple[float, ...]]) -> None:
    even = {each: _even_colors(each) for each in set(weights)}
    nibbles = {each: sum(color << 28 - 4 * n for n, color in enumerate(colors)) for each, colors in even.items()}
    row["color_bounds"].reshape(MAX_SIDE, MAX_COLORS)[cols] = [_color_bounds(each) for each in weights]
    row["n_even_colors"][cols] = [len(even[each]) for each in weights]
    row["even_colors"][cols] = [nibbles[each] for each in weights]


def pack_colors(level: Any, layout: Layout) -> int:
    """Gives the features that they need."""
    bounds, n_colors = _color_bounds(layout.weights), sum(weight > 0 for weight in layout.weights)
    fill(level, color_weights=np.diff(bounds, prepend=0), n_colors=n_colors)
    level["deal_row"]["end_col"] = layout.dealt.shape[1]
    _pack_weights(level["deal_row"], list(range(MAX_SIDE)), [layout.weights])
    is_even = _even_colors(layout.weights) == list(range(n_colors))
    return 0 if is_even and all(spawner.weights == layout.weights for spawner in layout.spawners) else features.WEIGHTED


def pack_spawners(level: Any, layout: Layout, portals: Mapping[Cell, Cell], recipe: Callable[[Filling], int]) -> int:
    """Gives the features that they need."""
    rows: list[list[Spawner]] = []
    n_above = Counter[int]()
    for spawner in layout.spawners:
        place = n_above[spawner.cell[1]]
        rows += [[]] if place == len(rows) else []
        rows[place].append(spawner)
        level["spawners"][cell_index(spawner.cell)]["row"] = place
        n_above[spawner.cell[1]] += 1
    fallen, drops = open_falls(layout), _pack_drops(level, layout, recipe)
    patient, is_open = _patient_spawners(layout, fallen), (layout.start.board != HOLE) & ~permanent_pieces(layout)
    # A cap on tiles of a color would count those that other spawners gave ahead of their turn.
    has_first = any(spawner.first for spawner in layout.spawners)
    if has_first or not all(drop.parts or (drop.tile and drop.tile.special) for drop in drops):
        patient = {spawner.cell for spawner in layout.spawners}
    has_sky = layout.gravity is None
    n_sky_cells = 0
    for place, spawners in enumerate(rows):
        record, cells = level["spawner_rows"][place], [spawner.cell for spawner in spawners]
        tops = [cell for cell in cells if has_sky and is_open[cell] and cell not in patient]
        sky, cols = [cell for top in tops for cell in _straight_down(top, fallen, portals)], [col for _, col in cells]
        fill(record, cells=bitboard_of(cells), sky=bitboard_of(sky), first_lane=MAX_SIDE * place)
        fill(record, first_col=min(cols), end_col=max(cols) + 1)
        _pack_weights(record, cols, [spawner.weights for spawner in spawners])
        if sky:
            level["n_sky_rows"], n_sky_cells = place + 1, n_sky_cells + len(sky)
    fill(level, n_spawner_rows=len(rows), spawner_cells=bitboard_of(spawner.cell for spawner in layout.spawners))
    level["eager_spawners"] = bitboard_of(spawner.cell for spawner in layout.spawners if not spawner.drops_wait)
    level["patient_spawners"] = bitboard_of(patient)
    return those_that_hold(
        {
            features.TIMED_DROPS: level["n_timed_drops"],
            features.CHANCE_DROPS: level["n_drops"] > level["n_timed_drops"],
            features.FIRST_PIECES: has_first,
            features.SHELTERED: drops or has_first or len(rows) != 1 or n_sky_cells < is_open.sum(),
            # Portals can delay a spawner's turn, and the order of turns matters to drops.
            features.FALL_BEFORE_SPAWN: patient or (drops and (portals or layout.gravity is not None)),
        }
    )


def _straight_down(cell: Cell, fallen: Mapping[Cell, Cell], portals: Mapping[Cell, Cell]) -> Iterator[Cell]:
    yield cell
    while cell not in portals and fallen.get(cell) == (cell[0] + 1, cell[1]):
        cell = fallen[cell]
        yield cell


def _patient_spawners(layout: Layout, fallen: Mapping[Cell, Cell]) -> set[Cell]:
    """Those of each stream of falls in which two ways meet, or a piece can fall into a spawner."""

    def mouth(cell: Cell) -> Cell:
        while cell in fallen:
            cell = fallen[cell]
        return cell

    cells = [spawner.cell for spawner in layout.spawners]
    crowded = {mouth(cell) for cell, n_ways in Counter([*fallen.values(), *cells]).items() if n_ways > 1}
    return {cell for cell in cells if mouth(cell) in crowded} if crowded else set()


def _enough(filling: Filling, layout: Layout) -> tuple[int, int]:
    exiting = [part.name for part in filling.parts if layout.obstacles[part.name].exits]
    for goal in layout.goals:
        if goal.kind in exiting and goal.amount and not goal.counts_hits:
            return counter_of(goal, layout), goal.amount
    return 0, NO_LIMIT


def _pack_drops(level: Any, layout: Layout, recipe: Callable[[Filling], int]) -> list[Filling]:
    """Gives the cells that can drop."""
    timed: dict[TimedDrop, list[Cell]] = {}
    by_chance: dict[TimedDrop, list[Cell]] = {}  # the engine asks the same of a cap as of `at_most`
    for spawner in layout.spawners:
        for timed_drop in spawner.timed_drops:
            timed.setdefault(timed_drop, []).append(spawner.cell)
        for drop in spawner.chance_drops:
            by_chance.setdefault(TimedDrop(drop.filling, at_most=drop.cap), []).append(spawner.cell)
    drops, lists = [*timed.items(), *by_chance.items()], dict.fromkeys(s.chance_drops for s in layout.spawners)
    require_within(max(len(drops), sum(map(len, lists))), MAX_RECIPES, "different drops")
    for record, ((filling, at_least, every, *most), cells) in zip(level["drops"], drops, strict=False):
        fill(record, spawners=bitboard_of(cells), recipe=recipe(filling), at_least=at_least, every=every)
        record["counter"], record["enough"] = _enough(filling, layout)
        record["at_most"], record["per_move"] = (NO_LIMIT if limit is None else limit for limit in most)
    fill(level, n_timed_drops=len(timed), n_drops=len(drops))
    places, end = {drop: len(timed) + place for place, drop in enumerate(by_chance)}, 0
    for listed in filter(None, lists):
        for drop, bound in zip(listed, chance_bounds(drop.chance for drop in listed), strict=True):
            level["chances"][end], end = (bound, places[TimedDrop(drop.filling, at_most=drop.cap)]), end + 1
        for spawner in (spawner for spawner in layout.spawners if spawner.chance_drops == listed):
            record = level["spawners"][cell_index(spawner.cell)]
            fill(record, first_chance=end - len(listed), end_chance=end)
            level["spawner_rows"][record["row"]]["drop_bounds"][spawner.cell[1]] = bound
    return [drop.filling for drop, _ in drops]
