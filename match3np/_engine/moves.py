"""Which moves are legal (rules 8 and 20), and the swap itself."""

from typing import NamedTuple

from match3np._bitboard.counting import WORDS, count, count_in, nth_index, nth_index_in_two, occupied_words, word_in
from match3np._bitboard.operations import (
    any_set,
    cell_at,
    down,
    either,
    everywhere_if,
    left,
    lowest_bit,
    nothing,
    right,
    up,
)
from match3np._engine import features
from match3np._engine.matches import find_matches, left_colors, same, up_colors
from match3np._engine.pieces import (
    COLOR_BOMB,
    assume_full,
    colors_of,
    locks,
    loose_pieces,
    of_kind,
    specials,
    tiles,
)
from match3np._engine.state import (
    DOWN,
    IN_PLACE,
    KIND_2,
    LEFT,
    MAX_CELLS,
    N_DIRECTIONS,
    RIGHT,
    UP,
    Board,
    Rules,
    State,
    uses,
)
from match3np._engine.steps import find_steps, matching_swaps
from match3np._jit.decorators import inline
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard, rarely


class Swap(NamedTuple):
    source: Bitboard
    target: Bitboard  # for a tap, the same cell
    across: Bitboard  # the left of the two, if they are in one row
    across_end: Bitboard  # and the right
    along: Bitboard  # the upper of the two, if they are in one column


@inline
def _touching(these: Bitboard, those: Bitboard) -> tuple[Bitboard, Bitboard]:
    """The swaps, to the right and downward, of one of these with one of those."""
    return (these & left(those)) | (those & left(these)), (these & up(those)) | (those & up(these))


@inline
def _swaps_within_matches(board: Board, rules: Rules) -> tuple[Bitboard, Bitboard]:
    """A special and a plain tile of its color can swap if one is in a match already, as fixed tiles may be."""
    colors, special = colors_of(board), specials(board, rules)
    across, along = _touching(special, colors.present)
    matched = find_matches(colors, rules).cells
    return (
        across & same(colors, left_colors(colors)) & (matched | left(matched)),
        along & same(colors, up_colors(colors)) & (matched | up(matched)),
    )


@inline
def _list_special_moves(state: State, rules: Rules) -> tuple[Bitboard, Bitboard]:
    """Lists the taps and the reversed pairs, and gives the other swaps that need no match."""
    board = state.board
    special = specials(board, rules) & ~locks(board, rules)
    centered = special & ~board.planes[KIND_2]  # striped and wrapped
    state.legal[LEFT], state.legal[UP] = centered & right(centered), centered & down(centered)
    state.legal[IN_PLACE] = special if uses(rules, features.TAP) else nothing()
    if uses(rules, features.COLORLESS):
        return _touching(special, rules.cells)
    across, along = _touching(of_kind(board, COLOR_BOMB), tiles(board, rules))
    across, along = across | (special & left(special)), along | (special & up(special))
    if state.moves_used == 0:
        more_across, more_along = _swaps_within_matches(board, rules)
        return across | more_across, along | more_along
    return across, along


@inline
def list_moves(state: State, rules: Rules) -> bool:
    """Work out `state.legal`, and tell whether there is any move."""
    assume_full(state.board, rules)
    across, along = matching_swaps(find_steps(colors_of(state.board), rules))
    taps = nothing()
    if uses(rules, features.SPECIALS):
        more_across, more_along = _list_special_moves(state, rules)
        across, along, taps = across | more_across, along | more_along, state.legal[IN_PLACE]
    loose = loose_pieces(state.board, rules)
    across, along = across & loose & left(loose), along & loose & up(loose)
    state.legal[RIGHT], state.legal[DOWN] = across, along
    return any_set(across | along | taps)


@inline
def count_moves(legal: Row[Bitboard], rules: Rules) -> int:
    n_moves = count_in(legal, RIGHT) + count_in(legal, DOWN)
    if uses(rules, features.SPECIALS) and rarely(any_set(legal[LEFT] | legal[UP] | legal[IN_PLACE])):
        n_moves += count_in(legal, LEFT) + count_in(legal, UP) + count_in(legal, IN_PLACE)
    return n_moves


@inline
def swap_toward(cell: Bitboard, direction: int) -> Swap:
    forward = either(direction == RIGHT, right(cell), down(cell))
    backward = either(direction == LEFT, left(cell), either(direction == UP, up(cell), cell))
    target = either(direction < LEFT, forward, backward)
    both = cell | target
    return Swap(cell, target, both & left(both), both & right(both), both & up(both))


@inline
def nth_code(legal: Row[Bitboard], rules: Rules, n: int) -> int:
    """The n-th legal move, by direction and then in column order, as MAX_CELLS * its direction + its cell's index."""
    n_forward = count_in(legal, RIGHT) + count_in(legal, DOWN)
    if uses(rules, features.SPECIALS) and rarely(n >= n_forward):
        n -= n_forward
        for direction in range(LEFT, N_DIRECTIONS):
            if n < count(legal[direction]):
                return MAX_CELLS * direction + nth_index(legal[direction], n)
            n -= count(legal[direction])
    return nth_index_in_two(legal, n)


@inline
def list_codes(legal: Row[Bitboard], codes: Row[int]) -> int:
    """Write out every `nth_code`, with no branch but the loop's own. Gives their number."""
    unread = n_moves = word = cells = 0
    for direction in range(N_DIRECTIONS):
        unread |= occupied_words(legal[direction]) << WORDS * direction
    while cells | unread:
        if_spent, following = -int(cells == 0), lowest_bit(unread | 1 << WORDS * N_DIRECTIONS - 1)
        word, cells = word ^ ((word ^ following) & if_spent), cells | (word_in(legal, following) & if_spent)
        codes[n_moves] = 64 * word + lowest_bit(cells)
        unread, cells, n_moves = unread & (unread + if_spent), cells & (cells - 1), n_moves + 1
    return n_moves


@inline
def swap_for_code(code: int, rules: Rules) -> Swap:
    cell, is_along = cell_at(code), code >= MAX_CELLS * DOWN
    if uses(rules, features.SPECIALS) and rarely(code >= MAX_CELLS * LEFT):
        return swap_toward(cell, code // MAX_CELLS)
    target, downward = cell_at(code + 16 - 15 * is_along), everywhere_if(is_along)
    return Swap(cell, target, cell & ~downward, target & ~downward, cell & downward)


@inline
def nth_move(legal: Row[Bitboard], rules: Rules, n: int) -> Swap:
    return swap_for_code(nth_code(legal, rules, n), rules)


@inline
def is_legal(state: State, swap: Swap) -> bool:
    legal, tapped = state.legal, swap.source & swap.target
    return any_set((swap.across & legal[RIGHT]) | (swap.along & legal[DOWN]) | (tapped & legal[IN_PLACE]))


@inline
def swapped(plane: Bitboard, swap: Swap) -> Bitboard:
    # Each cell works out by itself whether it flips, so that no sideways shift has to wait for the choice of the move.
    flips = ((plane ^ left(plane)) & swap.across) | ((plane ^ right(plane)) & swap.across_end)
    along = (plane ^ up(plane)) & swap.along
    return plane ^ (flips | along | down(along))
