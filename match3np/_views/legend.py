"""A level in words: how each kind of obstacle behaves, and all else that its board alone does not tell."""

import dataclasses
import textwrap
from collections.abc import Iterable, Iterator

from match3np._core.cells import COLOR_NAMES
from match3np._core.text import printable
from match3np._level.cell_notation import TOKEN, cell_texts
from match3np._level.checks.supply import bonuses
from match3np._level.effects.effect import OBSTACLE_TRIGGERS
from match3np._level.layout import Layout
from match3np._level.level import Level
from match3np._level.obstacles.catalog import SHORTHANDS
from match3np._level.obstacles.kind import TRAITS, Hit, Making, Obstacle, Place
from match3np._views.effect_words import count_text, effects_text, filling_name, specials_about
from match3np._views.pictures.scene import fixtures_of

_WAYS = {
    Hit.MATCH: "a {}match through it",
    Hit.BESIDE: "a {}match beside it",
    Hit.CLEAR: "clearing its tile",
    Hit.CLEAR_BESIDE: "clearing a tile beside it",
    Hit.BLAST: "a blast",
}


def traits_text(kind: Obstacle) -> str:
    """Such as "piece; hit by a red match beside it or a blast; falls"."""
    return "; ".join(_clauses(kind))


def all_about(layout: Layout) -> dict[str, str]:
    """The words for each of a level's obstacles, and for the specials and pairs that it declares."""
    return {name: traits_text(kind) for name, kind in layout.obstacles.items()} | specials_about(layout.specials)


def _clauses(kind: Obstacle) -> Iterator[str]:
    yield (f"{kind.size[0]}x{kind.size[1]} " if kind.is_large else "") + kind.place
    color = f"{COLOR_NAMES[kind.color - 1]} " if kind.color else ""
    if ways := [text.format(color) for way, text in _WAYS.items() if way in kind.hit_by and not kind.paints]:
        yield "hit by " + " or ".join(ways)
    elif kind.takes_room and not (kind.renews or kind.charges):
        yield "no match or blast damages it"
    for name, trait in TRAITS.items():
        if trait.phrase and kind.has(name):
            yield trait.phrase.format(getattr(kind, name))
    if kind.place == Place.MARK:
        yield from () if kind.swaps else ("keeps its tile from being swapped",)
    elif kind.swaps and not kind.falls:
        yield "lets its piece be swapped" if kind.place == Place.COVER else "can be swapped"
    if kind.makes:
        yield _making(kind.makes)
    if kind.colors:
        yield "has a layer for each of " + ", ".join(COLOR_NAMES[color - 1] for color in kind.colors)
    yield from effects_text(tuple(effect for trigger in OBSTACLE_TRIGGERS for effect in getattr(kind, trigger)))
    if not kind.as_needed:
        yield "is never given as what a goal needs"
    if goal := kind.opens_at:
        yield f"opens at {count_text(goal)}"


def _making(making: Making) -> str:
    if making.joins:
        return f"spreads with {making.joins}"
    what = ", ".join(dict.fromkeys(map(filling_name, making.what)))
    every = f" every {making.every} moves" if making.every > 1 else " after each move"
    return f"makes {what}{every}" + " unless it is hit" * making.unless_hit


_KEY = {
    "?": "random tile",
    "#": "hole",
    ".": "empty",
    "h": "striped (row)",
    "v": "striped (column)",
    "w": "wrapped",
    "f": "fish",
    "*": "color bomb",
} | {shorthand.token[0]: name for name, shorthand in SHORTHANDS.items() if shorthand.token}


def level_sheet(level: Level) -> str:
    """The level's headline and board, then its colors, rules, scoring and fixtures."""
    facts = (
        textwrap.fill(printable(text), 100, initial_indent=f"{label:9}", subsequent_indent=" " * 9)
        for label, text in _facts(level)
        if text
    )
    return f"{level}\n\n" + "\n".join(facts)


def _facts(level: Level) -> Iterator[tuple[str, str]]:
    layout = level._layout
    pieces = {text.partition("+")[0] for row in cell_texts(layout.start, layout.dealt) for text in row}
    signs = {sign for piece in pieces if TOKEN.fullmatch(piece) for sign in piece}
    yield "Key", ", ".join(f"{sign} {meaning}" for sign, meaning in _KEY.items() if sign in signs)
    yield from (("", f"{name}: {text}") for name, text in all_about(layout).items())
    yield "Colors", _colors(layout.weights)
    flags = {name: value for name, value in dataclasses.asdict(layout.flags).items() if value not in (False, "wave")}
    in_force = {name: value for name, value in flags.items() if layout.flags.wrapped or "wrapped" not in name}
    yield (
        "Rules",
        ", ".join(name if value is True else f"{name} {value}" for name, value in in_force.items()) or "no refill",
    )
    scoring = layout.scoring
    growth = f", {scoring.points * scoring.multiplier:,} more in each later wave" if scoring.multiplier else ""
    making = (f"; {bonus:,} for a {name}" for name, bonus in bonuses(layout).items() if bonus)
    layers = (f"; {kind.points:,} for a layer of {kind.name}" for kind in layout.obstacles.values() if kind.points)
    left = f"; {scoring.move_left:,} for a move left" if scoring.move_left else ""
    yield "Scoring", f"{scoring.points:,} points a tile{growth}{''.join(making)}{''.join(layers)}{left}"
    yield "Stars", "; ".join(f"{score:,}" for score in layout.stars)
    yield "Exits", ", ".join(map(str, fixtures_of(level)["exits"]))
    yield "Portals", ", ".join(f"{entrance} to {outlet}" for entrance, outlet in layout.portals)
    keys = level.to_dict()
    for spawner in keys.get("spawners", ()):
        yield "Spawners", "; ".join(f"{key} {_plain(value)}" for key, value in spawner.items())
    yield from ((key.capitalize(), _plain(keys[key])) for key in ("boosters", "scatter", "meta") if key in keys)


def _colors(weights: tuple[float, ...]) -> str:
    even = len(set(weights) - {0}) == 1
    named: Iterable[tuple[int, tuple[str, float]]] = enumerate(zip(COLOR_NAMES, weights, strict=True), 1)
    return ", ".join(
        f"{number} {name}" + ("" if even else f" ({weight / sum(weights):.0%})")
        for number, (name, weight) in named
        if weight
    )


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            f"{key} ({_plain(e)})" if isinstance(e, dict | list) else f"{key} {e}" for key, e in value.items()
        )
    if isinstance(value, list):
        return ", ".join(str(tuple(entry) if isinstance(entry, list) else entry) for entry in value)
    return str(value).lower()
