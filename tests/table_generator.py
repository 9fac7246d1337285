"""Tables of obstacles and specials with any sensible mix of traits and effects, and the cells that name them."""

from tests.choosing import Chooser
from tests.effect_generator import EffectTables
from tests.reference.board import SIDES
from tests.reference.kinds import WITH_SHORTHAND, Kinds, catalog
from tests.reference.specials import PRESET_CODES

NAMES = ("ant", "drum", "egg", "gong", "moss", "urn", "yarn")
SPECIAL_NAMES = ("comet", "dart", "nova", "wrapped", "striped")
MOST_KINDS = 32
ODD_KINDS = (
    {"place": "floor", "marker": True},
    {"place": "floor", "buried": True},
    {"place": "floor", "buried": True, "anywhere": True},
    {"place": "cover", "renews": True},
    *({"shrinks": way} for way in ("left", "down")),
    {"passable": True},
    {"passable": True, "swaps": True, "hit_by": []},
    {"size": [2, 2], "layers": 5, "once": True},
    {"size": [2, 2], "colors": "all"},
    {"colors": ["red", "red", "green"], "hit_by": ["beside"]},
    {"size": [1, 2], "colors": ["blue", "red", "red", "green"], "layers": 3},
)
WAYS_TO_HIT = ("blast", "beside", "clear_beside", "match", "clear")


class Table(Chooser):
    """`declared` is a level's `obstacles`. `cast` has those kinds, and some of the catalog."""

    def __init__(self, pick, colors, specials):
        super().__init__(pick)
        self.colors, self.specials = colors, list(specials)
        self.own_specials = {
            name: self._own_special() for name in self.several(SPECIAL_NAMES, self.pick((0, 0, 1, 2, 3)))
        }
        self.specials += [name for name, row in self.own_specials.items() if row.get("on_made") != "fire"]
        is_full = self.one_in(25)
        names = [f"kind{n}" for n in range(MOST_KINDS)] if is_full else self.several(NAMES, self.between(1, 5))
        borrowed = self.several(list(WITH_SHORTHAND if is_full else catalog()), self.between(0, 3))
        self.has_paint = "carpet" in borrowed
        self.declared = {name: self._own_traits(is_full) for name in names}
        kinds = Kinds(self.declared, {}, [1] * len(colors))
        self.cast = [kinds[name] for name in (*names, *borrowed)]
        for kind in self.cast[: len(names)]:
            if not (kind.paints or kind.buried or kind.renews):
                self.declared[kind.name] |= self._links(kind)
        effects = EffectTables(pick, self)
        for name, row in self.own_specials.items():
            row |= effects.of_special(name, row)
        self.pairs = effects.pairs() if self.specials and self.one_in(3) else {}

    def kinds_at(self, place, *, any_size=False):
        return [kind for kind in self.cast if kind.place == place and (any_size or can_be_put(kind))]

    def _own_special(self):
        makers = ("line4", "corner", "line5", "square", "none", 4, 5, 6, ["line4", "square"])
        row = self.sometimes(2, made_by=makers) | self.sometimes(4, colorless=(True,), points=(50,))
        return row | self.sometimes(6, on_made=("fire",))

    def _own_traits(self, is_full):
        if self.one_in(8):
            return dict(self.pick(ODD_KINDS))
        if self.one_in(25):
            return {"charges": True, "color": self.pick(self.colors), "layers": self.pick((1, 4, 12))}
        if not self.has_paint and self.one_in(10):
            self.has_paint = True
            return {"place": "floor", "paints": True} | self.sometimes(2, points=(7,))
        if not is_full and self.one_in(10):
            return {"like": self.pick([name for name in catalog() if name != "carpet"])}
        place = self.pick(("piece", "floor", "cover", "mark", "wall", "piece"))
        traits = {"place": place} | getattr(self, "_of_" + place)()
        traits |= self.sometimes(3, layers=(2, 3, 7, 12, 63) if "size" in traits else (2, 2, 3, 7), points=(5, 100))
        traits |= self.sometimes(6, lasting=(True,), stops_lines=(True,), color=self.colors, as_needed=(False,))
        if place == "piece" and not traits.keys() & {"size", "lasting"}:
            traits |= self.sometimes(3, unravels=(True,))
        if place != "wall":
            traits |= self.sometimes(10, countdown=(3, 8, 15, 127))
        if self.one_in(2) or place == "wall":
            shields = traits.get("shields", place != "mark")
            ways = WAYS_TO_HIT[
                : 3 if place == "wall" else 4 if place == "piece" or (shields and place != "floor") else 5
            ]
            traits["hit_by"] = self.some(ways, 2)
        return traits

    def _size(self):
        return self.sometimes(4, size=([2, 2], [1, 2], [2, 1], [1, 3], [3, 2]))

    def _of_piece(self):
        traits = self._size() or self.pick(({}, {"falls": True}, {"falls": True, "exits": True}))
        return traits | self.sometimes(6, shields=(False,), swaps=(False, "size" not in traits))

    def _of_floor(self):
        return self._size() | self.sometimes(3, shields=(False,))

    def _of_cover(self):
        manner = self.pick(({}, {"hides": True}, {"swaps": True}, {"lasting": True}))
        return manner | self.sometimes(2, holds=(False,)) | self.sometimes(3, shields=(False,))

    def _of_mark(self):
        return self.sometimes(2, shields=(True,)) | self.sometimes(4, swaps=(False, True), falls=(False,))

    def _of_wall(self):
        return {}

    def _links(self, kind):
        """The traits that name other kinds."""
        links = EffectTables(self.pick, self).of_obstacle(kind)
        if kind.place != "wall" and kind.takes_room and self.one_in(3):
            links["makes"] = self._making(kind)
        if self.one_in(12):
            links["counts_as"] = self.pick([other.name for other in self.cast if not other.paints])
        if self.one_in(8):
            links["opens_at"] = self.count()
        return links

    def _making(self, kind):
        hosts = [name for name, traits in self.declared.items() if traits.get("makes", {}).get("shared")]
        if self.one_in(3 if hosts else 10):
            return {"joins": self.pick(hosts or ["chocolate"])} if kind.name not in hosts else {}
        itself = can_be_put(kind) and self.one_in(3)
        what = kind.name if itself else [self.cell_to_put() for _ in range(self.pick((1, 1, 2, 3)))]
        rule_flags = self.sometimes(3, unless_hit=(True,), shared=(True,), bare=(True,))
        return {"what": what} | rule_flags | self.sometimes(3, count=(2, 3), every=(2, 3), reach=(1, 2, 3))

    def count(self):
        """One goal, whether or not the level can meet it."""
        about = self.pick(("kind", "kind", "kind", "color", "special", "score"))
        if about == "kind":
            kind, amount = self.pick(self.cast), self.pick((1, 2, 4, 9, "all", "all"))
            return {kind.goal_name: {"hits": amount} if kind.lasting or self.one_in(4) else amount}
        if about == "special" and self.specials:
            return {self.pick(self.specials): self.between(1, 4)}
        return {"score": self.pick((200, 3000))} if about == "score" else {self.pick(self.colors): self.pick((6, 40))}

    def part(self, kind):
        if kind.name in WITH_SHORTHAND or kind.colors or kind.renews or not kind.takes_room or not self.one_in(4):
            return kind.name
        return f"{kind.name}:{self.pick((5, 12, 30) if kind.countdown else (1, 2, 4))}"

    def wall(self, kind, side=None):
        name, colon, number = self.part(kind).partition(":")
        return f"{name}.{side or self.pick(list(SIDES))}{colon}{number}"

    def color(self):
        return str(self.pick(self.colors))

    def special(self):
        name = self.pick(self.specials)
        if name not in PRESET_CODES:
            return self.pick(("", f"{self.color()}+")) + name
        letter = {"striped": self.pick("hv"), "wrapped": "w", "fish": "f"}.get(name)
        return self.pick(("?", "?", self.color(), "")) + letter if letter else "*"

    def cell_to_put(self):
        """Rule 42."""
        piece, pieces = "", self.kinds_at("piece")
        if is_obstacle := bool(pieces) and not self.one_in(2):
            piece = self.part(self.pick(pieces))
        elif self.one_in(2):
            piece = self.pick((self.special(), self.pick(self.specials))) if self.specials else self.color()
        places = ("floor", "cover") if is_obstacle else ("floor", "mark", "cover")
        others = [self.pick(self.kinds_at(p)) for p in places if self.kinds_at(p) and self.one_in(3 if piece else 2)]
        return "+".join(filter(None, [piece, *map(self.part, others)])) or self.color()


def can_be_put(kind):
    return kind.size == (1, 1) and kind.takes_room and not kind.renews and kind.place != "wall"
