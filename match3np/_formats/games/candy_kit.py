"""The JSON files of the Candy Match 3 Kit."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES, MAX_SIDE
from match3np._formats.games.draft import Draft
from match3np._level.checks.diagnostic import Key, Refusal, listed, shown
from match3np._level.keys import MAX_AMOUNT, MAX_CELLS, MAX_MOVES
from match3np._level.values import items, whole

_COLORS = {name: COLOR_NAMES.index(name.lower()) + 1 for name in ("Blue", "Green", "Orange", "Purple", "Red", "Yellow")}
_SPECIALS = {"HorizontalStriped": "h", "VerticalStriped": "v", "Wrapped": "w"}
_TILES = {
    "CandyTile": {"RandomCandy": "?"} | {f"{name}Candy": str(color) for name, color in _COLORS.items()},
    "SpecialCandyTile": {"ColorBomb": "*"}
    | {f"{name}Candy{kind}": f"{color}{mark}" for name, color in _COLORS.items() for kind, mark in _SPECIALS.items()},
    "SpecialBlockTile": {"Marshmallow": "@", "Chocolate": "C", "Unbreakable": "S"},
    "CollectableTile": {"Cherry": "I", "Watermelon": "I"},
}
_LAYERS = {"None": 0, "Honey": 1, "Syrup1": 1, "Syrup2": 2, "Ice": 0}
# For each goal that counts things: the field that names the thing, and our goal for it. We have none for some.
_COUNTING_GOALS: dict[str, tuple[str, Mapping[str, str | None]]] = {
    "CollectCandyGoal": ("candyType", {name: name.lower() for name in _COLORS}),
    "CollectElementGoal": (
        "elementType",
        {"None": None, "Honey": "jelly", "Syrup1": "jelly", "Syrup2": "jelly", "Ice": "locks"},
    ),
    "CollectSpecialBlockGoal": (
        "specialBlockType",
        {"Marshmallow": "swirls", "Chocolate": "chocolate", "Unbreakable": None},
    ),
    "CollectCollectableGoal": ("collectableType", {"Cherry": "ingredients", "Watermelon": "ingredients"}),
}
_REQUIRED = object()


class _Record:
    """A JSON object of the kit, whose fields are found in any letter case."""

    def __init__(self, value: object, key: Key) -> None:
        if not isinstance(value, dict):
            raise Refusal(f"must be a table, not {shown(value)}", key)
        self.key = key
        self.fields = {name.lower(): entry for name, entry in value.items()}
        if len(self.fields) < len(value):
            raise Refusal("has a key twice, in different letter case", key)

    def get(self, name: str, default: object = _REQUIRED) -> Any:
        value = self.fields.get(name.lower())
        if value is None and default is _REQUIRED:
            raise Refusal(f"the key {name} of a Candy Match 3 Kit level is missing", self.key)
        return default if value is None else value

    def whole(self, name: str, low: int, high: int, default: object = _REQUIRED) -> int:
        return whole(self.get(name, default), (*self.key, name), low, high)

    def items(self, name: str, default: object = _REQUIRED) -> list[tuple[Key, Any]]:
        entries = items(self.get(name, default), (*self.key, name), MAX_CELLS)
        return [((*self.key, name, index), entry) for index, entry in enumerate(entries)]

    def choice(self, name: str, names: Collection[str], default: object = _REQUIRED) -> str:
        return _choice(self.get(name, default), names, (*self.key, name))


def _choice(value: object, names: Collection[str], key: Key) -> str:
    """One of the kit's names. A `$type` has a namespace before it, and may have an assembly after it."""
    word = value.split(",")[0].rpartition(".")[2].strip() if isinstance(value, str) else shown(value)
    for name in names:
        if name.lower() == word.lower():
            return name
    raise Refusal(f"{shown(word or value)} is not supported{nearest(word[:60], names)}", key)


def is_candy_kit(keys: Mapping[str, Any]) -> bool:
    """Whether a JSON file has the keys that only this kit writes."""
    return len({key.lower() for key in keys} & {"tiles", "limittype", "availablecolors"}) >= 2


def read_candy_kit(keys: dict[str, Any]) -> Draft:
    """Layout, move limit and goals."""
    level = _Record(keys, ())
    width, height = level.whole("width", 0, MAX_SIDE), level.whole("height", 0, MAX_SIDE)
    if not width or not height:
        raise Refusal(f"the level is blank: its size is {width}x{height}", ("width",))
    if level.choice("limitType", ("Moves", "Time")) == "Time":
        message = f"a time limit ({shown(level.get('limit'))} seconds) is not supported; only move limits are"
        raise Refusal(message, ("limitType",))
    draft = Draft(
        moves=level.whole("limit", 1, MAX_MOVES),
        colors=Counter(_choice(color, _COLORS, key).lower() for key, color in level.items("availableColors")),
        board=[["?"] * width for _ in range(height)],
        jelly=[[0] * width for _ in range(height)],
        stones_fall=True,
    )
    _add_tiles(draft, level.items("tiles"))
    _add_goals(draft, [_Record(goal, key) for key, goal in level.items("goals", []) if goal is not None])
    if "ingredients" in draft.goals:
        percent = min(level.whole("collectableChance", 0, MAX_AMOUNT, 0) + 1, 100)
        draft.spawners.append({"drops": {"ingredient": percent / 100}})
    return draft


def _add_tiles(draft: Draft, tiles: list[tuple[Key, Any]]) -> None:
    height, width = len(draft.board), len(draft.board[0])
    if len(tiles) != width * height:
        raise Refusal(f"has {len(tiles)} tiles, but {width}x{height} cells need {width * height}", ("tiles",))
    thawed = []
    for index, (key, tile) in enumerate(tiles):
        row, col = divmod(index, width)
        token, element = ("?", "None") if tile is None else _read_tile(_Record(tile, key))
        if element == "Ice" and token in ("C", "S"):
            thawed.append((row, col))
        elif element == "Ice":
            token += "L"
        draft.board[row][col], draft.jelly[row][col] = token, _LAYERS[element]
    if thawed:
        draft.notes.append(f"chocolate and stones take no lock, so the ice is left out at {listed(thawed)}")
    tokens = {token[0] for row in draft.board for token in row}
    differences = {
        "@": "Marshmallow becomes a swirl, which can be swapped and stops a striped tile's blast",
        "C": "Chocolate falls in the kit, but stays in place here",
        "S": "Unbreakable falls in the kit, but becomes a stone, which stays in place",
    }
    draft.notes += [note for token, note in differences.items() if token in tokens]


def _read_tile(tile: _Record) -> tuple[str, str]:
    """The tile's token, and its element."""
    kind = tile.choice("$type", ("HoleTile", *_TILES))
    if kind == "HoleTile":
        return "#", "None"
    return _TILES[kind][tile.choice("type", _TILES[kind])], tile.choice("elementType", _LAYERS, "None")


def _add_goals(draft: Draft, goals: list[_Record]) -> None:
    kinds = [goal.choice("$type", ("ReachScoreGoal", "DestroyAllChocolateGoal", *_COUNTING_GOALS)) for goal in goals]
    amounts = []
    for goal, kind in zip(goals, kinds, strict=True):
        if kind == "ReachScoreGoal":
            amounts.append(("score", "score", goal.whole("score", 0, MAX_AMOUNT)))
        elif kind in _COUNTING_GOALS:
            field, our_names = _COUNTING_GOALS[kind]
            thing, amount = goal.choice(field, our_names), goal.whole("amount", 0, MAX_AMOUNT)
            if name := our_names[thing]:
                amounts.append((name, thing, amount))
            elif amount:
                draft.notes.append(f"the goal of {amount} {thing} has no equivalent, and is left out")
    draft.ask(amounts)
    _note_jelly_kinds(draft, {thing for name, thing, amount in amounts if name == "jelly" and amount})
    if "DestroyAllChocolateGoal" in kinds:
        if "chocolate" in draft.goals:
            draft.notes.append(f"the goal of {draft.goals['chocolate']} Chocolate gives way to that of clearing it all")
        draft.goals["chocolate"] = "all"


def _note_jelly_kinds(draft: Draft, asked: set[str]) -> None:
    amount = draft.goals.get("jelly")
    if isinstance(amount, int) and amount < sum(map(sum, draft.jelly)):
        draft.notes.append(f"any layer of jelly counts toward the goal for {' and '.join(sorted(asked))}")
