"""The section "Words": what a cell holds. The codes are those of the public planes."""

from typing import NamedTuple

STRIPED_ROW, STRIPED_COLUMN, WRAPPED, FISH, COLOR_BOMB, PRIMED, PRIMED_WIDE = range(1, 8)
CRATE, STONE, CHOCOLATE, SWIRL, INGREDIENT = range(1, 6)

COLOR_NAMES = ("red", "green", "blue", "yellow", "purple", "orange", "cyan", "pink")
KIND_NAMES = {
    STRIPED_ROW: "striped",
    STRIPED_COLUMN: "striped",
    WRAPPED: "wrapped",
    FISH: "fish",
    COLOR_BOMB: "color_bomb",
    PRIMED: "wrapped",
    PRIMED_WIDE: "wrapped",
}
SPECIAL_LETTERS = {"h": STRIPED_ROW, "v": STRIPED_COLUMN, "w": WRAPPED, "f": FISH, "p": PRIMED, "P": PRIMED_WIDE}
BLOCKER_LETTERS = {"S": STONE, "C": CHOCOLATE, "@": SWIRL, "I": INGREDIENT}
TO_DEAL = -2  # the color of a `?` until the deal reaches it


class Piece(NamedTuple):
    color: int = 0
    special: int = 0
    blocker: int = 0
    layers: int = 0
    locked: bool = False


EMPTY = Piece()
HOLE = Piece(color=-1)


def is_tile(piece):
    return piece.color > 0 or piece.special > 0


def is_plain(piece):
    return piece.color > 0 and not piece.special and not piece.locked


def is_loose(piece):
    return not piece.locked and (piece.color > 0 or piece.special > 0 or piece.blocker in (SWIRL, INGREDIENT))


def is_primed(piece):
    return piece.special in (PRIMED, PRIMED_WIDE)


def new_special(special, color, rules):
    """Rule 15: a special keeps the color unless it is a color bomb or specials are colorless."""
    return Piece(0 if special == COLOR_BOMB or rules.colorless else color, special)


def colors_of(board):
    return [[piece.color for piece in line] for line in board]


def cells_where(board, test):
    """The cells whose piece passes a test, in reading order."""
    return [(row, col) for row, line in enumerate(board) for col, piece in enumerate(line) if test(piece)]


def piece_of(token):
    """The piece that a level's token stands for. The letters p and P, for primed tiles, are the oracle's own."""
    if token.endswith("L"):
        return piece_of(token[:-1])._replace(locked=True)
    if token in (".", "#", "*"):
        return {".": EMPTY, "#": HOLE, "*": Piece(special=COLOR_BOMB)}[token]
    if token in BLOCKER_LETTERS:
        return Piece(blocker=BLOCKER_LETTERS[token])
    if token in SPECIAL_LETTERS:
        return Piece(special=SPECIAL_LETTERS[token])
    if token[0] == "X":
        return Piece(blocker=CRATE, layers=int(token[1:]))
    return Piece(TO_DEAL if token[0] == "?" else int(token[0]), SPECIAL_LETTERS[token[1:]] if token[1:] else 0)


def token_of(piece):
    if piece in (EMPTY, HOLE):
        return "." if piece == EMPTY else "#"
    letters = {code: letter for letter, code in SPECIAL_LETTERS.items()} | {0: "", COLOR_BOMB: "*"}
    blockers = {code: letter for letter, code in BLOCKER_LETTERS.items()} | {0: "", CRATE: f"X{piece.layers}"}
    return f"{piece.color or ''}{letters[piece.special]}{blockers[piece.blocker]}{'L' * piece.locked}"
