"""A small game that shares nothing with the product: runs, crates and a score."""

import json
import random

ROWS = COLS = 7
CRATES = [(6, 1), (6, 3), (6, 5)]
LEVEL = {
    "moves": 15,
    "colors": 5,
    "board": [["X2" if (r, c) in CRATES else "?" for c in range(COLS)] for r in range(ROWS)],
}


class Client:
    def __init__(self, seed, colors="12345", crates_feel_matches=True, points=10):
        self.rng, self.colors, self.crates_feel_matches, self.points = (
            random.Random(seed),
            colors,
            crates_feel_matches,
            points,
        )
        self.score, self.cells = 0, {}
        while not self.cells or self.runs():
            self.cells = {(r, c): LEVEL["board"][r][c] for r in range(ROWS) for c in range(COLS)}
            for cell in (cell for cell in self.cells if self.cells[cell] == "?"):
                self.cells[cell] = self.rng.choice("12345")

    def runs(self):
        threes = [
            [(r + n * down, c + n * right) for n in range(3)] for r, c in self.cells for down, right in ((0, 1), (1, 0))
        ]
        alike = [three for three in threes if len({self.cells.get(cell) for cell in three}) == 1]
        return {cell for three in alike for cell in three if self.cells[cell].isdigit()}

    def swap(self, one, other):
        self.cells[one], self.cells[other] = self.cells[other], self.cells[one]

    def pick(self):
        pairs = [((r, c), other) for r, c in self.cells for other in ((r, c + 1), (r + 1, c)) if other in self.cells]
        for one, other in self.rng.sample(pairs, len(pairs)):
            if self.cells[one].isdigit() and self.cells[other].isdigit():
                self.swap(one, other)
                if self.runs():
                    return [*one, *other]
                self.swap(one, other)
        return None

    def wave(self, number):
        gone = self.runs()
        self.score += len(gone) * self.points * number
        for r, c in (cell for cell in CRATES if self.crates_feel_matches and not self.cells[cell].isdigit()):
            if gone & {(r - 1, c), (r, c - 1), (r, c + 1)}:
                self.cells[r, c] = {"X2": "X1", "X1": ""}[self.cells[r, c]]
        for c in range(COLS):
            kept = [self.cells[r, c] for r in range(ROWS) if (r, c) not in gone and self.cells[r, c]]
            new = [self.rng.choice(self.colors) for _ in range(ROWS - len(kept))]
            self.cells |= {(r, c): cell for r, cell in enumerate(new + kept)}

    def board(self):
        return {
            "board": " / ".join(" ".join(self.cells[r, c] for c in range(COLS)) for r in range(ROWS)),
            "score": self.score,
        }

    def lines(self):
        yield {"level": "level.json", **self.board()}
        for _ in range(LEVEL["moves"]):
            if not (move := self.pick()):
                return
            yield {"move": move}
            for number in range(1, 100):
                if self.runs():
                    self.wave(number)
                    yield self.board()


def log_text(n_games=20, **quirks):
    return "".join(f"{json.dumps(line)}\n" for seed in range(n_games) for line in Client(seed, **quirks).lines())
