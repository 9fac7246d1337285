"""A record for a list that has none like it, with the fields that the game file does not map."""

import copy
import itertools
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from match3np._io.documents.document import steps_of
from match3np._level.diagnostics import Refusal

_ID = re.compile(r"(u|uu|instance_?|unique_?)?id", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


def is_id(field: str) -> bool:
    return _ID.fullmatch(field) is not None


def new_record(records: Sequence[Any], of_its_kind: Sequence[Any], mapped: Iterable[str]) -> Any:
    """A copy of the last of its kind, or else of the last, with an id of its own. Nothing else is made up."""
    record, names = copy.deepcopy((of_its_kind or records)[-1]), {steps_of(path)[0].lower() for path in mapped if path}
    for name in record if isinstance(record, dict) else ():
        values = [other.get(name) for other in records if isinstance(other, dict)]
        if name.lower() in names:
            continue
        if is_id(name) and all(values.count(value) == 1 for value in values):
            record[name] = next(value for value in _ids_after(record[name]) if value not in values)
        elif not of_its_kind and values.count(values[0]) < len(values):
            raise Refusal(f"a new entry, since the game file does not tell what its {name} would be")
    return record


def _ids_after(known: object) -> Iterator[object]:
    stem = str(known).rstrip("0123456789")
    for number in itertools.count(int(str(known)[len(stem) :][:18] or 0) + 1):
        if _UUID.fullmatch(str(known)):
            made = uuid.uuid5(uuid.NAMESPACE_OID, f"{known}{number}")
            yield str(made) if "-" in str(known) else made.hex
        else:
            yield number if isinstance(known, int) else f"{stem}{number}"
