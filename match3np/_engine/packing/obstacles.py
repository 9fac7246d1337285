"""Packing a level's obstacles, its goals, and the cells that its games put on the board."""

import math
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, HOLE, MAX_CELLS, MAX_COLORS, Special
from match3np._core.errors import LevelError
from match3np._engine import features
from match3np._engine.obstacles.sheets import removed_counter
from match3np._engine.packed_level import ALL, BOARD_BLAST, COLUMN_BLAST, MAX_RECIPES, NEEDED_RECIPE, NONE, ROW_BLAST
from match3np._engine.packing.memory import EVERYWHERE, bit_planes, bitboard, bitboard_of, fill
from match3np._engine.packing.sheet_plan import PlannedSheet, SheetPlan, needed_fillings, traits_of_kind
from match3np._engine.state import BLANK, EXITS_BIT, FALLS_BIT, FIRST_KIND, SCORE, SWAPS_BIT
from match3np._level.checks.supply import sources
from match3np._level.flow import permanent_pieces
from match3np._level.layout import SPECIAL_NAMES, Layout
from match3np._level.obstacles.kind import TRAITS, Effect, Filling, Goal, Obstacle, Place, Tile
from match3np._level.position import tiers_of

_BLASTS = {"row": ROW_BLAST, "column": COLUMN_BLAST, "board": BOARD_BLAST, None: 0}
_TOUCHED = features.DAMAGEABLE | features.BY_EFFECT | features.OPENS | features.INTRICATE
_LIKE_SPECIALS = {Special.WRAPPED: (Special.WRAPPED, Special.PRIMED, Special.PRIMED_WIDE)}


def counter_of(goal: Goal, layout: Layout) -> int:
    """The goal's place in `State.done`."""
    if goal.kind:
        return removed_counter(list(layout.obstacles).index(goal.kind)) + goal.counts_hits
    return (*COLOR_NAMES, "score", *SPECIAL_NAMES).index(goal.name)


def paintable_cells(layout: Layout) -> NDArray[np.bool_]:
    """Rule 40."""
    cells = (layout.start.board != HOLE) & ~permanent_pieces(layout)
    for sheet in layout.start._sheets:
        if sheet.kind.place == Place.FLOOR and sheet.tier == 1:
            cells &= sheet.layers == 0
    return cells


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
        self._sheets = thinned + [sheet for sheet in top_down if not self._takes_hits(sheet)]
        self._places = {(sheet.kind.name, sheet.tier): place for place, sheet in enumerate(self._sheets)}
        ends = accumulate(sum(sheet.kind.place == place for sheet in thinned) for place in reversed(Place))
        level["end_walls"], level["end_covers"], level["end_marks"], _, level["end_floors"] = ends
        self.recipe(Filling())

    def pack(self) -> int:
        """Gives the features that the obstacles and goals need."""
        level, layout, used = self._level, self._layout, 0
        fill(level, n_sheets=len(self._sheets), n_kinds=len(self._numbers), n_scattered=len(layout.scattered))
        self._pack_sheets()
        for name, kind in layout.obstacles.items():
            self._pack_kind(level["kinds"][self._numbers[name]], kind)
        level["scattered"][: len(layout.scattered)] = [self.recipe(filling) for filling in layout.scattered]
        for sheet in self._sheets:
            used |= sheet.traits
        return used | self._pack_goals() | features.TAKES_HITS * bool(level["end_floors"])

    def recipe(self, filling: Filling) -> int:
        """The place of the cell's recipe."""
        if filling not in self._recipes:
            if len(self._recipes) == MAX_RECIPES:
                raise too_many("different cells to put on the board")
            self._pack_recipe(self._level["recipes"][len(self._recipes)], filling)
            self._recipes[filling] = len(self._recipes)
        return self._recipes[filling]

    def _takes_hits(self, sheet: PlannedSheet) -> bool:
        """Whether a wave must look at it: for its own sake, or since it may shield a floor."""
        if sheet.traits & (_TOUCHED | features.COVER | features.MARK) or not sheet.traits & features.PIECE:
            return bool(sheet.traits & (_TOUCHED | features.COVER | features.MARK | features.FLOOR))
        floors = [other for other in self._plan.sheets if other.traits & features.FLOOR]
        if not floors or sheet.kind.moves or sheet.is_put or self._layout.conveyors:
            return bool(floors)
        start = self._layout.start.obstacles
        return any(
            (start.get(floor.kind.name, 0) * (start[sheet.kind.name] > 0)).any() or floor.is_put for floor in floors
        )

    def _pack_sheets(self) -> None:
        level, n_large = self._level, 0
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
                corners = list(start.corners())
                fill(record, corners=bitboard_of(corners), first_large=n_large, end_large=n_large + len(corners))
                for corner in corners:
                    level["large"][n_large], n_large = bitboard_of(kind.cells_from(corner)), n_large + 1

    def _pack_sheet(self, record: Any, sheet: PlannedSheet) -> None:
        kind = sheet.kind
        everywhere = {f"by_{str(hit.name).lower()}": True for hit in kind.hit_by}
        everywhere |= {f"is_{place}": kind.place == place for place in (Place.FLOOR, Place.PIECE, Place.MARK)}
        everywhere |= {"shields": kind.shields, "loses_layers": not kind.lasting, "corners": True}
        fill(record, **{name: EVERYWHERE for name, is_on in everywhere.items() if is_on})
        record["bit_0"], record["bit_1"], record["bit_2"] = (*sheet.layers, BLANK, BLANK)[:3]
        record["values"] = list(map(kind.number_of, TRAITS))
        record["presence"], record["has_effects"] = sheet.presence, EVERYWHERE * bool(kind.effects)
        fill(record, layers=(sheet.layers.start, len(sheet.layers)), memory=sheet.memory, scratch=sheet.scratch)
        fill(record, countdown=(sheet.countdown.start, len(sheet.countdown)), traits=sheet.traits, side=sheet.tier)
        fill(record, kind=self._numbers[kind.name], color=kind.color - 1, points=kind.points, area=math.prod(kind.size))

    def _pack_kind(self, record: Any, kind: Obstacle) -> None:
        layout = self._layout
        places = [place for place, sheet in enumerate(self._sheets) if sheet.kind.name == kind.name]
        goal = next((place for place, goal in enumerate(layout.goals) if goal.kind == kind.name), NONE)
        may_change = kind.lasting or kind.paints or (kind.on_hit and kind.on_hit.becomes)
        is_conserved = not may_change and not any(self._sheets[place].is_put for place in places)
        record["sheets"][: len(places)] = places
        fill(record, n_sheets=len(places), traits=traits_of_kind(kind, layout), goal=goal, is_conserved=is_conserved)
        fill(record, on_hit=self._effect(kind.on_hit), on_removed=self._effect(kind.on_removed))
        if kind.opens_at:
            record["opens_at"] = self._goal(kind.opens_at, None)
        if (making := kind.makes) and not making.joins:
            packed = record["making"]
            packed["recipes"][: len(making.what)] = [self.recipe(filling) for filling in making.what]
            joiners = [
                name for name, other in layout.obstacles.items() if other.makes and other.makes.joins == kind.name
            ]
            packed["sharers"] = making.shared * sum(1 << self._numbers[name] for name in (kind.name, *joiners))
            fill(packed, n_recipes=len(making.what), count=making.count, every=making.every, is_bare=making.bare)
            fill(packed, unless_hit=making.unless_hit, reach=making.reach or MAX_CELLS)

    def _effect(self, effect: Effect | None) -> tuple[int, ...]:
        effect = effect or Effect()
        becomes = NEEDED_RECIPE if effect.becomes else NONE
        return (
            self.recipe(effect.becomes) if isinstance(effect.becomes, Filling) else becomes,
            effect.blast if isinstance(effect.blast, int) else _BLASTS[effect.blast],
            effect.fish,
            self._numbers.get(effect.hits, NONE),
        )

    def _goal(self, goal: Goal, needed: Filling | None) -> tuple[int, ...]:
        counter, recipe = counter_of(goal, self._layout), NONE if needed is None else self.recipe(needed)
        waits_for = sum(1 << self._numbers[name] for name in sources(self._layout, goal))
        return counter - bool(goal.kind and goal.counts_hits), counter, goal.amount or ALL, recipe, waits_for

    def _pack_goals(self) -> int:
        level, layout, needed = self._level, self._layout, needed_fillings(self._layout)
        for place, goal in enumerate(layout.goals):
            level["goals"][place] = self._goal(goal, needed.get(goal))
        counted = [*layout.goals, *(kind.opens_at for kind in layout.obstacles.values() if kind.opens_at)]
        counters = sorted({counter_of(goal, layout) for goal in counted})
        colors = [counter for counter in counters if counter < MAX_COLORS]
        level["counted_colors"][: len(colors)] = colors
        fill(level, n_goals=len(layout.goals), n_counted_colors=len(colors))
        return features.FIRED_GOALS * any(SCORE < counter < FIRST_KIND for counter in counters)

    def _pack_recipe(self, record: Any, filling: Filling) -> None:
        kinds, tile, traits, bits = self._layout.obstacles, filling.tile or Tile(), 0, 0
        for place, (part, tier) in enumerate(tiers_of(filling.parts, kinds)):
            sheet = self._places[part.name, tier]
            record["parts"][place] = sheet, part.layers, part.countdown
            traits, bits = traits | self._sheets[sheet].traits, bits | moving_bits(kinds[part.name])
        fill(record, n_parts=len(filling.parts), traits=traits, moving_bits=bits, color=tile.color - 1)
        loses_color = tile.special == Special.COLOR_BOMB or (tile.special and self._layout.flags.colorless)
        fill(record, draws_color=not tile.is_colorless, loses_color=bool(loses_color or tile.is_colorless))
        likes = range(tile.special, tile.special + 1 + tile.either_stripe) if tile.special else ()
        fill(record, like_specials=sum(1 << code for code in _LIKE_SPECIALS.get(tile.special, likes)))
        like_kind = self._numbers[filling.parts[-1].name] if filling.parts else NONE
        fill(record, special=tile.special, draws_stripe=tile.either_stripe, like_kind=like_kind)
        record["exiting_kind"] = next((self._numbers[p.name] for p in filling.parts if kinds[p.name].exits), NONE)


def too_many(what: str) -> LevelError:
    return LevelError(f"the level has more than {MAX_RECIPES:,} {what}, which is the limit")
