"""The ways in to the widget and the editor, which load anywidget only when they are called."""

import os
from typing import TYPE_CHECKING, Any

from match3np._bots.bot import DEFAULT_BOT, as_bot
from match3np._core.arguments import require_extra
from match3np._core.files import AnyPath, as_path
from match3np._engine.random import Rng, as_seed
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level
from match3np._level.level import Level
from match3np._play.game import Game
from match3np._play.runs.arguments import BotLike
from match3np._views.widgets.level_file import LevelFile

if TYPE_CHECKING:
    from match3np._views.widgets.game_widget import GameWidget


def widget(level_or_game: Level | Game | AnyPath, *, rng: Any = None) -> "GameWidget":
    """A notebook widget in which to play a level, or to step through a game such as `results.replay(17)`.

    A level is dealt by `rng`. A game is copied, and one that is not over can be played on. The widget's `game` is the
    game as it stands. Needs the extra `widget`.
    """
    require_extra("anywidget", "widget")
    from match3np._views.widgets.game_widget import GameWidget

    if not isinstance(level_or_game, Game):
        return GameWidget(Game(as_level(level_or_game), rng=rng))
    if rng is not None:
        raise ValueError(f"rng is {rng!r}, but a game has its seed already; pass rng only with a level")
    return GameWidget(level_or_game.copy())


if TYPE_CHECKING:
    from match3np._views.widgets.level_editor import LevelEditor


def editor(level: LevelLike, *, bot: BotLike = DEFAULT_BOT, rng: Rng = None) -> "LevelEditor":
    """A notebook widget in which to paint a level, and to see its win rate change. Needs the extra `widget`.

    The editor's `level` is the result, and its `save(path=None)` writes that to a file.

    Args:
        level: A Level, the path of a level file, or the name of a bundled level.
        bot: Who plays each version.
        rng: The seed of the games, which all versions share.
    """
    require_extra("anywidget", "widget")
    from match3np._views.widgets.level_editor import LevelEditor

    opened = as_level(level)
    is_file = not isinstance(level, Level) and os.path.isfile(level)  # noqa: PTH113 (it takes names that are too long, too)
    file = LevelFile(opened, as_path(level).absolute() if is_file else None)
    return LevelEditor(file, as_bot(bot), as_seed(rng))
