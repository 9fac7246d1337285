"""What the declarations of obstacles and of specials share: their names, their looks and `like`."""

import re
from typing import Any

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES
from match3np._level.cell_notation import TOKEN
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.effects.effect import NEEDED, PARTNER, SET_WORDS
from match3np._level.obstacles.catalog import SINGULARS
from match3np._level.obstacles.looks import PAINT_NAMES
from match3np._level.specials.presets import PRESET_SPECIALS
from match3np._level.values import plain_name

Declarations = dict[str, dict[str, Any]]
MAX_KIND_NAME = 40
_NAME = re.compile(rf"[^\W\d_]\w{{0,{MAX_KIND_NAME - 1}}}")


def read_kind_name(typed: object, key: Key, what: str = "obstacle") -> str:
    name = plain_name(typed) if isinstance(typed, str) else ""
    if not _NAME.fullmatch(name):
        rule = f"it starts with a letter, and has up to {MAX_KIND_NAME} letters, digits and _"
        raise Refusal(f"{shown(typed)} cannot be {'an' if what == 'obstacle' else 'a'} {what}'s name: {rule}", key)
    taken = (*COLOR_NAMES, *PRESET_SPECIALS, *SINGULARS, "score", NEEDED)
    if name in taken or TOKEN.fullmatch(name) or (what == "special" and name in (*SET_WORDS, PARTNER)):
        raise Refusal(f"{shown(typed)} already has a meaning in a level; give the {what} another name", key)
    return name


def with_paint(entries: dict[str, Any], key: Key) -> dict[str, Any]:
    """The declaration, with the color of its look in its one spelling."""
    if (typed := entries.get("look", {}).get("color")) is None:
        return entries
    color = typed.strip().lower()
    if color not in PAINT_NAMES and not re.fullmatch(r"#[0-9a-f]{6}", color):
        message = f'{shown(typed)} is no color such as "#3fa7d6"{nearest(color, PAINT_NAMES)}'
        raise Refusal(message, (*key, "look", "color"))
    return entries | {"look": entries["look"] | {"color": color}}


def over(base: dict[str, Any], entries: dict[str, Any]) -> dict[str, Any]:
    """Each key replaces the base's whole, but a look only in what it names."""
    looks = {"look": base["look"] | entries["look"]} if "look" in base and "look" in entries else {}
    return base | entries | looks
