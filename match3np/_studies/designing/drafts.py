"""Changed copies of a level: making them, judging them without playing, and telling what changed."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from statistics import fmean
from typing import Any

from match3np._core.cells import COLOR_NAMES
from match3np._core.text import counted
from match3np._io.level_sets import Entry
from match3np._level.checks.supply import starting_instances
from match3np._level.checks.warnings import lesser_problems, loading_warnings
from match3np._level.diagnostics import Refusal
from match3np._level.editing import EditableBoard, Instance
from match3np._level.grids import grid_text
from match3np._level.keys import CELL_KEYS
from match3np._level.level import Level, palette_of, weights_by_color, with_usual_palette
from match3np._level.obstacles.kind import Obstacle
from match3np._studies.results.printout import goal_words

Keys = dict[str, Any]  # a level's, as `to_dict` gives them

USUAL_COLORS = range(4, 7)  # with three, cascades hardly end


def draft(keys: Keys, original: Level) -> Level | None:
    """The level, unless it is refused. What it has in common with the original is not read again."""
    own = original.to_dict()
    changed = {key: keys.get(key) for key in own | keys if keys.get(key) != own.get(key)}
    try:
        return original._changed(changed) if changed else original
    except Refusal:
        return None


def keys_with(level: Level, board: EditableBoard) -> Keys:
    """The level's keys with this board. A goal for all that the board had of a kind keeps in step."""
    keys = {key: value for key, value in level.to_dict().items() if key not in CELL_KEYS}
    for goal in (goal for goal in level._layout.goals if goal.kind and goal.amount):
        had = sum(part.layers if goal.counts_hits else 1 for _, part in starting_instances(level._layout, goal.kind))
        has = sum(each.part.layers if goal.counts_hits else 1 for each in board.by_kind.get(goal.kind, ()))
        if has and not board.kinds[goal.kind].lasting and min(has + 1, had) <= (goal.amount or 0) <= had:
            keys["goals"][goal.name] = with_amount(keys["goals"][goal.name], has)
    return keys | {"board": grid_text(board.grid())}


def with_amount(goal: object, amount: int) -> int | dict[str, int]:
    """A goal's value that counts in the same way."""
    return {"hits": amount} if isinstance(goal, Mapping) else amount


def thickest(kind: Obstacle) -> int:
    """How many layers a study may give one of this kind. Only one that is there to be cleared gets more than one."""
    if not kind.hit_by or kind.lasting or kind.countdown or kind.makes or kind.colors or kind.shrinks:
        return 1
    return max(kind.shorthand.usual_layers or kind.most_layers, kind.layers)


def fits(level: Level, board: EditableBoard, instance: Instance, shared_with: Container[str] = ()) -> bool:
    """Whether the board has room for it. Nothing large lies on one of the level's conveyors."""
    is_riding = instance.cells[1:] and any(set(loop) & set(instance.cells) for loop in level._layout.conveyors)
    return not is_riding and board.has_room(instance, shared_with)


def problems(level: Level) -> Counter[str]:
    """What `check` says of the level, without the numbers."""
    found = [*loading_warnings(level._layout), *lesser_problems(level._layout, level.to_dict())]
    return Counter(re.sub(r"[\d(), ]+|and \d+ more", " ", problem.message) for problem in found)


def within_palette(entries: Sequence[Entry]) -> list[Entry]:
    """Where no game file says which colors a game has, they are those of its levels' files. One level tells nothing."""
    used = {name for entry in entries for name in weights_by_color(entry.level)}
    if sum(entry.origin is not None for entry in entries) < 2:
        return list(entries)
    palette = tuple(name for name in COLOR_NAMES if name in used)
    return [entry._replace(level=with_usual_palette(entry.level, palette)) for entry in entries]


def with_fewer_colors(level: Level, fewer: int) -> dict[str, float] | None:
    """The colors without the last ones that nothing needs or, for a negative number, with more. None if that is odd."""
    colors, layout = weights_by_color(level), level._layout
    count = len(colors) - fewer
    if count < USUAL_COLORS[0] if fewer > 0 else count > USUAL_COLORS[-1]:
        return None
    if fewer < 0:
        unused = [name for name in palette_of(level) if name not in colors]
        if len(unused) < -fewer:
            return None
        return colors | dict.fromkeys(unused[:-fewer], float(f"{fmean(colors.values()):.3g}"))
    fixed = {*layout.start.board.flat, *(kind.color for kind in layout.obstacles.values())}
    spare = [name for name in colors if name not in level.goals and COLOR_NAMES.index(name) + 1 not in fixed]
    return {name: colors[name] for name in colors if name not in spare[::-1][:fewer]} if len(spare) >= fewer else None


def round_amount(amount: float) -> int:
    """A goal's amount as a designer would write it."""
    unit = 1 if amount < 200 else 5 if amount < 1000 else 5 * 10 ** (len(str(int(amount))) - 3)
    return max(1, round(amount / unit) * unit)


def goal_changes(old: Level, new: Level) -> list[str]:
    """Such as "red 30 to 24"."""
    amounts = [
        {name: goal["hits"] if isinstance(goal, Mapping) else goal for name, goal in level.goals.items()}
        for level in (old, new)
    ]
    was, now = amounts
    return [
        f"{goal_words(name)} {was[name]:,} to {now[name]:,}" for name in was if now.get(name, was[name]) != was[name]
    ]


def changes_in_words(old: Level, new: Level) -> list[str]:
    """What differs in moves, goals, colors and layers."""
    found = [f"moves {old.moves} to {new.moves}"] if old.moves != new.moves else []
    found += goal_changes(old, new)
    if len(weights_by_color(old)) != len(weights_by_color(new)):
        found.append(f"colors {len(weights_by_color(old))} to {len(weights_by_color(new))}")
    layers = [{name: int(plane.sum()) for name, plane in level._layout.start.obstacles.items()} for level in (old, new)]
    for name, was in layers[0].items():
        if more := layers[1].get(name, 0) - was:
            found.append(f"{counted(abs(more), 'layer')} {'more' if more > 0 else 'less'} of {goal_words(name)}")
    return found
