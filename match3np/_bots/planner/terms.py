"""The terms by which the planner judges a position. `benchmarks/fit_planner.py` fits what each is worth."""

import functools
import tomllib
from pathlib import Path
from typing import Any

from match3np._bots.weights import UNIT
from match3np._jit.structs import Struct

WORTHS_FILE = Path(__file__).with_name("worths.toml")


class Terms(Struct):
    """In the units of `Weights`. A cost is taken off."""

    # The cost of work left on a goal
    color_tile: int
    points: int  # a tile's
    firing: int
    layer: int
    exit_step: int
    worst_goal: int  # on top of those, as a share, for the goal with the most work left
    # The cost of each layer
    in_the_way: int
    last_layer: int
    on_needed: int
    near_needed: int
    at_edge: int  # these three, only where a goal needs it
    buried: int
    remote: int
    # The cost of a countdown
    running: int
    pressing: int
    critical: int
    # The worth of specials
    striped: int
    wrapped: int
    fish: int
    color_bomb: int
    if_remote: int  # these three are shares on top of that
    if_dense: int
    if_early: int
    pair: int
    near_pair: int
    aimed: int  # for each needed cell in a special's line of fire
    aimed_remote: int
    # The worth of the rest
    calmed: int  # a maker that was hit, and so will not make
    refilled: int
    refilled_few_colors: int  # on top of that, for each color fewer than six
    stirred: int  # a cell near a needed one that gets another tile
    first_wave: int
    next_move: int
    open_moves: int
    # The weights, as shares of a human's, by which it picks the moves to think about and judges the next move
    sight_score: int
    sight_specials: int
    sight_pairs: int
    sight_blockers: int
    sight_low_rows: int


@functools.cache
def fitted_worths() -> tuple[int, ...]:
    worths = tomllib.loads(WORTHS_FILE.read_text(encoding="utf-8"))
    return tuple(worths[name] for name in Terms.dtype.names or ())


def sight_weights(worths: tuple[int, ...]) -> dict[str, Any]:
    """For `pack_weights`."""
    named = zip(Terms.dtype.names or (), worths, strict=True)
    return {name.removeprefix("sight_"): worth / UNIT for name, worth in named if name.startswith("sight_")}
