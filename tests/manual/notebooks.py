"""Running the notebooks. `python -m tests.manual.notebooks` stores each with its output anew."""

import base64
import io
import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

from match3np._jit.linking import NOTICE
from tests.views.lab import PATIENCE, isolated_jupyter

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
# A notebook that is not trusted shows neither SVG nor widgets, but does show the PNG that comes with each.
STORED_TYPES = ("image/png", "text/html", "text/plain")


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def run(notebook, folder):
    client = NotebookClient(notebook, timeout=2 * PATIENCE, record_timing=False, store_widget_state=False)
    client.execute(cwd=folder, env=os.environ | isolated_jupyter(folder))


def store(path):
    notebook = read(path)
    with tempfile.TemporaryDirectory() as folder:
        run(notebook, Path(folder))
    for cell in code_cells(notebook):
        cell.outputs = [output for output in cell.outputs if output.get("text", "").strip() != NOTICE]
    for output in outputs(notebook):
        if "data" in output:
            output.data = {kind: output.data[kind] for kind in STORED_TYPES if kind in output.data}
            if "image/png" in output.data:
                output.data["image/png"] = _in_fewer_colors(output.data["image/png"])
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


def _in_fewer_colors(png):
    smaller = io.BytesIO()
    Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA").quantize().save(smaller, "png")
    return base64.b64encode(smaller.getvalue()).decode()


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:] or NOTEBOOKS):
        store(each)
