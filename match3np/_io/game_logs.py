"""The JSON Lines in which a game's client records its games."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.cells import HOLE
from match3np._core.errors import LevelError
from match3np._core.files import read_text
from match3np._io.documents.document import MISSING, Document
from match3np._io.level_files import origin_at, read_origin
from match3np._io.lookup import find_origin
from match3np._io.mapping.board import MappedBoard
from match3np._io.mapping.values import Values
from match3np._io.native.places import comparable
from match3np._io.origins import MAX_FILE_BYTES, named_game
from match3np._io.recognition import keys_of_format
from match3np._level.building import Home
from match3np._level.diagnostics import Refusal, shown
from match3np._level.flow import cells_of
from match3np._level.game_file import Use, read_game
from match3np._level.grids import Grid
from match3np._level.keys import MAX_NAME, MAX_SCORE
from match3np._level.level import Level, level_from_keys
from match3np._level.position import Position
from match3np._level.starting import read_position
from match3np._level.syntax import Span, parse_values, require_shallow
from match3np._level.values import cell_on, place_of, plain_name, text, whole

MAX_LOG_BYTES = 20_000_000
MAX_LOGGED_LEVELS = 1000
_KEYS = ("level", "move", "board", "jelly", "goals", "score", "resumed")
_ENDED_COUNTDOWN = re.compile(r":0\b")


class LoggedBoard(NamedTuple):
    line: int
    position: Position
    counts: dict[str, int]  # the score, and what is done of each goal, as far as the line tells


class LoggedMove(NamedTuple):
    line: int
    move: tuple[int, int, int, int]
    boards: list[LoggedBoard]


@dataclass(eq=False)
class LoggedGame:
    file: str
    line: int
    level: Level
    is_resumed: bool  # it does not start from the deal
    start: LoggedBoard | None = None
    moves: list[LoggedMove] = field(default_factory=list)

    @property
    def boards(self) -> list[LoggedBoard]:
        return [*filter(None, [self.start]), *(board for move in self.moves for board in move.boards)]


def read_log(path: Path, level: Level | None, use: Use) -> list[LoggedGame]:
    """`level` takes the place of those that the log names. A fault is a ValueError with its line."""
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not a file, and a log must be")
    reader = _LogReader(path, level, use)
    try:
        lines = read_text(path, MAX_LOG_BYTES).split("\n")
        for number, line in enumerate(lines, 1):
            is_title = number == 1 and line[:1].isalpha() and "{" not in line
            if line.strip() and not is_title:
                reader.add(number, line)
        reader.require_whole("; the log is cut off")
    except Refusal as refusal:
        found = refusal.diagnostic
        raise ValueError(replace(found, line=found.line or number).describe(str(path))) from None
    if not any(game.moves for game in reader.games):
        raise ValueError(f"{path} has no move to verify")
    return reader.games


class _LogReader:
    def __init__(self, path: Path, level: Level | None, use: Use) -> None:
        self._path, self._level, self._use = path, level, use
        self._levels: dict[str, Level] = {}
        self.games: list[LoggedGame] = []

    def add(self, number: int, line: str) -> None:
        keys = _keys_in(line)
        if "level" in keys or (self._level and not self.games):
            self.require_whole()
            level = self._level or self._level_named(keys["level"])
            self.games.append(LoggedGame(str(self._path), number, level, keys.get("resumed") is True))
        if not self.games:
            raise Refusal('a game starts with a line that names its level: {"level": "12.toml", "board": ...}')
        game = self.games[-1]
        if "move" in keys:
            self.require_whole()
            game.moves.append(LoggedMove(number, _move(keys["move"], game.level.shape), []))
        if "board" not in keys or (game.start and _ENDED_COUNTDOWN.search(str(keys["board"]).replace("': ", ""))):
            return
        board = LoggedBoard(number, self._position(keys, game.level), _counts(keys, game.level))
        if game.start is None:
            game.start = board
        elif game.moves:
            game.moves[-1].boards.append(board)
        else:
            raise Refusal("a second board comes before the game's first move")

    def require_whole(self, hint: str = "") -> None:
        """Of the game so far."""
        if self.games and (game := self.games[-1]).start is None:
            raise Refusal(f"the game has no board to start from{hint}", line=game.line)
        if self.games and game.moves and not game.moves[-1].boards:
            raise Refusal(f"the move has no board after it{hint}", line=game.moves[-1].line)

    def _level_named(self, named: object) -> Level:
        """By its keys, or by its file: from the log's folder, or else from the working one."""
        if (key := json.dumps(named)) not in self._levels:
            if len(self._levels) == MAX_LOGGED_LEVELS:
                raise Refusal(f"the log has more than the limit of {MAX_LOGGED_LEVELS:,} levels")
            self._levels[key] = self._read_level(named)
        return self._levels[key]

    def _read_level(self, named: object) -> Level:
        if isinstance(named, dict):
            return level_from_keys(named, Home(self._path.parent))
        beside = origin_at(self._path.parent / (name := text(named, ("level",), MAX_NAME)), self._use)
        try:
            origin = beside if os.path.isfile(beside.path) else find_origin(name, self._use)  # noqa: PTH113 (any name)
            if not origin.path.is_file():
                raise Refusal(f"{shown(name)} is not a file", ("level",))
            return read_origin(origin)
        except LevelError as error:
            is_found = os.path.exists(beside.path) or os.path.exists(name)  # noqa: PTH110 (it takes any name)
            where = "" if is_found else f"; it was looked for in {self._path.parent} and in the working folder"
            raise Refusal(f"{error}{where}", ("level",)) from None

    def _position(self, keys: dict[str, Any], level: Level) -> Position:
        grids: dict[str, Any] = {name: keys[name] for name in ("board", "jelly") if name in keys}
        if isinstance(keys["board"], dict):
            grids = {"board": self._from_layers(keys["board"], level)}
        elif isinstance(keys["board"], str):
            grids["board"] = keys["board"].replace("!", "")
        position = read_position(grids, level._kinds)
        if position.board.shape != level.shape:
            size = "x".join(map(str, position.board.shape))
            raise Refusal(f"is {size}, but the level is {level.rows}x{level.cols}", ("board",))
        for cell in cells_of((position.board == HOLE) != (level._layout.start.board == HOLE)):
            raise Refusal("only one of the log and the level has a hole here", ("board",), cell=cell)
        return position

    def _from_layers(self, layers: dict[str, Any], level: Level) -> Grid:
        """They are at the paths of the game's format, or under the last names of those."""
        game = read_game(path) if (path := named_game(self._use)) else level._game
        if not ((keys := keys_of_format(game)) and game and keys.layers):
            raise Refusal("is a table of layers, but the level has no game file that maps those", ("board",))
        values = Values(Document("", "JSON", layers, lambda: Span(0, 0, 0, {})))
        for name in (name.partition(".*")[0] for layer in keys.layers for name in layer.paths):
            if (short := values.root.at(name.rpartition(".")[2])).value is not MISSING:
                values.root.at(name).set(short.value)
        return MappedBoard(keys.layers, values, level.shape, game.kinds).grid()


def _keys_in(line: str) -> dict[str, Any]:
    """Other keys, such as a time, are the studio's own."""
    if len(line) > MAX_FILE_BYTES:
        raise Refusal(f"the line has more than the limit of {MAX_FILE_BYTES:,} characters")
    try:
        values = parse_values(line, as_json=True)
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.message) from None
    require_shallow(values)
    named = {plain_name(name): values[name] for name in values} if isinstance(values, dict) else {}
    if not (keys := {name: named[name] for name in _KEYS if named.get(name) is not None}).keys() & _KEYS[:3]:
        raise Refusal(f"a line needs a level, a move or a board, and this one is {shown(values)}")
    return keys


def _move(value: object, shape: tuple[int, int]) -> tuple[int, int, int, int]:
    if not isinstance(value, list) or len(value) != 4:
        raise Refusal(f"must be [row, col, to_row, to_col], not {shown(value)}", ("move",))
    return (*cell_on(shape, value[:2], ("move",)), *cell_on(shape, value[2:], ("move",)))


def _counts(keys: dict[str, Any], level: Level) -> dict[str, int]:
    names = [goal.name for goal in level._layout.goals]
    counts = {name: count for name, count in _goal_counts(keys.get("goals", {})) if name in names}
    return counts | ({"score": whole(keys["score"], ("score",), 0, MAX_SCORE)} if "score" in keys else {})


def _goal_counts(goals: object) -> Iterator[tuple[str, int]]:
    if not isinstance(goals, dict):
        raise Refusal(f"must be a table of what is done so far, not {shown(goals)}", ("goals",))
    for name, count in goals.items():
        yield str(comparable(name)), whole(count, place_of(name, ("goals",)), 0, MAX_SCORE)
