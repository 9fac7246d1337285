"""Whether a level came back from another game's format as it was meant."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

import numpy as np

from match3np._level.cell_notation import cell_texts
from match3np._level.diagnostics import shown
from match3np._level.level import IMPORT_KEYS, Level, weights_by_color

_ROUNDING = 0.005  # of a color's chance, since a file may hold whole weights only


def lost_change(old: Level, wanted: Level, held: Level, derived: Container[str]) -> str:
    """What `held` lacks of the changes from `old` to `wanted`, in words. What was not changed may follow from that."""
    before, after, got = map(_aspects, (old, wanted, held))
    for name in after | got:
        is_kept = got.get(name) == after.get(name) or (name == "colors" and _are_near(got[name], after[name]))
        if is_kept or name in derived or (name.startswith("obstacles.") and not (name in after and name in got)):
            continue
        if name.startswith("stars") and name not in got:
            return "stars that do not rise" if "stars.0" in before else "stars"
        if after.get(name) != before.get(name):
            return _lost_cell(wanted, held) if name == "board" else _in_words(name, wanted, after.get(name))
    return ""


def _aspects(level: Level) -> dict[str, Any]:
    """By how it plays, and not by how its keys are written."""
    layout, keys = level._layout, level.to_dict()
    has_exits = any(kind.exits for kind in layout.obstacles.values())
    return {
        "board": (layout.start, layout.dealt.tolist()),
        "moves": level.moves,
        "colors": [weight / sum(layout.weights) for weight in layout.weights],
        **{f"goals.{name}": amount for name, amount in keys.get("goals", {}).items()},
        **{f"stars.{index}": score for index, score in enumerate(layout.stars)},
        **{f"obstacles.{name}": kind for name, kind in layout.obstacles.items()},
        "rules": layout.flags,
        "specials": layout.specials.kinds,
        "pairs": layout.specials.rows,
        "paths": layout.paths,
        "scoring": layout.scoring,
        "spawners": [replace(each, weights=()) if each.weights == layout.weights else each for each in layout.spawners],
        "portals": sorted(layout.portals),
        "exits": layout.exits if has_exits else None,
        "gravity": keys.get("gravity"),
        "conveyors": layout.conveyors,
        "scatter": layout.scattered,
        "meta": {name: value for name, value in keys.get("meta", {}).items() if name not in IMPORT_KEYS},
    }


def _are_near(chances: list[float], others: list[float]) -> bool:
    return all(bool(a) == bool(b) and abs(a - b) <= _ROUNDING for a, b in zip(chances, others, strict=True))


def _in_words(name: str, wanted: Level, value: object) -> str:
    if name == "colors":
        weights = weights_by_color(wanted)
        return f"colors = {list(weights)}" if len(set(weights.values())) == 1 else "weights of colors"
    if name.startswith(("moves", "goals", "stars")):
        return f"the removal of {name}" if value is None else f"{name} = {value}"
    return f"a change to {name}"


def _lost_cell(wanted: Level, held: Level) -> str:
    if wanted.shape != held.shape:
        return f"a board of {wanted.rows}x{wanted.cols}"
    ours, theirs = (cell_texts(each._layout.start, each._layout.dealt, with_jelly=True) for each in (wanted, held))
    row, col = next(
        (cell for cell in np.ndindex(wanted.shape) if ours[cell[0]][cell[1]] != theirs[cell[0]][cell[1]]), (0, 0)
    )
    return f"a change to board, such as {shown(ours[row][col])} at {row, col}"
