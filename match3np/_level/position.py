"""A board's contents, which can show themselves."""

from match3np._board.contents import Contents
from match3np._render.png import Pictured
from match3np._render.svg import position_svg
from match3np._render.terminal import position_text


class Position(Contents, Pictured):
    """What every cell holds, as read-only planes of shape (rows, cols)."""

    def __repr__(self) -> str:
        return position_text(self)

    def _repr_svg_(self) -> str:
        return position_svg(self)
