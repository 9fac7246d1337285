"""Sorts out, for all moves at once, the dull ones: a single three that touches nothing of interest.

Most moves are dull, and they differ in worth only by their color, so a greedy player need weigh just one of them.
"""

from match3np._bitboard.counting import count_in
from match3np._bitboard.operations import any_set, down, either, left, right, up
from match3np._bots.outlook import Outlook
from match3np._engine.matching.moves import nth_code, swap_corners, swap_for_code
from match3np._engine.matching.steps import Step, Steps, allowed_steps, find_steps, matching
from match3np._engine.packed_level import PackedLevel
from match3np._engine.pieces import specials
from match3np._engine.state import DOWN, LEFT, N_DIRECTIONS, RIGHT, State
from match3np._jit.decorators import inline
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard
from match3np._random.streams import below


@inline
def _single_three(step: Step, allowed: Step) -> Bitboard:
    """The swaps in which this step makes one three and no more, and that is an allowed one."""
    several = (step.ahead & step.before) | (step.between & step.after)
    several |= ((step.ahead | step.before) & (step.between | step.after)) | step.block
    return matching(allowed) & ~several


@inline
def _dull_steps(steps: Steps, of_interest: Bitboard) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    # The middles of the threes, in a row and in a column, that hold nothing of interest.
    row = ~(of_interest | left(of_interest) | right(of_interest))
    column = ~(of_interest | up(of_interest) | down(of_interest))
    dull = allowed_steps(steps, row, column)
    return (
        _single_three(steps.east, dull.east) & ~matching(steps.west),
        _single_three(steps.west, dull.west) & ~matching(steps.east),
        _single_three(steps.south, dull.south) & ~matching(steps.north),
        _single_three(steps.north, dull.north) & ~matching(steps.south),
    )


@inline
def shortlist(listed: Row[Bitboard], state: State, level: PackedLevel, outlook: Outlook) -> None:
    """List the legal moves, but of the dull ones just one at random: of a needed color, if there is such a move."""
    legal, special, needed_tiles = state.legal, specials(state.board, level), outlook.needed_tiles
    east, west, south, north = _dull_steps(find_steps(state.board, level), outlook.of_interest | special)
    dull_across = legal[RIGHT] & (east | west) & ~(special | left(special))
    dull_along = legal[DOWN] & (south | north) & ~(special | up(special))
    across = dull_across & ((east & needed_tiles) | (west & left(needed_tiles)))
    along = dull_along & ((south & needed_tiles) | (north & up(needed_tiles)))
    is_needed = any_set(across | along)
    listed[RIGHT], listed[DOWN] = either(is_needed, across, dull_across), either(is_needed, along, dull_along)
    across, along = legal[RIGHT] ^ dull_across, legal[DOWN] ^ dull_along
    n_dull = count_in(listed, RIGHT) + count_in(listed, DOWN)
    if n_dull > 0:
        kept_across, kept_along = swap_corners(swap_for_code(nth_code(listed, level, below(outlook.key, n_dull))))
        across, along = across | kept_across, along | kept_along
    listed[RIGHT], listed[DOWN] = across, along
    for direction in range(LEFT, N_DIRECTIONS):
        listed[direction] = legal[direction]
