"""Where a fish goes (rule 19)."""

from match3np._bitboard.operations import any_set, cell_at, everywhere_if, first_index, nothing
from match3np._engine.blasts import lines, squares
from match3np._engine.chance import random_cell
from match3np._engine.goals import needed_by
from match3np._engine.pieces import (
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    empty_cells,
    fixed_pieces,
    jelly,
    swirls,
    tiles,
)
from match3np._engine.state import Rules, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def _choose_target(state: State, rules: Rules) -> Bitboard:
    board = state.board
    targets = tiles(board, rules) | fixed_pieces(board, rules) | swirls(board)
    targets = (targets | (jelly(board) & empty_cells(board, rules))) & ~state.wave.hit
    needed = nothing()
    for goal in range(rules.n_goals):
        needed |= needed_by(state, rules, rules.goals[goal])
    if any_set(targets & needed):
        targets &= needed
    return random_cell(state, targets) if any_set(targets) else nothing()


@subroutine
def launch_fish(state: State, rules: Rules) -> None:
    """The first waiting fish hits its target."""
    wave = state.wave
    fish, target = cell_at(first_index(wave.waiting_fish)), _choose_target(state, rules)
    wave.hit |= target
    if wave.n_paired_fish > 0 and any_set(fish & wave.target):
        wave.hit |= squares(target & everywhere_if(wave.carried == WRAPPED), rules)
        across, along = everywhere_if(wave.carried == STRIPED_ROW), everywhere_if(wave.carried == STRIPED_COLUMN)
        wave.hit |= lines(state.board, rules, target & across, target & along)
        wave.n_paired_fish -= 1
        if wave.n_paired_fish > 0:
            return
    wave.waiting_fish ^= fish
