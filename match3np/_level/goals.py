"""Goals, and the counts that are written as one (rule 30)."""

import functools
from collections.abc import Mapping
from typing import Any

from match3np._core.cells import COLOR_NAMES
from match3np._level.cell_notation import Kinds
from match3np._level.contents import Goal
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.keys import MAX_AMOUNT, MAX_SCORE
from match3np._level.obstacles.catalog import counts_layers
from match3np._level.values import plain_name, table, whole


def goal_kinds(kinds: Kinds) -> dict[str, str]:
    """Every name that a goal can have, in the order of goals, and the obstacle that it is about."""
    of_obstacles = {kind.goal_name: name for name, kind in kinds.items()}
    return dict.fromkeys((*COLOR_NAMES, "score"), "") | of_obstacles | dict.fromkeys(kinds.specials.kinds, "")


_goal_kinds = functools.lru_cache(maxsize=256)(goal_kinds)


def read_goals(value: object, kinds: Kinds, key: Key = ("goals",)) -> dict[str, Any]:
    """Each goal's amount: a number, "all", or a table of `hits`."""
    names = _goal_kinds(kinds)
    return table(value, names, key, "goal", lambda name, amount: _read_goal(amount, names[name], (*key, name)))


def _read_goal(value: object, kind: str, key: Key) -> Any:
    if not isinstance(value, Mapping):
        return _read_amount(value, kind, key)
    if not kind:
        raise Refusal("needs a number; only an obstacle takes hits", key)
    if not (entries := table(value, ("hits",), key)):
        raise Refusal("needs an amount, such as { hits = 5 }", key)
    amount = _read_amount(entries["hits"], kind, (*key, "hits"))
    return amount if counts_layers(kind) else {"hits": amount}


def _read_amount(value: object, kind: str, key: Key) -> int | str:
    if isinstance(value, str) and plain_name(value) == "all":
        if not kind:
            raise Refusal('needs a number; "all" is for obstacles', key)
        return "all"
    if isinstance(value, str) and kind:
        raise Refusal(f'must be a whole number or "all", not {shown(value)}', key)
    return whole(value, key, 1, MAX_SCORE if key[-1] == "score" else MAX_AMOUNT)


def goals_of(amounts: Mapping[str, Any], kinds: Kinds) -> tuple[Goal, ...]:
    names, goals = _goal_kinds(kinds), []
    for name, amount in amounts.items():
        number = amount["hits"] if isinstance(amount, dict) else amount
        counts_hits = isinstance(amount, dict) or counts_layers(names[name])
        goals.append(Goal(name, None if number == "all" else number, names[name], counts_hits))
    return tuple(goals)


def goal_text(goal: Goal) -> str:
    """The goal as a level file has it, but for quotes."""
    amount = goal.amount or "all"
    return f"{goal.name} = " + (f"{{ hits = {amount} }}" if names_hits(goal) else f"{amount}")


def names_hits(goal: Goal) -> bool:
    """Whether it has to say that it counts hits."""
    return goal.counts_hits and not counts_layers(goal.kind)
