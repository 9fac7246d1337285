"""What must hold of any state between moves. Soak tests run these checks at the engine's own speed."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, down, peek
from match3np._engine import features, goals
from match3np._engine.matches import find_matches
from match3np._engine.pieces import (
    COLOR_BOMB,
    colors_of,
    crates,
    empty_cells,
    ingredients,
    jelly,
    loose_pieces,
    of_kind,
    primed,
    specials,
    swirls,
    tiles,
)
from match3np._engine.state import COLOR_2, COLORED, Board, Rules, State, uses
from match3np._jit.decorators import inline

INVARIANTS = (
    "no match or blast is left",
    "no piece can fall or slide, and no spawner is empty",
    "no cell holds two pieces, and nothing is on a hole",
    "every piece is one that exists, and every lock holds one",
    "ingredients are conserved, and none rests on an exit",
    "jelly is conserved",
)


@inline
def _can_fall(board: Board, rules: Rules) -> bool:
    loose, empty, holes = loose_pieces(board, rules), empty_cells(board, rules), ~rules.cells
    has_room = any_set((down(loose & ~rules.floors) + holes) & empty) or any_set(empty & rules.spawner_cells)
    return has_room or (uses(rules, features.SLIDE) and any_set(loose & (peek(empty, 1, 1) | peek(empty, 1, -1))))


@inline
def _overlaps(board: Board, rules: Rules) -> bool:
    kinds = (tiles(board, rules), swirls(board), ingredients(board), crates(board), board.chocolate, rules.stones)
    taken, clash = ~rules.cells, jelly(board) & ~rules.cells
    for cells in kinds:
        taken, clash = taken | cells, clash | (taken & cells)
    return any_set(clash)


@inline
def _has_impossible_piece(board: Board, rules: Rules) -> bool:
    colored, holders = board.planes[COLORED], tiles(board, rules) | swirls(board) | ingredients(board)
    has_wrong_color = (board.planes[COLOR_2] & ~colored) | (of_kind(board, COLOR_BOMB) & colored)
    is_colorless = uses(rules, features.COLORLESS)
    return any_set(has_wrong_color | (board.locks & ~holders)) or (
        is_colorless and any_set(specials(board, rules) & colored)
    )


@inline
def _jelly_layers(board: Board) -> int:
    return count(board.jelly[0]) + 2 * count(board.jelly[1])


@inline
def _ingredients_are_amiss(state: State, rules: Rules) -> bool:
    board = state.board
    n_added = count(ingredients(board)) + state.done[goals.INGREDIENTS] - count(ingredients(rules.start))
    is_waiting = any_set(ingredients(board) & rules.exits & ~board.locks)
    return is_waiting or n_added < 0 or (n_added > 0 and not uses(rules, features.OWN_SPAWNERS))


@inline
def broken_invariant(state: State, rules: Rules) -> int:
    """The place in INVARIANTS of the first that fails after a move, or -1."""
    board = state.board
    failures = (
        any_set(find_matches(colors_of(board), rules).cells | primed(board)),
        _can_fall(board, rules),
        _overlaps(board, rules),
        _has_impossible_piece(board, rules),
        _ingredients_are_amiss(state, rules),
        _jelly_layers(board) + state.done[goals.JELLY] != _jelly_layers(rules.start),
    )
    for invariant in range(len(failures)):
        if failures[invariant] and not state.is_endless:
            return invariant
    return -1
