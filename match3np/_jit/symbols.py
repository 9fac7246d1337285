"""Names for compiled code that change with all that the code depends on, and with nothing else.

A function's name covers its bytecode and, in turn, the functions, constants and structs that it mentions. So an edit
discards only the code that it touches, whichever file it is in.
"""

import enum
import functools
import hashlib
import os
import re
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba import types
from numba.core.registry import cpu_target

BOUNDSCHECK = os.environ.get("MATCH3NP_BOUNDSCHECK", "0") not in ("", "0")

# Read on import, so that an upgrade under a running notebook cannot file old code under the new name.
_MACHINERY = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}  # known by their versions
_digests: dict[Any, str] = {}


def symbol_for(function: Any, argument_types: tuple[Any, ...]) -> str:
    """The name of a function's code for these types, in LLVM and on disk."""
    name = re.sub(r"\W", "", function.__name__, flags=re.ASCII)
    return f"m3.{name}.{_hash(_surroundings(), _describe(function), _describe(argument_types))}"


@functools.cache
def _surroundings() -> str:
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    options = BOUNDSCHECK, numba.config.BOUNDSCHECK, int(numba.config.OPT)
    return _hash(_MACHINERY, versions, options, cpu_target.target_context.codegen().magic_tuple())


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _describe(value: Any, attributes: tuple[str, ...] = ()) -> Any:
    """Plain data that is the same in every process. Of a module, only the named attributes count."""
    if isinstance(value, classmethod | property) or callable(value):
        value = getattr(value, "fget", None) or getattr(value, "__wrapped__", value)
    match value:
        case ModuleType() if not _is_library(value.__name__):
            found = {name: vars(value)[name] for name in attributes if name in vars(value)}
            return [(name, _describe(each, attributes)) for name, each in found.items()]
        case ModuleType():
            return value.__name__
        case FunctionType() | type() if _is_library(value.__module__):
            return value.__qualname__
        case FunctionType() | type() | types.Type():
            if value not in _digests:
                _digests[value] = "itself"
                _digests[value] = _hash(_describe(_parts_of(value)))
            return _digests[value]
        case CodeType():
            return value.co_code, value.co_names, value.co_argcount, _describe(value.co_consts)
        case dict():
            return [(key, _describe(each, attributes)) for key, each in value.items()]
        case tuple() | list():
            return [_describe(each) for each in value]
        case np.ndarray():
            return str(value.dtype), value.tolist()
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(value))


def _parts_of(value: Any) -> Any:
    if isinstance(value, FunctionType):
        names = _names_in(value.__code__)
        mentioned = {name: value.__globals__[name] for name in names if name in value.__globals__}
        enclosed = [_describe(cell.cell_contents, names) for cell in value.__closure__ or ()]
        return value.__code__, _describe(mentioned, names), enclosed, value.__defaults__, vars(value)
    if isinstance(value, types.Function):
        return value.typing_key
    if isinstance(value, types.Type):
        return {name: part for name, part in vars(value).items() if name != "_code"}
    if issubclass(value, enum.Enum):
        return list(value)
    if issubclass(value, tuple):
        return value.__name__, getattr(value, "_fields", ())
    return {name: part for name, part in vars(value).items() if callable(part) or not name.startswith("__")}


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names_in(constant))
    return (*code.co_names, *inner)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
