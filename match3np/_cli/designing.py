"""The commands that bring levels to a target: `tune`, `retune`, `suggest` and `generate`."""

import itertools
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from match3np._cli.options import PATH, json_option, output_option, output_options, study_flags
from match3np._cli.running import named_output, print_answer, printing, run_study
from match3np._core.errors import Match3Warning
from match3np._core.files import together, write_files
from match3np._core.text import counted, printable
from match3np._engine.random import as_seed
from match3np._io.game_copy import GameCopy, folders_among
from match3np._io.level_files import text_within_game
from match3np._io.level_sets import level_set
from match3np._io.origins import Origin
from match3np._io.outputs import Output, require_no_loss
from match3np._io.recognition import keys_of_format
from match3np._io.rewriting import board_holder_of, new_level_files
from match3np._level.game_file import GAME_FILE_NAME, found_game_path
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._studies.designing.generate import generate
from match3np._studies.designing.retune import retune
from match3np._studies.designing.suggest import suggest
from match3np._studies.designing.tune import tune
from match3np._studies.results.printout import percent
from match3np._studies.results.tables import FILE_KINDS, write_table
from match3np._views.drawing import draw

OUT_OF_REACH = 1


@click.command("tune", short_help="Set a level's moves, or another setting, to reach a win rate.")
@click.argument("level")
@study_flags(tune, "to play for each value near the target", path=None)
@output_options("Write the tuned level as .toml or .json.")
@json_option
def tune_command(level: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Find the value of a setting that gives LEVEL a win rate, and confirm it on fresh games.

    If the target is out of reach, it tells how near it came, writes nothing, and exits with status 1.
    """
    if not as_json:  # or the verdict would be told twice
        warnings.filterwarnings("ignore", "A win rate of ", Match3Warning)
    tuning = run_study(tune, level, path=output, **flags)
    print_answer(tuning.summary() if as_json else str(tuning))
    if not as_json and output is not None:
        click.echo("\n" + printable(f"Wrote {output}" if tuning.reached else f"{output} was not written"))
    elif not as_json and tuning.reached:
        click.echo("\nTo write the tuned level, add --output FILE")
    if not tuning.reached:
        raise click.exceptions.Exit(OUT_OF_REACH)


@click.command("retune", short_help="Fit a folder of levels to a difficulty curve.")
@click.argument("levels", metavar="FOLDER", nargs=-1, required=True)
@study_flags(retune, "confirm each level")
@output_options("The folder to write the retuned game to.")
@click.option("--replace-originals", is_flag=True, help="Allow --output to be the folder of the originals.")
@click.option("--table", type=PATH, help="Save the table as .csv, .parquet or .json.")
@json_option
def retune_command(
    levels: tuple[str, ...],
    output: Path | None,
    force: bool,
    replace_originals: bool,
    table: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Bring each level of FOLDER to its target with the smallest change, and confirm it on fresh games.

    Without --output it only shows the table. If a level misses its target, it says why, and exits with status 1.
    """
    if output is None and replace_originals:
        raise click.UsageError("--replace-originals needs --output, to say where")
    if output and output.suffix.lower().removeprefix(".") in filter(None, FILE_KINDS) and not output.is_dir():
        raise click.UsageError(f"--output is a folder for the levels; to save the table, use --table {output}")
    tables, inputs = named_output(table, FILE_KINDS), [*levels, flags["curve"]]
    found = level_set(levels, flags.pop("use"))

    def checked_copy(folder: Path) -> GameCopy:
        copy = GameCopy(found.entries, folders_among(levels), folder)
        copy.require_no_loss(tables, inputs, replace_originals=replace_originals, force=force)
        return copy

    if output is None:
        require_no_loss(tables, inputs, force=force)
    else:
        checked_copy(output)
    done = run_study(retune, found, **flags)
    with printing(done.summary() if as_json else str(done)), together():
        if copy := output and checked_copy(output):  # again, since files may have changed during the games
            copy.write(done.levels)
        if table is not None:
            write_table(done.table, table)
    if not as_json:
        ending = f"Wrote {output}" if output else f"To write these levels, add --seed {done.seed} --output FOLDER"
        click.echo("\n" + printable(ending))
    if done._has_misses or (copy and copy.edited):
        raise click.exceptions.Exit(OUT_OF_REACH)


@click.command("suggest", short_help="Find the few edits that bring a level to a win rate.")
@click.argument("level")
@study_flags(suggest, "to play after each edit", path=None)
@output_options("Write the edited level as .toml or .json.")
@json_option
def suggest_command(level: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Find the few edits that bring LEVEL to a win rate, with its move limit, symmetry and kinds of goal kept.

    If the target is out of reach, it tells how near it came, writes nothing, and exits with status 1.
    """
    if not as_json:  # or the verdict would be told twice
        warnings.filterwarnings("ignore", "A win rate of .* was not reached", Match3Warning)
    advice = run_study(suggest, level, path=output, **flags)
    print_answer(advice.summary() if as_json else str(advice))
    if not as_json and advice._changed.any():
        click.echo(f"\n{draw([advice.level], highlight=advice._changed, captions='After the edits:')}")
    if not as_json and output is not None:
        click.echo("\n" + printable(f"Wrote {output}" if advice.reached else f"{output} was not written"))
    elif not as_json and advice.reached and advice.level != advice.baseline.level:
        click.echo(f"\nTo write the edited level, add --seed {advice.seed} --output FILE")
    if not advice.reached:
        raise click.exceptions.Exit(OUT_OF_REACH)


@click.command("generate", short_help="Make new levels in the style of given ones.")
@click.argument("like", metavar="LEVEL_OR_FOLDER...", nargs=-1, required=True)
@study_flags(generate, "confirm each level")
@output_option("The folder to write the levels to. No file in it is replaced.")
@json_option
def generate_command(like: tuple[str, ...], output: Path | None, rng: int | None, as_json: bool, **flags: Any) -> None:
    """Make levels with the obstacles, density and symmetry of the given ones, each at a win rate on fresh games.

    If fewer are found than were asked for, it exits with status 1.
    """
    require_no_loss([Output(next(_free_paths(output, None)))] if output else [], force=False)
    seed, (models, left_out, _) = as_seed(rng), level_set(like, flags.pop("use"))
    levels = run_study(generate, models, rng=seed, **flags)
    files: dict[Path, bytes] = {}
    paths: list[Path] = []
    for at, level in enumerate(levels if output else ()):
        origins = (model.origin for model in models if model.name == level.meta["like"])
        model = next((each for each in origins if (holder := board_holder_of(each)) and holder(level)), None)
        paths.append(path := next(free for free in _free_paths(output or Path(), model) if free not in paths))
        # So that a folder that is added to has no two levels of one name.
        levels[at] = level.replace(name=path.stem.replace("-", " ").title())
        files |= new_level_files(level, model, path) if model else {path: text_within_game(levels[at], path).encode()}
        if model and model.game_path and not (model.use or found_game_path(path.parent)):
            files[path.with_name(GAME_FILE_NAME)] = model.game_path.read_bytes()
    used = {level.meta["like"] for level in levels}
    summary = {
        "seed": seed,
        "files": list(map(str, paths)),
        "unused_models": [model.label for model in models if model.name not in used],
        "left_out": [file._asdict() for file in left_out],
        IMPORT_NOTES: list(dict.fromkeys(note for level in levels for note in import_notes(level))),
        "levels": [level.to_dict() for level in levels],
    }
    with printing(summary if as_json else "\n\n".join(map(_shown, levels))):
        write_files(files)
    if not as_json:
        done = f"Wrote {counted(len(levels), 'level')} to {output}, with seed {seed}"
        click.echo("\n" + printable(done if output else f"To write these levels, add --seed {seed} --output FOLDER"))
    if len(levels) < flags["n"]:
        raise click.exceptions.Exit(OUT_OF_REACH)


def _free_paths(folder: Path, model: Origin | None) -> Iterator[Path]:
    """For a copy of a model's file, names that its game file matches."""
    patterns = keys.files if model and (keys := keys_of_format(model.game())) else ()
    names = (name for each in patterns if re.fullmatch(r"[^*?[]*\*[^*?[]*", name := each.rpartition("/")[2]))
    pattern = next(names, f"*{model.path.suffix if model else '.toml'}")
    paths = (folder / pattern.replace("*", f"generated-{number}") for number in itertools.count(1))
    return (path for path in paths if not os.path.lexists(path))


def _shown(level: Level) -> str:
    return f"{level}\n" + printable(
        f"Like {level.meta['like']}; won in {percent(level.meta['win_rate'])} of fresh games"
    )
