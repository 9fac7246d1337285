"""Runs the command line in this process."""

from typing import NamedTuple

import pytest

from match3np._cli import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return Done(stopped.value.code, *capsys.readouterr())
