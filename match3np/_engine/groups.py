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
from match3np._engine.matches import Matches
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
from match3np._engine.state import MAX_CELLS, Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard

# The kinds of special from the least to the best, in four bits each.
_KINDS = sum(
    kind << 4 * rank for rank, kind in enumerate((NO_SPECIAL, FISH, STRIPED_ROW, STRIPED_COLUMN, WRAPPED, COLOR_BOMB))
)


@inline
def _shaping_cells(matches: Matches) -> Bitboard:
    """At least one cell of every group that is more than a run of three."""
    across, along = matches.row_middles, matches.column_middles
    return (across & left(across)) | (along & up(along)) | (matches.in_rows & matches.in_columns) | matches.corners


@inline
def special_for(matches: Matches, group: Bitboard, rules: Rules) -> int:
    across, along = matches.row_middles & group, matches.column_middles & group
    four_across, four_along = across & left(across), along & up(along)
    crossings = matches.in_rows & matches.in_columns & group
    fives = (four_across & right(across)) | (four_along & down(along))
    # A bit for each row of the table in rule 14 that fits: branches on these could not be predicted.
    fitting = 1 | any_set(matches.corners & group) << 1 | any_set(four_along) << 2 | any_set(four_across) << 3
    fitting |= any_set(crossings) << 4 | any_set(fives) << 5
    allowed = 0b11 | uses(rules, features.MAKES_STRIPED) * 0b1100  # without SQUARE there are no corners
    allowed |= uses(rules, features.MAKES_WRAPPED) << 4 | uses(rules, features.MAKES_BOMBS) << 5
    return _KINDS >> 4 * highest_bit(fitting & allowed) & 15


@inline
def _group_of(matches: Matches, group: Bitboard) -> Bitboard:
    corners = matches.corners
    joined_right = matches.row_middles | left(matches.row_middles) | corners | down(corners)
    joined_below = matches.column_middles | up(matches.column_middles) | corners | right(corners)
    for _ in range(MAX_CELLS):
        before = group
        # Most groups are whole after three steps, so the loop's end is easy to predict.
        for _ in range(3):
            before = group
            group |= right(group & joined_right) | (left(group) & joined_right)
            group |= down(group & joined_below) | (up(group) & joined_below)
        if not any_set(group ^ before):
            break
    return group


@inline
def _preferring(cells: Bitboard, preferred: Bitboard) -> Bitboard:
    return cells & preferred if any_set(cells & preferred) else cells


@inline
def make_specials(state: State, rules: Rules, matches: Matches) -> None:
    """Gives the new specials their kinds. They keep the colors of the tiles that they replace, until the clearing."""
    wave, unvisited = state.wave, _shaping_cells(matches)
    swapped = wave.source ^ wave.target
    while any_set(unvisited):
        group = _group_of(matches, cell_at(first_index(unvisited)))
        unvisited &= ~group
        kind, places = special_for(matches, group, rules), group & plain_tiles(state.board, rules)
        if kind != NO_SPECIAL and any_set(places):
            crossings = nothing() if any_set(places & swapped) else matches.in_rows & matches.in_columns
            place = lowest_leftmost(_preferring(places, swapped | crossings))
            set_kind(state.board, place, kind)
            wave.made |= place
