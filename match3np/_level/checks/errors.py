"""Rule 33, and goals that cannot be reached: what keeps a well-formed level from loading."""

from collections.abc import Iterator
from typing import Any

from match3np._core.cells import COLOR_NAMES, HOLE
from match3np._level import flow
from match3np._level.cell_notation import Kinds, read_filling
from match3np._level.checks import supply
from match3np._level.contents import Filling, Goal, Tile
from match3np._level.diagnostics import Diagnostic, Key, error, error_at_each
from match3np._level.flow import distances_to, ways_down
from match3np._level.goals import goal_text
from match3np._level.layout import Layout
from match3np._level.obstacles.catalog import STONE
from match3np._level.obstacles.kind import Obstacle
from match3np._level.specials.presets import FLAG_FOR_SPECIAL

_CERTAIN = 1 - 2**-24  # a draw has 24 bits, so any chance above this never fails


def faults(layout: Layout, keys: dict[str, Any], kinds: Kinds) -> list[Diagnostic]:
    """What the rules refuse."""
    return [
        *_buried_floors(layout),
        *_lacking_specials(layout, keys, kinds),
        *_cycles(layout),
        *_endless_feeds(layout),
    ]


def _buried_floors(layout: Layout) -> Iterator[Diagnostic]:
    start = layout.start
    for sheet in start._sheets:
        if sheet.kind.is_in_grid:
            is_stone = (start._layers_of(STONE) > 0) & flow.permanent_pieces(layout)
            for where, cells in (("on a hole", start.board == HOLE), ("under a stone", is_stone)):
                yield from error_at_each(
                    f"jelly cannot lie {where}", ("jelly",), flow.cells_of(cells & (sheet.layers > 0))
                )
        elif sheet.kind.paints:
            cells = flow.permanent_pieces(layout) & (sheet.layers > 0)
            message = f"{sheet.kind.name} is paint, and cannot lie under a piece that stays for ever"
            yield from error_at_each(message, ("board",), flow.cells_of(cells))


def _lacking(special: str) -> str:
    preset = "royal" if special == "fish" else "saga"
    return f'the rules have no {special} special; use rules = "{preset}", or turn on {FLAG_FOR_SPECIAL[special]}'


def _lacking_specials(layout: Layout, keys: dict[str, Any], kinds: Kinds) -> Iterator[Diagnostic]:
    allowed, specials = supply.allowed_specials(layout), layout.start.specials
    for code in sorted(set(specials.ravel().tolist()) - {0}):
        if (name := layout.specials.name_of(code)) not in allowed:
            yield from error_at_each(_lacking(name), ("board",), flow.cells_of(specials == code))
    for key, filling in _fillings(layout, keys, kinds):
        if (
            filling.tile
            and filling.tile.special
            and (name := layout.specials.name_of(filling.tile.special)) not in allowed
        ):
            yield error(_lacking(name), key)


def _fillings(layout: Layout, keys: dict[str, Any], kinds: Kinds) -> Iterator[tuple[Key, Filling]]:
    for index, entry in enumerate(keys.get("spawners", ())):
        drops = (text for text, drop in entry.get("drops", {}).items() if drop)
        yield from ((("spawners", index, "drops", text), read_filling(text, kinds)) for text in drops)
        yield from (
            (("spawners", index, "first"), read_filling(text, kinds)) for text in entry.get("first", "").split()
        )
    yield from ((("scatter", text), read_filling(text, kinds, None)) for text in keys.get("scatter", ()))
    yield from ((("boosters", index), read_filling(name, kinds)) for index, name in enumerate(keys.get("boosters", ())))
    for name, kind in layout.obstacles.items():
        tiles = (tile for effect in kind.effects for tile in (effect.fire, effect.converts) if isinstance(tile, Tile))
        yield from ((("obstacles", name), filling) for filling in (*kind.fillings, *map(Filling, tiles)))


def _cycles(layout: Layout) -> Iterator[Diagnostic]:
    if not layout.portals and layout.gravity is None:  # all ways lead down
        return
    falls, entrances = flow.open_falls(layout), [entrance for entrance, _ in layout.portals]
    for cell in (*entrances, *falls):
        if cell not in falls:
            continue
        way = [cell]
        while way[-1] in falls:
            way.append(falls.pop(way[-1]))
        if way[-1] in way[:-1]:
            cycle = way[way.index(way[-1]) : -1]
            first = next((entrance for entrance in entrances if entrance in cycle), cycle[0])
            at = cycle.index(first)
            means, key = (
                ("falls and portals", ("portals", entrances.index(first)))
                if first in entrances
                else ("falls", ("gravity",))
            )
            steps = " -> ".join(map(str, cycle[at:] + cycle[: at + 1]))
            yield error(f"{means} form a cycle, so pieces would loop for ever: {steps}", key, first)


def feeds_without_bound(layout: Layout, filling: Filling) -> Obstacle | None:
    """The kind in a drop that exits, unless a goal for a number of them stops the drop."""
    kinds = (layout.obstacles[part.name] for part in filling.parts)
    kind = next((kind for kind in kinds if kind.exits), None)
    is_bounded = kind and any(goal.kind == kind.name and goal.amount for goal in layout.goals)
    return None if is_bounded or any(layout.obstacles[part.name].holds for part in filling.parts) else kind


def _endless_feeds(layout: Layout) -> Iterator[Diagnostic]:
    """Any other piece from a spawner blocks its way to the exit in the end, so only a sure drop can go on for ever."""
    sure = [
        (spawner.cell, drop) for spawner in layout.spawners for drop in spawner.chance_drops if drop.chance > _CERTAIN
    ]
    if feeds := [(cell, drop.cap, kind) for cell, drop in sure if (kind := feeds_without_bound(layout, drop.filling))]:
        steps_out = distances_to(ways_down(layout), layout.exits)
        for cell, cap, kind in feeds:
            if cell in steps_out and (cap is None or cap > steps_out[cell]):
                remedy = f"lower the chance or the cap, or ask for a number of {kind.goal_name}"
                yield error(
                    f"this spawner could feed {kind.goal_name} to an exit without end; {remedy}", ("spawners",), cell
                )
                return


def unreachable_goals(layout: Layout, goals: tuple[Goal, ...]) -> Iterator[Diagnostic]:
    """Those of the goals that no game can meet, whatever tiles it gets."""
    for goal in goals:
        if goal.amount is None:
            yield from _never_all(layout, goal, layout.obstacles[goal.kind])
            continue
        most = supply.supply_of(layout, goal)
        # A small fixed board that runs short of a color still plays, and serves to try out the rules. `check` fails it.
        if most < goal.amount and not (most and goal.name in COLOR_NAMES):
            yield error(unreachable(goal, shortage(layout, goal, most)), ("goals", goal.name))


def _never_all(layout: Layout, goal: Goal, kind: Obstacle) -> Iterator[Diagnostic]:
    if kind.paints:
        if supply.unpainted_at_start(layout) and not supply.starting_instances(layout, kind.name):
            yield error(unreachable(goal, shortage(layout, goal, 0)), ("goals", goal.name))
    elif not supply.can_vanish(layout, kind):
        stuck = (
            supply.trapped(layout, kind)
            if kind.exits
            else [cell for cell, _ in supply.starting_instances(layout, kind.name)]
        )
        cause = f"this {kind.name} has no way out to an exit" if kind.exits else _everlasting(kind)
        yield from (error(unreachable(goal, cause), ("board",), cell) for cell in stuck[:1])


def unreachable(goal: Goal, cause: str) -> str:
    """The message for a goal that no game can meet."""
    return f"the goal {goal_text(goal)} cannot be reached: {cause}"


def _everlasting(kind: Obstacle) -> str:
    if kind.lasting and kind.hit_by:
        return f"{kind.name} is lasting, and never removed; count its hits, as in {kind.goal_name} = {{ hits = 10 }}"
    return f"nothing damages {kind.name}: its hit_by is empty, and nothing in the level hits it by an effect"


def shortage(layout: Layout, goal: Goal, most: float) -> str:
    """Why a count stops at `most`."""
    if goal.name in COLOR_NAMES:
        return f"no {goal.name} tile ever appears; add it to colors"
    if goal.name in layout.specials.kinds:
        is_allowed = goal.name in supply.allowed_specials(layout)
        return f"no {goal.name} special is made, placed or dropped" if is_allowed else _lacking(goal.name)
    if goal.name == "score":
        return "nothing scores any points"
    kind = layout.obstacles[goal.kind]
    if kind.paints:
        return (
            f"only {most} more cells can have it"
            if supply.starting_instances(layout, kind.name)
            else "no cell starts with it"
        )
    if kind.name not in supply.cast_of(layout).kinds:
        return "the level has none"
    if not supply.can_be_destroyed(layout, kind):
        if not kind.exits:
            return _everlasting(kind)
        if (stuck := supply.trapped(layout, kind)) or not most or supply.droppers(layout, kind.name):
            where = "".join(f", such as the one at {cell}," for cell in stuck[:1])
            others = f"only {most} can leave, and other" if most else "the"
            return f"{others} {kind.shorthand.plural or f'{kind.name} pieces'}{where} have no way out to an exit"
    return f"the level has only {most}" + (" layers" if goal.counts_hits else "")
