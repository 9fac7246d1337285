"""The settings that a study can vary, named as a level file's keys are: "moves", "obstacles.urn.layers"."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

from match3np._core.arguments import nearest, whole_number
from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import LevelError
from match3np._level.checks.supply import allowed_specials, possible_specials
from match3np._level.diagnostics import shown
from match3np._level.effects.effect import OBSTACLE_TRIGGERS
from match3np._level.goals import goal_kinds
from match3np._level.keys import DECLARING_KEYS, LEVEL_KEYS, ScoringKeys, SpecialKeys, Traits
from match3np._level.layout import MAX_SCATTERED
from match3np._level.level import Level, palette_of, weights_by_color
from match3np._level.obstacles.declarations import with_inherited
from match3np._level.plain_keys import RULE_KEYS
from match3np._level.specials.declarations import inherited_row, pairs_over
from match3np._level.specials.presets import PRESET_SPECIALS, preset_pairs
from match3np._level.specials.special import ANY_SPECIAL
from match3np._level.vocabulary import kinds_of

SETTINGS = (
    *(key for key in (*LEVEL_KEYS, "size") if key not in ("format", "name", "use", "meta")),
    *(f"goals.{name}" for name in goal_kinds(kinds_of())),
    *(f"colors.{name}" for name in COLOR_NAMES),
    *(f"rules.{name}" for name in RULE_KEYS if name != "preset"),
    *(f"scoring.{name}" for name in ScoringKeys.__annotations__),
)
# These hold names that only a level can vouch for.
_OPEN_SETTING = re.compile(
    r"goals\.\w+(\.hits)?|scatter\.[^.]+|obstacles\.\w+\.(?P<trait>\w+)(\.\w+)*|specials\.\w+\.(?P<key>\w+)(\.\w+)*|pairs\.\w+\+\w+(\.\w+)*"
)
_OPEN_EXAMPLES = ("goals.NAME.hits", "obstacles.NAME.layers", "specials.NAME.on_fired.blast")


def as_setting(name: object) -> str:
    """A checked setting's name."""
    if not isinstance(name, str):
        raise TypeError(f"a setting is named by text, such as 'moves' or 'goals.red', not {name!r}")
    setting = name.strip().lower()
    if found := _OPEN_SETTING.fullmatch(setting):
        if found["trait"] and found["trait"] not in Traits.__annotations__:
            raise ValueError(f"{name!r} names no trait{nearest(found['trait'], Traits.__annotations__)}")
        if found["key"] and found["key"] not in SpecialKeys.__annotations__:
            raise ValueError(f"{name!r} names no key of a special{nearest(found['key'], SpecialKeys.__annotations__)}")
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
    if setting.startswith(("specials.", "pairs.")):
        known = {name for level in levels for name in (*possible_specials(level._layout), ANY_SPECIAL)}
        for name in set(setting.split(".")[1].split("+")) - known:
            raise ValueError(
                f"{setting!r} would change nothing: there is no {name}{nearest(name, known - {ANY_SPECIAL})}"
            )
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
    if "colors" in keys:
        keys["colors"] = _from_palette(level, keys["colors"])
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
    changed = level.replace(**keys) if keys else level
    for color in weights_by_color(changed).keys() - {*palette_of(level), *weights_by_color(level)}:
        raise LevelError(f"the game has no {color}: its palette is {', '.join(palette_of(level))}")
    return changed


def _from_palette(level: Level, colors: Any) -> Any:
    """In a game with a palette, a number of colors takes the level's own first."""
    if not isinstance(colors, Integral) or (palette := palette_of(level)) == COLOR_NAMES:
        return colors
    names = list(
        dict.fromkeys([*(name for name in level.goals if name in COLOR_NAMES), *weights_by_color(level), *palette])
    )
    if int(colors) > len(names):
        raise LevelError(f"the game has only {len(names)} colors: its palette is {', '.join(palette)}")
    return names[: max(int(colors), 0)]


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
    if key not in DECLARING_KEYS:
        return {name: value}
    if key == "pairs":
        name = next((other for other in entries if sorted(other.split("+")) == sorted(name.split("+"))), name)
        return {name: _with_part(_declaration(level, key, name, entries), within, value)}
    if name not in entries and not (_has_kind(level, name) if key == "obstacles" else name in PRESET_SPECIALS):
        return {}  # one of the levels of a folder that do without it
    # A key replaces an inherited one whole, so its other parts are written out.
    own, whole = entries.get(name, {"like": name}), _declaration(level, key, name, entries)
    return {name: {**own, within[0]: _with_part(whole, within, value)[within[0]]}}


def _declaration(level: Level, key: str, name: str, entries: Mapping[str, Any]) -> Any:
    """With all that it inherits."""
    if key == "pairs":
        rows = pairs_over(preset_pairs(level._layout.flags), entries)
        return rows.get(name, rows.get("+".join(reversed(name.split("+"))), {}))
    if key == "specials":
        return inherited_row(name, dict(entries), level._layout.flags)[0]
    return with_inherited(name, {name: {"like": name}, **entries})


def _with_part(whole: Any, path: list[str], value: Any) -> Any:
    """In a list of effects, a number from 0 names one. A key names the first that has it."""
    if not path:
        return value
    step, *rest = path
    if isinstance(whole, list) and whole and isinstance(whole[0], Mapping):
        at = int(step) if step.isdecimal() else next((at for at, each in enumerate(whole) if step in each), 0)
        if at >= len(whole):
            raise LevelError(f"there is no effect {at}, since the list has {len(whole)}, counted from 0")
        return [*whole[:at], _with_part(whole[at], rest if step.isdecimal() else path, value), *whole[at + 1 :]]
    if not isinstance(whole, Mapping):
        raise LevelError(f"the value {shown(whole)} has no part {step!r}")
    return {**whole, step: _with_part(whole.get(step, {}), rest, value)}


def effect_settings(level: Level, name: str) -> dict[str, Any]:
    """The value of each setting within the effects of one obstacle, special or pair, with the chief defaults."""
    key = "pairs" if "+" in name else "specials" if name in level._layout.specials.kinds else "obstacles"
    declaration = _declaration(level, key, name, level.to_dict().get(key, {}))
    if key == "obstacles":
        declaration = {trait: declaration[trait] for trait in (*OBSTACLE_TRIGGERS, "opens_at") if trait in declaration}
    return dict(_parts(f"{key}.{name}", {"turns": False, **declaration} if key == "specials" else declaration))


def _parts(setting: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        yield setting, value
    elif not setting.endswith((".look", ".put", ".becomes")):
        unsaid = {"pick": 1} if setting.endswith(".at") else {"strength": 1} if "blast" in value else {}
        unsaid |= {"every": 1} if re.search(r"\.on_(hit|move)(\.\d+)?$", setting) and 0 not in value else {}
        yield from (
            part for step, inner in (unsaid | dict(value)).items() for part in _parts(f"{setting}.{step}", inner)
        )


def _boosters(level: Level, value: Any) -> list[str]:
    """From "striped+wrapped", "none", or a count of the level's own kinds in turn, or else of all that it allows."""
    if isinstance(value, str):
        return [] if value.lower() == "none" else [name.strip() for name in value.split("+")]
    count, kinds = whole_number("boosters", value, 0, MAX_SCATTERED), level.boosters or allowed_specials(level._layout)
    if count and not kinds:
        raise LevelError("its rules have no specials, so it can have no boosters")
    return list(itertools.islice(itertools.cycle(kinds), count))
