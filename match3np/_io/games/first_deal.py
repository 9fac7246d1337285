"""Starting a board as its game would, where our deal would give up. Goals and colors are never changed."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, HOLE, Cell, Special
from match3np._io.games.draft import Draft
from match3np._level.building import Home
from match3np._level.checks.warnings import loading_warnings
from match3np._level.flow import cells_of
from match3np._level.layout import Layout
from match3np._level.level import Level, level_from_keys
from match3np._level.obstacles.kind import Obstacle, Place

_Colors = dict[Cell, set[int]]


def _where(layout: Layout, is_meant: Callable[[Obstacle], bool]) -> NDArray[np.bool_]:
    cells = np.zeros(layout.dealt.shape, bool)
    for sheet in layout.start._sheets:
        if is_meant(sheet.kind):
            cells |= sheet.layers > 0
    return cells


def _possible_colors(layout: Layout) -> _Colors:
    """Each tile's color or, for a random one, the colors that complete no run with fixed tiles."""
    board, seen = layout.start.board, ~_where(layout, lambda kind: kind.hides)
    in_play = {color for color, weight in enumerate(layout.weights, 1) if weight}
    fixed = {cell: {int(board[cell])} for cell in cells_of((board > 0) & seen)}
    return fixed | {cell: in_play - _run_colors(fixed, cell) for cell in cells_of(layout.dealt & seen)}


def _partners(cell: Cell) -> Iterator[tuple[Cell, Cell]]:
    """Each two cells that would make a run with this one."""
    row, col = cell
    for first, second in ((-2, -1), (-1, 1), (1, 2)):
        yield (row, col + first), (row, col + second)
        yield (row + first, col), (row + second, col)


def _run_colors(colors: _Colors, cell: Cell, *, without: Cell | None = None) -> set[int]:
    """The colors that could complete a run at the cell."""
    pairs = (pair for pair in _partners(cell) if without not in pair)
    return set().union(*(colors.get(first, set()) & colors.get(second, set()) for first, second in pairs))


def undealable_cells(layout: Layout) -> list[Cell]:
    """The random cells at which fixed tiles rule out every color."""
    if np.count_nonzero(layout.start.board > 0) < 2 * np.count_nonzero(layout.weights):
        return []
    return [cell for cell, colors in _possible_colors(layout).items() if not colors]


def shuffled_tiles(layout: Layout) -> list[Cell]:
    """The fixed tiles that a shuffle moves (rule 10), and that a deal could give again."""

    def keeps_tile(kind: Obstacle) -> bool:
        return kind.place == Place.MARK or (kind.place == Place.COVER and (kind.holds or kind.hides or kind.shields))

    is_in_play = np.isin(layout.start.board, np.flatnonzero(layout.weights) + 1)
    return cells_of(is_in_play & (layout.start.specials == Special.NONE) & ~_where(layout, keeps_tile))


def could_have_move(layout: Layout) -> bool:
    """Whether the fixed tiles might leave a legal move. If pieces fall first, there is no telling."""
    start = layout.start
    tiles = (start.board > 0) | layout.dealt | (start.specials != Special.NONE)
    is_empty = (start.board != HOLE) & ~tiles & ~_where(layout, lambda kind: kind.place == Place.PIECE)
    if is_empty.any() or not (start.board > 0).any():
        return True
    movers = tiles | _where(layout, lambda kind: kind.place == Place.PIECE and kind.swaps)
    stuck = _where(layout, lambda kind: kind.place in (Place.MARK, Place.COVER) and not kind.swaps)
    loose = set(cells_of(movers & ~stuck))
    colors = _possible_colors(layout)

    def is_move(source: Cell, target: Cell) -> bool:
        special = start.specials[source]
        if special and (start.specials[target] or (source not in colors and target in colors)):
            return True
        brought = colors.get(source, set())
        if len(colors.get(target, ())) == 1:
            brought = brought - colors[target]
        return bool(brought & _run_colors(colors, target, without=source))

    return any(
        is_move((row, col), target)
        for row, col in loose
        for target in ((row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col))
        if target in loose
    )


def dealable_level(draft: Draft, name: str) -> Level:
    def built() -> Level:
        return level_from_keys(draft.keys() | {"name": name}, Home(game=draft.game))

    level = built()
    if not could_have_move(level._layout) and (cells := shuffled_tiles(level._layout)):
        for row, col in cells:
            draft.board[row][col] = "?" + draft.board[row][col][1:]
        draft.notes.append("the fixed tiles leave no legal move, so those that a shuffle moves are dealt at random")
        level = built()
    while cells := undealable_cells(level._layout):
        row, col = cells[0]
        least_wanted = min(draft.colors, key=lambda color: draft.goals.get(color, 0))
        draft.board[row][col] = draft.board[row][col].replace("?", str(COLOR_NAMES.index(least_wanted) + 1))
        draft.notes.append("a random tile at which every color would complete a run is given a fixed color")
        level = built()
    if loading_warnings(level._layout):
        draft.notes.append("a match that the board starts with clears only in the first move")
    if not draft.goals:
        draft.notes.append("the level has no goal, so its games are neither won nor lost")
    return level
