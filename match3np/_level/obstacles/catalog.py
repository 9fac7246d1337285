"""The catalog's declarations, and the short ways to write some of its kinds."""

from pathlib import Path
from typing import Any, NamedTuple

import tomli


class Shorthand(NamedTuple):
    token: str = ""  # in a cell, in place of the name
    plural: str = ""  # its name as a goal
    counts_layers: bool = False  # a goal does, without being asked for hits
    usual_layers: int = 0  # the most that games give it, and so the most that a study does
    has_grid: bool = False  # a key of the level, which has its name, holds its layers


NO_SHORTHAND = Shorthand()
CATALOG: dict[str, dict[str, Any]] = tomli.loads(Path(__file__).with_name("catalog.toml").read_text(encoding="utf-8"))
SHORTHANDS = {name: Shorthand(**entries) for name, entries in CATALOG.pop("shorthands").items()}
SINGULARS = {shorthand.plural: name for name, shorthand in SHORTHANDS.items() if shorthand.plural}
JELLY, STONE = "jelly", "stone"  # rule 33 names these


def counts_layers(name: str) -> bool:
    """Whether a goal of this kind does so without being asked for hits."""
    return name in SHORTHANDS and SHORTHANDS[name].counts_layers
