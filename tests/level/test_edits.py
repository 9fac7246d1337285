"""An edit skips the keys that it leaves alone, and must still give what reading all of them gives."""

import dataclasses

import numpy as np
import pytest

import match3np as m3
from match3np._level.keys import LEVEL_KEYS
from match3np._level.specials.special import Specials

LEVELS = [m3.example_level(name) for name in m3.example_levels("modern")]


def outcome(make):
    try:
        level = make()
    except m3.LevelError as error:
        return str(error)
    fields = (getattr(level._layout, field.name) for field in dataclasses.fields(level._layout))
    plain = {np.ndarray: np.ndarray.tolist, Specials: lambda each: (each.kinds, each.faces, each.pairs)}
    return level, [plain.get(type(value), lambda same: same)(value) for value in fields]


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
@pytest.mark.parametrize("key", [key for key in LEVEL_KEYS if key not in ("format", "use", "moves", "rows", "cols")])
def test_a_key_from_another_level_gives_the_level_or_the_error_of_a_new_one(key):
    values = [keys[key] for keys in map(m3.Level.to_dict, LEVELS) if key in keys]
    for level in LEVELS:
        for value in [None, *values[:2]]:
            size = {"rows": level.rows, "cols": level.cols}
            keys = level.to_dict() | (dict.fromkeys(size) if value else size) if key == "board" else level.to_dict()
            edited = outcome(lambda: level.replace(**{key: value}))  # noqa: B023
            assert edited == outcome(lambda: m3.Level(**keys | {key: value}))  # noqa: B023


@pytest.mark.parametrize(
    "keys",
    [
        {"portals": [{"from": [2, 0], "to": [0, 1]}]},
        {"conveyors": [[[2, 0], [2, 1]]]},
        {"spawners": [{"cells": [[2, 0]]}]},
        {"exits": [[2, 0]]},
    ],
)
def test_routes_are_held_to_a_new_board(keys):
    with pytest.raises(m3.LevelError, match="is a hole"):
        m3.Level(rows=3, cols=3, **keys).with_cells({(2, 0): "#"})


def test_colors_are_held_to_new_rules():
    with pytest.raises(m3.LevelError, match="needs at least 3 colors"):
        m3.Level(colors=2, rules={"refill": False}).replace(rules={"refill": True})
