"""Rule 30, and what goals need (rule 19)."""

from tests.oracle.matches import cells_of
from tests.oracle.pieces import (
    CHOCOLATE,
    COLOR_NAMES,
    CRATE,
    EMPTY,
    INGREDIENT,
    KIND_NAMES,
    SWIRL,
    cells_where,
    is_primed,
    is_tile,
)

BLOCKER_GOALS = {CRATE: "crates", CHOCOLATE: "chocolate", SWIRL: "swirls", INGREDIENT: "ingredients"}


def cells_with(state, name):
    """The cells that hold the thing that a goal names."""
    if name == "jelly":
        return cells_where(state.jelly, bool)
    if name == "locks":
        return cells_where(state.board, lambda piece: piece.locked)
    if name in COLOR_NAMES:
        return cells_where(state.board, lambda piece: piece.color == COLOR_NAMES.index(name) + 1)
    return cells_where(
        state.board, lambda piece: name in (BLOCKER_GOALS.get(piece.blocker), KIND_NAMES.get(piece.special))
    )


def n_on_board(state, name):
    return sum(map(sum, state.jelly)) if name == "jelly" else len(cells_with(state, name))


def progress(state):
    """(done, amount) by each goal's name."""
    return {
        name: (state.done[name], state.done[name] + n_on_board(state, name) if amount == "all" else amount)
        for name, amount in state.level.goals.items()
    }


def unmet(state):
    return [name for name, (done, amount) in progress(state).items() if done < amount]


def needed_cells(state):
    needed = set()
    for name in unmet(state):
        cells = cells_with(state, name)
        if name == "ingredients":
            cells = [(below, col) for row, col in cells for below in range(row + 1, state.level.rows)]
        elif name in KIND_NAMES.values():
            cells = [cell for cell in cells if not is_primed(state[cell])]
        needed.update(cells)
    return needed


def fish_targets(state):
    """The cells where a hit would do something."""
    return {
        (row, col)
        for row, col in cells_of(state.board)
        if is_tile(piece := state.board[row][col])
        or piece.locked
        or piece.blocker in (CRATE, CHOCOLATE, SWIRL)
        or (piece == EMPTY and state.jelly[row][col])
    }


def unfinished_cells(state):
    """For a heat map: the cells that hold jelly, a blocker or an ingredient that an unmet goal still asks for."""
    to_remove = {"jelly", "locks", "crates", "chocolate", "swirls", "ingredients"}
    return {cell for name in to_remove.intersection(unmet(state)) for cell in cells_with(state, name)}
