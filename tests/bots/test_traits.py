"""Bots play for obstacles that they have never seen, by their traits."""

import pytest

import match3np as m3

# Two threes can be made, at the top and at the bottom. The parts in braces go on one of them.
BOARD = """
1{top} 1 3 1 4
3 4 5 3 5
4 5 3 4 3
5 3 4 5 {aside}
2{bottom} 2 5 2 3
"""
TOP, BOTTOM = (0, 2, 0, 3), (4, 2, 4, 3)
PIN = {"place": "mark", "on_removed": {"hits": "safe"}}
SAFE = {"hit_by": [], "layers": 2}
CASES = {
    "a goal's floor": ("+moss", "4", {"moss": {"place": "floor"}}, {"moss": "all"}),
    "a key": ("+pin", "safe", {"pin": PIN, "safe": SAFE}, {"safe": "all"}),
    "a countdown that is about to end": ("+wick:2", "4", {"wick": {"place": "mark", "countdown": 9}}, {"score": 9999}),
    "a cover in the way": ("+film", "4", {"film": {"place": "cover", "shields": False}}, {"score": 9999}),
    "paint": ("+dye", "4", {"dye": {"place": "floor", "paints": True}}, {"dye": "all"}),
    "what opens a gate": (
        "+moss",
        "gate",
        {"moss": {"place": "floor"}, "gate": {"hit_by": [], "opens_at": {"moss": 1}}},
        {"gate": "all"},
    ),
}


def chosen_moves(**keys):
    level = m3.Level(moves=5, **keys)
    return {tuple(m3.Game(level, rng=seed).hint()) for seed in range(24)}


@pytest.mark.parametrize(("part", "aside", "obstacles", "goals"), CASES.values(), ids=CASES)
def test_the_greedy_bot_goes_for(part, aside, obstacles, goals):
    for where, move in (("top", TOP), ("bottom", BOTTOM)):
        board = BOARD.format(**{"top": "", "bottom": "", "aside": aside, where: part})
        assert chosen_moves(board=board, obstacles=obstacles, goals=goals) == {move}


def test_a_countdown_with_time_to_spare_can_wait():
    board = BOARD.format(top="+wick:30", bottom="", aside="4")
    assert chosen_moves(board=board, obstacles={"wick": {"place": "mark", "countdown": 9}}) >= {TOP, BOTTOM}


def test_a_match_is_not_spent_on_what_only_blasts_damage():
    board = BOARD.format(top="+tar", bottom="", aside="4")
    tar = {"place": "floor", "hit_by": ["blast"]}
    assert chosen_moves(board=board, rules="saga", obstacles={"tar": tar}, goals={"tar": "all"}) >= {TOP, BOTTOM}


@pytest.mark.parametrize("bot", ["greedy", "human", "planner", "lookahead(48)", "expert:0"])
def test_no_bot_sees_where_something_is_buried(bot):
    def first_moves(place):
        cells = ["?+bone+grass:2" if number == place else "?+grass:2" for number in range(36)]
        board = [cells[start : start + 6] for start in range(0, 36, 6)]
        obstacles = {"bone": {"place": "floor", "buried": True}}
        level = m3.Level(board=board, moves=5, obstacles=obstacles, goals={"bone": "all"})
        results = m3.simulate(level, bot, 30, rng=0)
        return [results.replay(number).turns[0].move for number in range(30)]

    assert first_moves(8) == first_moves(33)
