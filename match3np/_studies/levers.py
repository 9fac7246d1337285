"""The settings that a study can vary, named as a level file's keys are: "moves", "goals.red", "rules.slide"."""

from collections.abc import Mapping
from typing import Any

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES
from match3np._level.layout import GOAL_NAMES, SPECIAL_NAMES
from match3np._level.level import Level
from match3np._level.settings import RULE_KEYS

SETTINGS = (
    *("moves", "size", "rows", "cols", "colors", "rules", "goals", "scoring"),
    *("board", "jelly", "spawners", "portals", "exits"),
    *(f"goals.{name}" for name in GOAL_NAMES),
    *(f"colors.{name}" for name in COLOR_NAMES),
    *(f"rules.{name}" for name in RULE_KEYS if name != "preset"),
    *(f"scoring.{name}" for name in ("points", "multiplier", *SPECIAL_NAMES)),
)


def as_setting(name: object) -> str:
    """A checked setting's name."""
    if not isinstance(name, str):
        raise TypeError(f"a setting is named by text, such as 'moves' or 'goals.red', not {name!r}")
    setting = name.strip().lower()
    if setting not in SETTINGS:
        endings = [known for known in SETTINGS if known.endswith(f".{setting}")]
        hint = f"; did you mean {' or '.join(map(repr, endings))}?" if endings else nearest(setting, SETTINGS)
        raise ValueError(f"there is no setting {name!r}{hint}")
    return setting


def with_settings(level: Level, values: Mapping[str, Any]) -> Level:
    """The level with these values. Whole keys are set first, and then entries within them."""
    keys = {setting: value for setting, value in values.items() if "." not in setting}
    if "size" in keys:
        keys |= dict.fromkeys(("rows", "cols"), keys.pop("size"))
    for setting, value in values.items():
        key, _, entry = setting.partition(".")
        if entry:
            keys[key] = {**_as_table(key, keys.get(key, getattr(level, key))), entry: value}
    return level.replace(**keys) if keys else level


def _as_table(key: str, value: Any) -> Mapping[str, Any]:
    if key == "colors":
        # Without refill, so that any number of colors will do until the entry is set.
        weights = Level(colors=value, rules={"refill": False})._layout.weights
        return dict(zip(COLOR_NAMES, weights, strict=True))
    return {"preset": value} if isinstance(value, str) else value or {}
