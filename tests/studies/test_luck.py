"""Luck against skill, on cases whose answer is known exactly."""

import json
import math

import numpy as np
import pytest

import match3np as m3
from match3np._studies.luck import SeedWins
from tests.cli.running import run
from tests.studies.levels import SMALL, THIRD, first_legal

# One move of two. The red one wins, and the tile at its end is dealt as red in one game of three.
# With that tile there are two moves, and without it one. So a seed is won in half of its games, or in none.
HALF = m3.Level(moves=1, colors=3, rules={"refill": False}, board="1 1 5 ? # 2 2 6 2", goals={"red": 3})


def test_the_tiles_decide_nothing_on_a_fixed_board():
    luck = m3.luck(THIRD, bot="random", rng=0)
    low, high = luck.tiles_share_ci()
    assert low == 0 <= luck.tiles_share < high < 0.03
    assert luck.seeds.empty
    low, high = luck.skill_gain_ci()
    assert low < 2 / 3 < high


def test_the_tiles_decide_all_for_a_player_who_leaves_nothing_to_chance():
    luck = m3.luck(SMALL, bot=first_legal, skills=("random", "random"), n_games=2000, rng=0)
    assert (luck.tiles_share, luck.skill_gain) == (pytest.approx(1), 0)
    assert set(zip(luck.seeds["kind"], luck.seeds["win_rate"], strict=True)) == {("easy", 1), ("hard", 0)}


def test_a_share_between_those_is_the_exact_one():
    luck = m3.luck(HALF, bot="random", n_games=40_000, rng=0)
    low, high = luck.tiles_share_ci()
    # The chance to win has the variance (1/3)(2/3)/4, and winning (1/6)(5/6).
    assert low < 0.4 < high < low + 0.06
    for seed in luck.seeds.itertuples():
        assert (m3.Game(HALF, rng=seed.seed).board[0, 3] == 1) == (seed.kind == "easy")
        assert seed.win_rate == pytest.approx(0.5 * (seed.kind == "easy"), abs=0.03)


@pytest.mark.parametrize(("win_rate", "share", "n_seeds"), [(0.5, 0.1, 500), (0.03, 0.1, 500), (0.8, 0.6, 50)])
def test_the_intervals_cover(win_rate, share, n_seeds):
    rng, size, n_covered = np.random.default_rng(0), 1 / share - 1, np.zeros(2)
    for _ in range(400):
        wins = SeedWins(rng.binomial(20, rng.beta(win_rate * size, (1 - win_rate) * size, n_seeds)), 20)
        intervals = wins.tiles_share_interval(0.05), wins.win_rate_interval(0.05)
        n_covered += [low <= true <= high for (low, high), true in zip(intervals, (share, win_rate), strict=True)]
    assert n_covered.min() >= 0.92 * 400


def test_a_level_that_is_never_won_has_no_share():
    luck = m3.luck(SMALL.replace(moves=1), n_games=200, rng=0)
    assert math.isnan(luck.tiles_share)
    assert "No game was won" in str(luck)
    with pytest.raises(ValueError, match="no seed was confirmed as easy"):
        luck.level_of("easy")


def test_the_bots_seed_changes_its_choices_and_not_the_tiles(tmp_path):
    usual, same, other = (m3.simulate(SMALL, n_games=50, rng=3, bot_rng=seed) for seed in (None, 3, 4))
    assert usual.games.equals(same.games)
    assert not usual.games.equals(other.games)
    other.save(tmp_path / "other.parquet")
    replay = m3.read_results(tmp_path / "other.parquet").replay(7)
    assert (replay.turns[0].before, replay.score) == (usual.replay(7).turns[0].before, other.games["score"][7])
    follower = m3.simulate(SMALL, lambda seen, _: m3.bots.human().choose(seen), 50, rng=3, bot_rng=4)
    assert follower.games.equals(other.games)


@pytest.mark.parametrize("name", ["classic", "cherry-tree", "last-orders", "sushi-bar", "crosswind", "smugglers-cove"])
def test_a_saved_seed_has_its_board_and_tiles_on_any_other_seed(name):
    level = m3.example_level(name).replace(goals={"score": 90_000})
    saved = m3.luck(level, skills=("random", "random"), n_games=200, rng=0).level_of(11)
    assert m3.Game(saved, rng=99).position == m3.Game(level, rng=11).position
    game, twin = m3.Game(level, rng=11), m3.Game(saved, rng=11)
    for _ in range(4):
        assert twin.play(move := game.hint()).after == game.play(move).after


def test_the_command_saves_an_easy_seed_as_a_level(capsys, tmp_path):
    m3.write_level(SMALL, path := tmp_path / "small.toml")
    done = run(
        capsys, "luck", path, "--games", 2000, "--seed", 1, "--save", "easy", "-o", tmp_path / "e.toml", "--json"
    )
    summary = json.loads(done.out)
    assert m3.simulate(tmp_path / "e.toml", rng=0).win_rate == pytest.approx(summary["seeds"][0]["win_rate"], abs=0.08)
    assert summary["seeds"][0]["win_rate"] > summary["win_rate"] + 0.2
    assert run(capsys, "luck", path, "--save", "easy").status == 2
