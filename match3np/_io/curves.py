"""A difficulty curve, from a file or in any of its other forms, as a target for each level."""

import csv
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from numbers import Real
from typing import Any, TypeAlias

from match3np._core.errors import first_names, warn
from match3np._core.files import AnyPath, natural_key, read_text
from match3np._core.text import read_rate
from match3np._io.csv_header import find_header
from match3np._io.level_sets import WORLD_WORDS, Entry, LeftOut, find_levels
from match3np._io.plays.table import level_name
from match3np._level.diagnostics import shown
from match3np._level.values import plain_name

_MAX_CURVE_BYTES = 10_000_000
_WANTED = {"target", "desired", "wanted", "intended", "planned", "goal"}
_OF_A_RATE = {"win", "pass", "success", "completion", "clear", "rate", "winrate", "wr", "new"}
_RATE_NAMES = ("win_rate", "winrate", "pass_rate")
_NO_RATES = {"order", "moves", "attempts", "wins", "games", "colors", "rows", "cols"}
_LEVEL_NAMES = ("file", "level", "level_name", "level_number", "level_id", "name", "number", "id")


def as_win_rate(value: object, what: str, *, in_percent: bool = False) -> float:
    """A target, from a number or from text such as "0.4" or "40%"."""
    rate = read_rate(value, in_percent=in_percent) if isinstance(value, str) else value
    if not isinstance(rate, Real) or not rate < 1 or rate <= 0:
        raise ValueError(f"{what} is {shown(value)}, but must be a win rate between 0 and 1, such as 0.4 or '40%'")
    return float(rate)


def names_target(heading: str) -> bool:
    """Whether it says that its win rates are wanted, and not measured."""
    words = set(_plain_heading(heading).split("_"))
    return bool(words & _WANTED) and words <= _WANTED | _OF_A_RATE and words != {"goal"}


def read_curve(path: AnyPath) -> dict[str, float] | list[float]:
    """The targets by level or, if the file names no levels, in order."""
    return curve_of_text(read_text(path, _MAX_CURVE_BYTES), str(path))


def curve_of_text(text: str, source: str) -> dict[str, float] | list[float]:
    try:
        return _targets(text.split("\n"))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{source}: {error}") from None


def _targets(lines: list[str]) -> dict[str, float] | list[float]:
    first, separator, headings = find_header(lines, _rank)
    if not _rank(headings):
        raise ValueError("a curve needs a header with the column target and, to name the levels, the column level")
    names = list(map(_plain_heading, headings))
    all_rows = _rows(lines, first, separator, names)
    target_at = _target_column(headings, list(all_rows.values()))
    rows = {line: row for line, row in all_rows.items() if row[target_at]}
    if not rows:
        raise ValueError("there is no target in it")
    cells = [row[target_at] for row in rows.values()]
    says_percent = bool(re.search("%|percent|pct", headings[target_at].lower()))
    if says_percent and all("%" not in cell and 0 < _number(cell) < 1 for cell in cells):
        raise ValueError(
            f"under {headings[target_at]!r}, {cells[0]} could be {cells[0]}% or {_number(cells[0]):.0%}; "
            "write % in the cells, or head the column target"
        )
    in_percent = says_percent or all(_number(cell) > 1 for cell in cells)
    targets = [
        as_win_rate(row[target_at], f"in line {line}, the target", in_percent=in_percent) for line, row in rows.items()
    ]
    levels = _levels(names, rows)
    if levels is None:
        for line in (line for line in all_rows if line < max(rows) and line not in rows):
            raise ValueError(
                f"line {line} has no target, so the later ones could be of two levels each; "
                "fill it in, take it out, or add the column level"
            )
        return targets
    curve: dict[str, float] = {}
    for line, level, target in zip(rows, levels, targets, strict=True):
        if curve.setdefault(level, target) != target:
            raise ValueError(f"line {line} gives the level {shown(level)} a second target")
    return curve


def _rank(headings: list[str]) -> int:
    """By its number of columns, since a title may say "Target win rate" too. 0 for a line that is no header."""
    has_target = any(names_target(heading) or _plain_heading(heading) in _RATE_NAMES for heading in headings)
    return has_target * sum(map(bool, headings))


def _rows(lines: list[str], first: int, separator: str, names: list[str]) -> dict[int, list[str]]:
    """By line, blank ones too, and at least as long as the header."""
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, first + 1
    try:
        for cells in reader:
            row = [cell.strip() for cell in cells] + [""] * len(names)
            if any(row[len(names) :]):
                raise ValueError(
                    f"line {line} has more values than the header; with decimal commas, part the cells by ;"
                )
            if list(map(_plain_heading, row[: len(names)])) != names:
                rows[line] = row
            line = first + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}; look for a stray quotation mark") from None
    return rows


def _target_column(headings: list[str], rows: list[list[str]]) -> int:
    names = list(map(_plain_heading, headings))
    cells = [[row[at] for row in rows if row[at]] for at in range(len(names))]
    like_rates = [at for at, column in enumerate(cells) if column and all(0 <= _number(c) <= 100 for c in column)]
    wanted = [at for at, heading in enumerate(headings) if names_target(heading)]
    rates = [at for at, name in enumerate(names) if name in _RATE_NAMES]
    chosen = next((at for at in wanted if at in like_rates), (wanted or rates)[0])
    if not wanted:
        # A win rate that stands alone is the target, and so is that of a sweep's table.
        known = {*_NO_RATES, *_LEVEL_NAMES, ""}
        with_rates = [at for at, column in enumerate(cells) if any("%" in c or _number(c) <= 100 for c in column)]
        rivals = [at for at in with_rates if names[at] not in known and not _is_world(names[at])]
        rivals = [] if "win_rate_low" in names else rivals
    else:
        rivals = [at for at in wanted if at in like_rates]
        if names[chosen] == "target" and headings[chosen].isalpha() and all(map(str.isdigit, cells[chosen])):
            rivals += [at for at in rates if not all(map(str.isdigit, cells[at]))]  # it may be the pieces to collect
    for rival in (at for at in rivals if at != chosen):
        raise ValueError(
            f"both {headings[chosen]!r} and {headings[rival]!r} could be the target; "
            "head the right one 'target win rate', and take the other out"
        )
    return chosen


def _levels(names: list[str], rows: dict[int, list[str]]) -> list[str] | None:
    """Each row's level, with its world before it. None if the table names none."""
    columns = [names.index(name) for name in _LEVEL_NAMES if name in names]
    if not columns:
        if sum(map(bool, names)) > 1 or any(sum(map(bool, row)) > 1 for row in rows.values()):
            raise ValueError("it has several columns, but none is headed level")
        return None
    parts = [next((at for at in columns if all(row[at] for row in rows.values())), columns[0])]
    for at in (at for at, name in enumerate(names) if _is_world(name)):
        has_namesakes = len({tuple(row[part] for part in parts) for row in rows.values()}) < len(rows)
        if has_namesakes or (len(parts) == 1 and all(row[at] for row in rows.values())):
            parts.insert(-1, at)
    for line, at in ((line, at) for line, row in rows.items() for at in parts if not row[at]):
        raise ValueError(f"line {line} has a target but no {'level' if at in columns else names[at]}")
    return [":".join(level_name(row[at]) for at in parts) for row in rows.values()]


def _is_world(name: str) -> bool:
    return name.replace("_", "") in WORLD_WORDS


def _plain_heading(heading: str) -> str:
    return "_".join(word for word in re.findall(r"[a-z]+", heading.lower()) if word not in ("percent", "pct", "in"))


def _number(cell: str) -> float:
    return read_rate(cell.removesuffix("%"))


Curve: TypeAlias = AnyPath | float | Mapping[Any, float] | Iterable[float]

_META = re.compile(r"meta(?:\.(.+))?")


def opened(curve: Curve) -> Any:
    """The contents of a curve that is a file or a table. Any other stays as it is."""
    if isinstance(curve, str) and _META.fullmatch(curve) and not os.path.isfile(curve):  # noqa: PTH113
        return curve
    if isinstance(curve, str | os.PathLike):
        return read_curve(curve)
    return _from_table(curve) if hasattr(curve, "to_csv") else curve


def targets_of(
    curve: Curve, entries: Sequence[Entry], left_out: Sequence[LeftOut] = (), *, is_part: bool = False
) -> list[float | None]:
    """Each level's target, or None where the curve has none.

    The curve is one win rate, a list that repeats, a mapping from levels' names or numbers, a CSV file, or "meta".
    If the levels are only a part of their game, it may name others, and none of them.
    """
    if isinstance(curve := opened(curve), str):
        return _from_meta(entries, plain_name(curve.partition(".")[2]), is_part)
    if isinstance(curve, Mapping):
        return _by_name(
            {str(name): as_win_rate(value, f"the target of {name!r}") for name, value in curve.items()},
            entries,
            is_part,
        )
    values = [curve] if isinstance(curve, Real) else curve
    if not isinstance(values, Iterable):
        raise TypeError(f"curve is {shown(curve)}, but must be a win rate, a list, a mapping, a CSV file or 'meta'")
    n_files = len(entries) + len(left_out)
    pattern = [as_win_rate(value, "a target") for value in islice(values, n_files + 1)]
    last = natural_key(entries[-1].file)
    if len(pattern) == n_files and (gaps := [each.file for each in left_out if natural_key(each.file) < last]):
        raise ValueError(
            f"the curve has a target for each file, but {first_names(gaps)} is left out, "
            "so later targets would shift onto other levels. Give each target the name of its level"
        )
    if not pattern:
        raise ValueError("the curve is empty, but at least one target is needed")
    return list(islice(cycle(pattern), len(entries)))


def _from_table(table: Any) -> Any:
    """A DataFrame, which is read as its file would be, or a Series by level or in order."""
    if table.ndim == 1:
        if not table.index.name and list(table.index) == list(range(len(table))):
            return table.tolist()
        table = table.rename("target").rename_axis([*table.index.names[:-1], "level"]).reset_index()
    return curve_of_text(table.to_csv(index=any(table.index.names), lineterminator="\n"), "the curve, as CSV")


def _from_meta(entries: Sequence[Entry], key: str, is_part: bool) -> list[float | None]:
    """Unless a key is given, it must say that it is a target: meta.win_rate is what was measured."""
    targets = []
    for entry in entries:
        meta = {plain_name(name): value for name, value in entry.level.meta.items()}
        found = [name for name in meta if (name == key if key else names_target(name))]
        if found[1:]:
            raise ValueError(
                f"both meta.{found[0]} and meta.{found[1]} of {entry.label} could be the target; give one as the curve"
            )
        targets.append(as_win_rate(meta[found[0]], f"meta.{found[0]} of {entry.label}") if found else None)
    if not any(targets) and not is_part:
        raise ValueError(
            f"no level has a target in its meta; add one, such as meta.{key or 'target'} = 0.4, or give a curve"
        )
    return targets


def _by_name(curve: Mapping[str, float], entries: Sequence[Entry], is_part: bool) -> list[float | None]:
    found = find_levels(curve, entries, "the curve")
    targets: list[float | None] = [None] * len(entries)
    for name, index in found.items():
        if targets[index] not in (None, curve[name]):
            raise ValueError(
                f"the curve gives {entries[index].label} two targets, {targets[index]:g} and {curve[name]:g}"
            )
        targets[index] = curve[name]
    if is_part:
        return targets
    if not any(targets):
        raise ValueError(
            f"the curve names none of the levels, which are {first_names([entry.label for entry in entries])}"
        )
    if unknown := first_names([name[:60] for name in curve if name not in found]):
        # A curve may cover more of the game than is given. But beside a level without a target, it may be a typo.
        if bare := [entry.label for entry, target in zip(entries, targets, strict=True) if target is None]:
            raise ValueError(
                f"there is no level for the curve's {unknown}, and no target for {first_names(bare)}. "
                "Correct those names, or take them out"
            )
        warn(f"there is no level for the curve's {unknown}")
    return targets
