"""The plays that belong to each level."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from match3np._core.errors import warn
from match3np._studies.level_names import level_finder
from match3np._studies.level_sets import Entry
from match3np._studies.player_data.reading import Plays


def match_plays(plays: Mapping[str, Plays], entries: Sequence[Entry]) -> dict[int, Plays]:
    """The plays by their level's index, rising."""
    find = level_finder(entries, "the plays")
    matched: dict[int, list[Plays]] = defaultdict(list)
    unknown = []
    for name, totals in plays.items():
        if (index := find(name)) is not None:
            matched[index].append(totals)
        else:
            unknown.append(name)
    _report(unknown, entries, len(matched))
    return {index: Plays(*map(sum, zip(*matched[index], strict=True))) for index in sorted(matched)}


def _report(unknown: list[str], entries: Sequence[Entry], n_matched: int) -> None:
    missing = f"there is no level for the plays of {_some(unknown)}"
    if n_matched < 2:
        known = _some([PurePath(entry.file).stem or entry.name for entry in entries])
        cause = f": {missing}. The levels are {known}" if unknown else ""
        raise ValueError(f"calibrating needs the plays of at least 2 levels, and has {n_matched}{cause}")
    if unknown:
        warn(f"{missing}, so they are left out")


def _some(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")
