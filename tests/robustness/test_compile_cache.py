"""Trouble with the cache costs a compile, and nothing more."""

import shutil

import pytest

from tests.robustness.processes import (
    COMPILED,
    LOADED,
    PACKAGE,
    SMALL_JOB,
    full_disk,
    output_of,
    posix_only,
    run_code,
    start_code,
)

# Permissions do not bind root, so this refuses every write at the level of Python's own file operations.
READ_ONLY_SYSTEM = """
import errno, os, sys

def refuse_writes(event, arguments):
    if event in ("os.mkdir", "os.rename", "os.utime") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

sys.addaudithook(refuse_writes)
"""


def run_with(cache, *before, **options):
    return run_code(*before, SMALL_JOB, env={"MATCH3NP_CACHE_DIR": cache}, **options)


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def warm_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    assert run_with(folder) == COMPILED
    return folder


@pytest.fixture
def install(tmp_path):
    """A folder with a copy of the package, which a process started there imports."""
    shutil.copytree(PACKAGE, tmp_path / "site" / "match3np", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "site"


def test_an_install_is_never_written_to(install, tmp_path):
    before = files_in(install)
    here = "import match3np, os; assert match3np.__file__.startswith(os.getcwd())"
    env = {"MATCH3NP_CACHE_DIR": None, "NUMBA_CACHE_DIR": None, "PYTHONDONTWRITEBYTECODE": 1}
    env |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), tmp_path / "home")
    assert [run_code(here, SMALL_JOB, env=env, cwd=install) for _ in range(2)] == [COMPILED, LOADED]
    assert files_in(install) == before


def test_nothing_at_all_can_be_written(install, tmp_path, warm_cache):
    assert run_with(tmp_path / "cache", READ_ONLY_SYSTEM, cwd=install) == COMPILED
    assert not (tmp_path / "cache").exists()
    assert run_with(warm_cache, READ_ONLY_SYSTEM, cwd=install) == LOADED


def test_a_change_in_any_compiled_source_is_noticed(install, tmp_path, warm_cache):
    cache = shutil.copytree(warm_cache, tmp_path / "cache")
    with (install / "match3np" / "_core" / "cells.py").open("a") as source:
        source.write("EMPTY = np.int8(0)\n")
    assert run_with(cache, cwd=install) == COMPILED


def test_the_cache_folder_is_a_file(tmp_path):
    (tmp_path / "cache").write_text("mine")
    assert run_with(tmp_path / "cache") == COMPILED
    assert (tmp_path / "cache").read_text() == "mine"


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-100], flip_a_bit], ids=["empty", "cut", "bit"]
)
def test_a_damaged_cache_is_mended(tmp_path, warm_cache, damage):
    cache = shutil.copytree(warm_cache, tmp_path / "cache")
    for path in files_in(cache):
        path.write_bytes(damage(path.read_bytes()))
    assert [run_with(cache), run_with(cache)] == [COMPILED, LOADED]


@posix_only
def test_a_full_disk_leaves_no_part_of_a_kernel(tmp_path):
    assert run_with(tmp_path, full_disk(100)) == COMPILED
    assert files_in(tmp_path) == []


def test_first_runs_at_once(tmp_path):
    processes = [start_code(SMALL_JOB, env={"MATCH3NP_CACHE_DIR": tmp_path}) for _ in range(2)]
    assert {output_of(process) for process in processes} - {LOADED} == {COMPILED}
    assert len(files_in(tmp_path)) == 1
    assert run_with(tmp_path) == LOADED
