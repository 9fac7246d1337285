"""A number from 0 to 7 in each cell, as three bitboards. Sums stop at 7, and differences at 0."""

from typing import NamedTuple

from match3np._jit.bitboards.operations import code_bit, count, nothing
from match3np._jit.decorators import inline
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard


class Tally(NamedTuple):
    ones: Bitboard
    twos: Bitboard
    fours: Bitboard


@inline
def one_in(cells: Bitboard) -> Tally:
    return Tally(cells, nothing(), nothing())


@inline
def number_in(cells: Bitboard, number: int) -> Tally:
    return Tally(cells & code_bit(number, 0), cells & code_bit(number, 1), cells & code_bit(number, 2))


@inline
def load_tally(planes: Row[Bitboard], first: int) -> Tally:
    return Tally(planes[first], planes[first + 1], planes[first + 2])


@inline
def store_tally(planes: Row[Bitboard], first: int, tally: Tally) -> None:
    planes[first], planes[first + 1], planes[first + 2] = tally


@inline
def some(tally: Tally) -> Bitboard:
    return tally.ones | tally.twos | tally.fours


@inline
def several(tally: Tally) -> Bitboard:
    return tally.twos | tally.fours


@inline
def only_in(tally: Tally, cells: Bitboard) -> Tally:
    return Tally(tally.ones & cells, tally.twos & cells, tally.fours & cells)


@inline
def full_in(tally: Tally, cells: Bitboard) -> Tally:
    return Tally(tally.ones | cells, tally.twos | cells, tally.fours | cells)


@inline
def at_least_one_in(tally: Tally, cells: Bitboard) -> Tally:
    return Tally(tally.ones | (cells & ~several(tally)), tally.twos, tally.fours)


@inline
def plus(one: Tally, other: Tally) -> Tally:
    carry = one.ones & other.ones
    twos, fours = one.twos ^ other.twos, one.fours ^ other.fours
    next_carry = (one.twos & other.twos) | (carry & twos)
    overflowing = (one.fours & other.fours) | (next_carry & fours)
    return full_in(Tally(one.ones ^ other.ones, twos ^ carry, fours ^ next_carry), overflowing)


@inline
def less(one: Tally, other: Tally) -> Tally:
    borrow = ~one.ones & other.ones
    twos, fours = one.twos ^ other.twos, one.fours ^ other.fours
    next_borrow = (~one.twos & other.twos) | (borrow & ~twos)
    below_zero = (~one.fours & other.fours) | (next_borrow & ~fours)
    return only_in(Tally(one.ones ^ other.ones, twos ^ borrow, fours ^ next_borrow), ~below_zero)


@inline
def greater(one: Tally, other: Tally) -> Tally:
    return plus(one, less(other, one))


@inline
def sum_in(tally: Tally, cells: Bitboard) -> int:
    return count(tally.ones & cells) + 2 * count(tally.twos & cells) + 4 * count(tally.fours & cells)
