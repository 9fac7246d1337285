"""`match3np check`: what is wrong with some levels, and whether their win rates are where they should be."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import replace
from typing import Any

import click

from match3np._cli import FAILED
from match3np._cli.options import RATE, Range, flag_for, json_option
from match3np._cli.running import cluster, print_json
from match3np._core.statistics import DEFAULT_GAMES
from match3np._core.text import first_few, printable
from match3np._level.diagnostics import Diagnostic
from match3np._level.level import IMPORT_NOTES, import_notes
from match3np._play.runs.runner import Runner
from match3np._studies.check import Band, Examined, examine_all

_SHARED_BY = 3  # levels, from which on a warning is told once
_MOST_NAMED = 3
_CURVE_WORDS = {"game": True, "none": False}
MISSED = 1


def _as_band(context: click.Context, _: click.Parameter, ends: Band | None) -> Band | None:
    if ends and not 0 <= ends[0] <= ends[1] <= 1:
        raise click.BadParameter("a band goes from low to high within 0 and 1, such as 0.3:0.6 or 30%:60%", context)
    return ends


@click.command("check")
@click.argument("names", metavar="LEVEL_OR_FOLDER...", nargs=-1, required=True)
@click.option(
    "--win-rate",
    metavar="LOW:HIGH",
    type=Range(RATE, "0.3:0.6 or 30%:60%"),
    callback=_as_band,
    help="Also play each level, and fail if its win rate is outside this band: 0.3:0.6 or 30%:60%.",
)
@flag_for(
    "curve",
    names=["--curve"],
    is_flag=False,
    flag_value="game",
    help="Also play each level, and fail if it clearly misses its target. The curve is given as for `retune`, and "
    "`none` holds no level to one. [default: the game file's, if it has one]",
)
@flag_for("tolerance")
@flag_for("bot")
@flag_for("n_games", help=f"How many games of each level. [default: up to {DEFAULT_GAMES}]")
@flag_for("rng", default=0, show_default=True, help="Decides the deals and games.")
@flag_for("use")
@flag_for("workers")
@flag_for("client")
@json_option
def check_command(
    names: tuple[str, ...], curve: Any, workers: int | None, client: str | None, as_json: bool, **flags: Any
) -> None:
    """Explain what is wrong with levels, by line and cell, and hold them to their targets.

    Takes files, folders and names of bundled levels. Exits with 2 if a level is invalid, else with 1 if one misses its
    target or the --win-rate band, else with 0. Warnings do not fail the check.
    """
    curve = _CURVE_WORDS.get(curve, curve) if isinstance(curve, str) else curve
    with cluster(client) as connected:
        verdicts = examine_all(names, curve=curve, runner=Runner(workers, connected, None), **flags)
    counts = Counter(verdict.status for verdict in verdicts)
    if as_json:
        print_json({"ok": counts["ok"] == len(verdicts), "levels": list(map(_as_dict, verdicts))})
    else:
        shared = _shared_warnings(verdicts)
        for verdict in verdicts:
            _print(verdict, shared)
        for warning, files in shared.items():
            _print_shared(warning, files, len(verdicts))
        if len(verdicts) > 1:
            tally = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in counts.items())
            click.echo(f"{len(verdicts)} levels: {tally}")
    raise click.exceptions.Exit(FAILED if counts["invalid"] else MISSED if counts["ok"] < len(verdicts) else 0)


def _shared_warnings(verdicts: list[Examined]) -> dict[Diagnostic, list[str]]:
    """The warnings that many levels have alike, or all, and those levels."""
    files = defaultdict(list)
    for verdict in verdicts:
        for warning in dict.fromkeys(_unplaced(one) for one in verdict.diagnostics if one.severity == "warning"):
            files[warning].append(verdict.source)
    return {warning: names for warning, names in files.items() if len(names) >= min(_SHARED_BY, max(2, len(verdicts)))}


def _unplaced(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, line=None)


def _print_shared(warning: Diagnostic, files: list[str], n_levels: int) -> None:
    which = f"all {n_levels:,} levels" if len(files) == n_levels else first_few(files, _MOST_NAMED)
    click.echo(f"Warning: {warning.describe(which)}")


def _print(verdict: Examined, shared: Container[Diagnostic]) -> None:
    for one in verdict.diagnostics:
        if _unplaced(one) not in shared:
            click.echo(f"{one.severity.title()}: {one.describe(verdict.source)}", err=one.severity == "error")
    if verdict.is_valid:
        outcome = verdict.standing() if verdict.results else "ok, with warnings" if verdict.diagnostics else "ok"
        click.echo(printable(f"{verdict.source}: {outcome}"))


def _as_dict(verdict: Examined) -> dict[str, Any]:
    name = verdict.level.name if verdict.level else None
    return {
        "level": verdict.source,
        "name": name,
        "status": verdict.status,
        "findings": verdict.records(),
        IMPORT_NOTES: import_notes(verdict.level) if verdict.level else [],
    } | verdict.figures()
