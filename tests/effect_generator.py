"""Effects with any sensible mix of triggers, cells and actions, for the obstacles, specials and pairs of a table."""

from tests.choosing import Chooser

LINES = ("row", "column", "cross", "left", "right", "up", "down")
DRAWN = (["x.x", "...", "x.."], ["..x.x"], [".x.", "xxx", ".x.", "...", ".x."])
AREAS = (3, 5, "plus", "row", "left", "color", *DRAWN)
SETS = ("plain", "tile", "obstacle", "needed", "any", "red", "blue")


class EffectTables(Chooser):
    def __init__(self, pick, table):
        super().__init__(pick)
        self.table, self.kind, self.trigger = table, None, ""
        self.targets = [kind.name for kind in table.cast if not (kind.paints or kind.renews)] or ["box"]

    def of_obstacle(self, kind):
        self.kind, triggers = (
            kind,
            self.some(("on_hit", "on_removed"), 3) + self.some(("on_move", "on_count", "on_rest"), 7),
        )
        return {name: self._effects(name) for name in triggers if kind.takes_room or name != "on_hit"}

    def of_special(self, name, row):
        is_preset, keys = name in ("wrapped", "striped"), {}
        if not is_preset and self.one_in(3):
            keys["like"] = self.pick(("striped", "wrapped", "color_bomb", "fish"))
        if not keys or self.one_in(3):
            keys["on_fired"] = self._effects("on_fired")
        if self.one_in(3) and name != "wrapped":
            keys |= {
                "on_fired": [{"blast": "line"} | self.sometimes(3, width=(3,), length=(2,))],
                "turns": not self.one_in(3),
            }
        return keys | ({"on_made": self._effects("on_made")} if "on_made" not in row and self.one_in(6) else {})

    def pairs(self):
        names = {
            tuple(sorted(self.pick([*self.table.specials, "any"]) for _ in "ab")) for _ in range(self.between(1, 4))
        }
        return {
            "+".join(pair[:: self.pick((1, -1))]): {} if self.one_in(8) else self._effects("pair")
            for pair in sorted(names)
        }

    def _effects(self, trigger):
        self.trigger = trigger
        effects = [self._when() | self._actions() for _ in range(self.pick((1, 1, 1, 2, 3)))]
        return effects if effects[1:] else effects[0]

    def _when(self):
        keys = {"when": self.table.count()} if self.trigger == "on_count" else {}
        if self.trigger in ("on_hit", "on_move"):
            keys |= self.sometimes(3, every=(2, 3))
        if self.trigger == "on_move":
            keys |= self.sometimes(3, unless_hit=(True,))
        if self.trigger in ("on_move", "on_count", "on_rest") and self.one_in(3):
            keys |= self.pick(({"unless_joined": self.pick(self.targets)}, {"unless_blocked": True}))
        return keys

    def _actions(self):
        if self.trigger == "on_rest":
            pieces = self.table.kinds_at("piece") + self.table.kinds_at("cover")
            if pieces and self.one_in(2):
                return {"put": self.pick(pieces).name, "at_most": self.between(1, 3)} | self.sometimes(
                    6, while_needed=(True,)
                )
            return {"remove": self.pick((True, self.pick(self.targets)))}
        if self.trigger in ("on_fired", "pair") and self.one_in(8):
            return {"blast": self.pick((3, "cross")), "again": True}
        names = ["blast", "blast", "put", "fish", "hits", "recolor", "move", "remove", "fire"]
        names += ["becomes"] * 2 * (not self.kind or self.kind.place != "wall")
        keys = {}
        for name in self.several(names, self.pick((1, 1, 1, 2))):
            keys |= getattr(self, "_" + name)()
        is_aimed = keys.keys() & {"blast", "put", "recolor", "remove", "fire", "move"} and self.one_in(3)
        is_mover = (
            self.kind
            and self.kind.place in ("piece", "mark")
            and self.kind.size == (1, 1)
            and self.trigger != "on_removed"
        )
        return keys | ({"at": self._aim()} if is_aimed or ("move" in keys and not is_mover) else {})

    def _set(self):
        return self.pick(
            (
                self.pick(SETS),
                self.pick(self.targets),
                [self.pick(self.targets), self.pick([*self.table.specials, "green"])],
            )
        )

    def _aim(self):
        at = {"pick": self.pick((1, 1, 2, 3, "all"))} | self.sometimes(3, within=(2, 1, 3, 0))
        at |= {"of": self._set()} if self.one_in(2) or at["pick"] == "all" else {}
        prefer = [self._set() for _ in range(self.pick((0, 0, 1, 2)))] + self.pick(([], [], ["nearest"], ["best"]))
        return at | ({"prefer": prefer} if prefer else {})

    def _special(self):
        return "partner" if self.trigger == "pair" and self.one_in(2) else self.pick(self.table.specials)

    def _blast(self):
        shape = self.pick(
            (1, 3, "row", "column", 5, "plus", "color", "ahead", "board", self.pick(LINES), self.pick(DRAWN))
        )
        keys = {"blast": shape} | self.sometimes(4, strength=(2, 3, "all"))
        keys |= self.sometimes(4, width=(3,), length=(1, 3)) if shape in (*LINES, "ahead") else {}
        return keys | ({"converts": self._special()} if self.table.specials and self.one_in(8) else {})

    def _fire(self):
        return {"fire": self._special()} | self.sometimes(4, area=AREAS) if self.table.specials else self._blast()

    def _fish(self):
        return {"fish": self.between(1, 3)}

    def _hits(self):
        return {"hits": self.pick(self.targets)}

    def _remove(self):
        return {"remove": bool(self.kind and self.one_in(2)) or self.pick(self.targets)}

    def _cells(self):
        cells = ["needed" if self.one_in(5) else self.table.cell_to_put() for _ in range(self.pick((1, 1, 1, 2, 3)))]
        if cells[1:] and (self.trigger == "pair" or self.one_in(2)):
            return {cell: self.between(1, 3) for cell in cells}
        return cells if cells[1:] else cells[0]

    def _becomes(self):
        alike = [other.name for other in self.table.cast if self.kind and other.size == self.kind.size != (1, 1)]
        return {"becomes": self.pick(alike) if alike and self.one_in(2) else self._cells()}

    def _put(self):
        return {"put": self._cells()} | self.sometimes(2, area=AREAS) | self.sometimes(5, at_most=(2, 6))

    def _recolor(self):
        return {"recolor": self.pick(("own", "red", 2))} | self.sometimes(3, area=AREAS)

    def _move(self):
        keys = {"move": self.pick(("up", "left", "ahead", "upstream", "downstream", "down", "right"))}
        return keys | self.sometimes(3, destroys=(self.targets, self.targets[:1]), stopped_by=self.targets)
