"""A level mirrored, turned with its gravity, or with its colors permuted: the same level, seen another way."""

import itertools
import re

import numpy as np

import match3np as m3
from tests.reference.kinds import WITH_SHORTHAND, catalog
from tests.reference.level import Level
from tests.reference.shapes import WAYS
from tests.reference.tiles import COLOR_NAMES, color_number
from tests.reference.tokens import tokens_of

ARROWS = {(1, 0): "v", (-1, 0): "^", (0, -1): "<", (0, 1): ">"}
SIDES = {(1, 0): "bottom", (-1, 0): "top", (0, -1): "left", (0, 1): "right"}


def changed(table, changes):
    return {name: changes[name](value) if name in changes else value for name, value in table.items()}


class View:
    """The board is flipped, and then its rows and columns may change places. `colors[0]` is what color 1 becomes."""

    def __init__(self, *, flips_rows=False, flips_cols=False, transposes=False, colors=range(1, 9)):
        self.signs, self.transposes, self.colors = (1 - 2 * flips_rows, 1 - 2 * flips_cols), transposes, list(colors)

    def pair(self, pair):
        return list(pair)[:: -1 if self.transposes else 1]

    def step(self, step):
        return tuple(self.pair(sign * each for sign, each in zip(self.signs, step, strict=True)))

    def cell(self, cell, shape):
        return self.pair(n if sign > 0 else size - 1 - n for n, sign, size in zip(cell, self.signs, shape, strict=True))

    def grid(self, lines):
        flipped = np.array(lines)[:: self.signs[0], :: self.signs[1]]
        return "\n".join(map(" ".join, flipped.T if self.transposes else flipped))

    def color(self, name):
        """Any other name stays."""
        is_color = str(name) in (*COLOR_NAMES, *"12345678")
        return COLOR_NAMES[self.colors[color_number(name) - 1] - 1] if is_color else name

    def named(self, table):
        return {self.color(name): value for name, value in table.items()}

    def weights(self, colors):
        if isinstance(colors, dict):
            return self.named(colors)
        return [self.color(name) for name in (COLOR_NAMES[:colors] if isinstance(colors, int) else colors)]

    def text(self, cell):
        return "+".join(map(self._word, cell.split("+")))

    def _turned(self, word, along_rows, along_columns):
        exchanged = {along_rows: along_columns, along_columns: along_rows}
        return exchanged.get(word, word) if self.transposes else word

    def _word(self, word):
        if tile := re.fullmatch(r"([1-8?]?)([hvwf]?)(L?)", word):
            color = self.colors[int(tile[1]) - 1] if tile[1].isdigit() else tile[1]
            return f"{color}{self._turned(tile[2], 'h', 'v')}{tile[3]}"
        sides = {name: SIDES[self.step(step)] for step, name in SIDES.items()}
        sides |= {stripe: self._turned(stripe, "h", "v") for stripe in "hv"}
        return self.color(re.sub(r"(?<=\.)[a-z]+", lambda side: sides[side[0]], word))

    def texts(self, table):
        return {self.text(text): value for text, value in table.items()}

    def traits(self, traits):
        """Of an obstacle or a special."""
        changes = {"size": self.pair, "opens_at": self.named, "makes": self._making, "shrinks": self._shape}
        changes |= dict.fromkeys(("color", "colors"), self._sets)
        changes |= {name: self._effects for name in traits if name.startswith("on_")}
        return changed(traits, changes)

    def _making(self, making):
        if "what" not in making:
            return making
        return making | {"what": [self.text(cell) for cell in np.atleast_1d(making["what"])]}

    def _effects(self, effect):
        if not isinstance(effect, dict):
            return effect if effect == "fire" else list(map(self._effects, effect))
        changes = dict.fromkeys(("blast", "area", "move"), self._shape)
        changes |= dict.fromkeys(("put", "becomes", "fire", "converts"), self._cells)
        changes |= {"at": lambda at: changed(at, dict.fromkeys(("of", "prefer"), self._sets))}
        return changed(effect, changes | {"when": self.named, "recolor": self.color})

    def _shape(self, shape):
        if isinstance(shape, list):
            return self.grid(list(map(list, shape))).replace(" ", "").split()
        ways = {name: next(way for way in WAYS if WAYS[way] == self.step(step)) for name, step in WAYS.items()}
        return ways.get(shape, self._turned(shape, "row", "column"))

    def _cells(self, cells):
        if isinstance(cells, list):
            return list(map(self._cells, cells))
        return self.texts(cells) if isinstance(cells, dict) else self.text(str(cells))

    def _sets(self, names):
        return list(map(self._sets, names)) if isinstance(names, list) else self.color(names)

    def of(self, level):
        keys = level.to_dict()
        plain, shape = Level(keys), level.shape
        borrowed = {
            name: {"like": name} | catalog()[name] for name in plain.kinds.keys() & catalog().keys() - {*WITH_SHORTHAND}
        }
        arrows = [[plain.routes.gravity.get((row, col)) for col in range(level.cols)] for row in range(level.rows)]

        def cells(cells):
            return [self.cell(cell, shape) for cell in cells]

        changes = {
            "colors": self.weights,
            "jelly": lambda text: self.grid(tokens_of(text)),
            "goals": self.named,
            "scatter": self.texts,
            "exits": cells,
            "conveyors": lambda loops: [cells(loop) for loop in loops],
            "paths": lambda paths: [cells(path) for path in paths],
            "boosters": self._cells,
            "specials": lambda rows: {name: self.traits(row) for name, row in rows.items()},
            "pairs": lambda rows: {name: self._effects(row) for name, row in rows.items()},
            "portals": lambda portals: [dict(zip(ends, cells(ends.values()), strict=True)) for ends in portals],
            "spawners": lambda entries: [self._spawner(entry, plain, cells) for entry in entries],
        }
        keys = changed(keys, changes)
        keys["board"] = self.grid([list(map(self.text, line)) for line in tokens_of(level.board)])
        keys["gravity"] = self.grid([[ARROWS[self.step(way)] if way else "#" for way in line] for line in arrows])
        keys["obstacles"] = {name: self.traits(t) for name, t in (borrowed | keys.get("obstacles", {})).items()}
        return m3.Level(**keys | {"rows": None, "cols": None})

    def _spawner(self, entry, plain, cells):
        entry, changes = dict(entry), {"colors": self.weights, "drops": self.texts, "caps": self.texts, "cells": cells}
        changes["first"] = lambda first: self._cells(first.split() if isinstance(first, str) else first)
        if columns := entry.pop("columns", ()):
            entry["cells"] = [*entry.get("cells", ()), *(cell for cell in plain.routes.tops if cell[1] in columns)]
        return changed(entry, changes)


VIEWS = {
    "mirrored": View(flips_cols=True),
    "upside down": View(flips_rows=True),
    "turned": View(flips_rows=True, transposes=True),
    "recolored": View(colors=(6, 8, 5, 7, 2, 4, 1, 3)),
}


def deviations(level, bot, n_games, seed=0, views=VIEWS):
    """For each view, how many standard errors its win rate and two finer measures lie from the level's own."""
    seeds, found = itertools.count(seed * (len(views) + 1)), {}

    def measures(level):
        results = m3.simulate(level, bot, n_games, rng=next(seeds))
        games = results.games
        return {"win rate": games.end_reason == "won", "moves": games.moves_used, "cleared": games.n_cleared}

    own = measures(level)
    for name, view in views.items():
        for measure, values in measures(view.of(level)).items():
            error = np.sqrt((values.var() + own[measure].var()) / n_games)
            found[name, measure] = (values.mean() - own[measure].mean()) / error if error else 0.0
    return found
