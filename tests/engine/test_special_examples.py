"""Rules 13 to 20, one small board each. Chocolate (C) stays put, and shows where a blast went."""

import pytest

from tests.engine.notation import board_line
from tests.reference.tiles import COLOR_BOMB, FISH, PRIMED, STRIPED_COLUMN, STRIPED_ROW, WRAPPED

SEEDS = range(24)


def test_a_row_of_four_makes_a_column_stripe_on_the_swapped_cell(example):
    picture = """
        1 1 2 1  ->  . . 1v .
        3 4 1 3  ->  3 4 2  3
    """
    turn = example(picture, (1, 2, 0, 2), "saga", goals={"red": 5}, scoring={"striped": 500})
    assert turn.waves[0].made == {(0, 2): STRIPED_COLUMN}
    assert (turn.goals, turn.score) == ({"red": (4, 5)}, 540)


def test_a_column_of_four_makes_a_row_stripe(example):
    picture = """
        1 .  ->  .  .
        1 .  ->  .  .
        2 1  ->  .  2
        1 3  ->  1h 3
    """
    assert example(picture, (2, 0, 2, 1), "saga").waves[0].made == {(2, 0): STRIPED_ROW}


@pytest.mark.parametrize(("off", "made"), [((), "*"), (("color_bomb",), "1v"), (("color_bomb", "striped"), ".")])
def test_a_run_of_five_makes_the_best_special_that_is_switched_on(example, off, made):
    picture = f"""
        1 1 2 1 1  ->  . . {made} . .
        3 4 1 3 4  ->  3 4 2      3 4
    """
    example(picture, (1, 2, 0, 2), "saga", **dict.fromkeys(off, False))


@pytest.mark.parametrize(("rule_flags", "made"), [({}, "1w"), ({"wrapped": False}, "1v"), ({"colorless": True}, "w")])
def test_four_crossed_by_three_clears_six_and_makes_one_wrapped(example, rule_flags, made):
    picture = f"""
        3 4 1 3  ->  . . .      .
        1 1 2 1  ->  3 4 .      3
        4 3 1 4  ->  4 3 2      4
        2 3 1 2  ->  2 3 {made} 2
    """
    assert example(picture, (0, 2, 1, 2), "saga", **rule_flags).n_cleared == 6


def test_a_block_makes_a_fish_only_with_square(start, example):
    picture = """
        1 1 .  ->  . . .
        1 2 1  ->  . f 2
    """
    example(picture, (1, 2, 1, 1), "royal")
    assert (1, 1, 1, 2) not in start("1 1 . / 1 2 1", "saga").legal_moves()


PLACES = {  # the rows below the move, with `!` on each cell that the special can take
    "any cell of a row": ("2! 2! 2! 2!", STRIPED_COLUMN),
    "any cell of a column": ("2! S S S / 2! S S S / 2! S S S / 2! S S S", STRIPED_ROW),
    "any cell of a block and its run": ("2! 2! 2! S / S 2! 2! S", FISH),
    "a crossing": ("2 2! 2 S / S 2 S S / S 2 S S", WRAPPED),
    "not a locked crossing": ("2! 2L 2! S / S 2! S S / S 2! S S", WRAPPED),
    "not a special": ("2h 2L 2! 2!", STRIPED_COLUMN),
    "nowhere without a plain tile": ("2L 2L 2L 2L", None),
    "nowhere for runs that only touch": ("2 2 2 S / S S 3 S / S S 3 S / S S 3 S", None),
    "five before a crossing": ("2! 2 2 S / 2 S S S / 2 S S S / 2 S S S / 2 S S S", COLOR_BOMB),
    "one for runs that a block joins": ("2! 2! 2! 2! / 2! 2! 2! 2!", STRIPED_COLUMN),
}


@pytest.mark.parametrize(("rows", "special"), PLACES.values(), ids=PLACES)
def test_where_a_group_without_a_swapped_cell_makes_its_special(start, rows, special):
    lines = enumerate(rows.split("/"), 1)
    places = {(row, col) for row, line in lines for col, token in enumerate(line.split()) if "!" in token}
    games = (start(f"1 1 3 1 / {rows.replace('!', '')}", "saga", square=True, seed=seed) for seed in range(40))
    made = {(*game.play((0, 2, 0, 3)).waves[0].made.items(),) for game in games}
    assert made == ({((place, special),) for place in places} or {()})


def test_parallel_runs_share_no_cell_so_each_makes_a_special(start):
    wave = start("1 1 3 1 / 2 2 2 2 / 2 2 2 2", "saga").play((0, 2, 0, 3)).waves[0]
    assert wave.made == {(1, 0): STRIPED_COLUMN, (2, 0): STRIPED_COLUMN}


def test_a_swapped_cell_counts_only_in_the_first_wave(example):
    picture = """
        . . . 2 2 .  ->  . . . . . .  ->  . .  . . . .
        3 2 1 2 1 1  ->  3 2 2 2 2 .  ->  3 2v . . . .
    """
    example(picture, (1, 2, 1, 3), "saga")


def test_a_matched_special_fires_and_spares_the_new_special(example):
    picture = """
        1h 1 2 1 S C  ->  . . 1v . S .
        S  S 1 S S C  ->  S S 2  S S C
    """
    assert example(picture, (1, 2, 0, 2), "saga").waves[0].fired == {(0, 0): STRIPED_ROW}


def test_a_row_blast_passes_holes_and_stones(example):
    picture = """
        C C C  C C  ->  C C C C C
        C # 1h S C  ->  . # . S .
        C C C  C C  ->  C C C C C
    """
    assert example(picture, (1, 2, 1, 2), "saga", tap=True).waves[0].hit == {(1, 0), (1, 2), (1, 3), (1, 4)}


def test_blasts_set_off_other_specials_each_once(example):
    picture = """
        C  C C  C   ->  C C . C
        1h C 2v 3h  ->  . . . .
        C  C C  C   ->  C C . C
    """
    turn = example(picture, (1, 0, 1, 0), "saga", tap=True, goals={"striped": 9})
    assert (turn.goals, turn.n_cleared) == ({"striped": (3, 9)}, 3)


def test_a_locked_special_loses_its_lock_and_does_not_fire(example):
    picture = """
        1h 2vL  ->  . 2v
        C  C    ->  C C
    """
    example(picture, (0, 0, 0, 0), "saga", tap=True)


def test_a_swirl_ends_a_line_blast_on_each_side(example):
    example("C @ C 1h @L C  ->  C . . . @ C", (0, 3, 0, 3), "saga", tap=True)


def test_what_falls_after_a_blast_can_match(example):
    picture = """
        1 . .   ->  . . .  ->  . . .
        2 3 4h  ->  1 . .  ->  . . .
        1 4 3   ->  1 4 3  ->  . 4 3
        1 3 4   ->  1 3 4  ->  . 3 4
    """
    example(picture, (1, 2, 1, 2), "saga", tap=True)


def test_a_wrapped_tile_stays_falls_and_blasts_again(example):
    picture = """
        C C C  C C  ->  C . .  . C  ->  C . . . C
        C C 1w C C  ->  C . .  . C  ->  C . . . C
        C C C  C C  ->  C . 1p . C  ->  C . . . C
        C C C  C C  ->  C C C  C C  ->  C . . . C
        C C C  C C  ->  C C C  C C  ->  C C C C C
    """
    turn = example(picture, (1, 2, 1, 2), "saga", tap=True, goals={"wrapped": 9, "red": 2})
    assert [(wave.fired, wave.n_cleared) for wave in turn.waves] == [({(1, 2): WRAPPED}, 0), ({(2, 2): PRIMED}, 1)]
    assert turn.goals == {"wrapped": (1, 9), "red": (1, 2)}


def test_primed_tiles_blast_once_more_whatever_hits_them(example):
    example("C C 1w 2w C C  ->  C . 1p 2p . C  ->  C . . . . C", (0, 2, 0, 2), "saga", tap=True)


def test_a_royal_wrapped_tile_blasts_five_by_five_once(example):
    picture = """
        C C C C C C C  ->  C . . . . . C
        C C C w C C C  ->  C . . . . . C
        C C C C C C C  ->  C . . . . . C
        C C C C C C C  ->  C . . . . . C
        C C C C C C C  ->  C C C C C C C
    """
    example(picture, (1, 3, 1, 3), "royal")


def test_a_color_bomb_swapped_with_a_tile_takes_that_color_and_damages_no_neighbor(example):
    example("* 2 C 1 1 3 1 2L 2v  ->  . . C 1 1 3 1 2 .", (0, 0, 0, 1), "saga")


def test_a_blast_that_reaches_a_color_bomb_takes_the_commonest_color_as_the_wave_found_it(example):
    picture = """
        1v 2 1L 2 1  ->  . 2 1 2 .
        *  S S  S S  ->  . S S S S
    """
    example(picture, (0, 0, 0, 0), "saga", tap=True)


def test_a_tie_for_the_commonest_color_is_drawn_once_for_all_bombs(start):
    games = [start("h * * / 1 2 3 / 2 1 S", "royal", seed=seed) for seed in SEEDS]
    assert {board_line(game.play((0, 0, 0, 0)).after) for game in games} == {
        ". . . / . . 3 / 2 2 S",
        ". . . / . . 3 / 1 1 S",
    }


def test_a_color_bomb_without_any_color_hits_only_itself(example):
    example("* C h  ->  . C h", (0, 0, 0, 0), "royal")


FISH_TARGETS = {
    "any, but no stone, ingredient or bare cell": ("f 1 C S I . / S S S S S S", {}, {(0, 1), (0, 2)}),
    "a color": ("f 1 2 1L", {"goals": {"red": 2}}, {(0, 1), (0, 3)}),
    "jelly, even on an empty cell": ("f 1 2 .", {"goals": {"jelly": 2}, "jelly": ". 1 . 1"}, {(0, 1), (0, 3)}),
    "locks": ("f 1 2L IL", {"goals": {"locks": "all"}}, {(0, 2), (0, 3)}),
    "crates and swirls": ("f X2 C @", {"goals": {"crates": 1, "swirls": 1}}, {(0, 1), (0, 3)}),
    "chocolate": ("f X2 C @", {"goals": {"chocolate": 1}}, {(0, 2)}),
    "below an ingredient": ("f 3 / 1 I / 2 1 / 1 2", {"goals": {"ingredients": 1}}, {(2, 1), (3, 1)}),
    "a kind of special": ("f hL *L 1", {"goals": {"color_bomb": 1}}, {(0, 2)}),
    "nothing for a score": ("f 1 C", {"goals": {"score": 99}}, {(0, 1), (0, 2)}),
    "no target": ("f S", {}, set()),
}


@pytest.mark.parametrize(("board", "keys", "targets"), FISH_TARGETS.values(), ids=FISH_TARGETS)
def test_what_a_fish_goes_for(start, board, keys, targets):
    hits = [start(board, "royal", seed=seed, **keys).play((0, 0, 0, 0)).waves[0].hit - {(0, 0)} for seed in SEEDS]
    assert set().union(*hits) == targets
    assert {len(hit) for hit in hits} == {min(1, len(targets))}


def test_a_fish_passes_over_a_goal_that_is_met(start):
    for seed in SEEDS:
        game = start("1 1 3 1 S f 1 X1", "royal", seed=seed, moves=2, goals={"red": 3, "crates": 1})
        game.play((0, 2, 0, 3))
        assert board_line(game.play((0, 5, 0, 5)).after) == ". . . 3 S . 1 ."


def test_fish_go_last_to_a_cell_not_yet_hit_and_can_fire_it(example):
    picture = """
        h f C C  ->  . . . .
        S S S v  ->  S S S .
        S S S S  ->  S S S S
    """
    assert example(picture, (0, 0, 0, 0), "royal").waves[0].fired[1, 3] == STRIPED_COLUMN


def test_a_colorless_special_matches_nothing_and_fires_where_it_lands(start, example):
    picture = """
        v @  ->  @ .
        C C  ->  C .
    """
    example(picture, (0, 1, 0, 0), "royal")
    assert board_line(start("1 1 1h 1", "royal").position) == "1 1 h 1"


LISTS = {
    "a colored special needs a match": ("1h 2 S * 3", {}, [(0, 3, 0, 4)]),
    "a color bomb needs a tile": ("@ * 1L S * 3", {}, [(0, 4, 0, 5)]),
    "stripes and wraps pair both ways": ("1h 1h S 1w 2v", {}, [(0, 0, 0, 1), (0, 1, 0, 0), (0, 3, 0, 4), (0, 4, 0, 3)]),
    "other pairs one way": ("* 1h S 1f 2w", {"square": True}, [(0, 0, 0, 1), (0, 3, 0, 4)]),
    "taps of loose specials": ("1h 2 3vL", {"tap": True}, [(0, 0, 0, 0)]),
    "colorless with any loose piece": ("@ h 1 S C v .", {"colorless": True}, [(0, 0, 0, 1), (0, 1, 0, 2)]),
}


@pytest.mark.parametrize(("board", "rule_flags", "moves"), LISTS.values(), ids=LISTS)
def test_the_list_of_legal_moves(start, board, rule_flags, moves):
    assert start(board, "saga", **rule_flags).legal_moves() == moves
