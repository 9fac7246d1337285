"""The text files of the Jelly Garden kit."""

import re
from collections import Counter
from typing import NamedTuple

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES, MAX_COLORS, MAX_SIDE
from match3np._formats.games.draft import Draft
from match3np._level.checks.diagnostic import Refusal, shown
from match3np._level.keys import MAX_AMOUNT, MAX_MOVES
from match3np._level.values import whole

_HEADERS = {"MODE": 1, "SIZE": 2, "LIMIT": 2, "COLOR LIMIT": 1, "STARS": 3, "COLLECT COUNT": 2, "COLLECT ITEMS": 2}
_SCORE, _COLORS, _INGREDIENTS, _JELLY = range(4)
_HOLE = "0"
_LAYERS = {_HOLE: 0, "1": 0, "2": 1, "5": 2}
_PIECES = {"0": "?", "3": "?L", "4": "X1", "6": "S", "7": "C"}
_INGREDIENT_CHANCE = 0.2
_INGREDIENT_CAP = 2
_WORD = re.compile(r"""[^\s/,;:|_"']+""")


class _Line(NamedTuple):
    number: int
    words: list[str]


def is_jelly_garden(text: str) -> bool:
    """Whether the text has one of the lines that only this kit writes."""
    return re.search(r"""^[ \t"]*+(MODE|SIZE)[ \t,;:"]++\d""", text, re.IGNORECASE | re.MULTILINE) is not None


def read_jelly_garden(text: str) -> Draft:
    """Layout, move limit and goals."""
    headers, rows = _sorted_lines(text)
    in_seconds, limit = _numbers(headers, "LIMIT", (0, 1), (0, MAX_AMOUNT))
    if in_seconds:
        message = f"a time limit ({limit} seconds) is not supported; only move limits are"
        raise Refusal(message, ("LIMIT",), line=headers["LIMIT"].number)
    _, moves = _numbers(headers, "LIMIT", (0, 1), (1, MAX_MOVES))
    (n_colors,) = _numbers(headers, "COLOR LIMIT", (1, MAX_COLORS))
    cells = _cells(headers, rows)
    draft = Draft(
        moves=moves,
        colors=Counter(COLOR_NAMES[:n_colors]),
        board=[["#" if ground == _HOLE else _PIECES[piece] for ground, piece in row] for row in cells],
        jelly=[[_LAYERS[ground] for ground, _ in row] for row in cells],
    )
    _add_goals(draft, headers)
    return draft


def _sorted_lines(text: str) -> tuple[dict[str, _Line], list[_Line]]:
    """The header lines by name, and the rows of cells."""
    headers: dict[str, _Line] = {}
    rows = []
    lines = [_Line(number, _WORD.findall(line)) for number, line in enumerate(text.upper().split("\n"), 1)]
    for line in (line for line in lines if line.words and not line.words[0].startswith("#")):
        name = " ".join(word for word in line.words[:2] if word[0].isalpha())
        if name in headers:
            raise Refusal("is given twice", (name,), line=line.number)
        if name in _HEADERS:
            headers[name] = _Line(line.number, line.words[len(name.split()) :])
        elif line.words[0][0].isdigit():
            rows.append(line)
        else:
            hint = nearest(name[:60], list(_HEADERS))
            raise Refusal(f"the line {shown(' '.join(line.words))} is not supported{hint}", line=line.number)
    return headers, rows


def _numbers(headers: dict[str, _Line], name: str, *ranges: tuple[int, int]) -> list[int]:
    """The first numbers of a header line, one for each range."""
    if name not in headers:
        raise Refusal(f"this looks like a Jelly Garden level, but its line {name} is missing")
    line, words = headers[name]
    if not len(ranges) <= len(words) <= _HEADERS[name]:
        raise Refusal(f"takes {_HEADERS[name]} numbers, not {shown('/'.join(words))}", (name,), line=line)
    values = [int(word) if re.fullmatch(r"-?[0-9]{1,18}", word) else word for word in words]
    try:
        return [whole(value, (name,), *bounds) for value, bounds in zip(values, ranges, strict=False)]
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.message, (name,), line=line) from None


def _cells(headers: dict[str, _Line], rows: list[_Line]) -> list[list[tuple[str, str]]]:
    n_cols, n_rows = _numbers(headers, "SIZE", (0, MAX_SIDE), (0, MAX_SIDE))
    size_line = headers["SIZE"].number
    if not n_cols or not n_rows:
        raise Refusal(f"the level is blank: its size is {n_cols}/{n_rows}", ("SIZE",), line=size_line)
    if len(rows) != n_rows:
        raise Refusal(
            f"says {n_cols} columns and {n_rows} rows, but {len(rows)} rows follow", ("SIZE",), line=size_line
        )
    for row, (line, words) in enumerate(rows):
        if len(words) != n_cols:
            raise Refusal(f"has {len(words)} cells, but SIZE says {n_cols} columns", row=row, line=line)
    return [[_cell(word, (row, col), line) for col, word in enumerate(words)] for row, (line, words) in enumerate(rows)]


def _cell(word: str, place: tuple[int, int], line: int) -> tuple[str, str]:
    if re.fullmatch(r"0\d?", word):
        return _HOLE, "0"
    if len(word) != 2 or word[0] not in _LAYERS or word[1] not in _PIECES:
        known = f"its first digit must be one of {' '.join(_LAYERS)}, and its second one of {' '.join(_PIECES)}"
        raise Refusal(f"the cell {shown(word)} is not supported; {known}", cell=place, line=line)
    return word[0], word[1]


def _add_goals(draft: Draft, headers: dict[str, _Line]) -> None:
    (mode,) = _numbers(headers, "MODE", (_SCORE, _JELLY))
    if mode == _SCORE or "STARS" in headers:
        (score,) = _numbers(headers, "STARS", (0, MAX_AMOUNT))
        draft.ask([("score", "score", score)])
    if mode == _JELLY:
        draft.goals["jelly"] = "all"
    if mode in (_COLORS, _INGREDIENTS):
        amounts = _numbers(headers, "COLLECT COUNT", *[(0, MAX_AMOUNT)] * 2)
        kinds = _numbers(headers, "COLLECT ITEMS", *[(0, MAX_COLORS if mode == _COLORS else MAX_AMOUNT)] * 2)
        wanted = [(kind, amount) for kind, amount in zip(kinds, amounts, strict=True) if kind]
        if mode == _COLORS:
            draft.ask([(COLOR_NAMES[kind - 1], f"color {kind}", amount) for kind, amount in wanted])
        else:
            draft.ask([("ingredients", f"ingredient {kind}", amount) for kind, amount in wanted])
    if "ingredients" in draft.goals:
        draft.spawners.append({"drops": {"ingredient": _INGREDIENT_CHANCE}, "caps": {"ingredient": _INGREDIENT_CAP}})
        draft.notes.append(
            f"the file does not say how ingredients enter; here a new piece is one with a chance of "
            f"{_INGREDIENT_CHANCE:.0%}, while fewer than {_INGREDIENT_CAP} are on the board"
        )
