"""Rule 33, and goals that cannot be reached: what keeps a well-formed level from loading."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from match3np._board.obstacle import Goal
from match3np._core.cells import COLOR_NAMES, HOLE, Blocker, Special
from match3np._level.checks.diagnostic import Refusal
from match3np._level.checks.reach import cells_of, distances_to, ways_down
from match3np._level.checks.supply import allowed_specials, droppers, supply, trapped_ingredients
from match3np._level.layout import DROP_NAMES, SPECIAL_NAMES, Layout
from match3np._level.settings import SWITCH_FOR_SPECIAL
from match3np._level.tokens import SPECIAL_NAME_OF

_CERTAIN = 1 - 2**-24  # a draw has 24 bits, so any chance above this never fails


def require_playable(layout: Layout, spawner_entries: list[dict[str, Any]]) -> None:
    """Refuse the level for the first thing that is wrong with it."""
    _require_uncovered_jelly(layout)
    _require_allowed_specials(layout, spawner_entries)
    _require_no_cycle(layout)
    _require_finite_ingredients(layout)
    for goal in layout.goals:
        _require_reachable(layout, goal)


def _require_uncovered_jelly(layout: Layout) -> None:
    start = layout.start
    for cell in cells_of(start.jelly):
        if start.board[cell] == HOLE:
            raise Refusal("jelly cannot lie on a hole", ("jelly",), cell=cell)
        if start.blockers[cell] == Blocker.STONE:
            raise Refusal("jelly cannot lie under a stone", ("jelly",), cell=cell)


def _lacking(special: str) -> str:
    preset = "royal" if special == "fish" else "saga"
    return f'the rules have no {special} special; use rules = "{preset}", or switch on {SWITCH_FOR_SPECIAL[special]}'


def _require_allowed_specials(layout: Layout, spawner_entries: list[dict[str, Any]]) -> None:
    allowed = allowed_specials(layout)
    for cell in cells_of(layout.start.specials):
        if (name := SPECIAL_NAME_OF[Special(layout.start.specials[cell])]) not in allowed:
            raise Refusal(_lacking(name), ("board",), cell=cell)
    for index, entry in enumerate(spawner_entries):
        for name, chance in entry.get("drops", {}).items():
            if chance and name in SPECIAL_NAMES and name not in allowed:
                raise Refusal(_lacking(name), ("spawners", index, "drops", name))


def _require_no_cycle(layout: Layout) -> None:
    if not layout.portals:  # all other ways lead down
        return
    try:
        TopologicalSorter(ways_down(layout)).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        steps = set(pairwise(cycle))
        index = next(index for index, portal in enumerate(layout.portals) if portal in steps)
        entrance = layout.portals[index][0]
        at = cycle.index(entrance)
        way = " -> ".join(map(str, cycle[at:] + cycle[1 : at + 1]))
        means = "falls, portals and slides" if layout.switches.slide else "falls and portals"
        message = f"{means} form a cycle, so pieces would loop for ever: {way}"
        raise Refusal(message, ("portals", index), cell=entrance) from None


def _require_finite_ingredients(layout: Layout) -> None:
    """Any other piece from a spawner blocks its way to the exit in the end, so only a sure drop can go on for ever."""
    kind = DROP_NAMES.index("ingredient")
    sure = [spawner for spawner in droppers(layout, "ingredient") if spawner.chances[kind] > _CERTAIN]
    if not sure or any(goal.name == "ingredients" and goal.amount for goal in layout.goals):
        return
    steps_out = distances_to(ways_down(layout), layout.exits)
    for spawner in sure:
        cap = spawner.caps[kind]
        if spawner.cell in steps_out and (cap is None or cap > steps_out[spawner.cell]):
            remedy = "lower the chance or the cap, or ask for a number of ingredients"
            message = f"this spawner could feed ingredients to an exit without end; {remedy}"
            raise Refusal(message, ("spawners",), cell=spawner.cell)


def _require_reachable(layout: Layout, goal: Goal) -> None:
    if goal.amount is None:
        if goal.name == "ingredients" and (trapped := trapped_ingredients(layout)):
            raise Refusal(unreachable(goal, "this ingredient has no way out to an exit"), ("board",), cell=trapped[0])
        return
    most = supply(layout, goal.name)
    # A small fixed board that runs short of a color still plays, and serves to try out the rules. `check` fails it.
    if most < goal.amount and not (most and goal.name in COLOR_NAMES):
        raise Refusal(unreachable(goal, _shortage(layout, goal, most)), ("goals", goal.name))


def unreachable(goal: Goal, cause: str) -> str:
    """The message for a goal that no game can meet."""
    return f"the goal {goal.name} = {goal.amount or 'all'} cannot be reached: {cause}"


def _shortage(layout: Layout, goal: Goal, most: float) -> str:
    if goal.name in COLOR_NAMES:
        return f"no {goal.name} tile ever appears; add it to colors"
    if goal.name in SPECIAL_NAMES:
        return _lacking(goal.name)
    if goal.name == "score":
        return "nothing scores any points"
    if goal.name == "ingredients" and (trapped_ingredients(layout) or droppers(layout, "ingredient")):
        where = "".join(f", such as the one at {cell}," for cell in trapped_ingredients(layout)[:1])
        others = f"only {most} can leave, and other" if most else "the"
        return f"{others} ingredients{where} have no way out to an exit"
    return f"the level has only {most}" if most else "the level has none"
