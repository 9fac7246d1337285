"""Fresh Python processes that import this checkout."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import match3np
from match3np._jit.linking import NOTICE

PACKAGE = Path(match3np.__file__).parent
# Long enough for a first compile on a busy machine. It is there to end a hang, and measures nothing.
PATIENCE = 600

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes, forks and limits")


def start(*arguments, env=None, **options):
    """`python` with these arguments. In `env`, None unsets a variable."""
    variables = os.environ | {"PYTHONPATH": str(PACKAGE.parent), "PYTHONDONTWRITEBYTECODE": None} | (env or {})
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env={name: str(value) for name, value in variables.items() if value is not None},
        text=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": PACKAGE.parent} | options,
    )


def start_code(*pieces, **options):
    return start("-c", "\n".join(map(textwrap.dedent, pieces)), **options)


def finish(process, timeout=PATIENCE):
    """The exit status, stdout and stderr."""
    with process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        finally:
            process.kill()
    return process.returncode, stdout, stderr


def output_of(process):
    """The stdout of a process that must succeed without a word on stderr, but for the notice of a compile."""
    status, stdout, stderr = finish(process)
    assert (status, stderr.replace(f"{NOTICE}\n", "")) == (0, "")
    return stdout.strip()


def run_code(*pieces, **options):
    return output_of(start_code(*pieces, **options))


def full_disk(n_bytes):
    """Code after which a write that takes a file past so many bytes fails, as on a full disk."""
    return f"""
    import resource, sys
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, ({n_bytes}, {n_bytes}))
    """


def command(*arguments):
    """Code that runs the command line."""
    return f"from match3np._cli import main; main({[str(argument) for argument in arguments]})"


def visible_contents(folder):
    """But for hidden files, which no folder of levels counts."""
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


# Code that does some work in a fork, which gets SIGKILL after so many bytes of a file or before a change to the disk.
KILLING = """
import io, itertools, json, os, resource, shutil, signal, sys, warnings
import match3np as m3
warnings.simplefilter("ignore")

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

def after_bytes(n):
    signal.signal(signal.SIGXFSZ, die)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n, n))

def before_change(n):
    changes = itertools.count()
    def count(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in ("os.rename", "os.remove", "os.mkdir", "os.chmod")) and next(changes) == n:
            die()
    sys.addaudithook(count)

def dies(trap, n, work):
    if not (child := os.fork()):
        trap(n)
        work()
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0
"""
