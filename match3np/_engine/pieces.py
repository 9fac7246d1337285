"""Which pieces stand where on a board, and how to change, move and remove them in every plane that goes with them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from match3np._core.cells import Special
from match3np._engine import features
from match3np._engine.obstacles.sheets import cells_with, sheet_cells
from match3np._engine.packed_level import PackedLevel, may_use, uses
from match3np._engine.state import (
    COLOR_0,
    COLOR_1,
    COLOR_2,
    COLORED,
    N_PLANES,
    SPECIAL_0,
    SPECIAL_1,
    SPECIAL_2,
    SPECIAL_3,
    SPECIAL_4,
    Board,
)
from match3np._jit.bitboards.operations import any_set, code_bit, lowest_bit, nothing
from match3np._jit.decorators import inline
from match3np._jit.structs import copy_into, tag_of
from match3np._jit.vectors import Bitboard, rarely

NO_SPECIAL, STRIPED_ROW, STRIPED_COLUMN, WRAPPED, FISH, COLOR_BOMB, PRIMED, PRIMED_WIDE = map(int, Special)


class ColorPlanes(NamedTuple):
    bit_0: Bitboard
    bit_1: Bitboard
    bit_2: Bitboard
    present: Bitboard


@inline
def colors_of(board: Board) -> ColorPlanes:
    planes = board.planes
    return ColorPlanes(planes[COLOR_0], planes[COLOR_1], planes[COLOR_2], planes[COLORED])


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
    """Take the color away. The bits are 0, or those of an obstacle that moves."""
    _set_code(board, COLOR_0, cells, bits)
    board.planes[COLORED] &= ~cells


@inline
def has_own_specials(level: PackedLevel) -> bool:
    return rarely(uses(level, features.OWN_SPECIALS))


@inline
def of_special(board: Board, level: PackedLevel, code: int) -> Bitboard:
    cells, planes = _where_code(board, SPECIAL_0, code & 7), board.planes
    if has_own_specials(level):
        cells &= ~((planes[SPECIAL_3] ^ code_bit(code >> 3, 0)) | (planes[SPECIAL_4] ^ code_bit(code >> 3, 1)))
    return cells


@inline
def with_codes(board: Board, level: PackedLevel, codes: int) -> Bitboard:
    """The specials whose codes have a bit here."""
    cells = nothing()
    while codes:
        cells, codes = cells | of_special(board, level, lowest_bit(codes)), codes & (codes - 1)
    return cells


@inline
def like_bombs(board: Board, level: PackedLevel, codes: int) -> Bitboard:
    """`with_codes`, for a set that of the presets has just the color bomb. The compiler then knows the code."""
    return with_codes(board, level, codes) if has_own_specials(level) else of_special(board, level, COLOR_BOMB)


@inline
def of_family(board: Board, level: PackedLevel, code: int) -> Bitboard:
    """The specials that are most like this one of the presets."""
    return (
        with_codes(board, level, level.family_codes[code])
        if has_own_specials(level)
        else of_special(board, level, code)
    )


@inline
def special_at(board: Board, cell: Bitboard) -> int:
    high = any_set(board.planes[SPECIAL_3] & cell) + 2 * any_set(board.planes[SPECIAL_4] & cell)
    return _code_at(board, SPECIAL_0, cell) + 8 * high


@inline
def set_special(board: Board, level: PackedLevel, cells: Bitboard, code: int) -> None:
    planes = board.planes
    _set_code(board, SPECIAL_0, cells, code & 7)
    if has_own_specials(level):
        planes[SPECIAL_3] = (planes[SPECIAL_3] & ~cells) | (cells & code_bit(code >> 3, 0))
        planes[SPECIAL_4] = (planes[SPECIAL_4] & ~cells) | (cells & code_bit(code >> 3, 1))


@inline
def specials(board: Board, level: PackedLevel) -> Bitboard:
    if not may_use(level, features.SPECIALS):
        return nothing()
    return board.planes[SPECIAL_0] | board.planes[SPECIAL_1] | board.planes[SPECIAL_2]


@inline
def primed(board: Board) -> Bitboard:
    return board.planes[SPECIAL_1] & board.planes[SPECIAL_2]


@inline
def tiles(board: Board, level: PackedLevel) -> Bitboard:
    return board.planes[COLORED] | specials(board, level)


@inline
def marks(board: Board, level: PackedLevel) -> Bitboard:
    cells = nothing()
    if may_use(level, features.MARK):
        for place in range(level.end_covers, level.end_marks):
            cells |= sheet_cells(board, level.sheets[place])
    return cells


@inline
def plain_tiles(board: Board, level: PackedLevel) -> Bitboard:
    cells = board.planes[COLORED] & ~specials(board, level) & ~marks(board, level)
    if may_use(level, features.COVER):
        cells &= ~(board.barriers.held | board.barriers.hidden | board.barriers.screened)
    return cells


@inline
def held(board: Board, level: PackedLevel) -> Bitboard:
    cells = board.barriers.held if may_use(level, features.COVER) else nothing()
    return cells | cells_with(board, level, features.ANCHORS) if uses(level, features.ANCHORS) else cells


@inline
def loose_pieces(board: Board, level: PackedLevel) -> Bitboard:
    pieces = tiles(board, level) | (board.planes[COLOR_0] if may_use(level, features.MOVING) else nothing())
    return pieces & ~held(board, level)


@inline
def swappable_pieces(board: Board, level: PackedLevel) -> Bitboard:
    pieces = tiles(board, level) | (board.planes[COLOR_1] if may_use(level, features.MOVING) else nothing())
    if uses(level, features.PINS):
        pieces &= ~cells_with(board, level, features.PINS)
    return pieces & ~board.barriers.pinned if may_use(level, features.COVER) else pieces


@inline
def all_pieces(board: Board, level: PackedLevel) -> Bitboard:
    filled = tiles(board, level)
    if may_use(level, features.PIECE):
        filled |= board.planes[COLOR_0] | board.planes[COLOR_1] | board.barriers.fixed
    return filled


@inline
def empty_cells(board: Board, level: PackedLevel) -> Bitboard:
    """Those that a piece can come into."""
    return level.fillable & ~all_pieces(board, level)


@inline
def is_bare(level: PackedLevel) -> bool:
    """Whether the compiler knows that between waves, every cell has a color."""
    return tag_of(level) & ~features.BARE == 0


@inline
def assume_full(board: Board, level: PackedLevel) -> None:
    """Call between waves. On a bare level, this takes the place of moving the COLORED plane."""
    if is_bare(level):
        board.planes[COLORED] = level.cells


@inline
def copy_board(target: Board, source: Board, level: PackedLevel) -> None:
    for plane in range(N_PLANES if may_use(level, features.OWN_SPECIALS) else SPECIAL_3):
        target.planes[plane] = source.planes[plane]
    if uses(level, features.OBSTACLES | features.CARRIED | features.FIRST_PIECES):
        copy_into(target.barriers, source.barriers)
        for plane in range(level.first_carried, level.end_extra):
            target.extra[plane] = source.extra[plane]


Motion = Callable[[Bitboard, Any], Bitboard]


@inline
def are_mere_colors(board: Board, level: PackedLevel, cells: Bitboard) -> bool:
    """Whether the pieces here are tiles of which the other planes hold nothing."""
    if is_bare(level):
        return True
    others = ~board.planes[COLORED] | specials(board, level) | marks(board, level)
    return not (any_set(cells & others) or uses(level, features.TRACE | features.AVOID_RUNS))


@inline
def move_colors(board: Board, level: PackedLevel, motion: Motion, how: Any) -> None:
    planes = board.planes
    planes[COLOR_0] = motion(planes[COLOR_0], how)
    planes[COLOR_1] = motion(planes[COLOR_1], how)
    planes[COLOR_2] = motion(planes[COLOR_2], how)


@inline
def _move_details(board: Board, level: PackedLevel, motion: Motion, how: Any) -> None:
    planes = board.planes
    if may_use(level, features.SPECIALS):
        planes[SPECIAL_0] = motion(planes[SPECIAL_0], how)
        planes[SPECIAL_1] = motion(planes[SPECIAL_1], how)
        planes[SPECIAL_2] = motion(planes[SPECIAL_2], how)
    if has_own_specials(level):
        planes[SPECIAL_3] = motion(planes[SPECIAL_3], how)
        planes[SPECIAL_4] = motion(planes[SPECIAL_4], how)
    if may_use(level, features.CARRIED):
        for plane in range(level.first_carried, level.end_carried):
            board.extra[plane] = motion(board.extra[plane], how)


@inline
def move_pieces(board: Board, level: PackedLevel, motion: Motion, how: Any) -> None:
    """Apply `motion(plane, how)` to every plane that moves with the pieces."""
    move_colors(board, level, motion, how)
    if not is_bare(level):
        board.planes[COLORED] = motion(board.planes[COLORED], how)
    _move_details(board, level, motion, how)


@inline
def move_few_pieces(board: Board, level: PackedLevel, motion: Motion, how: Any, movers: Bitboard) -> None:
    """`move_pieces`, where so few move that most planes seldom change."""
    if not are_mere_colors(board, level, movers):
        _move_details(board, level, motion, how)
    move_colors(board, level, motion, how)
    board.planes[COLORED] = motion(board.planes[COLORED], how)


@inline
def _without(plane: Bitboard, cells: Bitboard) -> Bitboard:
    return plane & ~cells


@inline
def remove_pieces(board: Board, level: PackedLevel, cells: Bitboard) -> None:
    move_pieces(board, level, _without, cells)
    if is_bare(level):
        board.planes[COLORED] &= ~cells
