"""Self-contained HTML pages: the templates, and plots that follow the reader's light or dark theme."""

import html
import io
import json
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.files import AnyPath, write_text
from match3np._core.text import printable
from match3np._level.level import Level, headline
from match3np._play.game import Game
from match3np._studies.results.printout import level_title
from match3np._views.browser import PLAYER_SCRIPTS, asset, film
from match3np._views.narration import ending_text
from match3np._views.pictures.scene import fixtures_of
from match3np._views.pictures.svg import position_svg

# Plots are drawn in colors that nothing else uses, which then give way to the page's own.
_INK, _SOFT, _GROUND = "#010203", "#030201", "#fdfcfb"
_PLOT_STYLE = {
    **dict.fromkeys(("axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), _SOFT),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), "#8a90a6"),
    **{"text.color": _INK, "axes.facecolor": _GROUND},
    **{"svg.fonttype": "none", "svg.hashsalt": "match3np", "font.size": 9.5},
}
PLOT_SIZE = (4.5, 2.8)  # in inches: small, so that its text can still be read on a phone
_POINTS_AN_INCH = 72
PAGE_KINDS = ("html", "htm", "")  # the endings of a page's name


class Page(NamedTuple):
    html: str
    answer: str  # the sentence that it leads with

    def save(self, path: AnyPath) -> None:
        write_text(path, self.html)


def page(template: str, answer: str, **contents: Any) -> Page:
    """A whole page. The templates escape every value that they don't mark as safe."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_function"] = lambda value, **_: json.dumps(value, separators=(",", ":"))
    style, script = asset("report.css", "player.css"), asset(*PLAYER_SCRIPTS, "report.js", "pack.js")
    return Page(
        environment.get_template(template).render(style=style, script=script, answer=answer, **contents), answer
    )


def replay_page(game: Game, about: str) -> Page:
    """A page with one game to watch."""
    title = printable(level_title(game.level))
    return page("replay.html", ending_text(game), title=title, replays=[{"film": film(game, about)}])


def marked_board(level: Level, marked: NDArray[np.bool_], caption: str = "") -> str:
    layout = level._layout
    caption = caption or headline(level).removeprefix(f"{level.name}: ")
    return position_svg(layout.start, dealt=layout.dealt, caption=caption, highlight=marked, **fixtures_of(level))


class Point(NamedTuple):
    """One of a plot's, which tells its name and leads to a place on the page."""

    x: float
    y: float
    link: str
    label: str
    mark: str


def plot_svg(draw: Callable[..., object], size: tuple[float, float] = PLOT_SIZE, points: Sequence[Point] = ()) -> str:
    """What `draw(ax=ax)` draws, as an element for a page, without its title. No pyplot, so no window opens."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _PLOT_STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text, in fonts of its own
        figure = Figure(figsize=size, layout="constrained")
        ax = figure.subplots()
        draw(ax=ax)
        ax.set_title("", loc="left")
        text = io.StringIO()
        figure.savefig(
            text, format="svg", dpi=200, transparent=True, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    shares = (ax.transData - figure.transFigure).transform(np.reshape([point[:2] for point in points], (-1, 2)))
    places = (shares * (1, -1) + (0, 1)) * size * _POINTS_AN_INCH
    radius = min(max(size[0] * _POINTS_AN_INCH / (2 * len(points) + 1), 1.8), 4.5)
    links = (
        f'<a href="{point.link}" tabindex="-1"><circle class="{point.mark.replace(" ", "-")}" cx="{x:.1f}" '
        f'cy="{y:.1f}" r="{radius:.1f}"/><title>{html.escape(point.label)}</title></a>'
        for point, (x, y) in zip(points, places, strict=True)
    )
    return f"{_for_inlining(text.getvalue()).rstrip().removesuffix('</svg>')}{''.join(links)}</svg>"


def _for_inlining(svg: str) -> str:
    """Drop what would leak into the page or clash with another plot: the style sheet, the fonts, the groups' ids."""
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # Only tags are edited, since the text between them may be a user's.
    return re.sub(r"<[^>]+>", lambda tag: _restyled(tag[0]), svg).replace("<svg", '<svg class="plot"', 1)


def _restyled(tag: str) -> str:
    tag = tag.replace(_INK, "var(--ink)").replace(_SOFT, "var(--soft)").replace(_GROUND, "var(--card)")
    tag = re.sub(r'^<g id="[^"]*"', "<g", tag)
    return re.sub(r"'DejaVu Sans'[^;\"]*", "system-ui, sans-serif", tag)
