"""The report on a pack of levels, or on any other sweep."""

import base64
import gzip
import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from match3np._core.files import natural_key
from match3np._core.text import counted, printable
from match3np._io.level_sets import level_label
from match3np._level.differences import Differences
from match3np._level.level import Level
from match3np._studies.designing.fixes import MOST_EDITED, Fix
from match3np._studies.results.printout import goal_amount, interval_name, percent, percent_range
from match3np._studies.results.results import Results
from match3np._studies.spikes import SPIKE_RATIO
from match3np._studies.target import TOO_EASY, TOO_HARD
from match3np._views.plots.of_studies import difficulty_curve, sweep
from match3np._views.report.caveats import imported_levels, left_out_files, notes_by_row
from match3np._views.report.insights import reasons
from match3np._views.report.pages import Page, Point, marked_board, page, plot_svg
from match3np._views.report.standings import main_rows, sides
from match3np._views.sweep_tables import checked_table, heading, main_measure, names_and_files, varied, with_spikes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_ROWS_AT_FIRST = 200
_PICTURES_A_BLOCK = 50
_MOST_SPIKES_NAMED = 6
_COLUMN_NOTES = {
    "target": "A level is on target within 5 points, or within half the way to 0 or 100% if that is less.",
    "tiles_share": "Luck is the share of the outcome that the tiles decide, and not the bot's choices. It may be off "
    "by 5 points, and is left out where too few games were won or lost. The command luck measures it closely.",
    "fix": "A fix is what the command retune does with this curve and seed. A spike without a target is brought to the "
    f"levels around it. Up to {MOST_EDITED} levels that need more also get the edits of suggest.",
}
_FILTERS = {
    "Off target": (TOO_HARD, TOO_EASY),
    "Too hard": (TOO_HARD,),
    "Too easy": (TOO_EASY,),
    "Spikes and walls": ("spike", "wall"),
}


def pack_page(
    table: "pd.DataFrame", title: str = "", played: Sequence[Results] = (), fixes: Mapping[int, Fix] | None = None
) -> Page:
    """The page for a sweep's table. With the results that each row was `played` to, a row opens its level."""
    table, fixes = checked_table(table), fixes or {}
    left_out = table.attrs.pop("left_out", [])  # or pandas would copy it for every column and row that is read
    table = with_spikes(table).assign(label=[_label(*named) for named in names_and_files(table)])
    table["side"] = table.index.map(sides(table)).astype(object).fillna("")
    if "target" in table:
        table["off_target"] = table["win_rate"] - table["target"]
    if played:
        table["lost_progress"] = [results.lost_percent.mean / 100 for results in played]
    if fixes:
        table["fix"] = table.index.map({row: _fix_in_short(fix) for row, fix in fixes.items()})
    n_levels = table["order"].nunique()
    is_pack = n_levels > 1
    plot, points = partial(_plot, difficulty_curve if is_pack else sweep, table), _points(table) if is_pack else []
    pictures = _Pictures()
    details = [_details(results, fixes.get(row), pictures) for row, results in enumerate(played)]
    marks, notes = list(map(_marks, table.itertuples())), notes_by_row(table)
    return page(
        "pack.html",
        kind="Game" if is_pack else "Sweep",
        title=printable(title or (counted(n_levels, "level") if is_pack else str(table["level"][0]))),
        answer=printable(_answer(table)),
        plot_heading="The difficulty curve" if is_pack else heading(main_measure(table)),
        wide_plot=plot_svg(plot, (10.5, 3.9), points),
        narrow_plot=plot_svg(plot, (4.2, 3.6), points),
        columns=_columns(table),
        is_wide=bool(set(varied(table)) - {"order", "bot"}),
        rows=[{"marks": marks[row], "notes": notes[row], "win_rate": rate} for row, rate in table["win_rate"].items()],
        filters=_filters(marks),
        marks_notes=not all(notes),
        rows_at_first=_ROWS_AT_FIRST,
        details=details,
        pictures={"size": _PICTURES_A_BLOCK, "blocks": pictures.blocks()},
        caveats=[*left_out_files(left_out), *imported_levels(table)],
        notes=_notes(table, is_played=bool(played)),
    )


def _marks(row: Any) -> list[str]:
    return [*filter(None, [row.side]), *(["wall"] if row.wall else ["spike"] if row.spike else [])]


def _filters(marks: list[list[str]]) -> list[tuple[str, str]]:
    """Each with the marks that it shows."""
    counts = {name: sum(bool(set(own) & set(shown)) for own in marks) for name, shown in _FILTERS.items()}
    return [(f"{name} ({counts[name]:,})", ",".join(shown)) for name, shown in _FILTERS.items() if counts[name]]


def _points(table: "pd.DataFrame") -> list[Point]:
    measure = main_measure(table)
    show = percent if measure == "win_rate" else "{:,.0f}".format
    return [
        Point(
            row.order,
            value,
            f"#row-{row.Index}",
            ", ".join([f"{printable(row.label)}: {show(value)}", *_marks(row)]),
            row.side,
        )
        for row in table.dropna(subset=measure).itertuples()
        for value in [getattr(row, measure)]
    ]


def _label(name: str, file: str) -> str:
    """A bare number would be taken for the level's place in the pack."""
    return file if name.isdigit() and PurePath(file).stem == name else level_label(name, file)


def _plot(draw: Callable[..., "Axes"], table: "pd.DataFrame", *, ax: "Axes") -> None:
    """With its legend on top, where it covers no point and takes none of a phone's width."""
    if draw(table, ax=ax).get_legend():
        ax.legend(
            frameon=False, fontsize=9, loc="lower left", bbox_to_anchor=(0, 1), ncols=int(ax.figure.bbox.width) // 200
        )


class _Pictures:
    """They have most of their bytes in common, so they are packed in blocks. The page unpacks those on show."""

    def __init__(self) -> None:
        self._drawers: dict[object, tuple[int, Callable[[], str]]] = {}

    def number_of(self, key: object, draw: Callable[[], str]) -> int:
        return self._drawers.setdefault(key, (len(self._drawers), draw))[0]

    def blocks(self) -> list[str]:
        drawers = [draw for _, draw in self._drawers.values()]
        blocks = (drawers[first : first + _PICTURES_A_BLOCK] for first in range(0, len(drawers), _PICTURES_A_BLOCK))
        texts = (json.dumps([draw() for draw in block]) for block in blocks)
        return [base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode() for text in texts]


def _details(results: Results, fix: Fix | None, pictures: _Pictures) -> dict[str, Any]:
    level = results.level
    goals = ", ".join(goal_amount(name, amount) for name, amount in level.goals.items())
    task = f"{goals or 'No goals: it is played for score'}, in {counted(level.moves, 'move')}."
    return {
        "task": printable(task[0].upper() + task[1:]),
        "reasons": reasons(results) if level.goals else None,
        "picture": pictures.number_of(level, level._repr_svg_),
        "fix": fix and _fix_in_full(level, fix, pictures),
    }


def _fix_in_short(fix: Fix) -> str:
    return "; ".join([*fix.changes, *(["not enough"] if fix.reason else [])]) if fix.changes else "none found"


def _fix_in_full(level: Level, fix: Fix, pictures: _Pictures) -> dict[str, Any]:
    differences, rate = Differences.of(level, fix.level), percent(math.nan if fix.win_rate is None else fix.win_rate)
    outcome = f"With that, it is won in {rate} of fresh games." if fix.changes else ""
    board = partial(marked_board, fix.level, differences.mask(fix.level), f"After the change: {rate}")
    return {
        "heading": f"What brings it to {fix.target}?",
        "changes": [printable(change[0].upper() + change[1:]) for change in fix.changes],
        "cells": [] if fix.has_edits else list(map(printable, differences._replace(keys={}).in_words())),
        "outcome": printable(f"{outcome} That misses: it is {fix.reason}." if fix.reason else outcome),
        "picture": pictures.number_of((level, fix.level), board) if differences.cells else None,
    }


def _answer(table: "pd.DataFrame") -> str:
    measure = main_measure(table)
    show = percent if measure == "win_rate" else "{:,.0f}".format
    top, bottom = table.loc[table[measure].idxmax()], table.loc[table[measure].idxmin()]
    player = "" if "bot" in varied(table) else f" for the {top['bot']} bot"
    subject = f"The {heading(measure).lower()}{player}"
    if top[measure] == bottom[measure]:
        return f"{_fit(table)} {subject} is {show(top[measure])}{' throughout' if len(table) > 1 else ''}.".strip()
    high, low = (f"{show(row[measure])} at {_row_name(row, varied(table))}" for row in (top, bottom))
    fit = _fit(table)
    median = f", with a median of {show(table[measure].median())}" if len(table) > 10 else ""
    return " ".join(
        filter(
            None,
            [fit, f"{subject} runs from {high} down to {low}{median}.", _unwon(table), _spikes(table)],
        )
    )


def _unwon(table: "pd.DataFrame") -> str:
    best = table.groupby("order")["win_rate"].max()
    if (n_unwon := int((best == 0).sum())) < 2:
        return ""
    return (
        f"{n_unwon:,} of the {len(best):,} levels were never won; a stronger bot or more games would tell them apart."
    )


def _fit(table: "pd.DataFrame") -> str:
    if not (judged := list(sides(table).values())):
        return ""
    player = f" for the {table['bot'][0]} bot" if "bot" in varied(table) else ""
    misses = " and ".join(f"{judged.count(side):,} {side}" for side in (TOO_HARD, TOO_EASY) if side in judged)
    return f"{judged.count(''):,} of {counted(len(judged), 'level')} are on target{player}{misses and f', {misses}'}."


def _row_name(row: "pd.Series", keys: list[str]) -> str:
    return ", ".join(str(row["label"]) if key == "order" else f"{key} {row[key]}" for key in reversed(keys))


def _spikes(table: "pd.DataFrame") -> str:
    if table.dropna(subset="win_rate")["order"].nunique() < 2:
        return ""
    rows = main_rows(table)
    stretches = rows[rows["wall"]].groupby((~rows["wall"]).cumsum())["label"]
    found = {
        "spike": rows["label"][rows["spike"] & ~rows["wall"]].tolist(),
        "wall": [f"{labels.iloc[0]} to {labels.iloc[-1]}" for _, labels in stretches],
    }
    parts = [
        f"{counted(len(names), noun)} in difficulty: {_first_few(names)}" for noun, names in found.items() if names
    ]
    return f"It has {'; and '.join(parts)}." if parts else "No level is a spike."


def _first_few(names: list[str]) -> str:
    more = len(names) - _MOST_SPIKES_NAMED
    return ", ".join(names[:_MOST_SPIKES_NAMED]) + (f", and {more:,} more" if more > 0 else "")


def _columns(table: "pd.DataFrame") -> list[dict[str, Any]]:
    confidence = table.attrs.get("confidence")
    intervals = [
        percent_range(ends) if ends[0] >= 0 else "-" for ends in table[["win_rate_low", "win_rate_high"]].values
    ]
    keys = [key for key in varied(table) if key != "order"]
    shown: list[tuple[str, str, Callable[[Any], str]]] = [
        *([("order", "Order", str), ("label", "Level", str)] if "order" in varied(table) or not keys else []),
        *((key, heading(key), str) for key in keys),
        ("win_rate", "Win rate", percent),
        ("target", "Target", partial(percent, digits=0)),
        ("off_target", "Points off", lambda share: f"{100 * share:+.1f}"),
        ("fix", "The fix", str),
        ("win_rate_low", interval_name(confidence) if confidence else "Interval", str),
        ("expected_attempts", "Attempts", "{:,.1f}".format),
        ("tiles_share", "Luck", "{:.0%}".format),
        ("near_miss_rate", "Near misses", percent),
        ("lost_progress", "Done on a loss", partial(percent, digits=0)),
        ("mean_moves_left", "Moves left", "{:,.1f}".format),
        ("mean_score", "Mean score", "{:,.0f}".format),
    ]
    # A row's dialog has all of its figures, and the table those that the screen has room for.
    screens = dict.fromkeys(("order", "off_target", "fix", "expected_attempts", "tiles_share"), "on-desktop")
    screens |= dict.fromkeys(("label", *keys, main_measure(table), "target"), "")
    return [
        _column(table[name], title, show)
        | {"screen": screens.get(name, "in-dialog" if "fix" in table else "on-wide")}
        | ({"texts": intervals} if name == "win_rate_low" else {})
        for name, title, show in shown
        if name in table and table[name].notna().any()
    ]


def _column(values: "pd.Series", title: str, show: Callable[[Any], str]) -> dict[str, Any]:
    """Python ranks the cells, so that the page sorts level 2 before level 10, and infinity after every number."""
    is_number = values.dtype.kind in "iuf"
    distinct = sorted(values.dropna().unique().tolist(), key=None if is_number else natural_key)
    ranks = {value: rank for rank, value in enumerate(distinct)}
    texts = ["∞" if value == math.inf else printable(show(value)) if value in ranks else "-" for value in values]
    style = "number" if is_number else "fix" if values.name == "fix" else "text"
    return {
        "name": values.name,
        "heading": title,
        "style": style,
        "texts": texts,
        "ranks": list(map(ranks.get, values)),
    }


def _notes(table: "pd.DataFrame", *, is_played: bool) -> list[str]:
    seed = f", seed {table['seed'][0]}" if "seed" in table and table["seed"].nunique() == 1 else ""
    rules = f", rules version {table.attrs['rules_version']}" if "rules_version" in table.attrs else ""
    measure = "its target or, if it has none, of the levels around it" if "target" in table else "the levels around it"
    return [
        f"{counted(int(table['n_games'].sum()), 'game')} in all{seed}{rules}. "
        "Click a heading to sort, or a row to open it.",
        *(
            []
            if is_played
            else ["A table holds no boards, goals or reasons for losing. A report on the levels has them."]
        ),
        "Attempts is the mean number of games up to a win, and moves left is the mean over the wins. "
        f"A spike clearly takes {SPIKE_RATIO} times the attempts of {measure}, or more. "
        "Three or more in a row are a wall.",
        *(note for column, note in _COLUMN_NOTES.items() if column in table),
    ]
