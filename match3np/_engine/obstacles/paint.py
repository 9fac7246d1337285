"""The floor that spreads (rule 40)."""

from match3np._engine.matches import Matches, groups_of
from match3np._engine.obstacles.sheets import note_losses, sheet_cells
from match3np._engine.packed_level import PackedLevel
from match3np._engine.state import WAS_HIT, WAS_REMOVED, Board, State
from match3np._jit.bitboards.operations import any_set, count, nothing
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def unpainted(board: Board, level: PackedLevel) -> Bitboard:
    return level.paintable & ~sheet_cells(board, level.sheets[level.paint_sheet])


@inline
def wet_cells(board: Board, level: PackedLevel, matches: Matches) -> Bitboard:
    paint = sheet_cells(board, level.sheets[level.paint_sheet])
    if not (any_set(matches.cells & paint) & any_set(matches.cells & ~paint)):
        return paint
    return paint | groups_of(matches, matches.cells & paint)


@inline
def spread_paint(state: State, level: PackedLevel) -> None:
    extra, sheet = state.board.extra, level.sheets[level.paint_sheet]
    new = state.wave.painted & unpainted(state.board, level)
    extra[sheet.presence] |= new
    extra[sheet.scratch + WAS_HIT] = extra[sheet.scratch + WAS_REMOVED] = new
    note_losses(state, sheet, count(new), count(new), count(new))


@subroutine
def shielding_cells(board: Board, level: PackedLevel) -> Bitboard:
    """Those with a piece, a mark or a cover that shields."""
    cells = nothing()
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        cells |= sheet_cells(board, sheet) & sheet.shields & ~sheet.is_floor
    return cells
