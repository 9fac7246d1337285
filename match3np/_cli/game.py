"""The commands that bring a studio's game in: `init` and `verify`."""

from pathlib import Path

import click

from match3np._cli.options import output_options
from match3np._cli.running import check_output
from match3np._core.files import write_text
from match3np._core.text import counted, printable
from match3np._io.game_draft import drafted_game
from match3np._io.mapping.legends import TO_FILL_IN
from match3np._level.game_file import GAME_FILE_NAME


@click.command("init", short_help="Draft a game file for a folder of your own game's levels.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
@output_options(f"The file to write. [default: FOLDER/{GAME_FILE_NAME}]")
def init_command(folder: Path, output: Path | None, force: bool) -> None:
    """Look at the files in FOLDER, and draft a game file with the paths and codes that they have.

    What each code means is left for you to fill in.
    """
    check_output(path := output or folder / GAME_FILE_NAME, ["toml"], force=force)
    draft = drafted_game(folder)
    write_text(path, draft.text)
    blanks = draft.text.count(f'= "{TO_FILL_IN}"')
    rest = f'Fill in its {counted(blanks, "blank")}, marked "{TO_FILL_IN}", and then run' if blanks else "Next, run"
    click.echo(printable(f"Wrote {path}, from {counted(draft.n_levels, 'level')}. {rest}: match3np check {folder}"))
