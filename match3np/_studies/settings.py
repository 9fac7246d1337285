"""The settings that a study can vary, named as a level file's keys are: "moves", "obstacles.urn.layers"."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from match3np._core.arguments import nearest, whole_number
from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import LevelError
from match3np._level.checks.supply import allowed_specials
from match3np._level.goals import goal_kinds
from match3np._level.keys import LEVEL_KEYS, ScoringKeys, Traits
from match3np._level.layout import MAX_SCATTERED
from match3np._level.level import Level
from match3np._level.obstacles.declarations import catalog, with_inherited
from match3np._level.plain_keys import RULE_KEYS

SETTINGS = (
    *(key for key in (*LEVEL_KEYS, "size") if key not in ("format", "name", "use", "meta")),
    *(f"goals.{name}" for name in goal_kinds(catalog())),
    *(f"colors.{name}" for name in COLOR_NAMES),
    *(f"rules.{name}" for name in RULE_KEYS if name != "preset"),
    *(f"scoring.{name}" for name in ScoringKeys.__annotations__),
)
# These hold names that only a level can vouch for.
_OPEN_SETTING = re.compile(r"goals\.\w+(\.hits)?|scatter\.[^.]+|obstacles\.\w+\.(?P<trait>\w+)(\.\w+)?")
_OPEN_EXAMPLES = ("goals.NAME.hits", "obstacles.NAME.layers")


def as_setting(name: object) -> str:
    """A checked setting's name."""
    if not isinstance(name, str):
        raise TypeError(f"a setting is named by text, such as 'moves' or 'goals.red', not {name!r}")
    setting = name.strip().lower()
    if found := _OPEN_SETTING.fullmatch(setting):
        if found["trait"] and found["trait"] not in Traits.__annotations__:
            raise ValueError(f"{name!r} names no trait{nearest(found['trait'], Traits.__annotations__)}")
    elif setting not in SETTINGS:
        endings = [known for known in SETTINGS if known.endswith(f".{setting}")]
        endings += [f"obstacles.{setting}"] if _OPEN_SETTING.fullmatch(f"obstacles.{setting}") else []
        hint = (
            f"; did you mean {' or '.join(map(repr, endings))}?"
            if endings
            else nearest(setting, SETTINGS + _OPEN_EXAMPLES)
        )
        raise ValueError(f"there is no setting {name!r}{hint}")
    return setting


def require_effect(levels: Sequence[Level], setting: str) -> None:
    """Refuse the trait of an obstacle if it would change none of the levels."""
    if not setting.startswith("obstacles."):
        return
    _, name, trait, *_ = setting.split(".")
    users = [level for level in levels if _has_kind(level, name)]
    if not users:
        kinds = sorted({kind for level in levels for kind in level._layout.obstacles})
        raise ValueError(f"{setting!r} would change nothing: there is no {name}{nearest(name, kinds) if kinds else ''}")
    if all(_is_set_by_cells(level, name, trait) for level in users):
        raise ValueError(f"{setting!r} would change nothing: every {name} has a number of its own, as in {name}:2")


def _has_kind(level: Level, name: str) -> bool:
    return name in level._layout.obstacles or any(traits.get("like") == name for traits in level.obstacles.values())


def _is_set_by_cells(level: Level, name: str, trait: str) -> bool:
    if trait != ("countdown" if level._kinds[name].countdown else "layers"):
        return False
    keys = level.to_dict()
    board = _by_name(level, name).split()
    with_cells = [board, keys.get("spawners"), keys.get("scatter"), *keys.get("obstacles", {}).values()]
    cells = json.dumps(with_cells, ensure_ascii=False)
    numbers = re.findall(rf"(?<!\w){name}(?:\.\w+)?(?!\w)(:?)", cells)
    kind = level._kinds[name]
    return all(numbers) if numbers else kind.is_in_grid or "{layers}" in kind.shorthand.token


def _by_name(level: Level, name: str) -> str:
    """The board, with a kind's name in place of its token for one layer, so that those cells follow the kind."""
    kind = level._kinds.get(name)
    if kind is None or kind.layers > 1 or "{layers}" not in kind.shorthand.token:
        return level.board
    return re.sub(rf"(?<!\w){kind.shorthand.token.format(layers=1)}(?!\w)", name, level.board)


def with_settings(level: Level, values: Mapping[str, Any]) -> Level:
    """The level with these values. Whole keys are set first, and then entries within them."""
    keys = {setting: value for setting, value in values.items() if "." not in setting}
    if "size" in keys:
        keys |= dict.fromkeys(("rows", "cols"), keys.pop("size"))
    for setting, value in values.items():
        key, *path = setting.split(".")
        if path:
            entries = _as_table(key, keys[key] if key in keys else level.to_dict().get(key))
            keys[key] = {**entries, **_entry(level, key, entries, path, value)}
        if key == "obstacles" and path[1:] == ["layers"] and (board := _by_name(level, path[0])) != level.board:
            keys.setdefault("board", board)
    if isinstance(keys.get("boosters"), Integral | str):  # after the rules, which decide what specials there are
        boosters = keys.pop("boosters")
        level = level.replace(**keys) if keys else level
        keys = {"boosters": _boosters(level, boosters)}
    return level.replace(**keys) if keys else level


def _as_table(key: str, value: Any) -> Mapping[str, Any]:
    if key == "colors":
        # Without refill, so that any number of colors will do until the entry is set.
        weights = Level(colors=value, rules={"refill": False})._layout.weights
        return dict(zip(COLOR_NAMES, weights, strict=True))
    return {"preset": value} if isinstance(value, str) else value or {}


def _entry(level: Level, key: str, entries: Mapping[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    """What a setting puts into the table of its key."""
    name, *within = path
    if key == "goals":
        counts_hits = within or (isinstance(entries.get(name), Mapping) and not isinstance(value, Mapping))
        return {name: {"hits": value} if counts_hits else value}
    if key != "obstacles":
        return {name: value}
    if name not in entries and not _has_kind(level, name):
        return {}  # one of the levels of a folder that do without it
    trait, *part = within
    traits = entries.get(name, {"like": name})
    if part:  # a trait replaces an inherited one whole, so its other parts are written out
        whole = with_inherited(name, {**entries, name: traits}).get(trait, {})
        if not isinstance(whole, Mapping):
            raise LevelError(f"the trait {trait} has no part {part[0]!r}")
        value = {**whole, part[0]: value}
    return {name: {**traits, trait: value}}


def _boosters(level: Level, value: Any) -> list[str]:
    """From "striped+wrapped", "none", or a count of the level's own kinds in turn, or else of all that it allows."""
    if isinstance(value, str):
        return [] if value.lower() == "none" else [name.strip() for name in value.split("+")]
    count, kinds = whole_number("boosters", value, 0, MAX_SCATTERED), level.boosters or allowed_specials(level._layout)
    if count and not kinds:
        raise LevelError("its rules have no specials, so it can have no boosters")
    return list(itertools.islice(itertools.cycle(kinds), count))
