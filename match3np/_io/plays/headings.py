"""What the headings of a table of plays and the words of a log mean, by themselves and by what the user says."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from match3np._core.arguments import nearest
from match3np._io.level_sets import WORLD_WORDS

Named: TypeAlias = Mapping[str, str | Sequence[str] | None]  # None says "there is no such column"

# For each role, its headings in ranks. One of an earlier rank wins over one of a later rank.
ROLES = {
    "level": (
        "level levelname levelid levelnumber levelno lvl",
        "levelnum levelindex stage stageid stagename stagenumber mission missionid",
        "progression1 progression01 progression2 progression02 progression3 progression03",
    ),
    "world": (" ".join(WORLD_WORDS),),
    "attempts": ("attempts attempt tries plays games starts started", "start"),
    "wins": (
        "wins win won successes success passes passed completions completes completed",
        "complete pass clears cleared victories victory iswin iswon issuccess iscompleted fsuccess",
        "result outcome progressionstatus",
        "status",
    ),
    "fails": ("fails fail failed failures losses loss lost loses defeats",),
    "event": ("event eventname", "eventtype action"),
    "count": ("count eventcount events n total frequency occurrences",),
}
HOW_TO_NAME_COLUMN = "Name it with columns={{'{0}': ...}}, or --column {0}=HEADING"
_TAKE_SEVERAL = ("level", "world", "fails")
_TAKE_VALUES = ("attempts", "wins", "fails", "event")
_COUNT_WORDS = re.compile(r"^(?:(?:number|no|count|sum)?of|num|total|count|sum|n)|(?:count|total|sum)$")
_PATH = re.compile(r"([\w$.]+)\.(\S.*)")
# user_properties.level is how far the player has come, and avg.attempts is no count.
_NOT_OF_THE_ATTEMPT = re.compile("user|player|device|group|geo|app|traffic|avg|mean|median|max|min|pct|percent|uniq")


class Names(NamedTuple):
    """The user's `columns`, as found among the headings."""

    columns: dict[str, list[int]]  # by role; empty if there is no such column
    values: dict[int, dict[str, list[str]]]  # by column, the values in it that stand for a role
    faults: list[str]


def one_word(text: str) -> str:
    """Without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def field_of(heading: str) -> str:
    """The heading, or of a nested one the field's own name."""
    path = _PATH.fullmatch(heading)
    return path[2] if path and not _NOT_OF_THE_ATTEMPT.search(path[1].casefold()) else heading


def suits(heading: str, role: str) -> bool:
    return bool(_spellings(heading, role) & set(" ".join(ROLES[role]).split()))


def advice(**named: str | list[str] | None) -> str:
    """How to say this in Python, and on the command line."""
    texts = {role: ",".join(name) if isinstance(name, list) else name or "" for role, name in named.items()}
    words = [f"{role}={text}" for role, text in texts.items()]
    flags = (f"--column {word}" if re.fullmatch(r"[\w=.-]+", word) else f'--column "{word}"' for word in words)
    return f"columns={named!r} ({' '.join(flags)})"


def checked_names(columns: object) -> Named:
    """The `columns` that a user gave."""
    if columns is None:
        return {}
    if not isinstance(columns, Mapping) or not all(map(_is_name, columns.values())):
        raise TypeError(f"columns is {columns!r}, but must be a mapping such as {{'wins': 'Cleared'}}")
    for role in columns:
        if role not in ROLES:
            raise ValueError(f"columns names {role!r}, which is not read{nearest(role, ROLES)}")
    return columns


def find_names(headings: Sequence[str], named: Named) -> Names:
    names = Names({}, {}, [])
    for role, name in named.items():
        parts, values = _parts(name, headings)
        found = [_called(part, headings) for part in parts]
        for part, indexes in zip(parts, found, strict=True):
            if len(indexes) != 1:
                cause = "are several columns" if indexes else "is no column"
                names.faults.append(f"there {cause} {part[:40]!r}{among(headings)}")
        if (parts[1:] and role not in _TAKE_SEVERAL) or (values and role not in _TAKE_VALUES):
            names.faults.append(f"the {role} must be one whole column, not {name!r}")
        indexes = [index for each in found for index in each]
        names.columns[role] = [] if values else indexes
        if values and indexes:
            names.values.setdefault(indexes[0], {})[role] = values
    for index, values_by_role in names.values.items():
        is_event = index in names.columns.get("event", []) or suits(headings[index], "event")
        names.columns["event" if is_event or values_by_role.keys() & {"attempts", "event"} else "wins"] = [index]
    return names


def candidates(headings: Sequence[str], names: Names) -> dict[str, list[int]]:
    """For each role that the headings have, the columns that suit it best."""
    free = [index for index in range(len(headings)) if not any(index in taken for taken in names.columns.values())]
    found = {role: _best(role, headings, free) for role in ROLES if role not in names.columns} | names.columns
    return {role: indexes for role, indexes in found.items() if indexes}


def is_header(found: Mapping[str, object]) -> bool:
    """Whether these roles can describe plays."""
    return "level" in found and bool(found.keys() & {"wins", "event"} or found.keys() >= {"attempts", "fails"})


def among(headings: Sequence[str]) -> str:
    """The end of a message about a column that is missing."""
    shown = ", ".join(repr(heading[:40]) for heading in headings[:12])
    return f" among {shown}{f' and {len(headings) - 12} more' if headings[12:] else ''}" if headings else ""


def _is_name(name: object) -> bool:
    return isinstance(name, str | None) or (isinstance(name, list | tuple) and all(isinstance(n, str) for n in name))


def _parts(name: str | Sequence[str] | None, headings: Sequence[str]) -> tuple[list[str], list[str]]:
    """The headings and the values in a name such as "episode,level" or "result=won,perfect"."""
    if not isinstance(name, str):
        return list(name or ()), []
    if _called(name, headings):
        return [name], []
    heading, sign, values = name.partition("=")
    return ([heading], [value.strip() for value in values.split(",")]) if sign else (name.split(","), [])


def _called(name: str, headings: Sequence[str]) -> list[int]:
    for form in (str, str.casefold, lambda heading: field_of(heading).casefold()):
        if found := [index for index, heading in enumerate(headings) if form(heading) == form(name.strip())]:
            return found
    return []


def _best(role: str, headings: Sequence[str], free: list[int]) -> list[int]:
    exact = [index for index in free if headings[index].casefold() == role and role != "world"]
    spellings = {index: _spellings(headings[index], role) for index in free}
    ranks = ([index for index in free if spellings[index] & set(rank.split())] for rank in ROLES[role])
    return exact or next(filter(None, ranks), [])


def _spellings(heading: str, role: str) -> set[str]:
    if "%" in heading:
        return set()  # "Win %" is a rate, however whole its numbers are
    # An event's own field called count holds anything but how often the event happened.
    words = {one_word(heading), one_word(heading if role == "count" else field_of(heading))}
    if role == "event":
        return words  # event_count is a count, and no event
    counted = {_COUNT_WORDS.sub("", word) for word in words}
    return words | counted | {word.removeprefix("level") for word in counted}


class Outcome(IntEnum):
    OTHER = 0
    START = 1
    END = 2  # another column tells how
    LOSS = 3
    WIN = 4


_WORDS = {
    Outcome.START: "start started begin",
    Outcome.END: "end ended finish finished",
    Outcome.LOSS: "false f no n fail failed failure lose lost loss defeat quit abandon abandoned timeout outofmoves",
    Outcome.WIN: "true t yes y win won success succeeded complete completed pass passed clear cleared victory",
}
_OUTCOMES = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}
_ZERO_OR_ONE = re.compile(r"'?\+?([01])(?:[.,]0*)?(?:[eE]\+?0+)?")
_OF_A_LEVEL = re.compile(r"^(?:level|stage|mission)|(?:level|stage|mission)$")


def outcome_of(text: str) -> Outcome:
    if number := _ZERO_OR_ONE.fullmatch(text):
        return Outcome.WIN if number[1] == "1" else Outcome.LOSS
    return _OUTCOMES.get(_OF_A_LEVEL.sub("", one_word(text)), Outcome.OTHER)
