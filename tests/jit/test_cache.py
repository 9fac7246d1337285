"""Code is compiled once, and trouble with the cache costs a compile and nothing more."""

import os
import shutil

import pytest

from match3np._jit import cache
from match3np._jit.linking import NOTICE
from tests.robustness.processes import PACKAGE, finish, full_disk, output_of, posix_only, run_code, start_code

JOB = "from tests.jit.toy import report; report()"
COMPILED, LOADED = "115 doubled item outer unreached work", "115"

# Permissions do not bind root, so this refuses every write at the level of Python's own file operations.
READ_ONLY_SYSTEM = """
import errno, os, sys

def refuse_writes(event, arguments):
    if event in ("os.mkdir", "os.rename", "os.utime") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

sys.addaudithook(refuse_writes)
"""


def start_with(folder, *before, job=JOB, **env):
    return start_code(*before, job, env={"MATCH3NP_CACHE_DIR": folder, **env})


def run_with(folder, *before, **env):
    return output_of(start_with(folder, *before, **env))


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def machine_code_in(folder):
    return sorted(path.name.split(".")[1] for path in files_in(folder) if ".unit." not in path.name)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    return folder, finish(start_with(folder))


@pytest.fixture
def warm(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "cache")


def test_a_compile_is_announced_on_a_pipe_and_happens_once(first_run, warm):
    assert first_run[1] == (0, f"{COMPILED}\n", f"{NOTICE}\n")
    assert finish(start_with(warm, READ_ONLY_SYSTEM)) == (0, f"{LOADED}\n", "")


def test_only_subroutines_that_can_be_reached_become_machine_code(warm):
    assert machine_code_in(warm) == ["doubled", "outer", "work"]


def test_a_change_discards_only_what_depends_on_it(warm):
    assert run_with(warm, TOY_OFFSET=2) == "116 outer work"
    assert machine_code_in(warm) == ["doubled", "outer", "outer", "work", "work"]


def test_bounds_checks_have_their_own_code_and_raise_through_subroutines(warm):
    job = "from tests.jit.toy import report; report(); report(4)"
    status, stdout, stderr = finish(start_with(warm, job=job, MATCH3NP_BOUNDSCHECK=1))
    assert (status, stdout, stderr.splitlines()[-1]) == (1, f"{COMPILED}\n", "IndexError: index is out of bounds")


def test_the_default_folder_is_the_users_and_not_the_installs(tmp_path):
    install = shutil.copytree(PACKAGE, tmp_path / "site" / "match3np", ignore=shutil.ignore_patterns("__pycache__"))
    before = files_in(install)
    job = """
    import os, match3np as m3
    assert m3.__file__.startswith(os.getcwd())
    print(m3.apply_gravity([[1], [0]]).tolist())
    """
    env = {"MATCH3NP_CACHE_DIR": None, "NUMBA_CACHE_DIR": None, "PYTHONDONTWRITEBYTECODE": 1}
    env |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), tmp_path / "home")
    assert run_code(job, env=env, cwd=install.parent) == "[[0], [1]]"
    assert files_in(install) == before
    assert os.name == "nt" or machine_code_in(tmp_path / "home") == ["drop_tiles"]


def test_nothing_at_all_can_be_written(tmp_path):
    assert run_with(tmp_path / "cache", READ_ONLY_SYSTEM) == COMPILED
    assert not (tmp_path / "cache").exists()


@posix_only
def test_a_full_disk_leaves_no_part_of_a_file(tmp_path):
    assert run_with(tmp_path, full_disk(100)) == COMPILED
    assert files_in(tmp_path) == []


@pytest.mark.parametrize(
    ("lost", "read_again"),
    [(["m3.doubled.*[0-9a-f].m3code"], "work"), (["m3.work.*", "m3.item.*"], "doubled item outer work")],
    ids=["a subroutine's code", "the innermost unit"],
)
def test_what_is_missing_from_the_cache_is_made_again(warm, lost, read_again):
    names = [path.name for path in files_in(warm)]
    for pattern in lost:
        (path,) = warm.glob(pattern)
        path.unlink()
    assert run_with(warm) == f"{LOADED} {read_again}"
    assert [path.name for path in files_in(warm)] == names


def test_first_runs_at_once(tmp_path, warm):
    processes = [start_with(tmp_path / "shared") for _ in range(2)]
    assert [output_of(process).split()[0] for process in processes] == [LOADED] * 2
    assert [path.name for path in files_in(tmp_path / "shared")] == [path.name for path in files_in(warm)]
    assert run_with(tmp_path / "shared") == LOADED


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], flip_a_bit], ids=["empty", "cut", "bit"])
def test_a_damaged_file_counts_as_missing_and_is_replaced(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("MATCH3NP_CACHE_DIR", str(tmp_path))
    cache.store("name", bytes(1000))
    (path,) = files_in(tmp_path)
    path.write_bytes(damage(path.read_bytes()))
    assert cache.load_code("name") is None
    cache.store("name", "mended")
    assert cache.load_code("name") == "mended"


def test_the_cache_folder_is_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCH3NP_CACHE_DIR", str(path := tmp_path / "cache"))
    path.write_text("mine")
    cache.store("name", 1)
    cache.remove_stale_files()
    assert (cache.load_code("name"), path.read_text()) == (None, "mine")


def test_only_our_own_files_go_when_they_are_long_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCH3NP_CACHE_DIR", str(tmp_path))
    cache.store("used", 1), cache.store("unused", 2), (tmp_path / "notes.txt").write_text("mine")
    for path in files_in(tmp_path):
        os.utime(path, (0, 0))
    cache.load_code("used")
    cache.remove_stale_files()
    assert [path.stem for path in files_in(tmp_path)] == ["notes", "used"]
