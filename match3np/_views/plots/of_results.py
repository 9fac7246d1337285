"""Plots of one level: of a run of games, and of advice."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, Cell
from match3np._core.statistics import Distribution
from match3np._core.text import counted
from match3np._level.flow import cells_of
from match3np._level.level import Level
from match3np._studies.designing.suggest import Advice
from match3np._studies.results.printout import interval_name, level_title, percent
from match3np._studies.results.results import Results
from match3np._views.plots import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def board_map(
    ax: "Axes | None", level: Level, values: NDArray[np.float64], shades: Sequence[str], texts: Mapping[Cell, str]
) -> "Axes":
    """Two `shades` run from 0 to the highest value, and three from minus that through 0."""
    from matplotlib.colors import LinearSegmentedColormap

    rows, cols = level.shape
    ax = axes.axes(ax, (max(3.6, 0.42 * cols + 1.1), 0.42 * rows + 1.2))
    is_hole = level._layout.start.board == HOLE
    shown, top = np.ma.masked_where(is_hole, values), abs(values).max() or 1
    colors, bottom = LinearSegmentedColormap.from_list("cells", shades, N=255), -top if len(shades) == 3 else 0
    edges = np.arange(cols + 1) - 0.5, np.arange(rows + 1) - 0.5
    ax.pcolormesh(*edges, shown, cmap=colors, vmin=bottom, vmax=top, edgecolors=ax.get_facecolor(), linewidth=1.5)
    for (row, col), text in texts.items():
        ink = "white" if abs(values[row, col]) > 0.65 * top else None
        ax.text(col, row, text, ha="center", va="center", color=ink, fontsize=8 if max(rows, cols) <= 10 else 6)
    ax.set(aspect="equal", xticks=range(cols), yticks=range(rows), ylim=(rows - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0, labelsize="small", labelcolor=axes.MUTED)
    ax.grid(visible=False)
    return ax


if TYPE_CHECKING:
    from matplotlib.axes import Axes

# For each distribution of a Results: what its values are, and what it counts.
_DISTRIBUTIONS = {
    "score": ("Score", "games"),
    "moves_used": ("Moves used", "games"),
    "moves_left": ("Moves left", "wins"),
    "lost_percent": ("Progress on the goals (%)", "losses"),
    "worst_goal_percent": ("Progress on the goal furthest from done (%)", "losses"),
    "cascade_depth": ("Waves in a move", "moves"),
    "shuffles": ("Shuffles", "games"),
}
_MAPS = {
    "cleared": ("Times cleared in a game", "#4450dc"),
    "unfinished": ("Share of losses with work left here", "#d82a4c"),
}
_MOST_BARS = 50
_BAR_SHARE = 0.88  # of its bin
_TAIL = 0.999  # rarer values than this share one bar, or a single outlier would flatten the rest


def win_rate(results: Results, *, ax: "Axes | None" = None, label: str | None = None) -> "Axes":
    """The win rate at each move limit, with its interval as a band and a dot at the level's own limit.

    Draw several results on one `ax` to compare them. `label` names the line, which by default has its bot's name.
    """
    axes.checked("results", results, Results, "simulate")
    ax = axes.axes(ax)
    curve = results.win_rate_by_moves()
    name = axes.literal(results.bot if label is None else label)
    name += f": {percent(results.win_rate)} in {counted(results.level.moves, 'move')}" if results.level.goals else ""
    color = ax.plot(curve["moves"], curve["win_rate"], linewidth=2.2, label=name)[0].get_color()
    ax.fill_between(curve["moves"], curve["win_rate_low"], curve["win_rate_high"], color=color, alpha=0.22, linewidth=0)
    limit, rate, (low, high) = results.level.moves, results.win_rate, results.win_rate_ci()
    ax.vlines(limit, 0, rate, color=axes.MUTED, linestyle=":", linewidth=1)
    ax.errorbar(
        limit, rate, [[max(rate - low, 0)], [max(high - rate, 0)]], fmt="o", color=color, clip_on=False, zorder=3
    )
    if not results.level.goals:
        axes.say_empty(ax, "The level has no goals, so no game is won")
    ax.set_ylim(0, 1.02)
    axes.frame(ax, _title(ax, results), "Move limit", f"Win rate, with {interval_name(results.confidence)}")
    axes.in_percent(ax.yaxis)
    axes.in_whole_numbers(ax.xaxis)
    axes.legend_if_several(ax, always=True)
    return ax


def distribution(results: Results, of: str = "score", *, ax: "Axes | None" = None, label: str | None = None) -> "Axes":
    """A histogram of score, moves_used, moves_left, lost_percent, worst_goal_percent, cascade_depth or shuffles.

    If the values spread too far for a bar each, the last bar also holds the highest 0.1%.
    """
    axes.checked("results", results, Results, "simulate")
    x_label, unit = axes.choice("of", of, _DISTRIBUTIONS)
    ax = axes.axes(ax)
    spread: Distribution = getattr(results, of)
    if spread.n:
        edges, shares = _bins(spread, ax.containers[0][0].get_width() / _BAR_SHARE if ax.containers else None)
        name = axes.literal(results.bot if label is None else label)
        widths = np.diff(edges)
        bars = ax.bar(
            edges[:-1] + widths / 2, shares, _BAR_SHARE * widths, alpha=0.7 if ax.containers else 0.9, label=name
        )
        _mark_mean(ax, spread.mean, bars[0].get_facecolor())
        ax.margins(y=0.12)
    else:
        axes.say_empty(ax, f"No {unit}")
    axes.frame(ax, _title(ax, results), x_label, f"Share of {unit}")
    axes.in_percent(ax.yaxis)
    axes.in_whole_numbers(ax.xaxis)
    axes.legend_if_several(ax, always=label is not None)
    return ax


def _mark_mean(ax: "Axes", mean: float, color: Any) -> None:
    ax.axvline(mean, color=color, linestyle=":", linewidth=1.2)
    text = f"mean {mean:,.{2 if mean < 10 else 1 if mean < 100 else 0}f}"
    place: dict[str, Any] = {"xycoords": ax.get_xaxis_transform(), "textcoords": "offset points", "va": "top"}
    ax.annotate(text, (mean, 1), (4, 12 - 12 * len(ax.containers)), fontsize="small", **place)


def _bins(spread: Distribution, earlier_width: float | None) -> tuple[NDArray[Any], NDArray[Any]]:
    """Bins that each hold equally many possible values: scores in tens would otherwise give a jagged plot."""
    offsets = spread.values - spread.values[0]
    stride = int(np.gcd.reduce(offsets)) or 1
    steps = offsets // stride
    if steps[-1] >= _MOST_BARS:
        steps = np.minimum(steps, (int(spread.quantile(_TAIL)) - spread.values[0]) // stride)
    steps_in_bin = math.ceil((int(steps[-1]) + 1) / _MOST_BARS)
    if earlier_width and earlier_width / stride > steps_in_bin / 4:  # heights compare only if the bins are as wide
        steps_in_bin = max(round(earlier_width / stride), 1)
    shares = np.bincount(steps // steps_in_bin, spread.counts) / spread.n
    return spread.values[0] + float(stride) * (np.arange(len(shares) + 1.0) * steps_in_bin - 0.5), shares


def heat_map(results: Results, of: str = "cleared", *, ax: "Axes | None" = None) -> "Axes":
    """The board, shaded by how often each cell is `cleared` in a game, or left `unfinished` in a lost one."""
    axes.checked("results", results, Results, "simulate")
    meaning, shade = axes.choice("of", of, _MAPS)
    values = getattr(results, f"{of}_map")
    digits = 1 if values.max() < 100 else 0

    def text(value: float) -> str:
        return f"{value:.{digits}f}" if of == "cleared" else f"{value:.0%}" if value > 0.005 else "<1%"

    shades = [f"{shade}18", shade]  # from nearly clear, to suit any ground
    ax = board_map(ax, results.level, values, shades, {cell: text(values[cell]) for cell in cells_of(values)})
    if not values.any():
        axes.say_empty(ax, "No goal left\nwork in a cell")
    ax.set_xlabel(meaning)
    ax.set_title(_title(ax, results), loc="left", fontweight="bold", fontsize="medium")
    return ax


def _title(ax: "Axes", results: Results) -> str:
    """The level and the bot, or only what this run has in common with those drawn before it."""
    parts = [axes.literal(level_title(results.level)), axes.literal(results.bot)]
    if len(ax.get_legend_handles_labels()[0]) > 1:
        parts = [part for part in parts if part in ax.get_title(loc="left").split(" · ")]
    return " · ".join(parts)


if TYPE_CHECKING:
    from matplotlib.axes import Axes


def hard_cells(advice: Advice, *, ax: "Axes | None" = None) -> "Axes":
    """The board, shaded by the moves that each cell costs, with its mirror images. Edited cells are framed."""
    from matplotlib.patches import Rectangle

    level = axes.checked("advice", advice, Advice, "suggest").baseline.level
    costs = advice.cost_map
    texts = {cell: f"{costs[cell]:.1f}" if costs[cell] else "·" for cell in cells_of(~np.isnan(costs))}
    ax = board_map(ax, level, np.nan_to_num(costs), [axes.PALETTE[4], f"{axes.MUTED}28", axes.ALERT], texts)
    edited = cells_of(advice._changed)
    for row, col in edited:
        ax.add_patch(Rectangle((col - 0.44, row - 0.44), 0.88, 0.88, fill=False, ec=axes.PALETTE[0], linewidth=1.5))
    ax.set_xlabel("Moves that a cell costs, with its mirror images" + "\nFramed cells are edited" * bool(edited))
    ax.set_title(axes.literal(level_title(level)), loc="left", fontweight="bold", fontsize="medium")
    return ax
