"""What stands where on a board, and how to change or move it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from match3np._bitboard.operations import any_set, code_bit, nothing
from match3np._core.cells import Special
from match3np._engine import features
from match3np._engine.state import (
    COLOR_0,
    COLOR_1,
    COLOR_2,
    COLORED,
    KIND_0,
    KIND_1,
    KIND_2,
    N_PLANES,
    ORIGIN,
    Board,
    Rules,
    uses,
)
from match3np._jit.decorators import inline
from match3np._jit.structs import tag_of
from match3np._jit.vectors import Bitboard

NO_SPECIAL, STRIPED_ROW, STRIPED_COLUMN, WRAPPED, FISH, COLOR_BOMB, PRIMED, PRIMED_WIDE = map(int, Special)
SWIRL_BITS, INGREDIENT_BITS = 1, 2


class Colors(NamedTuple):
    bit_0: Bitboard
    bit_1: Bitboard
    bit_2: Bitboard
    present: Bitboard


@inline
def colors_of(board: Board) -> Colors:
    planes = board.planes
    return Colors(planes[COLOR_0], planes[COLOR_1], planes[COLOR_2], planes[COLORED])


@inline
def _where_code(board: Board, first_plane: int, code: int) -> Bitboard:
    planes = board.planes
    differ_0, differ_1 = planes[first_plane] ^ code_bit(code, 0), planes[first_plane + 1] ^ code_bit(code, 1)
    return ~(differ_0 | differ_1 | (planes[first_plane + 2] ^ code_bit(code, 2)))


@inline
def _code_at(board: Board, first_plane: int, cell: Bitboard) -> int:
    planes = board.planes
    return (
        any_set(planes[first_plane] & cell)
        + 2 * any_set(planes[first_plane + 1] & cell)
        + 4 * any_set(planes[first_plane + 2] & cell)
    )


@inline
def _set_code(board: Board, first_plane: int, cells: Bitboard, code: int) -> None:
    planes = board.planes
    planes[first_plane] = (planes[first_plane] & ~cells) | (cells & code_bit(code, 0))
    planes[first_plane + 1] = (planes[first_plane + 1] & ~cells) | (cells & code_bit(code, 1))
    planes[first_plane + 2] = (planes[first_plane + 2] & ~cells) | (cells & code_bit(code, 2))


@inline
def of_color(board: Board, color: int) -> Bitboard:
    return _where_code(board, COLOR_0, color) & board.planes[COLORED]


@inline
def color_at(board: Board, cell: Bitboard) -> int:
    return _code_at(board, COLOR_0, cell)


@inline
def set_color(board: Board, cells: Bitboard, color: int) -> None:
    _set_code(board, COLOR_0, cells, color)
    board.planes[COLORED] |= cells


@inline
def set_colorless(board: Board, cells: Bitboard, bits: int) -> None:
    """Take the color away. The bits are 0, or those of a swirl or an ingredient."""
    _set_code(board, COLOR_0, cells, bits)
    board.planes[COLORED] &= ~cells


@inline
def of_kind(board: Board, kind: int) -> Bitboard:
    return _where_code(board, KIND_0, kind)


@inline
def kind_at(board: Board, cell: Bitboard) -> int:
    return _code_at(board, KIND_0, cell)


@inline
def set_kind(board: Board, cells: Bitboard, kind: int) -> None:
    _set_code(board, KIND_0, cells, kind)


@inline
def specials(board: Board, rules: Rules) -> Bitboard:
    if not uses(rules, features.SPECIALS):
        return nothing()
    return board.planes[KIND_0] | board.planes[KIND_1] | board.planes[KIND_2]


@inline
def striped(board: Board) -> Bitboard:
    return (board.planes[KIND_0] ^ board.planes[KIND_1]) & ~board.planes[KIND_2]


@inline
def primed(board: Board) -> Bitboard:
    return board.planes[KIND_1] & board.planes[KIND_2]


@inline
def tiles(board: Board, rules: Rules) -> Bitboard:
    return board.planes[COLORED] | specials(board, rules)


@inline
def locks(board: Board, rules: Rules) -> Bitboard:
    return board.locks if uses(rules, features.LOCKS) else nothing()


@inline
def plain_tiles(board: Board, rules: Rules) -> Bitboard:
    return board.planes[COLORED] & ~specials(board, rules) & ~locks(board, rules)


@inline
def swirls(board: Board) -> Bitboard:
    return board.planes[COLOR_0] & ~board.planes[COLORED]


@inline
def ingredients(board: Board) -> Bitboard:
    return board.planes[COLOR_1] & ~board.planes[COLORED]


@inline
def crates(board: Board) -> Bitboard:
    return board.crates[0] | board.crates[1] | board.crates[2]


@inline
def jelly(board: Board) -> Bitboard:
    return board.jelly[0] | board.jelly[1]


@inline
def loose_pieces(board: Board, rules: Rules) -> Bitboard:
    pieces = tiles(board, rules)
    if uses(rules, features.SWIRLS | features.INGREDIENTS):
        pieces |= board.planes[COLOR_0] | board.planes[COLOR_1]
    return pieces & ~locks(board, rules)


@inline
def fixed_pieces(board: Board, rules: Rules) -> Bitboard:
    """Those that stay in place until they are hit, so not stones."""
    if not uses(rules, features.FIXED_PIECES):
        return nothing()
    return board.locks | board.chocolate | crates(board)


@inline
def empty_cells(board: Board, rules: Rules) -> Bitboard:
    return rules.cells & ~(loose_pieces(board, rules) | fixed_pieces(board, rules) | rules.stones)


@inline
def is_bare(rules: Rules) -> bool:
    """Whether the compiler knows that between waves, every cell has a color."""
    return tag_of(rules) & ~features.BARE == 0


@inline
def assume_full(board: Board, rules: Rules) -> None:
    """Call between waves. On a bare level, this takes the place of moving the COLORED plane."""
    if is_bare(rules):
        board.planes[COLORED] = rules.cells


@inline
def move_pieces(board: Board, rules: Rules, motion: Callable[[Bitboard, Any], Bitboard], how: Any) -> None:
    """Apply `motion(plane, how)` to every plane that moves with the pieces."""
    planes = board.planes
    planes[COLOR_0] = motion(planes[COLOR_0], how)
    planes[COLOR_1] = motion(planes[COLOR_1], how)
    planes[COLOR_2] = motion(planes[COLOR_2], how)
    if not is_bare(rules):
        planes[COLORED] = motion(planes[COLORED], how)
    if uses(rules, features.SPECIALS):
        planes[KIND_0] = motion(planes[KIND_0], how)
        planes[KIND_1] = motion(planes[KIND_1], how)
        planes[KIND_2] = motion(planes[KIND_2], how)
    if uses(rules, features.TRACE):
        for plane in range(ORIGIN, N_PLANES):
            planes[plane] = motion(planes[plane], how)


@inline
def copy_board(target: Board, source: Board) -> None:
    """All but the ORIGIN planes."""
    for plane in range(ORIGIN):
        target.planes[plane] = source.planes[plane]
    target.locks, target.chocolate = source.locks, source.chocolate
    target.crates[0], target.crates[1], target.crates[2] = source.crates[0], source.crates[1], source.crates[2]
    target.jelly[0], target.jelly[1] = source.jelly[0], source.jelly[1]


@inline
def _without(plane: Bitboard, cells: Bitboard) -> Bitboard:
    return plane & ~cells


@inline
def remove_pieces(board: Board, rules: Rules, cells: Bitboard) -> None:
    move_pieces(board, rules, _without, cells)
    if is_bare(rules):
        board.planes[COLORED] &= ~cells
