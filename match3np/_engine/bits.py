"""The named operations on bitboards in which the rules are written. A cell's index is 16 * col + row."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from match3np._basics.jit import inline
from match3np._engine.vectors import (
    BITBOARD,
    BOOL,
    I16,
    I32,
    I64,
    INT,
    LANES,
    WIDE_LANES,
    WORDS,
    Bitboard,
    call_llvm,
    constant,
    primitive,
    splat,
)

_COLUMN_NUMBERS = ir.Constant(LANES, list(range(16)))
_ALL_BITS = ir.IntType(256)


def _emit_peek(builder: Any, cells: Any, rows: int, cols: int) -> Any:
    if cols:
        order = [col + cols if 0 <= col + cols < 16 else 16 for col in range(16)]
        cells = builder.shuffle_vector(cells, constant(LANES, 0), ir.Constant(WIDE_LANES, order))
    return (builder.lshr if rows > 0 else builder.shl)(cells, constant(LANES, abs(rows)))


@intrinsic(prefer_literal=True)
def peek(_: Any, cells: Any, rows: Any, cols: Any) -> Any:
    """The cells that have one of `cells` so many rows below and columns to the right. The offsets are constants."""
    if not isinstance(rows, types.IntegerLiteral) or not isinstance(cols, types.IntegerLiteral):
        return None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_peek(builder, arguments[0], rows.literal_value, cols.literal_value)

    return BITBOARD(cells, rows, cols), emit


def _moved(rows: int, cols: int) -> Any:
    return primitive(BITBOARD, BITBOARD)(lambda builder, cells: _emit_peek(builder, cells, -rows, -cols))


up, down, left, right = _moved(-1, 0), _moved(1, 0), _moved(0, -1), _moved(0, 1)


@primitive(BITBOARD, BITBOARD, INT)
def up_by(builder: Any, cells: Any, rows: Any) -> Any:
    return builder.lshr(cells, splat(builder, rows))


@primitive(BITBOARD)
def nothing(builder: Any) -> Any:
    return constant(LANES, 0)


@primitive(BITBOARD, INT)
def rows(builder: Any, bits: Any) -> Any:
    """The rows whose bits are set."""
    return splat(builder, bits)


@primitive(BITBOARD, BOOL)
def everywhere_if(builder: Any, condition: Any) -> Any:
    return splat(builder, builder.sext(condition, I64))


@primitive(BITBOARD, BITBOARD)
def whole_columns(builder: Any, cells: Any) -> Any:
    return builder.sext(builder.icmp_unsigned("!=", cells, constant(LANES, 0)), LANES)


@primitive(INT, BITBOARD)
def row_bits(builder: Any, cells: Any) -> Any:
    """A bit for each row that has one of the cells."""
    return builder.zext(call_llvm(builder, "llvm.vector.reduce.or.v16i16", I16, cells), I64)


@primitive(BITBOARD, INT)
def cell_at(builder: Any, index: Any) -> Any:
    column = builder.icmp_unsigned("==", _COLUMN_NUMBERS, splat(builder, builder.lshr(index, I64(4))))
    return builder.and_(builder.sext(column, LANES), splat(builder, builder.shl(I64(1), builder.and_(index, I64(15)))))


@primitive(BOOL, BITBOARD)
def any_set(builder: Any, cells: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(cells, _ALL_BITS), _ALL_BITS(0))


@primitive(INT, BITBOARD)
def count(builder: Any, cells: Any) -> Any:
    in_words = call_llvm(builder, "llvm.ctpop.v4i64", WORDS, builder.bitcast(cells, WORDS))
    return call_llvm(builder, "llvm.vector.reduce.add.v4i64", I64, in_words)


@primitive(INT, INT)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The number of the lowest set bit."""
    return builder.cttz(bits, ir.IntType(1)(0))


@primitive(INT, INT)
def _highest_bit(builder: Any, bits: Any) -> Any:
    return builder.sub(I64(63), builder.ctlz(bits, ir.IntType(1)(0)))


@primitive(INT, BITBOARD)
def _column_bits(builder: Any, cells: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", cells, constant(LANES, 0)), I16), I64)


@primitive(BITBOARD, BITBOARD)
def upside_down(builder: Any, cells: Any) -> Any:
    return call_llvm(builder, "llvm.bitreverse.v16i16", LANES, cells)


@primitive(BITBOARD, BITBOARD, BITBOARD)
def overflow(builder: Any, cells: Any, factors: Any) -> Any:
    """The bits that `cells * factors` pushes out of each column."""
    product = builder.mul(builder.zext(cells, WIDE_LANES), builder.zext(factors, WIDE_LANES))
    return builder.trunc(builder.lshr(product, constant(WIDE_LANES, 16)), LANES)


def _emit_nth_bit(builder: Any, word: Any, rank: Any) -> Any:
    _, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    # These AMD processors have the instruction, but take hundreds of cycles over it.
    if "+bmi2" in features and cpu not in ("bdver4", "znver1", "znver2"):
        bit = call_llvm(builder, "llvm.x86.bmi.pdep.64", I64, builder.shl(I64(1), builder.and_(rank, I64(63))), word)
        return lowest_bit(builder, bit)
    position = I64(0)
    for width in (32, 16, 8, 4, 2, 1):
        n_lower = builder.ctpop(builder.and_(builder.lshr(word, position), I64((1 << width) - 1)))
        is_past = builder.icmp_unsigned(">=", rank, n_lower)
        rank = builder.select(is_past, builder.sub(rank, n_lower), rank)
        position = builder.select(is_past, builder.add(position, I64(width)), position)
    return position


@primitive(INT, BITBOARD, INT)
def nth_index(builder: Any, cells: Any, n: Any) -> Any:
    """The index of the n-th cell in column order, found without a branch."""
    words = [builder.extract_element(builder.bitcast(cells, WORDS), I32(i)) for i in range(4)]
    word, start, rank, n_before = words[0], I64(0), n, I64(0)
    for i in (1, 2, 3):
        n_before = builder.add(n_before, builder.ctpop(words[i - 1]))
        is_past = builder.icmp_unsigned(">=", n, n_before)
        # Masks in place of selects, which LLVM would turn into branches that cannot be predicted.
        mask = builder.sext(is_past, I64)
        word = builder.xor(word, builder.and_(mask, builder.xor(words[i - 1], words[i])))
        start = builder.add(start, builder.and_(mask, I64(64)))
        rank = builder.sub(rank, builder.and_(mask, builder.ctpop(words[i - 1])))
    return builder.add(start, _emit_nth_bit(builder, word, rank))


@inline
def either(condition: bool, if_true: Bitboard, if_false: Bitboard) -> Bitboard:
    """A choice without a branch."""
    return if_false ^ ((if_true ^ if_false) & everywhere_if(condition))


@inline
def whole_rows(cells: Bitboard) -> Bitboard:
    return rows(row_bits(cells))


@inline
def neighbors(cells: Bitboard) -> Bitboard:
    return up(cells) | down(cells) | left(cells) | right(cells)


@inline
def grown(cells: Bitboard) -> Bitboard:
    """The cells and the eight around each."""
    cells |= left(cells) | right(cells)
    return cells | up(cells) | down(cells)


@inline
def above_topmost(cells: Bitboard) -> Bitboard:
    """In each column, all that is above the topmost of the cells; the whole of a column that has none."""
    return (cells - rows(1)) & ~cells


@inline
def _leftmost_index(cells: Bitboard, row: int) -> int:
    return 16 * lowest_bit(_column_bits(cells & rows(1 << row))) + row


@inline
def first_index(cells: Bitboard) -> int:
    """The index of the first cell in reading order."""
    return _leftmost_index(cells, lowest_bit(row_bits(cells)))


@inline
def lowest_leftmost(cells: Bitboard) -> Bitboard:
    return cell_at(_leftmost_index(cells, _highest_bit(row_bits(cells))))
