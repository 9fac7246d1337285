"""The tiles of different columns, games and seeds have nothing to do with each other."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import match3np as m3

N_COLORS = 8
UNLIKELY = 1e-6  # there are a few hundred tests of chance here


@cache
def tiles(seed):
    """tiles[game, k, col]: the k-th tile that enters a column."""
    return m3.refill(np.zeros((256, 256, 16), np.int8), n_colors=N_COLORS, rng=seed)[:, ::-1]


def chance_of(*samples):
    """The p-value for all combinations of colors being equally likely."""
    codes = np.ravel_multi_index([sample.ravel() - 1 for sample in samples], [N_COLORS] * len(samples))
    return stats.chisquare(np.bincount(codes, minlength=N_COLORS ** len(samples))).pvalue


def test_these_are_the_tiles_that_a_game_gets():
    level = m3.Level(board="\n".join([". " * 16] * 16), colors=N_COLORS)
    for number in (0, 9):
        assert np.array_equal(m3.Game(level, rng=7, number=number).board[::-1], tiles(7)[number, :16])


def test_the_measure_notices_a_faint_echo():
    echo = tiles(8).copy()
    echo[::64] = tiles(7)[::64]
    assert chance_of(tiles(7), echo) < UNLIKELY


def test_any_two_columns_are_independent():
    assert min(chance_of(tiles(7)[..., a], tiles(7)[..., b]) for a, b in combinations(range(16), 2)) > UNLIKELY


def test_three_tiles_in_a_line_are_independent():
    for axis in range(3):
        lined_up = np.moveaxis(tiles(7), axis, 0)[:-1]
        assert chance_of(lined_up[0::3], lined_up[1::3], lined_up[2::3]) > UNLIKELY


@pytest.mark.parametrize(
    "shift", [(1, 0, 0), (0, 1, 0), (0, 1, 1), (0, -1, 1), (1, 0, 1), (1, 0, -1), (1, 1, 0), (16, 0, 0)]
)
def test_no_stream_is_another_one_shifted(shift):
    assert chance_of(tiles(7), np.roll(tiles(7), shift, axis=(0, 1, 2))) > UNLIKELY


@pytest.mark.parametrize("other", [8, 7 + 2**32, 7 + 2**64])
@pytest.mark.parametrize("games_apart", [-1, 0, 1])
def test_seeds_are_independent(other, games_apart):
    assert chance_of(tiles(7), np.roll(tiles(other), games_apart, axis=0)) > UNLIKELY


def test_neighboring_seeds_share_no_column_of_tiles():
    columns = np.concatenate([tiles(7), tiles(8)]).transpose(0, 2, 1).reshape(-1, 256)
    assert len({column.tobytes() for column in columns}) == len(columns)
