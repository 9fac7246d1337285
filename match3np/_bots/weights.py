"""From a player's weights, where 1 is the usual, to the engine's `Taste`."""

from match3np._bots.appraisal import CERTAIN, Taste
from match3np._core.cells import Special
from match3np._packing.packing import Memory

# The worth of hitting one cell that a goal needs. All other worths are given in this unit.
UNIT = 256
_MAKING = {
    Special.STRIPED_ROW: 1.6,
    Special.STRIPED_COLUMN: 1.6,
    Special.WRAPPED: 2.4,
    Special.FISH: 1.2,
    Special.COLOR_BOMB: 4.5,
}


def pack_taste(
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
    budget: int = 0,
) -> Memory:
    """The defaults are those of the greedy bot."""
    memory = Taste.allocate()
    taste = Taste.records(memory)[0]
    worths = {
        "needed_cell": goals,
        "tile": 0.08 * score,
        "tile_for_score": 0.3 * goals,
        "blocker": 0.6 * blockers,
        "second_blast": 1.5 * specials,
        "pairing": 2.0 * pairs,
        "row": 0.08 * low_rows,
        "open_move": 0.15 * open_moves,
        "noise": noise,
    }
    for name, worth in worths.items():
        taste[name] = round(UNIT * worth)
    for kind, worth in _MAKING.items():
        taste["making"][kind] = round(UNIT * worth * specials)
    taste["attention"], taste["budget"] = round(CERTAIN * attention), budget
    taste["skips_dull_moves"] = attention == 1 and noise == low_rows == open_moves == 0 and goals >= 0
    return memory
