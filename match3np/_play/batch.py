"""Many games side by side, of one level or of several, each advanced by a move in one compiled call for each level."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._engine import stepping
from match3np._engine.packing.level import Packed, pack, unpack_position
from match3np._engine.packing.memory import Memory
from match3np._engine.state import LIVE, N_DIRECTIONS, State
from match3np._level.level import Level
from match3np._level.position import Position
from match3np._play.observations import PLANE_NAMES, Observer

Observation = dict[str, NDArray[Any]]
Slots = NDArray[np.int64]

_DEALS_PER_CALL = 4096
_MOST_IDLE_LEVELS = 256  # that stay packed


def room_for(levels: Sequence[Level]) -> tuple[tuple[int, int], int]:
    """The shape and the number of goals that all of them fit in."""
    shape = max(level.rows for level in levels), max(level.cols for level in levels)
    return shape, max(len(level.goals) for level in levels)


class Batch:
    """`n` slots, each of which holds a game once it has been reset. The goals that its level lacks count as done."""

    def __init__(self, levels: Sequence[Level], n: int) -> None:
        self.levels, (self.shape, n_goals) = levels, room_for(levels)
        self.n_actions = self.shape[0] * self.shape[1] * N_DIRECTIONS
        self.places = np.zeros(n, np.int64)  # of each slot's level
        self.states = pack(levels[0]._layout).new_states(n)
        figures = np.zeros(n, np.int8), np.zeros(n, np.int64), np.zeros(n, np.int32), np.ones((n, n_goals), np.float32)
        self.standings = stepping.Standings(*figures)
        self._observers: dict[int, Observer] = {}
        self._groups = {0: np.arange(n)}  # the slots of each level under way

    def packed(self, place: int) -> Packed:
        return self._observer(place).packed

    def _observer(self, place: int) -> Observer:
        if place not in self._observers:
            self._observers[place] = Observer(packed := pack(self.levels[place]._layout), self.shape)
            if (size := packed.new_states(0).shape[1]) > self.states.shape[1]:
                smaller, self.states = self.states, State.allocate(len(self.states), size)
                self.states[:, : smaller.shape[1]] = smaller
        return self._observers[place]

    def reset(
        self, slots: Slots, roots: ArrayLike, numbers: ArrayLike, places: ArrayLike = 0, start: Memory | None = None
    ) -> None:
        """Start game `numbers[i]` of the seed with root `roots[i]` in slot `slots[i]`. Scalars are broadcast."""
        start = stepping.NO_START if start is None else start
        roots, numbers = np.full(len(slots), roots, np.uint64), np.full(len(slots), numbers, np.int64)
        if len(moved := slots[self.places[slots] != places]):
            self.places[slots], self.states[moved], self.standings.progress[moved] = places, 0, 1
            self._groups = dict(_grouped(self.places))
            if len(self._observers) > len(self._groups) + _MOST_IDLE_LEVELS:
                self._observers = {place: self._observers[place] for place in self._groups.keys() & self._observers}
        for place, own in _grouped(self.places[slots]):
            packed = self.packed(place).memory
            for part in (own[first : first + _DEALS_PER_CALL] for first in range(0, len(own), _DEALS_PER_CALL)):
                if not stepping.start_games(self.states, packed, slots[part], roots[part], numbers[part], start):
                    raise stepping.undealable(self.levels[place])
            stepping.note_standings(self.states, packed, slots[own], self.standings)

    def step(self, actions: ArrayLike) -> NDArray[np.bool_]:
        """Play an action in each slot, and tell which were legal. The others change nothing."""
        actions, were_legal = np.array(actions, np.int64).reshape(len(self.states)), np.empty(len(self.states), bool)
        for place, slots in self._groups.items():
            packed, rest = self.packed(place).memory, (actions, self.shape[1], were_legal, self.standings)
            while len(slots):
                slots = slots[stepping.step_games(self.states, packed, slots, *rest) :]
        return were_legal

    def keep_live(self) -> NDArray[np.bool_]:
        """After games of one level were played on in `states`: drop those that ended, and tell which are kept."""
        stepping.note_standings(self.states, self.packed(0).memory, self._groups[0], self.standings)
        if not (is_live := self.standings.ends == LIVE).all():
            self.states, self.places = self.states[is_live], self.places[is_live]
            self.standings = stepping.Standings(*(figures[is_live] for figures in self.standings))
            self._groups = {0: np.arange(len(self.states))}
        return is_live

    def observe(self) -> tuple[Observation, NDArray[np.bool_]]:
        """Fresh arrays: what a player sees, and the legal actions."""
        n, standings = len(self.states), self.standings
        planes, masks = np.empty((n, len(PLANE_NAMES), *self.shape), np.uint8), np.zeros((n, self.n_actions), bool)
        for place, slots in self._groups.items():
            self._observer(place).write(self.states, slots, planes.reshape(n, -1), masks)
        return {"planes": planes, "goals": standings.progress.copy(), "moves_left": standings.moves_left.copy()}, masks

    def position(self, slot: int) -> Position:
        return unpack_position(State.records(self.states)[slot], self.packed(int(self.places[slot])))


def _grouped(places: NDArray[np.int64]) -> Iterator[tuple[int, Slots]]:
    """Each value, and where it stands."""
    order = places.argsort(kind="stable")
    ends = [*(np.flatnonzero(np.diff(places[order])) + 1).tolist(), len(order)]
    return ((int(places[order[start]]), order[start:end]) for start, end in pairwise([0, *ends]) if start < end)
