"""Where a command's answer goes: the terminal, and the file of --output."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from match3np._core.paths import require_writable
from match3np._formats.lookup import looks_like_level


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
