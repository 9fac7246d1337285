import json
import re

import pytest

import match3np as m3
from tests.manual.notebooks import NOTEBOOKS, STORED_TYPES, code_cells, outputs, read, run

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def complaints(notebook):
    return [output for output in outputs(notebook) if output.output_type == "error" or output.get("name") == "stderr"]


def test_the_manual_lists_every_notebook():
    manual = (NOTEBOOKS[0].parents[1] / "docs" / "tutorial.md").read_text("utf-8")
    assert re.findall(r"notebooks/(.*?\.ipynb)", manual) == [path.name for path in NOTEBOOKS]


@each_notebook
def test_it_runs_and_its_findings_hold(path, tmp_path):
    notebook = read(path)
    assert "assert " in code_cells(notebook)[-1].source
    run(notebook, tmp_path)
    assert [output for output in outputs(notebook) if "Warning" in output.get("text", "")] == []


def test_running_the_first_again_keeps_what_was_painted_and_saved(tmp_path, saved):
    painted = saved("moves = 7  # mine", "low-tide.toml")
    notebook = read(NOTEBOOKS[0])
    run(notebook, tmp_path)
    assert (list(tmp_path.glob("[!.]*")), painted.read_text()) == ([painted], "moves = 7  # mine")
    assert "7 moves" in code_cells(notebook)[-2].outputs[0].data["text/plain"]


def test_the_audit_works_on_a_users_folder_and_keeps_earlier_copies(tmp_path, saved):
    level = 'use = "house.toml"\nname = "Twin"\nmoves = 20\nscatter = { urn = 4 }\ngoals = { urn = "all", red = 30 }\n'
    files = {
        "house.toml": "[obstacles.urn]\nlayers = 2\n",
        "1.toml": level,
        "2.toml": level.replace("red = 30", "red = 50"),
        "3.toml": "moves = 20\n",
        "4.toml": level.replace("urn = 4", "urm = 4"),
        "5.toml": level,  # with a file left out, a curve may not be longer than the levels that play
        "6.toml": level,
    }
    for name, text in files.items():
        saved(text, f"mine/{name}")
    notebook = read(NOTEBOOKS[1])
    first = code_cells(notebook)[0]
    first.source = first.source.replace('FOLDER = "modern"', 'FOLDER = "mine"')
    earlier = [saved("moves = 7", "mine-retuned-1/1.toml"), saved("moves = 7", "mine-retuned-2.html")]
    run(notebook, tmp_path)
    assert [file.read_text() for file in earlier] == ["moves = 7"] * 2
    assert "unknown obstacle 'urm'; declare it under [obstacles]" in json.dumps(first.outputs)
    retuned = m3.simulate(tmp_path / "mine-retuned-3" / "1.toml", n_games=1000, rng=5)
    assert retuned.win_rate == pytest.approx(0.8, abs=0.08)
    assert (tmp_path / "mine-retuned-3.html").exists()


@each_notebook
def test_it_is_stored_as_run_from_top_to_bottom(path):
    notebook = read(path)
    cells = code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert complaints(notebook) == []
    assert not re.search("/tmp/|/home/|/Users/|site-packages", json.dumps(notebook))
    assert path.stat().st_size < 200_000


@each_notebook
def test_its_pictures_show_when_it_is_not_trusted(path):
    kinds = {kind for output in outputs(read(path)) for kind in output.get("data", {})}
    assert "image/png" in kinds and kinds <= set(STORED_TYPES)


@each_notebook
def test_its_links_lead_to_files(path):
    text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    assert [target for target in re.findall(r"\]\(([^)#]+)", text) if not (path.parent / target).exists()] == []
