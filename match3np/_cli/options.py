"""The flags that commands share, and what goes with them. Each passes the argument of the same name in Python."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from match3np._basics.arguments import require_extra

Command = TypeVar("Command", bound=Callable[..., Any])

BOT_HELP = "random, greedy, lookahead, human, or human:SKILL with a skill from 0 to 1."
CONNECT_SECONDS = 10


class _Share(click.ParamType):
    name = "share"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        try:
            return float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
        except ValueError:
            self.fail(f"{text!r} is not a number such as 0.4 or 40%", param, ctx)


SHARE = _Share()


def bot_option(default: str = "random", help: str = f"Who plays: {BOT_HELP}") -> Callable[[Command], Command]:
    """--bot, as `bot`."""
    return click.option("--bot", default=default, show_default=True, metavar="NAME", help=help)


def games_option(default: int | None = None, help: str = "How many games to play.") -> Callable[[Command], Command]:
    """--games, as `n_games`."""
    kind = click.IntRange(min=1)
    return click.option("--games", "n_games", type=kind, default=default, show_default=True, metavar="N", help=help)


def output_option(help: str, *, required: bool = False) -> Callable[[Command], Command]:
    """--output and -o, as `output`."""
    return click.option("--output", "-o", type=click.Path(path_type=Path), required=required, help=help)


seed_option = click.option(
    "--seed", type=click.IntRange(min=0), metavar="S", help="The same seed gives the same games. [default: a new one]"
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), metavar="W", help="Threads to play on. [default: one for each core]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for programs.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address.")
precision_option = click.option(
    "--precision",
    type=SHARE,
    metavar="P",
    help="Play until the interval reaches at most P to each side: 0.01 is one point. --games is then the limit.",
)


def running_options(command: Command) -> Command:
    """--seed, --workers, --scheduler and --json."""
    return seed_option(workers_option(scheduler_option(json_option(command))))


def number_or_text(text: str) -> int | float | str:
    """A value from a flag. Whoever takes it says what is wrong with it."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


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
