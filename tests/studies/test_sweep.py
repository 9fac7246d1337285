import math
import os
import sys

import pytest

import match3np as m3
from match3np._studies.spikes import find_spikes
from tests.cli.running import run
from tests.studies.levels import SMALL, first_legal


def test_each_row_is_the_simulation_of_its_cell():
    table = m3.sweep(
        SMALL, {"moves": [8, 12], "goals.red": range(10, 13, 2)}, bot=["random", "greedy"], n_games=200, rng=4
    )
    assert list(table.columns[:6]) == ["order", "level", "file", "moves", "goals.red", "bot"]
    assert len(table) == 8 and table.attrs["settings"] == ["moves", "goals.red"]
    for row in table.to_dict("records"):
        level = SMALL.replace(moves=row["moves"], goals={"red": row["goals.red"], "blue": 9})
        results = m3.simulate(level, row["bot"], 200, rng=4)
        assert (row["win_rate"], row["mean_score"]) == (results.win_rate, results.score.mean)
        assert (row["win_rate_low"], row["win_rate_high"]) == results.win_rate_ci()


def test_a_folder_comes_in_natural_order_with_its_spike_marked(tmp_path):
    for number, moves in {1: 14, 2: 14, 9: 7, 10: 13, 11: 12}.items():
        m3.write_level(SMALL.replace(name=f"L{number}", moves=moves), tmp_path / f"level{number}.toml")
    m3.write_level(m3.Level(name="Free play"), tmp_path / "level3.json")
    table = m3.sweep(tmp_path, precision=0.03, rng=0)
    assert table["level"].tolist() == ["L1", "L2", "Free play", "L9", "L10", "L11"]
    assert table["file"][table["spike"]].tolist() == ["level9.toml"]
    assert math.isnan(table["win_rate"][2])


@pytest.mark.parametrize(
    ("rates", "reach", "spikes"),
    [
        ([0.9, 0.7, 0.5, 0.35, 0.25, 0.18], 0.005, []),
        ([0.8, 0.8, 0.3, 0.3, 0.8, 0.8], 0.005, [2, 3]),
        ([0.8, 0.8, 0.8, 0.1, 0.1, 0.1, 0.8, 0.8, 0.8], 0.005, [3, 4, 5]),
        ([0.8, 0.8, 0.3, 0.8, 0.8], 0.2, []),
        ([0.9, 0.9, 0.9, 0.4, 0.4, 0.4], 0.005, []),
        ([0.1, 0.8, 0.8, 0.8, 0.1], 0.005, [0, 4]),
        ([0.1], 0.005, []),
        ([0.94, 0.74, 0.45, 0.21, 0.08, 0.026], 0.001, []),
        ([0.026, 0.08, 0.21, 0.45, 0.74, 0.94], 0.001, []),
        ([0.9, 0.8, 0.7, 0.6, 0.1], 0.005, [4]),
        ([1, 1, 0.9, 0.2], 0, [3]),
        ([0.5, 0, 0, 0], 0, []),
    ],
)
def test_spikes_stand_out_from_both_sides_beyond_noise(rates, reach, spikes):
    found = find_spikes([(rate - reach, rate + reach) for rate in rates])
    assert [index for index, is_spike in enumerate(found) if is_spike] == spikes


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"move": [1]}, "did you mean 'moves'"),
        ({"red": [1]}, "'goals.red' or 'colors.red'"),
        ({"moves": []}, "no values"),
        ({"moves": [5, 0]}, "Small with moves = 0"),
        ({"moves": range(1, 10**15)}, "limit of 100,000 rows"),
        ({"size": [5], "rows": [6]}, "cannot go with"),
    ],
)
def test_a_bad_grid_is_refused_before_any_game(settings, phrase):
    with pytest.raises(ValueError, match=phrase):
        m3.sweep(SMALL, settings, n_games=10**12)


def test_policies_must_be_told_apart_by_name(tmp_path):
    first, last = (lambda _, masks: masks.argmax(axis=1)), (lambda _, masks: masks.cumsum(axis=1).argmax(axis=1))
    with pytest.raises(ValueError, match="2 of the bots are called 'policy'"):
        m3.sweep(SMALL, bot=[first, last], n_games=5)
    with pytest.raises(ValueError, match="this one has none"):
        m3.sweep(SMALL, bot=first, n_games=5, path=tmp_path)
    table = m3.sweep(SMALL, bot=m3.bots.policy(first, name="first"), n_games=5, path=tmp_path)
    assert table["bot"].tolist() == ["first"]


def test_a_level_that_cannot_be_dealt_costs_only_its_own_rows():
    stuck = m3.Level(name="Stuck", board="? # ? / # ? # / ? # ?")
    with pytest.warns(m3.Match3Warning, match="rows of Stuck were left out: .* cannot be dealt"):
        table = m3.sweep([stuck, SMALL], bot=["random", first_legal], n_games=300, rng=0)
    assert table[["order", "n_games"]].to_numpy().tolist() == [[2, 300]] * 2
    with pytest.raises(m3.LevelError, match="cannot be dealt"):
        m3.sweep(stuck, n_games=300)


def test_what_a_folder_holds_besides_levels_is_left_out_and_listed(tmp_path):
    m3.write_level(SMALL, tmp_path / "1.toml")
    m3.simulate(SMALL, n_games=5).save(tmp_path / "summary.json")
    (tmp_path / "2.toml").write_text("moves = -1")
    with pytest.warns(m3.Match3Warning, match="left out") as caught:
        assert m3.sweep(tmp_path, n_games=5)["file"].tolist() == ["1.toml"]
    assert [str(each.message).split(":")[0] for each in caught] == ["2.toml", "summary.json"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_in_latin_1_is_played_and_saved(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.toml")).write_text("moves = 5")
    table = m3.sweep(tmp_path, n_games=5, path=tmp_path / "kept")
    m3.write_table(table, tmp_path / "table.csv")
    assert table["file"].tolist() == ["caf\\xe9.toml"]


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path, capsys):
    for folder in (tmp_path / "easy", tmp_path / "hard"):
        folder.mkdir()
        (folder / "2.toml").write_text("moves = 5")
    assert m3.sweep([tmp_path / "easy", tmp_path / "hard"], n_games=5)["file"].tolist() == [
        "easy/2.toml",
        "hard/2.toml",
    ]
    printed = run(capsys, "sweep", tmp_path / "easy", tmp_path / "hard", "--games", 5).out
    assert "  easy/2.toml" in printed and "  hard/2.toml" in printed
