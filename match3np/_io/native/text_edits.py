"""Changing values in TOML or JSON text, and leaving the rest as it is typed, comments included."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

import tomli
import tomlkit
from tomlkit.items import AoT, Array, InlineTable, Item, StringType

from match3np._core.files import BOM, LINE_END
from match3np._io.native.changes import Change
from match3np._io.native.level_text import dumped, is_grid, json_value, one_line_item, section, top_item
from match3np._io.native.places import typed_name
from match3np._level.diagnostics import Key
from match3np._level.keys import GRID_KEYS
from match3np._level.syntax import is_json, json_spans


def edited(text: str, changes: Iterable[Change]) -> str:
    """The text with these changes."""
    if is_json(text):
        return reduce(_edited_json, changes, text)
    document = tomlkit.parse(text)
    for change in changes:
        parent: Any = reduce(getitem, change.key[:-1], document)  # type: ignore[arg-type]
        name = change.key[-1]
        if change.value is None:
            del parent[name]
        elif len(change.key) == 1 and isinstance(parent.get(name), Array) and is_grid(str(name).lower(), change.value):
            _set_rows(parent[name], change.value.split("\n"))
        else:
            parent[name] = _item(change, parent)
    return with_comments_of(text, document.as_string())


def _set_rows(typed: Array, rows: list[str]) -> None:
    """A grid that is typed as a list stays one, so that each row keeps its comment."""
    items = [one_line_item(row if isinstance(typed[0], str) else row.split()) for row in rows]
    for index, item in enumerate(items[: len(typed)]):
        typed[index] = item
    typed.extend(items[len(typed) :])
    del typed[len(items) :]


def _item(change: Change, parent: Any) -> Item:
    (*above, name), value = change.key, change.value
    former = parent[int(name)] if isinstance(parent, list) else parent.get(name)
    if change.is_retyped_grid:
        quotes = former.as_string()[:4] if former.type.is_multiline() else ""
        is_literal = former.type in (StringType.SLL, StringType.MLL)
        opening = "\n" if quotes.endswith("\n") else ""  # which is no part of the value
        raw = opening + value
        return tomlkit.string(raw, literal=is_literal, multiline=bool(quotes), escape="\n" in raw and not quotes)
    is_section = isinstance(former, dict) and not isinstance(former, InlineTable)
    if isinstance(value, dict) and (
        is_section or (above in (["obstacles"], ["specials"]) and not isinstance(parent, InlineTable))
    ):
        return section(value)
    keeps_its_line = former is not None and not isinstance(former, AoT) and not typed_name(GRID_KEYS, name)
    return one_line_item(value) if above or keeps_its_line else top_item(str(name).lower(), value)


def _edited_json(text: str, change: Change) -> str:
    (*above, name), parent = change.key, json_spans(text)
    for step in above:
        parent = parent.inside[step]
    inside, own = list(parent.inside.values()), parent.inside.get(name)
    if change.value is None and own:
        index = inside.index(own)
        if len(inside) == 1:
            return text[: own.head] + re.sub(r"^\s*,", "", text[own.end :])
        return text[: inside[index - 1].end] + text[own.end :] if index else text[: own.head] + text[inside[1].head :]
    value = dumped(change.value) if above or change.is_retyped_grid else json_value(str(name).lower(), change.value)
    if own:
        return text[: own.start] + value + text[own.end :]
    if not inside:
        return f"{text[: parent.start + 1]}{dumped(name)}: {value}{text[parent.start + 1 :]}"
    indent = text[parent.start + 1 : inside[0].head] or " "
    return f"{text[: inside[-1].end]},{indent}{dumped(name)}: {value}{text[inside[-1].end :]}"


def carried_over(saved: str, seen: str, changed: str) -> str:
    """The saved text with the lines that differ between `seen`, which is what the parser saw of it, and `changed`.

    So a title and a line's own ending stay wherever nothing changed.
    """
    mark = BOM if saved.startswith(BOM) else ""
    saved = saved.removeprefix(mark)
    endings = LINE_END.findall(saved)
    usual = endings[0] if endings else "\n"
    lines = list(zip(LINE_END.split(saved), [*endings, usual], strict=True))
    before, after = seen.split("\n"), changed.split("\n")
    result: list[tuple[str, str]] = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            result += lines[start:end]
        else:
            result += [lines[at] for at in range(start, end) if lines[at][0].strip() and not before[at].strip()]
            result += [(line, lines[start][1] if start < end else usual) for line in after[new_start:new_end]]
    return mark + "".join(line + ending for line, ending in result[:-1]) + result[-1][0]


_STRING = r""""{3}(?:\\.|[^"\\]|"(?!""))*+"{3,5}|"(?:\\.|[^"\\])*+"|'{3}(?:[^']|'(?!''))*+'{3,5}|'[^']*+'"""
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*+|[\[\]{{}}\n]", re.DOTALL)
_NAME = re.compile(rf"\s*+(?P<brackets>\[*+)(?P<name>(?:{_STRING}|[^=\]])++)")
_COMMENT_LINES = r"(?:[ \t]*+#[^\n]*+\n)*+"
_ABOVE = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+")
_BELOW = re.compile(rf"{_COMMENT_LINES}(?=[ \t]*+\n|\Z)|")


class _Statement(NamedTuple):
    """A key with its value, or the heading of a section. All three texts are whole lines."""

    above: str
    text: str
    below: str  # the comments that a blank line parts from what follows


def with_comments_of(old: str, new: str) -> str:
    """The new text with the old one's comments and blank lines, each with the key or section that it is about.

    tomlkit counts the comments above a section to the one before, and drops those of whatever it takes out.
    A line that is gone stays as a comment if it had one, since that would else seem to be about another line.
    """
    (before, footer), (after, _) = _statements(old), _statements(new)
    written = {key: "\n" * text.startswith("[") + text for key, (_, text, _) in after.items()}
    last = next(iter(written))
    for key, (above, text, below) in before.items():
        if key in after:
            last, written[key] = key, above + after[key].text + _lost_comments(text, after[key].text) + below
        elif "#" in (left := above + _lost_comments(text, "") + below):
            written[last] += left
    whole = "".join(written.values()) + footer
    return whole if old.endswith("\n") else whole.removesuffix("\n")


def _statements(text: str) -> tuple[dict[Key, _Statement], str]:
    """By their keys, and the lines below the last."""
    text = text.removesuffix("\n") + "\n"
    statements: dict[Key, _Statement] = {}
    section: Key = ()
    n_entries = Counter[Key]()  # of each [[list]] so far
    at = 0
    while (start := _end_of(_ABOVE, text, at)) < len(text):
        end, heading = _end_of_statement(text, start), _NAME.match(text, start)
        assert heading
        key = () if heading["brackets"] else section
        for name in _names(heading["name"]):
            key = (*key, n_entries[key], name) if key in n_entries else (*key, name)
        if heading["brackets"] == "[[":
            n_entries[key] += 1
            key = (*key, n_entries[key])
        section = key if heading["brackets"] else section
        statements[key] = _Statement(text[at:start], text[start:end], text[end : (at := _end_of(_BELOW, text, end))])
    return statements, text[at:]


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    return next(pattern.finditer(text, start)).end()


def _end_of_statement(text: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and not depth:
            break
    return token.end()


def _names(dotted: str) -> Iterator[str]:
    table = tomli.loads(f"{dotted} = {{}}")
    while table:
        ((name, table),) = table.items()
        yield name


def _comments(statement: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(statement) if token[0].startswith("#")]


def _lost_comments(old: str, new: str) -> str:
    """The lines of a statement whose comments its new form lacks, commented out."""
    kept, lines = Counter(comment[0].rstrip() for comment in _comments(new)), ""
    for comment in _comments(old):
        words = comment[0].rstrip()
        kept[words] -= 1
        if kept[words] < 0:
            line = old[old.rfind("\n", 0, comment.start()) + 1 : comment.end()].strip()
            lines += f"{line}\n" if line == words else f"# {line}\n"
    return lines
