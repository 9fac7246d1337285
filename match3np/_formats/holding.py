"""What a level's own file can hold. Ours hold any level, and a kit's only some changes."""

from pathlib import Path

from match3np._core.errors import LevelError
from match3np._formats.files import game_in
from match3np._formats.games.copies import as_written_back
from match3np._formats.lookup import house_files
from match3np._level.level import Level


def is_writable(source: Path) -> bool:
    """Whether copies can be written in the file's format."""
    game = game_in(source)
    return game is None or bool(game.levers)


def as_held(source: Path | None, level: Level) -> Level | None:
    """The level as a copy of its file would give it back, or None if that cannot hold it.

    A kit derives some keys from others. A level that has no file, or a file that is only read, is written as TOML.
    """
    game = source and game_in(source)
    try:
        return as_written_back(game, level, source) if source and game and game.levers else level
    except LevelError:
        return None


def companions(source: Path) -> list[Path]:
    """The other files that a level needs, as far as they are within its folder, and from there."""
    if game := game_in(source):
        return [*game.project_files, *([game.goals_file(source.stem)] if game.goals_file else [])]
    inside = (
        house.relative_to(source.parent) for house in house_files([source]) if house.is_relative_to(source.parent)
    )
    return [house for house in inside if ".." not in house.parts]
