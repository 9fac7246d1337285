"""Specials: the groups that make them, their blasts, pairs, chains of firing, and fish (rules 14 to 21)."""

from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.chance import pick_color, random_cell, roll
from match3np._engine.goals import needed_cells
from match3np._engine.matches import Matches, groups_of
from match3np._engine.obstacles.damage import Hits, damaged_by, hit_cells, hits_of, shielded_tiles
from match3np._engine.obstacles.sheets import edges_of, sheet_cells
from match3np._engine.packed_level import PackedLevel, rule_flag_value, uses
from match3np._engine.pieces import (
    COLOR_BOMB,
    FISH,
    NO_SPECIAL,
    PRIMED,
    PRIMED_WIDE,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    color_at,
    of_color,
    of_special,
    plain_tiles,
    primed,
    set_colorless,
    set_special,
    special_at,
    specials,
    tiles,
)
from match3np._engine.random import RULES
from match3np._engine.state import COLORED, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    down,
    either,
    even_cells,
    everywhere_if,
    first_index,
    grown,
    highest_bit,
    left,
    nothing,
    nth_index,
    right,
    rows,
    up,
    whole_columns,
    whole_rows,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard, rarely

_RANKED = (NO_SPECIAL, FISH, STRIPED_ROW, STRIPED_COLUMN, WRAPPED, COLOR_BOMB)  # from the least to the best
_SPECIALS_BY_RANK = sum(kind << 4 * rank for rank, kind in enumerate(_RANKED))
_SECOND_STRIPE = _RANKED.index(STRIPED_COLUMN)


@inline
def shaping_cells(matches: Matches) -> Bitboard:
    """At least one cell of every group that is more than a run of three."""
    across, along = matches.row_middles, matches.column_middles
    return (across & left(across)) | (along & up(along)) | (matches.in_rows & matches.in_columns) | matches.corners


@inline
def _rank_of(matches: Matches, group: Bitboard, level: PackedLevel) -> int:
    across, along = matches.row_middles & group, matches.column_middles & group
    four_across, four_along = across & left(across), along & up(along)
    crossings = matches.in_rows & matches.in_columns & group
    fives = (four_across & right(across)) | (four_along & down(along))
    # A bit for each row of the table in rule 14 that fits: branches on these could not be predicted.
    fitting = 1 | any_set(matches.corners & group) << 1 | any_set(four_along) << 2 | any_set(four_across) << 3
    fitting |= any_set(crossings) << 4 | any_set(fives) << 5
    allowed = 0b11 | uses(level, features.MAKES_STRIPED) * 0b1100  # without SQUARE there are no corners
    allowed |= uses(level, features.MAKES_WRAPPED) << 4 | uses(level, features.MAKES_BOMBS) << 5
    return highest_bit(fitting & allowed)


@inline
def special_for(matches: Matches, group: Bitboard, level: PackedLevel) -> int:
    return _SPECIALS_BY_RANK >> 4 * _rank_of(matches, group, level) & 15


@inline
def _preferring(cells: Bitboard, preferred: Bitboard) -> Bitboard:
    return cells & preferred if any_set(cells & preferred) else cells


@inline
def _drawn_kind(state: State, matches: Matches, group: Bitboard, rank: int) -> int:
    """A group with a four in a row and another in a column makes either stripe."""
    along, kind = matches.column_middles & group, _SPECIALS_BY_RANK >> 4 * rank & 15
    if rarely(any_set(along & up(along)) & (kind == STRIPED_COLUMN)):
        return STRIPED_ROW + roll(state, RULES, 2)
    return kind


@inline
def make_specials(state: State, level: PackedLevel, matches: Matches) -> None:
    """Gives the new specials their kinds. They keep the colors of the tiles that they replace, until the clearing."""
    wave, shaping = state.wave, shaping_cells(matches)
    if not any_set(shaping):
        return
    unvisited, swapped, best, best_rank = groups_of(matches, shaping), wave.source ^ wave.target, nothing(), 0
    while any_set(unvisited):
        group = groups_of(matches, cell_at(first_index(unvisited)))
        unvisited &= ~group
        rank, places = _rank_of(matches, group, level), group & plain_tiles(state.board, level)
        if rank > 0 and any_set(places):
            crossings = nothing() if any_set(places & swapped) else matches.in_rows & matches.in_columns
            place = random_cell(state, RULES, _preferring(places, swapped | crossings))
            set_special(state.board, place, _drawn_kind(state, matches, group, rank))
            wave.made |= place
            if uses(level, features.ONE_SPECIAL):
                rank -= rank >= _SECOND_STRIPE  # the two stripes are equal
                best = place if rank > best_rank else best | place if rank == best_rank else best
                best_rank = max(rank, best_rank)
    if uses(level, features.ONE_SPECIAL) and any_set(best):
        kept = random_cell(state, RULES, best)
        set_special(state.board, wave.made ^ kept, NO_SPECIAL)
        wave.made = kept


UNDECIDED, NO_COLOR = -2, -1

_LINES_PAINT = features.flag_number("lines_paint")


@subroutine
def stopped_lines(board: Board, level: PackedLevel, across: Bitboard, along: Bitboard, unstopped: Bitboard) -> Bitboard:
    """The rows and columns from these cells on, as far as the obstacles that stop lines, but for those `unstopped`."""
    stops = wall_right = wall_below = nothing()
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        if sheet.traits & features.STOPS_LINES:
            if sheet.traits & features.WALL:
                on_right, below = edges_of(board, sheet)
                wall_right, wall_below = wall_right | on_right, wall_below | below
            else:
                stops |= sheet_cells(board, sheet)
    stops &= ~unstopped
    to_right, to_left = ~(stops | wall_right), ~(stops | right(wall_right))
    downward, upward = ~(stops | wall_below), ~(stops | down(wall_below))
    east, west, south, north = across, across, along, along
    for _ in range(max(level.n_rows, level.n_cols) - 1):
        east, west = east | right(east & to_right), west | left(west & to_left)
        south, north = south | down(south & downward), north | up(north & upward)
    return east | west | south | north


@subroutine
def _paint_lines(state: State, level: PackedLevel, starts: Bitboard, are_rows: bool) -> None:
    """Each line that crosses a wet cell is painted whole."""
    for n in range(count(starts)):
        start = cell_at(nth_index(starts, n))
        across = start & everywhere_if(are_rows)
        line = stopped_lines(state.board, level, across, start ^ across, nothing())
        state.wave.painted |= line & everywhere_if(any_set(line & state.wave.wet))


@inline
def lines(state: State, level: PackedLevel, row_starts: Bitboard, column_starts: Bitboard) -> Bitboard:
    """The row and column blasts of specials."""
    picks_up_paint = uses(level, features.PAINT) and rule_flag_value(level, _LINES_PAINT) != 0
    if (picks_up_paint or uses(level, features.STOPS_LINES)) and any_set(row_starts | column_starts):
        if picks_up_paint:
            _paint_lines(state, level, row_starts, True)
            _paint_lines(state, level, column_starts, False)
        return stopped_lines(state.board, level, row_starts, column_starts, nothing())
    return whole_rows(row_starts) | whole_columns(column_starts)


@inline
def squares(centers: Bitboard, level: PackedLevel) -> Bitboard:
    blast = grown(centers)
    return grown(blast) if level.wrapped_reach == 2 else blast


@subroutine
def _draw_commonest(state: State) -> int:
    most = 1
    for color in range(MAX_COLORS):
        state.stock[color] = count(of_color(state.board, color))
        most = max(most, state.stock[color])
    for color in range(MAX_COLORS):
        state.stock[color] = state.stock[color] == most
    return pick_color(state, RULES, state.stock, 0)


@inline
def commonest_tiles(state: State) -> Bitboard:
    wave = state.wave
    if wave.commonest == UNDECIDED:
        wave.commonest = _draw_commonest(state)
    return nothing() if wave.commonest == NO_COLOR else of_color(state.board, wave.commonest)


@inline
def blast_of(state: State, level: PackedLevel, firing: Bitboard) -> Bitboard:
    """The own blasts of these specials. A fish has none."""
    board = state.board
    centers = (firing & (of_special(board, WRAPPED) | primed(board))) | grown(firing & of_special(board, PRIMED_WIDE))
    blast = lines(state, level, firing & of_special(board, STRIPED_ROW), firing & of_special(board, STRIPED_COLUMN))
    if any_set(firing & of_special(board, COLOR_BOMB)):
        blast |= bombed(state, commonest_tiles(state))
    return blast | squares(centers, level)


@inline
def bombed(state: State, cells: Bitboard) -> Bitboard:
    """Note that a color bomb takes these tiles, and give them."""
    state.wave.bombed |= cells
    return cells


@inline
def add_blast(state: State, level: PackedLevel, starts: Bitboard, blast: Bitboard) -> None:
    """One blast, which paints if any of its starts is wet (rule 40)."""
    wave = state.wave
    wave.blasted |= blast & level.cells
    if uses(level, features.PAINT) and any_set(starts & wave.wet):
        wave.painted |= blast


N_FISH_OF_A_PAIR = 3


@inline
def triggered_by_move(board: Board, level: PackedLevel, source: Bitboard, target: Bitboard) -> Bitboard:
    """The specials that a move fires, match or no match. The pieces have swapped."""
    both = source | target
    moved = both & specials(board, level)
    if uses(level, features.COLORLESS) or not any_set(both & ~moved):
        return moved
    return either(any_set(both & board.planes[COLORED]), moved & of_special(board, COLOR_BOMB), nothing())


@inline
def _bomb_with(state: State, level: PackedLevel, partner: Bitboard) -> Bitboard:
    board, kind = state.board, special_at(state.board, partner)
    has_color = any_set(partner & board.planes[COLORED])
    blast = of_color(board, color_at(board, partner)) if has_color else commonest_tiles(state)
    converted = blast & plain_tiles(board, level)
    if kind in (STRIPED_ROW, STRIPED_COLUMN):
        across = even_cells() ^ everywhere_if(roll(state, RULES, 2) == 1)
        set_special(board, converted & across, STRIPED_ROW)
        set_special(board, converted & ~across, STRIPED_COLUMN)
    else:
        set_special(board, converted, kind)
    return bombed(state, blast)


@inline
def _pair_blast(state: State, level: PackedLevel) -> Bitboard:
    board, wave = state.board, state.wave
    center, kinds = wave.target, (special_at(board, wave.source), special_at(board, wave.target))
    lesser, greater = min(kinds), max(kinds)
    if lesser == COLOR_BOMB:
        return rows(-1)
    if greater == COLOR_BOMB:
        return _bomb_with(state, level, wave.triggered & ~of_special(board, COLOR_BOMB))
    if greater == FISH:
        wave.waiting_fish = center
        wave.n_paired_fish, wave.carried = (N_FISH_OF_A_PAIR if lesser == FISH else 1), lesser
        return nothing()
    if lesser == WRAPPED:
        if uses(level, features.WRAPPED_TWICE):
            wave.staying = wave.staying_wide = center
        return grown(squares(center, level))
    if greater == WRAPPED:
        return lines(state, level, center | up(center) | down(center), center | left(center) | right(center))
    return lines(state, level, center, center)


@subroutine
def fire_by_move(state: State, level: PackedLevel) -> None:
    """Fires the triggered specials whose blast is not their own. The others are left to fire."""
    board, wave = state.board, state.wave
    partner = (wave.source ^ wave.target) & ~wave.triggered
    if any_set(wave.source ^ wave.target) and not any_set(partner):
        blast = _pair_blast(state, level)
    elif any_set(wave.triggered & of_special(board, COLOR_BOMB)) and any_set(partner & board.planes[COLORED]):
        blast = bombed(state, of_color(board, color_at(board, partner)))
    else:
        return
    add_blast(state, level, wave.source | wave.target, blast | wave.triggered)
    wave.fired |= wave.triggered


@subroutine
def _paint_blasts(state: State, level: PackedLevel, firing: Bitboard) -> None:
    state.wave.painted |= blast_of(state, level, firing)


@inline
def _fire(state: State, level: PackedLevel, firing: Bitboard) -> None:
    board, wave = state.board, state.wave
    wave.blasted |= blast_of(state, level, firing) & level.cells
    if uses(level, features.PAINT) and any_set(firing & wave.wet):
        _paint_blasts(state, level, firing & wave.wet)
    wave.fired |= firing
    wave.waiting_fish |= firing & of_special(board, FISH)
    if uses(level, features.WRAPPED_TWICE):
        wave.staying |= firing & of_special(board, WRAPPED)


@inline
def _ready_to_fire(state: State, level: PackedLevel) -> Bitboard:
    board, wave = state.board, state.wave
    spent = shielded_tiles(state, level) | wave.made | wave.fired
    if uses(level, features.BOMBS_VANISH):
        spent |= of_special(board, COLOR_BOMB) & ~wave.triggered
    return (wave.matched | wave.blasted) & specials(board, level) & ~spent


@inline
def start_firing(state: State, level: PackedLevel) -> None:
    wave = state.wave
    wave.blasted, wave.waiting_fish = primed(state.board) | wave.triggered, nothing()
    wave.commonest, wave.n_paired_fish, wave.n_free_fish = UNDECIDED, 0, 0
    if any_set(wave.triggered):
        are_paired = everywhere_if(not any_set((wave.source ^ wave.target) ^ wave.triggered))
        if rarely(any_set(wave.triggered & (are_paired | of_special(state.board, COLOR_BOMB)))):
            fire_by_move(state, level)


@inline
def fire_specials(state: State, level: PackedLevel) -> None:
    """Adds the blasts of all specials that the hits so far set off. Nothing is removed yet."""
    firing = _ready_to_fire(state, level)
    while any_set(firing):
        _fire(state, level, firing)
        firing = _ready_to_fire(state, level)


@inline
def finish_specials(state: State, level: PackedLevel) -> None:
    """Primes the wrapped tiles that stay, and takes the color from new specials that have none."""
    board, wave = state.board, state.wave
    set_special(board, wave.staying, PRIMED)
    set_special(board, wave.staying_wide, PRIMED_WIDE)
    colorless = wave.made if uses(level, features.COLORLESS) else wave.made & of_special(board, COLOR_BOMB)
    set_colorless(board, colorless, 0)


@inline
def _targets(state: State, level: PackedLevel) -> Bitboard:
    """The cells in which a blast would do something."""
    board = state.board
    shielded = shielded_tiles(state, level)
    blast = Hits(nothing(), nothing(), nothing(), level.cells, nothing(), nothing(), shielded)
    return (tiles(board, level) & ~shielded) | damaged_by(board, level, blast)


@subroutine
def launch_fish(state: State, level: PackedLevel) -> None:
    """One of the waiting fish picks its targets; or, if none waits, one fish of an effect does."""
    board, wave = state.board, state.wave
    targets, needed = _targets(state, level), needed_cells(state, level)
    fish = random_cell(state, RULES, wave.waiting_fish) if any_set(wave.waiting_fish) else nothing()
    is_paired = wave.n_paired_fish > 0 and any_set(fish & wave.target)
    for n_before in range(level.fish_count if any_set(fish) else 1):
        if n_before > 0:  # damage can reach past a blast
            wave.damaged = damaged_by(board, level, hits_of(state, level))
        choices = targets & ~hit_cells(state, level)
        if not any_set(choices):
            break
        blast = target = random_cell(state, RULES, choices & needed if any_set(choices & needed) else choices)
        if is_paired:
            across, along = everywhere_if(wave.carried == STRIPED_ROW), everywhere_if(wave.carried == STRIPED_COLUMN)
            blast |= lines(state, level, target & across, target & along)
            blast |= squares(target & everywhere_if(wave.carried == WRAPPED), level)
        add_blast(state, level, fish | (wave.source & everywhere_if(is_paired)), blast)
    wave.n_paired_fish -= is_paired
    if not any_set(fish):
        wave.n_free_fish = wave.n_free_fish - 1 if any_set(targets & ~hit_cells(state, level)) else 0
    elif not is_paired or wave.n_paired_fish == 0:
        wave.waiting_fish ^= fish
