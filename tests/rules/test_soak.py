"""A quick run of each soak. Bounds checks would cost a compile of every kernel, so only the long runs have them."""

import pytest

from tests import soak


@pytest.mark.parametrize(("play", "n_moves"), [(soak.against_oracle, 500), (soak.engine_alone, 1_000_000)])
def test_a_short_soak_finds_no_fault(play, n_moves):
    played, n_levels = soak.soak(play, n_moves)
    assert played >= n_moves
    assert n_levels > 5
