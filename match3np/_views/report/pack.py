"""The report on a pack of levels, or on any other sweep."""

import base64
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from match3np._core.files import natural_key
from match3np._level.level import Level
from match3np._render.terminal import printable
from match3np._results.wording import counted, interval_name, percent, percent_range
from match3np._studies.spikes import SPIKE_RATIO
from match3np._views.drawing import draw
from match3np._views.plots.of_studies import difficulty_curve, sweep
from match3np._views.report.pages import Page, page, plot_svg
from match3np._views.sweep_tables import checked_table, heading, main_measure, varied

if TYPE_CHECKING:
    import pandas as pd

_MOST_PICTURES = 300  # rows; each picture adds some 10 kB
_MOST_SPIKES_NAMED = 6


def pack_page(table: "pd.DataFrame", title: str = "", levels: Sequence[Level] = ()) -> Page:
    """The page for a sweep's table. With its `levels`, in order, each row has a small picture."""
    table = checked_table(table)
    n_levels = table["order"].nunique()
    is_pack = n_levels > 1
    plot = partial(difficulty_curve if is_pack else sweep, table)
    pictured = levels if len(table) <= _MOST_PICTURES else ()
    return page(
        "pack.html",
        kind="Pack" if is_pack else "Sweep",
        title=printable(title or (counted(n_levels, "level") if is_pack else str(table["level"][0]))),
        answer=printable(_answer(table)),
        plot_heading="The difficulty curve" if is_pack else heading(main_measure(table)),
        plot=plot_svg(plot, (10.5, 3.9)),
        columns=_columns(table),
        rows=table[["order", "spike", "win_rate"]].assign(number=table.index).to_dict("records"),
        pictures={order: _thumbnail(level) for order, level in enumerate(pictured, 1)},
        notes=_notes(table),
    )


def _answer(table: "pd.DataFrame") -> str:
    measure = main_measure(table)
    show = percent if measure == "win_rate" else "{:,.0f}".format
    top, bottom = table.loc[table[measure].idxmax()], table.loc[table[measure].idxmin()]
    player = "" if "bot" in varied(table) else f" for the {top['bot']} bot"
    subject = f"The {heading(measure).lower()}{player}"
    if top[measure] == bottom[measure]:
        return f"{subject} is {show(top[measure])}{' throughout' if len(table) > 1 else ''}."
    high, low = (f"{show(row[measure])} ({_row_name(row, varied(table))})" for row in (top, bottom))
    return f"{subject} runs from {high} down to {low}. {_spikes(table)}".strip()


def _row_name(row: "pd.Series", keys: list[str]) -> str:
    return ", ".join(str(row["level"]) if key == "order" else f"{key} {row[key]}" for key in reversed(keys))


def _spikes(table: "pd.DataFrame") -> str:
    if table.dropna(subset="win_rate")["order"].nunique() < 2:
        return ""
    spikes = table[table["spike"].astype(bool)].drop_duplicates("order")
    if spikes.empty:
        return "No level is a spike."
    names = [f"{name} (level {order})" for name, order in zip(spikes["level"], spikes["order"], strict=True)]
    more = f", and {len(names) - _MOST_SPIKES_NAMED:,} more" if len(names) > _MOST_SPIKES_NAMED else ""
    return f"It has {counted(len(names), 'spike')} in difficulty: {', '.join(names[:_MOST_SPIKES_NAMED])}{more}."


def _columns(table: "pd.DataFrame") -> list[dict[str, Any]]:
    confidence = table.attrs.get("confidence")
    intervals = [
        percent_range(ends) if ends[0] >= 0 else "-" for ends in table[["win_rate_low", "win_rate_high"]].values
    ]
    keys = [key for key in varied(table) if key != "order"]
    shown: list[tuple[str, str, Callable[[Any], str]]] = [
        *([("order", "#", str), ("level", "Level", str)] if "order" in varied(table) or not keys else []),
        *((key, heading(key), str) for key in keys),
        ("win_rate", "Win rate", percent),
        ("win_rate_low", interval_name(confidence) if confidence else "Interval", str),
        ("expected_attempts", "Attempts", "{:,.1f}".format),
        ("near_miss_rate", "Near misses", percent),
        ("mean_moves_left", "Moves left", "{:,.1f}".format),
        ("mean_score", "Mean score", "{:,.0f}".format),
    ]
    return [
        _column(table[name], title, show) | ({"texts": intervals} if name == "win_rate_low" else {})
        for name, title, show in shown
        if name in table and table[name].notna().any()
    ]


def _column(values: "pd.Series", title: str, show: Callable[[Any], str]) -> dict[str, Any]:
    """Python ranks the cells, so that the page sorts level 2 before level 10, and infinity after every number."""
    is_number = values.dtype.kind in "iuf"
    distinct = sorted(values.dropna().unique().tolist(), key=None if is_number else natural_key)
    ranks = {value: rank for rank, value in enumerate(distinct)}
    texts = ["∞" if value == math.inf else printable(show(value)) if value in ranks else "-" for value in values]
    style = "number" if is_number else "text"
    return {
        "name": values.name,
        "heading": title,
        "style": style,
        "texts": texts,
        "ranks": list(map(ranks.get, values)),
    }


def _thumbnail(level: Level) -> str:
    svg = draw([level], captions="")._repr_svg_()
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _notes(table: "pd.DataFrame") -> list[str]:
    seed = f", seed {table['seed'][0]}" if "seed" in table and table["seed"].nunique() == 1 else ""
    return [
        f"{counted(int(table['n_games'].sum()), 'game')} in all{seed}. Click a heading to sort by it.",
        "Attempts is the mean number of games up to a win, and moves left is the mean over the wins. "
        f"A spike clearly takes {SPIKE_RATIO} times the attempts of the levels around it, or more.",
    ]
