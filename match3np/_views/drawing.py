"""`draw`: boards, positions, levels and games as one picture."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._arrays.boards import as_stack
from match3np._core.files import AnyPath, as_path, replacing
from match3np._core.showing import Pictured
from match3np._core.text import printable
from match3np._level.level import Level
from match3np._level.position import Position
from match3np._play.game import Game
from match3np._play.turns import Turn, Wave
from match3np._views.pictures.png import png_of, with_generator
from match3np._views.pictures.scene import fixtures_of
from match3np._views.pictures.svg import Panel, turn_svg
from match3np._views.pictures.terminal import position_text, wants_color

MAX_BOARDS = 40
_MAX_DRAWN_SIDE = 128
_MAX_DRAWN_CELLS = _MAX_DRAWN_SIDE**2
PICTURE_KINDS = ("svg", "png", "")  # the endings of a picture's name
_PNG_ZOOM = 2
_WHOLE = (Position, Level, Game, Turn, Wave)


class Picture(Pictured):
    """Shows itself in a notebook, prints as text, and saves as SVG or PNG. `match3np.draw` makes one."""

    def __init__(self, svg: str, text: Callable[[], str]) -> None:
        self._svg, self._text = svg, text

    def save(self, path: AnyPath) -> None:
        """Write the picture to a file: as PNG if its name ends in .png, at twice the size, and else as SVG."""
        if (kind := as_path(path).suffix.lower()[1:]) not in PICTURE_KINDS:
            raise ValueError(f"{path} ends in .{kind}, but pictures are saved as SVG or PNG; end it in .svg or .png")
        data = png_of(self._svg, zoom=_PNG_ZOOM, any_font=True) if kind == "png" else f"{self._svg}\n".encode()
        with replacing(path) as temporary:
            temporary.write_bytes(with_generator(data) if kind == "png" else data)

    def _repr_svg_(self) -> str:
        return self._svg

    def __repr__(self) -> str:
        return self._text()


def draw(boards: Any, *, highlight: ArrayLike | None = None, captions: str | Iterable[object] | None = None) -> Picture:
    """A picture of one board or a stack, of a Position, Level, Game, Turn or Wave, or of a list of those.

    `highlight` is a bool mask for all the boards or one for each, and `captions` one text for each. The picture has the
    first 40 boards at most, and 16,384 cells; of a board with a longer side than 128 it has the top left corner. It
    says so if it leaves anything out.
    """
    if isinstance(boards, Level | Game | Turn) and highlight is None and captions is None:
        # A game goes on, but its picture must not.
        still = boards.copy() if isinstance(boards, Game) else boards
        return Picture(still._repr_svg_(), still.__str__)
    panels, leading = _panels(boards)
    count = int(np.prod(leading))
    if highlight is not None:
        masks = _masks(highlight, panels, leading)
        panels = [panel._replace(highlight=mask) for panel, mask in zip(panels, masks, strict=True)]
    if captions is not None:
        texts = _captions(captions, count)
        panels = [panel._replace(caption=text) for panel, text in zip(panels, texts, strict=False)]
    shown, note = _within_limits(panels, count)
    return Picture(turn_svg(shown, note=note), lambda: _text(shown, note))


def _panels(boards: Any) -> tuple[list[Panel], tuple[int, ...]]:
    """The first boards, and the leading shape of all."""
    if isinstance(boards, _WHOLE):
        return [_panel(boards)], ()
    if isinstance(boards, list | tuple) and boards and _is_whole(boards[0]):
        return [_panel(subject) for subject in boards[:MAX_BOARDS]], (len(boards),)
    stack, leading = as_stack(boards)
    indices = (str(list(index)) if leading else "" for index in np.ndindex(leading))
    return [Panel(_bare(board), index) for board, index in zip(stack[:MAX_BOARDS], indices, strict=False)], leading


def _is_whole(entry: object) -> bool:
    """Whether the entry of a list is a board of its own, so that the entries may differ in kind and size."""
    return isinstance(entry, _WHOLE) or (isinstance(entry, np.ndarray) and entry.ndim == 2)


def _panel(subject: Any) -> Panel:
    if isinstance(subject, Position):
        return Panel(subject)
    if isinstance(subject, Wave):
        return Panel(subject.before, highlight=subject.hit)
    if isinstance(subject, Turn):
        return Panel(subject.after)
    if isinstance(subject, Game):
        return Panel(subject.position, subject.level.name, fixtures=fixtures_of(subject.level))
    if isinstance(subject, Level):
        return Panel(subject._layout.start, subject.name, dealt=subject._layout.dealt, fixtures=fixtures_of(subject))
    stack, leading = as_stack(subject)
    if leading:
        raise ValueError(f"a list of boards holds an array of shape {np.shape(subject)}, but each must be one board")
    return Panel(_bare(stack[0]))


def _bare(board: NDArray[np.int8]) -> Position:
    return Position(board.copy(), np.zeros_like(board))


def _masks(highlight: Any, panels: list[Panel], leading: tuple[int, ...]) -> list[NDArray[np.bool_] | None]:
    """A mask for each panel. A list may have masks of different sizes, and None for a board without one."""
    if isinstance(highlight, list | tuple) and any(mask is None or _is_whole(mask) for mask in highlight[:1]):
        if len(highlight) != np.prod(leading):
            raise ValueError(f"highlight has {len(highlight):,} masks, but there are {np.prod(leading):,.0f} boards")
        pairs = zip(highlight, panels, strict=False)
        return [None if mask is None else _masks(np.asarray(mask), [panel], ())[0] for mask, panel in pairs]
    masks = np.asarray(highlight)
    if masks.dtype != bool:
        raise TypeError(f"highlight must hold bools, not {masks.dtype.name}")
    for shape in {panel.position.board.shape for panel in panels}:
        if masks.shape not in (shape, leading + shape):
            raise ValueError(f"highlight has shape {masks.shape}, but the boards have shape {leading + shape}")
    each = np.broadcast_to(masks, leading + masks.shape[-2:])
    return [each[index].copy() for index, _ in zip(np.ndindex(leading), panels, strict=False)]


def _captions(captions: str | Iterable[object], count: int) -> list[str]:
    if not isinstance(captions, Iterable):
        raise TypeError(f"captions is {captions!r}, but must be a text for each board")
    texts = [captions] if isinstance(captions, str) else list(captions)
    if len(texts) != count:
        raise ValueError(f"captions has {len(texts):,} texts, but needs one for each of {count:,} boards")
    return [str(text) for text in texts[:MAX_BOARDS]]


def _within_limits(panels: list[Panel], count: int) -> tuple[list[Panel], str]:
    cells = np.cumsum([panel.position.board[:_MAX_DRAWN_SIDE, :_MAX_DRAWN_SIDE].size for panel in panels])
    kept = panels[: np.count_nonzero(cells <= _MAX_DRAWN_CELLS)]
    notes = [f"The first {len(kept)} of {count:,} boards"] if len(kept) < count else [] if count else ["No boards"]
    if any(max(panel.position.board.shape) > _MAX_DRAWN_SIDE for panel in kept):
        notes.append(f"Only the first {_MAX_DRAWN_SIDE} rows and columns")
    return [_cropped(panel) for panel in kept], "\n".join(notes)


def _cropped(panel: Panel) -> Panel:
    corner = np.s_[:_MAX_DRAWN_SIDE, :_MAX_DRAWN_SIDE]
    if max(panel.position.board.shape) <= _MAX_DRAWN_SIDE:
        return panel
    whole = panel.position
    sheets = tuple(sheet._replace(layers=sheet.layers[corner]) for sheet in whole._sheets)
    position = Position._of(whole.board[corner], whole.specials[corner], sheets, whole._specials)
    return panel._replace(position=position, highlight=None if panel.highlight is None else panel.highlight[corner])


def _text(panels: Sequence[Panel], note: str) -> str:
    color = wants_color(sys.stdout)
    blocks = [
        (f"{printable(panel.caption)}\n" if panel.caption else "")
        + position_text(panel.position, dealt=panel.dealt, color=color, highlight=panel.highlight)
        for panel in panels
    ]
    return "\n\n".join(filter(None, [*blocks, note]))


def still_bundle(subject: object) -> dict[str, Any]:
    picture = draw(subject)
    return {"text/plain": repr(picture), "image/svg+xml": picture._repr_svg_(), "image/png": picture._repr_png_()}
