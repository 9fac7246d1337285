"""Rules 14, 21 and 60: the tables `specials` and `pairs`, over those of the presets."""

from tests.reference.effects import as_list, effects_in
from tests.reference.tiles import PRIMED, PRIMED_WIDE

PRESET_CODES = {"striped": (1, 2), "wrapped": (3,), "color_bomb": (5,), "fish": (4,)}
FLAGS = {"striped": "striped", "wrapped": "wrapped", "color_bomb": "color_bomb", "fish": "square"}
OWN_CODES = [*range(9, 14), *range(17, 22), *range(25, 30)]


def presets(rules):
    """The rows of the specials, and of the pairs."""
    seek = {"pick": rules.fish_count, "prefer": ["needed"]}
    specials = {
        "striped": {"made_by": "line4", "on_fired": {"blast": "line"}},
        "wrapped": {"made_by": "corner", "on_fired": {"blast": rules.wrapped_size, "again": rules.wrapped_twice}},
        "color_bomb": {"made_by": "line5", "colorless": True, "on_fired": {"blast": "color"}},
        "fish": {"made_by": "square", "on_fired": {"blast": 1, "at": seek}},
    }
    pairs = {
        "striped+striped": {"blast": "cross"},
        "striped+wrapped": {"blast": "cross", "width": 3},
        "wrapped+wrapped": {"blast": rules.wrapped_size + 2, "again": rules.wrapped_twice},
        "color_bomb+color_bomb": {"blast": "board"},
        "fish+fish": [{"blast": 1, "at": seek}] * 3,
    }
    pairs |= {
        f"color_bomb+{name}": {"blast": "color", "converts": "partner"} for name in ("striped", "wrapped", "fish")
    }
    return specials, pairs | {f"fish+{name}": {"fire": "partner", "at": seek} for name in ("striped", "wrapped")}


class Primed(int):
    """The code of a special between its two blasts. It knows what it was, and its second blast."""

    def __new__(cls, code, special, effects):
        primed = super().__new__(cls, code)
        primed.special, primed.effects = special, effects
        return primed


class Special:
    def __init__(self, name, row, lineage, rules):
        self.name, self.row, self.lineage = name, row, lineage
        self.colorless = rules.colorless or row.get("colorless") or name == "color_bomb"
        self.is_fleeting = row.get("on_made") == "fire"
        self.fired = fired = [entry for entry in as_list(row.get("on_fired", [])) if entry]
        shapes = [entry.get(key) for entry in fired for key in ("blast", "area")]
        self.has_stripe, self.takes_color = "line" in shapes, "color" in shapes
        self.heeds_way = any("ahead" in (entry.get("blast"), entry.get("move")) for entry in fired)
        self.is_centered = not (self.takes_color or any("at" in entry or entry.get("fish") for entry in fired))
        self.codes, self.made_by = PRESET_CODES.get(name), []


class Specials(dict):
    """By name."""

    def __init__(self, keys, rules):
        self.declared, self.declared_pairs = keys.get("specials", {}), keys.get("pairs", {})
        self.rows, self.pair_rows = presets(rules)
        codes = iter(OWN_CODES)
        for name in [*PRESET_CODES, *sorted(self.declared.keys() - PRESET_CODES.keys())]:
            special = self[name] = Special(name, *self._whole(name), rules)
            special.codes = special.codes or tuple(next(codes) for _ in range(1 + special.has_stripe))
        self.of_code = {code: special for special in self.values() for code in special.codes}
        self.makers = self._makers(rules)
        for maker, special in self.makers.items():
            special.made_by.append(maker)
        self.on_made, self.on_fired = {}, {}
        for code, special in self.of_code.items():
            line = "column" if code == special.codes[-1] != special.codes[0] else "row"
            made = [] if special.is_fleeting else special.row.get("on_made", [])
            self.on_made[code] = effects_in(made, "on_made", (1, code, 0), line=line)
            self.on_fired[code] = effects_in(special.fired, "on_fired", (1, code, 1), line=line)

    def _whole(self, name):
        own = self.declared.get(name, {})
        if own.get("like", name) == name:
            return self.rows.get(name, {}) | own, [name]
        base, lineage = self._whole(own["like"])
        return base | own, [name, *lineage]

    def _makers(self, rules):
        """Those that name a shape come last, and so take it over."""
        makers = {}
        for special in sorted(
            self.values(), key=lambda s: ("made_by" in self.declared.get(s.name, ()), s.name not in FLAGS)
        ):
            if "made_by" in self.declared.get(special.name, ()) or getattr(rules, FLAGS.get(special.name, ""), True):
                makers |= dict.fromkeys(set(as_list(special.row.get("made_by", []))) - {"none"}, special)
        return makers

    def of(self, code):
        return code.special if isinstance(code, Primed) else self.of_code[code]

    def effects_of(self, code):
        return code.effects if isinstance(code, Primed) else self.on_fired[code]

    def primed(self, code, effects, *, is_pair=False):
        """What it stays as, or None."""
        second = [effect for effect in effects if effect.get("again")]
        is_wide = is_pair and not (self.declared or self.declared_pairs)
        return Primed(PRIMED_WIDE if is_wide else PRIMED, self.of(code), second) if second else None

    def pair(self, center, beside):
        """Its effects, and whether the partner is at the center."""
        rows = [(False, *entry) for entry in self.declared_pairs.items()]
        replaced = [sorted(name.split("+")) for name in self.declared_pairs]
        rows += [(True, name, row) for name, row in self.pair_rows.items() if sorted(name.split("+")) not in replaced]
        found = []
        for is_preset, name, row in rows:
            for partner_is_center, codes in enumerate(((center, beside), (beside, center))):
                lineages = [self.of(code).lineage for code in codes]
                steps = [
                    16 if member == "any" else lineage.index(member) if member in lineage else None
                    for member, lineage in zip(name.split("+"), lineages, strict=True)
                ]
                if None not in steps:
                    found.append(((is_preset, sum(steps), name, partner_is_center), row, codes))
        if not found:
            return [], False
        (*_, partner_is_center), row, codes = min(found, key=lambda entry: entry[0])
        striped = [code for code in codes if len(self.of(code).codes) == 2]
        line = "column" if striped and striped[0] == self.of(striped[0]).codes[1] else "row"
        return effects_in(row, "pair", (0,), line=line, partner=codes[1]), partner_is_center

    def all_effects(self):
        pairs = [effect for one in self.of_code for other in self.of_code for effect in self.pair(one, other)[0]]
        return [
            effect for table in (self.on_made, self.on_fired) for effects in table.values() for effect in effects
        ] + pairs
