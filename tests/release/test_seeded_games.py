"""A seed gives the games that it gave in the first release, and that release's files still open."""

import functools
import shutil
import sqlite3
from contextlib import closing

import pytest

import match3np as m3
from tests.release import digests
from tests.release.digests import RECORDED, recorded

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")

GAMES, KEYS = recorded("games"), recorded("levels")


@functools.cache
def level(name):
    return m3.Level(**KEYS[name])


def differences(aspect, play):
    """For each level that differs: what it gives, and what it gave."""
    both = {name: (play(name), games[aspect]) for name, games in GAMES.items()}
    return "\n".join(f"{name}\n  is  {now}\n  was {then}" for name, (now, then) in both.items() if now != then)


@pytest.mark.parametrize("bot", digests.GAMES_OF_BOT)
def test_a_bot_plays_the_same_games(bot):
    found = differences(bot, lambda name: digests.of_bot(level(name), bot, GAMES[name]["extra_moves"]))
    assert not found, found


def test_hints_legal_moves_and_waves_are_the_same():
    found = differences("hints", lambda name: digests.of_hints(level(name)))
    assert not found, found


def test_an_environment_shows_the_same():
    found = differences("environment", lambda name: digests.of_environment(level(name)))
    assert not found, found


@pytest.mark.parametrize("name", [name for name in KEYS if not name.startswith(("mixed", "single"))])
def test_a_bundled_level_plays_as_it_did(name):
    assert digests.of_bot(m3.example_level(name), "random", GAMES[name]["extra_moves"]) == GAMES[name]["random"]


@pytest.mark.parametrize(("name", "expected"), recorded("files").items(), ids=list(recorded("files")))
def test_a_results_file_opens_and_replays(name, expected):
    results = m3.read_results(RECORDED / name)
    assert digests.of_file(results) == expected
    assert sum(results.end_reasons.values()) == results.summary()["n_games"]


def test_a_half_finished_sweep_goes_on(tmp_path):
    folder, sweep = shutil.copytree(RECORDED / "sweep", tmp_path / "sweep"), recorded("sweep")
    with closing(sqlite3.connect(folder / "progress.sqlite")) as journal:
        assert 0 < journal.execute("SELECT count(*) FROM runs").fetchone()[0] < len(sweep["rows"])
    levels = {name: level(name) for name in sweep["levels"]}
    # Without a seed, only the folder can lead to these games.
    table = m3.sweep(levels, **digests.SWEEP | {"rng": None}, path=folder)
    assert digests.of_sweep(table) == sweep["rows"]
