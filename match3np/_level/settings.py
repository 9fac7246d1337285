"""The keys that do not name cells. Each reader gives its key in the simplest form that a file could hold."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from match3np._core.cells import COLOR_NAMES, MAX_COLORS
from match3np._level.checks.diagnostic import Key, Refusal, shown
from match3np._level.layout import GOAL_NAMES, REMOVABLE_NAMES, SPECIAL_NAMES, Scoring, Switches
from match3np._level.values import choice, is_list, items, number, plain_name, switch, table, whole

FORMAT = 1
MAX_MOVES = 100_000
MAX_NAME = 300
MAX_WEIGHT = 1_000_000_000
MAX_AMOUNT = 1_000_000_000
MAX_SCORE = 2**62
MAX_POINTS = 1_000_000
MAX_MULTIPLIER = 100

_SAGA = Switches(striped=True, wrapped=True, color_bomb=True, slide=True)
PRESETS = {
    "classic": Switches(),
    "saga": _SAGA,
    "royal": replace(_SAGA, square=True, colorless=True, tap=True, wrapped_size=5, wrapped_twice=False),
}
SWITCH_FOR_SPECIAL = {"striped": "striped", "wrapped": "wrapped", "color_bomb": "color_bomb", "fish": "square"}
RULE_KEYS = ("preset", *(field.name for field in fields(Switches)))
_DEFAULT_SCORING = {"points": Scoring.points, "multiplier": Scoring.multiplier, **dict.fromkeys(SPECIAL_NAMES, 0)}

Colors = int | list[str] | dict[str, float]


def require_known_format(value: object) -> None:
    """Refuse a level that was written for a later version."""
    version = whole(value, ("format",), 1, MAX_AMOUNT)
    if version > FORMAT:
        message = f"the level has format {version}, and this version reads up to {FORMAT}; upgrade match3np"
        raise Refusal(message, ("format",))


def read_name(value: object) -> str:
    """The level's name. A number will do."""
    if type(value) is int:
        return shown(value)
    if not isinstance(value, str):
        raise Refusal(f"must be text, not {shown(value)}", ("name",))
    if len(value) > MAX_NAME:
        raise Refusal(f"has {len(value):,} characters, and the limit is {MAX_NAME}", ("name",))
    return value.encode(errors="replace").decode()  # no file can hold half of a surrogate pair


def read_colors(value: Any, key: Key) -> Colors:
    """A count of colors, a list of their names, or a table of their weights."""
    if isinstance(value, Mapping):
        given = table(value, COLOR_NAMES, key, "color")
        weights = {name: number(weight, (*key, name), MAX_WEIGHT) for name, weight in given.items()}
    elif is_list(value):
        weights = _equal_weights(value, key)
    else:
        return whole(value, key, 1, MAX_COLORS)
    names = [name for name in COLOR_NAMES if weights.get(name)]
    if not names:
        raise Refusal("needs a color with a weight above 0", key)
    if any(weights[name] != 1 for name in names):
        return {name: weights[name] for name in names}
    return len(names) if tuple(names) == COLOR_NAMES[: len(names)] else names


def _equal_weights(value: object, key: Key) -> dict[str, float]:
    weights: dict[str, float] = {}
    for index, typed in enumerate(items(value, key, MAX_COLORS)):
        name = choice(typed, COLOR_NAMES, (*key, index), "color")
        if name in weights:
            raise Refusal(f"{name} is listed twice; for weights use a table, such as {{ red = 2, green = 1 }}", key)
        weights[name] = 1
    return weights


def weights_of(colors: Colors) -> tuple[float, ...]:
    """The weight of each of the eight colors."""
    if isinstance(colors, dict):
        return tuple(float(colors.get(name, 0)) for name in COLOR_NAMES)
    names = COLOR_NAMES[:colors] if isinstance(colors, int) else colors
    return tuple(float(name in names) for name in COLOR_NAMES)


def read_rules(value: object) -> tuple[str | dict[str, Any], Switches]:
    """A preset's name, or a table of a preset and the switches that differ from it."""
    if not isinstance(value, Mapping):
        preset = choice(value, PRESETS, ("rules",), "preset")
        return preset, PRESETS[preset]
    given = table(value, RULE_KEYS, ("rules",), "switch")
    preset = choice(given.pop("preset", "classic"), PRESETS, ("rules", "preset"), "preset")
    usual = asdict(PRESETS[preset])
    settings = {name: _read_switch(name, setting) for name, setting in given.items()}
    changes = {name: setting for name, setting in settings.items() if setting != usual[name]}
    return {"preset": preset, **changes} if changes else preset, replace(PRESETS[preset], **changes)


def _read_switch(name: str, value: object) -> Any:
    key = ("rules", name)
    if name != "wrapped_size":
        return switch(value, key)
    try:
        if (size := whole(value, key, 3, 5)) != 4:
            return size
    except Refusal:
        pass
    raise Refusal(f"must be 3 or 5, not {shown(value)}", key)


def read_goals(value: object) -> dict[str, int | str]:
    """Each goal's amount, in the order of GOAL_NAMES."""
    return {name: _read_amount(name, amount) for name, amount in table(value, GOAL_NAMES, ("goals",), "goal").items()}


def _read_amount(name: str, value: object) -> int | str:
    key = ("goals", name)
    if isinstance(value, str) and name in REMOVABLE_NAMES:
        if plain_name(value) != "all":
            raise Refusal(f'must be a whole number or "all", not {shown(value)}', key)
        return "all"
    if isinstance(value, str) and plain_name(value) == "all":
        raise Refusal(f'needs a number; "all" is for {", ".join(REMOVABLE_NAMES)}', key)
    return whole(value, key, 1, MAX_SCORE if name == "score" else MAX_AMOUNT)


def read_scoring(value: object) -> tuple[dict[str, int], Scoring]:
    """The entries that differ from the default scoring."""
    given = {
        name: whole(points, ("scoring", name), 0, MAX_MULTIPLIER if name == "multiplier" else MAX_POINTS)
        for name, points in table(value, tuple(_DEFAULT_SCORING), ("scoring",)).items()
    }
    full = _DEFAULT_SCORING | given
    changes = {name: points for name, points in given.items() if points != _DEFAULT_SCORING[name]}
    return changes, Scoring(full["points"], full["multiplier"], tuple(full[name] for name in SPECIAL_NAMES))
