"""Which format a file is in: that of its game file, a plug-in's, or a bundled importer's."""

import functools
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from pathlib import Path, PurePosixPath

from match3np._core.arguments import nearest
from match3np._core.errors import warn
from match3np._core.files import absolute, plain_text
from match3np._io.formats import Format
from match3np._io.games.candy_kit import CandyKit
from match3np._io.games.jelly_garden import JellyGarden
from match3np._io.games.saga import Saga
from match3np._io.games.sweet_sugar import SweetSugar
from match3np._io.mapping.format import MappedFormat
from match3np._io.mapping.keys import FormatKeys, format_keys
from match3np._io.origins import Origin
from match3np._level.diagnostics import Refusal, shown
from match3np._level.game_file import BUNDLED_GAMES, GameFile, faults_of_game, game_path, laid_over, read_game
from match3np._level.keys import LEVEL_KEYS, SCHEMA_KEY
from match3np._level.syntax import parse
from match3np._level.values import plain_name

ENTRY_POINTS = "match3np.formats"
_BUNDLED = {"saga": Saga, "candy-kit": CandyKit, "sweet-sugar": SweetSugar, "jelly-garden": JellyGarden}
_WRITTEN_BY_US = re.compile(r'\{\n  "format": \d+,\n  "name": .*\n(  "use": "",\n)?  "moves": ')


@functools.cache
def plugins() -> dict[str, Format]:
    """Those of other packages. One that cannot be loaded stops no other format."""
    found = {}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            found[entry.name] = entry.load()()
        except Exception as error:
            warn(f"the plug-in {entry.name} cannot be loaded: {error!r}")
    return found


def keys_of_format(game: GameFile | None) -> FormatKeys | None:
    return format_keys(game) if game and "format" in game.keys else None


def matches(path: Path, patterns: Iterable[str]) -> bool:
    """In any letter case, and from the right, so that a copy in another folder matches too."""
    own = PurePosixPath(absolute(path).as_posix().lower())
    return any(own.match(pattern.lower().replace("**/", "")) for pattern in patterns if pattern.strip("./"))


def is_claimed(path: Path, keys: FormatKeys | None) -> bool:
    """Whether a game file's format takes a file of this name."""
    return keys is not None and path.suffix.lower() != ".toml" and (not keys.files or matches(path, keys.files))


def possible_formats(origin: Origin, game: GameFile | None, text: str) -> Iterator[Format]:
    """The formats that a file may be in. The first that recognizes it reads it."""
    keys, path = keys_of_format(game), origin.path
    is_named = origin.use is not None and path.suffix.lower() != ".toml"
    if game and keys and (is_claimed(path, keys) or (is_named and not _has_our_keys(text))):
        if keys.plugin:
            yield _named_plugin(keys.plugin, game)
        elif not _WRITTEN_BY_US.match(plain_text(text[:1000])):
            yield _mapped(game)
    if path.suffix.lower() != ".toml":
        yield from (plugin for plugin in plugins().values() if not plugin.files or matches(path, [plugin.files]))
    yield from (kind() for kind in _BUNDLED.values())


_mapped = functools.lru_cache(maxsize=32)(MappedFormat)


def _has_our_keys(text: str) -> bool:
    try:
        return set(map(plain_name, parse(plain_text(text)))) <= {*LEVEL_KEYS, SCHEMA_KEY}
    except Refusal:
        return False


def _named_plugin(name: str, game: GameFile) -> Format:
    if name in _BUNDLED or name in plugins():
        return _BUNDLED[name]() if name in _BUNDLED else plugins()[name]
    with faults_of_game(game.path):
        raise Refusal(f"no plug-in {shown(name)} is installed{nearest(name, [*_BUNDLED, *plugins()])}", ("format",))


def game_for(format: Format, game: GameFile | None) -> GameFile | None:
    """The user's game file over the format's own."""
    own = None if format.use is None else read_game(BUNDLED_GAMES.get(str(format.use)) or game_path(format.use))
    return laid_over(own, game) if own and game and own is not game else game or own


@functools.lru_cache(maxsize=2)
def parts_in(game: GameFile, text: str, suffix: str) -> dict[str, tuple[int, int]]:
    return _mapped(game).parts(text, suffix)
