"""One wave: match, fire, clear, score and fall (rules 3, 7, 11 and 22)."""

from match3np._core.cells import MAX_WAVES
from match3np._engine import features
from match3np._engine.effects.cues import UNDECIDED
from match3np._engine.effects.strikes import run_waiting
from match3np._engine.effects.triggers import finish_effects, is_any_due, reset_effects, set_off_struck, take_occasion
from match3np._engine.goals import count_colors, count_fired
from match3np._engine.matches import chained, matches_on, pending_matches
from match3np._engine.obstacles.damage import find_shielded, hits_of
from match3np._engine.obstacles.deep_hits import review_damage
from match3np._engine.obstacles.layers import apply_damage, charge
from match3np._engine.obstacles.paint import shielding_cells, spread_paint, wet_cells
from match3np._engine.obstacles.tallies import one_in, store_tally
from match3np._engine.packed_level import (
    ON_COUNT,
    ON_MOVE,
    ON_REST,
    PackedLevel,
    has_trigger,
    may_use,
    rule_flag_value,
    uses,
)
from match3np._engine.pieces import assume_full, has_own_specials, primed, remove_pieces, specials, with_codes
from match3np._engine.specials import finish_specials, fire_specials, lasting_specials, make_specials, start_firing
from match3np._engine.state import ACTED, N_SPECIAL_PLANES, SCORE, SPECIAL_0, State
from match3np._jit.bitboards.operations import any_set, count, nothing
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard, rarely

SHIELDS_STOP_PAINT = features.flag_number("shields_stop_paint")


@inline
def detect_matches(state: State, level: PackedLevel) -> None:
    """Find the matches on the board, and whether they or anything else make a wave."""
    assume_full(state.board, level)
    pending, matches = state.pending, matches_on(state.board, level)
    pending.cells, to_come = matches.cells, matches.row_middles | matches.column_middles | matches.corners
    if may_use(level, features.SPECIALS | features.PAINT):
        pending.row_middles, pending.column_middles, pending.corners, pending.in_rows, pending.in_columns, _ = matches
        to_come |= state.wave.triggered | primed(state.board)
    pending.is_wave_due = any_set(to_come)
    if may_use(level, features.SHIELDED_TILES):
        pending.is_wave_due &= not state.wave.is_idle
    if may_use(level, features.WIDE):
        state.wave.occasions = (has_trigger(level, ON_COUNT) and is_any_due(state, level, ON_COUNT)) << ON_COUNT
        pending.is_wave_due |= state.wave.occasions != 0


@inline
def _start_strikes(state: State, level: PackedLevel) -> None:
    wave = state.wave
    wave.made = wave.fired = wave.staying = wave.fired_in_pair = wave.bombed = nothing()
    wave.blasted, wave.commonest = primed(state.board) | wave.triggered, UNDECIDED
    if has_own_specials(level):
        wave.fleeting = wave.across = wave.along = nothing()
    if rarely(uses(level, features.DEEP_HITS)):
        wave.is_deep, wave.crushed = False, nothing()
        store_tally(wave.blows, 0, one_in(nothing()))
        store_tally(wave.blows_on_whole, 0, one_in(nothing()))
    if uses(level, features.BLAST_ONLY):
        wave.is_blast_only = any_set(wave.matched & specials(state.board, level))


@inline
def find_hits(state: State, level: PackedLevel) -> None:
    """Work out all that the detected wave matches, blasts, damages and makes, on the board as it stands."""
    board, wave, matches = state.board, state.wave, pending_matches(state)
    wave.matched = chained(board, level, matches.cells) if uses(level, features.CHAIN) else matches.cells
    if may_use(level, features.SHIELDED_TILES):
        find_shielded(state, level)
    if uses(level, features.PAINT):
        wave.wet = wave.painted = wet_cells(board, level, matches)
    if uses(level, features.EFFECTS) and wave.has_effects:
        reset_effects(state, level)
    if not may_use(level, features.SPECIALS):
        return
    _start_strikes(state, level)
    if not (uses(level, features.BLAST_ONLY) and wave.is_blast_only):
        make_specials(state, level, matches)
    start_firing(state, level)
    if may_use(level, features.WIDE) and rarely(wave.occasions != 0):
        state.phase = ACTED if wave.occasions >> ON_MOVE & 1 else state.phase
        for trigger in range(ON_COUNT, ON_REST + 1):
            if wave.occasions >> trigger & 1:
                take_occasion(state, level, trigger)
    # This ends, since each special fires once, each obstacle's effects go off once, and no special fires itself.
    while True:
        fire_specials(state, level)
        if uses(level, features.TAKES_HITS) and review_damage(state, level):
            continue
        if may_use(level, features.EFFECTS) and wave.may_set_off and set_off_struck(state, level):
            continue
        if wave.n_waiting == 0:
            break
        run_waiting(state, level)
    if uses(level, features.PAINT) and rule_flag_value(level, SHIELDS_STOP_PAINT):
        wave.painted &= ~shielding_cells(board, level)
    wave.source = wave.target = wave.triggered = nothing()


@inline
def _score(state: State, level: PackedLevel, cleared_tiles: Bitboard) -> None:
    n_tiles = count(cleared_tiles)
    state.n_cleared += n_tiles
    state.done[SCORE] += n_tiles * level.points * (1 + level.multiplier * (state.wave.number - 1))
    count_colors(state, level, cleared_tiles)
    if uses(level, features.FIRED_GOALS) and any_set(state.wave.fired):
        count_fired(state, level, state.wave.fired)
    if uses(level, features.BONUSES) and any_set(state.wave.made):
        for name in range(level.n_special_names):
            n_made = count(state.wave.made & with_codes(state.board, level, level.codes_by_name[name]))
            state.done[SCORE] += n_made * level.bonuses[name]


@inline
def _apply_hits(state: State, level: PackedLevel) -> None:
    board, wave = state.board, state.wave
    cleared = hits_of(state, level).cleared
    _score(state, level, cleared)
    if may_use(level, features.SHIELDED_TILES):
        wave.is_idle = not any_set(cleared | wave.fired)
    tiles_cleared = cleared
    if uses(level, features.TAKES_HITS):
        cleared |= apply_damage(state, level)
    if may_use(level, features.WIDE) and level.charging_kinds:
        charge(state, level, tiles_cleared)
    if uses(level, features.PAINT):
        spread_paint(state, level)
    wave.cleared = cleared
    if uses(level, features.TRACE):
        for bit in range(N_SPECIAL_PLANES):
            wave.kinds[bit] = board.planes[SPECIAL_0 + bit]
    if may_use(level, features.SPECIALS):
        finish_specials(state, level)
        cleared &= ~lasting_specials(state, level)
    remove_pieces(board, level, cleared)
    if uses(level, features.EFFECTS) and wave.has_effects:
        finish_effects(state, level)
    if may_use(level, features.WIDE):
        wave.is_idle &= wave.occasions == 0


@inline
def strike_wave(state: State, level: PackedLevel) -> bool:
    """Play the detected wave up to its fall, or tell that the cascade has no more."""
    if not state.pending.is_wave_due:
        return False
    if rarely((state.wave.number == MAX_WAVES) | (state.is_endless != 0)):
        state.is_endless, state.pending.is_wave_due = True, False
        return False
    assume_full(state.board, level)
    state.wave.number += 1
    find_hits(state, level)
    _apply_hits(state, level)
    return True
