"""What a cell can hold, as the codes that arrays use. Stored levels and users' programs rely on them."""

from enum import IntEnum

Cell = tuple[int, int]

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))  # right, down, left, up
ARROWS = ">v<^"  # the same

EMPTY = 0
HOLE = -1

COLOR_NAMES = ("red", "green", "blue", "yellow", "purple", "orange", "cyan", "pink")
MAX_COLORS = len(COLOR_NAMES)
MAX_SIDE = 16
MAX_CELLS = MAX_SIDE * MAX_SIDE


class Special(IntEnum):
    """The codes in a `specials` plane."""

    NONE = 0
    STRIPED_ROW = 1
    STRIPED_COLUMN = 2
    WRAPPED = 3
    FISH = 4
    COLOR_BOMB = 5
    PRIMED = 6  # a wrapped tile between its two blasts
    PRIMED_WIDE = 7  # the same, from a pair of wrapped tiles


END_REASONS = ("won", "out_of_moves", "completed", "no_moves", "endless", "timer")
MAX_WAVES = 10_000
