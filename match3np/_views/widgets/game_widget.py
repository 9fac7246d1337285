"""The kernel's half of the widget: it holds the game, and answers the requests of `web/widget.js`."""

from typing import Any

import anywidget
import numpy as np
import traitlets

from match3np._core.errors import IllegalMoveError, LevelError
from match3np._engine.actions import Move
from match3np._play.game import Game
from match3np._play.runs.arguments import bot_for
from match3np._studies.results.printout import percent, percent_range
from match3np._views.browser import PLAYER_SCRIPTS, asset, film, move_cells
from match3np._views.drawing import still_bundle
from match3np._views.narration import move_text

RANKING_GAMES = 400  # from each move
_RANKS_SHOWN = 6


class GameWidget(anywidget.AnyWidget):
    """A game to play or watch in a notebook. `match3np.widget` makes one."""

    _esm = asset(*PLAYER_SCRIPTS, "kernel.js", "widget.js")
    _css = asset("player.css")
    _film = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game) -> None:
        self._game = game
        self._earlier: list[Game] = []  # those that New game has put aside
        super().__init__(_film=self._filmed(revision=0))
        self.on_msg(self._answer)

    @property
    def game(self) -> Game:
        """A copy of the game as it stands, with the moves made in the widget."""
        return self._game.copy()

    def __repr__(self) -> str:
        return str(self._game)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options)
        return data | still_bundle(self._game), metadata

    def _filmed(self, revision: int, *, moved: bool = False) -> dict[str, Any]:
        game = self._game
        shown = film(game)
        steps = shown["steps"]
        if not game.turns and not game.over:
            steps[0]["note"] = "Drag a tile, or click two that are side by side"
        positions = [*(turn.before for turn in game.turns), game.position]
        for step in (step for step in steps if step.get("settled")):
            tappable = (positions[step["moves_used"]].specials > 0) & game.level._layout.flags.tap
            step["taps"] = np.flatnonzero(tappable).tolist()
        return shown | {
            "revision": revision,
            "over": game.over,
            "has_earlier": bool(self._earlier),
            "fresh": next(n for n, step in enumerate(reversed(steps), 1) if "swap" in step) if moved else 0,
        }

    def _publish(self, game: Game, *, moved: bool = False) -> None:
        self._game = game
        self._film = self._filmed(self._film["revision"] + 1, moved=moved)

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """A request is about the move that is shown, which need not be the last."""
        if request.get("revision") != self._film["revision"]:
            return
        game = self._game.copy()
        while game.moves_used > request["moves_used"]:
            game.undo()
        try:
            reply = self._act(game, request["action"], request.get("cells"))
        except LevelError as error:  # a deal that fails, or games that do not end
            reply = {"note": str(error)}
        if reply:
            self.send({"moves_used": game.moves_used} | reply)

    def _act(self, game: Game, action: str, cells: Any) -> dict[str, Any] | None:
        if action == "play":
            return self._play(game, cells)
        if action == "deal":
            self._deal(game)
        if action == "rank" and not game.over:
            return _ranking(game)
        if action == "hint" and (move := game.hint()) is not None:
            return {"hint": move_cells(move, game.level.cols), "note": f"Hint: {move_text(move)}"}
        if action == "undo" and game.turns:
            game.undo()
            self._publish(game)
        elif action == "undo" and self._earlier:
            self._publish(self._earlier.pop())
        return None

    def _play(self, game: Game, cells: list[int]) -> dict[str, Any] | None:
        start, end = (divmod(cell, game.level.cols) for cell in cells)
        try:
            game.play(Move(*start, *end))
        except IllegalMoveError as error:
            return {"refused": cells, "note": str(error)}
        self._publish(game, moved=True)
        return None

    def _deal(self, game: Game) -> None:
        dealt = Game(game.level, rng=game.seed, number=game.number + 1)
        self._earlier.append(self._game)
        self._publish(dealt)


def _ranking(game: Game) -> dict[str, Any]:
    """The best moves by their chance to win, or in a level without goals by the score that they lead to."""
    bot = bot_for(None, [game.level])
    table = game.rank_moves(bot, n_games=RANKING_GAMES, rng=game.seed, progress=False)
    has_goals, top_score = bool(game.level.goals), table["mean_score"].max() or 1
    ranks = [
        {
            "cells": move_cells(row.move, game.level.cols),
            "move": move_text(row.move),
            "share": row.win_rate if has_goals else row.mean_score / top_score,
            "result": f"{percent(row.win_rate, 0)} ({percent_range((row.win_rate_low, row.win_rate_high))})"
            if has_goals
            else f"{row.mean_score:,.0f} points",
        }
        for row in table.head(_RANKS_SHOWN).itertuples()
    ]
    measure = "chance to win" if has_goals else "mean score"
    note = f"The best {len(ranks)} of {len(table)} moves, by the {bot} bot's {measure}"
    return {"ranks": ranks, "hint": ranks[0]["cells"], "note": note}
