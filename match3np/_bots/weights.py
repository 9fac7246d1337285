"""What a bot gives for each result of a move."""

from typing import Annotated

from match3np._core.cells import Special
from match3np._engine.packing.memory import Memory, fill
from match3np._jit.structs import Row, Struct, viewer

CERTAIN = 1 << 16


class Weights(Struct):
    """What a player gives for each thing, in whole numbers, so that choices are the same on every CPU."""

    tile: int
    tile_for_score: int  # on top of that, while score is a goal or there is none
    needed_cell: int
    blocker: int
    making: Annotated[Row[int], 8]  # by kind of special
    second_blast: int
    pairing: int  # leaving two specials next to each other
    depth: int
    open_move: int
    attention: int  # the chance, out of CERTAIN, to notice a move
    noise: int  # the most that is added to a value at random
    skips_dull_moves: int  # set if all dull moves of a color are worth the same, and none is misjudged
    is_random: int
    width: int  # the moves that a search thinks about
    margin: int  # one whose first wave trails the best move's by more is given up
    n_finalists: int  # the moves that it tries on imagined refills
    n_rollouts: int  # in each round of that


weights_in = viewer(Weights)


# The value of hitting one cell that a goal needs. All other values are given in this unit.
UNIT = 256
_MAKING = {
    Special.STRIPED_ROW: 1.6,
    Special.STRIPED_COLUMN: 1.6,
    Special.WRAPPED: 2.4,
    Special.FISH: 1.2,
    Special.COLOR_BOMB: 4.5,
}


def pack_weights(
    *,
    goals: float = 1,
    score: float = 1,
    specials: float = 1,
    pairs: float = 0,
    blockers: float = 1,
    low_rows: float = 0,
    open_moves: float = 0,
    attention: float = 1,
    noise: float = 0,
    width: int = 0,
    margin: float = 0,
    n_finalists: int = 0,
    n_rollouts: int = 0,
    is_random: bool = False,
) -> Memory:
    """1 is the usual weight. The defaults are those of the greedy bot."""
    memory = Weights.allocate()
    weights = Weights.records(memory)[0]
    values = {
        "needed_cell": goals,
        "tile": 0.08 * score,
        "tile_for_score": 0.3 * goals,
        "blocker": 0.6 * blockers,
        "second_blast": 1.5 * specials,
        "pairing": 2.0 * pairs,
        "depth": 0.08 * low_rows,
        "open_move": 0.15 * open_moves,
        "noise": noise,
        "margin": margin,
    }
    for name, value in values.items():
        weights[name] = round(UNIT * value)
    for kind, value in _MAKING.items():
        weights["making"][kind] = round(UNIT * value * specials)
    fill(weights, attention=round(CERTAIN * attention), width=width, n_finalists=n_finalists, n_rollouts=n_rollouts)
    weights["skips_dull_moves"] = attention == 1 and noise == low_rows == open_moves == 0 and goals >= 0
    weights["is_random"] = is_random
    return memory
