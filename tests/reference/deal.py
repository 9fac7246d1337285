"""Rules 9, 10 and 50."""

from tests.reference.avoiding import offenders, recolor
from tests.reference.classic import copied
from tests.reference.falling import Fall
from tests.reference.matches import match_through
from tests.reference.moves import legal_moves
from tests.reference.putting import kinds_in, put, put_large, rectangle, room_for
from tests.reference.streams import REDRAWS, Stream, first_above, shares
from tests.reference.tiles import BY_CHANCE, COLOR_NAMES, Tile, cells_where, colors_of

DEAL_TRIES = 1_000
SHUFFLE_TRIES = 100


class UndealableError(Exception):
    pass


class Laying:
    """Colors for cells, one after another."""

    def __init__(self, state, cells):
        self.state = state
        self.colors, self.hidden, self.walls = state.seen_colors(), state.hidden(), state.walls
        for row, col in cells:
            self.colors[row][col] = 0

    def lay(self, cell, color, amounts, stream):
        """The color offered or, while that completes a match, one picked by the amounts. 0 if none will do."""
        amounts = list(amounts)
        while True:
            self.colors[cell[0]][cell[1]] = 0 if cell in self.hidden else color
            if not match_through(self.colors, cell, self.state.rules.square, self.walls):
                self.state[cell] = Tile(color, self.state[cell].special)
                return color
            amounts[color - 1] = 0
            if not any(amounts):
                return 0
            color = stream.pick(amounts)


def places_for(shape, room):
    """The shape in each place where it fits, by its first cell."""
    top, left = min(shape)
    moved = {cell: [(row + cell[0] - top, col + cell[1] - left) for row, col in shape] for cell in room}
    return {cell: cells for cell, cells in moved.items() if room.issuperset(cells)}


def scatter_large(state, written, kind):
    room = room_for(state, written) - state.level.routes.conveyed
    room = {cell for cell in room if kind.place == "floor" or (state.is_plain(cell) and not state.at(cell, "cover"))}
    if corners := places_for(rectangle((0, 0), kind.size), room):
        put_large(state, state.extras.one_cell(corners), written)
    return bool(corners)


def bury(state):
    kinds = sorted((kind for kind in state.kinds if kind.buried), key=lambda kind: kind.name)
    room = state.floored() - state.cells_with(kind for kind in kinds if not kind.anywhere)
    for kind in (kind for kind in kinds if kind.anywhere and state.lying[kind]):
        if not (places := places_for(state.cells_with([kind]), room)):
            return False
        instances, cells = list(state.lying[kind]), places[state.extras.one_cell(places)]
        for instance in instances:
            state.lift(instance)
        for instance, cell in zip(instances, cells, strict=True):
            state.note("anywhere")
            state.add(cell, instance)
        room -= set(cells)
    return True


def scatter(state):
    """Returns whether all that is large or buried found room."""
    for written in state.level.scattered:
        if large := [kind for part in written.parts if (kind := state.level.kinds[part.name]).size != (1, 1)]:
            if not scatter_large(state, written, *large):
                return False
            continue
        barred = state.level.routes.exits if any(kind.exits for kind in kinds_in(state, written, "piece")) else ()
        cells = [cell for cell in state.level.cells if state.is_plain(cell) and not state.at(cell, "cover")]
        if cells := [cell for cell in cells if cell not in barred]:
            state.note("scattered obstacle" if written.parts else "booster")
            put(state, state.extras.one_cell(cells), written)
    return bury(state)


def try_deal(state, attempt):
    bounds = state.level.color_bounds
    state.start_over()
    cells = cells_where(state.board, lambda tile: tile.color == BY_CHANCE)
    for row, col in cells:
        state[row, col] = Tile(first_above(bounds, state.deals.draw(col, 16 * attempt + row)), state[row, col].special)
    recolor(state, cells, state.redraws)
    if offenders(state, set(cells), True):
        return False
    if not all(map(state.has_piece, state.cells)):
        Fall(state, exits=()).run()
    return scatter(state) and any(legal_moves(state))


def deal(state):
    for attempt in range(DEAL_TRIES):
        if try_deal(state, attempt):
            return
        state.note("deal started over")
    raise UndealableError


def deal_in_reading_order(state, seed, game):
    """As the array functions do, on a plain level. Returns the colors."""
    cells, bounds, redraws = state.level.cells, state.level.color_bounds, Stream(seed, game, REDRAWS)
    for attempt in range(DEAL_TRIES):
        laying = Laying(state, cells)
        offers = {(row, col): first_above(bounds, state.deals.draw(col, 16 * attempt + row)) for row, col in cells}
        if all(laying.lay(cell, offers[cell], shares(bounds), redraws) for cell in cells) and any(legal_moves(state)):
            return colors_of(state.board)
    raise UndealableError


def shuffle_in_reading_order(state):
    assert shuffle(state, draws_order=False)
    return colors_of(state.board)


def try_shuffle(state, cells, stock):
    laying = Laying(state, cells)
    for cell in cells:
        color = laying.lay(cell, state.shuffles.pick(stock), stock, state.shuffles)
        if not color:
            return False
        stock[color - 1] -= 1
    return any(legal_moves(state))


def shuffle(state, *, draws_order=True):
    """Returns whether it worked."""
    board = copied(state.board)
    cells = list(filter(state.is_plain, state.level.cells))
    stock = [sum(state[cell].color == color for cell in cells) for color in range(1, len(COLOR_NAMES) + 1)]
    for _ in range(SHUFFLE_TRIES):
        if try_shuffle(state, sorted(cells, key=state.shuffles.one_order()) if draws_order else cells, list(stock)):
            return True
        state.note("shuffle started over")
    state.board = board
    return False
