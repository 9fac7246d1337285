"""How each level of a sweep's table stands to its target, and the win rate that a fix should bring it to."""

from statistics import median
from typing import TYPE_CHECKING

from match3np._studies.spikes import NEIGHBORS
from match3np._studies.target import Target
from match3np._views.sweep_tables import varied

if TYPE_CHECKING:
    import pandas as pd

_EASIEST_FIX = 0.9


def main_rows(table: "pd.DataFrame") -> "pd.DataFrame":
    """One for each level. A target is for one player, so of several it holds for the first."""
    keys = [name for name in varied(table) if name != "order"]
    return table[(table[keys] == table[keys].iloc[0]).all(axis=1)] if keys else table


def sides(table: "pd.DataFrame") -> dict[int, str]:
    """For each main row that has a target, whether it is too hard, too easy or neither, as `retune` judges."""
    rows = main_rows(table).dropna(subset=["target", "win_rate"]) if "target" in table else table[:0].assign(target=0)
    return {
        row: Target.of(target).side_of(rate, rate) for row, target, rate in rows[["target", "win_rate"]].itertuples()
    }


def levels_to_fix(table: "pd.DataFrame") -> dict[int, Target]:
    """By their rows. A spike without a target gets the win rate of the levels around it."""
    judged, rows = sides(table), main_rows(table).dropna(subset="win_rate")
    wanted = {row: Target.of(table["target"][row]) for row, side in judged.items() if side}
    usual = rows["win_rate"][~rows["spike"]]
    for row in (row for row in rows.index[rows["spike"]] if row not in judged):
        around = [*usual.loc[:row].tail(NEIGHBORS), *usual.loc[row:].head(NEIGHBORS)]
        wanted[row] = Target.of(min(max(round(median(around), 2), 0.01), _EASIEST_FIX))
    return dict(sorted(wanted.items()))
