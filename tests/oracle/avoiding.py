"""Rule 51."""

from tests.oracle.matches import all_matches
from tests.oracle.streams import shares
from tests.oracle.tiles import Tile


def threes_and_blocks(state):
    """Each as its cells in reading order."""
    rows, columns, blocks = all_matches(state.seen_colors(), state.rules.square, state.walls)
    threes = [sorted(run)[start : start + 3] for run in rows + columns for start in range(len(run) - 2)]
    return threes + [sorted(block) for block in blocks]


def offenders(state, new):
    for cells in threes_and_blocks(state):
        fresh = [cell for cell in cells if cell in new]
        counts = {True: True, "new": fresh == cells, "behind": cells[-1] in new}[state.rules.avoid_runs]
        if fresh and counts:
            yield fresh[-1]


def avoid_runs(state, new):
    new, last = set(new), None
    while cell := min(offenders(state, new), default=None):
        if cell != last:
            last, left = cell, shares(state.level.color_bounds)
        left[state[cell].color - 1] = 0
        if any(left):
            state.note(f"avoid_runs {state.rules.avoid_runs}")
            state[cell] = Tile(state.extras.pick(left))
        else:
            state.note("avoid_runs gives up")
            new.remove(cell)
