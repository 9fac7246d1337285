"""What is wrong with levels?"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._bots.bot import DEFAULT_BOT, as_bot
from match3np._core.errors import LevelError
from match3np._core.files import AnyPath
from match3np._io.level_files import load
from match3np._io.lookup import as_level, file_name, find_path, house_files, level_files
from match3np._io.native.places import all_located
from match3np._level.checks.warnings import lesser_problems, loading_warnings
from match3np._level.diagnostics import Diagnostic, Refusal, error
from match3np._level.level import Level
from match3np._play.game import Game
from match3np._play.runs.arguments import BotLike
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


def check(level_or_folder: Level | AnyPath | Iterable[Level | AnyPath]) -> "pd.DataFrame":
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
    examined = [examine(source, found, seed=0) for source, found in named_levels(given)]
    rows = [{"level": one.source} | record for one in examined for record in one.records()]
    return pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)


def named_levels(given: Iterable[object]) -> list[tuple[str, Path | Level]]:
    """Each level or file, and what to call it. Bundled ones go by their names. Files that others use are no levels."""
    found: list[tuple[str, Path | Level]] = []
    named_files = []
    for value in given:
        if not isinstance(value, str | os.PathLike):
            level = as_level(value)
            found.append((level.name or f"Level {len(found) + 1}", level))
        elif (path := find_path(value)).is_dir():
            is_bundled = path != Path(value)
            found += [
                (file.stem if is_bundled else str(file.parent / file_name(file)), file) for file in level_files(path)
            ]
        else:
            found.append((os.fspath(value), path))
            named_files.append(path)
    houses = house_files(named_files) if len(named_files) > 1 else set()
    return [(source, level) for source, level in found if level not in houses]


def examine(source: str, found: Path | Level, seed: int, bot: BotLike = DEFAULT_BOT) -> Examined:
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


def _playing_problems(level: Level, seed: int, bot: BotLike) -> list[Diagnostic]:
    """An error, if a few games show that the level has no win rate, as when they run into endless cascades."""
    try:
        with Runner(1, None, progress=False) as runner:
            runner.warns_of_cut_offs = False
            runner.play([Run(Job(level, as_bot(bot), seed), keep_games=False)], _TRIAL_GAMES)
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
