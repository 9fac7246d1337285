"""The maps of the Tiled editor. A TMX map gets the values that its JSON form would have."""

import base64
import gzip
import html
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

import numpy as np

from match3np._core.cells import MAX_CELLS
from match3np._level.diagnostics import Key, Refusal
from match3np._level.syntax import Span, line_at

FLIP_BITS = 0xF0000000  # of a tile's number
_TAG = re.compile(r"""<!--.*?-->|<(map|layer|property|data)\b((?:[^>"']|"[^"]*+"|'[^']*+')*+)>""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(\w+)\s*+=\s*+(["'])(.*?)\2""", re.DOTALL)
_MAX_DATA_BYTES = 4 * MAX_CELLS + 4
_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": lambda data: gzip.compress(data, mtime=0),
}

_Table = dict[str, tuple[Any, Span]]


def is_map(values: object) -> bool:
    return isinstance(values, dict) and "layers" in values and bool({"tilewidth", "tiledversion"} & values.keys())


def tile_layers(group: dict[str, Any], key: Key = ()) -> Iterator[tuple[Key, dict[str, Any]]]:
    """From the bottom up, with those in groups."""
    for index, layer in enumerate(group["layers"] if isinstance(group["layers"], list) else ()):
        if isinstance(layer, dict) and "layers" in layer:
            yield from tile_layers(layer, (*key, "layers", index))
        elif isinstance(layer, dict) and "data" in layer:
            yield (*key, "layers", index), layer


def read_tmx(text: str) -> tuple[dict[str, Any], Span]:
    if "<!ENTITY" in text:
        raise Refusal("an XML entity is not supported; Tiled writes none")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise Refusal(f"not valid XML: {error}", line=error.position[0]) from None
    if root.tag != "map" or root.get("infinite") == "1":
        raise Refusal("of XML files, only Tiled's maps of a fixed size are read")
    own = len(root.findall("properties/property"))  # these come first
    of_map: _Table = {}
    properties: list[_Table] = []
    layers: list[_Table] = []
    for tag in _TAG.finditer(text):
        attributes = _attributes(tag) if tag[1] else {}
        if tag[1] == "map":
            of_map = attributes
        elif tag[1] == "property" and len(properties) < own:
            properties.append(attributes)
        elif tag[1] == "layer":
            layers.append(attributes)
        elif tag[1] == "data" and layers:
            layers[-1] |= attributes | {"data": _data(text, tag.end(), attributes)}
    for name, tables in (("properties", properties), ("layers", layers)):
        if tables := list(filter(None, tables)):
            values, span = _spanning(dict(enumerate(map(_spanning, tables))))
            of_map[name] = list(values.values()), span
    values, span = _spanning(of_map) if of_map else ({}, Span(0, 0, 0, {}))
    return {"tilewidth": 1, "layers": [], **values}, span


def _attributes(tag: re.Match[str]) -> _Table:
    return {
        found[1]: (
            html.unescape(found[3]),
            Span(start := tag.start(2) + found.start(3), start, start + len(found[3]), {}),
        )
        for found in _ATTRIBUTE.finditer(tag[2])
    }


def _data(text: str, start: int, attributes: _Table) -> tuple[str, Span]:
    body = text[start : text.find("<", start)]
    if "encoding" not in attributes or not body.strip():
        raise Refusal("save the map's tile layers as CSV or Base64", line=line_at(text, start))
    start += len(body) - len(body.lstrip())
    return body.strip(), Span(start, start, start + len(body.strip()), {})


def _spanning(table: Mapping[Any, tuple[Any, Span]]) -> tuple[dict[Any, Any], Span]:
    inside = dict(sorted(((name, span) for name, (_, span) in table.items()), key=lambda entry: entry[1].start))
    start, end = min(span.start for span in inside.values()), max(span.end for span in inside.values())
    return {name: value for name, (value, _) in table.items()}, Span(start, start, end, inside)


def unpacked(data: str, compression: str) -> list[int]:
    """The tiles of a layer in Base64."""
    if compression not in _PACKERS:
        raise ValueError(f"the compression {compression[:20]} is not supported; save the layer as CSV or with zlib")
    try:
        packed = base64.b64decode(data)
        packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, _MAX_DATA_BYTES) if compression else packed
        return np.frombuffer(packed, "<u4").tolist()
    except (ValueError, zlib.error):
        raise ValueError("is not a tile layer in Base64") from None


def packed(tiles: list[int], compression: str) -> str:
    return base64.b64encode(_PACKERS[compression](np.array(tiles, "<u4").tobytes())).decode()
