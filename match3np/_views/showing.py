"""The text and the picture of each object that shows itself, and the frames that environments render."""

import sys
from functools import lru_cache
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from match3np._core.arguments import nearest
from match3np._core.text import printable
from match3np._level.level import Level, headline
from match3np._level.position import Position
from match3np._play.episodes import Episodes, LevelChoice
from match3np._play.game import Game
from match3np._play.turns import Turn, Wave
from match3np._views.pictures.png import pixels_of
from match3np._views.pictures.scene import fixtures_of
from match3np._views.pictures.svg import CARD, position_svg, turn_svg
from match3np._views.pictures.terminal import position_text, routes_text, wants_color

_MOST_WAVES_SHOWN = 12


def text_of(shown: object) -> str:
    color = wants_color(sys.stdout)
    match shown:
        case Position():
            return position_text(shown)
        case Level(_layout=layout):
            board = position_text(layout.start, dealt=layout.dealt, color=color)
            return "\n".join([printable(headline(shown)), board, *routes_text(layout.start.board, fixtures_of(shown))])
        case Game():
            return f"{shown._status()}\n{position_text(shown.position, color=color)}"
        case Turn():
            return f"{shown._summary()}\n{position_text(shown.after, color=color)}"
    return repr(shown)


def svg_of(shown: object) -> str:
    match shown:
        case Position():
            return position_svg(shown)
        case Level(_layout=layout):
            return position_svg(layout.start, dealt=layout.dealt, caption=headline(shown), **fixtures_of(shown))
        case Game():
            return position_svg(shown.position, caption=shown._status(), **fixtures_of(shown.level))
        case Wave():
            hit = shown.before, f"Hit: +{shown.score:,}", shown.hit
            return turn_svg([hit, (shown.after, "After the fall", None)])
    assert isinstance(shown, Turn)
    return _move_and_waves(shown)


def _move_and_waves(turn: Turn) -> str:
    moved = np.zeros(turn.before.board.shape, bool)
    moved[turn.move[:2]] = moved[turn.move[2:]] = True
    first = turn.waves[:_MOST_WAVES_SHOWN]
    waves = [(wave.before, f"Wave {n}: +{wave.score:,}", wave.hit) for n, wave in enumerate(first, 1)]
    last = "After" if len(first) == len(turn.waves) else f"After {len(turn.waves):,} waves"
    return turn_svg([(turn.before, "Move", moved), *waves, (turn.after, last, None)])


Frame = str | NDArray[np.uint8]

RENDER_MODES = ("ansi", "rgb_array")


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"there is no render_mode {mode!r}{nearest(mode, RENDER_MODES)}")
    return mode


def frames(episodes: Episodes, mode: str) -> tuple[Frame, ...]:
    """One frame for each slot."""
    observation, info = episodes.observe()
    drawn = list[Frame]()
    for slot in range(episodes.n):
        level, position = episodes.level(slot), episodes.batch.position(slot)
        status = (info["end_reason"][slot] or f"moves left {observation['moves_left'][slot, 0]}").replace("_", " ")
        if level.goals:
            status += f", goals {int(100 * observation['goals'][slot, : len(level.goals)].mean())}%"
        caption = f"{status}\nscore {info['score'][slot]:,}"  # too short to wrap, so that all frames have one size
        if mode == "ansi":
            drawn.append(f"{position_text(position)}\n{caption}")
        else:
            pixels = pixels_of(position_svg(position, caption=caption, **fixtures_of(level)), CARD)
            drawn.append(_enlarged(pixels, _largest_frame(episodes.choice)) if episodes.choice.is_set else pixels)
    return tuple(drawn)


@lru_cache(maxsize=4)
def _largest_frame(choice: LevelChoice) -> NDArray[np.int64]:
    tallest, widest = (max(choice.levels, key=attrgetter(side)) for side in ("rows", "cols"))
    svgs = (position_svg(each._layout.start, caption="0\n0", **fixtures_of(each)) for each in (tallest, widest))
    return np.max([pixels_of(svg, CARD).shape for svg in svgs], axis=0)


def _enlarged(pixels: NDArray[np.uint8], shape: NDArray[np.int64]) -> NDArray[np.uint8]:
    """A video needs frames of one size."""
    pixels = pixels[: shape[0], : shape[1]]
    return np.pad(pixels, [(0, room) for room in shape - pixels.shape], "edge")
