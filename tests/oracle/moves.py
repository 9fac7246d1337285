"""Rules 8 and 20. A move is (row, col, to_row, to_col)."""

from tests.oracle.board import SIDES
from tests.oracle.matches import match_through
from tests.oracle.streams import column_order
from tests.oracle.tiles import COLOR_BOMB, STRIPED_COLUMN, STRIPED_ROW, WRAPPED, is_tile


class Swaps:
    def __init__(self, state):
        self.state = state
        self.colors, self.hidden, self.walls = state.seen_colors(), state.hidden(), state.edges()

    def allow(self, one, other):
        """Of two pieces that share a side and can swap."""
        state = self.state
        a, b = state[one], state[other]
        if (one, other) in self.walls:
            return False
        if a.special or b.special:
            if (a.special and b.special) or state.rules.colorless:
                return True
            if COLOR_BOMB in (a.special, b.special) and is_tile(a) and is_tile(b):
                return True
        if a.color == b.color and (a == b or state.move_number > 0):
            return False
        self._show(one, b, other, a)
        square = state.rules.square
        found = match_through(self.colors, one, square, self.walls) or match_through(
            self.colors, other, square, self.walls
        )
        self._show(one, a, other, b)
        return found

    def _show(self, one, a, other, b):
        self.colors[one[0]][one[1]] = 0 if one in self.hidden else a.color
        self.colors[other[0]][other[1]] = 0 if other in self.hidden else b.color


def is_legal(state, move):
    one, other = move[:2], move[2:]
    if not all(state.has(cell) and state.can_swap(cell) for cell in (one, other)):
        return False
    if one == other:
        return state.rules.tap and state[one].special > 0
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1 and Swaps(state).allow(one, other)


def listed_moves(state):
    """The list of legal moves, in the random bot's order."""
    swaps, cells = Swaps(state), sorted(filter(state.can_swap, state.level.cells), key=column_order)
    movable = set(cells)
    aimed = {cell for cell in cells if state[cell].special in (STRIPED_ROW, STRIPED_COLUMN, WRAPPED)}
    moves = []
    for (down, right), among in zip(SIDES.values(), (movable, movable, aimed, aimed), strict=True):
        for cell in cells:
            other = (cell[0] + down, cell[1] + right)
            if cell in among and other in among and swaps.allow(cell, other):
                moves.append(cell + other)
    return moves + [cell + cell for cell in cells if state.rules.tap and state[cell].special]


def swap(state, one, other):
    if one != other:
        state.note("swap under a cover", state.at(one, "cover") or state.at(other, "cover"))
        state.note("swap of an obstacle", state.at(one, "piece") or state.at(other, "piece"))
        a, b = state.take(one, "piece", "mark"), state.take(other, "piece", "mark")
        state.set_down(one, b)
        state.set_down(other, a)
