"""Whole games on generated tables of obstacles: the engine agrees with the reference on every wave."""

import os
from collections import Counter
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.engine.chunks import compare_chunk
from tests.engine.side_by_side import compare_game
from tests.modern_generator import levels, modern_level

BATCH, N_BATCHES, MOST_BATCHES = 40, 5, 20
WAYS_TO_HIT = {
    "piece": ("beside", "blast", "clear_beside"),
    "wall": ("beside", "blast", "clear_beside"),
    **dict.fromkeys(("floor", "mark", "cover"), ("match", "beside", "blast", "clear", "clear_beside")),
}
IN_CELLS = ("floor", "piece", "mark", "cover")
EVENTS = [
    *(f"a {place} is hit by {way}" for place, ways in WAYS_TO_HIT.items() for way in ways),
    *(f"a {place} stops a line" for place in WAYS_TO_HIT),
    *(f"a {place} {does}" for place in IN_CELLS for does in ("makes", "is put")),
    *(f"a {place} is left out" for place in ("floor", "piece", "cover")),
    *(f"a {place} {does}" for place in ("mark", "cover") for does in ("shields", "lets a hit through")),
    *("layers", "color", "lasting", "points", "exits", "hides", "paints", "a blast paints"),
    *("a piece falls", "a mark falls", "a fall out of a cover", "swap of an obstacle", "swap under a cover"),
    *("a large piece is hit twice", "a large floor is hit twice", "a wall stops a piece", "idle wave"),
    *("timer", "a countdown is hidden", "on_hit", "on_removed", "an effect sets off another"),
    *(f"effect: blast {shape}" for shape in ("row", "column", "square", "board")),
    *("effect: fish", "effect: hits", "becomes", "becomes while it is there", "needed", "nothing is needed"),
    *(f"makes: {key}" for key in ("a list", "count", "every", "shared", "reach", "bare", "joins", "no room")),
    *("makes: unless_hit", "makes: unless_hit, shared", "a generator is covered", "a tile is put in an empty cell"),
    *(f"gravity {way}" for way in ("up", "left", "right", "by cell")),
    *("two falls meet", "a slide gives way", "a conveyor carries an obstacle", "a wave after the conveyors"),
    *(f"timed drop: {key}" for key in ("at_least", "every", "at_most", "per_move")),
    *("unravels", "blast_only", "cap reached", "booster", "scattered obstacle", "move_left", "32 kinds"),
    *("holes_stop", "bomb_hits_beside", "blasted_bomb stays", "blasted_bomb vanishes", "one_special", "fish_count"),
    *("lines_paint True", "lines_paint onward", "shields_stop_paint", "shields_muffle", "swap_into_empty"),
    *("on_move", "on_count", "on_rest", "on_made", "on_made fire", "on_hit: every", "a pair without a row", "turns"),
    *("unless_hit", "unless_joined", "unless_blocked", "prefer nearest", "prefer best", "area", "weights of cells"),
    *(f"of {cells}" for cells in ("plain", "tile", "obstacle", "needed", "any", "a name")),
    *(f"effect: blast {shape}" for shape in ("cross", "plus", "color", "ahead", "drawn")),
    *(f"move {way}" for way in ("one way", "ahead", "upstream", "downstream")),
    *("effect: put", "effect: fire", "effect: remove", "recolor", "converts", "destroys", "a large obstacle is put"),
    *("once", "colors", "shrinks", "charged", "renews", "uncovered", "anywhere", "counts_as", "first pieces"),
    *("several layers in one wave", "a hit goes past what an earlier one removed", "a piece falls through another"),
    *("a drop by count and by chance", "all waits for a source"),
    *(f"avoid_runs {manner}" for manner in (True, "new", "behind")),
]


def events_of(keys, game):
    level, gravity = game.level, keys.get("gravity", "down")
    cut_falls = [cell for cell in level.cells if cell not in level.routes.ahead and cell not in level.routes.exits]
    facts = {
        game.end_reason: True,
        f"gravity {gravity if gravity.isalpha() else 'by cell'}": True,
        "a slide gives way": level.routes.n_slides_left_out,
        "holes_stop": level.rules.holes_stop and cut_falls,
        "32 kinds": len(level.kinds) >= 32,
    }
    return game.state.seen + Counter(fact for fact, holds in facts.items() if holds)


@cache
def compare_batch(batch):
    """Returns how often each trait came into play."""
    seen = Counter()
    for seed in range(BATCH * batch, BATCH * (batch + 1)):
        if game := compare_game(keys := modern_level(seed), seed, seed % 5):
            seen += events_of(keys, game)
    return seen


@pytest.mark.parametrize("batch", range(N_BATCHES))
def test_the_engine_agrees_with_the_reference_on_seeded_tables(batch):
    assert compare_batch(batch)


def test_every_trait_rule_flag_and_key_acts_in_those_games():
    """It compares more games while a rare event is missing."""
    missing, batches = set(EVENTS), iter(range(MOST_BATCHES))
    while missing and (batch := next(batches, None)) is not None:
        missing -= compare_batch(batch).keys()
    assert not missing


@settings(max_examples=40, deadline=None, derandomize="CI" in os.environ, suppress_health_check=list(HealthCheck))
@given(levels(), st.integers(0, 2**32))
def test_the_engine_agrees_with_the_reference_on_any_table(keys, seed):
    compare_game(keys, seed)


@pytest.mark.parametrize("seed", range(10_000, 10_040))
def test_compiled_play_gives_the_reference_s_results(seed):
    compare_chunk(modern_level(seed), seed, range(2), extra_moves=seed % 3 * 2)
