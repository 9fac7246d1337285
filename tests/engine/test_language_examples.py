"""Rules 52 to 59, one small board each."""

import pytest

from tests.engine.notation import board_line
from tests.engine.test_effect_examples import AFTER_ONE, LAST_TWO

FIXED = {"hit_by": []}


def pot(**effect):
    return {"pot": {"on_removed": effect}}


def boards(game, *moves):
    return [board_line(game.play(move).after) for move in moves]


THREE_MOVES = "1 1 2 1 / 3 3 4 3 / 5 5 6 5 / 7 7 8 7".replace("/", "/ S S S S /") + " / S S S S /"
MOVES = [(row, 2, row, 3) for row in (0, 2, 4)]


def tails(game):
    """The row under `THREE_MOVES`, after each."""
    return [board.split(" / ")[-1].removesuffix(" S S").removesuffix(" S") for board in boards(game, *MOVES)]


@pytest.mark.parametrize(
    ("effect", "after"),
    [
        ({"blast": "plus"}, "C C C . C C / C C . . . C / C C C . C C"),
        ({"blast": "left"}, "C C C C C C / . . . . C C / C C C C C C"),
        ({"blast": "left", "length": 1, "width": 3}, "C C . . C C / C C . . C C / C C . . C C"),
        ({"blast": ["x..", "...", "..x"]}, "C C . C C C / C C C . C C / C C C C . C"),
    ],
)
def test_shapes(start, effect, after):
    board = "1 1 2 1 S hook / S S S S S S / C C C C C C / C C C pot C C / C C C C C C"
    obstacles = {"hook": FIXED | {"on_move": {"hits": "pot"}}, "pot": FIXED | {"on_removed": effect}}
    assert board_line(start(board, obstacles=obstacles).play(LAST_TWO).after).split(" / ", 2)[2] == after


@pytest.mark.parametrize(("strength", "after"), [(1, "X3 S"), (3, "X1 S"), ("all", ". S")])
def test_a_blast_takes_as_many_layers_as_its_strength(example, strength, after):
    example(f"pot 1 1 2 1 X4 S  ->  . . . . . {after}", AFTER_ONE, obstacles=pot(blast="row", strength=strength))


@pytest.mark.parametrize(("damage", "after"), [("wave", "X4"), ("blast", "X3")])
def test_each_blast_can_take_its_own_layer(example, damage, after):
    obstacles = {"pot": {"on_removed": [{"blast": "row"}] * 2}}
    example(f"pot 1 1 2 1 X5  ->  . . . . . {after}", AFTER_ONE, obstacles=obstacles, damage=damage)


@pytest.mark.parametrize(("damage", "after"), [("wave", "3"), ("blast", ".")])
def test_a_second_blast_goes_on_to_what_the_first_uncovered(example, damage, after):
    obstacles = {"pot": {"on_removed": [{"blast": "row"}] * 2}}
    example(f"pot 1 1 2 1 3L  ->  . . . . . {after}", AFTER_ONE, obstacles=obstacles, damage=damage)


@pytest.mark.parametrize(
    ("at", "after"),
    [
        ({"pick": "all", "of": "blue"}, "2 X1 4 X1 5"),
        ({"pick": 9, "within": 5}, "X1 X1 4 3 5"),
        ({"pick": 2, "prefer": ["cyan", "purple", "nearest"]}, "X1 3 4 3 X1"),
        ({"prefer": "needed"}, "2 3 X1 3 5"),
    ],
)
def test_at_picks_the_cells(example, at, after):
    picture = f"pot 1 1 2 1 3 4 3 5  ->  . . . . {after}"
    example(picture, AFTER_ONE, obstacles=pot(put="X1", at=at), goals={"yellow": 1})


def test_best_aims_where_the_blast_does_most_for_the_goals(example):
    picture = "pot 1 1 2 1 S X1 C C X1 C X1 C C  ->  . . . . 2 S X1 C C . . . C C"
    obstacles = pot(blast=3, at={"prefer": "best"})
    example(picture, AFTER_ONE, obstacles=obstacles, goals={"crates": "all"})


def test_put_fills_an_area_and_stops_at_most(start):
    def n_grass(**keys):
        game = start("pot 1 1 2 1 3", obstacles=pot(put="grass", area="row", **keys))
        return board_line(game.play(AFTER_ONE).after).count("grass")

    assert (n_grass(), n_grass(at_most=2)) == (6, 2)


def test_recolor_gives_the_own_color_and_the_new_match_clears(example):
    obstacles = {"stack": {"place": "mark", "on_removed": {"recolor": "own", "at": {"pick": 3}}}}
    example("1+stack 1 2 1 3 4  ->  . . . 1 1 1  ->  . . . . . .", LAST_TWO, obstacles=obstacles)


def test_on_move_counts_each_nth_move(start):
    obstacles = {"egg": FIXED | {"on_move": {"every": 2, "becomes": "X3"}}}
    assert tails(start(f"{THREE_MOVES} egg S S S", moves=4, obstacles=obstacles)) == ["egg", "X3", "X3"]


def test_a_chain_of_kinds_toggles(start):
    obstacles = {name: FIXED | {"on_move": {"becomes": other}} for name, other in (("day", "night"), ("night", "day"))}
    assert tails(start(f"{THREE_MOVES} day S S S", moves=4, obstacles=obstacles)) == ["night", "day", "night"]


def test_unless_hit_skips_the_move_that_hit_it(start):
    obstacles = {"egg": {"layers": 3, "on_move": {"unless_hit": True, "becomes": "X5"}}}
    after = boards(start(f"egg S S S / {THREE_MOVES[:-2]}", moves=4, obstacles=obstacles), (1, 2, 1, 3), (3, 2, 3, 3))
    assert [board.split()[0] for board in after] == ["egg:2", "X5"]


def test_on_count_goes_off_once(start):
    obstacles = {"gun": FIXED | {"on_count": {"when": {"blue": 3}, "blast": "right"}}}
    assert tails(start(f"{THREE_MOVES} gun X3 S S", moves=4, obstacles=obstacles)) == ["gun X3", "gun X2", "gun X2"]


@pytest.mark.parametrize(
    ("keys", "last"),
    [({}, "2 snail X2 4"), ({"destroys": "crate"}, "2 . 4 snail")],
)
def test_a_piece_moves_until_something_stops_it(start, keys, last):
    obstacles = {"snail": FIXED | {"on_move": {"move": "right"} | keys}}
    after = tails(start(f"{THREE_MOVES} snail 2 X2 4", moves=4, obstacles=obstacles))
    assert (after[0], after[-1]) == ("2 snail X2 4", last)


def test_a_group_goes_together_when_none_of_it_is_joined_to_the_kind(example):
    obstacles = {"cup": {}, "rack": FIXED | {"on_rest": {"remove": True, "unless_joined": "cup"}}}
    example("rack rack cup 1 1 2 1  ->  rack rack . . . . 2  ->  . . . . . . 2", (0, 5, 0, 6), obstacles=obstacles)


def test_an_effect_waits_for_a_clear_path(example):
    obstacles = {"well": FIXED | {"on_rest": {"remove": True, "unless_blocked": True}}}
    keys = {"obstacles": obstacles, "paths": [[[0, 2], [0, 1], [0, 0]]]}
    example("well X2 1 1 2 1  ->  well X1 . . . 2", (0, 4, 0, 5), **keys)
    example("well X1 1 1 2 1  ->  well . . . . 2  ->  . . . . . 2", (0, 4, 0, 5), **keys)


@pytest.mark.parametrize(("once", "layers"), [(False, 3), (True, 4)])
def test_once_takes_one_layer_for_a_match_along_two_cells(start, once, layers):
    game = start("1 1 2 1 / tub tub S S", obstacles={"tub": {"size": [1, 2], "layers": 5, "once": once}})
    assert board_line(game.play(LAST_TWO).after).endswith(f"tub:{layers} tub:{layers} S S")


@pytest.mark.parametrize(("colors", "after"), [(["red", "blue"], "jar"), (["green", "blue"], "jar:2")])
def test_colors_give_a_layer_to_each(example, colors, after):
    example(f"jar:2 1 1 2 1  ->  {after} . . . 2", AFTER_ONE, obstacles={"jar": {"colors": colors}})


def test_a_bar_shrinks_from_its_far_end(example):
    example("bar bar bar 1 1 2 1  ->  . bar bar . . . 2", (0, 5, 0, 6), obstacles={"bar": {"shrinks": "right"}})


def test_cleared_tiles_charge_from_afar(example):
    obstacles = {"gun": {"charges": True, "color": "red", "layers": 9}}
    example("1 1 2 1 gun:9  ->  . . . 2 gun:6", LAST_TWO, obstacles=obstacles)


def test_what_is_buried_is_found_when_its_floor_goes(start):
    obstacles = {"bone": {"place": "floor", "buried": True}}
    game = start("1+bone+grass 1+bone+grass:2 2 1", obstacles=obstacles, goals={"bone": "all"})
    assert game.play(LAST_TWO).goals == {"bone": (1, 2)}


def test_pieces_fall_through_a_passable_one(start):
    game = start("5 S S S / net S S S / 1 1 2 1", obstacles={"net": FIXED | {"passable": True}})
    assert board_line(game.play((2, 2, 2, 3)).after) == ". S S S / net S S S / 5 . . 2"


def test_a_spawner_gives_its_first_pieces_in_order(start):
    game = start("1 2 / 1 3 / 2 1", refill=True, spawners=[{"columns": [0], "first": "5 6 7"}])
    assert board_line(game.play((2, 0, 2, 1)).after) == "7 2 / 6 3 / 5 2"


def test_a_tile_can_be_swapped_into_an_empty_cell(example):
    example("1 1 . 1  ->  . . . .", LAST_TWO, swap_into_empty=True)


def test_a_dropped_piece_that_does_not_fall_passes_a_passable_one_on_the_spawner(start):
    keys = {"obstacles": {"net": FIXED | {"passable": True}}, "spawners": [{"columns": [0], "first": "X3"}]}
    game = start("net S S S / 1 1 2 1", refill=True, **keys)
    assert board_line(game.play((1, 2, 1, 3)).after) == "net S S S / X3 . . 2"
