"""The JSON files of the Candy Match 3 Kit."""

import json
import re
from collections import Counter

from match3np._core.cells import COLOR_NAMES, MAX_SIDE
from match3np._formats.foreign import another_format
from match3np._formats.games.draft import Draft, Slot, Source, cell_text, description, in_rows
from match3np._formats.games.records import Record, one_of
from match3np._level.checks.diagnostic import Key, Refusal
from match3np._level.syntax.json_text import entries, is_json
from match3np._level.syntax.parsing import parse, tidied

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
_OWN_KEYS = re.compile(r'"(tiles|limitType|availableColors)"\s*+:', re.IGNORECASE)


def recognizes(text: str) -> bool:
    """Whether the text has two of the keys that only this kit writes."""
    return is_json(text) and len({key.lower() for key in _OWN_KEYS.findall(text)}) >= 2


def read(source: Source) -> Draft:
    if re.search(r'\bBlockTile"|"ColorBlock\d"', source.text):
        raise another_format("a file of Puzzle Match Kit")
    level, draft = Record(parse(source.text)), Draft(GAME)
    collectables = _read_board(draft, level)
    in_seconds = level.choice("limitType", ("Moves", "Time")) == "Time"
    draft.set_limit(Slot(("limit",), level.whole("limit")), source, in_seconds=in_seconds)
    colors = level.items("availableColors", required=True)
    draft.colors = [one_of(color, _NUMBERS, key).lower() for key, color in colors]
    draft.slots["colors"] = [Slot(("availableColors",), len(draft.colors))]
    draft.set_stars([Slot((name,), level.count(name)) for name in ("score1", "score2", "score3")])
    asked = _read_goals(draft, level.records("goals"))
    if "ingredients" in draft.goals:
        percent = min(level.count("collectableChance") + 1, 100)
        draft.other_keys["spawners"] = [{"drops": {"ingredient": percent / 100}}]
        if collectables - asked:
            draft.note("surplus")
    return draft


def span(text: str, key: Key) -> tuple[int, int] | None:
    """Where a slot's value stands."""
    start = end = text.index("{")
    tidy = text[:start] + tidied(text[start:])
    for name in key:
        found = [entry for entry in entries(tidy, start) if str(entry.name).lower() == str(name).lower()]
        if not found:
            return None
        start, end = found[0].start, found[0].end
    return start, end


def colors_text(old: str, colors: list[str]) -> str:
    """The list `availableColors` with these colors, in the order and the layout that it has."""
    listed = list(re.finditer(r'"([^"]*)"', old))
    if not listed:
        return json.dumps([color.title() for color in colors])
    order = [entry[1].lower() for entry in listed]
    names = sorted(colors, key=lambda color: order.index(color) if color in order else len(order))
    gap = old[listed[0].end() : listed[1].start()] if len(listed) > 1 else ", "
    return old[: listed[0].start()] + gap.join(f'"{name.title()}"' for name in names) + old[listed[-1].end() :]


def _read_board(draft: Draft, level: Record) -> Counter[str]:
    """Fill the board, and count the collectables on it."""
    width, height = level.whole("width", 0, MAX_SIDE), level.whole("height", 0, MAX_SIDE)
    if not width or not height:
        raise Refusal(f"the level is blank: its size is {width}x{height}", ("width",))
    tiles = level.items("tiles")
    if len(tiles) != width * height:
        raise Refusal(f"has {len(tiles)} tiles, but {width}x{height} cells need {width * height}", ("tiles",))
    collectables: Counter[str] = Counter()
    cells = ["." if tile is None else _cell(draft, Record(tile, key), collectables) for key, tile in tiles]
    draft.board = in_rows(cells, width)
    return collectables


def _cell(draft: Draft, tile: Record, collectables: Counter[str]) -> str:
    kind = tile.choice("$type", ("HoleTile", *_TILES))
    if kind == "HoleTile":
        return "#"
    name, element = tile.choice("type", _TILES[kind]), tile.meaning("elementType", GAME["elements"], "None")
    collectables[name] += kind == "CollectableTile"
    if name == "Unbreakable" and element:
        draft.note("buried")
        element = ""
    return cell_text((_TILES[kind][name], element))


def _read_goals(draft: Draft, goals: list[Record]) -> Counter[str]:
    """Set the goals, and give the amounts by the kit's names. Of two goals for one thing, the larger counts."""
    largest: dict[tuple[str, str], Slot] = {}
    kinds = [goal.choice("$type", ("ReachScoreGoal", "DestroyAllChocolateGoal", *GAME["goals"])) for goal in goals]
    for goal, kind in zip(goals, kinds, strict=True):
        if kind == "DestroyAllChocolateGoal":
            continue
        thing, name, field = "score", "score", "score"
        if kind in GAME["goals"]:
            ((thing_field, names),) = GAME["goals"][kind].items()
            thing = goal.choice(thing_field, names)
            name, field = names[thing], "amount"
        amount = Slot(goal.at(field), goal.whole(field))
        largest[thing, name] = max(largest.get((thing, name), amount), amount, key=lambda slot: slot.value)
    for (thing, name), amount in largest.items():
        if name:
            draft.ask(name, amount)
        elif amount.value:
            draft.notes.append(f"the goal for {thing} is left out, since nothing removes one")
    if "DestroyAllChocolateGoal" in kinds:
        if draft.slots.pop("goals.chocolate", None):
            draft.notes.append("the goal for a number of Chocolate gives way to that of clearing it all")
        draft.goals["chocolate"] = "all"
    return Counter({thing: amount.value for (thing, _), amount in largest.items()})
