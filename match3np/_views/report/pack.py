"""The report on a pack of levels, or on any other sweep, with what it leaves out or has only approximately."""

import base64
import gzip
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from match3np._core.files import natural_key
from match3np._core.text import counted, printable
from match3np._io.level_sets import level_label
from match3np._level.level import IMPORT_NOTES, Level
from match3np._studies.results.printout import goal_amount, interval_name, percent, percent_range
from match3np._studies.results.results import Results
from match3np._studies.sweep import SPIKE_RATIO
from match3np._views.plots.of_studies import difficulty_curve, sweep
from match3np._views.report.insights import reasons
from match3np._views.report.pages import Page, page, plot_svg
from match3np._views.sweep_tables import checked_table, heading, is_spike, main_measure, names_and_files, texts, varied

if TYPE_CHECKING:
    import pandas as pd


class Caveat(NamedTuple):
    heading: str
    causes: list[tuple[str, str]]  # each with the levels that it is about, the most common first


def left_out_files(left_out: Sequence[Mapping[str, str]]) -> Iterator[Caveat]:
    if causes := [(each["reason"], each["file"] or each["level"]) for each in left_out]:
        noun = "file" if all(each["file"] for each in left_out) else "level"
        yield Caveat(f"Left out: {counted(len({name for _, name in causes}), noun)}", _grouped(causes))


def imported_levels(table: "pd.DataFrame") -> Iterator[Caveat]:
    rows = zip(table["label"], notes_by_row(table), strict=True)
    if causes := [(note, label) for label, notes in rows for note in notes]:
        heading = f"Not imported exactly: {counted(len({label for _, label in causes}), 'level')}"
        yield Caveat(heading, _grouped(causes))


def notes_by_row(table: "pd.DataFrame") -> list[list[str]]:
    return [list(map(printable, text.splitlines())) for text in texts(table, IMPORT_NOTES)]


def _grouped(causes: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for cause, name in dict.fromkeys(causes):
        names[cause].append(name)
    ranked = sorted(names, key=lambda cause: -len(names[cause]))
    return [(printable(cause), printable(", ".join(names[cause]))) for cause in ranked]


if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_ROWS_AT_FIRST = 200
_PICTURES_A_BLOCK = 50
_MOST_SPIKES_NAMED = 6
_NEAR_TARGET = 0.05


def pack_page(table: "pd.DataFrame", title: str = "", played: Sequence[Results] = ()) -> Page:
    """The page for a sweep's table. With the results that each row was `played` to, a row opens its level."""
    table = checked_table(table)
    left_out = table.attrs.pop("left_out", [])  # or pandas would copy it for every column and row that is read
    table = table.assign(label=[_label(*named) for named in names_and_files(table)])
    if played:
        table = table.assign(lost_progress=[results.lost_percent.mean / 100 for results in played])
    n_levels = table["order"].nunique()
    is_pack = n_levels > 1
    plot = partial(_plot, difficulty_curve if is_pack else sweep, table)
    levels = list(dict.fromkeys(results.level for results in played))
    numbers = {level: number for number, level in enumerate(levels)}
    return page(
        "pack.html",
        kind="Pack" if is_pack else "Sweep",
        title=printable(title or (counted(n_levels, "level") if is_pack else str(table["level"][0]))),
        answer=printable(_answer(table)),
        plot_heading="The difficulty curve" if is_pack else heading(main_measure(table)),
        wide_plot=plot_svg(plot, (10.5, 3.9)),
        narrow_plot=plot_svg(plot, (4.2, 3.6)),
        columns=_columns(table),
        rows=table[["spike", "win_rate"]].assign(number=table.index, notes=notes_by_row(table)).to_dict("records"),
        rows_at_first=_ROWS_AT_FIRST,
        details=[_details(results) | {"picture": numbers[results.level]} for results in played],
        pictures={"size": _PICTURES_A_BLOCK, "blocks": _picture_blocks(levels)},
        caveats=[*left_out_files(left_out), *imported_levels(table)],
        notes=_notes(table, is_played=bool(played)),
    )


def with_targets(table: "pd.DataFrame", targets: Sequence[float | None]) -> "pd.DataFrame":
    table = table.assign(target=[math.nan if target is None else target for target in targets])
    return table.assign(spike=is_spike(table), off_target=table["win_rate"] - table["target"])


def _label(name: str, file: str) -> str:
    """A bare number would be taken for the level's place in the pack."""
    return file if name.isdigit() and PurePath(file).stem == name else level_label(name, file)


def _plot(draw: Callable[..., "Axes"], table: "pd.DataFrame", *, ax: "Axes") -> None:
    """With its legend on top, where it covers no point and takes none of a phone's width."""
    if draw(table, ax=ax).get_legend():
        ax.legend(
            frameon=False, fontsize=9, loc="lower left", bbox_to_anchor=(0, 1), ncols=int(ax.figure.bbox.width) // 300
        )


def _details(results: Results) -> dict[str, Any]:
    level = results.level
    goals = ", ".join(goal_amount(name, amount) for name, amount in level.goals.items())
    task = f"{goals or 'No goals: it is played for score'}, in {counted(level.moves, 'move')}."
    return {"task": printable(task[0].upper() + task[1:]), "reasons": reasons(results) if level.goals else None}


def _picture_blocks(levels: Sequence[Level]) -> list[str]:
    """Pictures have most of their bytes in common, so they are packed together. The page unpacks those on show."""
    blocks = (levels[first : first + _PICTURES_A_BLOCK] for first in range(0, len(levels), _PICTURES_A_BLOCK))
    texts = (json.dumps([level._repr_svg_() for level in block]) for block in blocks)
    return [base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode() for text in texts]


def _answer(table: "pd.DataFrame") -> str:
    measure = main_measure(table)
    show = percent if measure == "win_rate" else "{:,.0f}".format
    top, bottom = table.loc[table[measure].idxmax()], table.loc[table[measure].idxmin()]
    player = "" if "bot" in varied(table) else f" for the {top['bot']} bot"
    subject = f"The {heading(measure).lower()}{player}"
    if top[measure] == bottom[measure]:
        return f"{subject} is {show(top[measure])}{' throughout' if len(table) > 1 else ''}."
    high, low = (f"{show(row[measure])} at {_row_name(row, varied(table))}" for row in (top, bottom))
    median = f", with a median of {show(table[measure].median())}" if len(table) > 10 else ""
    return " ".join(
        filter(None, [f"{subject} runs from {high} down to {low}{median}.", _unwon(table), _fit(table), _spikes(table)])
    )


def _unwon(table: "pd.DataFrame") -> str:
    best = table.groupby("order")["win_rate"].max()
    if (n_unwon := int((best == 0).sum())) < 2:
        return ""
    return (
        f"{n_unwon:,} of the {len(best):,} levels were never won; a stronger bot or more games would tell them apart."
    )


def _fit(table: "pd.DataFrame") -> str:
    if "off_target" not in table or (misses := table["off_target"].dropna()).empty:
        return ""
    hard, easy = (misses < -_NEAR_TARGET).sum(), (misses > _NEAR_TARGET).sum()
    near = f"{len(misses) - hard - easy:,} of {len(misses):,} are within {100 * _NEAR_TARGET:.0f} points"
    return f"{near} of their target" + (f"; {hard:,} harder and {easy:,} easier." if hard or easy else ".")


def _row_name(row: "pd.Series", keys: list[str]) -> str:
    return ", ".join(str(row["label"]) if key == "order" else f"{key} {row[key]}" for key in reversed(keys))


def _spikes(table: "pd.DataFrame") -> str:
    if table.dropna(subset="win_rate")["order"].nunique() < 2:
        return ""
    spikes = table[table["spike"].astype(bool)].drop_duplicates("order")
    if spikes.empty:
        return "No level is a spike."
    names = spikes["label"].tolist()
    more = f", and {len(names) - _MOST_SPIKES_NAMED:,} more" if len(names) > _MOST_SPIKES_NAMED else ""
    return f"It has {counted(len(names), 'spike')} in difficulty: {', '.join(names[:_MOST_SPIKES_NAMED])}{more}."


def _columns(table: "pd.DataFrame") -> list[dict[str, Any]]:
    confidence = table.attrs.get("confidence")
    intervals = [
        percent_range(ends) if ends[0] >= 0 else "-" for ends in table[["win_rate_low", "win_rate_high"]].values
    ]
    keys = [key for key in varied(table) if key != "order"]
    shown: list[tuple[str, str, Callable[[Any], str]]] = [
        *([("order", "#", str), ("label", "Level", str)] if "order" in varied(table) or not keys else []),
        *((key, heading(key), str) for key in keys),
        ("win_rate", "Win rate", percent),
        ("target", "Target", partial(percent, digits=0)),
        ("off_target", "Points off", lambda share: f"{100 * share:+.1f}"),
        ("win_rate_low", interval_name(confidence) if confidence else "Interval", str),
        ("expected_attempts", "Attempts", "{:,.1f}".format),
        ("near_miss_rate", "Near misses", percent),
        ("lost_progress", "Done on a loss", partial(percent, digits=0)),
        ("mean_moves_left", "Moves left", "{:,.1f}".format),
        ("mean_score", "Mean score", "{:,.0f}".format),
    ]
    main = {"order", "label", *keys, main_measure(table), "target"}  # all that a phone has room for
    return [
        _column(table[name], title, show)
        | {"is_main": name in main}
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
    style = "number" if is_number else "text"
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
        f"A spike clearly takes {SPIKE_RATIO} times the attempts of {measure}, or more.",
    ]
