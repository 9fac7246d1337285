"""Machine code for a kernel or a subroutine, from all the units that it inlines."""

import contextlib
import functools
import gc
import re
import sys
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler
from numba.core.caching import NullCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from match3np._jit import cache
from match3np._jit.hooks import NumbaChangedError, overriding, using_numba
from match3np._jit.lowering import UnitLibrary
from match3np._jit.symbols import symbol_for
from match3np._jit.units import UNITS, called_units

NOTICE = "Compiling for this machine, which can take half a minute. The code is kept for later runs."

_SUBROUTINES: dict[str, Any] = {}  # the libraries that are in this process, by symbol
_QUICK_TO_COMPILE = re.compile(r"match3np\._arrays\.(?!resolve)")  # the kernels that do not run the engine


@overriding
class _Library(UnitLibrary):
    subroutines: tuple[str, ...] | None = None

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.enable_object_caching()

    def add_ir_module(self, module: Any) -> None:
        if module.name == "wrapper":  # it unpacks Python's arguments: long code that runs once in a call
            for function in module.functions:
                for attribute in ("noinline", "optnone") if function.blocks else ():
                    function.attributes.add(attribute)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        module, inlined = self._final_module, _inlined_units(self._final_module)
        if inlined:
            module.link_in(_joined(inlined))
        for symbol in inlined:
            module.get_function(symbol).linkage = "internal"
        if inlined:
            # The rules' loops are short, and on vectors already: unrolled, they compile and run more slowly.
            options = llvm.create_pipeline_tuning_options(speed_level=2)
            options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
            builder = llvm.create_pass_builder(self.codegen._tm, options)
            passes = builder.getModulePassManager()
            passes.add_refprune_pass()
        else:
            passes, builder = self.codegen._module_pass_manager()
        passes.run(module, builder)
        # Only now is it known which calls are left.
        self.subroutines = called_units(module)
        for symbol in self.subroutines:
            if not _load_subroutine(symbol):
                _compile_subroutine(symbol)

    def _finalize_final_module(self) -> None:
        if self.subroutines is None:
            raise NumbaChangedError("it no longer calls _optimize_final_module")
        super()._finalize_final_module()


def _inlined_units(module: Any) -> list[str]:
    found, waiting = {}, list(called_units(module))
    while waiting:
        unit = UNITS[waiting.pop()]
        if unit.is_inlined and unit.symbol not in found:
            found[unit.symbol] = unit
            waiting += unit.callees
    return list(found)


def _joined(symbols: list[str]) -> Any:
    """By halves, since each link reads all of the module that it adds to."""
    if len(symbols) == 1:
        return llvm.parse_bitcode(UNITS[symbols[0]].bitcode)
    module = _joined(symbols[::2])
    module.link_in(_joined(symbols[1::2]))
    return module


def _compile_subroutine(symbol: str) -> None:
    library = _Library(symbol)
    library.add_llvm_module(llvm.parse_bitcode(UNITS[symbol].bitcode))
    library.finalize()
    _SUBROUTINES[symbol] = library
    cache.store(symbol, (library.subroutines, library.serialize_using_object_code()))


def _load_subroutine(symbol: str) -> bool:
    if symbol not in _SUBROUTINES and (code := _stored_code(symbol)):
        _SUBROUTINES[symbol] = cpu_target.target_context.codegen().unserialize_library(code)
    return symbol in _SUBROUTINES


def _stored_code(symbol: str) -> Any:
    """None unless all that it calls could be loaded, for LLVM ends the process at a symbol that it does not know."""
    subroutines, code = cache.load_code(symbol) or ((), None)
    return code if all(map(_load_subroutine, subroutines)) else None


@overriding
class KernelCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(function.__qualname__)
        with contextlib.ExitStack() as stack, using_numba(TypeError):
            if gc.isenabled():  # it would walk numba's many small objects over and over
                stack.callback(gc.enable)
                gc.disable()
            return super().compile_extra(function)


@overriding
class KernelCache(NullCache):
    def __init__(self, function: Any) -> None:
        self._function = function

    @using_numba(TypeError)
    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that loading needs. numba would also import its whole library
        if code := _stored_code(symbol_for(self._function, signature)):
            return compiler.CompileResult._rebuild(context, *code)
        if not _QUICK_TO_COMPILE.match(self._function.__module__):
            _announce_compile()
        return None

    @using_numba(TypeError)
    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            cache.store(symbol_for(self._function, signature), (result.library.subroutines, result._reduce()))
        cache.remove_stale_files()


@functools.cache
def _announce_compile() -> None:
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr is not None:
            print(NOTICE, file=sys.stderr)
