"""From the keys that a user gave to their simplest form, and to the layout that they describe."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.cells import HOLE, MAX_COLORS
from match3np._level import arrivals, flow, routes, settings
from match3np._level.cells import Kinds
from match3np._level.checks.diagnostic import Errors, Refusal
from match3np._level.checks.errors import faults, unreachable_goals
from match3np._level.conforming import read_field
from match3np._level.goals import goals_of, read_goals
from match3np._level.keys import LEVEL_KEYS, LevelKeys
from match3np._level.layout import Layout
from match3np._level.obstacles.table import in_use, kinds_of, read_declarations
from match3np._level.shared_file import with_shared
from match3np._level.starting import Start, read_start
from match3np._level.values import choice, open_table, plain_name, table

MIN_COLORS_TO_REFILL = 3
_DEFAULTS: dict[str, Any] = {"name": "", "colors": 5, "rules": "classic"}
# What stands in for a key that is wrong, so that it causes no further errors.
_MOST_LENIENT = {"colors": MAX_COLORS, "rules": {"preset": "saga", "square": True}, "moves": 1}
_BESIDE_THE_GAME = {"name", "moves", "stars", "meta"}


class Built(NamedTuple):
    keys: dict[str, Any]  # fit for JSON, and equal for levels that are written alike
    layout: Layout
    kinds: Kinds  # all that the level could name


def known_keys(given: Mapping[Any, Any]) -> dict[str, Any]:
    """The keys as we spell them."""
    _require_known_format(given)
    return table(given, LEVEL_KEYS, ())


def _require_known_format(given: Mapping[Any, Any]) -> None:
    """This goes first, since a later format may have keys that we lack."""
    for key, value in given.items():
        if isinstance(key, str) and plain_name(key) == "format" and value is not None:
            settings.require_known_format(value)


class _Reader:
    """Reads key after key, and goes on after an error as far as what follows does not depend on it."""

    def __init__(self, given: Mapping[Any, Any], default_name: str) -> None:
        self.errors, self.simplest, self.wrong = Errors(), dict[str, Any](), set[str]()
        typed: dict[str, Any] = {}
        with self.errors:
            open_table(given, (), lambda name, key: choice(name, LEVEL_KEYS, key, "key"), typed.setdefault, "key")
        self.given = _DEFAULTS | {"name": default_name} | {key: typed[key] for key in typed if typed[key] is not None}

    def read(self, key: str, read: Callable[..., Any], *known: Any, absent: Any = None) -> Any:
        if key not in self.given:
            return absent
        with self.errors:
            self.simplest[key] = read(self.given[key], *known)
            return self.simplest[key]
        self.wrong.add(key)
        return _MOST_LENIENT.get(key, absent)

    def need(self, work: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """A step without which nothing further can be read."""
        with self.errors:
            return work(*args, **options)
        return self.errors.refuse_if_any()


def build(given: Mapping[Any, Any], folder: Path | None = None, default_name: str = "") -> Built:
    """Check a level's keys. A Refusal tells of all errors that can be found at once."""
    _require_known_format(given)
    reader = _Reader(given, default_name)
    if "moves" not in reader.given:
        with reader.errors:
            _refuse_for_missing_moves(reader.given)
    if "use" in reader.given:
        reader.given = reader.need(with_shared, reader.given, folder)
    reader.read("name", settings.read_name)
    moves = reader.read("moves", read_field, LevelKeys, ("moves",), absent=1)
    switches = settings.switches_of(reader.read("rules", settings.read_rules))
    weights = settings.weights_of(reader.read("colors", _read_level_colors, switches.refill))
    scoring = reader.read("scoring", settings.read_scoring, absent={})
    stars = reader.read("stars", settings.read_stars, absent=())
    boosters = reader.read("boosters", arrivals.read_boosters, absent=[])
    reader.read("meta", settings.read_meta)
    kinds = _read_kinds(reader, settings.points_of_built_ins(scoring))
    goals = goals_of(reader.read("goals", read_goals, kinds, absent={}), kinds)
    scatter = reader.read("scatter", arrivals.read_scatter, kinds, absent={})
    start: Start = reader.need(read_start, reader.given, kinds, colorless=switches.colorless)
    layout = Layout(
        start=start.position,
        dealt=start.dealt,
        moves=moves,
        weights=weights,
        switches=switches,
        scoring=settings.scoring_of(scoring),
        goals=goals,
        spawners=(),
        portals=reader.read("portals", routes.read_portals, start.position, absent=()),
        exits=(),
        gravity=start.gravity,
        conveyors=reader.read("conveyors", routes.read_conveyors, start.position, absent=()),
        scattered=reader.need(arrivals.scattered, scatter, boosters, kinds),
        stars=tuple(stars),
    )
    layout = _with_routes(layout, reader, kinds)
    reader.errors.diagnostics += faults(layout, reader.simplest, kinds)
    if reader.wrong <= _BESIDE_THE_GAME | _MOST_LENIENT.keys():
        reader.errors.diagnostics += unreachable_goals(layout)
    reader.errors.refuse_if_any()
    keys = reader.simplest | start.keys
    keys["portals"] = [{"from": entrance, "to": outlet} for entrance, outlet in layout.portals]
    return Built(
        {key: keys[key] for key in LEVEL_KEYS if key in keys and (keys[key] or key in ("name", "exits"))}, layout, kinds
    )


def _read_kinds(reader: _Reader, points: tuple[int, ...]) -> Kinds:
    declared = reader.read("obstacles", read_declarations, absent={})
    if "obstacles" in reader.wrong:
        reader.errors.refuse_if_any()
    return reader.need(kinds_of, declared, points)


def _with_routes(layout: Layout, reader: _Reader, kinds: Kinds) -> Layout:
    """Spawners follow from gravity, the kinds in use from their drops, and exits from which of those are permanent."""
    ahead = flow.cells_ahead(layout, past_holes=True)
    heads = sorted(set(flow.cells_of(layout.start.board != HOLE)) - set(ahead.values()))
    entries = reader.read("spawners", arrivals.read_spawners, layout.start, heads, kinds, absent=[])
    spawners = reader.need(arrivals.place_spawners, entries, layout, heads, kinds) if layout.switches.refill else ()
    fillings = {drop.filling for spawner in spawners for drop in (*spawner.chance_drops, *spawner.timed_drops)}
    named = {part.name for filling in (*fillings, *layout.scattered) for part in filling.parts}
    named |= {sheet.kind.name for sheet in layout.start._sheets} | {goal.kind for goal in layout.goals if goal.kind}
    layout = replace(layout, spawners=spawners, obstacles=reader.need(in_use, named, kinds))
    exits = reader.read("exits", routes.read_exits, layout)
    return replace(layout, exits=routes.default_exits(layout, ahead) if exits is None else exits)


def _refuse_for_missing_moves(keys: dict[str, Any]) -> None:
    """In TOML, a key below a [section] belongs to that section."""
    for key, value in keys.items():
        last = value[-1] if isinstance(value, list) and value else value
        if isinstance(last, Mapping) and "moves" in (plain_name(str(name)) for name in last):
            place = (key,) if last is value else (key, len(value) - 1)
            raise Refusal("the key moves belongs above the first [section]", (*place, "moves"))
    raise Refusal("the key moves is missing; add the move limit, such as moves = 25")


def _read_level_colors(value: object, refill: bool) -> settings.Colors:
    colors = settings.read_colors(value, ("colors",))
    count = colors if isinstance(colors, int) else len(colors)
    if refill and count < MIN_COLORS_TO_REFILL:
        message = f"needs at least {MIN_COLORS_TO_REFILL} colors, not {count}, or cascades would hardly ever end"
        raise Refusal(f"{message}; fewer are allowed with refill = false", ("colors",))
    return colors
