"""What must hold of every turn, whatever the level. Each check reads only the turn's record."""

from tests.reference.board import Board
from tests.reference.matches import in_matches
from tests.reference.routes import is_open
from tests.reference.tiles import cells_where, is_primed, is_tile


def in_order(turn):
    """The waves, with the conveyors' step in its place."""
    own = [wave for wave in turn.waves if not wave.by_conveyor]
    return own + [turn.conveyed] * bool(turn.conveyed) + turn.waves[len(own) :]


def board_of(level, position):
    board = Board()
    board.lay_out(position.board, position.parts, level.kinds)
    return board


def cells_with(level, position, test):
    return {cell for cell, parts in position.parts.items() for part in parts if test(level.kinds[part.name])}


def n_instances(position, name):
    return sum(part.name == name for parts in position.parts.values() for part in parts)


def check_no_match_is_left(level, board, last_wave):
    """Only a wave that clears nothing can leave one."""
    assert not (last_wave.n_cleared and in_matches(board.seen_colors(), level.rules.square, board.walls))
    assert not cells_where(board.board, is_primed)


def check_nothing_can_fall(level, board):
    routes, walls = level.routes, board.walls
    for cell in (cell for cell in level.cells if not (board.has_piece(cell) or cell in level.sealed)):
        ways = routes.falls_into.get(cell, []) + routes.slides_into.get(cell, [])
        assert not any(board.is_loose(way.source) and is_open(way, walls) for way in ways)
        assert cell not in [spawner.cell for spawner in level.spawners]
    assert all(board.is_held(cell) for cell in routes.exits for piece in board.at(cell) if piece.kind.exits)


def check_instances_are_conserved(level, wave):
    """Of a kind that nothing puts on the board, those that are gone are those that were removed or left."""
    has_riders = any(kind.place == "mark" and kind.shields for kind in level.kinds.values())
    is_put = any(effect.keys() & {"becomes", "put"} and effect.trigger != "makes" for effect in level.effects)
    if is_put or has_riders or any(each.drops or each.timed or each.first for each in level.spawners):
        return
    n_left = 0
    for name, kind in level.kinds.items():
        n_gone, n_removed = (
            n_instances(wave.before, name) - n_instances(wave.after, name),
            len(wave.removed.get(name, ())),
        )
        if kind.exits:
            n_left += n_gone - n_removed
        elif kind.place != "wall":  # a cell can lose several
            assert n_gone == (-n_removed if kind.paints else n_removed)
    assert n_left == wave.n_collected


def check_no_special_fires_twice(wave):
    """One that fires is gone, or is primed. A primed one blasts in the next wave, and then is gone."""
    primed_now = {wave.origin[cell] for cell in cells_where(wave.after.board, is_primed)}
    assert set(cells_where(wave.before.board, is_primed)) <= wave.fired.keys() & wave.cleared
    assert wave.fired.keys() - wave.cleared == primed_now


def check_every_piece_is_accounted_for(level, wave):
    pieces = cells_with(level, wave.before, lambda kind: kind.place == "piece")
    stayed = pieces.union(cells_where(wave.before.board, is_tile)) - wave.cleared | wave.made.keys()
    may_go = cells_with(level, wave.before, lambda kind: kind.exits) | (wave.made.keys() & wave.fired.keys())
    if any(effect.keys() & {"becomes", "put", "destroys"} and effect.trigger != "makes" for effect in level.effects):
        may_go = stayed
    origins = list(wave.origin.values())
    assert len(origins) == len(set(origins))
    assert stayed - may_go <= set(origins) <= stayed


def check_turn(level, turn):
    assert 1 <= len(turn.waves) <= 10_000
    has_own_waves = any(level.triggered[name] for name in ("on_count", "on_move", "on_rest"))
    assert has_own_waves or all(wave.hit or wave.kinds_hit for wave in turn.waves)
    for wave in in_order(turn):
        check_instances_are_conserved(level, wave)
        check_no_special_fires_twice(wave)
        check_every_piece_is_accounted_for(level, wave)
    if len(turn.waves) < 10_000 and wave.n_collected < 10_000:
        board = board_of(level, wave.after)
        check_no_match_is_left(level, board, wave)
        check_nothing_can_fall(level, board)
