"""What the planner works out once for a level."""

import functools
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from match3np._bots.planner.terms import Terms
from match3np._core.cells import HOLE, STEPS
from match3np._engine import features
from match3np._engine.packed_level import PackedLevel
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.flow import cells_of, open_falls, permanent_pieces, slides
from match3np._level.layout import Layout
from match3np._packing.bitboards import Memory, bit_planes, fill
from match3np._packing.packing import pack

DISTANCE_BITS = 6
_FALL, _SLIDE, _SWAP = 1, 3, 4  # how much each way to the next cell adds to a distance


class Plan(Struct):
    distances: Annotated[Row[Bitboard], DISTANCE_BITS]  # from each cell to an exit
    entry_distance: int  # and from the spawners
    terms: Terms
    dry: PackedLevel  # the level without refills, in which a cascade holds only tiles that are on the board


plan_in = viewer(Plan)
NO_PLAN = Plan.allocate(0)


@functools.lru_cache(maxsize=32)
def plan_for(layout: Layout, worths: tuple[int, ...]) -> Memory:
    memory, packed = Plan.allocate(), pack(layout)
    plan = Plan.records(memory)[0]
    plan["dry"], plan["terms"] = PackedLevel.records(packed.memory)[0], worths
    # Tiles would slide into gaps that refills close.
    used = packed.features & ~(features.SLIDE | features.DROPS | features.AVOID_RUNS) | features.SHELTERED
    fill(plan["dry"], features=used, spawner_cells=0, n_spawner_rows=0, n_sky_rows=0, n_drops=0, n_timed_drops=0)
    if used & features.EXITS:
        distances = exit_distances(layout)
        entries = [distances[each.cell] for each in layout.spawners if each.chance_drops or each.timed_drops]
        fill(plan, distances=bit_planes(distances, DISTANCE_BITS), entry_distance=max(entries, default=0))
    return memory


def exit_distances(layout: Layout) -> NDArray[np.int64]:
    """How hard it is to bring a piece from each cell to an exit."""
    farthest = 2**DISTANCE_BITS - 1
    is_open = set(cells_of((layout.start.board != HOLE) & ~permanent_pieces(layout)))
    ways = [((row, col), (row + down, col + right), _SWAP) for row, col in is_open for down, right in STEPS]
    ways += [(cell, target, _SLIDE) for cell, target in slides(layout)]
    ways += [(cell, target, _FALL) for cell, target in open_falls(layout).items()]
    ways += [(loop[place - 1], cell, _FALL) for loop in layout.conveyors for place, cell in enumerate(loop)]
    distances = np.full(layout.dealt.shape, farthest)
    for cell in layout.exits:
        distances[cell] = 0
    if ways := [way for way in ways if is_open.issuperset(way[:2])]:
        sources, targets, lengths = (np.array(part).T for part in zip(*ways, strict=True))
        for _ in range(farthest):
            np.minimum.at(distances, tuple(sources), distances[tuple(targets)] + lengths)
    return distances
