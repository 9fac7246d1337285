"""A new board in a model's style: its kinds of obstacle, as many of each, as thick, and with the same symmetry."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from match3np._core.cells import STEPS, Cell
from match3np._level.contents import Tile
from match3np._level.editing import HOLE_PART, EditableBoard, Instance, Point
from match3np._level.level import Level
from match3np._level.obstacles.kind import SIDES, Place
from match3np._studies.designing.drafts import Keys, fits, keys_with
from match3np._studies.designing.patterns import hole_field, lowest, obstacle_field, untied
from match3np._studies.designing.symmetry import Flip, flips, frame_of, is_kept_by, symmetries, whole_orbits

_TRIES = 12  # patterns for one kind
_SPREAD = 0.3  # how far a count may be from the model's
_NEW_HOLES = (-0.05, 0.15)  # the share of the cells, where the model has none
_HOLES_ALONE = (0.15, 0.25)  # and where they are all that can make a board new
_PLACE_ORDER = (Place.PIECE, Place.COVER, Place.MARK, Place.FLOOR, Place.WALL)  # the choosiest first


class ModelStyle:
    def __init__(self, level: Level, *, keeps_size: bool) -> None:
        self._level, self.model = level, EditableBoard.of(level)
        layout = level._layout
        # Portals, conveyors and turning falls are drawn for one outline, so it stays if other things can vary.
        has_routes = layout.portals or layout.conveyors or (layout.gravity is not None and np.ptp(layout.gravity))
        self._keeps_outline = bool(has_routes and self.model.by_kind)
        own = frame_of(self.model)
        keeps_size = keeps_size or self._keeps_outline
        self._top, self._left = (0, 0) if keeps_size else own[:2]
        self._shape = level.shape if keeps_size else (own[2] - own[0] + 1, own[3] - own[1] + 1)
        frame = own if self._keeps_outline else (0, 0, self._shape[0] - 1, self._shape[1] - 1)
        # A plain board has every symmetry, but shows none as a choice.
        names = list(symmetries(self.model))[: None if self.model.instances else 1]
        self._symmetry: list[Flip] = [flips(*frame)[name] for name in names]
        # The few ingredients at the top of a board that is otherwise the same upside down keep their own symmetry.
        self._symmetry_of = {
            kind: [flips(*frame)[name] for name in names if is_kept_by(instances, flips(*own)[name])]
            for kind, instances in self.model.by_kind.items()
        }

    def sketch(self, rng: np.random.Generator) -> tuple[EditableBoard, Keys] | None:
        """A board and its level's keys, or None if this try came to nothing."""
        empty = EditableBoard({}, self.model.kinds).resized(*self._shape)
        holes = (
            [instance for instance in self.model.instances if instance.part == HOLE_PART]
            if self._keeps_outline
            else self._holes(empty, rng)
        )
        board = empty.changed({}, holes)
        if not self._keeps_outline and not _is_shapely(board):
            return None
        kinds = {name: board.kinds[name] for name in self.model.by_kind}
        ranks = {
            name: (_PLACE_ORDER.index(kind.place), not kind.exits, not kind.is_large) for name, kind in kinds.items()
        }
        for name in sorted(kinds, key=lambda name: (ranks[name], kinds[name].exits and len(self.model.by_kind[name]))):
            if not (instances := self._pattern(board, name, rng)):
                return None
            board = board.changed({}, instances)
        board = self._with_specials(board, rng)
        keys = {key: value for key, value in keys_with(self._level, board).items() if key != "meta"}
        return board, keys if self._keeps_outline else self._without_routes(keys)

    def _holes(self, board: EditableBoard, rng: np.random.Generator) -> list[Instance]:
        n_cells = len(board.cells)
        own = n_cells - len(self.model.cells) + len(self.model.holes)
        count = own * rng.uniform(1 - _SPREAD, 1 + _SPREAD) if own else rng.uniform(*_NEW_HOLES) * n_cells
        count = count if self.model.instances else rng.uniform(*_HOLES_ALONE) * n_cells
        groups = whole_orbits([Instance.hole(cell) for cell in board.cells], self._symmetry)
        chosen = lowest(hole_field(rng, board.shape), groups, count, board.shape[1]) if count > 1 else []
        return [instance for group in chosen for instance in group]

    def _pattern(self, board: EditableBoard, name: str, rng: np.random.Generator) -> list[Instance]:
        own, kind = self.model.by_kind[name], board.kinds[name]
        rows = [instance.cells[0][0] - self._top for instance in own]
        share = (len(board.cells) - len(board.holes)) / (len(self.model.cells) - len(self.model.holes))
        count = len(own) * (1 if kind.exits else share)
        # What blocks a fall stays out of the top row unless the model has it there, and what must leave starts high.
        first = min(min(rows), 2) if kind.place != Place.FLOOR else 0
        last = max(rows) + 1 if kind.exits else board.shape[0]
        fellows = {
            other.part.name for instance in own for cell in instance.cells for other in self.model.contents[cell]
        }
        places = [
            Instance(own[0].part._replace(side=side), kind.cells_from(cell))
            for cell in board.cells
            for side in (SIDES[:2] if kind.place == Place.WALL else ("",))
            if first <= cell[0] <= last and (not side or board.is_open(_next_to(cell, side)))
        ]
        places = [instance for instance in places if fits(self._level, board, instance, fellows)]
        groups = whole_orbits(places, self._symmetry_of[name])
        for tried in range(_TRIES):
            if kind.place == Place.WALL:
                groups = whole_orbits(self._along_a_border(board, places, fmean(rows), rng), self._symmetry_of[name])
            field = obstacle_field(rng, board.shape, fmean(rows))
            chosen = lowest(field if tried < _TRIES / 2 else untied(field), groups, count, board.shape[1])
            is_strewn = kind.place == Place.WALL and _lone([wall for group in chosen for wall in group]) > _lone(own)
            if (
                chosen
                and not is_strewn
                and abs(sum(map(len, chosen)) - count) <= max(_SPREAD * count, 0 if kind.exits else 1)
            ):
                return _like(own, chosen)
        return []

    def _along_a_border(
        self, board: EditableBoard, walls: list[Instance], row: float, rng: np.random.Generator
    ) -> list[Instance]:
        """Walls mean something where they shut obstacles in: those that are there, or else a part of the board."""
        patches = [instances for instances in board.by_kind.values() if not instances[0].part.side]
        if not patches or rng.random() < 0.3:
            spots = whole_orbits([Instance.hole(cell) for cell in board.cells], self._symmetry)
            field = obstacle_field(rng, board.shape, row)
            patches = [[spot for group in lowest(field, spots, len(board.cells) / 3, board.shape[1]) for spot in group]]
        inside = {cell for instance in patches[rng.integers(len(patches))] for cell in instance.cells}
        border = [
            wall for wall in walls if (wall.cells[0] in inside) != (_next_to(wall.cells[0], wall.part.side) in inside)
        ]
        points = {point for wall in border for point in wall.points}
        return [wall for wall in border if any(_in_line(point) & points for point in wall.points)]

    def _with_specials(self, board: EditableBoard, rng: np.random.Generator) -> EditableBoard:
        """The model's, on cells that have a tile. Their colors are left to the deal."""
        specials = defaultdict(list)
        for (row, _), typed in self.model.cells.items():
            if typed.tile and typed.tile.special:
                specials[typed.tile._replace(color=0)].append(row - self._top)
        for tile, rows in specials.items():
            spots = [Instance.hole(cell) for cell in board.cells if board.cells[cell].tile == Tile()]
            field = obstacle_field(rng, board.shape, fmean(rows))
            chosen = lowest(field, whole_orbits(spots, self._symmetry), len(rows), board.shape[1])
            while chosen and sum(map(len, chosen)) > len(rows) + 1:
                chosen.pop()
            for spot in (spot for group in chosen for spot in group):
                board = board.with_piece(spot.cells[0], tile)
        return board

    def _without_routes(self, keys: Keys) -> Keys:
        """What a spawner drops stays, but at the top of its column."""
        kept = []
        for entry in keys.get("spawners", ()):
            columns = {col - self._left for col in entry.get("columns") or [col for _, col in entry.get("cells", ())]}
            gives = {key: entry[key] for key in ("colors", "drops", "caps") if key in entry}
            kept += [gives | ({"columns": sorted(columns)} if columns else {})] if gives else []
        gravity = keys.get("gravity") if str(keys.get("gravity")).isalpha() else None
        return keys | dict.fromkeys(("portals", "conveyors", "exits")) | {"spawners": kept, "gravity": gravity}


def _like(own: list[Instance], groups: list[list[Instance]]) -> list[Instance]:
    """With the model's mix of layers and countdowns, the highest at the heart of the pattern."""
    parts = sorted((instance.part for instance in own), reverse=True)
    instances: list[Instance] = []
    for group in groups:
        part = parts[int((len(instances) + len(group) / 2) / sum(map(len, groups)) * len(parts))]
        instances += [instance._replace(part=part._replace(side=instance.part.side)) for instance in group]
    return instances


def _lone(walls: list[Instance]) -> int:
    """A wall with no other in line with it shuts nothing in."""
    points = {point for wall in walls for point in wall.points}
    return sum(not _in_line(point) & points for point in points)


def _in_line(point: Point) -> set[Point]:
    y, x = point
    return {(y, x - 2), (y, x + 2)} if y % 2 else {(y - 2, x), (y + 2, x)}


def _next_to(cell: Cell, side: str) -> Cell:
    down, right = STEPS[SIDES.index(side)]
    return cell[0] + down, cell[1] + right


def _is_shapely(board: EditableBoard) -> bool:
    """Whether it fills its frame, and every cell has room for a match."""
    cells = [cell for cell in board.cells if cell not in board.holes]

    def reach(cell: Cell, down: int, right: int) -> int:
        ahead = (cell[0] + down, cell[1] + right)
        return 1 + reach(ahead, down, right) if board.is_open(ahead) else 0

    def has_room(cell: Cell) -> bool:
        across, along = reach(cell, 0, 1) + reach(cell, 0, -1), reach(cell, 1, 0) + reach(cell, -1, 0)
        return max(across, along) >= 2

    is_full = bool(cells) and frame_of(board) == (0, 0, board.shape[0] - 1, board.shape[1] - 1)
    return is_full and all(map(has_room, cells))
