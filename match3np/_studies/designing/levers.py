"""The numbers of a level that a search can turn: its move limit, its goals, colors and layers, or one setting."""

import bisect
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from match3np._core.arguments import nearest, real_number, whole_number
from match3np._core.cells import COLOR_NAMES, MAX_CELLS, MAX_SIDE
from match3np._core.errors import LevelError
from match3np._level.checks.supply import allowed_specials, goal_named, starting_count, supply
from match3np._level.editing import EditableBoard, Instance
from match3np._level.keys import DECLARING_KEYS, MAX_AMOUNT, MAX_MOVES, MAX_PERIOD, MAX_SCORE, MAX_WEIGHT
from match3np._level.layout import MAX_SCATTERED
from match3np._level.level import Level, weights_by_color
from match3np._level.obstacles.kind import MAX_COUNTDOWN, MAX_LARGE_LAYERS
from match3np._studies.designing.drafts import Keys, keys_with, round_amount, thickest, with_amount, with_fewer_colors
from match3np._studies.designing.pins import Pins
from match3np._studies.designing.symmetry import orbits, symmetries
from match3np._studies.results.printout import level_title
from match3np._studies.settings import effect_settings, require_effect, with_settings

USUAL_MOVES = (15, 40)
LEVERS = ("goals", "colors", "layers")

_LEAST_GOAL, _MOST_GOAL, _MOST_SCORE = 1 / 4, 8, 500  # times the level's own
_GOAL_STEP = 1.025
_MOST_ADDED_LAYERS = 2
_MOST_MOVES, _MOST_BOOSTERS = 300, 10
_WEIGHTS = (1 / 8, 4)  # times the mean weight of the other colors; far above that, cascades hardly end
_TRAIT_LIMITS = {
    "layers": MAX_LARGE_LAYERS,
    "countdown": MAX_COUNTDOWN,
    "makes.every": MAX_PERIOD,
    "makes.count": MAX_CELLS,
}


class Lever(NamedTuple):
    name: str
    start: float  # the level as it is
    low: float
    high: float
    keys_at: Callable[[Keys, Any], Keys]
    slope: int = 1  # 1 if more is easier, -1 if it is harder, 0 if it may be either
    is_whole: bool = True
    is_odd: bool = False

    def rounded(self, value: float) -> float:
        """The nearest value that is fit for a level file."""
        fit = (
            2 * round((value - 1) / 2) + 1 if self.is_odd else round(value) if self.is_whole else float(f"{value:.3g}")
        )
        return min(max(fit, self.low), self.high)

    def strides(self, factor: float) -> Iterator[float]:
        """From the start toward one bound, by that factor at a time."""
        value, previous = self.rounded(self.start), None
        while value != previous:
            yield value
            least_step = math.copysign(
                self.is_whole + self.is_odd, factor - 1
            )  # so that a count gets to 0, and away from it
            value, previous = self.rounded(value + max(value * (factor - 1), least_step, key=abs)), value


def as_moves(moves: object) -> tuple[int, int]:
    """A checked range of move limits."""
    if not isinstance(moves, tuple | list) or len(moves) != 2:
        raise TypeError(f"moves is {moves!r}, but must be the least and the most, such as {USUAL_MOVES}")
    least = whole_number("the least moves", moves[0], 1, MAX_MOVES)
    return least, whole_number("the most moves", moves[1], least, MAX_MOVES)


def move_lever(level: Level, least: int, most: int) -> Lever:
    return Lever("moves", level.moves, least, most, lambda keys, moves: keys | {"moves": moves})


def as_levers(levers: object) -> tuple[str, ...]:
    """Checked names, in the user's order."""
    names = [name for name in levers.split(",") if name.strip()] if isinstance(levers, str) else levers
    if not isinstance(names, Iterable):
        raise TypeError(f"levers is {levers!r}, but must be a list such as {list(LEVERS)}")
    # The move limit always comes first, so naming it is no mistake.
    found = [lever for name in names if (lever := str(name).strip().lower()) != "moves"]
    for lever in set(found) - set(LEVERS):
        raise ValueError(f"there is no lever {lever!r}{nearest(lever, LEVERS)}")
    return tuple(dict.fromkeys(found))


def named_levers(level: Level, levers: Iterable[str], often_missed: Collection[str], pins: Pins) -> list[Lever]:
    """In the order of their use. Each counts steps from the level as it is, and higher is easier.

    A score beside other goals is raised last, since that changes what a level is about.
    """
    counted = [goal.name for goal in level._layout.goals if goal.amount]
    has_side_score = "score" in counted and len(level.goals) > 1
    lowered = [name for name in counted if name in often_missed] or counted
    builders = {
        "goals": lambda: _goals(level, lowered, [name for name in counted if name != "score" or not has_side_score]),
        "colors": lambda: _colors(level),
        "layers": lambda: _layers(level, pins),
    }
    levers = [lever for lever in levers if pins.allow(lever)]
    found = [builders[lever]() for lever in levers]
    found += [_goals(level, [], ["score"])] if has_side_score and "goals" in levers else []
    return [lever for lever in found if lever.low < lever.high]


def _goals(level: Level, lowered: list[str], raised: list[str]) -> Lever:
    own = {goal.name: goal.amount or 0 for goal in level._layout.goals}
    most = {name: int(min(supply(level._layout, name), MAX_AMOUNT)) for name in raised}

    def rungs(names: list[str], step: float, end: float) -> list[dict[str, int]]:
        found, factor = [{name: own[name] for name in names}], step
        while names and (factor >= end if step < 1 else factor <= end):
            amounts = {name: min(round_amount(own[name] * factor), max(most.get(name, 0), own[name])) for name in names}
            if amounts != found[-1] and all((amounts[name] - own[name]) * (step - 1) >= 0 for name in names):
                found.append(amounts)
            factor *= step
        return found

    easier = rungs(lowered, 1 / _GOAL_STEP, _LEAST_GOAL)
    harder = rungs(raised, _GOAL_STEP, _MOST_SCORE if raised == ["score"] else _MOST_GOAL)

    def with_goals(keys: Keys, step: int) -> Keys:
        amounts = easier[step] if step > 0 else harder[-step]
        goals = keys["goals"] | {name: with_amount(keys["goals"][name], amount) for name, amount in amounts.items()}
        if "score" in amounts and own["score"] in level.stars:  # the goal is one of the stars, and they keep together
            factor = amounts["score"] / own["score"]
            stars = [amounts["score"] if star == own["score"] else round_amount(star * factor) for star in level.stars]
            keys = keys | {"stars": stars}
        return keys | {"goals": goals}

    return Lever("goals", 0, 1 - len(harder), len(easier) - 1, with_goals)


def _colors(level: Level) -> Lever:
    choices = {step: colors for step in (-2, -1, 1, 2) if (colors := with_fewer_colors(level, step))}
    return Lever(
        "colors", 0, min([0, *choices]), max([0, *choices]), lambda keys, step: keys | {"colors": choices[step]}
    )


def _layers(level: Level, pins: Pins) -> Lever:
    """A step is one layer on mirrored obstacles. The thickest lose theirs first, and the thinnest gain."""
    board = EditableBoard.of(level)
    layered = [
        instance
        for name, instances in board.by_kind.items()
        if thickest(board.kinds[name]) > 1
        for instance in instances
    ]
    thinner: list[tuple[int, list[Instance]]] = []
    thicker: list[tuple[int, list[Instance]]] = []
    for group in orbits(layered, symmetries(board).values()):
        name = group[0].part.name
        is_counted = any(goal.kind == name and goal.counts_hits and goal.amount for goal in level._layout.goals)
        if not all(pins.allow(name, each.cells) for each in group) or (is_counted and not pins.allow("goals")):
            continue
        least, most = min(instance.part.layers for instance in group), max(instance.part.layers for instance in group)
        room = min(thickest(board.kinds[name]) - most, _MOST_ADDED_LAYERS)
        thinner += [(-layers, group) for layers in range(2, least + 1)]
        thicker += [(layers, group) for layers in range(most, most + room)]
    for rungs in (thinner, thicker):
        rungs.sort(key=lambda rung: (rung[0], -rung[1][-1].cells[0][0]))  # from the bottom, where matches are rarest

    def with_layers(keys: Keys, step: int) -> Keys:
        changed: dict[Instance, Instance] = {}
        for _, group in thinner[:step] if step > 0 else thicker[:-step]:
            for instance in group:
                changed[instance] = instance.with_layers(
                    changed.get(instance, instance).part.layers + (-1 if step > 0 else 1)
                )
        return keys_with(level, board.changed(changed))

    return Lever("layers", 0, -len(thicker), len(thinner), with_layers)


def setting_lever(level: Level, setting: str, bounds: Sequence[float] | None) -> Lever:
    """With the setting's usual range, or within `bounds`."""
    key, _, entry = setting.partition(".")
    lever = Lever(setting, 0, 1, 1, lambda _, value: with_settings(level, {setting: value}).to_dict())
    if setting == "moves":
        return _within(move_lever(level, 1, min(max(_MOST_MOVES, 4 * level.moves), MAX_MOVES)), bounds, MAX_MOVES)
    if setting == "boosters":
        if not allowed_specials(level._layout):
            raise ValueError(f"the rules of {level_title(level)} have no specials, so it can have no boosters")
        count = len(level.boosters)
        return _within(lever._replace(start=count, low=0, high=max(_MOST_BOOSTERS, count)), bounds, MAX_SCATTERED)
    if key == "goals" and entry:
        return _of_goal(level, lever, bounds)
    if key == "colors" and entry:
        others = weights_by_color(level)
        own = others.pop(entry, 0.0)
        low, high = (min(float(f"{fmean(others.values() or [1]) * factor:.3g}"), MAX_WEIGHT) for factor in _WEIGHTS)
        usual = lever._replace(start=own, low=min(low, own or low), high=max(high, own), slope=0, is_whole=False)
        return _within(usual, bounds, MAX_WEIGHT)
    if key == "obstacles" and entry.partition(".")[2] in _TRAIT_LIMITS:
        return _of_trait(level, lever, bounds)
    if key in DECLARING_KEYS and entry:
        require_effect([level], setting)
        numbers = _numbers_in_effects(level, entry.partition(".")[0])
        for name in (name for name in numbers if setting in (name, re.sub(r"\.\d+", "", name))):
            return _of_effect(level, lever, numbers[name], bounds)
    raise ValueError(f"{setting!r} cannot be tuned. {other_settings(level, setting)}")


def other_settings(level: Level, setting: str) -> str:
    """A sentence that names what else could be tuned."""
    colors = [name for name in level.goals if name in COLOR_NAMES] or list(weights_by_color(level))[:1]
    kinds = level._layout.obstacles.values()
    settings = [
        "moves",
        *(f"goals.{name}" for name in level.goals),
        *(f"obstacles.{kind.name}.layers" for kind in kinds if kind.layers > 1),
        *(f"obstacles.{kind.name}.countdown" for kind in kinds if kind.countdown),
        *(f"obstacles.{kind.name}.makes.every" for kind in kinds if kind.makes and not kind.makes.joins),
        *(
            each
            for name in (*level._layout.obstacles, *level.specials, *level.pairs)
            for each in _numbers_in_effects(level, name)
        ),
        *(f"colors.{name}" for name in colors),
        *(["boosters"] if allowed_specials(level._layout) else []),
    ]
    others = ", ".join(name for name in settings if name != setting.removesuffix(".hits"))
    return f"Other settings to tune are {others}; or sweep the number of colors"


def _of_goal(level: Level, lever: Lever, bounds: Sequence[float] | None) -> Lever:
    name = lever.name.split(".")[1]
    if name not in level.goals:
        raise ValueError(f"{level_title(level)} has no goal {name!r}; its goals are {', '.join(level.goals)}")
    layout = with_settings(level, {lever.name: 1})._layout  # which counts as the setting does: obstacles, or hits
    most = min(supply(layout, name), MAX_SCORE if name == "score" else MAX_AMOUNT)
    start = goal_named(level._layout, name).amount or starting_count(layout, name)
    return _within(lever._replace(start=start, high=most, slope=-1), bounds, most)


def _of_trait(level: Level, lever: Lever, bounds: Sequence[float] | None) -> Lever:
    require_effect([level], lever.name)
    _, name, trait = lever.name.split(".", 2)
    kind, most = level._kinds[name], _TRAIT_LIMITS[trait]
    if not getattr(kind, trait.partition(".")[0]):
        raise ValueError(f"{lever.name!r} cannot be tuned: {name} has no `{trait.partition('.')[0]}`")
    own = attrgetter(trait)(kind)
    lever = lever._replace(start=own, slope=int(trait == "countdown"))
    if trait != "layers":
        return _within(lever._replace(high=min(max(level.moves + 1, own), most)), bounds, most)
    # A goal of hits needs enough layers, and more of them make it easier.
    low, high = (_last_allowed(level, lever.name, values) for values in (range(own, 0, -1), range(own, most + 1)))
    lever = _within(lever._replace(low=low, high=high), bounds, high)
    return lever._replace(low=min(max(lever.low, low), lever.high))


def _numbers_in_effects(level: Level, name: str) -> dict[str, int]:
    settings = effect_settings(level, name).items()
    return {
        each: value
        for each, value in settings
        if type(value) is int and not each.endswith((".recolor", ".of", ".points"))
    }


def _of_effect(level: Level, lever: Lever, own: int, bounds: Sequence[float] | None) -> Lever:
    """More of it may help or hinder. It goes as far as the level stays valid."""
    step = 1 + lever.name.endswith((".blast", ".area", ".width"))
    ways = range(own, 0, -step), range(own, max(_MOST_GOAL * own, 2 * MAX_SIDE, level.moves + 2), step)
    low, high = (_last_allowed(level, lever.name, values) if values else own for values in ways)
    lever = _within(lever._replace(start=own, low=low, high=high, slope=0, is_odd=step > 1), bounds, high)
    return lever._replace(low=int(lever.low) | 1, high=int(lever.high) - 1 | 1) if lever.is_odd else lever


def _last_allowed(level: Level, setting: str, values: range) -> int:
    """How far into these values, from the level's own, the level stays valid."""

    def is_refused(value: int) -> bool:
        try:
            with_settings(level, {setting: value})
        except LevelError:
            return True
        return False

    return values[bisect.bisect(values, False, lo=1, key=is_refused) - 1]


def _within(lever: Lever, bounds: Sequence[float] | None, most: float) -> Lever:
    if bounds is None:
        return lever
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise TypeError(f"bounds is {bounds!r}, but must be a pair (low, high)")
    read, least = (whole_number, min(lever.low, 1)) if lever.is_whole else (real_number, 1e-6)
    low = read("the low bound", bounds[0], least, most)
    return lever._replace(low=low, high=min(read("the high bound", bounds[1], low), most))
