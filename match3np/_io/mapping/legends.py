"""What a game's codes mean."""

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from match3np._io.documents.document import MISSING, as_number
from match3np._level.diagnostics import Diagnostic, Key, Refusal, shown
from match3np._level.keys import MAX_CELL_TEXT
from match3np._level.values import place_of, text

Code = tuple[str, ...]  # a part for each field or layer that it is made of

WILDCARD = "*"  # in a code of several parts
TO_FILL_IN = "TODO"
MAX_CODES = 4096
CLASS_FIELD = "$type"


def code_text(value: object, field: str = "") -> str:
    """A value as a legend's key has it. Of a class's name in `$type`, namespace and assembly are left out."""
    if isinstance(value, str):
        return value.split(",")[0].rpartition(".")[2] if field == CLASS_FIELD else value
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return "" if value is MISSING else json.dumps(value)


def code_value(text: str, model: object, field: str = "") -> Any:
    """The reverse, in the form of another code of the file."""
    if isinstance(model, str):
        return model.replace(code_text(model, field), text) if field == CLASS_FIELD and model else text
    return (
        json.loads(text)
        if text in ("null", "true", "false") or text[:1] + text[-1:] in ("[]", "{}")
        else as_number(text)
    )


@dataclass(frozen=True, eq=False)
class Legend:
    meanings: Mapping[Code, str]
    refused: Mapping[Code, str]  # the names of what cannot be played
    key: Key  # in the game file

    def __getitem__(self, code: Code) -> str:
        """Raises ValueError for a code that has no meaning."""
        if (meaning := _found(self, code)) is None or meaning == TO_FILL_IN:
            where = Diagnostic("", self.key).key_text
            if name := _lookup(self.refused, code):
                raise ValueError(f"the {name} is not supported")
            problem = f"has no meaning yet in {where}" if meaning else f"is not in {where}"
            raise ValueError(f"the code {shown(','.join(code))} {problem}")
        return meaning

    def codes_for(self, meaning: str) -> list[Code]:
        return [code for code in self.meanings if self.meanings[code] == meaning]


@functools.lru_cache(maxsize=4096)
def _found(legend: Legend, code: Code) -> str | None:
    if code in legend.meanings:
        return legend.meanings[code]
    return None if _lookup(legend.refused, code) else _lookup(legend.meanings, code)


def _lookup(entries: Mapping[Code, str], code: Code) -> str | None:
    """A word may be in any letter case. A single letter may not, since `r` and `R` are often two things."""

    def fits(part: str, typed: str) -> bool:
        return (
            part == typed or (part == WILDCARD and len(code) > 1) or (len(part) > 2 and part.lower() == typed.lower())
        )

    return next((entries[key] for key in entries if all(map(fits, key, code))), None)


def read_legend(entries: Mapping[str, Any], n_parts: int, key: Key) -> Legend:
    """From the keys `legend` and `refused` of a table. A list has the codes 0, 1, 2 and so on."""

    def read(name: str) -> dict[Code, str]:
        given, place = entries.get(name, {}), (*key, name)
        given = dict(enumerate(given)) if isinstance(given, list) else given
        if not isinstance(given, Mapping) or len(given) > MAX_CODES:
            raise Refusal(f"must be a table of up to {MAX_CODES:,} codes and their meanings, not {shown(given)}", place)
        read = {}
        for typed, meaning in given.items():
            code = tuple(map(str.strip, str(typed).split(","))) if n_parts > 1 else (str(typed),)
            if len(code) != n_parts:
                raise Refusal(f"needs {n_parts} codes with commas between them", place_of(typed, place))
            meaning = str(meaning) if type(meaning) is int else meaning
            read[code] = text(meaning, place_of(typed, place), MAX_CELL_TEXT).strip()
        return read

    return Legend(read("legend"), read("refused"), (*key, "legend"))
