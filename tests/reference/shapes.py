"""Rules 14 and 16: the cells that a line or a square covers."""

from tests.reference.matches import inside

ALONG_ROW, ALONG_COLUMN = (0, 1), (1, 0)


def square(center, reach):
    shifts = range(-reach, reach + 1)
    return [(center[0] + down, center[1] + right) for down in shifts for right in shifts]


def line(state, start, direction, *, leaves_start=False):
    """Outward both ways from the start, up to and including an obstacle that stops lines."""
    cells, walls = [], state.edges(lambda kind: kind.stops_lines)
    for sign in (-1, 1):
        cell = start
        while inside(state.board, *cell):
            cells.append(cell)
            stops = [instance for instance in state.at(cell) if instance.kind.stops_lines and not instance.side]
            if stops and not (leaves_start and cell == start):
                state.note(f"a {stops[0].kind.place} stops a line")
                break
            last, cell = cell, (cell[0] + sign * direction[0], cell[1] + sign * direction[1])
            if (last, cell) in walls:
                state.note("a wall stops a line")
                break
    return cells
