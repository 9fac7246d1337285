"""The values of one level in a file, by the paths that a game file gives."""

import copy

from match3np._io.documents import tiled
from match3np._io.documents.csv_grid import GRID
from match3np._io.documents.document import MISSING, Document, Pointer
from match3np._io.mapping.keys import KEY, Setting
from match3np._level.diagnostics import Key


class Values:
    def __init__(self, document: Document, *, is_part: bool = False) -> None:
        self.document, self._box = document, [document.values]
        is_wrapped = is_part and document.syntax == "YAML" and isinstance(document.values, list)  # with its dash
        self.root = Pointer(self._box, (0,) if is_wrapped else ())

    def editable(self) -> "Values":
        """From now on they are a copy of the document's, which can be changed."""
        self._box[0] = copy.deepcopy(self.document.values)
        return self

    def text(self) -> str:
        return self.document.with_values(self._box[0])

    def at(self, path: str) -> Pointer:
        """A Tiled map's properties go by their names."""
        pointer = self.root.at(path)
        if self.document.is_map:
            if pointer.value is MISSING and not path.lower().startswith("properties"):
                pointer = self.root.at(f"properties.{path}")
            if isinstance(pointer.value, dict) and {"name", "value"} <= pointer.value.keys():
                return pointer.at("value")
        return pointer

    def pointer(self, setting: Setting) -> Pointer:
        """To a constant, if the file has no such value and the game file gives one."""
        pointer = None if setting.path is None else self.at(setting.path)
        if pointer and (pointer.value is not MISSING or setting.default is MISSING):
            return pointer
        return Pointer([setting.default], (), pointer.key if pointer else KEY)

    def own_layers(self) -> list[str]:
        """The paths of those that need none in the game file."""
        if self.document.is_map:
            return [_dotted((*key, "data")) for key, _ in tiled.tile_layers(self.root.value)]
        return [GRID] if self.document.syntax == "CSV" else [""] if isinstance(self.root.value, list) else []

    def layer_path(self, path: str) -> str:
        """A Tiled map's layers go by their names."""
        if self.document.is_map:
            name, pointed = path.lower().removeprefix("layers.").removesuffix(".data"), self.root.at(path).key
            for key, layer in tiled.tile_layers(self.root.value):
                if key == pointed or str(layer.get("name")).lower() == name:
                    return _dotted((*key, "data"))
        return path


def _dotted(key: Key) -> str:
    return ".".join(map(str, key))
