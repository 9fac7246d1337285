"""What can be told of a kit level's deal without dealing it."""

from collections.abc import Iterator

from match3np._core.cells import Blocker, Cell, Special
from match3np._level.flow import cells_of
from match3np._level.layout import Layout

_Colors = dict[Cell, set[int]]


def _possible_colors(layout: Layout) -> _Colors:
    """Each tile's color or, for a random one, the colors that complete no run with fixed tiles."""
    board = layout.start.board
    in_play = {color for color, weight in enumerate(layout.weights, 1) if weight}
    fixed = {cell: {int(board[cell])} for cell in cells_of(board > 0)}
    return fixed | {cell: in_play - _run_colors(fixed, cell) for cell in cells_of(layout.dealt)}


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
    return [cell for cell, colors in _possible_colors(layout).items() if not colors]


def could_have_move(layout: Layout) -> bool:
    """Whether some deal might leave a legal move. Kit levels have no empty cells, so nothing falls first."""
    start, colors = layout.start, _possible_colors(layout)
    movers = (start.board > 0) | layout.dealt | (start.specials != Special.NONE)
    movers |= (start.blockers == Blocker.SWIRL) | (start.blockers == Blocker.INGREDIENT)
    loose = set(cells_of(movers & ~start.locks))

    def is_move(source: Cell, target: Cell) -> bool:
        special = start.specials[source]
        if special and (start.specials[target] or (special == Special.COLOR_BOMB and target in colors)):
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
