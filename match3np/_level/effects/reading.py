"""From an effect's keys to an `Effect`, or to the reason why it cannot work."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES
from match3np._level.cell_notation import Kinds, read_filling, tile_named, unknown_kind
from match3np._level.contents import Filling, Goal, Tile
from match3np._level.diagnostics import Errors, Key, Refusal, shown
from match3np._level.effects.effect import (
    AHEAD,
    BEST_CELL,
    EVERY,
    LINE,
    MAX_DRAWN_SIDE,
    MAX_OPTIONS,
    NEAREST_CELL,
    NEEDED,
    OWN,
    PARTNER,
    PLUS,
    RAYS,
    SET_WORDS,
    SHAPE_WORDS,
    Aim,
    BlastShape,
    CellChoice,
    CellSet,
    Condition,
    Effect,
    Trigger,
)
from match3np._level.goals import goals_of, read_goals
from match3np._level.obstacles.catalog import SINGULARS
from match3np._level.obstacles.kind import Obstacle, Place
from match3np._level.values import choice, plain_name

_ACTIONS = ("blast", "fire", "remove", "hits", "fish", "becomes", "put", "recolor", "move")
# The keys that only say more about another.
_DETAILS = {
    **dict.fromkeys(("strength", "width", "length", "again", "converts"), ("blast",)),
    **dict.fromkeys(("stopped_by", "destroys"), ("move",)),
    "area": ("put", "recolor", "fire"),
    "at_most": ("put",),
    "at": ("blast", "fire", "remove", "put", "recolor", "move"),
}
_BETWEEN_WAVES = (Trigger.COUNT, Trigger.MOVE, Trigger.REST)
_TRIGGERS_OF: dict[str, tuple[Trigger, ...]] = {
    "every": (Trigger.HIT, Trigger.MOVE),
    "unless_hit": (Trigger.MOVE,),
    "when": (Trigger.COUNT,),
    "again": (Trigger.FIRED, Trigger.PAIRED),
    **dict.fromkeys((Condition.UNJOINED, Condition.UNBLOCKED, Condition.WANTED), _BETWEEN_WAVES),
}
_ON_REST = {"put", "at_most", "remove", *Condition}
_DRAWN_IN, _DRAWN_OUT = "xXoO1#*+@", ".0-_"


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def read_effects(typed: Any, trigger: Trigger, kinds: Kinds, key: Key, owner: Obstacle | None) -> tuple[Effect, ...]:
    """One table or a list of them. An empty one is no effect, so that a kind can drop one of what it is like."""
    effects, errors = [], Errors()
    for index, entries in enumerate(as_list(typed)):
        given = {name: value for name, value in entries.items() if value}
        with errors:
            if given:
                effects.append(
                    _Reader(given, trigger, kinds, (*key, index)[: len(key) + (typed is not entries)], owner).read()
                )
    errors.refuse_if_any()
    return tuple(effects)


def filling_in(typed: str, kinds: Kinds, key: Key, size: tuple[int, int] | None = (1, 1)) -> Filling:
    try:
        return read_filling(typed, kinds, size)
    except ValueError as error:
        raise Refusal(str(error), key) from None


def kind_named(typed: str, kinds: Kinds, key: Key) -> Obstacle:
    name = plain_name(typed)
    if kind := kinds.get(name) or kinds.get(SINGULARS.get(name, "")):
        return kind
    raise Refusal(unknown_kind(typed, kinds), key)


def read_count(value: object, kinds: Kinds, key: Key) -> Goal | None:
    counts = goals_of(read_goals(value, kinds, key), kinds)
    if len(counts) > 1:
        raise Refusal(f"takes one count, and has {len(counts)}", key)
    return counts[0] if counts else None


def read_shape(value: Any, key: Key) -> BlastShape:
    if isinstance(value, int):
        if value % 2 == 0:
            raise Refusal(f"the side of a square blast must be odd, so that it has a center, and {value} is not", key)
        return value
    rows = ["".join(row.split()) for row in (value if isinstance(value, list) else re.split("[\n/]", value))]
    if not set("".join(rows)) <= set(_DRAWN_IN + _DRAWN_OUT):
        if isinstance(value, list):
            raise Refusal("a drawn shape has x for its cells and . for the others", key)
        word = choice(value, SHAPE_WORDS, key, "shape")
        return PLUS if word == "plus" else word
    rows = list(filter(None, rows))
    height, width = len(rows), max(map(len, rows), default=0)
    if any(len(row) != width for row in rows) or height * width % 2 == 0 or max(height, width) > MAX_DRAWN_SIDE:
        raise Refusal(
            f"a drawn shape is a rectangle with odd sides of up to {MAX_DRAWN_SIDE}, so that it has a center", key
        )
    cells = ((row, col) for row in range(height) for col in range(width) if rows[row][col] in _DRAWN_IN)
    if not (steps := tuple((row - height // 2, col - width // 2) for row, col in cells)):
        raise Refusal("the drawn shape has no cell; mark its cells with x", key)
    return steps


class _Reader:
    def __init__(self, given: dict[str, Any], trigger: Trigger, kinds: Kinds, key: Key, owner: Obstacle | None) -> None:
        self._given, self._trigger, self._kinds, self._key, self._owner = given, trigger, kinds, key, owner

    def read(self) -> Effect:
        readers: dict[str, Callable[[Any, Key], Any]] = {
            "when": lambda value, key: read_count(value, self._kinds, key),
            "at": self._aim,
            "strength": lambda value, _: EVERY if value == "all" else value,
            "hits": lambda value, key: self._damageable(value, key)[0],
            "remove": self._removed,
            "destroys": self._damageable,
            "stopped_by": lambda value, key: tuple(kind_named(name, self._kinds, key).name for name in as_list(value)),
            "recolor": lambda value, key: choice(value, (*COLOR_NAMES, OWN), key, "color"),
            **dict.fromkeys(("blast", "area"), read_shape),
            **dict.fromkeys(("fire", "converts"), self._special),
            **dict.fromkeys(("put", "becomes"), self._choice),
        }
        for name, message in self._misplaced_keys():
            raise Refusal(message, (*self._key, name) if name else self._key)
        fields: dict[str, Any] = {
            name: readers[name](value, (*self._key, name)) if name in readers else value
            for name, value in self._given.items()
        }
        for condition in fields.keys() & set(Condition):
            fields["condition"], joined = Condition(condition), fields.pop(condition)
            if condition == Condition.UNJOINED:
                fields["joined"] = kind_named(joined, self._kinds, (*self._key, condition)).name
        effect = Effect(self._trigger, **fields)
        for name, message in self._faults(effect):
            raise Refusal(message, (*self._key, name))
        return effect

    def _misplaced_keys(self) -> Iterator[tuple[str, str]]:
        given, trigger = self._given.keys(), self._trigger
        for name in self._given:
            if trigger not in _TRIGGERS_OF.get(name, Trigger):
                yield name, f"{name} is only for {' and '.join(_TRIGGERS_OF[name])}"
            if name in _DETAILS and given.isdisjoint(_DETAILS[name]):
                yield name, f"{name} needs {' or '.join(_DETAILS[name])}"
            if trigger == Trigger.REST and name not in _ON_REST:
                yield name, f"on_rest goes off again and again, so with {name} it might never end; use on_move"
        if given.isdisjoint(_ACTIONS):
            yield "", f"the effect does nothing; give it one of {', '.join(_ACTIONS)}"
        if trigger == Trigger.COUNT and "when" not in given:
            yield "", "on_count needs a count, such as when = { red = 20 }"
        if len(conditions := sorted(given & set(Condition))) > 1:
            yield conditions[1], f"an effect takes one of {' and '.join(conditions)}"

    def _faults(self, effect: Effect) -> Iterator[tuple[str, str]]:
        owner = self._owner
        if (effect.width > 1 and effect.blast not in (*RAYS, LINE, AHEAD)) or effect.width % 2 == 0:
            yield "width", "width is an odd number, and is for a blast of lines"
        if effect.length and effect.blast not in (*RAYS, LINE, AHEAD):
            yield "length", "length is for a blast of lines"
        if effect.again and (others := self._given.keys() - {"again", "blast", "strength", "width", "length"}):
            yield "again", f"only a blast comes again, where the special has fallen, so it takes no {min(others)}"
        if effect.area == AHEAD or (owner and LINE in effect.shapes):
            yield "area" if effect.area else "blast", '"line" is for specials, and "ahead" for blasts and moves'
        if effect.condition == Condition.WANTED and not (effect.put and effect.put.fillings):
            yield Condition.WANTED, "while_needed needs a cell to put"
        if effect.trigger == Trigger.REST and effect.put and not _is_lasting_change(effect.put):
            yield "put", "on_rest puts one obstacle or special, since with anything else it might never end"
        if effect.move and not effect.at and (not owner or effect.trigger == Trigger.REMOVED):
            yield "move", "it is gone by then, so move needs at, to pick what moves"
        if effect.move and not effect.at and owner and (owner.is_large or owner.place not in (Place.PIECE, Place.MARK)):
            yield "move", "only a piece of one cell or a mark moves; with at, it can move something else"
        if effect.becomes and owner and owner.place == Place.WALL:
            yield "becomes", "becomes makes no sense for a wall, which has no cell"

    def _aim(self, entries: dict[str, Any], key: Key) -> Aim:
        prefer = as_list(entries.get("prefer", []))
        order = last if prefer and (last := plain_name(str(prefer[-1]))) in (NEAREST_CELL, BEST_CELL) else ""
        return Aim(
            pick=EVERY if entries.get("pick") == "all" else entries.get("pick", 1),
            of=self._set(entries.get("of", []), (*key, "of")),
            within=entries.get("within"),
            prefer=tuple(self._set(each, (*key, "prefer")) for each in prefer[: len(prefer) - bool(order)]),
            order=order,
        )

    def _set(self, typed: Any, key: Key) -> CellSet:
        names = (*SET_WORDS, *COLOR_NAMES, *self._kinds.specials.kinds, *self._kinds, *SINGULARS)
        found = (choice(name, names, key, "set of cells") for name in as_list(typed))
        return tuple(SINGULARS.get(name, name) for name in found)

    def _damageable(self, typed: Any, key: Key) -> tuple[str, ...]:
        targets = [kind_named(name, self._kinds, key) for name in as_list(typed)]
        for target in targets:
            if target.paints or target.renews:
                what = "is paint" if target.paints else "renews"
                raise Refusal(f"{key[-1]} names {target.name}, which {what} and never damaged", key)
        return tuple(target.name for target in targets)

    def _removed(self, typed: Any, key: Key) -> tuple[str, ...]:
        if typed is True and not self._owner:
            raise Refusal("needs the kind of obstacle to remove", key)
        return self._damageable(self._owner.name if typed is True and self._owner else typed, key)

    def _is_partner(self, typed: str, key: Key) -> bool:
        if plain_name(typed) == PARTNER and self._trigger != Trigger.PAIRED:
            raise Refusal('only a pair has a "partner"', key)
        return plain_name(typed) == PARTNER

    def _special(self, typed: str, key: Key) -> Tile | str:
        if self._is_partner(typed, key):
            return PARTNER
        if (tile := tile_named(typed, self._kinds)) and tile.special:
            return tile
        raise Refusal(f"unknown special {shown(typed)}{nearest(plain_name(typed), self._kinds.specials.kinds)}", key)

    def _choice(self, typed: Any, key: Key) -> CellChoice:
        weights = tuple(typed.values()) if isinstance(typed, Mapping) else ()
        texts = list(typed) if weights else as_list(typed)
        if len(texts) > MAX_OPTIONS or (weights and not any(weights)):
            raise Refusal(f"takes up to {MAX_OPTIONS} cells, and a table needs a weight above 0", key)
        size = self._owner.size if self._owner and key[-1] == "becomes" else (1, 1)

        def option(text: str) -> Filling | str:
            is_word = self._is_partner(text, key) or plain_name(text) == NEEDED
            return plain_name(text) if is_word else filling_in(text, self._kinds, key, size)

        return CellChoice(tuple(map(option, texts)), weights)


def _is_lasting_change(put: CellChoice) -> bool:
    filling = put.options[0]
    return (
        len(put.options) == 1
        and isinstance(filling, Filling)
        and bool(filling.parts or (filling.tile or Tile()).special)
    )
