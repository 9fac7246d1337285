"""Rules 2 to 4, on a list of rows of colors. A cell is (row, col), and a value under 1 has no color."""

from collections import deque


def cells_of(grid):
    """Every cell, in reading order."""
    return [(row, col) for row in range(len(grid)) for col in range(len(grid[0]))]


def inside(grid, row, col):
    return 0 <= row < len(grid) and 0 <= col < len(grid[0])


def neighbors(grid, cell):
    row, col = cell
    around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
    return [(r, c) for r, c in around if inside(grid, r, c)]


def line_runs(line):
    start = 0
    for end in range(1, len(line) + 1):
        if end == len(line) or line[end] != line[start]:
            if end - start >= 3 and line[start] > 0:
                yield range(start, end)
            start = end


def row_runs(colors):
    return [{(row, col) for col in run} for row, line in enumerate(colors) for run in line_runs(line)]


def column_runs(colors):
    return [
        {(row, col) for row in run} for col, line in enumerate(zip(*colors, strict=True)) for run in line_runs(line)
    ]


def blocks(colors):
    return [
        {(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)}
        for row in range(len(colors) - 1)
        for col in range(len(colors[0]) - 1)
        if 0 < colors[row][col] == colors[row][col + 1] == colors[row + 1][col] == colors[row + 1][col + 1]
    ]


def in_matches(colors, square=False):
    """Rule 3: all cells of all matches."""
    return set().union(*row_runs(colors), *column_runs(colors), *(blocks(colors) if square else ()))


def match_through(colors, cell, square=False):
    """Whether a match passes through one cell."""
    row, col = cell
    line, color = colors[row], colors[row][col]
    if color < 1:
        return False
    left = right = col
    top = bottom = row
    while left > 0 and line[left - 1] == color:
        left -= 1
    while right + 1 < len(line) and line[right + 1] == color:
        right += 1
    while top > 0 and colors[top - 1][col] == color:
        top -= 1
    while bottom + 1 < len(colors) and colors[bottom + 1][col] == color:
        bottom += 1
    if right - left >= 2 or bottom - top >= 2:
        return True
    return square and any(colors[r][c] == color for r in (top, bottom) if r != row for c in (left, right) if c != col)


def unmarked_run(colors, marked, cell, down, right):
    """The run of unmarked tiles through a cell, in one direction."""
    color = colors[cell[0]][cell[1]]
    run = [cell]
    for sign in (-1, 1):
        row, col = cell[0] + sign * down, cell[1] + sign * right
        while inside(colors, row, col) and colors[row][col] == color and (row, col) not in marked:
            run.append((row, col))
            row, col = row + sign * down, col + sign * right
    return run if len(run) >= 3 else []


def queue_check(colors, marked):
    """Rule 4, the literal queue: the marked cells, and the runs that their neighbors lead to."""
    marked = set(marked)
    queue = deque(near for cell in sorted(marked) for near in neighbors(colors, cell))
    while queue:
        cell = queue.popleft()
        if cell in marked or colors[cell[0]][cell[1]] < 1:
            continue
        for found in unmarked_run(colors, marked, cell, 0, 1) + unmarked_run(colors, marked, cell, 1, 0):
            marked.add(found)
            queue.extend(neighbors(colors, found))
    return marked


def bent_threes(colors, marked):
    """Rule 4: what one round of `chain` marks."""
    found = set()
    for row, col in {near for cell in marked for near in neighbors(colors, cell)} - marked:
        color = colors[row][col]
        same = [(r, c) for r, c in neighbors(colors, (row, col)) if colors[r][c] == color and (r, c) not in marked]
        if color > 0 and len(same) >= 2:
            found.update([(row, col), *same])
    return found


def matched_cells(colors, square=False, chain=False):
    """All that a wave marks."""
    marked = queue_check(colors, in_matches(colors, square))
    while chain and (found := bent_threes(colors, marked)):
        marked |= found
    return marked


def swap_matches(colors, one, other, square=False):
    """Whether a match would pass through one of two cells once they have traded places."""
    trade(colors, one, other)
    found = match_through(colors, one, square) or match_through(colors, other, square)
    trade(colors, one, other)
    return found


def trade(grid, one, other):
    (row, col), (to_row, to_col) = one, other
    grid[row][col], grid[to_row][to_col] = grid[to_row][to_col], grid[row][col]
