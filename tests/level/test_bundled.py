"""The bundled sets: `pack` uses all of format 1, `modern` the catalog and the board's keys, and `harbor` effects."""

from itertools import pairwise

import numpy as np
import pytest

import match3np as m3
from match3np._level.keys import LEVEL_KEYS
from match3np._level.layout import Scoring
from match3np._level.obstacles.catalog import SHORTHANDS
from match3np._level.specials.presets import PRESET_SPECIALS
from match3np._level.vocabulary import catalog

SWITCHES_OF_FORMAT_1 = [
    *("refill", "chain", "striped", "wrapped", "color_bomb", "square", "colorless", "tap"),
    *("wrapped_size", "wrapped_twice", "slide"),
]


def levels_of(name):
    return [m3.example_level(level) for level in m3.example_levels(name)]


@pytest.fixture(scope="module")
def pack():
    return levels_of("pack")


@pytest.mark.parametrize(("name", "size"), [("pack", 20), ("modern", 20), ("harbor", 10)])
def test_files_are_numbered_and_named_after_their_levels(name, size):
    slugs = [level.name.lower().replace(" ", "-").replace("'", "") for level in levels_of(name)]
    names = [f"{number:02}-{slug}" for number, slug in enumerate(slugs, 1)]
    assert m3.example_levels(name) == names
    assert len(names) == size


def test_without_a_set_the_names_are_classic_and_the_pack():
    assert m3.example_levels() == ["classic", *m3.example_levels("pack")]
    with pytest.raises(ValueError, match="did you mean 'modern'"):
        m3.example_levels("modren")


def test_no_level_has_a_problem():
    assert m3.check(["pack", "modern", "harbor"]).message.tolist() == []


def test_the_pack_has_every_kind_of_piece_and_goal(pack):
    starts = [level._layout.start for level in pack]
    assert {name for start in starts for name in start.obstacles} == set(SHORTHANDS)
    assert {code for start in starts for code in start.specials.flat} == set(range(m3.Special.PRIMED))
    assert {layers for start in starts for layers in start._layers_of("crate").flat} == set(range(6))
    assert {layers for start in starts for layers in start._layers_of("jelly").flat} == set(range(4))
    removable = {catalog()[name].goal_name for name in SHORTHANDS} - {"stone"}
    assert {name for level in pack for name in level.goals} >= {"red", "score", *removable, *PRESET_SPECIALS}


@pytest.mark.parametrize("rule_flag", SWITCHES_OF_FORMAT_1)
def test_the_pack_has_a_rule_flag_both_ways(pack, rule_flag):
    assert len({getattr(level._layout.flags, rule_flag) for level in pack}) == 2


def test_the_pack_has_every_kind_of_route_and_scoring(pack):
    entries = [entry for level in pack for entry in level.spawners]
    assert {key for entry in entries for key in entry} >= {"columns", "cells", "colors", "drops", "caps"}
    assert {drop for entry in entries for drop in entry.get("drops", ())} == {"ingredient", "swirl", *PRESET_SPECIALS}
    assert any(level.portals and level.exits for level in pack)
    assert any(len(set(level._layout.weights)) > 2 for level in pack)
    assert any(level._layout.scoring.bonuses != Scoring.bonuses for level in pack)


def test_modern_uses_the_whole_catalog_and_every_key_of_the_board():
    modern = levels_of("modern")
    assert {name for level in modern for name in level._layout.start.obstacles} >= catalog().keys() - SHORTHANDS.keys()
    unused = set(LEVEL_KEYS) - {key for level in modern for key in level.to_dict()}
    assert unused == {"format", "use", "rows", "cols", "jelly", "specials", "pairs", "paths"}
    drops = [drop for level in modern for spawner in level._layout.spawners for drop in spawner.timed_drops]
    assert any(drop.at_least and drop.every and drop.at_most and drop.per_move for drop in drops)


def test_harbor_uses_most_kinds_of_its_game():
    used = {name for level in levels_of("harbor") for name in level._layout.obstacles}
    assert len(used & m3.Level(use="royal-match").to_dict()["obstacles"].keys()) >= 40


@pytest.mark.parametrize("name", ["pack", "modern", "harbor"])
def test_a_set_rises_steadily_from_easy_to_hard(name):
    rates = m3.sweep(name, bot="human", n_games=1000, rng=0, workers=1).win_rate.to_numpy()
    assert np.abs(rates - np.linspace(0.95, 0.15, len(rates))).max() < 0.08
    assert all(easier > harder for easier, harder in pairwise(rates[::3]))
