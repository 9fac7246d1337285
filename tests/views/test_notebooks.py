import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.views.lab import PATIENCE, isolated_jupyter

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def complaints(notebook):
    outputs = (output for cell in code_cells(notebook) for output in cell.outputs)
    return [output for output in outputs if output.output_type == "error" or "Warning" in output.get("text", "")]


def test_the_manual_lists_every_notebook():
    manual = (NOTEBOOKS[0].parents[1] / "docs" / "pictures.md").read_text("utf-8")
    assert re.findall(r"notebooks/(.*?\.ipynb)", manual) == [path.name for path in NOTEBOOKS]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_and_its_findings_hold(path, tmp_path, monkeypatch):
    for name, value in isolated_jupyter(tmp_path).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.read(path, as_version=4)
    assert "assert " in code_cells(notebook)[-1].source
    NotebookClient(notebook, timeout=2 * PATIENCE, resources={"metadata": {"path": tmp_path}}).execute()
    assert complaints(notebook) == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_is_stored_as_run_from_top_to_bottom(path):
    notebook = nbformat.read(path, as_version=4)
    cells = code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert complaints(notebook) == []
    assert not re.search("/tmp/|/home/|/Users/|site-packages", json.dumps(notebook))
    assert path.stat().st_size < 200_000
