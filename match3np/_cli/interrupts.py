"""Ctrl-C during a compile, when Python would not hear it for seconds on end."""

import signal
import threading
from contextlib import AbstractContextManager
from typing import Any

from numba.core import event


class _EndOnInterrupt(event.Listener):
    """Leaves Ctrl-C to the system, which ends the process. Only the cache is written meanwhile, and can bear it."""

    def __init__(self) -> None:
        self._took_over: list[bool] = []  # compiles can nest

    def on_start(self, _: Any) -> None:
        is_main = threading.current_thread() is threading.main_thread()
        self._took_over.append(is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler)
        if self._took_over[-1]:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    def on_end(self, _: Any) -> None:
        if self._took_over.pop():
            signal.signal(signal.SIGINT, signal.default_int_handler)


def interruptible_compiles() -> AbstractContextManager[Any]:
    return event.install_listener("numba:compile", _EndOnInterrupt())
