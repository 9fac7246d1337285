"""The keys that name neither cells nor obstacles. Each reader gives the simplest form that a file could hold."""

import datetime
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from match3np._core.cells import COLOR_NAMES, MAX_COLORS
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.keys import FORMAT, MAX_AMOUNT, MAX_NAME, MAX_WEIGHT, LevelKeys, RuleKeys, ScoringKeys
from match3np._level.layout import Scoring
from match3np._level.rule_flags import PRESETS, RuleFlags
from match3np._level.specials.presets import PRESET_SPECIALS
from match3np._level.values import choice, is_list, items, number, place_of, read_field, read_table, table, text, whole

MAX_META_VALUES = 10_000
MAX_META_DEPTH = 12
MAX_META_TEXT = 100_000

RULE_KEYS = tuple(RuleKeys.__annotations__)
_DEFAULT_SCORING = {"points": Scoring.points, "multiplier": Scoring.multiplier}

Colors = int | list[str] | dict[str, float]


def require_known_format(value: object) -> None:
    """Refuse a level that was written for a later version."""
    version = whole(value, ("format",), 1, MAX_AMOUNT)
    if version > FORMAT:
        message = f"the level has format {version}, and this version reads up to {FORMAT}; upgrade match3np"
        raise Refusal(message, ("format",))


def read_name(value: object) -> str:
    """The level's name. A number will do."""
    return shown(value) if type(value) is int else text(value, ("name",), MAX_NAME)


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


def read_rules(value: object) -> str | dict[str, Any]:
    """A preset's name, or a table of a preset and the rule flags that differ from it."""
    if not isinstance(value, Mapping):
        return choice(value, PRESETS, ("rules",), "preset")
    given = read_table(value, RuleKeys, ("rules",), "rule flag")
    preset = given.pop("preset", "classic")
    changes = {name: setting for name, setting in given.items() if setting != getattr(PRESETS[preset], name)}
    return {"preset": preset, **changes} if changes else preset


def flags_of(rules: str | dict[str, Any]) -> RuleFlags:
    if isinstance(rules, str):
        return PRESETS[rules]
    return replace(PRESETS[rules["preset"]], **{name: rules[name] for name in rules if name != "preset"})


def rules_over(kept: str | dict[str, Any], given: object) -> object:
    """A table without a preset changes only the rule flags that it names."""
    if not isinstance(given, Mapping) or "preset" in (flags := table(given, RULE_KEYS, ("rules",), "rule flag")):
        return given
    return ({"preset": kept} if isinstance(kept, str) else kept) | flags


def read_scoring(value: object) -> dict[str, int]:
    """The entries that differ from the default scoring."""
    given = read_table(value, ScoringKeys, ("scoring",))
    return {name: points for name, points in given.items() if points != _DEFAULT_SCORING.get(name, 0)}


def scoring_of(entries: dict[str, int]) -> Scoring:
    full = _DEFAULT_SCORING | entries
    bonuses = tuple(full.get(name, 0) for name in PRESET_SPECIALS)
    return Scoring(full["points"], full["multiplier"], bonuses, full.get("move_left", 0))


def read_stars(value: object) -> list[int]:
    stars = read_field(value, LevelKeys, ("stars",)) if not is_list(value) or len(value) else []  # type: ignore[arg-type]
    if stars != sorted(stars):
        raise Refusal(f"the scores must rise from the first star to the third, and {stars} do not", ("stars",))
    return stars


def read_meta(value: object) -> dict[str, Any]:
    """The table as values that JSON can hold. A date becomes text."""
    if not isinstance(value, Mapping):
        raise Refusal(f"must be a table, not {shown(value)}", ("meta",))
    budget = iter(range(MAX_META_VALUES))

    def plain(value: Any, key: Key) -> Any:
        if len(key) > MAX_META_DEPTH or next(budget, None) is None:
            raise Refusal(f"is past the limit of {MAX_META_VALUES:,} values, nested {MAX_META_DEPTH} deep", ("meta",))
        if isinstance(value, Mapping):
            entries = {text(name, place_of(name, key), MAX_NAME): entry for name, entry in value.items()}
            return {name: plain(entries[name], (*key, name)) for name in sorted(entries)}
        if is_list(value):
            return [plain(entry, (*key, index)) for index, entry in enumerate(value)]
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, str | datetime.date | datetime.time):
            return text(value if isinstance(value, str) else value.isoformat(), key, MAX_META_TEXT)
        if isinstance(value, float) and math.isfinite(value):
            return float(value)
        if value is None or (isinstance(value, int) and value.bit_length() <= 64):
            return value
        raise Refusal(f"must be text, a finite number, true, false, a list or a table, not {shown(value)}", key)

    return plain(value, ("meta",))
