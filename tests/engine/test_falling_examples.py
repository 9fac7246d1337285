"""Rules 31 and 32, one small board each. A spawner of one color shows where its tiles went."""

import pytest

from tests.engine.notation import board_line, board_tokens

LAST_TWO = (0, 2, 0, 3)  # the swap that makes a run of `1 1 2 1`


def own_colors(*names):
    return [{"columns": [col], "colors": [name]} for col, name in enumerate(names)]


def test_pieces_fall_before_the_first_move_and_rest_on_what_does_not_fall(start):
    game = start("1 2 3 4 / . . . . / . X1 # 5L / . . . . / S S S S / 1 1 2 1")
    assert board_line(game.position) == ". . . . / . 2 . 4 / . X1 # 5L / 1 . 3 . / S S S S / 1 1 2 1"


def test_a_default_spawner_is_in_the_top_cell_that_is_no_hole_and_can_be_blocked(example):
    picture = """
        # 4 S 5  ->  # 3 S 5
        1 1 2 1  ->  2 4 . 2
    """
    wave = example(picture, (1, 2, 1, 3), refill=True, spawners=own_colors("green", "blue")).waves[0]
    assert wave.origin == {(1, 1): (0, 1), (0, 2): (0, 2), (0, 3): (0, 3), (1, 3): (1, 3)}


def test_a_level_can_rule_flag_a_spawner_off_and_add_one_lower_down(example):
    picture = """
        . S S S  ->  . S S S
        1 1 2 1  ->  . 7 . 2
    """
    spawners = [{"columns": [0], "enabled": False}, {"cells": [[1, 1]], "colors": ["cyan"]}]
    example(picture, (1, 2, 1, 3), refill=True, spawners=spawners)


def test_a_portal_replaces_the_fall_out_of_its_entrance_and_into_its_other_end(example):
    picture = """
        3 . . .  ->  . . . .
        4 5 . .  ->  3 5 . .
        1 1 2 1  ->  . 4 . 2
    """
    wave = example(picture, (2, 2, 2, 3), portals=[{"from": [1, 0], "to": [2, 1]}]).waves[0]
    assert wave.origin[2, 1] == (1, 0)


def test_a_portal_can_lead_up_and_replaces_the_default_spawner_there(example):
    picture = """
        4 1 1 2 1  ->  7 4 5 6 2
    """
    spawners = [{"columns": [col], "colors": [name]} for col, name in ((0, "cyan"), (2, "purple"), (3, "orange"))]
    example(picture, (0, 3, 0, 4), refill=True, spawners=spawners, portals=[{"from": [0, 0], "to": [0, 1]}])


def test_a_cell_under_a_stone_fills_from_a_diagonal_only_with_slide(example):
    picture = """
        S S S 3  ->  S S S {}
        1 1 2 1  ->  . . {} 2
    """
    example(picture.format(".", "3"), (1, 2, 1, 3), slide=True)
    example(picture.format("3", "."), (1, 2, 1, 3))


def test_a_straight_fall_comes_before_a_slide_and_locked_pieces_do_not_slide(example):
    picture = """
        S 5L 6 3  ->  S 5L . 3
        1 1  2 1  ->  . .  6 2
    """
    example(picture, (1, 2, 1, 3), slide=True)


def test_a_slide_comes_from_either_side_equally_often(start):
    games = [start("3 S 4 / 5 1 6 / S 1 S / S 2 1", seed=seed, slide=True) for seed in range(300)]
    first_in = [board_tokens(game.play((3, 1, 3, 2)).after)[3][1] for game in games]
    assert set(first_in) == {"5", "6"}
    assert abs(first_in.count("5") - 150) < 30  # 3.5 standard deviations


@pytest.mark.parametrize(
    ("drop", "pieces"),
    [
        ("swirl", "@ @ @"),
        ("?v", "7v 7v 7v"),
        ("wrapped", "7w 7w 7w"),
        ("color_bomb", "* * *"),
        ("fish", "7f 7f 7f"),
    ],
)
def test_a_spawner_drops_pieces_in_its_own_color(start, drop, pieces):
    spawners = [{"columns": [0], "colors": ["cyan"], "drops": {drop: 1}}]
    game = start(". 1 / . 1 / . 2 / S 1", "saga", square=True, refill=True, spawners=spawners)
    assert [line[0] for line in board_tokens(game.position)[2::-1]] == pieces.split()


def test_a_cap_counts_locked_pieces_and_spawners_take_their_turns_in_reading_order(start):
    spawners = [{"colors": ["cyan"], "drops": {"swirl": 1}, "caps": {"swirl": 3}}]
    game = start(". . . . @L 1 1 2 1", refill=True, spawners=spawners)
    assert board_line(game.position) == "@ @ 7 7 @L 1 1 2 1"


def test_no_more_ingredients_drop_than_the_level_asks_for(example):
    spawners = [{"colors": ["cyan"], "drops": {"ingredient": 1}}, {"columns": [1], "colors": ["pink"]}]
    turn = example("1 1 2 1  ->  7 8 7 2", LAST_TWO, refill=True, spawners=spawners, goals={"ingredients": 7})
    assert (turn.waves[0].n_collected, turn.end_reason) == (7, "won")


@pytest.mark.parametrize(("wanted", "end_reason"), [(10_000, "won"), (10_001, "endless")])
def test_a_fall_is_cut_off_when_ingredients_have_left_ten_thousand_times(start, wanted, end_reason):
    spawners = [{"columns": [0], "drops": {"ingredient": 1}}]
    turn = start("1 1 2 1", refill=True, moves=5, spawners=spawners, goals={"ingredients": wanted}).play(LAST_TWO)
    assert ([wave.n_collected for wave in turn.waves], turn.end_reason) == ([10_000], end_reason)
