"""Seeded random levels, as the keys that `m3.Level(**keys)` and the reference both take.

Every level loads. A few cannot be dealt, and those are worth comparing too.
"""

import random

import match3np as m3
from tests.reference.level import PRESETS
from tests.reference.spawners import DROP_NAMES, weights_of
from tests.reference.tiles import COLOR_NAMES

BOARD_MECHANICS = ("holes", "empty", "fixed", "stones", "crates", "chocolate", "swirls", "ingredients", "specials")
OTHER_MECHANICS = ("locks", "jelly", "weights", "portals", "exits", "spawners", "drops", "scoring")
SWITCHES = tuple(PRESETS["classic"])
MECHANICS = BOARD_MECHANICS + OTHER_MECHANICS + SWITCHES
CLASSIC_MECHANICS = ("holes", "empty", "fixed", "weights", "scoring", "chain", "refill")
SPECIAL_SWITCHES = {"striped": "striped", "wrapped": "wrapped", "color_bomb": "color_bomb", "fish": "square"}
EDGE_SHAPES = ((16, 16), (16, 3), (16, 1), (1, 16), (3, 16), (1, 7), (2, 9), (15, 8), (8, 15), (3, 3), (4, 4))


def classic_level(seed):
    """Rules 1 to 12 only."""
    rng = random.Random(f"classic {seed}")
    return loadable(rng, "classic", {name for name in CLASSIC_MECHANICS if rng.random() < 0.3})


def single_level(seed):
    """An open board with one mechanic or none. The seeds go through each mechanic with each preset in turn."""
    choices = [*({name} for name in MECHANICS), set()]
    preset = tuple(PRESETS)[seed // len(choices) % len(PRESETS)]
    return loadable(random.Random(f"single {seed}"), preset, choices[seed % len(choices)])


def mixed_level(seed):
    """From a few mechanics to most of them."""
    rng = random.Random(f"mixed {seed}")
    odds = rng.choice((0.15, 0.35, 0.7))
    mechanics = {name for name in MECHANICS if rng.random() < (odds / 2 if name in SWITCHES else odds)}
    return loadable(rng, rng.choice(("classic", "saga", "saga", "royal", "royal")), mechanics)


def any_level(seed):
    """Mixed levels for half of the seeds, and the other two kinds for a quarter each."""
    kind = (classic_level, mixed_level, single_level, mixed_level)[seed % 4]
    return kind(seed // 2 if kind is mixed_level else seed // 4)


def loadable(rng, preset, mechanics):
    """Chance can put a goal out of reach, or portals in a loop. Such drafts are dropped."""
    for _ in range(200):
        keys = Draft(rng, preset, mechanics).keys
        try:
            m3.Level(**keys)
        except m3.LevelError as error:
            refusal = error
        else:
            return keys
    raise refusal


def grid_text(grid):
    return "\n".join(" ".join(line) for line in grid)


class Draft:
    def __init__(self, rng, preset, mechanics):
        self.rng = rng
        self.mechanics = mechanics
        changes = {name: self._other_setting(name, PRESETS[preset][name]) for name in SWITCHES if name in mechanics}
        self.rules = PRESETS[preset] | changes
        self.kinds = [kind for kind, rule_flag in SPECIAL_SWITCHES.items() if self.rules[rule_flag]]
        self.rows, self.cols = self._shape()
        self.keys = {
            "moves": rng.randint(1, 24),
            "rules": {"preset": preset, **changes} if changes else preset,
        }
        self.keys["colors"] = self._colors()
        self.colors = [color for color, weight in enumerate(weights_of(self.keys["colors"]), 1) if weight]
        self.board = self._board()
        self.tokens = [token for line in self.board for token in line]
        self.keys |= {"board": grid_text(self.board)} if set(self.tokens) != {"?"} else self._size()
        for name in ("jelly", "portals", "exits", "scoring"):
            if name in mechanics:
                self.keys[name] = getattr(self, "_" + name)()
        if spawners := self._spawners():
            self.keys["spawners"] = spawners
        if rng.random() < 0.8:
            self.keys["goals"] = self._goals()

    @staticmethod
    def _other_setting(name, setting):
        return 8 - setting if name == "wrapped_size" else not setting

    def _size(self):
        return {"rows": self.rows, "cols": self.cols}

    def _shape(self):
        if self.rng.random() < 0.2:
            return self.rng.choice(EDGE_SHAPES)
        return self.rng.randint(4, 9), self.rng.randint(4, 9)

    def _colors(self):
        """Large boards get more colors, or their cascades would run for thousands of waves."""
        n_cells = self.rows * self.cols * (2 if self.kinds else 1) * (2 if self.rules["chain"] else 1)
        fewest = 3 + (n_cells > 40) + (n_cells > 100) + (n_cells > 300) + (n_cells > 600)
        count = self.rng.choice((fewest, fewest, self.rng.randint(fewest, 8)))
        names = self.rng.sample(COLOR_NAMES, count)
        if "weights" in self.mechanics:
            return {name: self.rng.choice((1, 1, 2, 1.5, 0.7)) for name in names}
        return self.rng.choice((count, count, names))

    def _board(self):
        densities = {name: self.rng.choice((0.03, 0.06, 0.2)) for name in BOARD_MECHANICS if name in self.mechanics}
        if "specials" in densities and self.rng.random() < 0.3:
            densities["specials"] = 0.6
        weights = [max(0.5, 1 - sum(densities.values())), *densities.values()]
        locked = self.rng.choice((0.05, 0.25)) * ("locks" in self.mechanics)

        def token():
            text = self._token(self.rng.choices(["tile", *densities], weights)[0])
            return text + "L" if text[0] not in ".#XSC" and self.rng.random() < locked else text

        return [[token() for _ in range(self.cols)] for _ in range(self.rows)]

    def _token(self, mechanic):
        color = str(self.rng.choice(self.colors))
        if mechanic == "specials" and self.kinds:
            letter = {"striped": self.rng.choice("hv"), "wrapped": "w", "fish": "f"}.get(self.rng.choice(self.kinds))
            return self.rng.choice(("?", "?", "?", color, "")) + letter if letter else "*"
        if mechanic == "crates":
            return "X" + self.rng.choice("1112345")
        signs = {"holes": "#", "empty": ".", "stones": "S", "chocolate": "C", "swirls": "@", "ingredients": "I"}
        return color if mechanic == "fixed" else signs.get(mechanic, "?")

    def _some_cells(self, most):
        cells = [[r, c] for r, line in enumerate(self.board) for c, token in enumerate(line) if token not in "#S"]
        return self.rng.sample(cells, min(len(cells), self.rng.randint(1, most)))

    def _jelly(self):
        layers = self.rng.choice(("........1", "..123", "123"))
        return grid_text([["." if token in "#S" else self.rng.choice(layers) for token in line] for line in self.board])

    def _portals(self):
        """Those that lead down make no loop. Others may, and are what sends a piece back to the top."""
        ends = list(zip(self._some_cells(4), self._some_cells(4), strict=False))
        if self.rng.random() < 0.5:
            ends = [sorted(pair) for pair in ends]
        return [{"from": entrance, "to": outlet} for entrance, outlet in ends]

    def _exits(self):
        return self._some_cells(2 * self.cols)

    def _scoring(self):
        ranges = {"points": 50, "multiplier": 3} | dict.fromkeys(self.kinds, 500)
        return {name: self.rng.randint(0, most) for name, most in ranges.items() if self.rng.random() < 0.7}

    def _spawners(self):
        entries = []
        if "drops" in self.mechanics:
            entries += [self._drops() | self.rng.choice(({}, self._place())) for _ in range(self.rng.randint(1, 2))]
        if "spawners" in self.mechanics:
            for _ in range(self.rng.randint(1, 3)):
                entries.append(self._place() | self.rng.choice(({}, {"enabled": False}, self._own_colors())))
        return entries

    def _place(self):
        cells = self._some_cells(4)
        return self.rng.choice(({"cells": cells}, {"columns": sorted({col for _, col in cells})}))

    def _own_colors(self):
        names = self.rng.sample(COLOR_NAMES, self.rng.randint(max(4, len(self.colors)), 8))
        return {"colors": {name: self.rng.randint(1, 3) for name in names}}

    def _drops(self):
        allowed = [name for name in DROP_NAMES if name in ("ingredient", "swirl", *self.kinds)]
        names = self.rng.sample(allowed, self.rng.randint(1, len(allowed)))
        caps = {name: self.rng.randint(0, 4) for name in names if self.rng.random() < 0.5}
        # Uncapped specials would set each other off for ever on a large board.
        rare = 1 / (self.rows * self.cols + 20)
        drops = {name: rare if name in self.kinds and name not in caps else 0.15 for name in names}
        return {"drops": drops, "caps": caps}

    def _goals(self):
        """Goals that the level has the obstacles for, some within reach and some far off."""
        rng, text = self.rng, "".join(self.tokens)
        dropped = {name for entry in self.keys.get("spawners", ()) for name in entry.get("drops", ())}
        named, numbered = rng.sample(self.colors, 2)
        goals = {"score": rng.randint(1, 4000), COLOR_NAMES[named - 1]: rng.randint(1, 60), str(numbered): 12}
        goals |= {kind: rng.randint(1, 6) for kind in self.kinds if rng.random() < 0.5}
        stock = {
            "jelly": sum(map(str.isdigit, self.keys.get("jelly", ""))),
            "locks": text.count("L"),
            "crates": text.count("X"),
            "chocolate": text.count("C") * 2,
            "swirls": text.count("@") + 5 * ("swirl" in dropped),
            "ingredients": text.count("I") + 3 * ("ingredient" in dropped),
        }
        instances = {name: rng.choice(("all", rng.randint(1, count))) for name, count in stock.items() if count}
        chosen = [goal for goal in goals.items() if rng.random() < 0.3] + [
            goal for goal in instances.items() if rng.random() < 0.6
        ]
        return dict(chosen or goals.items())
