"""Rules 22, 35, 36, 38 and 45: what the hits of a wave do to the board as the wave found it."""

from collections import Counter

from tests.oracle.board import SIDES, step
from tests.oracle.goals import opened_kinds
from tests.oracle.matches import neighbors
from tests.oracle.tiles import COLOR_BOMB, is_tile


class Harm:
    """It grows while the wave is worked out, and leaves the board alone."""

    def __init__(self, state, matched):
        self.state, self.walls = state, state.edges()
        self.matched = matched
        self.is_blast_only = state.rules.blast_only and any(state[cell].special for cell in matched)
        self.blasted = set()
        self.bombed = set()  # the tiles that count as matched for `beside`
        self.set_off = set()  # specials that no shield keeps
        self.primed = {}  # cell: the code that it stays as
        self.struck = Counter()  # by kind: how many effects' `hits` it took
        self.opened = opened_kinds(state)
        self.cleared = set()  # of tiles
        self.harmed = {}  # thing: the cells in which it is
        self.unravelled = set()  # of things

    @property
    def damaged(self):
        return {cell for thing, cells in self.harmed.items() if not thing.side for cell in cells}

    @property
    def hit(self):
        return self.matched | self.blasted | self.damaged

    def reaches_tile(self, cell):
        """Whether a hit on the cell would."""
        state = self.state
        if cell in self.set_off:
            return True
        if state[cell].special == COLOR_BOMB and state.rules.blasted_bomb == "stays":
            return False
        return is_tile(state[cell]) and not any(thing.kind.shields for thing in state.at(cell, "mark", "cover"))

    def would_do_something(self, cell):
        """Rule 19: if the cell were blasted."""
        return self.reaches_tile(cell) or any(
            "blast" in thing.kind.hit_by and not (thing.kind.place == "floor" and is_tile(self.state[cell]))
            for thing in self._exposed(cell)
        )

    def update(self):
        state = self.state
        self.cleared = {cell for cell in self.matched | self.blasted if self.reaches_tile(cell)} - self.primed.keys()
        self.harmed = {}
        close = {near for cell in self.matched | self.blasted for near in (cell, *neighbors(state.board, cell))}
        for cell in close & state.stacks.keys():
            exposed = self._exposed(cell)
            for thing in state.at(cell):
                goes_with_tile = thing.kind.place == "mark" and cell in self.cleared
                if goes_with_tile or ((thing.side or thing in exposed) and self.causes(thing, cell)):
                    self.harmed.setdefault(thing, set()).add(cell)
        self._unravel()

    def _unravel(self):
        ends = [(thing, *cells) for thing, cells in self.harmed.items() if thing.kind.unravels and thing.layers == 1]
        self.unravelled = set()
        while ends:
            thing, cell = ends.pop()
            if thing not in self.unravelled:
                self.unravelled.add(thing)
                self.harmed[thing] = {cell}
                for near in neighbors(self.state.board, cell, self.walls):
                    is_covered = any(cover.kind.shields for cover in self.state.at(near, "cover"))
                    pieces = [] if is_covered else self.state.at(near, "piece")
                    ends += [(piece, near) for piece in pieces if piece.kind is thing.kind]

    def _exposed(self, cell):
        """The things that nothing shields, walls aside."""
        exposed = []
        for thing in reversed(self.state.at(cell, "floor", "piece", "mark", "cover")):
            exposed.append(thing)
            if thing.kind.shields:
                break
        return exposed

    def causes(self, thing, cell):
        """Those of its `hit_by` that hold."""
        state, kind = self.state, thing.kind

        def has_color(cell):
            return kind.color in (0, state[cell].color)

        if thing.side:
            own = around = [cell, step(cell, SIDES[thing.side])]
        else:
            own, around = [cell], neighbors(state.board, cell, self.walls)
        kept_off = kind.place == "floor" and is_tile(state[cell]) and cell not in self.cleared
        hitting_beside = self.bombed if self.is_blast_only else self.matched | self.bombed
        holds = {
            "match": cell in self.matched and has_color(cell) and not kept_off,
            "beside": any(near in hitting_beside and has_color(near) for near in around),
            "blast": not self.blasted.isdisjoint(own) and not kept_off,
            "clear": cell in self.cleared,
            "clear_beside": not self.cleared.isdisjoint(around),
        }
        return [cause for cause in kind.hit_by if holds[cause]]

    def losses(self):
        """For each thing that the wave reaches, in the order of rule 41: (its cells, its hits, the layers it loses)."""
        kinds = {thing.kind for thing in self.harmed}.union(self.struck, self.opened)
        losses = {}
        for thing, cells in self.state.things(kinds.__contains__).items() if kinds else ():
            kind, n_hits = thing.kind, len(self.harmed.get(thing, ())) + self.struck[thing.kind]
            if kind in self.opened or thing in self.unravelled or (kind.place == "mark" and cells[0] in self.cleared):
                losses[thing] = cells, thing.layers, thing.layers
            elif n_hits and kind.lasting:
                losses[thing] = cells, n_hits, 0
            elif n_hits:
                losses[thing] = cells, min(n_hits, thing.layers), min(n_hits, thing.layers)
        return dict(sorted(losses.items(), key=lambda entry: entry[0].kind.order))
