"""Mixes that only long runs of `tests.soak` reach, each in its smallest form."""

import pytest

from tests.engine.chunks import compare_chunk
from tests.engine.side_by_side import compare_game

MIXES = {
    "a chain of walls on different sides": (
        {
            "moves": 12,
            "obstacles": {
                "yarn": {"place": "wall", "on_count": [{"when": {"moss": "all"}, "unless_joined": "nest", "blast": 1}]},
                "ant": {"place": "floor", "on_hit": {"put": ["nest+ant"]}},
                "moss": {},
            },
            "board": "? ? ? ? ? ? ?\n? ? ? ? ? yarn.left ?\n? ? ? ? ? yarn.right+ant:1 ?\n? ? moss ? ? ? ?",
        },
        186,
        6,
    ),
    "a large obstacle that is joined on one side of a wall": (
        {
            "moves": 10,
            "rules": {"preset": "royal"},
            "obstacles": {
                "yarn": {"place": "wall"},
                "drum": {
                    "size": [2, 1],
                    "on_move": {"unless_joined": "stone", "becomes": "drum"},
                    "makes": {"what": ["stone"]},
                },
            },
            "board": "? ? ? ?\n? ? ? ?\ndrum:1 ? ? ?\ndrum:1+yarn.top ? ? ?\n? ? ? ?\n? ? ?h ?\n? ? ? ?",
        },
        31000001945,
        1,
    ),
    "an area that is drawn as text": (
        {
            "moves": 20,
            "board": "? ? ? ? ?\n? ? ? ? ?\n? ? jar ? ?\n? ? ? ? ?",
            "obstacles": {"jar": {"on_removed": {"put": "jelly", "area": ".x. / xxx / x.."}}},
        },
        1,
        0,
    ),
    "a met goal whose stand-ins are left": (
        {
            "moves": 9,
            "rules": {"preset": "royal"},
            "obstacles": {"yarn": {}, "drum": {"counts_as": "yarn"}},
            "board": "? ? drum drum ? ?\n? ? ? ? ? ?\n4h ? ? ? ? ?\n? ? ? ? ? ?",
            "goals": {"yarn": 1},
        },
        31000000055,
        1,
    ),
}


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
@pytest.mark.parametrize(("keys", "seed", "number"), MIXES.values(), ids=MIXES)
def test_the_engine_agrees_with_the_reference(keys, seed, number):
    assert compare_game(keys, seed, number)
    assert compare_chunk(keys, seed, range(number, number + 1))
