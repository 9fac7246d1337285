"""Rules 22, 35, 36, 38, 58 and 59: what the hits of a wave do to the board as the wave found it."""

from collections import Counter

from tests.reference.board import SIDES, step
from tests.reference.matches import neighbors
from tests.reference.shapes import WAYS
from tests.reference.tiles import is_primed, is_tile

MOST_HITS = 7  # that are counted in one cell


class Damage:
    """It grows while the wave is worked out, and leaves the board alone."""

    def __init__(self, state, matched, groups):
        self.state, self.walls = state, state.walls
        self.matched = matched
        self.group_of = {cell: number for number, group in enumerate(groups) for cell in group}
        self.is_blast_only = state.rules.blast_only and any(state[cell].special for cell in matched)
        self.counts_each = state.rules.damage == "blast"
        self.staying_bombs = self._bombs() if state.rules.blasted_bomb == "stays" else set()
        self.blasted = set()
        self.blows = Counter()  # by cell, and by each obstacle whose cells count as one
        self.crushed = set()
        self.bombed = set()  # the tiles that count as matched for `beside`
        self.beside = set()  # the tiles that hit what is beside them
        self.set_off = set()  # specials that no shield keeps
        self.uncovered = set()  # cells whose shields earlier hits have removed
        self.primed = {}  # cell: the code that it stays as
        self.struck = Counter()  # by kind: how many effects' `hits` it took
        self.stripped = set()  # obstacles that an effect removes
        self.cleared = set()  # of tiles
        self.instances_hit = {}  # obstacle: the hits in each of its cells
        self.unravelled = set()  # of obstacles
        self.causes_seen = None

    def _bombs(self):
        state = self.state
        tiles = {cell: state[cell] for cell in state.cells if state[cell].special and not is_primed(state[cell])}
        return {cell for cell, tile in tiles.items() if state.level.specials.of(tile.special).takes_color}

    @property
    def damaged(self):
        return {cell for instance, cells in self.instances_hit.items() if not instance.side for cell in cells}

    @property
    def hit(self):
        return self.matched | self.blasted | self.damaged

    def blast(self, cells, strength, spared):
        self.blasted |= cells
        cells = cells - spared
        self.crushed |= cells if strength == "all" else set()
        wholes = {
            each
            for cell in cells
            for each in self.state.at(cell, "piece")
            if each.kind.is_whole and self._is_bare(cell)
        }
        for target in (*cells, *wholes):
            more = MOST_HITS if strength == "all" else strength
            self.blows[target] = (
                min(self.blows[target] + more, MOST_HITS) if self.counts_each else max(self.blows[target], more)
            )

    def spent(self):
        """The cells that no effect picks any more."""
        if not self.counts_each:
            return self.hit
        standing = [each for each, (_, _, n_lost) in self.losses().items() if n_lost < each.layers and not each.side]
        return self.hit.difference(
            *(self.instances_hit.get(each, ()) for each in standing if "blast" in each.kind.hit_by)
        )

    def _is_bare(self, cell):
        return not any(cover.kind.shields for cover in self.state.at(cell, "cover"))

    def reaches_tile(self, cell):
        """Whether a hit on the cell would."""
        if cell in self.set_off:
            return True
        is_shielded = cell not in self.uncovered and any(
            each.kind.shields for each in self.state.at(cell, "mark", "cover")
        )
        return is_tile(self.state[cell]) and not is_shielded and cell not in self.staying_bombs

    def would_do_something(self, cell):
        """Rule 19: if the cell were blasted."""
        return self.reaches_tile(cell) or any(
            "blast" in instance.kind.hit_by
            and not (instance.kind.place == "floor" and is_tile(self.state[cell]))
            and self._end_of_bar(instance, cell) == (instance, cell)
            for instance in self._exposed(cell)
        )

    def update(self):
        """Returns whether there was anything new."""
        was_new = False
        while (causes := self._causes()) != self.causes_seen:
            self.causes_seen, was_new = causes, True
            self._work_out()
        return was_new

    def _causes(self):
        """They only grow."""
        return sum(map(len, (self.blasted, self.bombed, self.set_off, self.primed, self.uncovered))), self.blows.total()

    def _work_out(self):
        state = self.state
        self.cleared = {cell for cell in self.matched | self.blasted if self.reaches_tile(cell)} - self.primed.keys()
        self.instances_hit = {}
        self.beside = self.bombed if self.is_blast_only else self.matched | self.bombed
        if state.rules.shields_muffle:
            state.note("shields_muffle", not all(map(self.reaches_tile, self.beside)))
            self.beside = set(filter(self.reaches_tile, self.beside))
        close = self.matched | self.blasted if state.stacks else set()
        close.update(*map(state.level.neighbors.get, close))
        for cell in close & state.stacks.keys():
            exposed = self._exposed(cell)
            for instance in state.stacks[cell]:
                goes_with_tile = instance.kind.place == "mark" and cell in self.cleared
                if goes_with_tile or ((instance.side or instance in exposed) and self.causes(instance, cell)):
                    self._note(*self._end_of_bar(instance, cell), 1)
                if instance.side and "blast" in instance.kind.hit_by:
                    self._note(instance, cell, max(self.blows[cell], self.blows[step(cell, SIDES[instance.side])]))
            if self.counts_each or self.blows[cell] > 1:
                self._count_in(cell)
        self._unravel()

    def _note(self, instance, cell, n_hits):
        if instance and n_hits:
            hits = self.instances_hit.setdefault(instance, {})
            hits[cell] = max(hits.get(cell, 0), min(n_hits, MOST_HITS))

    def _end_of_bar(self, instance, cell):
        """What a hit on the obstacle damages, and where."""
        while instance.kind.shrinks:
            way = WAYS[instance.kind.shrinks]
            near = cell[0] - way[0], cell[1] - way[1]
            further = [each for each in self.state.at(near, "piece") if each.kind is instance.kind]
            if not further or (cell, near) in self.walls:
                return (instance, cell) if self._is_bare(cell) else (None, cell)
            self.state.note("shrinks")
            instance, cell = further[0], near
        return instance, cell

    def _groups_beside(self, cells, color):
        near = {other for cell in cells for other in neighbors(self.state.board, cell, self.walls)} & self.beside
        return {self.group_of.get(cell) for cell in near if color in (0, self.state[cell].color)}

    def _count_in(self, cell):
        """Rule 58: the matches go down the cell first, and then the blasts."""
        state, n_blows, n_spent = self.state, self.blows[cell], 0
        is_kept = is_tile(state[cell]) and cell not in self.cleared and (cell in self.matched or cell in self.blasted)
        for places in (("mark", "cover"), ("floor", "piece")):
            for instance in reversed(state.at(cell, *places)):
                kind, ways, is_sheltered = (
                    instance.kind,
                    instance.kind.hit_by,
                    is_kept and instance.kind.place == "floor",
                )
                if not kind.takes_room:
                    continue
                n_blows, is_cleared = 0 if is_sheltered else n_blows, "clear" in ways and cell in self.cleared
                is_through = "match" in ways and kind.color in (0, state[cell].color) and not is_sheltered
                n_matches = len(self._groups_beside([cell], kind.color)) if "beside" in ways else 0
                n_matches = max(max(n_matches, cell in self.matched and (is_through or is_cleared)) - n_spent, 0)
                n_hits = max(n_matches + n_blows * ("blast" in ways), is_cleared and n_blows > 0)
                state.note("a hit goes past what an earlier one removed", n_hits and n_spent)
                self._note(instance, cell, 0 if kind.is_whole or kind.shrinks else n_hits)
                if kind.shields and (kind.is_solid or n_matches < instance.layers):
                    n_left = n_blows if cell in self.crushed else max(n_blows - (instance.layers - n_matches), 0)
                    n_blows, n_spent = 0 if kind.is_solid or "blast" not in ways else n_left, MOST_HITS
                elif kind.shields:
                    n_spent += instance.layers
            if n_blows and places[0] == "mark":
                self.uncovered.add(cell)

    def _unravel(self):
        ends = [
            (instance, *cells)
            for instance, cells in self.instances_hit.items()
            if instance.kind.unravels and instance.layers <= sum(cells.values())
        ]
        self.unravelled = set()
        while ends:
            instance, cell = ends.pop()
            if instance not in self.unravelled:
                self.unravelled.add(instance)
                self._note(instance, cell, 1)
                for near in filter(self._is_bare, neighbors(self.state.board, cell, self.walls)):
                    ends += [(piece, near) for piece in self.state.at(near, "piece") if piece.kind is instance.kind]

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
        colors = instance.colors if kind.colors else [kind.color] if kind.color else range(1, 9)
        return any(state[near].color in colors for near in self.beside.intersection(around))

    def kinds_reached(self):
        return {instance.kind for instance in (*self.instances_hit, *self.stripped)}.union(self.struck)

    def colors_taken(self, instance):
        """Rule 59: what is left of its colors after the wave, and how many the wave takes."""
        exposed, left = list(filter(self._is_bare, self.state.lying[instance.kind][instance])), list(instance.colors)
        for color in set(left):
            n_matches = len(self._groups_beside(exposed, color))
            for _ in range(min(n_matches if self.counts_each else min(n_matches, 1), left.count(color))):
                left.remove(color)
        left = left[self._n_blasts_on(instance, exposed) :]
        return left, len(instance.colors) - len(left)

    def _n_blasts_on(self, instance, exposed):
        is_blasted = "blast" in instance.kind.hit_by and not self.blasted.isdisjoint(exposed)
        return max(self.blows[instance], 1) if is_blasted else 0

    def _n_hits_on(self, instance):
        kind, hits = instance.kind, self.instances_hit.get(instance, {})
        if not (hits and kind.is_whole):
            return sum(hits.values())
        self.state.note("colors" if kind.colors else "once")
        if kind.colors:
            return self.colors_taken(instance)[1]
        exposed = list(filter(self._is_bare, self.state.lying[kind][instance]))
        n_matches, n_blasts = (
            len(self._groups_beside(exposed, kind.color)) * ("beside" in kind.hit_by),
            self._n_blasts_on(instance, exposed),
        )
        return max(n_matches + n_blasts if self.counts_each else n_blasts, 1)

    def losses(self):
        """For each obstacle that the wave reaches, in the order of kinds: (cells, hits, layers lost)."""
        losses = {}
        reached = {
            *self.instances_hit,
            *self.stripped,
            *(each for kind in self.struck for each in self.state.lying[kind]),
        }
        for instance, cells in self.state.in_column_order(reached).items():
            kind, n_hits = instance.kind, self._n_hits_on(instance) + self.struck[instance.kind]
            is_crushed = (
                "blast" in kind.hit_by
                and not kind.lasting
                and self.crushed & self.instances_hit.get(instance, {}).keys()
            )
            if (
                instance in self.stripped
                or instance in self.unravelled
                or (is_crushed and (len(cells) > 1 or kind.is_whole))
                or (kind.place == "mark" and cells[0] in self.cleared)
            ):
                losses[instance] = cells, instance.layers, instance.layers
            elif kind.lasting:
                losses[instance] = cells, n_hits, 0
            else:
                losses[instance] = cells, min(n_hits, instance.layers), min(n_hits, instance.layers)
        return dict(sorted(losses.items(), key=lambda entry: entry[0].kind.order)) if len(losses) > 1 else losses
