"""A small network over a position's counts and planes. Its first unit is linear, and the others are rectified."""

from typing import Annotated

from match3np._bots.evaluation.terms import N_TERMS
from match3np._core.cells import MAX_CELLS
from match3np._jit.bitboards.operations import WORDS, any_set, count, lowest_bit, word_in
from match3np._jit.decorators import inline
from match3np._jit.structs import Row, Struct
from match3np._jit.vectors import Bitboard, Reals, reals, sum_of_lanes, where_positive

MAX_PLANES = 128
_MOST_OUTPUT = 100  # far past any true value. CPUs differ in how they make a whole number of what is out of range
N_GOAL_INPUTS = 6  # further goals share the last
BIAS, FIRST_GOAL, N_INPUTS = N_TERMS, N_TERMS + 1, N_TERMS + 1 + N_GOAL_INPUTS


class Sight(Struct):
    """A position, as the evaluator sees it."""

    counts: Annotated[Row[int], N_INPUTS]  # the terms, 1, and the cost of each goal's work
    sum_of_terms: int
    planes: Annotated[Row[Bitboard], MAX_PLANES]


class PlaneRows(Struct):
    shared: Reals  # by all its cells
    of_cells: Annotated[Row[Reals], MAX_CELLS]


class Network(Struct):
    n_planes: int
    leaks: Reals  # each unit's slope below 0
    outputs: Reals
    scales: Annotated[Row[float], N_INPUTS]  # that bring each count to about 1
    of_counts: Annotated[Row[Reals], N_INPUTS]
    planes: Annotated[Row[PlaneRows], MAX_PLANES]  # last, so that those which a level lacks can be left off


@inline
def _sum_of_rows(rows: PlaneRows, cells: Row[Bitboard], place: int) -> Reals:
    sums = rows.shared * reals(float(count(cells[place])))
    for word in range(WORDS):
        bits = word_in(cells, WORDS * place + word)
        while bits:
            sums, bits = sums + rows.of_cells[64 * word + lowest_bit(bits)], bits & (bits - 1)
    return sums


@inline
def sums_of_planes(network: Network, planes: Row[Bitboard]) -> Reals:
    sums = reals(0.0)
    for place in range(network.n_planes):
        if any_set(planes[place]):
            sums += _sum_of_rows(network.planes[place], planes, place)
    return sums


@inline
def change_in_sums(network: Network, planes: Row[Bitboard], before: Row[Bitboard]) -> Reals:
    """The moves from one position differ in few cells, so this is much quicker than summing again."""
    sums = reals(0.0)
    for place in range(network.n_planes):
        if any_set(planes[place] ^ before[place]):
            rows = network.planes[place]
            sums += rows.shared * reals(float(count(planes[place]) - count(before[place])))
            for word in range(WORDS):
                now = word_in(planes, WORDS * place + word)
                bits = now ^ word_in(before, WORDS * place + word)
                while bits:
                    bit, bits = lowest_bit(bits), bits & (bits - 1)
                    sums += rows.of_cells[64 * word + bit] * reals(float(2 * (now >> bit & 1) - 1))
    return sums


@inline
def units_of(network: Network, sight: Sight, sums: Reals) -> Reals:
    for place in range(N_INPUTS):
        sums += network.of_counts[place] * reals(sight.counts[place] * network.scales[place])
    return sums


@inline
def slopes_of(network: Network, units: Reals) -> Reals:
    return where_positive(units, reals(1.0), network.leaks)


@inline
def output_of(network: Network, units: Reals) -> float:
    output = sum_of_lanes(units * slopes_of(network, units) * network.outputs)
    return output if abs(output) < _MOST_OUTPUT else 0.0
