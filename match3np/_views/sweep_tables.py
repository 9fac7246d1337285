"""Reading the table of a sweep, which a user may since have filtered, sorted, or saved and read back."""

from typing import TYPE_CHECKING

from match3np._studies.spikes import mark_by_targets

if TYPE_CHECKING:
    import pandas as pd

_NEEDED = ("order", "level", "bot", "n_games", "win_rate", "win_rate_low", "win_rate_high", "spike", "mean_score")


def checked_table(table: "pd.DataFrame") -> "pd.DataFrame":
    """The table in the order of its levels."""
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table is of type {type(table).__name__}, but must be the DataFrame that sweep returns")
    if missing := [name for name in _NEEDED if name not in table]:
        raise ValueError(f"table must be what sweep returns, but lacks the columns {', '.join(missing)}")
    if table.empty:
        raise ValueError("table has no rows")
    return table.sort_values("order", kind="stable").reset_index(drop=True)


def names_and_files(table: "pd.DataFrame") -> list[tuple[str, str]]:
    """Of each row's level. A CSV file gives numbers for such names."""
    return list(zip(map(str, table["level"]), texts(table, "file"), strict=True))


def texts(table: "pd.DataFrame", column: str) -> list[str]:
    """A CSV file gives NaN for an empty text, and an older table may lack the column."""
    return list(map(str, table[column].astype(object).fillna(""))) if column in table else [""] * len(table)


def varied(table: "pd.DataFrame") -> list[str]:
    """Those of the settings, the bot and the level's order that differ between rows."""
    names = list(table.columns)
    # The settings stand before the bot. Unlike `attrs`, that survives a CSV file.
    settings = table.attrs.get("settings", names[names.index("level") + 1 : names.index("bot")])
    keys = [*(name for name in settings if name in names and name != "file"), "bot", "order"]
    return [name for name in keys if table[name].nunique(dropna=False) > 1]


def with_spikes(table: "pd.DataFrame") -> "pd.DataFrame":
    """With the columns spike and wall, by a column target if the table has been given one."""
    rows = table[[name for name in ("spike", "win_rate_high", "target") if name in table]].to_dict("records")
    keys = [name for name in varied(table) if name != "order"]
    for places in table.groupby(keys, sort=False, dropna=False).indices.values() if keys else [range(len(rows))]:
        mark_by_targets([rows[place] for place in places])
    return table.assign(**{name: [bool(row[name]) for row in rows] for name in ("spike", "wall")})


def main_measure(table: "pd.DataFrame") -> str:
    """The win rate, or the score where no level has goals."""
    return "win_rate" if table["win_rate"].notna().any() else "mean_score"


def heading(column: str) -> str:
    return "Level" if column == "order" else column.replace("_", " ").capitalize() if "." not in column else column
