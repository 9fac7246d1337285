"""Saving a bot into a game file."""

from collections.abc import Sequence
from pathlib import Path

from match3np._core.errors import LevelError
from match3np._core.files import AnyPath, as_path, plain_text, write_bytes, write_text
from match3np._io.level_sets import Entry
from match3np._io.native.changes import Change
from match3np._io.native.places import typed_name
from match3np._io.native.text_edits import carried_over, edited
from match3np._io.origins import encoded, saved_text
from match3np._level.diagnostics import Refusal
from match3np._level.game_file import BUNDLED_GAMES, GAME_FILE_NAME, PACKAGE, read_game
from match3np._level.syntax import parse


def own_game_path(entries: Sequence[Entry]) -> Path:
    """The file that gives these levels their bot, or where one would."""
    paths = {game.path for entry in entries if (game := entry.level._game) and not game.is_bundled}
    folders = {entry.path.parent for entry in entries if entry.path and not entry.path.is_relative_to(PACKAGE)}
    if len(paths := paths or {folder / GAME_FILE_NAME for folder in folders}) != 1:
        have = "several game files or folders" if paths else "no folder of yours"
        raise ValueError(f"the levels have {have}, so there is no one game file to save the bot in")
    return paths.pop()


def save_game_bot(bot: str, entries: Sequence[Entry], path: AnyPath | None) -> Path:
    """All else in the file stays. A new one goes on using the bundled game that was named."""
    path = own_game_path(entries) if path is None else as_path(path)
    if not path.exists():
        named = {game.label for entry in entries if entry.origin and entry.origin.use and (game := entry.origin.game())}
        uses = [Change(("use",), name) for name in named & BUNDLED_GAMES.keys()]
        write_text(path, edited("{}" if path.suffix.lower() == ".json" else "", [*uses, Change(("bot",), bot)]))
        return path
    try:
        read_game(path)
        saved, encoding = saved_text(path)
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe()) from None
    seen = plain_text(saved)
    changed = edited(seen, [Change((typed_name(parse(seen), "bot") or "bot",), bot)])
    write_bytes(path, encoded(carried_over(saved, seen, changed), encoding, path))
    return path
