"""An evaluator that has practiced a level: how it starts, the course of its lessons, and keeping what it learned."""

import functools
import hashlib
import json
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.evaluation import terms
from match3np._bots.evaluation.evaluator import Evaluator, new_evaluator
from match3np._bots.evaluation.network import BIAS, FIRST_GOAL, MAX_PLANES, N_INPUTS
from match3np._bots.evaluation.terms import N_COMMON_PLANES, fitted_term_weights
from match3np._bots.learning import N_KEPT_LESSONS, Learner, Lesson, look_at_deal, take_lessons
from match3np._bots.scratch import Scratch, Stop
from match3np._bots.weights import UNIT, pack_weights
from match3np._core.cells import HOLE
from match3np._engine.packed_level import NONE
from match3np._engine.packing.level import pack
from match3np._engine.packing.memory import Memory, fill
from match3np._engine.random import RULES_VERSION
from match3np._engine.state import BLANK
from match3np._engine.stepping import undealable
from match3np._jit import cache
from match3np._jit.symbols import symbol_for
from match3np._level.layout import Layout
from match3np._level.level import Level
from match3np._level.obstacles.kind import Place

_EARLY_RATE, _LATE_RATE = 5e-4, 3e-4
_N_STRETCHES = 40  # of a practice. The weights that are kept are the mean over the late ones
_HALF_TRUSTED = 200  # games, after which the network's corrections count by half
_SHARE_FOR_VARIANT = 8
_NEARLY_ALL = 0.97
_IRRELEVANT_KEYS = ("name", "moves", "stars", "meta")
_SOURCE = Path(__file__).read_bytes()


class Learned(NamedTuple):
    n_games: int
    work: float  # as in `Learner`
    whole: float
    scales: NDArray[np.float64]
    outputs: NDArray[np.float32]
    of_counts: NDArray[np.float32]
    planes: dict[object, bytes]  # by what each shows, compressed


def _obstacle_planes(layout: Layout) -> dict[object, int]:
    """The places in `Board.extra` of all that a player can see, by what each shows."""
    planes: dict[int, object] = {}
    for sheet in (sheet for sheet in pack(layout).plan.sheets if sheet.kind.takes_room or sheet.kind.paints):
        parts = {
            "presence": [sheet.presence],
            "layers": sheet.layers,
            "countdown": sheet.countdown,
            "notes": sheet.notes,
        }
        for part, places in parts.items():
            for bit, place in enumerate(places):
                planes.setdefault(place, (sheet.kind.name, sheet.tier, part, bit))
    return {shown: place for place, shown in list(planes.items())[: MAX_PLANES - N_COMMON_PLANES] if place != BLANK}


def _evaluator_with(layout: Layout, learned: Learned) -> Memory:
    """A plane that it has not learned starts at nothing."""
    own = _obstacle_planes(layout)
    memory = new_evaluator(layout, fitted_term_weights(), N_COMMON_PLANES + len(own))
    evaluator = Evaluator.records(memory)[0]
    network, evaluator["trust"] = evaluator["network"], _trust(learned.whole, learned.n_games)
    evaluator["sources"][N_COMMON_PLANES : N_COMMON_PLANES + len(own)] = list(own.values())
    fill(network, n_planes=N_COMMON_PLANES + len(own), leaks=[1] + [0.05] * 15, scales=learned.scales)
    fill(network, outputs=learned.outputs, of_counts=learned.of_counts)
    for place, shown in enumerate((*range(N_COMMON_PLANES), *own)):
        if shown in learned.planes:
            network["planes"][place] = np.frombuffer(zlib.decompress(learned.planes[shown]), network["planes"].dtype)[0]
    return memory


def _trust(whole: float, n_games: int) -> float:
    return whole * n_games / (n_games + _HALF_TRUSTED)


def _beginner(level: Level) -> Learned:
    """Its scales suit the level's deal."""
    memory, scratch = new_evaluator(level._layout, fitted_term_weights(), 1), Scratch.allocate()
    if not look_at_deal(pack(level._layout).memory, memory, scratch):
        raise undealable(level)
    counts = Scratch.records(scratch)[0]["sight"]["counts"]
    in_the_way, weights = (
        [terms.LAYERS_IN_THE_WAY, terms.CELLS_IN_THE_WAY],
        Evaluator.records(memory)[0]["term_weights"],
    )
    work = max(int(counts[FIRST_GOAL:].sum()), UNIT)
    whole = 1.5 * max(work - int(weights[in_the_way] @ counts[in_the_way]), 10 * UNIT)
    scales = np.full(N_INPUTS, 0.3)
    scales[: terms.LAYERS_IN_THE_WAY] = scales[terms.GAPS_OF_FEW_COLORS] = 0  # other inputs tell these
    scales[[terms.AIMED, terms.GAPS, terms.OPEN_MOVES]], scales[BIAS] = 0.05, 1
    scales[in_the_way] = 1 / np.maximum(counts[in_the_way], 10)
    scales[FIRST_GOAL:] = 1 / np.maximum(counts[FIRST_GOAL:], UNIT)
    # Raw bits, since NumPy's distributions may change between its releases.
    draws = (np.random.PCG64(0).random_raw((N_INPUTS + 1, 16)) >> np.uint64(48)) / 2**15 - 1
    sizes = np.where(np.arange(N_INPUTS) < BIAS, 0.05, 0.5)
    sizes[in_the_way] = 0.5
    outputs, of_counts = 0.35 * draws[-1], sizes[:, None] * draws[:-1]
    outputs[0], of_counts[:, 0] = 1, 0
    return Learned(0, work, whole, scales, outputs.astype(np.float32), of_counts.astype(np.float32), {})


def _mirrors(layout: Layout) -> NDArray[np.int64]:
    """On a board that is nearly its own mirror image, what is learned of a cell holds for its image too."""
    start, mirrors = layout.start, np.full(MAX_PLANES, NONE)
    first, last = np.flatnonzero((start.board != HOLE).any(axis=0))[[0, -1]]
    grids = np.array([start.board == HOLE, *(each.layers for each in start._sheets if each.kind.place != Place.WALL)])
    grids = grids[:, :, first : last + 1]
    if (grids == grids[:, :, ::-1]).all(axis=0).mean() >= _NEARLY_ALL:
        mirrors[:] = first + last
        mirrors[[terms.ACROSS, terms.FOUR_ACROSS]] -= 1  # such a swap is named by its left cell
    return mirrors


def _practice(level: Level, weights: Memory, start: Learned, n_games: int, stop: Stop) -> Learned:
    layout, own, scratch = level._layout, Learner.allocate(), Scratch.allocate()
    memory, learner = _evaluator_with(layout, start), Learner.records(own)[0]
    evaluator = Evaluator.records(memory)[0]
    network, lessons = evaluator["network"], Lesson.allocate(min(n_games, N_KEPT_LESSONS))
    fill(learner, work=start.work, whole=start.whole, mean_square_error=0.01, mean_square_sizes=30)
    fill(learner, output_rates=[0] + [1] * 15, mirrors=_mirrors(layout))
    parts = network["outputs"], network["of_counts"], network["planes"]["shared"], network["planes"]["of_cells"]
    means, n_early = [np.zeros_like(part) for part in parts], 0 if start.n_games else _N_STRETCHES // 2
    for stretch in range(_N_STRETCHES):
        first, end = (n_games * n // _N_STRETCHES for n in (stretch, stretch + 1))
        learner["rate"] = _EARLY_RATE if stretch < n_early else _LATE_RATE
        evaluator["trust"] = _trust(start.whole, start.n_games + first)
        for part_first in range(first, max(end, 1), 50):  # so that Python sees a Ctrl-C
            with stop.watching(scratch):
                room = pack(layout).memory, weights, memory, scratch, own, lessons
                if not take_lessons(*room, part_first, min(part_first + 50, end)):
                    raise undealable(level)
        for mean, part in zip(means, parts, strict=True) if stretch >= n_early else ():
            mean += part * np.float32(1 / (_N_STRETCHES - n_early))
    for mean, part in zip(means, parts, strict=True):
        part[...] = mean
    shown = (*range(N_COMMON_PLANES), *_obstacle_planes(layout))
    planes = {each: zlib.compress(rows.tobytes(), 1) for each, rows in zip(shown, network["planes"], strict=True)}
    return start._replace(n_games=start.n_games + n_games, outputs=means[0], of_counts=means[1], planes=planes)


def practice_anew(level: Level, weights: Memory, n_games: int, stop: Stop) -> Learned:
    return _practice(level, weights, _beginner(level), n_games, stop)


@functools.lru_cache(maxsize=256)
def _fingerprint(level: Level) -> str:
    """Of all that practice depends on. The order of a table of weights counts, so keys are not sorted."""
    return json.dumps({key: value for key, value in level.to_dict().items() if key not in _IRRELEVANT_KEYS})


class _Slot:
    """Threads that want the same practice wait for one of them."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.learned: Learned | None = None


_slot_for: Callable[[str], _Slot] = functools.lru_cache(maxsize=64)(lambda name: _Slot())
_finding_slot = threading.Lock()


def _kept(parts: tuple[Any, ...], learn: Callable[[], Learned]) -> Learned:
    """From memory, from the cache on disk, or anew. All three give the same."""
    code = RULES_VERSION, _SOURCE, fitted_term_weights(), symbol_for(vars(take_lessons)["py_func"], ())
    name = f"practice.{hashlib.sha256(repr((code, parts)).encode()).hexdigest()[:32]}"
    with _finding_slot:
        slot = _slot_for(name)
    with slot.lock:
        slot.learned = slot.learned or cache.load_code(name)
        if not slot.learned:
            slot.learned = learn()
            cache.store(name, slot.learned)
        return slot.learned


@functools.lru_cache(maxsize=16)
def _evaluator_slot(layout: Layout, n_games: int, original: Level | None) -> list[Memory]:
    return []


def practiced_evaluator(level: Level, weights: Memory, n_games: int, original: Level | None, stop: Stop) -> Memory:
    """A variant goes on from what its `original` taught, for a fraction of the games."""
    if not (made := _evaluator_slot(level._layout, n_games, original)):
        first = original or level
        learned = known = _kept((_fingerprint(first), n_games), lambda: practice_anew(first, weights, n_games, stop))
        if _fingerprint(level) != _fingerprint(first):
            learned = _kept(
                (_fingerprint(first), n_games, _fingerprint(level)),
                lambda: _practice(level, weights, known, n_games // _SHARE_FOR_VARIANT, stop),
            )
        made.append(_evaluator_with(level._layout, learned))
    return made[0]


@functools.cache
def compile_practice() -> None:
    practice_anew(Level(goals={"red": 1}), pack_weights(), 0, Stop())
