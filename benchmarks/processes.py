"""What a piece of code costs in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import click

_ROOT = Path(__file__).parents[1]
WITH_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}  # as an install has it

_PROGRAM = """
import json, resource, time, warnings
import match3np as m3

warnings.simplefilter("ignore", m3.Match3Warning)
found = None
{code}
try:  # on Linux, ru_maxrss starts from the peak of the parent process
    peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
except OSError:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([time.process_time(), peak / 1e6, found]))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    found: Any  # what the code left in its variable of this name


def cost_of(code: str, **environment: str) -> Cost:
    """The whole process, with Python's start and the import. The code can use `m3` and `time`."""
    variables = os.environ | WITH_BYTECODE | environment
    command, start = [sys.executable, "-c", _PROGRAM.format(code=code)], time.perf_counter()
    done = subprocess.run(command, cwd=_ROOT, env=variables, text=True, capture_output=True)
    if done.returncode:
        raise click.ClickException(f"this failed:\n{code}\n{done.stderr}")
    return Cost(time.perf_counter() - start, *json.loads(done.stdout.splitlines()[-1]))
