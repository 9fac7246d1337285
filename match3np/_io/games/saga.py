"""The JSON files of Candy Crush Saga. Outside `tileMap`, the game writes the column first."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from match3np._core.cells import COLOR_NAMES, MAX_SIDE, Cell
from match3np._io.formats import Source
from match3np._io.games.draft import Draft, Slot, description, joined_cell
from match3np._io.games.fields import MAX_ENTRIES, Fields, wholes
from match3np._io.games.importer import Importer
from match3np._io.games.saga_rapids import flow_paths
from match3np._level.building import MIN_COLORS_TO_REFILL
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.keys import MAX_AMOUNT, MAX_PERIOD
from match3np._level.obstacles.kind import MAX_COUNTDOWN, MAX_LAYERS
from match3np._level.syntax import is_json, parse
from match3np._level.values import items, whole

GAME = description(__file__)


Codes = frozenset[int]
CodeGrid = dict[Cell, Codes]  # without the gaps

CODES = GAME["codes"]
INGREDIENT_CANNON = 27
CAKE = ((0, 0), (0, 1), (1, 0), (1, 1))


def parts_by_code(kinds: Mapping[str, list[int]]) -> dict[int, str]:
    """The text of each code, from each kind's codes by layers."""
    return {
        code: f"{name}:{layers}" if len(codes) > 1 else name
        for name, codes in kinds.items()
        for layers, code in enumerate(codes, 1)
    }


_PIECES, _MARKS, _COATS, _COVERS = (parts_by_code(CODES[group]) for group in ("pieces", "marks", "coats", "covers"))
_WALLS = {
    code + offset: f"{name}.{side}{colon}{layers}"
    for code, text in parts_by_code(CODES["walls"]).items()
    for name, colon, layers in [text.partition(":")]
    for offset, side in enumerate(("top", "bottom", "left", "right"))
}
_SPECIALS = {int(code): letter for code, letter in CODES["specials"].items()}
_COLORLESS = {int(code): name for code, name in CODES["colorless"].items()}
_CHANNELS = {int(code): sides for code, sides in CODES["channels"].items()}
_COLORS = {codes["candy"]: str(COLOR_NAMES.index(name) + 1) for name, codes in GAME["colors"].items()}
_REFUSED = {
    code: name
    for name, entry in GAME["refused"].items()
    for first, last in entry.get("codes", ())
    for code in range(first, last + 1)
}
_KNOWN = {*_PIECES, *_MARKS, *_COATS, *_COVERS, *_WALLS, *_SPECIALS, *_COLORS, *CODES["jelly"], *CODES["ignored"]}
_KNOWN |= {code for code in CODES.values() if isinstance(code, int)} | {INGREDIENT_CANNON, *map(int, GAME["drops"])}
_KNOWN |= {codes["cannon"] for codes in GAME["colors"].values()} | {*_COLORLESS, *_CHANNELS, *CODES["sources"]}


def code_grid(level: Fields) -> CodeGrid:
    """Each cell's codes. A level with a code that we cannot play is refused, with the names of all such."""
    grid, rows = {}, items(level.get("tileMap"), ("tileMap",), MAX_SIDE)
    for row, texts in enumerate(rows):
        for col, text in enumerate(items(texts, ("tileMap", row), MAX_SIDE)):
            if not isinstance(text, str) or (codes := _codes(text)) is None:
                raise Refusal(f"must be a row of three-digit codes, not {shown(text)}", ("tileMap", row, col))
            if CODES["gap"] not in codes:
                grid[row, col] = codes
    if not grid:
        raise Refusal("the level is blank", ("tileMap",))
    if unknown := frozenset().union(*grid.values()) - _KNOWN:
        names = list(dict.fromkeys(_REFUSED.get(code, f"code {code:03}") for code in sorted(unknown)))
        refusal = Refusal("")
        refusal.diagnostics = [Refusal(f"the {name} is not supported").diagnostic for name in names]
        raise refusal
    return grid


@functools.lru_cache(4096)
def _codes(text: str) -> Codes | None:
    if not re.fullmatch(r"([0-9]{3}){0,64}", text):
        return None
    codes = (int(text[start : start + 3]) for start in range(0, len(text), 3))
    return frozenset(CODES["aliases"].get(str(code), code) for code in codes) or frozenset([CODES["gap"]])


def _cells_with(grid: CodeGrid, *codes: int) -> list[Cell]:
    """The cells that have any of the codes."""
    return [cell for cell, present in grid.items() if not present.isdisjoint(codes)]


def _read_board(draft: Draft, grid: CodeGrid) -> None:
    """Cells keep the row and column that they have in the game."""
    n_rows, n_cols = (max(places) + 1 for places in zip(*grid, strict=True))
    draft.board = [["#"] * n_cols for _ in range(n_rows)]
    draft.jelly = [[0] * n_cols for _ in range(n_rows)]
    for (row, col), codes in grid.items():
        draft.board[row][col], draft.jelly[row][col] = _contents(codes)
    _cut_cakes(draft, _cells_with(grid, *CODES["pieces"]["cake"]))


def _cut_cakes(draft: Draft, cells: list[Cell]) -> None:
    """Each quarter has its own two slices, which a large obstacle cannot. So they are covers, which its cake counts."""
    for number in range(1, len(cells) // len(CAKE) + 1):
        quarters = [(cells[0][0] + down, cells[0][1] + right) for down, right in CAKE]
        if not set(quarters) <= set(cells):
            break
        cells, cake, slices = [cell for cell in cells if cell not in quarters], f"cake_{number}", f"slices_{number}"
        draft.obstacles[cake] = GAME["patterns"]["cake"] | {
            "on_count": {"when": {slices: len(CAKE)}, "becomes": "cake_bomb"}
        }
        draft.obstacles[slices] = GAME["patterns"]["slices"]
        for row, col in quarters:
            draft.board[row][col] = draft.board[row][col].replace("cake", f"{cake}+{slices}")
    if cells:
        raise Refusal("a cake bomb must fill 2x2 cells", ("tileMap",), cell=cells[0])


@functools.lru_cache(4096)
def _contents(codes: Codes) -> tuple[str, int]:
    """The cell, and its layers of jelly."""

    def texts(meanings: dict[int, str]) -> list[str]:
        return [text for code, text in meanings.items() if code in codes]

    def first(meanings: dict[int, str]) -> str:
        return next(iter(texts(meanings)), "")

    piece, marks = first(_PIECES), [first(_MARKS), first(_COATS)]
    if piece:
        marks[0] = ""
    else:
        color, special = first(_COLORS), first(_SPECIALS)
        is_candy = color or special or any(marks) or CODES["candy"] in codes
        piece = first(_COLORLESS) or (f"{color or '?'}{special}" if is_candy else ".")
    jelly = max((layers for layers, code in enumerate(CODES["jelly"], 1) if code in codes), default=0)
    return joined_cell((piece, *marks, *texts(_COVERS), *texts(_WALLS))), jelly


_DROPS = {int(code): drop for code, drop in GAME["drops"].items()}
_CANNON_COLORS = {codes["cannon"]: name for name, codes in GAME["colors"].items()}

_Drops = dict[int, tuple[str, dict[str, int]]]  # by a cannon's code: the cell, and when it drops


def _read_routes(draft: Draft, level: Fields, grid: CodeGrid) -> None:
    """Add them all to a draft that has its goals."""
    steps = _steps(level, "portals") if "portals" in level or _cells_with(grid, CODES["portal"]) else []
    portals = [{"from": start, "to": end} for start, end in steps if start in grid and end in grid]
    draft.other_keys |= {"portals": portals, "conveyors": _loops(level), "spawners": _spawners(draft, level, grid)}
    if any(CODES["entry"] in grid[portal["to"]] for portal in portals):
        draft.note("portal_at_entry")
    if moulds := _cells_with(grid, *CODES["pieces"]["mould"]):
        channels = {cell: _CHANNELS[min(grid[cell] & _CHANNELS.keys())] for cell in _cells_with(grid, *_CHANNELS)}
        draft.other_keys["paths"] = flow_paths(channels, _cells_with(grid, *CODES["sources"]), moulds)
    if "ingredients" in draft.goals:
        draft.other_keys["exits"] = _cells_with(grid, CODES["exit"])


def _steps(level: Fields, name: str) -> list[tuple[Cell, Cell]]:
    steps = []
    for key, entry in level.items(name):
        if not isinstance(entry, list) or len(entry) < 2:
            raise Refusal(f"must be a list that starts with two cells, not {shown(entry)}", key)
        (col, row), (to_col, to_row) = (wholes(cell, key, 2) for cell in entry[:2])
        steps.append(((row, col), (to_row, to_col)))
    return steps


def _loops(level: Fields) -> list[list[Cell]]:
    following, loops = dict(_steps(level, "gates") if "gates" in level else ()), []
    if following.keys() != set(following.values()):
        raise Refusal("a conveyor that is no closed loop is not supported", ("gates",))
    while following:
        loop = [min(following)]
        while (cell := following.pop(loop[-1])) != loop[0]:
            loop.append(cell)
        loops.append(loop)
    return [loop for loop in loops if len(loop) > 1]


def _spawners(draft: Draft, level: Fields, grid: CodeGrid) -> list[dict[str, Any]]:
    drops = _timed_drops(level, grid) | _ingredient_drop(draft, level, grid)
    # Old levels have no cannons, and drop some things at every entry.
    everywhere = {INGREDIENT_CANNON} if not _cells_with(grid, INGREDIENT_CANNON) else set()
    if not _cells_with(grid, CODES["cannon"]):
        everywhere |= {
            code for code, drop in _DROPS.items() if drop.get("without_cannons") and not _cells_with(grid, code)
        }
    alike: dict[Codes, list[Cell]] = {}
    for cell in _cells_with(grid, CODES["entry"]):
        alike.setdefault((grid[cell] | everywhere) & {*drops, *_CANNON_COLORS}, []).append(cell)
    spawners: list[dict[str, Any]] = [{"enabled": False}]
    for codes, cells in alike.items():
        colors = [name for code, name in _CANNON_COLORS.items() if code in codes]
        optional = {"colors": colors, "drops": dict(drop for code, drop in drops.items() if code in codes)}
        spawners.append({"cells": cells, "enabled": True} | {key: value for key, value in optional.items() if value})
    if any("drops" in spawner for spawner in spawners):
        draft.note("drops")
    return spawners


def _timing(**numbers: int) -> dict[str, int]:
    return {name: min(number, MAX_PERIOD) for name, number in numbers.items() if number}


def _timed_drops(level: Fields, grid: CodeGrid) -> _Drops:
    """Despite its name, `...Max` is a number to top up to."""
    drops = {}
    for code, drop in _DROPS.items():
        at_least, every = min(level.count(f"{drop['prefix']}Max"), len(grid)), level.count(f"{drop['prefix']}Spawn")
        if at_least or every:
            layers = f":{min(level.count(drop['layers']) or 1, MAX_LAYERS)}" if "layers" in drop else ""
            # Topped up without limit, each could set off the next with its second blast, for ever.
            per_move = at_least + bool(every) if drop.get("blasts_twice") and at_least else drop.get("per_move", 0)
            drops[code] = drop["cell"] + layers, _timing(at_least=at_least, every=every, per_move=per_move)
    return drops


def _ingredient_drop(draft: Draft, level: Fields, grid: CodeGrid) -> _Drops:
    if draft.goals.get("ingredients", 0) <= len(_cells_with(grid, *CODES["pieces"]["ingredient"])):
        return {}
    at_least, at_most = (min(level.count(f"{name}IngredientsOnScreen"), len(grid)) for name in ("num", "maxNum"))
    every = level.count("ingredientSpawnDensity")
    if not at_least and not every:
        at_least = at_most or 1
    at_most = at_most and max(at_most, at_least)
    return {INGREDIENT_CANNON: ("ingredient", _timing(at_least=at_least, every=every, at_most=at_most))}


_MODES = {
    "Light up": ("jelly",),
    "Order": ("orders",),
    "Drop down": ("ingredients",),
    "Jelly Drop down": ("jelly", "ingredients"),
    "Jelly Order": ("jelly", "orders"),
    "Order Drop Down": ("orders", "ingredients"),
    "Rainbow Rapids": ("moulds",),
    "Rainbow Rapids Jelly": ("moulds", "jelly"),
    "Rainbow Rapids Order": ("moulds", "orders"),
    "Rainbow Rapids Drop Down": ("moulds", "ingredients"),
    "Classic moves": ("score",),
    "Classic": ("score",),
}
_INSTANCES = {int(item): name for item, name in GAME["orders"]["things"].items()}
_INSTANCES |= {codes["order"]: name for name, codes in GAME["colors"].items()}
_LAYERS = {int(item): name for item, name in GAME["orders"]["layers"].items()}
_REFUSED_ORDERS = {item: name for name, entry in GAME["refused"].items() for item in entry.get("orders", ())}
_FISH = next(int(code) for code, letter in CODES["specials"].items() if letter == "f")


def _read_goals(draft: Draft, level: Fields, grid: CodeGrid) -> None:
    """Set the goals of a draft that has its board and stars."""
    wanted = level.meaning("gameModeName", _MODES)
    if "score" in wanted:
        draft.ask("score", draft.slots["stars.0"][0])
    if "jelly" in wanted:
        draft.goals["jelly"] = "all"
    if "moulds" in wanted:
        draft.goals["mould"] = level.whole("rainbowRapidsTargets", 1)
    for key, amount in level.items("ingredients") if "ingredients" in wanted else ():
        draft.ask("ingredients", Slot(key, whole(amount, key, 0, MAX_AMOUNT)))
    for order in level.records("_itemsToOrder") if "orders" in wanted else ():
        draft.goals |= _goals_for(draft, grid, order.whole("item"), order.whole("quantity"), order.key)


def add_order_locks(draft: Draft, level: Fields, grid: CodeGrid) -> None:
    """Each order that opens locks gets a kind of its own."""
    uncovered = set(_cells_with(grid, CODES["order_lock"]))
    for key, entry in level.items("orlocks") if uncovered else ():
        left, top, width, height, item, quantity = wholes(entry, key, 6)
        cells = {(row, col) for row, col in uncovered if top <= row < top + height and left <= col < left + width}
        uncovered -= cells
        if not cells or not (goals := _goals_for(draft, grid, item, quantity, key)):
            continue
        if len(goals) > 1:
            raise Refusal(f"an order lock that counts {' and '.join(goals)} together is not supported", key)
        goal, amount = goals.popitem()
        name = f"lock_{quantity}_{goal}"
        draft.obstacles[name] = GAME["patterns"]["order_lock"] | {"opens_at": {goal: amount}}
        for row, col in cells:
            before, crystal, after = draft.board[row][col].partition("+crystal")  # which lies on top
            draft.board[row][col] = f"{before}+{name}{crystal}{after}"
        draft.note("order_lock")
    if uncovered:
        raise Refusal("no entry of orlocks tells what opens this order lock", ("tileMap",), cell=min(uncovered))


def _goals_for(draft: Draft, grid: CodeGrid, item: int, quantity: int, key: Key) -> dict[str, Any]:
    if item not in _INSTANCES and item not in _LAYERS:
        raise Refusal(f"the {_REFUSED_ORDERS.get(item, f'order item {item}')} is not supported", key)
    name = _INSTANCES.get(item) or _LAYERS[item]
    if not quantity:
        return {}
    if name == "fish" and _cells_with(grid, *CODES["pieces"]["bobber"]):
        # A bobber's fish count in the game, but here they are no specials.
        n_placed = min(len(_cells_with(grid, _FISH)), quantity - 1)
        if n_placed:
            draft.note("split_order")
        return ({"fish": n_placed} if n_placed else {}) | {"bobber": {"hits": quantity - n_placed}}
    return {name: {"hits": quantity} if item in _LAYERS else quantity}


_FILE_NAME = re.compile(r"episode(\d{1,6})level(\d{1,2})", re.IGNORECASE)
_OWN_KEYS = re.compile(r'"(tileMap|gameModeName)"\s*+:', re.IGNORECASE)
_FIRST_DREAMWORLD_EPISODE = 1201
_MADE = parts_by_code(GAME["made"])


def level_number(stem: str) -> int | None:
    """The place in the game of `episode3level2`. The first two episodes have 10 levels, and the others 15."""
    if not (found := _FILE_NAME.fullmatch(stem)):
        return None
    episode, level = int(found[1]), int(found[2])
    return 10 * (episode - 1) + level if episode <= 2 else 15 * episode - 25 + level


def _colors(level: Fields) -> list[str]:
    names = list(GAME["colors"])
    count = level.whole("numberOfColours", 1, len(names))
    if count < MIN_COLORS_TO_REFILL:
        raise Refusal(f"fewer than {MIN_COLORS_TO_REFILL} colors are not supported", ("numberOfColours",))
    preferred = wholes(
        level.get("preferredColors", None) or [*range(count)], ("preferredColors",), count, len(names) - 1
    )
    return [names[index] for index in preferred]


def _set_mixers(draft: Draft, level: Fields, codes: CodeGrid) -> None:
    if not _cells_with(codes, *GAME["codes"]["pieces"]["mixer"]):
        return
    made = []
    for key, item in level.items("evilSpawnerElements"):
        if whole(item, key, 0, MAX_ENTRIES) not in _MADE:
            first, last = GAME["refused"]["bonbon blitz"]["made"]
            what = "bonbon blitz" if first <= item <= last else f"item {item}" if item else "any blocker"
            raise Refusal(f"a magic mixer that makes {what} is not supported", key)
        made.append(_MADE[item])
    if not made:
        raise Refusal("a magic mixer with no list of what it makes is not supported", ("evilSpawnerElements",))
    count, every = level.whole("evilSpawnerAmount", 1), level.whole("evilSpawnerInterval", 1)
    draft.obstacles["mixer"] = {"makes": {"what": made, "count": count, "every": every, "unless_hit": True}}


class Saga(Importer):
    name, use = "Candy Crush Saga", "saga"

    def recognizes(self, source: Source) -> bool:
        return is_json(source.text) and len({key.lower() for key in _OWN_KEYS.findall(source.text)}) == 2

    def draft(self, source: Source) -> Draft:
        level, draft = Fields(parse(source.text)), Draft(GAME, source)
        named = _FILE_NAME.fullmatch(source.path.stem)
        if level.get("isOwlModeEnabled", False) is True or (named and int(named[1]) >= _FIRST_DREAMWORLD_EPISODE):
            raise Refusal("Dreamworld's moon scale is not supported")
        codes = code_grid(level)
        _read_board(draft, codes)
        in_seconds = str(level.get("gameModeName")).lower() == "classic"
        limit = "timeLimit" if in_seconds else "moveLimit"
        draft.set_limit(Slot((limit,), level.whole(limit)), in_seconds=in_seconds)
        draft.colors = _colors(level)
        scores = wholes(level.get("scoreTargets"), ("scoreTargets",), 3)
        draft.set_stars([Slot(("scoreTargets", index), score) for index, score in enumerate(scores)])
        _set_mixers(draft, level, codes)
        _read_goals(draft, level, codes)
        add_order_locks(draft, level, codes)
        _read_routes(draft, level, codes)
        if draft.uses("candy_bomb"):
            draft.obstacles["candy_bomb"] = {
                "countdown": min(level.whole("pepperCandyExplosionTurns", 1), MAX_COUNTDOWN)
            }
        if "ingredients" in draft.goals and draft.uses("lucky"):
            # A lucky candy serves only orders.
            draft.obstacles["ingredient"] = {"like": "ingredient", "as_needed": False}
        return draft

    def level_name(self, source: Source) -> str:
        return str(level_number(source.name) or source.name)
