"""Studies on a real Dask cluster of processes, on loopback."""

import asyncio
import json
import os
import threading

import psutil
import pytest
from distributed import Client, LocalCluster

import match3np as m3
from match3np._play.runs import runner, workers
from match3np._play.runs.runner import Run
from tests.cli.running import run
from tests.studies.levels import SMALL, YARD, first_legal

# Without a dashboard the scheduler still serves a few pages, by default on a fixed port.
ON_LOOPBACK = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **ON_LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_every_study_gives_the_same_as_on_threads(client):
    studies = [
        lambda **where: m3.simulate(SMALL, "greedy", 3000, rng=1, extra_moves=2, **where),
        lambda **where: m3.simulate(SMALL.replace(moves=11), precision=0.02, rng=1, **where),
        lambda **where: m3.compare(SMALL, SMALL.replace(moves=11), n_games=500, rng=1, **where),
        lambda **where: m3.tune(SMALL, 0.5, n_games=500, rng=1, **where),
        lambda **where: m3.sweep(SMALL, {"moves": [8, 9]}, n_games=500, rng=1, **where).to_dict(),
    ]
    game = m3.Game(YARD, rng=0)
    game.play(game.hint())
    studies += [
        lambda **where: m3.sweep(YARD, {"obstacles.urn.layers": [1, 3]}, n_games=100, rng=1, **where).to_dict(),
        lambda **where: m3.sweep(SMALL, {"colors": [4, 5]}, bot="expert:40", n_games=20, rng=1, **where).to_dict(),
        lambda **where: m3.simulate(game, n_games=100, rng=1, **where),
        lambda **where: game.rank_moves("random", 50, rng=1, **where).to_dict(),
    ]
    quick = {"bot": "random", "n_games": 100, "rng": 1, "tolerance": 0.2}
    studies += [
        lambda **where: m3.retune([SMALL, YARD], 0.5, **quick, **where).summary(),
        lambda **where: m3.suggest(SMALL, 0.8, **quick, **where).summary(),
        lambda **where: m3.generate(SMALL, 0.5, n=1, **quick, **where),
    ]
    for study in studies:
        assert study(client=client) == study()


def test_the_command_takes_a_scheduler(client, capsys):
    done = run(
        capsys, "simulate", "classic", "--games", 500, "--seed", 1, "--json", "--scheduler", client.scheduler.address
    )
    assert json.loads(done.out) == m3.simulate("classic", n_games=500, rng=1).summary()


def test_check_plays_on_the_scheduler_too(client, capsys, monkeypatch):
    command = ["check", "first-steps", "--win-rate", "0:1", "--games", 200]
    assert run(capsys, *command, "--scheduler", client.scheduler.address) == run(capsys, *command)
    monkeypatch.setattr(workers, "RULES_VERSION", 99)  # which only a worker would notice
    assert "by 99" in run(capsys, *command, "--scheduler", client.scheduler.address).err


def test_a_worker_with_other_rules_is_refused(client, monkeypatch):
    monkeypatch.setattr(workers, "RULES_VERSION", 99)
    with pytest.raises(ValueError, match="and this machine by 99"):
        m3.simulate(SMALL, n_games=10, client=client)


def test_a_machine_without_the_package_is_named_at_once(client, monkeypatch):
    monkeypatch.setattr(workers, "_PACKAGE", "not_installed")
    with pytest.raises(ConnectionError, match="the Dask scheduler does not have match3np"):
        m3.simulate(SMALL, n_games=10, client=client)
    monkeypatch.setattr(client, "run_on_scheduler", lambda *_: "installed")
    with pytest.raises(ConnectionError, match=r"the Dask worker at \S+ does not have match3np"):
        m3.simulate(SMALL, n_games=10, client=client)


def test_a_policy_plays_on_the_workers(client):
    here = os.getpid()

    def elsewhere(observation, masks):
        assert os.getpid() != here
        return masks.argmax(axis=1)

    there = m3.simulate(SMALL, m3.bots.policy(elsewhere, name="first_legal"), 9000, rng=0, client=client)
    local = m3.simulate(SMALL, first_legal, 9000, rng=0)
    assert there.games.equals(local.games)
    assert there.replay(8999).score == local.replay(8999).score


def test_a_policy_that_cannot_be_pickled_plays_here_and_says_so(client):
    lock = threading.Lock()
    bot = m3.bots.policy(lambda observation, masks: lock and masks.argmax(axis=1))
    with pytest.warns(m3.Match3Warning, match="not on the cluster"):
        assert m3.simulate(SMALL, bot, 20, rng=0, client=client) == m3.simulate(SMALL, bot, 20, rng=0)


def test_a_worker_killed_in_mid_run_changes_nothing(client, monkeypatch):
    expected = m3.simulate(SMALL, n_games=60_000, rng=2)
    victim = psutil.Process(next(iter(client.cluster.workers.values())).pid)
    chunks, add = [], Run.add

    def add_and_kill(run, *outcome):
        chunks.append(outcome)
        if len(chunks) == 8:
            victim.kill()
        add(run, *outcome)

    monkeypatch.setattr(runner, "MAX_CHUNK", 2000)
    monkeypatch.setattr(Run, "add", add_and_kill)
    assert m3.simulate(SMALL, n_games=60_000, rng=2, client=client) == expected
    assert len(chunks) > 20 and not psutil.wait_procs([victim], timeout=30)[1]


def test_a_cluster_without_workers_or_a_closed_client_is_an_error(monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0.5)
    with (
        LocalCluster(n_workers=0, **ON_LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
        pytest.raises(ConnectionError, match="no worker"),
    ):
        m3.simulate(SMALL, n_games=10, client=client)
    with pytest.raises(ConnectionError, match="closed"):
        m3.simulate(SMALL, n_games=10, client=client)


def test_an_asynchronous_client_is_refused_with_advice_that_works(client):
    async def study():
        async with Client(client.scheduler.address, asynchronous=True, set_as_default=False) as other:
            with pytest.raises(TypeError, match=r"asynchronous.*to_thread"):
                m3.simulate(SMALL, n_games=10, client=other)
            return await asyncio.to_thread(m3.simulate, SMALL, n_games=10, rng=0, client=other)

    assert asyncio.run(study()) == m3.simulate(SMALL, n_games=10, rng=0)
