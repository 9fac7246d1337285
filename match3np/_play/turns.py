"""What a game records of each move and wave, written down as the turn is played a step at a time."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import MAX_CELLS, MAX_SIDE
from match3np._core.showing import Pictured
from match3np._engine.actions import Move
from match3np._engine.packing.level import Packed, unpack_position
from match3np._engine.packing.memory import Memory, bitboard, masks, numbers_of_bits
from match3np._engine.packing.obstacles import counter_of
from match3np._engine.state import N_ORIGIN_PLANES, ORIGIN, SCORE, WAS_HIT, WAS_REMOVED, State
from match3np._engine.stepping import take_one_step
from match3np._engine.turn import ENDED, WAVE
from match3np._level.checks.supply import paintable_cells, sources
from match3np._level.contents import Goal
from match3np._level.position import Position


class GoalProgress(NamedTuple):
    """How far along a goal is. For a goal of "all", `amount` is what is done plus what is still on the board."""

    name: str
    done: int
    amount: int

    @property
    def met(self) -> bool:
        return self.done >= self.amount

    def __str__(self) -> str:
        return f"{self.name} {self.done:,}/{self.amount:,}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Wave(Pictured):
    """One round of clearing and falling. Its planes have the board's shape, and show the board before the fall."""

    before: Position
    """The board as the wave found it: in a move's first wave, after the swap."""
    after: Position
    """The board after the fall."""
    matched: NDArray[np.bool_]
    hit: NDArray[np.bool_]
    """The cells that were matched, blasted or damaged."""
    blasted: NDArray[np.bool_]
    damaged: NDArray[np.bool_]
    """The cells in which an obstacle was damaged."""
    obstacles_hit: dict[str, NDArray[np.bool_]]
    """For each kind of obstacle that the wave damaged or took layers from, their cells. For paint, the new cells."""
    obstacles_removed: dict[str, NDArray[np.bool_]]
    """Like `obstacles_hit`, for those that lost their last layer."""
    cleared: NDArray[np.bool_]
    """The pieces that were removed or replaced."""
    fired: NDArray[np.int8]
    """The `Special` codes of what fired."""
    made: NDArray[np.int8]
    """The `Special` codes of what was made."""
    origin: NDArray[np.int8]
    """Shape (rows, cols, 2): the cell in `before` from which each piece in `after` came. -1 if it is new or none."""
    collected: NDArray[np.bool_]
    """The exits by which ingredients left."""
    n_collected: int
    n_cleared: int
    """The number of tiles cleared."""
    score: int
    goals: tuple[GoalProgress, ...]
    """The goals after this wave."""
    by_conveyor: bool
    """Whether it came after the conveyors' step."""

    def __repr__(self) -> str:
        return f"<Wave: {self.n_cleared} tiles, {self.score:,} points>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Turn(Pictured):
    """One move and all that came of it."""

    move: Move
    before: Position
    """The board before the swap."""
    waves: tuple[Wave, ...]
    conveyed: Wave | None
    """The conveyors' step and the fall after it, in which nothing is hit. It comes before the waves `by_conveyor`."""
    after: Position
    """The board for the next move: after countdowns, generators and any shuffle."""
    placed: tuple[tuple[int, int], ...]
    """The cells on which generators put something."""
    shuffled: bool
    goals: tuple[GoalProgress, ...]
    """The goals after this move."""
    end_reason: str | None
    """Why this move ended the game, if it did."""
    _score: int

    @property
    def score(self) -> int:
        """The points that this move scored."""
        return self._score

    @property
    def n_cleared(self) -> int:
        """The number of tiles that this move cleared."""
        return sum(wave.n_cleared for wave in self.waves)

    def __repr__(self) -> str:
        return f"<Turn: {self._summary()}>"

    def _summary(self) -> str:
        source, target = tuple(self.move[:2]), tuple(self.move[2:])
        parts = [f"tap {source}" if source == target else f"swap {source} to {target}"]
        parts += [f"{len(self.waves)} wave{'s' * (len(self.waves) != 1)}", f"{self.n_cleared:,} tiles"]
        parts += [f"{self.score:,} points", *["shuffled"] * self.shuffled]
        return ", ".join(parts + ([self.end_reason.replace("_", " ")] if self.end_reason else []))


WAVES_AT_ONCE = 40  # of a move; any others are written down when one of them is first looked at
_INDEXES = np.arange(MAX_CELLS).reshape(MAX_SIDE, MAX_SIDE) + MAX_CELLS
_OWN_ORIGINS = np.array([(_INDEXES >> bit & 1) @ (1 << np.arange(MAX_SIDE)) for bit in range(N_ORIGIN_PLANES)])
_ORIGINS = slice(ORIGIN, ORIGIN + N_ORIGIN_PLANES)
_PLANES = ("matched", "blasted", "damaged", "cleared", "fired", "made", "collected")


def trace_turn(memory: Memory, packed: Packed) -> tuple[tuple[Wave, ...], Wave | None]:
    """Finish the move that has begun. Gives its waves, and the conveyors' step."""
    State.records(memory)[0]["newly_made"] = 0
    steps = list(islice(_traced_steps(memory, packed, False), WAVES_AT_ONCE))
    if len(steps) == WAVES_AT_ONCE:
        steps += _later_steps(memory, packed, any(not is_wave for is_wave, _ in steps))
    conveyed = next((wave for is_wave, wave in steps if not is_wave), None)
    return tuple(wave for is_wave, wave in steps if is_wave), conveyed


def _traced_steps(memory: Memory, packed: Packed, by_conveyor: bool) -> Iterator[tuple[bool, Wave]]:
    """Each step, and whether it is a wave."""
    state = State.records(memory)[0]
    position = unpack_position(state, packed)
    while True:
        _start_step(state, position, packed)
        done, n_cleared = state["done"].copy(), int(state["n_cleared"])
        if (step := take_one_step(memory, packed.memory)) == ENDED:
            return
        wave = _wave(state, packed, position, state["done"] - done, int(state["n_cleared"]) - n_cleared, by_conveyor)
        position, by_conveyor = wave.after, by_conveyor or step != WAVE
        yield step == WAVE, wave


def _later_steps(memory: Memory, packed: Packed, by_conveyor: bool) -> Iterator[tuple[bool, Wave]]:
    """Writing a wave down costs many times its play, and few look at the hundredth. So these are played again then."""
    start, was_conveyed, done = memory.copy(), by_conveyor, State.records(memory)[0]["done"]
    tail = cache(lambda: [wave for _, wave in _traced_steps(start.copy(), packed, was_conveyed)])
    for number in count():
        score = int(done[SCORE])
        if (step := take_one_step(memory, packed.memory)) == ENDED:
            return
        wave = object.__new__(_LaterWave)
        vars(wave).update(_tail=tail, _number=number, score=int(done[SCORE]) - score, by_conveyor=by_conveyor)
        by_conveyor = by_conveyor or step != WAVE
        yield step == WAVE, wave


class _LaterWave(Wave):
    def __getattr__(self, name: str) -> Any:
        return getattr(self._traced(), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self._traced(),)

    def _traced(self) -> Wave:
        return vars(self)["_tail"]()[vars(self)["_number"]]


def progress_on_goals(state: Any, packed: Packed, position: Position) -> tuple[GoalProgress, ...]:
    progress = []
    for goal in packed.layout.goals:
        done = int(state["done"][counter_of(goal, packed.layout)])
        progress.append(GoalProgress(goal.name, done, goal.amount or done + _left(goal, packed, position)))
    return tuple(progress)


def _left(goal: Goal, packed: Packed, position: Position) -> int:
    sheets = [sheet for sheet in position._sheets if sheet.kind.name == goal.kind]
    if packed.layout.obstacles[goal.kind].paints:
        return int((paintable_cells(packed.layout) & (sheets[0].layers == 0)).sum())
    # Each cell of a large object holds all its layers.
    counts = ((sheet.layers.sum() if goal.counts_hits else np.count_nonzero(sheet.layers), sheet) for sheet in sheets)
    earlier = [sheet.layers for sheet in position._sheets if sheet.kind.name in sources(packed.layout, goal)]
    return sum(int(n) // math.prod(sheet.kind.size) for n, sheet in counts) + int(np.any(earlier, axis=0).sum())


def _start_step(state: Any, position: Position, packed: Packed) -> None:
    """Tag each piece with its cell's index, which then moves with it, and blank what the last wave wrote."""
    has_piece = position._has_piece
    extra, wave = state["board"]["extra"], state["wave"]
    extra[_ORIGINS], extra[packed.plan.end_extra :] = _OWN_ORIGINS & bitboard(has_piece), 0
    for name in (*_PLANES, "n_collected"):
        wave[name] = 0


def _wave(state: Any, packed: Packed, before: Position, gains: Any, n_cleared: int, by_conveyor: bool) -> Wave:
    wave, after = state["wave"], unpack_position(state, packed)
    shape, extra = before.board.shape, state["board"]["extra"]
    matched, blasted, damaged, cleared, fired, made, collected = masks(np.array([wave[n] for n in _PLANES]), shape)
    specials, origin_bits = numbers_of_bits(masks(wave["kinds"], shape)), masks(extra[_ORIGINS], shape)
    origin = np.stack([numbers_of_bits(origin_bits[:4]), numbers_of_bits(origin_bits[4:8])], axis=-1)
    origin[~origin_bits[8]] = -1
    hurt, removed = (_by_kind(extra, packed, plane) for plane in (WAS_HIT, WAS_REMOVED))
    return Wave(
        before=before,
        after=after,
        matched=matched,
        hit=matched | blasted | damaged,
        blasted=blasted,
        damaged=damaged,
        obstacles_hit=hurt,
        obstacles_removed=removed,
        cleared=cleared,
        fired=specials * fired,
        made=specials * made,
        origin=origin,
        collected=collected,
        n_collected=int(wave["n_collected"]),
        n_cleared=n_cleared,
        score=int(gains[SCORE]),
        goals=progress_on_goals(state, packed, after),
        by_conveyor=by_conveyor,
    )


def _by_kind(extra: Any, packed: Packed, plane: int) -> dict[str, NDArray[np.bool_]]:
    found: dict[str, Any] = {}
    for sheet in packed.plan.sheets:
        if (cells := extra[sheet.scratch + plane]).any():
            found[sheet.kind.name] = found.get(sheet.kind.name, False) | masks(cells, packed.layout.dealt.shape)
    return found
