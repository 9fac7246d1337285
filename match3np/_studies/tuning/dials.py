"""The settings that can be tuned, and the values that each may take."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from match3np._core.arguments import real_number, whole_number
from match3np._core.cells import COLOR_NAMES
from match3np._level.checks.supply import starting_count, supply
from match3np._level.keys import MAX_AMOUNT, MAX_MOVES, MAX_SCORE, MAX_WEIGHT
from match3np._level.level import Level
from match3np._results.wording import level_title
from match3np._studies.tuning.bisection import Dial

USUAL_MOST_MOVES = 300
USUAL_WEIGHTS = (1 / 8, 4)  # times the mean weight of the other colors; far above that, cascades hardly end


def other_settings(level: Level, setting: str) -> str:
    """A sentence that names what else could be tuned."""
    goals = [f"goals.{name}" for name in level.goals]
    colors = [f"colors.{name}" for name in level.goals if name in COLOR_NAMES] or ["colors.red"]
    others = [name for name in ["moves", *goals, *colors] if name != setting]
    return f"Other settings to tune are {', '.join(others)}; or sweep the number of colors"


def dial_of(level: Level, setting: str, bounds: Sequence[float] | None) -> tuple[Dial, float | str]:
    """The setting's range, and its value in the level."""
    key, _, entry = setting.partition(".")
    if not level.goals:
        raise ValueError(f"the level {level_title(level)!r} has no goals, so it has no win rate to tune")
    if setting == "moves":
        usual = Dial(level.moves, 1, min(max(USUAL_MOST_MOVES, 4 * level.moves), MAX_MOVES), whole=True, slope=1)
        return _within(usual, bounds, MAX_MOVES), level.moves
    if key == "goals" and entry:
        if entry not in level.goals:
            raise ValueError(f"{level_title(level)} has no goal {entry!r}; its goals are {', '.join(level.goals)}")
        amount = level.goals[entry]
        most = min(supply(level._layout, entry), MAX_SCORE if entry == "score" else MAX_AMOUNT)
        start = starting_count(level._layout, entry) if isinstance(amount, str) else amount
        return _within(Dial(start, 1, most, whole=True, slope=-1), bounds, most), amount
    if key == "colors" and entry:
        weights = dict(zip(COLOR_NAMES, level._layout.weights, strict=True))
        own = weights.pop(entry)
        others = fmean([weight for weight in weights.values() if weight] or [1])
        low, high = (min(float(f"{others * factor:.3g}"), MAX_WEIGHT) for factor in USUAL_WEIGHTS)
        usual = Dial(own, min(low, own or low), max(high, own), whole=False, slope=0)
        return _within(usual, bounds, MAX_WEIGHT), f"{own:g}"
    raise ValueError(f"{setting!r} cannot be tuned; use 'moves', a goal such as 'goals.red', or a weight: 'colors.red'")


def _within(dial: Dial, bounds: Sequence[float] | None, most: float) -> Dial:
    if bounds is None:
        return dial
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise TypeError(f"bounds is {bounds!r}, but must be a pair (low, high)")
    read, least = (whole_number, 1) if dial.whole else (real_number, 1e-6)
    low = read("the low bound", bounds[0], least, most)
    return replace(dial, low=low, high=min(read("the high bound", bounds[1], low), most))
