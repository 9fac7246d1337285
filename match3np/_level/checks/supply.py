"""How much a level can give toward each goal, at the very most. All of it follows from the traits of the kinds."""

import functools
from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, HOLE, Cell
from match3np._level import flow
from match3np._level.contents import Filling, Goal, Part, Tile
from match3np._level.effects.effect import NEEDED, OWN, RENEWED, Effect, Trigger
from match3np._level.flow import has_way_out
from match3np._level.layout import Layout, Spawner
from match3np._level.obstacles.catalog import counts_layers
from match3np._level.obstacles.kind import Obstacle, Place
from match3np._level.specials.presets import FLAG_FOR_SPECIAL, PRESET_SPECIALS


def made_specials(layout: Layout) -> list[str]:
    """The kinds of special that groups make."""
    return [name for name, kind in layout.specials.kinds.items() if kind.made_by]


def allowed_specials(layout: Layout) -> list[str]:
    """The kinds of special that the level may place or drop."""
    flags, specials = layout.flags, layout.specials
    return [
        name
        for name in specials.kinds
        if flags.any_special or name in specials.declared or getattr(flags, FLAG_FOR_SPECIAL[name])
    ]


def working_spawners(layout: Layout) -> list[Spawner]:
    """The spawners that no permanent piece stops up."""
    permanent = flow.permanent_pieces(layout)
    return [spawner for spawner in layout.spawners if not permanent[spawner.cell]]


def _drops_of(spawner: Spawner) -> Iterator[Filling]:
    yield from (drop.filling for drop in spawner.chance_drops if drop.cap != 0)
    yield from (drop.filling for drop in spawner.timed_drops if drop.at_most != 0)
    yield from spawner.first


def _holds(filling: Filling, name: str) -> bool:
    return any(part.name == name for part in filling.parts)


def droppers(layout: Layout, name: str) -> list[Spawner]:
    """The spawners that can give an obstacle of that kind."""
    return [spawner for spawner in working_spawners(layout) if any(_holds(drop, name) for drop in _drops_of(spawner))]


def starting_instances(layout: Layout, name: str) -> list[tuple[Cell, Part]]:
    """Those of a kind that the board starts with. A large one stands at its top left cell."""
    sheets = (sheet for sheet in layout.start._sheets if sheet.kind.name == name)
    return sorted(
        (cell, sheet.part_at(cell))
        for sheet in sheets
        for cell in (sheet.corners() if sheet.kind.is_large else flow.cells_of(sheet.layers))
    )


class _Cast:
    """The kinds, the cells and the effects that can ever come into play."""

    def __init__(self, layout: Layout) -> None:
        self.fillings = {*layout.scattered, *(drop for one in working_spawners(layout) for drop in _drops_of(one))}
        self.kinds: dict[str, Obstacle] = {}
        self.effects: list[Effect] = []
        self.gives_needed = False
        self._add(layout.specials.effects if allowed_specials(layout) else ())
        waiting = {sheet.kind.name for sheet in layout.start._sheets}
        while True:
            waiting |= {part.name for one in self.fillings for part in one.parts}
            waiting |= {goal.kind for goal in layout.goals if self.gives_needed and can_be_needed(layout, goal)}
            if not (waiting := waiting - self.kinds.keys() - {""}):
                break
            kind = layout.obstacles[waiting.pop()]
            self.kinds[kind.name] = kind
            self._add(kind.effects)
            self.fillings |= set(made_by(layout, kind))

    def _add(self, effects: tuple[Effect, ...]) -> None:
        self.effects += effects
        self.fillings |= {filling for effect in effects for filling in effect.fillings}
        self.gives_needed |= any(NEEDED in effect.options for effect in effects)


cast_of = functools.lru_cache(maxsize=4)(_Cast)


def made_by(layout: Layout, kind: Obstacle) -> tuple[Filling, ...]:
    making = kind.makes and (layout.obstacles[kind.makes.joins].makes if kind.makes.joins else kind.makes)
    return making.what if making else ()


def can_be_needed(layout: Layout, goal: Goal) -> bool:
    """Rule 41."""
    kind = layout.obstacles.get(goal.kind)
    is_barred = kind and (
        kind.is_large or kind.renews or not kind.takes_room or kind.place == Place.WALL or not kind.as_needed
    )
    return bool(goal.amount) and not is_barred


def is_target(layout: Layout, kind: Obstacle) -> bool:
    """Whether an effect that can come into play hits or removes this kind."""
    return is_removed_by_effect(layout, kind) or any(effect.hits == kind.name for effect in cast_of(layout).effects)


def is_removed_by_effect(layout: Layout, kind: Obstacle) -> bool:
    return any(kind.name in effect.remove + effect.destroys for effect in (*cast_of(layout).effects, *kind.effects))


def can_be_hit(layout: Layout, kind: Obstacle) -> bool:
    return bool(kind.hit_by or kind.place == Place.MARK or is_target(layout, kind))


def can_be_destroyed(layout: Layout, kind: Obstacle) -> bool:
    """Whether it can lose its last layer."""
    return (
        kind.place == Place.MARK
        or is_removed_by_effect(layout, kind)
        or (not kind.lasting and can_be_hit(layout, kind))
    )


def can_vanish(layout: Layout, kind: Obstacle) -> bool:
    """Whether it can leave the board in any way but by an exit."""
    triggers = {effect.trigger for effect in kind.effects if effect.becomes} - {Trigger.REMOVED}
    return can_be_destroyed(layout, kind) or bool(triggers if can_be_hit(layout, kind) else triggers - {Trigger.HIT})


def _leaves_behind(effect: Effect) -> tuple[Filling, ...]:
    """What an obstacle turns into, or puts as it goes."""
    return effect.fillings if effect.trigger == Trigger.REMOVED else effect.becomes.fillings if effect.becomes else ()


@functools.lru_cache(maxsize=256)
def _later_stages(layout: Layout, name: str) -> set[str]:
    """The kinds that one can turn into, at once or by way of others."""
    found, waiting = set[str](), {name}
    while waiting:
        kind = layout.obstacles[waiting.pop()]
        # Rule 30 goes by all the level's kinds, where `is_target` goes by those that can come onto the board.
        is_hit = bool(kind.hit_by or kind.name in layout.hit_by_effects)
        is_removed = kind.name in layout.removed_by_effects or kind.place == Place.MARK or (is_hit and not kind.lasting)
        for effect in kind.effects:
            if {Trigger.HIT: is_hit or is_removed, Trigger.REMOVED: is_removed}.get(effect.trigger, True):
                names = {part.name for filling in _leaves_behind(effect) for part in filling.parts}
                waiting, found = waiting | (names - found), found | names
    return found


def stand_ins(layout: Layout, name: str) -> list[Obstacle]:
    """The kinds that count as this one."""
    return [kind for kind in layout.obstacles.values() if name and kind.counts_as == name]


@functools.lru_cache(maxsize=16)
def sources(layout: Layout, goal: Goal) -> tuple[str, ...]:
    """The other kinds that a goal needs (rule 30). For "all", none is in a ring with its own, which never ends."""
    others = {kind.name for kind in stand_ins(layout, goal.kind)}
    for own in () if goal.amount else (goal.kind, *others):
        later = _later_stages(layout, own)
        others |= {name for name in layout.obstacles if name not in later and own in _later_stages(layout, name)}
    return tuple(name for name in layout.obstacles if name in others and name != goal.kind)


def goal_named(layout: Layout, name: str) -> Goal:
    """The level's goal of that name, or one like it that counts in the usual way."""
    kind = next((kind.name for kind in layout.obstacles.values() if kind.goal_name == name), "")
    return next((goal for goal in layout.goals if goal.name == name), Goal(name, None, kind, counts_layers(kind)))


def starting_count(layout: Layout, name: str) -> int:
    """What "all" of a goal comes to on the board as it starts."""
    goal = goal_named(layout, name)
    if goal.kind and layout.obstacles[goal.kind].paints:
        return len(unpainted_at_start(layout))
    parts = [part for _, part in starting_instances(layout, goal.kind)] + _parts_in(layout.scattered, goal.kind)
    return sum(part.layers if goal.counts_hits else 1 for part in parts)


def _parts_in(fillings: tuple[Filling, ...], name: str) -> list[Part]:
    return [part for filling in fillings for part in filling.parts if part.name == name]


def unpainted_at_start(layout: Layout) -> list[Cell]:
    """The cells that can have paint, and start without (rule 40)."""
    return flow.cells_of(paintable_cells(layout) & (layout.start._layers(lambda kind: kind.paints) == 0))


def paintable_cells(layout: Layout) -> NDArray[np.bool_]:
    """Rule 40."""
    cells = (layout.start.board != HOLE) & ~flow.permanent_pieces(layout) & ~flow.sealed_cells(layout)
    for sheet in layout.start._sheets:
        if sheet.kind.place == Place.FLOOR and sheet.tier == 1:
            cells &= sheet.layers == 0
    return cells


def supply(layout: Layout, name: str) -> float:
    """A bound on the progress that any game can make on the goal of that name."""
    return supply_of(layout, goal_named(layout, name))


def supply_of(layout: Layout, goal: Goal) -> float:
    if goal.kind:
        family = (layout.obstacles[goal.kind], *stand_ins(layout, goal.kind))
        return sum(_obstacle_supply(layout, kind, goal.counts_hits) for kind in family)
    if goal.name in COLOR_NAMES:
        return _color_supply(layout, COLOR_NAMES.index(goal.name))
    if goal.name in layout.specials.kinds:
        return inf if goal.name in possible_specials(layout) else 0
    return inf if goal.name == "score" and _scores(layout) else 0


def possible_specials(layout: Layout) -> set[str]:
    """The kinds of special that can ever be on the board."""
    cast, specials = cast_of(layout), layout.specials
    tiles = [filling.tile for filling in cast.fillings] + [
        effect.converts for effect in cast.effects if effect.trigger != Trigger.PAIRED
    ]
    tiles += [effect.converts for effects in specials.rows.values() for effect in effects]
    codes = {*layout.start.specials.flat, *(tile.special for tile in tiles if isinstance(tile, Tile))}
    needed = {goal.name for goal in layout.goals if cast.gives_needed and goal.name in allowed_specials(layout)}
    return {*made_specials(layout), *needed, *(specials.name_of(code) for code in codes if code)}


def bonuses(layout: Layout) -> dict[str, int]:
    """The points for making each special."""
    scored = dict(zip(PRESET_SPECIALS, layout.scoring.bonuses, strict=True))
    return {name: scored.get(name) or kind.points for name, kind in layout.specials.kinds.items()}


def _scores(layout: Layout) -> bool:
    return bool(
        layout.scoring.points
        or any(bonuses(layout)[name] for name in made_specials(layout))
        or _obstacles_score(layout)
    )


def _obstacles_score(layout: Layout) -> bool:
    return any(kind.points for kind in cast_of(layout).kinds.values())


def most_points(layout: Layout) -> float:
    """A bound on the score, which is finite only if nothing enters, and only tiles score."""
    if working_spawners(layout) or _obstacles_score(layout) or _puts_tiles(layout):
        return inf
    start, scoring = layout.start, layout.scoring
    n_tiles = int(np.count_nonzero(layout.dealt | (start.board > 0) | (start.specials > 0)))
    # A tile may turn into a special, and be cleared again. Each wave clears a tile, primes a wrapped or takes a layer.
    n_cleared, n_waves = (2 * n_tiles, 4 * n_tiles) if allowed_specials(layout) else (n_tiles, 2 * n_tiles)
    n_waves += sum(int(sheet.layers.sum()) for sheet in start._sheets)
    return n_cleared * scoring.points * (1 + scoring.multiplier * n_waves) + n_tiles * max(bonuses(layout).values())


def _puts_tiles(layout: Layout) -> bool:
    """Whether an effect may fill an empty cell."""
    return any(effect.options and effect.trigger != Trigger.MAKING for effect in cast_of(layout).effects)


def _color_supply(layout: Layout, index: int) -> float:
    spawners = working_spawners(layout)
    if any(spawner.weights[index] for spawner in spawners):
        return inf
    cast, is_in_play = cast_of(layout), bool(layout.weights[index])
    is_put = cast.gives_needed or any(filling.tile and filling.tile.color == index + 1 for filling in cast.fillings)
    is_put |= any(effect.recolor in (COLOR_NAMES[index], OWN) or RENEWED in effect.options for effect in cast.effects)
    if is_put or (is_in_play and (_puts_tiles(layout) or (spawners and layout.flags.avoid_runs))):
        return inf
    tiles = int(np.count_nonzero((layout.start.board == index + 1) | (layout.dealt & is_in_play)))
    # A tile that turns into a special counts then, and again when the special is cleared.
    return 2 * tiles if allowed_specials(layout) else tiles


def _obstacle_supply(layout: Layout, kind: Obstacle, counts_hits: bool) -> float:
    if kind.paints:
        return len(unpainted_at_start(layout)) if starting_instances(layout, kind.name) else 0
    if kind.name not in cast_of(layout).kinds:
        return 0
    if counts_hits and kind.lasting and can_be_hit(layout, kind):
        return inf
    if can_be_destroyed(layout, kind):
        return ever_placed(layout, kind.name, counts_hits)
    if not kind.exits:
        return 0
    if any(has_way_out(layout, spawner.cell, swaps=kind.swaps) for spawner in droppers(layout, kind.name)):
        return inf
    # In doubt, one that leaves counts with all its layers.
    return (
        ever_placed(layout, kind.name, counts_hits, dropped=False) - len(trapped(layout, kind)) if layout.exits else 0
    )


def ever_placed(layout: Layout, name: str, in_layers: bool, *, dropped: bool = True, as_source: bool = False) -> float:
    """How many obstacles of a kind, or how many of their layers, a game can see."""
    cast = cast_of(layout)
    is_made = any(_holds(filling, name) for kind in cast.kinds.values() for filling in made_by(layout, kind))
    is_needed = cast.gives_needed and any(goal.kind == name and can_be_needed(layout, goal) for goal in layout.goals)
    is_made |= any(_holds(each, name) for effect in cast.effects if effect.put for each in effect.put.fillings)
    is_made |= any(_holds(each, name) for effect in layout.specials.effects for each in effect.fillings)
    is_made |= bool((flow.sealed_cells(layout) & (layout.start._layers_of(name) > 0)).any())
    if is_made or is_needed or (dropped and droppers(layout, name)):
        return inf
    parts = [part for _, part in starting_instances(layout, name)] + _parts_in(layout.scattered, name)
    total: float = sum(part.layers if in_layers else 1 for part in parts)
    for source in cast.kinds.values():
        if left := _parts_in(source.fillings, name):
            # Counting each source's own sources in turn could take very long, and a bound may always be too high.
            count = inf if as_source else ever_placed(layout, source.name, False, as_source=True)
            total += count * source.size[0] * source.size[1] * max(part.layers if in_layers else 1 for part in left)
    return total


def trapped(layout: Layout, kind: Obstacle) -> list[Cell]:
    """The starting obstacles of a kind that exits, which no falls, conveyors and swaps can bring to an exit."""
    swaps = kind.swaps or any(effect.move for effect in layout.effects)
    return [cell for cell, _ in starting_instances(layout, kind.name) if not has_way_out(layout, cell, swaps=swaps)]
