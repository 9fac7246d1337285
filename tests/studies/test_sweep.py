import math

import pytest

import match3np as m3
from match3np._studies.levers import with_settings
from match3np._studies.spikes import find_spikes
from tests.studies.levels import SMALL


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
    ],
)
def test_spikes_stand_out_from_both_sides_beyond_noise(rates, reach, spikes):
    found = find_spikes([(rate - reach, rate + reach) for rate in rates])
    assert [index for index, is_spike in enumerate(found) if is_spike] == spikes


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        ({"size": 8}, {"rows": 8, "cols": 8}),
        ({"colors.red": 2, "colors": 3}, {"colors": {"red": 2, "green": 1, "blue": 1}}),
        ({"rules": "saga", "rules.slide": False}, {"rules": {"preset": "saga", "slide": False}}),
        ({"goals.red": 5, "goals.score": 9}, {"goals": {"red": 5, "blue": 9, "score": 9}}),
        ({"scoring.points": 1}, {"scoring": {"points": 1}}),
    ],
)
def test_settings_are_named_as_in_a_level_file(values, keys):
    assert with_settings(SMALL, values) == SMALL.replace(**keys)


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
