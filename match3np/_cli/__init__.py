"""The `match3np` command. This module imports next to nothing, so that it hears a Ctrl-C from the start."""

import contextlib
import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

FAILED = 2
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # and SIGPIPE
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command line, and exit."""
    if is_own_process := arguments is None:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # or the collector walks the libraries again as each one loads
    try:
        from match3np._cli.commands import run

        status = run(arguments)
    except KeyboardInterrupt:
        with contextlib.suppress(OSError):
            print("Stopped.", file=sys.stderr)
        status = INTERRUPTED
    if is_own_process:
        gc.freeze()  # and once more as Python exits
    sys.exit(status)
