"""The plot of a funnel."""

from typing import TYPE_CHECKING

import numpy as np

from match3np._views.plots import axes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

SIZE = (8, 4.2)
_COLUMNS = {"order", "attempts", "players_left", "players_left_low", "players_left_high"}


def funnel(table: "pd.DataFrame", *, ax: "Axes | None" = None) -> "Axes":
    """The share of players left after each level, over bars of the attempts there. `table` is from `m3.funnel`."""
    if not _COLUMNS.issubset(getattr(table, "columns", ())):
        raise TypeError(f"table must be what funnel returns, with the columns {', '.join(sorted(_COLUMNS))}")
    ax = axes.axes(ax, SIZE)
    behind, order = ax.twinx(), table["order"]
    attempts = table["attempts"].where(np.isfinite(table["attempts"]))
    behind.bar(order, attempts, 0.7, color=axes.MUTED, alpha=0.35, linewidth=0)
    behind.set(ylabel="Attempts a player (bars)", ylim=(0, 2.5 * np.fmax(attempts.max(), 1)))
    behind.spines["top"].set_visible(False)
    ax.set_zorder(behind.get_zorder() + 1)
    ax.patch.set_visible(False)
    (line,) = ax.plot(
        order, table["players_left"], marker="o", markersize=4.5 if len(table) <= 60 else 0, clip_on=False
    )
    low, high = table["players_left_low"], table["players_left_high"]
    ax.fill_between(order, low, high, color=line.get_color(), alpha=0.22, linewidth=0)
    chance = table.attrs.get("quit_chance")
    assumed = "" if chance is None else f", if {100 * chance:g}% quit after a loss"
    axes.frame(ax, f"A model of who is left{assumed}", "Level", "Players left")
    ax.set_ylim(0, 1.02)
    axes.in_percent(ax.yaxis)
    axes.in_whole_numbers(ax.xaxis)
    return ax
