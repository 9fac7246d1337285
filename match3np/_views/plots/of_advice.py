"""The plot of advice on a level."""

from typing import TYPE_CHECKING

import numpy as np

from match3np._core.cells import HOLE
from match3np._results.wording import level_title
from match3np._studies.advice.result import Advice
from match3np._views.plots import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def hard_cells(advice: Advice, *, ax: "Axes | None" = None) -> "Axes":
    """The board, shaded by the moves that each cell costs, with its mirror images. Edited cells are framed."""
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.patches import Rectangle

    level = axes.checked("advice", advice, Advice, "suggest").before.level
    rows, cols = level.shape
    ax = axes.axes(ax, (max(3.6, 0.42 * cols + 1.1), 0.42 * rows + 1.2))
    costs = np.ma.masked_where(level._layout.start.board == HOLE, np.nan_to_num(advice.cell_map))
    top = abs(costs).max() or 1
    colors = LinearSegmentedColormap.from_list("costs", [axes.PALETTE[4], f"{axes.MUTED}28", axes.ALERT], N=255)
    edges = np.arange(cols + 1) - 0.5, np.arange(rows + 1) - 0.5
    ax.pcolormesh(*edges, costs, cmap=colors, vmin=-top, vmax=top, edgecolors=ax.get_facecolor(), linewidth=1.5)
    for row, col in np.argwhere(~np.isnan(advice.cell_map)):
        cost = advice.cell_map[row, col]
        style = {"color": "white" if abs(cost) > 0.65 * top else None, "fontsize": 8 if max(rows, cols) <= 10 else 6}
        ax.text(col, row, f"{cost:.1f}" if cost else "·", ha="center", va="center", **style)  # type: ignore[arg-type]
    for row, col in np.argwhere(advice._changed):
        ax.add_patch(
            Rectangle((col - 0.44, row - 0.44), 0.88, 0.88, fill=False, edgecolor=axes.PALETTE[0], linewidth=1.5)
        )
    meaning = "Moves that a cell costs, with its mirror images" + "\nFramed cells are edited" * bool(
        advice._changed.any()
    )
    ax.set(aspect="equal", xticks=range(cols), yticks=range(rows), xlabel=meaning, ylim=(rows - 0.5, -0.5))
    ax.set_title(axes.literal(level_title(level)), loc="left", fontweight="bold", fontsize="medium")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0, labelsize="small", labelcolor=axes.MUTED)
    ax.grid(visible=False)
    return ax
