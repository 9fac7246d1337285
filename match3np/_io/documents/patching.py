"""Putting changed values into a file's text. What is new is written as its neighbors are."""

import html
import itertools
import json
import re
from itertools import chain, pairwise, repeat
from typing import Any, Literal

from match3np._io.csv_header import SEPARATORS
from match3np._level.syntax import Span

Syntax = Literal["JSON", "YAML", "CSV", "XML"]

_PLAIN_YAML = re.compile(r"[\w][\w .,;+-]*(?<! )|")


class Patcher:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self._text, self._syntax = text, syntax

    def whole(self, span: Span, old: Any, new: Any) -> str:
        return self._text[: span.start] + self._patched(span, old, new) + self._text[span.end :]

    def _patched(self, span: Span, old: Any, new: Any) -> str:
        text, entries = self._text, list(span.inside.values())
        if old == new:
            return text[span.start : span.end]
        if not (entries and new and type(old) is type(new)):
            return self._literal(new, text[span.start : span.end])
        pieces = self._table_pieces(span, old, new) if isinstance(new, dict) else self._list_pieces(span, old, new)
        gaps = [text[one.end : other.head] for one, other in pairwise(entries)]
        all_gaps = chain(gaps, repeat(gaps[-1] if gaps else self._first_gap(span)))
        body = pieces[0] + "".join(gap + piece for gap, piece in zip(all_gaps, pieces[1:], strict=False))
        return text[span.start : entries[0].head] + body + text[entries[-1].end : span.end]

    def _table_pieces(self, span: Span, old: dict[Any, Any], new: dict[Any, Any]) -> list[str]:
        pieces, indent = [], self._column(next(iter(span.inside.values())).head)
        for name in (*(name for name in span.inside if name in new), *(name for name in new if name not in old)):
            own = span.inside.get(name)
            # In YAML, a list that fills or empties also changes what follows the colon.
            is_anew = self._syntax == "YAML" and (old.get(name) in (None, []) or new[name] == [])
            if own and not (is_anew and old[name] != new[name]):
                pieces.append(self._text[own.head : own.start] + self._patched(own, old[name], new[name]))
            elif self._is_block(span) and isinstance(new[name], list) and new[name]:
                pieces.append(f"{name}:" + "".join(f"\n{' ' * indent}- {self._literal(each)}" for each in new[name]))
            else:
                pieces.append(f"{self._literal(name)}: {self._literal(new[name])}")
        return pieces

    def _list_pieces(self, span: Span, old: list[Any], new: list[Any]) -> list[str]:
        def model_for(index: int, value: Any) -> int:
            return old.index(value) if len(old) != len(new) and value in old else min(index, len(old) - 1)

        models = itertools.starmap(model_for, enumerate(new))
        return [self._patched(span.inside[at], old[at], value) for at, value in zip(models, new, strict=True)]

    def _first_gap(self, span: Span) -> str:
        """What stands between two entries of a table or list that has only one so far."""
        lead = self._text[span.start : next(iter(span.inside.values())).head]
        return "\n" + " " * self._column(span.start) + lead if self._is_block(span) else "," + (lead[1:] or " ")

    def _is_block(self, span: Span) -> bool:
        return self._syntax == "YAML" and self._text[span.start] not in "[{"

    def _column(self, at: int) -> int:
        return at - self._text.rfind("\n", 0, at) - 1

    def _literal(self, value: Any, typed: str = "") -> str:
        """`typed` is the text that it replaces."""
        if self._syntax == "XML":
            return html.escape(str(value))
        if self._syntax == "CSV":
            needs_quotes = typed.startswith('"') or re.search(f'[{SEPARATORS}"]', str(value))
            return '"' + str(value).replace('"', '""') + '"' if needs_quotes else str(value)
        if self._syntax == "YAML" and isinstance(value, dict):
            return "{" + ", ".join(f"{name}: {self._literal(entry)}" for name, entry in value.items()) + "}"
        if self._syntax == "YAML" and isinstance(value, str) and not typed.startswith('"'):
            is_plain = _PLAIN_YAML.fullmatch(value) and not typed.startswith("'")
            if is_plain or "\n" not in value:
                return value if is_plain else "'" + value.replace("'", "''") + "'"
        return json.dumps(value, ensure_ascii=False)
