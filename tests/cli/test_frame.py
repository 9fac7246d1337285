"""How any command ends."""

import os
import signal
import socket
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import match3np as m3
from match3np._cli import commands, running
from match3np._cli.commands import COMMANDS
from match3np._views.pictures import terminal
from tests.cli.running import run
from tests.studies.levels import start_python

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


def test_version_and_help(capsys):
    assert run(capsys, "--version") == (0, f"match3np {m3.__version__}\n", "")
    done = run(capsys)
    assert done.status == 0 and all(f"  {name} " in done.out for name in COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["simulat"], "did you mean 'simulate'"),
        (["simulate", "nowhere.toml"], "nowhere.toml"),
        (["simulate", "--games", "0"], "--games"),
        (["simulate", "--bot", "gready"], "greedy"),
        (["simulate", "--precision", "fine"], "'fine' is not a number"),
        (["simulate", "--games", 10**12, "-o", "no/folder.csv"], "there is no folder"),
        (["compare", "classic"], "nothing to compare"),
        (["sweep", "classic", "--set", "moves"], "has no values"),
        (["sweep", "classic", "--set", "moves=9:5"], "from low to high"),
        (["sweep", "classic", "--set", "moves=many"], "'many'"),
        (["tune", "pyramid", "--target", "40"], "0.4 for 40%"),
        (["calibrate", "nowhere.csv", "classic"], "nowhere.csv: No such file"),
    ],
)
def test_an_error_is_one_line_and_status_2(capsys, arguments, phrase):
    done = run(capsys, *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert done.err.startswith("Error: ") and phrase in done.err


@pytest.mark.filterwarnings("default")
def test_a_warning_is_one_line(capsys):
    done = run(capsys, "simulate", "diamond", "--games", 10, "--precision", "0.1%")
    assert (done.status, done.err.count("\n")) == (0, 1) and done.err.startswith("Warning: the limit of 10 games")


def test_a_scheduler_that_does_not_answer_is_an_error(capsys, monkeypatch):
    monkeypatch.setattr(running, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = run(capsys, "simulate", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert done.status == 2 and "no Dask scheduler answers" in done.err


@posix_only
def test_a_closed_pipe_ends_quietly_and_the_file_is_still_saved(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with start_python("-m", "match3np", "simulate", "classic", "-o", tmp_path / "a.json", stdout=writing) as child:
        os.close(writing)
        assert (child.communicate(timeout=300)[1], child.returncode) == ("", 141)
    assert (tmp_path / "a.json").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full, start_python("-m", "match3np", "--version", stdout=full) as child:
        assert (child.communicate(timeout=300)[1], child.returncode) == ("Error: No space left on device\n", 2)


# One chunk would take hours, so only a kernel that is told to stop lets the command end.
ENDLESS_RUN = """
import signal
from match3np._cli import main
from match3np._play.runs import runner

def wait(*arguments, wait=runner.wait):
    done = wait(*arguments)
    print(flush=True)
    return done

signal.signal(signal.SIGINT, signal.default_int_handler)
runner.wait, runner.FIRST_CHUNK = wait, 10**6
main(["simulate", "long.toml", "--games", "1000000000"])
"""


@posix_only
def test_ctrl_c_stops_in_the_middle_of_a_chunk(tmp_path):
    m3.write_level(m3.Level(moves=100_000), tmp_path / "long.toml")
    with start_python("-c", ENDLESS_RUN, cwd=tmp_path) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert (child.communicate(timeout=30)[1], child.returncode) == ("Stopped.\n", 130)
        finally:
            child.kill()


def test_on_windows_the_program_expands_wildcards(saved, tmp_path, monkeypatch):
    files = [str(saved("moves = 3", f"[a]/{number}.toml")) for number in (2, 10)]
    monkeypatch.setattr(sys, "argv", ["match3np", "check", str(tmp_path / "[a]" / "*.toml"), "--set", "board=?"])
    monkeypatch.setattr(commands, "os", SimpleNamespace(name="nt"))
    assert commands._typed_arguments() == ["check", *files, "--set", "board=?"]


def test_the_console_of_windows_is_told_to_obey_color_codes(monkeypatch):
    colorama = Mock()
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform="win32"))
    assert terminal.wants_color(SimpleNamespace(isatty=lambda: True))
    colorama.just_fix_windows_console.assert_called_once()
