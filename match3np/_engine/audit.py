"""What must hold of any state between moves. Soak tests run these checks at the engine's own speed."""

from match3np._engine import features
from match3np._engine.goals import count_left
from match3np._engine.gravity.shifts import led_to
from match3np._engine.matches import matches_on
from match3np._engine.obstacles.sheets import cells_with, corners_of, from_corners, removed_counter, sheet_cells
from match3np._engine.packed_level import NONE, ON_MAKING, SOUTH_EAST, SOUTH_WEST, PackedLevel, uses
from match3np._engine.pieces import (
    all_pieces,
    empty_cells,
    held,
    loose_pieces,
    marks,
    primed,
    specials,
    tiles,
    with_codes,
)
from match3np._engine.state import BLANK, COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State
from match3np._jit.bitboards.operations import any_set, down, left, nothing, right
from match3np._jit.decorators import inline, subroutine

INVARIANTS = (
    "no match or blast is left",
    "no piece can fall or slide, and no spawner is empty",
    "no cell holds two pieces, and nothing is on a hole",
    "every piece is one that exists, and every mark rides on one",
    "the planes that sum up the sheets agree with them",
    "no piece rests on its exit",
    "the layers of each kind that nothing adds to or takes away are conserved",
)


@inline
def _can_fall(board: Board, level: PackedLevel) -> bool:
    loose, empty, holes = loose_pieces(board, level), empty_cells(board, level), ~level.cells
    if any_set(empty & level.spawner_cells):
        return True
    if uses(level, features.WALL):  # the reference watches over those
        return False
    fallen = led_to(loose, level.falls)
    if not uses(level, features.TURNED):
        fallen |= down(loose & ~level.ledges) + holes
        fallen |= down(right(loose & level.slides[SOUTH_EAST]) | left(loose & level.slides[4 + SOUTH_WEST]))
    return any_set(fallen & empty)


@inline
def _overlaps(board: Board, level: PackedLevel) -> bool:
    pieces, clash = tiles(board, level), tiles(board, level) & ~level.cells
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        cells = sheet_cells(board, sheet)
        clash |= cells & (~level.cells | (pieces & sheet.is_piece))
        pieces |= cells & sheet.is_piece
    return any_set(clash)


@inline
def _has_impossible_piece(board: Board, level: PackedLevel) -> bool:
    colorless = (
        specials(board, level) if uses(level, features.COLORLESS) else with_codes(board, level, level.self_firing_codes)
    )
    return any_set((colorless & board.planes[COLORED]) | (marks(board, level) & ~all_pieces(board, level)))


@inline
def _sums_are_amiss(board: Board, level: PackedLevel) -> bool:
    planes, barriers = board.planes, board.barriers
    moving = (planes[COLOR_0] | planes[COLOR_1] | planes[COLOR_2]) & ~planes[COLORED]
    amiss = (moving ^ cells_with(board, level, features.MOVING)) | board.extra[BLANK]
    for place in range(level.n_sheets):
        sheet, layered = level.sheets[place], nothing()
        for bit in range(sheet.layers.n_bits):
            layered |= board.extra[sheet.layers.first + bit]
        amiss |= (layered ^ sheet_cells(board, sheet)) | (layered ^ from_corners(sheet, corners_of(board, sheet)))
    amiss |= barriers.fixed ^ cells_with(board, level, features.FIXED)
    amiss |= barriers.covered ^ cells_with(board, level, features.COVER)
    return any_set(amiss | (held(board, level) ^ cells_with(board, level, features.HOLDS)))


@inline
def _layers_are_amiss(state: State, level: PackedLevel) -> bool:
    for kind in range(level.n_kinds):
        if level.kinds[kind].is_conserved:
            n_lost = count_left(level.start, level, kind, True) - count_left(state.board, level, kind, True)
            if n_lost != state.done[removed_counter(kind) + 1]:
                return True
    return False


@inline
def _makes_colors(level: PackedLevel) -> bool:
    n_colored = 0
    for kind in range(level.n_kinds):
        for number in range(level.kinds[kind].effects[ON_MAKING], level.kinds[kind].effects[ON_MAKING + 1]):
            for place in range(level.effects[number].put.options.first, level.effects[number].put.options.end):
                n_colored += level.recipes[level.options[place].recipe].color != NONE
    return n_colored > 0


@subroutine
def broken_invariant(state: State, level: PackedLevel) -> int:
    """The place in INVARIANTS of the first that fails after a move, or -1."""
    board = state.board
    # Shields can keep a match, and generators come after the last wave and the last fall.
    may_match = _makes_colors(level) or state.wave.is_idle != 0
    has_made = uses(level, features.MAKES)
    failures = (
        any_set(primed(board)) or (any_set(matches_on(board, level).cells) and not may_match),
        _can_fall(board, level),
        _overlaps(board, level),
        _has_impossible_piece(board, level),
        _sums_are_amiss(board, level),
        any_set(cells_with(board, level, features.EXITS) & level.exits & ~held(board, level)) and not has_made,
        _layers_are_amiss(state, level),
    )
    for invariant in range(len(failures)):
        if failures[invariant] and not state.is_endless:
            return invariant
    return -1
