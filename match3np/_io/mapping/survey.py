"""Looking through a studio's files for what may be a level's parts, so that `init` can draft a game file."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from match3np._core.cells import MAX_SIDE
from match3np._io.documents import tiled
from match3np._io.documents.csv_grid import GRID
from match3np._io.documents.document import MISSING, Pointer, as_number
from match3np._io.mapping.cells import LISTED
from match3np._io.mapping.legends import TO_FILL_IN, code_text
from match3np._io.mapping.new_records import is_id
from match3np._io.mapping.planes import EntryList
from match3np._io.mapping.values import Values
from match3np._level.diagnostics import Refusal

_NAMES = {
    "rows": r"(n|num|max|grid|board)?_?(rows|row_?count)|.*height|h",
    "cols": r"(n|num|max|grid|board)?_?(cols|columns|col(umn)?_?count)|.*width|w",
    "moves": r"(max|num|n|total|target)?_?(move|turn|step|swap)s?_?"
    r"(limit|count|max|allowed|available|budget|left)?|limit",
    "score": r"(target|goal|required)_?score|score_?(target|goal)|points_?to_?win",
    "goals": r".*(goal|objective|target|order|collect|mission|quest|task|want|need).*",
    "colors": r".*(colou?r|palette).*|gems|gem_?set|(num_?)?(tile|gem|piece)_?types",
    "stars": r".*star.*|score_?(targets|\d)",
    "amount": r".*(amount|count|quantity|weight|number).*|n|num|qty|value|total|target|need(ed)?",
    "kind": r".*(type|kind|colou?r)|target|item",
    "row": r"row|r|y",
    "col": r"col(umn)?|c|x",
}
_LEAST_SIDE = 3
_MOST_CODES = 200  # a field with more holds an id or a place


def is_named(name: str, role: str) -> bool:
    return re.fullmatch(_NAMES[role], name.rpartition(".")[2].lower()) is not None


class Section(NamedTuple):
    """A table of the format, without its legend."""

    name: str  # "layers", "goals" or "colors"
    keys: tuple[tuple[str, str], ...]


@dataclass
class Survey:
    """What was found in all the levels so far."""

    n_levels: int = 0
    settings: dict[str, Counter[Any]] = field(default_factory=lambda: defaultdict(Counter))  # each one's likely paths
    codes: dict[Section, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    n_with: Counter[Section] = field(default_factory=Counter)  # of the levels
    by_columns: set[str] = field(default_factory=set)  # the paths of such grids
    first_seen: dict[tuple[Section, str], str] = field(default_factory=dict)
    others: dict[str, Any] = field(default_factory=dict)  # an example of each value that has no place

    def add(self, values: Values, label: str) -> None:
        """A file without a board is no level, and adds nothing."""
        if not (found := _LevelSurvey(values)).is_level:
            return
        self.n_levels += 1
        self.by_columns |= found.by_columns
        self.n_with.update(found.parts.keys())
        for name, path in found.settings.items():
            self.settings[name][path] += 1
        for part, codes in found.parts.items():
            self.codes[part].update(codes)
            for code in set(codes):
                self.first_seen.setdefault((part, code), label)
        self.others |= {path: value for path, value in found.others.items() if not self.others.get(path)}

    def parts(self, section: str) -> list[Section]:
        return [part for part, codes in self.codes.items() if part.name == section and len(codes) <= _MOST_CODES]


def collection_path(values: Values) -> str | None:
    """The path of the list of levels, if the file has many."""
    if not values.document.is_map and values.document.syntax != "CSV":
        for path, value in _tables_and_leaves(values.root.value):
            entries = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
            if entries and all(isinstance(entry, dict) for entry in entries):
                levels = [_LevelSurvey(values_in(values, entry)) for entry in entries[:3]]
                if all(level.is_level and "moves" in level.settings for level in levels) and (
                    entries[1:] or entries is value
                ):
                    return path
    return None


def values_in(values: Values, level: Any) -> Values:
    return Values(replace(values.document, values=level))


def _tables_and_leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    yield path, value
    for name in value if isinstance(value, dict) else ():
        if not name.startswith("m_"):  # Unity's own
            yield from _tables_and_leaves(value[name], f"{path}.{name}".lstrip("."))


class _LevelSurvey:
    def __init__(self, values: Values) -> None:
        self._values = values
        self.settings: dict[str, Any] = {}
        self.parts: dict[Section, list[str]] = {}
        self.by_columns: set[str] = set()
        root = values.root.value
        if values.document.is_map:
            for _, layer in tiled.tile_layers(root):
                tiles = EntryList(
                    values.root.at(values.layer_path(name := str(layer.get("name")))), values.document.syntax
                )
                self._add("layers", [code_text(int(tile) & ~tiled.FLIP_BITS) for tile in tiles.entries], path=name)
            root = {str(each.get("name")): each.get("value") for each in root.get("properties", ())}
        self.others = {path: value for path, value in _tables_and_leaves(root) if not isinstance(value, dict)}
        for role in ("rows", "cols", "moves", "score"):
            self._take_number(role)
        for path, value in list(self.others.items()):
            if self._take_layer(path, value):
                del self.others[path]
        self._take_stars()
        for path, value in _tables_and_leaves(root):
            for role in ("goals", "colors"):
                if (path in self.others or isinstance(value, dict)) and is_named(path, role):
                    self._take_listing(role, path, value)
        self._take_number("colors")

    @property
    def is_level(self) -> bool:
        return any(part.name == "layers" for part in self.parts) or {"rows", "cols"} <= self.settings.keys()

    def _add(self, section: str, codes: list[str], **keys: str) -> None:
        self.parts[Section(section, tuple(keys.items()))] = codes

    def _take_number(self, role: str) -> None:
        for path, value in self.others.items():
            if is_named(path, role) and type(as_number(value)) is int:
                self.settings[role] = path
                del self.others[path]
                return

    def _take_stars(self) -> None:
        paths = [path for path in self.others if is_named(path, "stars")]
        if len(paths) == 3 or (len(paths) == 1 and len(self._entries(paths[0]) or ()) == 3):
            self.settings["stars"] = tuple(paths) if paths[1:] else paths[0]
            self.others = {path: value for path, value in self.others.items() if path not in paths}

    def _entries(self, path: str) -> list[Any] | None:
        try:
            return EntryList(self._values.at(path), self._values.document.syntax).entries
        except Refusal:
            return None

    def _take_layer(self, path: str, value: Any) -> bool:
        rows: list[Any] = (
            value.strip().split("\n") if isinstance(value, str) else value if isinstance(value, list) else []
        )
        if rows and all(isinstance(row, dict) and len(row) == 1 for row in rows):
            path, rows = f"{path}.*.{next(iter(rows[0]))}", [next(iter(row.values())) for row in rows]
        if rows and all(isinstance(row, dict) for row in rows) and self._take_cell_list(path, rows):
            return True
        lines = [self._cells_in(row) for row in rows[: MAX_SIDE + 1]]
        is_nested = (
            _LEAST_SIDE <= len(rows) <= MAX_SIDE and len(set(map(len, lines))) == 1 and len(lines[0]) >= _LEAST_SIDE
        )
        is_nested &= len(self._size()) < 2 or sorted(self._size()) == sorted(map(len, (rows, *lines[:1])))
        if is_nested and not any(is_named(path, role) for role in ("goals", "colors")):
            cells = [cell for line in lines for cell in line]
            if len(rows) != len(lines[0]) and self._size() == [len(lines[0]), len(rows)]:
                self.by_columns.add(path)
        elif not self._fills_board(cells := value if isinstance(value, list) else self._cells_in(value)):
            return False
        keys = {"path": path} if path and (path, self._values.document.syntax) != (GRID, "CSV") else {}
        records = [cell for cell in cells if isinstance(cell, dict)]
        for name in dict.fromkeys(name for record in records for name in record):
            codes = [
                None if cell is None else cell.get(name, MISSING) for cell in cells if isinstance(cell, dict | None)
            ]
            if not any(isinstance(code, dict | list) for code in codes) and len(set(codes)) < len(cells) / 2:
                self._add("layers", [code_text(code, name) for code in codes], **keys, field=name)
        if not records:
            stacks = (cell if isinstance(cell, list) else [cell] for cell in cells)
            self._add("layers", [code_text(code) for stack in stacks for code in stack], **keys)
        return True

    def _cells_in(self, row: Any) -> list[Any]:
        is_line = isinstance(row, list | str)
        return EntryList(Pointer([row]), self._values.document.syntax).entries if is_line else []

    def _size(self) -> list[int]:
        """As far as the file tells it."""
        paths = (self.settings.get(side) for side in ("rows", "cols"))
        return [as_number(self._values.at(path).value) for path in paths if isinstance(path, str)]

    def _fills_board(self, cells: list[Any]) -> bool:
        """Where the file does not tell its size, a square will do."""
        if len(size := self._size()) == 2:
            return len(cells) == math.prod(size)
        side = math.isqrt(len(cells))
        if is_square := side * side == len(cells) and side > _LEAST_SIDE and not isinstance(cells[0], str):
            self.settings |= {"rows": side, "cols": side}
        return is_square

    def _take_cell_list(self, path: str, records: list[dict[str, Any]]) -> bool:
        first = {name: value for name, value in _tables_and_leaves(records[0]) if not isinstance(value, dict)}
        for name, cells in first.items():  # a group of cells
            if isinstance(cells, list) and cells and isinstance(cells[0], dict) and ".*" not in path:
                groups = (record | cell for record in records for cell in record.get(name, ()))
                if self._take_cell_list(f"{path}.*.{name}", list(groups)):
                    return True
        row, col = (next((name for name in first if is_named(name, role)), "") for role in ("row", "col"))
        rest = [
            name for name in first if name not in (row, col) and not isinstance(first[name], list) and not is_id(name)
        ]
        rest = [name for name in rest if "." not in row or not name.startswith(row.rpartition(".")[0])]
        if row and col:
            parts = ([code_text(Pointer([record]).at(name).value, name) for name in rest] for record in records)
            fields = {"field": ",".join(rest)} if rest else {}
            self._add("layers", [",".join(each) or LISTED for each in parts], path=path, row=row, col=col, **fields)
        return bool(row and col)

    def _take_listing(self, section: str, path: str, value: Any) -> None:
        number = "amount" if section == "goals" else "weight"
        if isinstance(value, dict) and value and all(type(each) is int for each in value.values()):
            self._add(section, list(value), path=path)
        elif not isinstance(value, list) or not value:
            return
        elif all(isinstance(entry, dict) for entry in value):
            amount = next(
                (
                    name
                    for name in value[0]
                    if is_named(name, "amount") and type(as_number(value[0][name])) in (int, float)
                ),
                "",
            )
            fields = {name: type(each) for name, each in value[0].items() if name != amount}
            texts = sorted(
                (name for name in fields if fields[name] is str), key=lambda name: not is_named(name, "kind")
            )
            kinds = texts[:1] or [name for name in fields if fields[name] is int]
            codes = [",".join(code_text(entry.get(kind, MISSING), kind) for kind in kinds) for entry in value]
            self._add(section, codes, path=path, kind=",".join(kinds), **{number: amount or TO_FILL_IN})
        elif all(isinstance(entry, list) and len(entry) > 1 for entry in value):
            self._add(section, [code_text(entry[0]) for entry in value], path=path, kind="0", **{number: "1"})
        elif all(splits := [re.fullmatch(r"(\w+)([;:,=| ])(\w+)", str(entry)) for entry in value]):
            pairs = [found for found in splits if found]
            kind = int(pairs[0][1].isdigit() and not pairs[0][3].isdigit())
            keys = {"split": pairs[0][2], "kind": str(kind), number: str(1 - kind)}
            self._add(section, [found[1 + 2 * kind] for found in pairs], path=path, **keys)
        elif section == "colors":
            self._add(section, list(map(code_text, value)), path=path)
        else:
            return
        self.others = {other: each for other, each in self.others.items() if not f"{other}.".startswith(f"{path}.")}
