"""A level as the text that a designer would type."""

import json
from typing import Any

import tomlkit
from tomlkit.items import Item

from match3np._level.keys import FORMAT, GRID_KEYS
from match3np._level.level import Level

_SECTIONS = ("pairs", "goals", "scoring", "meta")
_LISTS_OF_SECTIONS = ("spawners", "portals")
_MAX_LINE = 100  # beyond which a list or table is spread over lines


def file_keys(level: Level, use: str | None = None) -> dict[str, Any]:
    return {"format": FORMAT, "name": level.name, **({} if use is None else {"use": use}), **level.to_dict()}


def is_grid(key: str, value: object) -> bool:
    return key in GRID_KEYS and isinstance(value, str) and (key != "gravity" or not value.isalpha() or len(value) < 2)


def toml_text(keys: dict[str, Any]) -> str:
    """TOML with the simple keys first, then aligned grids, and then sections."""
    items = {key: top_item(key, value) for key, value in keys.items()}
    document = tomlkit.document()
    for key in sorted(keys, key=lambda key: (items[key].is_table() or items[key].is_aot(), is_grid(key, keys[key]))):
        document[key] = items[key]
    return document.as_string()


def top_item(key: str, value: Any) -> Item:
    """One of a level's keys, in the form that reads best."""
    if is_grid(key, value):
        return tomlkit.string(f"\n{value}\n", multiline=True, escape=False)
    if key in ("obstacles", "specials"):
        tables = tomlkit.table(is_super_table=True)
        tables.update({name: section(traits) for name, traits in value.items()})
        return tables
    if key in _LISTS_OF_SECTIONS:
        return tomlkit.items.AoT(list(map(section, value)))
    item = one_line_item(value)
    is_long = len(item.as_string()) > _MAX_LINE
    if isinstance(value, dict) and (key in _SECTIONS or is_long):
        return section(value)
    return item.multiline(True) if key in ("conveyors", "paths") and isinstance(item, tomlkit.items.Array) else item


def section(table: dict[str, Any]) -> tomlkit.items.Table:
    written = tomlkit.table(is_super_table=False)
    written.update({name: one_line_item(value) for name, value in table.items()})
    return written


def one_line_item(value: Any) -> Item:
    """A value on one line."""
    return tomlkit.value(_one_line(value))


def _one_line(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(name).as_string()} = {_one_line(entry)}" for name, entry in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_one_line, value))}]"
    if value is None:
        raise ValueError("TOML cannot hold the null in the level's meta; write it as .json")
    # JSON's escapes are TOML's too, and tomlkit's \e is unknown to older readers.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def json_text(keys: dict[str, Any]) -> str:
    """JSON with a line for each key, and for each row of a grid, obstacle, spawner, portal and conveyor."""
    lines = (f'  "{key}": {json_value(key, value)}' for key, value in keys.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def json_value(key: str, value: Any) -> str:
    """One of a level's keys, in the form that reads best."""
    if key in ("obstacles", "specials"):
        return "{\n" + ",\n".join(f"    {dumped({name: value[name]})[1:-1]}" for name in value) + "\n  }"
    if is_grid(key, value) or key in (*_LISTS_OF_SECTIONS, "conveyors", "paths"):
        rows = value.split("\n") if isinstance(value, str) else value
        return "[\n" + ",\n".join(f"    {dumped(row)}" for row in rows) + "\n  ]"
    return dumped(value)


def dumped(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
