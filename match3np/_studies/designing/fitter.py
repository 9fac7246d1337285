"""The search over a list of levers: by the first if that will do, and else by the least of the others."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from match3np._level.keys import MAX_MOVES
from match3np._level.level import Level
from match3np._studies.designing.drafts import draft, problems
from match3np._studies.designing.levers import Lever, move_lever, named_levers
from match3np._studies.designing.pins import NO_PINS, Pins
from match3np._studies.designing.search import Found, Search, Trials, is_sound, rate_within

LeverSteps = tuple[float, ...]  # one on each lever but the first
Crossing = tuple[float, float]  # two values whose win rates lie on either side of the target

_OFTEN_MET = 0.95
_NEIGHBORS = (1, -1, 2, -2, 3, -3)


class Choice(NamedTuple):
    miss: float
    steps: LeverSteps
    value: float  # of the first lever
    rate: float
    crossing: Crossing | None = None


class Fit(NamedTuple):
    before: float
    shortfall: str  # why the search stopped short of the target, if it did


def fit(trials: Trials, moves: tuple[int, int], levers: Sequence[str], pins: Pins = NO_PINS) -> Search[Found[Fit]]:
    """Set the move limit, and then the levers of these names. It raises LevelError if the level has no win rate."""
    level, own = trials.level, (yield from trials.original())
    assert own.totals is not None
    often = _OFTEN_MET * own.totals.n_games
    missed = [name for name, met in zip(level.goals, own.totals.goal_met, strict=True) if met < often]
    limits = moves if pins.allow("moves") else (level.moves, level.moves)
    fitter = Fitter(trials, move_lever(level, *limits), lambda: named_levers(level, levers, missed, pins))
    best = yield from fitter.search()
    if (fitted := fitter.held(best)) is None:
        fitted, shortfall = level, f"its file cannot hold {best.value} moves"
    else:
        shortfall = (yield from fitter.shortfall(best)) if best.miss > trials.target.aim else ""
    return Found([fitted], not shortfall, Fit(rate_within(own, level.moves), shortfall))


class Fitter:
    """`others` gives the further levers. It is called only if the first does not suffice."""

    def __init__(self, trials: Trials, first: Lever, others: Callable[[], list[Lever]] = list) -> None:
        self.trials, self._first, self._find_others = trials, first, others
        self._level, self._target, self._start = trials.level, trials.target, first.rounded(first.start)
        self._others: list[Lever] = []
        self._unheld: dict[str, None] = {}  # the levers that the level's file cannot hold
        self._bases: dict[LeverSteps, Level | None] = {}
        self.tried: dict[float, Level] = {}  # by the first lever's value, with no other turned

        # A kit may derive its drops from the move limit. Only then is it worth asking its file about each draft.
        level = self._level
        longer = level.replace(moves=min(level.moves + 1, MAX_MOVES))
        self._is_derived = bool(level.spawners) and trials.held(longer) != longer

    def search(self) -> Search[Choice]:
        best = yield from self._choice(())
        if best.miss <= self._target.aim:
            return best
        self._others = list(self._held_levers())
        steps = yield from self._bracket()
        plain = best._replace(steps=(0,) * len(steps))
        return (yield from self._without_vain_changes((yield from self._polished(steps, plain)), plain))

    def nearest(self, steps: LeverSteps = ()) -> Search[Choice]:
        """The first lever's best value. Of several places where the rate crosses the target, the nearest counts."""
        lever, rates = self._first, dict[float, float]()

        def is_too_hard(value: float) -> Search[bool]:
            rates[value] = yield from self._rough_rate(steps, value)
            return not rates[value] >= self._target.win_rate

        def is_as_at_start(value: float) -> Search[bool]:
            return (yield from is_too_hard(value)) == starts_too_hard

        def are_alike(one: float, other: float) -> bool:
            """Whether more games would be wasted on the values between. Move limits need none."""
            return lever.name != "moves" and abs(rates[one] - rates[other]) <= self._target.error(self.trials.n_games)

        starts_too_hard = yield from is_too_hard(self._start)
        factors = (2, 0.5) if not lever.slope else (2,) if starts_too_hard == (lever.slope > 0) else (0.5,)
        strides = chain.from_iterable(zip_longest(*(pairwise(lever.strides(factor)) for factor in factors)))
        for near, far in filter(None, strides):
            if not (yield from is_as_at_start(far)):
                near, far = yield from _bisected(lever, near, far, is_as_at_start, are_alike)
                hard, easy = (near, far) if starts_too_hard else (far, near)
                ends = (yield from self._at(steps, hard)), (yield from self._at(steps, easy))
                return min(ends, key=lambda choice: choice.miss)._replace(crossing=(hard, easy))
        return (yield from self._at(steps, min(reversed(rates), key=lambda value: self._target.miss(rates[value]))))

    def held(self, choice: Choice) -> Level | None:
        level = self._draft(choice.steps, choice.value)
        return level and self.trials.held(level)

    def shortfall(self, best: Choice) -> Search[str]:
        first = self._first
        causes = {
            1: f"too hard with up to {first.high} {first.name}",
            -1: f"too easy with down to {first.low} {first.name}",
        }
        cause = causes.get((yield from self._side(best.steps)) or 0, "one move more or less steps over the target")
        tried = ", ".join(dict.fromkeys(lever.name for lever in self._others))
        levers = f"and changing {tried} does not reach the target" if tried else "and no other lever is left"
        unheld = f"; its file cannot hold a change of {' or '.join(self._unheld)}" if self._unheld else ""
        return f"{cause}, {levers}{unheld}"

    def _held_levers(self) -> Iterator[Lever]:
        """Each further lever, in the directions in which the level's file can hold its first step."""
        for lever in self._find_others():
            ends = []
            for end in (lever.low, lever.high):
                keys = end and self.trials.holder and lever.keys_at(self._level.to_dict(), 1 if end > 0 else -1)
                first = keys and draft(keys, self._level)
                is_held = not first or self.trials.held(first) is not None
                ends.append(end if is_held else 0)
                self._unheld |= {} if is_held else {lever.name: None}
            if any(ends):
                yield lever._replace(low=ends[0], high=ends[1])

    def _draft(self, steps: LeverSteps, value: float) -> Level | None:
        if steps not in self._bases:
            keys = self._level.to_dict()
            # Layers go first, since they bring a whole board and the goals that go with it.
            for lever, step in sorted(
                zip(self._others, steps, strict=False), key=lambda pair: pair[0].name != "layers"
            ):
                keys = lever.keys_at(keys, step) if step else keys
            self._bases[steps] = draft(keys, self._level)
        base = self._bases[steps]
        return base and draft(self._first.keys_at(base.to_dict(), value), base)

    def _played(self, steps: LeverSteps, value: float, play: Callable[[Level], Search[float]]) -> Search[float]:
        """NaN for a draft that is refused, cannot be dealt, or has moves that never end where the level has none."""
        level = self._draft(steps, value)
        if (level := self.trials.held(level) if level and self._is_derived else level) is None:
            return math.nan
        rate = yield from play(level)
        if not any(steps):
            self.tried[value] = level
        return rate if not any(steps) or is_sound(self.trials.run(level), self.trials.run(self._level)) else math.nan

    def _rough_rate(self, steps: LeverSteps, value: float, *, is_brief: bool = False) -> Search[float]:
        return self._played(steps, value, lambda level: self.trials.rough_rate(level, is_brief=is_brief))

    def _at(self, steps: LeverSteps, value: float) -> Search[Choice]:
        rate = yield from self._played(steps, value, self.trials.rate)
        return Choice(self._target.miss(rate), steps, value, rate)

    def _choice(self, steps: LeverSteps) -> Search[Choice]:
        """The first lever stays as it is if that will do."""
        own = yield from self._at(steps, self._start)
        if not self._target.aim < own.miss < math.inf:
            return own
        return min(own, (yield from self.nearest(steps)), key=lambda choice: choice.miss)

    def _side(self, steps: LeverSteps) -> Search[int | None]:
        """1 if the first lever's whole range is too hard, -1 if it is too easy, and else 0. None for a bad draft."""
        for side, value in ((1, self._first.high), (-1, self._first.low)):
            rate = yield from self._rough_rate(steps, value, is_brief=True)
            if math.isnan(rate):
                return None
            if side * (self._target.win_rate - rate) > 0:
                return side
        return 0

    def _bracket(self) -> Search[LeverSteps]:
        """Turn one lever after another until the first can do the rest. Then take back what is no longer needed."""
        steps: LeverSteps = (0,) * len(self._others)
        way = yield from self._side(steps)
        for index in range(len(steps) if way else 0):
            steps = yield from self._least_step(steps, index)
            if (side := (yield from self._side(steps))) == way:
                continue
            # A step that went too far may be made up for by one other lever.
            for other in (other for other in range(len(steps)) if other != index and (steps[other] or side)):
                eased = yield from self._least_step(steps, other)
                steps, side = (eased, 0) if (yield from self._side(eased)) == 0 else (steps, side)
            if side == 0:
                break
            steps = _with(steps, index, steps[index] - (way or 0) if steps[index] else 0)
        return steps

    def _least_step(self, steps: LeverSteps, index: int) -> Search[LeverSteps]:
        """With the first step of one lever that is no longer on the same side of the target, or else its last."""
        side = yield from self._side(_with(steps, index, 0))
        if not side:
            return steps if side is None else _with(steps, index, 0)

        def falls_short(step: float) -> Search[bool]:
            return (yield from self._side(_with(steps, index, step))) == side

        lever = self._others[index]
        last = lever.high if side > 0 else lever.low
        if (yield from falls_short(last)):
            return _with(steps, index, last)
        short, far = yield from _bisected(lever, 0, last, falls_short)
        can_be_played = (yield from self._side(_with(steps, index, far))) is not None
        return _with(steps, index, far if can_be_played else short)

    def _polished(self, steps: LeverSteps, best: Choice) -> Search[Choice]:
        """Whole moves may step over the target, and a few games may have misled. So the steps nearby are tried too."""
        nearby = [
            _with(steps, index, steps[index] + offset)
            for index, lever in enumerate(self._others)
            for offset in _NEIGHBORS
            if lever.low <= steps[index] + offset <= lever.high
        ]
        for tried in [steps, *nearby]:
            choice = yield from self._choice(tried)
            best = choice if choice.miss < best.miss and self._is_fit(choice) else best
            if best.miss <= self._target.aim:
                break
        return best

    def _is_fit(self, choice: Choice) -> bool:
        level = self.held(choice)
        return level is not None and (not (found := problems(level)) or found <= problems(self._level))

    def _without_vain_changes(self, best: Choice, plain: Choice) -> Search[Choice]:
        """A level that cannot reach the target keeps only levers that help, and that take it half the way."""
        tolerance = self._target.tolerance
        if best.miss <= tolerance:
            return best
        best = best if best.miss < plain.miss / 2 else plain
        allowed = best.miss + tolerance
        for index in (index for index, step in enumerate(best.steps) if step):
            plainer = yield from self._choice(_with(best.steps, index, 0))
            best = plainer if plainer.miss <= allowed and self._is_fit(plainer) else best
        unmoved = yield from self._at(best.steps, self._start)
        return unmoved if unmoved.miss <= allowed else best


def _bisected(
    lever: Lever,
    near: float,
    far: float,
    is_like_near: Callable[[float], Search[bool]],
    are_alike: Callable[[float, float], bool] = lambda near, far: False,
) -> Search[Crossing]:
    while (middle := lever.rounded((near + far) / 2)) not in (near, far) and not are_alike(near, far):
        near, far = (middle, far) if (yield from is_like_near(middle)) else (near, middle)
    return near, far


def _with(steps: LeverSteps, index: int, step: float) -> LeverSteps:
    return (*steps[:index], step, *steps[index + 1 :])
