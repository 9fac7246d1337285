"""Which tiles a wave clears and which obstacles it damages, and then taking their layers (rules 22 and 35 to 38)."""

from typing import NamedTuple

from match3np._engine import features
from match3np._engine.obstacles.sheets import (
    next_to,
    note_losses,
    review_covers,
    review_walls,
    set_number,
    sheet_cells,
    stepped,
    take_away,
    total,
    whole_instances,
)
from match3np._engine.packed_level import PackedLevel, PackedSheet, may_use, uses
from match3np._engine.pieces import COLOR_BOMB, of_color, of_special, primed, tiles
from match3np._engine.state import BLANK, N_SCRATCH_PLANES, Board, State
from match3np._jit.bitboards.operations import any_set, cell_at, count, everywhere_if, first_index, nothing, unforeseen
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard, rarely

# A sheet's scratch planes: what the wave damages, and the obstacles whose `on_hit` and `on_removed` have gone off.
DAMAGED, WAS_HIT, WAS_REMOVED = range(N_SCRATCH_PLANES)
_UNCOMMON = features.BY_COLOR | features.BY_CLEAR_BESIDE | features.INTRICATE
UNRAVELS = features.trait_number("unravels")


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
        cells |= of_special(board, COLOR_BOMB)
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
    hurt = cells & (((reach | (hits.clear_beside & sheet.by_clear_beside)) & ~shielded) | with_tiles)
    if sheet.values[UNRAVELS] and any_set(hurt):
        hurt |= unravelled(board, level, sheet, hurt)
    return hurt


@inline
def _damaged_walls(board: Board, sheet: PackedSheet, hits: Hits) -> Bitboard:
    matched = hits.as_matched
    if rarely(sheet.traits & features.BY_COLOR != 0):
        matched &= of_color(board, sheet.color)
    near = (matched & sheet.by_beside) | (hits.blasted & sheet.by_blast) | (hits.cleared & sheet.by_clear_beside)
    return sheet_cells(board, sheet) & (near | stepped(near, (sheet.side + 2) & 3))


@subroutine
def unravelled(board: Board, level: PackedLevel, sheet: PackedSheet, hurt: Bitboard) -> Bitboard:
    """Those of the damaged pieces that have one layer left, and all that are joined to them."""
    strands = sheet_cells(board, sheet) & ~board.barriers.screened
    found = new = hurt & ~(board.extra[sheet.bit_1] | board.extra[sheet.bit_2])
    while any_set(new):
        new = next_to(new, board, level) & strands & ~found
        found |= new
    return found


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
    if may_use(level, features.BY_EFFECT | features.OPENS) and rarely(wave.has_blows | wave.opening != 0):
        for place in range(level.end_floors):
            wave.struck[place] = place
        wave.n_struck, wave.may_set_off = level.end_floors, uses(level, features.EFFECTS)
    return damaged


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
    cells = state.board.extra[sheet.scratch + DAMAGED]
    if sheet.traits & (features.BY_EFFECT | features.OPENS) and (
        state.wave.n_blows[sheet.kind] > 0 or state.wave.opening >> sheet.kind & 1
    ):
        return sheet_cells(state.board, sheet)
    return whole_instances(level, sheet, cells)


@subroutine
def _damage_one_by_one(state: State, level: PackedLevel, sheet: PackedSheet, is_for_real: bool) -> Bitboard:
    """Gives the obstacles that lose their last layer."""
    board, wave, gone, waiting = state.board, state.wave, nothing(), struck(state, level, sheet)
    hurt, n_blows = board.extra[sheet.scratch + DAMAGED], wave.n_blows[sheet.kind]
    stripped = (hits_of(state, level).cleared & sheet.is_mark) | everywhere_if(wave.opening >> sheet.kind & 1 != 0)
    if sheet.values[UNRAVELS]:
        stripped |= unravelled(board, level, sheet, hurt)
    while any_set(waiting):
        instance = whole_instances(level, sheet, cell_at(first_index(waiting)))
        waiting &= ~instance
        n_layers, n_hits = total(board, sheet.layers, instance & sheet.corners), count(instance & hurt) + n_blows
        if any_set(instance & stripped):
            n_taken = n_hits = n_layers
        elif sheet.traits & features.LASTING:
            n_taken = 0
        else:
            n_taken = n_hits = min(n_hits, n_layers)
        gone |= instance & everywhere_if(n_taken == n_layers)
        if is_for_real:
            set_number(board, sheet.layers, instance, n_layers - n_taken)
            note_losses(state, sheet, n_taken == n_layers, n_hits, n_taken)
            wave.is_idle &= n_taken == 0
            board.extra[sheet.memory] |= instance & everywhere_if(sheet.memory != BLANK)
    if is_for_real:
        take_away(board, sheet, gone)
    return gone


@inline
def doomed(state: State, level: PackedLevel, sheet: PackedSheet) -> Bitboard:
    """The obstacles whose last layer the wave takes."""
    if sheet.traits & features.ONE_BY_ONE:
        return _damage_one_by_one(state, level, sheet, False)
    extra = state.board.extra
    return extra[sheet.scratch + DAMAGED] & sheet.loses_layers & ~(extra[sheet.bit_1] | extra[sheet.bit_2])


@inline
def _damage_all_at_once(state: State, level: PackedLevel, sheet: PackedSheet) -> Bitboard:
    extra = state.board.extra
    ones, twos, fours = extra[sheet.bit_0], extra[sheet.bit_1], extra[sheet.bit_2]
    hurt = extra[sheet.scratch + DAMAGED]
    thinned = hurt & sheet.loses_layers
    gone = thinned & ~(twos | fours)
    extra[sheet.bit_0], extra[sheet.bit_1] = ones ^ thinned, twos ^ (thinned & ~ones)
    extra[sheet.bit_2] = fours ^ (thinned & ~(ones | twos))
    extra[sheet.presence] &= ~gone
    n_hits = count(hurt)
    n_taken = n_hits * (not may_use(level, features.LASTING) or sheet.traits & features.LASTING == 0)
    note_losses(state, sheet, count(gone), n_hits, n_taken)
    if may_use(level, features.SHIELDED_TILES):
        state.wave.is_idle &= n_taken == 0
    if uses(level, features.COUNTDOWN):
        set_number(state.board, sheet.countdown, gone, 0)
    return gone


@inline
def apply_damage(state: State, level: PackedLevel) -> Bitboard:
    """Gives the cells of the pieces that are removed. Those that move are still to be taken from the board's planes."""
    board, pieces, removed_traits = state.board, nothing(), 0
    for n in range(state.wave.n_struck):
        sheet = level.sheets[state.wave.struck[n]]
        if uses(level, features.TRACE):
            board.extra[sheet.scratch + WAS_HIT] = struck(state, level, sheet)
        if may_use(level, features.ONE_BY_ONE) and sheet.traits & features.ONE_BY_ONE:
            gone = _damage_one_by_one(state, level, sheet, True)
        else:
            gone = _damage_all_at_once(state, level, sheet)
        board.extra[sheet.scratch + WAS_REMOVED] = gone
        pieces |= gone & sheet.is_piece
        removed_traits |= sheet.traits * unforeseen(any_set(gone))
    board.barriers.fixed &= ~pieces
    if may_use(level, features.COVER) and removed_traits & features.COVER:
        review_covers(board, level)
    if may_use(level, features.WALL) and removed_traits & features.WALL:
        review_walls(board, level)
    return pieces
