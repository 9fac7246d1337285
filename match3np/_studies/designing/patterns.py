"""Patterns as a designer draws them: rings, diamonds, bands, chevrons and checks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from match3np._level.editing import Instance

Field = Callable[[float, float], float]
"""Ranks the places of a board, given as a row and a distance from the middle column. The lowest are taken first."""

_NORMS: tuple[Field, ...] = (lambda y, x: y + x, max, lambda y, x: round(2 * float(np.hypot(y, x))) / 2)


def obstacle_field(rng: np.random.Generator, shape: tuple[int, int], row: float) -> Field:
    """A pattern that lies about that row."""
    middle = (shape[1] - 1) / 2
    focus = min(max(round(row + rng.normal(0, 1.2)), 0), shape[0] - 1) + (0.5 if rng.random() < 0.25 else 0)
    aside = rng.choice([0, 0, middle, middle - 1, middle / 2 // 1 + middle % 1])
    norm, radius, slope = _NORMS[rng.integers(len(_NORMS))], rng.integers(1, 4), rng.choice([-1, 1])

    def blob(y: float, x: float) -> float:
        return norm(abs(y - focus), abs(x - aside))

    fields: tuple[Field, ...] = (
        blob,
        blob,
        lambda y, x: abs(blob(y, x) - radius),
        lambda y, x: abs(y - focus),
        lambda y, x: max(2 * abs(x - aside), abs(y - focus) / 2 // 1),
        lambda y, x: abs(y - focus + slope * (x - middle // 2)),
        lambda y, x: min(abs(y - focus), abs(x - aside)) + blob(y, x) // 4,
        lambda y, x: blob(y, x) + 20 * ((y + x // 1) % 2),
        lambda y, x: abs(y - focus) + 20 * ((y - focus // 1) % 2),
        lambda y, x: abs(y - focus) + 20 * ((x - aside) // 1 % 2),
    )
    return fields[rng.integers(len(fields))]


def hole_field(rng: np.random.Generator, shape: tuple[int, int]) -> Field:
    """Bites out of the corners, the sides and the middle."""
    bottom, side = shape[0] - 1, (shape[1] - 1) / 2
    spots = [
        (0, side),
        (bottom, side),
        (0, side),
        (bottom, side),
        (bottom / 2, side),
        (0, 0),
        (bottom, 0),
        (bottom / 2, 0),
    ]
    spots += [(bottom / 2, side / 2), (bottom - 2, side - 2), (2, side - 2)]
    bites: list[tuple[Any, ...]] = [
        (*spots[index], _NORMS[rng.integers(2)], rng.choice([1, 1, 0.5, 2]), rng.integers(2))
        for index in rng.choice(len(spots), rng.integers(1, 4), replace=False)
    ]
    return lambda y, x: min(
        norm(abs(y - row) * stretch, abs(x - col)) + late for row, col, norm, stretch, late in bites
    )


def untied(field: Field) -> Field:
    """For a crowded board, on which no whole shape has the right size."""
    return lambda y, x: field(y, x) + x / 100 - y / 10_000


def lowest(field: Field, groups: Sequence[list[Instance]], count: float, cols: int) -> list[list[Instance]]:
    """Groups that come to about `count` obstacles, lowest first. Equals go all or none, which keeps shapes clean."""
    by_rank = defaultdict(list)
    for group in groups:
        centers = (map(fmean, zip(*instance.points, strict=True)) for instance in group)
        by_rank[min(field(y / 2, abs(x - (cols - 1)) / 2) for y, x in centers)].append(group)
    taken: list[list[Instance]] = []
    points: set[tuple[int, int]] = set()
    for rank in sorted(by_rank):
        more, used = [], set(points)
        for group in by_rank[rank]:
            if used.isdisjoint(own := [point for instance in group for point in instance.points]):
                more.append(group)
                used.update(own)
        n_taken, n_more = sum(map(len, taken)), sum(map(len, more))
        if taken and abs(n_taken + n_more - count) > abs(n_taken - count):
            break
        taken, points = taken + more, used
    return taken
