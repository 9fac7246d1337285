"""Rules 22 to 30, one small board each."""

from tests.engine.notation import board_line

LAST_TWO = (0, 2, 0, 3)  # the swap that makes a run of `1 1 2 1`


def test_a_match_takes_one_layer_of_jelly_under_each_tile(start):
    turn = start("1 1 2 1", jelly="1 3 . 1", goals={"jelly": "all"}).play(LAST_TWO)
    assert (turn.after.jelly, turn.goals) == ([[0, 2, 0, 1]], {"jelly": (2, 5)})


def test_a_blast_takes_jelly_from_an_empty_cell_but_not_from_under_a_lock_or_blocker(start):
    game = start("h . 1L X1 C @ I / S S S S S S 2", "royal", jelly="2 2 2 2 2 2 2\n. . . . . . .")
    assert game.play((0, 0, 0, 0)).after.jelly[0] == [1, 1, 2, 2, 2, 2, 2]


def test_jelly_goes_under_a_new_special_and_once_under_a_wrapped_tile(start):
    game = start("1 1 2 1 / S S 1 S", "saga", jelly="1 1 1 1\n. . . .")
    assert game.play((1, 2, 0, 2)).after.jelly[0] == [0, 0, 0, 0]
    waves = start("1w", "saga", tap=True, jelly="3").play((0, 0, 0, 0)).waves
    assert [wave.after.jelly for wave in waves] == [[[3]], [[2]]]


def test_a_match_through_a_lock_takes_only_the_lock(example):
    picture = """
        1L 1 2 1  ->  1 . . 2
        3L S S S  ->  3L S S S
    """
    turn = example(picture, (0, 2, 0, 3), goals={"locks": "all", "red": 3})
    assert (turn.goals, turn.score) == ({"locks": (1, 2), "red": (2, 3)}, 20)


def test_a_locked_piece_neither_falls_nor_swaps(start):
    game = start("3 . . . . . . . . / 4L . . . . . . . . / . 1 1 2 1L 3 3 4 3")
    assert board_line(game.position).startswith("3 . . . . . . . . / 4L")
    assert game.legal_moves() == [(2, 7, 2, 8)]


def test_a_crate_next_to_a_match_loses_one_layer_however_many_tiles_touch_it(example):
    picture = """
        X1 1  1  2  1   ->  .  . .  .  2
        X1 X1 X5 X2 X1  ->  X1 . X4 X1 X1
    """
    turn = example(picture, (0, 3, 0, 4), goals={"crates": "all"})
    assert (turn.goals, turn.n_cleared) == ({"crates": (2, 6)}, 3)


def test_a_crate_that_a_match_and_a_blast_both_reach_is_hit_once(example):
    example("X3 1h 1 2 1  ->  X2 . . . .", (0, 3, 0, 4), "saga")


def test_a_match_takes_the_chocolate_and_loose_swirls_next_to_it_and_no_stone(example):
    picture = """
        S 1 1 2  1  ->  S . . .  2
        C C @ @L @  ->  C . . @L @
    """
    turn = example(picture, (0, 3, 0, 4), goals={"chocolate": "all", "swirls": 3})
    assert turn.goals == {"chocolate": (1, 2), "swirls": (1, 3)}


def test_swirls_swap_but_never_match(start, example):
    assert start("@ @ 1 @ S 2 2 @ 2").legal_moves() == [(0, 7, 0, 8)]
    example("1 1 @ 1  ->  . . . .", LAST_TWO)


def test_chocolate_spreads_to_a_plain_tile_after_a_move_that_removed_none(start):
    board = "1 1 2 1 S 3 C 4 5L C 5h 3 3 4 3"
    turns = [start(board, "saga", seed=seed, moves=2).play(LAST_TWO) for seed in range(16)]
    assert {(*turn.made, board_line(turn.after)[10:15], turn.n_cleared) for turn in turns} == {
        ((0, 5), "C C 4", 3),
        ((0, 7), "3 C C", 3),
    }


def test_chocolate_does_not_spread_after_a_move_that_removed_some_or_ended_the_game(start):
    assert start("C 1 1 2 1 C S 3 3 4 3", moves=2).play((0, 3, 0, 4)).made == set()
    assert start("S 1 1 2 1 C S 3 3 4 3", moves=1).play((0, 3, 0, 4)).made == set()
    assert start("S 1 1 2 1 C S 3 3 4 3", moves=2).play((0, 3, 0, 4)).made == {(0, 4)}


def test_the_shuffle_comes_after_the_chocolate(start):
    turn = start("1 1 2 1 S 3 3 4 3 C", moves=2).play(LAST_TWO)
    assert (board_line(turn.after), turn.end_reason) == (". . . 2 S 3 3 4 C C", "no_moves")


def test_an_ingredient_leaves_by_the_lowest_cell_that_is_no_hole_or_stone(example):
    picture = """
        I I I .  ->  . . . .
        1 1 2 1  ->  . . I 2
        # S 3 S  ->  # S 3 S
    """
    turn = example(picture, (1, 2, 1, 3), goals={"ingredients": "all"})
    assert (turn.waves[0].collected, turn.goals) == ({(1, 0), (1, 1)}, {"ingredients": (2, 3)})


def test_a_level_can_name_its_exits_and_an_ingredient_must_rest_on_one(example):
    picture = """
        I I . .  ->  . . . .
        1 1 2 1  ->  . I . 2
    """
    example(picture, (1, 2, 1, 3), exits=[[1, 0]])
    picture = """
        I .  ->  . .
        1 .  ->  . .
        1 .  ->  . .
        2 1  ->  I 2
    """
    example(picture, (3, 0, 3, 1), exits=[[1, 0]])


def test_exits_are_closed_until_the_first_move_and_to_a_locked_ingredient(example):
    assert example("1 1 2 1 I IL .  ->  . . . 2 . IL .", LAST_TWO).waves[0].n_collected == 1


def test_no_blast_damages_an_ingredient(example):
    picture = """
        h I IL C  ->  . I I .
        C C C  C  ->  C C C C
    """
    example(picture, (0, 0, 0, 0), "royal")


def test_a_game_is_won_only_when_every_goal_is_met(start):
    game = start("1 1 2 1 S 3 3 4 3", moves=9, jelly="1 . . . . . . . .", goals={"jelly": "all", "3": 2})
    assert (game.play(LAST_TWO).end_reason, game.goals) == (None, {"jelly": (1, 1), "blue": (0, 2)})
    assert (game.play((0, 7, 0, 8)).end_reason, game.goals) == ("won", {"jelly": (1, 1), "blue": (3, 2)})
