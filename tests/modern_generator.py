"""Levels with generated tables of obstacles, and with every switch and key of the board.

`levels()` is a Hypothesis strategy, and `modern_level(seed)` makes the same choices by a seed.
"""

import random
from itertools import product

from hypothesis import strategies as st

import match3np as m3
from tests.choosing import Chooser
from tests.reference.board import SIDES
from tests.reference.kinds import WITH_SHORTHAND
from tests.reference.level import rule_flags_of
from tests.table_generator import Table

SPECIAL_SWITCHES = {"striped": "striped", "wrapped": "wrapped", "color_bomb": "color_bomb", "fish": "square"}
OTHER_SETTINGS = {"wrapped_size": (3, 5), "blasted_bomb": ("stays", "vanishes"), "fish_count": (2, 3, 8)}
OTHER_SETTINGS |= {"avoid_runs": (True, "new", "behind"), "lines_paint": (True, "onward"), "damage": ("blast",)}
RARITY = {
    "refill": 12,
    "chain": 12,
    "one_special": 2,
    "damage": 3,
}  # a switch is changed in one level of so many, or of 6
ODD_SHAPES = ((16, 4), (4, 16), (16, 16), (2, 9), (9, 2), (1, 12))


@st.composite
def _drafts(draw):
    return Draft(lambda options: draw(st.sampled_from(options))).loadable()


def levels():
    return _drafts().filter(bool)


def modern_level(seed):
    rng = random.Random(f"modern {seed}")
    while not (keys := Draft(rng.choice).loadable()):
        pass
    return keys


def loaded(keys):
    try:
        return m3.Level(**keys)
    except m3.LevelError:
        return None


class Draft(Chooser):
    def __init__(self, pick):
        super().__init__(pick)
        self.rows, self.cols = pick(ODD_SHAPES) if self.one_in(20) else (self.between(4, 7), self.between(4, 7))
        rules = self._rules()
        rule_flags = rule_flags_of(rules)
        specials = [
            name for name, rule_flag in SPECIAL_SWITCHES.items() if rule_flags[rule_flag] or rule_flags["any_special"]
        ]
        # Large boards get more colors, or their cascades would run for thousands of waves.
        n_colors = 4 + (self.rows * self.cols > 48) + 2 * (self.rows * self.cols > 100) + rule_flags["chain"]
        self.table = Table(pick, list(range(1, n_colors + 1)), specials)
        self.large = []
        board = self._board()
        self.cells = [[row, col] for row, line in enumerate(board) for col, text in enumerate(line) if text != "#"]
        self.keys = {"moves": self.between(4, 12), "colors": n_colors, "rules": rules}
        self.keys |= {"obstacles": self.table.declared, "board": "\n".join(map(" ".join, board))}
        self.keys |= {"specials": self.table.own_specials, "pairs": self.table.pairs}
        if "unless_blocked" in str(self.table.declared):
            self.keys["paths"] = self._paths(board)
        for name in self.some(("gravity", "spawners", "scoring"), 2):
            self.keys[name] = getattr(self, "_" + name)()
        for name in self.some(("conveyors", "portals", "exits", "scatter", "boosters"), 5):
            self.keys[name] = getattr(self, "_" + name)()

    def loadable(self):
        """The keys, with such goals as can be met. None if chance has made a level that the rules refuse."""
        if not (level := loaded(self.keys)):
            return None
        # Drops take turns by their text, as the product spells it.
        keys = self.keys | {key: level.to_dict()[key] for key in ("spawners", "scatter") if self.keys.get(key)}
        for _ in range(self.between(0, 4)):
            with_goal = keys | {"goals": keys.get("goals", {}) | self.table.count()}
            keys = with_goal if loaded(with_goal) else keys
        return keys

    def _rules(self):
        preset = self.pick(("classic", "saga", "saga", "royal", "royal"))
        usual = rule_flags_of(preset)
        changed = [name for name in usual if self.one_in(RARITY.get(name, 6))]
        return {"preset": preset} | {name: self.pick(OTHER_SETTINGS.get(name, (not usual[name],))) for name in changed}

    def _board(self):
        table = self.table
        cells = {(row, col): {} for row in range(self.rows) for col in range(self.cols)}
        most = max(2, len(cells) // max(5, len(table.cast)))
        for kind in sorted(table.cast, key=lambda kind: kind.size == (1, 1)):
            area = kind.size[0] * kind.size[1]
            for _ in range(self.between(1, max(1, most // area // (1 + (kind.place == "piece"))))):
                self._place(cells, kind, *self.pick(list(cells)))
        tiles = [lambda: "#", lambda: ".", table.color, *[table.special] * 2 * bool(table.specials)]
        for tile in self.some(tiles, 2):
            for cell in self.several(cells, self.between(1, 6)):
                text = tile()
                if "piece" not in cells[cell] and not (
                    cells[cell] if text == "#" else text == "." and "mark" in cells[cell]
                ):
                    cells[cell]["piece"] = [(None, text)]
        texts = {
            cell: "+".join(text for parts in at.values() for _, text in parts) or "?" for cell, at in cells.items()
        }
        return [[texts[row, col] for col in range(self.cols)] for row in range(self.rows)]

    def _place(self, cells, kind, row, col):
        """If there is room (rule 34)."""
        shifts = list(product(*map(range, kind.size)))
        area = [cells.get((row + down, col + right)) for down, right in shifts]
        side = self.pick(list(SIDES)) if kind.place == "wall" else None
        slot, room = side or kind.place, 2 if kind.place in ("floor", "cover", "mark") else 1
        slot = slot if kind.takes_room or kind.paints else kind.name
        rival = {"piece": "mark", "mark": "piece"}.get(slot)
        for at in area:
            can_ride = at and kind.shields and any(each.falls for each, _ in at.get("piece", ())) and slot == "mark"
            if (
                at is None
                or (rival in at and not can_ride)
                or len(at.get(slot, ())) == room
                or kind in dict(at.get(slot, ()))
            ):
                return
        if len({len(at.get(slot, ())) for at in area}) > 1:
            return
        self.large += [[row + down, col + right] for down, right in shifts if len(shifts) > 1 or kind.renews]
        text = self.table.wall(kind, side) if side else self.table.part(kind)
        for at in area:
            at.setdefault(slot, []).append((kind, text))

    def _gravity(self):
        if self.one_in(2):
            return self.pick(("up", "left", "right"))
        grid = [[self.pick("vv^<>")] * self.cols] * self.rows
        for _ in range(self.between(1, 3)):
            (top, bottom), (left, right) = (sorted(self.between(0, n) for _ in "ab") for n in (self.rows, self.cols))
            arrow = self.pick("v^<>")
            grid = [
                [arrow if top <= row <= bottom and left <= col <= right else old for col, old in enumerate(line)]
                for row, line in enumerate(grid)
            ]
        return "\n".join(map(" ".join, grid))

    def _conveyors(self):
        row, cells = self.between(0, self.rows - 1), [cell for cell in self.cells if cell not in self.large]
        belt = [cell for cell in cells if cell[0] == row]
        loose = self.several([cell for cell in cells if cell[0] != row], self.between(2, 6))
        return [loop for loop in self.pick(([belt], [loose], [belt[::-1], loose])) if len(loop) > 1]

    def _portals(self):
        ends = self.several(self.cells, 2 * self.between(1, 3))
        return [{"from": one, "to": other} for one, other in map(sorted, zip(ends[::2], ends[1::2], strict=False))]

    def _paths(self, board):
        ends = [cell for cell in self.cells if board[cell[0]][cell[1]] != "?"]
        lines = ([[row, col - n] for n in (2, 1, 0)] for row, col in self.several(ends, 6))
        return [[cell for cell in line if cell in self.cells] for line in lines]

    def _exits(self):
        return self.several(self.cells, self.between(1, 8))

    def _scatter(self):
        large = {kind.name: 1 for kind in self.table.cast if kind.size != (1, 1) and self.one_in(2)}
        return large | {self.table.cell_to_put(): self.between(1, 4) for _ in range(self.between(1, 2))}

    def _boosters(self):
        return [self.pick(self.table.specials) for _ in range(self.between(1, 4)) if self.table.specials]

    def _scoring(self):
        blockers = dict.fromkeys((kind.goal_name for kind in self.table.cast if kind.name in WITH_SHORTHAND), (3, 60))
        return self.sometimes(2, points=(0, 25), multiplier=(0, 2), move_left=(1000,), **blockers)

    def _spawners(self):
        entries = [self._drops()]
        if self.one_in(2):
            own = self.pick((self._drops(), {"enabled": False}, {"colors": [2, 3, 4, 5, 8]}, self._first()))
            entries.append({"cells": self.several(self.cells, self.between(1, 4))} | own)
        return entries

    def _first(self):
        if self.one_in(2):
            return {"first": [self.between(1, 5) for _ in range(self.between(1, 9))], "drops_wait": False}
        return {"first": [self.pick((self.table.color(), self.table.cell_to_put())) for _ in range(self.between(1, 5))]}

    def _drops(self):
        drops, caps = {}, {}
        for text in (self.table.cell_to_put() for _ in range(self.between(1, 3))):
            if self.one_in(2):
                timing = self.pick(({"every": 2}, {"at_least": 1}, {"at_least": 2, "every": 3}, {"every": 1}))
                # What is topped up without a limit may set itself off for ever.
                drops[text] = timing | self.sometimes(2, at_most=(2, 3)) | {"per_move": self.pick((1, 2, 5))}
                drops[text] |= self.sometimes(3, chance=(0.05,))
                if not timing.get("at_least") and self.one_in(2):
                    del drops[text]["per_move"]
            else:
                drops[text] = self.pick((0.02, 0.05))
                caps |= {text: self.between(0, 3)} if self.one_in(2) else {}
        return {"drops": drops, "caps": {text: cap for text, cap in caps.items() if isinstance(drops[text], float)}}
