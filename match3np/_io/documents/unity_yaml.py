"""The YAML in which Unity saves an asset, as plain values.

Only the parser's events are used, so no tag builds an object. Aliases, which Unity never writes, are refused.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from match3np._level.diagnostics import Refusal
from match3np._level.syntax import Span, line_at

_MAX_NESTING = 32
_ROOT = re.compile(r"(?<![^\r\n\ufeff])MonoBehaviour:")
# Other digits stay text: Unity packs lists of switches as hex, such as 01000000.
_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}|-?\d{1,18}\.\d{1,18}", re.ASCII)
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def is_asset(text: str) -> bool:
    return re.search(r"^\ufeff?(%YAML |MonoBehaviour:)", text, re.MULTILINE) is not None


def read_asset(text: str) -> tuple[Any, Span]:
    """What the text holds under `MonoBehaviour:`."""
    if not (root := _ROOT.search(text)):
        raise Refusal("this is no Unity asset: it has no line MonoBehaviour:")
    return read_yaml(text, root.end())


def read_yaml(text: str, start: int = 0) -> tuple[Any, Span]:
    reader = _YamlReader(text, start)
    try:
        return reader.document()
    except yaml.MarkedYAMLError as error:
        raise reader.refusal(f"not valid YAML: {error.problem}", error.problem_mark) from None
    except yaml.YAMLError:
        raise Refusal("not valid YAML: it has a control character") from None


class _YamlReader:
    def __init__(self, text: str, start: int) -> None:
        self._start, self._first_line = start, line_at(text, start)
        self._events: Iterator[Any] = yaml.parse(text[start:], _LOADER)

    def refusal(self, message: str, mark: Any) -> Refusal:
        return Refusal(message, line=self._first_line + mark.line)

    def document(self) -> tuple[Any, Span]:
        first = next((event for event in self._events if isinstance(event, yaml.NodeEvent)), None)
        return self._value(first, first, 0) if first else (None, Span(0, 0, 0, {}))

    def _value(self, head: Any, event: Any, depth: int) -> tuple[Any, Span]:
        begins = self._start + head.start_mark.index, self._start + event.start_mark.index
        if isinstance(event, yaml.ScalarEvent):
            return _scalar(event.value), Span(*begins, self._start + event.end_mark.index, {})
        if isinstance(event, yaml.AliasEvent):
            raise self.refusal("a YAML alias is not supported; Unity writes none", event.start_mark)
        if depth > _MAX_NESTING:
            raise self.refusal(f"values are nested too deeply; the limit is {_MAX_NESTING} levels", event.start_mark)
        is_list, values, inside = isinstance(event, yaml.SequenceStartEvent), dict[Any, Any](), dict[Any, Span]()
        while not isinstance(entry := next(self._events), yaml.CollectionEndEvent):
            if not (is_list or isinstance(entry, yaml.ScalarEvent)):
                raise self.refusal("a key must be a plain name", entry.start_mark)
            if (name := len(values) if is_list else entry.value) in values:
                raise self.refusal(f"the key {entry.value[:60]} is given twice", entry.start_mark)
            values[name], inside[name] = self._value(entry, entry if is_list else next(self._events), depth + 1)
        end = self._start + entry.end_mark.index if event.flow_style else inside[name].end
        return list(values.values()) if is_list else values, Span(*begins, end, inside)


def _scalar(text: str) -> Any:
    if not _NUMBER.fullmatch(text):
        return text or None
    return float(text) if "." in text else int(text)
