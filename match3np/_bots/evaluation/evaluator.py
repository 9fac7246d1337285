"""The one evaluator of positions, which each search takes as an argument."""

import functools
from typing import Annotated

from match3np._bots.evaluation.network import (
    BIAS,
    FIRST_GOAL,
    MAX_PLANES,
    N_GOAL_INPUTS,
    N_INPUTS,
    Network,
    PlaneRows,
    Sight,
    change_in_sums,
    output_of,
    sums_of_planes,
    units_of,
)
from match3np._bots.evaluation.terms import (
    DISTANCE_BITS,
    N_COMMON_PLANES,
    N_TERMS,
    NEEDED_COLORS,
    POINTS,
    TERMS,
    ExitDistances,
    count_chances,
    count_obstacles,
    count_specials,
    work_left,
)
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.goals import needed_cells, unmet_subject
from match3np._engine.packed_level import PackedLevel
from match3np._engine.packing.level import pack
from match3np._engine.packing.memory import Memory, bit_planes, fill
from match3np._engine.pieces import specials
from match3np._engine.state import SCORE, State
from match3np._jit.bitboards.operations import any_set, nothing
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard, Reals
from match3np._level.flow import exit_distances
from match3np._level.layout import Layout

TermWeights = tuple[tuple[str, int], ...]
_MOST_POINTS = 1 << 40


class Evaluator(Struct):
    term_weights: Annotated[Row[int], N_TERMS]
    trust: float  # what 1 from the network is worth
    distances: ExitDistances
    dry: PackedLevel  # the level without refills, in which a cascade holds only tiles that are on the board
    sources: Annotated[Row[int], MAX_PLANES]  # for each of the network's planes, its place in `Board.extra`
    network: Network


evaluator_in = viewer(Evaluator)
NO_EVALUATOR = Evaluator.allocate(0)


def new_evaluator(layout: Layout, term_weights: TermWeights, n_planes: int) -> Memory:
    """With room for a network of so many planes."""
    memory = Evaluator.allocate(1, Evaluator.dtype.itemsize - (MAX_PLANES - n_planes) * PlaneRows.dtype.itemsize)
    evaluator, packed, named = Evaluator.records(memory)[0], pack(layout), dict(term_weights)
    evaluator["dry"], evaluator["term_weights"] = PackedLevel.records(packed.memory)[0], [named[name] for name in TERMS]
    # Tiles would slide into gaps that refills close.
    used = packed.features & ~(features.SLIDE | features.DROPS | features.AVOID_RUNS) | features.SHELTERED
    fill(evaluator["dry"], features=used, spawner_cells=0, n_spawner_rows=0, n_sky_rows=0, n_drops=0, n_timed_drops=0)
    if used & features.EXITS:
        distances = exit_distances(layout, 2**DISTANCE_BITS - 1)
        entries = [distances[each.cell] for each in layout.spawners if each.chance_drops or each.timed_drops]
        fill(evaluator["distances"], of_cells=bit_planes(distances, DISTANCE_BITS), of_spawners=max(entries, default=0))
    return memory


@functools.lru_cache(maxsize=32)
def general_evaluator(layout: Layout, term_weights: TermWeights) -> Memory:
    """The terms alone."""
    return new_evaluator(layout, term_weights, 1)


@subroutine
def look_at(sight: Sight, state: State, level: PackedLevel, evaluator: Evaluator, score_before: int) -> None:
    counts, planes, board, wanted = sight.counts, sight.planes, state.board, nothing()
    for place in range(N_INPUTS):
        counts[place] = place == BIAS
    for place in range(level.n_goals):
        term, n_left = work_left(state, level, evaluator.distances, level.goals[place])
        counts[term] += n_left
        counts[FIRST_GOAL + min(place, N_GOAL_INPUTS - 1)] -= n_left * evaluator.term_weights[term]
        if level.goals[place].subject < MAX_COLORS:
            wanted |= unmet_subject(state, level, level.goals[place])
    if level.n_goals == 0:
        counts[POINTS] = max(score_before - state.done[SCORE], -_MOST_POINTS) // max(level.points, 1)
    count_obstacles(counts, board, level)
    count_specials(counts, planes, board, level, _aims(state, level))
    count_chances(counts, planes, board, level)
    planes[NEEDED_COLORS], value = wanted, 0
    for place in range(N_COMMON_PLANES, evaluator.network.n_planes):
        planes[place] = board.extra[evaluator.sources[place]]
    for term in range(N_TERMS):
        value += evaluator.term_weights[term] * counts[term]
    sight.sum_of_terms = value


@inline
def _aims(state: State, level: PackedLevel) -> Bitboard:
    return needed_cells(state, level) if any_set(specials(state.board, level)) else nothing()


class Baseline(Struct):
    """The position from which the network reckons others by their differences."""

    planes: Annotated[Row[Bitboard], MAX_PLANES]
    sums: Reals
    is_set: int


@subroutine
def value_of(sight: Sight, evaluator: Evaluator, baseline: Baseline) -> int:
    """But for a constant."""
    network = evaluator.network
    if evaluator.trust == 0:
        return sight.sum_of_terms
    if baseline.is_set:
        sums = baseline.sums + change_in_sums(network, sight.planes, baseline.planes)
    else:
        sums = sums_of_planes(network, sight.planes)
        baseline.sums, baseline.is_set = sums, True
        for place in range(network.n_planes):
            baseline.planes[place] = sight.planes[place]
    return sight.sum_of_terms + int(evaluator.trust * output_of(network, units_of(network, sight, sums)))
