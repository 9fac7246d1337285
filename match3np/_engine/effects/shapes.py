"""The cells that a shape covers (rules 16 and 53)."""

from match3np._engine import features
from match3np._engine.effects.cues import color_for, effect_of
from match3np._engine.obstacles.sheets import edges_of, sheet_cells, shifted
from match3np._engine.packed_level import (
    AHEAD_SHAPE,
    BOARD_SHAPE,
    COLOR_SHAPE,
    DRAWN_SHAPE,
    NONE,
    RAY_SHAPE,
    SQUARE_SHAPE,
    PackedLevel,
    PackedShape,
    uses,
)
from match3np._engine.pieces import of_color
from match3np._engine.state import DOWN, LEFT, RIGHT, UP, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    down,
    everywhere_if,
    grown,
    left,
    nothing,
    right,
    rows,
    up,
    whole_columns,
    whole_rows,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

ACROSS, ALONG = 1 << RIGHT | 1 << LEFT, 1 << DOWN | 1 << UP


@subroutine
def rays(
    board: Board, level: PackedLevel, across: Bitboard, along: Bitboard, ways: int, length: int, unstopped: Bitboard
) -> Bitboard:
    """From these cells on, as far as what stops lines, but for the cells `unstopped`. All cells pass walls too."""
    stops = wall_right = wall_below = nothing()
    for place in range(level.n_sheets * any_set(~unstopped)):
        sheet = level.sheets[place]
        if sheet.traits & features.STOPS_LINES:
            if sheet.traits & features.WALL:
                on_right, below = edges_of(board, sheet)
                wall_right, wall_below = wall_right | on_right, wall_below | below
            else:
                stops |= sheet_cells(board, sheet)
    stops &= ~unstopped
    to_right, to_left = ~(stops | wall_right), ~(stops | right(wall_right))
    downward, upward = ~(stops | wall_below), ~(stops | down(wall_below))
    east, west = across & everywhere_if(ways >> RIGHT & 1 != 0), across & everywhere_if(ways >> LEFT & 1 != 0)
    south, north = along & everywhere_if(ways >> DOWN & 1 != 0), along & everywhere_if(ways >> UP & 1 != 0)
    for _ in range(length or max(level.n_rows, level.n_cols) - 1):
        east, west = east | right(east & to_right), west | left(west & to_left)
        south, north = south | down(south & downward), north | up(north & upward)
    return east | west | south | north


@inline
def whole_lines(board: Board, level: PackedLevel, across: Bitboard, along: Bitboard, unstopped: Bitboard) -> Bitboard:
    if uses(level, features.STOPS_LINES) and any_set(across | along):
        return rays(board, level, across, along, ACROSS | ALONG, 0, unstopped)
    return whole_rows(across) | whole_columns(along)


@inline
def ray_starts(shape: PackedShape, starts: Bitboard, ways: int) -> tuple[Bitboard, Bitboard]:
    """Those of its rows, and of its columns."""
    across, along = starts & everywhere_if(ways & ACROSS != 0), starts & everywhere_if(ways & ALONG != 0)
    for _ in range(shape.reach):
        across, along = across | up(across) | down(across), along | left(along) | right(along)
    return across, along


@inline
def ways_of(shape: PackedShape, way: int) -> int:
    return shape.ways if shape.form == RAY_SHAPE else (way != NONE) << max(way, 0)


@subroutine
def shape_from(
    board: Board, level: PackedLevel, shape: PackedShape, starts: Bitboard, ways: int, color: int, unstopped: Bitboard
) -> Bitboard:
    """Without a shape, the starts themselves."""
    cells = starts
    if shape.form == SQUARE_SHAPE:
        for _ in range(shape.reach):
            cells = grown(cells)
    elif shape.form in (RAY_SHAPE, AHEAD_SHAPE):
        across, along = ray_starts(shape, starts, ways)
        if shape.length == 0 and ways in (ACROSS, ALONG, ACROSS | ALONG):
            cells = whole_lines(board, level, across, along, unstopped)
        else:
            cells = rays(board, level, across, along, ways, shape.length, unstopped)
    elif shape.form == BOARD_SHAPE:
        cells = everywhere_if(any_set(starts))
    elif shape.form == COLOR_SHAPE:
        cells = nothing() if color == NONE or not any_set(starts) else of_color(board, color)
    elif shape.form == DRAWN_SHAPE:
        cells = nothing()
        for place in range(shape.steps.first, shape.steps.end):
            cells |= shifted(starts, level.steps[2 * place], level.steps[2 * place + 1])
    return cells & level.cells


@subroutine
def area_of(state: State, level: PackedLevel, cue: int, starts: Bitboard) -> Bitboard:
    """Nothing stops the lines of an area."""
    area = effect_of(level, cue).area
    color = color_for(state, cue) if area.form == COLOR_SHAPE else NONE
    return shape_from(state.board, level, area, starts, area.ways, color, rows(-1))
