"""Rules 16 and 53: the cells that a shape covers."""

from tests.reference.matches import inside
from tests.reference.tiles import cells_where

WAYS = {"right": (0, 1), "down": (1, 0), "left": (0, -1), "up": (-1, 0)}
LINES = {"row": ("right", "left"), "column": ("down", "up"), "cross": tuple(WAYS)} | {way: (way,) for way in WAYS}


def ways_of(shape, way):
    """Of its rays, or none if it has no lines."""
    if shape == "ahead":
        return [way] if way else []
    return [WAYS[name] for name in LINES.get(shape, ())] if isinstance(shape, str) else []


def ray_starts(starts, way, width):
    aside = range(-(width // 2), width // 2 + 1)
    return {(row + shift * way[1], col + shift * way[0]) for row, col in starts for shift in aside}


def ray(state, start, way, length=0, unstopped=(), *, pierces=False):
    """From the start, up to and including an obstacle that stops lines."""
    cells, cell, walls = [], start, state.edges(lambda kind: kind.stops_lines)
    while inside(state.board, *cell) and not 0 < length < len(cells):
        cells.append(cell)
        stops = [instance for instance in state.at(cell) if instance.kind.stops_lines and not instance.side]
        if stops and not pierces and cell not in unstopped:
            state.note(f"a {stops[0].kind.place} stops a line")
            break
        last, cell = cell, (cell[0] + way[0], cell[1] + way[1])
        if (last, cell) in walls and not pierces:
            state.note("a wall stops a line")
            break
    return cells


def steps_of(shape):
    if isinstance(shape, int):
        shifts = range(-(shape // 2), shape // 2 + 1)
        return [(down, right) for down in shifts for right in shifts]
    drawing = ".x. / xxx / .x." if shape == "plus" else shape
    rows = drawing.replace("/", " ").split() if isinstance(drawing, str) else drawing
    return [
        (row - len(rows) // 2, col - len(line) // 2)
        for row, line in enumerate(rows)
        for col, sign in enumerate(line)
        if sign == "x"
    ]


def covered(state, effect, key, starts, ways, color=0, unstopped=(), *, pierces=False):
    """By the effect's `blast` or `area`. Without that, the starts."""
    shape, sizes = effect.get(key, 1), effect if key == "blast" else {}
    if shape in ("board", "color"):
        cells = state.cells if shape == "board" else cells_where(state.board, lambda tile: tile.color == color > 0)
        return set(cells if starts else ())
    if shape == "ahead" or ways_of(shape, None):
        rays = [(start, way) for way in ways for start in ray_starts(starts, way, sizes.get("width", 1))]
        lines = [ray(state, start, way, sizes.get("length", 0), unstopped, pierces=pierces) for start, way in rays]
        return state.cells.intersection(cell for line in lines for cell in line)
    return state.cells & {(row + down, col + right) for row, col in starts for down, right in steps_of(shape)}
