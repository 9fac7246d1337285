"""What a player can see of each game in a batch, as arrays. Policies and environments both get this."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, HOLE, MAX_COLORS, STEPS
from match3np._engine.actions import action_at_width
from match3np._engine.goals import needed_cells
from match3np._engine.moves import new_move_queue, next_code, queue_moves
from match3np._engine.packed_level import Counter, PackedLevel, level_in
from match3np._engine.packing.level import Packed
from match3np._engine.packing.memory import Memory, fill
from match3np._engine.packing.sheet_plan import PlannedSheet
from match3np._engine.pieces import COLOR_BOMB, STRIPED_ROW, of_color, of_family
from match3np._engine.state import LIVE, Board, State, state_in
from match3np._jit.bitboards.byte_rows import copy_bytes, load_row, store_row
from match3np._jit.bitboards.operations import any_set, down, everywhere_if, nothing, rows, up_by
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.flow import cells_of, conveyor_steps, directions
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import MAX_COUNTDOWN, SIDES, TRAITS, Hit, Obstacle, Place

MOST_IN_A_PLANE = MAX_COUNTDOWN
_FLAG_NAMES = (
    *COLOR_NAMES,
    *("striped_row", "striped_column", "wrapped", "fish", "color_bomb"),
    *("hole", "exit", "spawner", "portal_entrance", "portal_outlet", "needed"),
)
_LAYER_PLANES = {
    (Place.FLOOR, 0): "floor_layers",
    (Place.FLOOR, 1): "upper_floor_layers",
    (Place.PIECE, 0): "piece_layers",
    (Place.MARK, 0): "mark_layers",
    (Place.MARK, 1): "upper_mark_layers",
    (Place.COVER, 0): "cover_layers",
    (Place.COVER, 1): "upper_cover_layers",
    **{(Place.WALL, tier): f"{side}_wall_layers" for tier, side in enumerate(SIDES)},
}
# These describe the topmost obstacle in a cell, walls and paint aside.
_TRAITS = tuple(name for name, trait in TRAITS.items() if trait.has_plane)
_TOPMOST = (*(f"hit_by_{str(hit.name).lower()}" for hit in Hit), *_TRAITS)
_OF_SHEETS = (*_LAYER_PLANES.values(), "paint", "countdown", *_TOPMOST)
PLANE_NAMES = (*_FLAG_NAMES, "gravity", "conveyor", *_OF_SHEETS)
_N_PLANES, _N_TOPMOST, _N_BITS = len(PLANE_NAMES), len(_TOPMOST), MOST_IN_A_PLANE.bit_length()
_NEEDED, _COUNTDOWN = map(PLANE_NAMES.index, ("needed", "countdown"))


class _Plane(Struct):
    bits: Annotated[Row[Bitboard], _N_BITS]
    n_bits: int  # that can change in the level's games


class _Canvas(Struct):
    """Room for those of one game's planes that can change."""

    planes: Annotated[Row[_Plane], _N_PLANES]
    changing: Annotated[Row[int], _N_PLANES]  # their numbers, rising
    n_changing: int


class _ShownSheet(Struct):
    layers: Counter
    countdown: Counter
    presence: int
    plane: int  # of its layers
    is_in_cell: int  # it is no wall and no paint, so it can be the topmost obstacle
    trait_planes: Annotated[Row[int], _N_TOPMOST]
    trait_values: Annotated[Row[int], _N_TOPMOST]
    n_traits: int


_canvas_in, _sheet_in = viewer(_Canvas), viewer(_ShownSheet)


class Observer:
    """The planes of one level's games, on a board of this shape. The level lies top left, with holes around it."""

    def __init__(self, packed: Packed, shape: tuple[int, int]) -> None:
        self.packed, self._shape, self._canvas = packed, shape, _Canvas.allocate()
        seen = [sheet for sheet in reversed(packed.plan.sheets) if sheet.kind.takes_room or sheet.kind.paints]
        self._sheets, canvas = _ShownSheet.allocate(len(seen)), _Canvas.records(self._canvas)[0]
        fixed, blank = _fixed_planes(packed.layout), np.zeros(packed.layout.dealt.shape, np.uint8)
        self._fixed = padded_planes(np.array([fixed.get(name, blank) for name in PLANE_NAMES]), shape).ravel()
        n_bits = {name: int(name in _FLAG_NAMES and name not in fixed) for name in PLANE_NAMES}
        for shown, sheet in zip(_ShownSheet.records(self._sheets), seen, strict=True):
            for name, needed in _show_sheet(shown, sheet).items():
                n_bits[name] = max(n_bits[name], needed)
        canvas["planes"]["n_bits"] = list(n_bits.values())
        changing = np.flatnonzero(canvas["planes"]["n_bits"])
        canvas["changing"][: len(changing)], canvas["n_changing"] = changing, len(changing)

    def write(self, states: Memory, slots: NDArray[np.int64], planes: NDArray[np.uint8], masks: NDArray[Any]) -> None:
        """Into these slots' rows of flat planes, and of masks that are blank."""
        room = self._canvas, self._sheets, self._fixed, *self._shape
        _observe(states, self.packed.memory, slots, planes, masks, *room)


def padded_planes(planes: NDArray[np.uint8], shape: tuple[int, int]) -> NDArray[np.uint8]:
    """Of one game or of several."""
    padded = np.zeros((*planes.shape[:-2], *shape), np.uint8)
    padded[..., PLANE_NAMES.index("hole"), :, :] = 1
    padded[..., : planes.shape[-2], : planes.shape[-1]] = planes
    return padded


def _fixed_planes(layout: Layout) -> dict[str, NDArray[np.uint8]]:
    fixtures = {
        "hole": cells_of(layout.start.board == HOLE),
        "exit": layout.exits,
        "spawner": [spawner.cell for spawner in layout.spawners],
        "portal_entrance": [entrance for entrance, _ in layout.portals],
        "portal_outlet": [outlet for _, outlet in layout.portals],
    }
    planes = {name: np.zeros(layout.dealt.shape, np.uint8) for name in fixtures}
    for name, cells in fixtures.items():
        for cell in cells:
            planes[name][cell] = 1
    return planes | dict(zip(("gravity", "conveyor"), _directions(layout), strict=True))


def _show_sheet(shown: Any, sheet: PlannedSheet) -> dict[str, int]:
    """Fill in its `_ShownSheet`, and give the bits that it needs in each plane."""
    kind, layers, countdown = sheet.kind, sheet.layers, sheet.countdown
    plane = "paint" if kind.paints else _LAYER_PLANES[kind.place, sheet.tier]
    is_in_cell = kind.place != Place.WALL and not kind.paints
    traits = {name: value for name, value in zip(_TOPMOST, _topmost_values(kind), strict=True) if value and is_in_cell}
    fill(shown, layers=(layers.start, len(layers)), countdown=(countdown.start, len(countdown)), n_traits=len(traits))
    fill(shown, presence=sheet.presence, plane=PLANE_NAMES.index(plane), is_in_cell=is_in_cell)
    shown["trait_planes"][: len(traits)] = list(map(PLANE_NAMES.index, traits))
    shown["trait_values"][: len(traits)] = list(traits.values())
    return {plane: len(layers), "countdown": len(countdown)} | {name: n.bit_length() for name, n in traits.items()}


def _topmost_values(kind: Obstacle) -> list[int]:
    return [*(hit in kind.hit_by for hit in Hit), *(min(kind.number_of(name), MOST_IN_A_PLANE) for name in _TRAITS)]


def _directions(layout: Layout) -> NDArray[np.uint8]:
    """Of gravity and of conveyors: 1 is right, 2 down, 3 left, 4 up, and 5 a jump."""
    planes = np.zeros((2, *layout.dealt.shape), np.uint8)
    planes[0] = (np.array(directions(layout)) + 1) * (layout.start.board != HOLE)
    for (row, col), (to_row, to_col) in conveyor_steps(layout):
        step = to_row - row, to_col - col
        planes[1, row, col] = 1 + (STEPS.index(step) if step in STEPS else len(STEPS))
    return planes


@inline
def _keep_soonest(plane: _Plane, board: Board, countdown: Counter) -> None:
    is_sooner = is_running = had_one = nothing()
    for bit in range(plane.n_bits):
        new, old = board.extra[countdown.first + bit] if bit < countdown.n_bits else nothing(), plane.bits[bit]
        is_sooner, is_running, had_one = (is_sooner & ~(new ^ old)) | (old & ~new), is_running | new, had_one | old
    taken = is_running & (is_sooner | ~had_one)
    for bit in range(plane.n_bits):
        new = board.extra[countdown.first + bit] if bit < countdown.n_bits else nothing()
        plane.bits[bit] ^= (plane.bits[bit] ^ new) & taken


@inline
def _gather_sheet(canvas: _Canvas, board: Board, sheet: _ShownSheet, topmost: Bitboard) -> None:
    for bit in range(sheet.layers.n_bits):
        canvas.planes[sheet.plane].bits[bit] |= board.extra[sheet.layers.first + bit]
    if sheet.countdown.n_bits > 0:
        _keep_soonest(canvas.planes[_COUNTDOWN], board, sheet.countdown)
    for place in range(sheet.n_traits):
        plane = canvas.planes[sheet.trait_planes[place]]
        for bit in range(plane.n_bits):
            plane.bits[bit] |= topmost & everywhere_if(sheet.trait_values[place] >> bit & 1 != 0)


@inline
def _gather_tiles(canvas: _Canvas, state: State, level: PackedLevel) -> None:
    for color in range(MAX_COLORS):
        canvas.planes[color].bits[0] = of_color(state.board, color)
    for kind in range(STRIPED_ROW, COLOR_BOMB + 1):
        canvas.planes[MAX_COLORS + kind - STRIPED_ROW].bits[0] = of_family(state.board, level, kind)
    canvas.planes[_NEEDED].bits[0] = needed_cells(state, level)


@inline
def _write_plane(flat: NDArray[np.uint8], start: int, width: int, level: PackedLevel, plane: _Plane) -> None:
    if plane.n_bits == 1:
        cells = plane.bits[0]
        for row in range(level.n_rows):
            store_row(flat, start + row * width, up_by(cells, row) & rows(1))
        return
    for row in range(level.n_rows):
        numbers = nothing()
        for bit in range(plane.n_bits):
            numbers = down(numbers) | (up_by(plane.bits[plane.n_bits - 1 - bit], row) & rows(1))
        store_row(flat, start + row * width, numbers)


@kernel
def _observe(
    states: Memory,
    memory: Memory,
    slots: NDArray[np.int64],
    planes: NDArray[np.uint8],
    masks: NDArray[np.bool_],
    room: Memory,
    sheets: Memory,
    fixed: NDArray[np.uint8],
    height: int,
    width: int,
) -> None:
    """Over copies of the `fixed` planes. The sheets come from the top down."""
    level, canvas, queue, area = level_in(memory, 0), _canvas_in(room, 0), new_move_queue(), height * width
    for slot in slots:
        state, flat, uncovered = state_in(states, slot), planes[slot], level.cells
        _gather_tiles(canvas, state, level)
        for place in range(len(sheets)):
            sheet = _sheet_in(sheets, place)
            topmost = state.board.extra[sheet.presence] & uncovered & everywhere_if(sheet.is_in_cell != 0)
            _gather_sheet(canvas, state.board, sheet, topmost)
            uncovered ^= topmost
        copy_bytes(flat, fixed)
        for n in range(canvas.n_changing):
            plane, at = canvas.planes[canvas.changing[n]], canvas.changing[n] * area
            if plane.n_bits > 1 or any_set(plane.bits[0]):
                _write_plane(flat, at, width, level, plane)
                store_row(flat, at + area, load_row(fixed, at + area))  # the last row ran over
                for bit in range(plane.n_bits):
                    plane.bits[bit] = nothing()
        for _ in range(queue_moves(queue, state.legal) if state.end == LIVE else 0):
            masks[slot, action_at_width(next_code(queue), width)] = True
