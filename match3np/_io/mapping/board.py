"""A file's board: its layers as one grid of cells, and a changed board back in those layers."""

import copy
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from match3np._core.cells import MAX_SIDE, Cell
from match3np._core.text import counted
from match3np._io.documents import tiled
from match3np._io.documents.document import MISSING, Pointer, as_number
from match3np._io.mapping.cells import (
    LISTED,
    BoundLayer,
    CellCodes,
    CellMeaning,
    CodePlace,
    codes_for,
    joined,
    meaning_in,
)
from match3np._io.mapping.keys import Layer
from match3np._io.mapping.legends import CLASS_FIELD, TO_FILL_IN, code_text, code_value
from match3np._io.mapping.new_records import new_record
from match3np._io.mapping.planes import BoardShape, GridPlane, ListPlane, RowsPlane, Size, StoredLayer
from match3np._io.mapping.routes import route_keys, spawner_entries, wanted_routes
from match3np._io.mapping.values import Values
from match3np._level.cell_notation import Kinds
from match3np._level.diagnostics import Refusal, shown
from match3np._level.editing import EditableBoard
from match3np._level.grids import Grid, in_rows
from match3np._level.level import Level

_ROOM_IN_STACK, _HIGHEST_STACK = 2, 12


class MappedBoard:
    """Raises a Refusal, with the path and the cell, for a code that has no meaning."""

    def __init__(self, layers: Sequence[Layer], values: Values, size: Size, kinds: Kinds) -> None:
        self._values, self._size, self._kinds = values, size, kinds
        self._planes: list[StoredLayer] = []
        self._stacks: set[int] = set()  # the planes in which each cell is a list of codes
        self._numbers: dict[str, int] = {}  # of the planes, by path
        placed = list(_placed(layers, values))
        for layer, paths in sorted(placed, key=lambda pair: not _tells_size(pair[0], pair[1], values)):
            for path in (path for path in paths if path not in self._numbers):
                self._numbers[path] = len(self._planes)
                self._planes.append(self._plane(layer, path))
        self.shape = self._known_shape()
        self._layers = [bound for layer, paths in placed for bound in self._bound(layer, paths)]
        places = dict.fromkeys(place for layer in self._layers for place in layer.places)
        cells = list(itertools.product(range(self.shape[0]), range(self.shape[1])))
        by_place = [self._codes_at(place, cells) for place in places]
        by_cell = {cell: tuple(codes) for cell, *codes in zip(cells, *by_place, strict=True)}
        self._codes = {cell: dict(zip(places, codes, strict=True)) for cell, codes in by_cell.items()}
        known: dict[tuple[str | None, ...], CellMeaning] = {}  # most cells are like another
        self.meanings = {
            cell: known.get(key) or known.setdefault(key, self._meaning(cell)) for cell, key in by_cell.items()
        }
        texts = (text for layer in layers for text in layer.legend.meanings.values() if text != TO_FILL_IN)
        self._all_routes = frozenset().union(*(meaning_in(text, kinds).routes for text in texts))

    def _known_shape(self) -> BoardShape:
        rows, cols = self._size
        if not (rows and cols):
            raise Refusal("no layer tells the board's size, so the game file's format needs rows and cols")
        return rows, cols

    def _plane(self, layer: Layer, path: str) -> StoredLayer:
        root, syntax = self._values.root, self._values.document.syntax
        if layer.position:
            corner = next((plane.corner for plane in self._planes if isinstance(plane, ListPlane)), (0, 0))
            tells_size = layer.unlisted == "#" and None in self._size
            listed = ListPlane(root, path, layer, syntax, None if tells_size else self._known_shape(), corner)
            self._size = listed.shape
            return listed
        if layer.n_rows:
            n_rows = self._values.pointer(layer.n_rows).number(0, MAX_SIDE)
            return RowsPlane(root.at(path), layer, n_rows, self._known_shape())
        plane = GridPlane(root, path, layer, syntax, self._size)
        self._size = plane.shape
        return plane

    def _bound(self, layer: Layer, paths: tuple[str, ...]) -> list[BoundLayer]:
        places = tuple((self._numbers[path], field) for path in paths for field in layer.fields or ("",))
        entries = self._planes[number := places[0][0]].entries.values()
        if not (layer.position or layer.fields or paths[1:]) and all(isinstance(entry, list) for entry in entries):
            self._stacks.add(number)
            heights = range(min(max(map(len, entries), default=0) + _ROOM_IN_STACK, _HIGHEST_STACK))
            return [BoundLayer(layer.legend, ((number, str(at)),), is_list=True, is_fixed=False) for at in heights]
        lists_all = len(entries) == math.prod(self.shape) and bool(layer.legend.codes_for(layer.unlisted))
        is_list = bool(layer.position) and not lists_all
        return [BoundLayer(layer.legend, places, is_list, layer.n_rows is not None, layer.unlisted)]

    def _codes_at(self, place: CodePlace, cells: list[Cell]) -> list[str | None]:
        plane, field, is_map = self._planes[place[0]], place[1], self._values.document.is_map
        is_list, syntax = isinstance(plane, ListPlane), self._values.document.syntax

        def code(entry: Any) -> str | None:
            if place[0] in self._stacks:
                if len(entry) > _HIGHEST_STACK:
                    raise Refusal(f"a cell has more than the limit of {_HIGHEST_STACK} codes")
                return code_text(entry[int(field)]) if int(field) < len(entry) else None
            if field and entry is not None:
                return code_text(Pointer([entry]).at(field).value, field)
            if is_map and isinstance(number := as_number(entry), int):
                return str(number & ~tiled.FLIP_BITS)
            is_decimal = syntax == "CSV" and "." in entry  # as a spreadsheet may save a whole number
            return LISTED if is_list else code_text(as_number(entry) if is_decimal else entry)

        return [code(plane.entries[cell]) if cell in plane.entries else None for cell in cells]

    def _meaning(self, cell: Cell) -> CellMeaning:
        texts = []
        for layer in self._layers:
            try:
                texts.append(layer.text(self._codes[cell]))
            except ValueError as error:
                raise self._fault(layer, cell, str(error)) from None
        try:
            return joined(tuple(texts), self._kinds)
        except ValueError as error:
            raise Refusal(f"its layers do not go together: {error}", cell=cell) from None

    def _fault(self, layer: BoundLayer, cell: Cell, message: str) -> Refusal:
        for number, field in layer.places:
            entry = self._planes[number].entries[cell]
            if field and entry is not None and Pointer([entry]).at(field).value is MISSING:
                message = f"the key {field} is missing, and {message}"
                break
        return self._planes[layer.places[0][0]].pointer_to(cell).refusal(message, cell)

    def grid(self) -> Grid:
        return in_rows([meaning.cell.text(self._kinds) for meaning in self.meanings.values()], self.shape[1])

    def keys(self, drops: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
        """The level's board and routes."""
        holes, routes = {cell for cell, meaning in self.meanings.items() if meaning.is_hole}, self._routes()
        words = {route.partition(":")[0] for route in self._all_routes}
        spawners = spawner_entries(routes, holes, words, drops)
        return {"board": self.grid(), "spawners": spawners} | route_keys(routes, holes, words, self.shape)

    def _routes(self) -> dict[Cell, frozenset[str]]:
        return {cell: meaning.routes for cell, meaning in self.meanings.items()}

    def store(self, old: Level, new: Level) -> None:
        """Change the codes of the cells in which the levels differ. `old` is the file's."""
        was, board = EditableBoard.of(old), EditableBoard.of(new)
        routes = wanted_routes(old._layout, new._layout, self._routes(), self._all_routes)
        ranks, old_ranks = _ranks(board), _ranks(was)
        entries = [
            {cell: plane.entries[cell] for cell in board.cells if cell in plane.entries} for plane in self._planes
        ]
        for cell, typed in board.cells.items():
            wanted, model = (
                CellMeaning(typed, routes[cell]),
                (min(cell[0], self.shape[0] - 1), min(cell[1], self.shape[1] - 1)),
            )
            is_in_place = cell in was.cells and ranks.get(cell) == old_ranks.get(cell)
            if is_in_place and wanted.same_as(CellMeaning(was.cells[cell], self.meanings[cell].routes)):
                continue
            codes = codes_for(wanted, ranks.get(cell, 0), self._codes[model], self._layers, board.kinds)
            if codes is None:
                text = "+".join([typed.text(board.kinds), *sorted(routes[cell])])
                raise Refusal(f"the cell {shown(text)} at {cell}, for which its legends spell out no codes")
            for number, own in enumerate(entries):
                own[cell] = self._entry(number, model, codes, own)
        for plane, own in zip(self._planes, entries, strict=True):
            plane.store({cell: entry for cell, entry in own.items() if entry is not MISSING}, board.shape)

    def _entry(self, number: int, model: Cell, codes: CellCodes, so_far: Mapping[Cell, Any]) -> Any:
        """A plane's entry with these codes, in the form that it has at the cell `model`, or at another."""
        plane = self._planes[number]
        parts = {field: part for (own, field), part in codes.items() if own == number}
        entry = plane.entries.get(model, MISSING)
        if all(self._codes[model][number, field] == part for field, part in parts.items()):
            return entry
        if number in self._stacks:
            like = next((code for other in plane.entries.values() for code in other), 0)
            return [code_value(part, like) for part in parts.values() if part is not None]
        if None in parts.values() or set(parts.values()) == {"null"} or parts.get(CLASS_FIELD) == "null":
            return MISSING if None in parts.values() else None
        others = [other for other in (plane.entries | dict(so_far)).values() if other not in (None, MISSING)]
        if entry not in (MISSING, None):
            record = Pointer([copy.deepcopy(entry)])
        elif others and isinstance(plane, ListPlane):
            fields = {field: part for field, part in parts.items() if field}
            alike = [
                each for each in others if all(code_text(Pointer([each]).at(f).value, f) == fields[f] for f in fields)
            ]
            record = Pointer([new_record(others, alike, [*fields, *plane.placing_fields])])
        else:
            record = Pointer([copy.deepcopy(others[0]) if others else self._blank(number)])
        for field, part in parts.items():
            if part != LISTED and part is not None:
                present = (Pointer([other]).at(field).value for other in (record.value, *others))
                like = next((value for value in present if value is not MISSING), None)
                record.at(field).set(code_value(part, like, field))
        return record.value

    def _blank(self, number: int) -> Any:
        """A record for a list that has none to go by."""
        plane = self._planes[number]
        fields = [field for own, field in self._codes[0, 0] if own == number and field]
        fields = sorted(plane.position) + fields if isinstance(plane, ListPlane) else fields
        return [0] * len(fields) if all(map(str.isdecimal, fields)) else dict.fromkeys(fields, 0)


def _placed(layers: Sequence[Layer], values: Values) -> Iterator[tuple[Layer, tuple[str, ...]]]:
    """Each layer with its paths. Without one it is the next of the file's own, and the last is all that are left."""
    unplaced = [layer for layer in layers if not layer.paths]
    own = values.own_layers() if unplaced else []
    if len(own) < len(unplaced):
        raise Refusal(f"the file has {counted(len(own), 'layer')} of its own, so the game file's layers need paths")
    for layer in layers:
        if layer.paths:
            yield layer, tuple(map(values.layer_path, layer.paths))
        else:
            at = unplaced.index(layer)
            yield from ((layer, (path,)) for path in own[at : None if layer is unplaced[-1] else at + 1])


def _tells_size(layer: Layer, paths: tuple[str, ...], values: Values) -> bool:
    if layer.position:
        return layer.unlisted == "#"
    value = values.root.at(paths[0].partition(".*")[0]).value
    is_flat = isinstance(value, list) and not any(isinstance(entry, list | str) for entry in value[:1])
    return not (layer.n_rows or value is MISSING or (is_flat and ".*" not in paths[0]))


def _ranks(board: EditableBoard) -> dict[Cell, int]:
    """The place of each cell in its large obstacle."""
    large = (instance.cells for instance in board.instances if instance.cells[1:])
    return {cell: rank for cells in large for rank, cell in enumerate(cells)}
