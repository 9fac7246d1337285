"""A title line above a level's text."""

import difflib
import re

from match3np._io.foreign import ALIKE
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.keys import LEVEL_KEYS
from match3np._level.rule_flags import PRESETS
from match3np._level.syntax import line_at

_FIRST_WORDS = (*LEVEL_KEYS, "mode", "size", "limit", "color", "stars", "collect")  # with those of Jelly Garden
_FIRST_LINE = re.compile(r"\s*+([^\n]*)")
_NOT_A_TITLE = re.compile(rf"""[#<%`\[{{]|(?!==).*=|["']?({"|".join(_FIRST_WORDS)})(\b|_)""", re.IGNORECASE)


def untitled(text: str) -> tuple[str, list[Diagnostic]]:
    """The text without a title line above it, and a warning of that. No line moves."""
    first = _FIRST_LINE.match(text)
    if not first or _NOT_A_TITLE.match(first[1]) or not text[first.end() :].strip():
        return text, []
    title, line = shown(first[1].strip()), line_at(text, first.start(1))
    if key := _key_suggested_by(first[1]):
        raise Refusal(f"{title} could be a title or a setting; write {key} = ..., or put # before a title", line=line)
    skipped = Diagnostic(f"{title} is skipped as a title; a setting needs =, and a comment starts with #", line=line)
    return text[: first.start(1)] + text[first.end() :], [skipped]


def _key_suggested_by(line: str) -> str | None:
    """The key that a line of two words may be a mistyped setting of, as `colours: 4` and `rule saga` are."""
    words = re.findall(r"[^\W\d_]+|\d+", line[:100].lower())
    if len(words) != 2:
        return None
    if set(words) & set(PRESETS) and difflib.get_close_matches("preset", words, cutoff=ALIKE):
        return "rules"
    return next((key for word in words for key in difflib.get_close_matches(word, LEVEL_KEYS, 1, ALIKE)), None)
