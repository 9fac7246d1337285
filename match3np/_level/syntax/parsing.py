"""From TOML or JSON text to plain values, strictly where a value could be lost and kindly elsewhere."""

import contextlib
import json
import re
import tomllib
from typing import Any

from tomlkit.exceptions import ParseError, TOMLKitError, UnexpectedEofError
from tomlkit.items import Float
from tomlkit.parser import Parser

from match3np._level.checks.diagnostic import Key, Refusal, shown
from match3np._level.syntax.json_text import entries, is_json, line_at, root
from match3np._level.values import read_decimal

MAX_DEPTH = 16

_MAX_QUICK_LETTERS = 20_000  # tomllib takes time by the square of a key's length
# Strings and comments, also if they are left open, and then the slips that may stand between them.
_UNTIDY = re.compile(
    r"""(?P<kept>"{3}(?:\\.|[^"\\]|"(?!""))*+"{0,5}|"(?:\\.|[^"\\])*+"?|'{3}(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?"""
    r"|#[^\n]*+)|(?P<switch>\b(?i:true|false)\b)|[^\S \t\n]|,(?=\s*+[\]}])",
    re.DOTALL,
)
_TOO_DEEP = "values are nested too deeply"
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


def parse(text: str) -> dict[str, Any]:
    """The table of keys in the text."""
    if not text.strip():
        raise Refusal("the file is empty")
    keys = _parse_json(text) if is_json(text) else _parse_toml(text)
    if not isinstance(keys, dict):
        raise Refusal(f"a level file holds one table of keys, not {shown(keys)}")
    return keys


def tidied(text: str) -> str:
    """The text without commas before a closing bracket, with True and FALSE in lower case, and with plain spaces.

    Every letter keeps its place.
    """
    return _UNTIDY.sub(lambda match: match["kept"] or (match["switch"] or " ").lower(), text)


def _parse_toml(text: str) -> object:
    if len(text) <= _MAX_QUICK_LETTERS:  # tomllib is seven times as fast, and tomlkit agrees with all that it reads
        with contextlib.suppress(ValueError, RecursionError):
            return tomllib.loads(text, parse_float=read_decimal)
    parser = Parser(tidied(text))
    try:
        return _plain(parser.parse())
    except TOMLKitError as error:
        placed = error if isinstance(error, ParseError) else parser.parse_error(ParseError, str(error))
        raise _toml_refusal(placed, text) from None


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _plain(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, Float):
        return read_decimal(value.as_string())
    return value if isinstance(value, bool) else value.unwrap()


def _toml_refusal(error: ParseError, text: str) -> Refusal:
    cause, line = str(error).rpartition(" at line ")[0], error.line
    if "levels deep" in cause:
        return Refusal(_TOO_DEEP, line=line)
    if twice := re.match(r"Key (.*) already exists", cause, re.DOTALL):
        cause, line = f"the key {twice[1]} is given twice", _line_of_last(twice[1].strip('"'), text, line)
    elif isinstance(error, UnexpectedEofError):
        line = line_at(text, max((match.start() for match in _UNTIDY.finditer(text)), default=len(text.rstrip())))
    return _bad_syntax("TOML", cause, text, line)


def _line_of_last(name: str, text: str, line: int) -> int:
    """The parser notices a second key only when it has read the value, or the whole section."""
    opening = re.compile(rf"""(^|[\[{{,.])[ \t"']*+{re.escape(name)}[ \t"']*+[=\].]""")
    lines = text.split("\n")[:line]
    return next((number for number in range(len(lines), 0, -1) if opening.search(lines[number - 1])), line)


def _parse_json(text: str) -> object:
    try:
        with contextlib.suppress(json.JSONDecodeError):
            return _json_values(text)
        return _json_values(tidied(text))
    except json.JSONDecodeError as error:
        raise _bad_syntax("JSON", error.msg, text, error.lineno) from None
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except ValueError:
        raise Refusal("a number has far too many digits") from None


def _json_values(text: str) -> object:
    repeated: list[bool] = []

    def table_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table = dict(pairs)
        repeated.append(len(table) < len(pairs))
        return table

    values = json.loads(text, object_pairs_hook=table_of, parse_float=read_decimal, strict=False)
    if any(repeated):
        _refuse_repeat(text, root(text).start)
    return values


def _refuse_repeat(text: str, start: int, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise Refusal(_TOO_DEEP, line=line_at(text, start))
    seen = set()
    for entry in entries(text, start):
        if entry.name in seen:
            raise Refusal(f"duplicate key: {shown(entry.name)} is given twice", line=line_at(text, entry.head))
        seen.add(entry.name)
        _refuse_repeat(text, entry.start, depth + 1)


def require_shallow(value: object, key: Key = ()) -> None:
    """Refuse nesting that would strain whatever copies or writes the value."""
    if len(key) > MAX_DEPTH:
        raise Refusal(f"{_TOO_DEEP}; the limit is {MAX_DEPTH} levels", key[:1])
    for name, entry in value.items() if isinstance(value, dict) else enumerate(value) if type(value) is list else ():
        require_shallow(entry, (*key, name))


def _bad_syntax(language: str, cause: str, text: str, line: int) -> Refusal:
    typed = "".join(text.split("\n")[line - 1 : line]).strip()
    hints = (f"; {hint}" for slip, hint in _SLIPS if language == "TOML" and re.search(slip, typed[:200]))
    where = f", in {shown(typed)}" if typed else ""
    return Refusal(f"not valid {language}: {cause[:200]}{where}{next(hints, '')}", line=line)
