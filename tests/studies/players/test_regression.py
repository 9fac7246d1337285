"""The method "regression" of calibrate, and saving the fitted bot."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import match3np as m3
from tests.cli.running import run

PLAIN = m3.Level(moves=8, goals={"red": 9})


def level_of(number):
    level = PLAIN.replace(goals={"red": 6 + number * 7 % 9})
    return level.with_cells({(5, 0): "vase"} if number % 3 == 0 else {(5, 5): "box"} if number % 4 == 0 else {})


@pytest.fixture(scope="module")
def fit():
    """The players are like the bot, but vases confuse them."""
    levels = {str(number): level_of(number) for number in range(48)}
    rates = m3.sweep(levels, bot="human:0.6", n_games=2000, rng=9).win_rate.to_numpy()
    wins = 5000 * expit(logit(rates) - 1.2 * (np.arange(48) % 3 == 0))
    plays = pd.DataFrame({"level": list(levels), "attempts": 5000, "wins": wins.round().astype(int)})
    return m3.calibrate(plays, levels, n_games=300, rng=0)


def test_it_finds_the_mechanic_that_the_bots_misjudge(fit):
    errors, mechanics = fit.held_out_error_by_method, fit.mechanics.set_index("mechanic")
    assert fit.method == "regression"
    assert errors["regression"] < 0.5 * min(errors["skill"], errors["map"])
    assert mechanics.effect_low["vase"] < mechanics.effect["vase"] < mechanics.effect_high["vase"] < -0.05
    assert (mechanics.effect.idxmin(), mechanics.levels["vase"]) == ("vase", 16)
    assert "Bots find these easier" in str(fit) and "vase (-" in str(fit)


def test_it_forecasts_new_levels_by_their_mechanics(fit):
    new = [PLAIN.replace(goals={"blue": 10}).with_cells(cells) for cells in ({}, {(5, 1): "vase"})]
    plain, with_vase = (m3.simulate(level, "human:0.6", 2000, rng=1).win_rate for level in new)
    assert fit.predict(new).win_rate.tolist() == pytest.approx([plain, expit(logit(with_vase) - 1.2)], abs=0.08)


@pytest.fixture
def game(tmp_path):
    for number in (1, 2, 3):
        m3.write_level(level_of(number), tmp_path / f"{number}.toml")
    (tmp_path / "plays.csv").write_text("level,attempts,wins\n1,100,35\n2,100,50\n3,100,70\n")
    return tmp_path


def test_it_needs_twenty_levels(game):
    with pytest.raises(ValueError, match="needs the plays of 20 levels, and has 3"):
        m3.calibrate(game / "plays.csv", game, method="regression")
    assert m3.calibrate(game / "plays.csv", game, n_games=20, rng=0).mechanics.empty


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, 'bot = "{}"\n'),
        ('\ufeff# ours\r\nBot = "greedy"  # so far\r\n', '\ufeff# ours\r\nBot = "{}"  # so far\r\n'),
        (
            "palette = [1, 2, 3, 4, 5]\n\n[scoring]\npoints = 5\n",
            'palette = [1, 2, 3, 4, 5]\nbot = "{}"\n\n[scoring]\npoints = 5\n',
        ),
    ],
)
def test_the_saved_bot_plays_from_then_on(game, capsys, before, after):
    if before:
        (game / "match3np.toml").write_bytes(before.encode())
    flags = "--games", 100, "--seed", 0, "--bot", "human", "--save-bot"
    assert run(capsys, "calibrate", game / "plays.csv", game, *flags).status == 0
    fitted = m3.calibrate(game / "plays.csv", game, bot="human", n_games=100, rng=0).bot
    assert (game / "match3np.toml").read_bytes().decode() == after.format(fitted)
    assert m3.simulate(game / "1.toml", n_games=1).bot == fitted
