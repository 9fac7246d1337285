"""A fast match-3 simulator that tells how hard a level is."""

from match3np._basics.errors import IllegalMoveError
from match3np._grid.dealing import random_boards, shuffle
from match3np._grid.falling import apply_gravity, clear, refill
from match3np._grid.matches import find_matches
from match3np._grid.moves import has_move, legal_move_mask, swap
from match3np._grid.text import format_board, parse_board

__all__ = [
    "IllegalMoveError",
    "apply_gravity",
    "clear",
    "find_matches",
    "format_board",
    "has_move",
    "legal_move_mask",
    "parse_board",
    "random_boards",
    "refill",
    "shuffle",
    "swap",
]
