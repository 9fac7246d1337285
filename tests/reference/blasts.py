"""Rules 16 to 21, 40 and 41: all that a wave sets off, worked out on the board as the wave found it."""

from collections import Counter

from tests.reference.goals import needed_cells, tiles_named
from tests.reference.shapes import ALONG_COLUMN, ALONG_ROW, line, square
from tests.reference.tiles import (
    COLOR_BOMB,
    COLOR_NAMES,
    FISH,
    PRIMED,
    PRIMED_WIDE,
    SPECIAL_NAMES,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    is_tile,
    primed_cells,
    stripe,
)


class Blasts:
    """It adds to the wave's damage, draws from the rules' stream, and leaves the board alone."""

    def __init__(self, state, damage, made, wet):
        self.state, self.rules = state, state.rules
        self.damage = damage
        self.made = made
        self.wet = wet
        self.painted = set(wet)
        self.fired = {}  # cell: the special that fired there
        self.converted = {}  # cell: the special that a plain tile turned into
        self.waiting_fish = []  # (cell, the special that it carries or 0, whether it paints)
        self.n_fish_of_effects = 0
        self.effects_done = set()
        self.commonest = None

    def work_out(self, move):
        """`move` is None after a move's first wave."""
        self._set_off(*primed_cells(self.state.board))
        if move:
            self._begin(move[:2], move[2:])
        self._settle()
        while self.waiting_fish or self.n_fish_of_effects:
            if self.waiting_fish:
                cell = self.state.chance.one_cell({cell for cell, _, _ in self.waiting_fish})
                _, carried, paints = fish = next(fish for fish in self.waiting_fish if fish[0] == cell)
                self.waiting_fish.remove(fish)
                for count in range(self.rules.fish_count):
                    self.state.note("fish_count", self._swim(carried, paints) and count)
            else:
                self.n_fish_of_effects -= 1
                self.state.note("effect: fish", self._swim(0, False))
            self._settle()

    def _settle(self):
        self._fire_all()
        while self._run_effects():
            self._fire_all()

    def _set_off(self, *cells, paints=False):
        self.damage.set_off.update(cells)
        self._strike(cells, paints)

    def _begin(self, start, end):
        """Rule 20. The pieces have traded places already."""
        state, paints = self.state, start in self.wet or end in self.wet
        if start == end:
            state.note("tap")
            self._set_off(start)
        elif state[start].special and state[end].special:
            self._pair(start, end, paints)
        else:
            for cell, other in ((start, state[end]), (end, state[start])):
                if state[cell].special == COLOR_BOMB and is_tile(other):
                    state.note("color bomb with a plain tile")
                    self.fired[cell] = COLOR_BOMB
                    self._set_off(cell, paints=paints)
                    self._bomb(other.color, paints)
                elif state[cell].special and self.rules.colorless:
                    state.note("colorless swap")
                    self._set_off(cell)

    def _pair(self, start, center, paints):
        """Rule 21."""
        state, (row, col) = self.state, center
        self._set_off(start, center, paints=paints)
        self.fired = {cell: state[cell].special for cell in (start, center)}
        by_name = {SPECIAL_NAMES[state[cell].special]: state[cell] for cell in (start, center)}
        names = sorted(SPECIAL_NAMES[special] for special in self.fired.values())
        state.note("pair " + " ".join(names))
        match names:
            case ["striped", "striped" | "wrapped" as other]:
                for shift in (-1, 0, 1) if other == "wrapped" else (0,):
                    self._strike_line((row + shift, col), ALONG_ROW, paints)
                    self._strike_line((row, col + shift), ALONG_COLUMN, paints)
            case ["wrapped", "wrapped"]:
                self._blast(center, PRIMED_WIDE, paints)
                if self.rules.wrapped_twice:
                    self.damage.primed[center] = PRIMED_WIDE
            case ["color_bomb", "color_bomb"]:
                self._strike(state.level.cells, paints)
            case ["color_bomb", other]:
                tiles = self._bomb(by_name[other].color or self._commonest_color(), paints)
                parity = state.chance.below(2) if other == "striped" else 0
                for cell in tiles:
                    if state.is_plain(cell) and cell not in self.made:
                        special = by_name[other].special
                        self.converted[cell] = stripe(sum(cell) + parity) if other == "striped" else special
            case ["fish", "fish"]:
                self.waiting_fish += [(center, 0, paints)] * 3
            case ["fish", other]:
                self.waiting_fish.append((center, by_name[other].special, paints))

    def _fires(self, cell):
        """The special that fires in a cell that is hit, or 0."""
        special = self.converted.get(cell, self.state[cell].special)
        if special == COLOR_BOMB and cell not in self.damage.set_off and self.rules.blasted_bomb != "fires":
            self.state.note("blasted_bomb " + self.rules.blasted_bomb)
            return 0
        return special and self.damage.reaches_tile(cell) and special

    def _fire_all(self):
        damage = self.damage
        while ready := [
            cell for cell in damage.matched | damage.blasted if cell not in self.fired and self._fires(cell)
        ]:
            for cell in ready:
                special = self.fired[cell] = self._fires(cell)
                if special == WRAPPED and self.rules.wrapped_twice:
                    damage.primed[cell] = PRIMED
                self._blast(cell, special, cell in self.wet)
        damage.update()

    def _blast(self, cell, special, paints):
        """Rule 14: one special's own blast, starting at a cell."""
        if special in (STRIPED_ROW, STRIPED_COLUMN):
            self._strike_line(cell, ALONG_ROW if special == STRIPED_ROW else ALONG_COLUMN, paints)
        elif special in (WRAPPED, PRIMED, PRIMED_WIDE):
            self._strike(square(cell, self.rules.wrapped_size // 2 + (special == PRIMED_WIDE)), paints)
        elif special == COLOR_BOMB:
            self._bomb(self._commonest_color(), paints)
        elif special == FISH:
            self.waiting_fish.append((cell, 0, paints))

    def _bomb(self, color, paints):
        tiles = tiles_named(self.state, COLOR_NAMES[color - 1]) if color else []
        self._strike(tiles, paints)
        if self.rules.bomb_hits_beside:
            self.damage.bombed.update(tiles)
        return tiles

    def _run_effects(self):
        """Rule 41. Returns whether any was due."""
        if not any(kind.on_hit or kind.on_removed for kind in self.damage.kinds_reached()):
            return False
        due = [
            (instance, name, cells)
            for instance, (cells, _, n_lost) in self.damage.losses().items()
            for name in ("on_hit", "on_removed")[: 1 + (n_lost == instance.layers)]
            if getattr(instance.kind, name) and (instance, name) not in self.effects_done
        ]
        for instance, name, cells in due:
            self.state.note("an effect sets off another", self.effects_done and not self.fired)
            self.effects_done.add((instance, name))
            self.state.note(name)
            effect = getattr(instance.kind, name)
            for cell in cells if "blast" in effect else ():
                self._strike(self._area(cell, effect["blast"]), cell in self.wet)
            self.n_fish_of_effects += effect.get("fish", 0)
            if "hits" in effect:
                kind = self.state.level.kinds.of_goal(effect["hits"])
                self.damage.struck[kind] = self.damage.struck.get(kind, 0) + 1
        return bool(due)

    def _area(self, cell, shape):
        self.state.note(f"effect: blast {'square' if isinstance(shape, int) else shape}")
        if shape in ("row", "column"):
            return line(self.state, cell, ALONG_ROW if shape == "row" else ALONG_COLUMN, leaves_start=True)
        return self.state.level.cells if shape == "board" else square(cell, shape // 2)

    def _swim(self, carried, paints):
        """Rule 19. Returns whether there was a target."""
        state = self.state
        self.damage.update()
        targets = set(filter(self.damage.would_do_something, state.cells - self.damage.hit))
        needed = targets & needed_cells(state)
        state.note("fish for a goal" if needed else "fish for any cell" if targets else "fish without a target")
        if targets:
            target = state.chance.one_cell(needed or targets)
            self._strike([target], paints)
            self._blast(target, carried, paints)
        return bool(targets)

    def _commonest_color(self):
        """Rule 18. It is 0 if no tile has a color."""
        if self.commonest is None:
            counts = Counter(tile.color for line in self.state.board for tile in line if tile.color > 0)
            tied = sorted(color for color in counts if counts[color] == max(counts.values()))
            self.commonest = self.state.chance.one_of(tied) if tied else 0
            self.state.note("commonest color tied" if len(tied) > 1 else "commonest color")
        return self.commonest

    def _strike_line(self, start, axis, paints):
        cells = line(self.state, start, axis)
        picks_up = self.rules.lines_paint and not self.wet.isdisjoint(cells)
        self.state.note("lines_paint", picks_up and not paints)
        self._strike(cells, paints or picks_up)

    def _strike(self, cells, paints):
        cells = self.state.cells.intersection(cells)
        self.damage.blasted |= cells
        if paints:
            self.state.note("a blast paints", cells - self.painted)
            self.painted |= cells
