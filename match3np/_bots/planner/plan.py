"""The planner's terms, whose weights `benchmarks/fit_planner.py` fits, and what it works out once for a level."""

import functools
from pathlib import Path
from typing import Annotated, Any

import tomli

from match3np._bots.weights import UNIT
from match3np._engine import features
from match3np._engine.packed_level import PackedLevel
from match3np._engine.packing.level import pack
from match3np._engine.packing.memory import Memory, bit_planes, fill
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.flow import exit_distances
from match3np._level.layout import Layout

TERM_WEIGHTS_FILE = Path(__file__).with_name("term_weights.toml")


class Terms(Struct):
    """In the units of `Weights`. A cost is taken off."""

    # The cost of work left on a goal
    color_tile: int
    points: int  # a tile's
    firing: int
    layer: int
    exit_step: int
    worst_goal: int  # on top of those, as a factor, for the goal with the most work left
    # The cost of each layer
    in_the_way: int
    last_layer: int
    on_needed: int
    near_needed: int
    at_edge: int  # these three, only where a goal needs it
    buried: int
    remote: int
    # The cost of a countdown
    running: int
    pressing: int
    critical: int
    # The value of specials
    striped: int
    wrapped: int
    fish: int
    color_bomb: int
    if_remote: int  # these three are factors on top of that
    if_dense: int
    if_early: int
    pair: int
    near_pair: int
    aimed: int  # for each needed cell in a special's line of fire
    aimed_remote: int
    # The value of the rest
    calmed: int  # a generator that was hit, and so will not make
    refilled: int
    refilled_few_colors: int  # on top of that, for each color fewer than six
    stirred: int  # a cell near a needed one that gets another tile
    first_wave: int
    next_move: int
    open_moves: int
    # The weights, as factors of a human's, by which it picks the moves to think about and judges the next move
    ordering_score: int
    ordering_specials: int
    ordering_pairs: int
    ordering_blockers: int
    ordering_low_rows: int


@functools.cache
def fitted_term_weights() -> tuple[int, ...]:
    term_weights = tomli.loads(TERM_WEIGHTS_FILE.read_text(encoding="utf-8"))
    return tuple(term_weights[name] for name in Terms.dtype.names or ())


def ordering_weights(term_weights: tuple[int, ...]) -> dict[str, Any]:
    """For `pack_weights`."""
    named = zip(Terms.dtype.names or (), term_weights, strict=True)
    return {name.removeprefix("ordering_"): value / UNIT for name, value in named if name.startswith("ordering_")}


DISTANCE_BITS = 6


class Plan(Struct):
    distances: Annotated[Row[Bitboard], DISTANCE_BITS]  # from each cell to an exit
    entry_distance: int  # and from the spawners
    terms: Terms
    dry: PackedLevel  # the level without refills, in which a cascade holds only tiles that are on the board


plan_in = viewer(Plan)
NO_PLAN = Plan.allocate(0)


@functools.lru_cache(maxsize=32)
def plan_for(layout: Layout, term_weights: tuple[int, ...]) -> Memory:
    memory, packed = Plan.allocate(), pack(layout)
    plan = Plan.records(memory)[0]
    plan["dry"], plan["terms"] = PackedLevel.records(packed.memory)[0], term_weights
    # Tiles would slide into gaps that refills close.
    used = packed.features & ~(features.SLIDE | features.DROPS | features.AVOID_RUNS) | features.SHELTERED
    fill(plan["dry"], features=used, spawner_cells=0, n_spawner_rows=0, n_sky_rows=0, n_drops=0, n_timed_drops=0)
    if used & features.EXITS:
        distances = exit_distances(layout, 2**DISTANCE_BITS - 1)
        entries = [distances[each.cell] for each in layout.spawners if each.chance_drops or each.timed_drops]
        fill(plan, distances=bit_planes(distances, DISTANCE_BITS), entry_distance=max(entries, default=0))
    return memory
