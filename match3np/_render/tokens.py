"""The tokens of tiles."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from match3np._board.contents import Contents
from match3np._core.cells import Special

# No level starts with a primed tile, so files have no token for one; these appear only in the middle of a move.
SPECIAL_TOKENS: dict[int, str] = {
    Special.NONE: "",
    Special.STRIPED_ROW: "h",
    Special.STRIPED_COLUMN: "v",
    Special.WRAPPED: "w",
    Special.FISH: "f",
    Special.COLOR_BOMB: "*",
    Special.PRIMED: "w!",
    Special.PRIMED_WIDE: "w!!",
}


def tile_tokens(position: Contents, dealt: NDArray[np.bool_] | None = None) -> list[list[str]]:
    """The token of each cell's tile, or "" where there is none. `dealt` marks the cells that await a color."""
    awaiting = np.zeros(position.board.shape, bool) if dealt is None else dealt
    rows = zip(position.board.tolist(), position.specials.tolist(), awaiting.tolist(), strict=True)
    return [list(map(_tile_token, *row)) for row in rows]


@cache
def _tile_token(color: int, special: int, awaiting: bool) -> str:
    if special == Special.COLOR_BOMB:
        return "*"
    return (str(color) if color > 0 else "?" if awaiting else "") + SPECIAL_TOKENS[special]
