"""Declaring obstacles, and naming them in cells."""

import dataclasses
import re

import pytest

import match3np as m3
from match3np._level.contents import Filling, Part, Tile
from match3np._level.effects.effect import CellChoice, Effect, Trigger
from match3np._level.obstacles.catalog import NO_SHORTHAND, SHORTHANDS
from match3np._level.obstacles.kind import Hit, Look, Making, Obstacle, Place
from match3np._level.vocabulary import catalog


def last_hit(**keys):
    return (Effect(Trigger.REMOVED, **keys),)


def kind(**traits):
    return m3.Level(obstacles={"urn": traits})._kinds["urn"]


@pytest.mark.parametrize(
    ("place", "hit_by", "holds", "shields"),
    [
        ("piece", Hit.BESIDE | Hit.BLAST, False, True),
        ("floor", Hit.CLEAR | Hit.BLAST, False, True),
        ("cover", Hit.MATCH | Hit.BLAST, True, True),
        ("mark", Hit.MATCH | Hit.BLAST, False, False),
        ("wall", Hit(0), False, False),
    ],
)
def test_defaults_follow_the_place(place, hit_by, holds, shields):
    usual = {"hit_by": hit_by, "holds": holds, "shields": shields, "swaps": place == "mark"}
    assert kind(place=place) == Obstacle("urn", Place(place), **usual)


def test_defaults_follow_other_traits():
    assert (kind(falls=True).swaps, kind(falls=True, swaps=False).swaps) == (True, False)
    assert kind(place="floor", paints=True).hit_by == Hit(0)
    assert [kind(makes={"what": what}).makes.reach for what in ("urn", "urn:2", "box", ["urn", "box"])] == [1, 1, 0, 0]


@pytest.mark.parametrize("name", SHORTHANDS)
def test_a_kind_like_another_has_all_but_its_shorthand(name):
    model = catalog()[name]
    itself = model.makes and dataclasses.replace(model.makes, what=(Filling(parts=(Part("urn", 1),)),))
    assert kind(like=name) == dataclasses.replace(
        model, name="urn", makes=itself, look=Look(name), shorthand=NO_SHORTHAND
    )


def test_a_kind_with_a_token_takes_layers_as_any_other():
    level = m3.Level(board="crate:6 X7 chocolate:2 swirl:3+lock ?+lock:2 ?+jelly:7 CL 1 1 2 1")
    assert level.board.split()[:7] == ["X6", "X7", "chocolate:2", "swirl:3+lock", "?+lock:2", "?", "C+lock"]
    assert m3.Level(**level.to_dict()) == level and level.jelly.split()[5] == "7"
    assert m3.Game(level).obstacles["lock"][0, 3:7].tolist() == [1, 2, 0, 1]


def test_a_studio_can_declare_its_own_crate_and_keep_the_token_and_the_goal():
    obstacles = {"crate": {"layers": 3, "falls": True}}
    level = m3.Level(board="crate X1 X2 1 1 2 1", obstacles=obstacles, goals={"crate": "all"}, scoring={"crates": 5})
    assert (level.board.split()[:3], dict(level.goals)) == (["crate", "X1", "X2"], {"crates": "all"})
    assert m3.Game(level).obstacles["crate"][0, :3].tolist() == [3, 1, 2]
    assert (level._kinds["crate"].falls, level._kinds["crate"].points) == (True, 5)


def test_jelly_that_is_no_plain_floor_stays_out_of_the_grid():
    obstacles = {"jelly": {"place": "cover"}}
    assert m3.Level(board="?+jelly ? ? ?", obstacles=obstacles).jelly is None
    with pytest.raises(m3.LevelError, match="holds only a plain floor"):
        m3.Level(jelly="1 . . .", obstacles=obstacles)


def test_like_follows_a_line_of_kinds_and_own_traits_win():
    declared = {"big": {"like": "urn", "layers": 5}, "urn": {"like": "vase", "color": 3}, "vase": {"like": "Vase"}}
    big = m3.Level(obstacles=declared)._kinds["big"]
    assert (big.layers, big.color, big.falls) == (5, 3, True)
    assert kind(like="keg", on_removed={}).on_removed == ()
    assert not m3.Level(obstacles={"vase": {}})._kinds["vase"].falls


def test_the_catalog_plays_as_it_was_released():
    """Stored levels hold only these names. Entries may be added, and none may change."""
    cover, floor = {"place": Place.COVER, "holds": True}, {"place": Place.FLOOR}
    by_match, by_beside = Hit.MATCH | Hit.BLAST, Hit.BESIDE | Hit.BLAST
    mark = {"place": Place.MARK, "hit_by": by_match, "shields": False, "swaps": True}
    wall = {"place": Place.WALL, "shields": False}
    released = [
        Obstacle("box"),
        Obstacle("vase", layers=2, falls=True, swaps=True),
        Obstacle("safe", layers=2, hit_by=Hit.BLAST),
        Obstacle("cupboard", layers=8, size=(2, 2)),
        Obstacle("mailbox", lasting=True),
        Obstacle("keg", falls=True, swaps=True, on_removed=last_hit(blast=3)),
        Obstacle("nest", layers=3, on_removed=last_hit(fish=3)),
        Obstacle("gift", layers=2, on_removed=last_hit(becomes=CellChoice(("needed",)))),
        Obstacle("fountain", hit_by=Hit(0), makes=Making((Filling(parts=(Part("chocolate", 1),)),), every=2, reach=1)),
        Obstacle("chest", hit_by=Hit(0)),
        Obstacle("key", **mark, on_removed=last_hit(hits="chest")),
        Obstacle("fuse", **mark, countdown=15),
        Obstacle("grass", **floor, hit_by=Hit.CLEAR | Hit.BLAST),
        Obstacle("carpet", **floor, hit_by=Hit(0), paints=True),
        Obstacle("honey", **cover, hit_by=by_beside, hides=True),
        Obstacle("chain", **cover, hit_by=by_match),
        Obstacle("bubble", Place.COVER, hit_by=by_match, swaps=True, shields=False),
        Obstacle("fence", **wall, hit_by=Hit(0)),
        Obstacle("bricks", **wall, layers=2, hit_by=by_beside),
    ]
    assert [dataclasses.replace(catalog()[entry.name], look=Look()) for entry in released] == released


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("grass", "?+grass"),
        ("Grass:2+3", "3+grass:2"),
        ("fence.Left+honey+fuse:9+grass", "?+grass+fuse:9+honey+fence.left"),
        ("bricks:1.top+bricks.right", "?+bricks.right+bricks.top:1"),
        ("grass+carpet", "?+carpet+grass"),
        ("crate:3", "X3"),
        ("lock", "?L"),
        ("swirl+lock+chain", "@L+chain"),
        ("chain+lock", "?+chain+lock"),
        ("X2+lock", "X2+lock"),
        (".+chain", ".+chain"),
        ("blue+key", "3+key"),
        ("grass+jelly:2", "?+grass+jelly:2"),
        ("vase:3", "vase:3"),
    ],
)
def test_a_cell_has_one_spelling(typed, written):
    assert m3.Level(board=typed).board == m3.Level(board=written).board == written


def test_jelly_in_a_cell_is_the_jelly_of_the_grid():
    assert m3.Level(board="jelly:2+grass X1+jelly") == m3.Level(board="grass X1", jelly="2 1")


def test_a_typed_number_stays_when_the_kind_changes():
    level = m3.Level(board="urn urn:2", obstacles={"urn": {"layers": 2}}).replace(obstacles={"urn": {"layers": 4}})
    assert level._layout.start.obstacles["urn"].tolist() == [[4, 2]]


def test_one_number_holds_for_a_whole_large_object():
    start = m3.Level(board="cupboard cupboard:30 cupboard cupboard / " + "cupboard " * 4)._layout.start
    assert start.obstacles["cupboard"].tolist() == [[30, 30, 8, 8]] * 2


def test_a_name_alone_in_its_row_is_one_cell():
    assert m3.Level(board="box/?+grass/sic", obstacles={"sic": {}}).shape == (3, 1)


def test_only_the_kinds_in_use_count_and_they_are_in_order():
    declared = {f"kind{n}": {} for n in range(40)}
    layout = m3.Level(board="kind7 ?+key fountain X1", obstacles=declared)._layout
    assert list(layout.obstacles) == ["crate", "chocolate", "chest", "fountain", "key", "kind7"]
    rows = [[*declared, "box", "?", "?", "?"][start : start + 11] for start in (0, 11, 22, 33)]
    with pytest.raises(m3.LevelError, match="uses 41 kinds, and the limit is 40"):
        m3.Level(board=rows, obstacles=declared)


def test_a_cell_that_is_put_on_the_board_may_lack_a_piece():
    made = kind(makes={"what": ["grass", "2+fuse:3"]}).makes.what
    assert made == (Filling(None, (Part("grass", 1),)), Filling(Tile(2), (Part("fuse", 1, 3),)))


SENSELESS = [
    ({"layer": 2}, "obstacles.urn.layer: unknown trait 'layer'; did you mean 'layers'"),
    ({"place": "flor"}, "did you mean 'floor'"),
    ({"hit_by": ["besides"]}, "hit_by[0]: unknown value 'besides'; did you mean 'beside'"),
    ({"like": "vaze"}, "unknown obstacle 'vaze'; did you mean 'vase'"),
    ({"like": "urn"}, "unknown obstacle 'urn'"),
    ({"layers": 8}, "layers go up to 7 without a size"),
    ({"layers": 64, "size": [2, 2]}, "from 1 to 63"),
    ({"countdown": 128}, "to 127"),
    ({"size": [2]}, "has 1 entries, and needs 2"),
    ({"look": {"label": "long"}}, "the limit is 3"),
    ({"look": {"color": "#12"}}, "is no color"),
    ({"place": "cover", "hides": True, "swaps": True}, "hides and swaps make no sense together"),
    ({"hides": True}, "hides is for a cover, and the place of urn is piece"),
    ({"place": "floor", "holds": True}, "holds is for a mark or a cover"),
    ({"place": "floor", "falls": True}, "falls is for a piece"),
    ({"place": "floor", "swaps": True}, "swaps is for a piece or a mark or a cover"),
    ({"exits": True}, "exits needs falls"),
    ({"hit_by": ["clear"]}, "no tile to clear"),
    ({"place": "cover", "hit_by": ["clear"]}, "a cover that shields"),
    ({"place": "mark", "shields": True, "hit_by": ["clear"]}, "a mark that shields"),
    ({"place": "wall", "hit_by": ["match"]}, "hit_by has match, but a wall"),
    ({"place": "wall", "countdown": 3}, "countdown makes no sense for a wall"),
    ({"place": "wall", "makes": {"what": "box"}}, "makes makes no sense for a wall"),
    ({"place": "wall", "on_hit": {"becomes": "box"}}, "becomes makes no sense for a wall"),
    ({"place": "cover", "size": [2, 2]}, "size is for a piece or a floor"),
    ({"size": [1, 2], "falls": True}, "size and falls"),
    ({"size": [1, 2], "swaps": True}, "size and swaps"),
    ({"paints": True}, "paints is for a floor"),
    ({"like": "carpet", "layers": 2}, "paints and layers"),
    ({"like": "carpet", "hit_by": ["blast"]}, "paints and hit_by"),
    ({"like": "carpet", "opens_at": {"red": 3}}, "paints and opens_at"),
    ({"on_hit": {"blast": 4}}, "must be odd"),
    ({"on_hit": {"hits": "chst"}}, "did you mean 'chest'"),
    ({"on_hit": {"hits": "carpet"}}, "paint and never damaged"),
    (
        {"on_removed": {"becomes": "cupboard"}},
        "cupboard is large, so only the board, scatter or one of its size can place it",
    ),
    ({"on_removed": {"becomes": "#"}}, "cannot be put on the board"),
    ({"makes": {"what": "fence.top"}}, "fence is a wall, so only"),
    ({"makes": {"what": "carpet"}}, "carpet is paint, so only"),
    ({"makes": {"what": "grass+jelly"}}, "two floors"),
    ({"makes": {"what": ["box"] * 33}}, "limit of 32"),
    ({"makes": {"joins": "fountain"}}, "makes nothing with shared = true"),
    ({"makes": {"joins": "chocolate", "count": 2}}, "joins and count"),
    ({"opens_at": {"red": 1, "blue": 1}}, "takes one count"),
]


@pytest.mark.parametrize(("traits", "message"), SENSELESS, ids=[message for _, message in SENSELESS])
def test_senseless_traits_are_refused_by_name(traits, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        kind(**traits)


REFUSED = [
    ({"obstacles": {"crates": {}}}, "already has a meaning"),
    ({"obstacles": {"x1": {}}}, "already has a meaning"),
    ({"obstacles": {"red": {}}}, "already has a meaning"),
    ({"obstacles": {"a+b": {}}}, "cannot be an obstacle's name"),
    ({"obstacles": {"a": {"like": "b"}, "b": {"like": "a"}}}, "circle: a -> b -> a"),
    ({"obstacles": {"jam": {"like": "carpet"}}, "board": "jam carpet"}, "one kind of paint"),
    (
        {"obstacles": {"urn": {"on_hit": {"becomes": "?h"}}}, "board": "urn ?"},
        "obstacles.urn: the rules have no striped",
    ),
    ({"board": "? cubboard"}, "cell (0, 1): unknown obstacle 'cubboard'; did you mean 'cupboard'"),
    ({"board": "? ?+"}, "lacks a part"),
    ({"board": "? 2+box"}, "has 2 pieces"),
    ({"board": "? key+fuse+tag", "obstacles": {"tag": {"place": "mark"}}}, "has 3 marks"),
    ({"board": "? honey+chain+lock"}, "has 3 covers"),
    ({"board": "? grass+grass"}, "has grass twice"),
    ({"board": "? fence.top+bricks.top"}, "a wall on its top twice"),
    ({"board": "? box+key"}, "only a tile can carry"),
    ({"board": "? #+grass"}, "a hole holds nothing"),
    ({"board": "? fence"}, "needs one side"),
    ({"board": "? box.top"}, "only a wall has a side"),
    ({"board": "? box:8"}, "layers from 1 to 7, not '8'"),
    ({"board": "? fuse:0"}, "a countdown from 1 to 127"),
    ({"board": "? lock:8"}, "lock can have layers from 1 to 7"),
    ({"board": "? S+carpet"}, "cannot lie under a piece that stays"),
    ({"board": "? grass+carpet", "jelly": ". 1"}, "2 floors at most"),
    ({"board": "? jelly", "jelly": ". 1"}, "has jelly in this cell already"),
    ({"board": "cupboard cupboard/cupboard ?"}, "lacks the cell (1, 1)"),
    ({"board": "cupboard:2 cupboard:3/cupboard cupboard"}, "different numbers"),
    ({"board": "cupboard cupboard/cupboard cupboard", "conveyors": [[[0, 0], [0, 1]]]}, "cannot lie on a conveyor"),
]


@pytest.mark.parametrize(("keys", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refused(keys, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.Level(**keys)
