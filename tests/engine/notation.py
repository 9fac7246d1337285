"""Boards and turns as text, for examples, golden files and the report of a disagreement."""

from tests.reference.tiles import HOLE
from tests.reference.tokens import PIECE_LETTERS, SPECIAL_LETTERS

LETTERS = {code: letter for letter, code in (SPECIAL_LETTERS | PIECE_LETTERS).items()}


def letter_of(code):
    return LETTERS.get(code, f"<{code}>")


def part_token(part):
    if part.name == "crate":
        return f"X{part.layers}"
    numbers = [part.layers] * (part.layers > 1) + [part.countdown] * (part.countdown > 0)
    return LETTERS.get(part.name, part.name) + f".{part.side}" * bool(part.side) + "".join(f":{n}" for n in numbers)


def token_of(tile, parts):
    """As a level has it, without jelly. Layers over 1 are always shown, and an empty cell only if it is bare."""
    words = ["#" if tile == HOLE else f"{tile.color or ''}{letter_of(tile.special)}"]
    words += [part_token(part) for part in parts if part.name != "jelly"]
    return "+".join(filter(None, words)).replace("+lock", "L") or "."


def lines_of(grid):
    width = max(len(token) for line in grid for token in line)
    return [" ".join(token.ljust(width) for token in line) for line in grid]


def board_tokens(position):
    rows = enumerate(position.board)
    return [[token_of(tile, position.parts.get((r, c), ())) for c, tile in enumerate(line)] for r, line in rows]


def jelly_tokens(position):
    return [[str(layers or ".") for layers in line] for line in position.jelly]


def one_line(grid):
    """Rows with `/` between them."""
    return " / ".join(" ".join(line) for line in grid)


def side_by_side(*grids):
    return "\n".join("  |  ".join(parts).rstrip() for parts in zip(*map(lines_of, grids), strict=True))


def position_text(position):
    has_jelly = any(map(any, position.jelly))
    return side_by_side(board_tokens(position), *[jelly_tokens(position)] * has_jelly)


def wave_text(wave):
    """The board before, what happened to each cell, and the board after."""

    def mark(cell):
        if cell in wave.made:
            return "+" + letter_of(wave.made[cell])
        return "!" if cell in wave.fired else "m" if cell in wave.matched else "x" if cell in wave.hit else "."

    marks = [[mark((row, col)) for col in range(len(line))] for row, line in enumerate(wave.before.board)]
    return side_by_side(board_tokens(wave.before), marks, board_tokens(wave.after))


def board_line(position):
    return one_line(board_tokens(position))
