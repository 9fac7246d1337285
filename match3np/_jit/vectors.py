"""Teaches numba LLVM vector types of 16 lanes: two with a lane for each column, and one for a network.

LLVM lowers them to AVX-512, AVX2, SSE or NEON, with the same results on all.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

I8, I16, I32, I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
BYTES, LANES, WIDE_LANES = (ir.VectorType(lane, 16) for lane in (I8, I16, I32))
REAL_LANES = ir.VectorType(ir.FloatType(), 16)


class Bitboard:
    """A set of cells: 16 bits for each column, with row 0 in bit 0. `+`, `-` and `*` work column by column."""

    if TYPE_CHECKING:

        def __and__(self, other: "Bitboard") -> "Bitboard": ...
        def __invert__(self) -> "Bitboard": ...

        __or__ = __xor__ = __add__ = __sub__ = __mul__ = __and__


class Numbers:
    """Sixteen 32-bit numbers."""

    if TYPE_CHECKING:

        def __add__(self, other: "Numbers") -> "Numbers": ...

        __sub__ = __mul__ = __xor__ = __or__ = __add__


class Reals:
    """Sixteen 32-bit floats. No operation on them is fused or reordered, so all CPUs round alike."""

    if TYPE_CHECKING:

        def __add__(self, other: "Reals") -> "Reals": ...

        __sub__ = __mul__ = __add__


class VectorType(types.Type):
    def __init__(self, name: str, lane_bits: int, is_real: bool = False) -> None:
        self.lane_bits, self.is_real = lane_bits, is_real
        super().__init__(name)


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        lane = ir.FloatType() if vector_type.is_real else ir.IntType(vector_type.lane_bits)
        super().__init__(manager, vector_type, ir.VectorType(lane, 16))


BITBOARD, NUMBERS, REALS = VectorType("Bitboard", 16), VectorType("Numbers", 32), VectorType("Reals", 32, True)
INT, BOOL, FLOAT = types.int64, types.boolean, types.float64


def _define(function: Any, emit: Callable[..., Any], returns: Any, *takes: Any) -> None:
    class Template(ConcreteTemplate):
        key = staticmethod(function)
        cases = (returns(*takes),)

    infer_global(function, types.Function(Template))
    lower_builtin(function, *takes)(lambda context, builder, signature, arguments: emit(builder, *arguments))


def primitive(returns: Any, *takes: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that emits LLVM code, given a builder and the arguments, callable from compiled code."""

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        _define(emit, emit, returns, *takes)
        vars(emit)["types"] = returns, takes  # for `symbol_for`
        return emit

    return register


def constant(vector: Any, value: int) -> Any:
    return ir.Constant(vector, [value] * vector.count)


def splat(builder: Any, value: Any, vector: Any = LANES) -> Any:
    """A 64-bit value, cut to size, in every lane."""
    first = builder.insert_element(constant(vector, 0), builder.trunc(value, vector.element), I32(0))
    return builder.shuffle_vector(first, first, constant(ir.VectorType(I32, vector.count), 0))


def call_llvm(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def stack_room(builder: Any, kind: Any) -> Any:
    """The address of room for one value. Unlike numba's `alloca_once`, this does not fill it with zeros."""
    with builder.goto_entry_block():
        return builder.alloca(kind)


def look_up(builder: Any, name: str, table: Callable[[], list[list[int]]], index: Any) -> Any:
    """A bitboard from a constant table: one load, which is quicker than building it from a number."""
    if name not in builder.module.globals:
        entries = cgutils.make_bytearray(np.array(table()).astype(np.uint16).tobytes())
        cgutils.global_constant(builder.module, name, entries, "linkonce_odr").align = 32
    first = builder.bitcast(builder.module.globals[name], LANES.as_pointer())
    return builder.load(builder.gep(first, [index], inbounds=True))


def opaque(builder: Any, value: Any, constraint: str = "r") -> Any:
    """The same value, through an empty piece of assembly that keeps LLVM from rewriting what is done with it."""
    barrier = ir.InlineAsm(ir.FunctionType(value.type, [value.type]), "", f"={constraint},0")
    return builder.call(barrier, [value], attrs=("readnone", "nounwind"))


def settled(builder: Any, vector: Any) -> Any:
    """A vector that LLVM must take as it is, where it would pick slower AVX2 instructions by looking inside."""
    return opaque(builder, vector, "x") if cpu_has("avx2") else vector


def touching_only(builder: Any, access: Any, field: str) -> Any:
    """Tell LLVM that a load or store is of this field alone, so that it may keep others in registers."""
    add = builder.module.add_metadata
    kind = add([field, add(["match3np"]), I64(0)])
    access.set_metadata("tbaa", add([kind, kind, I64(0)]))
    return access


@primitive(BOOL, BOOL)
def rarely(builder: Any, condition: Any) -> Any:
    """The condition, with a hint that it seldom holds."""
    return call_llvm(builder, "llvm.expect.i1", condition.type, condition, condition.type(0))


@primitive(REALS, FLOAT)
def reals(builder: Any, value: Any) -> Any:
    """The value in every lane."""
    first = builder.insert_element(ir.Constant(REAL_LANES, None), builder.fptrunc(value, ir.FloatType()), I32(0))
    return builder.shuffle_vector(first, first, constant(WIDE_LANES, 0))


@primitive(REALS, REALS, REALS, REALS)
def where_positive(builder: Any, tested: Any, if_so: Any, if_not: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", tested, ir.Constant(REAL_LANES, None)), if_so, if_not)


@primitive(FLOAT, REALS)
def sum_of_lanes(builder: Any, values: Any) -> Any:
    for half in (8, 4, 2, 1):
        others = builder.shuffle_vector(values, values, ir.Constant(WIDE_LANES, [lane ^ half for lane in range(16)]))
        values = builder.fadd(values, others)
    return builder.fpext(builder.extract_element(values, I32(0)), ir.DoubleType())


def cpu_has(feature: str) -> bool:
    return f"+{feature}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def cpu_name() -> str:
    return str(cpu_target.target_context.codegen().magic_tuple()[1])


def _define_operators() -> None:
    for name in ("and_", "or_", "xor", "add", "sub", "mul"):
        for function in (getattr(operator, name), getattr(operator, f"i{name.rstrip('_')}")):
            for vector in (BITBOARD, NUMBERS):
                _define(function, getattr(ir.IRBuilder, name), vector, vector, vector)
            if name in ("add", "sub", "mul"):
                _define(function, getattr(ir.IRBuilder, f"f{name}"), REALS, REALS, REALS)
    _define(operator.invert, ir.IRBuilder.not_, BITBOARD, BITBOARD)


_define_operators()
