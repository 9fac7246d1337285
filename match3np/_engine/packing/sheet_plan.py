"""Which sheets a level's games can come to need, and which planes of `Board.extra` each gets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from match3np._engine import features
from match3np._engine.state import BLANK, N_ORIGIN_PLANES, N_SCRATCH_PLANES, ORIGIN
from match3np._level.cell_notation import NAMED_TILES
from match3np._level.checks.supply import can_be_needed
from match3np._level.layout import Layout
from match3np._level.obstacles.kind import NEEDED, TRAITS, Filling, Goal, Obstacle, Place
from match3np._level.position import height_of, tiers_of

_CARRIED, _CONVEYED, _STAYING = range(3)
# Any other trait makes its sheets INTRICATE.
_BITS = dict.fromkeys(("place", "layers", "hit_by", "falls", "as_needed", "points", "look"), 0) | {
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
    "opens_at": features.OPENS,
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
    memory: int = BLANK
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
    end_carried: int
    end_conveyed: int
    end_extra: int
    end_scratch: int


def traits_of_kind(kind: Obstacle, layout: Layout) -> int:
    """Its bits of `features`."""
    is_piece, is_mark = kind.place == Place.PIECE, kind.place == Place.MARK
    return those_that_hold(
        {
            features.FLOOR: kind.place == Place.FLOOR and not kind.paints,
            features.FIXED: is_piece and not kind.moves,
            features.MOVING: is_piece and kind.moves,
            features.MARK: is_mark,
            features.COVER: kind.place == Place.COVER,
            features.WALL: kind.place == Place.WALL,
            features.PINS: is_mark and not kind.swaps,
            features.ANCHORS: is_mark and kind.holds,
            features.BY_EFFECT: kind.name in layout.hit_by_effects,
            **{getattr(features, f"BY_{hit.name}"): not kind.paints for hit in kind.hit_by},
            **{_BITS.get(name, features.INTRICATE): True for name in TRAITS if kind.has(name)},
        }
    )


def those_that_hold(conditions: Mapping[int, object]) -> int:
    return sum(feature for feature, condition in conditions.items() if condition)


def needed_fillings(layout: Layout) -> dict[Goal, Filling]:
    """What an effect that becomes "needed" can give for each goal (rule 41)."""
    if not any(effect.becomes == NEEDED for kind in layout.obstacles.values() for effect in kind.effects):
        return {}
    fillings = {}
    for goal in (goal for goal in layout.goals if can_be_needed(layout, goal)):
        if goal.kind:
            fillings[goal] = Filling(parts=(layout.obstacles[goal.kind].as_part(),))
        elif goal.name in NAMED_TILES:
            fillings[goal] = Filling(NAMED_TILES[goal.name])
    return fillings


def _all_fillings(layout: Layout) -> set[Filling]:
    dropped = [drop.filling for spawner in layout.spawners for drop in spawner.chance_drops]
    dropped += [drop.filling for spawner in layout.spawners for drop in spawner.timed_drops]
    made = (filling for kind in layout.obstacles.values() for filling in kind.fillings)
    return {*dropped, *made, *layout.scattered, *needed_fillings(layout).values()}


def _remembers_hits(kind: Obstacle) -> bool:
    return kind.makes is not None and kind.makes.unless_hit and not kind.makes.shared


def _list_sheets(layout: Layout, rooms: Iterable[Room]) -> list[PlannedSheet]:
    kinds = layout.obstacles
    sheets = {(name, 0): PlannedSheet(kind, 0) for name, kind in kinds.items() if kind.paints}
    for kind, tier, layers, countdowns in layout.start._sheets:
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
        intricate = features.LARGE | features.BY_EFFECT | features.OPENS | features.INTRICATE
        is_intricate = traits & intricate or _remembers_hits(sheet.kind)
        sheet.traits = traits | features.ONE_BY_ONE * bool(is_stripped or is_intricate)
    return sorted(sheets.values(), key=lambda sheet: (height_of(sheet.kind, sheet.tier), sheet.kind.name))


def _mobility(sheet: PlannedSheet, layout: Layout) -> int:
    if sheet.traits & (features.MOVING | features.MARK):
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
            sheet.memory = take(1).start if _remembers_hits(sheet.kind) else BLANK
        ends.append(end)
    for sheet in sheets:
        sheet.scratch = take(N_SCRATCH_PLANES).start
    return SheetPlan(sheets, fresh_plane, ends[0], ends[1], ends[2], end)
