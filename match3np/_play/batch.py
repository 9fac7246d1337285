"""Many games side by side, of one level or of several, each advanced by a move in one compiled call."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._engine import stepping
from match3np._engine.packing.level import pack, unpack_position
from match3np._engine.packing.memory import Memory
from match3np._engine.state import N_DIRECTIONS, SCORE, State
from match3np._level.level import Level
from match3np._level.position import Position
from match3np._play import observations
from match3np._play.observations import PLANE_NAMES

Observation = dict[str, NDArray[Any]]

_DEALS_PER_CALL = 4096


class Batch:
    """`n` slots, each of which holds a game once it has been reset."""

    def __init__(self, level: Level, n: int) -> None:
        self.level, self.n_actions = level, level.rows * level.cols * N_DIRECTIONS
        self.packed = pack(level._layout)
        self.states, self._observer = self.packed.new_states(n), observations.Observer(self.packed)

    def reset(self, slots: ArrayLike, roots: ArrayLike, numbers: ArrayLike, start: Memory | None = None) -> None:
        """Start game `numbers[i]` of the seed with root `roots[i]` in slot `slots[i]`. Scalars are broadcast."""
        start = stepping.NO_START if start is None else start
        slots = np.arange(len(self.states))[np.asarray(slots, np.int64)].ravel()
        roots, numbers = np.full(len(slots), roots, np.uint64), np.full(len(slots), numbers, np.int64)
        for first in range(0, len(slots), _DEALS_PER_CALL):
            part = slice(first, first + _DEALS_PER_CALL)
            if not stepping.start_games(
                self.states, self.packed.memory, slots[part], roots[part], numbers[part], start
            ):
                raise stepping.undealable(self.level)

    def step(self, actions: ArrayLike) -> NDArray[np.bool_]:
        """Play an action in each slot, and tell which were legal. The others change nothing."""
        actions = np.array(actions, np.int64).reshape(len(self.states))
        were_legal, slot = np.empty(len(actions), bool), 0
        while slot < len(actions):
            slot = stepping.step_games(self.states, self.packed.memory, actions, were_legal, slot)
        return were_legal

    def keep(self, slots: NDArray[np.bool_]) -> None:
        """Drop all other slots."""
        self.states = self.states[slots]

    def observe(self) -> tuple[Observation, NDArray[np.bool_]]:
        """Fresh arrays: what a player sees, and the legal actions."""
        planes, masks = self._observer.planes(self.states), np.zeros((len(self.states), self.n_actions), bool)
        observations.write_masks(self.states, self.packed.memory, masks)
        moves_left = (self.level.moves - State.records(self.states)["moves_used"]).astype(np.int32)
        return {"planes": planes, "goals": self.progress, "moves_left": moves_left}, masks

    @property
    def scores(self) -> NDArray[np.int64]:
        return np.array(State.records(self.states)["done"][:, SCORE])

    @property
    def end_codes(self) -> NDArray[np.int8]:
        """-1 for a live game, else the place in END_REASONS."""
        return np.array(State.records(self.states)["end"], np.int8)

    @property
    def progress(self) -> NDArray[np.float32]:
        """Shape (n, goals), from 0 to 1."""
        progress = np.empty((len(self.states), len(self.level._layout.goals)), np.float32)
        observations.write_progress(self.states, self.packed.memory, progress)
        return progress

    def position(self, slot: int) -> Position:
        return unpack_position(State.records(self.states)[slot], self.packed)


Slots = NDArray[np.int64]

_HOLE_PLANE = PLANE_NAMES.index("hole")
_MOST_IDLE_BATCHES = 256


class Padding(NamedTuple):
    """Each level lies in the top left corner, with holes around it. The goals that it lacks count as done."""

    shape: tuple[int, int]
    n_goals: int

    @classmethod
    def of(cls, levels: Sequence[Level]) -> "Padding":
        shape = max(level.rows for level in levels), max(level.cols for level in levels)
        return cls(shape, max(len(level.goals) for level in levels))

    def blank(self, n: int) -> tuple[Observation, NDArray[np.bool_]]:
        planes = np.zeros((n, len(PLANE_NAMES), *self.shape), np.uint8)
        planes[:, _HOLE_PLANE] = 1
        rest = {"goals": np.ones((n, self.n_goals), np.float32), "moves_left": np.zeros(n, np.int32)}
        return {"planes": planes, **rest}, np.zeros((n, self.shape[0] * self.shape[1] * N_DIRECTIONS), bool)

    def put(
        self, padded: Observation, masks: NDArray[np.bool_], slots: Any, seen: Observation, legal: NDArray[np.bool_]
    ) -> None:
        rows, cols = seen["planes"].shape[2:]
        padded["planes"][slots, :, :rows, :cols], padded["moves_left"][slots] = seen["planes"], seen["moves_left"]
        padded["goals"][slots, : seen["goals"].shape[1]] = seen["goals"]
        masks.reshape(-1, *self.shape, N_DIRECTIONS)[slots, :rows, :cols] = legal.reshape(-1, rows, cols, N_DIRECTIONS)


class MixedBatch:
    """Games of several levels, padded to one shape."""

    def __init__(self, levels: Sequence[Level], n: int) -> None:
        self._levels, self._n = levels, n
        self._padding = Padding.of(levels)
        self.shape = self._padding.shape
        self.n_actions = self.shape[0] * self.shape[1] * N_DIRECTIONS
        self._batches: dict[int, Batch] = {}  # by the level's place in the set
        self._slots: dict[int, Slots] = {}  # those whose games each batch holds, in its order, if any

    def reset(self, slots: Slots, roots: NDArray[np.uint64], numbers: Slots, places: Slots) -> None:
        """As `Batch.reset`, with the place of each game's level."""
        is_kept = np.ones(self._n, bool)
        is_kept[slots] = False
        for place, own in list(self._slots.items()):
            if not (kept := is_kept[own]).all():
                self._batches[place].keep(kept)
                self._slots[place] = own[kept]
                if not kept.any():
                    del self._slots[place]
        if len(self._batches) > len(self._slots) + _MOST_IDLE_BATCHES:
            self._batches = {place: self._batches[place] for place in self._slots}
        for place in np.unique(places).tolist():
            if place not in self._batches:
                self._batches[place] = Batch(self._levels[place], 0)
            batch, own, new = self._batches[place], self._slots.get(place, slots[:0]), places == place
            batch.states = np.concatenate([batch.states, batch.packed.new_states(int(new.sum()))])
            self._slots[place] = np.concatenate([own, slots[new]])
            batch.reset(np.arange(len(own), len(batch.states)), roots[new], numbers[new])

    def step(self, actions: Slots) -> NDArray[np.bool_]:
        cells, directions = np.divmod(actions, N_DIRECTIONS)
        rows, cols = np.divmod(cells, self.shape[1])
        were_legal = np.zeros(self._n, bool)
        for place, own in self._slots.items():
            width = self._levels[place].cols
            own_actions = (rows[own] * width + cols[own]) * N_DIRECTIONS + directions[own]
            were_legal[own] = self._batches[place].step(np.where(cols[own] < width, own_actions, -1))
        return were_legal

    def observe(self) -> tuple[Observation, NDArray[np.bool_]]:
        padded, masks = self._padding.blank(self._n)
        for place, own in self._slots.items():
            self._padding.put(padded, masks, own, *self._batches[place].observe())
        return padded, masks

    def gathered(self, read: Callable[[Batch], NDArray[Any]]) -> NDArray[Any]:
        """A figure for each slot, from each level's batch."""
        figures = np.concatenate([read(self._batches[place]) for place in self._slots])
        by_slot = np.empty_like(figures)
        by_slot[np.concatenate(list(self._slots.values()))] = figures
        return by_slot

    def position(self, slot: int) -> Position:
        place, own = next((place, own) for place, own in self._slots.items() if slot in own)
        return self._batches[place].position(int((own == slot).argmax()))
