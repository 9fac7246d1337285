"""The format that a game file describes."""

from typing import Any

from match3np._core.cells import COLOR_NAMES, MAX_SIDE
from match3np._io.documents.csv_grid import GRID
from match3np._io.documents.document import MISSING, Pointer, as_number, read_document, steps_of, syntax_of
from match3np._io.formats import Format, Source, rising_stars, with_notes
from match3np._io.mapping.board import MappedBoard
from match3np._io.mapping.keys import Setting, format_keys
from match3np._io.mapping.legends import code_text, code_value
from match3np._io.mapping.listings import read_colors_in, read_drops_in, read_goals_in, store_colors, store_goals
from match3np._io.mapping.planes import EntryList, Size
from match3np._io.mapping.values import Values
from match3np._io.native.places import comparable, typed_name
from match3np._level.building import Home
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.game_file import GameFile
from match3np._level.keys import MAX_MOVES
from match3np._level.level import Level, level_from_keys, weights_by_color
from match3np._level.obstacles.kind import TRAITS, Obstacle
from match3np._level.rule_flags import RuleFlags
from match3np._level.values import plain_name

_OPTIONAL_SETTINGS = ("goals", "scatter")  # in which 0 is none
_SIDES = (("rows",), ("cols",))


class MappedFormat(Format):
    def __init__(self, game: GameFile) -> None:
        self._game, self._keys, self._kinds = game, format_keys(game), game.kinds
        self.name = game.label

    def recognizes(self, source: Source) -> bool:
        """The key `files` has decided that."""
        return True

    def parts(self, text: str, suffix: str) -> dict[str, tuple[int, int]]:
        """Where each level of a file with many stands, by its name, or else by its number from 1."""
        document = read_document(text, syntax_of(text, suffix))
        with document.naming_lines():
            pointer, name = Pointer([document.values]).at(self._keys.levels or ""), self._keys.settings.get(("name",))
            if not isinstance(levels := pointer.required(), list | dict) or not levels:
                raise pointer.refusal(f"must be a list of levels, not {shown(levels)}")
            parts = {}
            for step, span in [document.spans, *document.spans.toward(pointer.key)][-1].inside.items():
                level = Pointer(pointer.box, (*pointer.key, step))
                label = str(step + 1) if isinstance(step, int) else step
                label = code_text(level.at(name.path).required()) if name and name.path else label
                if label in parts:
                    raise level.refusal(f"another level has the name {shown(label)} too")
                start = span.start if document.syntax == "JSON" else text.rfind("\n", 0, span.start) + 1
                parts[label] = start, span.end
        return parts

    def values_of(self, source: Source) -> Values:
        keys = self._keys
        paths = [found.path for found in keys.settings.values()] + [keys.stars, *keys.refused]
        paths += [path for layer in keys.layers for path in layer.paths if path != GRID]
        for listing in filter(None, (keys.colors, *keys.goals)):
            paths += [listing.path] if listing.path else [*listing.kinds, *listing.numbers.values()]
        names = {plain_name(name) for path in paths if isinstance(path, str) for name in (path, *steps_of(path)[:1])}
        codes = {code[0] for layer in keys.layers for code in (*layer.legend.meanings, *layer.legend.refused)}
        syntax = syntax_of(source.text, source.path.suffix)
        document = read_document(source.text, syntax, lambda row: plain_name(row[0]) in names, codes)
        return Values(document, is_part=keys.levels is not None)

    def board_of(self, values: Values, shape: Size = (None, None)) -> MappedBoard:
        """`shape` takes the place of the size that the values would tell."""
        if shape == (None, None):
            rows, cols = (side.number(1, MAX_SIDE) if side else None for side in self._sides(values))
            shape = rows, cols
        return MappedBoard(self._keys.layers, values, shape, self._kinds)

    def _sides(self, values: Values) -> list[Pointer | None]:
        if values.document.is_map:
            return [Pointer([values.at(side).required()], (), (side,)) for side in ("height", "width")]
        return [values.pointer(self._keys.settings[side]) if side in self._keys.settings else None for side in _SIDES]

    def read(self, source: Source) -> Level:
        values = self.values_of(source)
        with values.document.naming_lines():
            keys = self.keys_of(values)
        notes = rising_stars(keys)
        level = level_from_keys(keys, Home(name=source.name, game=self._game))
        return with_notes(level, self._keys.notes, notes, has_bonus_round=self._keys.has_bonus_round)

    def keys_of(self, values: Values) -> dict[str, Any]:
        for path, legend in self._keys.refused.items():
            if name := legend.refused.get((code_text(values.at(path).required()),)):
                raise values.at(path).refusal(f"the {name} is not supported")
        keys, board = self._keys, self.board_of(values)
        level: dict[str, Any] = {"colors": list(self._game.keys["palette"])} if "palette" in self._game.keys else {}
        for key, setting in keys.settings.items():
            if key not in _SIDES and (value := self._setting(key, setting, values, board)) is not MISSING:
                Pointer([level], tuple(map(str, key))).set(value)
        for name, traits in level.get("obstacles", {}).items():
            traits["like"] = name
        if "stars" in level or keys.stars:
            level["stars"] = self._stars(values).entries[:3] if keys.stars else list(level["stars"].values())
            level["stars"] = [Pointer([star], (), ("stars",)).number() for star in level["stars"]]
        if keys.colors:
            level["colors"] = read_colors_in(keys.colors, values, self._game.keys.get("palette", COLOR_NAMES))
        for listing in keys.goals:
            level["goals"] = level.get("goals", {}) | read_goals_in(listing, values)
        return level | board.keys(
            read_drops_in(keys.drops, values, {str(comparable(name)) for name in level.get("goals", ())})
        )

    def _stars(self, values: Values) -> EntryList:
        return EntryList(values.at(self._keys.stars or ""), values.document.syntax)

    def _setting(self, key: Key, setting: Setting, values: Values, board: MappedBoard) -> Any:
        if key[0] == "goals" and setting.path == "all":  # of what the board has
            kinds = {self._kinds[part.name] for each in board.meanings.values() for part in each.cell.parts}
            names = {comparable(name) for kind in kinds for name in (kind.name, kind.counts_as)}
            return "all" if comparable(key[1]) in names else MISSING
        pointer = values.pointer(setting)
        if key == ("moves",):
            return pointer.number(1, MAX_MOVES)
        value = pointer.required()
        if key[0] in ("name", "meta", "colors"):
            return value
        value = {"true": True, "false": False}.get(str(value).lower(), as_number(value))
        is_flag = isinstance(getattr(RuleFlags if key[0] == "rules" else Obstacle, str(key[-1]), None), bool)
        return (
            MISSING
            if key[0] in _OPTIONAL_SETTINGS and value == 0
            else bool(value)
            if is_flag and value in (0, 1)
            else value
        )

    def write(self, source: Source, level: Level) -> str:
        values = self.values_of(source).editable()
        self.store(values, self.read(source), level)
        return values.text()

    def store(self, values: Values, old: Level, new: Level) -> None:
        """Change the values as far as they have a place. What has none shows when they are read back."""
        keys, before, after = self._keys, _settable(old), _settable(new)
        self.board_of(values).store(old, new)
        for side, length in zip(self._sides(values), new.shape, strict=True):
            if side and side.box is values.root.box:
                side.set(length)
            elif side and side.number() != length:
                raise Refusal(f"a board of {new.rows}x{new.cols}")
        goals = dict(after.get("goals", {}))
        for key, setting in keys.settings.items():
            was, now = (_value_at(each, key) for each in (before, after))
            if key[0] == "goals":
                goals.pop(typed_name(goals, key[1]), None)
            now = 0 if now is MISSING and key[0] in _OPTIONAL_SETTINGS else now
            if (
                setting.path not in (None, "all")
                and key not in (*_SIDES, ("name",))
                and now not in (was, MISSING, "all")
            ):
                values.at(setting.path or "").set(now)
        if keys.stars and new.stars and old.stars != new.stars:
            line = self._stars(values)
            line.store(
                [code_value(str(star), line.entries[0] if line.entries else 0) for star in new.stars] + line.entries[3:]
            )
        if keys.colors and old._layout.weights != new._layout.weights:
            store_colors(keys.colors, values, weights_by_color(new))
        for listing in keys.goals if old.goals != new.goals else ():
            store_goals(listing, values, goals)


def _settable(level: Level) -> dict[str, Any]:
    """Its keys, with the defaults that a file may spell out."""
    kinds = {name: {trait: getattr(kind, trait) for trait in TRAITS} for name, kind in level._kinds.items()}
    scoring = {"points": level._layout.scoring.points, "multiplier": level._layout.scoring.multiplier}
    keys = level.to_dict()
    return keys | {"obstacles": kinds, "rules": vars(level._layout.flags), "scoring": scoring | keys.get("scoring", {})}


def _value_at(keys: Any, key: Key) -> Any:
    for step in key:
        if isinstance(keys, dict):
            keys = keys.get(typed_name(keys, step), MISSING)
        else:
            keys = keys[step] if isinstance(keys, list) and isinstance(step, int) else getattr(keys, str(step), MISSING)
    return keys
