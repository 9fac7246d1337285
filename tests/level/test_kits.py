import re

import pytest

import match3np as m3
from tests.level.kit_files import GARDEN, candy, record, tile

STONE = tile("SpecialBlockTile", "Unbreakable")


@pytest.fixture
def imported(saved):
    """Gives the level and the text of all its warnings."""

    def read(text):
        with pytest.warns(m3.Match3Warning) as caught:
            level = m3.read_level(saved(text, "7.txt"))
        notes = "\n".join(str(warning.message) for warning in caught)
        assert "points are counted differently" in notes
        return level, notes

    return read


def garden(mode, counts, items):
    return (
        GARDEN.replace("MODE 3", f"MODE {mode}").replace("COUNT 0/0", f"COUNT {counts}").replace("S 1/2", f"S {items}")
    )


@pytest.mark.parametrize(
    "text",
    [
        GARDEN,
        "\ufeff" + GARDEN.replace("\n", "\r\n").rstrip(),
        "Level 7\n\n" + GARDEN.lower().replace("\n", " \n\n"),
        GARDEN.replace(" ", "\t"),
        GARDEN.replace(" ", ",").replace("00,10", "0,10"),
    ],
    ids=range(5),
)
def test_garden_layout_limit_and_goals(imported, text):
    goals = {"score": 900, "jelly": "all"}
    board, jelly = "# ? ? # / ? ?L X1 ? / ? ? ? C", "..../.1../211."
    assert imported(text)[0] == m3.Level(name="7", moves=18, rules="saga", board=board, jelly=jelly, goals=goals)


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        (garden(0, "5/5", "1/2"), {}),
        (garden(1, "5/9", "3/1"), {"blue": 5, "red": 9}),
        (garden(1, "5/0", "0/1"), {}),
        (garden(1, "5/9", "2/2"), {"green": 9}),
        (garden(1, "5/0", "6/0"), {"orange": 5}),
        (garden(2, "1/2", "1/2"), {"ingredients": 3}),
    ],
)
def test_garden_modes(imported, text, goals):
    assert imported(text)[0].goals == goals | {"score": 900}


def test_candy_tiles_and_elements(imported):
    tiles = [
        record("HoleTile", elementType="Honey"),
        None,
        tile("CandyTile", "BlueCandy", "Honey"),
        tile("SpecialCandyTile", "RedCandyHorizontalStriped", "Syrup2"),
        tile("SpecialCandyTile", "YellowCandyVerticalStriped", "Syrup1"),
        tile("SpecialCandyTile", "OrangeCandyWrapped", "Ice"),
        tile("SpecialCandyTile", "ColorBomb"),
        tile("SpecialBlockTile", "Marshmallow", "Ice"),
        tile("SpecialBlockTile", "Chocolate", "Ice"),
        tile("SpecialBlockTile", "Unbreakable", "Honey"),
        tile("CollectableTile", "Cherry"),
    ]
    level, notes = imported(candy(tiles, width=6, height=2))
    assert " ".join(level.board.split()) == "# ? 3 1h 4v 6wL * @L C S I ?"
    assert level.jelly == ". . 1 2 1 .\n. . . . . ."
    assert (level.moves, level.colors) == (20, ("red", "green", "blue", "purple", "orange"))
    assert "ice is left out at (1, 2)" in notes
    assert "jelly under a stone could never be cleared, and is left out at (1, 3)" in notes


def test_candy_goals(imported):
    tiles = [tile(element="Syrup2"), tile(element="Ice"), tile("SpecialBlockTile", "Chocolate")]
    goals = [
        record("ReachScoreGoal", score=700),
        record("CollectCandyGoal", candyType="Purple", amount=12),
        record("CollectElementGoal", elementType="Syrup2", amount=1),
        record("CollectElementGoal", elementType="Syrup1", amount=1),
        record("CollectElementGoal", elementType="Ice", amount=5),
        record("CollectSpecialBlockGoal", specialBlockType="Marshmallow", amount=2),
        record("CollectSpecialBlockGoal", specialBlockType="Unbreakable", amount=2),
        record("CollectCollectableGoal", collectableType="Cherry", amount=1),
        record("CollectCollectableGoal", collectableType="Watermelon", amount=2),
        record("DestroyAllChocolateGoal"),
    ]
    level, notes = imported(candy(tiles, goals))
    assert level.goals == {"purple": 12, "score": 700, "jelly": 2, "locks": 1, "chocolate": "all", "ingredients": 3}
    assert level.spawners == ({"drops": {"ingredient": 0.1}},)
    for note in ("locks = 5 is lowered to 1", "swirls = 2 is left out", "2 Unbreakable has no equivalent"):
        assert note in notes


def test_a_wall_of_unbreakables_neither_starves_cells_nor_traps_ingredients(imported):
    level, notes = imported(candy([tile("CollectableTile", "Cherry"), None, None, *[STONE] * 3], width=3))
    assert (0, 0) in level.exits
    assert level.spawners == ({"cells": ((2, 0), (2, 1), (2, 2))},)
    assert "spawners are added" in notes
    assert "exits are added" in notes


def test_fixed_tiles_without_a_move_are_dealt_at_random(imported):
    tiles = [tile(name=f"{('Red', 'Green', 'Blue')[(row + col) % 3]}Candy") for row in range(3) for col in range(3)]
    level, notes = imported(candy(tiles, width=3, height=3))
    assert level._layout.dealt.all()
    assert "no legal move" in notes


def test_a_random_tile_that_no_color_fits_is_fixed(imported):
    names = {"R": "RedCandy", "G": "GreenCandy", "B": "BlueCandy", "?": "RandomCandy"}
    tiles = [tile(name=names[letter]) for letter in "RR?GG??B????B??"]
    level, notes = imported(candy(tiles, availableColors=["Red", "Green", "Blue"]))
    assert "every color would complete a run at (0, 2)" in notes
    assert m3.Game(level, rng=0).board[0].tolist() == [1, 1, 1, 2, 2]


REFUSED = [
    (GARDEN.replace("LIMIT 0/18", "LIMIT 1/60"), "line 3, LIMIT: a time limit (60 seconds) is not supported"),
    (GARDEN.replace("MODE 3", "MODE 4"), "line 1, MODE"),
    (GARDEN.replace("14", "19"), "line 9, cell (1, 2): the cell '19' is not supported"),
    (GARDEN.replace(" 17", ""), "line 10, row 2: has 3 cells"),
    (GARDEN.replace("4/3", "4/4"), "3 rows follow"),
    (GARDEN.replace("COLOR LIMIT 5\n", ""), "COLOR LIMIT is missing"),
    (GARDEN + "BOMBS 2", "line 11: the line 'BOMBS 2' is not supported"),
    (candy(limitType="Time"), "limitType: a time limit (20 seconds)"),
    (candy(width=0, height=0), "the level is blank"),
    (candy([tile("PortalTile")]), "line 9, tiles[0].$type: 'PortalTile' is not supported"),
    (candy(goals=[record("BossGoal")]), "'BossGoal' is not supported"),
    (candy(tiles=[None]), "has 1 tiles, but 5x5 cells need 25"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_what_has_no_equivalent_is_refused_by_name(saved, text, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.read_level(saved(text))
