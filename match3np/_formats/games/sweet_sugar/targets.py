"""The goals: in a file of their own or, in the kit's first generation, in the level's."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from match3np._core.cells import COLOR_NAMES, MAX_COLORS
from match3np._formats.games.draft import Draft, Slot, Source
from match3np._formats.games.records import Record, one_of
from match3np._formats.games.sweet_sugar.game import GAME
from match3np._formats.games.unity_yaml import read_asset
from match3np._level.checks.diagnostic import Refusal, shown

KINDS_FILE = Path("TargetEditorScriptable.asset")
_STOCK, _CLEARING, _PICTURES = (GAME["targets"][key] for key in ("stock", "clearing", "pictures"))


class Target(NamedTuple):
    kind: str
    amount: Slot
    color: int = 0


def target_file(stem: str) -> Path:
    """Where the goals of `Level_7` are, from its folder."""
    return Path("Targets", f"Target{stem.replace('_', '')}.asset")


def wanted_targets(draft: Draft, level: Record, source: Source) -> list[Target]:
    file = target_file(source.stem)
    containers = level.records("subTargetsContainers")
    if (text := source.beside(file)) is None:
        draft.note("no_target_file")
        return _own_targets(level, containers)
    kinds = _kinds(source)
    level_pictures = [[str(container.record("extraObject").get("guid", ""))] for container in containers]
    with _within(file):
        entries = Record(read_asset(text).fields).record("targets").records("array", required=True)
        if any(entry.count("NotFinishUntilMoveOut") for entry in entries):
            draft.note("plays_on")
        return [_target(entry, kinds, level_pictures, file) for entry in entries]


def read_goals(draft: Draft, targets: list[Target]) -> None:
    """Set the goals of a draft that has its board and stars."""
    present = {part.partition(":")[0] for row in draft.board for cell in row for part in cell.split("+")}
    present |= {"jelly"} if any(map(any, draft.jelly)) else set()
    for kind, amount, color in targets:
        if kind in _CLEARING:
            draft.goals |= {name: "all" for name in _CLEARING[kind] if name in present}
        elif kind != "Stars":
            draft.ask(COLOR_NAMES[color] if kind == "CollectItems" else "ingredients", amount)
    if n_stars := max((target.amount.value for target in targets if target.kind == "Stars"), default=0):
        draft.ask("score", draft.slots[f"stars.{min(n_stars, 3) - 1}"][0])


@contextlib.contextmanager
def _within(file: Path) -> Iterator[None]:
    """A fault in another file than the level's names that file."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.describe(file.as_posix())) from None


def _own_targets(level: Record, containers: list[Record]) -> list[Target]:
    kind = level.record("target").choice("name", _STOCK)
    first_star = Target("Stars", Slot((), 1))
    if kind not in ("CollectItems", "Ingredients"):
        return [Target(kind, Slot((), 0)), first_star]
    amounts = [Slot(container.at("count"), container.count("count")) for container in containers[:MAX_COLORS]]
    return [*(Target(kind, amount, color) for color, amount in enumerate(amounts)), first_star]


def _kinds(source: Source) -> list[tuple[str, list[list[str]]]]:
    """The project's kinds of goal: each one's name, and its pictures by color."""
    if (text := source.beside(KINDS_FILE)) is None:
        return [(name, []) for name in _STOCK]
    with _within(KINDS_FILE):
        return [
            (kind.get("name", ""), list(map(_pictures, kind.record("defaultSprites").records("array"))))
            for kind in Record(read_asset(text).fields).records("targets")
        ]


def _pictures(entry: Record) -> list[str]:
    return [str(sprite.record("icon").get("guid", "none")) for sprite in entry.record("sprites").records("array")]


def _target(entry: Record, kinds: list[tuple[str, list[list[str]]]], of_level: list[list[str]], file: Path) -> Target:
    name, of_kind = kinds[entry.record("targetType").whole("type", 0, len(kinds) - 1)]
    kind, drawer = one_of(name, _STOCK, entry.at("targetType")), entry.record("CountDrawer")
    amount = Slot(drawer.at("count"), drawer.count("count"), file)
    if kind != "CollectItems" or not amount.value:
        return Target(kind, amount)
    picture = next(iter(_pictures(entry)), "none")
    for by_color in (of_kind, [[guid] for guid in _PICTURES], of_level):
        for color, guids in enumerate(by_color[:MAX_COLORS]):
            if picture in guids:
                return Target(kind, amount, color)
    raise Refusal(f"no color has the picture {shown(picture)}; put the project's {KINDS_FILE} by the level", entry.key)
