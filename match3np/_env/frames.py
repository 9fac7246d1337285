"""The frames that environments render: the same text and pictures as everywhere else."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from match3np._core.arguments import nearest, require_extra
from match3np._env.episodes import Episodes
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
    layout, drawn = episodes.level._layout, list[Frame]()
    exits = layout.exits if "ingredients" in episodes.level.goals else ()
    for slot in range(episodes.n):
        position = episodes.batch.position(slot)
        status = (info["end_reason"][slot] or f"moves left {observation['moves_left'][slot]}").replace("_", " ")
        if episodes.level.goals:
            status += f", goals {int(100 * observation['goals'][slot].mean())}%"
        caption = f"{status}\nscore {info['score'][slot]:,}"  # too short to wrap, so that all frames have one size
        if mode == "ansi":
            drawn.append(f"{position_text(position)}\n{caption}")
        else:
            drawn.append(_pixels(position_svg(position, exits=exits, portals=layout.portals, caption=caption)))
    return tuple(drawn)


def _pixels(svg: str) -> NDArray[np.uint8]:
    import matplotlib
    from matplotlib.image import imread

    # matplotlib's font, so that frames look alike everywhere, and have text on a server with no fonts.
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    png = require_extra("resvg_py", "env").svg_to_bytes(
        svg_string=svg,
        background=CARD,
        skip_system_fonts=True,
        font_files=[str(folder / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")],
        sans_serif_family="DejaVu Sans",
    )
    return np.rint(255 * imread(io.BytesIO(png))[..., :3]).astype(np.uint8)
