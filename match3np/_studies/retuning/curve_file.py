"""A difficulty curve as a spreadsheet saves it."""

import csv
import re
from numbers import Real

from match3np._core.files import AnyPath, read_text
from match3np._level.checks.diagnostic import shown

MAX_FILE_BYTES = 10_000_000
# Of several that a table has, the first counts. So a retuning's own table is a curve, and so is a sweep's.
TARGET_NAMES = ("target", "target_win_rate", "win_rate_target", "target_rate", "win_rate", "winrate", "pass_rate")
_LEVEL_NAMES = ("file", "level", "level_name", "level_number", "level_id", "name", "number", "id")
_SEPARATORS = "\t;|,"  # the last is the likeliest to stand within a cell
_MAX_TITLE_LINES = 50
_SHARE = re.compile(r"(\d{0,3}[.,]?\d{1,20}(?:e-?\d{1,2})?)\s*(%?)", re.IGNORECASE)


def as_share(value: object, what: str, *, in_percent: bool = False) -> float:
    """A target, from a number or from text such as "0.4" or "40%"."""
    share = float(value) if isinstance(value, Real) and value < 1 and not value <= 0 else None
    if isinstance(value, str) and (found := _SHARE.fullmatch(value.strip())):
        share = float(found[1].replace(",", ".")) / (100 if found[2] or in_percent else 1)
    if share is None or not 0 < share < 1:
        raise ValueError(f"{what} is {shown(value)}, but must be a win rate between 0 and 1, such as 0.4 or '40%'")
    return share


def read_curve(path: AnyPath) -> dict[str, float] | list[float]:
    """The targets by level or, if the file names no levels, in order."""
    lines = read_text(path, MAX_FILE_BYTES).split("\n")
    try:
        return _targets(lines)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _targets(lines: list[str]) -> dict[str, float] | list[float]:
    first, separator, headings = _header(lines)
    names = list(map(_plain, headings))
    target_at = next(names.index(name) for name in TARGET_NAMES if name in names)
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    rows = {line: [cell.strip() for cell in row] + [""] * len(names) for line, row in enumerate(reader, first + 1)}
    rows = {line: row for line, row in rows.items() if any(row) and list(map(_plain, row[: len(names)])) != names}
    for line in (line for line, row in rows.items() if any(row[len(names) :])):
        raise ValueError(f"line {line} has more values than the header; with decimal commas, part the cells by ;")
    rows = {line: row for line, row in rows.items() if row[target_at]}
    if not rows:
        raise ValueError("there is no target in it")
    cells = [row[target_at] for row in rows.values()]
    in_percent = bool(re.search("%|percent|pct", headings[target_at].lower())) or all(map(_is_above_one, cells))
    targets = [
        as_share(row[target_at], f"in line {line}, the target", in_percent=in_percent) for line, row in rows.items()
    ]
    columns = (names.index(name) for name in _LEVEL_NAMES if name in names)
    level_at = next((at for at in columns if all(row[at] for row in rows.values())), None)
    if level_at is None and any(name in _LEVEL_NAMES for name in names):
        raise ValueError("a row has a target but no level")
    if level_at is None and sum(map(bool, names)) > 1:
        raise ValueError("it has several columns, but none is headed level")
    if level_at is None:
        return targets
    curve: dict[str, float] = {}
    for (line, row), target in zip(rows.items(), targets, strict=True):
        if curve.setdefault(row[level_at], target) != target:
            raise ValueError(f"line {line} gives the level {shown(row[level_at])} a second target")
    return curve


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """How many lines stand above the rows, the separator, and the headings."""
    for number, line in enumerate(lines[:_MAX_TITLE_LINES], 1):
        separator = next((sign for sign in _SEPARATORS if sign in line), "\t")
        headings = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        if any(_plain(heading) in TARGET_NAMES for heading in headings):
            return number, separator, headings
    raise ValueError("a curve needs a header with the column target and, to name the levels, the column level")


def _plain(heading: str) -> str:
    return "_".join(word for word in re.findall(r"[a-z]+", heading.lower()) if word not in ("percent", "pct", "in"))


def _is_above_one(cell: str) -> bool:
    return (found := _SHARE.fullmatch(cell)) is not None and float(found[1].replace(",", ".")) > 1
