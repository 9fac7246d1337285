"""Counting a bitboard's cells, and finding the n-th in column order, without a branch.

Both read 64-bit words from memory, which leaves the work to the scalar units while the vector units go on.
"""

import functools
from itertools import accumulate
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from match3np._bitboard.operations import lowest_bit
from match3np._jit.vectors import (
    BITBOARD,
    I64,
    INT,
    LANES,
    call_llvm,
    cpu_has,
    cpu_name,
    opaque,
    primitive,
    stack_room,
    touching_only,
)

WORDS = 4  # in a bitboard


class _Words:
    """Emits code on the words at an address, which belong to the named field."""

    def __init__(self, builder: Any, address: Any, field: str) -> None:
        self.builder, self.field = builder, field
        self.address = opaque(builder, builder.bitcast(address, I64.as_pointer()))

    @classmethod
    def of_value(cls, builder: Any, cells: Any) -> "_Words":
        room = stack_room(builder, LANES)
        touching_only(builder, builder.store(cells, room), "words")
        return cls(builder, room, "words")

    def load(self, place: Any) -> Any:
        return touching_only(self.builder, self.builder.load(self.builder.gep(self.address, [place])), self.field)

    def counts(self, first: Any, n_words: int) -> list[Any]:
        return [self.builder.ctpop(self.load(self.builder.add(first, I64(place)))) for place in range(n_words)]

    def count(self, first: Any) -> Any:
        return functools.reduce(self.builder.add, self.counts(first, WORDS))

    def nth_index(self, n: Any, n_words: int) -> Any:
        builder, word = self.builder, I64(-1)
        counts_before = builder.bitcast(stack_room(builder, ir.ArrayType(I64, n_words)), I64.as_pointer())
        for place, n_before in enumerate(accumulate(self.counts(I64(0), n_words - 1), builder.add, initial=I64(0))):
            builder.store(n_before, builder.gep(counts_before, [I64(place)]))
            word = builder.add(word, builder.zext(builder.icmp_unsigned(">=", n, n_before), I64))
        rank = builder.sub(n, builder.load(builder.gep(counts_before, [word])))
        return builder.add(builder.shl(word, I64(6)), _emit_nth_bit(builder, self.load(word), rank))


def _emit_nth_bit(builder: Any, word: Any, rank: Any) -> Any:
    # These AMD processors have the instruction, but take hundreds of cycles over it.
    if cpu_has("bmi2") and cpu_name() not in ("bdver4", "znver1", "znver2"):
        bit = call_llvm(builder, "llvm.x86.bmi.pdep.64", I64, builder.shl(I64(1), builder.and_(rank, I64(63))), word)
        return lowest_bit(builder, bit)
    position = I64(0)
    for width in (32, 16, 8, 4, 2, 1):
        n_lower = builder.ctpop(builder.and_(builder.lshr(word, position), I64((1 << width) - 1)))
        is_past = builder.icmp_unsigned(">=", rank, n_lower)
        rank = builder.select(is_past, builder.sub(rank, n_lower), rank)
        position = builder.select(is_past, builder.add(position, I64(width)), position)
    return position


@primitive(INT, BITBOARD)
def count(builder: Any, cells: Any) -> Any:
    return _Words.of_value(builder, cells).count(I64(0))


@primitive(INT, BITBOARD, INT)
def nth_index(builder: Any, cells: Any, n: Any) -> Any:
    return _Words.of_value(builder, cells).nth_index(n, WORDS)


@intrinsic
def count_in(_: Any, row: Any, place: Any) -> Any:
    """`count(row[place])`, for a row of bitboards, read where it lies."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = _Words(builder, builder.extract_value(arguments[0], 0), row.name)
        return words.count(builder.mul(arguments[1], I64(WORDS)))

    return INT(row, INT), emit


@intrinsic
def word_in(_: Any, row: Any, place: Any) -> Any:
    """The 64 cells from index `64 * place` on, counted through a row of bitboards."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _Words(builder, builder.extract_value(arguments[0], 0), row.name).load(arguments[1])

    return INT(row, INT), emit


@intrinsic
def nth_index_in_two(_: Any, row: Any, n: Any) -> Any:
    """`nth_index` through a row's first bitboard and on through its second, whose indexes start at 256."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _Words(builder, builder.extract_value(arguments[0], 0), row.name).nth_index(arguments[1], 2 * WORDS)

    return INT(row, INT), emit


@primitive(INT, INT)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@primitive(INT, INT)
def unforeseen(builder: Any, bits: Any) -> Any:
    """The same bits, which LLVM cannot see through. It would turn work with them back into a branch."""
    return opaque(builder, bits)
