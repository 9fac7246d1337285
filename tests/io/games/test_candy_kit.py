import re

import pytest

import match3np as m3
from tests.cli.running import run
from tests.io.games.samples import candy, record, tile


def test_tiles_and_elements(imported):
    tiles = [
        record("HoleTile", elementType="Honey"),
        None,
        tile("CandyTile", "BlueCandy", "Honey"),
        tile("SpecialCandyTile", "RedCandyHorizontalStriped", "Syrup2"),
        tile("SpecialCandyTile", "YellowCandyVerticalStriped", "Syrup1"),
        tile("SpecialCandyTile", "OrangeCandyWrapped", "Ice"),
        tile("SpecialCandyTile", "ColorBomb"),
        tile("SpecialBlockTile", "Marshmallow", "Ice"),
        tile("SpecialBlockTile", "Chocolate"),
        tile("SpecialBlockTile", "Unbreakable", "Honey"),
        tile("CollectableTile", "Cherry"),
    ]
    level, notes = imported(candy(tiles, width=6, height=2, score2=200, score3=300))
    assert " ".join(level.board.split()) == "# . 3+honey 1h+syrup1+syrup2 4v+syrup1 6w+ice * marshmallow+ice C S I ?"
    assert (level.moves, level.stars) == (20, (100, 200, 300))
    assert level.colors == ("red", "green", "blue", "purple", "orange")
    assert "an element on an Unbreakable could never be cleared" in notes


def test_goals(imported):
    tiles = [tile(element="Syrup2"), tile(element="Ice"), tile("SpecialBlockTile", "Chocolate")]
    goals = [
        record("ReachScoreGoal", score=700),
        record("CollectCandyGoal", candyType="Purple", amount=12),
        record("CollectCandyGoal", candyType="Purple", amount=5),
        record("CollectElementGoal", elementType="Syrup1", amount=1),
        record("CollectElementGoal", elementType="Ice", amount=1),
        record("CollectSpecialBlockGoal", specialBlockType="Unbreakable", amount=0),
        record("CollectCollectableGoal", collectableType="Cherry", amount=1),
        record("CollectCollectableGoal", collectableType="Watermelon", amount=2),
        record("DestroyAllChocolateGoal"),
    ]
    level, _ = imported(candy(tiles, goals))
    assert level.goals == {"purple": 12, "score": 700, "syrup1": 1, "ice": 1, "chocolate": "all", "ingredients": 3}
    assert level.spawners == ({"drops": {"ingredient": 0.1}},)


def cherries(amount):
    return record("CollectCollectableGoal", collectableType="Cherry", amount=amount)


def test_a_watermelon_does_not_count_for_cherries(imported):
    level, _ = imported(candy([tile("CollectableTile", "Watermelon")], [cherries(2)]))
    assert (level.board.split()[0], level.goals) == ("watermelon", {"cherry": 2})
    assert level.spawners == ({"drops": {"cherry": 0.1}},)


def blocks(name, amount):
    return record("CollectSpecialBlockGoal", specialBlockType=name, amount=amount)


HONEY = record("CollectElementGoal", elementType="Honey", amount=2)
UNWINNABLE = [
    (candy([tile(element="Honey")], [HONEY]), "honey = 2 cannot be reached: the level has only 1"),
    (candy([tile(element="Honey"), tile("SpecialBlockTile", "Unbreakable", "Honey")], [HONEY]), "has only 1"),
    (candy(goals=[blocks("Marshmallow", 1)]), "marshmallow = 1 cannot be reached: the level has none"),
    (candy([tile("SpecialBlockTile", "Unbreakable")], [blocks("Unbreakable", 1)]), "1 Unbreakable cannot be reached"),
    (candy(goals=[record("CollectCandyGoal", candyType="Yellow", amount=5)]), "no yellow tile ever appears"),
]


@pytest.mark.parametrize(("text", "message"), UNWINNABLE, ids=[message for _, message in UNWINNABLE])
def test_a_goal_that_cannot_be_met_is_an_error(saved, capsys, text, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.read_level(saved(text, "7.json"))
    done = run(capsys, "check", saved(text, "7.json"))
    assert done.status and message in done.out + done.err


@pytest.mark.parametrize("has_bonus_round", [True, False])
def test_star_rates_are_given_only_where_moves_left_earn_nothing(imported, has_bonus_round):
    goals = [record("CollectCandyGoal", candyType="Blue", amount=3)]
    stars = {"score1": 10, "score2": 20, "score3": 10**6}
    level, notes = imported(candy(goals=goals, awardSpecialCandies=has_bonus_round, **stars))
    results = m3.simulate(level, "random", n_games=20, rng=0, workers=1)
    assert level.stars == (10, 20, 10**6)
    assert results.star_rates == results.summary()["star_rates"] == ([] if has_bonus_round else [1, 1, 0])
    assert ("no star rates" in notes, "3 stars" not in str(results)) == (has_bonus_round, has_bonus_round)
    if has_bonus_round:
        with pytest.raises(ValueError, match="bonus round that is not played"):
            results.star_thresholds()


def test_a_match_beside_an_iced_marshmallow_takes_it_and_one_layer_of_syrup(imported):
    names = {"R": "RedCandy", "G": "GreenCandy", "B": "BlueCandy"}
    tiles = [tile(name=names[letter]) for letter in "RRGRGBBG"]
    tiles[1], tiles[4] = tile(name="RedCandy", element="Syrup2"), tile("SpecialBlockTile", "Marshmallow", "Ice")
    level, _ = imported(candy(tiles, width=4, height=2))
    wave = m3.Game(level, rng=0).play((0, 3, 0, 2)).waves[0]
    assert set(wave.obstacles_removed) == {"marshmallow", "syrup2"}
    assert wave.score == 50


def test_cells_under_a_block_stay_empty(imported):
    tiles = [tile()] * 16 + [tile("SpecialBlockTile", "Unbreakable"), tile(), tile(), tile(), None]
    level, _ = imported(candy(tiles, width=4, height=6))
    assert m3.Game(level, rng=0).board[5, 0] == 0


def test_fixed_tiles_without_a_move_are_dealt_at_random(imported):
    tiles = [tile(name=f"{('Red', 'Green', 'Blue')[(row + col) % 3]}Candy") for row in range(3) for col in range(3)]
    level, notes = imported(candy(tiles, width=3, height=3))
    assert set(level.board.split()) == {"?"}
    assert "no legal move" in notes


def test_a_random_tile_that_no_color_fits_is_fixed(imported):
    names = {"R": "RedCandy", "G": "GreenCandy", "B": "BlueCandy", "?": "RandomCandy"}
    tiles = [tile(name=names[letter]) for letter in "RR?GG??B????B??"]
    level, notes = imported(candy(tiles, availableColors=["Red", "Green", "Blue"]))
    assert "every color would complete a run" in notes
    assert m3.Game(level, rng=0).board[0].tolist() == [1, 1, 1, 2, 2]


REFUSED = [
    (candy(limitType="Time"), "limit: a time limit (20 seconds)"),
    (candy(width=0, height=0), "the level is blank"),
    (candy([tile("PortalTile")]), "line 6, tiles[0], cell (0, 0): the code 'PortalTile,RandomCandy' is not"),
    (candy(goals=[record("BossGoal")]), "'BossGoal' is not supported"),
    (candy(availableColors=["Red", "Blue"]), "at least 3"),
    (candy([record("CandyTile", type="RandomCandy", element="Ice")]), "(0, 0): the key elementType is missing"),
    (candy().replace('"goals"', '"aims"'), "the key goals is missing"),
    (candy(goals=[record("DestroyAllChocolateGoal"), blocks("Chocolate", 3)]), "for more than the board has"),
    (candy(tiles=[None]), "has 1 cells, but 5 rows of 5 need 25"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refusals_name_their_cause(saved, text, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.read_level(saved(text))
