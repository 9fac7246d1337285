"""A difficulty curve, in any of its forms, as a target for each level."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from numbers import Real
from typing import Any, TypeAlias

from match3np._core.errors import first_names, warn
from match3np._core.files import AnyPath
from match3np._level.checks.diagnostic import shown
from match3np._level.values import plain_name
from match3np._studies.level_names import level_finder
from match3np._studies.level_sets import Entry
from match3np._studies.retuning.curve_file import TARGET_NAMES, as_share, read_curve

Curve: TypeAlias = AnyPath | float | Mapping[Any, float] | Iterable[float]

_META = re.compile(r"meta(?:\.(.+))?")


def targets_of(curve: Curve, entries: Sequence[Entry]) -> list[float | None]:
    """Each level's target, or None where the curve has none.

    The curve is one win rate, a list that repeats, a mapping from levels' names or numbers, a CSV file, or "meta".
    """
    if isinstance(curve, str) and (meta := _META.fullmatch(curve)) and not os.path.isfile(curve):  # noqa: PTH113
        return _from_meta(entries, [plain_name(meta[1])] if meta[1] else TARGET_NAMES)
    if isinstance(curve, str | os.PathLike):
        curve = read_curve(curve)
    elif hasattr(curve, "to_csv"):
        curve = _from_table(curve)
    if isinstance(curve, Mapping):
        return _by_name(
            {str(name): as_share(value, f"the target of {name!r}") for name, value in curve.items()}, entries
        )
    values = [curve] if isinstance(curve, Real) else curve
    if not isinstance(values, Iterable):
        raise TypeError(f"curve is {shown(curve)}, but must be a win rate, a list, a mapping, a CSV file or 'meta'")
    pattern = [as_share(value, "a target") for value in islice(values, len(entries))]
    if not pattern:
        raise ValueError("the curve is empty, but at least one target is needed")
    return list(islice(cycle(pattern), len(entries)))


def _from_table(table: Any) -> Any:
    """A DataFrame with the columns level and target, or a Series by level or in order."""
    if table.ndim == 1:
        return table.tolist() if list(table.index) == list(range(len(table))) else table.to_dict()
    if not {"level", "target"} <= set(table.columns):
        raise ValueError("a DataFrame that is a curve needs the columns 'level' and 'target'")
    return table.dropna(subset="target").set_index("level")["target"].to_dict()


def _from_meta(entries: Sequence[Entry], names: Sequence[str]) -> list[float | None]:
    targets = []
    for entry in entries:
        meta = {plain_name(key): value for key, value in entry.level.meta.items()}
        name = next((name for name in names if name in meta), None)
        targets.append(None if name is None else as_share(meta[name], f"meta.{name} of {entry.label}"))
    if not any(targets):
        raise ValueError(f"no level has a target in its meta; add one, such as meta.{names[0]} = 0.4, or give a curve")
    return targets


def _by_name(curve: Mapping[str, float], entries: Sequence[Entry]) -> list[float | None]:
    find = level_finder(entries, "the curve")
    targets: list[float | None] = [None] * len(entries)
    unknown = []
    for name, target in curve.items():
        if (index := find(name)) is None:
            unknown.append(name[:60])
        elif targets[index] not in (None, target):
            raise ValueError(f"the curve gives {entries[index].label} two targets, {targets[index]:g} and {target:g}")
        else:
            targets[index] = target
    if not any(targets):
        raise ValueError(
            f"the curve names none of the levels, which are {first_names([entry.label for entry in entries])}"
        )
    if unknown:
        warn(f"there is no level for the curve's {first_names(unknown)}")
    return targets
