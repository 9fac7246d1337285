import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks.validation import rank_correlation, share_in_order, validation


def test_the_correlation_goes_by_ranks_and_its_interval_by_the_number_of_levels():
    assert rank_correlation(np.array([1, 2, 3, 4, 500]), np.array([2, 1, 4, 3, 5]), 0)[0] == pytest.approx(0.8)
    first, second = np.random.default_rng(0).normal(size=(2, 400))
    value, low, high = rank_correlation(first, second, 0)
    assert low < value < high
    assert high - low == pytest.approx(2 * 1.96 / 400**0.5, rel=0.15)


def test_a_tie_between_the_extremes_is_not_in_order():
    assert share_in_order(np.array([1, 5, 0, 5, 9]), np.array([0, 0, 1, 2, 2])) == 3 / 4


def test_the_command_ranks_what_plays_and_has_a_label(tmp_path):
    for number, amount in enumerate((5, 20, 30, 90, 7), 1):
        (tmp_path / f"{number}.toml").write_text(f"moves = {20 + number}\ngoals.red = {amount}")
    (tmp_path / "6.toml").write_text("moves = 0")
    labels, output = tmp_path / "labels.csv", tmp_path / "levels.csv"
    labels.write_text("\ufeffLevel;Tier\r\n1;0\r\n2;1\r\n3;1.5\r\n4;3\r\n6;0\r\n")
    arguments = [tmp_path, labels, "--bot", "random", "--games", 200, "--workers", 1, "-o", output]
    printed = CliRunner().invoke(validation, list(map(str, arguments)), catch_exceptions=False).stdout
    rows = {cells[1].strip(): cells[2].strip() for line in printed.splitlines() if (cells := line.split("|"))[1:]}
    assert "4 of the 5 labelled levels play, in a folder of 6" in printed
    assert (rows["random"], rows["fewer moves"], rows["more colors"]) == ("1.00", "-1.00", "0.00")
    assert pd.read_csv(output)["label"].tolist() == [0, 1, 1.5, 3]
