"""Which tiles a wave clears and which obstacles it damages (rules 22, 35 and 36)."""

from typing import NamedTuple

from match3np._core.cells import MAX_SIDE
from match3np._engine import features
from match3np._engine.obstacles.sheets import (
    next_to,
    sheet_cells,
    stepped,
    walled_on,
    whole_instances,
)
from match3np._engine.obstacles.tallies import Tally, several
from match3np._engine.packed_level import PackedLevel, PackedSheet, may_use, rule_flag_value, uses
from match3np._engine.pieces import like_bombs, of_color, primed, tiles
from match3np._engine.state import DAMAGED, STRIPPED, Board, State
from match3np._jit.bitboards.operations import any_set, nothing
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard, rarely

_UNCOMMON = features.BY_COLOR | features.BY_CLEAR_BESIDE | features.INTRICATE
UNRAVELS = features.trait_number("unravels")
MUFFLES = features.flag_number("shields_muffle")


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
            cells |= sheet_cells(board, level.sheets[place]) & level.sheets[place].shields
    if uses(level, features.BOMBS_STAY):
        cells |= like_bombs(board, level, level.bomb_codes)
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
    if rarely(rule_flag_value(level, MUFFLES) != 0):
        as_matched &= ~shielded_tiles(state, level)
    beside = next_to(as_matched, board, level) if may_use(level, features.BY_BESIDE) else nothing()
    clear_beside = next_to(cleared, board, level) if uses(level, features.BY_CLEAR_BESIDE) else nothing()
    return Hits(wave.matched, as_matched, beside, blasted, cleared, clear_beside, reached ^ cleared)


@inline
def hit_cells(state: State, level: PackedLevel) -> Bitboard:
    wave = state.wave
    cells = wave.matched | wave.blasted if may_use(level, features.SPECIALS) else wave.matched
    return cells | wave.damaged if uses(level, features.TAKES_HITS) else cells


@inline
def _reach(sheet: PackedSheet, hits: Hits, matched: Bitboard, beside: Bitboard) -> Bitboard:
    reach = ((matched & sheet.by_match) | (hits.blasted & sheet.by_blast)) & ~(hits.kept & sheet.is_floor)
    return reach | (beside & sheet.by_beside) | (hits.cleared & sheet.by_clear)


@inline
def _damaged_in(board: Board, level: PackedLevel, sheet: PackedSheet, hits: Hits, shielded: Bitboard) -> Bitboard:
    reach, cells = _reach(sheet, hits, hits.matched, hits.beside), sheet_cells(board, sheet)
    with_tiles = hits.cleared & sheet.is_mark if may_use(level, features.MARK) else nothing()
    if not (may_use(level, _UNCOMMON) and rarely(sheet.traits & _UNCOMMON != 0)):
        return cells & ((reach & ~shielded) | with_tiles)
    if sheet.traits & features.BY_COLOR:
        own_color = of_color(board, sheet.color)
        reach = _reach(sheet, hits, hits.matched & own_color, next_to(hits.as_matched & own_color, board, level))
    reach |= hits.clear_beside & sheet.by_clear_beside
    if sheet.traits & features.INTRICATE:
        return _damaged_intricately(board, level, sheet, hits, cells & reach & ~shielded) | (cells & with_tiles)
    return cells & ((reach & ~shielded) | with_tiles)


@subroutine
def _damaged_intricately(board: Board, level: PackedLevel, sheet: PackedSheet, hits: Hits, hurt: Bitboard) -> Bitboard:
    kind, cells = level.kinds[sheet.kind], sheet_cells(board, sheet)
    if kind.n_colors > 0:
        wanted = hits.blasted & sheet.by_blast
        for n in range(kind.n_colors):
            beside = next_to(hits.as_matched & of_color(board, kind.colors[n]), board, level)
            wanted |= beside & ~board.extra[sheet.notes.first + kind.note + n]
        hurt &= wanted
    if kind.shrinks:
        away, bars = (kind.shrinks + 1) & 3, hurt
        for _ in range(MAX_SIDE if any_set(hurt) else 0):
            bars |= stepped(bars & ~walled_on(board, away), away) & cells
        hurt = bars & ~(stepped(cells, away ^ 2) & ~walled_on(board, away)) & ~board.barriers.screened
    if sheet.values[UNRAVELS]:
        hurt |= unravelled(board, level, sheet, hurt & ~several(layers_of(board, sheet)))
    return hurt


@inline
def layers_of(board: Board, sheet: PackedSheet) -> Tally:
    """Of a kind with no more than seven."""
    return Tally(board.extra[sheet.bit_0], board.extra[sheet.bit_1], board.extra[sheet.bit_2])


@inline
def _damaged_walls(board: Board, sheet: PackedSheet, hits: Hits) -> Bitboard:
    matched = hits.as_matched
    if rarely(sheet.traits & features.BY_COLOR != 0):
        matched &= of_color(board, sheet.color)
    near = (matched & sheet.by_beside) | (hits.blasted & sheet.by_blast) | (hits.cleared & sheet.by_clear_beside)
    return sheet_cells(board, sheet) & (near | stepped(near, (sheet.side + 2) & 3))


@subroutine
def unravelled(board: Board, level: PackedLevel, sheet: PackedSheet, ends: Bitboard) -> Bitboard:
    """These pieces, and all that are joined to them."""
    strands, new = sheet_cells(board, sheet) & ~board.barriers.screened, ends
    while any_set(new):
        new = next_to(new, board, level) & strands & ~ends
        ends |= new
    return ends


@inline
def _note_damage(state: State, sheet: PackedSheet, place: int, hurt: Bitboard, n_struck: int) -> int:
    state.board.extra[sheet.scratch + DAMAGED], state.wave.struck[n_struck] = hurt, place
    return n_struck + any_set(hurt)


@inline
def find_damage(state: State, level: PackedLevel, hits: Hits) -> Bitboard:
    """Fills each sheet's DAMAGED plane, lists those that have any, and gives the damaged cells."""
    board, wave, n_struck = state.board, state.wave, 0
    damaged = shielded = with_effects = nothing()
    end_walls = level.end_walls if may_use(level, features.WALL) else 0
    for place in range(end_walls):
        sheet = level.sheets[place]
        hurt = _damaged_walls(board, sheet, hits)
        n_struck = _note_damage(state, sheet, place, hurt, n_struck)
        with_effects |= hurt & sheet.has_effects
    for place in range(end_walls, level.end_floors):
        sheet = level.sheets[place]
        hurt = _damaged_in(board, level, sheet, hits, shielded)
        damaged, shielded = damaged | hurt, shielded | (sheet_cells(board, sheet) & sheet.shields)
        n_struck = _note_damage(state, sheet, place, hurt, n_struck)
        with_effects |= hurt & sheet.has_effects
    wave.n_struck = n_struck
    if may_use(level, features.EFFECTS):
        wave.may_set_off = any_set(with_effects)
    if may_use(level, features.EFFECTS) and rarely(wave.has_blows != 0):
        list_struck(state, level)
    return damaged


@subroutine
def list_struck(state: State, level: PackedLevel) -> None:
    """With those that effects hit or remove."""
    wave, state.wave.n_struck = state.wave, 0
    for place in range(level.end_buried):
        wave.struck[wave.n_struck] = place
        if any_set(struck(state, level, level.sheets[place])):
            wave.n_struck, wave.may_set_off = (
                wave.n_struck + 1,
                wave.may_set_off | (level.sheets[place].traits & features.EFFECTS),
            )


@inline
def damaged_by(board: Board, level: PackedLevel, hits: Hits) -> Bitboard:
    """What `find_damage` would give, with nothing noted."""
    damaged = shielded = nothing()
    for place in range(level.end_walls, level.end_floors):
        sheet = level.sheets[place]
        damaged |= _damaged_in(board, level, sheet, hits, shielded)
        shielded |= sheet_cells(board, sheet) & sheet.shields
    return damaged


@inline
def struck(state: State, level: PackedLevel, sheet: PackedSheet) -> Bitboard:
    """The obstacles that the wave damages or takes layers from."""
    board, cells = state.board, state.board.extra[sheet.scratch + DAMAGED]
    if sheet.traits & features.BY_EFFECT and state.wave.n_blows[sheet.kind] > 0:
        return sheet_cells(board, sheet)
    if sheet.traits & features.REMOVABLE:
        cells |= board.extra[sheet.scratch + STRIPPED]
    return whole_instances(board, sheet, cells)
