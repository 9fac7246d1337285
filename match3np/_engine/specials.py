"""Specials: the groups that make them, their firing, and pairs (rules 14 to 21)."""

from typing import NamedTuple

from match3np._core.cells import MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import random_cell, roll
from match3np._engine.effects.cues import color_in, new_cue
from match3np._engine.effects.shapes import whole_lines
from match3np._engine.effects.strikes import set_off, set_off_all, strike
from match3np._engine.matches import Matches, groups_of
from match3np._engine.obstacles.damage import shielded_tiles
from match3np._engine.obstacles.sheets import stepped
from match3np._engine.packed_level import NONE, PackedLevel, PackedPair, PackedSpecial, uses
from match3np._engine.pieces import (
    NO_SPECIAL,
    PRIMED,
    PRIMED_WIDE,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    has_own_specials,
    like_bombs,
    of_special,
    plain_tiles,
    set_colorless,
    set_special,
    special_at,
    specials,
    with_codes,
)
from match3np._engine.random import RULES
from match3np._engine.state import COLORED, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    down,
    either,
    everywhere_if,
    first_index,
    grown,
    highest_bit,
    left,
    lowest_bit,
    nothing,
    nth_index,
    right,
    up,
)
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.vectors import Bitboard, rarely
from match3np._level.specials.special import N_CODES

_USUALLY_PLAIN = (STRIPED_ROW, STRIPED_COLUMN, WRAPPED, PRIMED, PRIMED_WIDE)
_USUALLY_PLAIN_BITS = sum(1 << code for code in _USUALLY_PLAIN)


@inline
def shaping_cells(matches: Matches) -> Bitboard:
    """At least one cell of every group that is more than a run of three."""
    across, along = matches.row_middles, matches.column_middles
    return (across & left(across)) | (along & up(along)) | (matches.in_rows & matches.in_columns) | matches.corners


@inline
def _rank_of(matches: Matches, group: Bitboard, level: PackedLevel) -> int:
    across, along = matches.row_middles & group, matches.column_middles & group
    four_across, four_along = across & left(across), along & up(along)
    crossings = matches.in_rows & matches.in_columns & group
    fives = (four_across & right(across)) | (four_along & down(along))
    # A bit for each row of the table in rule 14 that fits: branches on these could not be predicted.
    fitting = 1 | any_set(matches.corners & group) << 1 | any_set(four_along | four_across) << 2
    fitting |= any_set(crossings) << 3 | any_set(fives) << 4
    return highest_bit(fitting & level.allowed_ranks)


@inline
def _preferring(cells: Bitboard, preferred: Bitboard) -> Bitboard:
    return cells & preferred if any_set(cells & preferred) else cells


@inline
def special_for(matches: Matches, group: Bitboard, level: PackedLevel) -> int:
    rank = _rank_of(matches, group, level)
    if has_own_specials(level) and level.counts_tiles:
        return level.made_by_size[rank * (MAX_SIDE + 1) + min(count(group & matches.cells), MAX_SIDE)]
    return level.made_by_rank[rank]


@inline
def _with_stripe(state: State, level: PackedLevel, matches: Matches, group: Bitboard, code: int) -> int:
    """A stripe lies across the group's four. With a four each way, or none, it is drawn."""
    across, along, turned = matches.row_middles & group, matches.column_middles & group, level.specials[code].turned
    is_across, is_along = any_set(across & left(across)), any_set(along & up(along))
    if rarely((is_across == is_along) & (turned != code)):
        is_across = roll(state, RULES, 2) == 1
    return code + (turned - code) * is_across


@subroutine
def _greet(state: State, level: PackedLevel) -> None:
    board, wave = state.board, state.wave
    wave.fleeting = wave.made & with_codes(board, level, level.fleeting_codes)
    cells = wave.made & with_codes(board, level, level.greeting_codes)
    for n in range(count(cells)):
        index = nth_index(cells, n)
        effects, is_wet = (
            level.specials[special_at(board, cell_at(index))].on_made,
            _is_wet(state, level, cell_at(index)),
        )
        set_off_all(state, level, effects, index, color_in(board, cell_at(index)), NONE, is_wet)


@inline
def make_specials(state: State, level: PackedLevel, matches: Matches) -> None:
    """Gives the new specials their kinds. They keep the colors of the tiles that they replace, until the clearing."""
    wave, shaping = state.wave, shaping_cells(matches)
    if not any_set(shaping):
        return
    unvisited, swapped, best, best_rank = groups_of(matches, shaping), wave.source ^ wave.target, nothing(), 0
    while any_set(unvisited):
        group = groups_of(matches, cell_at(first_index(unvisited)))
        unvisited &= ~group
        code, places = special_for(matches, group, level), group & plain_tiles(state.board, level)
        if code > 0 and any_set(places):
            crossings = nothing() if any_set(places & swapped) else matches.in_rows & matches.in_columns
            place = random_cell(state, RULES, _preferring(places, swapped | crossings))
            set_special(state.board, level, place, _with_stripe(state, level, matches, group, code))
            wave.made |= place
            if uses(level, features.ONE_SPECIAL):
                rank = level.specials[code].rank
                best = place if rank > best_rank else best | place if rank == best_rank else best
                best_rank = max(rank, best_rank)
    if uses(level, features.ONE_SPECIAL) and any_set(best):
        kept = random_cell(state, RULES, best)
        set_special(state.board, level, wave.made ^ kept, NO_SPECIAL)
        wave.made = kept
    if has_own_specials(level) and level.fleeting_codes | level.greeting_codes:
        _greet(state, level)


@inline
def triggered_by_move(board: Board, level: PackedLevel, source: Bitboard, target: Bitboard) -> Bitboard:
    """The specials that a move fires, match or no match. The pieces have swapped."""
    both = source | target
    moved = both & specials(board, level)
    if uses(level, features.COLORLESS) or not any_set(both & ~moved):
        return moved
    self_firing = moved & like_bombs(board, level, level.self_firing_codes)
    return either(any_set(both & board.planes[COLORED]), self_firing, nothing())


@inline
def _is_wet(state: State, level: PackedLevel, cells: Bitboard) -> bool:
    return uses(level, features.PAINT) and any_set(cells & state.wave.wet)


@inline
def _way_between(source: Bitboard, target: Bitboard) -> int:
    way = NONE
    for side in range(4):
        way = side if any_set(stepped(source, side) & target) else way
    return way


@inline
def _fire_pair(state: State, level: PackedLevel, pair: PackedPair) -> None:
    board, wave, is_wet = state.board, state.wave, _is_wet(state, level, state.wave.triggered)
    partner = wave.target if pair.partner_is_center else wave.source
    color = color_in(board, partner if any_set(partner & board.planes[COLORED]) else wave.triggered ^ partner)
    wave.fired |= wave.triggered
    wave.painted |= wave.triggered & everywhere_if(is_wet)
    wave.fired_in_pair, wave.pair_primes = wave.target, pair.primes
    wave.staying |= wave.target & everywhere_if(pair.primes != 0)
    for number in range(pair.effects.first, pair.effects.end):
        cue, is_aimed = (
            new_cue(number, first_index(wave.target), color, _way_between(wave.source, wave.target), is_wet),
            level.effects[number].pick != 0,
        )
        set_off(state, level, cue, is_aimed)
        if level.effects[number].waits and not is_aimed:
            strike(state, level, cue, wave.target)


@subroutine
def fire_by_move(state: State, level: PackedLevel) -> None:
    """Fires a pair, and the swapped specials that go by the other piece or by the way that they went."""
    board, wave = state.board, state.wave
    if not any_set((wave.source ^ wave.target) ^ wave.triggered):
        pair = level.pairs[N_CODES * special_at(board, wave.target) + special_at(board, wave.source)]
        if pair.effects.end > 0:
            _fire_pair(state, level, pair)
            return
    for cell in (wave.target, wave.source):
        other, code = (wave.source | wave.target) ^ cell, special_at(board, cell)
        takes_color = level.bomb_codes >> code & 1 != 0 and any_set(other & board.planes[COLORED])
        if any_set(cell & wave.triggered) and any_set(other) and (takes_color or level.specials[code].heeds_way):
            is_wet = _is_wet(state, level, cell | (other & everywhere_if(takes_color)))
            color = color_in(board, other if takes_color and not any_set(cell & board.planes[COLORED]) else cell)
            wave.fired |= cell
            wave.painted |= cell & everywhere_if(is_wet)
            wave.staying |= cell & everywhere_if(level.specials[code].primes != 0)
            set_off_all(
                state, level, level.specials[code].on_fired, first_index(cell), color, _way_between(other, cell), is_wet
            )


@inline
def _fire_one_by_one(state: State, level: PackedLevel, firing: Bitboard) -> None:
    board, wave, n_firing = state.board, state.wave, count(firing)
    across, along = wave.across & ~wave.matched, wave.along & ~wave.matched
    for n in range(n_firing):
        index = first_index(firing) if n_firing == 1 else nth_index(firing, n)
        cell = firing if n_firing == 1 else cell_at(index)
        code, color = special_at(board, cell), color_in(board, cell)
        if level.turning_codes >> code & 1:
            turned = level.specials[code].turned
            code = turned if any_set(cell & (across if code < turned else along)) else code
        set_off_all(state, level, level.specials[code].on_fired, index, color, NONE, _is_wet(state, level, cell))


class _PlainBlasts(NamedTuple):
    """Where each kind of them starts."""

    across: Bitboard
    along: Bitboard
    near: Bitboard
    far: Bitboard
    farthest: Bitboard


@inline
def _with_plain_blasts(starts: _PlainBlasts, special: PackedSpecial, cells: Bitboard) -> _PlainBlasts:
    return _PlainBlasts(
        starts.across | (cells & special.in_rows),
        starts.along | (cells & special.in_columns),
        starts.near | (cells & special.reaches[0]),
        starts.far | (cells & special.reaches[1]),
        starts.farthest | (cells & special.reaches[2]),
    )


@unrolled
def _plain_blasts(board: Board, level: PackedLevel, firing: Bitboard) -> _PlainBlasts:
    """Of the presets' codes, which are quicker to find as constants."""
    starts = _PlainBlasts(nothing(), nothing(), nothing(), nothing(), nothing())
    for code in _USUALLY_PLAIN:
        starts = _with_plain_blasts(starts, level.specials[code], firing & of_special(board, level, code))
    return starts


@inline
def _fire_in_one_pass(state: State, level: PackedLevel, firing: Bitboard) -> tuple[Bitboard, Bitboard]:
    """Gives the plain blasts, and the specials that have none."""
    board = state.board
    starts, codes = _plain_blasts(board, level, firing), level.plain_codes & ~_USUALLY_PLAIN_BITS
    while has_own_specials(level) and codes:
        code, codes = lowest_bit(codes), codes & (codes - 1)
        starts = _with_plain_blasts(starts, level.specials[code], firing & of_special(board, level, code))
    across, along, near, far, farthest = starts
    squares = grown(near | grown(far | grown(farthest))) if any_set(far | farthest) else grown(near)
    cells = (whole_lines(board, level, across, along, nothing()) | squares) & level.cells
    return cells, firing & ~(across | along | near | far | farthest)


@subroutine
def _paint_plain_blasts(state: State, level: PackedLevel, firing: Bitboard) -> None:
    state.wave.painted |= _fire_in_one_pass(state, level, firing)[0]


@inline
def _fire(state: State, level: PackedLevel, firing: Bitboard) -> None:
    board, wave = state.board, state.wave
    blasted, others = _fire_in_one_pass(state, level, firing)
    if uses(level, features.PAINT) and any_set(firing & wave.wet):
        _paint_plain_blasts(state, level, firing & wave.wet)
    wave.blasted |= blasted
    wave.fired |= firing
    if has_own_specials(level):
        wave.staying |= firing & with_codes(board, level, level.staying_codes)
    else:
        wave.staying |= firing & of_special(board, level, WRAPPED) & everywhere_if(level.staying_codes != 0)
    if any_set(others):
        _fire_one_by_one(state, level, others)


@inline
def _ready_to_fire(state: State, level: PackedLevel) -> Bitboard:
    board, wave = state.board, state.wave
    spent = shielded_tiles(state, level) | lasting_specials(state, level) | wave.fired
    if uses(level, features.BOMBS_VANISH):
        spent |= like_bombs(board, level, level.bomb_codes) & ~(
            wave.triggered | (wave.made ^ lasting_specials(state, level))
        )
    return (wave.matched | wave.blasted) & specials(board, level) & ~spent


@inline
def lasting_specials(state: State, level: PackedLevel) -> Bitboard:
    """Those that the wave makes and leaves on the board."""
    return state.wave.made & ~state.wave.fleeting if has_own_specials(level) else state.wave.made


@inline
def start_firing(state: State, level: PackedLevel) -> None:
    wave = state.wave
    if any_set(wave.triggered):
        are_paired = everywhere_if(not any_set((wave.source ^ wave.target) ^ wave.triggered))
        if rarely(any_set(wave.triggered & (are_paired | like_bombs(state.board, level, level.moved_codes)))):
            fire_by_move(state, level)


@inline
def fire_specials(state: State, level: PackedLevel) -> None:
    """Adds the blasts of all specials that the hits so far set off. Nothing is removed yet."""
    firing = _ready_to_fire(state, level)
    while any_set(firing):
        _fire(state, level, firing)
        firing = _ready_to_fire(state, level)


@inline
def finish_specials(state: State, level: PackedLevel) -> None:
    """Primes those that stay, and takes the color from new specials that have none."""
    board, wave, codes = state.board, state.wave, level.staying_codes * has_own_specials(level)
    in_pair = wave.staying & wave.fired_in_pair
    if not has_own_specials(level):
        set_special(board, level, wave.staying, PRIMED)
    while codes:
        code, codes = lowest_bit(codes), codes & (codes - 1)
        set_special(board, level, wave.staying & ~in_pair & of_special(board, level, code), level.specials[code].primes)
    if rarely(any_set(in_pair)):
        set_special(board, level, in_pair, wave.pair_primes)
    is_colorless = everywhere_if(uses(level, features.COLORLESS)) | like_bombs(board, level, level.self_firing_codes)
    set_colorless(board, lasting_specials(state, level) & is_colorless, 0)
