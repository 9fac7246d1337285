"""Putting a cell on the board in the course of a game (rules 42 and 50)."""

from match3np._engine import features
from match3np._engine.chance import pick_color, random_cell, roll
from match3np._engine.obstacles.sheets import cells_with, review_covers, set_number
from match3np._engine.packed_level import NONE, PackedLevel, Recipe
from match3np._engine.pieces import (
    STRIPED_ROW,
    empty_cells,
    marks,
    plain_tiles,
    remove_pieces,
    set_color,
    set_colorless,
    set_special,
    tiles,
)
from match3np._engine.random import EXTRAS
from match3np._engine.state import COLORED, Board, State
from match3np._jit.bitboards.operations import any_set, everywhere_if, nothing
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def _put_tile(state: State, level: PackedLevel, recipe: Recipe, cell: Bitboard) -> None:
    board = state.board
    if recipe.color != NONE:
        set_color(board, cell, recipe.color)
    elif recipe.draws_color and not any_set(cell & board.planes[COLORED]):
        set_color(board, cell, pick_color(state, EXTRAS, level.color_weights, 0))
    if recipe.loses_color:
        set_colorless(board, cell, 0)
    set_special(board, cell, STRIPED_ROW + roll(state, EXTRAS, 2) if recipe.draws_stripe else recipe.special)


@subroutine
def put(state: State, level: PackedLevel, place: int, cell: Bitboard, as_plain: Bitboard) -> None:
    """Put the recipe at this place. Tiles `as_plain` give way, whatever covers them."""
    board, recipe, taken = state.board, level.recipes[place], 0
    if not any_set(cell & (as_plain | plain_tiles(board, level) | empty_cells(board, level))):
        taken = features.PIECE
    elif recipe.traits & features.PIECE:
        remove_pieces(board, level, cell)
        set_colorless(board, cell, recipe.moving_bits)
        board.barriers.fixed |= cell & everywhere_if(recipe.moving_bits == 0)
    else:
        _put_tile(state, level, recipe, cell)
    if recipe.traits & ~features.PIECE & features.OBSTACLES:
        taken |= features.FLOOR * any_set(cell & cells_with(board, level, features.FLOOR))
        taken |= features.COVER * any_set(cell & board.barriers.covered)
        taken |= features.MARK * (not any_set(cell & tiles(board, level) & ~marks(board, level)))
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
def scatter(state: State, level: PackedLevel) -> None:
    for number in range(level.n_scattered):
        place, cells = level.scattered[number], uncovered_plain_tiles(state.board, level)
        if level.recipes[place].traits & features.EXITS:
            cells &= ~level.exits
        if any_set(cells):
            put(state, level, place, random_cell(state, EXTRAS, cells), nothing())
