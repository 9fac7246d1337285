"""Packing effects: those of obstacles, of specials and of pairs all go into one row."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

from match3np._core.cells import COLOR_NAMES, MAX_SIDE
from match3np._engine.packed_level import (
    AHEAD_SHAPE,
    ALL,
    ALL_CELLS,
    BARE_CELLS,
    BOARD_SHAPE,
    COLOR_SHAPE,
    DRAWN_SHAPE,
    FREE_CELLS,
    N_TRIGGERS,
    NEEDED_CELLS,
    NEEDED_RECIPE,
    NONE,
    OBSTACLE_CELLS,
    PLAIN_CELLS,
    RAY_SHAPE,
    RENEWED_RECIPE,
    SQUARE_SHAPE,
    TILE_CELLS,
)
from match3np._engine.packing.memory import fill, require_within
from match3np._engine.packing.sheet_plan import has_deep_hits, notes_of
from match3np._engine.random import color_bounds
from match3np._engine.state import MAX_MEMOS
from match3np._level.contents import Filling, Goal, Tile
from match3np._level.effects.effect import (
    AHEAD,
    BEST_CELL,
    BOARD,
    COLOR,
    DIRECTIONS,
    FOR_BARE_MAKING,
    FOR_MAKING,
    MOVES,
    NEAREST_CELL,
    NEEDED,
    OWN,
    RAYS,
    RENEWED,
    SET_WORDS,
    Aim,
    BlastShape,
    CellChoice,
    CellSet,
    Condition,
    Effect,
    Trigger,
)
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import Obstacle

_WORDS = dict(
    zip(
        (*SET_WORDS, FOR_MAKING, FOR_BARE_MAKING),
        (PLAIN_CELLS, TILE_CELLS, OBSTACLE_CELLS, NEEDED_CELLS, ALL_CELLS, FREE_CELLS, BARE_CELLS),
        strict=True,
    )
)
_FORMS = {AHEAD: AHEAD_SHAPE, BOARD: BOARD_SHAPE, COLOR: COLOR_SHAPE}
_OF_OBSTACLES = tuple(Trigger)[:N_TRIGGERS]
_RECIPES = {NEEDED: NEEDED_RECIPE, RENEWED: RENEWED_RECIPE}
_FISH = Effect(Trigger.FIRED, blast=1, at=Aim(prefer=((NEEDED,),)))


class EffectPacker:
    def __init__(
        self, level: Any, layout: Layout, recipe: Callable[[Filling], int], goal: Callable[[Goal], tuple[int, ...]]
    ) -> None:
        self._level, self._layout, self._recipe, self._goal = level, layout, recipe, goal
        self._numbers = {name: number for number, name in enumerate(layout.obstacles)}
        self._ends = {"effects": 0, "sets": 0, "options": 0, "steps": 0}
        self._records, self._counts_hits = level["effects"], has_deep_hits(layout)
        level["n_memos"] = 1  # 0 stands for none
        level["fish_effect"], _ = self.pack([_FISH])
        self._records[level["fish_effect"]]["paints"] = False
        level["moved_kinds"] = self.bits_of(layout.moved_by_effects)

    def bits_of(self, kinds: Iterable[str]) -> int:
        return sum(1 << self._numbers[name] for name in set(kinds) if name in self._numbers)

    def pack(self, effects: Sequence[Effect], owner: Obstacle | None = None) -> tuple[int, int]:
        """Gives their `Stretch`."""
        first, end = self._room("effects", len(effects), "effects")
        for number, effect in enumerate(effects):
            fields = (
                self._when(effect, owner) | self._where(effect) | self._strikes(effect) | self._changes(effect, owner)
            )
            fields |= notes_of(owner).of_effects[number] if owner else {}
            fill(self._records[first + number], **{name: value for name, value in fields.items() if value})
        return first, end

    def pack_kind(self, record: Any, kind: Obstacle) -> None:
        first, _ = self.pack(kind.effects, kind)
        counts = [sum(effect.trigger == trigger for effect in kind.effects) for trigger in _OF_OBSTACLES]
        record["effects"] = list(accumulate(counts, initial=first))
        self._level["triggers"] |= sum(bool(n_effects) << trigger for trigger, n_effects in enumerate(counts))
        if kind.effects:
            self._pack_for_bots(record, kind)

    def _pack_for_bots(self, record: Any, kind: Obstacle) -> None:
        kinds, effects = self._layout.obstacles, (*kind.on_hit, *kind.on_removed)
        struck = [kinds[name] for effect in effects for name in (effect.hits, *effect.remove) if name in kinds]
        served = [filling.parts[-1].name for effect in effects for filling in effect.fillings if filling.parts]
        served += [name for effect in effects if effect.move and effect.at for name in effect.at.of]
        fill(
            record,
            is_explosive=any(effect.has_blasts for effect in effects)
            or any(each.on_hit or each.on_removed for each in struck),
            unlocks=self.bits_of(each.name for each in struck if each is not kind),
            serves=self.bits_of(served),
            gives_needed=any(NEEDED in effect.options for effect in effects),
        )

    def pack_options(self, recipes: Sequence[int], bounds: Sequence[int] = ()) -> tuple[int, int]:
        first, end = self._room("options", len(recipes), "cells in the lists of its effects and spawners")
        self._level["options"][first:end] = list(itertools.zip_longest(recipes, bounds, fillvalue=0))
        return first, end

    def _room(self, row: str, n_places: int, what: str) -> tuple[int, int]:
        first = self._ends[row]
        self._ends[row] += n_places
        require_within(self._ends[row], len(self._level[row]), what)
        return first, self._ends[row]

    def _memo(self) -> int:
        self._level["n_memos"] += 1
        require_within(self._level["n_memos"] - 1, MAX_MEMOS - 1, "lists of cells and shared generators")
        return int(self._level["n_memos"]) - 1

    def _when(self, effect: Effect, owner: Obstacle | None) -> dict[str, Any]:
        fields: dict[str, Any] = {"kind": self._numbers[owner.name] if owner else NONE, "every": effect.every}
        if not owner:
            return fields
        joiners = (
            name for name, kind in self._layout.obstacles.items() if kind.makes and kind.makes.joins == owner.name
        )
        return fields | {
            "when": effect.when and self._goal(effect.when),
            "condition": list(Condition).index(effect.condition),
            "joined": self.bits_of([effect.joined]),
            "sharers": effect.is_shared and self.bits_of((owner.name, *joiners)),
            "hits_memo": effect.is_shared and effect.unless_hit and self._memo(),
        }

    def _where(self, effect: Effect) -> dict[str, Any]:
        fields: dict[str, Any] = {"area": effect.area and self._shape(effect.area)}
        if not (at := effect.at):
            return fields
        first, end = self._room("sets", len(at.prefer), "sets of cells to prefer")
        for place, members in enumerate(at.prefer, first):
            self._level["sets"][place] = self._set(members)
        return fields | {
            "pick": at.pick or ALL,
            "has_of": bool(at.of),
            "of": at.of and self._set(at.of),
            "within": at.within is not None and at.within + 1,
            "prefer": (first, end),
            "order": ("", NEAREST_CELL, BEST_CELL).index(at.order),
        }

    def _set(self, members: CellSet) -> tuple[int, ...]:
        """No effect can pick what is buried, since bots would learn of it."""
        specials, kinds = self._layout.specials.kinds, self._layout.obstacles
        return (
            sum(_WORDS[name] for name in _WORDS.keys() & members),
            sum(1 << number for number, name in enumerate(COLOR_NAMES) if name in members),
            sum(1 << code for name in specials.keys() & members for code in specials[name].codes),
            self.bits_of(name for name in kinds.keys() & members - _WORDS.keys() if not kinds[name].buried),
        )

    def _shape(self, shape: BlastShape, width: int = 1, length: int = 0) -> tuple[Any, ...]:
        if isinstance(shape, int):
            return SQUARE_SHAPE, min(shape // 2, MAX_SIDE), 0, 0, (0, 0)
        if isinstance(shape, str):
            ways = sum(1 << DIRECTIONS.index(way) for way in RAYS.get(shape, ()))
            return _FORMS.get(shape, RAY_SHAPE), width // 2, ways, length, (0, 0)
        first, end = self._room("steps", 2 * len(shape), "half cells in drawn shapes")
        self._level["steps"][first:end] = [number for step in shape for number in step]
        return DRAWN_SHAPE, 0, 0, 0, (first // 2, end // 2)

    def _strikes(self, effect: Effect) -> dict[str, Any]:
        converts, fire = (
            isinstance(tile, Tile) and (tile.special, tile.either_stripe) for tile in (effect.converts, effect.fire)
        )
        return {
            "strikes": effect.strikes_cells,
            "waits": effect.strikes_cells and bool(effect.at or fire or converts or effect.blast == AHEAD),
            "blast": effect.blast and self._shape(effect.blast, effect.width, effect.length),
            "strength": effect.strength or ALL,
            "paints": True,
            "is_one_hit": effect == Effect(effect.trigger, blast=1, at=effect.at or Aim()) and not self._counts_hits,
            "converts": converts,
            "opens_wave": effect.trigger == Trigger.PAIRED and not effect.at,
            "fire": fire,
            "removes": self.bits_of(effect.remove),
            "hits": self._numbers.get(effect.hits, NONE) + 1,
            "n_fish": effect.fish,
        }

    def _changes(self, effect: Effect, owner: Obstacle | None) -> dict[str, Any]:
        if not (effect.becomes or effect.changes_cells):
            return {}
        is_tied = bool(effect.at and effect.strikes_cells)
        is_list = any(
            len(choice.options) > 1 and not choice.weights for choice in (effect.becomes, effect.put) if choice
        )
        removes_itself = owner and any(
            owner.name in each.remove for each in owner.effects if each.trigger == effect.trigger
        )
        return {
            "changes": bool(effect.becomes) or not is_tied,
            "changes_where_it_strikes": is_tied and effect.changes_cells,
            "is_order_drawn": is_list
            or bool(effect.changes_cells and (effect.at or effect.area or effect.move or effect.at_most)),
            "becomes": effect.becomes and self._choice(effect.becomes),
            "outlives": effect.trigger in (Trigger.HIT, Trigger.REMOVED) or bool(removes_itself),
            "gives_way": owner and effect.trigger != Trigger.REMOVED and any(each.becomes for each in owner.on_removed),
            "put": effect.put and self._choice(effect.put),
            "at_most": effect.at_most,
            "recolor": ("", *COLOR_NAMES, OWN).index(effect.recolor),
            "move": ("", *MOVES).index(effect.move),
            "stopped_by": self.bits_of(effect.stopped_by),
            "destroys": self.bits_of(effect.destroys),
        }

    def _choice(self, choice: CellChoice) -> tuple[Any, ...]:
        recipes = [_RECIPES[option] if isinstance(option, str) else self._recipe(option) for option in choice.options]
        span = self.pack_options(recipes, color_bounds(choice.weights) if choice.weights else ())
        return span, bool(choice.weights), self._memo() if len(recipes) > 1 and not choice.weights else 0
