"""Rules 8 and 20. A move is (row, col, to_row, to_col)."""

from tests.reference.board import SIDES
from tests.reference.matches import match_through
from tests.reference.streams import column_order
from tests.reference.tiles import cells_with_special, is_tile


class Swaps:
    def __init__(self, state):
        self.state = state
        self.colors, self.hidden, self.walls = state.seen_colors(), state.hidden(), state.walls

    def allow(self, one, other):
        """Of two pieces that share a side and can swap."""
        state, colors, (row, col), (to_row, to_col) = self.state, self.colors, one, other
        a, b = state.board[row][col], state.board[to_row][to_col]
        if self.walls and (one, other) in self.walls:
            return False
        if a.special or b.special:
            if (a.special and b.special) or state.rules.colorless:
                return True
            if state.level.specials.of(a.special or b.special).colorless and is_tile(a) and is_tile(b):
                return True
        if a.color == b.color and (a == b or state.move_number > 0):
            return False
        before, square = (colors[row][col], colors[to_row][to_col]), state.rules.square
        colors[row][col] = 0 if one in self.hidden else b.color
        colors[to_row][to_col] = 0 if other in self.hidden else a.color
        found = match_through(colors, one, square, self.walls) or match_through(colors, other, square, self.walls)
        colors[row][col], colors[to_row][to_col] = before
        return found


def is_legal(state, move):
    one, other = move[:2], move[2:]
    if not all(state.has(cell) and state.can_swap(cell) for cell in (one, other)):
        return False
    if one == other:
        return state.rules.tap and state[one].special > 0
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1 and Swaps(state).allow(one, other)


def legal_moves(state):
    """In the random bot's order."""
    swaps, movable = Swaps(state), set(filter(state.can_swap, state.cells))
    specials = [cell for cell in cells_with_special(state.board) if cell in movable]
    aimed = {cell for cell in specials if state.level.specials.of(state[cell].special).is_centered}
    for side, among in zip(SIDES, (movable, movable, aimed, aimed), strict=True):
        for cell, other in state.level.pairs[side] if among else ():
            if cell in among and other in among and swaps.allow(cell, other):
                yield cell + other
    if state.rules.tap:
        yield from (cell + cell for cell in sorted(specials, key=column_order))


def swap(state, one, other):
    if one != other:
        state.note("swap under a cover", state.at(one, "cover") or state.at(other, "cover"))
        state.note("swap of an obstacle", state.at(one, "piece") or state.at(other, "piece"))
        state.note("swap_into_empty", not (state.has_piece(one) and state.has_piece(other)))
        state.trade(one, other)
