"""Tiles. The codes are those of the public planes."""

from typing import NamedTuple

STRIPED_ROW, STRIPED_COLUMN, WRAPPED, FISH, COLOR_BOMB, PRIMED, PRIMED_WIDE = range(1, 8)

COLOR_NAMES = ("red", "green", "blue", "yellow", "purple", "orange", "cyan", "pink")
BY_CHANCE = -2  # the color of a `?` until it gets one


class Tile(NamedTuple):
    color: int = 0
    special: int = 0


NO_TILE = Tile()
HOLE = Tile(color=-1)
PLAIN_TILES = {color: Tile(color) for color in range(1, len(COLOR_NAMES) + 1)}


def is_tile(tile):
    return tile.color > 0 or tile.special > 0


def is_primed(tile):
    return tile.special in (PRIMED, PRIMED_WIDE)


def new_tile(color, special, specials):
    """Rule 15: a special keeps the color unless it has none."""
    return Tile(0 if special and specials.of(special).colorless else color, special)


def color_name(color):
    """A level names a color by its name or its number."""
    return COLOR_NAMES[int(color) - 1] if str(color).isdigit() else color


def color_number(color):
    return COLOR_NAMES.index(color_name(color)) + 1


def colors_of(board):
    return [[tile.color for tile in line] for line in board]


def cells_without_tile(board):
    return [(row, col) for row, line in enumerate(board) for col, tile in enumerate(line) if tile == NO_TILE]


def cells_with_special(board):
    return [(row, col) for row, line in enumerate(board) for col, tile in enumerate(line) if tile.special]


def primed_cells(board):
    return [(row, col) for row, col in cells_with_special(board) if is_primed(board[row][col])]


def cells_where(board, test):
    """The cells whose tile passes a test, in reading order."""
    return [(row, col) for row, line in enumerate(board) for col, tile in enumerate(line) if test(tile)]
