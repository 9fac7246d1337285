"""The flags that commands share, and what goes with them. Each passes the argument of the same name in Python."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from match3np._basics.arguments import require_extra
from match3np._basics.paths import require_writable
from match3np._level.finding import looks_like_level

Command = TypeVar("Command", bound=Callable[..., Any])
Answer = TypeVar("Answer")

BOT_HELP = "random, greedy, lookahead, human, or human:SKILL with a skill from 0 to 1."
CONNECT_SECONDS = 10
_GROUPED = re.compile(r"\d{1,3}(,\d{3})+")  # as the commands themselves print counts


class _Share(click.ParamType):
    name = "share"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        try:
            return float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
        except ValueError:
            self.fail(f"{text!r} is not a number such as 0.4 or 40%", param, ctx)


class _Count(click.ParamType):
    name = "whole number"

    def __init__(self, least: int) -> None:
        self._least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip()
        number = number_or_text(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
        if not isinstance(number, int) or number < self._least:
            self.fail(f"{text[:40]!r} is not a whole number from {self._least}", param, ctx)
        return number


SHARE = _Share()
FROM_ZERO, FROM_ONE = _Count(0), _Count(1)


def bot_option(default: str = "random", help: str = f"Who plays: {BOT_HELP}") -> Callable[[Command], Command]:
    """--bot, as `bot`."""
    return click.option("--bot", default=default, show_default=True, metavar="NAME", help=help)


def games_option(default: int | None = None, help: str = "How many games to play.") -> Callable[[Command], Command]:
    """--games, as `n_games`."""
    return click.option("--games", "n_games", type=FROM_ONE, default=default, show_default=True, metavar="N", help=help)


def output_option(help: str) -> Callable[[Command], Command]:
    """--output and -o, as `output`."""
    return click.option("--output", "-o", type=click.Path(path_type=Path), help=help)


seed_option = click.option(
    "--seed", "rng", type=FROM_ZERO, metavar="S", help="The same seed gives the same games. [default: a new one]"
)
workers_option = click.option(
    "--workers", type=FROM_ONE, metavar="W", help="Threads to play on. [default: one for each core]"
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
    """--seed, --workers and --scheduler, which a command hands to `run` as they come, and --json."""
    return seed_option(workers_option(scheduler_option(json_option(command))))


def run(study: Callable[..., Answer], *arguments: Any, scheduler: str | None, **keywords: Any) -> Answer:
    """Call a study with a command's flags, on the cluster of --scheduler if there is one."""
    with cluster(scheduler) as client:
        return study(*arguments, client=client, **keywords)


def check_output(output: Path | None, kinds: Sequence[str], *inputs: str | Path | None) -> None:
    """Refuse, before any game is played, an --output that cannot be written or that the command also reads."""
    if output is None:
        return
    require_writable(output, kinds)
    for source in filter(None, inputs):
        is_among_levels = _is_same(output.parent, source) and output.is_file() and looks_like_level(output)
        if is_among_levels or _is_same(output, source):
            raise ValueError(f"cannot write {output}: this command reads it, so give the output another name")


def _is_same(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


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
