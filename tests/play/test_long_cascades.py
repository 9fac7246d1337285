"""Waves past the first few of a move are written down only when they are looked at."""

import dataclasses
import pickle

import numpy as np
import pytest

import match3np as m3
from match3np._play import turns


def waves_of(name):
    game = m3.Game(name, rng=1)
    while not game.over:
        game.play(game.hint())
    return [wave for turn in game.turns for wave in (*turn.waves, turn.conveyed) if wave]


@pytest.mark.parametrize("name", ["citadel", "sushi-bar", "grand-ballroom"])
def test_they_are_the_same_as_if_written_at_once(name, monkeypatch):
    expected = waves_of(name)
    monkeypatch.setattr(turns, "WAVES_AT_ONCE", 1)
    later = waves_of(name)
    for waves in (later, pickle.loads(pickle.dumps(later))):
        for wave, equivalent in zip(waves, expected, strict=True):
            for field in dataclasses.fields(m3.Wave):
                np.testing.assert_equal(getattr(wave, field.name), getattr(equivalent, field.name))
