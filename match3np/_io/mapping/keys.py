"""The keys of a game file's `format`, checked."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from match3np._core.cells import COLOR_NAMES, MAX_CELLS
from match3np._core.files import read_text
from match3np._io.documents.document import MISSING
from match3np._io.mapping.cells import LISTED, require_cells
from match3np._io.mapping.legends import TO_FILL_IN, Legend, code_text, read_legend
from match3np._io.native.places import all_located
from match3np._level.cell_notation import Kinds
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.game_file import MAX_GAME_FILE_BYTES, GameFile, faults_of_game
from match3np._level.keys import TimingKeys
from match3np._level.layout import MAX_DROPS
from match3np._level.routes import as_tables
from match3np._level.syntax import MAX_DEPTH
from match3np._level.values import boolean, choice, each, items, open_table, plain_name, table, text

KEY = ("format",)
MAX_LAYERS_OF_CODES = 64
_MAX_PATH = 300
_LEGEND_KEYS = ("legend", "refused")
_LAYER_KEYS = (
    "path",
    "field",
    "order",
    "by",
    "default",
    "separator",
    "bytes",
    "row",
    "col",
    "cell",
    "unlisted",
    "rows",
)
_LIST_KEYS = ("path", "kind", "split", "bytes")
TIMING_KEYS = tuple(key for key in TimingKeys.__annotations__ if key != "chance")
_SETTING_KEYS = ("name", "moves", "rows", "cols", "scoring", "scatter", "rules", "obstacles", "meta")
_KEYS = (
    "files",
    "plugin",
    "levels",
    "layers",
    "legend",
    "colors",
    "goals",
    "stars",
    "drops",
    "refused",
    "notes",
    "bonus_round",
)


class Setting(NamedTuple):
    """A value at a path of the file, or a constant."""

    path: str | None
    default: Any = MISSING


@dataclass(frozen=True, eq=False)
class Layer:
    paths: tuple[str, ...]  # none for those that a Tiled map or a CSV file has
    fields: tuple[str, ...]  # of each cell's record
    legend: Legend
    is_bottom_first: bool = False
    is_by_columns: bool = False
    default: str | None = None  # the code of each cell, where a file lacks the layer
    separator: str | None = None
    n_bytes: int = 4
    position: tuple[str, ...] = ()  # in a list of cells: the fields of the row and the column, or of the index
    unlisted: str = ""  # the meaning of the cells that such a list lacks
    n_rows: Setting | None = None  # that its one code fills


@dataclass(frozen=True, eq=False)
class Listing:
    """Goals, colors or drops: a list of kinds, with numbers for each."""

    path: str | None
    kinds: tuple[str, ...]
    legend: Legend | None
    numbers: Mapping[str, Any]  # a field's path or a constant, by its key
    split: str = ""
    n_bytes: int = 4


@dataclass(frozen=True, eq=False)
class FormatKeys:
    files: tuple[str, ...]
    plugin: str
    levels: str | None
    layers: tuple[Layer, ...]
    settings: Mapping[Key, Setting]  # by the level's key
    stars: str | None  # the path of a list of them
    colors: Listing | None
    goals: tuple[Listing, ...]
    drops: tuple[Listing, ...]
    refused: Mapping[str, Legend]  # by the path of one value
    notes: Mapping[str, str]
    has_bonus_round: bool


@functools.lru_cache(maxsize=32)
def format_keys(game: GameFile) -> FormatKeys:
    with faults_of_game(game.path):
        try:
            return _read(table(game.keys["format"], (*_KEYS, *_SETTING_KEYS), KEY), game.kinds)
        except Refusal as refusal:
            refusal.diagnostics = all_located(refusal.diagnostics, read_text(game.path, MAX_GAME_FILE_BYTES))
            raise


def _read(keys: dict[str, Any], kinds: Kinds) -> FormatKeys:
    settings: dict[Key, Setting] = {} if "plugin" in keys else {("moves",): Setting("moves")}
    for name in (name for name in _SETTING_KEYS if name in keys):
        settings |= _settings(keys[name], (name,))
    if isinstance(stars := keys.get("stars"), list):
        settings |= {("stars", at): _setting_of(star, (*KEY, "stars", at)) for at, star in enumerate(stars)}
    goals = each(as_tables(keys.get("goals", [])), (*KEY, "goals"), MAX_CELLS, lambda one, _: _goals(one, settings))
    layers = each(as_tables(keys.get("layers", [])), (*KEY, "layers"), MAX_LAYERS_OF_CODES, _layer)
    layers += [_layer({"legend": keys["legend"]}, KEY)] if "legend" in keys else []
    for layer in layers:
        require_cells(layer.legend, kinds)
        require_cells(Legend({("unlisted",): layer.unlisted}, {}, layer.legend.key[:-1]), kinds)
    notes = open_table(keys.get("notes", {}), (*KEY, "notes"), lambda name, _: name, lambda _, note: str(note), "note")
    return FormatKeys(
        files=_paths(keys, "files", KEY),
        plugin=_path(keys, "plugin", KEY) or "",
        levels=_path(keys, "levels", KEY),
        layers=tuple(layers),
        settings=settings,
        stars=None if isinstance(stars, list) else _path(keys, "stars", KEY),
        colors=_colors(keys["colors"], settings) if "colors" in keys else None,
        goals=tuple(filter(None, goals)),
        drops=tuple(each(as_tables(keys.get("drops", [])), (*KEY, "drops"), MAX_DROPS, _drops)),
        refused=open_table(keys.get("refused", {}), (*KEY, "refused"), lambda path, _: path, _refused, "path"),
        notes=notes,
        has_bonus_round=boolean(keys.get("bonus_round", False), (*KEY, "bonus_round")),
    )


def _refused(path: str, names: object) -> Legend:
    return read_legend({"refused": names}, 1, KEY)


def _path(entries: Mapping[str, Any], name: str, key: Key) -> str | None:
    """In a list or in split text, a number will do."""
    if (value := entries.get(name)) is None:
        return None
    return str(value) if type(value) is int else text(value, (*key, name), _MAX_PATH)


def _paths(entries: Mapping[str, Any], name: str, key: Key) -> tuple[str, ...]:
    given = entries.get(name, [])
    several = items(given, (*key, name), MAX_LAYERS_OF_CODES) if isinstance(given, list) else [given]
    return tuple(_path({name: one}, name, key) or "" for one in several)


def _setting_of(value: object, key: Key) -> Setting:
    if isinstance(value, Mapping):
        entries = table(value, ("path", "default"), key)
        return Setting(_path(entries, "path", key), entries.get("default", MISSING))
    if value == TO_FILL_IN:
        raise Refusal("is still to be filled in, with a path or a number", key)
    return Setting(text(value, key, _MAX_PATH)) if isinstance(value, str) else Setting(None, value)


def _settings(value: object, key: Key) -> dict[Key, Setting]:
    if not isinstance(value, Mapping) or "path" in value or len(key) > MAX_DEPTH:
        return {key: _setting_of(value, (*KEY, *key))}
    return {inner: found for name in value for inner, found in _settings(value[name], (*key, name)).items()}


def _layer(value: object, key: Key) -> Layer:
    entries = table(value, (*_LAYER_KEYS, *_LEGEND_KEYS), key)
    paths, fields, position = _paths(entries, "path", key), _paths(entries, "field", key), _position(entries, key)
    if "cell" in entries and position and not fields:
        entries["legend"] = {LISTED: entries["cell"]}
    if "legend" not in entries:
        raise Refusal('needs a legend, such as { 0 = "#", 1 = "?" }', key)
    if paths[1:] and (position or "rows" in entries):
        raise Refusal("a list of cells, or a number of rows, takes one path", (*key, "path"))
    order = choice(entries.get("order", "top_first"), ("top_first", "bottom_first"), (*key, "order"), "order")
    return Layer(
        paths,
        fields,
        read_legend(entries, max(len(paths), 1) * max(len(fields), 1), key),
        is_bottom_first=order == "bottom_first",
        is_by_columns=choice(entries.get("by", "rows"), ("rows", "columns"), (*key, "by"), "value") == "columns",
        default=code_text(entries["default"]) if "default" in entries else None,
        separator=_path(entries, "separator", key),
        n_bytes=_n_bytes(entries, key),
        position=position,
        unlisted=_path(entries, "unlisted", key) or "",
        n_rows=_setting_of(entries["rows"], (*key, "rows")) if "rows" in entries else None,
    )


def _position(entries: Mapping[str, Any], key: Key) -> tuple[str, ...]:
    """With a `cell` and neither `row` nor `col`, each entry is an index."""
    if ("row" in entries) != ("col" in entries):
        raise Refusal("a list of cells needs both row and col", key)
    if "row" in entries:
        return (*_paths(entries, "row", key), *_paths(entries, "col", key))[:2]
    return ("",) if "cell" in entries else ()


def _n_bytes(entries: Mapping[str, Any], key: Key) -> int:
    return int(choice(entries.get("bytes", 4), ("1", "2", "4", "8"), (*key, "bytes"), "size"))


def _listing(value: object, numbers: tuple[str, ...], key: Key) -> Listing:
    entries = table(value, (*_LIST_KEYS, *_LEGEND_KEYS, *numbers), key)
    kinds, split = _paths(entries, "kind", key), _path(entries, "split", key) or ""
    is_by_index = split or (kinds and all(map(str.isdecimal, kinds)))
    given = {name: entries[name] for name in numbers if name in entries}
    return Listing(
        _path(entries, "path", key),
        kinds,
        read_legend(entries, max(len(kinds), 1), key) if "legend" in entries else None,
        {name: str(one) if is_by_index and type(one) is int else one for name, one in given.items()},
        split,
        _n_bytes(entries, key),
    )


def _colors(value: object, settings: dict[Key, Setting]) -> Listing | None:
    key = (*KEY, "colors")
    if isinstance(value, int | list) or value == TO_FILL_IN:
        settings["colors",] = _setting_of(value, key)
        return None
    listing = _listing({"path": value} if isinstance(value, str) else value, ("weight",), key)
    for code, name in listing.legend.meanings.items() if listing.legend else ():
        if name not in ("", TO_FILL_IN):
            choice(name, COLOR_NAMES, (*key, "legend", ",".join(code)), "color")
    return listing


def _goals(value: object, settings: dict[Key, Setting]) -> Listing | None:
    """Keys that a list of goals does not have name goals that have a place of their own."""
    key, of_list = (*KEY, "goals"), (*_LIST_KEYS, *_LEGEND_KEYS, "amount")
    if not isinstance(value, Mapping):
        raise Refusal(f"must be a table, not {shown(value)}", key)
    for name in (name for name in value if plain_name(name) not in of_list):
        settings |= _settings(value[name], ("goals", plain_name(name)))
    listed = {name: entry for name, entry in value.items() if plain_name(name) in of_list}
    return _listing(listed, ("amount",), key) if listed else None


def _drops(value: object, key: Key) -> Listing:
    return _listing(value, ("cell", "spawner", "goal", "chance", "percent", *TIMING_KEYS), key)
