"""Checks on arguments, with errors that name the value and the cause."""

import difflib
import importlib
import math
import os
from collections.abc import Iterable
from numbers import Integral, Real
from types import ModuleType

import numpy as np

MAX_WORKERS = 1024


def whole_number(name: str, value: object, low: float = 0, high: float = math.inf) -> int:
    """`value` as an int from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} is {value!r}, but must be a whole number")
    _check_range(name, int(value), low, high)
    return int(value)


def real_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} is {value!r}, but must be a number")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise ValueError(f"{name} is {number}, but must be a finite number")
    _check_range(name, number, low, high)
    return number


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} is {value!r}, but must be True or False")
    return bool(value)


def worker_count(workers: object) -> int:
    """The number of threads asked for. None asks for one on each core that this process may use."""
    if workers is not None:
        return whole_number("workers", workers, 1, MAX_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def nearest(word: object, names: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest right one, or else all of them."""
    names = list(names)
    if close := difflib.get_close_matches(str(word).lower(), names, n=1):
        return f"; did you mean {close[0]!r}?"
    return f"; use one of {', '.join(names)}"


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"This needs {module}, which the extra match3np[{extra}] installs. "
            f'In the folder of the match3np source, run: pip install ".[{extra}]"'
        ) from error


def _check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        allowed = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} is {value:,}, but must be {allowed}")
