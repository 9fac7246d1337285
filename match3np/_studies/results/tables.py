"""Tables and summaries, as DataFrames and as files for other programs."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from match3np._core.files import AnyPath, replacing, require_writable, write_text
from match3np._level.level import IMPORT_NOTES

if TYPE_CHECKING:
    import pandas as pd

FILE_KINDS = ("parquet", "csv", "json", "")
# Also after a separator, since a spreadsheet that splits at semicolons finds a formula in "a;=1+1".
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@])")


def write_table(table: "pd.DataFrame", path: str | AnyPath) -> None:
    """Write a table, such as a sweep's, as `.parquet`, `.csv` or `.json`.

    An index that is more than row numbers, as a pivot's is, becomes columns.
    In CSV, text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a DataFrame, not {type(table).__name__}")
    kind, table = file_kind(path), _in_plain_columns(table)
    if kind == "csv":
        _write_csv([list(table.columns), *json_safe(table.to_dict("split")["data"])], path)
    elif kind == "json":
        _write_json(records(table), path)
    else:
        # Parquet has no type for mixed values, or for the categories that `pd.cut` gives.
        values = {name: getattr(table[name].dtype, "categories", table[name]) for name in table}
        mixed = [name for name in table if pd.api.types.infer_dtype(values[name]).startswith(("mixed", "interval"))]
        with replacing(path) as temporary:
            table.assign(**{name: table[name].astype(object).map(str, "ignore") for name in mixed}).to_parquet(
                temporary, index=False
            )


def _in_plain_columns(table: "pd.DataFrame") -> "pd.DataFrame":
    """The table with one line of headings, and nothing but row numbers in its index."""
    index = table.index
    is_numbering = index.nlevels == 1 and index.name is None and (index.dtype.kind in "iu" or index.empty)
    if not is_numbering and not all(name in table.columns for name in index.names):
        table = table.reset_index(allow_duplicates=True)
    parts = (name if isinstance(name, tuple) else (name,) for name in table.columns)
    table = table.set_axis(["_".join(str(part) for part in name if part != "") for name in parts], axis="columns")
    if table.columns.has_duplicates:
        raise ValueError(
            f"the table has two columns named {table.columns[table.columns.duplicated()][0]!r}; rename one"
        )
    return table


def write_summary(summary: dict[str, Any], path: str | AnyPath) -> None:
    """Write a summary as JSON, or as CSV with one row."""
    if file_kind(path) == "json":
        _write_json(summary, path)
    else:
        flat = _flattened(summary)
        _write_csv([list(flat), list(flat.values())], path)


def file_kind(path: str | AnyPath) -> str:
    """Which of FILE_KINDS the name asks for. One without a suffix gets Parquet."""
    require_writable(path, FILE_KINDS)
    return Path(path).suffix.lower().removeprefix(".") or "parquet"


def frame(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    """A DataFrame of records. pandas is slow to load, so it waits until here."""
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    return plain_rows(table.to_dict("records"))


def plain_rows(given: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Import notes are lines of text in a table, and a list here, as in summaries."""
    rows = json_safe(list(given))
    for row in rows:
        if isinstance(row.get(IMPORT_NOTES), str):
            row[IMPORT_NOTES] = row[IMPORT_NOTES].splitlines()
    return rows


def json_safe(value: Any) -> Any:
    """`value` in JSON's own types, with None for NaN and infinity."""
    if isinstance(value, Mapping):
        return {key: json_safe(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_safe(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _flattened(summary: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in summary.items():
        if key.endswith("_ci"):
            flat |= {f"{prefix}{key[:-3]}_low": value[0], f"{prefix}{key[:-3]}_high": value[1]}
        elif isinstance(value, Mapping):
            flat |= _flattened(value, f"{prefix}{key}_")
        elif not isinstance(value, list):
            flat[prefix + key] = value
        else:  # but not a curve, which is a table of its own
            flat |= {f"{prefix}{key}_{n}": item for n, item in enumerate(value, 1) if not isinstance(item, Mapping)}
    return flat


def _write_json(value: Any, path: str | AnyPath) -> None:
    write_text(path, json.dumps(value, indent=2, allow_nan=False, default=str) + "\n")


def _write_csv(rows: Sequence[Sequence[Any]], path: str | AnyPath) -> None:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_as_text, row) for row in rows)
    text = buffer.getvalue()
    write_text(path, text if text.isascii() else "\ufeff" + text)  # without the mark, Excel guesses another encoding


def _as_text(value: Any) -> Any:
    return value if isinstance(value, Number | None) else _FORMULA_START.sub("'", str(value))
