"""The ways in to the widget and the editor, which load anywidget only when they are called."""

from typing import TYPE_CHECKING, Any

from match3np._core.arguments import require_extra
from match3np._core.files import AnyPath
from match3np._engine.random import Rng, as_seed
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level, origin_of
from match3np._level.game_file import PACKAGE, Use
from match3np._level.level import Level
from match3np._play.game import Game
from match3np._play.runs.arguments import BotLike, bot_for
from match3np._views.widgets.level_file import LevelFile, unfinished_in

if TYPE_CHECKING:
    from match3np._views.widgets.game_widget import GameWidget
    from match3np._views.widgets.level_editor import LevelEditor


def widget(level_or_game: Level | Game | AnyPath, *, use: Use = None, rng: Any = None) -> "GameWidget":
    """A notebook widget in which to play a level, or to step through a game such as `results.replay(17)`.

    A level is dealt by `rng`. A game is copied, and one that is not over can be played on. The widget's `game` is the
    game as it stands. Needs the extra `widget`.
    """
    require_extra("anywidget", "widget")
    from match3np._views.widgets.game_widget import GameWidget

    if not isinstance(level_or_game, Game):
        return GameWidget(Game(as_level(level_or_game, use), rng=rng))
    if rng is not None:
        raise ValueError(f"rng is {rng!r}, but a game has its seed already; pass rng only with a level")
    return GameWidget(level_or_game.copy())


def editor(level: LevelLike, *, use: Use = None, bot: BotLike | None = None, rng: Rng = None) -> "LevelEditor":
    """A notebook widget in which to paint a level, and to see its win rate change. Needs the extra `widget`.

    The editor's `level` is the result, and its `save(path=None)` writes that to a file.

    Args:
        level: A Level, the path of a level file, or the name of a bundled level. A file of ours may have goals for
            what is still to be painted.
        use: A game file, as for `read_level`.
        bot: Who plays each version.
        rng: The seed of the games, which all versions share.
    """
    require_extra("anywidget", "widget")
    from match3np._views.widgets.level_editor import LevelEditor

    origin = origin_of(level, use)
    opened, goals = (origin and unfinished_in(origin)) or (as_level(level, use), {})
    is_own = origin and not origin.path.resolve().is_relative_to(PACKAGE)  # a bundled level is saved as a copy
    file = LevelFile(opened, origin.at(origin.path.absolute()) if origin and is_own else None)
    return LevelEditor(file, goals, bot_for(bot, [opened]), as_seed(rng))
