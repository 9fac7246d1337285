"""Which tiles a wave clears, and which things it harms (rules 22 and 36). Nothing is changed yet."""

from typing import NamedTuple

from match3np._bitboard.operations import any_set, nothing
from match3np._engine import features
from match3np._engine.obstacles.barriers import next_to, stepped
from match3np._engine.obstacles.sheets import cells_of
from match3np._engine.packed_level import PackedLevel, PackedSheet, may_use, uses
from match3np._engine.pieces import COLOR_BOMB, of_color, of_kind, primed, tiles
from match3np._engine.state import N_SCRATCH_PLANES, Board, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard, rarely

# A sheet's scratch planes: the things that the wave harms, and those whose `on_hit` and `on_removed` have gone off.
HARMED, WAS_HIT, WAS_REMOVED = range(N_SCRATCH_PLANES)


class Hits(NamedTuple):
    """The cells that are reached in each way."""

    matched: Bitboard
    as_matched: Bitboard  # the cells that hit beside them
    beside: Bitboard
    blasted: Bitboard
    cleared: Bitboard
    clear_beside: Bitboard
    kept: Bitboard  # tiles that are hit and stay


@inline
def find_shielded(state: State, level: PackedLevel) -> None:
    """Call before any special is made."""
    board = state.board
    cells = board.barriers.screened
    if uses(level, features.MARK):
        for place in range(level.end_covers, level.end_marks):
            cells |= cells_of(board, level.sheets[place]) & level.sheets[place].shields
    if uses(level, features.BOMBS_STAY):
        cells |= of_kind(board, COLOR_BOMB)
    state.wave.shielded = cells & ~(state.wave.triggered | primed(board))


@inline
def shielded_tiles(state: State, level: PackedLevel) -> Bitboard:
    return state.wave.shielded if may_use(level, features.SHIELDED_TILES) else nothing()


@inline
def hits_of(state: State, level: PackedLevel) -> Hits:
    board, wave, has_specials = state.board, state.wave, may_use(level, features.SPECIALS)
    blasted, staying = (wave.blasted, wave.staying) if has_specials else (nothing(), nothing())
    reached = (wave.matched | blasted) & tiles(board, level)
    cleared = reached & ~(staying | shielded_tiles(state, level))
    as_matched = nothing() if uses(level, features.BLAST_ONLY) and wave.is_blast_only else wave.matched
    if uses(level, features.BOMB_HITS_BESIDE):
        as_matched |= wave.bombed
    beside = next_to(as_matched, board, level) if may_use(level, features.BY_BESIDE) else nothing()
    clear_beside = next_to(cleared, board, level) if uses(level, features.BY_CLEAR_BESIDE) else nothing()
    return Hits(wave.matched, as_matched, beside, blasted, cleared, clear_beside, reached ^ cleared)


@inline
def hit_cells(state: State, level: PackedLevel) -> Bitboard:
    wave = state.wave
    cells = wave.matched | wave.blasted if may_use(level, features.SPECIALS) else wave.matched
    return cells | wave.damaged if uses(level, features.WORN) else cells


@inline
def _reach(board: Board, level: PackedLevel, sheet: PackedSheet, hits: Hits) -> Bitboard:
    matched, beside = hits.matched, hits.beside
    if uses(level, features.BY_COLOR) and sheet.traits & features.BY_COLOR:
        own_color = of_color(board, sheet.color)
        matched, beside = matched & own_color, next_to(hits.as_matched & own_color, board, level)
    reach = ((matched & sheet.by_match) | (hits.blasted & sheet.by_blast)) & ~(hits.kept & sheet.is_floor)
    return (
        reach
        | (beside & sheet.by_beside)
        | (hits.cleared & sheet.by_clear)
        | (hits.clear_beside & sheet.by_clear_beside)
    )


@inline
def _harm_walls(state: State, level: PackedLevel, hits: Hits) -> None:
    board = state.board
    for place in range(level.end_walls):
        sheet = level.sheets[place]
        matched = hits.as_matched
        if sheet.traits & features.BY_COLOR:
            matched &= of_color(board, sheet.color)
        near = (matched & sheet.by_beside) | (hits.blasted & sheet.by_blast) | (hits.cleared & sheet.by_clear_beside)
        _note_harm(state, level, place, cells_of(board, sheet) & (near | stepped(near, (sheet.side + 2) & 3)))


@subroutine
def unravelled(board: Board, level: PackedLevel, sheet: PackedSheet, harmed: Bitboard) -> Bitboard:
    """Those of the harmed pieces that have one layer left, and all that are joined to them."""
    strands = cells_of(board, sheet) & ~board.barriers.screened
    found = new = harmed & ~(board.extra[sheet.bit_1] | board.extra[sheet.bit_2])
    while any_set(new):
        new = next_to(new, board, level) & strands & ~found
        found |= new
    return found


@inline
def _note_harm(state: State, level: PackedLevel, place: int, harmed: Bitboard) -> None:
    wave, sheet, is_struck = state.wave, level.sheets[place], any_set(harmed)
    state.board.extra[sheet.scratch + HARMED] = harmed
    wave.struck[wave.n_struck] = place
    wave.n_struck += is_struck
    if may_use(level, features.EFFECTS):
        wave.struck_traits |= sheet.traits * is_struck


@inline
def find_harm(state: State, level: PackedLevel, hits: Hits) -> Bitboard:
    """Fills each sheet's HARMED plane, lists those that have any, and gives the damaged cells."""
    board, wave, damaged, shielded = state.board, state.wave, nothing(), nothing()
    wave.n_struck = wave.struck_traits = 0
    if uses(level, features.WALL):
        _harm_walls(state, level, hits)
    for place in range(level.end_walls, level.end_floors):
        sheet = level.sheets[place]
        cells = cells_of(board, sheet)
        harmed = cells & _reach(board, level, sheet, hits) & ~shielded
        if uses(level, features.MARK):
            harmed |= cells & hits.cleared & sheet.is_mark
        if may_use(level, features.UNRAVELS) and sheet.traits & features.UNRAVELS and any_set(harmed):
            harmed |= unravelled(board, level, sheet, harmed)
        _note_harm(state, level, place, harmed)
        damaged, shielded = damaged | harmed, shielded | (cells & sheet.shields)
    if may_use(level, features.BY_EFFECT | features.OPENS) and rarely(wave.has_blows | wave.opening != 0):
        for place in range(level.end_floors):
            wave.struck[place] = place
        wave.n_struck, wave.struck_traits = level.end_floors, level.features
    return damaged


@subroutine
def find_harm_by_call(state: State, level: PackedLevel, hits: Hits) -> Bitboard:
    return find_harm(state, level, hits)
