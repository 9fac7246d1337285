import re

import numpy as np
import pytest

import match3np as m3

NO_REFILL = {"refill": False}
UPWARD = [{"from": [2, 0], "to": [0, 1]}]
SURE = {"ingredient": 1}

REFUSED = [
    # Misspellings
    ({"move": 3}, "unknown key 'move'; did you mean 'moves'"),
    ({"rules": "sage"}, "did you mean 'saga'"),
    ({"rules": {"refil": False}}, "did you mean 'refill'"),
    ({"colors": ["red", "gren", "blue"]}, "colors[1]: unknown color 'gren'; did you mean 'green'"),
    ({"goals": {"stripped": 3}}, "did you mean 'striped'"),
    ({"goals": {"crats": 3}}, "did you mean 'crates'"),
    ({"scoring": {"colour_bomb": 3}}, "did you mean 'color_bomb'"),
    (
        {"spawners": [{"drops": {"wraped": 0.1}}]},
        "spawners[0].drops.wraped: unknown obstacle 'wraped'; did you mean 'wrapped'?",
    ),
    ({"board": "? 2x"}, "cell (0, 1): unknown cell '2x'; after a tile comes h or v"),
    ({"board": "? X8"}, "a crate is X1 to X7"),
    ({"board": "? .L"}, "only a piece can be locked"),
    # Values
    ({"moves": 0}, "from 1 to 100,000, not 0"),
    ({"moves": 100_001}, "not 100001"),
    ({"moves": 10**5000}, "over 38 digits"),
    ({"moves": True}, "not True"),
    ({"moves": 2.5}, "not 2.5"),
    ({"rows": 17}, "from 1 to 16, not 17"),
    ({"board": "?" * 17}, "has 17 cells"),
    ({"board": ""}, "has 0 rows"),
    ({"board": "???/??/???"}, "row 1: '? ?' has 2 cells, but row 0 has 3"),
    ({"board": "?,,?/?,,?"}, "cell (0, 1): is blank"),
    ({"board": np.array([[1, 300]])}, "cell (0, 1): must be a whole number"),
    ({"board": np.ones((2, 2, 2), np.int8)}, "is a stack of shape (2, 2, 2)"),
    ({"board": "???", "cols": 4}, "has 3 cols, but cols = 4"),
    ({"board": "???", "jelly": "11"}, "jelly: has 2 cols, but the board has 3"),
    ({"jelly": "1 8"}, "1 to 7 layers"),
    ({"colors": 2}, "at least 3 colors"),
    ({"colors": {"red": 1, "green": 1, "blue": 0}}, "at least 3 colors"),
    ({"colors": 9}, "from 1 to 8"),
    ({"colors": [1, 1, 2]}, "red is listed twice"),
    ({"colors": {"red": float("nan")}}, "not nan"),
    ({"colors": {"red": -1}}, "not -1"),
    ({"rules": {"wrapped_size": 4}}, "3 or 5, not 4"),
    ({"rules": {"refill": "no"}}, "true or false"),
    ({"goals": {"red": 2, 1: 3}}, "'red' is given twice"),
    ({"goals": {"red": "all"}}, "needs a number"),
    ({"goals": {"red": 0}}, "not 0"),
    ({"scoring": {"multiplier": 101}}, "from 0 to 100"),
    ({"format": 4, "lives": 1}, "format 4, and this version reads up to 3"),
    ({"spawners": [{"drops": {"swirl": 0.6, "ingredient": 0.6}}]}, "add up to 1.2"),
    ({"spawners": [{"columns": [6]}]}, "from 0 to 5, not 6"),
    ({"exits": [[-1, 0]]}, "not a cell of the board"),
    ({"board": "?#", "exits": [[0, 1]]}, "is a hole"),
    ({"portals": [{"from": [0, 0]}]}, "needs both"),
    ({"portals": [{"from": [0, 0], "to": [3, 1]}, {"from": [0, 0], "to": [3, 2]}]}, "already the entrance"),
    ({"portals": [{"from": [0, 0], "to": [3, 1]}, {"from": [0, 2], "to": [3, 1]}]}, "already leads here"),
    # Rule 33
    ({"portals": [{"from": [2, 0], "to": [1, 0]}]}, "cycle, so pieces would loop for ever: (2, 0) -> (1, 0) -> (2, 0)"),
    ({"portals": [{"from": [2, 0], "to": [2, 0]}]}, "cycle"),
    ({"spawners": [{"drops": SURE}]}, "without end"),
    ({"spawners": [{"drops": SURE, "caps": {"ingredient": 6}}]}, "without end"),
    ({"spawners": [{"drops": SURE}], "goals": {"ingredients": "all"}}, "without end"),
    ({"board": "?#", "jelly": "11"}, "cell (0, 1): jelly cannot lie on a hole"),
    ({"board": "?S", "jelly": "11"}, "under a stone"),
    ({"board": "? 2h"}, "no striped special"),
    ({"board": "? f", "rules": "saga"}, "turn on square"),
    ({"spawners": [{"drops": {"color_bomb": 0.1}}]}, "no color_bomb special"),
    # Goals
    ({"goals": {"pink": 3}}, "the goal pink = 3 cannot be reached"),
    ({"board": "1121", "rules": NO_REFILL, "goals": {"blue": 3}}, "no blue tile ever appears"),
    ({"goals": {"score": 10}, "scoring": {"points": 0}}, "nothing scores"),
    ({"goals": {"wrapped": 1}}, "the goal wrapped = 1 cannot be reached"),
    ({"jelly": "12.", "goals": {"jelly": 4}}, "has only 3"),
    ({"board": "X5 ?", "goals": {"crates": 2}}, "has only 1"),
    ({"goals": {"chocolate": 1}}, "has none"),
    ({"goals": {"swirls": 1}, "spawners": [{"drops": {"swirl": 0.5}, "caps": {"swirl": 0}}]}, "has none"),
    ({"board": "I/S/?", "goals": {"ingredients": "all"}}, "cell (0, 0): the goal ingredients = all cannot be reached"),
    ({"board": "I/?", "exits": [], "goals": {"ingredients": 1}}, "such as the one at (0, 0), have no way out"),
]

PLAYABLE = [
    {"board": "1121", "rules": NO_REFILL, "colors": 2},
    {"board": "1121/3413", "rules": {"preset": "saga", "refill": False}, "goals": {"red": 99}},
    {"board": "I??/S??/???"},
    {"board": "I??/S??/???", "goals": {"ingredients": "all"}},  # by swaps
    {"board": "88?8", "goals": {"pink": 3}},
    {"spawners": [{"columns": [0], "colors": ["pink"]}], "goals": {"pink": 300}},
    {"board": "C??", "goals": {"chocolate": 9}},
    {"portals": UPWARD},
    {"portals": UPWARD, "rules": "saga"},  # a slide gives way
    {"board": "?/S/?", "portals": [{"from": [2, 0], "to": [0, 0]}]},  # the stone breaks the cycle
    {"spawners": [{"drops": SURE}], "goals": {"ingredients": 4}},
    {"spawners": [{"drops": SURE, "caps": {"ingredient": 5}}]},
    {"spawners": [{"drops": {"ingredient": 0.1, "swirl": 0.2, "striped": 0.7}}], "rules": "saga"},
    {"goals": {"score": 10}, "scoring": {"points": 0, "striped": 5}, "rules": "saga"},
]


@pytest.mark.parametrize(("keys", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refused(keys, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.Level(**keys)


@pytest.mark.parametrize("keys", PLAYABLE, ids=str)
@pytest.mark.filterwarnings("error")
def test_playable_levels_load_in_silence(keys):
    assert m3.Level(**keys).goals == keys.get("goals", {})
