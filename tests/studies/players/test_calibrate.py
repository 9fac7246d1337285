import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import match3np as m3
from match3np._io.level_sets import Entry
from match3np._io.origins import Origin
from match3np._io.plays.reading import Plays
from match3np._studies.calibration.calibrate import match_plays
from match3np._studies.calibration.fits import (
    MULTIPLES,
    SIMULATED_SKILLS,
    ease_of,
    fit_map,
    fit_skill,
    forecast_interval,
)
from tests.cli.running import run
from tests.studies.levels import SMALL

LEVELS = [m3.Level(name=f"Level {n}", rows=8, cols=8, moves=6, goals={"red": 5 + 2 * n}) for n in range(1, 7)]


def simulated_players(bot, levels):
    wins = [m3.simulate(level, bot, 2000, rng=100 + n).n_wins for n, level in enumerate(levels)]
    return pd.DataFrame({"level": [level.name for level in levels], "attempts": 2000, "wins": wins})


@pytest.mark.parametrize("skill", [0.3, 0.7])
def test_a_known_skill_is_recovered_and_forecasts_a_new_level(skill):
    players = simulated_players(f"human:{skill}", LEVELS)
    fit = m3.calibrate(players[:5], LEVELS, n_games=1000, rng=0)
    assert fit.method == "skill"
    low, high = fit.skill_ci(0.99)
    assert low <= skill <= high and fit.skill == pytest.approx(skill, abs=0.1)
    assert fit.bot == m3.bots.human(fit.skill)
    assert fit.held_out_error == pytest.approx((fit.levels["held_out"] - fit.levels["observed"]).abs().mean())
    assert fit.held_out_error < 0.03 < fit.naive_error
    forecast = fit.predict(LEVELS[5]).iloc[0]
    assert forecast["win_rate_low"] <= players["wins"][5] / 2000 <= forecast["win_rate_high"]


def test_a_level_that_cannot_be_dealt_is_left_out_unless_too_few_remain():
    stuck = LEVELS[0].replace(name="Stuck", rows=1, cols=2)
    levels, quick = [*LEVELS[:2], stuck], {"n_games": 50, "rng": 0, "method": "map"}
    plays = pd.DataFrame({"level": [level.name for level in levels], "attempts": 100, "wins": [80, 60, 5]})
    without = m3.calibrate(plays[:2], levels, **quick)
    with pytest.warns(m3.Match3Warning, match="Stuck were left out: .* cannot be dealt"):
        summary = m3.calibrate(plays, levels, **quick).summary()
    assert summary == without.summary() | {"plays_left_out": {"Stuck": "it cannot be played"}}
    with pytest.warns(m3.Match3Warning, match="Stuck were left out"):
        assert without.predict([stuck, LEVELS[2]]).equals(without.predict(LEVELS[2]))
    with pytest.raises(m3.LevelError, match="cannot be dealt"):
        m3.calibrate(plays[1:], levels, **quick)
    with pytest.raises(m3.LevelError, match="cannot be dealt"):
        without.predict(stuck)


@pytest.mark.parametrize(("attempts", "misfit"), [(30, 0), (5000, 0), (10**6, 0.3)])
def test_the_intervals_cover_on_known_curves_even_when_the_bot_fits_badly(attempts, misfit):
    rng, truth, hits = np.random.default_rng(0), 0.45, []
    for _ in range(300):
        ease = rng.normal(-1.3, 0.9, 13)
        simulated = rng.binomial(2000, expit(ease[:12] + 3 * SIMULATED_SKILLS[:, None])).astype(float)
        observed = rng.binomial(attempts, expit(ease + 3 * truth + rng.normal(0, misfit, 13))) / attempts
        fit = fit_skill(np.full(12, float(attempts)), observed[:12], simulated, 2000)
        forecast = rng.binomial(2000, expit(ease[12] + 3 * fit.skill)) / 2000
        skills, rates = (
            fit.interval(0.1),
            forecast_interval(forecast, 2000, observed[:12], fit.held_out, fit.freedom, 0.1),
        )
        hits.append((skills[0] <= truth <= skills[1], rates[0] <= observed[12] <= rates[1]))
    assert all(0.86 < coverage < 0.99 for coverage in np.mean(hits, axis=0))


def test_a_held_out_level_has_no_say_in_its_own_forecast():
    simulated = np.outer(SIMULATED_SKILLS, [1e6, 1e6])
    fit = fit_skill(np.array([1e6, 1e6]), np.array([0.25, 0.75]), simulated, 10**6)
    assert fit.skill == pytest.approx(0.5, abs=0.01)
    assert fit.held_out == pytest.approx([0.75, 0.25], abs=0.01)


def test_players_beyond_the_bot_are_forecast_by_the_map_unless_the_skill_is_asked_for():
    players = pd.DataFrame({"level": [5, 6], "attempts": 500, "wins": 500})
    with pytest.warns(m3.Match3Warning, match="will be too low"):
        assert m3.calibrate(players, LEVELS, method="skill", n_games=200, rng=0).skill > 0.8
    fit = m3.calibrate(players, LEVELS, n_games=200, rng=0)
    assert fit.method == "map" and fit.predict(LEVELS[4])["win_rate"][0] > 0.95


def test_levels_are_found_by_file_name_or_number():
    entries = [Entry(SMALL, "Gate", "level_01.toml"), Entry(SMALL, "Moat", "level_02.toml"), Entry(SMALL, "Keep", "")]
    names = ["LEVEL_01", "level_01.toml", "1.0", "1E+00", "Level\xa0\uff12", "moat", "keep", "bonus 2", "1.2"]
    with pytest.warns(m3.Match3Warning, match=r"no level for the plays of 'bonus 2', '1.2'"):
        matched, _ = match_plays(dict.fromkeys(names, Plays(10, 1)), entries)
    assert matched == {0: (40, 4), 1: (20, 2), 2: (10, 1)}
    with pytest.raises(ValueError, match="could be both"):
        match_plays({"1": Plays(1, 1)}, [*entries, Entry(SMALL, "Pit", "bonus1.toml")])
    with pytest.raises(ValueError, match=r"at least 2 levels.*'level_01.toml'"):
        match_plays({"Tower": Plays(1, 1)}, entries)


@pytest.mark.parametrize(
    ("names", "files"),
    [
        (["1:2", "2:1"], ["1-2.toml", "2-1.toml"]),
        (["1:2", "2:1"], ["episode_01_level_02.toml", "episode_02_level_01.toml"]),
        (["world_1:level_1", "world_2:level_1"], ["w1/1.toml", "w2/1.toml"]),
        (["Forest:1", "Cave:1"], ["forest/1.toml", "cave/1.toml"]),
        (["world_2:level_1", "world_1:level_2:hard"], ["1.toml", "2.toml"]),
        (["2:Gate", "1:Moat"], ["gate.toml", "moat.toml"]),
    ],
)
def test_a_level_in_a_world_finds_its_file(names, files):
    entries = [Entry(SMALL, "", file, Origin(Path(file))) for file in files]
    assert match_plays({names[1]: Plays(9, 2), names[0]: Plays(9, 1)}, entries) == ({0: (9, 1), 1: (9, 2)}, [])


def test_levels_of_two_worlds_never_share_a_file():
    entries = [Entry(SMALL, "", f"{n}.toml") for n in (1, 2)]
    with pytest.raises(ValueError, match=r"no level for the plays of '1:1'.*world_2/level_5.toml"):
        match_plays(dict.fromkeys(["1:1", "1:2", "2:1", "2:2"], Plays(9, 1)), entries)


def test_the_command_takes_a_level_in_several_columns(capsys, tmp_path):
    for world, level in zip("ab", LEVELS, strict=False):
        (tmp_path / world).mkdir()
        m3.write_level(level.replace(name=""), tmp_path / world / "1.toml")
    (tmp_path / "plays.csv").write_text("Welt,Stufe,attempts,wins\nb,1,10,5\na,1,10,9\nc,1,10,1")
    words = ["calibrate", *(str(tmp_path / name) for name in ("plays.csv", "a", "b")), "--games", "20", "--json"]
    fit = json.loads(run(capsys, *words, "--column", "level=Welt,Stufe").out)
    assert [(level["file"], level["wins"]) for level in fit["levels"]] == [("a/1.toml", 9), ("b/1.toml", 5)]
    assert fit["plays_left_out"] == {"c:1": "there is no such level"}
    assert "given twice" in run(capsys, *words, "--column", "level=Welt", "--column", "level=Stufe").err


def test_an_import_s_notes_stay_with_the_fit_and_its_forecasts():
    noted = LEVELS[0].replace(meta={"import_notes": ["frogs are left out"]})
    plays = pd.DataFrame({"level": [1, 2], "attempts": 100, "wins": [80, 60]})
    fit = m3.calibrate(plays, [noted, LEVELS[1]], method="map", n_games=20, rng=0)
    assert fit.summary()["import_notes"] == fit.predict(noted)["import_notes"].tolist() == ["frogs are left out"]


def test_only_a_bot_with_a_skill_on_levels_with_goals_is_fitted():
    players = pd.DataFrame({"level": ["a", "b"], "attempts": 5, "wins": 1})
    with pytest.raises(ValueError, match="one that has a skill"):
        m3.calibrate(players, LEVELS, bot="greedy")
    with pytest.raises(ValueError, match="b has no goals"):
        m3.calibrate(players, {"a": SMALL, "b": "classic"})
    with pytest.raises(ValueError, match="did you mean 'map'"):
        m3.calibrate(players, LEVELS, method="maps")


def test_a_known_map_is_recovered_and_a_held_out_level_has_no_say_in_it():
    rng, attempts = np.random.default_rng(0), np.full(40, 1e9)
    ease = rng.normal(0, 1.5, 40) + rng.uniform(2, 6, 40) * np.log(MULTIPLES[:, None])
    rates = expit(0.4 + 0.7 * ease[13])
    fit = fit_map(attempts, attempts * rates, ease)
    assert (fit.multiple, fit.intercept, fit.slope) == pytest.approx((13, 0.4, 0.7), abs=0.005)
    assert fit.held_out == pytest.approx(rates, abs=0.001)
    spoiled = fit_map(attempts, attempts * np.append(0.999, rates[1:]), ease)
    assert spoiled.held_out[0] == pytest.approx(fit.held_out[0]) != pytest.approx(spoiled.fitted[0], abs=0.005)
    assert fit_map(attempts, attempts * (1 - rates), ease).slope == 0


def test_ease_keeps_falling_where_the_bot_never_wins():
    levels = [m3.Level(moves=5, goals={"red": amount}) for amount in (45, 60, 200, 400)]
    runs = [m3.simulate(level, "human", 100, rng=0, extra_moves=15) for level in levels]
    assert not any(results.n_wins for results in runs)
    assert (np.diff([ease_of(results) for results in runs], axis=0) < 0).all()


def test_the_map_forecasts_players_who_win_levels_that_the_bot_never_does():
    levels = [m3.Level(name=f"Level {n}", rows=8, cols=8, moves=6, goals={"red": 40 + 3 * n}) for n in range(8)]
    players = simulated_players("greedy", [level.replace(moves=25) for level in levels])  # they buy moves
    fit = m3.calibrate(players.drop(3), levels, method="map", n_games=300, rng=0)
    assert fit.held_out_error == fit.held_out_error_by_method["map"] < 0.07
    assert fit.held_out_error_by_method["skill"] == pytest.approx(
        fit.levels["observed"].mean(), abs=0.005
    )  # it forecasts 0
    assert fit.naive_error > 0.15
    forecast = fit.predict(levels[3]).iloc[0]
    assert forecast["win_rate_low"] < players["wins"][3] / 2000 < forecast["win_rate_high"] < forecast["win_rate"] + 0.3
    assert str(fit).startswith("The players' win rate, mapped from the moves that human(skill=0.5) needs")
