"""The level value."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from inspect import Parameter, Signature
from types import MappingProxyType
from typing import Any

from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import LevelError, warn
from match3np._core.showing import Pictured
from match3np._level.building import NO_HOME, Built, Home, build, kept_of, known_keys
from match3np._level.cell_notation import Kinds
from match3np._level.checks.warnings import loading_warnings
from match3np._level.contents import Goal
from match3np._level.diagnostics import Refusal
from match3np._level.editing import EditableBoard
from match3np._level.game_file import GameFile
from match3np._level.goals import names_hits
from match3np._level.grids import grid_text
from match3np._level.keys import DEFAULTS, LEVEL_KEYS, LevelKeys, meaning_of
from match3np._level.layout import Layout
from match3np._level.plain_keys import rules_over
from match3np._level.values import read_field

_UNLESS_GIVEN = {"name": "", "moves": 30}  # a file has its own name, and must have a move limit


class _Key:
    """Gives one of a level's keys in its simplest form, and read-only."""

    def __init__(self, absent: object = None) -> None:
        self._absent = absent

    def __set_name__(self, _: type, key: str) -> None:
        self._key, self.__doc__ = key, meaning_of(key)

    def __get__(self, level: "Level | None", _: type) -> Any:
        return self if level is None else _frozen(level.to_dict().get(self._key, self._absent))


class Level(Pictured):
    """A board, its rules, a move limit and goals. `Level()` is the plain 6x6 game.

    The arguments are the keys of a level file, which docs/levels.md describes. A level cannot be changed, but
    `replace` makes an edited copy. Levels with the same content are equal.

    Raises:
        LevelError: If a key is unknown, a value is wrong, or a goal cannot be reached.
    """

    __slots__ = ("_game", "_json", "_kinds", "_layout", "_palette")
    _game: GameFile | None  # for its palette, bot and curve. All else that it holds is among the keys
    _json: str
    _kinds: Kinds
    _layout: Layout
    _palette: tuple[str, ...]  # unless its game file has one

    name = _Key()
    colors = _Key()
    rules = _Key()
    jelly = _Key()
    gravity = _Key("down")
    exits = _Key()
    conveyors = _Key([])
    boosters = _Key([])
    scatter = _Key({})
    stars = _Key([])
    portals = _Key([])
    obstacles = _Key({})
    specials = _Key({})
    pairs = _Key({})
    paths = _Key([])
    goals = _Key({})
    scoring = _Key({})
    spawners = _Key([])
    meta = _Key({})

    def __init__(self, **keys: Any) -> None:
        with _as_level_error():
            self._fill(build(_UNLESS_GIVEN | keys))
        for diagnostic in loading_warnings(self._layout):
            warn(diagnostic.describe())

    def _fill(self, built: Built, palette: tuple[str, ...] = COLOR_NAMES) -> None:
        object.__setattr__(self, "_palette", palette)
        object.__setattr__(self, "_json", json.dumps(built.keys))
        object.__setattr__(self, "_layout", built.layout)
        object.__setattr__(self, "_kinds", built.kinds)
        object.__setattr__(self, "_game", built.game)

    def replace(self, **keys: Any) -> "Level":
        """A copy with other values for these keys. None gives a key its default.

        A new `board` brings its own size. A table of `rules` without a preset changes only the flags that it names.
        """
        with _as_level_error():
            changes = known_keys(keys)
            level = self._changed(changes)
        for diagnostic in loading_warnings(level._layout) if changes.keys() != {"moves"} else ():
            if diagnostic not in loading_warnings(self._layout):
                warn(diagnostic.describe())
        return level

    def _changed(self, changes: dict[str, Any]) -> "Level":
        """As `replace`, but without warnings, and problems come as a Refusal."""
        keys, level = self.to_dict(), object.__new__(Level)
        if changes.keys() == {"moves"} and changes["moves"] is not None:  # no check depends on the limit
            moves = read_field(changes["moves"], LevelKeys, ("moves",))
            layout = dataclasses.replace(self._layout, moves=moves)
            level._fill(Built(keys | {"moves": moves}, layout, self._kinds, self._game), self._palette)
        else:
            kept = kept_of(keys, self._layout, self._kinds, changes.keys())
            level._fill(build({"use": ""} | self._edited(keys, changes), Home(game=self._game), kept), self._palette)
        return level

    def _edited(self, keys: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        if "board" in changes:
            size = {"rows": self.rows, "cols": self.cols}
            keys = keys | (size if changes["board"] is None else dict.fromkeys(size))
        if "rules" in changes:
            changes = changes | {"rules": rules_over(keys["rules"], changes["rules"])}
        return keys | changes

    def with_cells(self, cells: Mapping[tuple[int, int], str | int]) -> "Level":
        """A copy with other contents in these cells of the board: `level.with_cells({(7, 3): "?+grass"})`.

        A cell keeps its jelly, unless it becomes a hole or a stone, or its text names jelly.
        """
        with _as_level_error():
            board = EditableBoard.of(self).with_texts(cells)
        return self.replace(board=board.grid(), jelly=None)

    def to_dict(self) -> dict[str, Any]:
        """The level's keys as plain values that JSON can hold. `Level(**level.to_dict())` equals the level."""
        return json.loads(self._json)

    @property
    def moves(self) -> int:
        """The move limit."""
        return self._layout.moves

    @property
    def rows(self) -> int:
        """The board's height."""
        return self.shape[0]

    @property
    def cols(self) -> int:
        """The board's width."""
        return self.shape[1]

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)."""
        rows, cols = self._layout.dealt.shape
        return rows, cols

    @property
    def board(self) -> str:
        """The board as a level file has it, with a line for each row."""
        return self.to_dict().get("board") or grid_text([["?"] * self.cols] * self.rows)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a level cannot be changed; use level.replace({name}=...)")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a level cannot be changed; use level.replace({name}=None)")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and self._json == other._json

    def __hash__(self) -> int:
        return hash(self._json)

    def __reduce__(self) -> tuple[Any, ...]:
        return level_from_keys, (self.to_dict() | {"use": ""}, Home(game=self._game))

    def __repr__(self) -> str:
        return f"Level({', '.join(f'{key}={value!r}' for key, value in self.to_dict().items())})"


# So that `help` and a notebook's completion show the keys.
vars(Level.__init__)["__signature__"] = Signature(
    [
        Parameter("self", Parameter.POSITIONAL_ONLY),
        *(Parameter(key, Parameter.KEYWORD_ONLY, default=(DEFAULTS | _UNLESS_GIVEN).get(key)) for key in LEVEL_KEYS),
    ]
)


def level_from_keys(keys: Mapping[Any, Any], home: Home = NO_HOME) -> Level:
    """A level without its warnings. Problems come as a Refusal, which knows their keys."""
    level = object.__new__(Level)
    level._fill(build(keys, home))
    return level


def palette_of(level: Level) -> tuple[str, ...]:
    """The colors that its game has."""
    return level._game.keys.get("palette", level._palette) if level._game else level._palette


def with_usual_palette(level: Level, palette: tuple[str, ...]) -> Level:
    copy = object.__new__(Level)
    copy._fill(Built(level.to_dict(), level._layout, level._kinds, level._game), palette)
    return copy


def game_default(key: str, levels: Iterable[Level]) -> Any:
    """The bot or the curve that the levels' game file gives, or None."""
    games = {repr(game.keys[key]): game for level in levels if (game := level._game) and key in game.keys}
    if len(games) > 1:
        first, second, *_ = (game.label for game in games.values())
        raise ValueError(f"the game files {first} and {second} differ in their {key}, so name the {key} to use")
    return next((game.keys[key] for game in games.values()), None)


@contextmanager
def _as_level_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe()) from None


def headline(level: Level) -> str:
    """The level in one line."""
    rules = level.rules if isinstance(level.rules, str) else f"adjusted {level.rules['preset']}"
    n_colors = sum(weight > 0 for weight in level._layout.weights)
    goals = ", ".join(_goal_in_short(goal) for goal in level._layout.goals)
    facts = f"{level.rows}x{level.cols}, {n_colors} colors, {level.moves} moves, {rules} rules"
    return (f"{level.name}: " if level.name else "") + facts + (f"; goals: {goals}" if goals else "; no goals")


def _goal_in_short(goal: Goal) -> str:
    return f"{goal.name} {goal.amount or 'all'}" + (" hits" if names_hits(goal) else "")


def _frozen(value: object) -> object:
    if isinstance(value, dict):
        return MappingProxyType({key: _frozen(entry) for key, entry in value.items()})
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


# What an import approximated or left out is in the level's `meta`, so that every copy and result has it.
IMPORT_NOTES = "import_notes"
UNSCORED_BONUS = "unscored_bonus"
IMPORT_KEYS = (IMPORT_NOTES, UNSCORED_BONUS)  # all that an import puts into `meta`


def import_notes(level: Level) -> list[str]:
    notes = level.meta.get(IMPORT_NOTES, ())
    return [str(note) for note in notes] if isinstance(notes, list | tuple) else [str(notes)]


def has_unscored_bonus(level: Level) -> bool:
    """Whether its game adds points after a win that are not played here, so that scores tell nothing of stars."""
    return bool(level.meta.get(UNSCORED_BONUS))


def weights_by_color(level: Level) -> dict[str, float]:
    """Of the colors in play."""
    return {name: weight for name, weight in zip(COLOR_NAMES, level._layout.weights, strict=True) if weight}
