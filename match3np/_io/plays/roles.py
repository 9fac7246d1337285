"""Which columns of a table are read, and as what."""

import re
from collections.abc import Sequence

import numpy as np

from match3np._io.plays.headings import (
    HOW_TO_NAME_COLUMN,
    Names,
    Outcome,
    advice,
    among,
    candidates,
    field_of,
    is_header,
    one_word,
    outcome_of,
    suits,
)
from match3np._io.plays.table import Column, Rows, Table, is_set

COUNTS = ("attempts", "wins", "fails")
_LIKE_ATTEMPTS = re.compile(r"attempt(?!(?:num|number|no|nr|id|index)$)|tries|retry")
_LIKE_FAILS = re.compile(r"quit|abandon|gaveup|giveup|exit|restart|timeout|outof|surrender|forfeit")
_TIER = re.compile(r"progression0?([123])")
_PROGRESSION = re.compile(r"(start|fail|complete):(.+)", re.IGNORECASE)


def assign_roles(table: Table, names: Names) -> list[int]:
    """Fill the table's `columns` and `others`, and give the columns that may tell the world of a level."""
    if names.faults:
        raise ValueError(names.faults[0])
    table.others = list(range(len(table.headings)))
    found = candidates(table.headings, names)
    if _take_progression_ids(table, names):
        found = {role: indexes for role, indexes in found.items() if role in {*names.columns, "count"} - {"event"}}
    if not is_header(roles := found | table.columns):
        _refuse_missing(table, "wins" if "level" in roles else "level")
    if "event" in found:
        _take(table, "event", found["event"], np.ones(len(table.cells), bool))
    # In a raw export, every other kind of event brings fields of its own.
    outcomes = table.columns["event"].each(outcome_of) if "event" in table.columns else np.zeros(len(table.cells))
    has_events = bool(outcomes.any())
    rows = outcomes != Outcome.OTHER if has_events else np.ones(len(outcomes), bool)
    worlds = _take_level(table, found["level"], names, rows) if "level" in found else []
    counts = _count_roles(found, names, has_events=has_events)
    if not counts and "attempts" in found and not found.keys() & {"wins", "fails"} and not has_events:
        _refuse_missing(table, "wins")
    for role in counts or [role for role in ("wins", "count") if role in found]:
        if role == "fails" and role in names.columns:
            table.columns |= {f"fails in {table.headings[i]!r}": table.column(i) for i in found[role][1:]}
            table.others = [index for index in table.others if index not in found[role]]
        _take(table, role, found[role][: 1 if role in names.columns else None], rows)
    if counts:
        table.columns.pop("event", None)
        table.others = sorted({*table.others, *found.get("event", [])})
    if "attempts" not in names.columns and Outcome.START not in outcomes:
        _refuse_unclear_attempts(table, is_log=not counts, has_events=has_events)
    if counts and "attempts" not in counts and "fails" not in names.columns:
        _refuse_further_fails(table)
    return [*found.get("world", []), *worlds]


def _count_roles(found: dict[str, list[int]], names: Names, *, has_events: bool) -> list[str]:
    """None for a log. Two columns that the user names are enough, and else a third is read to check them."""
    counts = [role for role in COUNTS if role in found]
    own = [role for role in counts if role in names.columns]
    if len(own) >= 2:
        return own
    is_log = names.values or any(names.columns.get(role) for role in ("event", "count"))
    return [] if len(counts) < 2 or is_log or (has_events and own in ([], ["wins"])) else counts


def _take(table: Table, role: str, indexes: Sequence[int], rows: Rows) -> None:
    namesakes = {index: table.column(index) for index in indexes}
    filled = [index for index, column in namesakes.items() if any(map(is_set, column.texts_in(rows)))] or indexes[:1]
    if len(filled) > 1:
        first, second = (table.headings[index][:40] for index in filled[:2])
        raise ValueError(
            f"both {first!r} and {second!r} could be the {role}. Say which, as in {advice(**{role: first})}"
        )
    table.columns[role] = namesakes[filled[0]]
    table.others = [index for index in table.others if index != filled[0]]


def _take_level(table: Table, indexes: list[int], names: Names, rows: Rows) -> list[int]:
    """Gives GameAnalytics' tiers above the level's, which are its worlds."""
    fields = {index: one_word(field_of(heading)) for index, heading in enumerate(table.headings)}
    tiers = {index: tier[1] for index, field in fields.items() if (tier := _TIER.fullmatch(field))}
    if not all(index in tiers for index in indexes):
        _take(table, "level", indexes[-1:] if "level" in names.columns else indexes, rows)
        return []
    parts = [table.column(index) for index in sorted(indexes, key=tiers.__getitem__)]
    joined = Column.joined([part.respelled(lambda text: text if is_set(text) else "") for part in parts])
    table.columns["level"] = joined
    table.others = [index for index in table.others if index not in indexes]
    top = min(tiers[index] for index in indexes)
    return [index for index, tier in tiers.items() if tier < top and "world" not in names.columns]


def _take_progression_ids(table: Table, names: Names) -> bool:
    """GameAnalytics has the event and the level in one text, such as Complete:world_1:level_2."""
    fields = {one_word(field_of(heading)): index for index, heading in enumerate(table.headings)}
    events = [index for field, index in fields.items() if field == "eventid" or suits(field, "event")]
    for index in names.columns.get("event", events):
        ids = table.column(index)
        if "category" in fields:  # a design event may be called Start:Tutorial
            is_design = table.column(fields["category"]).each("design".__eq__)
            ids = ids._replace(codes=np.where(is_design, -1, ids.codes))
        if ids.each(lambda text: bool(_PROGRESSION.fullmatch(text))).any():
            table.columns["event"] = ids.respelled(lambda text: text.partition(":")[0])
            table.columns["level"] = ids.respelled(lambda text: f[2] if (f := _PROGRESSION.fullmatch(text)) else "")
            table.others.remove(index)
            return True
    return False


def _refuse_missing(table: Table, role: str) -> None:
    raise ValueError(f"there is no column {role!r}{among(table.headings)}. {HOW_TO_NAME_COLUMN.format(role)}")


def _refuse_unclear_attempts(table: Table, *, is_log: bool, has_events: bool) -> None:
    def is_singular(heading: str) -> bool:
        return one_word(field_of(heading)).removeprefix("level") == "attempt"

    if is_log:
        alike = (table.headings[index] for index in table.others)
        alike = (name for name in alike if _LIKE_ATTEMPTS.search(one_word(name)) and "." not in field_of(name))
        unclear = [name for name in alike if not (has_events and is_singular(name))]
    else:
        unclear = [c.heading for role, c in table.columns.items() if role == "attempts" and is_singular(c.heading)]
    if unclear:
        raise ValueError(unclear_attempts(unclear[0]))


def unclear_attempts(heading: str) -> str:
    return (
        f"{heading[:40]!r} could count attempts, or number them. If it counts them, say "
        f"{advice(attempts=heading[:40])}. If each row is one attempt, say {advice(attempts=None)}"
    )


def _refuse_further_fails(table: Table) -> None:
    """Where the attempts are wins and fails together, a column of quits may or may not be in them."""
    further = [table.headings[i][:40] for i in table.others if _LIKE_FAILS.search(one_word(table.headings[i]))]
    if further:
        fails = table.columns["fails"].heading[:40]
        raise ValueError(
            f"{further[0]!r} could count further losses, or some of {fails!r}. If they add up, say "
            f"{advice(fails=[fails, *further[:4]])}, and else {advice(fails=fails)}"
        )
