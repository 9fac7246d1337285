"""Rules 31 and 32."""

from tests.oracle.goals import n_on_board
from tests.oracle.level import DROP_NAMES
from tests.oracle.pieces import (
    COLOR_BOMB,
    EMPTY,
    FISH,
    HOLE,
    INGREDIENT,
    STRIPED_COLUMN,
    STRIPED_ROW,
    SWIRL,
    WRAPPED,
    Piece,
    cells_where,
    is_loose,
    new_special,
)
from tests.oracle.streams import first_above

MAX_LEAVING_STEPS = 10_000
FROM_LEFT, FROM_RIGHT = -1, 1


class Fall:
    """One fall, until nothing moves. Each step returns whether it did anything."""

    def __init__(self, state, exits):
        self.state = state
        self.exits = exits
        self.origin = {cell: cell for cell in cells_where(state.board, lambda piece: piece not in (EMPTY, HOLE))}
        self.empty = set(cells_where(state.board, EMPTY.__eq__))
        self.collected = []
        self.n_leaving_steps = 0

    @property
    def endless(self):
        return self.n_leaving_steps == MAX_LEAVING_STEPS

    def run(self):
        while not self.endless and (self.drop() or self.spawn() or self.leave() or self.slide()):
            pass

    def put(self, cell, piece):
        self.state[cell] = piece
        self.empty.remove(cell)

    def take(self, cell):
        piece, self.state[cell] = self.state[cell], EMPTY
        self.empty.add(cell)
        return piece

    def move(self, source, target):
        self.put(target, self.take(source))
        if source in self.origin:
            self.origin[target] = self.origin.pop(source)

    def drop(self):
        above, moved = self.state.level.above, False
        while falls := [cell for cell in self.empty if cell in above and is_loose(self.state[above[cell]])]:
            for cell in falls:
                self.move(above[cell], cell)
                if above[cell] in self.state.level.portals:
                    self.state.seen["portal"] += 1
            moved = True
        return moved

    def spawn(self):
        ready = [spawner for spawner in self.state.level.spawners if spawner.cell in self.empty]
        for spawner in ready:
            self.put(spawner.cell, next_piece(self.state, spawner))
        return bool(ready)

    def leave(self):
        leaving = [cell for cell in self.exits if self.state[cell] == Piece(blocker=INGREDIENT)]
        for cell in leaving:
            self.take(cell)
            self.origin.pop(cell, None)
        self.collected += leaving
        self.state.done["ingredients"] += len(leaving)
        self.n_leaving_steps += bool(leaving)
        return bool(leaving)

    def slides(self, side):
        """(source, target) for each piece that could slide in from one side."""
        return [
            ((row - 1, col + side), (row, col))
            for row, col in self.empty
            if row > 0 and 0 <= col + side < self.state.level.cols and is_loose(self.state[row - 1, col + side])
        ]

    def slide(self):
        if not self.state.rules.slide:
            return False
        left, right = self.slides(FROM_LEFT), self.slides(FROM_RIGHT)
        slides = self.state.chance.one_of([left, right]) if left and right else left or right
        for source, target in slides:
            self.move(source, target)
            self.state.seen["slide by a draw" if left and right else "slide from one side"] += 1
        return bool(slides)


def next_piece(state, spawner):
    k = state.n_spawned[spawner.cell]
    state.n_spawned[spawner.cell] += 1
    state.seen["second spawner in a column"] += spawner.lane >= 16
    color = first_above(spawner.color_bounds, state.tiles.draw(spawner.lane, k))
    place = spawner.drop_bounds[-1] and first_above(spawner.drop_bounds, state.drops.draw(spawner.lane, k))
    if not place or held_back(state, spawner, DROP_NAMES[place - 1]):
        return Piece(color)
    name = DROP_NAMES[place - 1]
    state.seen["dropped " + name] += 1
    if name in ("ingredient", "swirl"):
        return Piece(blocker=INGREDIENT if name == "ingredient" else SWIRL)
    stripe = STRIPED_ROW if k % 2 == 0 else STRIPED_COLUMN
    special = {"striped": stripe, "wrapped": WRAPPED, "color_bomb": COLOR_BOMB, "fish": FISH}[name]
    return new_special(special, color, state.rules)


def held_back(state, spawner, name):
    """Whether a plain tile comes in place of a drop."""
    thing = name + "s" if name in ("ingredient", "swirl") else name
    if name in spawner.caps and n_on_board(state, thing) >= spawner.caps[name]:
        state.seen["cap reached"] += 1
        return True
    wanted = state.level.goals.get("ingredients", "all")
    if name == "ingredient" and wanted != "all" and state.done["ingredients"] + n_on_board(state, thing) >= wanted:
        state.seen["enough ingredients"] += 1
        return True
    return False
