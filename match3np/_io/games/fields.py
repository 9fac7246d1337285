"""Checked access to the fields of a game's JSON or YAML file."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from match3np._core.arguments import nearest
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.keys import MAX_AMOUNT
from match3np._level.values import items, whole

MAX_ENTRIES = 256  # in one list; the cells of the largest board
_REQUIRED = object()

Meaning = TypeVar("Meaning")


class Fields:
    """A table, whose fields are found in any letter case. One that is missing or null needs a default."""

    def __init__(self, value: object, key: Key = ()) -> None:
        if not isinstance(value, dict):
            raise Refusal(f"must be a table, not {shown(value)}", key)
        self.key = key
        self._fields = {name.lower(): entry for name, entry in value.items()}
        if len(self._fields) < len(value):
            raise Refusal("has a key twice, in different letter case", key)

    def __contains__(self, name: str) -> bool:
        return self._fields.get(name.lower()) is not None

    def at(self, *names: str | int) -> Key:
        """The way to a field."""
        return (*self.key, *names)

    def with_defaults(self, defaults: Mapping[str, Any], others: Collection[str]) -> "Fields":
        """A table with a key that is neither of these gets no defaults: that could be a missing key, renamed."""
        filled = {name.lower(): entry for name, entry in defaults.items()}
        if self._fields.keys() - filled.keys() - {name.lower() for name in others}:
            return self
        return Fields(filled | self._fields, self.key)

    def get(self, name: str, default: object = _REQUIRED) -> Any:
        value = self._fields.get(name.lower())
        if value is None and default is _REQUIRED:
            raise Refusal(f"the key {name} is missing", self.key)
        return default if value is None else value

    def whole(self, name: str, low: int = 0, high: int = MAX_AMOUNT, default: object = _REQUIRED) -> int:
        return whole(self.get(name, default), self.at(name), low, high)

    def count(self, name: str) -> int:
        """A whole number that is 0 if it is missing."""
        return self.whole(name, default=0)

    def record(self, name: str) -> "Fields":
        return Fields(self.get(name), self.at(name))

    def items(self, name: str, default: object = _REQUIRED) -> list[tuple[Key, Any]]:
        """The entries of a list, each with its key."""
        entries = items(self.get(name, default), self.at(name), MAX_ENTRIES)
        return [(self.at(name, index), entry) for index, entry in enumerate(entries)]

    def records(self, name: str, default: object = _REQUIRED) -> list["Fields"]:
        return [Fields(entry, key) for key, entry in self.items(name, default) if entry is not None]

    def choice(self, name: str, names: Collection[str]) -> str:
        return one_of(self.get(name), names, self.at(name))

    def meaning(self, name: str, meanings: Mapping[str, Meaning]) -> Meaning:
        """What a data file's table says of the field's value."""
        return meanings[self.choice(name, meanings)]


def one_of(value: object, names: Collection[str], key: Key) -> str:
    """One of a game's names or numbers. A `$type` has a namespace before it, and may have an assembly after it."""
    word = value.split(",")[0].rpartition(".")[2].strip() if isinstance(value, str) else shown(value)
    for name in names:
        if name.lower() == word.lower():
            return name
    hint = nearest(word[:60], names) if isinstance(value, str) else ""
    raise Refusal(f"{shown(word if word and isinstance(value, str) else value)} is not supported{hint}", key)


def wholes(value: object, key: Key, length: int, high: int = MAX_AMOUNT) -> list[int]:
    """The first `length` entries of a list, as whole numbers."""
    entries = items(value, key, MAX_ENTRIES)
    if len(entries) < length:
        raise Refusal(f"must have {length} numbers, not {shown(value)}", key)
    return [whole(entry, key, 0, high) for entry in entries[:length]]
