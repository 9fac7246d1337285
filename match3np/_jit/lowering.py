"""From one Python function to LLVM code, by those few of numba's steps that the engine's plain functions need.

They have no closures, comprehensions, `raise`, `print`, array expressions or references to count.
"""

import functools
import itertools
from collections import Counter
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import bytecode, cgutils, compiler, funcdesc, interpreter, ir_utils, lowering, ssa, typed_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.errors import TypingError
from numba.core.ir import Assign
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack

from match3np._jit.hooks import overriding
from match3np._jit.structs import Reference, refer
from match3np._jit.symbols import BOUNDSCHECK


class UnitLibrary(JITCodeLibrary):
    """One whose code may call units. No other would find them."""


class Lowered(NamedTuple):
    module: Any
    return_type: Any
    libraries: list[Any]  # the parts of numba's own library that it calls


def lower(function: Any, argument_types: tuple[Any, ...], symbol: str) -> Lowered:
    flags = compiler.Flags()
    flags.nrt = False  # the kernel keeps its arrays alive
    flags.error_model, flags.boundscheck = "numpy", BOUNDSCHECK
    target = compiler._make_subtarget(cpu_target.target_context, flags)
    identity = bytecode.FunctionIdentity.from_function(function)
    code = ssa.reconstruct_ssa(interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity)))
    code._definitions = ir_utils.build_definitions(code.blocks)
    with ConfigStack().enter(flags):
        kinds, returned, calls, _ = typed_passes.type_inference_stage(_TYPING, target, code, argument_types, None)
        if isinstance(returned, types.Optional) or target.data_model_manager[returned].contains_nrt_meminfo():
            raise TypingError(f"{function.__qualname__} returns {returned}, which only a kernel may do")
        code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            code, kinds, returned, calls, mangler=lambda *_, **__: symbol, inline=False, noalias=False, abi_tags=()
        )
        library = UnitLibrary(target.codegen(), symbol)  # only to learn what is linked to it
        with target.push_code_library(library):
            emitter = _Emitter(target, library, description, code)
            emitter.lower_normal_function(description)
    return Lowered(emitter.module, returned, list(dict.fromkeys(library._linking_libraries)))


def declare(context: Any, module: Any, symbol: str, return_type: Any, arguments: list[Any]) -> Any:
    """As in numba, it gives a status, and takes room for a result and an exception before these LLVM types."""
    start = context.call_conv.get_function_type(return_type, ())
    return cgutils.get_or_insert_function(module, ir.FunctionType(start.return_type, [*start.args, *arguments]), symbol)


def goes_by_address(function: Any, kind: Any) -> bool:
    """Whether such an argument leaves its tag behind. Only inlined code could know that as a constant."""
    return not function.is_inlined and isinstance(kind, Reference)


@overriding
class _Emitter(lowering.Lower):
    def init(self) -> None:
        """What the first block sets once and for all needs no place in memory, which LLVM would only take apart."""
        super().init()
        targets = [[each.target.name for each in block.find_insts(Assign)] for block in self.blocks.values()]
        n_assignments = Counter(itertools.chain(*targets))
        self._singly_assigned_vars |= {name for name in targets[0] if n_assignments[name] == 1}

    def setup_function(self, description: Any) -> None:
        self._by_address = [goes_by_address(self.func_ir.func_id.func, kind) for kind in description.argtypes]
        passed = [
            cgutils.voidptr_t if by_address else self.context.get_value_type(kind)
            for kind, by_address in zip(description.argtypes, self._by_address, strict=True)
        ]
        self.function = declare(self.context, self.module, self.library.name, description.restype, passed)
        self.entry_block = self.function.append_basic_block("entry")
        self.builder = ir.IRBuilder(self.entry_block)

    def extract_function_arguments(self) -> None:
        passed = zip(self.call_conv.get_arguments(self.function), self._by_address, strict=True)
        self.fnargs = [refer(self.builder, each) if by_address else each for each, by_address in passed]

    def lower_expr(self, result_type: Any, expression: Any) -> Any:
        """A `range` as a plain counter. numba's keeps a second count, and can raise, so that callers would test."""
        iterated = self.typeof(expression.value.name) if expression.op in ("getiter", "iternext") else None
        if iterated not in (types.range_state64_type, types.range_iter64_type):
            return super().lower_expr(result_type, expression)
        builder, struct = self.builder, functools.partial(self.context.make_helper, self.builder)
        span = struct(iterated, self.loadvar(expression.value.name))
        result = struct(result_type)
        if expression.op == "getiter":
            result.iter, result.stop, result.step = cgutils.alloca_once_value(builder, span.start), span.stop, span.step
        else:
            number, is_rising = builder.load(span.iter), builder.icmp_signed(">", span.step, span.step.type(0))
            is_before, is_after = (builder.icmp_signed(order, number, span.stop) for order in "<>")
            result.first, result.second = number, builder.select(is_rising, is_before, is_after)
            builder.store(builder.add(number, span.step, flags=["nsw"]), span.iter)
        return result._getvalue()

    def lower_block(self, block: Any) -> None:
        """Without a frame around each instruction for the sake of errors, which the typing has found by now."""
        for instruction in block.body:
            self.loc = instruction.loc
            self.lower_inst(instruction)

    def alloca_lltype(self, name: str, kind: Any, datamodel: Any = None) -> Any:
        """Without asking LLVM for its size, which only a debugger needs."""
        return cgutils.alloca_once(self.builder, kind, name=name)

    def lower_binop(self, result_type: Any, expression: Any, operator: Any) -> Any:
        """Without three searches for a version that takes constants. LLVM folds those anyway."""
        context, function = self.context, _TYPING.resolve_value_type(operator)
        signature = _TYPING.resolve_function_type(function, self.fndesc.calltypes[expression].args, {})
        operands = list(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        result = context.get_function(function, signature)(self.builder, operands)
        return context.cast(self.builder, result, signature.return_type, result_type)


class _RememberedTyping:
    """numba's typing context, which by itself tries dozens of templates for each `&`, every time."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self.resolve_getattr = functools.cache(context.resolve_getattr)
        self._type_of_function = functools.cache(context.resolve_value_type)
        self._signature = functools.cache(lambda function, given: context.resolve_function_type(function, given, {}))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_value_type(self, value: Any) -> Any:
        return (self._type_of_function if callable(value) else self._context.resolve_value_type)(value)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return self._context.resolve_function_type(function, arguments, keywords)
        return self._signature(function, tuple(arguments))


_TYPING = _RememberedTyping(cpu_target.typing_context)
