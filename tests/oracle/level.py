"""A level's keys, with every default worked out. The keys are trusted: refusing bad ones is the product's job."""

from itertools import pairwise
from types import SimpleNamespace
from typing import NamedTuple

from tests.oracle.pieces import COLOR_NAMES, HOLE, STONE, piece_of
from tests.oracle.streams import chance_bounds, weight_bounds

DROP_NAMES = ("ingredient", "swirl", "striped", "wrapped", "color_bomb", "fish")
CLASSIC = {"refill": True, "wrapped_size": 3, "wrapped_twice": True} | dict.fromkeys(
    ("chain", "striped", "wrapped", "color_bomb", "square", "colorless", "tap", "slide"), False
)
SAGA = CLASSIC | {"striped": True, "wrapped": True, "color_bomb": True, "slide": True}
ROYAL = SAGA | {"square": True, "colorless": True, "tap": True, "wrapped_size": 5, "wrapped_twice": False}
PRESETS = {"classic": CLASSIC, "saga": SAGA, "royal": ROYAL}
SCORING = {"points": 10, "multiplier": 1, "striped": 0, "wrapped": 0, "color_bomb": 0, "fish": 0}


class Spawner(NamedTuple):
    cell: tuple
    lane: int
    color_bounds: list
    drop_bounds: list
    caps: dict


def switches_of(rules):
    rules = {"preset": rules} if isinstance(rules, str) else dict(rules)
    return PRESETS[rules.pop("preset", "classic")] | rules


def color_name(color):
    """Goals and weights name a color by its name or its number."""
    return COLOR_NAMES[int(color) - 1] if str(color).isdigit() else color


def weights_of(colors):
    if isinstance(colors, int):
        colors = COLOR_NAMES[:colors]
    if not isinstance(colors, dict):
        colors = dict.fromkeys(colors, 1)
    named = {color_name(color): weight for color, weight in colors.items()}
    return tuple(named.get(name, 0) for name in COLOR_NAMES)


def tokens_of(text):
    return [line.split() for line in text.splitlines() if line.strip()]


class Level:
    def __init__(self, keys):
        self.moves = keys.get("moves", 30)
        self.rules = SimpleNamespace(**switches_of(keys.get("rules", "classic")))
        self.scoring = SCORING | keys.get("scoring", {})
        self.goals = {color_name(name): amount for name, amount in keys.get("goals", {}).items()}
        self.color_bounds = weight_bounds(weights_of(keys.get("colors", 5)))
        tokens = tokens_of(keys["board"]) if "board" in keys else [["?"] * keys.get("cols", 6)] * keys.get("rows", 6)
        self.board = [[self._starting_piece(token) for token in line] for line in tokens]
        self.rows, self.cols = len(tokens), len(tokens[0])
        layers = tokens_of(keys["jelly"]) if "jelly" in keys else [["."] * self.cols] * self.rows
        self.jelly = [[int(token) if token.isdigit() else 0 for token in line] for line in layers]
        self.columns = [
            [(row, col) for row in range(self.rows) if self.board[row][col] != HOLE] for col in range(self.cols)
        ]
        self.portals = {tuple(portal["from"]): tuple(portal["to"]) for portal in keys.get("portals", ())}
        self.above = {lower: upper for upper, lower in self._ways_down().items()}
        self.exits = [tuple(cell) for cell in keys["exits"]] if "exits" in keys else self._default_exits()
        self.spawners = self._spawners(keys) if self.rules.refill else []

    def _starting_piece(self, token):
        piece = piece_of(token)
        return piece._replace(color=0) if piece.special and self.rules.colorless else piece

    def _ways_down(self):
        """Rule 31, step 1: for each cell, the cell that its piece falls into."""
        straight = {upper: lower for column in self.columns for upper, lower in pairwise(column)}
        return {upper: lower for upper, lower in straight.items() if lower not in self.portals.values()} | self.portals

    def _default_exits(self):
        columns = [[(r, c) for r, c in column if self.board[r][c].blocker != STONE] for column in self.columns]
        return [column[-1] for column in columns if column]

    def _spawners(self, keys):
        tops = [column[0] for column in self.columns if column]
        defaults = [cell for cell in tops if cell not in self.portals.values()]
        settings = {cell: {} for cell in defaults}
        for entry in keys.get("spawners", ()):
            named = [cell for cell in tops if cell[1] in entry.get("columns", ())]
            for cell in named + [tuple(cell) for cell in entry.get("cells", ())] or defaults:
                settings[cell] = settings.get(cell, {}) | entry
        cells = sorted(cell for cell in settings if settings[cell].get("enabled", True))
        return [self._spawner(cell, cells, {"colors": keys.get("colors", 5)} | settings[cell]) for cell in cells]

    @staticmethod
    def _spawner(cell, all_cells, settings):
        n_above = sum(col == cell[1] and row < cell[0] for row, col in all_cells)
        chances = tuple(settings.get("drops", {}).get(name, 0) for name in DROP_NAMES)
        colors = weight_bounds(weights_of(settings["colors"]))
        return Spawner(cell, cell[1] + 16 * n_above, colors, chance_bounds(chances), settings.get("caps", {}))
