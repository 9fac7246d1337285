"""Plots of comparisons, sweeps and funnels."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from match3np._studies.results.comparison import Comparison
from match3np._studies.results.printout import interval_name, level_title, percent
from match3np._studies.results.results import Results
from match3np._views.plots import axes
from match3np._views.sweep_tables import checked_table, heading, main_measure, varied, with_spikes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_NAMED_LEVELS = 30
_MOST_NAMED_LINES = 12
_MOST_JOINED = 300  # points; a line through more is a blur
_LETTERS_AN_INCH = 8


def comparison(comparison: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """Both sides' win rates with their intervals, under the paired difference. If one has no goals, mean scores."""
    axes.checked("comparison", comparison, Comparison, "compare")
    ax = axes.axes(ax, (6.4, 2.3))
    sides = comparison.baseline, comparison.variant
    by_wins = comparison._has_wins
    values = [side.win_rate if by_wins else side.score.mean for side in sides]
    ends = np.array([side.win_rate_ci() for side in sides]).T if by_wins else np.array([values, values])
    ax.barh([0, 1], values, 0.6, color=[axes.MUTED, axes.PALETTE[0]])
    for place, (value, low, high) in enumerate(zip(values, *ends, strict=True)):
        text = percent(value) if by_wins else f"{value:,.0f}"
        ink = ax.annotate(text, (high, place), (6, 0), textcoords="offset points", va="center").get_color()
        if by_wins:
            ax.plot([low, high], [place, place], color=ink, marker="|", linewidth=1.2)
    ax.set_yticks([0, 1], [_side_name("Baseline", *sides), _side_name("Variant", *reversed(sides))])
    ax.set(ylim=(1.6, -0.6), xlim=(0, 1.15 * ends.max() or 1))
    ax.tick_params(axis="y", length=0)
    axes.frame(ax, _difference(comparison, by_wins), "Win rate" if by_wins else "Mean score", "", grid="x")
    (axes.in_percent if by_wins else axes.in_whole_numbers)(ax.xaxis)
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(ax.get_xlim()[1], 1.001 if by_wins else np.inf)])
    return ax


def _side_name(side: str, own: Results, other: Results) -> str:
    """The side, and what sets it apart."""
    mine, theirs = ((level_title(run.level), f"{run.level.moves:,} moves", str(run.bot)) for run in (own, other))
    return "\n".join([side, *(axes.literal(a) for a, b in zip(mine, theirs, strict=True) if a != b)])


def _difference(comparison: Comparison, by_wins: bool) -> str:
    if by_wins:
        gain, low, high = (f"{100 * share:+.1f}" for share in (comparison.difference, *comparison.difference_ci()))
    else:
        gain, low, high = (
            f"{score:+,.0f}" for score in (comparison.score_difference, *comparison.score_difference_ci())
        )
    return f"{gain} {'points' if by_wins else 'in score'} ({interval_name(comparison.confidence)}: {low} to {high})"


def sweep(table: "pd.DataFrame", x: str | None = None, y: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
    """Column `y` of a sweep's table against column `x`, with a line for each value of whatever else varies.

    By default `x` is the first setting that varies, and `y` the win rate or, without goals, the mean score.
    """
    table = checked_table(table)
    columns = {name: name for name in table}
    x = next(iter(varied(table)), "order") if x is None else axes.choice("x", x, columns | {"level": "order"})
    y = main_measure(table) if y is None else axes.choice("y", y, columns)
    if table[y].dtype.kind not in "iuf":
        raise ValueError(f"y is {y!r}, but must be a column of numbers")
    ax = axes.axes(ax, (8, 4.2) if x == "order" else (6.4, 3.6))
    in_order = table[x].dtype.kind in "iuf"
    categories = table[x].astype(str).unique().tolist()
    table = table.assign(_x=table[x] if in_order else table[x].astype(str).map(categories.index))
    for name, line in _lines(table, x):
        _draw_line(ax, line.sort_values("_x", kind="stable"), y, name, joined=in_order)
    if x == "order":
        _name_levels(ax, table)
    elif not in_order:
        _name_ticks(ax, range(len(categories)), categories)
        ax.margins(x=0.15)
    elif table[x].dtype.kind != "f":
        axes.in_whole_numbers(ax.xaxis)
    _label_sweep(ax, table, x, y)
    return ax


def difficulty_curve(table: "pd.DataFrame", *, ax: "Axes | None" = None) -> "Axes":
    """The win rate of each level of a pack, in order, with its spikes and walls. `table` is from `sweep(folder)`.

    If it has been given a column `target`, that is drawn too. Past 300 levels, a running median stands for the line.
    """
    table = with_spikes(checked_table(table))
    ax = sweep(table, "order", ax=ax)
    spikes, walls = table[table["spike"] & ~table["wall"]], np.unique(table["order"][table["wall"]])
    for number, wall in enumerate(np.split(walls, np.flatnonzero(np.diff(walls) > 1) + 1) if len(walls) else ()):
        label = None if number else "wall"
        ax.axvspan(wall[0] - 0.5, wall[-1] + 0.5, color=axes.ALERT, alpha=0.16, linewidth=0, label=label)
    is_long = table["order"].nunique() > _MOST_JOINED
    if "target" in table and len(targets := table.dropna(subset="target").drop_duplicates("order")):
        style: dict[str, Any] = {"marker": "_", "markersize": 3 if is_long else 9, "linestyle": "" if is_long else ":"}
        ax.plot(
            targets["order"],
            targets["target"],
            color=axes.MUTED,
            linewidth=1.2,
            label="target",
            rasterized=is_long,
            **style,
        )
    if len(spikes):
        ring: dict[str, Any] = {"facecolors": "none", "edgecolors": axes.ALERT, "clip_on": False}
        size, width = (12, 0.6) if is_long else (150, 2) if len(table) <= 60 else (50, 1.2)
        ax.scatter(spikes["order"], spikes["win_rate"], size, linewidths=width, label="spike", zorder=4, **ring)
    if len(ax.lines) <= _MOST_NAMED_LINES:
        axes.legend_if_several(ax)
    return ax


def _lines(table: "pd.DataFrame", x: str) -> Iterator[tuple[str, "pd.DataFrame"]]:
    keys = [name for name in varied(table) if name != x]
    for _, line in table.groupby(keys, sort=False, dropna=False) if keys else [((), table)]:
        first = line.iloc[0]
        parts = (
            first["level"] if key == "order" else first[key] if key == "bot" else f"{key} {first[key]}" for key in keys
        )
        yield ", ".join(map(axes.literal, parts)) or axes.literal(first["bot"]), line


def _draw_line(ax: "Axes", line: "pd.DataFrame", y: str, name: str, *, joined: bool) -> None:
    if joined and len(line) > _MOST_JOINED:
        usual = line[y].rolling(len(line) // 40, center=True, min_periods=1).median()
        color = ax.plot(line["_x"], usual, linewidth=1.8, label=f"{name}, running median", zorder=5)[0].get_color()
        ax.scatter(line["_x"], line[y], 4, color, alpha=0.45, linewidths=0, clip_on=False, rasterized=True)
        return
    style = {"marker": "o", "markersize": 4.5 if len(line) <= 60 else 2, "linestyle": "-" if joined else ""}
    color = ax.plot(line["_x"], line[y], linewidth=1.8, label=name, clip_on=False, **style)[0].get_color()  # type: ignore[arg-type]
    if f"{y}_low" not in line:
        return
    if joined and len(line) > 1:
        ax.fill_between(line["_x"], line[f"{y}_low"], line[f"{y}_high"], color=color, alpha=0.22, linewidth=0)
    else:
        ax.vlines(line["_x"], line[f"{y}_low"], line[f"{y}_high"], color=color)


def _inches(ax: "Axes") -> float:
    return ax.figure.bbox.width / ax.figure.dpi * ax.get_position().width / 0.9


def _has_room_for_names(ax: "Axes", table: "pd.DataFrame") -> bool:
    return table["order"].nunique() <= min(_MOST_NAMED_LEVELS, 4.5 * _inches(ax))


def _name_levels(ax: "Axes", table: "pd.DataFrame") -> None:
    levels = table.drop_duplicates("order")
    if _has_room_for_names(ax, table):
        _name_ticks(ax, levels["order"], levels["level"])
        return
    # A level's place is seldom its number, so each tick is named after the level that stands there.
    names = levels["level"].astype(str)
    numbers = names.str.extract(r"^\D*0*([0-9]{1,6})$")[0]
    names = numbers if numbers.notna().all() and numbers.is_unique else names
    n_ticks = int(_LETTERS_AN_INCH * _inches(ax) / (3 + min(names.str.len().max(), 22)))
    step = math.ceil(len(levels) / min(max(n_ticks, 2), 12))
    ax.set_xticks(levels["order"][::step], [axes.literal(name, 22) for name in names[::step]])


def _name_ticks(ax: "Axes", places: Any, names: Any) -> None:
    texts = [axes.literal(name, 22) for name in names]
    if len(texts) * max(map(len, texts)) <= _LETTERS_AN_INCH * _inches(ax):
        ax.set_xticks(places, texts)
    else:
        ax.set_xticks(places, texts, rotation=40, ha="right", rotation_mode="anchor", fontsize="small")


def _label_sweep(ax: "Axes", table: "pd.DataFrame", x: str, y: str) -> None:
    shared = [axes.literal(table[name].iloc[0]) for name in ("level", "bot") if table[name].nunique() == 1]
    names_tell_it = x == "order" and _has_room_for_names(ax, table)
    axes.frame(ax, " · ".join(shared), "" if names_tell_it else axes.literal(heading(x)), axes.literal(heading(y)))
    if y.endswith("_rate"):
        axes.in_percent(ax.yaxis)
        ax.set_ylim(0, 1.02 if y == "win_rate" else None)
    elif table[y].max() >= 1000:
        axes.in_whole_numbers(ax.yaxis)
    if len(ax.lines) <= _MOST_NAMED_LINES:
        axes.legend_if_several(ax)


SIZE = (8, 4.2)
_COLUMNS = {"order", "level", "attempts", "players_left", "players_left_low", "players_left_high"}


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
    _name_levels(ax, table)
    return ax
