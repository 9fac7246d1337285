"""A position in mid-play, kept as the moves that lead to it, so that it can be stored and sent."""

import functools
from typing import Any, NamedTuple

import numpy as np

from match3np._batch import stepping
from match3np._engine.turn import ENDED
from match3np._level.level import Level
from match3np._packing.bitboards import Memory
from match3np._packing.packing import Packed, pack
from match3np._random.seeds import seed_root


class Leg(NamedTuple):
    """Moves on the tiles of one seed and number. A game's first leg is dealt; a replay from a position adds one."""

    seed: int
    number: int
    actions: tuple[int, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"seed": str(self.seed), "number": str(self.number), "actions": list(self.actions)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Leg":
        return cls(int(stored["seed"]), int(stored["number"]), tuple(stored["actions"]))


def begin_leg(level: Level, packed: Packed, leg: Leg, state: Memory | None) -> Memory:
    """A new deal, or else a copy of `state` with the leg's tiles to come."""
    memory, slots, roots = packed.new_states(1), np.zeros(1, np.int64), np.array([seed_root(leg.seed)])
    start = stepping.NO_START if state is None else state
    if not stepping.start_games(memory, packed.memory, slots, roots, np.array([leg.number]), start):
        raise stepping.undealable(level)
    return memory


@functools.lru_cache(maxsize=8)
def state_after(level: Level, legs: tuple[Leg, ...]) -> Memory | None:
    """The engine's state at the end of these legs, which kernels only read. None if there are none."""
    state = None
    for leg in legs:
        packed = pack(level._layout)
        state = begin_leg(level, packed, leg, state)
        for action in leg.actions:
            if not stepping.begin_one_move(state, packed.memory, action):
                raise ValueError("the moves that lead to the position are not legal by this release's rules")
            while stepping.take_one_step(state, packed.memory) != ENDED:
                pass
    return state
