"""Which sheets a level's games can come to need, and which planes of `Board.extra` each gets."""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from match3np._core.cells import COLOR_NAMES, Cell
from match3np._core.errors import LevelError
from match3np._engine import features
from match3np._engine.state import BLANK, MAX_EXTRA_PLANES, N_ORIGIN_PLANES, N_SCRATCH_PLANES, ORIGIN, STRIPPED
from match3np._level.cell_notation import tiles_of
from match3np._level.checks.supply import can_be_needed
from match3np._level.contents import Filling, Goal, Tile
from match3np._level.effects.effect import AHEAD, DIRECTIONS, NEEDED, Effect, Trigger
from match3np._level.flow import cells_of, sealed_cells
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import TRAITS, Obstacle, Place
from match3np._level.position import height_of, tiers_of

_CARRIED, _CONVEYED, _STAYING = range(3)
# Any other trait makes its sheets INTRICATE.
_BITS = dict.fromkeys(
    (
        *(
            "place",
            "layers",
            "hit_by",
            "falls",
            "as_needed",
            "points",
            "look",
            "opens_at",
            "on_count",
            "on_move",
            "on_rest",
        ),
        *("charges", "renews", "anywhere", "counts_as"),
    ),
    0,
) | {
    "color": features.BY_COLOR,
    "lasting": features.LASTING,
    "swaps": features.SWAPS,
    "exits": features.EXITS,
    "stops_lines": features.STOPS_LINES,
    "size": features.LARGE,
    "holds": features.HOLDS,
    "hides": features.HIDES,
    "shields": features.SHIELDS,
    "paints": features.PAINT,
    "countdown": features.COUNTDOWN,
    "makes": features.MAKES,
    "on_hit": features.EFFECTS,
    "on_removed": features.EFFECTS,
    "passable": features.PASSABLE,
    "marker": features.MARKER,
    "buried": features.MARKER,
}


@dataclass
class PlannedSheet:
    kind: Obstacle
    tier: int
    most_layers: int = 1
    most_countdown: int = 0
    is_put: bool = False  # a game can add obstacles to it
    starts_on_conveyor: bool = False
    traits: int = 0
    layers: range = range(0)
    countdown: range = range(0)
    presence: int = BLANK  # the plane that tells where it is
    corners: int = BLANK
    notes: range = range(0)
    scratch: int = 0


class Room(NamedTuple):
    """What a sheet must be able to hold, beside all that the level's own games bring."""

    name: str
    tier: int
    layers: int
    countdown: int


class SheetPlan(NamedTuple):
    sheets: list[PlannedSheet]  # from the bottom up
    fresh_plane: int
    n_first_left: range
    end_carried: int
    end_conveyed: int
    end_extra: int
    end_scratch: int


def traits_of_kind(kind: Obstacle, layout: Layout) -> int:
    """Its bits of `features`."""
    is_piece, is_mark = kind.place == Place.PIECE, kind.place == Place.MARK
    return those_that_hold(
        {
            features.FLOOR: kind.place == Place.FLOOR and kind.takes_room,
            features.FIXED: is_piece and not kind.moves,
            features.MOVING: is_piece and kind.moves,
            features.MARK: is_mark,
            features.COVER: kind.place == Place.COVER,
            features.WALL: kind.place == Place.WALL,
            features.PINS: is_mark and not kind.swaps,
            features.ANCHORS: is_mark and kind.holds,
            features.BY_EFFECT: kind.name in layout.hit_by_effects,
            features.REMOVABLE: any(kind.name in effect.remove for effect in layout.effects),
            **{getattr(features, f"BY_{hit.name}"): not kind.paints for hit in kind.hit_by},
            **{_BITS.get(name, features.INTRICATE): True for name in TRAITS if kind.has(name)},
        }
    )


def those_that_hold(conditions: Mapping[int, object]) -> int:
    return sum(feature for feature, condition in conditions.items() if condition)


def needed_fillings(layout: Layout) -> dict[Goal, Filling]:
    """What an effect that becomes "needed" can give for each goal (rule 41)."""
    if not any(NEEDED in effect.options for effect in layout.effects):
        return {}
    fillings = {}
    for goal in (goal for goal in layout.goals if can_be_needed(layout, goal)):
        if goal.kind:
            fillings[goal] = Filling(parts=(layout.obstacles[goal.kind].as_part(),))
        elif goal.name in COLOR_NAMES:
            fillings[goal] = Filling(Tile(COLOR_NAMES.index(goal.name) + 1))
        elif (special := layout.specials.kinds.get(goal.name)) and not special.fires_when_made:
            fillings[goal] = Filling(special.tile())
    return fillings


def renewed_fillings(layout: Layout) -> dict[Cell, Filling]:
    """The piece that each renewing cell starts with, and its marks."""
    if not (cells := cells_of(sealed_cells(layout))):
        return {}
    tiles, parts = tiles_of(layout.start, layout.dealt), layout.start._parts()
    carried = {
        name for name, kind in layout.obstacles.items() if kind.place in (Place.PIECE, Place.MARK) and not kind.is_large
    }
    fillings = {
        cell: Filling(tiles[cell[0]][cell[1]], tuple(part for part in parts[cell] if part.name in carried))
        for cell in cells
    }
    return {cell: filling for cell, filling in fillings.items() if filling != Filling()}


def _all_fillings(layout: Layout) -> set[Filling]:
    made = (filling for effect in layout.effects for filling in effect.fillings)
    return {*layout.arrivals, *made, *needed_fillings(layout).values(), *renewed_fillings(layout).values()}


def has_effects(layout: Layout) -> bool:
    """Other than those of generators and of the presets' specials."""
    own = (effect for kind in layout.obstacles.values() for effect in kind.effects)
    return not layout.specials.are_presets or any(effect.trigger != Trigger.MAKING for effect in own)


def has_deep_hits(layout: Layout) -> bool:
    return layout.flags.damage == "blast" or any(effect.strength != 1 for effect in layout.effects)


class Notes(NamedTuple):
    """What a kind keeps for each of its obstacles, as places among its planes of notes. Those that watch come first."""

    of_effects: list[dict[str, tuple[int, int]]]  # the first place and the bits of each `Counter` of each effect
    n_watches: int
    own: int  # the first for its colors, or its charge
    end: int


@functools.lru_cache(maxsize=1024)
def notes_of(kind: Obstacle) -> Notes:
    of_effects: list[dict[str, tuple[int, int]]] = [{} for _ in kind.effects]
    widths: dict[str, Callable[[Effect], int]] = {
        "watch": lambda effect: effect.unless_hit and not effect.is_shared,
        "ticks": lambda effect: (effect.every - 1).bit_length() * (effect.trigger != Trigger.MAKING),
        "done": lambda effect: effect.trigger == Trigger.COUNT and not (kind.name in effect.remove and not effect.at),
        "facing": lambda effect: len(DIRECTIONS).bit_length() * (effect.move == AHEAD and not effect.at),
    }
    end, n_watches = 0, 0
    for name, width in widths.items():
        for effect, counters in zip(kind.effects, of_effects, strict=True):
            if n_bits := int(width(effect)):
                counters[name], end = (end, n_bits), end + n_bits
        n_watches = end if name == "watch" else n_watches
    return Notes(of_effects, n_watches, end, end + len(kind.colors) + kind.charges)


def _list_sheets(layout: Layout, rooms: Iterable[Room]) -> list[PlannedSheet]:
    kinds = layout.obstacles
    sheets = {(name, 0): PlannedSheet(kind, 0) for name, kind in kinds.items() if kind.paints}
    for kind, tier, layers, countdowns, _ in layout.start._sheets:
        most_countdown = 0 if countdowns is None else int(countdowns.max())
        sheets[kind.name, tier] = PlannedSheet(kinds[kind.name], tier, max(int(layers.max()), 1), most_countdown)
        sheets[kind.name, tier].starts_on_conveyor = any(layers[cell] for loop in layout.conveyors for cell in loop)
    for filling in _all_fillings(layout):
        for part, tier in tiers_of(filling.parts, kinds):
            sheet = sheets.setdefault((part.name, tier), PlannedSheet(kinds[part.name], tier))
            sheet.most_layers, sheet.is_put = max(sheet.most_layers, part.layers), True
            sheet.most_countdown = max(sheet.most_countdown, part.countdown)
    for name, tier, most_layers, most_countdown in rooms:
        sheet = sheets.setdefault((name, tier), PlannedSheet(kinds[name], tier, is_put=True))
        sheet.most_layers, sheet.most_countdown = (
            max(sheet.most_layers, most_layers),
            max(sheet.most_countdown, most_countdown),
        )
    for sheet in sheets.values():
        traits = traits_of_kind(sheet.kind, layout)
        is_stripped = traits & features.MARK and (sheet.most_layers > 1 or sheet.kind.lasting)
        intricate = features.LARGE | features.BY_EFFECT | features.REMOVABLE | features.INTRICATE
        is_intricate = traits & intricate or notes_of(sheet.kind).end or sheet.kind.counts_as
        sheet.traits = traits | features.ONE_BY_ONE * bool(is_stripped or is_intricate)
    return sorted(sheets.values(), key=lambda sheet: (height_of(sheet.kind, sheet.tier), sheet.kind.name))


def _mobility(sheet: PlannedSheet, layout: Layout) -> int:
    may_pass = sheet.traits & features.FIXED and any(kind.passable for kind in layout.obstacles.values())
    if (
        sheet.traits & (features.MOVING | features.MARK | features.PASSABLE)
        or sheet.kind.name in layout.moved_by_effects
        or (may_pass and any(part.name == sheet.kind.name for each in layout.arrivals for part in each.parts))
    ):
        return _CARRIED
    may_meet_conveyor = sheet.starts_on_conveyor or (sheet.is_put and layout.conveyors)
    return _CONVEYED if may_meet_conveyor and sheet.traits & (features.FIXED | features.COVER) else _STAYING


def plan_sheets(layout: Layout, rooms: Iterable[Room] = ()) -> SheetPlan:
    sheets, end = _list_sheets(layout, rooms), ORIGIN + N_ORIGIN_PLANES

    def take(n_planes: int) -> range:
        nonlocal end
        end += n_planes
        return range(end - n_planes, end)

    fresh_plane, ends = take(1).start if layout.flags.avoid_runs else BLANK, []
    for mobility in (_CARRIED, _CONVEYED, _STAYING):
        for sheet in (sheet for sheet in sheets if _mobility(sheet, layout) == mobility):
            sheet.layers, sheet.countdown = (
                take(sheet.most_layers.bit_length()),
                take(sheet.most_countdown.bit_length()),
            )
            sheet.presence = (take(1) if len(sheet.layers) > 1 else sheet.layers).start
            sheet.corners = take(1).start if sheet.kind.is_large else sheet.presence
            sheet.notes = take(notes_of(sheet.kind).end)
        ends.append(end)
    n_first_left = take(max((len(spawner.first) for spawner in layout.spawners), default=0).bit_length())
    end_extra, n_scratch = end, N_SCRATCH_PLANES if has_effects(layout) or has_deep_hits(layout) else STRIPPED
    for sheet in sheets:
        sheet.scratch = take(n_scratch).start
    if end > MAX_EXTRA_PLANES:
        raise LevelError(
            f"the level's obstacles and their effects need {end:,} planes, and the limit is {MAX_EXTRA_PLANES:,}"
        )
    return SheetPlan(sheets, fresh_plane, n_first_left, ends[0], ends[1], end_extra, end)
