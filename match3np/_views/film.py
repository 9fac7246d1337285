"""A game as plain data for the player in the browser: one step for each swap, wave and shuffle.

Cells are numbered in reading order. Numbers that are only shown are sent as text, since a score can be too large for
JavaScript.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES
from match3np._game.game import Game
from match3np._game.records import GoalProgress, Move, Turn, Wave
from match3np._level.level import Level
from match3np._level.position import Position
from match3np._render.svg import Sprites, fixtures, floor
from match3np._render.terminal import cell_tokens
from match3np._results.wording import counted, goal_words, level_title
from match3np._views import narration

Step = dict[str, Any]

MAX_MOVES = 500  # the last ones
MAX_WAVES = 40  # of one move, the first ones

_GOAL_SPRITES = {
    **{name: str(number) for number, name in enumerate(COLOR_NAMES, 1)},
    **{"score": "score", "jelly": "jelly2", "locks": "lock", "crates": "X1", "chocolate": "C", "swirls": "@"},
    **{"ingredients": "I", "color_bomb": "*"},
}
_SPECIAL_SPRITES = {"striped": "h", "wrapped": "w", "fish": "f"}


def goal_sprite(level: Level, name: str) -> str:
    """The sprite that stands for a goal."""
    return _GOAL_SPRITES.get(name) or ("" if level._layout.switches.colorless else "0") + _SPECIAL_SPRITES[name]


def move_cells(move: Move, cols: int) -> list[int]:
    return [move.row * cols + move.col, move.to_row * cols + move.to_col]


def film(game: Game, about: str = "") -> dict[str, Any]:
    """All that the player needs to show a game so far."""
    level, steps = game.level, list(_steps(game))
    if game.over:
        steps[-1] |= {"note": narration.ending_text(game), "end": game.end_reason}
    goals = [{"name": goal_words(goal.name), "sprite": goal_sprite(level, goal.name)} for goal in game.goals]
    sprites = Sprites()
    tokens = {token.removesuffix("L") for step in steps for token in step["pieces"].split()} - {"#", "."}
    for name in sorted(
        {*tokens, *(goal["sprite"] for goal in goals), "glow", "lock", "I", "jelly1", "jelly2", "jelly3"}
    ):
        sprites.id_of(name)
    return {
        "name": level_title(level),
        "about": about or narration.about_game(game),
        "rows": level.rows,
        "cols": level.cols,
        "floor": floor(game.board),
        "fixtures": fixtures(sprites, **level._fixtures()),
        "definitions": sprites.definitions(),
        "ids": sprites.ids,
        "goals": goals,
        "steps": steps,
    }


def _steps(game: Game) -> Iterator[Step]:
    turns = game.turns
    skipped = max(0, len(turns) - MAX_MOVES)
    goals = turns[skipped - 1].goals if skipped else Game(game.level, rng=game.seed, number=game.number).goals
    score = sum(turn.score for turn in turns[:skipped])
    note = f"The first {counted(skipped, 'move')} are left out" if skipped else "The deal"
    status = _status(score, game.level.moves - skipped, goals)
    yield _frame(turns[skipped].before if turns else game.position, note) | status
    for number, turn in enumerate(turns[skipped:], skipped + 1):
        steps = [status | {"moves_left": game.level.moves - number} | step for step in _turn_steps(turn, number, score)]
        score += turn.score
        status = _status(score, game.level.moves - number, turn.goals)
        yield from steps[:-1]
        yield steps[-1] | status


def _turn_steps(turn: Turn, number: int, score: int) -> Iterator[Step]:
    swap = move_cells(turn.move, turn.before.board.shape[1])
    yield _frame(turn.waves[0].before, f"Move {number:,}: {narration.move_text(turn.move)}") | {"swap": swap}
    for count, wave in enumerate(turn.waves[:MAX_WAVES], 1):
        score += wave.score
        yield _wave_step(wave, f"Move {number:,}, wave {count}: {narration.wave_text(wave)}") | {"score": f"{score:,}"}
    unseen = len(turn.waves) - MAX_WAVES
    events = [f"{counted(unseen, 'more wave')} left out" if unseen > 0 else "", narration.aftermath_text(turn)]
    if any(events):
        yield _frame(turn.after, f"Move {number:,}: " + "; ".join(filter(None, events)))


def _wave_step(wave: Wave, note: str) -> Step:
    rows, cols = np.moveaxis(wave.origin.astype(int), -1, 0)
    origin = np.where(rows < 0, -1, rows * wave.origin.shape[1] + cols)
    planes: dict[str, NDArray[Any]] = {
        name: getattr(wave, name) for name in ("hit", "cleared", "fired", "made", "collected")
    }
    cells = {name: np.flatnonzero(plane).tolist() for name, plane in planes.items()}
    return _frame(wave.after, note) | cells | {"origin": origin.ravel().tolist()}


def _frame(position: Position, note: str) -> Step:
    pieces = " ".join(token for row in cell_tokens(position) for token in row)
    jelly = "".join(map(str, position.jelly.flat)).rstrip("0")
    return {"pieces": pieces, "jelly": jelly, "note": note}


def _status(score: int, moves_left: int, goals: Sequence[GoalProgress]) -> Step:
    progress = [[narration.progress_text(goal), 1 if goal.met else goal.done / goal.amount] for goal in goals]
    return {"score": f"{score:,}", "moves_left": moves_left, "goals": progress}
