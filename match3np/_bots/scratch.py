"""A bot's room to think in."""

from typing import Annotated

from match3np._engine.state import State
from match3np._jit.structs import Row, Struct, viewer

MOST_CANDIDATES = 8


class Scratch(Struct):
    candidates: Annotated[Row[int], MOST_CANDIDATES + 1]  # codes of moves, the best first
    worths: Annotated[Row[int], MOST_CANDIDATES + 1]
    stop_flag: Annotated[Row[int], 1]
    imagined: State  # for one wave
    rollout: State  # for whole moves


scratch_in = viewer(Scratch)
