"""Which cells make a level hard."""

import math

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import Cell
from match3np._level.editing import EditableBoard, Instance
from match3np._studies.designing.drafts import draft, keys_with
from match3np._studies.designing.edit_search import effort
from match3np._studies.designing.search import Search, Trials, is_sound, played
from match3np._studies.designing.symmetry import orbits, symmetries

_BUDGET = 5  # times the games of a confirmation
_LEAST_GAMES = 16
_MOST_REPLAYED = 12
_SURE = 2  # standard errors


def find_hard_cells(trials: Trials) -> Search[NDArray[np.float64]]:
    """The moves that a game would save if a cell, and those that mirror it, held only a tile.

    It is 0 where the games cannot tell a difference, and NaN where there is nothing that could be taken away.
    """
    level = trials.level
    board, own, n_games = EditableBoard.of(level), trials.run(level), trials.n_games
    cleared = {
        cells: keys_with(level, board.changed(dict.fromkeys(instances))) for cells, instances in _groups(board).items()
    }
    runs = {cells: trials.run(changed) for cells, keys in cleared.items() if (changed := draft(keys, level))}
    saved = np.full(level.shape, math.nan)
    yield from played([own], 2 * n_games if runs else 0)
    yield from played(list(runs.values()), max(min(_BUDGET * n_games // max(len(runs), 1), n_games), _LEAST_GAMES))
    runs = {cells: run for cells, run in runs.items() if is_sound(run, own)}
    # Those that stand out are played on, so that few stand out by chance.
    largest = sorted(runs.values(), key=lambda run: -abs(effort(run)[0] - effort(own)[0]))
    yield from played(largest[:_MOST_REPLAYED], n_games // 2)
    for cells, run in runs.items():
        (was, was_error), (now, error) = effort(own), effort(run)
        is_sure = abs(was - now) > _SURE * math.hypot(was_error, error)
        saved[tuple(zip(*cells, strict=True))] = math.exp(was) - math.exp(now) if is_sure else 0
    return saved


def _groups(board: EditableBoard) -> dict[tuple[Cell, ...], list[Instance]]:
    """Cells that mirror each other or share a large obstacle, with all that is on them. Ingredients and paint stay."""
    wanted = {name for name in board.by_kind if not (board.kinds[name].exits or board.kinds[name].paints)}
    filled = [
        Instance.hole(cell)
        for cell, instances in board.contents.items()
        if any(t.part.name in wanted for t in instances)
    ]
    groups = {}
    for orbit in orbits(filled, symmetries(board).values()):
        instances = {
            instance for spot in orbit for instance in board.contents[spot.cells[0]] if instance.part.name in wanted
        }
        groups[tuple(sorted({cell for instance in instances for cell in instance.cells}))] = list(instances)
    return groups
