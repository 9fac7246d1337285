"""Running a command: its study on threads or a cluster, and its answer to the terminal and to --output."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from match3np._core.arguments import require_extra
from match3np._core.files import require_writable
from match3np._io.outputs import Output, require_no_loss

_StudyAnswer = TypeVar("_StudyAnswer")

CONNECT_SECONDS = 10


def run_study(study: Callable[..., _StudyAnswer], *arguments: Any, client: str | None, **keywords: Any) -> _StudyAnswer:
    """Call a study with a command's flags, on the cluster of --scheduler if there is one."""
    with cluster(client) as connected:
        return study(*arguments, client=connected, **keywords)


@contextmanager
def cluster(scheduler: str | None) -> Iterator[Any]:
    """The `client` for --scheduler, which is None without that flag."""
    if scheduler is None:
        yield None
        return
    distributed = require_extra("distributed", "dask")
    with ExitStack() as stack:
        logging.disable(logging.ERROR)  # or Dask logs pages of tracebacks before our one message
        stack.callback(logging.disable, logging.NOTSET)
        try:
            client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConnectionError(f"no Dask scheduler answers at {scheduler!r}: {error}") from error
        yield stack.enter_context(client)


def check_output(output: Path | None, kinds: Sequence[str], *inputs: object, force: bool) -> None:
    """For a command that writes one file."""
    require_no_loss(named_output(output, kinds), inputs, force=force)


def named_output(output: Path | None, kinds: Sequence[str]) -> list[Output]:
    """The file that a flag names, if it was given. It needs one of these endings, and a folder that is there."""
    if output is None:
        return []
    require_writable(output, kinds)
    return [Output(output)]


def print_answer(answer: str | dict[str, Any]) -> None:
    """Print text as it is, and a summary as JSON."""
    (click.echo if isinstance(answer, str) else print_json)(answer)


@contextmanager
def printing(answer: str | dict[str, Any]) -> Iterator[None]:
    """Print after a block that saves, so that neither a closed pipe nor a full disk costs both."""
    try:
        yield
    finally:
        print_answer(answer)


def print_json(value: Any) -> None:
    """What --json prints."""
    click.echo(json.dumps(value, indent=2, allow_nan=False))
