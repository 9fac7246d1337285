"""What hits do to jelly, locks, crates, chocolate and swirls, and how chocolate spreads (rules 22 to 28)."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, neighbors, nothing
from match3np._engine import features, goals
from match3np._engine.chance import random_cell
from match3np._engine.pieces import crates, jelly, locks, plain_tiles, remove_pieces, swirls
from match3np._engine.state import Board, Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard


@inline
def breakable(board: Board, rules: Rules) -> Bitboard:
    """The pieces that a match next to them hits."""
    if not uses(rules, features.BREAKABLE):
        return nothing()
    return crates(board) | board.chocolate | (swirls(board) & ~locks(board, rules))


@inline
def open_locks(state: State, hit: Bitboard) -> Bitboard:
    """Gives the hits that no lock took."""
    opened = hit & state.board.locks
    state.board.locks ^= opened
    state.done[goals.LOCKS] += count(opened)
    return hit ^ opened


@inline
def peel_jelly(state: State, cells: Bitboard) -> None:
    layers = state.board.jelly
    cells &= jelly(state.board)
    layers[1] ^= cells & ~layers[0]
    layers[0] ^= cells
    state.done[goals.JELLY] += count(cells)


@inline
def _break_crates(state: State, hit: Bitboard) -> Bitboard:
    layers = state.board.crates
    hit &= crates(state.board)
    layers[2] ^= hit & ~layers[0] & ~layers[1]
    layers[1] ^= hit & ~layers[0]
    layers[0] ^= hit
    return hit & ~crates(state.board)


@inline
def break_blockers(state: State, rules: Rules, hit: Bitboard) -> Bitboard:
    """Gives the cells of the pieces that are destroyed. Swirls among them are still to be removed."""
    board, destroyed = state.board, nothing()
    if uses(rules, features.CRATES):
        destroyed = _break_crates(state, hit)
        state.done[goals.CRATES] += count(destroyed)
    if uses(rules, features.CHOCOLATE):
        eaten = hit & board.chocolate
        board.chocolate ^= eaten
        state.done[goals.CHOCOLATE] += count(eaten)
        state.removed_chocolate |= any_set(eaten)
        destroyed |= eaten
    if uses(rules, features.SWIRLS):
        state.done[goals.SWIRLS] += count(hit & swirls(board))
        destroyed |= hit & swirls(board)
    return destroyed


@inline
def spread_chocolate(state: State, rules: Rules) -> None:
    board = state.board
    within_reach = neighbors(board.chocolate) & plain_tiles(board, rules)
    if not state.removed_chocolate and any_set(within_reach):
        cell = random_cell(state, within_reach)
        remove_pieces(board, rules, cell)
        board.chocolate |= cell
