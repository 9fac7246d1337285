from functools import partial

import pytest

import match3np as m3
from match3np._studies.settings import with_settings
from tests.studies.levels import SMALL, THIRD, YARD, first_legal

LONG = m3.Level(name="Long", moves=25, goals={"red": 24, "score": 1000})
tune = partial(m3.tune, bot="random")  # the quickest


def unseen_rate(level):
    return m3.simulate(level, "random", 20_000, rng=987, keep_games=False).win_rate


@pytest.mark.parametrize("target", [0.1, 0.4, 0.9])
def test_the_move_limit_is_the_best_one_on_unseen_seeds(target):
    tuning = tune(LONG, target=target, rng=0)
    curve = m3.simulate(LONG, "random", n_games=20_000, rng=987, extra_moves=40).win_rate_by_moves().set_index("moves")
    errors = (curve["win_rate"] - target).abs()
    assert tuning.reached and tuning.level == LONG.replace(moves=tuning.value)
    assert errors[tuning.value] < errors.min() + 0.015
    assert tuning.results.level == tuning.level and tuning.results.seed != tuning.seed


@pytest.mark.parametrize(("setting", "target"), [("goals.red", 0.2), ("goals.score", 0.3), ("colors.red", 0.85)])
def test_other_settings_hold_on_unseen_seeds(setting, target):
    tuning = tune(LONG, target, setting=setting, n_games=4000, rng=0)
    assert tuning.reached and tuning.level.moves == 25
    assert unseen_rate(tuning.level) == pytest.approx(target, abs=0.03)
    assert tuning.value in tuning.trials["value"].tolist()


def test_a_goal_of_all_becomes_a_number():
    level = m3.Level(moves=6, jelly="1 1 1 1 1 1\n" * 6, goals={"jelly": "all"})
    tuning = tune(level, 0.5, setting="goals.jelly", n_games=2000, rng=0)
    assert tuning.reached and 5 < tuning.level.goals["jelly"] < 36


def test_a_policy_is_played_at_each_limit_that_is_tried():
    tuning = tune(SMALL, 0.5, bot=first_legal, tolerance=0.15, n_games=300, rng=0)
    for trial in tuning.trials.itertuples():
        level = SMALL.replace(moves=trial.value)
        assert trial.win_rate == m3.simulate(level, first_legal, trial.n_games, rng=0).win_rate


def test_the_level_is_written_and_the_search_repeats(tmp_path):
    tuning = tune(LONG, 0.5, n_games=1000, rng=0, path=tmp_path / "tuned.toml", workers=1)
    assert m3.read_level(tmp_path / "tuned.toml") == tuning.level
    assert tuning == tune(LONG, 0.5, n_games=1000, rng=0, workers=3)


@pytest.mark.parametrize(
    ("level", "arguments", "phrase"),
    [
        (LONG.replace(goals={"red": 10**6}), {"target": 0.04}, "moves from 1 to 300"),
        (LONG.replace(goals={"score": 10}), {"target": 0.4}, "nearest is 100.0%"),
        (LONG, {"target": 0.9, "bounds": (5, 20)}, "at moves = 20"),
        (SMALL.replace(goals={"red": 3}), {"target": 0.35, "tolerance": 0.01}, "falls between"),
        (THIRD.replace(goals={"score": 60}), {"target": 0.03}, "between 0.0% at moves = 1 and 100.0%"),
    ],
)
def test_a_target_out_of_reach_is_told_and_nothing_is_written(tmp_path, level, arguments, phrase):
    with pytest.warns(m3.Match3Warning, match=f"out of reach.*{phrase}"):
        tuning = tune(level, **arguments, n_games=1000, rng=0, path=tmp_path / "tuned.toml")
    assert not tuning.reached and "out of reach" in str(tuning)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ({"target": 40}, "0.4 for 40%"),
        ({"level": "classic"}, "no goals"),
        ({"setting": "goals.blue"}, "its goals are red, score"),
        ({"setting": "size"}, "cannot be tuned"),
        ({"bounds": (9, 3)}, "high bound is 3"),
        ({"path": "tuned.csv"}, "must end in .toml or .json"),
        ({"path": "no such folder/tuned.toml"}, "there is no folder"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(arguments, phrase):
    with pytest.raises(ValueError, match=phrase):
        tune(**{"level": LONG, "target": 0.4, "n_games": 10**12, **arguments})


@pytest.mark.parametrize("setting", ["moves", "goals.red"])
def test_with_few_games_it_plays_on_until_it_can_tell(setting):
    tunings = [tune(LONG, 0.5, setting=setting, n_games=100, rng=seed) for seed in range(12)]
    assert all(tuning.reached and tuning.results.n_games > 100 for tuning in tunings)
    for level in {tuning.level for tuning in tunings}:
        assert unseen_rate(level) == pytest.approx(0.5, abs=0.06)


def test_a_limit_on_games_that_leaves_doubt_gets_a_warning():
    with pytest.warns(m3.Match3Warning, match="19 games leave doubt"):
        assert tune(SMALL, 0.4, tolerance=0.2, n_games=20, precision=0.3, rng=0).results.n_games < 20


@pytest.mark.parametrize(("tolerance", "is_reached"), [(0.05, True), (0.005, False)])
@pytest.mark.filterwarnings("ignore:A win rate of")
def test_reached_means_the_same_as_in_retune_and_suggest(tolerance, is_reached):
    target, terms = unseen_rate(LONG) + 0.03, {"tolerance": tolerance, "bot": "random", "n_games": 10_000, "rng": 0}
    assert m3.tune(LONG, target, bounds=(25, 25), **terms).reached == is_reached
    assert m3.retune(LONG, target, moves=(25, 25), levers=[], **terms).table["reached"][0] == is_reached
    assert m3.suggest(LONG, target, max_edits=0, **terms).reached == is_reached


def test_a_hopeless_level_gets_a_warning_with_the_other_settings():
    with pytest.warns(m3.Match3Warning, match="too hard for its moves to fix.*goals.red, colors.red"):
        assert tune(m3.Level(moves=20, goals={"red": 120}), 0.5, n_games=1000, rng=0).value > 60


@pytest.mark.parametrize(
    ("setting", "value"), [("obstacles.urn.layers", 1), ("goals.mailbox.hits", 7), ("boosters", 4)]
)
def test_the_value_that_gave_a_win_rate_is_found_again(setting, value):
    target = unseen_rate(with_settings(YARD, {setting: value}))
    tuning = tune(YARD, target, setting=setting, n_games=3000, rng=0)
    assert tuning.reached and tuning.level == with_settings(YARD, {setting: value})


def test_layers_are_not_tuned_below_what_a_goal_of_hits_needs():
    level = YARD.replace(obstacles={"urn": {"layers": 3}}, goals={"urn": {"hits": 4}})
    with pytest.warns(m3.Match3Warning, match="layers from 2 to 7"):
        tune(level, 0.99, setting="obstacles.urn.layers", n_games=200, rng=0)
