"""New pieces: each spawner's queue of tiles, and what it drops in their place (rules 6, 32, 49 and 51)."""

from typing import Any

import numpy as np

from match3np._core.cells import MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import random_bit, random_cell
from match3np._engine.matches import matches_among, matching_colors, recolor
from match3np._engine.obstacles.putting import count_like, put
from match3np._engine.obstacles.sheets import cells_of_kind, set_number, total
from match3np._engine.packed_level import NEW_RUNS, NONE, RUNS_BEHIND, PackedLevel, SpawnerRow, may_use, uses
from match3np._engine.pieces import ColorPlanes, is_bare
from match3np._engine.random import DROP_LUCK, EXTRAS, TILES, nth_draw
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State, TileQueue
from match3np._jit.bitboards.draws import (
    LANE_STRIDE,
    bits_if_below,
    count_by_column,
    in_all_lanes,
    in_lane,
    laid_out,
    lane_in_all,
    lane_offsets,
    mix_lanes,
    nibble_at,
    one_if_at_least,
    rows_from_bottom,
    set_column,
    top_bits,
)
from match3np._jit.bitboards.operations import (
    any_set,
    as_many_top_rows,
    cell_at,
    count,
    down,
    everywhere_if,
    first_index,
    nothing,
    nth_index,
    overflow,
    right,
    rows,
    whole_columns,
)
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.vectors import Bitboard, Numbers, rarely

QUEUE_DEPTH = 16


@unrolled
def _colors_for(draws: Numbers, level: PackedLevel, row: SpawnerRow, col: int) -> Numbers:
    """The colors stand above the lowest DRAW_BITS bits."""
    if not uses(level, features.WEIGHTED):
        return draws * in_all_lanes(level.n_colors)
    if row.n_even_colors[col] > 0:
        return nibble_at(row.even_colors[col], draws * in_all_lanes(row.n_even_colors[col]))
    n_bounds_passed = in_all_lanes(0)
    for color in range(MAX_COLORS - 1):
        n_bounds_passed += one_if_at_least(draws, row.color_bounds[MAX_COLORS * col + color])
    return n_bounds_passed


@inline
def _counters(starts: Any, steps: Any, col: int, offsets: Numbers) -> Numbers:
    return lane_in_all(starts, col & 15) + offsets * lane_in_all(steps, col & 15)


@inline
def _sequences(row: SpawnerRow, key: np.uint64, first: Numbers) -> tuple[Numbers, Numbers]:
    """For each column, what `draw` mixes for its number `first`, and the step to the next."""
    starts = mix_lanes(in_all_lanes(np.int64(key) + row.first_lane * LANE_STRIDE) + lane_offsets())
    steps = mix_lanes(in_all_lanes(np.int64(key >> np.uint64(32))) ^ starts) | in_all_lanes(1)
    return starts + first * steps, steps


@subroutine
def _draw_luck(queue: TileQueue, row: SpawnerRow, key: np.uint64) -> None:
    starts, steps = _sequences(row, key, queue.n_drawn)
    firsts, strides, lucky = laid_out(starts), laid_out(steps), nothing()
    for col in range(row.first_col, row.end_col):
        if row.drop_bounds[col] > 0:
            draws = top_bits(mix_lanes(_counters(firsts, strides, col, rows_from_bottom())))
            lucky |= rows(bits_if_below(draws, row.drop_bounds[col])) & whole_columns(cell_at(MAX_SIDE * col))
    queue.lucky = lucky


@subroutine
def draw_colors(queue: TileQueue, level: PackedLevel, row: SpawnerRow, key: np.uint64, direction: int) -> None:
    """`draw` for each column: its number `queue.n_drawn` in row 15, and those after or before it above."""
    starts, steps = _sequences(row, key, queue.n_drawn)
    firsts, strides = laid_out(starts), laid_out(steps)
    offsets = rows_from_bottom() * in_all_lanes(direction)
    # Three columns are under way at a time, each at another stage, so that the processor has less to wait for.
    draws = mix_lanes(_counters(firsts, strides, row.first_col, offsets))
    counters = _counters(firsts, strides, row.first_col + 1, offsets)
    for col in range(row.first_col, row.end_col):
        set_column(queue.colors, col, _colors_for(top_bits(draws), level, row, col))
        draws, counters = mix_lanes(counters), _counters(firsts, strides, col + 2, offsets)


@inline
def reset_queues(state: State, level: PackedLevel) -> None:
    for place in range(level.n_spawner_rows if uses(level, features.SHELTERED) else 1):
        state.queues[place].present, state.queues[place].n_drawn = nothing(), in_all_lanes(0)


@inline
def n_taken(queue: TileQueue) -> Numbers:
    return queue.n_drawn - count_by_column(queue.present)


@inline
def take_tiles(state: State, level: PackedLevel, place: int, top_rows: Bitboard) -> ColorPlanes:
    """The next tiles of each column of a row of spawners, in those of its top rows that are given, the first lowest."""
    queue, factors = state.queues[place], top_rows + rows(1)
    if rarely(any_set(overflow(~queue.present, factors))):
        queue.n_drawn = n_taken(queue)
        draw_colors(queue, level, level.spawner_rows[place], state.streams[TILES], 1)
        if uses(level, features.CHANCE_DROPS):
            _draw_luck(queue, level.spawner_rows[place], state.streams[DROP_LUCK])
        queue.present, queue.n_drawn = rows(-1), queue.n_drawn + in_all_lanes(QUEUE_DEPTH)
    colors = queue.colors
    bit_0, bit_1, bit_2 = overflow(colors[0], factors), overflow(colors[1], factors), overflow(colors[2], factors)
    colors[0] *= factors
    colors[1] *= factors
    colors[2] *= factors
    queue.present *= factors
    if may_use(level, features.CHANCE_DROPS):
        queue.lucky *= factors
    return ColorPlanes(bit_0, bit_1, bit_2, top_rows)


@inline
def _is_wanted(state: State, level: PackedLevel, place: int) -> bool:
    drop = level.drops[place]
    most, recipe = drop.at_most, level.recipes[drop.recipe]
    if place < level.n_timed_drops:
        most = most if state.due_drops >> place & 1 else min(most, drop.at_least)
        if most == 0 or state.n_dropped[place] >= drop.per_move:
            return False
    n_like = n_exiting = count_like(state, level, recipe)
    if rarely(recipe.exiting_kind != NONE and recipe.exiting_kind != recipe.like_kind):
        n_exiting = count(cells_of_kind(state.board, level, recipe.exiting_kind))
    return (n_like < most) & (n_exiting + state.done[drop.counter] < drop.enough)


@subroutine
def _is_wanted_by_call(state: State, level: PackedLevel, place: int) -> bool:
    return _is_wanted(state, level, place)


@inline
def _spawners_of_wanted(state: State, level: PackedLevel, first: int, end: int) -> Bitboard:
    spawners = nothing()
    for place in range(first, end):
        spawners |= level.drops[place].spawners & everywhere_if(_is_wanted(state, level, place))
    return spawners


@subroutine
def review_timed_drops(state: State, level: PackedLevel) -> None:
    """Call when pieces have left the board. Until then, no other spawner can come to want one."""
    state.timed_spawners = _spawners_of_wanted(state, level, 0, level.n_timed_drops)


@subroutine
def _uncapped_spawners(state: State, level: PackedLevel) -> Bitboard:
    return _spawners_of_wanted(state, level, level.n_timed_drops, level.n_drops)


@inline
def _with_first_pieces(board: Board, level: PackedLevel) -> Bitboard:
    cells = nothing()
    for bit in range(level.n_first_left.n_bits):
        cells |= board.extra[level.n_first_left.first + bit]
    return cells


@inline
def dropping_spawners(state: State, level: PackedLevel, empty: Bitboard) -> Bitboard:
    """Those that may drop something before these gaps are closed."""
    sure = state.timed_spawners if may_use(level, features.TIMED_DROPS) else nothing()
    if uses(level, features.FIRST_PIECES):
        sure |= _with_first_pieces(state.board, level)
    if not uses(level, features.CHANCE_DROPS):
        return sure
    is_mixed, lucky = uses(level, features.PORTALS | features.TURNED), nothing()
    n_coming = rows((1 << min(count(empty), 8)) - 1) if is_mixed else as_many_top_rows(empty)
    for place in range(level.n_spawner_rows):
        queue = state.queues[place]
        # Eight may stand for more, and a tile that is not drawn yet may be lucky.
        may_drop = overflow(queue.lucky | ~queue.present, n_coming + rows(1)) | (n_coming & rows(1 << 7))
        lucky |= level.spawner_rows[place].cells & whole_columns(may_drop)
    return sure | (lucky & _uncapped_spawners(state, level) if any_set(lucky) else lucky)


@inline
def start_timers(state: State, level: PackedLevel, move_number: int) -> None:
    """The opening fall is move 0."""
    state.due_drops *= move_number > 0
    for place in range(level.n_timed_drops):
        every, state.n_dropped[place] = level.drops[place].every, 0
        state.due_drops |= (every > 0 and move_number > 0 and move_number % every == 0) << place


@inline
def _put_drop(state: State, level: PackedLevel, recipe: int, cell: Bitboard) -> None:
    put(state, level, recipe, cell, cell, True)
    if uses(level, features.AVOID_RUNS):
        state.board.extra[level.fresh_plane] &= ~cell


@subroutine
def _give_first_pieces(state: State, level: PackedLevel, new: Bitboard) -> Bitboard:
    """Gives the cells that got one, and so get no drop."""
    cells = new & _with_first_pieces(state.board, level)
    for n in range(count(cells)):
        index = nth_index(cells, n)
        n_left = total(state.board, level.n_first_left, cell_at(index))
        set_number(state.board, level.n_first_left, cell_at(index), n_left - 1)
        recipe = level.options[level.spawners[index].first_pieces.end - n_left].recipe
        put(state, level, recipe, cell_at(index), cell_at(index), True)
    cells &= ~level.eager_spawners
    if uses(level, features.AVOID_RUNS):
        state.board.extra[level.fresh_plane] &= ~cells
    return cells


@inline
def _drop_by_time(state: State, level: PackedLevel, new: Bitboard) -> Bitboard:
    """Put one of the timed drops that are wanted, and give its cell."""
    wanted = 0
    for place in range(level.n_timed_drops):
        wanted |= (any_set(new & level.drops[place].spawners) and _is_wanted_by_call(state, level, place)) << place
    if wanted == 0:
        return nothing()
    place = random_bit(state, EXTRAS, wanted)
    drop = level.drops[place]
    if count_like(state, level, level.recipes[drop.recipe]) >= drop.at_least:
        state.due_drops &= ~(1 << place)
    cell = random_cell(state, EXTRAS, new & drop.spawners)
    _put_drop(state, level, drop.recipe, cell)
    state.n_dropped[place] += 1
    return cell


@inline
def _lucky_drop(state: State, level: PackedLevel, index: int) -> int:
    """The drop that the chances give for the new tile on this cell, or NONE."""
    spawner, col = level.spawners[index], index // MAX_SIDE
    n_before = in_lane(n_taken(state.queues[spawner.row]), col) - 1
    number = nth_draw(state.streams[DROP_LUCK], level.spawner_rows[spawner.row].first_lane + col, n_before)
    for place in range(spawner.first_chance, spawner.end_chance):
        if number < level.chances[place].bound:
            return level.chances[place].drop
    return NONE


@inline
def _lucky_cells(state: State, level: PackedLevel, new: Bitboard) -> Bitboard:
    """Those whose chances give a drop that no cap holds back."""
    lucky = nothing()
    while any_set(new):
        index = first_index(new)
        place, new = _lucky_drop(state, level, index), new ^ cell_at(index)
        if place != NONE and _is_wanted_by_call(state, level, place):
            lucky |= cell_at(index)
    return lucky


@subroutine
def drop_on(state: State, level: PackedLevel, new: Bitboard) -> None:
    """Replace some of these tiles, which have just entered."""
    has_dropped, is_scripted = False, state.script.is_on
    state.script.is_on = False  # new pieces match anything, so a search is spared these choices
    while any_set(new):
        cell = _drop_by_time(state, level, new)
        if not any_set(cell):
            break
        new, has_dropped = new ^ cell, True
    while level.n_drops > level.n_timed_drops:
        new = _lucky_cells(state, level, new)
        if not any_set(new):
            break
        cell = random_cell(state, EXTRAS, new)  # a cap may leave room for only some
        _put_drop(state, level, level.drops[_lucky_drop(state, level, first_index(cell))].recipe, cell)
        new, has_dropped = new ^ cell, True
    state.script.is_on = is_scripted
    if has_dropped and level.n_timed_drops > 0:
        review_timed_drops(state, level)


@inline
def add_tiles(state: State, level: PackedLevel, place: int, top_rows: Bitboard) -> None:
    """Put n new tiles from each spawner of a row on down, where its column has n of `top_rows`. The cells are empty."""
    planes, new = state.board.planes, take_tiles(state, level, place, top_rows)
    to_spawners = level.spawner_rows[place].cells if may_use(level, features.HOLES | features.SHELTERED) else rows(1)
    planes[COLOR_0] |= new.bit_0 * to_spawners
    planes[COLOR_1] |= new.bit_1 * to_spawners
    planes[COLOR_2] |= new.bit_2 * to_spawners
    if not is_bare(level):
        planes[COLORED] |= new.present * to_spawners
    if uses(level, features.AVOID_RUNS):
        state.board.extra[level.fresh_plane] |= new.present * to_spawners


@subroutine
def spawn(state: State, level: PackedLevel, vacant: Bitboard) -> None:
    """One piece enters at each of these spawners."""
    lucky = nothing()
    for place in range(level.n_spawner_rows):
        cells, queue = vacant & level.spawner_rows[place].cells, state.queues[place]
        if any_set(cells):
            lucky |= cells & whole_columns((queue.lucky | ~queue.present) & rows(1 << 15))
            add_tiles(state, level, place, rows(1) & whole_columns(cells))
    dropping = (vacant & state.timed_spawners) | (lucky & everywhere_if(uses(level, features.CHANCE_DROPS)))
    if uses(level, features.FIRST_PIECES):
        dropping &= ~_give_first_pieces(state, level, vacant)
    if any_set(dropping):
        drop_on(state, level, dropping)


@inline
def _in_avoided_runs(board: Board, level: PackedLevel, fresh: Bitboard) -> Bitboard:
    bit_0, bit_1, bit_2, present = matching_colors(board, level)
    colors = ColorPlanes(bit_0, bit_1, bit_2, present & fresh if level.avoided_runs == NEW_RUNS else present)
    matches = matches_among(colors, board, level)
    if level.avoided_runs == RUNS_BEHIND:
        return right(matches.row_middles) | down(matches.column_middles | right(matches.corners))
    return matches.cells


@subroutine
def avoid_runs(state: State, level: PackedLevel) -> None:
    extra = state.board.extra
    fresh, extra[level.fresh_plane] = extra[level.fresh_plane], nothing()
    is_scripted, state.script.is_on = state.script.is_on, False
    recolor(state, level, EXTRAS, fresh, _in_avoided_runs)
    state.script.is_on = is_scripted
