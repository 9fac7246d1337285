"""Pieces that fall through a passable one (rule 31)."""

from match3np._engine import features
from match3np._engine.effects.moving import is_walled_off, trade
from match3np._engine.gravity.spawning import spawn
from match3np._engine.obstacles.sheets import cells_with
from match3np._engine.packed_level import NONE, PackedLevel
from match3np._engine.pieces import loose_pieces
from match3np._engine.state import Board, State
from match3np._jit.bitboards.operations import any_set, cell_at, count, nothing, nth_index
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def _past(level: PackedLevel, passable: Bitboard, index: int) -> Bitboard:
    while any_set(cell_at(index) & passable):
        index = level.ahead[index]
    return cell_at(index)


@subroutine
def _trade_with_outlets(board: Board, level: PackedLevel, passable: Bitboard, spawners: Bitboard) -> None:
    for n in range(count(spawners)):
        trade(board, level, cell_at(nth_index(spawners, n)), _past(level, passable, nth_index(spawners, n)))


@subroutine
def pass_through(state: State, level: PackedLevel, empty: Bitboard) -> bool:
    """Each empty cell past passable pieces takes the piece before them, or one from a spawner among them."""
    board, spawners, has_moved = state.board, nothing(), False
    passable, loose = cells_with(board, level, features.PASSABLE), loose_pieces(board, level)
    for n in range(count(passable)):
        index, spawner = nth_index(passable, n), nothing()
        target = nothing() if level.ahead[index] == NONE else cell_at(level.ahead[index]) & empty
        is_only_way = any_set(target) and level.behind[level.ahead[index]] == index
        while is_only_way and index != NONE and not is_walled_off(board, level, index):
            if not any_set(cell_at(index) & passable):
                if any_set(cell_at(index) & loose):
                    trade(board, level, cell_at(index), target)
                    spawner, has_moved = nothing(), True
                break
            spawner = spawner if any_set(spawner) else cell_at(index) & level.spawner_cells
            index = level.behind[index]
        spawners |= spawner
    if has_moved or not any_set(spawners):
        return has_moved
    _trade_with_outlets(board, level, passable, spawners)  # so that their cells are empty for a moment
    spawn(state, level, spawners)
    _trade_with_outlets(board, level, passable, spawners)
    return True
