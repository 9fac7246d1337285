"""The edits that might make a level easier or harder."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from match3np._core.cells import STEPS, Cell
from match3np._level.diagnostics import listed
from match3np._level.editing import HOLE_PART, EditableBoard, Instance
from match3np._level.level import Level, weights_by_color
from match3np._level.obstacles.kind import SIDES, Place
from match3np._studies.designing.drafts import (
    Keys,
    fits,
    keys_with,
    round_amount,
    thickest,
    with_amount,
    with_fewer_colors,
)
from match3np._studies.designing.symmetry import Flip, frame_of, orbits, symmetries, whole_orbits
from match3np._studies.results.printout import goal_words, percent

Changes = dict[Instance, Instance | None]

_KIND_SIZE = 30
_USUAL_OBSTACLE = "crate"  # to add to a level that has no obstacles of its own


class Edit(NamedTuple):
    text: str
    topic: str  # what a user pins to forbid it
    cells: tuple[Cell, ...]
    size: float  # how much of the design it changes, in cells
    keys: Callable[[], Keys]

    @property
    def identity(self) -> tuple[str, tuple[Cell, ...]]:
        """The same for the same edit to another draft."""
        return self.text, self.cells


def board_edits(level: Level, *, easier: bool) -> Iterator[Edit]:
    """Each is made to all the cells that mirror each other."""
    board = EditableBoard.of(level)
    symmetry = list(symmetries(board).values())
    for name, instances in board.by_kind.items():
        if not board.kinds[name].exits:
            groups = orbits(instances, symmetry)
            yield from (_less if easier else _thicker)(level, board, name, groups)
            yield from _more(level, board, name, symmetry, easier=easier)
    if easier:
        top, left, bottom, right = frame_of(board)
        holes = [
            Instance.hole(cell) for cell in sorted(board.holes) if top <= cell[0] <= bottom and left <= cell[1] <= right
        ]
        for group in _selections(orbits(holes, symmetry), with_all=False):
            if any(cell not in board.holes for cell in _around(group) if cell in board.contents):
                yield _edit(level, board, "Open the hole", dict.fromkeys(group))
    elif all(board.kinds[name].place == Place.FLOOR or board.kinds[name].exits for name in board.by_kind):
        yield from _added(
            level, board, _USUAL_OBSTACLE, _placements(level, board, _USUAL_OBSTACLE, board.cells), symmetry
        )


def _less(level: Level, board: EditableBoard, name: str, groups: list[list[Instance]]) -> Iterator[Edit]:
    if board.kinds[name].paints:
        return
    is_asked_for = any(goal.kind == name for goal in level._layout.goals)
    for instances in _selections(groups):
        if thick := [instance for instance in instances if instance.part.layers > 1]:
            thinner: Changes = {instance: instance.with_layers(instance.part.layers - 1) for instance in thick}
            yield _edit(level, board, f"Take a layer off the {goal_words(name)}", thinner)
        if len(instances) < len(board.by_kind[name]) or not is_asked_for:
            yield _edit(level, board, f"Take away the {goal_words(name)}", dict.fromkeys(instances))


def _thicker(level: Level, board: EditableBoard, name: str, groups: list[list[Instance]]) -> Iterator[Edit]:
    most = min(thickest(board.kinds[name]), max(instance.part.layers for instance in board.by_kind[name]) + 1)
    for instances in _selections(groups):
        if thin := [instance for instance in instances if instance.part.layers < most]:
            thicker: Changes = {instance: instance.with_layers(instance.part.layers + 1) for instance in thin}
            yield _edit(level, board, f"Add a layer to the {goal_words(name)}", thicker)


def _selections(groups: list[list[Instance]], *, with_all: bool = True) -> Iterator[list[Instance]]:
    """Each group, the groups of each row together, those of each column, and all."""
    lines: dict[tuple[int, int], list[Instance]] = defaultdict(list)
    for group in groups:
        for axis in (0, 1):
            lines[axis, min(instance.cells[0][axis] for instance in group)] += group
    everything = [[instance for group in groups for instance in group]] if with_all and groups else []
    return map(list, dict.fromkeys(tuple(sorted(instances)) for instances in [*groups, *lines.values(), *everything]))


def _more(level: Level, board: EditableBoard, name: str, symmetry: list[Flip], *, easier: bool) -> Iterator[Edit]:
    """New obstacles join those of their kind, so that the pattern grows and is not strewn."""
    kind = board.kinds[name]
    is_aid = kind.paints or kind.lasting or any(effect.has_blasts for effect in kind.effects)
    if (is_aid or not easier) and not (kind.paints and not easier):
        near = _around(board.by_kind[name], reach=2 if len(board.by_kind[name]) < 8 else 1)
        yield from _added(level, board, name, _placements(level, board, name, near), symmetry)


def _placements(level: Level, board: EditableBoard, name: str, corners: Iterable[Cell]) -> list[Instance]:
    kind, top = board.kinds[name], frame_of(board)[0]
    usual = min((instance.part for instance in board.by_kind.get(name, ())), default=kind.as_part())
    stops_refill = kind.place == Place.PIECE and not kind.falls
    instances = [
        Instance(usual._replace(side=side), kind.cells_from(corner))
        for corner in sorted(corners)
        for side in (SIDES[:2] if kind.place == Place.WALL else ("",))
        if not (stops_refill and corner[0] == top)
    ]
    return [instance for instance in instances if fits(level, board, instance)]


def _added(
    level: Level, board: EditableBoard, name: str, instances: list[Instance], symmetry: list[Flip]
) -> Iterator[Edit]:
    for group in _selections(whole_orbits(instances, symmetry), with_all=False):
        points = [point for instance in group for point in instance.points]
        sides = {instance.part.side for instance in group} - {""}
        if len(set(points)) == len(points) and len(sides) < 2:
            yield _edit(
                level, board, f"Add {goal_words(name)}{''.join(f' on the {side}' for side in sides)}", {}, group
            )


def _around(instances: Iterable[Instance], reach: int = 1) -> set[Cell]:
    cells = {cell for instance in instances for cell in instance.cells}
    for _ in range(reach):
        cells |= {(row + down, col + right) for row, col in cells for down, right in STEPS}
    return cells


def _edit(level: Level, board: EditableBoard, action: str, changes: Changes, added: Iterable[Instance] = ()) -> Edit:
    instances = [*changes, *added]
    cells = sorted({cell for instance in instances for cell in instance.cells})
    topic = "holes" if instances[0].part == HOLE_PART else instances[0].part.name
    is_layer, is_all = any(changes.values()), len(changes) == len(board.by_kind.get(topic, ())) > 2
    # To take a whole kind away changes what a level is about.
    size = len(cells) * (0.5 if is_layer else 2 if topic == "holes" else 1) + _KIND_SIZE * (is_all and not is_layer)
    text = f"{action} everywhere" if is_all else f"{action} at {listed(cells)}"
    return Edit(text, topic, tuple(cells), size, lambda: keys_with(level, board.changed(changes, added)))


# What each counts as, in changed cells. For a goal, that is when it is halved or doubled.
_COLOR_COUNT_SIZE, _WEIGHT_SIZE, _DROP_SIZE, _GOAL_SIZE = 30, 25, 10, 30
_WEIGHT_FACTORS = (1.1, 1.2, 1.35, 1.5)
_DROP_FACTORS = (0.25, 0.5, 0.75, 1.5, 2)
_GOAL_FACTORS = (1.03, 1.06, 1.1, 1.15, 1.2, 1.3, 1.4, 1.55, 1.75, 2, 3, 5)


def setting_edits(level: Level, *, easier: bool) -> Iterator[Edit]:
    colors = weights_by_color(level)
    if other := with_fewer_colors(level, 1 if easier else -1):
        (color,) = colors.keys() ^ other.keys()
        text = f"{'Take away' if easier else 'Add'} the color {color}, for {len(other)} colors"
        yield _key_edit(level, text, "colors", _COLOR_COUNT_SIZE, colors=other)
    for color in (color for color in colors if color in level.goals):
        for factor in _WEIGHT_FACTORS:
            weight = float(f"{colors[color] * (factor if easier else 1 / factor):.2g}")
            text = f"Make {color} {'commoner' if easier else 'rarer'}: its weight {colors[color]:g} to {weight:g}"
            yield _key_edit(level, text, "colors", _WEIGHT_SIZE, colors=colors | {color: weight})
    yield from _drop_edits(level)


def _drop_edits(level: Level) -> Iterator[Edit]:
    """Both ways, since only games tell whether a drop helps."""
    spawners = level.to_dict().get("spawners", [])
    for name, drop in {name: drop for entry in spawners for name, drop in entry.get("drops", {}).items()}.items():
        news: dict[str, object]
        if isinstance(drop, dict):
            steps = [(key, drop[key] + step) for key in ("every", "at_least") if key in drop for step in (-1, 1, 2)]
            news = {f"{key} {drop[key]} to {value}": drop | {key: value} for key, value in steps if value > 0}
        else:
            chances = (min(float(f"{drop * factor:.2g}"), 1) for factor in _DROP_FACTORS)
            news = {f"{percent(drop)} to {percent(chance)}": chance for chance in chances if chance != drop}
        for words, new in news.items():
            changed = [_with_drop(entry, name, drop, new) for entry in spawners]
            yield _key_edit(
                level, f"Change the drop of {goal_words(name)}: {words}", "drops", _DROP_SIZE, spawners=changed
            )


def _with_drop(spawner: Keys, name: str, old: object, new: object) -> Keys:
    drops = spawner.get("drops", {})
    return spawner | {"drops": drops | {name: new}} if drops.get(name) == old else spawner


def goal_edits(level: Level, *, easier: bool) -> Iterator[Edit]:
    goals = level.to_dict()["goals"]
    for name, own in ((goal.name, goal.amount) for goal in level._layout.goals if goal.amount):
        amounts = (round_amount(own / factor if easier else own * factor) for factor in _GOAL_FACTORS)
        for amount in (amount for amount in dict.fromkeys(amounts) if amount != own):
            text = f"Change the goal {goal_words(name)}: {own:,} to {amount:,}"
            yield _key_edit(
                level,
                text,
                "goals",
                _GOAL_SIZE * abs(math.log2(amount / own)),
                goals=goals | {name: with_amount(goals[name], amount)},
            )


def _key_edit(level: Level, text: str, topic: str, size: float, **keys: Any) -> Edit:
    return Edit(text, topic, (), size, lambda: level.to_dict() | keys)
