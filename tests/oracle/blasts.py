"""Rules 16 to 22: all that a wave hits, worked out on the board as the wave found it."""

from collections import Counter

from tests.oracle.goals import fish_targets, needed_cells
from tests.oracle.matches import cells_of, inside, neighbors
from tests.oracle.pieces import (
    CHOCOLATE,
    COLOR_BOMB,
    CRATE,
    FISH,
    HOLE,
    KIND_NAMES,
    PRIMED,
    PRIMED_WIDE,
    STRIPED_COLUMN,
    STRIPED_ROW,
    SWIRL,
    WRAPPED,
    cells_where,
    is_plain,
    is_primed,
)

ALONG_ROW, ALONG_COLUMN = (0, 1), (1, 0)


class Blasts:
    """The hits of one wave. It draws from the rules' stream, and leaves the board alone."""

    def __init__(self, state, matched, made):
        self.state = state
        self.rules = state.rules
        self.made = made
        self.hit = set(matched) | self._blockers_next_to(matched)
        self.fired = {}  # cell: the special that fired there
        self.primed = {}  # cell: the code that it stays as
        self.converted = {}  # cell: the special that a plain tile turned into
        self.waiting_fish = []  # (cell, the special that it carries or 0)
        self.commonest = None

    def _blockers_next_to(self, matched):
        near = {near for cell in matched for near in neighbors(self.state.board, cell)}
        return {
            cell
            for cell in near
            if (piece := self.state[cell]).blocker in (CRATE, CHOCOLATE)
            or (piece.blocker == SWIRL and not piece.locked)
        }

    def work_out(self, move):
        """`move` is None after a move's first wave."""
        self.hit.update(cells_where(self.state.board, is_primed))
        if move:
            self._begin(move[:2], move[2:])
        self._fire_all()
        while self.waiting_fish:
            self.waiting_fish.sort()
            self._swim(self.waiting_fish.pop(0)[1])
            self._fire_all()

    def _begin(self, start, end):
        """Rule 20. The pieces have traded places already."""
        at_start, at_end = self.state[start], self.state[end]
        if start == end:
            self.state.seen["tap"] += 1
            self.hit.add(start)
        elif at_start.special and at_end.special:
            self._pair(start, end)
        else:
            for cell, piece, other in ((start, at_start, at_end), (end, at_end, at_start)):
                if piece.special == COLOR_BOMB and is_plain(other):
                    self.state.seen["color bomb with a plain tile"] += 1
                    self.fired[cell] = COLOR_BOMB
                    self._strike([cell, *self._tiles_of(other.color)])
                elif piece.special and self.rules.colorless:
                    self.state.seen["colorless swap"] += 1
                    self.hit.add(cell)

    def _pair(self, start, center):
        """Rule 21."""
        for cell in (start, center):
            self.fired[cell] = self.state[cell].special
            self.hit.add(cell)
        by_kind = {KIND_NAMES[self.state[cell].special]: self.state[cell] for cell in (start, center)}
        kinds = sorted(KIND_NAMES[special] for special in self.fired.values())
        self.state.seen["pair " + " ".join(kinds)] += 1
        row, col = center
        match kinds:
            case ["striped", "striped"]:
                self._strike(self._line(center, ALONG_ROW) + self._line(center, ALONG_COLUMN))
            case ["striped", "wrapped"]:
                for shift in (-1, 0, 1):
                    self._strike(self._line((row + shift, col), ALONG_ROW))
                    self._strike(self._line((row, col + shift), ALONG_COLUMN))
            case ["wrapped", "wrapped"]:
                self._blast(center, PRIMED_WIDE)
                if self.rules.wrapped_twice:
                    self.primed[center] = PRIMED_WIDE
            case ["color_bomb", "color_bomb"]:
                self._strike(cells_of(self.state.board))
            case ["color_bomb", other]:
                self._convert(by_kind[other])
            case ["fish", "fish"]:
                self.waiting_fish += [(center, 0)] * 3
            case ["fish", other]:
                self.waiting_fish.append((center, by_kind[other].special))

    def _convert(self, model):
        tiles = self._tiles_of(model.color or self._commonest_color())
        for row, col in tiles:
            if is_plain(self.state[row, col]) and (row, col) not in self.made:
                stripe = STRIPED_ROW if (row + col) % 2 == 0 else STRIPED_COLUMN
                self.converted[row, col] = stripe if KIND_NAMES[model.special] == "striped" else model.special
        self._strike(tiles)

    def _special_at(self, cell):
        piece = self.state[cell]
        return 0 if piece.locked else self.converted.get(cell, piece.special)

    def _fire_all(self):
        while ready := [cell for cell in self.hit if cell not in self.fired and self._special_at(cell)]:
            for cell in ready:
                special = self.fired[cell] = self._special_at(cell)
                if special == WRAPPED and self.rules.wrapped_twice:
                    self.primed[cell] = PRIMED
                self._blast(cell, special)

    def _blast(self, cell, special):
        """Rule 14: one special's own blast, starting at a cell."""
        reach = self.rules.wrapped_size // 2
        if special in (STRIPED_ROW, STRIPED_COLUMN):
            self._strike(self._line(cell, ALONG_ROW if special == STRIPED_ROW else ALONG_COLUMN))
        elif special in (WRAPPED, PRIMED, PRIMED_WIDE):
            self._strike(self._square(cell, reach + 1 if special == PRIMED_WIDE else reach))
        elif special == COLOR_BOMB:
            self._strike(self._tiles_of(self._commonest_color()))
        elif special == FISH:
            self.waiting_fish.append((cell, 0))

    def _swim(self, carried):
        """Rule 19."""
        targets = fish_targets(self.state) - self.hit
        needed = targets & needed_cells(self.state)
        self.state.seen[
            "fish for a goal" if needed else "fish for any cell" if targets else "fish without a target"
        ] += 1
        if targets:
            target = self.state.chance.one_cell(needed or targets)
            self.hit.add(target)
            self._blast(target, carried)

    def _commonest_color(self):
        """Rule 18. It is 0 if no tile has a color."""
        if self.commonest is None:
            counts = Counter(piece.color for line in self.state.board for piece in line if piece.color > 0)
            tied = sorted(color for color in counts if counts[color] == max(counts.values()))
            self.commonest = self.state.chance.one_of(tied) if tied else 0
            self.state.seen["commonest color tied" if len(tied) > 1 else "commonest color"] += 1
        return self.commonest

    def _strike(self, cells):
        self.hit.update(cell for cell in cells if self.state[cell] != HOLE)

    def _tiles_of(self, color):
        return cells_where(self.state.board, lambda piece: 0 < piece.color == color)

    def _square(self, center, reach):
        shifts = range(-reach, reach + 1)
        cells = [(center[0] + down, center[1] + right) for down in shifts for right in shifts]
        return [cell for cell in cells if inside(self.state.board, *cell)]

    def _line(self, start, direction):
        """Rule 16: outward both ways from the start, up to and including a swirl."""
        cells = []
        for sign in (-1, 1):
            row, col = start
            while inside(self.state.board, row, col):
                cells.append((row, col))
                if self.state[row, col].blocker == SWIRL:
                    self.state.seen["swirl ends a blast"] += 1
                    break
                row, col = row + sign * direction[0], col + sign * direction[1]
        return cells
