"""A JupyterLab server of the test's own, on loopback, that reads and writes nothing outside one folder."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat

import match3np as m3

PATIENCE = 180  # seconds; the kernel may have to compile the engine


def isolated_jupyter(folder):
    """Environment variables under which Jupyter ignores the user's settings, and kernels import this match3np."""
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    paths = filter(None, [str(Path(m3.__file__).parents[1]), os.environ.get("PYTHONPATH")])
    return {name: str(folder / f".{name.lower()}") for name in places} | {"PYTHONPATH": os.pathsep.join(paths)}


@contextlib.contextmanager
def notebook_in_lab(browser, folder, cells):
    """A browser page with a notebook of these cells open, and all of them started."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel),
        folder / "play.ipynb",
    )
    with _server(folder) as address:
        page = browser.new_page(viewport={"width": 1200, "height": 1900})
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        run_command(page, "notebook:run-all-cells")
        yield page
        page.close()


def run_command(page, command, arguments=None):
    page.evaluate(
        "([command, args]) => window.jupyterapp.commands.execute(command, args ?? {}).then(() => {})",
        [command, arguments],
    )


def in_kernel(page, expression):
    """The repr of a Python expression, from the notebook's own kernel."""
    script = """async (asked) => {
        const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
        const reply = await kernel.requestExecute({ code: "", silent: true, user_expressions: { asked } }).done;
        return reply.content.user_expressions.asked;
    }"""
    answer = page.evaluate(script, expression)
    assert answer["status"] == "ok", answer
    return answer["data"]["text/plain"]


@contextlib.contextmanager
def _server(folder):
    environment = os.environ | isolated_jupyter(folder) | {"JUPYTER_TOKEN": secrets.token_hex()}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        # Nothing is to be fetched: no news, no updates, no list of extensions.
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    log = folder / ".server.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        port = _port(server, Path(environment["JUPYTER_RUNTIME_DIR"]), log)
        yield f"http://127.0.0.1:{port}/lab/tree/play.ipynb?token={environment['JUPYTER_TOKEN']}"
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()


def _port(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError, ValueError):
            return json.loads((runtime / f"jpserver-{server.pid}.json").read_text())["port"]
        time.sleep(0.1)
    raise AssertionError(f"JupyterLab did not start:\n{log.read_text()}")
