"""One wave: match, fire, clear, score and fall (rules 3, 7, 11 and 22)."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, neighbors, nothing
from match3np._core.cells import MAX_WAVES
from match3np._engine import features, goals
from match3np._engine.blockers import break_blockers, breakable, open_locks, peel_jelly
from match3np._engine.falling import settle
from match3np._engine.firing import finish_specials, fire_specials
from match3np._engine.groups import make_specials
from match3np._engine.matches import Matches, chained, find_matches
from match3np._engine.pieces import assume_full, colors_of, empty_cells, primed, remove_pieces, tiles
from match3np._engine.state import KIND_0, Rules, State, uses
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard, rarely


@inline
def find_hits(state: State, rules: Rules, matches: Matches) -> None:
    """Work out all that the wave hits, makes and fires, on the board as it stands."""
    board, wave = state.board, state.wave
    matched = chained(colors_of(board), matches.cells) if uses(rules, features.CHAIN) else matches.cells
    wave.hit = matched | (neighbors(matched) & breakable(board, rules))
    if uses(rules, features.TRACE):
        wave.matched = matched
    if uses(rules, features.SPECIALS):
        wave.made = wave.fired = wave.staying = wave.staying_wide = nothing()
        make_specials(state, rules, matches)
        fire_specials(state, rules)
        wave.source = wave.target = wave.triggered = nothing()


@inline
def _score(state: State, rules: Rules, cleared_tiles: Bitboard) -> None:
    n_tiles = count(cleared_tiles)
    state.n_cleared += n_tiles
    state.done[goals.SCORE] += n_tiles * rules.points * (1 + rules.multiplier * (state.wave.number - 1))
    goals.count_colors(state, rules, cleared_tiles)
    if uses(rules, features.FIRED_GOALS):
        goals.count_fired(state, state.wave.fired)
    if uses(rules, features.BONUSES):
        for goal in range(goals.STRIPED_FIRED, goals.FISH_FIRED + 1):
            n_made = count(state.wave.made & goals.subject_of(state.board, goal))
            state.done[goals.SCORE] += n_made * rules.bonuses[goal - goals.STRIPED_FIRED]


@inline
def _apply_hits(state: State, rules: Rules) -> None:
    board, wave = state.board, state.wave
    hit = open_locks(state, wave.hit) if uses(rules, features.LOCKS) else wave.hit
    has_specials = uses(rules, features.SPECIALS)
    cleared = hit & tiles(board, rules) & ~(wave.staying if has_specials else nothing())
    _score(state, rules, cleared)
    if uses(rules, features.JELLY):
        peel_jelly(state, cleared | (hit & empty_cells(board, rules)))
    if uses(rules, features.BREAKABLE):
        cleared |= break_blockers(state, rules, hit)
    wave.cleared = cleared
    if uses(rules, features.TRACE):
        for bit in range(3):
            wave.kinds[bit] = board.planes[KIND_0 + bit]
    if has_specials:
        finish_specials(state, rules)
        cleared &= ~wave.made
    remove_pieces(board, rules, cleared)


@inline
def sight_wave(state: State, rules: Rules) -> None:
    """Find the matches on the board, and whether they or a blast make a wave."""
    assume_full(state.board, rules)
    seen, matches = state.sighting, find_matches(colors_of(state.board), rules)
    seen.cells, to_come = matches.cells, matches.row_middles | matches.column_middles | matches.corners
    if uses(rules, features.SPECIALS):
        seen.row_middles, seen.column_middles, seen.corners, seen.in_rows, seen.in_columns, _ = matches
        to_come |= state.wave.triggered | primed(state.board)
    seen.is_wave_due = any_set(to_come)


@inline
def play_sighted_wave(state: State, rules: Rules) -> bool:
    """Play the wave that `sight_wave` found, or tell that the move has no more."""
    wave, seen = state.wave, state.sighting
    if not seen.is_wave_due:
        return False
    if rarely((wave.number == MAX_WAVES) | (state.is_endless != 0)):
        state.is_endless, seen.is_wave_due = True, False
        return False
    assume_full(state.board, rules)
    wave.number += 1
    matches = Matches(seen.row_middles, seen.column_middles, seen.corners, seen.in_rows, seen.in_columns, seen.cells)
    find_hits(state, rules, matches)
    _apply_hits(state, rules)
    settle(state, rules, True)
    assume_full(state.board, rules)
    return True


@inline
def play_wave(state: State, rules: Rules) -> bool:
    """Play the move's next wave, or tell that there is none."""
    sight_wave(state, rules)
    return play_sighted_wave(state, rules)


@subroutine
def play_wave_by_call(state: State, rules: Rules) -> bool:
    """For waves that are only imagined, so that a kernel holds one copy of the rules for all of those."""
    return play_wave(state, rules)
