"""The kernel's half of the widget: it holds the game, and answers the requests of `web/widget.js`."""

from typing import Any

import anywidget
import traitlets

from match3np._core.errors import IllegalMoveError, LevelError
from match3np._game.game import Game
from match3np._game.records import Move
from match3np._views.assets import PLAYER_SCRIPTS, asset
from match3np._views.film import film, move_cells
from match3np._views.narration import move_text


class GameWidget(anywidget.AnyWidget):
    """A game to play or watch in a notebook. `match3np.widget` makes one."""

    _esm = asset(*PLAYER_SCRIPTS, "widget.js")
    _css = asset("player.css")
    _film = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game) -> None:
        self._game = game
        super().__init__(_film=self._filmed(revision=0))
        self.on_msg(self._answer)

    @property
    def game(self) -> Game:
        """A copy of the game as it stands, with the moves made in the widget."""
        return self._game.copy()

    def __repr__(self) -> str:
        return str(self._game)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # A still picture stands in wherever widgets don't run, as in a notebook read on the web.
        data, metadata = super()._repr_mimebundle_(**options)
        return data | {"text/plain": repr(self), "image/svg+xml": self._game._repr_svg_()}, metadata

    def _filmed(self, revision: int, *, moved: bool = False) -> dict[str, Any]:
        game = self._game
        shown = film(game)
        steps = shown["steps"]
        if not game.turns and not game.over:
            steps[0]["note"] = "Drag a tile, or click two that are side by side"
        swaps = [move_cells(move, game.level.cols) for move in game.legal_moves()]
        return shown | {
            "revision": revision,
            "over": game.over,
            "moves_used": game.moves_used,
            "taps": [start for start, end in swaps if start == end],
            "fresh": next(n for n, step in enumerate(reversed(steps), 1) if "swap" in step) if moved else 0,
        }

    def _publish(self, *, moved: bool = False) -> None:
        self._film = self._filmed(self._film["revision"] + 1, moved=moved)

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        action = request.get("action") if request.get("revision") == self._film["revision"] else None
        if action == "play":
            self._play(request["cells"])
        elif action == "hint" and (move := self._game.hint()) is not None:
            self.send({"hint": move_cells(move, self._game.level.cols), "note": f"Hint: {move_text(move)}"})
        elif action == "undo" and self._game.turns:
            self._game.undo()
            self._publish()
        elif action == "deal":
            self._deal()

    def _play(self, cells: list[int]) -> None:
        start, end = (divmod(cell, self._game.level.cols) for cell in cells)
        try:
            self._game.play(Move(*start, *end))
        except IllegalMoveError as error:
            self.send({"refused": cells, "note": str(error)})
        else:
            self._publish(moved=True)

    def _deal(self) -> None:
        try:
            self._game = Game(self._game.level, rng=self._game.seed, number=self._game.number + 1)
        except LevelError as error:
            self.send({"note": str(error)})
        else:
            self._publish()
