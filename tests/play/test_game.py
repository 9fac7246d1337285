import copy
import pickle

import numpy as np
import pytest

import match3np as m3

LEVEL = m3.Level(rows=7, cols=6, moves=5, rules="saga", goals={"red": 500})


def play_out(game):
    while not game.over:
        game.play(game.hint())
    return game.score, game.board.tolist()


def test_undo_brings_back_the_same_tiles():
    game = m3.Game(LEVEL, rng=1)
    start, end = game.position, play_out(game)
    for _ in range(5):
        game.undo()
    assert (game.position, game.score, game.turns, game.end_reason) == (start, 0, (), None)
    with pytest.raises(ValueError, match="no move to undo"):
        game.undo()
    assert play_out(game) == end


@pytest.mark.parametrize("copy_of", [m3.Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))])
def test_a_copy_goes_on_by_itself(copy_of):
    game = m3.Game(LEVEL, rng=2)
    game.play(game.hint())
    copied = copy_of(game)
    end = play_out(copied)
    assert game.moves_used == 1
    assert play_out(game) == end


def test_hints_and_written_boards_change_nothing():
    asked, silent = m3.Game(LEVEL, rng=3), m3.Game(LEVEL, rng=3)
    for _ in range(5):
        assert asked.hint() == asked.hint() in asked.legal_moves()
        asked.board[:] = 1
        move = silent.legal_moves()[0]
        assert asked.play(move).after == silent.play(move).after
    assert (asked.hint(), asked.legal_moves()) == (None, [])


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ((0, 0, 1, 1), "not next to each other"),
        ((0, 0, -1, 0), "off the board"),
        ((0, 0, 0, 10**30), "off the board"),
        ((0, 0, 0, 1), "no match"),
        ((0, 0, 0, 0), "tapped"),
        ((1, 0, 0, 0), r"piece at \(1, 0\) is locked"),
        ((0, 1, 1, 1), r"crate at \(1, 1\) cannot move"),
        ((0, 2, 1, 2), r"no piece at \(1, 2\)"),
    ],
)
def test_an_illegal_move_says_why(move, message):
    game = m3.Game(m3.Level(board="1 1 2 1\n3L X1 # 4"), rng=0)
    with pytest.raises(m3.IllegalMoveError, match=message):
        game.play(move)


@pytest.mark.parametrize("move", [None, 3, "0101", (0, 1), (0.0, 0, 0, 1), ((0, 0), (0, 1)), (True, 0, 0, 0)])
def test_a_move_is_four_whole_numbers(move):
    with pytest.raises(TypeError, match="four whole numbers"):
        m3.Game(LEVEL, rng=0).play(move)


def test_print():
    game = m3.Game(m3.Level(board="1121/3432", rules={"refill": False}, goals={"red": 3}, moves=2), rng=0)
    assert str(game) == "move 0 of 2, score 0, red 0/3\n1 1 2 1\n3 4 3 2"
    assert repr(game.play(np.array([0, 3, 0, 2]))) == "<Turn: swap (0, 3) to (0, 2), 1 wave, 3 tiles, 30 points, won>"
    assert str(game) == "move 1 of 2, score 30, red 3/3, won\n. . . 2\n3 4 3 2"


def test_any_rng_gives_a_seed_that_brings_the_game_back():
    for rng in (None, np.random.default_rng(1), np.random.SeedSequence(2), [1, 2], 2**70):
        game = m3.Game(LEVEL, rng=rng)
        assert m3.Game(LEVEL, rng=game.seed).position == game.position
    assert m3.Game(LEVEL, rng=2**64).position != m3.Game(LEVEL, rng=0).position
    with pytest.raises(ValueError, match="negative"):
        m3.Game(LEVEL, rng=-1)
    with pytest.raises(TypeError, match="rng is 'seven'"):
        m3.Game(LEVEL, rng="seven")


def test_a_game_from_a_position(tmp_path):
    level = m3.example_level("01-moving-day")
    played = m3.Game(level, rng=3)
    while not played.goals[0].done:
        played.play(played.hint())
    game = m3.Game(level, position=played.position, rng=1)
    assert (game.level, game.position, game.legal_moves()) == (level, played.position, played.legal_moves())
    assert (game.moves_left, game.score, game.goals) == (level.moves, 0, played.goals)
    game.play(game.hint())
    m3.simulate(game, n_games=3, rng=0).save(tmp_path / "results.parquet")
    replayed = m3.read_results(tmp_path / "results.parquet").replay(2)
    assert (replayed.turns[0].before, replayed.turns[0].after) == (played.position, game.position)
    replayed.write_log(tmp_path / "log.jsonl")
    assert m3.verify(tmp_path / "log.jsonl").agrees


def test_a_position_with_other_obstacles_or_without_a_move():
    level, boxed = m3.Level(rows=3, cols=4), m3.Game(m3.Level(board="1 1 2 1 / 3 4 1 5 / box 3 4 #")).position
    assert m3.Game(level, position=boxed).position == boxed
    stuck = m3.parse_board("1 2 3 1 / 3 4 5 2 / 2 1 3 4")
    game = m3.Game(level, position=m3.Position(stuck, stuck * 0), rng=0)
    assert (game.n_shuffles, sorted(game.board.flat), game.over) == (1, sorted(stuck.flat), False)
    with pytest.raises(ValueError, match="shape"):
        m3.Game(m3.Level(), position=boxed)
