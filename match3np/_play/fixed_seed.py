"""A seed's game as a level of its own, which a client can play without our random numbers."""

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import MAX_SIDE
from match3np._engine.gravity.spawning import n_taken
from match3np._engine.packed_level import level_in
from match3np._engine.packing.memory import Memory, cell_index
from match3np._engine.random import TILES, color_bounds, nth_draw
from match3np._engine.state import state_in
from match3np._jit.bitboards.draws import in_lane
from match3np._jit.decorators import kernel
from match3np._level.cell_notation import cell_text
from match3np._level.keys import MAX_FIRST_PIECES, MAX_NAME
from match3np._level.level import Level
from match3np._level.starting import position_line
from match3np._play.game import Game


@kernel
def _coming_draws(memory: Memory, packed: Memory, index: int, draws: NDArray[np.int64]) -> int:
    """Of the spawner on that cell. Gives the number of pieces that it has given already."""
    state, level, col = state_in(memory, 0), level_in(packed, 0), index // MAX_SIDE
    row = level.spawners[index].row
    n_given = in_lane(n_taken(state.queues[row]), col)
    for n in range(len(draws)):
        draws[n] = nth_draw(state.streams[TILES], level.spawner_rows[row].first_lane + col, n_given + n)
    return n_given


def level_of_seed(level: Level, seed: int) -> Level:
    """With the board of the first move, and as many of each spawner's coming tiles as a level can list."""
    game, entries, draws = Game(level, rng=seed), [], np.empty(MAX_FIRST_PIECES, np.int64)
    for spawner in level._layout.spawners:
        n_given = _coming_draws(game._memory, game._packed.memory, cell_index(spawner.cell), draws)
        colors = [str(color + 1) for color in np.searchsorted(color_bounds(spawner.weights), draws, "right")]
        own = [
            cell_text(tile, parts, level._kinds, no_piece="", numbered=parts) for tile, parts in spawner.first[n_given:]
        ]
        pieces = [color if text == "?" else text for text, color in zip(own, colors, strict=False)]
        drops_wait = bool(own) and spawner.drops_wait
        # Colors after its own first pieces would keep its drops waiting too.
        pieces += [] if drops_wait and (spawner.chance_drops or spawner.timed_drops) else colors[len(own) :]
        entries.append({"cells": [spawner.cell], "first": pieces} | ({} if drops_wait else {"drops_wait": False}))
    keys = level.to_dict()
    placed = {name: {"like": name} for name, kind in level._layout.obstacles.items() if kind.anywhere}
    declared = (placed | keys.get("obstacles", {})).items()
    return level.replace(
        obstacles={name: traits | ({"anywhere": False} if name in placed else {}) for name, traits in declared},
        name=f"{level.name}, seed {seed}"[-MAX_NAME:].removeprefix(", "),
        board=position_line(game.position),
        jelly=None,
        scatter=None,
        boosters=None,
        spawners=[*keys.get("spawners", ()), *entries],
    )
