"""The errors and warnings that users may want to tell apart. Other bad input is a plain ValueError or TypeError."""


class LevelError(ValueError):
    """A level that cannot be read or played."""


class IllegalMoveError(ValueError):
    """A move that the rules do not allow. The game is unchanged."""


class Match3Warning(UserWarning):
    """Something that works, but may not be what was meant."""
