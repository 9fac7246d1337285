"""Which level a name in a user's table stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import PurePath

from match3np._studies.level_sets import Entry

_NUMBERED = re.compile(r"(?:level|lvl|l|#)? ?([0-9]{1,18}(?:[.,][0-9]{1,18})?(?:e\+?[0-9]{1,2})?)")


def level_finder(entries: Sequence[Entry], source: str) -> Callable[[str], int | None]:
    """What gives a name's index among the entries. A name is a file's, a level's own, or the one number in either."""
    indexes = [_index(entries, key) for key in _KEYS]

    def find(name: str) -> int | None:
        keys = (_plain(name), _plain(name), _plain(name), *[_number_meant(name)] * 2)
        found = next((index[key] for index, key in zip(indexes, keys, strict=True) if key in index), [])
        if len(found) > 1:
            twins = " and ".join(repr(entries[each].file or entries[each].name) for each in found[:2])
            raise ValueError(f"the level {name!r} of {source} could be both {twins}")
        return found[0] if found else None

    return find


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
