from pathlib import Path

import pandas as pd
import pytest

import match3np as m3

TABLE = pd.DataFrame({"moves": [5, 5, 9, 9], "bot": ["a", "b", "a", "b"], "rate": [0.25, 0.5, 0.75, 1.0]})
READERS = {"csv": pd.read_csv, "json": pd.read_json, "parquet": pd.read_parquet}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (TABLE.pivot(index="moves", columns="bot", values="rate"), {"moves": [5, 9], "a": [0.25, 0.75], "b": [0.5, 1]}),
        (
            TABLE.groupby("bot").agg({"moves": ["max"]}),
            {"bot": ["a", "b"], "moves_max": [9, 9]},
        ),
        (TABLE[["moves"]].agg(["min"]), {"index": ["min"], "moves": [5]}),
        (TABLE.set_index("bot", drop=False).head(1), {"moves": [5], "bot": ["a"], "rate": [0.25]}),
        (TABLE.query("rate == 0.75"), {"moves": [9], "bot": ["a"], "rate": [0.75]}),
    ],
)
def test_all_but_row_numbers_is_written(tmp_path, kind, table, columns):
    m3.write_table(table, tmp_path / f"table.{kind}")
    assert READERS[kind](tmp_path / f"table.{kind}").to_dict("list") == columns


def test_two_columns_of_one_name_are_refused(tmp_path):
    with pytest.raises(ValueError, match="two columns named 'rate'"):
        m3.write_table(TABLE[["rate", "rate"]], tmp_path / "table.csv")


def test_headings_and_objects_stay_text_in_a_spreadsheet(tmp_path):
    table = pd.DataFrame({"=name": [Path("=1+1.toml")], "kind": pd.Categorical(["@urn"]), "gain": [-0.5]})
    m3.write_table(table, tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text().splitlines() == ["'=name,kind,gain", "'=1+1.toml,'@urn,-0.5"]


def test_a_column_of_bins_is_written_to_parquet_as_text(tmp_path):
    table = pd.DataFrame({"bin": pd.cut([0.1, 0.9, 7], [0, 0.5, 1]), "kind": pd.Categorical(["a", "b", "a"])})
    m3.write_table(table, tmp_path / "bins.parquet")
    read = pd.read_parquet(tmp_path / "bins.parquet")
    assert (read["bin"].dropna().tolist(), read["kind"].tolist()) == (["(0.0, 0.5]", "(0.5, 1.0]"], ["a", "b", "a"])
