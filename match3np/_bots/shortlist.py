"""Sorts out, for all moves at once, the dull ones: a single three that touches nothing of interest.

Most moves are dull, and they differ in worth only by their color, so a greedy player need weigh just one of them.
"""

import numpy as np

from match3np._bitboard.counting import count_in
from match3np._bitboard.operations import any_set, down, either, left, peek, right, up
from match3np._engine.moves import nth_move
from match3np._engine.pieces import colors_of, specials
from match3np._engine.state import DOWN, LEFT, N_DIRECTIONS, RIGHT, Rules, State
from match3np._engine.steps import Step, Steps, find_steps, matching
from match3np._jit.decorators import inline
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard
from match3np._random.streams import below


@inline
def _single_three(step: Step, ahead: Bitboard, before: Bitboard, between: Bitboard, after: Bitboard) -> Bitboard:
    """The swaps in which this step makes one three and no more, where the mask for that kind of three allows it."""
    several = (step.ahead & step.before) | (step.between & step.after)
    several |= ((step.ahead | step.before) & (step.between | step.after)) | step.block
    return ((step.ahead & ahead) | (step.before & before) | (step.between & between) | (step.after & after)) & ~several


@inline
def _dull_steps(steps: Steps, of_interest: Bitboard) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    # The middles of the threes, in a row and in a column, that hold nothing of interest.
    row = ~(of_interest | left(of_interest) | right(of_interest))
    column = ~(of_interest | up(of_interest) | down(of_interest))
    east = _single_three(steps.east, peek(row, 0, 2), peek(column, -1, 1), left(column), peek(column, 1, 1))
    west = _single_three(steps.west, right(row), down(column), column, up(column))
    south = _single_three(steps.south, peek(column, 2, 0), peek(row, 1, -1), up(row), peek(row, 1, 1))
    north = _single_three(steps.north, down(column), right(row), row, left(row))
    return (
        east & ~matching(steps.west),
        west & ~matching(steps.east),
        south & ~matching(steps.north),
        north & ~matching(steps.south),
    )


@inline
def shortlist(
    listed: Row[Bitboard], state: State, rules: Rules, of_interest: Bitboard, needed_tiles: Bitboard, key: np.uint64
) -> None:
    """List the legal moves, but of the dull ones just one at random: of a needed color, if there is such a move."""
    legal, special = state.legal, specials(state.board, rules)
    east, west, south, north = _dull_steps(find_steps(colors_of(state.board), rules), of_interest | special)
    dull_across = legal[RIGHT] & (east | west) & ~(special | left(special))
    dull_along = legal[DOWN] & (south | north) & ~(special | up(special))
    across = dull_across & ((east & needed_tiles) | (west & left(needed_tiles)))
    along = dull_along & ((south & needed_tiles) | (north & up(needed_tiles)))
    is_needed = any_set(across | along)
    listed[RIGHT], listed[DOWN] = either(is_needed, across, dull_across), either(is_needed, along, dull_along)
    across, along = legal[RIGHT] ^ dull_across, legal[DOWN] ^ dull_along
    n_dull = count_in(listed, RIGHT) + count_in(listed, DOWN)
    if n_dull > 0:
        kept = nth_move(listed, rules, below(key, n_dull))
        across, along = across | kept.across, along | kept.along
    listed[RIGHT], listed[DOWN] = across, along
    for direction in range(LEFT, N_DIRECTIONS):
        listed[direction] = legal[direction]
