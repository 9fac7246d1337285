"""The frames that environments render: the same text and pictures as everywhere else."""

import numpy as np
from numpy.typing import NDArray

from match3np._core.arguments import nearest
from match3np._env.episodes import Episodes
from match3np._render.png import pixels_of
from match3np._render.svg import CARD, position_svg
from match3np._render.terminal import position_text

Frame = str | NDArray[np.uint8]

RENDER_MODES = ("ansi", "rgb_array")


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"there is no render_mode {mode!r}{nearest(mode, RENDER_MODES)}")
    return mode


def frames(episodes: Episodes, mode: str) -> tuple[Frame, ...]:
    """One frame for each slot."""
    observation, info = episodes.observe()
    fixtures, drawn = episodes.level._fixtures(), list[Frame]()
    for slot in range(episodes.n):
        position = episodes.batch.position(slot)
        status = (info["end_reason"][slot] or f"moves left {observation['moves_left'][slot]}").replace("_", " ")
        if episodes.level.goals:
            status += f", goals {int(100 * observation['goals'][slot].mean())}%"
        caption = f"{status}\nscore {info['score'][slot]:,}"  # too short to wrap, so that all frames have one size
        if mode == "ansi":
            drawn.append(f"{position_text(position)}\n{caption}")
        else:
            drawn.append(pixels_of(position_svg(position, caption=caption, **fixtures), CARD))
    return tuple(drawn)
