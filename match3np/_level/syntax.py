"""TOML and JSON text as plain values, and where a value stands in JSON text, which its parser does not tell."""

import itertools
import json
import re
from decimal import Decimal
from typing import Any, NamedTuple

import rapidjson
import tomli

from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.values import read_decimal

MAX_DEPTH = 16

_TOO_DEEP = "values are nested too deeply"
_JSON_TEXT = re.compile(r'"(?:\\.|[^"\\])*+"\s*+(:?)')  # with the colon that makes it a key
_JSON_TOKEN = re.compile(r'"(?:\\.|[^"\\])*+"|[\[\]{}]|[^\s,:\[\]{}"]++')
# The slips that a line of bad TOML may show, and how to fix each.
_SLIPS = (
    (r"[\u201c\u201d\u2018\u2019]", 'use straight quotes, "like this"'),
    (r"[^\S \t]", "it has a space that is not a plain one; type the line again"),
    (r"^```", "take out the Markdown fence"),
    (r"=\s*\d{1,3}([, ]\d{3})+\s*$", "write the number without separators"),
    (r"=\s*[\d.]+\s*%", "write a percentage as a number from 0 to 1"),
    (r"=\s*((?i:yes|no|on|off)|True|False|TRUE|FALSE)\b", "write true or false, in lower case"),
    (r"^[^\"']*=\s*+\[?\s*+(?!true|false)[A-Za-z]", 'put text in quotes, "like this"'),
    (r"^[\w.]+\s*=.*,$", "leave out the comma at the end of the line"),
    (r"^\w+\s*:", "write = between a key and its value"),
    (r"""^\w+\s*=\s*["']?$""", 'a value starts on the line of its key, and a grid stands between triple quotes: """'),
)


def is_json(text: str) -> bool:
    """Whether the text is JSON and not TOML, whose only opening bracket is that of a [section]."""
    return re.match(r"""\s*+(\{|\[\s*+[{\]]|\[{3})""", text) is not None


def parse(text: str) -> dict[str, Any]:
    """The table of keys in the text."""
    if not isinstance(keys := parse_values(text, as_json=is_json(text)), dict):
        raise Refusal(f"a level file holds one table of keys, not {shown(keys)}")
    return keys


def parse_values(text: str, *, as_json: bool) -> Any:
    """Both languages allow a comma before a closing bracket."""
    if not text.strip():
        raise Refusal("the file is empty")
    try:
        return _json_values(text) if as_json else tomli.loads(text, parse_float=read_decimal)
    except tomli.TOMLDecodeError as error:
        raise _toml_refusal(error, text) from None
    except rapidjson.JSONDecodeError as error:
        offset, _, cause = str(error).removeprefix("Parse error at offset ").partition(": ")
        raise _bad_syntax("JSON", cause.rstrip("."), text, text.encode().count(b"\n", 0, int(offset)) + 1) from None
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except ValueError:
        raise Refusal("a number has far too many digits") from None


def require_shallow(value: object, key: Key = ()) -> None:
    """Refuse nesting that would strain whatever copies or writes the value."""
    if len(key) > MAX_DEPTH:
        raise Refusal(f"{_TOO_DEEP}; the limit is {MAX_DEPTH} levels", key[:1])
    for name, entry in value.items() if isinstance(value, dict) else enumerate(value) if type(value) is list else ():
        require_shallow(entry, (*key, name))


def line_at(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _toml_refusal(error: tomli.TOMLDecodeError, text: str) -> Refusal:
    is_open_grid = error.msg == "Unterminated string" and '"""' in text  # which the parser notices only at the end
    line = line_at(text, text.rindex('"""')) if is_open_grid else error.lineno
    cause = "a key is given twice" if re.search("twice|overwrite|Duplicate", error.msg) else error.msg
    return _bad_syntax("TOML", cause, text, line)


def _bad_syntax(language: str, cause: str, text: str, line: int) -> Refusal:
    typed = "".join(text.split("\n")[line - 1 : line]).strip(" \t")
    hints = (f"; {hint}" for slip, hint in _SLIPS if language == "TOML" and re.search(slip, typed[:200]))
    where = f", in {shown(typed)}" if typed else ""
    return Refusal(f"not valid {language}: {cause[:200]}{where}{next(hints, '')}", line=line)


class _JsonDecoder(rapidjson.Decoder):
    """Keeps each decimal as it was typed, and counts the keys, so that neither hides a second reading."""

    n_keys = 0

    def end_object(self, table: dict[str, Any]) -> dict[str, Any]:
        self.n_keys += len(table)
        return {name: _as_float(value) for name, value in table.items()}

    def end_array(self, values: list[Any]) -> list[Any]:
        return list(map(_as_float, values))


def _json_values(text: str) -> Any:
    decoder = _JsonDecoder(number_mode=rapidjson.NM_DECIMAL | rapidjson.NM_NAN, parse_mode=rapidjson.PM_TRAILING_COMMAS)
    values = decoder(text)
    if decoder.n_keys < _JSON_TEXT.findall(text).count(":"):
        json_spans(text)  # which refuses a key that is given twice, with its line
    return values


def _as_float(value: Any) -> Any:
    return read_decimal(str(value)) if isinstance(value, Decimal) else value


class Span(NamedTuple):
    """A value takes up `text[start:end]`, and its name, if it has one, begins at `head`."""

    head: int
    start: int
    end: int
    inside: dict[str | int, "Span"]  # of a table by name, and of a list by index

    def toward(self, key: Key) -> list["Span"]:
        """The values on the way to the key, as far as there are any. Letter case does not matter."""
        way, span = [], self
        for name in key:
            alike = (each for typed, each in span.inside.items() if str(typed).lower() == str(name).lower())
            if (inner := span.inside.get(name) or next(alike, None)) is None:
                break
            way.append(span := inner)
        return way


def json_spans(text: str) -> Span:
    """Of the first table or list in text that `parse` has read."""
    tokens = itertools.dropwhile(lambda token: token[0] not in "[{", _JSON_TOKEN.finditer(text))

    def span_from(first: re.Match[str], head: int) -> Span:
        inside: dict[str | int, Span] = {}
        last = first
        while first[0] in "[{" and (last := next(tokens))[0] not in "]}":
            name, value = (json.loads(last[0]), next(tokens)) if first[0] == "{" else (len(inside), last)
            if name in inside:
                raise Refusal(f"duplicate key: {shown(name)} is given twice", line=line_at(text, last.start()))
            inside[name] = span_from(value, last.start())
        return Span(head, first.start(), last.end(), inside)

    return span_from(opening := next(tokens), opening.start())
