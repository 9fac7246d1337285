import sys
from contextlib import closing

import pandas as pd
import pytest

import match3np as m3
from match3np._execution import journal, runner
from match3np._execution.journal import Journal
from match3np._execution.run import Run
from match3np._execution.totals import Totals
from tests.studies.levels import SMALL, start_python

GRID = {"moves": [6, 8, 10, 12]}

# Plays in small chunks, tells of each that is stored, and waits for a line before it goes on.
CHILD = f"""
import sys
import match3np as m3
from match3np._execution import journal, runner
from tests.studies.levels import SMALL

def record(self, run, record=journal.Journal.record):
    record(self, run)
    print(sum(run.totals.n_games for run in self._numbers if run.totals), flush=True)
    sys.stdin.readline()

runner.MAX_CHUNK, journal.Journal.record = 200, record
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
            with pytest.raises(ValueError, match="another sweep is writing"):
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
    assert "OSError: cannot write" in err and "run the sweep again" in err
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
    with closing(Journal(tmp_path)), pytest.raises(ValueError, match="another sweep"):
        small_sweep(tmp_path)
    (tmp_path / "progress.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(ValueError, match="is damaged"):
        small_sweep(tmp_path)
    with pytest.raises(ValueError, match="is a file"):
        small_sweep(tmp_path / "table.parquet")


def test_a_folder_of_format_1_ends_with_the_near_misses_of_a_fresh_sweep(tmp_path, monkeypatch, played):
    levels, to_dict = [SMALL, SMALL.replace(goals={"red": 12})], Totals.to_dict
    with monkeypatch.context() as patch:
        patch.setattr(journal, "FORMAT", 1)
        patch.setattr(Totals, "to_dict", lambda totals: dict(list(to_dict(totals).items())[:11]))
        whole = small_sweep(tmp_path, levels=levels, settings=None)
    played.clear()
    assert small_sweep(tmp_path, levels=levels, settings=None).equals(whole)
    assert sum(played) == 2000  # those of the level with two goals
