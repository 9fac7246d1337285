"""The decorators through which all compiled code goes.

numba optimizes and assembles every function again for each level of callers above it, which for rules written as
many small functions would take minutes. So only a `kernel` is optimized, once, with all its `inline` functions in it.
"""

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from match3np._jit.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

BOUNDSCHECK = os.environ.get("MATCH3NP_BOUNDSCHECK", "0") not in ("", "0")


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = njit(nogil=True, error_model="numpy", boundscheck=BOUNDSCHECK, no_cfunc_wrapper=True)(function)
    dispatcher._cache = KernelCache(f"{function.__module__}.{function.__qualname__}", BOUNDSCHECK)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Let compiled code call a function, with positional arguments, at no cost."""
    return _register(function, is_inlined=True)


def subroutine(function: Function) -> Function:
    """Like `inline`, but the call stays a call, which keeps a rare path out of a hot loop."""
    return _register(function, is_inlined=False)


class _Unoptimized(JITCodeLibrary):
    """LLVM code that is only ever linked into a kernel."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.blocks and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _register(function: Function, is_inlined: bool) -> Function:
    @functools.cache
    def compiled(*arguments: Any) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = False  # the kernel keeps its arrays alive, so no references need be counted here
        flags.error_model, flags.boundscheck, flags.forceinline = "numpy", BOUNDSCHECK, is_inlined
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _Unoptimized(target.codegen(), function.__qualname__)
        result = compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)
        if target.data_model_manager[result.signature.return_type].contains_nrt_meminfo():
            raise TypeError(f"{function.__qualname__} returns an array, which only a kernel may do")
        return result

    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            # Without `unliteral`, each constant argument would get a compilation of its own.
            return None if keywords else compiled(*map(types.unliteral, arguments)).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = compiled(*signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(call)
    return function
