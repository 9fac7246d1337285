"""A file of any of the syntaxes, and the values in it by their dotted paths."""

import functools
import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from match3np._core.cells import Cell
from match3np._core.files import BOM
from match3np._io.documents import tiled
from match3np._io.documents.csv_grid import read_csv
from match3np._io.documents.patching import Patcher, Syntax
from match3np._io.documents.unity_yaml import is_asset, read_asset, read_yaml
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.keys import MAX_SCORE
from match3np._level.syntax import Span, json_spans, line_at, parse_values, require_shallow
from match3np._level.values import read_decimal, whole

_TITLE = re.compile(r"\A\s*+[^\s\[{<%\-][^\r\n]*+(?=\s*+[\[{<%])")
_YAML_SUFFIXES = (".asset", ".yaml", ".yml")


class _Missing:
    def __repr__(self) -> str:
        return "nothing"


MISSING: Any = _Missing()


def steps_of(path: str) -> list[str]:
    return [step for step in path.replace("[", ".").replace("]", "").split(".") if step]


def step_into(value: Any, step: str) -> str | int:
    """A table's key in any letter case, a list's index, or the entry of a list that has this name."""
    if isinstance(value, dict):
        return step if step in value else next((name for name in value if name.lower() == step.lower()), step)
    if isinstance(value, list) and not (step.isdecimal() and len(step) < 9):
        names = (str(entry.get("name")).lower() if isinstance(entry, dict) else None for entry in value)
        return next((index for index, name in enumerate(names) if name == step.lower()), step)
    return int(step) if isinstance(value, list) else step


def _entry(value: Any, name: str | int) -> Any:
    if isinstance(value, dict):
        return value.get(name, MISSING)
    return value[name] if isinstance(value, list) and isinstance(name, int) and name < len(value) else MISSING


@dataclass(frozen=True)
class Pointer:
    """A place among some values, which may be empty."""

    box: list[Any]  # holds those values, so that they can be replaced as a whole
    key: Key = ()
    outer: Key = ()  # where they are in their file

    @property
    def value(self) -> Any:
        return functools.reduce(_entry, self.key, self.box[0])

    def at(self, path: str) -> "Pointer":
        value, key = self.value, self.key
        for step in [path] if isinstance(value, dict) and path in value else steps_of(path):
            key = (*key, step_into(value, step))
            value = _entry(value, key[-1])
        return Pointer(self.box, key, self.outer)

    def refusal(self, message: str, cell: Cell | None = None) -> Refusal:
        return Refusal(message, (*self.outer, *self.key), cell=cell)

    def required(self) -> Any:
        if (value := self.value) is MISSING:
            above = Pointer(self.box, self.key[:-1], self.outer)
            if above.value is MISSING:
                raise self.refusal("is missing")
            raise above.refusal(f"the key {self.key[-1]} is missing")
        return value

    def number(self, low: int = 0, high: int = MAX_SCORE) -> int:
        """A whole one. Many files hold it as text."""
        return whole(as_number(self.required()), (*self.outer, *self.key), low, high)

    def set(self, new: Any) -> None:
        """A number stays text where the file has it so."""
        old, parent, name = self.value, self.box, cast("str | int", 0)
        for step in self.key:
            if not isinstance(_entry(parent, name), dict | list):
                parent[name] = {}  # type: ignore[index]
            parent, name = parent[name], step  # type: ignore[index]
        new = int(new) if isinstance(new, bool) and type(old) is int else new
        if as_number(old) != new:
            parent[name] = str(new) if isinstance(old, str) and isinstance(new, int | float) else new  # type: ignore[index]


def as_number(value: Any) -> Any:
    """The number in a text, or else the value."""
    if isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]{1,18}(\.[0-9]{1,18})?\s*", value):
        return read_decimal(value.strip()) if "." in value else int(value)
    return value


@dataclass(frozen=True)
class Document:
    text: str
    syntax: Syntax
    values: Any
    find_spans: Callable[[], Span]

    @cached_property
    def spans(self) -> Span:
        return self.find_spans()

    @property
    def is_map(self) -> bool:
        return tiled.is_map(self.values)

    def with_values(self, values: Any) -> str:
        """The text, with only those values changed that differ."""
        return Patcher(self.text, self.syntax).whole(self.spans, self.values, values)

    @contextmanager
    def naming_lines(self) -> Iterator[None]:
        """Gives a refusal the line of its key."""
        try:
            yield
        except Refusal as refusal:
            if not (found := refusal.diagnostic).line and (way := self.spans.toward(found.key)):
                refusal.diagnostics[0] = replace(found, line=line_at(self.text, way[-1].head))
            raise


def syntax_of(text: str, suffix: str) -> Syntax:
    if is_asset(text) or suffix.lower() in _YAML_SUFFIXES:
        return "YAML"
    opening = _bare(text).lstrip()[:1]
    if suffix.lower() in (".csv", ".tsv"):
        return "CSV"
    return "XML" if opening == "<" else "JSON" if opening in "[{" or suffix.lower() in (".json", ".tmj") else "CSV"


def _bare(text: str) -> str:
    """With spaces in place of a byte-order mark and a title, so that nothing moves."""
    return _TITLE.sub(lambda title: re.sub(r"[^\r\n]", " ", title[0]), text.replace(BOM, " ", 1))


def read_document(
    text: str, syntax: Syntax, is_setting: Callable[[list[str]], bool] = lambda row: False, codes: Container[str] = ()
) -> Document:
    """`is_setting` and `codes` tell the lines of a CSV file apart."""
    if not text.strip():
        raise Refusal("the file is empty")
    if syntax == "JSON":
        values = parse_values(bare := _bare(text), as_json=True)
        if not isinstance(values, dict | list):
            raise Refusal(f"must hold a table or a list, not {shown(values)}")
        require_shallow(values)
        return Document(text, syntax, values, lambda: json_spans(bare))
    if syntax == "YAML":
        values, spans = read_asset(text) if is_asset(text) else read_yaml(text, text.startswith(BOM))
    else:
        values, spans = tiled.read_tmx(_bare(text)) if syntax == "XML" else read_csv(text, is_setting, codes)
    return Document(text, syntax, values, lambda: spans)
