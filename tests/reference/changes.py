"""Rules 56 and 57: what effects do after a wave's removals."""

from tests.reference import aiming, goals
from tests.reference.effects import as_list
from tests.reference.kinds import singular
from tests.reference.putting import put, put_large, room_for, something_needed
from tests.reference.routes import is_open
from tests.reference.shapes import WAYS
from tests.reference.spawning import n_like
from tests.reference.streams import column_order, first_above, weight_bounds
from tests.reference.tiles import Tile, color_number


def names_in(effect, key):
    return [singular(name) for name in as_list(effect.get(key, []))]


class Changes:
    """`blasts` is the wave's, or None for generators."""

    def __init__(self, state, blasts=None):
        self.state, self.blasts = state, blasts
        self.cues = blasts.changes if blasts else []
        self.origin = {cell: cell for cell in state.cells if state.has_piece(cell)} if self.cues else None
        self.destroyed = []  # (kind, cells)
        self.points = 0

    def make_all(self):
        for cue in self.cues:
            cue.is_gone = not cue.is_picked and not self._standing(cue)
        while self.cues:
            first = min(cue.effect.order for cue in self.cues)
            alike = [cue for cue in self.cues if cue.effect.order == first]
            cell = self._next_in_turn(alike[0].effect, {cue.cell for cue in alike})
            self.cues.remove(cue := next(cue for cue in alike if cue.cell == cell))
            if not cue.is_picked and "becomes" in cue.effect:
                self._become(cue)
            if cue.is_picked or "at" not in cue.effect:
                self._change(cue, cue.cells)
            elif not cue.effect.strikes:
                self.change_picks(cue, cue.cells)
        return self

    def _standing(self, cue):
        found = [each for each in self.state.at(cue.cell) if each.kind is cue.effect.owner]
        return found[0] if found and not cue.is_gone else None

    def _next_in_turn(self, effect, cells):
        if way := WAYS.get(effect.get("move")):
            cells = {cell for cell in cells if (cell[0] + way[0], cell[1] + way[1]) not in cells}
        has_list = any(isinstance(effect.get(key), list) and effect[key][1:] for key in ("put", "becomes"))
        is_drawn = has_list or (effect.changes and effect.keys() & {"at", "area", "move", "at_most"})
        return self.state.chance.one_cell(cells) if is_drawn and len(cells) > 1 else min(cells, key=column_order)

    def _next_text(self, effect, key):
        state, choice = self.state, effect[key]
        if isinstance(choice, dict):
            state.note("weights of cells")
            text = list(choice)[first_above(weight_bounds(tuple(choice.values())), state.extras.below(2**24)) - 1]
        else:
            text = as_list(choice)[state.n_put[effect, key] % len(as_list(choice))]
        if text == "partner":
            return state.level.specials.of(effect.partner).name
        return something_needed(state) if text == "needed" else text

    def _put(self, cell, written, **options):
        if put(self.state, cell, written, **options) and self.origin:
            self.origin.pop(cell, None)

    def _lift(self, instance):
        for cell in self.state.lift(instance):
            if instance.kind.place == "piece":
                self.origin.pop(cell, None)

    def _become(self, cue):
        state, effect, owner = self.state, cue.effect, cue.effect.owner
        if instance := self._standing(cue):
            state.note("becomes while it is there")
            self._lift(instance)
        elif owner:
            others = [other for other in owner.effects if other.trigger == effect.trigger]
            outlives = effect.trigger in ("on_hit", "on_removed") or any(
                owner.name in map(singular, other.removes) for other in others
            )
            gives_way = effect.trigger != "on_removed" and any("becomes" in other for other in owner.on_removed)
            if gives_way or not (cue.is_gone and outlives):
                return
        state.note("becomes", not instance)
        written = state.level.read(self._next_text(effect, "becomes"))
        state.n_put[effect, "becomes"] += 1
        if any(state.level.kinds[part.name].size != (1, 1) for part in written.parts):
            for cell in put_large(state, cue.cell, written):
                self.origin.pop(cell, None)
            return
        for cell in sorted(cue.cells, key=column_order):
            self._put(cell, written)

    def _new_color(self, cue):
        color = cue.effect["recolor"]
        return self.blasts.color_for(cue) if color == "own" else color_number(color)

    def _choices(self, cue, text):
        state, effect, is_free = self.state, cue.effect, cue.effect["at"].get("of")
        if "area" in effect:
            return set(state.cells)
        if text:
            written = state.level.read(text)
            is_floor = written.tile is None and {state.level.kinds[part.name].place for part in written.parts} == {
                "floor"
            }
            return {cell for cell in room_for(state, written) if is_free or is_floor or state.is_plain(cell)}
        if "recolor" in effect:
            color = self._new_color(cue)
            return {
                cell
                for cell in state.cells
                if color and state[cell].color not in (0, color) and (is_free or state.is_plain(cell))
            }
        return {cell for cell in state.cells if self._is_movable(effect, cell)}

    def change_picks(self, cue, origin):
        """Returns the cells that it picked."""
        effect, picked = cue.effect, set()
        for count in range(aiming.n_picks(effect)):
            text = self._next_text(effect, "put") if "put" in effect else None
            choices = self._choices(cue, text)
            if not (cells := aiming.picked(self.state, cue, origin, choices - picked, choices)):
                self.state.note("makes: no room", effect.trigger == "makes")
                break
            self.state.note("makes: count", count and effect.trigger == "makes")
            picked |= cells
            while cells:
                cells = cells - {cell := self._next_in_turn(effect, cells)}
                self._change(cue, {cell}, text)
                text = None
        return picked

    def _change(self, cue, starts, text=None):
        state, effect = self.state, cue.effect
        cells = self.blasts.area(cue, starts) if "area" in effect else starts
        state.note("area", "area" in effect and effect.changes)
        if "put" in effect:
            self._put_on(effect, cells - state.level.routes.permanent, text)
        if "recolor" in effect and (color := self._new_color(cue)):
            for cell in (cell for cell in cells if state[cell].color > 0):
                state.note("recolor")
                state[cell] = Tile(color, state[cell].special)
        if "move" in effect and ("at" in effect or self._standing(cue)):
            self._move(cue, min(starts))

    def _put_on(self, effect, cells, text):
        state = self.state
        is_drawn = "at_most" in effect or (not isinstance(effect["put"], str) and len(effect["put"]) > 1)
        while cells:
            cell = state.chance.one_cell(cells) if is_drawn and len(cells) > 1 else min(cells, key=column_order)
            text = text or self._next_text(effect, "put")
            if text == "renewed cell":
                state.note("renews")
                self._put(cell, state.level.renewed[cell], on_new_tile=True)
            elif "at_most" not in effect or n_like(state, text) < effect["at_most"]:
                state.note("effect: put", effect.trigger != "makes")
                state.note(
                    "makes: a list", effect.trigger == "makes" and state.n_put[effect, "put"] % len(effect["put"])
                )
                self._put(cell, state.level.read(text), fills=False)
                state.n_put[effect, "put"] += 1
            cells, text = cells - {cell}, None

    def _is_movable(self, effect, cell):
        state = self.state
        is_fixed = any(
            not (each.kind.falls or each.kind.swaps or each.kind in state.level.moved_kinds)
            for each in state.at(cell, "piece")
        )
        floors = [each.kind for each in state.at(cell, "floor") if not (each.kind.paints or each.kind.buried)]
        is_stopped = any(kind.name in names_in(effect, "stopped_by") for kind in floors)
        return state.has_piece(cell) and not (is_fixed or is_stopped or state.is_held(cell))

    def _can_enter(self, effect, cell):
        for kind in (each.kind for each in self.state.at(cell, "piece", "mark", "cover")):
            is_fast = kind.holds or (kind.place == "piece" and not (kind.falls or kind.swaps))
            if kind.name in names_in(effect, "stopped_by") or (kind is effect.owner and "at" not in effect):
                return False
            if is_fast and kind.name not in names_in(effect, "destroys"):
                return False
        return self.state.has(cell) and cell not in self.state.level.sealed

    def _neighbor(self, effect, cell, way):
        """The cell that it can go to, or None."""
        routes, walls = self.state.level.routes, self.state.walls
        if way == "upstream":
            ways = routes.falls_into.get(cell, ())
            target = ways[0].source if len(ways) == 1 and is_open(ways[0], walls) else None
        elif way == "downstream":
            target = routes.ahead.get(cell)
            target = (
                target
                if any(each.source == cell and is_open(each, walls) for each in routes.falls_into.get(target, ()))
                else None
            )
        else:
            target = cell[0] + way[0], cell[1] + way[1]
            target = None if (cell, target) in walls else target
        return target if target and self._can_enter(effect, target) else None

    def _way_ahead(self, cue, cell):
        effect, chance = cue.effect, self.state.chance
        ways = [way for way in WAYS.values() if self._neighbor(effect, cell, way)]
        if "at" in effect:
            return cue.way or (chance.one_of(ways) if ways else None)
        facing = self._standing(cue).facing
        if ways and facing.get(effect) not in ways:
            was_facing, facing[effect] = effect in facing, chance.one_of(ways)
            self.state.note("a piece turns", was_facing)
            return None if was_facing else facing[effect]
        return facing.get(effect)

    def _move(self, cue, cell):
        state, effect = self.state, cue.effect
        if not self._is_movable(effect, cell):
            return
        way = self._way_ahead(cue, cell) if effect["move"] == "ahead" else WAYS.get(effect["move"], effect["move"])
        if not (target := way and self._neighbor(effect, cell, way)):
            return
        state.note(f"move {effect['move'] if effect['move'] not in WAYS else 'one way'}")
        for instance in reversed(state.at(target)[:]):
            if (
                instance.kind.name in names_in(effect, "destroys")
                and instance in state.at(target)
                and not instance.kind.buried
            ):
                state.note("destroys")
                self.destroyed.append((instance.kind, list(state.lying[instance.kind][instance])))
                self.points += goals.count_losses(state, instance.kind, 1, instance.layers, instance.layers)
                self._lift(instance)
        state.trade(cell, target)
        self.origin = {{cell: target, target: cell}.get(now, now): was for now, was in self.origin.items()}
        for later in self.cues:
            owner = later.effect.owner
            if owner and owner.place in ("piece", "mark") and not (later.is_picked or later.is_gone):
                later.cell = {cell: target, target: cell}.get(later.cell, later.cell)
