"""One wave: match, fire, clear, score and fall (rules 3, 7, 11 and 22)."""

from match3np._core.cells import MAX_WAVES
from match3np._engine import features
from match3np._engine.goals import count_colors, count_fired, specials_for
from match3np._engine.matches import Matches, chained, matches_on
from match3np._engine.obstacles.damage import apply_damage, find_damage, find_shielded, hits_of
from match3np._engine.obstacles.effects import opening_kinds, reset_effects, set_off_effects, transform
from match3np._engine.obstacles.paint import spread_paint, wet_cells
from match3np._engine.packed_level import PackedLevel, may_use, uses
from match3np._engine.pieces import assume_full, primed, remove_pieces, specials
from match3np._engine.specials import finish_specials, fire_specials, launch_fish, make_specials, start_firing
from match3np._engine.state import FISH_FIRED, SCORE, SPECIAL_0, STRIPED_FIRED, State
from match3np._jit.bitboards.operations import any_set, count, nothing
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard, rarely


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
    if uses(level, features.OPENS):
        state.wave.opening = opening_kinds(state, level)
        pending.is_wave_due |= state.wave.opening != 0


@inline
def pending_matches(state: State) -> Matches:
    seen = state.pending
    return Matches(seen.row_middles, seen.column_middles, seen.corners, seen.in_rows, seen.in_columns, seen.cells)


@inline
def find_hits(state: State, level: PackedLevel) -> None:
    """Work out all that the detected wave matches, blasts, damages and makes, on the board as it stands."""
    board, wave, matches = state.board, state.wave, pending_matches(state)
    wave.matched = chained(board, level, matches.cells) if uses(level, features.CHAIN) else matches.cells
    if may_use(level, features.SHIELDED_TILES):
        find_shielded(state, level)
    if uses(level, features.PAINT):
        wave.wet = wave.painted = wet_cells(board, level, matches)
    if may_use(level, features.EFFECTS) and wave.has_effects:
        reset_effects(state, level)
    if not may_use(level, features.SPECIALS):
        return
    wave.made = wave.fired = wave.staying = wave.staying_wide = wave.bombed = nothing()
    if uses(level, features.BLAST_ONLY):
        wave.is_blast_only = any_set(wave.matched & specials(board, level))
    if not (uses(level, features.BLAST_ONLY) and wave.is_blast_only):
        make_specials(state, level, matches)
    start_firing(state, level)
    # This ends, since each special fires once, each effect goes off once, and each fish is launched once.
    while True:
        fire_specials(state, level)
        if uses(level, features.TAKES_HITS):
            wave.damaged = find_damage(state, level, hits_of(state, level))
        if may_use(level, features.EFFECTS) and wave.may_set_off and set_off_effects(state, level):
            continue
        if not (any_set(wave.waiting_fish) | (wave.n_free_fish > 0)):
            break
        launch_fish(state, level)
    wave.source = wave.target = wave.triggered = nothing()


@inline
def _score(state: State, level: PackedLevel, cleared_tiles: Bitboard) -> None:
    n_tiles = count(cleared_tiles)
    state.n_cleared += n_tiles
    state.done[SCORE] += n_tiles * level.points * (1 + level.multiplier * (state.wave.number - 1))
    count_colors(state, level, cleared_tiles)
    if uses(level, features.FIRED_GOALS) and any_set(state.wave.fired):
        count_fired(state, state.wave.fired)
    if uses(level, features.BONUSES) and any_set(state.wave.made):
        for counter in range(STRIPED_FIRED, FISH_FIRED + 1):
            n_made = count(state.wave.made & specials_for(state.board, counter))
            state.done[SCORE] += n_made * level.bonuses[counter - STRIPED_FIRED]


@inline
def _apply_hits(state: State, level: PackedLevel) -> None:
    board, wave = state.board, state.wave
    cleared = hits_of(state, level).cleared
    _score(state, level, cleared)
    if may_use(level, features.SHIELDED_TILES):
        wave.is_idle = not any_set(cleared | wave.fired)
    if uses(level, features.TAKES_HITS):
        cleared |= apply_damage(state, level)
    if uses(level, features.PAINT):
        spread_paint(state, level)
    wave.cleared = cleared
    if uses(level, features.TRACE):
        for bit in range(3):
            wave.kinds[bit] = board.planes[SPECIAL_0 + bit]
    if may_use(level, features.SPECIALS):
        finish_specials(state, level)
        cleared &= ~wave.made
    remove_pieces(board, level, cleared)
    if may_use(level, features.EFFECTS) and wave.has_effects:
        transform(state, level)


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
