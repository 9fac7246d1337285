"""Boards and games as plain data for the scripts in `web`, which know no rules and have no artwork of their own."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, STEPS
from match3np._core.text import counted
from match3np._engine.actions import Move
from match3np._level.obstacles.kind import Obstacle
from match3np._level.position import Position
from match3np._level.specials.special import Specials
from match3np._play.game import Game
from match3np._play.turns import WAVES_AT_ONCE, GoalProgress, Turn, Wave
from match3np._studies.results.printout import goal_words, level_title
from match3np._views import narration
from match3np._views.effect_words import specials_about
from match3np._views.legend import traits_text
from match3np._views.pictures.art.fixtures import DOWN, GLOW, SCORE
from match3np._views.pictures.art.obstacles import icon
from match3np._views.pictures.art.specials import special_icon
from match3np._views.pictures.art.tiles import tile_art
from match3np._views.pictures.scene import (
    Fixtures,
    Sprites,
    Stacks,
    belts,
    fixtures_of,
    ground,
    kinds_shown,
    scene_of,
    signs,
)
from match3np._views.pictures.styles import Style, styles_of
from match3np._views.pictures.svg import key_entries, numbers

PLAYER_SCRIPTS = ("board.js", "player.js")


def asset(*names: str) -> str:
    """The text of those files, end to end."""
    return "\n".join((files(__package__) / "web" / name).read_text(encoding="utf-8") for name in names)


def goal_icon(name: str, styles: Mapping[Obstacle, Style], specials: Specials) -> str:
    if name in COLOR_NAMES:
        return tile_art(str(COLOR_NAMES.index(name) + 1))
    if name in specials.kinds:
        return special_icon(specials, name)
    return next((icon(kind, style) for kind, style in styles.items() if kind.goal_name == name), SCORE)


class Backdrop:
    """Makes the frames of one level, and collects the sprites that they need."""

    def __init__(self, start: Position, fixtures: Fixtures) -> None:
        self.styles = styles_of(kinds_shown(start, fixtures))
        self.sprites = Sprites()
        self._board, self._fixtures = start.board, fixtures
        self._stacks: dict[tuple[str, ...], int] = {(): 0}

    def frame(self, position: Position, dealt: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        scene = scene_of(position, self.styles, dealt)
        return {name: self._layer(stacks) for name, stacks in scene._asdict().items() if stacks}

    def stack(self, sprites: Sequence[str]) -> int:
        return self._stacks.setdefault(tuple(sprites), len(self._stacks))

    def _layer(self, stacks: Stacks) -> str:
        rows, cols = self._board.shape
        return " ".join(str(self.stack(stacks.get((row, col), ()))) for row in range(rows) for col in range(cols))

    def setting(self) -> dict[str, Any]:
        """All that the frames have in common. Ask for it after the last of them."""
        board, fixtures, sprites = self._board, self._fixtures, self.sprites
        gravity, about = fixtures.get("gravity"), {kind.name: traits_text(kind) for kind in self.styles}
        about |= specials_about(fixtures["specials"]) if "specials" in fixtures else {}
        return {
            "rows": board.shape[0],
            "cols": board.shape[1],
            "ground": ground(board) + sprites.place(belts(fixtures)) + numbers(*board.shape),
            "signs": sprites.place(signs(board, fixtures)),
            "ways": [STEPS[way] for way in (np.full(board.shape, DOWN) if gravity is None else gravity).flat],
            "has_portals": bool(fixtures.get("portals")),
            "glow": self.stack([GLOW]),
            "key": [
                {"name": name, "icon": self.stack([sprite]), "about": about.get(name, "")}
                for name, sprite in key_entries(self.styles, [fixtures])
            ],
            "stacks": [list(map(sprites.id_of, stack)) for stack in self._stacks],
            "definitions": sprites.definitions(),
        }


FilmStep = dict[str, Any]

MAX_FILMED_MOVES = 500  # the last ones


def move_cells(move: Move, cols: int) -> list[int]:
    return [move.row * cols + move.col, move.to_row * cols + move.to_col]


def film(game: Game, about: str = "") -> dict[str, Any]:
    """All that the player needs to show a game so far."""
    level = game.level
    stage = Backdrop(level._layout.start, fixtures_of(level))
    steps = list(_steps(stage, game))
    if game.over:
        steps[-1] |= {"note": narration.ending_text(game), "end": game.end_reason}
    icons = [goal_icon(goal.name, stage.styles, level._layout.specials) for goal in game.goals]
    return {
        "name": level_title(level),
        "about": about or narration.about_game(game),
        "goals": [
            {"name": goal_words(goal.name), "icon": stage.stack([sprite])}
            for goal, sprite in zip(game.goals, icons, strict=True)
        ],
        "steps": steps,
    } | stage.setting()


def _steps(stage: Backdrop, game: Game) -> Iterator[FilmStep]:
    """A step at which the board waits for a move is `settled`."""
    turns = game.turns
    skipped = max(0, len(turns) - MAX_FILMED_MOVES)
    goals = turns[skipped - 1].goals if skipped else Game(game.level, rng=game.seed, number=game.number).goals
    score = sum(turn.score for turn in turns[:skipped])
    note = f"The first {counted(skipped, 'move')} are left out" if skipped else "The deal"
    moves = {"moves_used": skipped, "moves_left": game.level.moves - skipped}
    first = stage.frame(turns[skipped].before if turns else game.position)
    yield first | moves | _status(score, goals) | {"note": note, "settled": True}
    for number, turn in enumerate(turns[skipped:], skipped + 1):
        moves = {"moves_used": number, "moves_left": game.level.moves - number}
        *steps, last = (moves | _status(score, goals) | step for step in _turn_steps(stage, turn, number, score))
        score, goals = score + turn.score, turn.goals
        yield from steps
        yield last | _status(score, goals) | {"settled": True}


def _turn_steps(stage: Backdrop, turn: Turn, number: int, score: int) -> Iterator[FilmStep]:
    swap = move_cells(turn.move, turn.before.board.shape[1])
    yield stage.frame(turn.waves[0].before) | {
        "note": f"Move {number:,}: {narration.move_text(turn.move)}",
        "swap": swap,
    }
    for wave, words in islice(narration.events(turn), WAVES_AT_ONCE):
        score += wave.score
        about = {"note": f"Move {number:,}, {words}", "conveyed": wave is turn.conveyed}
        yield _wave_step(stage, wave) | about | _status(score, wave.goals)
    unseen = len(turn.waves) + bool(turn.conveyed) - WAVES_AT_ONCE
    events = [f"{counted(unseen, 'more wave')} left out" if unseen > 0 else "", narration.aftermath_text(turn)]
    if any(events) or turn.end_reason:
        yield stage.frame(turn.after) | {"note": f"Move {number:,}: " + "; ".join(filter(None, events))}


def _wave_step(stage: Backdrop, wave: Wave) -> FilmStep:
    rows, cols = np.moveaxis(wave.origin.astype(int), -1, 0)
    origin = np.where(rows < 0, -1, rows * wave.origin.shape[1] + cols)
    planes: dict[str, NDArray[Any]] = {name: getattr(wave, name) for name in ("hit", "cleared", "fired", "made")}
    cells = {name: np.flatnonzero(plane).tolist() for name, plane in planes.items()}
    leaving = [icon(kind, stage.styles[kind]) for kind in narration.leaving_kinds(wave)[:1]] if wave.n_collected else []
    left = [[cell, stage.stack(leaving)] for cell in np.flatnonzero(wave.collected).tolist()]
    return stage.frame(wave.after) | cells | {"origin": origin.ravel().tolist(), "collected": left}


def _status(score: int, goals: Sequence[GoalProgress]) -> FilmStep:
    progress = [[narration.progress_text(goal), 1 if goal.met else goal.done / goal.amount] for goal in goals]
    return {"score": f"{score:,}", "goals": progress}
