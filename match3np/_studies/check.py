"""What is wrong with levels?"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._core.errors import LevelError
from match3np._core.files import AnyPath
from match3np._io.level_files import load
from match3np._io.lookup import as_level, has_many, level_origins, origin_of, used_files
from match3np._io.native.places import all_located
from match3np._io.origins import Origin
from match3np._level.checks.warnings import lesser_problems, loading_warnings
from match3np._level.diagnostics import Diagnostic, Refusal, error
from match3np._level.game_file import GAME_FILE_NAME, Use
from match3np._level.level import Level
from match3np._play.game import Game
from match3np._play.runs.arguments import BotLike, bot_for
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run, Runner

if TYPE_CHECKING:
    import pandas as pd

_TRIAL_DEALS = 5
_TRIAL_GAMES = 32
_COLUMNS = {"level": "str", "severity": "str", "line": "Int64", "key": "object", "cell": "object", "message": "str"}


@dataclass
class Examined:
    """A level or a file, and all that is wrong with it."""

    source: str
    level: Level | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def is_valid(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "severity": one.severity,
                "line": one.line,
                "key": one.key_text or None,
                "cell": one.cell,
                "message": one.message,
            }
            for one in self.diagnostics
        ]


def check(level_or_folder: Level | AnyPath | Iterable[Level | AnyPath], *, use: Use = None) -> "pd.DataFrame":
    """What `match3np check` finds in a level, a file, a folder, or a list of those.

    Returns:
        A row for each problem, and so none for levels that are fine: `level` (its file, or else its name), `severity`
        ("error" or "warning"), `line`, `key`, `cell` and `message`. A file that holds no valid level gives rows too.

    Raises:
        LevelError: If there is no such file, or a folder has no level files.
    """
    import pandas as pd

    is_many = isinstance(level_or_folder, Iterable) and not isinstance(level_or_folder, str | bytes)
    given: list[Any] = list(level_or_folder) if is_many else [level_or_folder]  # type: ignore[arg-type]
    examined = [examine(source, found, seed=0) for source, found in named_levels(given, use)]
    rows = [{"level": one.source} | record for one in examined for record in one.records()]
    return pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)


def named_levels(given: Iterable[object], use: Use) -> list[tuple[str, Origin | Level]]:
    """Each level or file, and what to call it. Bundled ones go by their names. Files that others use are no levels."""
    found: list[tuple[str, Origin | Level]] = []
    named_files = []
    for value in given:
        if (origin := origin_of(value, use)) is None:
            level = as_level(value, use)
            found.append((level.name or f"Level {len(found) + 1}", level))
        elif has_many(origin):
            is_bundled = origin.path != Path(str(value))
            found += [(each.path.stem if is_bundled else str(each), each) for each in level_origins(origin)]
        else:
            found.append((str(value), origin))
            named_files.append(origin.path)
    used = {*used_files(named_files), *(file for file in named_files if file.name == GAME_FILE_NAME)}
    return [
        (source, each) for source, each in found if not (found[1:] and isinstance(each, Origin) and each.path in used)
    ]


def examine(source: str, found: Origin | Level, seed: int, bot: BotLike | None = None) -> Examined:
    try:
        level, warnings, text = (
            (found, loading_warnings(found._layout), "") if isinstance(found, Level) else load(found)
        )
    except Refusal as refusal:
        return Examined(source, diagnostics=_by_line(refusal.diagnostics))
    problems = lesser_problems(level._layout, level.to_dict())
    problems += dealing_problems(level, seed) or _playing_problems(level, seed, bot)
    return Examined(source, level, _by_line(warnings + all_located(problems, text)))


def _by_line(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.line or 0)


def _playing_problems(level: Level, seed: int, bot: BotLike | None) -> list[Diagnostic]:
    """An error, if a few games show that the level has no win rate, as when they run into endless cascades."""
    try:
        with Runner(1, None, progress=False) as runner:
            runner.warns_of_cut_offs = False
            runner.play([Run(Job(level, bot_for(bot, [level]), seed), keep_games=False)], _TRIAL_GAMES)
    except LevelError as refusal:
        return [error(str(refusal), ())]
    return []


def dealing_problems(level: Level, seed: int) -> list[Diagnostic]:
    """An error, if one of the seed's first games cannot start. Only dealing shows that."""
    try:
        for number in range(_TRIAL_DEALS):
            Game(level, rng=seed, number=number)
    except LevelError as refusal:
        return [error(str(refusal), ("board",))]
    return []
