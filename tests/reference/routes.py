"""Rules 31 and 47: where a piece can go from each cell. All of this is fixed for a level."""

from collections import Counter
from typing import NamedTuple

from tests.reference.board import SIDES, Board, step
from tests.reference.matches import inside
from tests.reference.tokens import tokens_of

ARROWS = {"v": (1, 0), "^": (-1, 0), "<": (0, -1), ">": (0, 1)}
WORDS = {"down": "v", "up": "^", "left": "<", "right": ">"}


class Way(NamedTuple):
    source: tuple
    paths: list  # each is the edges that it crosses; one that has no wall is enough
    hand: int = 0  # of a slide: 0 is the piece's left


def is_open(way, walls):
    return not walls or any(walls.isdisjoint(path) for path in way.paths)


def back(direction):
    return -direction[0], -direction[1]


def followed(ahead, cell):
    """The cells that a table of steps leads to."""
    cells = []
    while cell in ahead and ahead[cell] not in cells:
        cell = ahead[cell]
        cells.append(cell)
    return cells


class Routes:
    def __init__(self, level, keys):
        self.level, self.start = level, Board()
        self.start.lay_out(level.tiles, level.parts, level.kinds)
        self.gravity = self._read_gravity(keys.get("gravity", "down"))
        self.all_down = set(self.gravity.values()) <= {SIDES["bottom"]}
        self.portals = {tuple(portal["from"]): tuple(portal["to"]) for portal in keys.get("portals", ())}
        self.conveyed = {cell for loop in level.conveyors for cell in loop}
        pieces = self.start.instances({k for k in level.kinds.values() if k.place == "piece" and self._is_permanent(k)})
        self.permanent = {cell for cells in pieces.values() for cell in cells} - self.conveyed

        bare = self._ahead(past_holes=True)
        self.tops = sorted(set(level.cells) - set(bare.values()))
        ends = [cell for cell in level.cells if self.permanent.issuperset(followed(bare, cell))]
        self.exits = [tuple(cell) for cell in keys["exits"]] if "exits" in keys else sorted(set(ends) - self.permanent)

        self.stream = {cell: to for cell, to in bare.items() if to not in self.portals.values()} | self.portals
        ahead = self._ahead(past_holes=not level.rules.holes_stop)
        self.ahead = {cell: to for cell, to in ahead.items() if to not in self.portals.values()} | self.portals
        self.to_exits = {cell: to for cell, to in self.ahead.items() if cell not in self.exits}
        self.falls_into = {}  # for each cell, its ways in
        for cell, target in sorted(self.ahead.items()):
            way = self.gravity[cell]
            edges = [] if cell in self.portals else [(cell, step(cell, way)), (step(target, back(way)), target)]
            self.falls_into.setdefault(target, []).append(Way(cell, [edges]))
        self.slides_into, self.n_slides_left_out = {}, 0
        if level.rules.slide:
            self._add_slides()

    def _read_gravity(self, text):
        if text in WORDS:
            return dict.fromkeys(self.level.cells, ARROWS[WORDS[text]])
        lines = ["".join(line) for line in tokens_of(text)]
        return {(row, col): ARROWS[lines[row][col]] for row, col in self.level.cells}

    def _is_permanent(self, kind):
        level = self.level
        if (
            kind.falls
            or kind.swaps
            or kind.passable
            or kind in level.moved_kinds
            or kind.name in level.removed_by_effects
        ):
            return False
        if any("becomes" in effect and effect.trigger != "on_removed" for effect in kind.effects):
            return False
        return kind.lasting or not (kind.hit_by or kind.name in level.hit_by_effects)

    def _ahead(self, past_holes):
        ahead = {}
        for cell, way in self.gravity.items():
            target = step(cell, way)
            while past_holes and inside(self.level.tiles, *target) and target not in self.gravity:
                target = step(target, way)
            if target in self.gravity and self.gravity[target] != back(way):
                ahead[cell] = target
        return ahead

    def _add_slides(self):
        walls, onward = self.start.edges(self._is_permanent), {cell: [] for cell in self.level.cells}

        def can_be_used(way, target):
            return target in onward and self.permanent.isdisjoint((way.source, target)) and is_open(way, walls)

        for target, ways in self.falls_into.items():
            for way in ways:
                onward[way.source] += [target] * can_be_used(way, target)
        slides = [slide for cell in self.level.cells for slide in self._slides_from(cell) if can_be_used(*slide[::-1])]
        may_loop = self.portals or not self.all_down
        depth = self._depths() if may_loop else Counter()
        climbs = [max(depth[way.source] - depth[target], -1) for target, way in slides]
        for climb in sorted(set(climbs)):
            equals = [slide for slide, own in zip(slides, climbs, strict=True) if own == climb]
            with_all = {cell: list(targets) for cell, targets in onward.items()}
            for target, way in equals:
                with_all[way.source].append(target)
            for target, way in equals:
                if may_loop and reaches(with_all, target, way.source):
                    self.n_slides_left_out += 1
                else:
                    onward[way.source].append(target)
                    self.slides_into.setdefault(target, []).append(way)

    def _depths(self):
        depth = Counter()
        for head in set(self.level.cells) - set(self.stream.values()):
            for n_falls, cell in enumerate(followed(self.stream, head), 1):
                depth[cell] = max(depth[cell], n_falls)
        return depth

    def _slides_from(self, cell):
        ahead = self.gravity[cell]
        left = -ahead[1], ahead[0]
        for hand, aside in enumerate((left, back(left))):
            target = step(step(cell, ahead), aside)
            corners = step(cell, ahead), step(cell, aside)
            yield target, Way(cell, [[(cell, corner), (corner, target)] for corner in corners], hand)


def reaches(onward, start, end):
    found, queue = {start}, [start]
    while queue and end not in found:
        new = [cell for cell in onward[queue.pop()] if cell not in found]
        found.update(new)
        queue += new
    return end in found
