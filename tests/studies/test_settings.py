import pytest

import match3np as m3
from match3np._studies.settings import with_settings
from tests.studies.levels import SMALL, YARD

URN = {"layers": 2, "falls": True}


@pytest.mark.parametrize(
    ("level", "values", "keys"),
    [
        (SMALL, {"size": 8}, {"rows": 8, "cols": 8}),
        (SMALL, {"colors.red": 2, "colors": 3}, {"colors": {"red": 2, "green": 1, "blue": 1}}),
        (SMALL, {"rules": "saga", "rules.slide": False}, {"rules": {"preset": "saga", "slide": False}}),
        (SMALL, {"goals.red": 5, "goals.score": 9}, {"goals": {"red": 5, "blue": 9, "score": 9}}),
        (SMALL, {"scoring.points": 1}, {"scoring": {"points": 1}}),
        (SMALL, {"obstacles.urn.layers": 3}, {}),
        (SMALL, {"boosters": 2, "rules": "saga"}, {"rules": "saga", "boosters": ["striped", "wrapped"]}),
        (YARD, {"boosters": "fish+striped"}, {"boosters": ["fish", "striped"]}),
        (YARD.replace(boosters=["fish"]), {"boosters": 2}, {"boosters": ["fish", "fish"]}),
        (YARD.replace(boosters=["fish"]), {"boosters": "none"}, {"boosters": None}),
        (YARD, {"obstacles.urn.layers": 3}, {"obstacles": {"urn": URN | {"layers": 3}}}),
        (YARD, {"obstacles.grass.layers": 2}, {"obstacles": {"urn": URN, "grass": {"like": "grass", "layers": 2}}}),
        (YARD, {"goals.mailbox.hits": 9}, {"goals": {"urn": "all", "mailbox": {"hits": 9}}}),
        (YARD, {"goals.mailbox": 9, "goals.urn.hits": 2}, {"goals": {"urn": {"hits": 2}, "mailbox": {"hits": 9}}}),
    ],
)
def test_settings_are_named_as_in_a_level_file(level, values, keys):
    assert with_settings(level, values) == level.replace(**keys)


def test_crates_of_one_layer_follow_their_kind():
    level = with_settings(m3.Level(board="X1 crate X2 1 1 2 1"), {"obstacles.crate.layers": 4})
    assert m3.Game(level).obstacles["crate"][0, :3].tolist() == [4, 4, 2]


def test_a_part_of_a_trait_leaves_its_other_parts():
    level = m3.Level(board="? ? ? ? / ? ? ? ? / ? ? ? fountain")
    making = with_settings(level, {"obstacles.fountain.makes.every": 5}).obstacles["fountain"]["makes"]
    assert making == {"what": "chocolate", "every": 5, "reach": 1}


@pytest.mark.parametrize(
    ("level", "setting", "phrase"),
    [
        (YARD, "obstacles.urm.layers", "there is no urm; did you mean 'urn'"),
        (YARD, "obstacles.vase.layers", "there is no vase"),
        (YARD, "obstacles.urn.layer", "did you mean 'layers'"),
        (YARD, "urn.layers", "did you mean 'obstacles.urn.layers'"),
        (m3.Level(board="X2 1 1 2 1", goals={"red": 3}), "obstacles.crate.layers", "a number of its own"),
        (YARD.replace(board=YARD.board.replace("urn", "urn:3")), "obstacles.urn.layers", "a number of its own"),
        (SMALL, "boosters", "no specials"),
    ],
)
def test_a_setting_that_would_change_nothing_is_refused(level, setting, phrase):
    with pytest.raises(ValueError, match=phrase):
        m3.sweep(level, {setting: [1, 2]}, n_games=10**12)
    with pytest.raises(ValueError, match=phrase):
        m3.tune(level, 0.5, setting=setting, n_games=10**12)
