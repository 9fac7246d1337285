"""Rules 34 to 40, one small board for each trait. Pictures show all layers over 1, and countdowns."""

import pytest

from tests.engine.notation import board_line

LAST_TWO = (0, 2, 0, 3)  # the swap that makes a run of `1 1 2 1`
TAP = (0, 0, 0, 0)
SPARE_MOVE = "S 3 3 4 3"


def test_layers_go_one_in_a_wave_and_each_scores_its_points(example):
    picture = """
        1     1   2 1  ->  .     . . 2
        urn:3 urn S S  ->  urn:2 . S S
    """
    turn = example(picture, LAST_TWO, obstacles={"urn": {"points": 7}}, goals={"urn": "all"})
    assert (turn.goals, turn.score) == ({"urn": (1, 2)}, 30 + 2 * 7)
    assert (turn.waves[0].kinds_hit, turn.waves[0].removed) == ({"urn": {(1, 0), (1, 1)}}, {"urn": {(1, 1)}})


@pytest.mark.parametrize(
    ("hit_by", "columns"),
    [
        ("match", {0, 1, 2}),
        ("beside", {0, 1, 2, 3}),
        ("blast", {1, 2, 3}),
        ("clear", {0, 1, 2, 3}),
        ("clear_beside", {0, 1, 2, 3, 4}),
    ],
)
def test_hit_by_names_what_damages_an_obstacle(start, hit_by, columns):
    obstacles = {"rug": {"place": "floor", "hit_by": [hit_by]}}
    board = "1+rug 1+rug 2+rug 1w+rug .+rug .+rug"
    wave = start(board, "saga", wrapped_twice=False, obstacles=obstacles).play(LAST_TWO).waves[0]
    assert (wave.matched, wave.blasted) == ({(0, 0), (0, 1), (0, 2)}, {(0, 1), (0, 2), (0, 3)})
    assert wave.kinds_hit == {"rug": {(0, col) for col in columns}}


def test_an_obstacle_with_a_color_is_damaged_only_by_matches_of_it(example):
    picture = """
        1    1    2 1  ->  . .    . 2
        ruby jade S S  ->  . jade S S
    """
    example(picture, LAST_TWO, obstacles={"ruby": {"color": "red"}, "jade": {"color": "green"}})


def test_a_piece_that_unravels_takes_all_that_are_joined_to_it(example):
    picture = """
        1    1      2      1      S          S     ->  . . . .      S          S
        yarn yarn:3 yarn:2 yarn:2 yarn+chain yarn  ->  . . . 2      yarn+chain yarn
    """
    keys = {"obstacles": {"yarn": {"unravels": True}}, "goals": {"yarn": {"hits": 10}}}
    assert example(picture, LAST_TWO, **keys).goals == {"yarn": (8, 10)}
    example("yarn:2 yarn:2 1 1 2 1  ->  yarn:2 yarn . . . 2", (0, 4, 0, 5), obstacles=keys["obstacles"])


def test_a_fish_spares_what_its_first_target_unravels(start):
    keys = {"obstacles": {"yarn": {"unravels": True}}, "goals": {"yarn": "all"}}
    wave = start("1f S 2 S yarn yarn yarn", "royal", fish_count=2, **keys).play(TAP).waves[0]
    yarn = {(0, 4), (0, 5), (0, 6)}
    assert wave.removed == {"yarn": yarn}
    assert (len(wave.blasted & yarn), wave.blasted - yarn) == (1, {(0, 0), (0, 2)})


def test_a_lasting_obstacle_counts_its_hits_and_stays(example):
    turn = example("mailbox 1 1 2 1  ->  mailbox . . . 2", (0, 3, 0, 4), goals={"mailbox": {"hits": 5}})
    assert turn.goals == {"mailbox": (1, 5)}


def test_a_piece_falls_only_if_it_says_so(example):
    picture = """
        urn:2 box:2 . .  ->  .   box . .
        1     1     2 1  ->  urn .   . 2
    """
    example(picture, (1, 2, 1, 3), obstacles={"urn": {"falls": True}})


@pytest.mark.parametrize(
    ("traits", "swaps"),
    [({}, False), ({"falls": True}, True), ({"falls": True, "swaps": False}, False), ({"swaps": True}, True)],
)
def test_a_piece_swaps_if_it_falls_unless_it_says_otherwise(start, traits, swaps):
    assert (LAST_TWO in start(f"1 1 urn 1 {SPARE_MOVE}", obstacles={"urn": traits}).legal_moves()) == swaps


def test_a_piece_that_exits_counts_and_scores_but_sets_nothing_off(example):
    picture = """
        nut I . .  ->  . . . .
        1   1 2 1  ->  . . . 2
    """
    obstacles = {"nut": {"falls": True, "exits": True, "hit_by": [], "points": 7, "on_removed": {"blast": "row"}}}
    turn = example(picture, (1, 2, 1, 3), obstacles=obstacles, goals={"nut": 1, "ingredients": 1})
    assert (turn.goals, turn.score) == ({"nut": (1, 1), "ingredients": (1, 1)}, 37)


@pytest.mark.parametrize(
    ("place", "cell"), [("piece", "dam"), ("floor", "2+dam"), ("mark", "2+dam"), ("wall", "2+dam.right")]
)
def test_a_line_ends_at_an_obstacle_that_stops_lines(start, place, cell):
    game = start(f"h 1 {cell} 3", "royal", obstacles={"dam": {"place": place, "stops_lines": True}})
    assert game.play(TAP).waves[0].blasted == {(0, 0), (0, 1), (0, 2)}


def test_each_damaged_cell_of_a_large_object_takes_a_layer_as_far_as_they_last(example):
    picture = """
        1      1      2    1     ->  .    .    . .
        sofa:3 sofa:3 sofa sofa  ->  sofa sofa . 2
    """
    turn = example(picture, LAST_TWO, obstacles={"sofa": {"size": [1, 2]}}, goals={"sofa": {"hits": "all"}})
    assert (turn.goals, turn.waves[0].removed) == ({"sofa": (3, 4)}, {"sofa": {(1, 2), (1, 3)}})


def test_the_upper_of_two_floors_or_covers_is_hit_first(example):
    picture = "1+grass+rug 1+chain+ice 2 1  ->  grass 1+chain . 2"
    example(picture, LAST_TWO, obstacles={"rug": {"like": "grass"}, "ice": {"like": "chain"}})


def test_a_cover_that_holds_keeps_its_piece_and_any_other_lets_it_fall(example):
    picture = """
        3+chain 4+net . .  ->  3+chain net . .
        1       1     2 1  ->  .       4   . 2
    """
    example(picture, (1, 2, 1, 3), obstacles={"net": {"place": "cover", "holds": False}})


def test_a_cover_that_swaps_stays_while_its_piece_is_swapped(example):
    example("1 1 2 1+net  ->  . . . 2+net", LAST_TWO, obstacles={"net": {"place": "cover", "swaps": True}})


def test_a_hidden_tile_is_in_no_match_until_its_cover_is_gone(example):
    picture = """
        1       1 2 1  ->  . . . 2  ->  . . . 2
        3+honey 3 3 S  ->  3 3 3 S  ->  . . . S
    """
    example(picture, LAST_TWO)


def test_a_hit_goes_through_a_cover_that_does_not_shield(example):
    obstacles = {"net": {"place": "cover", "shields": False}}
    example("1+net:2 1+chain:2 2 1  ->  net 1+chain . 2", LAST_TWO, obstacles=obstacles)


def test_a_mark_moves_and_goes_with_its_tile_unless_it_shields(example):
    picture = """
        3+pin   .     . .  ->  .     . . .
        1+pin:3 1+wax 2 1  ->  3+pin 1 . 2
    """
    obstacles = {"pin": {"place": "mark"}, "wax": {"place": "mark", "shields": True}}
    turn = example(picture, (1, 2, 1, 3), obstacles=obstacles, goals={"pin": {"hits": 4}})
    assert turn.goals == {"pin": (3, 4)}


def test_no_swap_or_run_crosses_a_wall(start):
    assert start(f"1 1 2 1+fence.left S 2+fence.right 2 1 2 {SPARE_MOVE}").legal_moves() == [(0, 12, 0, 13)]


def test_a_wall_stops_a_fall_and_a_hit_from_beside_but_no_blast(example):
    picture = """
        3+fence.bottom X1+fence.bottom X1 .  ->  3+fence.bottom X1+fence.bottom . .
        1              1               2  1  ->  .              .               . 2
    """
    example(picture, (1, 2, 1, 3))
    example("h X1+fence.left  ->  . fence.left", TAP, "royal")


def test_a_wall_is_damaged_from_either_side(example):
    picture = """
        1+bricks.bottom:2 1              2 1  ->  bricks.bottom .            . 2
        S                 S+bricks.top:2 S S  ->  S             S+bricks.top S S
    """
    example(picture, LAST_TWO)


def test_a_slide_needs_one_way_round_the_corner(example):
    picture = """
        S S S+fence.bottom 3+fence.bottom  ->  S S S+fence.bottom 3+fence.bottom
        1 1 2              1               ->  . . .              2
    """
    example(picture, (1, 2, 1, 3), slide=True)
    picture = """
        S S S+fence.bottom 3  ->  S S S+fence.bottom .
        1 1 2              1  ->  . . 3              2
    """
    example(picture, (1, 2, 1, 3), slide=True)


def test_paint_spreads_to_a_match_that_has_some(example):
    turn = example("1+carpet 1 2 1 S  ->  carpet carpet carpet 2 S", LAST_TWO, goals={"carpet": "all"})
    assert turn.goals == {"carpet": (2, 3)}


def test_paint_spreads_by_a_blast_that_starts_on_it_and_not_by_one_that_crosses_it(example):
    example("h+carpet 1 X2 S  ->  carpet carpet carpet+X1 S", TAP, "royal")
    example("h 1+carpet X2 S  ->  . carpet X1 S", TAP, "royal")


def test_with_lines_paint_a_line_that_crosses_paint_is_painted_whole(example):
    example("h 1+carpet X2 S  ->  carpet carpet carpet+X1 S", TAP, "royal", lines_paint=True)
    example("h 1 @ 2+carpet  ->  . . . 2+carpet", TAP, "royal", lines_paint=True)


def test_a_mark_that_does_not_swap_pins_its_tile(start):
    def moves(**traits):
        return set(start("1 1 2 1+pin S 3 3 4 3", obstacles={"pin": {"place": "mark", **traits}}).legal_moves())

    assert moves() - moves(swaps=False) == {LAST_TWO}


def test_a_mark_that_does_not_fall_holds_its_tile(example):
    picture = """
        3+pin 4 5 6  ->  3+pin . . 6
        1     1 2 1  ->  .     4 5 2
    """
    example(picture, (1, 2, 1, 3), obstacles={"pin": {"place": "mark", "falls": False}})


def test_a_countdown_that_ends_loses_the_game_unless_the_move_wins(start):
    board = f"1 1 2 1 5+fuse:{{}} {SPARE_MOVE}"
    turn = start(board.format(2), moves=2).play(LAST_TWO)
    assert (board_line(turn.after), turn.end_reason) == (f". . . 2 5+fuse:1 {SPARE_MOVE}", None)
    assert start(board.format(1)).play(LAST_TWO).end_reason == "timer"
    assert start(board.format(1), goals={"red": 3}).play(LAST_TWO).end_reason == "won"


def test_a_hidden_countdown_stands_still(start):
    turn = start("1 1 2 1 5+fuse:1+honey").play(LAST_TWO)
    assert (board_line(turn.after), turn.end_reason) == (". . . 2 5+fuse:1+honey", "completed")


def test_the_countdown_of_a_large_object_stands_still_while_any_of_it_is_hidden(start):
    turn = start("1 1 2 1 mine+honey mine", obstacles={"mine": {"size": [1, 2], "countdown": 1}}).play(LAST_TWO)
    assert (board_line(turn.after), turn.end_reason) == (". . . 2 mine:1+honey mine:1", "completed")


def test_an_obstacle_opens_in_a_wave_of_its_own_once_its_count_is_reached(example):
    obstacles = {"gate": {"hit_by": [], "opens_at": {"red": 3}, "points": 5}}
    turn = example("1 1 2 1 gate:3  ->  . . . 2 gate:3  ->  . . . 2 .", LAST_TWO, obstacles=obstacles)
    assert [wave.score for wave in turn.waves] == [30, 15]


def test_built_in_obstacles_and_the_moves_left_on_a_win_can_score(start):
    game = start("X2 1 1 2 1", moves=5, scoring={"crates": 7, "move_left": 100}, goals={"red": 3})
    assert (game.play((0, 3, 0, 4)).waves[0].score, game.score) == (37, 437)
