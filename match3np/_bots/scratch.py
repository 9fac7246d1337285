"""A bot's room to think in, and the signal that ends its thinking."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from match3np._bots.evaluation.evaluator import Baseline
from match3np._bots.evaluation.network import Sight
from match3np._engine.packing.memory import Memory
from match3np._engine.state import State
from match3np._jit.structs import Row, Struct, viewer

MOST_CANDIDATES = 12


class Candidates(Struct):
    """The best first."""

    codes: Annotated[Row[int], MOST_CANDIDATES]
    glances: Annotated[Row[int], MOST_CANDIDATES]  # the values of their first waves
    values: Annotated[Row[int], MOST_CANDIDATES]
    n: int


class Scratch(Struct):
    candidates: Candidates
    replies: Candidates
    stop_flag: Annotated[Row[int], 1]
    score: int  # before the move that is thought about
    baseline: Baseline
    sight: Sight
    imagined: State  # for one wave
    dry: State  # for a move without refills
    rollout: State  # for one with imagined refills


scratch_in = viewer(Scratch)


class Stopped(Exception):
    """The work was given up."""


class Stop:
    """A signal from one thread to the kernels that run in others."""

    def __init__(self) -> None:
        self._is_set = False
        self._scratches: dict[int, Memory] = {}

    def set(self) -> None:
        self._is_set = True
        for scratch in list(self._scratches.values()):
            Scratch.records(scratch)["stop_flag"] = True

    @contextmanager
    def watching(self, scratch: Memory) -> Iterator[None]:
        """Raises Stopped at its end if the signal has come, since a kernel's work may then be cut short."""
        self._scratches[id(scratch)] = scratch
        if self._is_set:
            self.set()
        try:
            yield
        finally:
            del self._scratches[id(scratch)]
        if self._is_set:
            raise Stopped
