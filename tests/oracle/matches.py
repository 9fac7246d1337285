"""Rules 2 to 4 and 39, on a list of rows of colors. A cell is (row, col), and a value under 1 has no color.

`walls` has each pair of cells with a wall between, both ways round.
"""

from collections import deque


def cells_of(grid):
    """Every cell, in reading order."""
    return [(row, col) for row in range(len(grid)) for col in range(len(grid[0]))]


def inside(grid, row, col):
    return 0 <= row < len(grid) and 0 <= col < len(grid[0])


def neighbors(grid, cell, walls=()):
    row, col = cell
    around = [(row - 1, col)] * (row > 0) + [(row, col - 1)] * (col > 0)
    around += [(row, col + 1)] * (col + 1 < len(grid[0])) + [(row + 1, col)] * (row + 1 < len(grid))
    return [near for near in around if (cell, near) not in walls] if walls else around


def line_runs(line, cell_at, walls):
    start = 0
    for end in range(1, len(line) + 1):
        if end == len(line) or line[end] != line[start] or (walls and (cell_at(end - 1), cell_at(end)) in walls):
            if end - start >= 3 and line[start] > 0:
                yield set(map(cell_at, range(start, end)))
            start = end


def row_runs(colors, walls=()):
    return [run for row, line in enumerate(colors) for run in line_runs(line, lambda col, row=row: (row, col), walls)]


def column_runs(colors, walls=()):
    lines = enumerate(zip(*colors, strict=True))
    return [run for col, line in lines for run in line_runs(line, lambda row, col=col: (row, col), walls)]


def block_at(colors, row, col, walls):
    """The block with this top left cell, if there is one."""
    if not 0 < colors[row][col] == colors[row][col + 1] == colors[row + 1][col] == colors[row + 1][col + 1]:
        return None
    ring = [(row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)]
    return None if any((ring[place - 1], ring[place]) in walls for place in range(4)) else set(ring)


def blocks(colors, walls=()):
    corners = ((row, col) for row in range(len(colors) - 1) for col in range(len(colors[0]) - 1))
    return [block for row, col in corners if (block := block_at(colors, row, col, walls))]


def all_matches(colors, square=False, walls=()):
    """The row runs, the column runs and the blocks."""
    return row_runs(colors, walls), column_runs(colors, walls), blocks(colors, walls) if square else []


def in_matches(colors, square=False, walls=()):
    """Rule 3: all cells of all matches."""
    return {cell for matches in all_matches(colors, square, walls) for match in matches for cell in match}


def match_through(colors, cell, square=False, walls=()):
    """Whether a match passes through one cell."""
    row, col = cell
    line, color = colors[row], colors[row][col]
    if color < 1:
        return False
    left = right = col
    top = bottom = row
    while left > 0 and line[left - 1] == color and ((row, left), (row, left - 1)) not in walls:
        left -= 1
    while right + 1 < len(line) and line[right + 1] == color and ((row, right), (row, right + 1)) not in walls:
        right += 1
    while top > 0 and colors[top - 1][col] == color and ((top, col), (top - 1, col)) not in walls:
        top -= 1
    while (
        bottom + 1 < len(colors)
        and colors[bottom + 1][col] == color
        and ((bottom, col), (bottom + 1, col)) not in walls
    ):
        bottom += 1
    if right - left >= 2 or bottom - top >= 2:
        return True
    return square and top < bottom and left < right and bool(block_at(colors, top, left, walls))


def unmarked_run(colors, marked, cell, down, right, walls):
    """The run of unmarked tiles through a cell, in one direction."""
    color = colors[cell[0]][cell[1]]
    run = [cell]
    for sign in (-1, 1):
        last, (row, col) = cell, (cell[0] + sign * down, cell[1] + sign * right)
        while inside(colors, row, col) and colors[row][col] == color:
            if (row, col) in marked or (last, (row, col)) in walls:
                break
            run.append(last := (row, col))
            row, col = row + sign * down, col + sign * right
    return run if len(run) >= 3 else []


def queue_check(colors, marked, walls=()):
    """Rule 4, the literal queue: the marked cells, and the runs that their neighbors lead to."""
    marked = set(marked)
    queue = deque(near for cell in sorted(marked) for near in neighbors(colors, cell, walls))
    while queue:
        cell = queue.popleft()
        if cell in marked or colors[cell[0]][cell[1]] < 1:
            continue
        for found in unmarked_run(colors, marked, cell, 0, 1, walls) + unmarked_run(colors, marked, cell, 1, 0, walls):
            marked.add(found)
            queue.extend(neighbors(colors, found, walls))
    return marked


def bent_threes(colors, marked, walls):
    """Rule 4: what one round of `chain` marks."""
    found = set()
    for row, col in {near for cell in marked for near in neighbors(colors, cell, walls)} - marked:
        color, around = colors[row][col], neighbors(colors, (row, col), walls)
        same = [(r, c) for r, c in around if colors[r][c] == color and (r, c) not in marked]
        if color > 0 and len(same) >= 2:
            found.update([(row, col), *same])
    return found


def matched_cells(colors, square=False, chain=False, walls=()):
    """All that a wave marks."""
    marked = queue_check(colors, in_matches(colors, square, walls), walls)
    while chain and (found := bent_threes(colors, marked, walls)):
        marked |= found
    return marked


def swap_matches(colors, one, other):
    """Whether a run would pass through one of two cells of a bare board once they have traded places."""
    trade(colors, one, other)
    found = match_through(colors, one) or match_through(colors, other)
    trade(colors, one, other)
    return found


def trade(grid, one, other):
    (row, col), (to_row, to_col) = one, other
    grid[row][col], grid[to_row][to_col] = grid[to_row][to_col], grid[row][col]
