"""Playing to learn: TD(lambda) of the discounted progress to come, from the positions that moves leave."""

import math
from typing import Annotated

import numpy as np

from match3np._bots.evaluation.evaluator import Evaluator, evaluator_in, look_at
from match3np._bots.evaluation.network import (
    FIRST_GOAL,
    MAX_PLANES,
    N_INPUTS,
    Network,
    Sight,
    output_of,
    slopes_of,
    sums_of_planes,
    units_of,
)
from match3np._bots.planner import planned_move, play_dry
from match3np._bots.scratch import Scratch, scratch_in
from match3np._bots.weights import Weights, weights_in
from match3np._core.cells import MAX_CELLS, MAX_SIDE
from match3np._engine.packed_level import NONE, PackedLevel, level_in
from match3np._engine.packing.memory import Memory
from match3np._engine.random import GOLDEN, below
from match3np._engine.state import LIVE, OUT_OF_MOVES, WON, State
from match3np._engine.turn import play_move, play_on, start_game_by_call
from match3np._jit.bitboards.operations import WORDS, count, lowest_bit, word_in
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Row, Struct, is_raised, viewer
from match3np._jit.vectors import Reals, reals

# None of these follows from the move limit, so that what is learned holds at every limit.
_LESSON_MOVES = 45
_GOES_ON = 4  # one in so many games that outlast a lesson go on in the next
_DISCOUNT, _LAMBDA, _VALUE_OF_WINNING = 0.94, 0.55, 3.0
_MOST_ERROR = 0.5
_COUNT_RATE, _CELL_RATE = 7.0, 0.15  # as factors of the learner's own
N_KEPT_LESSONS, _REPLAY_AFTER = 201, 100  # each is learned from three times


class Step(Struct):
    sight: Sight
    progress: float


class Lesson(Struct):
    steps: Annotated[Row[Step], _LESSON_MOVES]
    n_steps: int
    end: int


class Learner(Struct):
    rate: float
    work: float  # the cost of the goals at the start
    whole: float  # and with all that is in the way
    mean_square_error: float
    output_rates: Reals  # 0 for the linear unit
    mean_square_sizes: Annotated[Row[float], MAX_PLANES]
    mirrors: Annotated[Row[int], MAX_PLANES]  # the sum of a column and its mirror image, or NONE
    state: State


_learner_in, _lesson_in = viewer(Learner), viewer(Lesson)


@inline
def _deal(state: State, level: PackedLevel, game: int) -> bool:
    """No seed has games of these numbers, so none is practiced on that is measured."""
    return start_game_by_call(state, level, np.uint64(0), -2 - game)


@inline
def _play(
    lesson: Lesson, learner: Learner, scratch: Scratch, level: PackedLevel, weights: Weights, evaluator: Evaluator
) -> None:
    state, lesson.n_steps = learner.state, 0
    for _ in range(_LESSON_MOVES):
        if state.end != LIVE or is_raised(scratch.stop_flag):
            break
        code, step = planned_move(state, scratch, level, weights, evaluator), lesson.steps[lesson.n_steps]
        if not play_dry(scratch.dry, state, evaluator.dry, code):
            look_at(step.sight, scratch.dry, level, evaluator, scratch.score)
            step.progress, lesson.n_steps = 1.0, lesson.n_steps + 1
            for place in range(FIRST_GOAL, N_INPUTS):
                step.progress -= step.sight.counts[place] / learner.work
        play_move(state, level, code)
        if state.end == OUT_OF_MOVES:
            play_on(state, level)
    lesson.end = state.end


@inline
def _adjust_planes(network: Network, learner: Learner, sight: Sight, change: Reals) -> None:
    of_cell = change * reals(_CELL_RATE)
    for place in range(network.n_planes):
        rows, n_cells, mirror = network.planes[place], count(sight.planes[place]), learner.mirrors[place]
        learner.mean_square_sizes[place] += 0.01 * (n_cells * n_cells - learner.mean_square_sizes[place])
        rows.shared += change * reals(n_cells / (1 + learner.mean_square_sizes[place]))
        for word in range(WORDS * (n_cells > 0)):
            bits = word_in(sight.planes, WORDS * place + word)
            while bits:
                index, bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
                rows.of_cells[index] += of_cell
                if mirror != NONE:
                    row = index & (MAX_SIDE - 1)
                    rows.of_cells[(MAX_SIDE * mirror - index + 2 * row) & (MAX_CELLS - 1)] += of_cell


@inline
def _descend(network: Network, learner: Learner, sight: Sight, units: Reals, error: float) -> None:
    learner.mean_square_error += 0.001 * (error * error - learner.mean_square_error)
    steps = reals(learner.rate * error / math.sqrt(learner.mean_square_error + 1e-8)) * slopes_of(network, units)
    change = steps * network.outputs
    network.outputs += steps * units * learner.output_rates
    for place in range(N_INPUTS):
        network.of_counts[place] += change * reals(_COUNT_RATE * sight.counts[place] * network.scales[place])
    _adjust_planes(network, learner, sight, change)


@inline
def _learn(lesson: Lesson, learner: Learner, network: Network) -> None:
    ahead = 0.0
    for n in range(lesson.n_steps - 1, -1, -1):
        step = lesson.steps[n]
        units = units_of(network, step.sight, sums_of_planes(network, step.sight.planes))
        value = output_of(network, units) + 1 + max(step.sight.sum_of_terms / learner.whole, -3.0)
        if n < lesson.n_steps - 1:
            target = (1 - _DISCOUNT) * step.progress + _DISCOUNT * ahead
        else:
            target = (
                _VALUE_OF_WINNING if lesson.end == WON else value if lesson.end == LIVE else step.progress / 2 - 0.2
            )
        ahead = (1 - _LAMBDA) * value + _LAMBDA * target
        _descend(network, learner, step.sight, units, min(max(target - value, -_MOST_ERROR), _MOST_ERROR))


@kernel
def take_lessons(
    packed: Memory, weights: Memory, memory: Memory, scratch: Memory, own: Memory, lessons: Memory, first: int, end: int
) -> bool:
    """Tells whether the level could be dealt."""
    level, learner, evaluator = level_in(packed, 0), _learner_in(own, 0), evaluator_in(memory, 0)
    for number in range(first, end):
        goes_on = number > 0 and learner.state.end == LIVE and below(np.uint64(number) * GOLDEN, _GOES_ON) == 0
        if not (goes_on or _deal(learner.state, level, number)):
            return False
        lesson = _lesson_in(lessons, number % N_KEPT_LESSONS)
        _play(lesson, learner, scratch_in(scratch, 0), level, weights_in(weights, 0), evaluator)
        for earlier in range(number, max(number - N_KEPT_LESSONS, -1), -_REPLAY_AFTER):
            _learn(_lesson_in(lessons, earlier % N_KEPT_LESSONS), learner, evaluator.network)
    return True


@kernel
def look_at_deal(packed: Memory, evaluator: Memory, memory: Memory) -> bool:
    """Leaves the sight in the scratch. Tells whether the level could be dealt."""
    level, scratch = level_in(packed, 0), scratch_in(memory, 0)
    if not _deal(scratch.dry, level, 0):
        return False
    look_at(scratch.sight, scratch.dry, level, evaluator_in(evaluator, 0), 0)
    return True
