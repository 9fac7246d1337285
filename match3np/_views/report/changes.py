"""What changed in a game: as Markdown for a pull request, and as a page with the boards side by side."""

import re
from collections.abc import Iterable
from typing import Any

from match3np._core.text import counted, printable
from match3np._io.outputs import MADE_BY
from match3np._level.level import Level, import_notes
from match3np._studies.results.changes import Changes, LevelChange
from match3np._studies.results.printout import percent
from match3np._views.report.pages import Page, marked_board, page

_MOST_MARKDOWN_LETTERS = 60_000  # GitHub takes 65,536 in a comment
_MOST_PICTURED = 200  # levels


def changes_markdown(changes: Changes) -> str:
    lines = [f"<!-- {MADE_BY} -->", f"### {changes.headline}", ""]
    if changes.levels:
        lines += [_row(changes.header), "| --- | ---: | ---: | ---: | --- | --- |"]
        room = _MOST_MARKDOWN_LETTERS
        for n_shown, level in enumerate(changes.by_weight()):
            label, *figures, edits = level.cells()
            if (room := room - len(row := _row([_as_code(label), *figures, _as_code(edits)]))) < 0:
                lines += ["", f"{counted(len(changes.levels) - n_shown, 'level')} with smaller changes did not fit."]
                break
            lines.append(row)
        lines += ["", f"{_escaped(changes.method)}. Bots are models of players."]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _as_code(text: str) -> str:
    """Only within code is a user's text never a link, a mention, a formula or the number of an issue."""
    text = printable(text).replace("`", "'").replace("\\", "/").replace("|", "\\|").replace("<", "‹")  # noqa: RUF001
    return f"`{text}`" if text.strip() else ""


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#@$&~]", r"\\\g<0>", printable(text))


def changes_page(changes: Changes) -> Page:
    levels = changes.by_weight()
    notes = [f"{printable(changes.method)}. Edited cells are marked, and intervals are paired."]
    notes += [f"Only the first {_MOST_PICTURED} levels have their boards."] if levels[_MOST_PICTURED:] else []
    cards = [_card(level, has_boards=place < _MOST_PICTURED) for place, level in enumerate(levels)]
    return page("changes.html", f"{changes.headline}.", title="What changed", levels=cards, notes=notes)


def _card(change: LevelChange, *, has_boards: bool) -> dict[str, Any]:
    sides = {"Before": (change.versions.old, change.before), "After": (change.versions.new, change.after)}
    boards = {
        f"{side}: {percent(rate)}".removesuffix(": -"): marked_board(level, change.differences.mask(level))
        for side, (level, rate) in sides.items()
        if has_boards and isinstance(level, Level)
    }
    return {
        "label": printable(change.versions.label),
        "verdict": change.verdict,
        "effect": change.effect,
        "edits": list(map(printable, change.edits())),
        "boards": boards,
        "notes": [printable(note) for level in change.versions.levels[-1:] for note in import_notes(level)],
    }
