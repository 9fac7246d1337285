"""The section "Words", and rules 34, 35 and 38: what the cells hold."""

from typing import NamedTuple

from tests.oracle.classic import copied
from tests.oracle.kinds import PLACES
from tests.oracle.matches import inside
from tests.oracle.streams import column_order
from tests.oracle.tiles import NO_TILE, colors_of, is_tile
from tests.oracle.tokens import Part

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
        self.was_hit = False  # since it was last due to make

    def height(self):
        return PLACES.index(self.kind.place), list(SIDES).index(self.side) if self.side else not self.kind.paints


def step(cell, direction):
    return cell[0] + direction[0], cell[1] + direction[1]


class Board:
    def lay_out(self, tiles, parts, kinds):
        self.board = copied(tiles)
        self.stacks = {}  # the things of each cell that has any, bottom first
        for (row, col), listed in sorted(parts.items()):
            for part in listed:
                kind = kinds[part.name]
                if kind.size == (1, 1) or not any(thing.kind is kind for thing in self.at((row, col))):
                    thing = Thing(kind, part)
                    for down in range(kind.size[0]):
                        for right in range(kind.size[1]):
                            self.stacks.setdefault((row + down, col + right), []).append(thing)
            names = [part.name for part in listed]
            self.stacks[row, col].sort(key=lambda thing: (thing.height(), names.index(thing.kind.name)))

    def __getitem__(self, cell):
        return self.board[cell[0]][cell[1]]

    def __setitem__(self, cell, tile):
        self.board[cell[0]][cell[1]] = tile

    def position(self):
        parts = {
            cell: [Part(thing.kind.name, thing.layers, thing.countdown, thing.side) for thing in stack]
            for cell, stack in self.stacks.items()
        }
        return Position(copied(self.board), parts)

    def has(self, cell):
        return inside(self.board, *cell) and self[cell].color != -1

    def at(self, cell, *places):
        stack = self.stacks.get(cell, ())
        return [thing for thing in stack if thing.kind.place in places] if places and stack else stack

    def above(self, thing, cell):
        """Walls are neither above nor under anything."""
        stack = self.stacks[cell]
        return [other for other in stack[stack.index(thing) + 1 :] if not other.side]

    def add(self, cell, thing):
        self.stacks[cell] = sorted([*self.at(cell), thing], key=Thing.height)

    def remove(self, cell, thing):
        self.stacks[cell].remove(thing)
        if not self.stacks[cell]:
            del self.stacks[cell]

    def take(self, cell, *places):
        """Lift the tile, and the things in these places."""
        tile, things = self[cell], list(self.at(cell, *places))
        self[cell] = NO_TILE
        for thing in things:
            self.remove(cell, thing)
        return tile, things

    def set_down(self, cell, taken):
        self[cell] = taken[0]
        for thing in taken[1]:
            self.add(cell, thing)

    def things(self, test):
        """The cells of each thing whose kind passes a test, all in column order."""
        found = {}
        cells = [cell for cell, stack in self.stacks.items() for thing in stack if test(thing.kind)]
        for cell in sorted(set(cells), key=column_order):
            for thing in self.stacks[cell]:
                if test(thing.kind):
                    found.setdefault(thing, []).append(cell)
        return found

    def edges(self, test=None):
        """Each pair of cells with a wall between, both ways round."""
        pairs = [
            (cell, step(cell, SIDES[thing.side]))
            for cell, stack in self.stacks.items()
            if stack[-1].side
            for thing in stack
            if thing.side and (test is None or test(thing.kind))
        ]
        return {*pairs, *((other, cell) for cell, other in pairs)}

    def hidden(self):
        return {cell for cell, stack in self.stacks.items() for thing in stack if thing.kind.hides}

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
        return any(cover.kind.holds for cover in self.at(cell, "cover"))

    def is_loose(self, cell):
        if cell not in self.stacks:
            return is_tile(self[cell])
        falls = is_tile(self[cell]) or any(piece.kind.falls for piece in self.at(cell, "piece"))
        return falls and not self.is_held(cell)

    def can_swap(self, cell):
        if cell not in self.stacks:
            return is_tile(self[cell])
        return self.has_piece(cell) and all(thing.kind.swaps for thing in self.at(cell, "piece", "cover"))
