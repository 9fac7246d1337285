"""What is said of one move: the swap that makes a row of three red tiles at the top left."""

import pytest

import match3np as m3
from match3np._views import narration

BOARD = "1 1 2 1 3\n3 4 5 2 4\n2 5 3 4 5\n4 2 4 3 4"
RULES = {"preset": "classic", "refill": False}


def told(cells, **keys):
    game = m3.Game(m3.Level(board=BOARD, rules=RULES).with_cells(cells).replace(**keys), rng=0)
    turn = game.play((0, 3, 0, 2))
    lines = [words for _, words in narration.events(turn)] + [narration.aftermath_text(turn)]
    return " | ".join(filter(None, [*lines, narration.ending_text(game)] if game.over else lines))


CUPBOARD = {(row, col): "cupboard" for row in (1, 2) for col in (0, 1)}


@pytest.mark.parametrize(
    ("cells", "keys", "words"),
    [
        ({(1, 0): "box", (1, 1): "box", (1, 2): "vase"}, {}, "3 tiles, +30; hit vase; removed box x2"),
        (CUPBOARD, {}, "+30; hit cupboard"),
        ({(0, 0): "1+carpet"}, {}, "+30; spread carpet x2"),
        ({(1, 0): "mailbox"}, {"moves": 1, "goals": {"mailbox": {"hits": 4}}}, "Short by 3 hits on mailbox"),
        ({}, {"moves": 1, "goals": {"score": 5_000}}, "Out of moves. Short by 4,970 points"),
        ({}, {"conveyors": [[[1, 4], [2, 4]]]}, "+30 | the conveyors move"),
        ({(3, 0): "4+fuse:3"}, {}, "the fuse at (3, 0) runs out in 2 moves"),
        ({(3, 0): "4+fuse:1"}, {"goals": {"blue": 3}}, "Lost, as the fuse at (3, 0) ran out"),
        ({(3, 0): "C", (2, 0): "S"}, {}, "chocolate spreads to (3, 1)"),
        ({}, {"goals": {"red": 3}, "scoring": {"move_left": 10}, "stars": [1, 300, 400]}, "+290 for the moves left"),
        ({}, {"goals": {"red": 3}, "stars": [1, 30, 31]}, "Won with 29 moves to spare, and 2 stars"),
    ],
)
def test_it_tells_what_happened(cells, keys, words):
    assert words in told(cells, **keys)
