"""Self-contained HTML pages: the templates, and plots that follow the reader's light or dark theme."""

import io
import json
import re
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from match3np._core.files import AnyPath, write_text
from match3np._core.text import printable
from match3np._play.game import Game
from match3np._studies.results.printout import level_title
from match3np._views.browser import PLAYER_SCRIPTS, asset, film
from match3np._views.narration import ending_text

# Plots are drawn in colors that nothing else uses, which then give way to the page's own.
_INK, _SOFT, _GROUND = "#010203", "#030201", "#fdfcfb"
_PLOT_STYLE = {
    **dict.fromkeys(("axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), _SOFT),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), "#8a90a6"),
    **{"text.color": _INK, "axes.facecolor": _GROUND},
    **{"svg.fonttype": "none", "svg.hashsalt": "match3np", "font.size": 9.5},
}
PLOT_SIZE = (4.5, 2.8)  # in inches: small, so that its text can still be read on a phone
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


def plot_svg(draw: Callable[..., object], size: tuple[float, float] = PLOT_SIZE) -> str:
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
    return _for_inlining(text.getvalue())


def _for_inlining(svg: str) -> str:
    """Drop what would leak into the page or clash with another plot: the style sheet, the fonts, the groups' ids."""
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # Only tags are edited, since the text between them may be a user's.
    return re.sub(r"<[^>]+>", lambda tag: _restyled(tag[0]), svg).replace("<svg", '<svg class="plot"', 1)


def _restyled(tag: str) -> str:
    tag = tag.replace(_INK, "var(--ink)").replace(_SOFT, "var(--soft)").replace(_GROUND, "var(--card)")
    tag = re.sub(r'^<g id="[^"]*"', "<g", tag)
    return re.sub(r"'DejaVu Sans'[^;\"]*", "system-ui, sans-serif", tag)
