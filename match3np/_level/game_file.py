"""A game file: all that a studio's levels have in common. `use` names one, and `match3np.toml` is found by itself."""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES, MAX_COLORS
from match3np._core.files import AnyPath, absolute, decoded, plain_text, read_bytes, short_path
from match3np._core.text import read_rate
from match3np._level import plain_keys
from match3np._level.cell_notation import Kinds
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.keys import MAX_NAME, SCHEMA_KEY, SHARED_KEYS, ScoringKeys
from match3np._level.naming import Declarations, over
from match3np._level.obstacles.declarations import read_declarations
from match3np._level.specials.declarations import pairs_over, read_pairs, read_specials
from match3np._level.specials.presets import PRESET_SPECIALS
from match3np._level.syntax import parse
from match3np._level.values import choice, each, plain_name, read_table, table, text
from match3np._level.vocabulary import kinds_of

GAME_FILE_NAME = "match3np.toml"
MAX_GAME_FILE_BYTES = 1_000_000
GAME_KEYS = (*SHARED_KEYS, "palette", "bot", "curve", "format")
PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED_GAMES = {path.stem: path for path in sorted((PACKAGE / "games").glob("*.toml"))}

Use: TypeAlias = AnyPath | None


@dataclass(frozen=True, eq=False)
class GameFile:
    path: Path
    keys: Mapping[str, Any]  # only those that it has. `format` is left to the readers of files

    @property
    def label(self) -> str:
        """What `use` takes to name it."""
        return self.path.stem if self.is_bundled else short_path(self.path)

    @property
    def is_bundled(self) -> bool:
        return self.path in BUNDLED_GAMES.values()

    @property
    def obstacles(self) -> Declarations:
        return self.keys.get("obstacles", {})

    @cached_property
    def kinds(self) -> Kinds:
        return kinds_of({**self.keys, "rules": plain_keys.read_rules(self.keys.get("rules", "classic"))})

    def under(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """The keys of a level, or of another game, over those that a game shares with its levels."""
        specials = self.keys.get("specials", {})
        rules = plain_keys.read_rules(self.keys.get("rules", "classic"))
        return {
            **keys,
            "obstacles": _laid_over(self.obstacles, read_declarations(keys.get("obstacles", {}))),
            "specials": _laid_over(specials, read_specials(keys.get("specials", {})), PRESET_SPECIALS),
            "pairs": pairs_over(self.keys.get("pairs", {}), read_pairs(keys.get("pairs", {}))),
            "rules": plain_keys.rules_over(rules, keys.get("rules", {})),
            "scoring": self.keys.get("scoring", {}) | read_table(keys.get("scoring", {}), ScoringKeys, ("scoring",)),
        }


def _laid_over(base: Declarations, own: Declarations, changed_in_part: Container[str] = ()) -> Declarations:
    """A kind that is like its own name changes only some keys of the base's."""
    for name, entries in own.items():
        if name in base and entries.get("like", name if name in changed_in_part else "") == name:
            own[name] = over(base[name], {key: value for key, value in entries.items() if key != "like"})
    return base | own


@functools.lru_cache(maxsize=32)
def laid_over(base: GameFile, game: GameFile) -> GameFile:
    """The game, with the base's keys where it has none."""
    mapping = {**base.keys.get("format", {}), **game.keys.get("format", {})}
    return GameFile(game.path, {**base.keys, **base.under(game.keys)} | ({"format": mapping} if mapping else {}))


def with_defaults_of(other: GameFile, game: GameFile) -> GameFile:
    """The game, with another's palette, bot and curve where it has none."""
    defaults = {key: other.keys[key] for key in ("palette", "bot", "curve") if key in other.keys}
    return GameFile(game.path, {**defaults, **game.keys})


def game_path(use: object, folder: Path = Path()) -> Path:
    """The file of that name or, failing that, the bundled game's."""
    if not isinstance(use, str | os.PathLike):
        raise Refusal(f"must be the name of one file, not {shown(use)}", ("use",))
    if os.path.isfile(path := folder / use):  # noqa: PTH113 (it takes any name)
        return absolute(path)
    if (name := plain_name(os.fspath(use)).replace("_", "-")) in BUNDLED_GAMES:
        return BUNDLED_GAMES[name]
    hint = "" if path.suffix else f", and no bundled game{nearest(name[:60], BUNDLED_GAMES)}"
    raise Refusal(f"{path}: there is no such file{hint}", ("use",))


def found_game_path(folder: Path) -> Path | None:
    """The nearest one in the folder or above it. Bundled levels have none, wherever the package is installed."""
    folder = absolute(folder)
    if not folder.is_relative_to(PACKAGE):
        for place in (folder, *folder.parents):
            if os.path.isfile(path := place / GAME_FILE_NAME):  # noqa: PTH113
                return path
    return None


def read_game(path: Path) -> GameFile:
    """A problem comes as a Refusal of the key `use`, which names the file."""
    with faults_of_game(path):
        try:
            return _game_of(path, read_bytes(path, MAX_GAME_FILE_BYTES))
        except (OSError, ValueError) as error:
            raise Refusal(f"cannot be read: {str(error).removeprefix(f'{path} ')[:200]}") from None


@contextmanager
def faults_of_game(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        name, inside = short_path(path), refusal.diagnostics
        refusal.diagnostics = [Diagnostic(one.describe(name), ("use",), severity=one.severity) for one in inside]
        raise


@functools.lru_cache(maxsize=32)  # all levels of a folder ask
def _game_of(path: Path, data: bytes) -> GameFile:
    given = parse(plain_text(decoded(data)[0]))
    if "moves" in map(plain_name, given):
        raise Refusal(f"this is a level, and a game file holds only {', '.join(GAME_KEYS)}")
    keys = table(given, (*GAME_KEYS, "use", SCHEMA_KEY), ())
    if not isinstance(keys.get("format", {}), Mapping):
        plain_keys.require_known_format(keys.pop("format"))
    if keys.keys() <= {SCHEMA_KEY}:
        raise Refusal(f"has none of {', '.join(GAME_KEYS)}")
    base = _base_of(keys.pop("use")) if "use" in keys else None
    readers: dict[str, Callable[[Any], Any]] = {
        "obstacles": read_declarations,
        "specials": read_specials,
        "pairs": read_pairs,
        "scoring": lambda value: read_table(value, ScoringKeys, ("scoring",)),
        "palette": _read_palette,
        "bot": lambda value: text(value, ("bot",), MAX_NAME),
        "curve": lambda value: _read_curve(value, path.parent),
        "format": lambda value: {plain_name(name): entry for name, entry in value.items()},
    }
    plain_keys.read_rules(keys.get("rules", "classic"))
    game = GameFile(path, {key: readers[key](value) if key in readers else value for key, value in keys.items()})
    game = laid_over(base, game) if base else game
    _ = game.kinds  # which refuses what is declared wrongly
    return game


def _base_of(use: object) -> GameFile:
    if not isinstance(use, str) or use not in BUNDLED_GAMES:
        raise Refusal(f"a file that is used cannot use another, but for a bundled game: {', '.join(BUNDLED_GAMES)}")
    return read_game(BUNDLED_GAMES[use])


def _read_palette(value: object) -> tuple[str, ...]:
    key = ("palette",)
    return tuple(dict.fromkeys(each(value, key, MAX_COLORS, lambda name, at: choice(name, COLOR_NAMES, at, "color"))))


def _read_curve(value: object, folder: Path) -> object:
    """A file's name starts from the game's folder. The study that takes the curve checks the rest."""
    if not isinstance(value, str) or re.fullmatch(r"meta(\..+)?", value):
        return value
    return folder / value if math.isnan(rate := read_rate(value)) else rate
