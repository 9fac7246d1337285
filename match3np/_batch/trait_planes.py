"""The planes that show obstacles by their traits, so that a policy carries over from one game to another."""

import numpy as np
from numpy.typing import NDArray

from match3np._board.built_in import BUILT_IN
from match3np._board.obstacle import SIDES, Hit, Obstacle, Place
from match3np._core.cells import HOLE, STEPS
from match3np._engine.state import State
from match3np._level.flow import directions
from match3np._level.layout import Layout
from match3np._level.level import Level
from match3np._packing.bitboards import Memory, masks, numbers
from match3np._packing.packing import Packed
from match3np._packing.routes import conveyor_steps

_LAYER_PLANES = {
    (Place.FLOOR, 0): "floor_layers",
    (Place.FLOOR, 1): "upper_floor_layers",
    (Place.PIECE, 0): "piece_layers",
    (Place.MARK, 0): "mark_layers",
    (Place.COVER, 0): "cover_layers",
    (Place.COVER, 1): "upper_cover_layers",
    **{(Place.WALL, tier): f"{side}_wall_layers" for tier, side in enumerate(SIDES)},
}
# These tell of the topmost thing in a cell, walls and paint aside. Each is an attribute of `Obstacle`.
_TRAITS = (
    *("lasting", "falls", "swaps", "exits", "stops_lines", "unravels", "is_large", "holds", "hides", "shields"),
    *("makes", "on_hit", "on_removed", "opens_at", "color"),
)
_TOPMOST = (*(f"hit_by_{str(hit.name).lower()}" for hit in Hit), *_TRAITS)
TRAIT_PLANE_NAMES = (*_LAYER_PLANES.values(), "paint", "countdown", "gravity", "conveyor", *_TOPMOST)
_PLACE = {name: place for place, name in enumerate(TRAIT_PLANE_NAMES)}


def needs_trait_planes(level: Level) -> bool:
    layout = level._layout
    return bool(layout.obstacles.keys() - BUILT_IN.keys() or layout.conveyors) or layout.gravity is not None


def trait_planes(states: Memory, packed: Packed) -> NDArray[np.uint8]:
    """Shape (games, planes, rows, cols)."""
    shape = packed.layout.dealt.shape
    planes = np.zeros((len(states), len(TRAIT_PLANE_NAMES), *shape), np.uint8)
    planes[:, _PLACE["gravity"]], planes[:, _PLACE["conveyor"]] = _directions(packed.layout)
    bits = masks(State.records(states)["board"]["extra"][:, : packed.plan.end_extra].swapaxes(0, 1), shape)
    above, soonest = np.zeros((len(states), *shape), bool), planes[:, _PLACE["countdown"]]
    for sheet in reversed(packed.plan.sheets):
        kind, layers = sheet.kind, numbers(bits[sheet.layers.start : sheet.layers.stop]).view(np.uint8)
        planes[:, _PLACE["paint" if kind.paints else _LAYER_PLANES[kind.place, sheet.tier]]] |= layers
        if kind.countdown:
            left = numbers(bits[sheet.countdown.start : sheet.countdown.stop]).view(np.uint8)
            np.copyto(soonest, left, where=(left > 0) & ((soonest == 0) | (left < soonest)))
        if kind.place != Place.WALL and not kind.paints:
            is_topmost = (layers > 0) & ~above
            above |= is_topmost
            for name, value in zip(_TOPMOST, _topmost_values(kind), strict=True):
                if value:
                    planes[:, _PLACE[name]] |= is_topmost * np.uint8(value)
    return planes


def _topmost_values(kind: Obstacle) -> list[int]:
    traits = (kind.color if name == "color" else bool(getattr(kind, name)) for name in _TRAITS)
    return [*(hit in kind.hit_by for hit in Hit), *traits]


def _directions(layout: Layout) -> NDArray[np.uint8]:
    """Of gravity and of conveyors: 1 is right, 2 down, 3 left, 4 up, and 5 a jump."""
    planes = np.zeros((2, *layout.dealt.shape), np.uint8)
    planes[0] = (np.array(directions(layout)) + 1) * (layout.start.board != HOLE)
    for (row, col), (to_row, to_col) in conveyor_steps(layout):
        step = to_row - row, to_col - col
        planes[1, row, col] = 1 + (STEPS.index(step) if step in STEPS else len(STEPS))
    return planes
