"""Rules 22, 35, 36, 38 and 45: what the hits of a wave do to the board as the wave found it."""

from tests.reference.board import SIDES, step
from tests.reference.goals import opened_kinds
from tests.reference.matches import neighbors
from tests.reference.tiles import COLOR_BOMB, is_tile


class Damage:
    """It grows while the wave is worked out, and leaves the board alone."""

    def __init__(self, state, matched):
        self.state, self.walls = state, state.walls
        self.matched = matched
        self.is_blast_only = state.rules.blast_only and any(state[cell].special for cell in matched)
        self.blasted = set()
        self.bombed = set()  # the tiles that count as matched for `beside`
        self.beside = set()  # the tiles that hit what is beside them
        self.set_off = set()  # specials that no shield keeps
        self.primed = {}  # cell: the code that it stays as
        self.struck = {}  # by kind: how many effects' `hits` it took
        self.opened = opened_kinds(state)
        self.cleared = set()  # of tiles
        self.instances_hit = {}  # obstacle: the cells in which it is
        self.unravelled = set()  # of obstacles
        self.causes_seen = None

    @property
    def damaged(self):
        return {cell for instance, cells in self.instances_hit.items() if not instance.side for cell in cells}

    @property
    def hit(self):
        return self.matched | self.blasted | self.damaged

    def reaches_tile(self, cell):
        """Whether a hit on the cell would."""
        state = self.state
        if cell in self.set_off:
            return True
        if state.rules.blasted_bomb == "stays" and state[cell].special == COLOR_BOMB:
            return False
        for instance in state.stacks.get(cell, ()):
            if instance.kind.shields and instance.kind.place in ("mark", "cover"):
                return False
        return is_tile(state[cell])

    def would_do_something(self, cell):
        """Rule 19: if the cell were blasted."""
        return self.reaches_tile(cell) or any(
            "blast" in instance.kind.hit_by and not (instance.kind.place == "floor" and is_tile(self.state[cell]))
            for instance in self._exposed(cell)
        )

    def update(self):
        state, causes = self.state, (len(self.blasted), len(self.bombed), len(self.set_off), len(self.primed))
        if causes == self.causes_seen:  # they only grow
            return
        self.causes_seen = causes
        self.cleared = {cell for cell in self.matched | self.blasted if self.reaches_tile(cell)} - self.primed.keys()
        self.instances_hit = {}
        self.beside = self.bombed if self.is_blast_only else self.matched | self.bombed
        if not state.stacks:
            return
        close = self.matched | self.blasted
        close.update(*map(state.level.neighbors.get, close))
        for cell in close & state.stacks.keys():
            exposed = self._exposed(cell)
            for instance in state.stacks[cell]:
                goes_with_tile = instance.kind.place == "mark" and cell in self.cleared
                if goes_with_tile or ((instance.side or instance in exposed) and self.causes(instance, cell)):
                    self.instances_hit.setdefault(instance, set()).add(cell)
        if self.instances_hit:
            self._unravel()

    def _unravel(self):
        ends = [
            (instance, *cells)
            for instance, cells in self.instances_hit.items()
            if instance.kind.unravels and instance.layers == 1
        ]
        self.unravelled = set()
        while ends:
            instance, cell = ends.pop()
            if instance not in self.unravelled:
                self.unravelled.add(instance)
                self.instances_hit[instance] = {cell}
                for near in neighbors(self.state.board, cell, self.walls):
                    is_covered = any(cover.kind.shields for cover in self.state.at(near, "cover"))
                    pieces = [] if is_covered else self.state.at(near, "piece")
                    ends += [(piece, near) for piece in pieces if piece.kind is instance.kind]

    def _exposed(self, cell):
        """The obstacles that nothing shields, walls aside."""
        exposed = []
        for instance in reversed(self.state.stacks.get(cell, ())):
            if not instance.side:
                exposed.append(instance)
                if instance.kind.shields:
                    break
        return exposed

    def causes(self, instance, cell):
        """Those of its `hit_by` that hold."""
        return [cause for cause in instance.kind.hit_by if self._holds(cause, instance, cell)]

    def _holds(self, cause, instance, cell):
        state, kind = self.state, instance.kind
        if cause == "clear":
            return cell in self.cleared
        sides = [cell, step(cell, SIDES[instance.side])] if instance.side else None
        if cause in ("match", "blast"):
            if cause == "match":
                is_hit = cell in self.matched and kind.color in (0, state[cell].color)
            else:
                is_hit = not self.blasted.isdisjoint(sides or [cell])
            return is_hit and not (kind.place == "floor" and is_tile(state[cell]) and cell not in self.cleared)
        around = sides or neighbors(state.board, cell, self.walls)
        if cause == "clear_beside":
            return not self.cleared.isdisjoint(around)
        return any(kind.color in (0, state[near].color) for near in self.beside.intersection(around))

    def kinds_reached(self):
        return {instance.kind for instance in self.instances_hit}.union(self.struck, self.opened)

    def losses(self):
        """For each obstacle that the wave reaches, in the order of rule 41: (cells, hits, layers lost)."""
        losses = {}
        reached = {
            *self.instances_hit,
            *(instance for kind in (*self.struck, *self.opened) for instance in self.state.lying[kind]),
        }
        for instance, cells in self.state.in_column_order(reached).items():
            kind, n_hits = instance.kind, len(self.instances_hit.get(instance, ())) + self.struck.get(instance.kind, 0)
            if (
                kind in self.opened
                or instance in self.unravelled
                or (kind.place == "mark" and cells[0] in self.cleared)
            ):
                losses[instance] = cells, instance.layers, instance.layers
            elif kind.lasting:
                losses[instance] = cells, n_hits, 0
            else:
                losses[instance] = cells, min(n_hits, instance.layers), min(n_hits, instance.layers)
        return dict(sorted(losses.items(), key=lambda entry: entry[0].kind.order)) if len(losses) > 1 else losses
