"""Which moves are legal (rules 8 and 20), and the swap itself.

The matches that each tile would make by a step in each direction are found for the whole board at once. A move's code
is MAX_CELLS times its direction, plus its cell's index.
"""

from typing import Annotated, NamedTuple

from match3np._core.cells import MAX_CELLS, MAX_SIDE, STEPS
from match3np._engine import features
from match3np._engine.matches import (
    down_colors,
    left_colors,
    matches_on,
    matching_colors,
    same,
    twice_left_colors,
    up_colors,
)
from match3np._engine.packed_level import PackedLevel, may_use, rule_flag_value, uses
from match3np._engine.pieces import (
    assume_full,
    colors_of,
    empty_cells,
    has_own_specials,
    like_bombs,
    specials,
    swappable_pieces,
    tiles,
    with_codes,
)
from match3np._engine.state import DOWN, IN_PLACE, LEFT, N_DIRECTIONS, RIGHT, SPECIAL_2, UP, Board, State
from match3np._jit.bitboards.operations import (
    WORDS,
    any_set,
    cell_at,
    count,
    count_bits,
    count_in,
    down,
    everywhere_if,
    has_some_not_all,
    left,
    lowest_bit,
    nothing,
    nth_index,
    nth_index_in_two,
    peek,
    right,
    up,
    word_in,
)
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row, Struct, on_stack
from match3np._jit.vectors import Bitboard, rarely

_INTO_EMPTY = features.flag_number("swap_into_empty")


class Step(NamedTuple):
    """The swaps in which the tile that steps in one direction completes a three or a block, by where the others lie.

    A swap is named by its left or upper cell.
    """

    ahead: Bitboard
    before: Bitboard  # both above, or both to the left, of where it lands
    between: Bitboard
    after: Bitboard
    block: Bitboard


class Steps(NamedTuple):
    east: Step
    west: Step
    south: Step
    north: Step
    like_right: Bitboard
    like_below: Bitboard


@inline
def allowed_steps(steps: Steps, row: Bitboard, column: Bitboard) -> Steps:
    """Only the threes whose middles are among these cells: for those in a row, and in a column."""
    east, west, south, north, like_right, like_below = steps
    return Steps(
        _allowed(east, peek(row, 0, 2), peek(column, -1, 1), left(column), peek(column, 1, 1)),
        _allowed(west, right(row), down(column), column, up(column)),
        _allowed(south, peek(column, 2, 0), peek(row, 1, -1), up(row), peek(row, 1, 1)),
        _allowed(north, down(column), right(row), row, left(row)),
        like_right,
        like_below,
    )


@inline
def _allowed(step: Step, ahead: Bitboard, before: Bitboard, between: Bitboard, after: Bitboard) -> Step:
    return Step(step.ahead & ahead, step.before & before, step.between & between, step.after & after, step.block)


@inline
def find_steps(board: Board, level: PackedLevel) -> Steps:
    # Compass points name the cells that are like the one there: `ne` is one up and one right, `ee` two right.
    colors, wall_right, wall_below = matching_colors(board, level), board.barriers.wall_right, board.barriers.wall_below
    from_east, from_south = left_colors(colors), up_colors(colors)
    e, s = same(colors, from_east), same(colors, from_south)
    ee, ss = same(colors, twice_left_colors(colors)), same(colors, up_colors(from_south))
    se, ne = same(colors, up_colors(from_east)), same(colors, down_colors(from_east))
    # Every term is one shift of those six, since shifts that wait for each other are what takes the time.
    sw, ne_below, se_above, ww, nn = peek(ne, 1, -1), up(ne), down(se), right(ee), down(ss)
    east = west = south = north = nothing()
    if uses(level, features.SQUARE):
        # The pairs that can be the top, bottom, left and right half of a block.
        top = bottom = e
        first = second = s
        if uses(level, features.WALL):
            corners = ~(wall_right | up(wall_right) | wall_below | left(wall_below))
            top, bottom, first, second = e & corners, e & down(corners), s & corners, s & right(corners)
        east = ee & ((ne & peek(top, -1, 1)) | (se & peek(bottom, 1, 1)))
        west = ww & ((se_above & peek(top, -1, -1)) | (ne_below & peek(bottom, 1, -1)))
        south = ss & ((sw & peek(first, 1, -1)) | (se & peek(second, 1, 1)))
        north = nn & ((right(se) & peek(first, -1, -1)) | (ne_below & peek(second, -1, 1)))
    steps = Steps(
        Step(ee & peek(e, 0, 2), ne & peek(s, -2, 1), ne & se, se & peek(s, 1, 1), east),
        Step(ww & peek(e, 0, -2), se_above & peek(s, -2, 0), se_above & ne_below, ne_below & up(s), west),
        Step(ss & peek(s, 2, 0), sw & peek(e, 1, -2), sw & se, se & peek(e, 1, 1), south),
        Step(nn & peek(s, -2, 0), right(se) & peek(e, 0, -2), right(se) & ne_below, ne_below & left(e), north),
        e,
        s,
    )
    if uses(level, features.WALL):
        return allowed_steps(steps, ~(wall_right | right(wall_right)), ~(wall_below | down(wall_below)))
    return steps


@inline
def matching(step: Step) -> Bitboard:
    return step.ahead | step.before | step.between | step.after | step.block


@inline
def matching_swaps(steps: Steps) -> tuple[Bitboard, Bitboard]:
    """The cells whose swap with an unlike piece, to the right and downward, makes a match."""
    across, along = matching(steps.east) | matching(steps.west), matching(steps.south) | matching(steps.north)
    return across & ~steps.like_right, along & ~steps.like_below


# By direction, in eight bits each: the step to the other cell's index. A tap goes nowhere.
_INDEX_STEPS = sum((MAX_SIDE * cols + rows) % MAX_CELLS << 8 * way for way, (rows, cols) in enumerate(STEPS))


class Swap(NamedTuple):
    source: Bitboard
    target: Bitboard  # for a tap, the same cell


@inline
def _touching(these: Bitboard, those: Bitboard) -> tuple[Bitboard, Bitboard]:
    """The swaps, to the right and downward, of one of these with one of those."""
    return (these & left(those)) | (those & left(these)), (these & up(those)) | (those & up(these))


@subroutine
def _swaps_within_matches(board: Board, level: PackedLevel) -> tuple[Bitboard, Bitboard]:
    """A special and a plain tile of its color can swap if one is in a match already, as fixed tiles may be."""
    colors, special = colors_of(board), specials(board, level)
    across, along = _touching(special, colors.present)
    matched = matches_on(board, level).cells
    return (
        across & same(colors, left_colors(colors)) & (matched | left(matched)),
        along & same(colors, up_colors(colors)) & (matched | up(matched)),
    )


@inline
def _unwalled(across: Bitboard, along: Bitboard, board: Board, level: PackedLevel) -> tuple[Bitboard, Bitboard]:
    if may_use(level, features.WALL):
        return across & ~board.barriers.wall_right, along & ~board.barriers.wall_below
    return across, along


@inline
def _list_special_moves(state: State, level: PackedLevel) -> tuple[Bitboard, Bitboard]:
    """Lists the taps and the reversed pairs, and gives the other swaps that need no match."""
    board = state.board
    special = specials(board, level) & swappable_pieces(board, level)
    centered = special & ~board.planes[SPECIAL_2]  # of the presets, striped and wrapped
    if has_own_specials(level) and any_set(special & (left(special) | up(special))):
        centered = special & with_codes(board, level, level.centered_codes)
    across, along = _unwalled(centered & left(centered), centered & up(centered), board, level)
    state.legal[LEFT], state.legal[UP] = right(across), down(along)
    state.legal[IN_PLACE] = special if uses(level, features.TAP) else nothing()
    if uses(level, features.COLORLESS):
        return _touching(special, level.cells)
    across, along = _touching(like_bombs(board, level, level.self_firing_codes), tiles(board, level))
    across, along = across | (special & left(special)), along | (special & up(special))
    if rarely(state.moves_used == 0) and any_set(special):
        more_across, more_along = _swaps_within_matches(board, level)
        return across | more_across, along | more_along
    return across, along


@inline
def list_moves(state: State, level: PackedLevel) -> bool:
    """Work out `state.legal`, and tell whether there is any move."""
    assume_full(state.board, level)
    across, along = matching_swaps(find_steps(state.board, level))
    taps = nothing()
    if may_use(level, features.SPECIALS):
        more_across, more_along = _list_special_moves(state, level)
        across, along, taps = across | more_across, along | more_along, state.legal[IN_PLACE]
    free = swappable_pieces(state.board, level)
    if rule_flag_value(level, _INTO_EMPTY):
        free |= empty_cells(state.board, level) & ~state.board.barriers.pinned
    across, along = _unwalled(across & free & left(free), along & free & up(free), state.board, level)
    state.legal[RIGHT], state.legal[DOWN] = across, along
    return any_set(across | along | taps)


@subroutine
def list_moves_by_call(state: State, level: PackedLevel) -> bool:
    return list_moves(state, level)


@inline
def count_moves(legal: Row[Bitboard], level: PackedLevel) -> int:
    n_moves = count_in(legal, RIGHT) + count_in(legal, DOWN)
    if may_use(level, features.SPECIALS) and rarely(any_set(legal[LEFT] | legal[UP] | legal[IN_PLACE])):
        n_moves += count_in(legal, LEFT) + count_in(legal, UP) + count_in(legal, IN_PLACE)
    return n_moves


@inline
def nth_code(legal: Row[Bitboard], level: PackedLevel, n: int) -> int:
    """The n-th legal move, by direction and then in column order."""
    n_forward = count_in(legal, RIGHT) + count_in(legal, DOWN)
    if may_use(level, features.SPECIALS) and rarely(n >= n_forward):
        n -= n_forward
        for direction in range(LEFT, N_DIRECTIONS):
            if n < count(legal[direction]):
                return MAX_CELLS * direction + nth_index(legal[direction], n)
            n -= count(legal[direction])
    return nth_index_in_two(legal, n)


class MoveQueue(Struct):
    """The words of `legal` that hold any move."""

    words: Annotated[Row[int], WORDS * N_DIRECTIONS + 1]
    first_codes: Annotated[Row[int], WORDS * N_DIRECTIONS + 1]
    place: int


new_move_queue = on_stack(MoveQueue)


@unrolled
def _queue_direction(queue: MoveQueue, legal: Row[Bitboard], direction: int) -> int:
    n_moves = 0
    for word in range(WORDS):
        cells = word_in(legal, WORDS * direction + word)
        queue.words[queue.place], queue.first_codes[queue.place] = cells, MAX_CELLS * direction + 64 * word
        queue.place += cells != 0
        n_moves += count_bits(cells)
    return n_moves


@inline
def queue_moves(queue: MoveQueue, legal: Row[Bitboard]) -> int:
    """Gives their number."""
    queue.place = 0
    n_moves = _queue_direction(queue, legal, RIGHT) + _queue_direction(queue, legal, DOWN)
    if any_set(legal[LEFT] | legal[UP]):
        n_moves += _queue_direction(queue, legal, LEFT) + _queue_direction(queue, legal, UP)
    if any_set(legal[IN_PLACE]):
        n_moves += _queue_direction(queue, legal, IN_PLACE)
    queue.place = 0
    return n_moves


@inline
def next_code(queue: MoveQueue) -> int:
    """Each `nth_code` in turn, without a branch."""
    place, cells = queue.place, queue.words[queue.place]
    queue.words[place], queue.place = cells & (cells - 1), place + (cells & (cells - 1) == 0)
    return queue.first_codes[place] + lowest_bit(cells)


@inline
def target_index(code: int) -> int:
    return (code + (_INDEX_STEPS >> 8 * (code >> 8))) & (MAX_CELLS - 1)


@inline
def swap_for_code(code: int) -> Swap:
    return Swap(cell_at(code), cell_at(target_index(code)))


@inline
def swap_corners(swap: Swap) -> tuple[Bitboard, Bitboard]:
    """The left of its cells if they are in one row, and the upper if they are in one column."""
    both = swap.source | swap.target
    return both & left(both), both & up(both)


@inline
def is_legal(state: State, code: int) -> bool:
    """Any legal swap can be played either way."""
    legal, swap = state.legal, swap_for_code(code)
    across, along = swap_corners(swap)
    return any_set((across & legal[RIGHT]) | (along & legal[DOWN]) | (swap.source & swap.target & legal[IN_PLACE]))


@inline
def swapped(plane: Bitboard, swap: Swap) -> Bitboard:
    both = swap.source | swap.target
    return plane ^ (both & everywhere_if(has_some_not_all(plane, both)))
