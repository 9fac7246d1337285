"""From the keys that a user gave to their simplest form, and to the layout that they describe."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from match3np._board.built_in import BUILT_IN
from match3np._board.obstacle import Goal
from match3np._core.cells import MAX_SIDE
from match3np._level import routes, settings
from match3np._level.checks.diagnostic import Refusal
from match3np._level.checks.errors import require_playable
from match3np._level.grids import Grid, grid_text, read_cells, read_grid
from match3np._level.layout import Layout
from match3np._level.tokens import Piece, read_jelly, read_piece, starting_position
from match3np._level.values import LEVEL_KEYS, plain_name, table, whole

DEFAULT_SIDE = 6
MIN_COLORS_TO_REFILL = 3
_DEFAULTS: dict[str, Any] = {"goals": {}, "scoring": {}, "spawners": (), "portals": ()}
_DEFAULTS |= {"name": "", "colors": 5, "rules": "classic"}


def known_keys(given: Mapping[Any, Any]) -> dict[str, Any]:
    """The keys as we spell them. The format goes first, since a later one may have keys that we lack."""
    for key, value in given.items():
        if isinstance(key, str) and plain_name(key) == "format" and value is not None:
            settings.require_known_format(value)
    return table(given, LEVEL_KEYS, ())


def build(given: Mapping[Any, Any]) -> tuple[dict[str, Any], Layout]:
    """Check a level's keys. Levels that are written alike get equal keys back, fit for JSON."""
    keys = _DEFAULTS | {key: value for key, value in known_keys(given).items() if value is not None}
    if "moves" not in keys:
        _require_no_misplaced_moves(keys)
        raise Refusal("the key moves is missing; add the move limit, such as moves = 25")
    name = settings.read_name(keys["name"])
    moves = whole(keys["moves"], ("moves",), 1, settings.MAX_MOVES)
    rules, switches = settings.read_rules(keys["rules"])
    colors = _read_level_colors(keys["colors"], refill=switches.refill)
    pieces, jelly = _read_grids(keys)
    start, dealt = starting_position(pieces, jelly, colorless=switches.colorless)
    goals = settings.read_goals(keys["goals"])
    scoring_keys, scoring = settings.read_scoring(keys["scoring"])
    portals = routes.read_portals(keys["portals"], start)
    exits = routes.read_exits(keys.get("exits"), start)
    spawners = routes.read_spawners(keys["spawners"], start)
    weights = settings.weights_of(colors)
    layout = Layout(
        start=start,
        dealt=dealt,
        moves=moves,
        weights=weights,
        switches=switches,
        scoring=scoring,
        goals=tuple(_goal(name, amount) for name, amount in goals.items()),
        spawners=routes.place_spawners(spawners, start, portals, weights) if switches.refill else (),
        portals=portals,
        exits=exits,
    )
    named = {goal.kind for goal in layout.goals} | start.obstacles.keys()
    named |= {part.name for spawner in layout.spawners for drop in spawner.chance_drops for part in drop.filling.parts}
    layout = replace(layout, obstacles={name: kind for name, kind in BUILT_IN.items() if name in named})
    require_playable(layout, spawners)
    simplest = {"name": name, "moves": moves, "colors": colors, "rules": rules} | _grid_keys(pieces, jelly)
    if "exits" in keys:
        simplest["exits"] = [list(cell) for cell in exits]
    portal_keys = [{"from": list(entrance), "to": list(outlet)} for entrance, outlet in portals]
    optional = {"portals": portal_keys, "goals": goals, "scoring": scoring_keys, "spawners": spawners}
    return simplest | {key: value for key, value in optional.items() if value}, layout


def _goal(name: str, amount: int | str) -> Goal:
    kind = next((kind.name for kind in BUILT_IN.values() if kind.goal_name == name), "")
    return Goal(name, amount if isinstance(amount, int) else None, kind, counts_hits=kind == "jelly")


def _require_no_misplaced_moves(keys: dict[str, Any]) -> None:
    """In TOML, a key below a [section] belongs to that section."""
    for key, value in keys.items():
        last = value[-1] if isinstance(value, list) and value else value
        if isinstance(last, Mapping) and "moves" in (plain_name(str(name)) for name in last):
            place = (key,) if last is value else (key, len(value) - 1)
            raise Refusal("the key moves belongs above the first [section]", (*place, "moves"))


def _read_level_colors(value: object, *, refill: bool) -> settings.Colors:
    colors = settings.read_colors(value, ("colors",))
    count = colors if isinstance(colors, int) else len(colors)
    if refill and count < MIN_COLORS_TO_REFILL:
        message = f"needs at least {MIN_COLORS_TO_REFILL} colors, not {count}, or cascades would hardly ever end"
        raise Refusal(f"{message}; fewer are allowed with refill = false", ("colors",))
    return colors


def _read_grids(keys: dict[str, Any]) -> tuple[list[list[Piece]], list[list[int]]]:
    grids: dict[str, Grid] = {key: read_grid(keys[key], (key,)) for key in ("board", "jelly") if key in keys}
    rows, cols = _shape(keys, grids)
    pieces = read_cells(grids.get("board", [["?"] * cols] * rows), read_piece, ("board",))
    return pieces, read_cells(grids.get("jelly", [["."] * cols] * rows), read_jelly, ("jelly",))


def _shape(keys: dict[str, Any], grids: dict[str, Grid]) -> tuple[int, int]:
    """The size on which `rows`, `cols`, `board` and `jelly` all agree."""
    sides: dict[str, int] = {side: whole(keys[side], (side,), 1, MAX_SIDE) for side in ("rows", "cols") if side in keys}
    for key, grid in grids.items():
        for side, length in (("rows", len(grid)), ("cols", len(grid[0]))):
            if sides.setdefault(side, length) != length:
                other = f"{side} = {sides[side]}" if side in keys else f"the board has {sides[side]}"
                raise Refusal(f"has {length} {side}, but {other}", (key,))
    return sides.get("rows", DEFAULT_SIDE), sides.get("cols", DEFAULT_SIDE)


def _grid_keys(pieces: list[list[Piece]], jelly: list[list[int]]) -> dict[str, Any]:
    keys: dict[str, Any] = {"rows": len(pieces), "cols": len(pieces[0])}
    if any(piece.token != "?" for row in pieces for piece in row):
        keys = {"board": grid_text([[piece.token for piece in row] for row in pieces])}
    if any(map(any, jelly)):
        keys["jelly"] = grid_text([[str(layers or ".") for layers in row] for row in jelly])
    return keys
