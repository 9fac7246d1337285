"""From TOML or JSON text to plain values, strictly where a value could be lost and kindly elsewhere."""

import difflib
import json
import re
import tomllib
from typing import Any

from match3np._formats.native.places import TOKEN, is_json, places
from match3np._level.checks.diagnostic import Refusal, shown
from match3np._level.settings import PRESETS
from match3np._level.values import LEVEL_KEYS, read_decimal

_FIRST_WORDS = (*LEVEL_KEYS, "mode", "size", "limit", "color", "stars", "collect")  # with those of Jelly Garden
_FIRST_LINE = re.compile(r"\s*+([^\n]*)")
_NOT_A_TITLE = re.compile(rf"""[#\[{{]|(?!==).*=|["']?({"|".join(_FIRST_WORDS)})(\b|_)""", re.IGNORECASE)
_ALIKE = 0.8  # by difflib's measure
_FENCE = re.compile(r"^```\w*+[ \t]*+$", re.MULTILINE)
_ODD_SPACE = r"[^\S \t\n]"
_CLOSING = re.compile(r"\s*+[\]}]")
# The slips that a line of bad TOML may show, and how to mend each.
_SLIPS = (
    (r"[\u201c\u201d\u2018\u2019]", 'use straight quotes, "like this"'),
    (r"=\s*\d{1,3}([, ]\d{3})+\s*$", "write the number without separators"),
    (r"=\s*[\d.]+\s*%", "write a share as a number from 0 to 1"),
    (r"=\s*(?i:yes|no|on|off)\s*$", "a switch is true or false"),
    (r"^[^\"']*=\s*+\[?\s*+(?!(?i:true|false))[A-Za-z]", 'put text in quotes, "like this"'),
    (r"^[\w.]+\s*=.*,$", "leave out the comma at the end of the line"),
    (r"^\w+\s*:", "write = between a key and its value"),
    (r"""^\w+\s*=\s*["']?$""", 'a value starts on the line of its key, and a grid stands between triple quotes: """'),
)


def unwrapped(text: str) -> str:
    """The text without a Markdown fence around it, or a title above it. Lines keep their numbers."""
    text = _FENCE.sub("", text)
    first = _FIRST_LINE.match(text)
    if not first or _NOT_A_TITLE.match(first[1]) or not text[first.end() :].strip():
        return text
    if key := _key_suggested_by(first[1]):
        message = f"{shown(first[1].strip())} could be a title or a setting; write {key} = ..., or put # before a title"
        raise Refusal(message, line=text.count("\n", 0, first.start(1)) + 1)
    return text[: first.start(1)] + text[first.end() :]


def _key_suggested_by(line: str) -> str | None:
    """The key that a line of two words may be a mistyped setting of, as `colours: 4` and `rule saga` are."""
    words = re.findall(r"[^\W\d_]+|\d+", line[:100].lower())
    if len(words) != 2:
        return None
    if set(words) & set(PRESETS) and difflib.get_close_matches("preset", words, cutoff=_ALIKE):
        return "rules"
    return next((key for word in words for key in difflib.get_close_matches(word, LEVEL_KEYS, 1, _ALIKE)), None)


def parse(text: str) -> dict[str, Any]:
    """The table of keys in the text."""
    if not text.strip():
        raise Refusal("the file is empty")
    keys = _parse_json(text) if is_json(text) else _parse_toml(text)
    if not isinstance(keys, dict):
        raise Refusal(f"a level file holds one table of keys, not {shown(keys)}")
    return keys


def _tidied(text: str) -> str:
    """The text without commas before a closing bracket, with True and FALSE in lower case, and with plain spaces."""

    def tidy(match: re.Match[str]) -> str:
        token = match[0]
        if (token == "," and _CLOSING.match(text, match.end())) or (token.isspace() and token != "\n"):
            return " "
        return token.lower() if token.lower() in ("true", "false") else token

    return re.sub(f"{TOKEN.pattern}|{_ODD_SPACE}", tidy, text, flags=TOKEN.flags)


def _parse_toml(text: str) -> object:
    for _ in places(text):  # refuses deep nesting
        pass
    try:
        return tomllib.loads(_tidied(text), parse_float=read_decimal)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rpartition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else _line_left_open(text)
        raise _bad_syntax(
            "TOML", cause.replace("Cannot overwrite a value", "A key is given twice"), text, line
        ) from None
    except ValueError:
        raise Refusal("a number has far too many digits") from None


def _line_left_open(text: str) -> int:
    """The line of the last value, which is the one that a file cut short leaves open."""
    *_, last = TOKEN.finditer(text.rstrip())
    return text.count("\n", 0, last.start()) + 1


def _parse_json(text: str) -> object:
    for key, line, token in places(text):
        if token in ("NaN", "Infinity", "-Infinity"):
            raise Refusal(f"{token} is not a number that a level can hold", key, line=line)

    def table_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for name, value in pairs:
            if name in entries:
                raise Refusal(f"duplicate key: {shown(name)} is given twice", line=_line_of_repeat(text))
            entries[name] = value
        return entries

    try:
        return json.loads(_tidied(text), object_pairs_hook=table_of, parse_float=read_decimal, strict=False)
    except json.JSONDecodeError as error:
        raise _bad_syntax("JSON", error.msg, text, error.lineno) from None
    except ValueError:
        raise Refusal("a number has far too many digits") from None


def _line_of_repeat(text: str) -> int | None:
    seen = set()
    for place in places(text):
        if place.key in seen:
            return place.line
        seen.add(place.key)
    return None


def _bad_syntax(language: str, cause: str, text: str, line: int) -> Refusal:
    typed = text.split("\n")[line - 1].strip()
    hints = (f"; {hint}" for slip, hint in _SLIPS if language == "TOML" and re.search(slip, typed[:200]))
    where = f", in {shown(typed)}" if typed else ""
    return Refusal(f"not valid {language}: {cause[:200]}{where}{next(hints, '')}", line=line)
