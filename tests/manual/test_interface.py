"""The public interface changes only on purpose, and the reference names all of it."""

import inspect
import re
import tomllib
from pathlib import Path

import pytest

import match3np as m3
from tests.manual import interface, reference

ROOT = Path(__file__).parents[2]


def test_the_interface_is_as_in_its_snapshot():
    """After a change, write the snapshot anew. Whatever changed or went needs its upgrade step in CHANGELOG.md."""
    assert interface.text().splitlines() == interface.SNAPSHOT.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("module", [m3, m3.bots, m3.plot], ids=lambda module: module.__name__)
def test_nothing_is_public_by_accident(module):
    assert {name for name in (*vars(module), *dir(module)) if not name.startswith("_")} - {"env"} == set(module.__all__)


def test_the_reference_has_every_public_name():
    public = {
        f"{module.__name__}.{name}".removeprefix("match3np.")
        for module in interface.MODULES
        for name in module.__all__
        if not inspect.ismodule(getattr(module, name))
    }
    assert {name for section in reference.SECTIONS for name in reference.names_in(section)} == public


def test_the_manual_names_every_extra_for_users():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    listed = re.findall(
        r"^\| `([a-z]+)` \|", (ROOT / "docs/commands.md").read_text("utf-8").split("## Extras")[1], re.M
    )
    assert extras["all"] == [f"match3np[{','.join(listed)}]"]
