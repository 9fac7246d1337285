"""Are our rules the game's?"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._core.files import AnyPath, as_path, natural_key
from match3np._core.text import counted
from match3np._io.game_logs import LoggedGame, read_log
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import as_level
from match3np._level.cell_notation import cell_texts
from match3np._level.checks.supply import allowed_specials
from match3np._level.diagnostics import Refusal
from match3np._level.game_file import Use
from match3np._level.level import Level
from match3np._studies.results import tables
from match3np._studies.results.printout import Printout, Shown, percent
from match3np._studies.verification.frequencies import Imbalance, imbalances
from match3np._studies.verification.replay import Difference, Replayed, replayed_in_detail
from match3np._studies.verification.suggestions import Suggestion, suggestions

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = {
    "game": "Int64",
    "move": "Int64",
    "wave": "Int64",
    "line": "Int64",
    "cause": "str",
    "cells": "object",
    "kinds": "object",
}
_MOST_SHOWN = 10
_LOG_SUFFIXES = (".jsonl", ".ndjson")


@dataclass(frozen=True, repr=False, eq=False)
class Verification(Shown):
    """The outcome of `verify`."""

    _replays: dict[LoggedGame, Replayed]

    @property
    def agrees(self) -> bool:
        """Whether no step differs, and new pieces enter as often as they do here."""
        return not (self._differences or self._imbalances)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each step that differs: game, move, wave (all from 1), line, cause, cells and kinds.

        The cells are in reading order. A color or a drop whose frequency differs has a row without a step, at the end.
        """
        import pandas as pd

        return pd.DataFrame(self._records(), columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        """The settings that would explain the differences, best first. Each has the `share` of them that it removes."""
        return [] if self.agrees else suggestions(self._replays)

    @property
    def coverage(self) -> "pd.DataFrame":
        """A row for each obstacle, special and pair of the log's levels: name, type, n_steps and exercised."""
        return tables.frame(self._coverage())

    def summary(self) -> dict[str, Any]:
        """All of it as plain values, as `--json` prints them."""
        counts = {name: self._total(name) for name in ("n_steps", "n_undecided")}
        return tables.json_safe(
            {"agrees": self.agrees, "n_games": len(self._replays), "n_moves": self._n_moves, **counts}
            | {"differences": self._records(), "coverage": self._coverage()}
            | {"suggestions": [{"settings": dict(each), "share": each.share} for each in self.suggestions]}
        )

    @property
    def _n_moves(self) -> int:
        return sum(len(game.moves) for game in self._replays)

    def _total(self, name: str) -> int:
        return sum(getattr(replay, name) for replay in self._replays.values())

    @cached_property
    def _differences(self) -> list[Difference]:
        return [one for replay in self._replays.values() for one in replay.differences]

    @cached_property
    def _imbalances(self) -> list[Imbalance]:
        return imbalances(self._replays)

    def _records(self) -> list[dict[str, Any]]:
        numbers = {game: number for number, game in enumerate(self._replays, 1)}
        rows: list[tuple[Any, ...]] = [(numbers[one.game], *one[1:6], one.kinds) for one in self._differences]
        rows += [(None,) * 4 + (one.cause, [], [] if one.is_of_waves else [one.name]) for one in self._imbalances]
        return [dict(zip(_COLUMNS, row, strict=True)) for row in rows]

    def _coverage(self) -> list[dict[str, Any]]:
        layouts = [level._layout for level in {game.level for game in self._replays}]
        specials = sorted({name for layout in layouts for name in allowed_specials(layout)})
        types = dict.fromkeys(sorted({name for layout in layouts for name in layout.obstacles}), "obstacle")
        types |= dict.fromkeys(specials, "special")
        types |= dict.fromkeys(map("+".join, itertools.combinations_with_replacement(specials, 2)), "pair")
        counts = sum((replay.exercised for replay in self._replays.values()), Counter[str]())
        return [
            {"name": name, "type": types[name], "n_steps": counts[name], "exercised": bool(counts[name])}
            for name in types
        ]

    def _verdict(self) -> str:
        steps = counted(self._total("n_steps"), "step")
        if self._differences:
            return f"The log differs from our rules in {len(self._differences):,} of {steps}"
        return f"Our rules give all {steps} of the log" + ("" if self.agrees else ", but new pieces enter otherwise")

    def _facts(self) -> list[tuple[str, str]]:
        facts = [("First difference", first_cell_text(self._differences[0]))] if self._differences else []
        facts += [("Frequency", each.cause) for each in self._imbalances[:_MOST_SHOWN]]
        if n_undecided := self._total("n_undecided"):
            facts.append(("Undecided", f"{counted(n_undecided, 'step')} had too many random choices to try them all"))
        if not (self.agrees or self.suggestions):
            facts.append(("Suggestions", "no change of one rule flag or trait removes a difference"))
        for label, is_exercised in (("Exercised", True), ("Not exercised", False)):
            names = [row["name"] for row in self._coverage() if row["exercised"] == is_exercised]
            facts += [(label, ", ".join(names))] if names else []
        return facts

    def _printout(self) -> Printout:
        advice = [[str(each), percent(each.share, 0)] for each in self.suggestions]
        rows = [
            [*(f"{row[name]:,}" for name in ("game", "move", "wave", "line")), row["cause"], ", ".join(row["kinds"])]
            for row in self._records()[: min(len(self._differences), _MOST_SHOWN)]
        ]
        sheets = [[["Try", "Removes"], *advice]] if advice else []
        sheets += [[["Game", "Move", "Wave", "Line", "Difference", "Involved"], *rows]] if rows else []
        subtitle = f"{counted(self._n_moves, 'move')} in {counted(len(self._replays), 'game')}"
        return Printout(self._verdict(), subtitle, self._facts(), sheets, prose=("Difference", "Involved"))


def first_cell_text(difference: Difference) -> str:
    """Where a difference is, and what each side has in its first cell."""
    where = f"{difference.game.file}, line {difference.line:,}"
    if not (difference.cells and difference.move) or difference.ours is difference.before:
        return f"{where}: {difference.cause}"
    row, col = cell = difference.cells[0]
    theirs, ours = (cell_texts(each, with_jelly=True)[row][col] for each in (difference.theirs, difference.ours))
    return f"{where}, cell {cell}: the log has {theirs}, and our rules give {ours}"


def verify(log: AnyPath | Iterable[AnyPath], level: LevelLike | None = None, *, use: Use = None) -> Verification:
    """Replay the games that a studio's client recorded, and tell where its rules are not ours.

    Each step is played from the recorded board before it. New tiles match anything, and a step with random choices
    agrees if some draw gives it.

    Args:
        log: A file of JSON Lines as docs/your-game.md describes them, a folder of such files, or a list of those.
        level: Takes the place of the levels that the log names.
        use: A game file, as for `read_level`.

    Raises:
        ValueError: If a log is cut off or malformed. The message gives the line.
    """
    own = level if level is None or isinstance(level, Level) else as_level(level, use)
    games = [game for path in _log_files(log) for game in read_log(path, own, use)]
    replays, n_differences = {}, 0
    for game in games:
        replays[game] = _replayed(game, n_differences)
        n_differences += replays[game].n_differences
    return Verification(replays)


def _log_files(log: object) -> Iterator[Path]:
    given = list(log) if isinstance(log, Iterable) and not isinstance(log, str | bytes) else [log]
    if not given:
        raise ValueError("log is an empty list, but at least one is needed")
    for path in map(as_path, given):
        files = [file for file in path.iterdir() if file.suffix.lower() in _LOG_SUFFIXES] if path.is_dir() else [path]
        if not files:
            raise ValueError(f"the folder {path} has no logs ({', '.join(_LOG_SUFFIXES)})")
        yield from sorted(files, key=natural_key)


def _replayed(game: LoggedGame, n_so_far: int) -> Replayed:
    try:
        return replayed_in_detail(game, n_so_far)
    except Refusal as refusal:
        raise ValueError(
            replace(refusal.diagnostic, line=refusal.diagnostic.line or game.line).describe(game.file)
        ) from None
