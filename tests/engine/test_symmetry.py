"""No rule and no bot knows left from right, up from down, or one color from another."""

import itertools

import pytest

import match3np as m3
from tests.modern_generator import modern_level
from tests.symmetries import VIEWS, deviations

# Some thousands of measures are compared, and chance alone gives one beyond this in a few million.
MOST_ERRORS = 5
N_GAMES = {"random": 2000, "greedy": 800, "human": 800, "planner": 300, "lookahead(48)": 60}
BUNDLED = ("last-orders", "post-office", "whirlpool", "red-carpet", "crosswind", "smugglers-cove")
N_GENERATED = 5  # for each bot


def assert_symmetric(level, bot):
    found = deviations(level, bot, N_GAMES[bot])
    assert {key: errors for key, errors in found.items() if abs(errors) > MOST_ERRORS} == {}, repr(level)


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.parametrize("bot", N_GAMES)
def test_a_bundled_level_plays_alike_in_every_view(name, bot):
    assert_symmetric(m3.example_level(name), bot)


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
@pytest.mark.parametrize(("first_seed", "bot"), list(enumerate(N_GAMES)))
def test_generated_levels_play_alike_in_every_view(first_seed, bot):
    levels = (without_direction(modern_level(seed)) for seed in itertools.count(first_seed, len(N_GAMES)))
    for level in itertools.islice(filter(is_sound, levels), N_GENERATED):
        assert_symmetric(level, bot)


def without_direction(keys):
    """One rule flag asks for a direction."""
    if keys["rules"].get("avoid_runs") == "behind":
        keys["rules"]["avoid_runs"] = True
    return m3.Level(**keys)


def is_sound(level):
    """Some cannot be dealt, and some have cascades that hardly end."""
    try:
        return m3.simulate(level, "greedy", 200, rng=0).games.n_waves.max() < 1000
    except m3.LevelError:
        return False


def test_the_measures_notice_a_view_that_is_no_symmetry():
    class GravityLeftBehind:
        def of(self, level):
            return VIEWS["upside down"].of(level).replace(gravity="down")

    found = deviations(m3.example_level("pyramid"), "random", N_GAMES["random"], views={"": GravityLeftBehind()})
    assert max(map(abs, found.values())) > MOST_ERRORS
