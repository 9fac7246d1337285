"""Taking the layers of the obstacles that a wave has damaged (rules 36, 38 and 59)."""

from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.chance import random_cell
from match3np._engine.matches import groups_of, pending_matches
from match3np._engine.obstacles.damage import UNRAVELS, hits_of, layers_of, struck, unravelled
from match3np._engine.obstacles.deep_hits import EACH_HIT
from match3np._engine.obstacles.sheets import (
    corners_of,
    next_to,
    note_all_losses,
    note_losses,
    review_covers,
    review_walls,
    set_number,
    sheet_cells,
    take_away,
    total,
    whole_instances,
)
from match3np._engine.obstacles.tallies import Tally, at_least_one_in, less, load_tally, one_in, several, some, sum_in
from match3np._engine.packed_level import PackedLevel, PackedSheet, may_use, rule_flag_value, uses
from match3np._engine.pieces import of_color
from match3np._engine.random import RULES
from match3np._engine.state import DAMAGED, STRIPPED, SURPLUS, WAS_HIT, WAS_REMOVED, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    count_bits,
    everywhere_if,
    first_index,
    lowest_bit,
    nothing,
    unforeseen,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def _surplus(state: State, sheet: PackedSheet) -> Tally:
    return load_tally(state.board.extra, sheet.scratch + SURPLUS) if state.wave.is_deep else one_in(nothing())


@inline
def _before_last_hit(state: State, sheet: PackedSheet) -> Tally:
    """The layers that the hits beyond the first leave, but one at least."""
    return at_least_one_in(less(layers_of(state.board, sheet), _surplus(state, sheet)), sheet_cells(state.board, sheet))


@subroutine
def _n_matches_beside(state: State, level: PackedLevel, cells: Bitboard, counted: Bitboard) -> int:
    """Of those among the `counted` tiles. All that are in no group are one."""
    matches, near = (
        pending_matches(state),
        next_to(cells, state.board, level) & hits_of(state, level).as_matched & counted,
    )
    if not rule_flag_value(level, EACH_HIT):
        return any_set(near)
    n_matches, near = int(any_set(near & ~matches.cells)), near & matches.cells
    while any_set(near):
        n_matches, near = n_matches + 1, near & ~groups_of(matches, cell_at(first_index(near)))
    return n_matches


@subroutine
def _n_hits_as_one(state: State, level: PackedLevel, sheet: PackedSheet, instance: Bitboard, is_for_real: bool) -> int:
    """On an obstacle whose cells count as one. Those for its colors are noted."""
    board, kind, exposed = state.board, level.kinds[sheet.kind], instance & ~state.board.barriers.screened
    blasted = exposed & state.wave.blasted & sheet.by_blast
    n_blasts = int(any_set(blasted))
    if n_blasts and uses(level, features.DEEP_HITS):
        n_blasts = max(sum_in(load_tally(state.wave.blows_on_whole, 0), cell_at(first_index(blasted))), 1)
    if kind.n_colors == 0:
        counted = of_color(board, sheet.color) if sheet.traits & features.BY_COLOR else level.cells
        n_matches = _n_matches_beside(state, level, exposed & sheet.by_beside, counted)
        return max(n_matches + n_blasts if rule_flag_value(level, EACH_HIT) else max(n_matches, n_blasts), 1)
    left = taken = 0
    for n in range(kind.n_colors):
        left |= (not any_set(instance & board.extra[sheet.notes.first + kind.note + n])) << n
    for color in range(MAX_COLORS):
        n_matches = _n_matches_beside(state, level, exposed, of_color(board, color))
        for n in range(kind.n_colors):
            if n_matches > 0 and kind.colors[n] == color and left >> n & 1:
                left, taken, n_matches = left ^ 1 << n, taken | 1 << n, n_matches - 1
    for _ in range(n_blasts):
        left, taken = left & (left - 1), taken | (left & -left)
    for n in range(kind.n_colors * is_for_real):
        board.extra[sheet.notes.first + kind.note + n] |= instance & everywhere_if(taken >> n & 1 != 0)
    return count_bits(taken)


@inline
def _stripped(state: State, level: PackedLevel, sheet: PackedSheet) -> Bitboard:
    """The cells of the obstacles that lose all their layers."""
    board, hurt = state.board, state.board.extra[sheet.scratch + DAMAGED]
    cells = hits_of(state, level).cleared & sheet.is_mark
    if sheet.traits & features.REMOVABLE:
        cells |= board.extra[sheet.scratch + STRIPPED]
    if uses(level, features.DEEP_HITS) and (sheet.traits & features.LARGE or level.whole_kinds >> sheet.kind & 1):
        cells |= hurt & state.wave.crushed & sheet.by_blast & sheet.loses_layers
    if sheet.values[UNRAVELS]:
        cells |= unravelled(board, level, sheet, hurt & ~several(_before_last_hit(state, sheet)))
    return cells


@subroutine
def _damage_one_by_one(state: State, level: PackedLevel, sheet: PackedSheet, is_for_real: bool) -> Bitboard:
    """Gives the obstacles that lose their last layer."""
    board, wave, gone, waiting = state.board, state.wave, nothing(), struck(state, level, sheet)
    hurt, stripped = board.extra[sheet.scratch + DAMAGED], _stripped(state, level, sheet)
    is_as_one = level.whole_kinds >> sheet.kind & 1 != 0
    for watch in range(sheet.n_watches * is_for_real):
        board.extra[sheet.notes.first + watch] |= waiting
    while any_set(waiting):
        instance = whole_instances(board, sheet, cell_at(first_index(waiting)))
        waiting &= ~instance
        n_layers, n_hits = total(board, sheet.layers, instance & corners_of(board, sheet)), count(instance & hurt)
        if is_as_one and n_hits > 0:
            n_hits = _n_hits_as_one(state, level, sheet, instance, is_for_real)
        elif wave.is_deep:
            n_hits += sum_in(_surplus(state, sheet), instance)
        n_hits += wave.n_blows[sheet.kind]
        if any_set(instance & stripped):
            n_taken = n_hits = n_layers
        elif sheet.traits & features.LASTING:
            n_taken = 0
        else:
            n_taken = n_hits = min(n_hits, n_layers)
        gone |= instance & everywhere_if(n_taken == n_layers)
        if is_for_real:
            set_number(board, sheet.layers, instance, n_layers - n_taken)
            note_all_losses(state, sheet, n_taken == n_layers, n_hits, n_taken)
            wave.is_idle &= n_taken == 0
    if is_for_real:
        take_away(board, sheet, gone)
    return gone


@subroutine
def _take_surplus(state: State, sheet: PackedSheet) -> None:
    """All of a wave's hits but the first, which then takes one more layer."""
    extra, cells, layers = state.board.extra, sheet_cells(state.board, sheet), layers_of(state.board, sheet)
    if sheet.traits & features.LASTING:
        note_losses(state, sheet, 0, sum_in(_surplus(state, sheet), cells), 0)
        return
    left = _before_last_hit(state, sheet)
    n_taken = sum_in(less(layers, left), cells)
    extra[sheet.bit_0], extra[sheet.bit_1], extra[sheet.bit_2] = left
    note_losses(state, sheet, 0, n_taken, n_taken)


@inline
def doomed(state: State, level: PackedLevel, sheet: PackedSheet) -> Bitboard:
    """The obstacles whose last layer the wave takes."""
    if sheet.traits & features.ONE_BY_ONE:
        return _damage_one_by_one(state, level, sheet, False)
    return state.board.extra[sheet.scratch + DAMAGED] & sheet.loses_layers & ~several(_before_last_hit(state, sheet))


@inline
def _damage_all_at_once(state: State, level: PackedLevel, sheet: PackedSheet) -> Bitboard:
    extra = state.board.extra
    if uses(level, features.DEEP_HITS) and any_set(some(_surplus(state, sheet))):
        _take_surplus(state, sheet)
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


@subroutine
def charge(state: State, level: PackedLevel, cleared: Bitboard) -> None:
    """One that would lose its last layer keeps it until the board is at rest."""
    board, kinds = state.board, level.charging_kinds
    while kinds:
        kind, kinds = level.kinds[lowest_bit(kinds)], kinds & (kinds - 1)
        if kind.n_sheets == 0:
            continue
        sheet = level.sheets[kind.sheets[0]]
        n_tiles, charged = count(cleared & of_color(board, sheet.color)), sheet.notes.first + kind.note
        while n_tiles > 0:
            fullest = sheet_cells(board, sheet) & ~(board.barriers.screened | board.extra[charged])
            if not any_set(fullest):
                break
            for bit in range(sheet.layers.n_bits - 1, -1, -1):
                lower = fullest & ~board.extra[sheet.layers.first + bit]
                fullest = lower if any_set(lower) else fullest
            cell = random_cell(state, RULES, fullest)
            n_layers = total(board, sheet.layers, cell)
            n_taken = min(n_tiles, n_layers - 1)
            board.extra[charged] |= cell & everywhere_if(n_tiles >= n_layers)
            set_number(board, sheet.layers, cell, n_layers - n_taken)
            note_all_losses(state, sheet, 0, n_taken, n_taken)
            n_tiles -= n_layers
