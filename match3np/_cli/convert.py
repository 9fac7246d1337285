"""`match3np convert`: a folder of another game's levels, as level files of ours."""

import re
from collections import Counter
from pathlib import Path

import click

from match3np._cli import FAILED
from match3np._cli.options import PATH, flag_for, output_options
from match3np._core.files import has_bytes, write_files
from match3np._core.text import printable
from match3np._io.formats import checked_pace
from match3np._io.level_files import WRITERS, Loaded, level_text, load
from match3np._io.lookup import Folder, find_origin, has_many, level_origins
from match3np._io.origins import Origin
from match3np._io.outputs import Output, require_no_loss
from match3np._level.diagnostics import Refusal
from match3np._studies.check import dealing_problems


@click.command("convert")
@click.argument("source", metavar="FOLDER")
@click.argument("out", type=PATH, required=False)
@output_options("The folder to write to. For a single level, it may be a .toml or .json file.")
@click.option(
    "--moves-per-minute", type=float, metavar="N", help="Convert timed levels too, with N moves for each minute."
)
@flag_for("use")
def convert_command(
    source: str, use: str | None, out: Path | None, output: Path | None, force: bool, moves_per_minute: float | None
) -> None:
    """Turn another game's levels into TOML files.

    Reads a folder, or one file, of Jelly Garden, Candy Match 3 Kit, Sweet Sugar, Candy Crush Saga or a game
    file's format. What is approximate gets one warning, and a comment in each new file that it touches. A level that
    is not supported gets an error, and the others go on.
    """
    destination = out or output
    if destination is None:
        raise click.UsageError("say where to write, with -o FOLDER")
    if out and output:
        raise click.UsageError(f"both {out} and -o {output} say where to write; give one")
    targets = _targets(find_origin(source, use), destination)
    pace, warnings, files = checked_pace(moves_per_minute), {}, []
    for file, target in targets.items():
        try:
            loaded = _dealable(file, pace)
        except Refusal as refusal:
            click.echo(f"Error: {refusal.diagnostic.describe(str(file))}", err=True)
        else:
            warnings[file] = loaded.warnings
            files.append((target, _text(loaded, target).encode()))
    require_no_loss([Output(target) for target, data in files if not has_bytes(target, data)], [source], force=force)
    write_files(dict(files))
    Folder({}, {}, warnings).warn()
    click.echo(printable(f"Converted {len(warnings)} of {len(targets)} levels to {destination}."))
    if len(warnings) < len(targets):
        raise click.exceptions.Exit(FAILED)


def _targets(source: Origin, destination: Path) -> dict[Origin, Path]:
    """Where each level goes. `1.txt` and `1.json` keep their endings, as `1.txt.toml` and `1.json.toml`."""
    if not has_many(source) and destination.suffix.lower() in WRITERS and not destination.is_dir():
        return {source: destination}
    files = level_origins(source)
    if source.path.resolve() == destination.resolve():
        files = [file for file in files if file.path.suffix.lower() != ".toml"]
    names = {file: file.path.stem + re.sub(r"[^\w.-]+", "-", file.ending) for file in files}
    stems = Counter(map(str.casefold, names.values()))
    targets = {
        file: destination / f"{name}{file.path.suffix * (stems[name.casefold()] > 1)}.toml"
        for file, name in names.items()
    }
    for target, count in Counter(targets.values()).items():
        if count > 1:
            raise ValueError(f"{count} levels would be written to {target}; rename one")
    return targets


def _dealable(file: Origin, moves_per_minute: float | None) -> Loaded:
    loaded = load(file, moves_per_minute)
    if problems := dealing_problems(loaded.level, seed=0):
        raise Refusal(problems[0].message)
    return loaded


def _text(loaded: Loaded, target: Path) -> str:
    suffix = target.suffix.lower()
    notes = [f"# On import: {finding.message}.\n" for finding in loaded.warnings if suffix == ".toml"]
    return "".join(notes) + level_text(loaded.level, target)
