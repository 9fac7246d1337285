"""The kernel's half of the editor: it holds the drafts, and answers the requests of `web/editor.js`."""

import os
import re
from pathlib import Path
from statistics import fmean
from typing import Any

import anywidget
import traitlets

from match3np._bots.bot import Bot
from match3np._core.arguments import flag, whole_number
from match3np._core.cells import MAX_SIDE
from match3np._core.errors import LevelError
from match3np._core.files import AnyPath, as_path, short_path
from match3np._level.level import Level
from match3np._views.browser import asset
from match3np._views.drawing import still_bundle
from match3np._views.widgets.estimates import Estimator
from match3np._views.widgets.level_file import LevelFile, WouldReplaceError
from match3np._views.widgets.painting import Dab, Painting, Stroke, painted
from match3np._views.widgets.panel import color_weights, panel

MAX_UNDOS = 500


class LevelEditor(anywidget.AnyWidget):
    """A level to edit in a notebook. `match3np.editor` makes one."""

    _esm = asset("board.js", "kernel.js", "editor_canvas.js", "editor_forms.js", "editor.js")
    _css = asset("player.css", "editor.css")
    _panel = traitlets.Dict().tag(sync=True)
    _estimate = traitlets.Dict().tag(sync=True)

    def __init__(self, file: LevelFile, unmet_goals: dict[str, Any], bot: Bot, seed: int) -> None:
        self._file, level = file, file.level
        first = Painting.of(level).with_keys(goals=unmet_goals) if unmet_goals else Painting.of(level)
        self._opened, self._drafts, self._undone = level, [first], list[Painting]()
        self._is_seen = False  # until the page's first request; an editor that nobody sees plays no games
        self._saved = self._drafts[0]
        self._at_hand = {*level._layout.obstacles, *level.obstacles}
        self._stroke: object = None  # the id of the stroke that made the last draft
        self._estimator = Estimator(bot, seed, lambda estimate: setattr(self, "_estimate", estimate))
        super().__init__(_panel=self._described())
        self.on_msg(self._answer)

    @property
    def level(self) -> Level:
        """The level as it stands. While it is invalid, this raises a LevelError that says why."""
        level, diagnostics = self._drafts[-1].verdict
        if level is None:
            raise LevelError(f"the level in the editor is not valid: {diagnostics[0].describe()}")
        return level

    def save(self, path: AnyPath | None = None, *, force: bool = False) -> None:
        """Write the level, by default to the file that it came from or was last saved to. Comments in that stay.

        Args:
            force: Replace another level, or one that was edited elsewhere. A file that is no level is never replaced.
        """
        if path is None and not self._file.is_writable:
            cause = "a file that can only be read" if self._file.path else "no file"
            raise ValueError(f'this level came from {cause}, so save needs a path, such as "level.toml"')
        target = Path(os.path.expanduser(as_path(self._file.path if path is None else path)))  # noqa: PTH111 (it never raises)
        self._file = self._file.saved(self.level, target, force=flag("force", force))
        self._show()
        self._saved = self._drafts[-1]
        self._panel = self._described()

    def close(self) -> None:
        self._estimator.cancel()
        super().close()

    def __repr__(self) -> str:
        return str(self._versions()[0])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options)
        return data | still_bundle(self._versions()[0]), metadata

    def _versions(self) -> list[Level]:
        """The valid ones, from the last to the first."""
        return [level for draft in reversed(self._drafts) if (level := draft.verdict[0])] or [self._opened]

    def _described(self) -> dict[str, Any]:
        draft, model = self._drafts[-1], self._versions()[0]
        self._at_hand |= {part.name for cell in draft.board.cells.values() for part in cell.parts}
        new_name = "-".join(re.findall(r"\w+", model.name.lower())) or "level"
        return panel(draft, model, self._at_hand) | {
            "can_undo": len(self._drafts) > 1,
            "can_redo": bool(self._undone),
            "file": short_path(self._file.path) if self._file.path and self._file.is_writable else f"{new_name}.toml",
            "is_changed": draft != self._saved,
        }

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """The page sends its next request only when this one is answered."""
        if request["action"] == "poll":  # Colab passes on nothing that another thread sends
            self.send({"estimate": self._estimate})
            return
        self._is_seen = True
        reply: dict[str, Any] = {}
        try:
            if request["action"] == "save":
                reply = self._save_from_page(request["path"].strip(), force=request["force"])
            else:
                self._edit(request)
                self._show()
        except (OSError, ValueError) as error:
            reply = {"note": str(error), "is_error": True}
        finally:
            self.send(reply)

    def _edit(self, request: dict[str, Any]) -> None:
        action, drafts, stroke = request["action"], self._drafts, request.get("stroke")
        if action == "undo" and len(drafts) > 1:
            self._undone.append(drafts.pop())
        elif action == "redo" and self._undone:
            drafts.append(self._undone.pop())
        elif action in ("paint", "set"):
            # A stroke is sent whole each time that it grows, and is one step to undo.
            kept = drafts[:-1] if stroke is not None and stroke == self._stroke else drafts
            draft = _edited(kept[-1], request)
            if draft != kept[-1]:
                self._drafts, self._undone, self._stroke = [*kept[-MAX_UNDOS:], draft], [], stroke
                return
            self._drafts = kept
        self._stroke = None

    def _show(self) -> None:
        """The last draft is shown and played as its file would give it."""
        if self._file.holder:
            self._drafts[-1] = self._drafts[-1].as_held(self._file.level, self._file.holder)
        self._estimator.cancel()
        with self.hold_sync():
            self._panel, self._estimate = self._described(), {}
        if self._is_seen and (level := self._drafts[-1].verdict[0]):
            self._estimator.start(level, next((other for other in self._versions() if other != level), None))

    def _save_from_page(self, name: str, *, force: bool) -> dict[str, Any]:
        if not name:
            raise ValueError("Type a name for the file, such as level.toml")
        try:
            self.save(name, force=force)
        except WouldReplaceError as error:
            return {"note": f"{error.loss}.", "is_error": True, "asks_about": name}
        return {"note": f"Saved {name}"}


def _edited(draft: Painting, request: dict[str, Any]) -> Painting:
    if request["action"] == "paint":
        dabs = [Dab(*dab) for dab in request["dabs"]]
        return painted(draft, Stroke(request["brush"], dabs, request["number"], *request["mirrors"]))
    key, value = request["key"], request["value"]
    if key == "size":
        return draft.resized(
            *(whole_number(side, n, 1, MAX_SIDE) for side, n in zip(("rows", "cols"), value, strict=True))
        )
    if key == "colors":
        weights = color_weights(draft)
        if not value:
            raise ValueError("A level needs colors")
        return draft.with_keys(colors={name: weights.get(name, fmean(weights.values())) for name in value})
    if key == "goals":
        amounts = [(goal["name"], _typed(goal["amount"]), goal["hits"]) for goal in value]
        return draft.with_keys(goals={name: {"hits": amount} if hits else amount for name, amount, hits in amounts})
    return draft.with_keys(moves=_typed(value))


def _typed(text: str) -> int | str:
    """What is no number stays text, for the level's checks to judge."""
    return int(text) if re.fullmatch(r"\s*-?[0-9]{1,30}\s*", text) else text
