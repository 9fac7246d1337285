"""The targets of some of a game's levels, which must be those that they have in the whole game."""

import contextlib
from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace

from match3np._core.errors import LevelError
from match3np._io.curves import Curve, opened, targets_of
from match3np._io.level_sets import Entry, LeftOut, LevelSet
from match3np._io.lookup import level_origins, read_folder
from match3np._io.origins import Origin
from match3np._level.level import game_default

Targets = list[float | None]


def targets_for(curve: Curve | None, levels: LevelSet) -> Targets | None:
    """By this curve, which runs over these levels, or else by their game file's. None if there is neither."""
    if curve is not None:
        return targets_of(curve, levels.entries, levels.left_out)
    own = game_default("curve", (entry.level for entry in levels.entries))
    return None if own is None else targets_in_game(own, levels)


def targets_in_game(curve: Curve, levels: LevelSet) -> Targets:
    """A pattern runs over the whole folder of a file that was named by itself."""
    curve, (entries, left_out, loose) = opened(curve), levels
    is_pattern = isinstance(curve, Iterable) and not isinstance(curve, str | Mapping)
    if not (is_pattern and loose) or (isinstance(curve, Sized) and len(curve) == 1):
        return targets_of(curve, entries, left_out, is_part=bool(loose))
    others = [entry for entry in entries if entry.origin not in loose]
    known = dict(zip(map(id, others), targets_of(curve, others, left_out) if others else (), strict=True))
    in_games: dict[Origin | None, float | None] = {}
    for origin in (origin for origin in sorted(loose, key=str) if origin not in in_games):
        game = read_folder(_whole_of(origin))
        whole = [Entry(level, level.name, file.name, file) for file, level in game.levels.items()]
        unread = [LeftOut("", file.name, reason) for file, reason in game.left_out.items()]
        in_games |= zip(game.levels, targets_of(curve, whole, unread), strict=True)
    return [known.get(id(entry), in_games.get(entry.origin)) for entry in entries]


def _whole_of(origin: Origin) -> Origin:
    """The folder of its game file, if that has it among its levels, and else its own."""
    if path := origin.game_path:
        with contextlib.suppress(LevelError):
            if origin in level_origins(whole := replace(origin, path=path.parent, part="")):
                return whole
    return replace(origin, path=origin.path.parent, part="")
