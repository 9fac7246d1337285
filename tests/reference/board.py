"""The section "Words", and rules 34, 35 and 38: what the cells hold."""

from collections import Counter
from typing import NamedTuple

from tests.reference.classic import copied
from tests.reference.kinds import PLACES
from tests.reference.streams import column_order
from tests.reference.tiles import HOLE, NO_TILE, colors_of, is_tile
from tests.reference.tokens import Part

SIDES = {"right": (0, 1), "bottom": (1, 0), "left": (0, -1), "top": (-1, 0)}


class Position(NamedTuple):
    board: list  # rows of tiles
    parts: dict  # the obstacles of each cell that has any, bottom first

    @property
    def jelly(self):
        layers = {cell: part.layers for cell, parts in self.parts.items() for part in parts if part.name == "jelly"}
        return [[layers.get((row, col), 0) for col in range(len(line))] for row, line in enumerate(self.board)]


class Thing:
    """All cells of a large object hold the same one."""

    def __init__(self, kind, part):
        self.kind = kind
        self.layers, self.countdown, self.side = part.layers, part.countdown, part.side
        self.colors, self.is_charged = list(kind.colors), False
        # By effect:
        self.ticks, self.facing, self.done, self.hit_since = Counter(), {}, set(), set()

    def is_nth_time(self, effect):
        return (self.ticks[effect] + 1) % effect.get("every", 1) == 0

    def tick(self, effect):
        if self.is_nth_time(effect):
            self.hit_since.discard(effect)
        self.ticks[effect] += 1

    def height(self):
        if not self.kind.takes_room:
            return 0, -2 if self.kind.buried else -1, self.kind.name
        return PLACES.index(self.kind.place), list(SIDES).index(self.side) if self.side else 0, ""


def step(cell, direction):
    return cell[0] + direction[0], cell[1] + direction[1]


class Board:
    def lay_out(self, tiles, parts, kinds):
        self.board, self.kinds = copied(tiles), kinds.values()
        self.cells = {(r, c) for r, line in enumerate(tiles) for c, tile in enumerate(line) if tile != HOLE}
        self.stacks = {}  # the obstacles of each cell that has any, bottom first
        self.lying = {kind: {} for kind in self.kinds}  # the same by kind: the cells of each obstacle
        for (row, col), listed in sorted(parts.items()):
            for part in listed:
                kind = kinds[part.name]
                if kind.size == (1, 1) or not any(instance.kind is kind for instance in self.at((row, col))):
                    instance = Thing(kind, part)
                    for down in range(kind.size[0]):
                        for right in range(kind.size[1]):
                            self.stacks.setdefault((row + down, col + right), []).append(instance)
                            self.lying[kind].setdefault(instance, []).append((row + down, col + right))
            if len(listed) > 1:
                names = [part.name for part in listed]
                self.stacks[row, col].sort(key=lambda instance: (instance.height(), names.index(instance.kind.name)))
        self.walls = self.edges()  # none is ever put, so only `remove` changes this
        self.hiding_kinds = {kind for kind in self.kinds if kind.hides}

    def __getitem__(self, cell):
        return self.board[cell[0]][cell[1]]

    def __setitem__(self, cell, tile):
        self.board[cell[0]][cell[1]] = tile

    def position(self):
        parts = {
            cell: [Part(instance.kind.name, instance.layers, instance.countdown, instance.side) for instance in stack]
            for cell, stack in self.stacks.items()
        }
        return Position(copied(self.board), parts)

    def has(self, cell):
        return cell in self.cells

    def at(self, cell, *places):
        if cell not in self.stacks:
            return ()
        return (
            [instance for instance in self.stacks[cell] if instance.kind.place in places]
            if places
            else self.stacks[cell]
        )

    def above(self, instance, cell):
        """Walls are neither above nor under anything."""
        stack = self.stacks[cell]
        return [other for other in stack[stack.index(instance) + 1 :] if not other.side]

    def add(self, cell, instance):
        self.stacks[cell] = sorted([*self.at(cell), instance], key=Thing.height)
        self.lying[instance.kind].setdefault(instance, []).append(cell)

    def remove(self, cell, instance):
        self.stacks[cell].remove(instance)
        if not self.stacks[cell]:
            del self.stacks[cell]
        self.lying[instance.kind][instance].remove(cell)
        if not self.lying[instance.kind][instance]:
            del self.lying[instance.kind][instance]
        if instance.side:
            self.walls = self.edges()

    def lift(self, instance):
        """The whole obstacle, and the marks on a piece. Returns its cells."""
        cells = list(self.lying[instance.kind].get(instance, ()))
        for cell in cells:
            for each in [instance, *self.at(cell, "mark")] if instance.kind.place == "piece" else [instance]:
                self.remove(cell, each)
        return cells

    def trade(self, one, other):
        a, b = self.take(one, "piece", "mark"), self.take(other, "piece", "mark")
        self.set_down(one, b)
        self.set_down(other, a)

    def floored(self):
        return self.cells_with(kind for kind in self.kinds if kind.place == "floor" and kind.takes_room)

    def take(self, cell, *places):
        """Lift the tile, and the obstacles in these places."""
        tile, instances = self[cell], self.at(cell, *places)
        self[cell] = NO_TILE
        for instance in instances:
            self.remove(cell, instance)
        return tile, instances

    def set_down(self, cell, taken):
        self[cell] = taken[0]
        for instance in taken[1]:
            self.add(cell, instance)

    def instances(self, kinds):
        """The cells of each obstacle of these kinds, all in column order."""
        return self.in_column_order([instance for kind in kinds for instance in self.lying[kind]])

    def in_column_order(self, instances):
        """With their cells. Those that start in one cell go bottom first."""
        cells = {instance: sorted(self.lying[instance.kind][instance], key=column_order) for instance in instances}

        def place(instance):
            return column_order(cells[instance][0]), self.stacks[cells[instance][0]].index(instance)

        return {instance: cells[instance] for instance in sorted(cells, key=place)} if len(cells) > 1 else cells

    def cells_with(self, kinds):
        return {cell for kind in kinds for cells in self.lying[kind].values() for cell in cells}

    def edges(self, test=None):
        """Each pair of cells with a wall between, both ways round."""
        pairs = [
            (cell, step(cell, SIDES[instance.side]))
            for cell, stack in self.stacks.items()
            if stack[-1].side
            for instance in stack
            if instance.side and (test is None or test(instance.kind))
        ]
        return {*pairs, *((other, cell) for cell, other in pairs)}

    def hidden(self):
        return self.cells_with(self.hiding_kinds) if self.hiding_kinds else ()

    def seen_colors(self):
        """The colors that can match."""
        colors = colors_of(self.board)
        for row, col in self.hidden():
            colors[row][col] = 0
        return colors

    def has_piece(self, cell):
        return is_tile(self[cell]) or bool(self.at(cell, "piece"))

    def is_plain(self, cell):
        if self[cell].color < 1 or self[cell].special or self.at(cell, "mark"):
            return False
        return not any(cover.kind.holds or cover.kind.hides or cover.kind.shields for cover in self.at(cell, "cover"))

    def is_held(self, cell):
        return any(instance.kind.holds for instance in self.stacks.get(cell, ()))

    def is_loose(self, cell):
        falls = is_tile(self[cell])
        for instance in self.stacks.get(cell, ()):
            if instance.kind.place == "piece":
                falls = instance.kind.falls
            elif instance.kind.holds:
                return False
        return falls

    def can_swap(self, cell):
        has_piece = is_tile(self[cell]) or self.rules.swap_into_empty
        for instance in self.stacks.get(cell, ()):
            if instance.kind.place in ("piece", "mark", "cover") and not instance.kind.swaps:
                return False
            has_piece |= instance.kind.place == "piece"
        return has_piece
