"""What a player can see of each game in a batch, as arrays. Policies and environments both get this."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from match3np._bitboard.byte_rows import store_row
from match3np._bitboard.operations import down, nothing, rows, up_by
from match3np._board.built_in import CHOCOLATE, CRATE, INGREDIENT, JELLY, LOCK, STONE, SWIRL
from match3np._core.cells import COLOR_NAMES, HOLE, MAX_COLORS
from match3np._engine.goals import needed_cells, progress_of
from match3np._engine.matching.moves import new_move_queue, next_code, queue_moves
from match3np._engine.obstacles.sheets import cells_of_kind
from match3np._engine.packed_level import NONE, PackedLevel, level_in
from match3np._engine.pieces import COLOR_BOMB, STRIPED_ROW, of_color, of_kind
from match3np._engine.state import LIVE, Board, State, state_in
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.layout import Layout
from match3np._packing.actions import action_for_code
from match3np._packing.bitboards import Memory, bitboard, bitboard_of

# Each built-in obstacle has a plane: of 0 and 1, or of its layers.
_FLAGGED, _LAYERED = (LOCK, STONE, CHOCOLATE, SWIRL, INGREDIENT), (CRATE, JELLY)
_SHOWN = (*_FLAGGED, *_LAYERED)
_FLAG_NAMES = (
    *COLOR_NAMES,
    *("striped_row", "striped_column", "wrapped", "fish", "color_bomb", "hole"),
    *(kind.name for kind in _FLAGGED),
    *("exit", "spawner", "portal_entrance", "portal_outlet", "needed"),
)
PLANE_NAMES = (*_FLAG_NAMES, *(f"{kind.name}_layers" for kind in _LAYERED))
_N_FLAGS, _N_FLAGGED, _N_SHOWN = len(_FLAG_NAMES), len(_FLAGGED), len(_SHOWN)
_FIRST_OBSTACLE, _NEEDED = _FLAG_NAMES.index(_FLAGGED[0].name), _FLAG_NAMES.index("needed")


class Canvas(Struct):
    """Room for the planes that hold only 0 and 1. Those that never change are filled in once."""

    planes: Annotated[Row[Bitboard], _N_FLAGS]
    kinds: Annotated[Row[int], _N_SHOWN]  # by _SHOWN, or NONE


_canvas_in = viewer(Canvas)


def new_canvas(layout: Layout) -> Memory:
    memory, names = Canvas.allocate(), list(layout.obstacles)
    canvas = Canvas.records(memory)[0]
    canvas["kinds"] = [names.index(kind.name) if kind.name in names else NONE for kind in _SHOWN]
    canvas["planes"][_FLAG_NAMES.index("hole")] = bitboard(layout.start.board == HOLE)
    fixtures = {
        "exit": layout.exits,
        "spawner": [spawner.cell for spawner in layout.spawners],
        "portal_entrance": [entrance for entrance, _ in layout.portals],
        "portal_outlet": [outlet for _, outlet in layout.portals],
    }
    for name, cells in fixtures.items():
        canvas["planes"][_FLAG_NAMES.index(name)] = bitboard_of(cells)
    return memory


@inline
def _gather_flags(canvas: Canvas, state: State, level: PackedLevel) -> None:
    board = state.board
    for color in range(MAX_COLORS):
        canvas.planes[color] = of_color(board, color)
    for kind in range(STRIPED_ROW, COLOR_BOMB + 1):
        canvas.planes[MAX_COLORS + kind - STRIPED_ROW] = of_kind(board, kind)
    for place in range(_N_FLAGGED):
        if canvas.kinds[place] != NONE:
            canvas.planes[_FIRST_OBSTACLE + place] = cells_of_kind(board, level, canvas.kinds[place])
    canvas.planes[_NEEDED] = needed_cells(state, level)


@inline
def _layer_bits(board: Board, level: PackedLevel, kind: int) -> tuple[Bitboard, Bitboard, Bitboard]:
    ones = twos = fours = nothing()
    for place in range(0 if kind == NONE else level.kinds[kind].n_sheets):
        sheet = level.sheets[level.kinds[kind].sheets[place]]
        ones, twos = ones | board.extra[sheet.bit_0], twos | board.extra[sheet.bit_1]
        fours |= board.extra[sheet.bit_2]
    return ones, twos, fours


@inline
def _bit(cells: Bitboard, row: int) -> Bitboard:
    return up_by(cells, row) & rows(1)


@kernel
def write_planes(states: Memory, memory: Memory, room: Memory, flat: NDArray[np.uint8]) -> None:
    level, canvas, at = level_in(memory, 0), _canvas_in(room, 0), 0
    n_rows, n_cols = level.n_rows, level.n_cols
    for slot in range(len(states)):
        state = state_in(states, slot)
        _gather_flags(canvas, state, level)
        for plane in range(_N_FLAGS):
            cells = canvas.planes[plane]
            for row in range(n_rows):
                store_row(flat, at, _bit(cells, row))
                at += n_cols
        for place in range(_N_FLAGGED, _N_SHOWN):
            ones, twos, fours = _layer_bits(state.board, level, canvas.kinds[place])
            for row in range(n_rows):
                store_row(flat, at, _bit(ones, row) | down(_bit(twos, row) | down(_bit(fours, row))))
                at += n_cols


@kernel
def write_masks(states: Memory, memory: Memory, masks: NDArray[np.bool_]) -> None:
    level, queue = level_in(memory, 0), new_move_queue()
    for slot in range(len(states)):
        state = state_in(states, slot)
        for _ in range(queue_moves(queue, state.legal) if state.end == LIVE else 0):
            masks[slot, action_for_code(next_code(queue), level)] = True


@kernel
def write_progress(states: Memory, memory: Memory, progress: NDArray[Any]) -> None:
    level = level_in(memory, 0)
    for slot in range(len(states)):
        for place in range(level.n_goals):
            progress[slot, place] = progress_of(state_in(states, slot), level, level.goals[place])
