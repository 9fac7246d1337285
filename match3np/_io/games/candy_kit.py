"""The JSON files of the Candy Match 3 Kit."""

import json
import re
from collections import Counter

from match3np._core.cells import COLOR_NAMES, MAX_SIDE
from match3np._io.foreign import another_format
from match3np._io.games.draft import Draft, Slot, Source, description, in_rows, joined_cell
from match3np._io.games.fields import Fields, one_of
from match3np._level.diagnostics import Key, Refusal
from match3np._level.syntax import is_json, json_spans, parse

GAME = description(__file__)

_NUMBERS = {name: COLOR_NAMES.index(name.lower()) + 1 for name in GAME["colors"]}
_TILES = {
    "CandyTile": {"RandomCandy": "?"} | {f"{name}Candy": str(color) for name, color in _NUMBERS.items()},
    "SpecialCandyTile": {"ColorBomb": "*"}
    | {
        f"{name}Candy{kind}": f"{color}{letter}"
        for name, color in _NUMBERS.items()
        for kind, letter in GAME["specials"].items()
    },
    "SpecialBlockTile": GAME["blocks"],
    "CollectableTile": GAME["collectables"],
}
_COLLECTABLES = tuple(GAME["collectables"].values())
_OWN_KEYS = re.compile(r'"(tiles|limitType|availableColors)"\s*+:', re.IGNORECASE)


def recognizes(text: str) -> bool:
    """Whether the text has two of the keys that only this kit writes."""
    return is_json(text) and len({key.lower() for key in _OWN_KEYS.findall(text)}) >= 2


def read(source: Source) -> Draft:
    if re.search(r'\bBlockTile"|"ColorBlock\d"', source.text):
        raise another_format("a file of Puzzle Match Kit")
    level, draft = Fields(parse(source.text)), Draft(GAME)
    _read_board(draft, level)
    in_seconds = level.choice("limitType", ("Moves", "Time")) == "Time"
    draft.set_limit(Slot(("limit",), level.whole("limit")), source, in_seconds=in_seconds)
    colors = level.items("availableColors")
    draft.colors = [one_of(color, _NUMBERS, key).lower() for key, color in colors]
    draft.slots["colors"] = [Slot(("availableColors",), len(draft.colors))]
    draft.set_stars([Slot((name,), level.whole(name)) for name in ("score1", "score2", "score3")])
    draft.has_bonus_round = level.get("awardSpecialCandies", True) is not False
    _read_goals(draft, level.records("goals"))
    _supply_collectables(draft, level)
    return draft


def span(text: str, key: Key) -> tuple[int, int] | None:
    """Where a slot's value stands."""
    found = json_spans(text)
    for name in key:
        inside = {str(typed).lower(): span for typed, span in found.inside.items()}
        if str(name).lower() not in inside:
            return None
        found = inside[str(name).lower()]
    return found.start, found.end


def colors_text(old: str, colors: list[str]) -> str:
    """The list `availableColors` with these colors, in the order and the layout that it has."""
    listed = list(re.finditer(r'"([^"]*)"', old))
    if not listed:
        return json.dumps([color.title() for color in colors])
    order = [entry[1].lower() for entry in listed]
    names = sorted(colors, key=lambda color: order.index(color) if color in order else len(order))
    gap = old[listed[0].end() : listed[1].start()] if len(listed) > 1 else ", "
    return old[: listed[0].start()] + gap.join(f'"{name.title()}"' for name in names) + old[listed[-1].end() :]


def _read_board(draft: Draft, level: Fields) -> None:
    width, height = level.whole("width", 0, MAX_SIDE), level.whole("height", 0, MAX_SIDE)
    if not width or not height:
        raise Refusal(f"the level is blank: its size is {width}x{height}", ("width",))
    tiles = level.items("tiles")
    if len(tiles) != width * height:
        raise Refusal(f"has {len(tiles)} tiles, but {width}x{height} cells need {width * height}", ("tiles",))
    cells = ["." if tile is None else _cell(draft, Fields(tile, key)) for key, tile in tiles]
    draft.board = in_rows(cells, width)


def _cell(draft: Draft, tile: Fields) -> str:
    kind = tile.choice("$type", ("HoleTile", *_TILES))
    if kind == "HoleTile":
        return "#"
    name, element = tile.choice("type", _TILES[kind]), tile.meaning("elementType", GAME["elements"])
    if name == "Unbreakable" and element:
        draft.note("buried")
        element = ""
    return joined_cell((_TILES[kind][name], element))


def _read_goals(draft: Draft, goals: list[Fields]) -> None:
    """Of two goals for one thing, the larger counts."""
    largest: dict[str, Slot] = {}
    kinds = [goal.choice("$type", ("ReachScoreGoal", "DestroyAllChocolateGoal", *GAME["goals"])) for goal in goals]
    for goal, kind in zip(goals, kinds, strict=True):
        if kind == "DestroyAllChocolateGoal":
            continue
        subject, name, field = "score", "score", "score"
        if kind in GAME["goals"]:
            ((instance_field, names),) = GAME["goals"][kind].items()
            subject = goal.choice(instance_field, names)
            name, field = names[subject], "amount"
        amount = Slot(goal.at(field), goal.whole(field))
        if amount.value and not name:
            raise Refusal(f"the goal of {amount.value} {subject} cannot be reached: nothing removes one", goal.key)
        largest[name] = max(largest.get(name, amount), amount, key=lambda slot: slot.value)
    if "DestroyAllChocolateGoal" in kinds:
        if (amount := largest.pop("chocolate", Slot((), 0))).value > _pieces(draft)["C"]:
            raise Refusal("a goal for all Chocolate and for more than the board has is not supported", amount.key)
        draft.goals["chocolate"] = "all"
    for name, amount in largest.items():
        draft.ask(name, amount)


def _pieces(draft: Draft) -> Counter[str]:
    return Counter(cell.partition("+")[0] for row in draft.board for cell in row)


def _supply_collectables(draft: Draft, level: Fields) -> None:
    """The kit drops both kinds by one chance. So they are one here, unless a spare one could pass for the other."""
    placed = Counter({name: count for name, count in _pieces(draft).items() if name in _COLLECTABLES})
    asked = Counter({name: amount for name, amount in draft.goals.items() if name in _COLLECTABLES})
    if any(asked.keys() - {spare} for spare in placed - asked):
        dropped = list(asked - placed)
    else:
        dropped = ["ingredient"] if asked else []
        draft.board = [[re.sub("|".join(_COLLECTABLES), "I", cell) for cell in row] for row in draft.board]
        for name in asked:
            del draft.goals[name]
            draft.ask("ingredients", *draft.slots.pop(f"goals.{name}"))
    if dropped:
        percent = min(level.whole("collectableChance") + 1, 100)
        draft.other_keys["spawners"] = [{"drops": dict.fromkeys(dropped, percent / 100)}]
