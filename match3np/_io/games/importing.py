"""The games whose files are read, and the way from such a file to a level."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from match3np._io.games import candy_kit, jelly_garden, saga, sweet_sugar
from match3np._io.games.draft import Draft, Source
from match3np._io.games.first_deal import dealable_level
from match3np._io.games.sweet_sugar import KINDS_FILE, target_file
from match3np._level.diagnostics import Key
from match3np._level.level import IMPORT_NOTES, UNSCORED_BONUS, Level

_KIT_LEVERS = frozenset(("moves", "goals", "colors", "stars"))


class GameFormat(NamedTuple):
    name: str
    recognizes: Callable[[str], bool]
    read: Callable[[Source], Draft]
    # For writing back: where a slot stands in a file's text, and what to put in the place of the colors.
    span: Callable[[str, Key], tuple[int, int] | None] | None = None
    colors_text: Callable[[str, list[str]], str] = lambda old, colors: str(len(colors))
    # The other files that a level may need, from its folder: one by its stem, and those that all levels share.
    goals_file: Callable[[str], Path] | None = None
    project_files: tuple[Path, ...] = ()

    @property
    def levers(self) -> frozenset[str]:
        """The keys of a level whose changes its file can hold."""
        return _KIT_LEVERS if self.span else frozenset()


GAME_FORMATS = (
    GameFormat("Candy Crush Saga", saga.recognizes, saga.read),
    GameFormat("Candy Match 3 Kit", candy_kit.recognizes, candy_kit.read, candy_kit.span, candy_kit.colors_text),
    GameFormat(
        "Sweet Sugar",
        sweet_sugar.recognizes,
        sweet_sugar.read,
        sweet_sugar.span,
        goals_file=target_file,
        project_files=(KINDS_FILE,),
    ),
    GameFormat("Jelly Garden", jelly_garden.recognizes, jelly_garden.read, jelly_garden.span),
)


def game_of(text: str) -> GameFormat | None:
    """The game whose file this is, if it is not one of ours."""
    return next((game for game in GAME_FORMATS if game.recognizes(text)), None)


def import_level(game: GameFormat, source: Source) -> tuple[Level, Draft]:
    """The level and its draft. The notes of both tell what is approximate or left out."""
    draft = game.read(source)
    level = dealable_level(draft, str(saga.level_number(source.stem) or source.stem))
    topics = [topic for topic in level._layout.obstacles if topic in draft.game["notes"]]
    if draft.has_bonus_round:
        draft.notes.append("the game's bonus round for moves left is not played, so no star rates are given")
    draft.notes = list(dict.fromkeys([*(draft.game["notes"][topic] for topic in ("always", *topics)), *draft.notes]))
    meta = {IMPORT_NOTES: draft.notes} | ({UNSCORED_BONUS: True} if draft.has_bonus_round else {})
    return level.replace(meta=meta), draft


def is_bookkeeping(file: Path) -> bool:
    """Whether it is one of the assets that Sweet Sugar keeps among its levels."""
    return file.suffix.lower() == ".asset" and file.stem.lower().startswith(("target", "levelscriptable"))
