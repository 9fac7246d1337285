"""Specials setting each other off, and what is left of them afterwards (rules 16 and 17)."""

from match3np._bitboard.operations import any_set, grown, nothing
from match3np._engine import features
from match3np._engine.blasts import UNDECIDED, bomb_blast, lines, squares
from match3np._engine.fish import launch_fish
from match3np._engine.pairs import fire_by_move
from match3np._engine.pieces import (
    COLOR_BOMB,
    FISH,
    PRIMED,
    PRIMED_WIDE,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    locks,
    of_kind,
    primed,
    set_colorless,
    set_kind,
    specials,
)
from match3np._engine.state import MAX_CELLS, Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard


@inline
def _fire(state: State, rules: Rules, firing: Bitboard) -> None:
    board, wave = state.board, state.wave
    wrapped = firing & of_kind(board, WRAPPED)
    centers = wrapped | (firing & primed(board)) | grown(firing & of_kind(board, PRIMED_WIDE))
    wave.hit |= (
        lines(board, rules, firing & of_kind(board, STRIPED_ROW), firing & of_kind(board, STRIPED_COLUMN))
        | squares(centers, rules)
        | bomb_blast(state, firing & of_kind(board, COLOR_BOMB))
    )
    wave.fired |= firing
    wave.waiting_fish |= firing & of_kind(board, FISH)
    if uses(rules, features.WRAPPED_TWICE):
        wave.staying |= wrapped


@inline
def _ready_to_fire(state: State, rules: Rules) -> Bitboard:
    board, wave = state.board, state.wave
    return wave.hit & specials(board, rules) & ~(locks(board, rules) | wave.made | wave.fired)


@inline
def fire_specials(state: State, rules: Rules) -> None:
    """Adds every blast of the wave to its hits. Nothing is removed yet."""
    wave = state.wave
    wave.hit |= primed(state.board)
    if not any_set(_ready_to_fire(state, rules) | wave.triggered):
        return
    wave.commonest, wave.n_paired_fish, wave.waiting_fish = UNDECIDED, 0, nothing()
    if any_set(wave.triggered):
        fire_by_move(state, rules)
    # Each special fires once, and each fish is launched once.
    for _ in range(2 * MAX_CELLS + 1):
        firing = _ready_to_fire(state, rules)
        if any_set(firing):
            _fire(state, rules, firing)
        elif any_set(wave.waiting_fish):
            launch_fish(state, rules)
        else:
            break
    wave.hit &= rules.cells


@inline
def finish_specials(state: State, rules: Rules) -> None:
    """Primes the wrapped tiles that stay, and takes the color from new specials that have none."""
    board, wave = state.board, state.wave
    set_kind(board, wave.staying, PRIMED)
    set_kind(board, wave.staying_wide, PRIMED_WIDE)
    colorless = wave.made if uses(rules, features.COLORLESS) else wave.made & of_kind(board, COLOR_BOMB)
    set_colorless(board, colorless, 0)
