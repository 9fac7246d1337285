"""The cells that each kind of special hits (rules 14, 16 and 18)."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, down, grown, left, nothing, right, up, whole_columns, whole_rows
from match3np._core.cells import MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import pick_color
from match3np._engine.pieces import of_color, swirls
from match3np._engine.state import Board, Rules, State, uses
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard
from match3np._random.streams import RULES

UNDECIDED, NO_COLOR = -2, -1


@inline
def lines(board: Board, rules: Rules, row_starts: Bitboard, column_starts: Bitboard) -> Bitboard:
    if not uses(rules, features.SWIRLS):
        return whole_rows(row_starts) | whole_columns(column_starts)
    passable = ~swirls(board)
    for _ in range(MAX_SIDE - 1):
        across, along = row_starts & passable, column_starts & passable
        row_starts |= left(across) | right(across)
        column_starts |= up(along) | down(along)
    return row_starts | column_starts


@inline
def squares(centers: Bitboard, rules: Rules) -> Bitboard:
    blast = grown(centers)
    return grown(blast) if rules.wrapped_reach == 2 else blast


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
def bomb_blast(state: State, bombs: Bitboard) -> Bitboard:
    return commonest_tiles(state) if any_set(bombs) else nothing()
