"""The ways along the channels of Saga's rainbow rapids, from a source to a mould."""

from collections.abc import Mapping

from match3np._core.cells import STEPS, Cell
from match3np._level.diagnostics import Refusal
from match3np._level.keys import MAX_PATHS

_SIDES = dict(zip("rblt", STEPS, strict=True))
_MOST_STEPS = 100_000  # tried, since a mesh of junctions has very many ways

Path = list[Cell]


def flow_paths(channels: Mapping[Cell, list[str]], sources: list[Cell], moulds: list[Cell]) -> list[Path]:
    """A cell's channels each have the first letters of the sides that they join. The shortest ways come first."""
    ways: list[tuple[Path, str]] = [([cell], sides) for cell in sources for sides in channels.get(cell, ())]
    paths: list[Path] = []
    for n_tried, (way, sides) in enumerate(ways):
        if n_tried == _MOST_STEPS or len(paths) > MAX_PATHS:
            raise Refusal(f"rainbow rapids with more than {MAX_PATHS} ways are not supported", ("tileMap",))
        for down, right in (_SIDES[side] for side in sides):
            cell = way[-1][0] + down, way[-1][1] + right
            if cell in moulds:
                paths.append([*way, cell])
            elif cell not in way:
                ways += [
                    ([*way, cell], own) for own in channels.get(cell, ()) if (-down, -right) in map(_SIDES.get, own)
                ]
    return paths
