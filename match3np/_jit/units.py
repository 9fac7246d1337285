"""The first half of a compile: numba turns one Python function into a unit of LLVM code, which is kept on disk.

A unit only names the functions that it calls. Left to itself, numba would link, optimize and assemble each function
again for every level of callers above it, which for rules written as many small functions would take minutes.
"""

import functools
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, lowering, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from match3np._jit import cache
from match3np._jit.symbols import BOUNDSCHECK, symbol_for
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
    """numba's calling convention, without its many tests of a status that is mostly known to be 0."""
    unit, convention = unit_for(function, signature.args), context.call_conv
    kind = convention.get_function_type(unit.return_type, signature.args)
    result, exception = stack_room(builder, kind.args[0].pointee), convention._get_excinfo_argument(builder.function)
    packed = context.get_arg_packer(signature.args).as_arguments(builder, arguments)
    callee = cgutils.get_or_insert_function(builder.module, kind, unit.symbol)
    callee.attributes.add("nounwind")
    status = builder.call(callee, [result, exception, *packed])
    if unit.can_raise:
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            builder.ret(status)
    return context.get_returned_value(builder, unit.return_type, builder.load(result))


def called_units(module: Any) -> tuple[str, ...]:
    """The units that an LLVM module calls and does not hold."""
    return tuple(each.name for each in module.functions if each.is_declaration and each.name in UNITS)


def _load(symbol: str) -> bool:
    if symbol not in UNITS and (unit := cache.load(f"{symbol}.unit")) and all(map(_load, unit.callees)):
        UNITS[symbol] = unit
    return symbol in UNITS


def _translate(function: Any, argument_types: tuple[Any, ...], symbol: str) -> Unit:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # the kernel keeps its arrays alive, so no references need be counted here
    flags.error_model, flags.boundscheck = "numpy", BOUNDSCHECK
    target = cpu_target.target_context
    library = _UnitLibrary(target.codegen(), symbol)
    result = compiler.compile_extra(_TYPING, target, function, argument_types, None, flags, {}, library, _UnitCompiler)
    returned = result.signature.return_type
    if isinstance(returned, types.Optional) or target.data_model_manager[returned].contains_nrt_meminfo():
        raise TypeError(f"{function.__qualname__} returns {returned}, which only a kernel may do")
    module = library.simplified(function.is_inlined)
    return Unit(symbol, function.is_inlined, library.can_raise, returned, called_units(module), module.as_bitcode())


class _UnitLibrary(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        ends = (block.terminator for block in module.globals[self.name].blocks)
        self.can_raise = any(isinstance(end, ir.Ret) and getattr(end.return_value, "constant", 1) for end in ends)
        self._final_module = llvm.parse_assembly(str(module))

    def simplified(self, is_inlined: bool) -> Any:
        """The function, with private copies of the parts of numba's own library that it uses."""
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            if library is not rtsys.library:
                module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if function.name == self.name:
                function.add_function_attribute("alwaysinline" if is_inlined else "noinline")
            elif not function.is_declaration:
                function.linkage = "internal"
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self.codegen._pass_builder())
        return module


class _Lower(lowering.Lower):
    def init(self) -> None:
        super().init()
        self.fndesc.mangled_name = self.library.name

    def emit_environment_object(self) -> None:
        """A unit touches no Python object."""

    def lower_binop(self, result_type: Any, expression: Any, operator: Any) -> Any:
        """Without numba's three searches for a version that takes constants. LLVM folds those anyway."""
        context, kinds = self.context, self.fndesc.calltypes[expression].args
        function = _TYPING.resolve_value_type(operator)
        signature = _TYPING.resolve_function_type(function, kinds, {})
        operands = list(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        result = context.get_function(function, signature)(self.builder, operands)
        return context.cast(self.builder, result, signature.return_type, result_type)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "match3np_lowering"
    lowering_class = _Lower


class _UnitCompiler(compiler.CompilerBase):
    """Without numba's passes for closures, array expressions and reference counts."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("unit")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.DeadBranchPrune,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.InlineOverloads,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


class _RememberedTyping:
    """numba's typing context, which by itself tries dozens of templates for each `&`, every time."""

    def __init__(self) -> None:
        self._signatures: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        call = (function, tuple(arguments), tuple(dict(keywords).items()))
        if call not in self._signatures:
            self._signatures[call] = cpu_target.typing_context.resolve_function_type(function, arguments, keywords)
        return self._signatures[call]


_TYPING = _RememberedTyping()
