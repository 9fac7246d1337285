"""Which sprites lie on which cell. Still pictures, replays and the editor all draw from here."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, STEPS, Cell
from match3np._level.cell_notation import tiles_of
from match3np._level.level import Level
from match3np._level.obstacles.kind import Obstacle, Place
from match3np._level.position import Position
from match3np._level.specials.special import Specials
from match3np._views.pictures.art import fixtures as art
from match3np._views.pictures.art.brush import CELL
from match3np._views.pictures.art.obstacles import obstacle_art
from match3np._views.pictures.art.specials import tile_sprite
from match3np._views.pictures.styles import Style

Stacks = dict[Cell, list[str]]  # each cell's sprites, from the bottom up


class Fixtures(TypedDict, total=False):
    """What a level adds to the picture of any of its positions."""

    kinds: Iterable[Obstacle]
    exits: Sequence[Cell]
    portals: Sequence[tuple[Cell, Cell]]
    spawners: Sequence[Cell]
    gravity: NDArray[np.int8] | None
    conveyors: Sequence[Sequence[Cell]]
    paths: Sequence[Sequence[Cell]]
    specials: Specials


def fixtures_of(level: Level) -> Fixtures:
    """What is worth a mark in a picture. Exits are if something can leave, and spawners if they are unusual."""
    layout = level._layout
    added = {cell for entry in level.spawners for cell in entry.get("cells", ())}
    return {
        "kinds": list(layout.obstacles.values()),
        "exits": layout.exits if any(kind.exits for kind in layout.obstacles.values()) else (),
        "portals": layout.portals,
        "spawners": [s.cell for s in layout.spawners if s.chance_drops or s.timed_drops or s.first or s.cell in added],
        "gravity": layout.gravity,
        "conveyors": layout.conveyors,
        "paths": layout.paths,
        "specials": layout.specials,
    }


class Scene(NamedTuple):
    """A position's sprites. Only the pieces move."""

    under: Stacks
    pieces: Stacks
    over: Stacks


class Sprites:
    """Places sprites, and remembers which ones the picture must define. An id is a hash of what it names."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}

    def id_of(self, sprite: str) -> str:
        if sprite not in self._ids:
            self._ids[sprite] = "m3" + hashlib.sha256(sprite.encode()).hexdigest()[:8]
        return self._ids[sprite]

    def place(self, stacks: Stacks) -> str:
        return "".join(
            f'<use xlink:href="#{self.id_of(sprite)}" x="{col * CELL}" y="{row * CELL}"/>'
            for (row, col), stack in stacks.items()
            for sprite in stack
        )

    def definitions(self) -> str:
        return "<defs>" + "".join(f'<g id="{id_}">{sprite}</g>' for sprite, id_ in self._ids.items()) + "</defs>"


def kinds_shown(position: Position, fixtures: Fixtures) -> Iterator[Obstacle]:
    """Those of the level, so that a kind keeps its look through a game, and those on the board."""
    yield from fixtures.get("kinds", ())
    yield from (sheet.kind for sheet in position._sheets)


def scene_of(position: Position, styles: Mapping[Obstacle, Style], dealt: NDArray[np.bool_] | None = None) -> Scene:
    under, pieces, over, badges, riding = (defaultdict[Cell, list[str]](list) for _ in range(5))
    for row, line in enumerate(tiles_of(position, dealt)):
        pieces.update({(row, col): [tile_sprite(tile, position._specials)] for col, tile in enumerate(line) if tile})
    bodies = {Place.FLOOR: under, Place.PIECE: pieces, Place.MARK: pieces}
    for sheet in position._sheets:
        kind = sheet.kind
        for cell in sheet.corners():
            _, layers, countdown, _ = sheet.part_at(cell)
            taken = 0 if sheet.taken is None else int(sheet.taken[cell])
            sprite = obstacle_art(kind, styles[kind], layers, countdown if kind.countdown else None, sheet.tier, taken)
            if sprite.body:
                bodies.get(kind.place, over)[cell].append(sprite.body)
            if sprite.badges:
                (riding if bodies.get(kind.place) is pieces else badges)[cell].append(sprite.badges)
    for cell, stack in riding.items():  # a piece's badges go with it, but no cover or wall may hide them
        (over if cell in over else pieces)[cell] += stack
    for cell, stack in badges.items():
        over[cell] += stack
    return Scene(dict(under), dict(pieces), dict(over))


def ground(board: NDArray[np.int8]) -> str:
    """The checkered ground, with a rim that follows the holes."""
    present = board != HOLE
    edges = np.argwhere(np.diff(present, axis=1, prepend=False, append=False)).reshape(-1, 4).tolist()
    strips = "".join(_strip(row, start, stop) for row, start, _, stop in edges)
    checks = "".join(_strip(row, col, col + 1) for row, col in np.argwhere(present).tolist() if (row + col) % 2)
    return (
        f'<path d="{strips}" stroke="#4a5494" stroke-width="20"/>'
        f'<path d="{strips}" fill="#2b325e" stroke="#2b325e" stroke-width="10"/><path d="{checks}" fill="#333b6d"/>'
    )


def _strip(row: int, start: int, stop: int) -> str:
    width = (stop - start) * CELL
    return f"M{start * CELL - CELL // 2} {row * CELL - CELL // 2}h{width}v{CELL}h-{width}z"


def way_between(cell: Cell, other: Cell) -> int | None:
    """The place in `STEPS` of the step from one cell to the other, if they are side by side."""
    step = other[0] - cell[0], other[1] - cell[1]
    return STEPS.index(step) if step in STEPS else None


def belt_steps(fixtures: Fixtures) -> Iterator[tuple[Cell, Cell, Cell, Cell]]:
    """Each step of a conveyor, as the middle two of four cells in a row."""
    for loop in fixtures.get("conveyors", ()):
        for i, cell in enumerate(loop):
            yield loop[i - 1], cell, loop[(i + 1) % len(loop)], loop[(i + 2) % len(loop)]


def belts(fixtures: Fixtures) -> Stacks:
    """The conveyors and the paths, which lie under all else."""
    stacks, ways = defaultdict[Cell, list[str]](list), defaultdict[Cell, set[int]](set)
    for last, cell, to, _ in belt_steps(fixtures):
        stacks[cell] = [art.belt(tuple(way for other in (last, to) if (way := way_between(cell, other)) is not None))]
    for pair in (pair for path in fixtures.get("paths", ()) for pair in pairwise(path)):
        for cell, other in (pair, pair[::-1]):
            ways[cell] |= {way} if (way := way_between(cell, other)) is not None else set()
    for cell in ways:
        stacks[cell].append(art.path(tuple(sorted(ways[cell]))))
    return dict(stacks)


def signs(board: NDArray[np.int8], fixtures: Fixtures) -> Stacks:
    """The marks that tell how pieces enter, move and leave, which lie over all else."""
    gravity, stacks = fixtures.get("gravity"), defaultdict[Cell, list[str]](list)
    ways = np.full(board.shape, art.DOWN) if gravity is None else gravity
    for row, col in np.argwhere(board != HOLE).tolist() if gravity is not None else ():
        stacks[row, col].append(art.gravity(int(ways[row, col])))
    jumps = 0
    for last, cell, to, then in belt_steps(fixtures):
        if (way := way_between(cell, to)) is not None:
            stacks[cell].append(art.belt_arrow(way))
            continue
        stacks[cell].append(art.belt_jump(jumps, way_between(last, cell) or 0, leaves=True))
        stacks[to].append(art.belt_jump(jumps, way_between(to, then) or 0, leaves=False))
        jumps += 1
    for draw, cells in ((art.spawner, fixtures.get("spawners", ())), (art.exit_mark, fixtures.get("exits", ()))):
        for cell in cells:
            stacks[cell].append(draw(int(ways[cell])))
    for number, ends in enumerate(fixtures.get("portals", ())):
        for cell, is_entrance in zip(ends, (True, False), strict=True):
            stacks[cell].append(art.portal(number, int(ways[cell]), is_entrance=is_entrance))
    return dict(stacks)
