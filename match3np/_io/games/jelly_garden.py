"""The text files of the Jelly Garden kit."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES, MAX_COLORS, MAX_SIDE
from match3np._io.foreign import another_format
from match3np._io.formats import Source
from match3np._io.games.draft import Draft, Slot, description
from match3np._io.games.importer import KitImporter, with_edits
from match3np._level.cell_notation import TypedCell
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.editing import EditableBoard
from match3np._level.keys import MAX_AMOUNT
from match3np._level.layout import MAX_SCATTERED
from match3np._level.level import Level
from match3np._level.obstacles.catalog import JELLY, STONE
from match3np._level.values import whole

GAME = description(__file__)

_HEADERS = {"MODE": 1, "SIZE": 2, "LIMIT": 2, "COLOR LIMIT": 1, "STARS": 3, "COLLECT COUNT": 2, "COLLECT ITEMS": 2}
_SCORE, _COLORS, _INGREDIENTS, _JELLY = range(4)
_HOLE = "0"
_ANY = (0, MAX_AMOUNT)
_WORD = re.compile(r"""[^\s/,;:|_"'\ufeff]+""")
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|$)")
_JUICE_FRESH = re.compile(r"^[ \t]*+COLLECT (COUNT|ITEMS)[ \t]*+(\d++/)*+[ \t]*+$", re.IGNORECASE | re.MULTILINE)
# The kit's chance is one in the moves left. This is its mean, times the limit, over the first half of a game.
_MEAN_RISE = 1.39


class _Line(NamedTuple):
    number: int
    name: str  # of a header
    words: list[re.Match[str]]

    @property
    def texts(self) -> list[str]:
        return [word[0].upper() for word in self.words]


class JellyGarden(KitImporter):
    name, use = "Jelly Garden", "jelly-garden"
    derived = ("scatter", "spawners")  # both follow from the move limit

    def recognizes(self, source: Source) -> bool:
        """By one of the lines that only this kit and its sibling write."""
        return bool(re.search(r"""^[ \t"]*+(MODE|SIZE)[ \t,;:"]++\d""", source.text, re.IGNORECASE | re.MULTILINE))

    def draft(self, source: Source) -> Draft:
        if _JUICE_FRESH.search(source.text):
            raise another_format("a file of the line-drawing game Juice Fresh (a COLLECT line is blank, or ends in /)")
        headers, rows = _sorted_lines(source.text)
        draft = Draft(GAME, source, declares_all=True)
        try:
            _read_settings(draft, headers)
            _read_goals(draft, headers)
            _read_board(draft, headers, rows)
        except Refusal as refusal:
            if refusal.diagnostic.line or not refusal.diagnostic.key:
                raise
            name = str(refusal.diagnostic.key[0])
            raise Refusal(refusal.diagnostic.message, (name,), line=headers[name].number) from None
        _supply_ingredients(draft)
        return draft

    def span(self, text: str, key: Key) -> tuple[int, int]:
        name, index = key
        return next(line for line in _lines(text) if line.name == name).words[int(index)].span()

    def write(self, source: Source, level: Level) -> dict[Path | None, str]:
        """Also the cells, on a board of the same size."""
        text, was, now = super().write(source, level)[None], *map(EditableBoard.of, (self.read(source), level))
        rows, edits = _sorted_lines(text)[1], []
        for (row, col), typed in now.cells.items() if was.shape == now.shape else ():
            if typed[:2] != was.cells[row, col][:2] or typed.no_piece != was.cells[row, col].no_piece:
                edits.append((*rows[row].words[col].span(), _word_for(typed)))
        return {None: with_edits(text, edits)}


def _word_for(typed: TypedCell) -> str:
    """The kit's cell that is most like it. Reading it back tells whether it is the same."""
    layers = {part.name: part.layers for part in typed.parts}
    ground = next((code for code, n in GAME["grounds"].items() if code != _HOLE and n == layers.get(JELLY, 0)), _HOLE)
    piece = next(
        (code for code, text in GAME["pieces"].items() if text.replace("S", STONE).lstrip("?+") in layers), "0"
    )
    return _HOLE * 2 if typed.no_piece == "#" else ground + piece


def _lines(text: str) -> Iterator[_Line]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        words = list(_WORD.finditer(text, *line.span(1)))
        if words and not words[0][0].startswith("#"):
            name = [word[0].upper() for word in itertools.takewhile(lambda word: word[0][0].isalpha(), words[:2])]
            yield _Line(number, " ".join(name), words[len(name) :])


def _sorted_lines(text: str) -> tuple[dict[str, _Line], list[_Line]]:
    """The header lines by name, and the rows of cells."""
    headers: dict[str, _Line] = {}
    rows = []
    for line in _lines(text):
        if line.name in headers:
            raise Refusal("is given twice", (line.name,), line=line.number)
        if line.name in _HEADERS:
            headers[line.name] = line
        elif line.name:
            typed, hint = shown(" ".join([line.name, *line.texts])), nearest(line.name[:60], list(_HEADERS))
            raise Refusal(f"the line {typed} is not supported{hint}", line=line.number)
        else:
            rows.append(line)
    return headers, rows


def _slots(headers: dict[str, _Line], name: str, *ranges: tuple[int, int]) -> list[Slot]:
    """The numbers of a header line, one for each range."""
    if name not in headers:
        raise Refusal(f"this looks like a Jelly Garden level, but its line {name} is missing")
    words = headers[name].texts
    if len(words) != _HEADERS[name]:
        raise Refusal(f"takes {_HEADERS[name]} numbers, not {shown('/'.join(words))}", (name,))
    values = [int(word) if re.fullmatch(r"-?[0-9]{1,18}", word) else word for word in words]
    return [Slot((name, index), whole(values[index], (name,), *bounds)) for index, bounds in enumerate(ranges)]


def _read_settings(draft: Draft, headers: dict[str, _Line]) -> None:
    in_seconds, limit = _slots(headers, "LIMIT", (0, 1), _ANY)
    draft.set_limit(limit, in_seconds=bool(in_seconds.value))
    draft.slots["colors"] = _slots(headers, "COLOR LIMIT", (1, MAX_COLORS))
    draft.colors = list(COLOR_NAMES[: draft.slots["colors"][0].value])


def _read_board(draft: Draft, headers: dict[str, _Line], rows: list[_Line]) -> None:
    n_cols, n_rows = (slot.value for slot in _slots(headers, "SIZE", (0, MAX_SIDE), (0, MAX_SIDE)))
    if not n_cols or not n_rows:
        raise Refusal(f"the level is blank: its size is {n_cols}/{n_rows}", ("SIZE",))
    if len(rows) != n_rows:
        raise Refusal(f"says {n_cols} columns and {n_rows} rows, but {len(rows)} rows follow", ("SIZE",))
    for row, line in enumerate(rows):
        if len(line.words) != n_cols:
            raise Refusal(f"has {len(line.words)} cells, but SIZE says {n_cols} columns", row=row, line=line.number)
        cells = [_cell(word, (row, col), line.number) for col, word in enumerate(line.texts)]
        draft.board.append([text for text, _ in cells])
        draft.jelly.append([0 if text == "S" else layers for text, layers in cells])
        for col in (col for col, (text, layers) in enumerate(cells) if text == "S" and layers):
            if "jelly" in draft.goals:
                message = "the goal of clearing all jelly cannot be reached: this jelly lies under a stone"
                raise Refusal(message, cell=(row, col), line=line.number)
            draft.note("buried")


def _cell(word: str, place: tuple[int, int], line: int) -> tuple[str, int]:
    """The cell's text, and its layers of jelly."""
    grounds, pieces = GAME["grounds"], GAME["pieces"]
    if re.fullmatch(rf"{_HOLE}\d?", word):
        return "#", 0
    if len(word) != 2 or word[0] not in grounds or word[1] not in pieces:
        known = f"its first digit must be one of {' '.join(grounds)}, and its second one of {' '.join(pieces)}"
        raise Refusal(f"the cell {shown(word)} is not supported; {known}", cell=place, line=line)
    text, layers = pieces[word[1]], grounds[word[0]]
    return f"under_wire+{text}" if layers and "wire" in text else text, layers


def _read_goals(draft: Draft, headers: dict[str, _Line]) -> None:
    mode = _slots(headers, "MODE", (_SCORE, _JELLY))[0].value
    stars = _slots(headers, "STARS", _ANY, _ANY, _ANY)
    draft.set_stars(stars)
    draft.ask("score", stars[0])
    if mode == _JELLY:
        draft.goals["jelly"] = "all"
    if mode in (_COLORS, _INGREDIENTS):
        amounts = _slots(headers, "COLLECT COUNT", _ANY, _ANY)
        kinds = _slots(headers, "COLLECT ITEMS", *[(0, MAX_COLORS if mode == _COLORS else MAX_AMOUNT)] * 2)
        for number, (kind, amount) in enumerate(zip(kinds, amounts, strict=True), 1):
            if kind.value:
                name = f"ingredient_{1 if kind.value == kinds[0].value else number}"
                draft.ask(COLOR_NAMES[kind.value - 1] if mode == _COLORS else name, amount)


def _supply_ingredients(draft: Draft) -> None:
    """Each new tile may be an ingredient, in the deal too. The board starts with as many as is likeliest."""
    from scipy.special import bdtrc  # slow to import

    needed = {name: amount for name, amount in draft.goals.items() if name.startswith("ingredient")}
    if not needed:
        return
    n_dealt = sum("?" in cell for row in draft.board[:-1] for cell in row)
    most = min(n_dealt // 4, MAX_SCATTERED // 2)
    dealt = {
        name: round(bdtrc(range(min(amount, most)), n_dealt, 1 / draft.moves).sum()) for name, amount in needed.items()
    }
    chance = round(min(_MEAN_RISE / draft.moves, 0.45), 4)
    draft.other_keys["scatter"] = {name: count for name, count in dealt.items() if count}
    draft.other_keys["spawners"] = [{"drops": dict.fromkeys(needed, chance)}]
    draft.note("ingredients")
