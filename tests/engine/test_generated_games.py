"""Whole games on generated levels: the engine agrees with the reference on every wave, and keeps the invariants."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement

import pytest

import match3np as m3
from tests.engine.side_by_side import compare_game
from tests.level_generator import classic_level, mixed_level, single_level
from tests.reference.spawners import DROP_NAMES
from tests.reference.tiles import COLOR_NAMES

BATCH = 29
BATCHES = [(kind, n) for kind, count in ((classic_level, 3), (single_level, 3), (mixed_level, 9)) for n in range(count)]
KINDS = ("color_bomb", "fish", "striped", "wrapped")
INSTANCES = (*COLOR_NAMES, "score", "jelly", "locks", "crates", "chocolate", "swirls", "ingredients", *KINDS)
EVENTS = [
    *(f"pair {one} {other}" for one, other in combinations_with_replacement(KINDS, 2)),
    *(f"made {kind}" for kind in KINDS),
    *(f"dropped {name}" for name in DROP_NAMES),
    *(f"progress on {name}" for name in INSTANCES),
    *("won", "out_of_moves", "completed", "no_moves", "16x16", "one row", "3 colors", "8 colors"),
    *("chain", "tap", "colorless swap", "color bomb with a plain tile", "second blast", "wide second blast"),
    *("commonest color", "commonest color tied", "fish for a goal", "fish for any cell", "fish without a target"),
    *("a piece stops a line", "a cover shields", "layers", "a floor is hit by blast", "chocolate spreads"),
    *("portal", "slide by a draw", "slide from one side", "second spawner in a column"),
    *("cap reached", "enough ingredients", "deal started over", "shuffle", "shuffle started over"),
]


def events_of(game):
    level = game.level
    n_colors = len(set(level.color_bounds) - {0})
    shape = "one row" if level.rows == 1 else f"{level.rows}x{level.cols}"
    progress = [f"progress on {name}" for name in level.goals if game.state.done[name]]
    return game.state.seen + Counter([game.end_reason, shape, f"{n_colors} colors", *progress])


@cache
def compare_batch(kind, batch):
    """Returns how often each rule came into play."""
    games = (compare_game(kind(seed), seed, seed % 5) for seed in range(BATCH * batch, BATCH * (batch + 1)))
    return sum((events_of(game) for game in games if game), Counter())


@pytest.mark.parametrize(("kind", "batch"), BATCHES)
def test_the_engine_agrees_with_the_reference(kind, batch):
    assert compare_batch(kind, batch)


def test_those_games_exercise_every_rule_and_pair():
    seen = sum((compare_batch(kind, batch) for kind, batch in BATCHES), Counter())
    assert [event for event in EVENTS if not seen[event]] == []


@pytest.mark.parametrize("name", [*m3.example_levels(), *m3.example_levels("modern")])
def test_the_engine_agrees_with_the_reference_on_the_bundled_levels(name):
    assert compare_game(m3.example_level(name).to_dict(), seed=1)


@pytest.mark.parametrize(("seed", "number"), [(2**63, 0), (2**64 + 5, 1), (3**100, 2), (7, 2**31), (7, 2**32 + 1)])
def test_large_seeds_and_game_numbers(seed, number):
    assert compare_game({"moves": 3, "rules": "royal"}, seed, number)
