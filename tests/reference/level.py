"""A level's keys, with every default worked out."""

from functools import cache, partial
from types import SimpleNamespace

from tests.reference.board import SIDES, step
from tests.reference.effects import as_list
from tests.reference.goals import read_goal
from tests.reference.kinds import PLACES, TRIGGERS, Kinds, singular
from tests.reference.matches import neighbor_table
from tests.reference.routes import Routes
from tests.reference.spawners import read_spawners, weights_of
from tests.reference.specials import Specials
from tests.reference.streams import column_order, weight_bounds
from tests.reference.tiles import BY_CHANCE, COLOR_NAMES, HOLE, NO_TILE, Tile, new_tile
from tests.reference.tokens import Part, Written, read_cell, tokens_of

CLASSIC = {"refill": True, "wrapped_size": 3, "wrapped_twice": True}
CLASSIC |= dict.fromkeys(("chain", "striped", "wrapped", "color_bomb", "square", "colorless", "tap", "slide"), False)
SAGA = CLASSIC | {"striped": True, "wrapped": True, "color_bomb": True, "slide": True}
ROYAL = SAGA | {"square": True, "colorless": True, "tap": True, "wrapped_size": 5, "wrapped_twice": False}
PRESETS = {"classic": CLASSIC, "saga": SAGA, "royal": ROYAL}
SAME_IN_ALL_PRESETS = {"blasted_bomb": "fires", "fish_count": 1, "damage": "wave"}
SAME_IN_ALL_PRESETS |= dict.fromkeys(
    ("holes_stop", "bomb_hits_beside", "avoid_runs", "one_special", "blast_only", "any_special", "lines_paint"), False
)
SAME_IN_ALL_PRESETS |= dict.fromkeys(("shields_stop_paint", "shields_muffle", "swap_into_empty"), False)
SCORING = {"points": 10, "multiplier": 1, "striped": 0, "wrapped": 0, "color_bomb": 0, "fish": 0, "move_left": 0}


def rule_flags_of(rules):
    rules = {"preset": rules} if isinstance(rules, str) else dict(rules)
    return SAME_IN_ALL_PRESETS | PRESETS[rules.pop("preset", "classic")] | rules


class Level:
    def __init__(self, keys):
        self.moves = keys.get("moves", 30)
        self.rules = SimpleNamespace(**rule_flags_of(keys.get("rules", "classic")))
        self.scoring = SCORING | keys.get("scoring", {})
        self.color_bounds = weight_bounds(weights_of(keys.get("colors", 5)))
        self.specials = Specials(keys, self.rules)
        self.rules.square |= "square" in self.specials.makers
        self.kinds = Kinds(keys.get("obstacles", {}), self.scoring, weights_of(keys.get("colors", 5)), self.specials)
        self.read = cache(partial(read_cell, kinds=self.kinds))  # the text of a cell
        self._read_board(keys)
        by_column = sorted(self.cells, key=column_order)
        self.pairs = {side: [(cell, step(cell, way)) for cell in by_column] for side, way in SIDES.items()}
        self.neighbors = neighbor_table(self.rows, self.cols)
        goals = [read_goal(name, amount, self.kinds) for name, amount in keys.get("goals", {}).items()]
        self.goals = {goal.name: goal for goal in sorted(goals, key=lambda goal: goal.order(self.specials))}
        scatter = [text for text, count in sorted(keys.get("scatter", {}).items()) for _ in range(count)]
        self.scattered = [self.read(text) for text in [*scatter, *keys.get("boosters", ())]]
        self._name_the_other_kinds(keys)
        self._sum_up_effects()
        self.paths = [[tuple(cell) for cell in path] for path in keys.get("paths", ())]
        self.conveyors = [[tuple(cell) for cell in loop] for loop in keys.get("conveyors", ())]
        self.routes = Routes(self, keys)
        self.spawners = read_spawners(self, keys) if self.rules.refill else []
        self.timed_drops = list(dict.fromkeys(drop for spawner in self.spawners for drop in spawner.timed))
        self.piece_kinds = [kind for kind in self.kinds.values() if kind.place == "piece"]
        self.has_exiting_kind = any(kind.exits for kind in self.piece_kinds)
        self.has_passable_kind = any(kind.passable for kind in self.piece_kinds)
        self.paint = next((kind for kind in self.kinds.values() if kind.paints), None)
        self.paintable = {cell for cell in self.cells if self._n_floors(cell) < 2} - self.routes.permanent - self.sealed

    def like_of(self, text):
        """Rule 32: a kind, or the name of a special or a color."""
        tile, parts, _ = self.read(text)
        if parts:
            return sorted((self.kinds[part.name] for part in parts), key=lambda kind: PLACES.index(kind.place))[-1]
        return self.specials.of(tile.special).name if tile.special else COLOR_NAMES[tile.color - 1]

    def _read_board(self, keys):
        jelly = tokens_of(keys.get("jelly", ""))
        rows, cols = (len(jelly), len(jelly[0])) if jelly else (keys.get("rows", 6), keys.get("cols", 6))
        texts = tokens_of(keys["board"]) if "board" in keys else [["?"] * cols] * rows
        self.rows, self.cols = len(texts), len(texts[0])
        self.tiles, self.parts, self.cells = [[] for _ in texts], {}, []
        for row, line in enumerate(texts):
            for col, text in enumerate(line):
                tile, parts, _ = self.read(text)
                if jelly and jelly[row][col] in "123":
                    parts = [Part(self.kinds["jelly"].name, int(jelly[row][col])), *parts]
                if tile is None:
                    tile = NO_TILE if any(self.kinds[part.name].place == "piece" for part in parts) else Tile(BY_CHANCE)
                self.tiles[row].append(new_tile(*tile, self.specials))
                self.cells += [(row, col)] * (tile != HOLE)
                if parts:
                    self.parts[row, col] = parts

    def _name_the_other_kinds(self, keys):
        """Looking a kind up makes it one of the level's."""
        for entry in keys.get("spawners", ()):
            for text in (*entry.get("drops", ()), *entry.get("first", "").split()):
                self.read(text)
        self.effects, self.counts, read = [], {}, set()
        new = self.specials.all_effects() if self.specials.declared or self.specials.declared_pairs else []
        while new or self.kinds.keys() - read:
            for kind in [self.kinds[name] for name in self.kinds.keys() - read]:
                read.add(kind.name)
                new += kind.effects
                for name in filter(None, (kind.counts_as, kind.makes.get("joins"))):
                    self.kinds.of_goal(name)
            for effect in new:
                for text in (*effect.texts("put", "becomes"), *map(singular, effect.texts("hits"))):
                    self.read(text)
                for count in effect.get("when", {}).items():
                    self.counts[effect] = read_goal(*count, self.kinds)
            self.effects, new = self.effects + new, []

    def _sum_up_effects(self):
        effects, kinds = self.effects, self.kinds.in_order()
        self.triggered = {name: [e for kind in kinds for e in kind.effects if e.trigger == name] for name in TRIGGERS}
        self.hit_by_effects = {singular(effect.get("hits")) for effect in effects}
        self.removed_by_effects = {
            singular(name) for each in effects for name in (*each.removes, *each.texts("destroys"))
        }
        moving = [effect for effect in effects if "move" in effect]
        moved = {
            name for each in moving for name in (as_list(each["at"].get("of")) if "at" in each else [each.owner.name])
        }
        self.moved_kinds = {
            kind
            for kind in kinds
            if kind.name in map(singular, moved) and kind.size == (1, 1) and kind.place == "piece"
        }
        self.sealed = {
            cell for cell, parts in self.parts.items() if any(self.kinds[part.name].renews for part in parts)
        }
        self.renewed = {}
        for row, col in self.sealed:
            tile, present = self.tiles[row][col], [(part, self.kinds[part.name]) for part in self.parts[row, col]]
            parts = [part for part, kind in present if kind.place in ("piece", "mark") and kind.size == (1, 1)]
            if parts or tile != NO_TILE:
                self.renewed[row, col] = Written(None if tile == NO_TILE else tile, parts, False)

    def special_named(self, effect, key):
        """The codes that it may be. A partner that fires keeps its stripe."""
        if effect[key] == "partner":
            return [effect.partner] if key == "fire" else self.specials.of(effect.partner).codes
        tile, _, either_stripe = self.read(effect[key])
        return self.specials.of(tile.special).codes if either_stripe else [tile.special]

    def _n_floors(self, cell):
        kinds = [self.kinds[part.name] for part in self.parts.get(cell, ())]
        return sum(kind.place == "floor" and kind.takes_room for kind in kinds)
