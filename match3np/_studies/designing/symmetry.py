"""The mirrors and turns that leave a board as it is, and the obstacles that they make alike."""

from collections.abc import Callable, Iterable

from match3np._level.editing import EditableBoard, Instance, Point

_Footprint = frozenset[Point]
Flip = Callable[[Point], Point]

_NEARLY_ALL = 0.9  # a board with a stray piece still looks symmetric


def flips(top: int, left: int, bottom: int, right: int) -> dict[str, Flip]:
    """Those of the rectangle with these outermost rows and columns."""
    y, x, shift = 2 * (top + bottom), 2 * (left + right), 2 * (left - top)
    found: dict[str, Flip] = {
        "left and right": lambda point: (point[0], x - point[1]),
        "top and bottom": lambda point: (y - point[0], point[1]),
        "half turn": lambda point: (y - point[0], x - point[1]),
    }
    if bottom - top == right - left:
        found["diagonal"] = lambda point: (point[1] - shift, point[0] + shift)
        found["other diagonal"] = lambda point: (y + shift - point[1], x - shift - point[0])
        found["quarter turn"] = lambda point: (point[1] - shift, x - shift - point[0])
    return found


def frame_of(board: EditableBoard) -> tuple[int, int, int, int]:
    """The outermost rows and columns that are not all holes: top, left, bottom, right."""
    rows, cols = zip(*(cell for cell in board.cells if cell not in board.holes), strict=True)
    return min(rows), min(cols), max(rows), max(cols)


def symmetries(board: EditableBoard) -> dict[str, Flip]:
    """By name. A board that is alike in every cell is given the first three only."""
    top, left, bottom, right = frame = frame_of(board)
    inside = [instance for instance in board.instances if top <= instance.cells[0][0] <= bottom]
    marks = {(instance.part.name, instance.points) for instance in inside if left <= instance.cells[0][1] <= right}
    if len({tuple(instance.part for instance in instances) for instances in board.contents.values()}) == 1:
        return dict(list(flips(*frame).items())[:3])
    # What lies on every cell says nothing of the pattern.
    n_open = len(board.cells) - len(board.holes)
    marks = {mark for mark in marks if len(board.by_kind.get(mark[0], ())) != n_open}
    return {
        name: flip
        for name, flip in flips(*frame).items()
        if sum((kind, frozenset(map(flip, points))) in marks for kind, points in marks) >= _NEARLY_ALL * len(marks)
    }


def is_kept_by(instances: Iterable[Instance], flip: Flip) -> bool:
    places = {instance.points for instance in instances}
    return all(frozenset(map(flip, points)) in places for points in places)


def orbits(instances: Iterable[Instance], symmetry: Iterable[Flip]) -> list[list[Instance]]:
    """The obstacles in groups that mirror each other."""
    waiting = {(instance.part.name, instance.points): instance for instance in instances}
    symmetry, groups = list(symmetry), []
    while waiting:
        name, points = next(iter(waiting))
        images = [points]
        for image in images:
            images += {frozenset(map(flip, image)) for flip in symmetry} - set(images)
        groups.append(sorted(waiting.pop((name, image)) for image in images if (name, image) in waiting))
    return groups


def whole_orbits(instances: list[Instance], symmetry: Iterable[Flip]) -> list[list[Instance]]:
    """Only the groups that lack no image, and whose obstacles do not overlap."""
    symmetry = list(symmetry)

    def is_whole(group: list[Instance]) -> bool:
        places = {instance.points for instance in group}
        is_closed = all(is_kept_by(group, flip) for flip in symmetry)
        return is_closed and sum(map(len, places)) == len(frozenset().union(*places))

    return list(filter(is_whole, orbits(instances, symmetry)))
