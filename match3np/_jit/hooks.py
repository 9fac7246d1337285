"""Guards on numba's private parts. If one has moved, LLVM would end the process at a missing symbol."""

import contextlib
import inspect
from collections.abc import Iterator
from typing import TypeVar

import numba

Subclass = TypeVar("Subclass", bound=type)


class NumbaChangedError(ImportError):
    def __init__(self, cause: object) -> None:
        super().__init__(
            f"match3np does not work with numba {numba.__version__}, whose inner parts have changed ({cause}). "
            "Install match3np again, so that pip picks a numba that it supports"
        )


@contextlib.contextmanager
def using_numba(symptom: type[Exception] = AttributeError) -> Iterator[None]:
    """numba tells of faults in our own code with errors of its own, which pass."""
    try:
        yield
    except NumbaChangedError:
        raise
    except (ImportError, AttributeError, symptom) as error:
        raise NumbaChangedError(f"{type(error).__name__}: {error}") from error


def overriding(subclass: Subclass) -> Subclass:
    """For a class whose every method takes the place of one of numba's."""
    (base,) = subclass.__bases__
    for name, method in vars(subclass).items():
        if inspect.isfunction(method) and name != "__init__" and not hasattr(base, name):
            raise NumbaChangedError(f"{base.__name__} has no {name}")
    return subclass
