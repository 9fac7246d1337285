"""The Unity assets of the Sweet Sugar kit: `Level_N.asset`, and the files that hold its goals."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.cells import COLOR_NAMES, MAX_COLORS, MAX_SIDE, STEPS, Cell
from match3np._io.documents.document import read_document
from match3np._io.documents.unity_yaml import is_asset, read_asset
from match3np._io.formats import Source
from match3np._io.games.draft import Draft, Slot, description, joined_cell
from match3np._io.games.fields import Fields, one_of
from match3np._io.games.importer import KitImporter, span_at
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.grids import in_rows
from match3np._level.keys import MAX_AMOUNT
from match3np._level.obstacles.kind import MAX_COUNTDOWN, MAX_LAYERS, SIDES
from match3np._level.values import number

GAME = description(__file__)


_MARSHMELLO = 10
_FILLERS = ("solid", "thriving", "spiral", "stone", "machine")


def read_squares(field: Fields) -> list[Fields]:
    return [square.with_defaults(**GAME["cell"]) for square in field.records("levelSquares")]


def _read_board(
    draft: Draft, field: Fields, squares: list[Fields], stacks: list[list[str]], *, wanted: set[str]
) -> None:
    """`wanted` has the kinds of the goals. A figure is won by uncovering it, so what lies on one becomes a kind."""
    n_rows, n_cols = field.whole("maxRows", 1, MAX_SIDE), field.whole("maxCols", 1, MAX_SIDE)
    if len(squares) != n_rows * n_cols:
        message = f"has {len(squares)} cells, but {n_rows} rows of {n_cols} need {n_rows * n_cols}"
        raise Refusal(message, field.at("levelSquares"))
    cells = [_cell(square, Counter(stack), wanted) for square, stack in zip(squares, stacks, strict=True)]
    draft.board = in_rows([text for text, _ in cells], n_cols)
    draft.jelly = in_rows([layers for _, layers in cells], n_cols)
    if field.count("noRegenLevel"):
        draft.note("no_regen")


def _square_type(record: Fields, name: str) -> str:
    if record.get(name) == _MARSHMELLO:
        raise Refusal(f"the square type Marshmello ({_MARSHMELLO}) is not supported", record.at(name))
    return record.meaning(name, GAME["squares"])


def stack_of(square: Fields) -> list[str]:
    """The cell's layers, bottom first. A hole has none."""
    ground = _square_type(square, "block")
    stack = [_square_type(block, "squareType") for block in square.records("blocks", ())]
    if ground == "hole" or stack[-1:] == ["hole"]:
        return []
    return stack or [
        name
        for key in ("block", "obstacle")
        for name in [_square_type(square, key)] * max(square.whole(f"{key}Layer", 0, MAX_LAYERS), 1)
    ]


def _cell(square: Fields, layers: Counter[str], wanted: set[str]) -> tuple[str, int]:
    """The cell's text, and its layers of jelly."""
    if not layers:
        return "#", 0
    filler, *more = [name for name in layers if name in _FILLERS] or [""]
    if more:
        raise Refusal(f"two obstacles in one cell ({filler} and {more[0]}) are not supported", square.key)
    if filler == "stone":
        for layer, goal in (("jelly", "SugarSquare"), ("figure", "Marshmello")):
            if layers[layer] and goal in wanted:
                raise Refusal(f"the goal {goal} cannot be reached: an UndestrBlock lies on this one", square.key)
        return "S", 0
    on_figure = "_on_figure" if "Marshmello" in wanted and layers["figure"] else ""
    if on_figure and (layers["lock"] or filler not in ("", "solid")):
        raise Refusal(f"a figure under a {filler or 'wire'} block is not supported", square.key)
    piece = f"solid{on_figure}:{layers['solid']}" if filler == "solid" else filler or _item(square.record("item"))
    jelly = f"jelly_on_figure:{layers['jelly']}" if on_figure and layers["jelly"] else ""
    others = [name for name in ("jam", "lock") if layers[name]]
    return joined_cell((piece, jelly, *others)), 0 if on_figure else layers["jelly"]


def _item(item: Fields) -> str:
    text = item.meaning("ItemType", GAME["items"])
    is_fixed = text != "?" or item.record("Texture").get("fileID") != 0
    return text.replace("?", str(item.whole("Color", 0, MAX_COLORS - 1) + 1)) if is_fixed and "?" in text else text


_ARROWS = dict(zip(STEPS, ">v<^", strict=True))
_DOWN = (1, 0)
_MOST_INGREDIENTS = 10  # on the board at once


def _read_routes(draft: Draft, records: list[Fields]) -> None:
    """Add gravity, walls, portals, spawners and exits to a draft that has its board and goals."""
    n_rows, n_cols = len(draft.board), len(draft.board[0])
    squares = {divmod(index, n_cols): square for index, square in enumerate(records)}
    squares = {(row, col): square for (row, col), square in squares.items() if draft.board[row][col] != "#"}
    steps = {cell: _step(square) for cell, square in squares.items()}
    links = {cell: _link(square) for cell, square in squares.items()}
    portals = {cell: link for cell, link in links.items() if link in squares}
    draft.other_keys["portals"] = [{"from": cell, "to": link} for cell, link in portals.items()]
    if set(steps.values()) - {_DOWN}:
        arrows = [[_ARROWS[steps.get((row, col), _DOWN)] for col in range(n_cols)] for row in range(n_rows)]
        draft.other_keys["gravity"] = arrows
    entries = {cell: square for cell, square in squares.items() if square.whole("enterSquare")}
    _add_spawners(draft, {cell: square for cell, square in entries.items() if cell not in portals.values()})
    if "ingredients" in draft.goals:
        ends = [cell for cell in squares if cell not in portals and not _flows_on(cell, steps)]
        draft.other_keys["exits"] = [(row, col) for row, col in ends if draft.board[row][col] != "S"]
    for (row, col), square in squares.items():
        sides = {*_separators(square), *_sides_against((row, col), steps)}
        draft.board[row][col] += "".join(f"+separator.{side}" for side in SIDES if side in sides)


def _step(square: Fields) -> Cell:
    direction = square.record("direction")
    step = -direction.whole("y", -1, 1), direction.whole("x", -1, 1)
    if all(step):
        raise Refusal("a diagonal direction is not supported", direction.key)
    return step if any(step) else _DOWN


def _link(square: Fields) -> Cell:
    link = square.record("teleportCoordinatesLinked")
    return link.whole("y", -1), link.whole("x", -1)


def _are_opposed(cell: Cell, toward: Cell, steps: dict[Cell, Cell]) -> bool:
    return steps.get((cell[0] + toward[0], cell[1] + toward[1])) == (-steps[cell][0], -steps[cell][1])


def _flows_on(cell: Cell, steps: dict[Cell, Cell]) -> bool:
    down, right = steps[cell]
    return (cell[0] + down, cell[1] + right) in steps and not _are_opposed(cell, steps[cell], steps)


def _sides_against(cell: Cell, steps: dict[Cell, Cell]) -> list[str]:
    """The kit puts a wall between neighbors that flow in opposite directions."""
    return [side for side, toward in zip(SIDES[:2], STEPS, strict=False) if _are_opposed(cell, toward, steps)]


def _separators(square: Fields) -> list[str]:
    packed = square.get("separatorIndexes", "")
    if not (isinstance(packed, str) and re.fullmatch(r"(0[01]){0,4}", packed)):
        raise Refusal(f"must be four bytes, each 00 or 01, not {shown(packed)}", square.at("separatorIndexes"))
    return [side for side, digit in zip(("left", "right", "top", "bottom"), packed[1::2], strict=False) if digit == "1"]


def _add_spawners(draft: Draft, entries: dict[Cell, Fields]) -> None:
    drops = {cell: _chances(square) for cell, square in entries.items()}
    if any(drops.values()):
        draft.note("dispensers")
    are_placed = any("I" in cell for row in draft.board for cell in row)
    shared: dict[str, Any] = {}
    if "ingredients" in draft.goals and not are_placed and not any("ingredient" in table for table in drops.values()):
        # The kit's chance is so high that its deal has them all, near the top. Empty entries let them in at once.
        shared = {"drops": {"ingredient": {"at_least": _MOST_INGREDIENTS}}}
        for row, col in entries:
            if draft.board[row][col] == "?":
                draft.board[row][col] = "."
        draft.note("ingredients")
    special = [{"cells": [cell], "drops": shared.get("drops", {}) | table} for cell, table in drops.items() if table]
    draft.other_keys["spawners"] = [{"enabled": False}, {"cells": list(entries), "enabled": True} | shared, *special]


def _chances(square: Fields) -> dict[str, float]:
    chances: dict[str, float] = {}
    for spawner in square.records("spawners", ()):
        for suffix in ("", "_2"):
            drop, field = spawner.meaning(f"SpawnersType{suffix}", GAME["drops"]), f"SpawnPersentage{suffix}"
            if drop and (chance := number(spawner.get(field), spawner.at(field), 1)):
                chances[drop] = chances.get(drop, 0) + chance
    total = max(sum(chances.values()), 1)
    return {drop: chance / total for drop, chance in chances.items()}


KINDS_FILE = Path("TargetEditorScriptable.asset")
_N_STARS = 3
_STOCK, _CLEARING, _PICTURES = (GAME["targets"][key] for key in ("stock", "clearing", "pictures"))


class KitGoal(NamedTuple):
    kind: str
    amount: Slot
    color: int = 0
    plays_on: bool = False  # to the last move, also when all goals are met


def target_file(stem: str) -> Path:
    """Where the goals of `Level_7` are, from its folder."""
    return Path("Targets", f"Target{stem.replace('_', '')}.asset")


def wanted_targets(draft: Draft, level: Fields, source: Source) -> list[KitGoal]:
    file = target_file(source.path.stem)
    if (text := source.beside(file)) is None:
        if _has_target_files(level):
            raise Refusal(f"the file {file.as_posix()} is missing; this generation of the kit keeps the goals there")
        draft.note("no_target_file")
        return _own_targets(level)
    kinds = _kinds(draft, source)
    of_level = [[_guid(container, "extraObject")] for container in level.records("subTargetsContainers", ())]
    with _within(file):
        entries = Fields(read_asset(text)[0]).record("targets").records("array")
        targets = [_target(entry, kinds, of_level, file) for entry in entries]
    if any(target.plays_on for target in targets):
        draft.note("plays_on")
    return targets


def _read_goals(draft: Draft, targets: list[KitGoal]) -> None:
    """Set the goals of a draft that has its board and stars."""
    present = {part.partition(":")[0] for row in draft.board for cell in row for part in cell.split("+")}
    present |= {"jelly"} if any(map(any, draft.jelly)) else set()
    present.add("jam")  # the kit drops a goal with nothing to do, but cells without jam are still to be painted
    for kind, amount, color, _ in targets:
        if kind in _CLEARING:
            draft.goals |= {name: "all" for name in _CLEARING[kind] if name in present}
        elif kind != "Stars":
            draft.ask(COLOR_NAMES[color] if kind == "CollectItems" else "ingredients", amount)
    counts = [target.amount.value for target in targets if target.kind == "Stars" and target.amount.value]
    if stars := [draft.slots[f"stars.{count - 1}"][0] for count in counts]:
        draft.ask("score", max(stars, key=lambda star: star.value))


@contextlib.contextmanager
def _within(file: Path) -> Iterator[None]:
    """A fault in another file than the level's names that file."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.describe(file.as_posix())) from None


def _has_target_files(level: Fields) -> bool:
    """Whether the level has keys that the first generation lacks. Its own goal is then a stale one."""
    squares = level.records("fields")[0].records("levelSquares")
    return "setCount" in level.record("target") or any("blocks" in square for square in squares)


def _own_targets(level: Fields) -> list[KitGoal]:
    """The first star is always needed, and the kind Stars asks for all three."""
    kind = level.record("target").choice("name", _STOCK)
    first_star = KitGoal("Stars", Slot((), 1))
    if kind not in ("CollectItems", "Ingredients"):
        return [KitGoal(kind, Slot((), _N_STARS)), first_star]
    containers = level.records("subTargetsContainers")[:MAX_COLORS]
    amounts = [Slot(container.at("count"), container.whole("count")) for container in containers]
    return [*(KitGoal(kind, amount, color) for color, amount in enumerate(amounts)), first_star]


def _kinds(draft: Draft, source: Source) -> list[tuple[str, list[list[str]]]]:
    """The project's kinds of goal: each one's name, and its pictures by color."""
    if (text := source.beside(KINDS_FILE)) is None:
        draft.note("no_kinds_file")
        return [(name, []) for name in _STOCK]
    with _within(KINDS_FILE):
        return [(kind.get("name", ""), _by_color(kind)) for kind in Fields(read_asset(text)[0]).records("targets")]


def _by_color(kind: Fields) -> list[list[str]]:
    return list(map(_pictures, kind.record("defaultSprites").records("array"))) if "defaultSprites" in kind else []


def _pictures(entry: Fields) -> list[str]:
    return [_guid(sprite, "icon") for sprite in entry.record("sprites").records("array")]


def _guid(record: Fields, name: str) -> str:
    """A reference to nothing has none."""
    return str(record.record(name).get("guid", "")) if name in record else ""


def _target(entry: Fields, kinds: list[tuple[str, list[list[str]]]], of_level: list[list[str]], file: Path) -> KitGoal:
    name, of_kind = kinds[entry.record("targetType").whole("type", 0, len(kinds) - 1)]
    kind, drawer = one_of(name, _STOCK, entry.at("targetType")), entry.record("CountDrawer")
    amount = Slot(drawer.at("count"), drawer.whole("count", 0, _N_STARS if kind == "Stars" else MAX_AMOUNT), file)
    target = KitGoal(kind, amount, plays_on=bool(entry.count("NotFinishUntilMoveOut")))
    if kind != "CollectItems" or not amount.value:
        return target
    picture = next(iter(_pictures(entry)), "") or "none"
    for by_color in (of_kind, [[guid] for guid in _PICTURES], of_level):
        for color, guids in enumerate(by_color[:MAX_COLORS]):
            if picture in guids:
                return target._replace(color=color)
    raise Refusal(f"no color has the picture {shown(picture)}; put the project's {KINDS_FILE} by the level", entry.key)


def is_bookkeeping(file: Path) -> bool:
    """Whether it is one of the assets that the kit keeps among its levels."""
    return file.suffix.lower() == ".asset" and file.stem.lower().startswith(("target", "levelscriptable"))


class SweetSugar(KitImporter):
    name, use = "Sweet Sugar", "sweet-sugar"

    def recognizes(self, source: Source) -> bool:
        """Any Unity asset. One that is no level is refused as that."""
        return is_asset(source.text)

    def companions(self, name: str) -> list[Path]:
        return [KINDS_FILE, target_file(name)]

    def draft(self, source: Source) -> Draft:
        document = read_document(source.text, "YAML")
        if not isinstance(document.values, dict) or "levelData" not in Fields(document.values):
            raise Refusal(
                "this Unity asset is no Sweet Sugar level: it has no key levelData. `match3np init` maps others"
            )
        with document.naming_lines():
            return _read_level(Fields(document.values).record("levelData"), source)

    def span(self, text: str, key: Key) -> tuple[int, int] | None:
        return span_at(read_asset(text)[1], key)


def _read_level(level: Fields, source: Source) -> Draft:
    draft, fields = Draft(GAME, source), level.records("fields")
    if len(fields) != 1:
        problem = f"a level of several boards ({len(fields)}) is not supported" if fields else "the level has no board"
        raise Refusal(problem, level.at("fields"))
    in_seconds = bool(level.whole("limitType", 0, 1))
    draft.set_limit(Slot(level.at("limit"), level.whole("limit")), in_seconds=in_seconds)
    n_colors = level.whole("colorLimit", 1, MAX_COLORS)
    draft.colors, draft.slots["colors"] = list(COLOR_NAMES[:n_colors]), [Slot(level.at("colorLimit"), n_colors)]
    draft.set_stars([Slot(level.at(name), level.whole(name)) for name in ("star1", "star2", "star3")])
    squares = read_squares(fields[0])
    stacks = list(map(stack_of, squares))
    targets = wanted_targets(draft, level, source)
    _read_board(draft, fields[0], squares, stacks, wanted={target.kind for target in targets})
    _read_goals(draft, targets)
    _read_routes(draft, squares)
    if draft.uses("time_bomb"):
        draft.obstacles["time_bomb"] = {"countdown": min(fields[0].whole("bombTimer", 1), MAX_COUNTDOWN)}
        if any(target.plays_on for target in targets):
            raise Refusal("a goal with NotFinishUntilMoveOut in a level with time bombs is not supported")
    if level.count("enableMarmalade"):
        draft.other_keys["boosters"] = ["fish", "fish"]
    return draft
