"""The commands that bring a studio's game in: `init` and `verify`."""

from pathlib import Path

import click

from match3np._cli.options import PATH, flag_for, json_option, output_options
from match3np._cli.running import check_output, printing
from match3np._core.errors import warn
from match3np._core.files import short_path, write_text
from match3np._core.text import counted, printable
from match3np._io.game_draft import drafted_game
from match3np._io.mapping.legends import TO_FILL_IN
from match3np._level.game_file import GAME_FILE_NAME, found_game_path
from match3np._studies.verification.verify import verify
from match3np._views.report.pages import PAGE_KINDS
from match3np._views.report.verification import verification_page

DIFFERS = 1
_MOST_SKIPPED = 10


@click.command("init", short_help="Draft a game file for a folder of your own game's levels.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
@output_options(f"The file to write. [default: FOLDER/{GAME_FILE_NAME}]")
def init_command(folder: Path, output: Path | None, force: bool) -> None:
    """Look at the files in FOLDER, and draft a game file with the paths and codes that they have.

    What each code means is left for you to fill in.
    """
    check_output(path := output or folder / GAME_FILE_NAME, ["toml"], force=force)
    if not (force or output) and (above := found_game_path(folder)):
        raise ValueError(
            f"{short_path(above)} is the game file of {folder} already. To draft one that hides it, add --force"
        )
    draft = drafted_game(folder)
    write_text(path, draft.text)
    for file, reason in list(draft.skipped.items())[:_MOST_SKIPPED]:
        warn(f"{file} was passed over: {reason}")
    blanks = draft.text.count(f'= "{TO_FILL_IN}"')
    rest = f'Fill in its {counted(blanks, "blank")}, marked "{TO_FILL_IN}", and then run' if blanks else "Next, run"
    click.echo(printable(f"Wrote {path}, from {counted(draft.n_levels, 'level')}. {rest}: match3np check {folder}"))


@click.command("verify", short_help="Check our rules against games that your client recorded.")
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=PATH)
@click.option("--level", metavar="LEVEL", help="Takes the place of the levels that the log names.")
@flag_for("use")
@output_options("Write an HTML page with each difference as three boards.")
@json_option
def verify_command(
    logs: tuple[Path, ...], level: str | None, use: str | None, output: Path | None, force: bool, as_json: bool
) -> None:
    """Replay each game of LOG step by step, name the first cell that differs, and suggest the rule that explains it.

    LOG is a file of JSON Lines, or a folder of them. If the log differs from our rules, it exits with status 1.
    """
    check_output(output, PAGE_KINDS, *logs, level, force=force)
    found = verify(logs, level, use=use)
    with printing(found.summary() if as_json else str(found)):
        if output is not None:
            verification_page(found).save(output)
    if output is not None and not as_json:
        click.echo("\n" + printable(f"Wrote {output}"))
    if not found.agrees:
        raise click.exceptions.Exit(DIFFERS)
