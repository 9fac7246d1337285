"""The table in a CSV file, in JSON records or in a DataFrame. A nested field is a column such as `data.level`."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from match3np._io.csv_header import find_header
from match3np._io.plays.headings import Named, candidates, find_names, is_header
from match3np._io.plays.levels import is_total
from match3np._io.plays.table import Column, Table

_FILLER = "\x1f"  # no number to pandas, and nothing once stripped
_SPARE_COLUMNS = 2  # for rows that end in separators


def table_of_csv(text: str, named: Named) -> Table:
    import pandas as pd

    data = text.encode()
    number, separator, headings = find_header(map(bytes.decode, io.BytesIO(data)), lambda row: _rank(row, named))
    start = sum(map(len, islice(io.BytesIO(data), number)))
    spare = range(len(headings), len(headings) + _SPARE_COLUMNS)
    found = candidates(headings, find_names(headings, named))
    textual = {*spare, *(index for each in found.values() for index in each)}
    # This first row keeps pandas from taking a column's 1.200 or 007 for numbers.
    first = separator.join(_FILLER if index in textual else "0" for index in range(spare.stop))
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                io.BytesIO(f"{first}\n".encode() + memoryview(data)[start:]),
                sep=separator,
                names=range(spare.stop),
                dtype=dict.fromkeys(textual, "category"),
                skipinitialspace=True,
                skip_blank_lines=False,
                na_filter=False,
            ).iloc[1:]
    except pd.errors.ParserError as error:
        raise ValueError(_explained(str(error), number, len(headings))) from None
    table = Table(headings, cells, separator, range(number + 1, number + 1 + len(cells)))
    beyond = Column.joined([Column.of("", cells[index]) for index in spare])
    table.refuse(beyond.each(lambda text: bool(text) and not is_total(text)), _too_many_values(len(headings)))
    if any(beyond.texts):  # GA4 writes "Grand total" after the last cell of that row
        table.headings.append("")
    return table


def _rank(headings: list[str], named: Named) -> float:
    """Any header will do. Where there is none, the line that is most like one gives the clearest message."""
    found = candidates(headings, find_names(headings, named))
    return math.inf if is_header(found) else len(found) + ("event_id" in headings) + (len(headings) > 1) / 2


def _too_many_values(n_headings: int) -> str:
    return f"the row has more values than the header, which has {n_headings}"


def _explained(message: str, header_line: int, n_headings: int) -> str:
    """pandas' message, with the file's own line numbers."""
    if found := re.search(r"fields in line (\d+)", message):
        return f"line {header_line + int(found[1]) - 1}: {_too_many_values(n_headings)}"
    if found := re.search(r"string starting at row (\d+)", message):
        return f"line {header_line + int(found[1])}: a cell never ends; look for a stray quotation mark"
    return message.strip()


if TYPE_CHECKING:
    import pandas as pd

_NESTED = (dict, list, tuple, np.ndarray)


def table_of_json(text: str) -> Table:
    """From an object on each line, or from one list of objects."""
    import pandas as pd

    rows, lines = [], []
    is_list = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_list else text.split("\n"), 1):
        try:
            if is_list:
                rows = [dict(_fields("", record)) for record in msgspec.json.decode(line, type=list[dict])]
            elif line.strip():
                rows.append(dict(_fields("", msgspec.json.decode(line, type=dict))))
                lines.append(number)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValueError(str(error) if is_list else f"line {number} is not one JSON object: {error}") from None
    return _flat_table(pd.DataFrame(rows, dtype=object), lines)


def table_of_frame(frame: "pd.DataFrame") -> Table:
    import pandas as pd

    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()  # as a groupby leaves the level
    parts = [
        pd.DataFrame([dict(_fields(str(name), cell)) for cell in cells], dtype=object) if _is_nested(cells) else cells
        for name, cells in frame.reset_index(drop=True).items()
    ]
    return _flat_table(pd.concat(parts, axis="columns") if parts else frame)


def _is_nested(cells: "pd.Series") -> bool:
    return cells.dtype.kind in "OV" and any(isinstance(cell, _NESTED) for cell in cells.dropna()[:1])


def _flat_table(frame: "pd.DataFrame", lines: Sequence[int] = ()) -> Table:
    cells = frame.set_axis(range(frame.shape[1]), axis="columns")
    cells = cells.astype({index: "string" for index in cells if cells[index].dtype == object})
    return Table([str(name).strip() for name in frame.columns], cells, lines=lines)


def _fields(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, _NESTED):
        if value is not None:
            yield path, value
        return
    for key, inner in value.items() if isinstance(value, dict) else filter(None, map(_key_and_value, value)):
        yield from _fields(f"{path}.{key}" if path else key, inner)


def _key_and_value(item: Any) -> tuple[Any, Any] | None:
    """Of an item in a Parquet map, or in GA4's event_params, where the value is in the field of its type."""
    if isinstance(item, tuple) and len(item) == 2:
        return item
    if not isinstance(item, dict) or not item.keys() >= {"key", "value"}:
        return None
    value = item["value"]
    if isinstance(value, dict):
        value = next((each for name, each in value.items() if name.endswith("_value") and each is not None), None)
    return item["key"], value
