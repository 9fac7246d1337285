"""Where each value stands in TOML or JSON text. The standard parsers do not tell."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from match3np._level.checks.diagnostic import Diagnostic, Key, Refusal
from match3np._level.grids import numbered_rows
from match3np._level.values import COLOR_BY_NUMBER, plain_name

MAX_DEPTH = 16

# Every alternative also matches when it is left open, so that no text takes more than one pass.
TOKEN = re.compile(
    r'''"""(?:\\.|[^"\\]|"(?!""))*+"{0,5}|"(?:\\.|[^"\\])*+"?'''
    r"""|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?"""
    r"""|#[^\n]*+|[\[\]{}=:,\n]|[^\s\[\]{}=:,"'#]++""",
    re.DOTALL,
)


class Place(NamedTuple):
    """A value's key, its line, and its first token."""

    key: Key
    line: int
    token: str


class _Scanner:
    """Follows keys and brackets. It leaves all faults of syntax to the real parser."""

    def __init__(self, *, is_json: bool) -> None:
        self.awaited: Key | None = () if is_json else None  # the key of the value that comes next
        self.open: list[tuple[Key, int | None]] = []  # each open bracket's key and, in a list, its current index
        self.words: list[str] = []
        self.section: Key = ()
        self.header_brackets = 0
        self.last_index: dict[Key, int] = {}  # of each [[list of tables]]

    def feed(self, token: str) -> Key | None:
        """Take a token, and give the key of the value or section that it stands for."""
        if token[0] in "#\n":
            if not self.open:
                self.words, self.header_brackets = [], 0
        elif token in ("]", "}"):
            return self._close()
        elif self.awaited is not None:
            return self._begin_value(self.awaited, token)
        else:
            self._read_key(token)
        return None

    def _begin_value(self, key: Key, token: str) -> Key:
        if token in ("[", "{"):
            self.open.append((key, 0 if token == "[" else None))
        self.awaited = (*key, 0) if token == "[" else None
        return key

    def _read_key(self, token: str) -> None:
        parent, index = self.open[-1] if self.open else (self.section, None)
        if token in ("=", ":"):
            self.awaited, self.words = (*parent, *(self.words or [""])), []
        elif token == ",":
            self.words = []
            if index is not None:
                self.open[-1], self.awaited = (parent, index + 1), (*parent, index + 1)
        elif token == "[":
            self.header_brackets += 1
        else:
            parts = [token.strip("\"'")] if token[0] in "\"'" else filter(None, token.split("."))
            self.words += map(plain_name, parts)

    def _close(self) -> Key | None:
        words, self.words, self.awaited = tuple(self.words), [], None
        if self.open:
            self.open.pop()
            return None
        if not words:
            return None
        if self.header_brackets == 2:
            self.last_index[words] = self.last_index.get(words, -1) + 1
        index = self.last_index.get(words[:1])
        self.section = words if index is None else (words[0], index, *words[1:])
        return self.section


def is_json(text: str) -> bool:
    """Whether the text is JSON and not TOML, whose only opening bracket is that of a [section]."""
    return re.match(r"""\s*+(\{|\[\s*+[{\]]|\[{3})""", text) is not None


def places(text: str) -> Iterator[Place]:
    """Every value in the text, in order. Nesting that would strain a parser is refused."""
    scanner, line = _Scanner(is_json=is_json(text)), 1
    for match in TOKEN.finditer(text):
        token = match[0]
        if (key := scanner.feed(token)) is not None:
            yield Place(key, line, token)
        if max(len(key or ()), len(scanner.words)) > MAX_DEPTH:
            raise Refusal(f"values are nested too deeply; the limit is {MAX_DEPTH} levels", line=line)
        line += token.count("\n")


def comparable(key: Key) -> Key:
    """The key in its one spelling."""
    return tuple(COLOR_BY_NUMBER.get(part, plain_name(part)) if isinstance(part, str) else part for part in key)


def located(finding: Diagnostic, text: str) -> Diagnostic:
    """The finding with its line: that of its row in a grid, else of its key, else of the nearest key above that."""
    if finding.line or not finding.key:
        return finding
    key = comparable(finding.key)
    row = finding.cell[0] if finding.cell else finding.row
    in_grid = row is not None and key in (("board",), ("jelly",))
    wanted = (*key, row) if in_grid else key
    best, depth = None, 0
    for place in places(text):
        shared = min(len(place.key), len(wanted))
        if shared > depth and comparable(place.key[:shared]) == wanted[:shared]:
            best, depth = place, shared
    if best is None:
        return finding
    rows = numbered_rows(best.token.strip("\"'")) if in_grid and depth == 1 else []
    return replace(finding, line=best.line + (rows[row][0] if row is not None and row < len(rows) else 0))
