"""Reading the values of a level by their declared types, with all errors at once and in any letter case."""

import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from msgspec import inspect

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES, MAX_CELLS, Cell
from match3np._level.diagnostics import MAX_ERRORS, Errors, Key, Refusal, shown
from match3np._level.keys import LEVEL_KEYS
from match3np._level.obstacles.catalog import SINGULARS

COLOR_BY_NUMBER = {str(number): name for number, name in enumerate(COLOR_NAMES, 1)}
OTHER_SPELLINGS = COLOR_BY_NUMBER | {name: plural for plural, name in SINGULARS.items()}


def plain_name(text: str) -> str:
    """A key or name, whatever its letter case and the marks between its words."""
    return "_".join(unicodedata.normalize("NFKC", text).lower().replace("-", " ").split())


def choice(value: object, names: Collection[str], key: Key, what: str) -> str:
    """One of `names`. Where those are colors, a color's number will do, and `crate` for `crates`."""
    if type(value) is str and value in names:
        return value
    name = _spelling(value, names)
    if name not in names:
        misplaced = name in LEVEL_KEYS and len(key) > 1
        hint = f"; the key {name} belongs above the first [section]" if misplaced else nearest(name[:60], names)
        raise Refusal(f"unknown {what} {shown(value)}{hint}", key)
    return name


def _spelling(value: Any, names: Collection[str]) -> str:
    name = plain_name(value if isinstance(value, str) else shown(int(value) if _is_integer(value) else value))
    return OTHER_SPELLINGS[name] if OTHER_SPELLINGS.get(name) in names else name


def _is_integer(value: object) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def table(
    value: object,
    names: Collection[str],
    key: Key,
    what: str = "key",
    read: Callable[[str, Any], Any] = lambda name, entry: entry,
) -> dict[str, Any]:
    """A table whose keys are among `names`, with their spelling and in their order."""
    entries = open_table(value, key, lambda typed, place: choice(typed, names, place, what), read, what)
    return {name: entries[name] for name in names if name in entries}


def open_table(
    value: object, key: Key, spell: Callable[[Any, Key], str], read: Callable[[str, Any], Any], what: str
) -> dict[str, Any]:
    """Each entry as `read` gives it, under the name that `spell` gives it. All that are wrong are refused together."""
    if not isinstance(value, Mapping):
        raise Refusal(f"must be a table, not {shown(value)}", key)
    entries: dict[str, Any] = {}
    errors = Errors()
    for typed, entry in value.items():
        place = place_of(typed, key)
        with errors:
            if (name := spell(typed, place)) in entries:
                raise Refusal(f"the {what} {name!r} is given twice", place)
            entries[name] = read(name, entry)
        if len(errors.diagnostics) >= MAX_ERRORS:
            break
    errors.refuse_if_any()
    return entries


def place_of(typed: object, key: Key) -> Key:
    """The key of a table's entry, as it was typed."""
    return (*key, typed[:60] if isinstance(typed, str) else shown(typed))


def each(value: object, key: Key, limit: int, read: Callable[[Any, Key], Any]) -> list[Any]:
    """A list's entries as `read` gives them. All that are wrong are refused together."""
    entries, errors = [], Errors()
    for index, entry in enumerate(items(value, key, limit)):
        with errors:
            entries.append(read(entry, (*key, index)))
    errors.refuse_if_any()
    return entries


def is_list(value: object) -> bool:
    """Whether the value can stand for a list in a file."""
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def items(value: Any, key: Key, limit: int) -> list[Any]:
    """A list of at most `limit` entries."""
    if isinstance(value, range):
        value = list(value[: limit + 1])
    if not is_list(value):
        raise Refusal(f"must be a list, not {shown(value)}", key)
    if len(value) > limit:
        raise Refusal(f"has more than the limit of {limit} entries", key)
    return list(value)


class _PerhapsThousands(float):
    """A number that was typed like 10.000, which in much of the world is ten thousand."""


def read_decimal(typed: str) -> float:
    """For parsers, in place of `float`."""
    return _PerhapsThousands(typed) if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", typed) else float(typed)


def whole(value: Any, key: Key, low: int, high: int) -> int:
    """A whole number in a range. Some programs write 25 as 25.0."""
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, _PerhapsThousands) and low <= value * 1000 <= high:
        raise Refusal(f"{value:.3f} could be {value:g} or {value * 1000:.0f}; write a whole number without a dot", key)
    if not (_is_integer(value) or (isinstance(value, float) and value.is_integer())) or not low <= value <= high:
        raise Refusal(f"must be a whole number from {low:,} to {high:,}, not {shown(value)}{_quotes_hint(value)}", key)
    return int(value)


def number(value: Any, key: Key, high: int) -> float:
    """A number from 0 to `high`. Whole ones come back as int, so that 2 and 2.0 make the same level."""
    if isinstance(value, bool) or not isinstance(value, Real) or not (value >= 0 and value <= high):  # type: ignore[operator]
        raise Refusal(f"must be a number from 0 to {high:,}, not {shown(value)}{_quotes_hint(value)}", key)
    real = float(value)
    return int(real) if real.is_integer() else real


def _quotes_hint(value: object) -> str:
    is_quoted_number = isinstance(value, str) and re.fullmatch(r"\d{1,20}(\.\d+)?", value)
    return "; write it without quotes" if is_quoted_number else ""


def boolean(value: object, key: Key) -> bool:
    """True or false."""
    if not isinstance(value, bool | np.bool_):
        raise Refusal(f"must be true or false, not {shown(value)}", key)
    return bool(value)


def cell_on(shape: tuple[int, ...], value: Any, key: Key) -> Cell:
    """A [row, col] on a board of that shape."""
    if not is_list(value) or len(value) != 2:
        raise Refusal(f"must be a cell, as [row, col], not {shown(value)}", key)
    try:
        return whole(value[0], key, 0, shape[0] - 1), whole(value[1], key, 0, shape[1] - 1)
    except Refusal:
        size = f"rows 0 to {shape[0] - 1} and columns 0 to {shape[1] - 1}"
        raise Refusal(f"{shown(value)} is not a cell of the board, which has {size}", key) from None


_TABLES = (inspect.TypedDictType, inspect.DictType)


@functools.cache
def _fields(declaration: type) -> dict[str, inspect.Type]:
    info: Any = inspect.type_info(declaration)
    types = {field.name: field.type for field in info.fields}
    return {name: types[name] for name in declaration.__annotations__}


def read_table(value: object, declaration: type, key: Key, what: str = "key") -> dict[str, Any]:
    """The table as plain values, in the order of its declaration."""
    return table(
        value, _fields(declaration), key, what, lambda name, entry: read_field(entry, declaration, (*key, name))
    )


def read_field(value: object, declaration: type, key: Key) -> Any:
    """The value of the declaration's field that ends the key."""
    return _read(value, _fields(declaration)[str(key[-1])], key)


def read_as(value: object, annotation: Any, key: Key) -> Any:
    return _read(value, _type_of(annotation), key)


_type_of = functools.cache(inspect.type_info)


def _read(value: Any, expected: Any, key: Key) -> Any:
    match expected:
        case inspect.Metadata():
            return _read(value, expected.type, key)
        case inspect.UnionType():
            return _read(value, _fitting(value, expected.types), key)
        case inspect.BoolType():
            return boolean(value, key)
        case inspect.IntType(ge=int(low), le=int(high)):
            return whole(value, key, low, high)
        case inspect.FloatType():
            return number(value, key, int(expected.le or 1))
        case inspect.StrType(max_length=int(limit)):
            return text(value, key, limit)
        case inspect.LiteralType(values=(str(), *_)):
            return choice(value, list(map(str, expected.values)), key, "value")
        case inspect.LiteralType():
            if isinstance(value, bool) or not np.isscalar(value) or value not in expected.values:
                raise Refusal(f"must be {' or '.join(map(str, expected.values))}, not {shown(value)}", key)
            return int(value)  # type: ignore[arg-type]
        case inspect.ListType():
            entries = each(value, key, expected.max_length or MAX_CELLS, lambda e, k: _read(e, expected.item_type, k))
            if len(entries) < (expected.min_length or 0):
                raise Refusal(f"has {len(entries)} entries, and needs {expected.min_length}", key)
            return entries
        case inspect.TypedDictType():
            return read_table(value, expected.cls, key)
        case inspect.DictType():
            return open_table(  # its names are the level's own, which its reader knows
                value,
                key,
                lambda typed, _: typed if isinstance(typed, str) else shown(typed),
                lambda name, entry: _read(entry, expected.value_type, (*key, name)),
                "name",
            )
    raise TypeError(f"{expected} is declared without the limits that reading needs")


def _fitting(value: object, choices: tuple[Any, ...]) -> Any:
    """The member of a union that the value is meant as."""
    if isinstance(value, str):
        meant: Any = (inspect.StrType, inspect.LiteralType)
    elif isinstance(value, bool | np.bool_):
        meant = inspect.BoolType
    else:
        meant = _TABLES if isinstance(value, Mapping) else inspect.ListType if is_list(value) else inspect.IntType
    return next((member for member in choices if isinstance(member, meant)), choices[0])


def text(value: object, key: Key, limit: int) -> str:
    if not isinstance(value, str):
        raise Refusal(f"must be text, not {shown(value)}", key)
    if len(value) > limit:
        raise Refusal(f"has {len(value):,} characters, and the limit is {limit:,}", key)
    return value.encode(errors="replace").decode()  # no file can hold half of a surrogate pair
