"""What the headings of a table of plays mean."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from match3np._core.arguments import nearest

Named: TypeAlias = Mapping[str, str | None]  # the user's own heading for a role, or None for "there is no such column"

# For each role, its headings in ranks. One of an earlier rank wins over one of a later rank.
ROLES = {
    "level": (
        "level levelname levelid levelnumber levelno lvl",
        "levelnum levelindex stage stageid stagename stagenumber mission missionid",
        "progression1 progression01 progression2 progression02 progression3 progression03",
    ),
    "attempts": ("attempts attempt tries plays games starts started", "start"),
    "wins": (
        "wins win won successes success passes passed completions completes completed",
        "complete pass clears cleared victories victory iswin iswon issuccess iscompleted fsuccess",
        "result outcome progressionstatus",
        "status",
    ),
    "fails": ("fails fail failed failures losses loss lost loses defeats",),
    "event": ("event eventname", "eventtype action"),
    "count": ("count eventcount events n total frequency", "players users"),
}
_COUNT_WORDS = re.compile(r"^(?:(?:number|no|count|sum)?of|num|total|count|sum|n)|(?:count|total|sum)$")
_LIKE_ATTEMPTS = re.compile(r"attempt(?!(?:num|number|no|nr|id|index)$)|tries|retry")
HOW_TO_NAME = "Name it with columns={{'{0}': ...}}, or --column {0}=HEADING"


def one_word(text: str) -> str:
    """Without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def checked_names(columns: object) -> Named:
    """The `columns` that a user gave."""
    if columns is None:
        return {}
    if not isinstance(columns, Mapping) or not all(isinstance(name, str | None) for name in columns.values()):
        raise TypeError(f"columns is {columns!r}, but must be a mapping such as {{'wins': 'Cleared'}}")
    for role in columns:
        if role not in ROLES:
            raise ValueError(f"columns names {role!r}, which is not read{nearest(role, ROLES)}")
    return columns


def candidates(headings: Sequence[str], named: Named) -> dict[str, list[int]]:
    """For each role that the headings have, the columns that suit it best."""
    own = {role: _called(name, headings) for role, name in named.items() if name is not None}
    free = [index for index in range(len(headings)) if not any(index in taken for taken in own.values())]
    found = {role: _best(role, headings, free) for role in ROLES if role not in named} | own
    return {role: indexes for role, indexes in found.items() if indexes}


def is_header(found: Mapping[str, list[int]]) -> bool:
    """Whether these roles can tell of plays."""
    return "level" in found and bool(found.keys() & {"wins", "event"} or found.keys() >= {"attempts", "fails"})


def needed_columns(headings: Sequence[str], named: Named) -> dict[str, list[int]]:
    """The candidates for the roles to read: the level with two kinds of counts, or else with what a log has."""
    found = candidates(headings, named)
    seen = f" among {', '.join(repr(heading[:40]) for heading in headings[:12])}" if headings else ""
    for role, name in named.items():
        if name is not None and role not in found:
            raise ValueError(f"there is no column {name!r}{seen}")
    if not is_header(found) or ("attempts" in found and not found.keys() & {"wins", "fails"}):
        role = "wins" if "level" in found else "level"
        raise ValueError(f"there is no column {role!r}{seen}. {HOW_TO_NAME.format(role)}")
    # Whatever the user names is read, so it comes first.
    counts = sorted((role for role in ("attempts", "wins", "fails") if role in found), key=lambda r: r not in named)
    is_log = len(counts) < 2 or any(named.get(role) for role in ("event", "count"))
    roles = ["level", *(("wins", "event", "count") if is_log else counts[:2])]
    needed = {role: found[role] for role in roles if role in found}
    if "attempts" not in named:
        _refuse_unclear_attempts(headings, needed, is_log=is_log)
    return needed


def _refuse_unclear_attempts(headings: Sequence[str], needed: Mapping[str, list[int]], *, is_log: bool) -> None:
    if is_log:
        taken = {index for indexes in needed.values() for index in indexes}
        unclear = [name for i, name in enumerate(headings) if i not in taken and _LIKE_ATTEMPTS.search(one_word(name))]
    else:
        counting = (headings[index] for index in needed.get("attempts", []))
        unclear = [name for name in counting if one_word(name).removeprefix("level") == "attempt"]
    if unclear:
        raise ValueError(
            f"{unclear[0][:40]!r} could count attempts, or number them. If it counts them, say "
            f"columns={{'attempts': {unclear[0][:40]!r}}}. If each row is one attempt, say "
            "columns={'attempts': None}, or --column attempts="
        )


def _called(name: str, headings: Sequence[str]) -> list[int]:
    exact = [index for index, heading in enumerate(headings) if heading == name.strip()]
    return exact or [index for index, heading in enumerate(headings) if heading.casefold() == name.strip().casefold()]


def _best(role: str, headings: Sequence[str], free: list[int]) -> list[int]:
    exact = [index for index in free if headings[index].casefold() == role]
    # event_count is a count, and no event.
    spellings = {
        index: {one_word(headings[index])} if role == "event" else _spellings(headings[index]) for index in free
    }
    ranks = ([index for index in free if spellings[index] & set(rank.split())] for rank in ROLES[role])
    return exact or next(filter(None, ranks), [])


def _spellings(heading: str) -> set[str]:
    word = one_word(heading)
    if "%" in heading:
        return set()  # "Win %" is a rate, however whole its numbers are
    counted = _COUNT_WORDS.sub("", word)
    return {word, counted, counted.removeprefix("level")}
