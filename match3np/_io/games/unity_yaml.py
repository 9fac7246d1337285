"""The YAML in which Unity saves an asset, as plain values.

Only the parser's events are used, so no tag builds an object. Aliases, which Unity never writes, are refused.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from match3np._level.diagnostics import Key, Refusal

_MAX_NESTING = 32
_ROOT = re.compile(r"(?<![^\r\n\ufeff])MonoBehaviour:")
# Other digits stay text: Unity packs lists of switches as hex, such as 01000000.
_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}|-?\d{1,18}\.\d{1,18}", re.ASCII)
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class Asset(NamedTuple):
    """An asset's fields, and where each scalar stands in the text. The keys of `spans` are in lower case."""

    fields: Any
    spans: dict[Key, tuple[int, int]]


def read_asset(text: str) -> Asset:
    """What the text holds under `MonoBehaviour:`."""
    root = _ROOT.search(text)
    if not root:
        raise Refusal("this is no Unity asset: it has no line MonoBehaviour:")
    reader = _YamlReader(text, root.end())
    try:
        return Asset(reader.document(), reader.spans)
    except yaml.MarkedYAMLError as error:
        raise reader.refusal(f"not valid YAML: {error.problem}", error.problem_mark) from None
    except yaml.YAMLError:
        raise Refusal("not valid YAML: it has a control character") from None


class _YamlReader:
    def __init__(self, text: str, start: int) -> None:
        self.spans: dict[Key, tuple[int, int]] = {}
        self._start, self._first_line = start, text.count("\n", 0, start) + 1
        self._events: Iterator[Any] = yaml.parse(text[start:], _LOADER)

    def refusal(self, message: str, mark: Any) -> Refusal:
        return Refusal(message, line=self._first_line + mark.line)

    def document(self) -> Any:
        first = next((event for event in self._events if isinstance(event, yaml.NodeEvent)), None)
        return self._value(first, ()) if first else None

    def _value(self, event: Any, key: Key) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            self.spans[key] = (self._start + event.start_mark.index, self._start + event.end_mark.index)
            if not _NUMBER.fullmatch(event.value):
                return event.value or None
            return float(event.value) if "." in event.value else int(event.value)
        if isinstance(event, yaml.AliasEvent):
            raise self.refusal("a YAML alias is not supported; Unity writes none", event.start_mark)
        if len(key) > _MAX_NESTING:
            raise self.refusal(f"values are nested too deeply; the limit is {_MAX_NESTING} levels", event.start_mark)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(entry, (*key, index)) for index, entry in enumerate(self._entries())]
        return self._table(key)

    def _table(self, key: Key) -> dict[str, Any]:
        table = {}
        for name in self._entries():
            if not isinstance(name, yaml.ScalarEvent):
                raise self.refusal("a key must be a plain name", name.start_mark)
            if name.value in table:
                raise self.refusal(f"the key {name.value[:60]} is given twice", name.start_mark)
            table[name.value] = self._value(next(self._events), (*key, name.value.lower()))
        return table

    def _entries(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event
