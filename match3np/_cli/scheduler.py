"""Running a study where --scheduler says."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from match3np._core.arguments import require_extra

Answer = TypeVar("Answer")

CONNECT_SECONDS = 10


def run_study(study: Callable[..., Answer], *arguments: Any, scheduler: str | None, **keywords: Any) -> Answer:
    """Call a study with a command's flags, on the cluster of --scheduler if there is one."""
    with cluster(scheduler) as client:
        return study(*arguments, client=client, **keywords)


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
