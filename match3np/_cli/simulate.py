"""`match3np simulate`."""

from pathlib import Path
from typing import Any

import click

from match3np._cli import options
from match3np._cli.output import check_output, printing
from match3np._cli.scheduler import run_study
from match3np._formats.examples import DEFAULT_EXAMPLE, example_level
from match3np._results.tables import FILE_KINDS, file_kind
from match3np._studies.simulate import simulate


@click.command("simulate", short_help="Play a level many times, and tell how hard it is.")
@click.argument("level", required=False)
@options.bot_option()
@options.games_option(help="How many games to play. [default: 10000]")
@options.precision_option
@click.option(
    "--extra-moves",
    type=options.FROM_ZERO,
    default=0,
    metavar="N",
    help="Also give the win rate with up to N more moves.",
)
@options.output_option("Save every game as .parquet, or the summary as .csv or .json.")
@options.running_options
def command(level: str | None, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Play a level many times, and tell how hard it is.

    LEVEL is a file or, failing that, the name of a bundled level. Without it, a bundled level is played.
    """
    check_output(output, FILE_KINDS, level)
    keep_games = output is not None and file_kind(output) == "parquet"
    played = example_level(DEFAULT_EXAMPLE) if level is None else level
    results = run_study(simulate, played, keep_games=keep_games, **flags)
    with printing(results.summary() if as_json else str(results)):
        if output is not None:
            results.save(output)
    if level is None and not as_json:
        click.echo(f"\nThat was the bundled level {DEFAULT_EXAMPLE}. Next, try: match3np simulate FILE --bot human")
