"""Play the engine and the reference together, and stop at the first difference or broken invariant."""

import random
from contextlib import contextmanager

import match3np as m3
from tests.engine.engine_game import EngineGame
from tests.engine.invariants import check_turn, in_order
from tests.engine.notation import position_text
from tests.reference.board import Position
from tests.reference.deal import UndealableError
from tests.reference.game import Game, OutOfPatienceError
from tests.reference.level import Level
from tests.reference.moves import is_legal

TOTALS = ("score", "goals", "end_reason", "moves_used", "n_cleared", "n_waves", "n_shuffles")
PATIENCE = 150  # waves; a few generated levels feed themselves, and the reference would take a minute for 10,000
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0), (0, 0))
_last_levels = {}


def shown(value):
    if isinstance(value, Position):
        return "\n" + position_text(value)
    return sorted(value) if isinstance(value, set) else value


def only_in(one, other):
    return {key: one[key] for key in one if one[key] != other.get(key)} if isinstance(one, dict) else one - other


def require_same(what, engine, reference, board=None):
    if engine != reference:
        if isinstance(engine, dict | set):
            engine, reference = only_in(engine, reference), only_in(reference, engine)
        where = f"\non the board: {shown(board)}" if board else ""
        raise AssertionError(f"{what} differs{where}\nengine: {shown(engine)}\nreference: {shown(reference)}")


def require_same_wave(what, engine, reference):
    for field, ours, theirs in zip(reference._fields, engine, reference, strict=True):
        require_same(f"`{field}` of {what}", ours, theirs, reference.before)


def require_same_turn(engine, reference):
    """In the order of play, so that the first difference is the cause of the others."""
    for number, (ours, theirs) in enumerate(zip(in_order(engine), in_order(reference), strict=False), 1):
        require_same_wave(f"step {number} after the move {reference.move}", ours, theirs)
    last = in_order(reference)[-1].after
    require_same("the number of waves", len(engine.waves), len(reference.waves), last)
    require_same("whether conveyors ran", bool(engine.conveyed), bool(reference.conveyed), last)
    for field in (field for field in reference._fields if field not in ("waves", "conveyed")):
        require_same(f"the turn's `{field}`", getattr(engine, field), getattr(reference, field), last)


def require_same_game(engine, reference):
    require_same("the game's `position`", engine.position, position := reference.position)
    for name in TOTALS:
        require_same(f"the game's `{name}`", getattr(engine, name), getattr(reference, name))
    require_same("the list of legal moves", engine.legal_moves(), reference.legal_moves(), position)


def refuses(error, action, *arguments):
    try:
        action(*arguments)
    except error:
        return True
    return False


def try_an_illegal_move(engine, reference, rng):
    """If the refusal left a trace, even in a random stream, the rest of the game shows it."""
    row, col, (down, right) = (
        rng.randrange(reference.level.rows),
        rng.randrange(reference.level.cols),
        rng.choice(STEPS),
    )
    move = (row, col, row + down, col + right)
    if not is_legal(reference.state, move):
        require_same(f"refusing {move}", refuses(m3.IllegalMoveError, engine.play, move), True, reference.position)


def choose_move(reference, rng):
    """Any legal move, either way round, with a liking for pairs since random play seldom finds them."""
    moves = reference.listed
    pairs = [m for m in moves if m[:2] != m[2:] and reference.state[m[:2]].special and reference.state[m[2:]].special]
    move = rng.choice(pairs if pairs and rng.random() < 0.7 else moves)
    return rng.choice((move, move[2:] + move[:2]))


@contextmanager
def how_to_repeat(call):
    try:
        yield
    except Exception as error:
        error.add_note(f"to repeat it: {call}")
        raise


def both_levels(keys):
    """The product's and the reference's. The last pair is kept, since building it costs more than a game."""
    if (text := repr(keys)) not in _last_levels:
        _last_levels.clear()
        _last_levels[text] = m3.Level(**keys), Level(keys)
    return _last_levels[text]


def compare_game(keys, seed, number=0):
    """Returns the reference's game, or None if both agree that the level cannot be dealt."""
    with how_to_repeat(f"compare_game({keys!r}, {seed}, {number})"):
        return play_together(keys, seed, number)


def play_together(keys, seed, number):
    level, equivalent = both_levels(keys)
    try:
        reference = Game(equivalent, seed, number, PATIENCE)
    except UndealableError:
        require_same("refusing to deal", refuses(m3.LevelError, EngineGame, level, seed, number), True)
        return None
    engine, rng = EngineGame(level, seed, number), random.Random(f"{seed} {number}")
    require_same_game(engine, reference)
    while not reference.end_reason:
        try_an_illegal_move(engine, reference, rng)
        move = choose_move(reference, rng)
        try:
            expected = reference.play(move)
        except OutOfPatienceError:
            break
        turn = engine.play(move)
        require_same_turn(turn, expected)
        check_turn(reference.level, turn)
        require_same_game(engine, reference)
    return reference
