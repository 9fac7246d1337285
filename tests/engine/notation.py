"""Boards and turns as text, for examples, golden files and the report of a disagreement."""

from tests.oracle.pieces import Piece, token_of


def lines_of(grid):
    width = max(len(token) for line in grid for token in line)
    return [" ".join(token.ljust(width) for token in line) for line in grid]


def board_tokens(position):
    return [[token_of(piece) for piece in line] for line in position.board]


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
            return "+" + token_of(Piece(special=wave.made[cell]))
        return "!" if cell in wave.fired else "m" if cell in wave.matched else "x" if cell in wave.hit else "."

    marks = [[mark((row, col)) for col in range(len(line))] for row, line in enumerate(wave.before.board)]
    return side_by_side(board_tokens(wave.before), marks, board_tokens(wave.after))


def board_line(position):
    return one_line(board_tokens(position))
