"""From the keys that a user gave to their simplest form, and to the layout that they describe."""

import contextlib
import re
from collections.abc import Callable, Mapping, Set
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.cells import MAX_COLORS
from match3np._level import flow, plain_keys, routes
from match3np._level.cell_notation import Kinds
from match3np._level.checks.errors import faults, unreachable_goals
from match3np._level.checks.warnings import lesser_problems, loading_warnings
from match3np._level.diagnostics import MAX_ERRORS, Diagnostic, Errors, Refusal
from match3np._level.game_file import GameFile, game_path, read_game, with_defaults_of
from match3np._level.goals import goals_of, read_goals
from match3np._level.keys import (
    CELL_KEYS,
    DECLARING_KEYS,
    DEFAULTS,
    GRID_KEYS,
    LEVEL_KEYS,
    SCHEMA_KEY,
    SHARED_KEYS,
    LevelKeys,
)
from match3np._level.layout import Layout
from match3np._level.obstacles.declarations import read_declarations
from match3np._level.specials.declarations import read_pairs, read_specials
from match3np._level.starting import Start, read_start
from match3np._level.values import choice, open_table, plain_name, read_field, table
from match3np._level.vocabulary import in_use, kinds_of

_BEHIND_ALL = {"use", "colors", *SHARED_KEYS}  # these decide what the other keys mean
_GRIDS = {*CELL_KEYS, *GRID_KEYS}
_ON_THEIR_OWN = {"name", "moves", "colors", "rules", "scoring", "stars", "boosters", "meta", "goals", "scatter"}


class Home(NamedTuple):
    """What a level gets from the place of its file."""

    folder: Path = Path()  # `use` starts from here
    name: str = ""
    game: GameFile | None = None  # for a level that has no `use`


NO_HOME = Home()


class Kept(NamedTuple):
    """What an edit leaves as it was, and so need not be read again. The checks of the whole level always run."""

    keys: Mapping[str, Any] = {}  # as their readers gave them
    kinds: Kinds | None = None
    start: Start | None = None


NOTHING_KEPT = Kept()


def kept_of(keys: dict[str, Any], layout: Layout, kinds: Kinds, changed: Set[str]) -> Kept:
    """Of a level with these keys in their simplest form."""
    if changed & _BEHIND_ALL:
        return NOTHING_KEPT
    read, start = {key: keys[key] for key in keys.keys() & _ON_THEIR_OWN}, None
    if not changed & _GRIDS:
        start = Start({key: keys[key] for key in keys.keys() & _GRIDS}, layout.start, layout.dealt, layout.gravity)
        read |= {"spawners": keys.get("spawners", []), "portals": layout.portals, "conveyors": layout.conveyors}
        read |= {"paths": layout.paths}
    return Kept({key: read[key] for key in read.keys() - changed}, kinds, start)


# What stands in for a key that is wrong.
_MOST_LENIENT = {"colors": MAX_COLORS, "rules": {"preset": "saga", "square": True}}


class Reader:
    """Reads key after key, so that one error neither hides the next nor causes it."""

    def __init__(self, given: Mapping[Any, Any], home: Home, kept: Kept) -> None:
        self.errors, self.kept = Errors(), kept
        self.simplest: dict[str, Any] = {}
        self._broken: set[str] = set()  # kinds whose declaration is wrong
        typed: dict[str, Any] = {}
        with self.errors:
            keys = {key: given[key] for key in given if key != SCHEMA_KEY}
            open_table(keys, (), lambda name, key: choice(name, LEVEL_KEYS, key, "key"), typed.setdefault, "key")
        typed = {key: value for key, value in typed.items() if value is not None}
        self.game = home.game
        if (use := typed.pop("use", None)) not in (None, ""):
            named = self.need(lambda: read_game(game_path(use, home.folder)))
            self.game = with_defaults_of(home.game, named) if home.game else named
        if self.game and use != "":
            typed = self.need(self.game.under, typed)
        self.given: dict[str, Any] = DEFAULTS | {"name": home.name} | typed

    def read(self, key: str, read: Callable[..., Any], *known: Any, absent: Any = None) -> Any:
        """The key in its simplest form, or something in its place if it is absent or wrong."""
        if key not in self.given:
            return absent
        with self.errors:
            self.simplest[key] = self.kept.keys[key] if key in self.kept.keys else read(self.given[key], *known)
            return self.simplest[key]
        return _MOST_LENIENT.get(key, absent)

    def need(self, work: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """A step without which nothing further can be read."""
        with self.errors:
            return work(*args, **options)
        return self.finish()

    def is_wrong(self, *keys: str) -> bool:
        return any(plain_name(str(name)) in keys for error in self.errors.diagnostics for name in error.key[:1])

    def read_goals(self, kinds: Kinds) -> dict[str, Any]:
        """If some goals are wrong, the others."""
        goals = self.read("goals", read_goals, kinds, absent={})
        if self.is_wrong("goals") and isinstance(self.given.get("goals"), Mapping):
            for name in list(self.given["goals"])[:MAX_ERRORS]:
                with contextlib.suppress(Refusal):
                    goals |= read_goals({name: self.given["goals"][name]}, kinds)
        return goals

    def read_kinds(self) -> Kinds:
        """An obstacle whose declaration is wrong goes on as one without traits."""
        declared = self.given.get("obstacles", {})
        if self.kept.kinds:
            self.simplest |= {key: self.given.get(key, {}) for key in DECLARING_KEYS}
            return self.kept.kinds
        self.read("specials", read_specials)
        self.read("pairs", read_pairs)
        while not self.is_wrong("specials", "pairs"):
            n_errors = len(self.errors.diagnostics)
            with self.errors:
                self.simplest["obstacles"] = read_declarations(declared)
                return kinds_of(_MOST_LENIENT | self.simplest)
            broken = {plain_name(str(error.key[1])) for error in self.errors.diagnostics[n_errors:] if error.key[1:]}
            if broken <= self._broken or len(self.errors.diagnostics) >= MAX_ERRORS:
                break
            self._broken |= broken
            declared = {name: {} if plain_name(str(name)) in broken else declared[name] for name in declared}
        return self.finish()

    def may_explain(self, name: str) -> bool:
        """Whether an error in a cell speaks of this name, as when a typo is why a goal finds too few."""
        return any(name in _words_of(error) for error in self.errors.diagnostics if error.cell)

    def finish(self) -> Any:
        """Refuse the level if anything is wrong. Of a kind that is declared wrongly, only that is told."""
        self.errors.diagnostics = [
            error
            for error in dict.fromkeys(self.errors.diagnostics)
            if (error.key and error.key[0] in DECLARING_KEYS) or self._broken.isdisjoint(_words_of(error))
        ]
        self.errors.refuse_if_any()


def _words_of(error: Diagnostic) -> set[str | int]:
    """The names that an error is about, which a list of all names is not."""
    return {*re.findall(r"\w+", error.message.partition("use one of")[0]), *error.key[1:]}


MIN_COLORS_TO_REFILL = 3


class Built(NamedTuple):
    keys: dict[str, Any]  # fit for JSON, and equal for levels that are written alike
    layout: Layout
    kinds: Kinds  # all that the level could name
    game: GameFile | None


def known_keys(given: Mapping[Any, Any]) -> dict[str, Any]:
    """The keys as we spell them."""
    _require_known_format(given)
    return table(given, LEVEL_KEYS, ())


def _require_known_format(given: Mapping[Any, Any]) -> None:
    """This goes first, since a later format may have keys that we lack."""
    for key, value in given.items():
        if (
            value is not None
            and isinstance(key, str)
            and (key == "format" or (key not in LEVEL_KEYS and plain_name(key) == "format"))
        ):
            plain_keys.require_known_format(value)


def build(given: Mapping[Any, Any], home: Home = NO_HOME, kept: Kept = NOTHING_KEPT) -> Built:
    """Check a level's keys. A Refusal holds all errors that can be found at once."""
    _require_known_format(given)
    reader = Reader(given, home, kept)
    if "moves" not in reader.given:
        with reader.errors:
            _refuse_for_missing_moves(reader.given)
    reader.read("name", plain_keys.read_name)
    moves = reader.read("moves", read_field, LevelKeys, ("moves",), absent=1)
    flags = plain_keys.flags_of(reader.read("rules", plain_keys.read_rules))
    weights = plain_keys.weights_of(reader.read("colors", _read_level_colors, flags.refill))
    scoring = reader.read("scoring", plain_keys.read_scoring, absent={})
    stars = reader.read("stars", plain_keys.read_stars, absent=())
    reader.read("meta", plain_keys.read_meta)
    kinds = reader.read_kinds()
    flags = replace(
        flags, square=flags.square or any("square" in kind.made_by for kind in kinds.specials.kinds.values())
    )
    boosters = reader.read("boosters", routes.read_boosters, kinds, absent=[])
    goals = goals_of(reader.read_goals(kinds), kinds)
    scatter = reader.read("scatter", routes.read_scatter, kinds, absent={})
    start: Start = kept.start or reader.need(read_start, reader.given, kinds, reader.errors)
    layout = Layout(
        start=start.position,
        dealt=start.dealt,
        moves=moves,
        weights=weights,
        flags=flags,
        specials=kinds.specials,
        scoring=plain_keys.scoring_of(scoring),
        goals=goals,
        spawners=(),
        portals=reader.read("portals", routes.read_portals, start.position, absent=()),
        exits=(),
        gravity=start.gravity,
        conveyors=reader.read("conveyors", routes.read_conveyors, start.position, absent=()),
        paths=reader.read("paths", routes.read_paths, start.position, absent=()),
        scattered=reader.need(routes.scattered, scatter, boosters, kinds),
        stars=tuple(stars),
    )
    layout = _with_routes(layout, reader, kinds)
    _check(layout, reader, kinds)
    keys = reader.simplest | start.keys
    keys["portals"] = [{"from": entrance, "to": outlet} for entrance, outlet in layout.portals]
    keys = {key: keys[key] for key in LEVEL_KEYS if key in keys and (keys[key] or key in ("name", "exits"))}
    return Built(keys, layout, kinds, reader.game)


def _check(layout: Layout, reader: Reader, kinds: Kinds) -> None:
    """Refuse a level that cannot be played, and then report its lesser problems too."""
    has_routes = not reader.is_wrong("spawners", "scatter", "boosters", "portals", "conveyors", "exits", "gravity")
    is_as_meant = has_routes and not reader.is_wrong("board", "jelly", "obstacles", "rules", "colors")
    goals = tuple(goal for goal in layout.goals if has_routes and not reader.may_explain(goal.kind))
    found = reader.errors.diagnostics
    found += [*faults(layout, reader.simplest, kinds), *unreachable_goals(layout, goals)]
    if found and is_as_meant:
        found += loading_warnings(layout) + lesser_problems(layout, reader.simplest)
    reader.finish()


def _with_routes(layout: Layout, reader: Reader, kinds: Kinds) -> Layout:
    """Spawners follow from gravity, the kinds in use from their drops, and exits from which of those are permanent."""
    heads = flow.heads(layout)
    entries = reader.read("spawners", routes.read_spawners, layout.start, heads, kinds, absent=[])
    spawners = reader.need(routes.place_spawners, entries, layout, heads, kinds) if layout.flags.refill else ()
    layout = replace(layout, spawners=spawners)
    named = {part.name for filling in layout.arrivals for part in filling.parts}
    named |= {sheet.kind.name for sheet in layout.start._sheets} | {goal.kind for goal in layout.goals if goal.kind}
    layout = replace(layout, obstacles=reader.need(in_use, named, kinds))
    exits = reader.read("exits", routes.read_exits, layout)
    return replace(layout, exits=routes.default_exits(layout) if exits is None else exits)


def _refuse_for_missing_moves(keys: dict[str, Any]) -> None:
    """In TOML, a key below a [section] belongs to that section."""
    for key, value in keys.items():
        last = value[-1] if isinstance(value, list) and value else value
        if isinstance(last, Mapping) and "moves" in (plain_name(str(name)) for name in last):
            place = (key,) if last is value else (key, len(value) - 1)
            raise Refusal("the key moves belongs above the first [section]", (*place, "moves"))
    hint = "; a game file is checked with the levels that use it" if "obstacles" in keys and "board" not in keys else ""
    raise Refusal(f"the key moves is missing; add the move limit, such as moves = 25{hint}")


def _read_level_colors(value: object, refill: bool) -> plain_keys.Colors:
    colors = plain_keys.read_colors(value, ("colors",))
    count = colors if isinstance(colors, int) else len(colors)
    if refill and count < MIN_COLORS_TO_REFILL:
        message = f"needs at least {MIN_COLORS_TO_REFILL} colors, not {count}, or cascades would hardly ever end"
        raise Refusal(f"{message}; fewer are allowed with refill = false", ("colors",))
    return colors
