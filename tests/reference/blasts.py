"""Rules 16 to 21, 40, 41 and 55: all that a wave sets off, worked out on the board as the wave found it."""

from collections import Counter
from dataclasses import replace

from tests.reference import aiming, occasions
from tests.reference.effects import Cue, Effect
from tests.reference.kinds import singular
from tests.reference.shapes import WAYS, covered, ray, ray_starts, ways_of
from tests.reference.streams import column_order
from tests.reference.tiles import Tile, cells_with_special, is_primed, is_tile, primed_cells

FISH = Effect({"blast": 1, "at": {"prefer": ["needed"]}}, "fish", ())
MOST_WAITING, MOST_CHANGES = 256, 512


class Blasts:
    """It adds to the wave's damage and plans its changes. On the board it only turns plain tiles into specials."""

    def __init__(self, state, damage, made, wet):
        self.state, self.rules, self.specials = state, state.rules, state.level.specials
        self.damage = damage
        self.made = made
        self.wet = wet
        self.painted = set(wet)
        self.fired = {}  # cell: the special that fired there
        self.waiting, self.changes = [], []  # cues
        self.lined = {(0, 1): set(), (1, 0): set()}  # the cells in the blasts of rows, and of columns
        self.effects_done = set()
        self.commonest = None

    def work_out(self, move, triggers):
        """`move` is None after a move's first wave. `triggers` are those between waves that go off in this one."""
        for cell in sorted(self.made, key=column_order):
            self.state.note("on_made", self.specials.on_made[self.made[cell]])
            self._set_off_all(self.specials.on_made[self.made[cell]], cell)
        self._trigger(*primed_cells(self.state.board))
        if move:
            self._begin(move[:2], move[2:])
        for trigger in triggers:
            for instance, effect in occasions.take(self.state, trigger):
                self.set_off(self._cue_of(instance, effect))
        self._settle()
        while self.waiting:
            cell = self.state.chance.one_cell({cue.cell for cue in self.waiting})
            self.waiting.remove(cue := next(cue for cue in self.waiting if cue.cell == cell))
            self._run(cue)
            self._settle()

    def _settle(self):
        self._fire_all()
        while self._set_off_struck():
            self._fire_all()

    def _trigger(self, *cells):
        self.damage.set_off.update(cells)
        self.damage.blasted.update(cells)

    def _begin(self, start, end):
        """Rule 20. The pieces have traded places already."""
        state = self.state
        if start == end:
            state.note("tap")
            self._trigger(start)
            return
        old = {cell: tile for cell in (end, start) if (tile := state[cell]).special and cell not in self.made}
        if len(old) == 2 and self._pair(start, end):
            return
        for cell, tile in old.items():
            other, special = start if cell == end else end, self.specials.of(tile.special)
            if not (len(old) == 2 or self.rules.colorless or (special.colorless and state[other].color)):
                continue
            state.note(
                "color bomb with a plain tile" if special.takes_color and is_tile(state[other]) else "colorless swap"
            )
            self._trigger(cell)
            takes_color = special.takes_color and state[other].color > 0
            if takes_color or special.heeds_way:
                is_wet = cell in self.wet or (takes_color and other in self.wet)
                self.painted |= {cell} if is_wet else set()
                color, way = tile.color or takes_color * state[other].color, (cell[0] - other[0], cell[1] - other[1])
                self._note_fired(cell)
                for effect in self.specials.on_fired[tile.special]:
                    self.set_off(Cue(effect, cell, color, way, is_wet))

    def _pair(self, start, center):
        """Rule 21. Returns whether it has a row."""
        state, is_wet = self.state, start in self.wet or center in self.wet
        effects, partner_is_center = self.specials.pair(state[center].special, state[start].special)
        names = sorted(self.specials.of(state[cell].special).name for cell in (start, center))
        state.note("pair " + " ".join(names) if effects else "a pair without a row")
        if not effects:
            return False
        self._trigger(start, center)
        self.fired |= {cell: state[cell].special for cell in (start, center)}
        self.painted |= {start, center} if is_wet else set()
        if primed := self.specials.primed(state[center].special, effects, is_pair=True):
            self.damage.primed[center] = primed
        partner, first = (center, start) if partner_is_center else (start, center)
        for effect in effects:
            cue = Cue(
                effect,
                center,
                state[partner].color or state[first].color,
                (center[0] - start[0], center[1] - start[1]),
                is_wet,
            )
            self.set_off(cue, may_wait="at" in effect)
        return True

    def _fires(self, cell):
        special = self.specials.of(code := self.state[cell].special)
        if cell in self.fired or (cell in self.made and not special.is_fleeting):
            return False
        is_bomb = special.takes_color and not is_primed(self.state[cell])
        if is_bomb and cell not in self.damage.set_off and cell not in self.made and self.rules.blasted_bomb != "fires":
            self.state.note("blasted_bomb " + self.rules.blasted_bomb)
            if self.rules.blasted_bomb == "vanishes":
                return False
        return code and self.damage.reaches_tile(cell)

    def _note_fired(self, cell):
        code = self.fired[cell] = self.state[cell].special
        if not is_primed(self.state[cell]) and (primed := self.specials.primed(code, self.specials.on_fired[code])):
            self.damage.primed[cell] = primed

    def _ready(self):
        hit = self.damage.matched | self.damage.blasted
        return sorted(
            (cell for cell in cells_with_special(self.state.board) if cell in hit and self._fires(cell)),
            key=column_order,
        )

    def _fire_all(self):
        while (ready := self._ready()) or (self.damage.update() and (ready := self._ready())):
            lined = {way: cells - self.damage.matched for way, cells in self.lined.items()}
            for cell in ready:
                self._note_fired(cell)
                code, special = self.state[cell].special, self.specials.of(self.state[cell].special)
                is_row = code == special.codes[0]
                if special.row.get("turns") and code in special.codes and cell in lined[(0, 1) if is_row else (1, 0)]:
                    self.state.note("turns")
                    code = special.codes[is_row]
                self.state.note("on_made fire", cell in self.made)
                self._set_off_all(self.specials.effects_of(code), cell)

    def _set_off_all(self, effects, cell):
        for effect in effects:
            self.set_off(Cue(effect, cell, self.state[cell].color, None, cell in self.wet))

    def _cue_of(self, instance, effect):
        cells = self.state.lying[instance.kind][instance]
        return Cue(
            effect,
            min(cells),
            instance.kind.color or self.state[min(cells)].color,
            None,
            not self.wet.isdisjoint(cells),
        )

    def _set_off_struck(self):
        """Rule 41. Returns whether any was due. Those of one cell go from the top down."""
        if not any(kind.on_hit or kind.on_removed for kind in self.damage.kinds_reached()):
            return False
        state, due = self.state, []
        for instance, (cells, _, n_lost) in self.damage.losses().items():
            for name in ("on_hit", "on_removed")[: 1 + (n_lost == instance.layers)]:
                if (instance.kind.on_hit or instance.kind.on_removed) and (instance, name) not in self.effects_done:
                    due.append((-state.stacks[min(cells)].index(instance), name, instance))
        for _, name, instance in sorted(due, key=lambda entry: entry[:2]):
            effects = getattr(instance.kind, name)
            state.note("an effect sets off another", effects and self.effects_done and not self.fired)
            state.note(name, effects)
            self.effects_done.add((instance, name))
            for effect in effects:
                if instance.is_nth_time(effect):
                    state.note("on_hit: every", "every" in effect)
                    self.set_off(self._cue_of(instance, effect))
        return bool(due)

    def _plan(self, cues, cue, most):
        cues += [cue] * (len(cues) < most)

    def set_off(self, cue, *, may_wait=True):
        effect = cue.effect
        if effect.waits and may_wait:
            self._plan(self.waiting, cue, MOST_WAITING)
        elif effect.strikes and not effect.waits:
            self._strike(cue)
        if "hits" in effect:
            self.damage.struck[self.state.level.kinds.of_goal(effect["hits"])] += 1
        for _ in range(effect.get("fish", 0)):
            self._plan(self.waiting, Cue(FISH, cue.cell), MOST_WAITING)
        if "becomes" in effect or (effect.changes and not (effect.strikes and "at" in effect)):
            self._plan(self.changes, replace(cue), MOST_CHANGES)
        if effect.waits and not may_wait:
            self._strike(cue)

    def _run(self, cue):
        state, damage, effect, picked = self.state, self.damage, cue.effect, set()
        if "at" not in effect:
            self._strike(cue)
            return
        for count in range(aiming.n_picks(effect)):
            damage.update()
            unspent = state.cells - damage.spent()
            useful = set(filter(damage.would_do_something, unspent))
            if not effect.keys() & {"blast", "fire"}:
                choices = state.cells_with(kind for kind in state.kinds if kind.name in map(singular, effect.removes))
            else:
                choices = (
                    useful
                    if not effect["at"].get("of")
                    else state.cells
                    if effect["at"].get("pick") == "all"
                    else unspent
                )
            cells = aiming.picked(state, cue, cue.cells, choices - picked, useful)
            self._note_search(effect, cells, count)
            if not cells:
                break
            picked |= cells
            for cell in sorted(cells, key=column_order):
                self._strike(there := replace(cue, cell=cell, is_picked=True))
                if effect.changes:
                    self._plan(self.changes, there, MOST_CHANGES)

    def _note_search(self, effect, cells, count):
        state = self.state
        state.note("effect: fish", effect is FISH and cells)
        state.note("fish_count", cells and count)
        if effect["at"].get("prefer") == ["needed"]:
            is_needed = cells & aiming.needed_cells(state)
            state.note("fish for a goal" if is_needed else "fish for any cell" if cells else "fish without a target")

    def _strike(self, cue):
        state, effect, cells = self.state, cue.effect, cue.cells
        if "blast" in effect:
            self._blast(cue)
        for cell in cells:
            self.damage.stripped.update(
                each for each in state.at(cell) if each.kind.name in map(singular, effect.removes)
            )
        if "fire" not in effect:
            return
        if "area" in effect:
            cells = set(filter(state.is_plain, self.area(cue, cells)))
        self.damage.blasted |= cells
        self.painted |= cells if cue.is_wet else set()
        for cell in sorted(cells, key=column_order):
            state.note("effect: fire")
            codes = state.level.special_named(effect, "fire")
            for further in self.specials.on_fired[state.chance.one_of(codes) if codes[1:] else codes[0]]:
                self.set_off(Cue(further, cell, cue.color, cue.way, cue.is_wet))

    def area(self, cue, starts):
        shape = cue.effect.get("area")
        color = self.color_for(cue) if shape == "color" else 0
        return covered(self.state, cue.effect, "area", starts, ways_of(shape, None), color, pierces=True)

    def _blast(self, cue):
        state, effect, starts, shape = self.state, cue.effect, cue.cells, cue.effect["blast"]
        way = state.chance.one_of(list(WAYS.values())) if shape == "ahead" and not cue.way else cue.way
        ways, color = ways_of(shape, way), self.color_for(cue) if shape == "color" else 0
        own, strength = set() if cue.is_picked else starts, effect.get("strength", 1)
        state.note(
            f"effect: blast {shape if isinstance(shape, str) else 'square' if isinstance(shape, int) else 'drawn'}",
            effect.owner,
        )

        def from_cells(cells, ways=ways):
            return covered(
                state, effect, "blast", cells, ways, color, own if effect.owner else (), pierces=strength == "all"
            )

        cells = from_cells(starts)
        if "converts" in effect:
            is_first = effect.trigger == "pair" and "at" not in effect
            self._convert(effect, cells if is_first else cells - self.damage.matched - self.damage.blasted, ways)
        self.damage.blast(cells, strength, spared=own & self.damage.matched)
        if shape == "color" and self.rules.bomb_hits_beside:
            self.damage.bombed |= cells
        for axis, lined in self.lined.items():
            lined |= from_cells(starts, [way for way in ways if (abs(way[0]), abs(way[1])) == axis]) if ways else set()
        if cue.is_wet:
            painted = from_cells(starts & self.wet if len(starts) > 1 else starts)
            state.note("a blast paints", painted - self.painted)
            self.painted |= painted
        if self.rules.lines_paint and not effect.owner:
            self._pick_up_paint(effect, starts, ways)

    def _pick_up_paint(self, effect, starts, ways):
        for way in ways:
            for start in ray_starts(starts, way, effect.get("width", 1)):
                line = ray(self.state, start, way, effect.get("length", 0))
                if self.rules.lines_paint == "onward":
                    line = line[next((n for n, cell in enumerate(line) if cell in self.wet), len(line)) :]
                elif (back := (-way[0], -way[1])) in ways:
                    line += ray(self.state, start, back, effect.get("length", 0))
                if not self.wet.isdisjoint(line):
                    self.state.note(f"lines_paint {self.rules.lines_paint}", set(line) - self.painted)
                    self.painted.update(line)

    def _convert(self, effect, cells, ways):
        state, codes = self.state, self.state.level.special_named(effect, "converts")
        axes = {way[0] != 0 for way in ways}
        parity = state.chance.below(2) if codes[1:] and len(axes) != 1 else 0
        for cell in filter(state.is_plain, cells):
            state.note("converts")
            is_column = True not in axes if len(axes) == 1 else (sum(cell) + parity) % 2
            state[cell] = Tile(state[cell].color, codes[-1] if is_column else codes[0])

    def color_for(self, cue):
        """Its own, or the commonest (rule 18). That is 0 if no tile has a color."""
        if not cue.color and self.commonest is None:
            counts = Counter(tile.color for line in self.state.board for tile in line if tile.color > 0)
            tied = sorted(color for color in counts if counts[color] == max(counts.values()))
            self.commonest = self.state.chance.one_of(tied) if tied else 0
            self.state.note("commonest color tied" if len(tied) > 1 else "commonest color")
        return cue.color or self.commonest
