"""Units: the LLVM code of one function for one set of types, which is kept on disk.

A unit only names the functions that it calls. Left to itself, numba would link, optimize and assemble each function
again for every level of callers above it, which for rules written as many small functions would take minutes.
"""

import functools
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from match3np._jit import cache
from match3np._jit.hooks import NumbaChangedError
from match3np._jit.lowering import UnitLibrary, declare, goes_by_address, lower
from match3np._jit.symbols import symbol_for
from match3np._jit.vectors import stack_room


class Unit(NamedTuple):
    symbol: str
    is_inlined: bool
    can_raise: bool
    return_type: Any
    callees: tuple[str, ...]
    bitcode: bytes


UNITS: dict[str, Unit] = {}  # by symbol. With a unit, it has all that the unit calls


@functools.cache
def unit_for(function: Any, argument_types: tuple[Any, ...]) -> Unit:
    symbol = symbol_for(function, argument_types)
    if not _load(symbol):
        UNITS[symbol] = _translate(function, argument_types, symbol)
        cache.store(f"{symbol}.unit", UNITS[symbol])
    return UNITS[symbol]


def emit_call(function: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The status is tested only if it can be other than 0, which takes bounds checks or the like."""
    if not isinstance(context.active_code_library, UnitLibrary):
        raise NumbaChangedError("it compiles a kernel into a library of its own")
    unit, exception = unit_for(function, signature.args), context.call_conv._get_excinfo_argument(builder.function)
    arguments = [
        builder.extract_value(each, 0) if goes_by_address(function, kind) else each
        for each, kind in zip(arguments, signature.args, strict=True)
    ]
    callee = declare(context, builder.module, unit.symbol, unit.return_type, [each.type for each in arguments])
    result = stack_room(builder, callee.args[0].type.pointee)
    callee.attributes.add("nounwind")
    if not unit.is_inlined:  # a call clobbers every vector register, and the code around it should not pay for that
        callee.attributes.add("cold")
    status = builder.call(callee, [result, exception if unit.can_raise else exception.type(ir.Undefined), *arguments])
    if unit.can_raise:
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            builder.ret(status)
    return context.get_returned_value(builder, unit.return_type, builder.load(result))


def called_units(module: Any) -> tuple[str, ...]:
    """The units that an LLVM module calls and does not hold."""
    return tuple(each.name for each in module.functions if each.is_declaration and each.name in UNITS)


def _load(symbol: str) -> bool:
    if symbol not in UNITS and (unit := cache.load_code(f"{symbol}.unit")) and all(map(_load, unit.callees)):
        UNITS[symbol] = unit
    return symbol in UNITS


def _translate(function: Any, argument_types: tuple[Any, ...], symbol: str) -> Unit:
    lowered = lower(function, argument_types, symbol)
    definition = lowered.module.globals[symbol]
    definition.attributes.add("alwaysinline" if function.is_inlined else "noinline")
    ends = (block.terminator for block in definition.blocks)
    can_raise = any(isinstance(end, ir.Ret) and getattr(end.return_value, "constant", 1) for end in ends)
    module = llvm.parse_assembly(str(lowered.module))
    for library in lowered.libraries:
        module.link_in(library._get_module_for_linking(), preserve=True)
    for each in module.functions:
        if each.name != symbol and not each.is_declaration:
            each.linkage = "internal"  # a part of numba's library, whose name may mean another in the next process
    _simplify(module, function.is_unrolled)
    return Unit(symbol, function.is_inlined, can_raise, lowered.return_type, called_units(module), module.as_bitcode())


def _simplify(module: Any, is_unrolled: bool) -> None:
    """Here once, and not in each copy that is inlined."""
    builder = cpu_target.target_context.codegen()._pass_builder(loop_vectorize=False)
    passes = builder.getModulePassManager() if is_unrolled else llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, builder)
