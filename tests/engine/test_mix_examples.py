"""Where two traits meet. Generated games seldom get to these corners, so each has a board of its own."""

from tests.engine.notation import board_line

LAST_TWO = (0, 2, 0, 3)  # the swap that makes a run of `1 1 2 1`
AFTER_ONE = (0, 3, 0, 4)  # the same, with one cell before it
TAP = (0, 0, 0, 0)


def test_a_cell_that_starts_with_two_floors_takes_no_paint(example):
    picture = "1+carpet 1+grass+rug 2 1  ->  carpet grass carpet 2"
    example(picture, LAST_TWO, obstacles={"rug": {"place": "floor"}})


def test_a_floor_that_is_put_under_a_stone_is_shielded_by_it(example):
    obstacles = {"ice": {"place": "cover", "hit_by": ["beside"], "on_removed": {"becomes": "grass"}}}
    picture = "S+ice 1w 1 2 1  ->  grass+S 1p . . 2  ->  grass+S . . . 2"
    example(picture, AFTER_ONE, "saga", obstacles=obstacles)


def test_even_a_lasting_mark_goes_with_its_tile(start):
    turn = start("1+pin 1 2 1", obstacles={"pin": {"place": "mark", "lasting": True}}).play(LAST_TWO)
    assert turn.waves[0].removed == {"pin": {(0, 0)}}


def test_a_striped_tile_that_is_needed_clears_its_row(example):
    keys = {"obstacles": {"egg": {"on_removed": {"becomes": "needed"}}}, "goals": {"striped": 1}}
    example("egg 1 1 2 1  ->  h . . . 2", AFTER_ONE, "royal", **keys)


def test_a_cap_counts_a_primed_tile(start):
    spawners = [{"enabled": False}, {"columns": [1], "enabled": True, "drops": {"wrapped": 1}, "caps": {"wrapped": 1}}]
    game = start("1w 2", "saga", tap=True, refill=True, spawners=spawners)
    assert [tile.special > 0 for tile in game.play(TAP).waves[0].after.board[0]] == [True, False]


def test_a_portal_leads_through_a_wall_to_the_very_next_cell(example):
    picture = """
        3+fence.bottom . . .  ->  fence.bottom . . .
        1              1 2 1  ->  3            . . 2
    """
    example(picture, (1, 2, 1, 3), portals=[{"from": [0, 0], "to": [1, 0]}])


def test_a_wall_with_a_color_is_damaged_only_by_matches_of_it(example):
    wall = {"place": "wall", "hit_by": ["beside"]}
    obstacles = {"ruby": wall | {"color": "red"}, "jade": wall | {"color": "green"}}
    example("1+ruby.top 1+jade.top 2 1  ->  . jade.top . 2", LAST_TWO, obstacles=obstacles)


def test_a_generator_passes_over_the_cells_of_a_conveyor(start):
    keys = {"obstacles": {"hive": {"makes": {"what": "box"}}}, "conveyors": [[[0, 6], [0, 7]]]}
    assert start("1 1 2 1 S hive 5 6 7 S 3 3 4 3", moves=2, **keys).play(LAST_TWO).made == {(0, 3)}


def test_the_blast_of_an_effect_paints_only_if_it_starts_on_paint(example):
    obstacles = {"pot": {"on_removed": {"blast": "row"}}}
    example("pot 1 1 2 1 carpet+X2  ->  . . . . . carpet+X1", AFTER_ONE, obstacles=obstacles)
    example("carpet+pot 1 1 2 1  ->  carpet carpet carpet carpet carpet", AFTER_ONE, obstacles=obstacles)


def test_a_generator_that_was_hit_skips_one_turn_only(start):
    obstacles = {"hive": {"layers": 2, "makes": {"what": "box", "unless_hit": True, "reach": 1}}}
    game = start("7 hive 1 1 2 1 S 3 3 4 3 S 5 5 6 5", moves=3, obstacles=obstacles)
    assert [game.play((0, col, 0, col + 1)).made for col in (4, 9)] == [set(), {(0, 0)}]


def test_an_obstacle_that_is_removed_becomes_what_on_removed_says(start):
    obstacles = {"egg": {"on_hit": {"becomes": "5"}, "on_removed": {"becomes": "6"}}}
    turn = start("1 1 2 1 / egg egg:2 S S", obstacles=obstacles).play(LAST_TWO)
    assert board_line(turn.after) == ". . . 2 / 6 5 S S"
