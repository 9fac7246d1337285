"""Finds the subcommand, and turns every way of failing into a message and an exit status."""

import contextlib
import glob
import importlib
import io
import logging
import os
import sys
import warnings
from collections.abc import Iterator, Sequence

import click

from match3np import __version__
from match3np._cli import FAILED, PIPE_CLOSED
from match3np._cli.interrupts import interruptible_compiles
from match3np._core.arguments import nearest
from match3np._core.errors import LOG
from match3np._core.files import natural_key
from match3np._core.text import printable

# In the order that the help lists them, each with the module that has its function.
COMMANDS = {
    name: module
    for module, names in {
        "measuring": "simulate sweep luck",
        "compare": "compare",
        "designing": "tune retune suggest generate",
        "players": "calibrate funnel",
        "check": "check",
        "viewing": "show replay report",
        "game": "init verify",
        "convert": "convert",
        "machine": "bench compile",
    }.items()
    for name in names.split()
}


class _LazyGroup(click.Group):
    """Imports a subcommand only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise click.UsageError(f"there is no command {cmd_name!r}{nearest(cmd_name, COMMANDS)}", ctx)
        return getattr(importlib.import_module(f"{__package__}.{COMMANDS[cmd_name]}"), f"{cmd_name}_command")


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="match3np %(version)s")
def group() -> None:
    """Play match-3 levels many times, to learn how hard they are.

    Start with `match3np simulate`, which plays a bundled level.
    """


def run(arguments: Sequence[str] | None) -> int:
    """Gives the exit status."""
    try:
        with warnings.catch_warnings(), _telling_of_game_files():
            warnings.showwarning = lambda message, *_, **__: _tell(f"Warning: {message}")
            return _run(_typed_arguments() if arguments is None else list(arguments))
    finally:
        _drop_unwritable_output()


def _typed_arguments() -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    if os.name != "nt":
        return sys.argv[1:]
    return [name for typed in sys.argv[1:] for name in _matching(typed) or [typed]]


def _matching(pattern: str) -> list[str]:
    return sorted(glob.glob(pattern.replace("[", "[[]")), key=natural_key)  # noqa: PTH207


class _ToldOnce(logging.Handler):
    """Beside JSON, it goes to stderr."""

    def __init__(self) -> None:
        super().__init__()
        self._told: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._told:
            self._told.add(message)
            click.echo(printable(message), err=click.get_current_context().params.get("as_json", False))


@contextlib.contextmanager
def _telling_of_game_files() -> Iterator[None]:
    handler, level = _ToldOnce(), LOG.level
    LOG.addHandler(handler)
    LOG.setLevel(logging.INFO)
    try:
        yield
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)


def _run(arguments: list[str]) -> int:
    # Not `group.main`, which would end a closed pipe and Ctrl-C with the status of a failed check.
    try:
        status = _invoke(arguments)
        if sys.stdout is not None:
            sys.stdout.flush()
        return status
    except click.Abort:
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        return PIPE_CLOSED
    except (click.ClickException, ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        _tell(f"Error: {_explain(error)}")
        return FAILED


def _invoke(arguments: list[str]) -> int:
    _buffer_stdout()
    _escape_what_cannot_be_encoded()
    try:
        with interruptible_compiles(), group.make_context("match3np", arguments or ["--help"]) as context:
            group.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except SystemExit as done:
        if not isinstance(done.code, int):
            raise
        return done.code
    return 0


def _explain(error: BaseException) -> str:
    if isinstance(error, click.UsageError) and error.ctx is not None:
        return f"{error.format_message().rstrip('.')} (see `{error.ctx.command_path} --help`)"
    if isinstance(error, click.ClickException):
        return error.format_message()
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return str(error) or "out of memory"
    return str(error)


def _tell(message: str) -> None:
    with contextlib.suppress(OSError):
        click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def _buffer_stdout() -> None:
    """Under PYTHONUNBUFFERED, Python drops the rest of a text that the disk or pipe took only in part, and goes on."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115


def _escape_what_cannot_be_encoded() -> None:
    """A level's name must not end the command on a terminal that lacks its letters."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Python flushes again as it exits, and would print a traceback if that failed too."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
