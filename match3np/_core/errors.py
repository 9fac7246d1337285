"""The errors and warnings that users may want to tell apart. Other bad input is a plain ValueError or TypeError."""

import logging
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from match3np._core.text import first_few

LOG = logging.getLogger("match3np")


class LevelError(ValueError):
    """A level that cannot be read or played."""


class IllegalMoveError(ValueError):
    """A move that the rules do not allow. The game is unchanged."""


class Match3Warning(UserWarning):
    """Something that works, but may not be what was meant."""


def first_names(names: Sequence[str], most: int = 10) -> str:
    """Names for a message, which stays short however many they are."""
    return first_few(names, most, repr)


def warn(message: str) -> None:
    """Issue a Match3Warning at the user's own line, however deep in the package we are."""
    package = Path(__file__).parents[1]
    frame, depth = sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(package):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, Match3Warning, stacklevel=depth)
