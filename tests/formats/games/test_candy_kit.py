import re

import pytest

import match3np as m3
from tests.formats.games.samples import candy, record, tile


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
        record("CollectElementGoal", elementType="Ice", amount=5),
        record("CollectSpecialBlockGoal", specialBlockType="Marshmallow", amount=2),
        record("CollectSpecialBlockGoal", specialBlockType="Unbreakable", amount=2),
        record("CollectCollectableGoal", collectableType="Cherry", amount=1),
        record("CollectCollectableGoal", collectableType="Watermelon", amount=2),
        record("DestroyAllChocolateGoal"),
    ]
    level, notes = imported(candy(tiles, goals))
    assert level.goals == {"purple": 12, "score": 700, "syrup1": 1, "ice": 1, "chocolate": "all", "ingredients": 3}
    assert level.spawners == ({"drops": {"ingredient": 0.1}},)
    for note in ("for ice is lowered", "for marshmallow is left out", "for Unbreakable is left out"):
        assert note in notes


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
    (candy([tile("PortalTile")]), "line 9, tiles[0].$type: 'PortalTile' is not supported"),
    (candy(goals=[record("BossGoal")]), "'BossGoal' is not supported"),
    (candy(tiles=[None]), "has 1 tiles, but 5x5 cells need 25"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refusals_name_their_cause(saved, text, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.read_level(saved(text))
