import dataclasses
from itertools import pairwise

import numpy as np
import pytest

import match3np as m3
from match3np._core.cells import COLOR_NAMES
from match3np._level.layout import DROP_NAMES, GOAL_NAMES, Scoring, Switches


@pytest.fixture(scope="module")
def pack():
    return [m3.example_level(name) for name in m3.example_levels() if name != "classic"]


def test_files_are_numbered_and_named_after_their_levels(pack):
    names = [f"{number:02}-{level.name.lower().replace(' ', '-')}" for number, level in enumerate(pack, 1)]
    assert m3.example_levels() == ["classic", *names]
    assert len(names) == 20


def test_no_level_has_a_finding(pack):
    assert m3.check(pack).empty


def test_the_pack_has_every_kind_of_piece_and_goal(pack):
    starts = [level._layout.start for level in pack]
    assert {code for start in starts for code in start.blockers.flat} == set(m3.Blocker)
    assert {code for start in starts for code in start.specials.flat} == set(range(m3.Special.PRIMED))
    assert {layers for start in starts for layers in start.crate_layers.flat} == set(range(6))
    assert {layers for start in starts for layers in start.jelly.flat} == set(range(4))
    assert {name for level in pack for name in level.goals} >= {"red", *GOAL_NAMES[len(COLOR_NAMES) :]}


def test_the_pack_has_every_switch_both_ways(pack):
    for switch in dataclasses.fields(Switches):
        assert len({getattr(level._layout.switches, switch.name) for level in pack}) == 2, switch.name


def test_the_pack_has_every_kind_of_route_and_scoring(pack):
    entries = [entry for level in pack for entry in level.spawners]
    assert {key for entry in entries for key in entry} >= {"columns", "cells", "colors", "drops", "caps"}
    assert {drop for entry in entries for drop in entry.get("drops", ())} == set(DROP_NAMES)
    assert any(level.portals and level.exits for level in pack)
    assert any(len(set(level._layout.weights)) > 2 for level in pack)
    assert any(level._layout.scoring.bonuses != Scoring.bonuses for level in pack)


def test_the_pack_rises_steadily_from_easy_to_hard(pack):
    rates = [m3.simulate(level, bot="human", n_games=1000, rng=0).win_rate for level in pack]
    assert np.abs(rates - np.linspace(0.95, 0.15, len(pack))).max() < 0.08
    assert all(easier > harder for easier, harder in pairwise(rates[::3]))
