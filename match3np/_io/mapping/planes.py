"""One layer as a file holds it: a grid in any of its forms, a list of cells, or a number of rows."""

import copy
import difflib
import math
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, repeat
from typing import Any, Protocol

import numpy as np

from match3np._core.cells import MAX_CELLS, MAX_SIDE, Cell
from match3np._io.documents import tiled
from match3np._io.documents.document import MISSING, Pointer, step_into
from match3np._io.documents.patching import Syntax
from match3np._io.mapping.keys import Layer
from match3np._io.mapping.legends import code_value
from match3np._level.diagnostics import Key, shown
from match3np._level.keys import MAX_AMOUNT
from match3np._level.values import items

BoardShape = tuple[int, int]
Size = tuple[int | None, int | None]  # as far as the file tells it

_TOKEN = r"[^\s{0}](?:[^{0}\n]*[^\s{0}])?|(?:^|(?<={0}))(?= *{0})"  # a blank one too, but for the last
_TYPO = 0.8  # by difflib's measure
_ROW_STEP = ".*"  # in a path: each row, or each group of cells, has a table of its own


class EntryList:
    """A list of entries, which the file may hold as text."""

    def __init__(self, pointer: Pointer, syntax: Syntax, n_bytes: int = 4, separator: str | None = None) -> None:
        self._pointer = pointer
        self._pack: Callable[[list[Any]], Any] = list
        value = pointer.required()
        typed = str(value if value is not None else "")
        above = Pointer(pointer.box, pointer.key[:-1]).value
        if isinstance(value, list):
            self.entries = list(value)
        elif isinstance(value, dict):
            raise pointer.refusal(f"must be a list, not {shown(value)}")
        elif isinstance(above, dict) and above.get("encoding") == "base64":
            self._read_base64(typed, str(above.get("compression") or ""))
        elif syntax == "YAML" and separator is None and re.fullmatch(f"([0-9a-f]{{{2 * n_bytes}}})*+", typed):
            self.entries = np.frombuffer(bytes.fromhex(typed), f"<i{n_bytes}").tolist()
            self._pack = lambda entries: np.array(entries).astype(f"<i{n_bytes}").tobytes().hex()
        else:
            self._read_text(typed, separator)

    def _read_base64(self, typed: str, compression: str) -> None:
        try:
            self.entries = tiled.unpacked(typed, compression)
        except ValueError as error:
            raise self._pointer.refusal(str(error)) from None
        self._pack = lambda entries: tiled.packed(entries, compression)

    def _read_text(self, typed: str, separator: str | None) -> None:
        if separator is None:
            separator = next((sign for sign in ",;|\t " if sign in typed.strip()), "")
        token = _TOKEN.format(re.escape(separator)) if separator.strip() else r"\S+" if separator else r"[^\r\n]"
        found = list(re.finditer(token, typed))
        self.entries, spans = [each[0] for each in found], [each.span() for each in found]

        def retyped(entries: list[Any]) -> str:
            if len(entries) != len(spans):
                return (typed[spans[0][1] : spans[1][0]] if spans[1:] else separator).join(map(str, entries))
            coming = map(str, entries)
            return re.sub(token, lambda _: next(coming), typed)

        self._pack = retyped

    def store(self, entries: list[Any]) -> None:
        if entries != self.entries:
            self._pointer.set(self._pack(entries))


class StoredLayer(Protocol):
    shape: BoardShape
    entries: dict[Cell, Any]  # a code or a record, for each cell that has one

    def pointer_to(self, cell: Cell) -> Pointer: ...

    def store(self, entries: Mapping[Cell, Any], shape: BoardShape) -> None: ...


def cells_in_order(layer: Layer, shape: BoardShape) -> list[list[Cell]]:
    """Each row or column as the file has them."""
    rows = range(shape[0])[:: -1 if layer.is_bottom_first else 1]
    lines = [[(row, col) for col in range(shape[1])] for row in rows]
    return [list(line) for line in zip(*lines, strict=True)] if layer.is_by_columns else lines


class GridPlane:
    def __init__(self, root: Pointer, path: str, layer: Layer, syntax: Syntax, size: Size) -> None:
        outer, _, self._inner = path.partition(_ROW_STEP)
        self._pointer, self._layer, self._syntax = root.at(outer), layer, syntax
        self.is_absent = layer.default is not None and self._pointer.value in (MISSING, None, [], "")
        _require_no_typo(self._pointer)
        self._text_rows: list[str] = []
        self._is_flat = self.is_absent or not self._has_rows(size)
        lines = [] if self.is_absent else [line.entries for line in self._lines()]
        self.shape = _flat_shape(self._pointer, lines, size) if self._is_flat else self._nested_shape(lines, size)
        cells = chain.from_iterable(cells_in_order(layer, self.shape))
        entries = repeat(code_value(layer.default or "", 0)) if self.is_absent else chain.from_iterable(lines)
        self.entries = dict(zip(cells, entries, strict=False))

    def _has_rows(self, size: Size) -> bool:
        value = self._pointer.required()
        if isinstance(value, str):  # Tiled breaks its lines where it likes
            rows = value.strip("\n").split("\n")
            self._text_rows = rows if rows[1:] and self._syntax != "XML" else []
            return bool(self._text_rows)
        if not isinstance(value, list) or not value or self._inner:
            return bool(self._inner)
        is_one_for_each_cell = None not in size and len(value) == math.prod(filter(None, size))
        if isinstance(value[0], list):
            return not is_one_for_each_cell or min(filter(None, size)) == 1
        return isinstance(value[0], str) and not is_one_for_each_cell and len(value) <= MAX_SIDE

    def _rows(self) -> Pointer:
        return Pointer([self._text_rows], (), self._pointer.key) if self._text_rows else self._pointer

    def _lines(self) -> list[EntryList]:
        layer, rows = self._layer, self._rows()
        count = 0 if self._is_flat else len(items(rows.required(), self._pointer.key, MAX_SIDE))
        pointers = [rows] if self._is_flat else [rows.at(f"{index}{self._inner}") for index in range(count)]
        separator = "" if layer.separator is None and (" ",) in layer.legend.meanings else layer.separator
        return [EntryList(pointer, self._syntax, layer.n_bytes, separator) for pointer in pointers]

    def _nested_shape(self, lines: list[list[Any]], size: Size) -> BoardShape:
        lengths = [len(line) for line in lines] or [0]
        usual = max(lengths, key=lengths.count)
        for index in (index for index, length in enumerate(lengths) if length != usual):
            raise self._rows().at(str(index)).refusal(f"has {lengths[index]} cells, but others have {usual}")
        shape = (usual, len(lines)) if self._layer.is_by_columns else (len(lines), usual)
        for side, length, told in zip(("rows", "columns"), shape, size, strict=True):
            if length != (told or length) or not 1 <= length <= MAX_SIDE:
                limit = f"the level has {told}" if told else f"must have 1 to {MAX_SIDE}"
                raise self._pointer.refusal(f"has {length} {side}, but {limit}")
        return shape

    def pointer_to(self, cell: Cell) -> Pointer:
        lines = cells_in_order(self._layer, self.shape)
        index, line = next((index, line) for index, line in enumerate(lines) if cell in line)
        within = [index * len(line) + line.index(cell)] if self._is_flat else [index, line.index(cell)]
        has_indexes = isinstance(self._pointer.value, list) and not self._inner
        return Pointer(self._pointer.box, (*self._pointer.key, *within[: 2 * has_indexes]))

    def store(self, entries: Mapping[Cell, Any], shape: BoardShape) -> None:
        if entries == self.entries:
            return
        lines = [[entries[cell] for cell in line] for line in cells_in_order(self._layer, shape)]
        if self.is_absent:
            self._pointer.set(None if self._syntax == "YAML" else [])
        if self._is_flat:
            lines = [list(chain.from_iterable(lines))]
        else:
            rows = self._rows().value
            rows[:] = [*rows, *(copy.deepcopy(rows[-1]) for _ in lines)][: len(lines)]
        for line, new in zip(self._lines(), lines, strict=True):
            line.store(new)
        if self._text_rows:
            typed = self._pointer.value
            self._pointer.set(typed.replace(typed.strip("\n"), "\n".join(self._text_rows)))


def _require_no_typo(pointer: Pointer) -> None:
    """A default must not hide a path that is only misspelled."""
    if pointer.value is MISSING and pointer.key:
        names = Pointer(pointer.box, pointer.key[:-1]).required()
        stem = str(pointer.key[-1]).rstrip("0123456789")  # layer2 may be missing beside layer1
        others = [name for name in names if name.rstrip("0123456789") != stem] if isinstance(names, dict) else []
        if near := difflib.get_close_matches(str(pointer.key[-1]), others, 1, _TYPO):
            raise pointer.refusal(f"is missing; did the game file mean {near[0]!r}?")


def _flat_shape(pointer: Pointer, lines: list[list[Any]], size: Size) -> BoardShape:
    rows, cols = size
    count = len(lines[0]) if lines else 0
    if not (rows or cols) or not (lines or (rows and cols)):
        raise pointer.refusal("has no rows of its own, so the game file's format needs rows and cols")
    rows, cols = rows or count // (cols or 1), cols or count // (rows or 1)
    if lines and (count != rows * cols or not 1 <= min(rows, cols) <= max(rows, cols) <= MAX_SIDE):
        raise pointer.refusal(f"has {count:,} cells, but {rows} rows of {cols} need {rows * cols}")
    return rows, cols


class ListPlane:
    """Only some cells are listed, each with its place. In a group, a cell has the group's fields too."""

    def __init__(
        self, root: Pointer, path: str, layer: Layer, syntax: Syntax, shape: BoardShape | None, corner: Cell
    ) -> None:
        """Without a shape, the listed cells tell it, and the corner from which their places count."""
        outer, _, self._inner = path.partition(_ROW_STEP)
        self._pointer, self._layer, self.position, self.corner = root.at(outer), layer, layer.position, corner
        self.placing_fields = (*layer.position, self._inner)
        _require_no_typo(self._pointer)
        if layer.default is not None and self._pointer.value is MISSING:
            self._pointer = Pointer([[]], (), self._pointer.key)
        self._line = EntryList(self._pointer, syntax, layer.n_bytes, layer.separator)
        records = items(list(self._records()), self._pointer.key, MAX_CELLS)
        self.shape = shape or self._bounds(records)
        self.entries: dict[Cell, Any] = {}
        self._keys: dict[Cell, Key] = {}
        for record in records:
            if (cell := self._cell_of(record)) in self.entries:
                raise record.refusal("is listed twice", cell)
            self.entries[cell], self._keys[cell] = record.value, record.outer

    def _records(self) -> Iterator[Pointer]:
        for index, entry in enumerate(self._line.entries):
            record = Pointer([entry], (), (*self._pointer.key, index))
            if not self._inner:
                yield record
                continue
            cells = record.at(self._inner)
            for at, cell in enumerate(items(cells.required(), record.outer, MAX_CELLS)):
                if not isinstance(cell, dict):
                    raise cells.refusal(f"must be a list of tables, not of {shown(cell)}")
                yield Pointer([entry | cell], (), (*record.outer, *cells.key, at))

    def _bounds(self, records: list[Pointer]) -> BoardShape:
        places = [[record.at(name).number(-MAX_AMOUNT, MAX_AMOUNT) for record in records] for name in self.position]
        if not records or len(places) < 2 or max(np.ptp(places, axis=1)) >= MAX_SIDE:
            raise self._pointer.refusal(f"must list the cells of a board of up to {MAX_SIDE}x{MAX_SIDE}")
        self.corner = min(places[0]), min(places[1])
        return max(places[0]) - self.corner[0] + 1, max(places[1]) - self.corner[1] + 1

    def _cell_of(self, record: Pointer) -> Cell:
        rows, cols = self.shape
        if len(self.position) == 1:
            return self._by_index(self.shape)[record.number(0, rows * cols - 1)]
        ranges = zip(self.position, self.corner, self.shape, strict=True)
        row, col = (record.at(name).number(first, first + n - 1) - first for name, first, n in ranges)
        return rows - 1 - row if self._layer.is_bottom_first else row, col

    def _by_index(self, shape: BoardShape) -> list[Cell]:
        return list(chain.from_iterable(cells_in_order(self._layer, shape)))

    def pointer_to(self, cell: Cell) -> Pointer:
        return Pointer(self._pointer.box, self._keys[cell])

    def store(self, entries: Mapping[Cell, Any], shape: BoardShape) -> None:
        records = [self._placed(entries[cell], cell, shape) for cell in {**self.entries, **entries} if cell in entries]
        if records != list(self.entries.values()):
            self._line.store(self._grouped(records) if self._inner else records)

    def _grouped(self, records: list[dict[str, Any]]) -> list[Any]:
        """A cell joins the group that has its fields, or else starts one."""
        name, places = self._inner.lstrip("."), {field.partition(".")[0].lower() for field in self.position}
        groups = [group | {step_into(group, name): []} for group in self._line.entries]
        for record in records:
            cell = {key: value for key, value in record.items() if key.lower() in places}
            fields: dict[Any, Any] = {key: value for key, value in record.items() if key not in cell} | {
                step_into(record, name): []
            }
            if not (alike := [group for group in groups if group | {step_into(group, name): []} == fields]):
                groups += (alike := [fields])
            alike[0][step_into(alike[0], name)].append(cell)
        had = [group[step_into(group, name)] for group in self._line.entries]
        return [group for at, group in enumerate(groups) if group[step_into(group, name)] or not had[at]]

    def _placed(self, entry: Any, cell: Cell, shape: BoardShape) -> Any:
        position = self._layer.position
        if len(position) == 1:
            return self._by_index(shape).index(cell)
        record = Pointer([copy.deepcopy(entry)])
        numbers = shape[0] - 1 - cell[0] if self._layer.is_bottom_first else cell[0], cell[1]
        for name, number, first in zip(position, numbers, self.corner, strict=True):
            record.at(name).set(first + number)
        return record.value


class RowsPlane:
    """One code fills some rows. It is only read."""

    def __init__(self, pointer: Pointer, layer: Layer, n_rows: int, shape: BoardShape) -> None:
        self._pointer, self.shape = pointer, shape
        self.entries = {cell: pointer.required() for line in cells_in_order(layer, shape)[:n_rows] for cell in line}

    def pointer_to(self, cell: Cell) -> Pointer:
        return self._pointer

    def store(self, entries: Mapping[Cell, Any], shape: BoardShape) -> None:
        pass
