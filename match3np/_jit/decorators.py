"""The decorators through which all compiled code goes."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

from match3np._jit.linking import KernelCache, KernelCompiler
from match3np._jit.symbols import BOUNDSCHECK
from match3np._jit.units import emit_call, unit_for

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    options = {"nogil": True, "error_model": "numpy", "boundscheck": BOUNDSCHECK, "no_cfunc_wrapper": True}
    dispatcher = njit(pipeline_class=KernelCompiler, **options)(function)
    dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Let compiled code call a function, with positional arguments, at no cost. Each caller compiles a copy."""
    return _register(function, is_inlined=True)


def unrolled(function: Function) -> Function:
    """Like `inline`, for a function whose loops are short and of a fixed length. No other loop is written out."""
    return _register(function, is_inlined=True, is_unrolled=True)


def subroutine(function: Function) -> Function:
    """Like `inline`, but it becomes machine code once, for all callers. It knows no argument as a constant."""
    return _register(function, is_inlined=False)


def _register(function: Function, is_inlined: bool, is_unrolled: bool = False) -> Function:
    vars(function).update(is_inlined=is_inlined, is_unrolled=is_unrolled)

    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            # Without `unliteral`, each constant argument would get a compilation of its own.
            kinds = tuple(map(types.unliteral, arguments))
            return None if keywords else signature(unit_for(function, kinds).return_type, *kinds)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(functools.partial(emit_call, function))
    return function
