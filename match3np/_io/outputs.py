"""The one check on all that a command or a study will write, before it plays."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from match3np._core.errors import first_names
from match3np._core.files import has_bytes, is_same_file, require_room

MADE_BY = "made by match3np"  # in a picture's metadata, or a command would take its own file for somebody's art
_HEAD_BYTES = 1 << 16
# Each of our tables and summaries has one of these, and no curve, table of plays or level does.
_FIGURES = {
    *("win_rate_low", "win_rate_ci", "difference_low", "difference_ci"),
    *("after_low", "held_out", "players_left", "n_compared"),
}
_PAGE_OR_PICTURE = re.compile(
    rf'{MADE_BY}|· match3np</title>|\A<svg [^>]* style="max-width:100%;height:auto" role="img"'.encode()
)


def is_own_result(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    try:
        if head.startswith(b"PAR1"):
            return _is_own_parquet(path)
        match path.suffix.lower():
            case ".csv":
                return _has_figures(head.splitlines()[0].decode().split(","))
            case ".json":
                value = json.loads(path.read_bytes())
                return _has_figures(value[0] if isinstance(value, list) else value)
    except (ValueError, TypeError, LookupError, RecursionError):  # we write nothing that is malformed
        return False
    return head.startswith((b"<", b"\x89PNG")) and _PAGE_OR_PICTURE.search(head) is not None


def _is_own_parquet(path: Path) -> bool:
    import pyarrow.parquet as pq

    schema = pq.read_schema(path)
    return b"match3np" in (schema.metadata or {}) or _has_figures(schema.names)


def _has_figures(names: Iterable[str]) -> bool:
    return not _FIGURES.isdisjoint(names)


_HOW_TO_FORCE = "Write somewhere else, or allow this with --force, or force=True"


class Output(NamedTuple):
    path: Path
    original: Path | None = None  # the file of which it is a copy, changed or not


def require_no_loss(
    outputs: Sequence[Output], inputs: Iterable[object] = (), *, force: bool, edits_originals: bool = False
) -> None:
    """Refuse outputs that cannot be written or, unless forced, that would replace what cannot be made again.

    Only our own results and spare copies can be. So levels and the files that they need are safe, read or not.

    Args:
        inputs: What the user named to be read, since that may be a result of ours. Any that is no path is passed over.
        edits_originals: Whether the user asked for originals to be replaced by their changed copies.
    """
    _require_distinct([output.path for output in outputs])
    for output in outputs:
        require_room(output.path)
    if force:
        return
    named = [Path(given) for given in inputs if isinstance(given, str | os.PathLike)]
    read, lost = [], []
    for path, original in (output for output in outputs if output.path.exists()):
        if original and is_same_file(path, original):
            read += [] if edits_originals else [str(path)]
        elif any(is_same_file(path, given) for given in named):
            read.append(str(path))
        elif path.stat().st_size and not _is_spare_copy(path, original) and not is_own_result(path):
            lost.append(str(path))
    causes = [f"{first_names(read)}, which this command reads"] if read else []
    causes += [f"{first_names(lost)}, which may hold somebody's work"] if lost else []
    if causes:
        raise ValueError(f"this would replace {', and '.join(causes)}. {_HOW_TO_FORCE}")


def _is_spare_copy(path: Path, original: Path | None) -> bool:
    return original is not None and path.name == original.name and has_bytes(path, original.read_bytes())


def _require_distinct(paths: list[Path]) -> None:
    seen = set()
    for path in paths:
        if (place := os.path.realpath(path).casefold()) in seen:  # as Windows and macOS see it
            raise ValueError(f"two different files would be written to {path}; rename one")
        seen.add(place)
