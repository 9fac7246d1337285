"""Rules 8 and 20. A move is (row, col, to_row, to_col)."""

from tests.oracle.matches import inside, swap_matches
from tests.oracle.pieces import (
    COLOR_BOMB,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    cells_where,
    colors_of,
    is_loose,
    is_plain,
)
from tests.oracle.streams import column_order

RIGHT, DOWN, LEFT, UP = (0, 1), (1, 0), (0, -1), (-1, 0)


def can_swap(state, colors, one, other):
    """Whether two loose pieces that are next to each other may trade places."""
    a, b = state[one], state[other]
    if a.special or b.special:
        if (a.special and b.special) or state.rules.colorless:
            return True
        if COLOR_BOMB in (a.special, b.special) and (is_plain(a) or is_plain(b)):
            return True
    return a != b and swap_matches(colors, one, other, state.rules.square)


def is_legal(state, move):
    one, other = move[:2], move[2:]
    if not all(inside(state.board, *cell) and is_loose(state[cell]) for cell in (one, other)):
        return False
    if one == other:
        return state.rules.tap and state[one].special > 0
    next_to = abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
    return next_to and can_swap(state, colors_of(state.board), one, other)


def listed_moves(state):
    """The list of legal moves, in the random bot's order."""
    colors = colors_of(state.board)
    loose = set(cells_where(state.board, is_loose))
    cells = sorted(loose, key=column_order)
    aimed = {cell for cell in cells if state[cell].special in (STRIPED_ROW, STRIPED_COLUMN, WRAPPED)}
    moves = []
    for (down, right), among in ((RIGHT, loose), (DOWN, loose), (LEFT, aimed), (UP, aimed)):
        for cell in cells:
            other = (cell[0] + down, cell[1] + right)
            if cell in among and other in among and can_swap(state, colors, cell, other):
                moves.append(cell + other)
    return moves + [cell + cell for cell in cells if state.rules.tap and state[cell].special]
