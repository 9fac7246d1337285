import json
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import match3np as m3
from match3np._engine.random import RULES_VERSION
from match3np._play.runs import runner
from match3np._play.runs.runner import Run
from match3np._studies.journal import SWEEP_FILE, Journal
from tests.studies.levels import SMALL, first_legal, start_python

GRID = {"moves": [6, 8, 10, 12]}

# Plays in small chunks, tells of each that is stored, and waits for a line before it goes on.
CHILD = f"""
import sys
import match3np as m3
from match3np._play.runs import runner
from match3np._studies.journal import Journal
from tests.studies.levels import SMALL

def put(self, number, record, put=Journal.put, n_games={{}}):
    put(self, number, record)
    n_games[number] = sum(record["tally"]["end_counts"])
    print(sum(n_games.values()), flush=True)
    sys.stdin.readline()

runner.MAX_CHUNK, Journal.put = 200, put
m3.simulate(SMALL, n_games=1)
if sys.argv[2:]:
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
m3.sweep(SMALL, {GRID}, n_games=2000, rng=9, workers=2, path=sys.argv[1])
"""


def small_sweep(path, **changes):
    return m3.sweep(**{"levels": SMALL, "settings": GRID, "n_games": 2000, "rng": 9, "path": path, **changes})


@pytest.fixture
def played(monkeypatch):
    """The sizes of the chunks that this process finishes."""
    sizes, add = [], Run.add
    monkeypatch.setattr(Run, "add", lambda run, *outcome: (sizes.append(outcome[0].n_games), add(run, *outcome)))
    return sizes


def test_a_killed_sweep_keeps_every_stored_chunk_and_a_second_writer_is_refused(tmp_path, played):
    with start_python("-c", CHILD, tmp_path, stdin=-1) as child:
        try:
            child.stdin.write("\n" * 14)
            child.stdin.flush()
            stored = [int(child.stdout.readline()) for _ in range(15)][-1]
            with pytest.raises(ValueError, match="another study is writing"):
                small_sweep(tmp_path)
        finally:
            child.kill()
    resumed = small_sweep(tmp_path)
    assert 0 < sum(played) == 8000 - stored
    assert resumed.equals(small_sweep(None))
    assert pd.read_parquet(tmp_path / "table.parquet").equals(resumed)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_sweep_resumes_after_a_full_disk(tmp_path, played):
    with start_python("-c", CHILD, tmp_path, 14_000, stdin=-1) as child:
        out, err = child.communicate(timeout=300)
    assert "OSError: cannot write" in err and "run the study again" in err
    resumed = small_sweep(tmp_path)
    assert 0 < sum(played) == 8000 - int(out.split()[-1])
    assert resumed.equals(small_sweep(None))


@pytest.mark.parametrize("arguments", [{}, {"n_games": None, "precision": 0.02}])
def test_a_sweep_ends_with_the_same_table_however_often_it_is_interrupted(tmp_path, monkeypatch, played, arguments):
    whole = small_sweep(None, **arguments)
    played.clear()
    monkeypatch.setattr(runner, "MAX_CHUNK", 150)
    calls, wait = [], runner.wait

    def interrupting(*arguments):
        calls.append(None)
        if len(calls) % 5 == 0:
            raise KeyboardInterrupt
        return wait(*arguments)

    monkeypatch.setattr(runner, "wait", interrupting)
    table = None
    while table is None:
        try:
            table = small_sweep(tmp_path, workers=3, **arguments)
        except KeyboardInterrupt:
            continue
    assert len(calls) > 5 and table.equals(whole)
    assert sum(played) == whole["n_games"].sum()


def test_a_finished_sweep_plays_nothing_and_keeps_its_drawn_seed(tmp_path, played):
    first = small_sweep(tmp_path, rng=None)
    played.clear()
    assert small_sweep(tmp_path, rng=None).equals(first) and not played


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"rng": 10}, r"seed \(9, not 10\)"),
        ({"bot": "greedy"}, "bots"),
        ({"n_games": 2001}, "number of games"),
        ({"settings": {"moves": [6, 8, 10, 13]}}, "levels or settings"),
        ({"levels": SMALL.replace(colors=4)}, "levels or settings"),
    ],
)
def test_other_settings_are_not_mixed_in(tmp_path, changes, phrase):
    first = small_sweep(tmp_path)
    with pytest.raises(ValueError, match=f"differs in its {phrase}"):
        small_sweep(tmp_path, **changes)
    assert small_sweep(tmp_path).equals(first)


def test_a_second_writer_in_this_process_and_a_damaged_file_are_refused(tmp_path):
    small_sweep(tmp_path)
    with closing(Journal(tmp_path, SWEEP_FILE)), pytest.raises(ValueError, match="another study"):
        small_sweep(tmp_path)
    (tmp_path / "progress.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(ValueError, match="is damaged"):
        small_sweep(tmp_path)
    with pytest.raises(ValueError, match="is a file"):
        small_sweep(tmp_path / "table.parquet")


def test_a_table_without_its_journal_is_not_replaced(tmp_path):
    (tmp_path / "table.parquet").write_text("kept")
    with pytest.raises(ValueError, match="that this sweep would replace"):
        small_sweep(tmp_path)
    assert (tmp_path / "table.parquet").read_text() == "kept"


def test_a_policy_that_changed_under_its_name_is_not_given_the_older_games(tmp_path):
    def last_legal(_, masks):
        return masks.cumsum(axis=1).argmax(axis=1)

    first = small_sweep(tmp_path, bot=m3.bots.policy(first_legal, name="agent"), n_games=50)
    with pytest.raises(ValueError, match="the policy agent no longer plays the games that are stored"):
        small_sweep(tmp_path, bot=m3.bots.policy(last_legal, name="agent"), n_games=50)
    assert small_sweep(tmp_path, bot=m3.bots.policy(first_legal, name="agent"), n_games=50).equals(first)


def test_a_policy_that_plays_by_chance_resumes(tmp_path):
    random = np.random.default_rng(0)

    def any_legal(_, masks):
        return (random.uniform(1, 2, masks.shape) * masks).argmax(axis=1)

    first = small_sweep(tmp_path, bot=any_legal, n_games=200)
    assert small_sweep(tmp_path, bot=any_legal, n_games=200).equals(first)


def test_a_folder_is_read_without_its_levels(tmp_path):
    with pytest.raises(ValueError, match="not the folder of a sweep or a retuning"):
        m3.read_progress(tmp_path)
    table = small_sweep(tmp_path, bot=["random", "greedy"], n_games=None, precision=0.1)
    assert m3.read_progress(tmp_path).equals(table)
    (tmp_path / "table.parquet").unlink()  # as if the sweep was killed at its very end
    assert m3.read_progress(tmp_path).equals(table)
    (tmp_path / "retuned.sqlite").touch()
    with pytest.raises(ValueError, match="holds both"):
        m3.read_progress(tmp_path)
    assert m3.read_progress(tmp_path / "progress.sqlite").equals(table)


def test_a_retuning_is_read_with_its_rules_version(tmp_path):
    retuning = m3.retune(SMALL, 0.5, n_games=50, tolerance=0.3, rng=0, path=tmp_path)
    (row,) = m3.read_progress(tmp_path).to_dict("records")
    assert row["rules_version"] == RULES_VERSION and row["after"] == retuning.table["after"][0]
    assert m3.Level(**json.loads(row["keys"])) == retuning.levels[0]
