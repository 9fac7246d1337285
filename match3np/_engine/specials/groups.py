"""Groups of matches, and the specials that they make (rules 14 and 15)."""

from match3np._bitboard.operations import (
    any_set,
    cell_at,
    down,
    first_index,
    highest_bit,
    left,
    lowest_leftmost,
    nothing,
    right,
    up,
)
from match3np._engine import features
from match3np._engine.matching.matches import Matches, groups_of
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import (
    COLOR_BOMB,
    FISH,
    NO_SPECIAL,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    plain_tiles,
    set_kind,
)
from match3np._engine.state import State
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard

# The kinds of special from the least to the best, in four bits each.
_KINDS = sum(
    kind << 4 * rank for rank, kind in enumerate((NO_SPECIAL, FISH, STRIPED_ROW, STRIPED_COLUMN, WRAPPED, COLOR_BOMB))
)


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
    return _KINDS >> 4 * _rank_of(matches, group, level) & 15


@inline
def _preferring(cells: Bitboard, preferred: Bitboard) -> Bitboard:
    return cells & preferred if any_set(cells & preferred) else cells


@inline
def make_specials(state: State, level: PackedLevel, matches: Matches) -> None:
    """Gives the new specials their kinds. They keep the colors of the tiles that they replace, until the clearing."""
    wave, unvisited = state.wave, shaping_cells(matches)
    swapped, best_rank = wave.source ^ wave.target, 0
    while any_set(unvisited):
        group = groups_of(matches, cell_at(first_index(unvisited)))
        unvisited &= ~group
        rank, places = _rank_of(matches, group, level), group & plain_tiles(state.board, level)
        if rank > 0 and any_set(places):
            crossings = nothing() if any_set(places & swapped) else matches.in_rows & matches.in_columns
            place = lowest_leftmost(_preferring(places, swapped | crossings))
            if uses(level, features.ONE_SPECIAL):
                if rank < best_rank or (rank == best_rank and not any_set(place & lowest_leftmost(place | wave.made))):
                    continue
                set_kind(state.board, wave.made, NO_SPECIAL)
                wave.made, best_rank = nothing(), rank
            set_kind(state.board, place, _KINDS >> 4 * rank & 15)
            wave.made |= place
