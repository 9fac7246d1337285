"""`match3np check`: what is wrong with some levels, and whether their win rates are within a band."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import click

from match3np._bots.bot import as_bot
from match3np._cli import FAILED
from match3np._cli.options import RATE, Range, flag_for, json_option
from match3np._cli.running import cluster, print_json
from match3np._core.errors import LevelError
from match3np._core.statistics import DEFAULT_GAMES
from match3np._core.text import printable
from match3np._level.diagnostics import Diagnostic
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._studies.check import Examined, examine, named_levels
from match3np._studies.simulate import simulate

_SHARED_BY = 3  # levels, from which on a warning is told once
_MOST_NAMED = 3
OUTSIDE_BAND = 1


class _Band(NamedTuple):
    low: float
    high: float


@dataclass
class _Verdict(Examined):
    """All that the check found out about one file."""

    play: dict[str, Any] = field(default_factory=dict)

    @property
    def status(self) -> str:
        if not self.is_valid:
            return "invalid"
        return "ok" if self.play.get("in_band", True) else "outside_band"


def _as_band(context: click.Context, _: click.Parameter, ends: tuple[float, float] | None) -> _Band | None:
    if ends and not 0 <= ends[0] <= ends[1] <= 1:
        raise click.BadParameter("a band goes from low to high within 0 and 1, such as 0.3:0.6 or 30%:60%", context)
    return _Band(*ends) if ends else None


@click.command("check")
@click.argument("names", metavar="LEVEL_OR_FOLDER...", nargs=-1, required=True)
@click.option(
    "--win-rate",
    "band",
    metavar="LOW:HIGH",
    type=Range(RATE, "0.3:0.6 or 30%:60%"),
    callback=_as_band,
    help="Also play each level, and fail if its win rate is outside this band: 0.3:0.6 or 30%:60%.",
)
@flag_for("bot")
@flag_for("n_games", default=DEFAULT_GAMES, show_default=True, help="How many games of each level, for --win-rate.")
@flag_for("rng", default=0, show_default=True, help="Decides the deals and games.")
@flag_for("use")
@flag_for("workers")
@flag_for("client")
@json_option
def check_command(
    names: tuple[str, ...],
    band: _Band | None,
    bot: str | None,
    use: str | None,
    rng: int,
    client: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Explain what is wrong with levels, by line and cell.

    Takes files, folders and names of bundled levels. Exits with 2 if a level is invalid, else with 1 if one is outside
    the --win-rate band, else with 0. Warnings do not fail the check.
    """
    player = bot and as_bot(bot)
    verdicts = [_Verdict(**vars(examine(source, found, rng, player))) for source, found in named_levels(names, use)]
    shared = _shared_warnings(verdicts)
    with cluster(client if band else None) as connected:
        for verdict in verdicts:
            if band and verdict.level and verdict.status == "ok":
                _play(verdict, verdict.level, band, bot=player, rng=rng, client=connected, **flags)
            if not as_json:
                _print(verdict, band, shared)
    if not as_json:
        for warning, files in shared.items():
            _print_shared(warning, files, len(verdicts))
    counts = Counter(verdict.status for verdict in verdicts)
    if as_json:
        print_json({"ok": counts["ok"] == len(verdicts), "levels": list(map(_as_dict, verdicts))})
    elif len(verdicts) > 1:
        click.echo(
            f"{len(verdicts)} levels: " + ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in counts.items())
        )
    raise click.exceptions.Exit(FAILED if counts["invalid"] else OUTSIDE_BAND if counts["outside_band"] else 0)


def _shared_warnings(verdicts: list[_Verdict]) -> dict[Diagnostic, list[str]]:
    """The warnings that many levels have alike, or all, and those levels."""
    files = defaultdict(list)
    for verdict in verdicts:
        for warning in dict.fromkeys(_unplaced(one) for one in verdict.diagnostics if one.severity == "warning"):
            files[warning].append(verdict.source)
    return {warning: names for warning, names in files.items() if len(names) >= min(_SHARED_BY, max(2, len(verdicts)))}


def _unplaced(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, line=None)


def _print_shared(warning: Diagnostic, files: list[str], n_levels: int) -> None:
    more = f" and {len(files) - _MOST_NAMED:,} more" if files[_MOST_NAMED:] else ""
    which = f"all {n_levels:,} levels" if len(files) == n_levels else ", ".join(files[:_MOST_NAMED]) + more
    click.echo(f"Warning: {warning.describe(which)}")


def _play(verdict: _Verdict, level: Level, band: _Band, **flags: Any) -> None:
    if not level.goals:
        verdict.diagnostics.append(Diagnostic("the level has no goals, so no game of it is won"))
    try:
        results = simulate(level, keep_games=False, **flags)
    except LevelError as error:  # a deal that only seldom fails, or endless cascades
        verdict.diagnostics.append(Diagnostic(str(error), severity="error"))
        return
    verdict.play = {
        "bot": str(results.bot),
        "n_games": results.n_games,
        "seed": results.seed,
        "win_rate": results.win_rate,
        "win_rate_ci": list(results.win_rate_ci()),
        "in_band": band.low <= results.win_rate <= band.high,
    }


def _print(verdict: _Verdict, band: _Band | None, shared: Container[Diagnostic]) -> None:
    for one in verdict.diagnostics:
        if _unplaced(one) not in shared:
            click.echo(f"{one.severity.title()}: {one.describe(verdict.source)}", err=one.severity == "error")
    if verdict.status != "invalid":
        outcome = _standing(verdict, band) if band else "ok, with warnings" if verdict.diagnostics else "ok"
        click.echo(printable(f"{verdict.source}: {outcome}"))


def _standing(verdict: _Verdict, band: _Band) -> str:
    play = verdict.play
    low, high = play["win_rate_ci"]
    word, place = ("ok", "within") if play["in_band"] else ("too hard", "below")
    if not play["in_band"] and verdict.level and not verdict.level.goals:
        word = "no goals"
    if play["win_rate"] > band.high:
        word, place = "too easy", "above"
    text = f"{word}; {play['bot']} wins {play['win_rate']:.1%} of {play['n_games']:,} games"
    text += f" (95% interval {low:.1%} to {high:.1%}), {place} the band {band.low * 100:g}% to {band.high * 100:g}%"
    is_close = any(low < edge < high for edge in band if 0 < edge < 1)
    return text + ("; a close call, which more --games may settle" if is_close else "")


def _as_dict(verdict: _Verdict) -> dict[str, Any]:
    name = verdict.level.name if verdict.level else None
    return {
        "level": verdict.source,
        "name": name,
        "status": verdict.status,
        "findings": verdict.records(),
        IMPORT_NOTES: import_notes(verdict.level) if verdict.level else [],
    } | verdict.play
