"""The commands about real players: `calibrate` and `funnel`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from match3np._cli.options import PATH, RATE, json_option, output_options, study_flags
from match3np._cli.running import check_output, printing, run_study
from match3np._core.errors import first_names
from match3np._core.files import replacing, require_room
from match3np._core.text import counted, printable
from match3np._io.game_bot import own_game_path
from match3np._io.level_sets import Entry, gather_levels, level_label
from match3np._io.outputs import MADE_BY
from match3np._io.plays.headings import ROLES
from match3np._io.plays.reading import read_plays
from match3np._play.runs.runner import Runner
from match3np._studies.calibration.calibrate import calibrate
from match3np._studies.calibration.calibration import Calibration
from match3np._studies.funnel import CAUTION, funnel
from match3np._studies.results.printout import Printout, interval_name, percent, rate_cells, table_text
from match3np._studies.results.tables import FILE_KINDS, frame, records, write_table
from match3np._views.plots import of_studies

if TYPE_CHECKING:
    import pandas as pd
_PLOT_KINDS = ("png", "svg")


@click.command("calibrate", short_help="Fit a bot to real play, and forecast new levels.")
@click.argument("plays", type=PATH)
@click.argument("levels", nargs=-1, required=True)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADING",
    help=f"Your own heading for one of {', '.join(ROLES)}. With no heading: there is no such column. Repeatable.",
)
@study_flags(
    calibrate,
    "to play for each level at each of nine skills",
    bot={"help": "The bot whose skill to fit: human, with its weights, or planner."},
)
@click.option("--save-bot", is_flag=True, help="Make the fitted bot that of the levels' game file.")
@output_options("Save a row for each level, with its forecast, as .csv, .parquet or .json.")
@json_option
def calibrate_command(
    plays: Path,
    levels: tuple[str, ...],
    columns: tuple[str, ...],
    save_bot: bool,
    output: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Find the skill at which a bot wins as often as real players did.

    PLAYS has attempts and wins by level, or a log of attempts or events, as CSV, JSON Lines or Parquet.
    Each of LEVELS is a file or a folder. The levels that have goals and no plays get a forecast.
    """
    check_output(output, FILE_KINDS, plays, *levels, force=force)
    entries = gather_levels(levels, flags.pop("use"))
    game_files = [own_game_path(entries)] if save_bot else []
    for path in game_files:
        require_room(path)
    table = read_plays(plays, columns=named_columns(columns))
    fit, predicted = run_study(_fit_and_forecast, table, entries, **flags)
    forecasts = records(predicted)
    text = f"{fit}\n\n{_forecast_text(forecasts)}" if forecasts else str(fit)
    with printing({**fit.summary(), "forecasts": forecasts} if as_json else text):
        if output is not None:
            write_table(frame([*fit._level_records(), *predicted.to_dict("records")]).convert_dtypes(), output)
        for path in game_files:
            click.echo(f"{printable(str(fit.save_bot(path)))} now has the bot {fit.bot}", err=True)


def named_columns(texts: Iterable[str]) -> dict[str, str | None]:
    """What follows each --column, as `read_plays` takes it."""
    named: dict[str, str | None] = {}
    for text in texts:
        role, sign, heading = text.partition("=")
        if not sign:
            raise click.UsageError(f"--column {text} has no role; write it like --column wins=Cleared")
        if (role := role.strip().lower()) in named:
            raise click.UsageError(f"--column {role} is given twice; list several like --column level=episode,level")
        named[role] = heading or None
    return named


def _fit_and_forecast(plays: Any, entries: list[Entry], **flags: Any) -> tuple[Calibration, Any]:
    fit = calibrate(plays, entries, **flags)
    played = {entry for entry, _ in fit._played}
    new = [entry for entry in entries if entry not in played and entry.level.goals]
    return fit, fit._predict(new, Runner(flags["workers"], flags["client"], None), fewest=0)


def _forecast_text(forecasts: list[dict[str, Any]]) -> str:
    rows = [[level_label(row["level"], row["file"]), *rate_cells(row)] for row in forecasts]
    return table_text([["Levels without plays", "Forecast", "95% interval"], *rows])


@click.command("funnel", short_help="Model how many players are left after each level.")
@click.argument("levels", nargs=-1, required=True)
@click.option(
    "--skill",
    metavar="SKILLS",
    help="The players' skills, such as 0.2,0.5,0.8, or with shares, such as 0.2=30%,0.6=70%. [default: the bot's]",
)
@study_flags(funnel, "to play for each level and skill")
@output_options("Save the table as .csv, .parquet or .json, or the plot as .png or .svg.")
@json_option
def funnel_command(
    levels: tuple[str, ...], skill: str | None, output: Path | None, force: bool, as_json: bool, **flags: Any
) -> None:
    """Model who is left after each level, if players retry until they win or quit.

    Each of LEVELS is a file, a folder, or the name of a bundled level. The skills and the chance to quit are your
    assumptions, and the answer is as good as they are.
    """
    check_output(output, (*FILE_KINDS, *_PLOT_KINDS), *levels, force=force)
    table = run_study(funnel, levels, skill=None if skill is None else _read_skills(skill), **flags)
    with printing({**table.attrs, "rows": records(table)} if as_json else _funnel_printout(table).text()):
        if output is not None:
            _save_funnel(table, output)


def _read_skills(text: str) -> dict[float, float]:
    groups = [group.partition("=") for group in text.split(",")]
    if len({sign for _, sign, _ in groups}) > 1:
        raise click.UsageError(f"in --skill {text}, give each skill a share, or none")
    shares: dict[float, float] = {}
    for skill, sign, share in groups:
        number = RATE(skill)
        shares[number] = shares.get(number, 0) + (RATE(share) if sign else 1)
    return shares


def _save_funnel(table: "pd.DataFrame", output: Path) -> None:
    kind = output.suffix.lower().removeprefix(".")
    if kind not in _PLOT_KINDS:
        write_table(table, output)
        return
    from matplotlib.figure import Figure

    figure = Figure(of_studies.SIZE, dpi=150, layout="constrained")
    of_studies.funnel(table, ax=figure.subplots())
    with replacing(output) as temporary:
        figure.savefig(temporary, format=kind, metadata={"Description": MADE_BY})


def _funnel_printout(table: "pd.DataFrame") -> Printout:
    inputs, rows = table.attrs, table.to_dict("records")
    groups = zip(inputs["skills"], inputs["shares"], strict=True)
    players = inputs["bot"]
    if None not in inputs["skills"]:
        players = f"{players.partition('(')[0]}: " + ", ".join(f"{percent(n, 0)} at skill {s:g}" for s, n in groups)
    facts = [
        ("Players", players),
        ("Quit after a loss", f"{100 * inputs['quit_chance']:g}%"),
        ("Seed", f"{inputs['seed']}"),
    ]
    if skipped := [each["file"] or each["level"] for each in inputs["left_out"]]:
        facts.append(("Left out", f"{first_names(skipped)}, where nobody is counted as lost"))
    header = ["Level", "Win rate", "Attempts", "Players left", interval_name(inputs["confidence"])]
    lines = [
        [
            level_label(row["level"], row["file"]),
            percent(row["win_rate"]),
            f"{row['attempts']:,.1f}".replace("nan", "-").replace("inf", "endless"),
            percent(row["players_left"]),
            f"{percent(row['players_left_low'])} to {percent(row['players_left_high'])}",
        ]
        for row in rows
    ]
    title = f"{percent(rows[-1]['players_left'])} of the players are left after {counted(len(rows), 'level')}"
    return Printout(title, CAUTION, facts, [[header, *lines]])
