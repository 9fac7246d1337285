"""Rules 9 and 10."""

from tests.oracle.classic import copied
from tests.oracle.falling import Fall
from tests.oracle.matches import match_through
from tests.oracle.moves import listed_moves
from tests.oracle.pieces import COLOR_NAMES, TO_DEAL, cells_where, colors_of, is_plain
from tests.oracle.streams import first_above, shares

DEAL_TRIES = 1_000
SHUFFLE_TRIES = 100


class UndealableError(Exception):
    pass


def lay(state, colors, cell, color, amounts, stream):
    """Give a cell the color offered or, while that completes a match, one picked by the amounts. 0 if none will do."""
    amounts = list(amounts)
    while True:
        colors[cell[0]][cell[1]] = color
        if not match_through(colors, cell, state.rules.square):
            state[cell] = state[cell]._replace(color=color)
            return color
        amounts[color - 1] = 0
        if not any(amounts):
            return 0
        color = stream.pick(amounts)


def try_deal(state, attempt):
    bounds = state.level.color_bounds
    state.board = copied(state.level.board)
    colors = colors_of(state.board)
    for row, col in cells_where(state.board, lambda piece: piece.color == TO_DEAL):
        offered = first_above(bounds, state.deals.draw(col, 16 * attempt + row))
        if not lay(state, colors, (row, col), offered, shares(bounds), state.redraws):
            return False
    Fall(state, exits=()).run()
    return bool(listed_moves(state))


def deal(state):
    for attempt in range(DEAL_TRIES):
        if try_deal(state, attempt):
            return
        state.seen["deal started over"] += 1
    raise UndealableError


def try_shuffle(state, cells, stock):
    colors = colors_of(state.board)
    for row, col in cells:
        colors[row][col] = 0
    for cell in cells:
        color = lay(state, colors, cell, state.shuffles.pick(stock), stock, state.shuffles)
        if not color:
            return False
        stock[color - 1] -= 1
    return bool(listed_moves(state))


def shuffle(state):
    """Returns whether it worked."""
    board = copied(state.board)
    cells = cells_where(board, is_plain)
    stock = [sum(state[cell].color == color for cell in cells) for color in range(1, len(COLOR_NAMES) + 1)]
    for _ in range(SHUFFLE_TRIES):
        if try_shuffle(state, cells, list(stock)):
            return True
        state.seen["shuffle started over"] += 1
    state.board = board
    return False
