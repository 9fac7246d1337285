"""The public interface changes only on purpose, and the reference names all of it."""

import inspect
import re
import tomllib
from pathlib import Path

import click
import pytest

import match3np as m3
from tests.manual import interface

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
ENTRIES = dict(
    re.findall(r"^\| \[`([\w.]+)`\]\([^)]+\)(?:`(\(.*?\))`)? \| .* \|$", REFERENCE.split("## Commands")[0], re.M)
)


def test_the_interface_is_as_in_its_snapshot():
    """After a change, write the snapshot anew. Whatever changed or went needs its upgrade step in CHANGELOG.md."""
    assert interface.text().splitlines() == interface.SNAPSHOT.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("module", [m3, m3.bots, m3.plot], ids=lambda module: module.__name__)
def test_nothing_is_public_by_accident(module):
    assert {name for name in (*vars(module), *dir(module)) if not name.startswith("_")} - {"env"} == set(module.__all__)


def test_the_reference_has_every_public_name_with_its_signature():
    expected = {}
    for module in interface.MODULES:
        for name in module.__all__:
            value = getattr(module, name)
            is_called = value in interface.CONSTRUCTED or (callable(value) and not inspect.isclass(value))
            if not inspect.ismodule(value):
                signature = interface.signature(value).replace("'", '"') if is_called else ""
                expected[f"{module.__name__}.{name}".removeprefix("match3np.")] = signature
    assert expected == ENTRIES


@pytest.mark.parametrize(("name", "command"), interface.commands().items(), ids=list(interface.commands()))
def test_the_reference_lists_and_explains_every_flag(name, command):
    commands, flags = REFERENCE.split("## Commands")[1].split("| Flag | Meaning |")
    (row,) = (line for line in commands.splitlines() if line.startswith(f"| [`{name}`]"))
    options = [option.opts for option in command.params if isinstance(option, click.Option)]
    assert re.findall("`(.*?)`", row.split(" | ")[-1]) == [spellings[0] for spellings in options]
    explained = re.findall(r"`(-[\w-]+)", "".join(re.findall(r"^\|[^|]*", flags, re.M)))
    assert [flag for spellings in options for flag in spellings if flag not in explained] == []


def test_the_reference_names_every_extra_for_users():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    listed = re.findall(r"^\| `([a-z]+)` \|", REFERENCE.split("## Extras")[1], re.M)
    assert extras["all"] == [f"match3np[{','.join(listed)}]"]
