"""Telling a file in another format from a level with a mistake in it."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from match3np._level.diagnostics import Refusal
from match3np._level.keys import LEVEL_KEYS
from match3np._level.values import plain_name

FORMATS_READ = "our own TOML and JSON, and those of Jelly Garden, Candy Match 3 Kit, Sweet Sugar and Candy Crush Saga"
_HOW_TO_MAP = "For others, name a game file with --use, or draft one with `match3np init`"
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv"), "a table"),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "a spreadsheet"),
    **dict.fromkeys((".tmx", ".tmj"), "a Tiled map"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    ".parquet": "saved results",
    ".html": "a web page",
    ".asset": "a Unity asset",
}
ALIKE = 0.8  # by difflib's measure


def another_format(what: str) -> Refusal:
    return Refusal(
        f"this looks like {what}, and a level is needed here; the formats that are read are {FORMATS_READ}. "
        + _HOW_TO_MAP
    )


def kind_by_name(path: Path) -> str | None:
    """What a file that is no level seems to be."""
    return _BY_SUFFIX.get(path.suffix.lower())


def refuse_markup(text: str) -> None:
    if text.lstrip().startswith("<"):
        raise another_format("another format (XML)")


def refuse_strange_keys(keys: Mapping[str, Any]) -> None:
    """A level may have a wrong key or two, but not more of them than of right or nearly right ones."""
    names = [plain_name(name[:60]) for name in list(keys)[:100]]
    strange = [
        name for name in names if name not in LEVEL_KEYS and not difflib.get_close_matches(name, LEVEL_KEYS, 1, ALIKE)
    ]
    if len(strange) > max(1, len(names) / 2) and not {"moves", "board"} <= set(names):
        raise another_format(f"another format (it has the keys {', '.join(map(repr, strange[:3]))})")
