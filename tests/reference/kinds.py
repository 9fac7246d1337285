"""Rule 34: the table of obstacles, with every default worked out."""

import re
import tomllib
from functools import cache
from pathlib import Path

from tests.reference.effects import as_list, effects_in
from tests.reference.tiles import color_number

CATALOG = Path(__file__).parents[2] / "match3np/_level/obstacles/catalog.toml"
PLACES = ("floor", "piece", "mark", "cover", "wall")
WITH_SHORTHAND = ("jelly", "lock", "crate", "chocolate", "swirl", "ingredient", "stone")
TRIGGERS = ("on_hit", "on_removed", "on_count", "on_move", "on_rest", "makes")
SPELLED = {"S": "stone", "C": "chocolate", "@": "swirl", "I": "ingredient"}
PLURALS = {"lock": "locks", "crate": "crates", "swirl": "swirls", "ingredient": "ingredients"}
HIT_BY = {
    "floor": ["clear", "blast"],
    "piece": ["beside", "blast"],
    "mark": ["match", "blast"],
    "cover": ["match", "blast"],
    "wall": [],
}


@cache
def catalog():
    entries = tomllib.loads(CATALOG.read_text(encoding="utf-8"))
    return {name: traits for name, traits in entries.items() if name != "shorthands"}


def traits_of(name, declared):
    """As they are written, with those of any kind that it is `like`."""
    traits = declared[name] if name in declared else catalog()[name]
    if "like" not in traits:
        return traits
    like = singular(traits["like"])
    base = traits_of(like, {} if like == name else declared)
    if "what" in base.get("makes", {}):  # one that is like a kind that makes itself makes itself too
        what = [re.sub(rf"\b{like}\b", name, text) for text in as_list(base["makes"]["what"])]
        base = base | {"makes": base["makes"] | {"what": what}}
    return base | traits


def singular(goal_name):
    return next((name for name, plural in PLURALS.items() if plural == goal_name), goal_name)


def colors_in(colors, weights):
    if isinstance(colors, list):
        return list(map(color_number, colors))
    least = min(colors["at_least"], max(weights)) if colors != "all" else 0
    return [color for color, weight in enumerate(weights, 1) if weight and weight >= least]


class Kind:
    def __init__(self, name, traits, weights=(1, 1, 1, 1, 1)):
        get = traits.get
        self.name = name
        self.goal_name = PLURALS.get(name, name)
        self.order = (list(WITH_SHORTHAND).index(name) if name in WITH_SHORTHAND else len(WITH_SHORTHAND), name)
        self.place = get("place", "piece")
        self.colors = colors_in(get("colors", []), weights)
        self.layers = get("layers", len(self.colors) or 1)
        self.paints = get("paints", False)
        self.buried, self.anywhere, self.renews = get("buried"), get("anywhere"), get("renews")
        self.passable, self.charges, self.shrinks = get("passable"), get("charges"), get("shrinks")
        self.takes_room = not (self.paints or self.buried or get("marker"))
        is_never_hit = self.renews or self.charges or not self.takes_room
        self.hit_by = set(as_list(get("hit_by", [] if is_never_hit else HIT_BY[self.place])))
        self.color = color_number(traits["color"]) if "color" in traits else 0
        self.lasting = get("lasting", False)
        self.falls = get("falls", False)
        self.swaps = get("swaps", get("falls", self.place == "mark"))
        self.exits = get("exits", False)
        self.stops_lines = get("stops_lines", False)
        self.unravels = get("unravels", False)
        self.size = tuple(get("size", (1, 1)))
        self.holds = get("holds", self.place == "cover" or (self.place == "mark" and not get("falls", True)))
        self.hides = get("hides", False)
        self.shields = get("shields", self.place not in ("mark", "wall") and self.takes_room and not self.renews)
        self.countdown = get("countdown", 0)
        self.makes = get("makes", {})
        if self.makes and "joins" not in self.makes:
            self.makes = self.makes | {"what": as_list(self.makes.get("what", name))}
        self.is_whole = bool(get("once") or self.colors)
        self.is_solid = self.is_whole or self.lasting or self.shrinks or self.charges or self.size != (1, 1)
        self.counts_as = host if (host := singular(get("counts_as"))) != name else None
        self.effects = self._effects(traits)
        self.on_hit, self.on_removed = ([e for e in self.effects if e.trigger == name] for name in TRIGGERS[:2])
        self.as_needed = get("as_needed", True)
        self.points = get("points", 0)

    def _effects(self, traits):
        """With those that its other traits stand for."""
        typed = {name: list(as_list(traits.get(name, []))) for name in TRIGGERS[:-1]}
        typed["on_count"] += [{"when": traits["opens_at"], "remove": True}] if traits.get("opens_at") else []
        typed["on_rest"] += [{"if": "uncovered", "remove": True}] * bool(self.buried)
        typed["on_rest"] += [{"if": "charged", "remove": True}] * bool(self.charges)
        typed["on_rest"] += [{"put": "renewed cell"}] * bool(self.renews)
        if "what" in (makes := self.makes):
            only_itself = all(
                re.fullmatch(rf"(\?\+)?{self.name}(:\d+)?", SPELLED.get(text, text)) for text in makes["what"]
            )
            at = {
                "pick": makes.get("count", 1),
                "of": "bare cell" if makes.get("bare") else "free cell",
                "prefer": "nearest",
            }
            at |= {"within": reach} if (reach := makes.get("reach", int(only_itself))) else {}
            typed["makes"] = {"put": makes["what"], "at": at, "unless_hit": makes.get("unless_hit")}
        return [
            effect
            for n, name in enumerate(TRIGGERS)
            for effect in effects_in(typed.get(name, []), name, (2, self.order, n), owner=self)
        ]

    def __repr__(self):
        return self.name


class Kinds(dict):
    """The kinds that a level has named so far."""

    def __init__(self, declared, scoring, weights=(1, 1, 1, 1, 1), specials=()):
        self.declared, self.weights, self.specials = declared, weights, specials
        self.scoring = scoring

    def __missing__(self, name):
        kind = self[name] = Kind(name, traits_of(name, self.declared), self.weights)
        if name in WITH_SHORTHAND:
            kind.points = self.scoring.get(name, self.scoring.get(kind.goal_name, 0)) or kind.points
        return kind

    def of_goal(self, goal_name):
        return self[singular(goal_name)]

    def in_order(self):
        return sorted(self.values(), key=lambda kind: kind.order)
