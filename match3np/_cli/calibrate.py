"""`match3np calibrate`."""

from pathlib import Path
from typing import Any

import click

from match3np._cli import options
from match3np._cli.output import check_output, printing
from match3np._cli.scheduler import run_study
from match3np._execution.runner import Runner
from match3np._results.printout import table_text
from match3np._results.tables import FILE_KINDS, frame, records, write_table
from match3np._results.wording import rate_cells
from match3np._studies.calibration.calibrate import Calibration, calibrate
from match3np._studies.level_sets import Entry, gather_levels


@click.command("calibrate", short_help="Fit the human bot to real play, and forecast new levels.")
@click.argument("plays", type=click.Path(path_type=Path))
@click.argument("levels", nargs=-1, required=True)
@options.bot_option("human", help="The human bot whose skill to fit, with its weights.")
@options.games_option(help="How many games to play on each level at each of nine skills. [default: 2000]")
@options.output_option("Save a row for each level, with its forecast, as .csv, .parquet or .json.")
@options.running_options
def command(plays: Path, levels: tuple[str, ...], output: Path | None, as_json: bool, **flags: Any) -> None:
    """Find the skill at which the human bot wins as often as real players did.

    PLAYS is a CSV file with the columns level, attempts and wins. Each of LEVELS is a file or a folder.
    The levels that have goals and no plays get a forecast.
    """
    check_output(output, FILE_KINDS, plays, *levels)
    fit, forecasts = run_study(_fit_and_forecast, plays, gather_levels(levels), **flags)
    text = f"{fit}\n\n{_forecast_text(forecasts)}" if forecasts else str(fit)
    with printing({**fit.summary(), "forecasts": forecasts} if as_json else text):
        if output is not None:
            write_table(frame([*fit._level_records(), *forecasts]).convert_dtypes(), output)


def _fit_and_forecast(plays: Path, entries: list[Entry], **flags: Any) -> tuple[Calibration, list[dict[str, Any]]]:
    fit = calibrate(plays, entries, **flags)
    played = {entry for entry, _ in fit._played}
    new = [entry for entry in entries if entry not in played and entry.level.goals]
    return fit, records(fit._predict(new, Runner(flags["workers"], flags["client"], None)))


def _forecast_text(forecasts: list[dict[str, Any]]) -> str:
    rows = [[row["level"], *rate_cells(row)] for row in forecasts]
    return table_text([["Levels without plays", "Forecast", "95% interval"], *rows])
