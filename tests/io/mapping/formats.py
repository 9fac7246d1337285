"""One invented level in many forms: each has its game file, its file's name and its text."""

import base64
import json
import zlib

import numpy as np

BOARD = "# ? ? ? ? / ? box ? ? ? / ? ? ? box:2 ? / ? ? ? ? ?"
CODES = [[0, 1, 1, 1, 1], [1, 5, 1, 1, 1], [1, 1, 1, 6, 1], [1, 1, 1, 1, 1]]
FLAT = [code for row in CODES for code in row]
LEGEND = 'legend = { 0 = "#", 1 = "?", 5 = "box", 6 = "box:2" }'
SIZE = 'rows = "h"\ncols = "w"'
ASSET = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: One\n"
_PACKED = base64.b64encode(zlib.compress(np.array(FLAT, "<u4").tobytes())).decode()
_RECORDS = [{"kind": ["Hole", "Gem", "Box"][min(code, 2)], "hp": max(code - 4, 0)} for code in FLAT]
_LISTED = {"holes": [{"x": 0, "y": 3}], "boxes": [{"x": 1, "y": 2, "hp": 1}, {"x": 3, "y": 1, "hp": 2}]}
_LISTS = f"""{SIZE}
layers = [
    {{ path = "holes", row = "y", col = "x", order = "bottom_first", cell = "#" }},
    {{ path = "boxes", row = "y", col = "x", order = "bottom_first", field = "hp", legend = ["", "box", "box:2"] }},
]"""


def _json(grid, **more):
    return json.dumps({"moves": 20, "w": 5, "h": 4, "grid": grid, **more}, indent=1)


def _layer(keys="", size="", legend=LEGEND, path="grid"):
    return f'{size}\n[[format.layers]]\npath = "{path}"\n{keys}\n{legend}'


def _rows(separator):
    return [separator.join(map(str, row)) for row in CODES]


def _tmx(data):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" width="5" height="4" tilewidth="32" tileheight="32" infinite="0">
 <properties>
  <property name="moves" type="int" value="20"/>
 </properties>
 <tileset firstgid="1" source="tiles.tsx"/>
 <layer id="1" name="Items" width="5" height="4">
  {data}
 </layer>
</map>
"""


def _tiled(**layer):
    properties = [{"name": "moves", "type": "int", "value": 20}]
    layers = [{"name": "Items", "type": "tilelayer", **layer}]
    return json.dumps({"width": 5, "height": 4, "tilewidth": 32, "properties": properties, "layers": layers})


FORMS = {
    "nested": (_layer(), "a.json", _json(CODES)),
    "flat": (_layer(size=SIZE), "a.json", _json(FLAT)),
    "loose": (_layer(size="cols = 5"), "a.json", _json(FLAT).replace("\n ]", ",\n ],")),
    "bottom first": (_layer('order = "bottom_first"', SIZE), "a.json", _json(CODES[::-1])),
    "by columns": (_layer('by = "columns"'), "a.json", _json(np.transpose(CODES).tolist())),
    "string rows": (_layer(), "a.json", _json(_rows(", "))),
    "letters": (_layer(), "a.json", _json(_rows(""))),
    "one text": (_layer(), "a.json", _json("\n".join(_rows(" ")))),
    "row tables": (_layer(path="grid.*.cells"), "a.json", _json([{"cells": row} for row in CODES])),
    "records": (
        _layer(
            'field = ["kind", "hp"]',
            SIZE,
            'legend = { "Hole,*" = "#", "Gem,0" = "?", "Box,1" = "box", "Box,2" = "box:2" }',
        ),
        "a.json",
        _json(_RECORDS),
    ),
    "two layers": (
        f'{SIZE}\n[[format.layers]]\npath = ["grid", "hp"]\n'
        f'legend = {{ "0,0" = "#", "1,0" = "?", "2,1" = "box", "2,2" = "box:2" }}',
        "a.json",
        _json([min(code, 2) for code in FLAT], hp=[max(code - 4, 0) for code in FLAT]),
    ),
    "cell lists": (_LISTS, "a.json", _json(0, **_LISTED)),
    "grouped lists": (
        f"""{SIZE}
        layers = [
            {{ path = "holes", row = "y", col = "x", order = "bottom_first", cell = "#" }},
            {{ path = "things.*.cells", row = "y", col = "x", field = "hp", legend = ["", "box", "box:2"] }},
        ]""",
        "a.json",
        _json(0, holes=_LISTED["holes"], things=[{"hp": n, "cells": [{"x": 2 * n - 1, "y": n}]} for n in (1, 2)]),
    ),
    "stacks": (
        _layer(size=SIZE, legend='legend = { 0 = "#", 5 = "box", 6 = "box:2" }'),
        "a.json",
        _json([[code] * (code != 1) for code in FLAT]),
    ),
    "flat text": (
        _layer(size='rows = "height"\ncols = "width"', path="cells"),
        "a.txt",
        f"Stage\t\t7\nmoves\t\t20\t\nwidth\t5\nheight\t4\ncells\t\t{','.join(map(str, FLAT))},\t\n",
    ),
    "unity lists": (
        _LISTS,
        "a.asset",
        ASSET + "  moves: 20\n  w: 5\n  h: 4\n  holes:\n  - {x: 0, y: 3}\n  boxes:\n"
        "  - x: 1\n    y: 2\n    hp: 1\n  - x: 3\n    y: 1\n    hp: 2\n  note: \n",
    ),
    "unity hex": (
        _layer(size=SIZE),
        "a.asset",
        ASSET + f"  moves: 20\n  w: 5\n  h: 4\n  grid: {np.array(FLAT, '<i4').tobytes().hex()}\n",
    ),
    "csv": (LEGEND, "a.csv", "moves,20,,,\n" + "\n".join(_rows(",")) + "\n"),
    "text grid": (LEGEND, "a.txt", "\n".join(_rows(" ")) + "\n\nmoves: 20\n"),
    "tiled json": (LEGEND, "a.tmj", _tiled(data=[*FLAT[:-1], 1 | 1 << 31])),
    "tiled base64": (_layer(path="Items"), "a.json", _tiled(data=_PACKED, encoding="base64", compression="zlib")),
    "tmx": (LEGEND, "a.tmx", _tmx('<data encoding="csv">\n' + ",\n".join(_rows(",")) + "\n</data>")),
    "tmx base64": (LEGEND, "a.tmx", _tmx(f'<data encoding="base64" compression="zlib">\n   {_PACKED}\n  </data>')),
}

GAME = """
rules = "royal"
bot = "human:0.8"
curve = 0.5
palette = ["red", "green", "blue", "yellow", "pink"]

[obstacles.urn]
layers = 2

[format]
files = "level_*.json"
moves = "config.turns"
rows = "grid.height"
cols = 6
colors = { path = "colors", legend = { 0 = "red", 1 = "green", 2 = "blue", 3 = "yellow", 4 = "pink" } }
goals = { path = "objectives", kind = "type", amount = "count", legend = { crate = "box", lawn = "grass" } }

[[format.layers]]
path = "grid.items"
order = "bottom_first"
legend = { -1 = "#", 0 = "?", 10 = "box", 11 = "box:2", 12 = "box:3", 20 = "urn" }

[[format.layers]]
path = "grid.floor"
legend = { 0 = "", 1 = "grass" }
"""


def studio_level(turns=12, **changes):
    """A level of GAME."""
    items = [10, 11, 0, 0, 11, 10] + [0] * 24 + [-1, 0, 0, 0, 0, -1]
    floor = [0] * 12 + [0, 1, 1, 1, 1, 0] * 2 + [0] * 12
    keys = {"id": 7, "config": {"turns": turns, "music": "Caf\u00e9"}, "colors": [0, 1, 2, 3, 4]}
    keys["objectives"] = [{"type": "crate", "count": 4}, {"type": "lawn", "count": 8}]
    return json.dumps(keys | {"grid": {"height": 6, "items": items, "floor": floor}} | changes, ensure_ascii=False)
