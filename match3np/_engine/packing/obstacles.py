"""Packing a level's obstacles, its goals, and the cells that its games put on the board."""

from itertools import accumulate
from typing import Any

from match3np._core.cells import COLOR_NAMES, MAX_COLORS
from match3np._engine import features
from match3np._engine.obstacles.sheets import removed_counter
from match3np._engine.packed_level import ALL, MAX_RECIPES, NONE
from match3np._engine.packing.effects import EffectPacker
from match3np._engine.packing.memory import (
    EVERYWHERE,
    bit_planes,
    bitboard,
    bitboard_of,
    cell_index,
    fill,
    require_within,
)
from match3np._engine.packing.sheet_plan import (
    PlannedSheet,
    SheetPlan,
    needed_fillings,
    notes_of,
    renewed_fillings,
    traits_of_kind,
)
from match3np._engine.packing.specials import pack_specials
from match3np._engine.state import BLANK, EXITS_BIT, FALLS_BIT, FIRST_FIRED, FIRST_KIND, SCORE, SWAPS_BIT
from match3np._level.checks.supply import paintable_cells, sources, stand_ins
from match3np._level.contents import Filling, Goal, Tile
from match3np._level.effects.effect import DIRECTIONS, Condition, Trigger
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import TRAITS, Obstacle, Place
from match3np._level.position import tiers_of
from match3np._level.specials.special import Specials

_TOUCHED = features.DAMAGEABLE | features.BY_EFFECT | features.REMOVABLE | features.INTRICATE


def counter_of(goal: Goal, layout: Layout) -> int:
    """The goal's place in `State.done`."""
    if goal.kind:
        return removed_counter(list(layout.obstacles).index(goal.kind)) + goal.counts_hits
    return (*COLOR_NAMES, "score", *layout.specials.kinds).index(goal.name)


def moving_bits(kind: Obstacle) -> int:
    """What the color planes hold where one of its pieces is."""
    return FALLS_BIT * kind.falls | SWAPS_BIT * kind.swaps | EXITS_BIT * kind.exits if kind.place == Place.PIECE else 0


class ObstaclePacker:
    def __init__(self, level: Any, layout: Layout, plan: SheetPlan) -> None:
        self._level, self._layout, self._plan = level, layout, plan
        self._numbers = {name: number for number, name in enumerate(layout.obstacles)}
        self._recipes: dict[Filling, int] = {}
        top_down = plan.sheets[::-1]
        thinned = [sheet for sheet in top_down if self._takes_hits(sheet)]
        others = [sheet for sheet in top_down if not self._takes_hits(sheet)]
        self._sheets = thinned + sorted(
            others, key=lambda sheet: (sheet.kind.buried, sheet.kind.buried and sheet.kind.name)
        )
        self.effects = EffectPacker(level, layout, self.recipe, self._goal)
        self._places = {(sheet.kind.name, sheet.tier): place for place, sheet in enumerate(self._sheets)}
        ends = accumulate(sum(sheet.kind.place == place for sheet in thinned) for place in reversed(Place))
        level["end_walls"], level["end_covers"], level["end_marks"], _, level["end_floors"] = ends
        self.recipe(Filling(Tile()))

    def pack(self) -> int:
        """Gives the features that the obstacles and goals need."""
        level, layout = self._level, self._layout
        fill(level, n_kinds=len(self._numbers), n_scattered=len(layout.scattered))
        fill(level, n_sheets=sum(not sheet.kind.buried for sheet in self._sheets), end_buried=len(self._sheets))
        self._pack_sheets()
        used = pack_specials(level, layout, self.effects)
        for cell, filling in (renewed := renewed_fillings(layout)).items():
            level["renewed"][cell_index(cell)] = self.recipe(filling)
        level["renewing"] = bitboard_of(renewed)
        for name, kind in layout.obstacles.items():
            self._pack_kind(level["kinds"][self._numbers[name]], kind)
        level["scattered"][: len(layout.scattered)] = [self.recipe(filling) for filling in layout.scattered]
        for sheet in self._sheets:
            used |= sheet.traits
        return used | self._pack_goals() | features.TAKES_HITS * bool(level["end_floors"] or used & features.REMOVABLE)

    def recipe(self, filling: Filling) -> int:
        """The place of the cell's recipe."""
        if filling not in self._recipes:
            require_within(len(self._recipes) + 1, MAX_RECIPES, "different cells to put on the board")
            self._pack_recipe(self._level["recipes"][len(self._recipes)], filling)
            self._recipes[filling] = len(self._recipes)
        return self._recipes[filling]

    def _takes_hits(self, sheet: PlannedSheet) -> bool:
        """Whether a wave must look at it: for its own sake, or since it may shield a floor."""
        if sheet.traits & features.MARKER:
            return False
        if sheet.traits & (_TOUCHED | features.COVER | features.MARK) or not sheet.traits & features.PIECE:
            return bool(sheet.traits & (_TOUCHED | features.COVER | features.MARK | features.FLOOR))
        floors = [other for other in self._plan.sheets if other.traits & features.FLOOR]
        if (
            not floors
            or sheet.kind.moves
            or sheet.is_put
            or sheet.kind.name in self._layout.moved_by_effects
            or self._layout.conveyors
        ):
            return bool(floors)
        start = self._layout.start.obstacles
        return any(
            (start.get(floor.kind.name, 0) * (start[sheet.kind.name] > 0)).any() or floor.is_put for floor in floors
        )

    def _pack_sheets(self) -> None:
        level = self._level
        extra, at_start = level["start"]["extra"], {(s.kind.name, s.tier): s for s in self._layout.start._sheets}
        for place, sheet in enumerate(self._sheets):
            record, kind, start = level["sheets"][place], sheet.kind, at_start.get((sheet.kind.name, sheet.tier))
            self._pack_sheet(record, sheet)
            if kind.paints:
                fill(level, paint_sheet=place, paintable=bitboard(paintable_cells(self._layout)))
            if start is None:
                continue
            extra[sheet.layers.start : sheet.layers.stop] = bit_planes(start.layers, len(sheet.layers))
            extra[sheet.presence] = bitboard(start.layers)
            if start.countdowns is not None:
                extra[sheet.countdown.start : sheet.countdown.stop] = bit_planes(start.countdowns, len(sheet.countdown))
            if kind.is_large:
                extra[sheet.corners] = bitboard_of(start.corners())

    def _pack_sheet(self, record: Any, sheet: PlannedSheet) -> None:
        kind = sheet.kind
        everywhere = {f"by_{str(hit.name).lower()}": True for hit in kind.hit_by}
        everywhere |= {f"is_{place}": kind.place == place for place in (Place.FLOOR, Place.PIECE, Place.MARK)}
        everywhere |= {"shields": kind.shields, "loses_layers": not kind.lasting}
        fill(record, **{name: EVERYWHERE for name, is_on in everywhere.items() if is_on})
        record["bit_0"], record["bit_1"], record["bit_2"] = (*sheet.layers, BLANK, BLANK)[:3]
        record["values"] = list(map(kind.number_of, TRAITS))
        record["presence"], record["has_effects"] = sheet.presence, EVERYWHERE * bool(sheet.traits & features.EFFECTS)
        fill(record, layers=(sheet.layers.start, len(sheet.layers)), corners=sheet.corners, scratch=sheet.scratch)
        fill(record, notes=(sheet.notes.start, len(sheet.notes)), n_watches=notes_of(kind).n_watches)
        fill(record, countdown=(sheet.countdown.start, len(sheet.countdown)), traits=sheet.traits, side=sheet.tier)
        fill(record, kind=self._numbers[kind.name], color=kind.color - 1, points=kind.points)
        fill(record, height=kind.size[0], width=kind.size[1], host=self._numbers.get(kind.counts_as, NONE))
        record["is_solid"] = any(map(kind.has, ("lasting", "size", "once", "colors", "shrinks", "charges")))

    def _pack_kind(self, record: Any, kind: Obstacle) -> None:
        layout = self._layout
        places = [place for place, sheet in enumerate(self._sheets) if sheet.kind.name == kind.name]
        names = (kind.name, kind.counts_as or kind.name)
        goal = next((place for name in names for place, goal in enumerate(layout.goals) if goal.kind == name), NONE)
        may_change = kind.lasting or kind.paints or bool(stand_ins(layout, kind.name))
        may_change = may_change or any(effect.becomes and effect.trigger != Trigger.REMOVED for effect in kind.effects)
        is_lost_with_piece = kind.place == Place.MARK and kind.shields
        is_conserved = not (may_change or is_lost_with_piece or any(self._sheets[place].is_put for place in places))
        record["sheets"][: len(places)] = places
        fill(record, n_sheets=len(places), traits=traits_of_kind(kind, layout), goal=goal, is_conserved=is_conserved)
        record["colors"][: len(kind.colors)] = [color - 1 for color in kind.colors]
        fill(record, n_colors=len(kind.colors), note=notes_of(kind).own, shrinks=("", *DIRECTIONS).index(kind.shrinks))
        self._level["charging_kinds"] |= kind.charges << self._numbers[kind.name]
        self._level["whole_kinds"] |= bool(places and (kind.once or kind.colors)) << self._numbers[kind.name]
        self.effects.pack_kind(record, kind)

    def _goal(self, goal: Goal, needed: Filling | None = None) -> tuple[int, ...]:
        layout = self._layout
        counter, recipe = counter_of(goal, layout), NONE if needed is None else self.recipe(needed)
        others = sources(layout, goal)
        kinds = [layout.obstacles[name] for name in (goal.kind, *others) if name]
        is_on_paths = any(effect.condition == Condition.UNBLOCKED for kind in kinds for effect in kind.effects)
        subject, is_buried = counter - bool(goal.kind and goal.counts_hits), any(kind.buried for kind in kinds)
        return subject, counter, goal.amount or ALL, recipe, self.effects.bits_of(others), is_buried, is_on_paths

    def _pack_goals(self) -> int:
        level, layout, needed = self._level, self._layout, needed_fillings(self._layout)
        for place, goal in enumerate(layout.goals):
            level["goals"][place] = self._goal(goal, needed.get(goal))
        counted = [*layout.goals, *(effect.when for effect in layout.effects if effect.when)]
        counters = sorted({counter_of(goal, layout) for goal in counted})
        colors = [counter for counter in counters if counter < MAX_COLORS]
        level["counted_colors"][: len(colors)] = colors
        fill(level, n_goals=len(layout.goals), n_counted_colors=len(colors))
        level["counted_specials"] = sum(
            1 << counter - FIRST_FIRED for counter in counters if SCORE < counter < FIRST_KIND
        )
        return features.FIRED_GOALS * bool(level["counted_specials"])

    def _pack_recipe(self, record: Any, filling: Filling) -> None:
        kinds, tile, traits, bits = self._layout.obstacles, filling.tile or Tile(), 0, 0
        for place, (part, tier) in enumerate(tiers_of(filling.parts, kinds)):
            sheet = self._places[part.name, tier]
            record["parts"][place] = sheet, part.layers, part.countdown
            traits, bits = traits | self._sheets[sheet].traits, bits | moving_bits(kinds[part.name])
        fill(record, n_parts=len(filling.parts), traits=traits, moving_bits=bits, color=tile.color - 1)
        specials = self._layout.specials
        loses_color = tile.is_colorless or bool(tile.special and specials.faces[tile.special].kind.colorless)
        has_piece = bool(filling.tile or traits & features.PIECE)
        fill(record, has_piece=has_piece, draws_color=not tile.is_colorless, loses_color=loses_color)
        record["like_specials"] = sum(1 << code for code in _codes_like(tile, specials))
        like_kind = self._numbers[filling.parts[-1].name] if filling.parts else NONE
        fill(record, special=tile.special, draws_stripe=tile.either_stripe, like_kind=like_kind)
        record["exiting_kind"] = next((self._numbers[p.name] for p in filling.parts if kinds[p.name].exits), NONE)


def _codes_like(tile: Tile, specials: Specials) -> list[int]:
    """Rule 32."""
    if not tile.special:
        return []
    kind = specials.faces[tile.special].kind
    primed = [code for code, face in specials.faces.items() if face.is_primed and face.kind.name == kind.name]
    return [*(kind.codes if tile.either_stripe else (tile.special,)), *primed]
