"""The JSON files of the Candy Match 3 Kit."""

import re
from collections import Counter
from pathlib import Path

from match3np._io.foreign import another_format
from match3np._io.formats import Source
from match3np._io.games.draft import Draft, Slot, description
from match3np._io.games.fields import Fields
from match3np._io.games.importer import KitImporter, span_at
from match3np._io.mapping.format import MappedFormat
from match3np._level.diagnostics import Key, Refusal
from match3np._level.level import Level
from match3np._level.syntax import is_json, json_spans

GAME = description(__file__)

_COLLECTABLES = tuple(GAME["goals"]["CollectCollectableGoal"]["collectableType"].values())
_OWN_KEYS = re.compile(r'"(tiles|limitType|availableColors)"\s*+:', re.IGNORECASE)


class CandyKit(KitImporter):
    """Its game file maps the board and the colors. Its goals and drops depend on each other, which takes code."""

    name, use = "Candy Match 3 Kit", "candy-kit"
    derived = ("spawners",)

    def recognizes(self, source: Source) -> bool:
        """By two of the keys that only this kit writes."""
        return is_json(source.text) and len({key.lower() for key in _OWN_KEYS.findall(source.text)}) >= 2

    def draft(self, source: Source) -> Draft:
        if re.search(r'\bBlockTile"|"ColorBlock\d"', source.text):
            raise another_format("a file of Puzzle Match Kit")
        draft = Draft(GAME, source, declares_all=True)
        values = (mapping := MappedFormat(draft.game)).values_of(source)
        with values.document.naming_lines():
            level = Fields(values.root.value)
            if not level.whole("width") or not level.whole("height"):
                raise Refusal("the level is blank: its size is 0", ("width",))
            keys = mapping.keys_of(values)
            draft.board, draft.colors = keys["board"], [name for name, n in keys["colors"].items() for _ in range(n)]
            _leave_out_buried(draft)
            in_seconds = level.choice("limitType", ("Moves", "Time")) == "Time"
            draft.set_limit(Slot(("limit",), level.whole("limit")), in_seconds=in_seconds)
            draft.set_stars([Slot((name,), level.whole(name)) for name in ("score1", "score2", "score3")])
            draft.has_bonus_round = level.get("awardSpecialCandies", True) is not False
            _read_goals(draft, level.records("goals"))
            _supply_collectables(draft, level)
        return draft

    def span(self, text: str, key: Key) -> tuple[int, int] | None:
        return span_at(json_spans(text), key)

    def write(self, source: Source, level: Level) -> dict[Path | None, str]:
        assert source.game
        mapping, with_numbers = MappedFormat(source.game), source._replace(text=super().write(source, level)[None])
        mapping.store(values := mapping.values_of(with_numbers).editable(), self.read(source), level)
        return {None: values.text()}


def _leave_out_buried(draft: Draft) -> None:
    if any(cell.startswith("S") and cell != "S" for row in draft.board for cell in row):
        draft.board = [["S" if cell.startswith("S") else cell for cell in row] for row in draft.board]
        draft.note("buried")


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
