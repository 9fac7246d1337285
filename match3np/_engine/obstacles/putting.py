"""Putting a cell on the board in the course of a game (rules 42 and 50)."""

from match3np._core.cells import MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import pick_color, random_cell, roll
from match3np._engine.obstacles.sheets import (
    cells_of_kind,
    cells_with,
    from_corners,
    review_barriers,
    review_covers,
    set_number,
    sheet_cells,
    shifted,
    take_away,
)
from match3np._engine.packed_level import NONE, PackedLevel, PackedSheet, Recipe
from match3np._engine.pieces import (
    empty_cells,
    marks,
    of_color,
    plain_tiles,
    remove_pieces,
    set_color,
    set_colorless,
    set_special,
    tiles,
    with_codes,
)
from match3np._engine.random import EXTRAS
from match3np._engine.state import COLORED, Board, State
from match3np._jit.bitboards.operations import any_set, cell_at, count, everywhere_if, first_index, nothing, nth_index
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

_ANYWHERE = features.trait_number("anywhere")


@inline
def _put_tile(state: State, level: PackedLevel, recipe: Recipe, cell: Bitboard) -> None:
    board = state.board
    if recipe.color != NONE:
        set_color(board, cell, recipe.color)
    elif recipe.draws_color and not any_set(cell & board.planes[COLORED]):
        set_color(board, cell, pick_color(state, EXTRAS, level.color_weights, 0))
    if recipe.loses_color:
        set_colorless(board, cell, 0)
    is_turned = recipe.draws_stripe != 0 and roll(state, EXTRAS, 2) == 1
    set_special(board, level, cell, level.specials[recipe.special].turned if is_turned else recipe.special)


@subroutine
def put(state: State, level: PackedLevel, place: int, cell: Bitboard, as_plain: Bitboard, fills: bool) -> None:
    """Tiles `as_plain` give way, whatever covers them. If it `fills`, an empty cell always gets a piece."""
    board, recipe, taken = state.board, level.recipes[place], 0
    if not any_set(cell & (as_plain | plain_tiles(board, level) | empty_cells(board, level))):
        taken = features.PIECE
    elif recipe.traits & features.PIECE:
        remove_pieces(board, level, cell)
        set_colorless(board, cell, recipe.moving_bits)
        board.barriers.fixed |= cell & everywhere_if(recipe.moving_bits == 0)
    elif fills or recipe.has_piece:
        _put_tile(state, level, recipe, cell)
    if recipe.traits & ~features.PIECE & features.OBSTACLES:
        taken |= features.FLOOR * any_set(cell & cells_with(board, level, features.FLOOR))
        taken |= features.COVER * any_set(cell & board.barriers.covered)
        is_carried = recipe.traits & features.PIECE & ~taken != 0
        taken |= features.MARK * (not (is_carried or any_set(cell & tiles(board, level) & ~marks(board, level))))
    for n in range(recipe.n_parts):
        part = recipe.parts[n]
        sheet = level.sheets[part.sheet]
        if not sheet.traits & taken:
            board.extra[sheet.presence] |= cell
            set_number(board, sheet.layers, cell, part.layers)
            set_number(board, sheet.countdown, cell, part.countdown)
    if recipe.traits & features.COVER:
        review_covers(board, level)


@inline
def uncovered_plain_tiles(board: Board, level: PackedLevel) -> Bitboard:
    return plain_tiles(board, level) & ~board.barriers.covered


@subroutine
def room_for(board: Board, level: PackedLevel, place: int) -> Bitboard:
    """The cells in which no part of the recipe would be left out."""
    recipe, cells = level.recipes[place], level.open_cells
    if recipe.has_piece:
        cells = plain_tiles(board, level) | empty_cells(board, level)
    elif recipe.traits & features.MARK:
        cells = tiles(board, level) & ~marks(board, level)
    if recipe.traits & features.FLOOR:
        cells &= ~cells_with(board, level, features.FLOOR)
    return cells & ~board.barriers.covered if recipe.traits & features.COVER else cells


@subroutine
def put_large(state: State, level: PackedLevel, place: int, corner: Bitboard) -> None:
    """Whole, or not at all."""
    sheet = level.sheets[level.recipes[place].parts[0].sheet]
    cells = from_corners(sheet, corner)
    if not any_set(cells & ~room_for(state.board, level, place)):
        for n in range(count(cells)):
            put(state, level, place, cell_at(nth_index(cells, n)), nothing(), False)
        state.board.extra[sheet.corners] |= corner


@subroutine
def lift(board: Board, level: PackedLevel, sheet: PackedSheet, instance: Bitboard) -> None:
    """Take an obstacle off the board, uncounted."""
    take_away(board, sheet, instance)
    remove_pieces(board, level, instance & sheet.is_piece)
    review_barriers(board, level)


@inline
def _places_for(shape: Bitboard, room: Bitboard) -> Bitboard:
    """The cells that the shape's first one can move to, with all its others in the room."""
    first, places = first_index(shape), room
    for n in range(count(shape)):
        index = nth_index(shape, n)
        places &= shifted(room, first % MAX_SIDE - index % MAX_SIDE, first // MAX_SIDE - index // MAX_SIDE)
    return places


@inline
def _bury(state: State, level: PackedLevel) -> bool:
    board, room = state.board, cells_with(state.board, level, features.FLOOR)
    for place in range(level.n_sheets, level.end_buried):
        room &= ~sheet_cells(board, level.sheets[place]) | everywhere_if(level.sheets[place].values[_ANYWHERE] != 0)
    for place in range(level.n_sheets, level.end_buried):
        sheet, shape = level.sheets[place], sheet_cells(board, level.sheets[place])
        if sheet.values[_ANYWHERE] and any_set(shape):
            places, old = _places_for(shape, room), first_index(shape)
            if not any_set(places):
                return False
            new = first_index(random_cell(state, EXTRAS, places))
            shape = shifted(shape, new % MAX_SIDE - old % MAX_SIDE, new // MAX_SIDE - old // MAX_SIDE)
            board.extra[sheet.presence], room = shape, room & ~shape
    return True


@subroutine
def scatter(state: State, level: PackedLevel) -> bool:
    """Tells whether all that is large or buried found room."""
    for number in range(level.n_scattered):
        place, cells = level.scattered[number], uncovered_plain_tiles(state.board, level)
        if level.recipes[place].traits & features.LARGE:
            room = (
                cells & ~level.conveyors.sources
                if level.recipes[place].has_piece
                else level.cells & ~level.conveyors.sources
            )
            shape = from_corners(level.sheets[level.recipes[place].parts[0].sheet], cell_at(0))
            cells = _places_for(shape, room & room_for(state.board, level, place))
            if not any_set(cells):
                return False
            put_large(state, level, place, random_cell(state, EXTRAS, cells))
            continue
        if level.recipes[place].traits & features.EXITS:
            cells &= ~level.exits
        if any_set(cells):
            put(state, level, place, random_cell(state, EXTRAS, cells), nothing(), True)
    return _bury(state, level)


@inline
def count_like(state: State, level: PackedLevel, recipe: Recipe) -> int:
    if recipe.like_kind != NONE:
        return count(cells_of_kind(state.board, level, recipe.like_kind))
    if recipe.like_specials == 0 and recipe.color != NONE:
        return count(of_color(state.board, recipe.color))
    return count(with_codes(state.board, level, recipe.like_specials))
