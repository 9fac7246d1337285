"""What must hold of every turn, whatever the level. Each check reads only the turn's record."""

from tests.oracle.matches import in_matches, inside
from tests.oracle.pieces import EMPTY, HOLE, INGREDIENT, cells_where, colors_of, is_loose, is_primed


def piece_at(position, cell):
    return position.board[cell[0]][cell[1]]


def ingredients_in(position):
    return cells_where(position.board, lambda piece: piece.blocker == INGREDIENT)


def check_no_match_is_left(level, turn):
    assert not in_matches(colors_of(turn.after.board), level.rules.square)
    assert not cells_where(turn.after.board, is_primed)


def check_nothing_can_fall(level, turn):
    for row, col in cells_where(turn.after.board, EMPTY.__eq__):
        diagonals = [(row - 1, col - 1), (row - 1, col + 1)] if level.rules.slide else []
        sources = [cell for cell in (level.above.get((row, col), (-1, -1)), *diagonals) if inside(level.board, *cell)]
        assert not any(is_loose(piece_at(turn.after, cell)) for cell in sources)
        assert (row, col) not in [spawner.cell for spawner in level.spawners]
    assert all(piece_at(turn.after, cell).locked for cell in ingredients_in(turn.after) if cell in level.exits)


def check_ingredients_are_conserved(level, turn):
    can_enter = any(spawner.drop_bounds[0] for spawner in level.spawners)
    for wave in turn.waves:
        n_entered = len(ingredients_in(wave.after)) + wave.n_collected - len(ingredients_in(wave.before))
        assert n_entered >= 0 if can_enter else n_entered == 0
    assert ingredients_in(turn.after) == ingredients_in(turn.waves[-1].after)


def check_no_special_fires_twice(turn):
    """One that fires is gone, or is primed. A primed one blasts in the next wave, and then is gone."""
    for wave in turn.waves:
        primed_before = set(cells_where(wave.before.board, is_primed))
        primed_now = {wave.origin[cell] for cell in cells_where(wave.after.board, is_primed)}
        assert primed_before <= wave.fired.keys() & wave.cleared
        assert wave.fired.keys() - wave.cleared == primed_now


def check_every_piece_is_accounted_for(turn):
    for wave in turn.waves:
        pieces = set(cells_where(wave.before.board, lambda piece: piece not in (EMPTY, HOLE)))
        ingredients = set(ingredients_in(wave.before))
        stayed = (pieces - wave.cleared | wave.made.keys()) - ingredients
        assert sorted(cell for cell in wave.origin.values() if cell not in ingredients) == sorted(stayed)


def check_the_move_ends(turn):
    """Each wave does something, and none is run past the limit."""
    assert 1 <= len(turn.waves) <= 10_000
    assert all(wave.hit for wave in turn.waves)


def check_turn(level, turn):
    check_the_move_ends(turn)
    check_ingredients_are_conserved(level, turn)
    check_no_special_fires_twice(turn)
    check_every_piece_is_accounted_for(turn)
    if len(turn.waves) < 10_000 and turn.waves[-1].n_collected < 10_000:
        check_no_match_is_left(level, turn)
        check_nothing_can_fall(level, turn)
