"""Rows that add up other rows, which must not be counted with them."""

import re

import numpy as np

from match3np._studies.player_data.counts import Counts
from match3np._studies.player_data.table import Rows, Table

_WORDS = (
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "grand total",
    "sum",
    "all",
    "overall",
    "all users",
    "all players",
)
_SPELLINGS = {
    form.format(case(word))
    for word in _WORDS
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for form in ("{}", "{} ", " {}", "{}\xa0", "{}:", "({})")
}
_OF_LEVELS = re.compile(rf"\(?(?:{'|'.join(_WORDS)}|all levels|[0-9]+ total)[):]?", re.IGNORECASE)


def marks_of_totals(table: Table) -> dict[int, Rows]:
    """For each column without a role that has any, the rows that it calls a total."""
    marks = {index: table.holds(index, _SPELLINGS) for index in table.others}
    return {index: rows for index, rows in marks.items() if rows.any()}


def totals_of_all_levels(table: Table, marks: dict[int, Rows]) -> Rows:
    level = table.columns["level"]
    rows = level.each(lambda text: bool(_OF_LEVELS.fullmatch(text)))
    return rows | (~level.each(bool) & np.logical_or.reduce(list(marks.values()))) if marks else rows


def covered_by_totals(table: Table, marks: dict[int, Rows], levels: np.ndarray, counts: list[Counts]) -> Rows:
    """The rows of levels that have a total of their own. `counts` has the attempts first."""
    import pandas as pd

    marks = marks | {
        index: rows for index in table.others if (rows := _blank_totals(table, index, levels, counts)).any()
    }
    if not marks:
        return np.zeros(len(levels), bool)
    # The rows of a level that have the same marks are one way of splitting its plays. The coarsest counts.
    rows = pd.DataFrame(marks).assign(level=levels)
    ways = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    by_way = pd.DataFrame({"level": levels, "marks": sum(marks.values())}).groupby(ways).first()
    by_way["attempts"] = np.bincount(ways, counts[0])
    by_way = by_way[by_way["attempts"] > 0]
    coarsest = by_way.sort_values(["marks", "attempts"]).drop_duplicates("level", keep="last")
    too_small = coarsest["attempts"] < coarsest["level"].map(by_way.groupby("level")["attempts"].max())
    names = " and ".join(repr(table.headings[index][:40]) for index in marks)
    table.refuse(
        np.isin(ways, coarsest.index[too_small]),
        f"by {names} the row is a total of level {{}}, but the level's other rows have more attempts. "
        "Keep either the totals or their parts",
        table.columns["level"],
    )
    return np.isin(ways, by_way.index.difference(coarsest.index))


def _blank_totals(table: Table, index: int, levels: np.ndarray, counts: list[Counts]) -> Rows:
    """SQL's ROLLUP leaves the cell of a total empty, so only the sums tell it from an unknown value."""
    blank = table.is_empty(index)
    is_total = blank.any() and all(
        np.array_equal(np.bincount(levels, each * blank), np.bincount(levels, each * ~blank)) for each in counts
    )
    return blank & is_total
