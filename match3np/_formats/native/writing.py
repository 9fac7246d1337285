"""A level as the text that a designer would type."""

import json
from typing import Any

import tomli_w

from match3np._level.level import Level
from match3np._level.settings import FORMAT

_GRIDS = ("board", "jelly")
_SECTIONS = ("goals", "scoring")
_LISTS_OF_SECTIONS = ("spawners", "portals")


def _file_keys(level: Level) -> dict[str, Any]:
    return {"format": FORMAT, **level.to_dict()}


def toml_text(level: Level) -> str:
    """TOML with aligned grids. tomli-w would escape those into one line, and give each number of a cell its own."""
    keys = _file_keys(level)
    simple = {key: value for key, value in keys.items() if key not in _GRIDS + _SECTIONS + _LISTS_OF_SECTIONS}
    blocks = [_entries(simple) + "".join(f'{key} = """\n{keys[key]}\n"""\n' for key in _GRIDS if key in keys)]
    blocks += [f"[{key}]\n{_entries(keys[key])}" for key in _SECTIONS if key in keys]
    blocks += [f"[[{key}]]\n{_entries(entry)}" for key in _LISTS_OF_SECTIONS for entry in keys.get(key, ())]
    return "\n".join(blocks)


def _entries(table: dict[str, Any]) -> str:
    return "".join(f"{key} = {_inline(value)}\n" for key, value in table.items())


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(entry)}" for key, entry in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def json_text(level: Level) -> str:
    """JSON with a line for each key, and for each row of a grid, spawner and portal."""
    lines = []
    for key, value in _file_keys(level).items():
        if key in _GRIDS + _LISTS_OF_SECTIONS:
            rows = value.split("\n") if key in _GRIDS else value
            text = "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in rows) + "\n  ]"
        else:
            text = json.dumps(value, ensure_ascii=False)
        lines.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"
