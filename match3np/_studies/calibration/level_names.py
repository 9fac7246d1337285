"""Which level a name in play data stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePath

from match3np._core.errors import warn
from match3np._studies.level_sets import Entry
from match3np._studies.player_data.reading import Plays

_NUMBERED = re.compile(r"(?:level|lvl|l|#)? ?([0-9]{1,18}(?:[.,][0-9]{1,18})?(?:e\+?[0-9]{1,2})?)")


def match_plays(plays: Mapping[str, Plays], entries: Sequence[Entry]) -> dict[int, Plays]:
    """The plays by their level's index, rising. A name is a file's, a level's own, or the one number in either."""
    indexes = [_index(entries, key) for key in _KEYS]
    matched: dict[int, list[Plays]] = defaultdict(list)
    unknown = []
    for name, totals in plays.items():
        keys = (_plain(name), _plain(name), _plain(name), *[_number_meant(name)] * 2)
        found = next((index[key] for index, key in zip(indexes, keys, strict=True) if key in index), [])
        if len(found) > 1:
            twins = " and ".join(repr(entries[each].file or entries[each].name) for each in found[:2])
            raise ValueError(f"the level {name!r} of the plays could be both {twins}")
        if found:
            matched[found[0]].append(totals)
        else:
            unknown.append(name)
    _report(unknown, entries, len(matched))
    return {index: Plays(*map(sum, zip(*matched[index], strict=True))) for index in sorted(matched)}


def _report(unknown: list[str], entries: Sequence[Entry], n_matched: int) -> None:
    missing = f"there is no level for the plays of {_some(unknown)}"
    if n_matched < 2:
        known = _some([PurePath(entry.file).stem or entry.name for entry in entries])
        cause = f": {missing}. The levels are {known}" if unknown else ""
        raise ValueError(f"calibrating needs the plays of at least 2 levels, and has {n_matched}{cause}")
    if unknown:
        warn(f"{missing}, so they are left out")


def _some(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")


def _index(entries: Sequence[Entry], key: Callable[[Entry], str]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for number, entry in enumerate(entries):
        if key(entry):
            index[key(entry)].append(number)
    return index


def _plain(name: str) -> str:
    """Without the differences that typing makes: case, spacing, and the apostrophe that keeps a cell text."""
    return " ".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", name).casefold().removeprefix("'"))).strip()


def _number_meant(name: str) -> str:
    found = _NUMBERED.fullmatch(_plain(name))
    if not found or name.startswith("-") or re.fullmatch(r"\d+[.,]000", found[1]):  # which may be thousands
        return ""
    number = Decimal(found[1].replace(",", "."))
    return str(int(number)) if number == int(number) else ""


def _only_number(name: str) -> str:
    numbers = re.findall(r"[0-9]+", name)
    return numbers[0].lstrip("0") or "0" if len(numbers) == 1 else ""


# In the order that they are tried.
_KEYS: tuple[Callable[[Entry], str], ...] = (
    lambda entry: _plain(entry.file),
    lambda entry: _plain(PurePath(entry.file).stem),
    lambda entry: _plain(entry.name),
    lambda entry: _only_number(entry.file),
    lambda entry: "" if _only_number(entry.file) else _only_number(entry.name),
)
