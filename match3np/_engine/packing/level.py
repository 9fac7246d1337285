"""From a level's layout to the engine's `PackedLevel`, and from its `State` to the position that users see."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, MAX_SIDE
from match3np._engine import features
from match3np._engine.packed_level import ALL_RUNS, NEW_RUNS, RUNS_BEHIND, PackedLevel
from match3np._engine.packing.memory import (
    EVERYWHERE,
    Memory,
    bit_planes,
    bitboard,
    bitboard_of,
    cell_index,
    fill,
    masks,
    numbers_of_bits,
)
from match3np._engine.packing.obstacles import ObstaclePacker, moving_bits
from match3np._engine.packing.sheet_plan import (
    PlannedSheet,
    Room,
    SheetPlan,
    has_deep_hits,
    has_effects,
    notes_of,
    plan_sheets,
    those_that_hold,
)
from match3np._engine.packing.ways import (
    jumping_portals,
    pack_colors,
    pack_flow,
    pack_paths,
    pack_routes,
    pack_spawners,
    pack_streams,
)
from match3np._engine.state import (
    COLOR_0,
    COLORED,
    MAX_EXTRA_PLANES,
    N_ORIGIN_PLANES,
    N_SPECIAL_PLANES,
    ORIGIN,
    SPECIAL_0,
    State,
)
from match3np._level.effects.effect import DOWNSTREAM, UPSTREAM
from match3np._level.flow import lasts_for_ever, permanent_pieces, sealed_cells
from match3np._level.layout import Layout
from match3np._level.obstacles.catalog import SHORTHANDS
from match3np._level.obstacles.kind import Obstacle, Place
from match3np._level.position import Position, Sheet
from match3np._level.rule_flags import RULE_FLAGS, RuleFlags
from match3np._level.vocabulary import kinds_of

# These get bits or fields below, or act through the level's routes. The engine reads any other by its number.
_FLAGS_WITH_OWN_CODE = {
    *("refill", "chain", "striped", "wrapped", "color_bomb", "square", "colorless", "tap", "wrapped_size"),
    *("wrapped_twice", "slide", "holes_stop", "bomb_hits_beside", "blasted_bomb", "avoid_runs", "one_special"),
    *("blast_only", "fish_count", "any_special"),
}
_AVOIDED_RUNS = {"new": NEW_RUNS, "behind": RUNS_BEHIND}
# With none of these, and all cells under the sky, each column just fills from the top.
_SHELTERING = features.HOLDS | features.WALL | features.EXITS | features.AVOID_RUNS | features.CONVEYORS
_SHELTERING |= features.PORTALS | features.TURNED


class Packed(NamedTuple):
    """A packed level, and what it takes to read the states of its games. It is shared, and kernels only read it."""

    memory: Memory
    features: int
    layout: Layout
    plan: SheetPlan

    def new_states(self, n: int) -> Memory:
        """Each with only the extra planes that this level uses."""
        return State.allocate(n, State.dtype.itemsize - (MAX_EXTRA_PLANES - self.plan.end_scratch) * EVERYWHERE.nbytes)


@functools.lru_cache(maxsize=32)
def pack(layout: Layout, *, is_traced: bool = False, rooms: frozenset[Room] = frozenset()) -> Packed:
    """A state means the same whether its level is traced or not."""
    memory, plan, portals = PackedLevel.allocate(), plan_sheets(layout, rooms), jumping_portals(layout)
    level = PackedLevel.records(memory)[0]
    _pack_settings(level, layout)
    _pack_pieces(level, layout)
    pack_flow(level, layout)
    fill(level, first_carried=ORIGIN if is_traced else ORIGIN + N_ORIGIN_PLANES, fresh_plane=plan.fresh_plane)
    fill(level, end_carried=plan.end_carried, end_conveyed=plan.end_conveyed, end_extra=plan.end_extra)
    obstacles = ObstaclePacker(level, layout, plan)
    used = obstacles.pack() | pack_colors(level, layout) | pack_routes(level, layout, portals)
    used |= pack_spawners(level, layout, portals, obstacles.recipe) | _board_features(layout)
    used |= _flag_features(layout, used) | _effect_features(layout) | features.TRACE * is_traced
    _pack_first_pieces(level, layout, plan, obstacles)
    pack_paths(level, layout)
    if used & features.PASSABLE or any(effect.move in (UPSTREAM, DOWNSTREAM) for effect in layout.effects):
        pack_streams(level, layout)
    if used & _SHELTERING or any(_can_block_a_fall(sheet, layout) for sheet in plan.sheets):
        used |= features.SHELTERED
    if used & features.SHELTERED and layout.flags.slide:
        used |= features.SLIDE
    level["features"] = used
    return Packed(memory, used, layout, plan)


def _pack_first_pieces(level: Any, layout: Layout, plan: SheetPlan, obstacles: ObstaclePacker) -> None:
    planes, counts = plan.n_first_left, np.zeros(layout.dealt.shape, np.int64)
    lists = dict.fromkeys(spawner.first for spawner in layout.spawners if spawner.first)
    spans = {first: obstacles.effects.pack_options(list(map(obstacles.recipe, first))) for first in lists}
    for spawner in (spawner for spawner in layout.spawners if spawner.first):
        level["spawners"][cell_index(spawner.cell)]["first_pieces"] = spans[spawner.first]
        counts[spawner.cell] = len(spawner.first)
    if planes:
        level["n_first_left"] = planes.start, len(planes)
        level["start"]["extra"][planes.start : planes.stop] = bit_planes(counts, len(planes))


def _can_block_a_fall(sheet: PlannedSheet, layout: Layout) -> bool:
    """But for the permanent pieces that a level starts with, which the sky allows for."""
    kind = sheet.kind
    return kind.place == Place.PIECE and not kind.falls and (sheet.is_put or not lasts_for_ever(layout, kind.name))


def _pack_settings(level: Any, layout: Layout) -> None:
    flags, scoring = layout.flags, layout.scoring
    fill(level, moves=layout.moves, avoided_runs=_AVOIDED_RUNS.get(str(flags.avoid_runs), ALL_RUNS))
    level["flags"] = [
        value if isinstance(value, int) else 2 * (value != getattr(RuleFlags, name))
        for name, value in vars(flags).items()
    ]
    fill(level, points=scoring.points, multiplier=scoring.multiplier, move_left_points=scoring.move_left)


def _pack_pieces(level: Any, layout: Layout) -> None:
    start = layout.start
    level["n_rows"], level["n_cols"] = start.board.shape
    fill(level, frame=bitboard(np.ones_like(start.board)), cells=bitboard(start.board != HOLE))
    is_cell = start.board != HOLE
    fill(
        level,
        fillable=bitboard(is_cell & ~sealed_cells(layout)),
        open_cells=bitboard(is_cell & ~permanent_pieces(layout)),
    )
    fill(level, dealt=bitboard(layout.dealt), exits=bitboard_of(layout.exits))
    level["start"]["planes"] = _piece_planes(start, layout.obstacles)


def _piece_planes(position: Position, kinds: Mapping[str, Obstacle]) -> NDArray[np.uint16]:
    moving = sum(moving_bits(kinds[sheet.kind.name]) * (sheet.layers > 0) for sheet in position._sheets)
    colors, is_colored = np.maximum(position.board - 1, 0) + moving, bitboard(position.board > 0)
    return np.concatenate([bit_planes(colors, 3), [is_colored], bit_planes(position.specials, N_SPECIAL_PLANES)])


def _board_features(layout: Layout) -> int:
    start = layout.start
    return those_that_hold(
        {
            features.HOLES: (start.board == HOLE).any(),
            features.STARTS_WITH_GAPS: layout.empty_cells.any(),
            features.SCATTER: layout.scattered or any(kind.anywhere for kind in layout.obstacles.values()),
            features.WIDE: not all(map(_suits_narrow_kernels, layout.obstacles.values()))
            or not layout.specials.are_presets
            or any(
                getattr(layout.flags, name) != getattr(RuleFlags, name)
                for name in RULE_FLAGS.keys() - _FLAGS_WITH_OWN_CODE
            ),
        }
    )


def _suits_narrow_kernels(kind: Obstacle) -> bool:
    """Those are built for the kinds that have a shorthand, as the catalog has them."""
    return kind.name in SHORTHANDS and replace(kind, points=0) == kinds_of()[kind.name]


def _flag_features(layout: Layout, used: int) -> int:
    flags = layout.flags
    has_specials = used & features.BLASTS
    return those_that_hold(
        {
            features.CHAIN: flags.chain,
            features.SQUARE: flags.square,
            features.COLORLESS: has_specials and flags.colorless,
            features.TAP: has_specials and flags.tap,
            features.ONE_SPECIAL: has_specials and flags.one_special,
            features.BLAST_ONLY: has_specials and flags.blast_only,
            features.BOMB_HITS_BESIDE: flags.bomb_hits_beside and used & features.BY_BESIDE,
            features.BOMBS_STAY: has_specials and flags.blasted_bomb == "stays",
            features.BOMBS_VANISH: has_specials and flags.blasted_bomb == "vanishes",
            features.AVOID_RUNS: flags.avoid_runs,
        }
    )


def _effect_features(layout: Layout) -> int:
    return those_that_hold(
        {
            features.EFFECTS | features.BLASTS: has_effects(layout),
            features.DEEP_HITS: has_deep_hits(layout),
            features.OWN_SPECIALS: not layout.specials.are_presets,
        }
    )


class PackedPosition(NamedTuple):
    planes: NDArray[np.uint16]
    extra: NDArray[np.uint16]

    def write_into(self, state: Any) -> None:
        board = state["board"]
        board["planes"], board["extra"][: len(self.extra)] = self.planes, self.extra


def pack_position(position: Position, packed: Packed) -> PackedPosition | None:
    """None if the level's sheets have no room for it. Of two heights, an obstacle takes the one that has."""
    extra = np.zeros((packed.plan.end_extra, MAX_SIDE), np.uint16)
    for given in (sheet for sheet in position._sheets if sheet.layers.any()):
        kind, tier, layers, countdowns, _ = given
        fitting = [
            sheet
            for sheet in packed.plan.sheets
            if sheet.kind.name == kind.name
            and (sheet.tier == tier or kind.place != Place.WALL)
            and layers.max() < 1 << len(sheet.layers)
            and (countdowns is None or countdowns.max() < 1 << len(sheet.countdown))
        ]
        if not fitting:
            return None
        sheet = min(fitting, key=lambda sheet: sheet.tier != tier)
        extra[sheet.layers.start : sheet.layers.stop] |= bit_planes(layers, len(sheet.layers))
        extra[sheet.presence] |= bitboard(layers)
        if kind.is_large:
            extra[sheet.corners] |= np.array(bitboard_of(given.corners()), np.uint16)
        if countdowns is not None:
            extra[sheet.countdown.start : sheet.countdown.stop] |= bit_planes(countdowns, len(sheet.countdown))
    return PackedPosition(_piece_planes(position, packed.layout.obstacles), extra)


def unpack_position(state: Any, packed: Packed) -> Position:
    board, start = state["board"], packed.layout.start
    planes = masks(board["planes"], start.board.shape)
    colors = (numbers_of_bits(planes[COLOR_0:COLORED]) + 1) * planes[COLORED]
    colors[start.board == HOLE] = HOLE
    extra = masks(board["extra"][: packed.plan.end_extra], start.board.shape)

    def counter(bits: range) -> Any:
        return numbers_of_bits(extra[bits.start : bits.stop]) if bits else None

    def taken(sheet: PlannedSheet) -> Any:
        return counter(sheet.notes[notes_of(sheet.kind).own :]) if sheet.kind.colors else None

    sheets = (
        Sheet(sheet.kind, sheet.tier, counter(sheet.layers), counter(sheet.countdown), taken(sheet))
        for sheet in packed.plan.sheets
    )
    return Position._of(colors, numbers_of_bits(planes[SPECIAL_0:]), tuple(sheets), packed.layout.specials)
