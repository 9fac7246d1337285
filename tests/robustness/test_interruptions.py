"""Ctrl-C, a closed pipe and a full disk."""

import os
import signal
import time

import pytest

from match3np._jit.linking import NOTICE
from tests.robustness.processes import command, finish, full_disk, posix_only, start, start_code

pytestmark = posix_only

# A shell's background job starts with Ctrl-C ignored.
AS_IN_A_TERMINAL = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import match3np as m3"
READY = "print('ready', flush=True)"


def interrupted(warm_up, work):
    """Each piece of work would take many minutes, so the timeout tells only whether Ctrl-C was heard."""
    process = start_code(AS_IN_A_TERMINAL, warm_up, READY, work)
    try:
        assert process.stdout.readline() == "ready\n"
        time.sleep(0.5)
        assert process.poll() is None
    finally:
        process.send_signal(signal.SIGINT)
        ending = finish(process, timeout=15)
    return ending


@pytest.mark.parametrize(("bot", "workers"), [("random", 1), ("random", 2), ("lookahead", 2)])
def test_ctrl_c_stops_the_simulate_command(tmp_path, bot, workers):
    path = tmp_path / "long.toml"
    path.write_text("rows = 16\ncols = 16\ncolors = 4\nmoves = 100_000\n")
    ending = interrupted(
        f"import match3np._cli.measuring; m3.simulate(m3.read_level({str(path)!r}).replace(moves=1), {bot!r}, 1)",
        command("simulate", path, "--bot", bot, "--games", 1_000_000, "--workers", workers),
    )
    assert ending == (130, "", "Stopped.\n")


def test_ctrl_c_ends_a_command_in_the_midst_of_a_compile(tmp_path):
    # Python hears no Ctrl-C while LLVM works, so the signal itself must end the process.
    interrupt_llvm = """
    import llvmlite.binding as llvm
    llvm.create_new_module_pass_manager = lambda: signal.raise_signal(signal.SIGINT)
    """
    pieces = AS_IN_A_TERMINAL, interrupt_llvm, command("simulate")
    assert finish(start_code(*pieces, env={"MATCH3NP_CACHE_DIR": tmp_path})) == (-signal.SIGINT, "", f"{NOTICE}\n")


@pytest.mark.parametrize(("side", "workers"), [(16, 1), (16, 2), (40, 2)])
def test_ctrl_c_stops_a_big_resolve(side, workers):
    status, _, stderr = interrupted(
        f"""
        import numpy as np
        boards = np.ones((100_000_000 // {side}**2, {side}, {side}), np.int8)
        m3.resolve(boards[:1], n_colors=3, chain=True, rng=0)
        """,
        f"m3.resolve(boards, n_colors=3, chain=True, rng=0, workers={workers})",
    )
    assert (status, stderr.splitlines()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")


@pytest.mark.parametrize("arguments", [("show", "classic"), ("simulate", "classic", "--games", 10, "--json")])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("-m", "match3np", *arguments, stdout=writer)
    os.close(writer)
    assert finish(process) == (141, None, "")


def assert_one_error(ending, naming=""):
    status, _, stderr = ending
    assert status == 2
    assert stderr.startswith("Error: ") and stderr.count("\n") == 1 and naming in stderr


@pytest.mark.parametrize(("unbuffered", "room"), [(None, 10), (1, 0)])
def test_output_to_a_full_disk_is_an_error(tmp_path, unbuffered, room):
    with (tmp_path / "output.txt").open("w") as output:
        env = {"PYTHONUNBUFFERED": unbuffered}
        assert_one_error(finish(start_code(full_disk(room), command("show", "classic"), stdout=output, env=env)))


@pytest.mark.parametrize(("name", "file"), [("simulate", "a.parquet"), ("simulate", "a.json"), ("report", "a.html")])
def test_a_full_disk_leaves_the_old_file_whole(tmp_path, name, file):
    path = tmp_path / file
    path.write_text("yesterday's")
    arguments = (name, "classic", "--bot", "random", "--games", 10, "--output", path)
    # matplotlib writes a list of fonts when it is first used.
    process = start_code("import matplotlib.font_manager", full_disk(100), command(*arguments))
    assert_one_error(finish(process), naming=file)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(file, "yesterday's")]
