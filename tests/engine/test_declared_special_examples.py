"""Rule 60, one small board each."""

import pytest

from tests.engine.notation import board_line

TNT = {"made_by": "line4", "on_fired": {"blast": 5}, "colorless": True}
DART = {"on_fired": {"blast": 3}, "colorless": True}
FIRST_TWO = (0, 0, 0, 1)


def made(start, specials, board="1 1 2 1 1"):
    """The code of the special that the move makes. That of the first declared one is 9."""
    [code] = start(f"{board} / S S 1 S S", "saga", specials=specials).play((0, 2, 1, 2)).waves[0].made.values()
    return code


def test_a_declared_special_takes_its_shape_from_the_preset(start):
    four = {"board": "1 1 2 1 S"}
    assert made(start, {}, **four) == 2
    assert made(start, {"tnt": TNT}, **four) == 9
    assert made(start, {"tnt": TNT}) == 5


def test_a_number_of_tiles_makes_a_special(start):
    specials = {"tnt": TNT | {"made_by": 5}}
    assert (made(start, specials), made(start, specials, "1 1 2 1 S")) == (9, 2)


def test_one_that_fires_when_it_is_made_never_lies_on_the_board(start):
    game = start("1 1 2 1 C C / S S 1 S S S", "saga", specials={"tnt": TNT | {"on_made": "fire"}}, goals={"tnt": 1})
    turn = game.play((0, 2, 1, 2))
    assert (board_line(turn.after), turn.end_reason) == (". . . . . C / S S . S S S", "won")


@pytest.mark.parametrize(
    ("pairs", "after"),
    [
        ({}, ". . . . C C C"),
        ({"dart+tnt": {"blast": 9}}, ". . . . . . C"),
        ({"tnt+any": {"blast": 1}}, ". . C C C C C"),
        ({"tnt+any": {"blast": 1}, "tnt+dart": {"blast": 3}}, ". . . C C C C"),
        ({"tnt+dart": {"fire": "partner", "at": {"of": "chocolate", "prefer": "nearest"}}}, ". . . . C C C"),
    ],
    ids=["no row", "a row", "any", "the nearest row", "partner"],
)
def test_a_pair_plays_its_row(start, pairs, after):
    game = start("tnt dart C C C C C", "saga", specials={"tnt": TNT, "dart": DART}, pairs=pairs)
    assert board_line(game.play(FIRST_TWO).after) == after


def test_a_renamed_special_keeps_the_pairs_of_what_it_is_like(start):
    game = start("1+rocket.h 2+rocket.h C / C C C", "saga", specials={"rocket": {"like": "striped"}})
    assert board_line(game.play(FIRST_TWO).after) == ". . . / C . C"


@pytest.mark.parametrize(("turns", "below"), [(False, "C"), (True, ".")])
def test_a_stripe_that_is_hit_along_its_line_can_turn(start, turns, below):
    game = start("1h 1 2 1 3h / S S S S C", "saga", specials={"striped": {"turns": turns}})
    assert board_line(game.play((0, 2, 0, 3)).after) == f". . . . . / S S S S {below}"
