"""Rules 41 to 43, one small board each, and mixes that feed each other."""

import pytest

import match3np as m3
from tests.engine.notation import board_line

LAST_TWO = (0, 2, 0, 3)  # the swap that makes a run of `1 1 2 1`
AFTER_ONE = (0, 3, 0, 4)  # the same, with one cell before it
SPARE_MOVES = "3 3 4 3 S 5 5 6 5"


@pytest.mark.parametrize(
    ("blast", "after"),
    [
        ("row", ". . . . / . S S 2 / C C C C / C C C C"),
        ("column", ". . . 2 / . S S C / . C C C / . C C C"),
        (3, ". . . 2 / . S S C / . . C C / C C C C"),
        ("board", ". . . . / . S S . / . . . . / . . . ."),
    ],
)
def test_an_effect_blasts(start, blast, after):
    obstacles = {"pot": {"on_removed": {"blast": blast}, "stops_lines": True}}
    board = "1 1 2 1 / pot S S C / C C C C / C C C C"
    assert board_line(start(board, obstacles=obstacles).play(LAST_TWO).after) == after


def test_on_hit_goes_off_at_each_hit_and_on_removed_at_the_last(example):
    obstacles = {"pot": {"on_hit": {"hits": "crate"}, "on_removed": {"hits": "box"}}}
    example("pot:2 1 1 2 1 X5 box  ->  pot . . . 2 X4 box", AFTER_ONE, obstacles=obstacles)
    example("pot 1 1 2 1 X5 box  ->  . . . . 2 X4 .", AFTER_ONE, obstacles=obstacles)


def test_each_key_takes_a_layer_from_every_chest_even_a_shielded_one(example):
    example("1+key 1+key 2 1 chest:3 chest+chain  ->  . . . 2 chest chain", LAST_TWO)


def test_the_fish_of_an_effect_go_for_what_a_goal_needs(example):
    picture = "pot 1 1 2 1 C C X1 C X1 X1  ->  . . . . 2 C C . C . ."
    example(picture, AFTER_ONE, goals={"crates": "all"}, obstacles={"pot": {"on_removed": {"fish": 3}}})


def test_an_obstacle_becomes_a_cell(example):
    obstacles = {"egg": {"on_removed": {"becomes": "5+grass"}}}
    assert example("egg 1 1 2 1  ->  5+grass . . . 2", AFTER_ONE, obstacles=obstacles).waves[0].origin == {
        (0, 4): (0, 4)
    }


def test_an_obstacle_that_changes_on_a_hit_is_taken_away_uncounted(example):
    obstacles = {"egg": {"on_hit": {"becomes": "X2"}}}
    turn = example("egg:3 1 1 2 1 egg  ->  X2 . . . 2 egg", AFTER_ONE, obstacles=obstacles, goals={"egg": 1})
    assert turn.goals == {"egg": (0, 1)}


def test_a_cell_that_is_put_leaves_out_what_has_no_room(example):
    obstacles = {"ice": {"place": "cover", "on_removed": {"becomes": "box+grass+chain"}}}
    picture = "1h+rug+ice 1+ice 2 1  ->  1h+rug+chain grass+box+chain . 2"
    example(picture, LAST_TWO, "saga", obstacles=obstacles | {"rug": {"place": "floor"}})


def test_a_mark_is_put_only_on_a_tile_without_one(example):
    obstacles = {"ice": {"place": "cover", "hit_by": ["beside"], "on_removed": {"becomes": "key"}}}
    picture = """
        1     1            2      1  ->  .     .        .  2
        3+ice 4+fuse:9+ice X1+ice S  ->  3+key 4+fuse:9 X1 S
    """
    example(picture, LAST_TWO, obstacles=obstacles)


def test_what_is_needed_comes_from_the_goals_that_are_still_unmet(example):
    obstacles = {"gift": {"like": "gift", "layers": 1}}
    example("gift 1 1 2 1  ->  5 . . . 2", AFTER_ONE, obstacles=obstacles, goals={"red": 3, "purple": 1, "score": 99})


def test_a_kind_can_refuse_to_be_given_as_what_is_needed(example):
    obstacles = {"gift": {"like": "gift", "layers": 1}, "urn": {"as_needed": False}}
    picture = "gift 1 1 2 1 S urn  ->  5 . . . 2 S urn"
    for seed in range(8):
        example(picture, AFTER_ONE, obstacles=obstacles, goals={"urn": 1, "purple": 1}, seed=seed)


def test_all_waits_for_what_can_still_turn_into_the_kind(start):
    keys = {"obstacles": {"bush": {"on_removed": {"becomes": "grass"}}}, "goals": {"grass": "all"}}
    turn = start("1+grass 1 2 1 S bush", **keys).play((0, 2, 0, 3))
    assert (turn.end_reason, turn.goals) == ("out_of_moves", {"grass": (1, 2)})
    assert start("1+grass 1 2 1 S X1", **keys).play((0, 2, 0, 3)).end_reason == "won"


def boards_after_each_move(start, left, obstacles, n_moves=1):
    """The board left of the spare moves, which are played from the right."""
    n_cells = len(left.split())
    game = start(f"{left} S+fence.left {SPARE_MOVES}", moves=9, obstacles=obstacles)
    turns = [game.play(max(game.legal_moves())) for _ in range(n_moves)]
    return [" ".join(board_line(turn.after).split()[:n_cells]) for turn in turns]


@pytest.mark.parametrize(
    ("makes", "first", "second"),
    [
        ({"what": "box"}, "hive S box 2+grass 1", "hive S box grass+box 1"),
        ({"what": ["box", "?+chain"]}, "hive S box 2+grass 1", "hive S box 2+grass+chain 1"),
        ({"what": "box", "count": 2}, "hive S box grass+box 1", "hive S box grass+box box"),
        ({"what": "box", "every": 2}, "hive S 1 2+grass 1", "hive S box 2+grass 1"),
        ({"what": "box", "reach": 2}, "hive S box 2+grass 1", "hive S box 2+grass 1"),
        ({"what": "box", "bare": True}, "hive S box 2+grass 1", "hive S box 2+grass box"),
        ({"what": "hive"}, "hive S 1 2+grass 1", "hive S 1 2+grass 1"),
    ],
    ids=["what", "a list", "count", "every", "reach", "bare", "itself, only next to it"],
)
def test_a_generator_puts_its_cells_on_the_nearest_free_tiles(start, makes, first, second):
    assert boards_after_each_move(start, "hive S 1 2+grass 1", {"hive": {"makes": makes}}, 2) == [first, second]


def test_generators_that_share_make_once_among_them_and_others_can_join(start):
    def n_boxes(obstacles):
        return boards_after_each_move(start, "1 hive S hive 2", obstacles)[0].count("box")

    shared = {"hive": {"makes": {"what": "box", "shared": True}}}
    assert n_boxes({"hive": {"makes": {"what": "box"}}}) == 2
    assert n_boxes(shared) == 1
    assert boards_after_each_move(start, "wasp 1", shared | {"wasp": {"makes": {"joins": "hive"}}}) == ["wasp box"]


@pytest.mark.parametrize(("shared", "made"), [(False, {(0, 8)}), (True, set())])
def test_unless_hit_skips_the_generator_that_was_hit_or_all_that_share(start, shared, made):
    obstacles = {"hive": {"layers": 2, "makes": {"what": "box", "unless_hit": True, "shared": shared}}}
    game = start("hive 1 1 2 1 S S hive 5 S 3 3 4 3", moves=2, obstacles=obstacles)
    assert game.play(AFTER_ONE).made == made


def test_a_generator_under_a_shield_or_behind_a_wall_makes_nothing(start):
    obstacles = {"hive": {"makes": {"what": "box"}}}
    for left in ("hive+chain 1", "hive 1+fence.left"):
        assert boards_after_each_move(start, left, obstacles) == [left]


def test_a_generator_of_generators_fills_the_board_and_the_game_ends(start):
    obstacles = {"ant": {"hit_by": [], "makes": {"what": "bee", "count": 2}}}
    obstacles["bee"] = {"hit_by": [], "makes": {"what": "ant", "count": 2}}
    game = start("ant ? ? ? ? ? /" + " ? ? ? ? ? ? /" * 5, refill=True, moves=1000, colors=4, obstacles=obstacles)
    while not game.end_reason:
        game.play(game.legal_moves()[0])
    assert (game.end_reason, game.moves_used <= 4) == ("no_moves", True)


def test_effects_in_a_ring_go_off_once_each(example):
    obstacles = {"ant": {"on_hit": {"hits": "bee"}}, "bee": {"on_hit": {"hits": "ant"}}}
    example("ant:7 1 1 2 1 bee:7  ->  ant:5 . . . 2 bee:6", AFTER_ONE, obstacles=obstacles)


def test_a_match_under_shields_that_last_ends_its_cascade_and_is_part_of_later_waves(start):
    obstacles = {"cage": {"place": "cover", "lasting": True}}
    game = start("5+cage 5+cage 5+cage S 1 1 2 1", moves=2, obstacles=obstacles, goals={"cage": {"hits": 99}})
    waves = game.play((0, 6, 0, 7)).waves
    assert [(wave.n_cleared, wave.goals) for wave in waves] == [(3, {"cage": (3, 99)}), (0, {"cage": (6, 99)})]


@pytest.mark.parametrize(
    "feeding",
    [
        {"conveyors": [[[0, 7], [0, 8]]]},
        {"obstacles": {"box": {"hit_by": [], "opens_at": {"red": 3}, "on_removed": {"becomes": "box"}}}},
    ],
    ids=["a conveyor that matches for ever", "an obstacle that opens and comes back"],
)
def test_a_mix_that_would_never_end_is_cut_off_and_says_so(feeding):
    level = m3.Level(board="1 1 2 1 S 7 7 box 7", moves=1, spawners=[{"columns": [5, 6, 7], "colors": ["cyan"]}])
    assert m3.simulate(level, "random", 1, rng=0).games.end_reason.tolist() == ["completed"]
    with pytest.warns(m3.Match3Warning, match="cut off"):
        games = m3.simulate(level.replace(**feeding), "random", 1, rng=0).games
    assert (games.end_reason.tolist(), games.longest_cascade.tolist()) == (["endless"], [10_000])
